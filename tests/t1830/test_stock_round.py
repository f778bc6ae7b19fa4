"""Buying, selling, the limits on holdings, and the end of a stock round."""

import pytest

from t1830.builder import BROWN, ORANGE, YELLOW, A, B, C, Company, stock_round
from t1830.moves import PASS, buy, sell, start

TEN_CERTIFICATES = (Company("PRR"), Company("NYC"))  # A's; six players may hold eleven each


def test_starting_a_company_costs_twice_par_and_fills_no_treasury():
    table = stock_round(cash={A: 164})
    assert "cash" in table.refusal(start("NYC", 90))
    table.play(start("NYC", 82))
    assert table.cash(A, "NYC") == (0, 0)
    assert (table[A]["shares"], table.cell("NYC")) == ({"NYC": 20}, (2, 6))


def test_a_company_is_started_once_and_before_any_share_is_bought():
    table = stock_round(Company("PRR", {B: 20}))
    assert "started already" in table.refusal(start("PRR", 67))
    assert "started first" in table.refusal(buy("NYC"))


@pytest.mark.parametrize(("source", "price"), [("unsold", 76), ("pool", 112)])
def test_an_unsold_share_costs_par_and_a_pool_share_the_market_price(source, price):
    prr = Company("PRR", {B: 50, "pool": 10}, par=76, cell=(0, 7))
    assert "cash" in stock_round(prr, Company("NYC"), cash={A: price - 1}).refusal(
        buy("PRR", source)
    )
    assert stock_round(prr, cash={A: price}).play(buy("PRR", source)).cash(A, "PRR") == (0, 0)


def test_a_turn_is_sales_then_one_purchase_then_sales():
    table = stock_round(Company("PRR"), Company("NYC", {B: 60, "pool": 10})).play(
        sell("PRR"), buy("NYC")
    )
    for move in (buy("NYC"), buy("NYC", "pool"), start("CPR", 67)):
        assert "one purchase" in table.refusal(move)
    assert table.play(sell("NYC"))[A]["shares"] == {"PRR": 50}


def test_a_turn_ends_by_itself_when_only_a_pass_is_left():
    assert stock_round(turn=1, cash={B: 133, C: 134}).play(PASS).to_act == C
    assert stock_round(turn=1).play(start("PRR", 67)).to_act == B


def test_a_company_sold_cannot_be_bought_by_the_seller_until_the_next_stock_round():
    table = stock_round(Company("PRR")).play(sell("PRR"), PASS)
    assert table.allows(buy("PRR", "pool"))
    table.play(PASS, PASS)
    assert "sold in this stock round" in table.refusal(buy("PRR"))
    assert table.pass_until("stock round 3").play(PASS, PASS).to_act == A
    assert table.allows(buy("PRR"))


@pytest.mark.parametrize(
    ("held", "cell", "legal"),
    [
        (50, None, True),
        (60, None, False),
        (60, YELLOW, False),
        (60, ORANGE, True),
        (90, BROWN, True),
    ],
)
def test_a_player_may_pass_60_percent_only_in_orange_and_brown(held, cell, legal):
    assert stock_round(Company("PRR", {A: held}, cell=cell)).allows(buy("PRR")) == legal


def test_a_presidency_and_a_private_each_count_as_one_certificate():
    companies = (*TEN_CERTIFICATES, Company("CPR", {B: 20}))
    below = stock_round(*companies, players=6)
    at_limit = stock_round(*companies, players=6, privates={"SV": A})
    for move in (buy("CPR"), start("B&M", 67)):
        assert below.allows(move)
        assert "certificate limit" in at_limit.refusal(move)


def test_a_share_of_an_unstarted_company_counts_toward_the_limit():
    table = stock_round(
        Company("CPR"), Company("NYC"), Company("PRR", {A: 10}, par=None), players=6
    )
    assert "certificate limit" in table.refusal(start("B&M", 67))


