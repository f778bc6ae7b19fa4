"""Buying, selling, the limits on holdings, and the end of a stock round."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1830 import BROWN, ORANGE, YELLOW, stock_round

TEN_CERTIFICATES = (Company("PRR"), Company("NYC"))  # A's; six players may hold eleven each


def test_starting_a_company_costs_twice_par_and_fills_no_treasury():
    game = stock_round(cash={A: 164})
    assert "cash" in game.refusal("start NYC at $90")
    game.play("start NYC at $82")
    assert game.cash(A, "NYC") == [0, 0]
    assert (game[A]["shares"], game.cell("NYC")) == ({"NYC": 20}, (2, 6))


def test_a_company_is_started_once_and_before_any_share_is_bought():
    game = stock_round(Company("PRR", {B: 20}))
    assert "started already" in game.refusal("start PRR at $67")
    assert "started first" in game.refusal("buy 10% of NYC from the initial offering")


@pytest.mark.parametrize(("source", "price"), [("initial offering", 76), ("pool", 112)])
def test_an_unsold_share_costs_par_and_a_pool_share_the_market_price(source, price):
    prr = Company("PRR", {B: 50, POOL: 10}, par=76, price=(0, 7))
    assert "cash" in stock_round(prr, Company("NYC"), cash={A: price - 1}).refusal(
        f"buy 10% of PRR from the {source}"
    )
    assert stock_round(prr, cash={A: price}).play(f"buy 10% of PRR from the {source}").cash(
        A, "PRR"
    ) == [0, 0]


def test_a_turn_is_sales_then_one_purchase_then_sales():
    game = stock_round(Company("PRR"), Company("NYC", {B: 60, POOL: 10})).play(
        "sell 10% of PRR", "buy 10% of NYC from the initial offering"
    )
    for move in (
        "buy 10% of NYC from the initial offering",
        "buy 10% of NYC from the pool",
        "start CPR at $67",
    ):
        assert "one purchase" in game.refusal(move)
    assert game.play("sell 10% of NYC")[A]["shares"] == {"PRR": 50}


def test_a_turn_ends_by_itself_when_only_a_pass_is_left():
    assert stock_round(turn=1, cash={B: 133, C: 134}).play("pass").to_act == C
    assert stock_round(turn=1).play("start PRR at $67").to_act == B


def test_a_company_sold_cannot_be_bought_by_the_seller_until_the_next_stock_round():
    game = stock_round(Company("PRR")).play("sell 10% of PRR", "pass")
    assert game.allows("buy 10% of PRR from the pool")
    game.play("pass", "pass")
    assert "sold in this stock round" in game.refusal("buy 10% of PRR from the initial offering")
    assert game.until("stock round 3").play("pass", "pass").to_act == A
    assert game.allows("buy 10% of PRR from the initial offering")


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
    assert (
        stock_round(Company("PRR", {A: held}, price=cell)).allows(
            "buy 10% of PRR from the initial offering"
        )
        == legal
    )


def test_a_presidency_and_a_private_each_count_as_one_certificate():
    companies = (*TEN_CERTIFICATES, Company("CPR", {B: 20}))
    below = stock_round(*companies, players=6)
    at_limit = stock_round(*companies, players=6, privates={"SV": A})
    for move in ("buy 10% of CPR from the initial offering", "start B&M at $67"):
        assert below.allows(move)
        assert "certificate limit" in at_limit.refusal(move)


def test_a_share_of_an_unstarted_company_counts_toward_the_limit():
    game = stock_round(
        Company("CPR"), Company("NYC"), Company("PRR", {A: 10}, started=False), players=6
    )
    assert "certificate limit" in game.refusal("start B&M at $67")


def test_yellow_certificates_do_not_count_and_may_be_bought_at_the_limit():
    yellow = Company("CPR", {A: 30}, price=YELLOW)
    assert stock_round(*TEN_CERTIFICATES, yellow, players=6).allows("start B&M at $67")
    assert stock_round(*TEN_CERTIFICATES, yellow, players=6, privates={"SV": A}).allows(
        "buy 10% of CPR from the initial offering"
    )


def test_a_player_over_the_certificate_limit_can_only_sell():
    game = stock_round(
        *TEN_CERTIFICATES,
        Company("CPR", {A: 30}, price=YELLOW),
        players=6,
        privates={"SV": A, "CS": A},
    )
    assert game.kinds() == {"sell_shares"}
    assert game.play("sell 10% of CPR").kinds() == {"sell_shares"}  # legal, though it does not help
    assert game.play("sell 10% of PRR").allows("pass")


def test_a_player_over_60_percent_outside_orange_must_sell_down():
    assert stock_round(Company("PRR", {A: 80}, price=ORANGE)).allows("pass")
    game = stock_round(Company("PRR", {A: 80}))
    assert not game.play("sell 10% of PRR").allows("pass")
    assert game.play("sell 10% of PRR").allows("pass")


def test_pitfall_2_a_player_over_the_limit_who_cannot_sell_may_pass():
    full_pools = [Company(name, {A: 50, POOL: 50}) for name in ("PRR", "NYC", "CPR")]
    game = stock_round(*full_pools, Company("B&O", {B: 20}, price=YELLOW), players=6)
    assert game.to_act == A
    assert game.play("pass").to_act == B
    assert stock_round(*full_pools, players=6).to_act == B


def test_a_company_floats_at_60_percent_with_ten_times_par():
    game = stock_round(Company("PRR", {A: 30, POOL: 10}, par=76, price=(0, 0)), turn=1)
    assert game.play("buy 10% of PRR from the initial offering").cash("PRR") == 0
    assert game.play("buy 10% of PRR from the pool").cash("PRR") == 0
    assert game.play("buy 10% of PRR from the initial offering").cash("PRR") == 760
    assert game.play("buy 10% of PRR from the initial offering").cash("PRR") == 760


def test_a_company_that_has_not_floated_does_not_operate():
    game = stock_round(Company("PRR", {A: 50})).play("pass", "pass", "pass")
    assert (game.where, game["PRR"]["price"]) == ("stock round 3, stock", 100)


def test_nothing_is_sold_in_the_first_stock_round():
    prr = Company("PRR", {A: 30})
    assert "first stock round" in stock_round(prr, turn=1).refusal("sell 10% of PRR")
    assert stock_round(prr, turn=2).allows("sell 10% of PRR")


def test_a_player_sells_only_held_shares_of_a_started_company():
    game = stock_round(Company("PRR", {A: 10}, started=False), Company("NYC", {B: 20, A: 10}))
    assert "before it is started" in game.refusal("sell 10% of PRR")
    assert "that they hold" in game.refusal("sell 20% of NYC")


def test_the_pool_holds_at_most_half_of_a_company():
    game = stock_round(Company("PRR", {B: 40, A: 20, POOL: 40}))
    assert game.allows("sell 10% of PRR")
    assert "pool" in game.refusal("sell 20% of PRR")


def test_one_sale_gets_one_price_and_a_second_sale_the_new_one():
    assert stock_round(Company("PRR")).play("sell 20% of PRR").cash(A) == 700
    assert stock_round(Company("PRR")).play("sell 10% of PRR", "sell 10% of PRR").cash(A) == 690


@pytest.mark.parametrize("trade", ["sell 10% of PRR", "buy 10% of PRR from the initial offering"])
def test_the_round_ends_after_a_full_lap_of_passes_with_priority_left_of_the_last_trader(trade):
    game = stock_round(Company("PRR", {A: 50, B: 10})).play("pass", trade, "pass", "pass", "pass")
    assert (game.where, game.to_act) == ("stock round 2, stock", B)
    assert game.play("pass").operator == "PRR"
    assert game.until("stock round 3").to_act == C


def test_priority_stays_when_nobody_trades():
    assert stock_round(Company("PRR"), priority=B).until("stock round 3").to_act == B
