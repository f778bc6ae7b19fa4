"""The openings C to K, with the worked examples of their rulings."""

import pytest

import gym18xx
from t1835.tabletop import A, B, C, Company, D, E, Table, sold_out, stock_round
from t1835.test_packet import set_cash

LEAST_BIDS = {"NF": 80, "minor 1": 80, "LD": 155, "minor 2": 170, "minor 3": 80, "minor 4": 130}
LEAST_BIDS |= {"BY_D": 150, "BB": 100, "HB": 125, "minor 5": 80, "minor 6": 80, "OBB": 95}
LEAST_BIDS |= {"PB": 120}


def uncontested(table, *lots):
    for lot in lots:
        table.bid(lot, next(m.price for m in table.game.legal_moves() if f"for {lot}" in str(m)))
        table.until(lambda: table.step != "auction")
    return table


def test_vander_pluym_opens_each_item_at_its_own_minimum():
    table = Table(4, ["vander_pluym"])
    for lot, least in LEAST_BIDS.items():
        set_cash(table, *[500] * 4)
        assert table.moves(f"bid M{least} for {lot}")
        uncontested(table, lot)


def test_vander_pluyms_example_the_next_turn_is_left_of_the_selector():
    table = uncontested(Table(4, ["vander_pluym"]), "NF", "minor 1", "minor 2", "LD", "minor 3")
    before = table.cash(A)
    assert table.to_act == B
    table.bid("minor 4", 130).bid("minor 4", 135).play("pass").bid("minor 4", 145)
    assert [table.to_act, table.play("pass").to_act] == [B, C]
    table.play("pass")
    assert (table.cash(A, "4"), table["4"]["president"]) == ([before - 145, 160], A)
    assert (table.step, table.to_act) == ("packet", C)


@pytest.mark.parametrize("price", [75, 83, 480])
def test_vander_pluyms_bids_are_multiples_of_5_within_the_minimum_and_the_cash(price):
    table = Table(4, ["vander_pluym"])
    with pytest.raises(gym18xx.IllegalMoveError, match="multiples of 5: here M80 to M475"):
        table.bid("NF", price)
    assert table.game.moves_played == 0


def test_a_pass_is_final_and_a_player_who_cannot_raise_passes_unasked():
    table = Table(4, ["vander_pluym"])
    set_cash(table, 475, 475, 84, 475)
    table.bid("NF", 80).play("pass")
    assert table.to_act == D
    assert table.bid("NF", 85).bid("NF", 90).to_act == D


def test_vander_pluym_floats_bayern_early_and_resumes_its_auctions_after_a_short_round():
    table = uncontested(Table(4, ["vander_pluym"]), "NF", "minor 1", "minor 2", "LD", "BY_D")
    assert table.cash("BY") == 276
    table.to("BY", "train").play("buy a 2-train").to_stock_round(2)
    assert (table.to_act, table.moves("bid M80 for minor 3")) == (B, ["bid M80 for minor 3"])


def sealed(table, *bids):
    for amount in bids:
        table.pay("make a sealed bid", amount) if amount else table.play("make no bid")
    return table


@pytest.mark.parametrize(("third_bid", "price"), [(200, 200), (190, 190)])
def test_westermans_example_the_winner_pays_the_second_bid(third_bid, price):
    table = sealed(Table(4, ["westerman"]), 0, 0, 0, 50, 0, 40, 0, 0, 0, 0, 95, 0)
    assert table.cash() == [475, 435, 380, 425]  # a lone bidder pays half the printed price
    assert table.find("make a sealed bid").price_range == (85, 475)
    sealed(table, 200, 150, third_bid, 0)
    assert (table["2"]["president"], table.cash(A, "2")) == (A, [475 - price, 170])


def test_westermans_ties_go_left_of_the_last_buyer_and_first_to_seat_1():
    table = sealed(Table(4, ["westerman"]), 60, 60, 60, 60, 70, 0, 70, 70)
    assert (table[A]["privates"], table["1"]["president"], table.cash(C)) == (["NF"], C, 405)


def test_westermans_auctions_stop_for_good_at_an_item_with_no_bid():
    table = sealed(Table(4, ["westerman"]), 0, 50, 0, 0, 0, 0, 0, 0)
    assert (table.pos.turn, table.to_act, table.cash(B)) == (2, C, 430)
    assert table.moves("buy") == ["buy minor 1 for M80", "buy LD for M190", "buy minor 2 for M170"]


def test_after_westermans_last_item_the_round_goes_on_left_of_its_buyer():
    table = Table(4, ["westerman"])
    for number in range(13):
        least = table.find("make a sealed bid").price
        sealed(table, *[least * (seat == (number + 1) % 4) for seat in range(4)])
    assert (table.pos.turn, table.step, table.to_act) == (1, "stock", C)


