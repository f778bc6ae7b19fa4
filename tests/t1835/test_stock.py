"""Stock rounds: buying, the order of release, limits, selling and presidents."""

import pytest

from gym18xx.envs.engine.position import POOL
from gym18xx.envs.titles.t1835.parts import PR
from t1835.tabletop import A, B, C, Company, D, sold_out, stock_round

FIRST_TWO = [sold_out("BY"), sold_out("SX")]


def unfloated(name, holds):
    return Company(name, holds, floated=False)


def test_a_turn_has_one_purchase_and_sales_before_and_after_it():
    table = stock_round(Company("BY", {A: "P 10 10 10"}), Company("SX", {B: "P 10 10", A: "10"}))
    table.play("sell a 10% of BY", "buy a 10% of SX")
    assert (table.to_act, table.moves("buy")) == (A, [])
    table.play("sell a 10% of SX")
    assert table.cash(A) == 500 + 92 - 88 + 88


def test_a_player_may_not_buy_a_major_that_they_sold_in_this_round():
    table = stock_round(Company("BY"), Company("SX", {B: "P 10 10 10"}))
    table.play("sell a 10% of BY", "pass", "buy a 10% of BY from the pool", "pass", "pass", "pass")
    assert (table.to_act, table.on_sale) == (A, ["SX"])


def test_pitfall_15_a_turn_of_sales_alone_is_a_pass():
    table = stock_round(Company("BY", {A: "P 10", B: "10 10"}), players=3)
    table.play("buy a 10% of BY", "pass", "sell a 10% of BY", "pass", "pass", "pass")
    assert (table.operator, table.pos.priority) == ("BY", B)


def test_priority_stays_if_nobody_buys():
    table = stock_round(Company("BY", {A: "P 10", B: "10 10"}))
    table.play("pass", "sell a 10% of BY", "pass", "pass", "pass")
    assert (table.operator, table.pos.priority) == ("BY", A)


@pytest.mark.parametrize(("rest", "price"), [("10 10 10 10", 100), ("10 10 10", 94)])
def test_a_sold_out_major_rises_one_row(rest, price):
    table = stock_round(Company("BY", {A: "P 10 10 10 10", B: rest}, price=(3, 3))).to("BY")
    assert table["BY"]["price"] == price


def test_pitfall_16_reserved_certificates_do_not_stop_prussias_rise():
    prussia = Company("PR", {A: "P 10 10 10 10 10 10 10 5 5 5"})
    table = stock_round(prussia, Company("1", B), sold="4").to("1")
    assert (table["PR"]["price"], table["PR"]["unsold"]) == (170, 0)


def test_pitfall_16_prussia_never_rises_before_it_has_formed():
    table = stock_round(unfloated("PR", {A: "10 10 10 10"}), Company("1", B)).to("1")
    assert table.game.scores()[A] == 500 + 4 * 154


def test_pitfall_16_prussias_price_is_for_ten_percent():
    table = stock_round(Company("PR", {A: "10 5", B: "P 10"}, price=212), sold="5")
    assert table.game.scores()[A] == 500 + 212 + 106
    assert table.play("sell a 5% of PR").cash(A) == 606
    assert table.play("sell a 10% of PR").cash(A) == 818


def test_example_2_a_major_floats_with_par_for_what_is_sold_and_gets_the_rest_later():
    earlier = [sold_out(name) for name in ("BY", "SX", "BA", "WT", "HE")]
    table = stock_round(*earlier, cash=1000)
    table.play("buy the president's 20% of MS", "buy a 20% of MS")
    assert not table["MS"]["floated"]
    table.play("buy a 20% of MS")
    assert (table.cash("MS"), table["MS"]["price"], table["MS"]["tokens"]) == (480, 80, ["C13"])
    for treasury in (560, 640, 720, 800):
        assert table.play("buy a 10% of MS").cash("MS") == treasury


