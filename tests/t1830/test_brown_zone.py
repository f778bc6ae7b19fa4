"""Several purchases in one turn, with and without `multiple_brown_from_ipo`."""

import pytest

from t1830.builder import BROWN, ORANGE, A, B, Company, stock_round
from t1830.moves import ACCEPT, buy, buy_private, sell, start

VARIANT = ["multiple_brown_from_ipo"]
POOL, UNSOLD = buy("PRR", "pool"), buy("PRR")


def market(cell=BROWN, **setting):
    return stock_round(
        Company("PRR", {B: 30, "pool": 30}, par=67, cell=cell),
        Company("NYC", {B: 30, "pool": 30}, par=67, cell=BROWN),
        Company("CPR"),
        **setting,
    )


def test_a_player_may_empty_the_pool_of_a_brown_company_in_one_turn():
    table = market().play(POOL, POOL, POOL)
    assert (table[A]["shares"]["PRR"], table.cash(A)) == (30, 410)


@pytest.mark.parametrize("variants", [[], VARIANT])
def test_orange_allows_only_one_purchase(variants):
    assert not market(ORANGE, variants=variants).play(POOL).allows(POOL)


@pytest.mark.parametrize("variants", [[], VARIANT])
@pytest.mark.parametrize("first", [buy("NYC", "pool"), start("B&M", 67)])
def test_brown_shares_cannot_follow_another_companys_certificate(first, variants):
    assert not market(variants=variants).play(first).allows(POOL)


@pytest.mark.parametrize(("first", "second"), [(UNSOLD, UNSOLD), (UNSOLD, POOL), (POOL, UNSOLD)])
def test_unsold_shares_mix_in_only_with_the_variant(first, second):
    assert not market().play(first).allows(second)
    assert market(variants=VARIANT).play(first).allows(second)


def test_a_sale_may_come_between_brown_purchases():
    assert market().play(POOL, sell("CPR")).allows(POOL)


def test_brown_shares_may_follow_a_private():
    table = market(variants=["deals"], privates={"SV": B}).play(buy_private("SV", 1), ACCEPT)
    assert table.allows(POOL)
    assert not table.allows(UNSOLD)