def test_maslens_example_the_excess_is_shared_at_once_and_odd_marks_wait():
    table = Table(4, ["maslen"])
    assert len(table.moves("bid")) == 13
    table.bid("minor 2", 170).play("pass").bid("minor 2", 213).play("pass", "pass")
    assert (table.cash(), table.game.snapshot()["kitty"]) == ([485, 485, 272, 485], 3)
    assert table.to_act == D
    table.bid("NF", 106).play("pass", "pass", "pass")
    assert (table.cash(), table.game.snapshot()["kitty"]) == ([487, 487, 274, 381], 1)


def test_maslen_sells_nothing_below_its_price_and_counts_on_no_refund():
    assert Table(4, ["maslen"]).find("bid M184 for BY_D").price_range == (184, 475)


def test_maslens_last_odd_marks_go_to_the_bank():
    table = Table(4, ["maslen"]).bid("NF", 103).play("pass", "pass", "pass")
    for lot in list(LEAST_BIDS)[1:]:
        set_cash(table, *[500] * 4)
        uncontested(table, lot)
    assert (table.step, "kitty" in table.game.snapshot()) == ("stock", False)


def test_snakes_example():
    table = Table(4, ["snake"])
    picks = ["1", "LD", "2", "NF", "3", "BB", "4", "HB", "5", "6", "OBB", "BY_D", "PB"]
    assert table.buy(*picks) == [A, B, C, D, D, C, B, A, A, B, C, D, A]
    assert (table.cash(), table.pos.priority) == ([5, 45, 55, 111], B)


def test_a_special_order_ends_the_round_only_when_every_player_has_passed():
    table = Table(4, ["snake"])
    assert table.buy("1", "LD", *["pass"] * 5) == [A, B, C, D, D, C, B]
    assert (table.step, table.to_act) == ("packet", A)
    table.play("pass").to_stock_round(2)
    assert table.buy("pass", "pass", "pass", "2", "NF") == [C, D, A, B, C]


@pytest.mark.parametrize("opening", ["snake", "clemens", "thompson"])
def test_after_the_first_stock_round_a_special_order_goes_leftward(opening):
    table = Table(4, [opening])
    (buyer,) = table.buy("NF")
    seats = table.to_stock_round(2).buy("1", "pass", "LD", "pass", "2", "pass", "3", "pass")
    assert seats == [(buyer + 1 + turn) % 4 for turn in range(8)]


def test_clemens_example_minors_wait_for_bayern():
    table = Table(4, ["clemens"])
    assert len(table.available) == 13
    picks = ["1", "2", "LD", "4", "BB", "5", "6", "NF", "HB", "PB", "3", "OBB"]
    assert table.buy(*picks) == [D, C, B, A, A, B, C, D, A, B, C, D]
    assert (table.pos.turn, table.to_act, table.cash(D), table.cash("1")) == (2, D, 190, 80)
    table.buy("BY_D")
    assert (table.cash("BY"), table.to("1").waiting) == (460, [*"23456", "BY"])


def test_under_clemens_minors_operate_once_bayern_floats_even_with_items_unsold():
    table = Table(4, ["clemens"])
    table.buy("1", "NF", "OBB", "PB", "BY_D", *["pass"] * 4)
    assert (table.operator, table.waiting) == ("1", ["BY"])


def test_forced_passes_example():
    table = Table(4, ["forced_pass"])
    assert table.buy("1", "LD", "NF", "2") == [A, B, C, D]
    assert table.cash(C) == 375
    # Lap 2 lacks seats 1 and 2, lap 3 seat 2, lap 4 seat 3.
    assert table.buy("3", "4", "BY_D", "BB", "5", "6", "OBB") == [C, D, A, C, D, A, B]


def test_under_forced_pass_the_second_row_is_the_next_that_has_items():
    table = Table(4, ["forced_pass"])
    table.buy("1", "LD", "2")
    assert table.available == ["NF", "minor 3"]


def test_a_voluntary_pass_earns_a_credit_that_spares_a_required_one():
    table = Table(4, ["forced_pass"])
    assert table.buy("pass", "NF", "pass", "pass", "pass") == [A, B, C, D, A]
    assert table.pos.credits[A] == 1  # spent on its second turn, and earned back


def test_under_forced_pass_a_player_who_can_afford_nothing_earns_a_credit():
    table = Table(4, ["forced_pass"])
    set_cash(table, 475, 79, 475, 475)
    assert table.buy("NF", "1") == [A, C]
    assert list(table.pos.credits)[:4] == [0, 1, 0, 0]


