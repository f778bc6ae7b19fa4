"""A company with a route and no train, and its president."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1889 import TO_NARUTO, operating_round

STUCK = {A: 20, POOL: 30}  # A presides and can sell nothing
FROM_BANK = "buy a 4-train from the bank for ¥300"
SISTER = Company("KO", STUCK, trains="3", par=65)


def emergency(*others, treasury=40, cash=100, shares=STUCK, tiles=TO_NARUTO, **setting):
    """Unless told otherwise, AR's cheapest train costs ¥300."""
    company = Company("AR", shares, treasury)
    return operating_round(
        company, *others, cash={A: cash}, phase="4", tiles=tiles, at="train", **setting
    )


def at_70(name, shares):
    return Company(name, shares, par=70)


def test_the_president_adds_what_the_treasury_lacks_for_the_banks_cheapest_train():
    assert "must own a train" in emergency().refusal("pass")
    assert not emergency(cash=259).allows(FROM_BANK)
    assert emergency(cash=260).play(FROM_BANK).cash(A, "AR") == [0, 0]


def test_the_president_adds_nothing_for_a_dearer_train_of_the_bank():
    game = emergency(cash=500, discards="3")
    assert "cheapest" in game.refusal(FROM_BANK)
    assert game.play("buy a 3-train from the discards for ¥180").cash(A) == 360


def test_another_companys_train_is_paid_from_the_treasury_alone():
    assert emergency(SISTER, cash=500).prices("buy a 3-train from KO") == (1, 40)
    assert emergency(SISTER, treasury=250).prices("buy a 3-train from KO") == (1, 250)
    assert not emergency(SISTER, treasury=0, cash=500).allows("buy a 3-train from KO for ¥1")


def test_after_an_emergency_sale_other_companies_trains_are_not_on_offer():
    game = emergency(SISTER, at_70("IR", {B: 50, A: 30}))
    assert game.allows("buy a 3-train from KO for ¥40")
    game.play("sell 30% of IR")
    assert "from the bank" in game.refusal("buy a 3-train from KO for ¥40")
    assert game.play(FROM_BANK).cash(A) == 50


def test_the_next_company_may_buy_another_companys_train_again():
    later = Company("IR", {A: 60}, 50, par=90)
    game = emergency(later, SISTER, cash=200).play("sell 10% of IR", FROM_BANK).to("IR", "train")
    assert game.prices("buy a 3-train from KO") == (1, 50)


@pytest.mark.parametrize("name", ["AR", "IR"])
def test_no_emergency_sale_may_change_the_president_of_any_company(name):
    shares = {A: 40, B: 30}
    game = emergency(shares=shares) if name == "AR" else emergency(at_70("IR", shares))
    assert game.allows(f"sell 10% of {name}")
    assert "president" in game.refusal(f"sell 20% of {name}")


def test_a_company_that_another_player_leads_may_be_sold_whole():
    assert emergency(at_70("IR", {B: 30, A: 30})).allows("sell 30% of IR")


def test_each_company_is_sold_only_once_in_the_step():
    game = emergency(at_70("IR", {A: 60}), at_70("SR", {A: 60})).play("sell 10% of IR")
    assert "only once" in game.refusal("sell 10% of IR")
    assert game.play("sell 20% of SR", FROM_BANK).cash(A) == 50


def test_a_company_sold_in_one_emergency_may_be_sold_in_the_next():
    second = Company("KO", STUCK, par=90, tokens="I2")
    game = emergency(second, at_70("IR", {B: 50, A: 40}), cash=200, tiles=f"{TO_NARUTO} I2:5/4")
    game.play("sell 10% of IR", FROM_BANK)
    assert game.to("KO", "train").allows("sell 10% of IR")


@pytest.mark.parametrize(("cash", "legal"), [(119, True), (120, False)])
def test_a_third_share_is_sold_only_if_two_fall_short(cash, legal):
    assert emergency(at_70("IR", {A: 60}), cash=cash).allows("sell 30% of IR") == legal


@pytest.mark.parametrize(("cash", "legal"), [(189, True), (190, False)])
def test_the_test_for_bankruptcy_counts_no_sale_that_would_change_a_president(cash, legal):
    assert emergency(at_70("IR", {A: 40, B: 30}), cash=cash).allows("go bankrupt") == legal


def test_a_president_who_sells_too_few_shares_may_go_bankrupt_while_holding_enough():
    game = emergency(at_70("IR", {A: 60}))
    assert "can raise" in game.refusal("go bankrupt")
    assert game.play("sell 10% of IR").kinds() == {"bankrupt"}
    game.play("go bankrupt")
    assert (game.end_reason, game.cash(A), game.holders("IR")) == ("bankrupt", 0, {A: 50})


def test_a_bankrupts_sales_change_no_president():
    game = emergency(at_70("IR", {A: 40, C: 30}), at_70("SR", {B: 40, A: 10}), cash=0)
    game.play("go bankrupt")
    assert (game.holders("IR"), game["IR"]["president"]) == ({A: 30, C: 30}, A)
    assert (game.holders("SR"), game.scores()[A]) == ({B: 40}, 2 * 100 + 3 * 65)


@pytest.mark.parametrize("old", "456")
def test_a_diesel_costs_1100_or_800_with_a_trade_in(old):
    game = operating_round(Company("AR", cash=1100, trains=old), phase="6", at="train")
    assert game.prices("buy a D-train from the bank") == (1100, 1100)
    assert game.prices(f"trade in a {old}-train") == (800, 800)
