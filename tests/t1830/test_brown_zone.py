"""Several purchases in one turn, with and without `multiple_brown_from_ipo`."""

import pytest

from positions import POOL, A, B, Company
from positions.t1830 import BROWN, ORANGE, stock_round

VARIANT = ["multiple_brown_from_ipo"]
FROM_POOL, UNSOLD = "buy 10% of PRR from the pool", "buy 10% of PRR from the initial offering"


def market(cell=BROWN, **setting):
    return stock_round(
        Company("PRR", {B: 30, POOL: 30}, par=67, price=cell),
        Company("NYC", {B: 30, POOL: 30}, par=67, price=BROWN),
        Company("CPR"),
        **setting,
    )


def test_a_player_may_empty_the_pool_of_a_brown_company_in_one_turn():
    game = market().play(FROM_POOL, FROM_POOL, FROM_POOL)
    assert (game[A]["shares"]["PRR"], game.cash(A)) == (30, 410)


@pytest.mark.parametrize("variants", [[], VARIANT])
def test_orange_allows_only_one_purchase(variants):
    assert not market(ORANGE, variants=variants).play(FROM_POOL).allows(FROM_POOL)


@pytest.mark.parametrize("variants", [[], VARIANT])
@pytest.mark.parametrize("first", ["buy 10% of NYC from the pool", "start B&M at $67"])
def test_brown_shares_cannot_follow_another_companys_certificate(first, variants):
    assert not market(variants=variants).play(first).allows(FROM_POOL)


@pytest.mark.parametrize(
    ("first", "second"), [(UNSOLD, UNSOLD), (UNSOLD, FROM_POOL), (FROM_POOL, UNSOLD)]
)
def test_unsold_shares_mix_in_only_with_the_variant(first, second):
    assert not market().play(first).allows(second)
    assert market(variants=VARIANT).play(first).allows(second)


def test_a_sale_may_come_between_brown_purchases():
    assert market().play(FROM_POOL, "sell 10% of CPR").allows(FROM_POOL)


def test_brown_shares_may_follow_a_private():
    game = market(variants=["deals"], privates={"SV": B}).play("buy SV for $1", "accept the offer")
    assert game.allows(FROM_POOL)
    assert not game.allows(UNSOLD)