def test_a_major_that_floats_puts_its_marker_under_the_others():
    majors = [Company("WT", {B: "P 10 10 10"}, trains="3"), unfloated("BA", {C: "P 10 10"})]
    table = stock_round(*FIRST_TWO, *majors).play("buy a 10% of BA").to("WT")
    assert (table["BA"]["price"], table["WT"]["price"], table.waiting) == (84, 84, ["BA"])


@pytest.mark.parametrize("formed", [False, True])
def test_prussias_certificates_pay_the_bank_until_it_forms_and_then_prussia(formed):
    prussia = Company(
        "PR", {B: "P"} if formed else {}, price=172 if formed else None, floated=formed
    )
    table = stock_round(*FIRST_TWO, unfloated("BA", {D: "P"}), prussia).play("buy a 10% of PR")
    assert (table.cash(A), table.pos.treasury(PR)) == (500 - 154, 154 * formed)


def test_unsold_certificates_cost_par_and_the_pools_the_market_price():
    baden = Company("BA", {B: "P 10 10 10 10 10", POOL: "10"}, price=120)
    table = stock_round(*FIRST_TWO, baden)
    assert [move for move in table.moves("buy") if "BA" in move] == [
        "buy a 20% of BA from the initial offering",
        "buy a 10% of BA from the pool",
    ]
    table.play("buy a 20% of BA", "pass", "buy a 10% of BA")
    assert table.cash(A, B, "BA") == [500 - 168, 500 - 120, 168]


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
    assert stock_round(*majors).on_sale == on_sale


def test_only_four_certificates_of_prussia_are_for_sale():
    table = stock_round(*FIRST_TWO, unfloated("BA", {D: "P"})).play(*["buy a 10% of PR"] * 4)
    assert (table.on_sale, table.cash(A)) == (["BA"], 346)


def test_example_3_one_drop_for_a_turns_sales_and_nationalisation_at_half_as_much_again():
    table = stock_round(Company("BY", {A: "10 10 10", B: "P 10 10 10 10"}, price=(1, 4)))
    table.play("sell a 10% of BY", "sell a 10% of BY", "pass")
    assert (table.cash(A), table["BY"]["price"]) == (740, 110)
    table.play("nationalise a 10% of BY from player_0")
    assert (table.cash(A, B), table["BY"]["price"], table.moves("buy")) == ([905, 335], 110, [])
    table.play("pass", "pass", "pass")
    assert (table.to_act, table.on_sale) == (A, ["SX"])


def test_nationalisation_needs_more_than_half_and_its_victim_may_buy_again():
    table = stock_round(Company("BY", {A: "P 10 10 10", B: "10"}))
    assert table.moves("nationalise") == []
    table.play("buy a 10% of BY", *["pass"] * 4, "nationalise", "pass")
    assert (table.to_act, "BY" in table.on_sale) == (B, True)


def test_nationalising_five_percent_rounds_down():
    table = stock_round(Company("PR", {A: "P 10 10 10 10 5", B: "10 5"}), sold="5")
    assert table.play("nationalise a 5% of PR").cash(A, B) == [500 - 115, 500 + 115]


def at_the_limit(bayern, *others):
    """Seven players have a limit of 9. A also has a minor and two privates."""
    saxony = Company("SX", {B: "P 10 10 10"})
    majors = [Company("BY", {A: bayern}), saxony, Company("1", A), *others]
    return stock_round(*majors, players=7, privates={"NF": A, "BB": A})


def test_privates_minors_and_certificates_each_count_towards_the_limit():
    assert at_the_limit("P 10 10 10 10").on_sale == ["BY", "SX"]
    # The purchase would bring 80% and so raise the limit, but that comes too late.
    assert at_the_limit("P 10 10 10 10 10").on_sale == []


def test_eighty_percent_of_a_major_raises_the_limit_by_one():
    assert at_the_limit("P 10 10 10 10 10 10").moves("pass") == ["pass"]
    table = at_the_limit("P 10 10 10 10 10", Company("3", A))
    assert table.moves() == ["sell a 10% of BY"]
    assert table.play("sell").moves("pass") == ["pass"]


def test_a_player_over_the_limit_who_can_sell_nothing_passes():
    minors = [Company(name, A) for name in "13456"]
    table = stock_round(Company("BY", {A: "P 10 10 10 10"}, operated=False), *minors, players=7)
    assert table.to_act == B


