"""Stock rounds: buying, the order of release, limits, selling and presidents."""

import pytest

from gym18xx.envs.titles.t1835.parts import PR
from positions import POOL, A, B, C, Company, D
from positions.t1835 import majors_on_sale, sold_out, stock_round

FIRST_TWO = [sold_out("BY"), sold_out("SX")]


def unfloated(name, holds):
    return Company(name, holds, floated=False)


def test_a_turn_has_one_purchase_and_sales_before_and_after_it():
    game = stock_round(Company("BY", {A: "P 10 10 10"}), Company("SX", {B: "P 10 10", A: "10"}))
    game.play("sell a 10% of BY", "buy a 10% of SX")
    assert (game.to_act, game.moves("buy")) == (A, [])
    game.play("sell a 10% of SX")
    assert game.cash(A) == 500 + 92 - 88 + 88


def test_a_player_may_not_buy_a_major_that_they_sold_in_this_round():
    game = stock_round(Company("BY"), Company("SX", {B: "P 10 10 10"}))
    game.play("sell a 10% of BY", "pass", "buy a 10% of BY from the pool", "pass", "pass", "pass")
    assert (game.to_act, majors_on_sale(game)) == (A, ["SX"])


def test_pitfall_15_a_turn_of_sales_alone_is_a_pass():
    game = stock_round(Company("BY", {A: "P 10", B: "10 10"}), players=3)
    game.play("buy a 10% of BY", "pass", "sell a 10% of BY", "pass", "pass", "pass")
    assert (game.operator, game.pos.priority) == ("BY", B)


def test_priority_stays_if_nobody_buys():
    game = stock_round(Company("BY", {A: "P 10", B: "10 10"}))
    game.play("pass", "sell a 10% of BY", "pass", "pass", "pass")
    assert (game.operator, game.pos.priority) == ("BY", A)


@pytest.mark.parametrize(("rest", "price"), [("10 10 10 10", 100), ("10 10 10", 94)])
def test_a_sold_out_major_rises_one_row(rest, price):
    game = stock_round(Company("BY", {A: "P 10 10 10 10", B: rest}, price=(3, 3))).to("BY")
    assert game["BY"]["price"] == price


def test_pitfall_16_reserved_certificates_do_not_stop_prussias_rise():
    prussia = Company("PR", {A: "P 10 10 10 10 10 10 10 5 5 5"})
    game = stock_round(prussia, Company("1", {B: 100}), phase="4").to("1")
    assert (game["PR"]["price"], game["PR"]["unsold"]) == (170, 0)


def test_pitfall_16_prussia_never_rises_before_it_has_formed():
    game = stock_round(unfloated("PR", {A: "10 10 10 10"}), Company("1", {B: 100})).to("1")
    assert game.scores()[A] == 500 + 4 * 154


def test_pitfall_16_prussias_price_is_for_ten_percent():
    game = stock_round(Company("PR", {A: "10 5", B: "P 10"}, price=212), phase="5")
    assert game.scores()[A] == 500 + 212 + 106
    assert game.play("sell a 5% of PR").cash(A) == 606
    assert game.play("sell a 10% of PR").cash(A) == 818


def test_example_2_a_major_floats_with_par_for_what_is_sold_and_gets_the_rest_later():
    earlier = [sold_out(name) for name in ("BY", "SX", "BA", "WT", "HE")]
    game = stock_round(*earlier, cash=1000)
    game.play("buy the president's 20% of MS", "buy a 20% of MS")
    assert not game["MS"]["floated"]
    game.play("buy a 20% of MS")
    assert (game.cash("MS"), game["MS"]["price"], game["MS"]["tokens"]) == (480, 80, ["C13"])
    for treasury in (560, 640, 720, 800):
        assert game.play("buy a 10% of MS").cash("MS") == treasury


def test_a_major_that_floats_puts_its_marker_under_the_others():
    majors = [Company("WT", {B: "P 10 10 10"}, trains="3"), unfloated("BA", {C: "P 10 10"})]
    game = stock_round(*FIRST_TWO, *majors).play("buy a 10% of BA").to("WT")
    assert (game["BA"]["price"], game["WT"]["price"], game.waiting) == (84, 84, ["BA"])


@pytest.mark.parametrize("formed", [False, True])
def test_prussias_certificates_pay_the_bank_until_it_forms_and_then_prussia(formed):
    prussia = Company(
        "PR", {B: "P"} if formed else {}, price=172 if formed else None, floated=formed
    )
    game = stock_round(*FIRST_TWO, unfloated("BA", {D: "P"}), prussia).play("buy a 10% of PR")
    assert (game.cash(A), game.pos.treasury(PR)) == (500 - 154, 154 * formed)


