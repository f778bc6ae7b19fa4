"""Forced train purchases, emergency sales and bankruptcy."""

import pytest

import gym18xx
from t1830.builder import SHORT_LINE, A, B, C, Company, operating_round
from t1830.moves import BANKRUPT, PASS, buy, buy_train, sell

STUCK = {A: 20, B: 10, C: 10, "pool": 20}  # A presides and can sell nothing
AT_70 = (1, 3)


def emergency(*others, treasury=40, cash=100, shares=STUCK, phase="4", **setting):
    """B&O has a route and no train. Unless told otherwise, the cheapest costs $300."""
    company = Company("B&O", shares, cash=treasury)
    return operating_round(
        company, *others, cash={A: cash}, phase=phase, tiles=SHORT_LINE, at="train", **setting
    )


def test_only_a_company_with_a_route_must_own_a_train():
    assert "must own a train" in emergency(treasury=500).refusal(PASS)
    assert operating_round(Company("B&O", cash=500), at="train").allows(PASS)


def test_the_president_adds_only_what_the_treasury_lacks():
    assert not emergency(cash=259).allows(buy_train("4"))
    assert emergency(cash=270).play(buy_train("4")).cash(A, "B&O") == (10, 0)


def test_the_president_helps_to_buy_another_companys_train_up_to_face_value():
    table = emergency(Company("PRR", par=67, trains="34"), treasury=200, cash=500)
    assert table.prices(buy_train("4", "PRR")) == (1, 300)
    assert table.prices(buy_train("3", "PRR")) == (1, 200)


def test_the_president_may_help_with_a_dearer_train_though_the_treasury_affords_the_banks():
    table = emergency(
        Company("PRR", par=67, trains="5"), treasury=200, cash=500, phase="5", discards="3"
    )
    assert table.prices(buy_train("5", "PRR")) == (1, 450)
    assert "sell_shares" not in table.kinds()


def test_at_equal_prices_the_president_helps_only_with_the_new_train():
    table = emergency(cash=500, discards="4")
    assert table.allows(buy_train("4"))
    assert not table.allows(buy_train("4", "discards"))


def test_pitfall_6_the_president_helps_only_with_the_cheapest_train():
    table = emergency(
        Company("PRR", par=67, trains="3"),
        treasury=100,
        cash=600,
        phase="5",
        next_train="6",
        discards="3",
    )
    before = table.game.snapshot()
    with pytest.raises(gym18xx.IllegalMoveError, match="cheapest"):
        table.play(buy_train("6"))
    assert table.game.snapshot() == before
    assert table.play(buy_train("3", "discards")).cash(A) == 520


def test_example_3_the_president_sells_no_more_than_is_needed():
    def after_selling():
        table = emergency(
            Company("NYC", {B: 50, A: 50}, cell=AT_70),
            Company("PRR", par=67, shares=STUCK, trains="4"),
        )
        assert "no more than" in table.refusal(sell("NYC", 40))
        return table.play(sell("NYC", 30))

    assert "sell_shares" not in after_selling().kinds()
    assert after_selling().play(buy_train("4")).cash(A, "B&O") == (50, 0)
    assert after_selling().prices(buy_train("4", "PRR")) == (281, 300)


@pytest.mark.parametrize(("cash", "legal"), [(119, True), (120, False)])
def test_a_third_share_is_sold_only_if_two_fall_short(cash, legal):
    assert emergency(Company("NYC", cell=AT_70), cash=cash).allows(sell("NYC", 30)) == legal


def test_a_lone_presidents_certificate_may_go_whole_where_half_would_do():
    assert emergency(Company("NYC", {A: 20, B: 20}, cell=AT_70), cash=259).allows(sell("NYC", 20))
    assert not emergency(Company("NYC", {B: 20, A: 20}, cell=AT_70), cash=259).allows(
        sell("NYC", 20)
    )


def test_the_operating_companys_president_may_sell_down_to_a_tie():
    table = emergency(shares={A: 40, B: 30}, cash=0)
    assert table.allows(sell("B&O", 10))
    assert "operating company's president" in table.refusal(sell("B&O", 20))


def test_emergency_sales_are_allowed_in_turn_1_and_bar_no_later_purchase():
    table = emergency(Company("NYC", {A: 40}), treasury=0, cash=79, phase="2", turn=1)
    table.play(sell("NYC"), buy_train("2"))
    assert table.where == "stock round 2, stock"
    assert table.allows(buy("NYC", "pool"))


def test_pitfall_5_an_emergency_sale_changes_another_presidency_and_the_operating_order():
    table = emergency(
        Company("B&M", {A: 50, B: 40}, par=90),
        Company("NYC", {C: 60}, par=82),
        treasury=50,
        cash=0,
        shares={A: 40, B: 40},
    )
    assert not table.allows(sell("B&O"))
    table.play(sell("B&M", 30))
    assert (table.cash(A), table["B&M"]["president"], table["B&M"]["price"]) == (270, B, 71)
    assert table.play(buy_train("4")).operator == "NYC"


def test_pitfall_7_a_share_of_an_unstarted_company_does_not_prevent_bankruptcy():
    prr = Company("PRR", {A: 10}, par=None)
    assert "can raise" in emergency(prr, treasury=100, cash=200).refusal(BANKRUPT)
    table = emergency(prr, treasury=100, cash=190)
    assert table.kinds() == {"bankrupt"}
    assert table.play(BANKRUPT).game.scores()[A] == 2 * 100


@pytest.mark.parametrize(("cash", "legal"), [(119, True), (120, False)])
def test_bankruptcy_needs_a_shortfall_above_all_that_can_be_sold(cash, legal):
    assert emergency(Company("NYC", {A: 40}, cell=AT_70), cash=cash).allows(BANKRUPT) == legal


def test_bankruptcy_is_open_though_another_companys_train_is_affordable():
    table = emergency(Company("PRR", STUCK, par=67, trains="3"))
    assert table.allows(buy_train("3", "PRR", 1))
    assert table.allows(BANKRUPT)


def test_a_bankrupt_sells_what_can_be_sold_loses_all_cash_and_ends_the_game():
    table = emergency(Company("NYC", {A: 30, B: 20}, par=67), cash=10).play(BANKRUPT)
    assert (table.game.end_reason, table.game.legal_moves()) == ("bankrupt", [])
    assert table[A] == {"cash": 0, "shares": {"B&O": 20}, "privates": []}
    assert (table["NYC"]["president"], table["NYC"]["price"]) == (B, 60)
    assert table.game.scores() == [200, 500 + 100 + 120, 500 + 100]


def test_a_private_cannot_be_sold_to_the_bank_to_avoid_bankruptcy():
    assert emergency(treasury=0, cash=299, privates={"CA": A}).kinds() == {"bankrupt"}
