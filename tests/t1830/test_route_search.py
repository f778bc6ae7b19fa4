"""The engine's best routes against a plain exhaustive search."""

import pytest

from playing import random_moves
from positions.exhaustive import assert_best, crowded_map, with_trains
from positions.t1830 import new_game, operating_round


@pytest.mark.parametrize("seed", range(12))
def test_every_run_of_a_random_game_is_the_best_and_is_paid(seed):
    game, runs = new_game(2 + seed % 5, ["bonds"]), 0
    for move in random_moves(game, seed):
        if move.kind == "run_routes":
            revenue, runs = assert_best(game), runs + 1
            after = game.clone().play(move)
            if after.moves("withhold"):
                assert_withheld(game, after.play("withhold"), revenue)
    assert runs or game.end_reason == "bankrupt"


def assert_withheld(before, after, revenue):
    company = before.operator
    if after.operator == company and not before[company]["bonds"]:
        assert after.cash(company) - before.cash(company) == revenue


@pytest.mark.parametrize("seed", range(4, 10))
def test_the_search_is_exact_on_a_crowded_map(seed):
    names = ["PRR", "NYC", "B&O", "C&O", "NYNH", "B&M"]
    tiles, tokens = crowded_map(operating_round, names, seed, phase="5", rounds=30)
    for name in tokens:
        for trains in ("2 2 3 3", "3 4 4", "5 6", "D D"):
            assert_best(with_trains(operating_round, tiles, tokens, name, trains, phase="5"))
