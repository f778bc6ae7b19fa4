"""Arena and study folders, and their configs, as release 1a4f318 wrote them."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest

import gym18xx
from gym18xx.training.evaluation.arena import run_arena
from gym18xx.training.evaluation.arena.config import TournamentConfig, read_from
from gym18xx.training.evaluation.arena.stamps import unnumbered
from gym18xx.training.evaluation.study.config import read_study
from gym18xx.training.evaluation.study.running import run_study

STORED = Path(__file__).parent / "1a4f318" / "evaluation"


@pytest.fixture(autouse=True)
def _copy(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def arena(games):
    config = read_from("tournaments", "tournament.toml", TournamentConfig, {})
    options = {"players": config.players, "max_moves": config.max_moves, "out": "arena"}
    return run_arena(config.agents, config.title, config.variants, games, config.seed, **options)


def study(games=None):
    return run_study(read_study("study.toml", games=games), Path("study"))


def alike(stored):
    """Compare figures to rounding, and a name such as `trained` with the frozen one that it was."""
    if isinstance(stored, dict):
        return {alike(key): alike(value) for key, value in stored.items()}
    if isinstance(stored, list):
        return [alike(value) for value in stored]
    if isinstance(stored, float):
        return float(f"{stored:.6g}")
    return unnumbered(stored) if isinstance(stored, str) else stored


def table(path):
    with open(path) as file:
        return alike(list(csv.reader(file)))


def journals(root):
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("games.jsonl")}


def change_style():
    Path("stored_style.py").write_text('NAME = "heuristic"\n')
    later = max(path.stat().st_mtime for path in Path().rglob("games.jsonl")) + 60
    os.utime("stored_style.py", (later, later))


def test_an_arena_folder_opens_whole():
    stored = json.loads((STORED / "arena/results.json").read_text())
    result = arena(12)
    assert alike({key: result[key] for key in stored}) == alike(stored)
    assert table("arena/games.csv") == table(STORED / "arena/games.csv")
    assert journals(Path()) == journals(STORED)


def test_an_arena_folder_goes_on_in_a_later_version_with_the_agents_that_it_began_with(monkeypatch):
    monkeypatch.setattr("gym18xx.training.evaluation.arena.journal.version", lambda _: "9.0")
    result = arena(24)
    stored = json.loads((STORED / "arena/settings.json").read_text())
    assert (result["games"], alike(result["stamps"])) == (24, stored["stamps"])
    assert table("arena/games.csv")[:37] == table(STORED / "arena/games.csv")
    assert len(table("arena/games.csv")) == 73
    assert arena(36)["games"] == 36


def test_an_arena_folder_is_refused_to_an_agent_that_has_changed_since():
    change_style()
    with pytest.raises(gym18xx.InputError, match=r"'stored_style\.py', which has changed"):
        arena(24)
    assert journals(Path()) == journals(STORED)


def test_a_study_folder_opens_whole():
    stored = json.loads((STORED / "study/study.json").read_text())
    result = study()
    assert alike({key: result[key] for key in stored}) == alike(stored)
    assert table("study/games.csv") == table(STORED / "study/games.csv")
    assert journals(Path()) == journals(STORED)


def test_a_study_folder_goes_on_in_a_later_version(monkeypatch):
    monkeypatch.setattr("gym18xx.training.evaluation.arena.journal.version", lambda _: "9.0")
    assert study(5)["games"] == 15
    now, stored = journals(Path("study")), journals(STORED / "study")
    assert now.keys() == stored.keys()
    assert all(now[path].startswith(stored[path]) for path in now)
    assert [games.count(b"\n") for games in now.values()] == [5] * 3


def test_a_study_folder_does_not_lend_its_games_to_an_agent_that_has_changed_since():
    change_style()
    study(4)
    lines = [games.count(b"\n") for games in journals(Path("study")).values()]
    assert sorted(lines) == [3, 4, 4, 4]