def test_a_major_can_be_sold_only_once_it_has_operated():
    table = stock_round(Company("BY", trains="2", operated=False))
    assert table.moves("sell") == []
    assert table.to_stock_round(3).moves("sell") == ["sell a 10% of BY"]


@pytest.mark.parametrize(("pool", "sizes"), [(3, ["10%", "20%"]), (4, ["10%"]), (5, [])])
def test_the_pool_may_not_end_above_half(pool, sizes):
    table = stock_round(Company("BA", {A: "20 10", B: "P", POOL: "10 " * pool}))
    assert [move.split()[2] for move in table.moves("sell")] == sizes


def test_a_marker_with_no_cell_below_stays():
    assert stock_round(Company("BY", price=(6, 2))).play("sell a 10%")["BY"]["price"] == 76


@pytest.mark.parametrize(("pool", "legal"), [(3, True), (4, False)])
def test_pitfall_14_the_presidents_certificate_is_sold_whole(pool, legal):
    table = stock_round(Company("BY", {A: "P", B: "10 10", POOL: "10 " * pool}))
    assert table.moves("sell") == ["sell the president's 20% of BY"] * legal
    if legal:
        table.play("sell")
        assert (table["BY"]["president"], table.certificates(B, "BY")) == (B, [20])
        assert (table["BY"]["pool_certificates"], table.cash(A)) == ([10] * 5, 684)


@pytest.mark.parametrize(
    ("holds", "legal"),
    [({A: "P 10", B: "10 10"}, True), ({A: "P", B: "10"}, False), ({A: "P 10 10", B: "20"}, False)],
)
def test_the_presidents_certificate_needs_an_heir_and_a_seller_who_keeps_less(holds, legal):
    assert bool(stock_round(Company("BA", holds)).moves("sell the president's")) == legal


def test_the_seller_chooses_what_the_heir_puts_in_the_pool():
    table = stock_round(Company("BA", {A: "P 10", B: "20 10 10", POOL: "10"}))
    table.play("sell the president's")
    assert (table.step, table.to_act) == ("swap", A)
    table.play("swap the president's 20% of BA for one 20%")
    assert (table["BA"]["pool_certificates"], table.certificates(B, "BA")) == (
        [20, 10],
        [20, 10, 10],
    )


@pytest.mark.parametrize(("choice", "kept"), [("one 20%", [20, 10]), ("two 10%", [10, 10, 10])])
def test_the_old_president_chooses_the_make_up_of_the_swap(choice, kept):
    table = stock_round(Company("BA", {A: "20 10", B: "P 10", POOL: "10"}))
    table.play("buy a 10% of BA from the pool")
    assert (table.step, table.to_act) == ("swap", B)
    table.play(f"swap the president's 20% of BA for {choice}")
    assert (table.certificates(B, "BA"), table["BA"]["president"], table.to_act) == (kept, A, A)


def test_prussias_presidency_is_swapped_for_one_ten_or_two_fives():
    table = stock_round(Company("PR", {A: "5 5", B: "P", POOL: "10"}), sold="5")
    table.play("buy a 10% of PR from the pool", "swap the president's 10% of PR for two 5%")
    assert (table.certificates(A, "PR"), table.certificates(B, "PR")) == ([10, 10], [5, 5])


def test_only_strictly_more_takes_over_and_among_equals_the_nearest_on_the_left():
    table = stock_round(Company("BY", {B: "P 10", A: "10 10 10", D: "10 10 10"})).play("pass")
    assert table["BY"]["president"] == B
    assert table.play("sell a 10% of BY")["BY"]["president"] == D


def test_a_presidency_changes_hands_before_floating():
    table = stock_round(*FIRST_TWO, unfloated("BA", {C: "P", A: "10"}), variants=["stroup"])
    table.play("buy a 10% of BA", "pass", "pass", "pass", "buy a 10% of BA")
    assert (table["BA"]["president"], table["BA"]["floated"]) == (A, False)
