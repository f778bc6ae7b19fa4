"""The order of a stock turn, floating and the zones."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1889 import stock_round

YELLOW, ORANGE, CHEAPEST = (5, 0), (8, 0), (10, 0)
BUY_SR = "buy 10% of SR from the initial offering"


def market(**setting):
    """A has two companies to sell, and B one to buy."""
    return stock_round(Company("AR"), Company("IR"), Company("SR", {B: 50}), **setting)


@pytest.mark.parametrize("purchase", [BUY_SR, "start KO at ¥65"])
def test_a_purchase_that_follows_a_sale_ends_the_turn(purchase):
    game = market().play("sell 10% of AR")
    assert game.allows("sell 10% of IR")
    assert game.play(purchase).to_act == B


@pytest.mark.parametrize("purchase", [BUY_SR, "start KO at ¥65"])
def test_a_purchase_may_be_followed_by_sales_but_by_no_other_purchase(purchase):
    game = market().play(purchase, "sell 10% of AR")
    assert (game.to_act, game.kinds()) == (A, {"pass", "sell_shares"})
    assert game.play("sell 10% of IR").holders("IR") == {A: 50}


def test_the_share_just_bought_may_be_sold():
    assert market().play(BUY_SR, "sell 10% of SR")["SR"]["pool"] == 10


def test_sales_in_an_earlier_turn_do_not_end_this_one():
    game = market().play("sell 10% of AR", "pass", "pass", "pass", BUY_SR)
    assert (game.to_act, game.allows("sell 10% of IR")) == (A, True)


def test_a_player_sells_each_company_once_a_turn_and_so_at_one_price():
    game = market().play("sell 20% of AR")
    assert (game.cash(A), game["AR"]["price"]) == (700, 80)
    assert "once" in game.refusal("sell 10% of AR")
    assert game.play("pass", "pass", "pass", "sell 10% of AR").cash(A) == 780


@pytest.mark.parametrize(
    "companies",
    [[Company("AR", {A: 80})], [Company("AR"), Company("IR", {A: 50, POOL: 50})]],
    ids=["60 percent", "certificates"],
)
def test_a_player_who_is_still_over_a_limit_after_their_one_sale_sells_next_turn(companies):
    privates = dict.fromkeys(["TR", "MF", "ER", "SMR"], A)
    game = stock_round(
        *companies, Company("SR", {B: 20}, price=YELLOW), players=6, privates=privates
    )
    assert game.step == "forced sale"
    assert "once" in game.play("sell 10% of AR").refusal("sell 10% of AR")
    assert game.play("pass").to_act == B
    assert (game.play(*["pass"] * 5).to_act, game.step) == (A, "forced sale")


def test_nothing_is_sold_in_the_first_stock_round():
    assert market(turn=1).play(BUY_SR).to_act == B
    assert "first stock round" in market(turn=1).refusal("sell 10% of AR")


def test_a_company_floats_with_ten_times_par_once_half_of_it_is_sold():
    game = stock_round(Company("AR", {A: 20, POOL: 10}, par=75, price=110), turn=1)
    assert game.play("buy 10% of AR from the initial offering").cash("AR") == 0
    assert game.play("buy 10% of AR from the pool").cash("AR") == 0
    assert game.play("buy 10% of AR from the initial offering").cash("AR") == 750
    assert game.play("buy 10% of AR from the initial offering").cash("AR") == 750


@pytest.mark.parametrize(("held", "operator"), [(40, None), (50, "AR")])
def test_a_company_operates_at_50_percent(held, operator):
    game = stock_round(Company("AR", {A: held - 10})).play("buy 10% of AR", *["pass"] * 4)
    assert game.operator == operator


def test_the_pars_run_from_65_to_100():
    starts = [f"start AR at ¥{par}" for par in (65, 70, 75, 80, 90, 100)]
    assert stock_round().moves("start AR") == starts


def test_even_the_lowest_price_allows_only_one_purchase():
    game = stock_round(Company("AR", {B: 30, POOL: 30}, price=CHEAPEST), Company("IR"))
    purchase = "buy 10% of AR from the pool"
    assert "one purchase" in game.play(purchase).refusal(purchase)


@pytest.mark.parametrize(
    ("held", "cell", "legal"),
    [(50, None, True), (60, None, False), (60, YELLOW, False), (60, ORANGE, True)],
)
def test_a_player_may_pass_60_percent_only_in_orange(held, cell, legal):
    game = stock_round(Company("AR", {A: held}, price=cell))
    assert game.allows("buy 10% of AR from the initial offering") == legal


@pytest.mark.parametrize(("players", "limit"), [(2, 25), (3, 19), (4, 14), (5, 12), (6, 11)])
def test_the_certificate_limit(players, limit):
    def may_start(count):
        full, rest = divmod(count, 5)  # 60% is five certificates
        names = ["AR", "IR", "SR", "KO", "TR", "KU"]
        companies = [Company(name) for name in names[:full]]
        companies += [Company(names[full], {A: 10 * rest + 10})] * bool(rest)
        return stock_round(*companies, players=players).allows("start UR at ¥65")

    assert (may_start(limit - 1), may_start(limit)) == (True, False)


def test_players_never_buy_privates_from_each_other():
    game = market(variants=["deals"], privates={"ER": B}, cash={B: 1, C: 1})
    assert not game.allows("buy ER for ¥40")
    assert game.play("pass", "pass").operator == "AR"  # C could pay for nothing else