def test_required_passes_do_not_end_the_round_and_counts_carry_into_the_next():
    table = Table(4, ["forced_pass"])
    assert table.buy("1", *["pass"] * 7) == [A, B, C, D, B, C, D, A]
    assert table.operator == "1"
    assert list(table.to_stock_round(2).pos.turns_had)[:4] == [3, 3, 2, 2]


def test_under_forced_pass_the_last_buyer_sits_last_and_the_rest_are_shuffled_by_the_seed():
    def order(seed):
        table = Table(4, ["forced_pass"], seed)
        while table.pos.items_left:
            set_cash(table, *[500] * 4)
            last = table.to_act
            table.play(table.moves("buy")[0])
        seats = table.game.snapshot()["order"]
        assert (seats[-1], seats[0], sum(table.pos.credits)) == (last, table.to_act, 0)
        assert [table.to_act] + [table.play("pass").to_act for _ in range(3)] == seats
        return tuple(seats)

    assert len({order(seed) for seed in range(40)}) == 6
    assert order(7) == order(7)


@pytest.mark.parametrize(
    "left", [[30, 76, 10], [5, 65, 91, 55], [46, 10, 20, 70, 120], [10, 40, 100, 60, 76, 70]]
)
def test_daybells_positions_leave_the_published_cash(left):
    table = Table(len(left), ["daybell"])
    for position in reversed(range(len(left))):
        assert len(table.moves("take")) == len(table.moves()) == position + 1
        seat = table.to_act
        table.play(f"take position {position + 1}")
        assert table.cash(seat) == left[position] or table.operator
    assert (table.pos.items_left, table.pos.priority, table.pos.turn) == (0, A, 1)


@pytest.mark.parametrize(("players", "president", "other"), [(5, C, A), (6, E, A)])
def test_daybells_example_of_bayerns_president(players, president, other):
    table = Table(players, ["daybell"]).play(*[f"take position {n + 1}" for n in range(players)])
    assert (table["BY"]["president"], table.cash("BY")) == (president, 460)
    assert table.certificates(other, "BY") == [10, 10]


def test_thompsons_example_reverses_every_lap():
    table = Table(5, ["thompson"])
    picks = ["1", "3", "5", "LD", "2", "BY_D", "HB", "4", "6", "NF", "OBB", "PB", "BB"]
    assert [seat + 1 for seat in table.buy(*picks)] == [1, 2, 3, 4, 5, 5, 4, 3, 2, 1, 1, 2, 3]


def test_thompsons_example_releases_any_three_majors_and_then_the_last_two():
    first_two = [sold_out("BY"), sold_out("SX")]
    assert stock_round(sold_out("BY"), variants=["thompson"]).on_sale == ["SX"]
    table = stock_round(*first_two, variants=["thompson"])
    assert table.on_sale == ["BA", "WT", "HE", "MS", "OL"]
    assert "PR" in table.play("buy the president's 20% of OL").on_sale
    table.play("buy the president's 20% of HE", "buy the president's 20% of BA")
    assert (table.on_sale, table.cash(A, B, C)) == (["BA", "HE", "PR", "OL"], [340, 332, 332])
    baden = Company("BA", {B: "P" + " 10" * 6})
    majors = [*first_two, sold_out("OL"), sold_out("HE"), baden]
    table = stock_round(*majors, variants=["thompson"])
    assert table.on_sale == ["BA", "PR"]
    assert table.play("buy a 20% of BA", "pass").on_sale == ["WT", "PR", "MS"]


def test_indianapolis_example():
    seed = next(n for n in range(99) if Table(4, ["indianapolis"], n).to_act == A)
    table = Table(4, ["indianapolis"], seed)
    table.bid("place 2", 5).bid("place 2", 15).play("pass", "pass", "pass")
    assert (table.to_act, len(table.moves("bid"))) == (C, 3)
    table.bid("place 1", 2)
    assert [table.to_act, table.play("pass").to_act] == [D, A]  # B has a seat, and does not bid
    table.play("pass", "pass", "pass")
    order = table.game.snapshot()["order"]
    assert (order[:2], set(order[2:]), table.cash()) == ([C, B], {A, D}, [475, 460, 473, 475])
    assert table.buy("1", "LD", "2", "NF") == order


def test_indianapolis_draws_its_starter_and_its_free_seats_from_the_seed():
    def start(seed):
        table = Table(3, ["indianapolis"], seed)
        return table.to_act, tuple(table.play("pass", "pass", "pass").game.snapshot()["order"])

    assert len({start(seed) for seed in range(150)}) == 3 * 6
    assert start(5) == start(5)


def test_the_last_seatless_player_gets_the_last_seat_free():
    table = Table(3, ["indianapolis"]).bid("place 3", 1).play("pass", "pass")
    table.bid("place 2", 1).play("pass")
    assert (table.step, table.cash(table.to_act)) == ("packet", 600)
