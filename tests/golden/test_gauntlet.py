"""Papers cite a gauntlet by its version, so a change that shows here needs a new one."""

import json
from pathlib import Path

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from gym18xx.training.evaluation.gauntlet import PANELS, panel_tables


def scores_at(title, names, seed):
    game = gym18xx.Game(title, len(names), ["bonds"] * (title == "1830"), seed)
    agents = [gym18xx.load_agent(name, seed + seat) for seat, name in enumerate(names)]
    while not game.finished:
        game.play(agents[game.to_act].choose(game))
    return game.scores()


def test_the_seed_and_the_games_are_those_of_version_1():
    assert (PANELS["version"], PANELS["seed"], PANELS["games"]) == (1, 18_300_001, 120)


@pytest.mark.parametrize("title", TITLES)
def test_each_table_of_a_panel_plays_as_it_did(title, golden_lines):
    path = Path(__file__).with_name(f"gauntlet-{title}.txt")
    lines = [
        json.dumps([names, scores_at(title, ["heuristic-v1", *names], seed)])
        for seed, names in enumerate(panel_tables(title, 4))
    ]
    assert lines == golden_lines(path, lines)
