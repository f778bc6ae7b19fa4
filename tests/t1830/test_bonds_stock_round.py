"""The variant `bonds` in stock rounds, and in the final count."""

import pytest

from positions import A, B, C, Company
from positions.t1830 import BROWN, operating_round, stock_round


def market(*others, bondholders=None, **setting):
    prr = Company("PRR", {A: 40, B: 20}, cash=900, bonds="ACD", bondholders=bondholders or {})
    return stock_round(prr, *others, variants=["bonds"], phase="5", **setting)


def test_a_bond_is_bought_from_the_pool_for_100_and_moves_no_price():
    assert "cash" in market(cash={A: 99}).refusal("buy a class C bond of PRR")
    game = market(cash={A: 100}, bank=1000).play("buy a class C bond of PRR")
    assert (game.cash(A, "PRR"), game["bank"], game["PRR"]["price"]) == ([0, 900], 1100, 100)
    assert game[A]["bonds"] == {"PRR": ["C"]}


def test_only_certificates_in_the_pool_are_on_sale():
    game = market(bondholders={B: "ACDD"})
    assert [letter for letter in "ABCDE" if game.allows(f"buy a class {letter} bond of PRR")] == [
        "C",
        "D",
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("buy a class D bond of PRR", "buy a class D bond of PRR"),
        ("buy a class D bond of PRR", "buy 10% of PRR from the initial offering"),
        ("buy a class D bond of PRR", "start NYC at $67"),
        ("buy 10% of PRR from the initial offering", "buy a class D bond of PRR"),
    ],
)
def test_ruling_a_bond_takes_the_place_of_the_turns_certificate(first, second):
    assert "one purchase" in market().play(first).refusal(second)


def test_any_number_of_bonds_are_sold_in_a_turn_at_100_with_no_pool_limit_or_price_drop():
    game = market(bondholders={A: "ACCDDD"}).play(
        *(f"sell a class {letter} bond of PRR" for letter in "ACCDDD")
    )
    assert (game.cash(A), game["PRR"]["price"], game.to_act) == (1100, 100, A)
    assert "that they hold" in game.refusal("sell a class A bond of PRR")


def test_bonds_do_not_count_toward_the_certificate_limit():
    seven = Company("NYC"), Company("CPR", {A: 30})
    assert market(*seven, players=6, bondholders={A: "DDD"}).allows(
        "buy 10% of PRR from the initial offering"
    )
    at_limit = market(*seven, players=6, privates={"SV": A})
    assert not at_limit.allows("buy 10% of PRR from the initial offering")
    assert at_limit.allows("buy a class A bond of PRR")


@pytest.mark.parametrize("trade", ["buy a class D bond of PRR", "sell a class A bond of PRR"])
def test_ruling_a_bond_trade_counts_as_acting_for_passes_and_priority(trade):
    game = market(bondholders={B: "A"}).play("pass", trade, "pass", "pass", "pass")
    assert (game.operator, game.to_act) == (None, B)
    assert game.until("stock round 3").to_act == C


def test_ruling_a_seller_may_not_buy_that_class_in_the_same_stock_round():
    game = market(Company("NYC", {C: 60}, cash=900, bonds="A"), bondholders={A: "A"}).play(
        "sell a class A bond of PRR"
    )
    assert [letter for letter in "ACD" if game.allows(f"buy a class {letter} bond of PRR")] == [
        "C",
        "D",
    ]
    assert game.allows("buy 10% of PRR from the initial offering")
    assert game.allows("buy a class A bond of NYC")
    assert game.play("pass").allows("buy a class A bond of PRR")
    assert "after selling" in game.play("pass", "pass").refusal("buy a class A bond of PRR")
    assert game.until("stock round 3").play("pass", "pass").to_act == A
    assert game.allows("buy a class A bond of PRR")


def test_selling_a_companys_shares_does_not_bar_its_bonds():
    assert market().play("sell 10% of PRR").allows("buy a class A bond of PRR")


def test_a_player_whose_only_move_is_a_bond_trade_is_asked():
    assert market(priority=C, cash={C: 0}, bondholders={C: "A"}).to_act == C
    assert market(priority=C, cash={C: 0}).to_act == A


def test_shares_trade_at_the_market_price_whatever_the_debt():
    assert market().play("sell 10% of PRR").cash(A) == 600


def test_example_1_all_nine_certificates_raise_700_cost_200_a_round_and_take_90_off_a_share():
    raised = 0
    for letter in "ABCDE":
        raised += (
            operating_round(Company("PRR"), variants=["bonds"], phase="5")
            .play(f"issue the class {letter} bonds")
            .cash("PRR")
        )
    assert raised == 700
    company = Company("B&O", price=(0, 18), cash=1000, bonds="ABCDE")
    game = operating_round(company, variants=["bonds"], phase="5", at="interest")
    assert game.cash("B&O") == 800
    assert game.scores()[A] == 500 + 6 * 260


def test_ruling_a_share_loses_10_for_each_certificate_held_or_not_and_a_bond_is_worth_100():
    assert market(bondholders={C: "AD"}).scores() == [500 + 4 * 40, 500 + 2 * 40, 700]


def test_ruling_a_share_is_never_worth_less_than_nothing():
    game = stock_round(Company("PRR", price=BROWN, bonds="CD"), variants=["bonds"], phase="5")
    assert game.scores()[A] == 500