def test_yellow_certificates_do_not_count_and_may_be_bought_at_the_limit():
    yellow = Company("CPR", {A: 30}, cell=YELLOW)
    assert stock_round(*TEN_CERTIFICATES, yellow, players=6).allows(start("B&M", 67))
    assert stock_round(*TEN_CERTIFICATES, yellow, players=6, privates={"SV": A}).allows(buy("CPR"))


def test_a_player_over_the_certificate_limit_can_only_sell():
    table = stock_round(
        *TEN_CERTIFICATES,
        Company("CPR", {A: 30}, cell=YELLOW),
        players=6,
        privates={"SV": A, "CS": A},
    )
    assert table.kinds() == {"sell_shares"}
    assert table.play(sell("CPR")).kinds() == {"sell_shares"}  # legal, though it does not help
    assert table.play(sell("PRR")).allows(PASS)


def test_a_player_over_60_percent_outside_orange_must_sell_down():
    assert stock_round(Company("PRR", {A: 80}, cell=ORANGE)).allows(PASS)
    table = stock_round(Company("PRR", {A: 80}))
    assert not table.play(sell("PRR")).allows(PASS)
    assert table.play(sell("PRR")).allows(PASS)


def test_pitfall_2_a_player_over_the_limit_who_cannot_sell_may_pass():
    full_pools = [Company(name, {A: 50, "pool": 50}) for name in ("PRR", "NYC", "CPR")]
    table = stock_round(*full_pools, Company("B&O", {B: 20}, cell=YELLOW), players=6)
    assert table.to_act == A
    assert table.play(PASS).to_act == B
    assert stock_round(*full_pools, players=6).to_act == B


def test_a_company_floats_at_60_percent_with_ten_times_par():
    table = stock_round(Company("PRR", {A: 30, "pool": 10}, par=76, cell=(0, 0)), turn=1)
    assert table.play(buy("PRR")).cash("PRR") == 0
    assert table.play(buy("PRR", "pool")).cash("PRR") == 0
    assert table.play(buy("PRR")).cash("PRR") == 760
    assert table.play(buy("PRR")).cash("PRR") == 760


def test_a_company_that_has_not_floated_does_not_operate():
    table = stock_round(Company("PRR", {A: 50})).play(PASS, PASS, PASS)
    assert (table.where, table["PRR"]["price"]) == ("stock round 3, stock", 100)


def test_nothing_is_sold_in_the_first_stock_round():
    prr = Company("PRR", {A: 30})
    assert "first stock round" in stock_round(prr, turn=1).refusal(sell("PRR"))
    assert stock_round(prr, turn=2).allows(sell("PRR"))


def test_a_player_sells_only_held_shares_of_a_started_company():
    table = stock_round(Company("PRR", {A: 10}, par=None), Company("NYC", {B: 20, A: 10}))
    assert "before it is started" in table.refusal(sell("PRR"))
    assert "that they hold" in table.refusal(sell("NYC", 20))


def test_the_pool_holds_at_most_half_of_a_company():
    table = stock_round(Company("PRR", {B: 40, A: 20, "pool": 40}))
    assert table.allows(sell("PRR", 10))
    assert "pool" in table.refusal(sell("PRR", 20))


def test_one_sale_gets_one_price_and_a_second_sale_the_new_one():
    assert stock_round(Company("PRR")).play(sell("PRR", 20)).cash(A) == 700
    assert stock_round(Company("PRR")).play(sell("PRR"), sell("PRR")).cash(A) == 690


@pytest.mark.parametrize("trade", [sell("PRR"), buy("PRR")])
def test_the_round_ends_after_a_full_lap_of_passes_with_priority_left_of_the_last_trader(trade):
    table = stock_round(Company("PRR", {A: 50, B: 10})).play(PASS, trade, PASS, PASS, PASS)
    assert (table.where, table.to_act) == ("stock round 2, stock", B)
    assert table.play(PASS).operator == "PRR"
    assert table.pass_until("stock round 3").to_act == C


def test_priority_stays_when_nobody_trades():
    assert stock_round(Company("PRR"), priority=B).pass_until("stock round 3").to_act == B
