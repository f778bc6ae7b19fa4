"""The order of a stock turn, floating and the limits."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t18chesapeake import stock_round

YELLOW, CHEAPEST = (5, 0), (7, 0)
BUY_LV = "buy 10% of LV from the initial offering"


def market(**setting):
    return stock_round(Company("PRR"), Company("SRR"), Company("LV", {B: 50, POOL: 10}), **setting)


@pytest.mark.parametrize("sales", [[], ["sell 10% of PRR", "sell 10% of SRR"]])
@pytest.mark.parametrize("purchase", [BUY_LV, "buy 10% of LV from the pool", "start C&O at $70"])
def test_a_turn_is_sales_and_then_the_purchase_which_ends_it(sales, purchase):
    game = market().play(*sales)
    assert game.to_act == A
    assert game.play(purchase).to_act == B


def test_a_company_may_be_sold_twice_in_a_turn_and_the_second_time_at_the_new_price():
    assert market().play("sell 10% of PRR", "sell 10% of PRR").cash(A) == 500 + 95 + 85


def test_the_buyer_may_sell_in_their_next_turn():
    assert market().play(BUY_LV, "pass", "pass").allows("sell 10% of LV")


@pytest.mark.parametrize("cell", [None, YELLOW, CHEAPEST])
@pytest.mark.parametrize(("held", "legal"), [(50, True), (60, False)])
def test_the_60_percent_limit_holds_at_every_price(held, legal, cell):
    game = stock_round(Company("LV", {A: held}, price=cell))
    assert game.allows(BUY_LV) == legal


@pytest.mark.parametrize(("players", "limit"), [(3, 20), (4, 16), (5, 13), (6, 11)])
def test_the_certificate_limit_counts_no_yellow_share(players, limit):
    def holding(count):
        full, rest = divmod(count, 5)  # 60% is five certificates
        names = ["PRR", "PLE", "SRR", "B&O", "C&O"]
        companies = [Company(name) for name in names[:full]]
        companies += [Company(names[full], {A: 10 * rest + 10})] * bool(rest)
        return stock_round(*companies, Company("LV", {A: 30}, price=YELLOW), players=players)

    assert [holding(n).allows("start N&W at $70") for n in (limit - 1, limit)] == [True, False]
    assert holding(limit).allows(BUY_LV)


def test_a_company_floats_at_60_percent_and_keeps_its_unsold_shares():
    game = stock_round(Company("LV", {C: 40}, par=80))
    assert game.play(BUY_LV).cash("LV") == 0
    assert (game.play(BUY_LV).cash("LV"), game["LV"]["pool"]) == (800, 0)
    assert game.allows(BUY_LV)


def test_with_three_players_a_presidency_is_20_percent_and_no_share_leaves_the_game():
    game = market().play("buy 10% of LV from the pool", "start C&O at $70")
    assert (game.holders("LV"), game.holders("C&O")) == ({A: 10, B: 50}, {B: 20})
    assert game.cash(A, B) == [405, 360]


def test_players_never_buy_privates_from_each_other():
    game = market(variants=["deals"], privates={"C-P": B}, cash={B: 1, C: 1})
    assert not game.allows("buy C-P for $40")
    assert game.play("pass", "pass").operator == "PRR"  # C could pay for nothing else
