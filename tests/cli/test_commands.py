import json
import subprocess
import sys

import pytest

import gym18xx
from gym18xx.cli import main
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.engine.tables import is_compiled
from gym18xx.training.bench.report import report
from gym18xx.training.evaluation.gauntlet import panel_tables

CONFIG = "max_moves = 60\n[network]\nwidth = 8\n[imitation]\nsteps = 9\n[evaluation]\ngames = 4\n"


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["gym18xx", *line.split()])
        with pytest.raises(SystemExit) as exit_:
            main()
        out, err = capsys.readouterr()
        assert exit_.value.code == status, err
        if status:
            assert out == ""
            return err
        return json.loads(out) if "--json" in line else out

    return run


@pytest.fixture
def game(tmp_path):
    game, agent = gym18xx.Game("1830", 3, ["bonds"]), gym18xx.load_agent("heuristic")
    for _ in range(120):
        game.play(agent.choose(game))
    game.save(tmp_path / "game.json")
    return game


def test_titles(command):
    row = next(row for row in command("titles --json") if row["id"] == "1830")
    assert row["players"] == [2, 3, 4, 5, 6]
    assert row["variants"] == ["bonds", "multiple_brown_from_ipo", "optional_6_train", "deals"]
    assert "John Puddifoot" in command("titles")


def test_a_command_keeps_torch_to_one_thread(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    code = (
        "from gym18xx.cli import main\n"
        "try: main()\n"
        "finally: import torch; print(torch.get_num_threads())"
    )
    done = subprocess.run([sys.executable, "-c", code, "titles"], capture_output=True, check=True)
    assert done.stdout.split()[-1] == b"1"


def test_replay(command, game):
    result = command("replay game.json --json")
    assert (result["finished"], result["scores"]) == (False, game.scores())
    assert result["state"] == game.snapshot()
    assert command("replay game.json --upto 0 --json")["scores"] == [800] * 3
    assert command("replay game.json") == f"{game}\n"


def test_replay_names_the_action_and_the_value_at_fault(command, game, tmp_path):
    record = game.to_record()
    lay = next(action for action in record["actions"] if action["type"] == "lay_tile")
    lay["hex"] = "Z99"
    (tmp_path / "bad.json").write_text(json.dumps(record))
    message = command("replay bad.json", status=2)
    assert f"Action {lay['id']} " in message
    assert "'Z99'" in message


def test_train_then_arena_by_path(command, tmp_path):
    (tmp_path / "tiny.toml").write_text(CONFIG)
    result = command("train tiny.toml --players 2 --variant bonds --workers 1 --json")
    assert result["agent"] == str(tmp_path.resolve() / "runs/tiny/agent")
    assert 0 <= result["win_rate"] <= 1
    text = command("train tiny.toml --workers 1")
    assert "Before: win rate" in text
    assert "runs/tiny-2/agent" in text
    played = command("arena runs/tiny/agent heuristic --title 1830 --games 2 --json")
    assert played["games"] == 2
    assert [row["name"] for row in played["agents"]] == ["runs/tiny/agent", "heuristic"]
    assert set(played["agents"][0]) >= {"name", "win_rate", "interval", "mean_worth"}


def test_bench_reports_the_build_and_ratios_from_its_own_run(command):
    result = command("bench --title 1830 --seconds 0.01 --json")
    [figures] = result["titles"]
    seconds, ratios = figures["seconds"], figures["chess_steps"]
    assert (result["compiled"], figures["variants"]) == (is_compiled(), ["bonds"])
    assert {"aec_step", "batch_move", "clone", "route_search", "record_load"} < set(seconds)
    assert {"league_step", "choice", "choice_v1", "search_position"} < set(seconds)
    assert ratios == pytest.approx({key: seconds[key] / seconds["chess_step"] for key in seconds})
    assert f"{1 / ratios['aec_step']:,.1f} times as many" in report(result)


def test_bench_leaves_out_a_network_that_a_title_lacks(command):
    [figures] = command("bench --title 1889 --seconds 0.01 --json")["titles"]
    assert "choice" in figures["seconds"]
    assert "choice_v1" not in figures["seconds"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("arena random random --title 1829", "Unknown title '1829'. The titles are:"),
        ("arena random random --variant bond", "Unknown variant 'bond'. 1830 has: bonds"),
        ("arena random", "2 to 6 players, not 1. Name one agent for each seat"),
        ("arena random random --players 4", "--players is 4, but 2 agents"),
        ("arena random [red]bot", "Unknown agent '[red]bot'"),
        ("arena random random --games 0", "games must be a whole number from 1"),
        ("arena random random --games many", "Invalid value for '--games'"),
        ("arena random random --seed -1", "seed must be a whole number from 0"),
        ("bench --players 7", "from 2 to 6, not 7"),
        ("bench --seconds nan", "seconds must be above 0"),
        ("train quik", "shipped name:"),
        ("train quick --players 9", "from 2 to 6, not 9"),
        ("replay missing.json", "Cannot read 'missing.json'"),
        ("tittles", "No such command"),
    ],
)
def test_bad_input_exits_2_with_the_cause(command, line, message):
    assert message in command(line, status=2)


def test_the_installed_module_exits_2_without_a_traceback():
    line = [sys.executable, "-m", "gym18xx", "replay", "missing.json"]
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr


def test_the_gauntlet_scores_the_mean_of_its_tables_whatever_the_workers(command):
    line = "gauntlet heuristic --title mergers --players 3 --games 6 --workers"
    result = command(f"{line} 1 --json")
    rates = [row["win_rate"] for row in result["tables"]]
    assert (result["version"], result["score"]) == (1, pytest.approx(sum(rates) / 6))
    assert 0 <= result["interval"][0] < result["score"] < result["interval"][1] <= 1
    assert [len(set(row["opponents"])) for row in result["tables"]] == [1, 1, 1, 2, 2, 2]
    assert result["tables"] != command(f"{line} 1 --seed 1 --json")["tables"]
    text = command(f"{line} 2")
    assert f"heuristic scores {result['score']:.1%}" in text
    assert "and 6 games at each table" in text


@pytest.mark.parametrize("title", TITLES)
def test_each_member_of_a_panel_is_frozen_and_plays_its_title(title):
    game = gym18xx.Game(title, 4, seed=0)
    for name in {name for table in panel_tables(title, 4) for name in table}:
        assert "-v1" in name
        game.clone().play(gym18xx.load_agent(name).choose(game))
