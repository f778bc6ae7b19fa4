"""Who presides, and when a president may sell."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1830 import stock_round


@pytest.mark.parametrize(("held", "president"), [(20, B), (30, A)])
def test_a_buyer_takes_over_only_with_strictly_more(held, president):
    game = stock_round(Company("PRR", {B: 30, A: held})).play(
        "buy 10% of PRR from the initial offering"
    )
    assert game["PRR"]["president"] == president


@pytest.mark.parametrize(("sold", "president"), [(10, A), (20, B)])
def test_a_seller_keeps_the_presidency_on_a_tie(sold, president):
    game = stock_round(Company("PRR", {A: 40, B: 30})).play(f"sell {sold}% of PRR")
    assert game["PRR"]["president"] == president


def test_example_2_a_dump_goes_to_the_first_equal_holder_on_the_left():
    game = stock_round(Company("PRR", {A: 40, B: 20, C: 20})).play("sell 30% of PRR")
    assert (game.cash(A), game[A]["shares"]) == (800, {"PRR": 10})
    assert (game["PRR"]["price"], game["PRR"]["president"], game["PRR"]["pool"]) == (76, B, 30)


@pytest.mark.parametrize(("held_by_a", "president"), [(20, C), (30, A)])
def test_the_heir_is_the_largest_holder_counting_from_the_old_presidents_left(held_by_a, president):
    game = stock_round(Company("PRR", {B: 40, A: held_by_a, C: 20}), priority=B)
    assert game.play("sell 30% of PRR")["PRR"]["president"] == president


def test_a_president_goes_below_20_percent_only_if_another_player_holds_20():
    alone = stock_round(Company("PRR", {A: 30, B: 10, C: 10}))
    assert alone.allows("sell 10% of PRR")
    assert "president" in alone.refusal("sell 20% of PRR")
    assert stock_round(Company("PRR", {A: 30, B: 20})).allows("sell 30% of PRR")


def test_a_president_can_sell_half_of_the_certificate_into_the_last_place_in_the_pool():
    game = stock_round(Company("PRR", {A: 20, B: 20, POOL: 40}))
    assert not game.allows("sell 20% of PRR")
    game.play("sell 10% of PRR")
    assert (game[A]["shares"], game["PRR"]["president"]) == ({"PRR": 10}, B)
