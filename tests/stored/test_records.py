"""Records as release 1a4f318 saved them open whole."""

import json
from pathlib import Path

import pytest

import gym18xx

FOLDER = Path(__file__).parent / "1a4f318" / "records"
# What that release gave: the count of moves, the seat to act and the scores.
POSITIONS = {
    "1830-bonds-deals": (73, 2, [795, 725, 710]),
    "1825-wales": (70, 1, [1109, 1074, 1088]),
    "1835": (70, 2, [366, 341, 265]),
    "1835-westerman": (22, 2, [377, 467, 475, 182]),
    "mergers": (50, 2, [34, 47, 31]),
}


@pytest.mark.parametrize("name", POSITIONS)
def test_a_record_opens_at_its_position(name):
    game = gym18xx.load_record(FOLDER / f"{name}.json")
    assert (game.moves_played, game.to_act, game.scores()) == POSITIONS[name]


@pytest.mark.parametrize("name", POSITIONS)
def test_it_is_saved_again_with_all_that_it_had(name):
    stored = json.loads((FOLDER / f"{name}.json").read_bytes())
    assert gym18xx.load_record(stored).to_record() == stored | {"description": ""}
