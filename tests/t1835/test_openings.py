"""The openings C to K, with the worked examples of their rulings."""

import pytest

import gym18xx
from positions import A, B, C, Company, D, E
from positions.t1835 import (
    buy_items,
    items_on_sale,
    majors_on_sale,
    new_game,
    sold_out,
    stock_round,
)

LEAST_BIDS = {"NF": 80, "minor 1": 80, "LD": 155, "minor 2": 170, "minor 3": 80, "minor 4": 130}
LEAST_BIDS |= {"BY_D": 150, "BB": 100, "HB": 125, "minor 5": 80, "minor 6": 80, "OBB": 95}
LEAST_BIDS |= {"PB": 120}


def uncontested(game, *lots):
    for lot in lots:
        game.play(f"bid for {lot}")
        game.until(lambda: game.step != "auction")
    return game


def test_vander_pluym_opens_each_item_at_its_own_minimum():
    game = new_game(4, ["vander_pluym"])
    for lot, least in LEAST_BIDS.items():
        game.set_cash(*[500] * 4)
        assert game.moves(f"bid M{least} for {lot}")
        uncontested(game, lot)


def test_vander_pluyms_example_the_next_turn_is_left_of_the_selector():
    game = uncontested(new_game(4, ["vander_pluym"]), "NF", "minor 1", "minor 2", "LD", "minor 3")
    before = game.cash(A)
    assert game.to_act == B
    game.play("bid M130 for minor 4").play("bid M135 for minor 4").play("pass").play(
        "bid M145 for minor 4"
    )
    assert [game.to_act, game.play("pass").to_act] == [B, C]
    game.play("pass")
    assert (game.cash(A, "4"), game["4"]["president"]) == ([before - 145, 160], A)
    assert (game.step, game.to_act) == ("packet", C)


@pytest.mark.parametrize("price", [75, 83, 480])
def test_vander_pluyms_bids_are_multiples_of_5_within_the_minimum_and_the_cash(price):
    game = new_game(4, ["vander_pluym"])
    with pytest.raises(gym18xx.IllegalMoveError, match="multiples of 5: here M80 to M475"):
        game.play(f"bid M{price} for NF")
    assert game.moves_played == 0


def test_a_pass_is_final_and_a_player_who_cannot_raise_passes_unasked():
    game = new_game(4, ["vander_pluym"])
    game.set_cash(475, 475, 84, 475)
    game.play("bid M80 for NF").play("pass")
    assert game.to_act == D
    assert game.play("bid M85 for NF").play("bid M90 for NF").to_act == D


def test_vander_pluym_floats_bayern_early_and_resumes_its_auctions_after_a_short_round():
    game = uncontested(new_game(4, ["vander_pluym"]), "NF", "minor 1", "minor 2", "LD", "BY_D")
    assert game.cash("BY") == 276
    game.to("BY", "train").play("buy a 2-train").to_turn(2)
    assert (game.to_act, game.moves("bid M80 for minor 3")) == (B, ["bid M80 for minor 3"])


def sealed(game, *bids):
    for amount in bids:
        game.play(f"make a sealed bid of M{amount}") if amount else game.play("make no bid")
    return game


@pytest.mark.parametrize(("third_bid", "price"), [(200, 200), (190, 190)])
def test_westermans_example_the_winner_pays_the_second_bid(third_bid, price):
    game = sealed(new_game(4, ["westerman"]), 0, 0, 0, 50, 0, 40, 0, 0, 0, 0, 95, 0)
    assert game.cash() == [475, 435, 380, 425]  # a lone bidder pays half the printed price
    assert game.prices("make a sealed bid") == (85, 475)
    sealed(game, 200, 150, third_bid, 0)
    assert (game["2"]["president"], game.cash(A, "2")) == (A, [475 - price, 170])


def test_westermans_ties_go_left_of_the_last_buyer_and_first_to_seat_1():
    game = sealed(new_game(4, ["westerman"]), 60, 60, 60, 60, 70, 0, 70, 70)
    assert (game[A]["privates"], game["1"]["president"], game.cash(C)) == (["NF"], C, 405)


def test_westermans_auctions_stop_for_good_at_an_item_with_no_bid():
    game = sealed(new_game(4, ["westerman"]), 0, 50, 0, 0, 0, 0, 0, 0)
    assert (game.pos.turn, game.to_act, game.cash(B)) == (2, C, 430)
    assert game.moves("buy") == ["buy minor 1 for M80", "buy LD for M190", "buy minor 2 for M170"]


def test_after_westermans_last_item_the_round_goes_on_left_of_its_buyer():
    game = new_game(4, ["westerman"])
    for number in range(13):
        least = game.move("make a sealed bid").price
        sealed(game, *[least * (seat == (number + 1) % 4) for seat in range(4)])
    assert (game.pos.turn, game.step, game.to_act) == (1, "stock", C)