def test_unsold_certificates_cost_par_and_the_pools_the_market_price():
    baden = Company("BA", {B: "P 10 10 10 10 10", POOL: "10"}, price=120)
    game = stock_round(*FIRST_TWO, baden)
    assert [move for move in game.moves("buy") if "BA" in move] == [
        "buy a 20% of BA from the initial offering",
        "buy a 10% of BA from the pool",
    ]
    game.play("buy a 20% of BA", "pass", "buy a 10% of BA")
    assert game.cash(A, B, "BA") == [500 - 168, 500 - 120, 168]


@pytest.mark.parametrize(
    ("majors", "on_sale"),
    [
        ([unfloated("BY", {B: "P"}), sold_out("SX")], ["BY"]),
        (FIRST_TWO, ["BA"]),
        ([*FIRST_TWO, unfloated("BA", {B: "P 10 10"})], ["BA", "PR"]),
        ([*FIRST_TWO, Company("BA", {B: "P 10 10 10"})], ["BA", "WT", "PR"]),
        ([*FIRST_TWO, sold_out("BA"), unfloated("WT", {B: "P 10 10"})], ["WT", "PR"]),
        ([*FIRST_TWO, sold_out("BA"), Company("WT", {B: "P 10 10 10"})], ["WT", "HE", "PR"]),
        ([*FIRST_TWO, *map(sold_out, ("BA", "WT", "HE"))], ["PR", "MS"]),
        (
            [*FIRST_TWO, *map(sold_out, ("BA", "WT", "HE")), Company("MS", {B: "P 20 20"})],
            ["PR", "MS", "OL"],
        ),
    ],
)
def test_majors_go_on_sale_in_order_whatever_lies_in_the_pool(majors, on_sale):
    assert majors_on_sale(stock_round(*majors)) == on_sale


def test_only_four_certificates_of_prussia_are_for_sale():
    game = stock_round(*FIRST_TWO, unfloated("BA", {D: "P"})).play(*["buy a 10% of PR"] * 4)
    assert (majors_on_sale(game), game.cash(A)) == (["BA"], 346)


def test_example_3_one_drop_for_a_turns_sales_and_nationalisation_at_half_as_much_again():
    game = stock_round(Company("BY", {A: "10 10 10", B: "P 10 10 10 10"}, price=(1, 4)))
    game.play("sell a 10% of BY", "sell a 10% of BY", "pass")
    assert (game.cash(A), game["BY"]["price"]) == (740, 110)
    game.play("nationalise a 10% of BY from player_0")
    assert (game.cash(A, B), game["BY"]["price"], game.moves("buy")) == ([905, 335], 110, [])
    game.play("pass", "pass", "pass")
    assert (game.to_act, majors_on_sale(game)) == (A, ["SX"])


def test_nationalisation_needs_more_than_half_and_its_victim_may_buy_again():
    game = stock_round(Company("BY", {A: "P 10 10 10", B: "10"}))
    assert game.moves("nationalise") == []
    game.play("buy a 10% of BY", *["pass"] * 4, "nationalise", "pass")
    assert (game.to_act, "BY" in majors_on_sale(game)) == (B, True)


def test_nationalising_five_percent_rounds_down():
    game = stock_round(Company("PR", {A: "P 10 10 10 10 5", B: "10 5"}), phase="5")
    assert game.play("nationalise a 5% of PR").cash(A, B) == [500 - 115, 500 + 115]


def at_the_limit(bayern, *others):
    """Seven players have a limit of 9. A also has a minor and two privates."""
    saxony = Company("SX", {B: "P 10 10 10"})
    majors = [Company("BY", {A: bayern}), saxony, Company("1", {A: 100}), *others]
    return stock_round(*majors, players=7, privates={"NF": A, "BB": A})


def test_privates_minors_and_certificates_each_count_towards_the_limit():
    assert majors_on_sale(at_the_limit("P 10 10 10 10")) == ["BY", "SX"]
    # The purchase would bring 80% and so raise the limit, but that comes too late.
    assert majors_on_sale(at_the_limit("P 10 10 10 10 10")) == []


