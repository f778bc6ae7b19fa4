"""A user's agent cannot stop the run or change the real game."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import gym18xx
from gym18xx.agents.loading import agent_maker
from gym18xx.training.evaluation.arena import Tournament, run_arena
from gym18xx.training.evaluation.arena.guest_process import Host
from gym18xx.training.evaluation.arena.guests import Forfeit, Guest, Terms
from gym18xx.training.evaluation.arena.playing import start_bout
from gym18xx.training.evaluation.arena.text import describe


@pytest.fixture(autouse=True)
def _rogues(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    monkeypatch.chdir(tmp_path)


def play(name, games=4, **options):
    return run_arena([name, "random"], "1830", [], games, max_moves=60, **options)


def results(result):
    return [row | {"name": ""} for row in result["agents"]]


def test_each_fault_forfeits_its_game_and_the_run_goes_on():
    faults = {
        "Raises": ("raised", "KeyError('oops') in rogues.py, line"),
        "NoMove": ("illegal", "'pass' is not a move"),
        "Overbids": ("illegal", "99,999"),
        "EndsTheGame": ("illegal", "legal_moves() does not list"),
        "Exits": ("exited", "status 3"),
        "Dies": ("exited", "signal 9"),
    }
    names = [f"rogues:{name}" for name in faults]
    result = run_arena(names, "1830", [], 6, max_moves=30, move_seconds=60)
    assert result["games"] == 6
    for row, note, (reason, details) in zip(
        result["agents"], result["forfeits"], faults.values(), strict=True
    ):
        assert row["forfeits"] == {reason: 1}
        assert details in note["details"]
        first, *others = row["seats"]
        assert (first["win_rate"], first["mean_rank"], first["mean_worth"]) == (0, 6, 0)
        assert all(seat["mean_worth"] > 0 for seat in others)
    assert sum(row["win_rate"] for row in result["agents"]) == pytest.approx(1)
    assert "rogues:Exits forfeited 1 game (exited)" in describe(result)


def test_an_agent_that_hangs_is_ended_and_plays_the_next_game():
    result = play("rogues:Hangs", 2, move_seconds=4)
    assert result["agents"][0]["forfeits"] == {"timeout": 1}
    assert result["agents"][0]["seats"][1]["mean_worth"] > 0
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("hung.pid").read_text()), 0)


def test_an_agent_that_hangs_does_not_outlive_a_killed_run():
    Path("rogues.py").write_text(Path(__file__).with_name("rogues.py").read_text())
    line = "-m gym18xx arena rogues:Hangs random --workers 1 --move-seconds 500"
    with subprocess.Popen([sys.executable, *line.split()], stderr=subprocess.PIPE) as run:
        while run.poll() is None and not Path("hung.pid").exists():
            time.sleep(0.02)
        run.kill()
        run.communicate(timeout=60)  # the agent holds this pipe for as long as it lives
    assert run.returncode == -9


def test_an_agent_that_cannot_be_built_forfeits_and_a_table_of_forfeits_has_no_winner():
    both = run_arena(["rogues:Unbuildable"] * 2, "1830", [], 2, max_moves=9)
    assert [row["win_rate"] for row in both["agents"]] == [0, 0]
    assert "ValueError('no weights')" in both["forfeits"][0]["details"]


def test_a_cheat_changes_nothing_in_the_real_game():
    assert results(play("rogues:Cheats")) == results(play("random"))
    robbed = play("rogues:RobsEveryGame", 2, out="run", records=True)
    for line in Path("run/games.jsonl").read_text().splitlines():
        game = json.loads(line)
        honest = gym18xx.load_record(f"run/records/{game['number'] + 1:06}.json").scores()
        assert game["scores"] == [
            0 if f else s for f, s in zip(game["forfeits"], honest, strict=True)
        ]
    assert robbed["agents"][0]["mean_worth"] < 2_000


def test_an_agents_process_never_holds_a_sealed_bid():
    names = ("rogues:Peeks", "heuristic", "heuristic")
    result = run_arena(names, "1835", ["westerman"], 3, max_moves=12)
    assert result["forfeits"] == []
    tournament = Tournament(names, "1835", ("westerman",), 0, 12)
    last = next(number for number in range(3) if tournament.lineup(number)[2] == 0)
    bout = start_bout(tournament, [agent_maker("random"), *[agent_maker("heuristic")] * 2], last)
    bids = [bout.step(), bout.step()]
    [seen] = json.loads(Path("seen.txt").read_text())
    assert seen == bout.match.view(2).history.to_list() != bids


def test_global_dice_are_seeded_and_printing_stays_out_of_the_results(capfd):
    one, two = (play("rogues:GlobalDice", workers=workers) for workers in (1, 2))
    assert one["agents"] == two["agents"]
    out, err = capfd.readouterr()
    assert out == ""
    assert "thinking" in err


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import sys; sys.exit(4)", "Cannot import the agent 'mine:Bot': .* status 4"),
        ("class Bot: pass", "has no class 'Bot' with a method choose"),
    ],
)
def test_an_agent_that_cannot_be_imported_is_refused_before_any_game(source, message):
    Path("mine.py").write_text(source)
    with pytest.raises(gym18xx.InputError, match=message):
        play("mine:Bot", out="run")
    assert not Path("run").exists()


def test_a_changed_agent_does_not_resume_its_old_games():
    source = "from rogues import Plain as Bot\n"
    Path("mine.py").write_text(source)
    play("mine:Bot", 2, out="run")
    Path("mine.py").write_text(source.replace("Plain", "FirstMove"))
    with pytest.raises(gym18xx.InputError, match="holds a run whose 'stamps'"):
        play("mine:Bot", 4, out="run")


def test_a_first_build_has_time_to_load_libraries_until_it_has_hung(monkeypatch):
    slow, stuck = Guest("a:Slow", Terms(2)), Guest("a:Stuck", Terms(2))
    limits = {slow: [], stuck: []}

    def ask(guest, request, seconds):
        limits[guest].append(seconds)
        if guest is stuck:
            raise Forfeit("timeout", "")

    monkeypatch.setattr(Guest, "_open", lambda _: "")
    monkeypatch.setattr(Guest, "_ask", ask)
    for seed in range(3):
        slow(seed)
        with pytest.raises(Forfeit):
            stuck(seed)
    assert limits[slow] == limits[stuck] == [120, 2, 2]


def test_an_agent_that_loads_torch_as_it_is_built_is_seeded_in_its_first_game(monkeypatch):
    seeds, host = [], Host()
    torch = SimpleNamespace(manual_seed=seeds.append)
    monkeypatch.setitem(sys.modules, "torch", torch)  # so that the test's end puts things back
    del sys.modules["torch"]
    host.make = lambda _: sys.modules.setdefault("torch", torch) and list(seeds)
    host.answer({"seed": 7})
    assert host.agent == [7]