def test_maslens_example_the_excess_is_shared_at_once_and_odd_marks_wait():
    game = new_game(4, ["maslen"])
    assert len(game.moves("bid")) == 13
    game.play("bid M170 for minor 2").play("pass").play("bid M213 for minor 2").play("pass", "pass")
    assert (game.cash(), game.snapshot()["kitty"]) == ([485, 485, 272, 485], 3)
    assert game.to_act == D
    game.play("bid M106 for NF").play("pass", "pass", "pass")
    assert (game.cash(), game.snapshot()["kitty"]) == ([487, 487, 274, 381], 1)


def test_maslen_sells_nothing_below_its_price_and_counts_on_no_refund():
    assert new_game(4, ["maslen"]).prices("bid for BY_D") == (184, 475)


def test_maslens_last_odd_marks_go_to_the_bank():
    game = new_game(4, ["maslen"]).play("bid M103 for NF").play("pass", "pass", "pass")
    for lot in list(LEAST_BIDS)[1:]:
        game.set_cash(*[500] * 4)
        uncontested(game, lot)
    assert (game.step, "kitty" in game.snapshot()) == ("stock", False)


def test_snakes_example():
    game = new_game(4, ["snake"])
    picks = ["1", "LD", "2", "NF", "3", "BB", "4", "HB", "5", "6", "OBB", "BY_D", "PB"]
    assert buy_items(game, *picks) == [A, B, C, D, D, C, B, A, A, B, C, D, A]
    assert (game.cash(), game.pos.priority) == ([5, 45, 55, 111], B)


def test_a_special_order_ends_the_round_only_when_every_player_has_passed():
    game = new_game(4, ["snake"])
    assert buy_items(game, "1", "LD", *["pass"] * 5) == [A, B, C, D, D, C, B]
    assert (game.step, game.to_act) == ("packet", A)
    game.play("pass").to_turn(2)
    assert buy_items(game, "pass", "pass", "pass", "2", "NF") == [C, D, A, B, C]


@pytest.mark.parametrize("opening", ["snake", "clemens", "thompson"])
def test_after_the_first_stock_round_a_special_order_goes_leftward(opening):
    game = new_game(4, [opening])
    (buyer,) = buy_items(game, "NF")
    seats = buy_items(game.to_turn(2), "1", "pass", "LD", "pass", "2", "pass", "3", "pass")
    assert seats == [(buyer + 1 + turn) % 4 for turn in range(8)]


def test_clemens_example_minors_wait_for_bayern():
    game = new_game(4, ["clemens"])
    assert len(items_on_sale(game)) == 13
    picks = ["1", "2", "LD", "4", "BB", "5", "6", "NF", "HB", "PB", "3", "OBB"]
    assert buy_items(game, *picks) == [D, C, B, A, A, B, C, D, A, B, C, D]
    assert (game.pos.turn, game.to_act, game.cash(D), game.cash("1")) == (2, D, 190, 80)
    buy_items(game, "BY_D")
    assert (game.cash("BY"), game.to("1").waiting) == (460, [*"23456", "BY"])


def test_under_clemens_minors_operate_once_bayern_floats_even_with_items_unsold():
    game = new_game(4, ["clemens"])
    buy_items(game, "1", "NF", "OBB", "PB", "BY_D", *["pass"] * 4)
    assert (game.operator, game.waiting) == ("1", ["BY"])


def test_forced_passes_example():
    game = new_game(4, ["forced_pass"])
    assert buy_items(game, "1", "LD", "NF", "2") == [A, B, C, D]
    assert game.cash(C) == 375
    # Lap 2 lacks seats 1 and 2, lap 3 seat 2, lap 4 seat 3.
    assert buy_items(game, "3", "4", "BY_D", "BB", "5", "6", "OBB") == [C, D, A, C, D, A, B]


def test_under_forced_pass_the_second_row_is_the_next_that_has_items():
    game = new_game(4, ["forced_pass"])
    buy_items(game, "1", "LD", "2")
    assert items_on_sale(game) == ["NF", "minor 3"]


def test_a_voluntary_pass_earns_a_credit_that_spares_a_required_one():
    game = new_game(4, ["forced_pass"])
    assert buy_items(game, "pass", "NF", "pass", "pass", "pass") == [A, B, C, D, A]
    assert game.pos.credits[A] == 1  # spent on its second turn, and earned back


def test_under_forced_pass_a_player_who_can_afford_nothing_earns_a_credit():
    game = new_game(4, ["forced_pass"])
    game.set_cash(475, 79, 475, 475)
    assert buy_items(game, "NF", "1") == [A, C]
    assert list(game.pos.credits)[:4] == [0, 1, 0, 0]


