"""The variant `bonds` in stock rounds, and in the final count."""

import pytest

from t1830.builder import BROWN, A, B, C, Company, operating_round, stock_round
from t1830.moves import PASS, buy, buy_bond, issue, sell, sell_bond, start


def market(*others, bondholders=None, **setting):
    prr = Company("PRR", {A: 40, B: 20}, cash=900, bonds="ACD", bondholders=bondholders or {})
    return stock_round(prr, *others, variants=["bonds"], phase="5", **setting)


def test_a_bond_is_bought_from_the_pool_for_100_and_moves_no_price():
    assert "cash" in market(cash={A: 99}).refusal(buy_bond("PRR", "C"))
    table = market(cash={A: 100}, bank=1000).play(buy_bond("PRR", "C"))
    assert (table.cash(A, "PRR"), table["bank"], table["PRR"]["price"]) == ((0, 900), 1100, 100)
    assert table[A]["bonds"] == {"PRR": ["C"]}


def test_only_certificates_in_the_pool_are_on_sale():
    table = market(bondholders={B: "ACDD"})
    assert [letter for letter in "ABCDE" if table.allows(buy_bond("PRR", letter))] == ["C", "D"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (buy_bond("PRR", "D"), buy_bond("PRR", "D")),
        (buy_bond("PRR", "D"), buy("PRR")),
        (buy_bond("PRR", "D"), start("NYC", 67)),
        (buy("PRR"), buy_bond("PRR", "D")),
    ],
)
def test_ruling_a_bond_takes_the_place_of_the_turns_certificate(first, second):
    assert "one purchase" in market().play(first).refusal(second)


def test_any_number_of_bonds_are_sold_in_a_turn_at_100_with_no_pool_limit_or_price_drop():
    table = market(bondholders={A: "ACCDDD"}).play(
        *(sell_bond("PRR", letter) for letter in "ACCDDD")
    )
    assert (table.cash(A), table["PRR"]["price"], table.to_act) == (1100, 100, A)
    assert "that they hold" in table.refusal(sell_bond("PRR", "A"))


def test_bonds_do_not_count_toward_the_certificate_limit():
    seven = Company("NYC"), Company("CPR", {A: 30})
    assert market(*seven, players=6, bondholders={A: "DDD"}).allows(buy("PRR"))
    at_limit = market(*seven, players=6, privates={"SV": A})
    assert not at_limit.allows(buy("PRR"))
    assert at_limit.allows(buy_bond("PRR", "A"))


@pytest.mark.parametrize("trade", [buy_bond("PRR", "D"), sell_bond("PRR", "A")])
def test_ruling_a_bond_trade_counts_as_acting_for_passes_and_priority(trade):
    table = market(bondholders={B: "A"}).play(PASS, trade, PASS, PASS, PASS)
    assert (table.operator, table.to_act) == (None, B)
    assert table.pass_until("stock round 3").to_act == C


def test_ruling_a_seller_may_not_buy_that_class_in_the_same_stock_round():
    table = market(Company("NYC", {C: 60}, cash=900, bonds="A"), bondholders={A: "A"}).play(
        sell_bond("PRR", "A")
    )
    assert [letter for letter in "ACD" if table.allows(buy_bond("PRR", letter))] == ["C", "D"]
    assert table.allows(buy("PRR"))
    assert table.allows(buy_bond("NYC", "A"))
    assert table.play(PASS).allows(buy_bond("PRR", "A"))
    assert "after selling" in table.play(PASS, PASS).refusal(buy_bond("PRR", "A"))
    assert table.pass_until("stock round 3").play(PASS, PASS).to_act == A
    assert table.allows(buy_bond("PRR", "A"))


def test_selling_a_companys_shares_does_not_bar_its_bonds():
    assert market().play(sell("PRR")).allows(buy_bond("PRR", "A"))


def test_a_player_whose_only_move_is_a_bond_trade_is_asked():
    assert market(priority=C, cash={C: 0}, bondholders={C: "A"}).to_act == C
    assert market(priority=C, cash={C: 0}).to_act == A


def test_shares_trade_at_the_market_price_whatever_the_debt():
    assert market().play(sell("PRR")).cash(A) == 600


def test_example_1_all_nine_certificates_raise_700_cost_200_a_round_and_take_90_off_a_share():
    raised = 0
    for letter in "ABCDE":
        raised += (
            operating_round(Company("PRR"), variants=["bonds"], phase="5")
            .play(issue(letter))
            .cash("PRR")
        )
    assert raised == 700
    company = Company("B&O", cell=(0, 18), cash=1000, bonds="ABCDE")
    table = operating_round(company, variants=["bonds"], phase="5", at="interest")
    assert table.cash("B&O") == 800
    assert table.game.scores()[A] == 500 + 6 * 260


def test_ruling_a_share_loses_10_for_each_certificate_held_or_not_and_a_bond_is_worth_100():
    assert market(bondholders={C: "AD"}).game.scores() == [500 + 4 * 40, 500 + 2 * 40, 700]


def test_ruling_a_share_is_never_worth_less_than_nothing():
    table = stock_round(Company("PRR", cell=BROWN, bonds="CD"), variants=["bonds"], phase="5")
    assert table.game.scores()[A] == 500
