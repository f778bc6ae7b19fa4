"""Positions of 1830 with a clearly right move. They are for measuring, and never for training."""

import gzip
import json
from statistics import fmean

import pytest

import gym18xx
from shared_files import shared_files


def fits(action, pattern):
    if "shares" in action:
        action = action | {"corporation": action["shares"][0].rpartition("_")[0]}
    return all(
        want[0] <= action.get(key, -1) <= want[1] if key == "price" else action.get(key) == want
        for key, want in pattern.items()
    )


def solves(agent, puzzle):
    game = gym18xx.load_record(puzzle["record"])
    seat = game.to_act
    while not game.finished and game.to_act == seat:
        before = len(game.to_record()["actions"])
        game.play(agent.choose(game))
        action = game.to_record()["actions"][before]
        if any(fits(action, pattern) for pattern in puzzle["right"]):
            return True
        if not any(fits(action, pattern) for pattern in puzzle["free"]):
            break
    return False


@pytest.fixture(params=shared_files("puzzles/1830.json.gz"))
def puzzles(request):
    return json.loads(gzip.decompress(request.param.read_bytes()))


def share_solved(name, puzzles):
    return fmean(solves(gym18xx.load_agent(name, 0), puzzle) for puzzle in puzzles)


def test_trained_solves_most_puzzles_and_luck_does_not(puzzles):
    assert share_solved("trained", puzzles) >= 0.85 > share_solved("random", puzzles)


def test_search_solves_nearly_all_puzzles(puzzles):
    assert share_solved("search[simulations=24]", puzzles) >= 0.95


def test_a_glance_finds_the_best_last_tile_among_more_than_search_can_play_out(puzzles):
    tiles = [puzzle for puzzle in puzzles if puzzle["kind"] == "last-tile"]
    assert max(len(gym18xx.load_record(one["record"]).legal_moves()) for one in tiles) > 80
    assert share_solved("search[simulations=12]", tiles) == 1