def test_required_passes_do_not_end_the_round_and_counts_carry_into_the_next():
    game = new_game(4, ["forced_pass"])
    assert buy_items(game, "1", *["pass"] * 7) == [A, B, C, D, B, C, D, A]
    assert game.operator == "1"
    assert list(game.to_turn(2).pos.turns_had)[:4] == [3, 3, 2, 2]


def test_under_forced_pass_the_last_buyer_sits_last_and_the_rest_are_shuffled_by_the_seed():
    def order(seed):
        game = new_game(4, ["forced_pass"], seed)
        while game.pos.items_left:
            game.set_cash(*[500] * 4)
            last = game.to_act
            game.play(game.moves("buy")[0])
        seats = game.snapshot()["order"]
        assert (seats[-1], seats[0], sum(game.pos.credits)) == (last, game.to_act, 0)
        assert [game.to_act] + [game.play("pass").to_act for _ in range(3)] == seats
        return tuple(seats)

    assert len({order(seed) for seed in range(40)}) == 6
    assert order(7) == order(7)


@pytest.mark.parametrize(
    "left", [[30, 76, 10], [5, 65, 91, 55], [46, 10, 20, 70, 120], [10, 40, 100, 60, 76, 70]]
)
def test_daybells_positions_leave_the_published_cash(left):
    game = new_game(len(left), ["daybell"])
    for position in reversed(range(len(left))):
        assert len(game.moves("take")) == len(game.moves()) == position + 1
        seat = game.to_act
        game.play(f"take position {position + 1}")
        assert game.cash(seat) == left[position] or game.operator
    assert (game.pos.items_left, game.pos.priority, game.pos.turn) == (0, A, 1)


@pytest.mark.parametrize(("players", "president", "other"), [(5, C, A), (6, E, A)])
def test_daybells_example_of_bayerns_president(players, president, other):
    game = new_game(players, ["daybell"]).play(*[f"take position {n + 1}" for n in range(players)])
    assert (game["BY"]["president"], game.cash("BY")) == (president, 460)
    assert game[other]["certificates"]["BY"] == [10, 10]


def test_thompsons_example_reverses_every_lap():
    game = new_game(5, ["thompson"])
    picks = ["1", "3", "5", "LD", "2", "BY_D", "HB", "4", "6", "NF", "OBB", "PB", "BB"]
    assert [seat + 1 for seat in buy_items(game, *picks)] == [1, 2, 3, 4, 5, 5, 4, 3, 2, 1, 1, 2, 3]


def test_thompsons_example_releases_any_three_majors_and_then_the_last_two():
    first_two = [sold_out("BY"), sold_out("SX")]
    assert majors_on_sale(stock_round(sold_out("BY"), variants=["thompson"])) == ["SX"]
    game = stock_round(*first_two, variants=["thompson"])
    assert majors_on_sale(game) == ["BA", "WT", "HE", "MS", "OL"]
    assert "PR" in majors_on_sale(game.play("buy the president's 20% of OL"))
    game.play("buy the president's 20% of HE", "buy the president's 20% of BA")
    assert (majors_on_sale(game), game.cash(A, B, C)) == (["BA", "HE", "PR", "OL"], [340, 332, 332])
    baden = Company("BA", {B: "P" + " 10" * 6})
    majors = [*first_two, sold_out("OL"), sold_out("HE"), baden]
    game = stock_round(*majors, variants=["thompson"])
    assert majors_on_sale(game) == ["BA", "PR"]
    assert majors_on_sale(game.play("buy a 20% of BA", "pass")) == ["WT", "PR", "MS"]


def test_indianapolis_example():
    seed = next(n for n in range(99) if new_game(4, ["indianapolis"], n).to_act == A)
    game = new_game(4, ["indianapolis"], seed)
    game.play("bid M5 for place 2").play("bid M15 for place 2").play("pass", "pass", "pass")
    assert (game.to_act, len(game.moves("bid"))) == (C, 3)
    game.play("bid M2 for place 1")
    assert [game.to_act, game.play("pass").to_act] == [D, A]  # B has a seat, and does not bid
    game.play("pass", "pass", "pass")
    order = game.snapshot()["order"]
    assert (order[:2], set(order[2:]), game.cash()) == ([C, B], {A, D}, [475, 460, 473, 475])
    assert buy_items(game, "1", "LD", "2", "NF") == order


def test_indianapolis_draws_its_starter_and_its_free_seats_from_the_seed():
    def start(seed):
        game = new_game(3, ["indianapolis"], seed)
        return game.to_act, tuple(game.play("pass", "pass", "pass").snapshot()["order"])

    assert len({start(seed) for seed in range(150)}) == 3 * 6
    assert start(5) == start(5)


def test_the_last_seatless_player_gets_the_last_seat_free():
    game = new_game(3, ["indianapolis"]).play("bid M1 for place 3").play("pass", "pass")
    game.play("bid M1 for place 2").play("pass")
    assert (game.step, game.cash(game.to_act)) == ("packet", 600)
