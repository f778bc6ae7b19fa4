"""Who presides, and when a president may sell."""

import pytest

from t1830.builder import A, B, C, Company, stock_round
from t1830.moves import buy, sell


@pytest.mark.parametrize(("held", "president"), [(20, B), (30, A)])
def test_a_buyer_takes_over_only_with_strictly_more(held, president):
    table = stock_round(Company("PRR", {B: 30, A: held})).play(buy("PRR"))
    assert table["PRR"]["president"] == president


@pytest.mark.parametrize(("sold", "president"), [(10, A), (20, B)])
def test_a_seller_keeps_the_presidency_on_a_tie(sold, president):
    table = stock_round(Company("PRR", {A: 40, B: 30})).play(sell("PRR", sold))
    assert table["PRR"]["president"] == president


def test_example_2_a_dump_goes_to_the_first_equal_holder_on_the_left():
    table = stock_round(Company("PRR", {A: 40, B: 20, C: 20})).play(sell("PRR", 30))
    assert (table.cash(A), table[A]["shares"]) == (800, {"PRR": 10})
    assert (table["PRR"]["price"], table["PRR"]["president"], table["PRR"]["pool"]) == (76, B, 30)


@pytest.mark.parametrize(("held_by_a", "president"), [(20, C), (30, A)])
def test_the_heir_is_the_largest_holder_counting_from_the_old_presidents_left(held_by_a, president):
    table = stock_round(Company("PRR", {B: 40, A: held_by_a, C: 20}), priority=B)
    assert table.play(sell("PRR", 30))["PRR"]["president"] == president


def test_a_president_goes_below_20_percent_only_if_another_player_holds_20():
    alone = stock_round(Company("PRR", {A: 30, B: 10, C: 10}))
    assert alone.allows(sell("PRR", 10))
    assert "president" in alone.refusal(sell("PRR", 20))
    assert stock_round(Company("PRR", {A: 30, B: 20})).allows(sell("PRR", 30))


def test_a_president_can_sell_half_of_the_certificate_into_the_last_place_in_the_pool():
    table = stock_round(Company("PRR", {A: 20, B: 20, "pool": 40}))
    assert not table.allows(sell("PRR", 20))
    table.play(sell("PRR"))
    assert (table[A]["shares"], table["PRR"]["president"]) == ({"PRR": 10}, B)
