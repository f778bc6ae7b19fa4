"""The version, the citation, a run's budget, and the table of who beats whom."""

import json
import re
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from typer.testing import CliRunner

import gym18xx
from gym18xx.cli import app
from gym18xx.training.budget import with_budget
from gym18xx.training.config import TrainingConfig

ROOT = Path(__file__).parents[2]


def run(*words):
    return CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False).stdout


def test_the_version_is_shown_and_cited():
    assert run("--version") == f"gym18xx {version('gym18xx')}\n"
    ours = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"\nversion: {ours}\n" in (ROOT / "CITATION.cff").read_text()


@pytest.mark.parametrize(
    ("limits", "steps", "minutes", "expected"),
    [
        ((3, 1), None, None, [(100, 3), (300, 1)]),
        ((3, 1), 1001, None, [(250, None), (751, None)]),
        ((3, 1), None, 8, [(100, 6), (300, 2)]),
        ((3, None), 40, 8, [(10, 2), (30, 6)]),
    ],
)
def test_a_budget_is_shared_out_as_in_the_config(limits, steps, minutes, expected):
    config = TrainingConfig(
        imitation={"steps": 100, "minutes": limits[0]}, league={"steps": 300, "minutes": limits[1]}
    )
    config = with_budget(config, steps, minutes)
    assert [(own.steps, own.minutes) for own in (config.imitation, config.league)] == expected


@pytest.mark.parametrize("words", ["--steps -1", "--minutes 0", "--minutes nan", "--minutes inf"])
def test_a_bad_budget_is_refused(words):
    with pytest.raises(gym18xx.InputError, match=f"{words.split()[0]} must be"):
        run("train", "quick", *words.split())


def test_a_run_keeps_to_its_budget_and_can_be_given_more(tmp_path):
    config = tmp_path / "long.toml"
    config.write_text(
        'title = "mergers"\nnetwork.width = 8\nevaluation.games = 1\n'
        "[imitation]\nsteps = 100_000_000\nbatch_size = 32\n"
    )
    words = ["train", config, "--out", tmp_path / "run", "--json"]
    assert json.loads(run(*words, "--steps", 64))["steps"] == {"imitation": 64}
    assert json.loads(run(*words, "--steps", 128, "--resume"))["steps"] == {"imitation": 128}
    words[3] = tmp_path / "timed"
    assert json.loads(run(*words, "--minutes", 0.005))["steps"]["imitation"] < 100_000_000


def test_the_arena_says_who_finishes_above_whom(tmp_path):
    names = ["random", "heuristic", "heuristic-v1", "greedy"]
    words = ["arena", *names, "--players", 3, "--games", 12, "--workers", 1]
    text = run(*words, "--out", tmp_path)
    result = json.loads((tmp_path / "results.json").read_text())
    rows = {(row["agent"], row["opponent"]): row for row in result["head_to_head"]}
    assert len(rows) == 12
    games = {}
    for line in (tmp_path / "games.csv").read_text().splitlines()[1:]:
        game, _, _, _, name, _, _, worth, *_ = line.split(",")
        games.setdefault(game, {})[name] = int(worth)
    points = [
        (game["heuristic"] > game["greedy"]) + (game["heuristic"] == game["greedy"]) / 2
        for game in games.values()
        if {"heuristic", "greedy"} <= game.keys()
    ]
    row = rows["heuristic", "greedy"]
    assert (row["games"], row["rate"]) == (len(points), pytest.approx(sum(points) / len(points)))
    assert row["rate"] + rows["greedy", "heuristic"]["rate"] == pytest.approx(1)
    assert re.search(rf"^#\d heuristic .*\b{row['rate']:.0%}", text, re.M)