def test_eighty_percent_of_a_major_raises_the_limit_by_one():
    assert at_the_limit("P 10 10 10 10 10 10").moves("pass") == ["pass"]
    game = at_the_limit("P 10 10 10 10 10", Company("3", {A: 100}))
    assert game.moves() == ["sell a 10% of BY"]
    assert game.play("sell").moves("pass") == ["pass"]


def test_a_player_over_the_limit_who_can_sell_nothing_passes():
    minors = [Company(name, {A: 100}) for name in "13456"]
    game = stock_round(Company("BY", {A: "P 10 10 10 10"}, operated=False), *minors, players=7)
    assert game.to_act == B


def test_a_major_can_be_sold_only_once_it_has_operated():
    game = stock_round(Company("BY", trains="2", operated=False))
    assert game.moves("sell") == []
    assert game.to_turn(3).moves("sell") == ["sell a 10% of BY"]


@pytest.mark.parametrize(("pool", "sizes"), [(3, ["10%", "20%"]), (4, ["10%"]), (5, [])])
def test_the_pool_may_not_end_above_half(pool, sizes):
    game = stock_round(Company("BA", {A: "20 10", B: "P", POOL: "10 " * pool}))
    assert [move.split()[2] for move in game.moves("sell")] == sizes


def test_a_marker_with_no_cell_below_stays():
    assert stock_round(Company("BY", price=(6, 2))).play("sell a 10%")["BY"]["price"] == 76


@pytest.mark.parametrize(("pool", "legal"), [(3, True), (4, False)])
def test_pitfall_14_the_presidents_certificate_is_sold_whole(pool, legal):
    game = stock_round(Company("BY", {A: "P", B: "10 10", POOL: "10 " * pool}))
    assert game.moves("sell") == ["sell the president's 20% of BY"] * legal
    if legal:
        game.play("sell")
        assert (game["BY"]["president"], game[B]["certificates"]["BY"]) == (B, [20])
        assert (game["BY"]["pool_certificates"], game.cash(A)) == ([10] * 5, 684)


@pytest.mark.parametrize(
    ("holds", "legal"),
    [({A: "P 10", B: "10 10"}, True), ({A: "P", B: "10"}, False), ({A: "P 10 10", B: "20"}, False)],
)
def test_the_presidents_certificate_needs_an_heir_and_a_seller_who_keeps_less(holds, legal):
    assert bool(stock_round(Company("BA", holds)).moves("sell the president's")) == legal


def test_the_seller_chooses_what_the_heir_puts_in_the_pool():
    game = stock_round(Company("BA", {A: "P 10", B: "20 10 10", POOL: "10"}))
    game.play("sell the president's")
    assert (game.step, game.to_act) == ("swap", A)
    game.play("swap the president's 20% of BA for one 20%")
    assert (game["BA"]["pool_certificates"], game[B]["certificates"]["BA"]) == (
        [20, 10],
        [20, 10, 10],
    )


@pytest.mark.parametrize(("choice", "kept"), [("one 20%", [20, 10]), ("two 10%", [10, 10, 10])])
def test_the_old_president_chooses_the_make_up_of_the_swap(choice, kept):
    game = stock_round(Company("BA", {A: "20 10", B: "P 10", POOL: "10"}))
    game.play("buy a 10% of BA from the pool")
    assert (game.step, game.to_act) == ("swap", B)
    game.play(f"swap the president's 20% of BA for {choice}")
    assert (game[B]["certificates"]["BA"], game["BA"]["president"], game.to_act) == (kept, A, A)


def test_prussias_presidency_is_swapped_for_one_ten_or_two_fives():
    game = stock_round(Company("PR", {A: "5 5", B: "P", POOL: "10"}), phase="5")
    game.play("buy a 10% of PR from the pool", "swap the president's 10% of PR for two 5%")
    assert (game[A]["certificates"]["PR"], game[B]["certificates"]["PR"]) == ([10, 10], [5, 5])


def test_only_strictly_more_takes_over_and_among_equals_the_nearest_on_the_left():
    game = stock_round(Company("BY", {B: "P 10", A: "10 10 10", D: "10 10 10"})).play("pass")
    assert game["BY"]["president"] == B
    assert game.play("sell a 10% of BY")["BY"]["president"] == D


def test_a_presidency_changes_hands_before_floating():
    game = stock_round(*FIRST_TWO, unfloated("BA", {C: "P", A: "10"}), variants=["stroup"])
    game.play("buy a 10% of BA", "pass", "pass", "pass", "buy a 10% of BA")
    assert (game["BA"]["president"], game["BA"]["floated"]) == (A, False)
