"""Forced train purchases, emergency sales and bankruptcy."""

import pytest

import gym18xx
from positions import POOL, A, B, C, Company
from positions.t1830 import SHORT_LINE, operating_round

STUCK = {A: 20, B: 10, C: 10, POOL: 20}  # A presides and can sell nothing
AT_70 = (1, 3)


def emergency(*others, treasury=40, cash=100, shares=STUCK, phase="4", **setting):
    """B&O has a route and no train. Unless told otherwise, the cheapest costs $300."""
    company = Company("B&O", shares, cash=treasury)
    return operating_round(
        company, *others, cash={A: cash}, phase=phase, tiles=SHORT_LINE, at="train", **setting
    )


def test_only_a_company_with_a_route_must_own_a_train():
    assert "must own a train" in emergency(treasury=500).refusal("pass")
    assert operating_round(Company("B&O", cash=500), at="train").allows("pass")


def test_the_president_adds_only_what_the_treasury_lacks():
    assert not emergency(cash=259).allows("buy a 4-train from the bank for $300")
    assert emergency(cash=270).play("buy a 4-train from the bank for $300").cash(A, "B&O") == [
        10,
        0,
    ]


def test_the_president_helps_to_buy_another_companys_train_up_to_face_value():
    game = emergency(Company("PRR", par=67, trains="3 4"), treasury=200, cash=500)
    assert game.prices("buy a 4-train from PRR") == (1, 300)
    assert game.prices("buy a 3-train from PRR") == (1, 200)


def test_the_president_may_help_with_a_dearer_train_though_the_treasury_affords_the_banks():
    game = emergency(
        Company("PRR", par=67, trains="5"), treasury=200, cash=500, phase="5", discards="3"
    )
    assert game.prices("buy a 5-train from PRR") == (1, 450)
    assert "sell_shares" not in game.kinds()


def test_at_equal_prices_the_president_helps_only_with_the_new_train():
    game = emergency(cash=500, discards="4")
    assert game.allows("buy a 4-train from the bank for $300")
    assert not game.allows("buy a 4-train from the discards for $300")


def test_pitfall_6_the_president_helps_only_with_the_cheapest_train():
    game = emergency(
        Company("PRR", par=67, trains="3"),
        treasury=100,
        cash=600,
        phase="5",
        next_train="6",
        discards="3",
    )
    before = game.snapshot()
    with pytest.raises(gym18xx.IllegalMoveError, match="cheapest"):
        game.play("buy a 6-train from the bank for $630")
    assert game.snapshot() == before
    assert game.play("buy a 3-train from the discards for $180").cash(A) == 520


def test_example_3_the_president_sells_no_more_than_is_needed():
    def after_selling():
        game = emergency(
            Company("NYC", {B: 50, A: 50}, price=AT_70),
            Company("PRR", par=67, shares=STUCK, trains="4"),
        )
        assert "no more than" in game.refusal("sell 40% of NYC")
        return game.play("sell 30% of NYC")

    assert "sell_shares" not in after_selling().kinds()
    assert after_selling().play("buy a 4-train from the bank for $300").cash(A, "B&O") == [50, 0]
    assert after_selling().prices("buy a 4-train from PRR") == (281, 300)


@pytest.mark.parametrize(("cash", "legal"), [(119, True), (120, False)])
def test_a_third_share_is_sold_only_if_two_fall_short(cash, legal):
    assert emergency(Company("NYC", price=AT_70), cash=cash).allows("sell 30% of NYC") == legal


def test_a_lone_presidents_certificate_may_go_whole_where_half_would_do():
    assert emergency(Company("NYC", {A: 20, B: 20}, price=AT_70), cash=259).allows(
        "sell 20% of NYC"
    )
    assert not emergency(Company("NYC", {B: 20, A: 20}, price=AT_70), cash=259).allows(
        "sell 20% of NYC"
    )


def test_the_operating_companys_president_may_sell_down_to_a_tie():
    game = emergency(shares={A: 40, B: 30}, cash=0)
    assert game.allows("sell 10% of B&O")
    assert "operating company's president" in game.refusal("sell 20% of B&O")


def test_emergency_sales_are_allowed_in_turn_1_and_bar_no_later_purchase():
    game = emergency(Company("NYC", {A: 40}), treasury=0, cash=79, phase="2", turn=1)
    game.play("sell 10% of NYC", "buy a 2-train from the bank for $80")
    assert game.where == "stock round 2, stock"
    assert game.allows("buy 10% of NYC from the pool")


def test_pitfall_5_an_emergency_sale_changes_another_presidency_and_the_operating_order():
    game = emergency(
        Company("B&M", {A: 50, B: 40}, par=90),
        Company("NYC", {C: 60}, par=82),
        treasury=50,
        cash=0,
        shares={A: 40, B: 40},
    )
    assert not game.allows("sell 10% of B&O")
    game.play("sell 30% of B&M")
    assert (game.cash(A), game["B&M"]["president"], game["B&M"]["price"]) == (270, B, 71)
    assert game.play("buy a 4-train from the bank for $300").operator == "NYC"


def test_pitfall_7_a_share_of_an_unstarted_company_does_not_prevent_bankruptcy():
    prr = Company("PRR", {A: 10}, started=False)
    assert "can raise" in emergency(prr, treasury=100, cash=200).refusal("go bankrupt")
    game = emergency(prr, treasury=100, cash=190)
    assert game.kinds() == {"bankrupt"}
    assert game.play("go bankrupt").scores()[A] == 2 * 100


@pytest.mark.parametrize(("cash", "legal"), [(119, True), (120, False)])
def test_bankruptcy_needs_a_shortfall_above_all_that_can_be_sold(cash, legal):
    assert emergency(Company("NYC", {A: 40}, price=AT_70), cash=cash).allows("go bankrupt") == legal


def test_bankruptcy_is_open_though_another_companys_train_is_affordable():
    game = emergency(Company("PRR", STUCK, par=67, trains="3"))
    assert game.allows("buy a 3-train from PRR for $1")
    assert game.allows("go bankrupt")


def test_a_bankrupt_sells_what_can_be_sold_loses_all_cash_and_ends_the_game():
    game = emergency(Company("NYC", {A: 30, B: 20}, par=67), cash=10).play("go bankrupt")
    assert (game.end_reason, game.legal_moves()) == ("bankrupt", [])
    assert game[A] == {"cash": 0, "shares": {"B&O": 20}, "privates": []}
    assert (game["NYC"]["president"], game["NYC"]["price"]) == (B, 60)
    assert game.scores() == [200, 500 + 100 + 120, 500 + 100]


def test_a_private_cannot_be_sold_to_the_bank_to_avoid_bankruptcy():
    assert emergency(treasury=0, cash=299, privates={"CA": A}).kinds() == {"bankrupt"}
