"""`play`, `suggest` and the refusals of `serve`."""

import io
import json
import socket
import sys

import pytest

import gym18xx
from gym18xx.cli import main
from gym18xx.envs.titles.catalog import TITLES
from sample_records import AUCTION, record


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GYM18XX_TOKEN", raising=False)
    (tmp_path / "game.json").write_text(json.dumps(record(*AUCTION)))

    def run(line, *typed, status=0):
        monkeypatch.setattr(sys, "argv", ["gym18xx", *line.split()])
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{entry}\n" for entry in typed)))
        with pytest.raises(SystemExit, match=str(status)):
            main()
        return capsys.readouterr()[status != 0]

    return run


def actions_in(path):
    return gym18xx.load_record(path).to_record()["actions"]


def test_numbered_moves_prices_undo_and_save(command):
    typed = ["2", "UNDO", "3 44", "99", "nonsense", "3 $50", "save my game.json", "quit"]
    out = command("play --players 3 --agent heuristic", *typed)
    assert "   3. bid $45 on CS (or up to $800)" in out
    for told in ("Taken back: Person buys SV", "here $45 to $800", "from 1 to 7", "Try 'help'"):
        assert told in out
    first, *others = actions_in("my game.json")
    assert (first["company"], first["price"], len(others)) == ("CS", 50, 2)


@pytest.mark.parametrize("title", TITLES)
def test_a_game_that_is_left_is_saved_beside_the_last(command, title):
    for _ in range(2):
        command(f"play --title {title} --seat 1 --agent heuristic", *"111")
    assert actions_in(f"{title}-game-1.json") == actions_in(f"{title}-game-2.json") != []


def test_a_whole_game(command):
    out = command("play --title mergers --players 3 --agent heuristic", *"1" * 400)
    assert "The game is over" in out
    assert gym18xx.load_record("mergers-game-1.json").finished


def test_playing_on_from_a_record_leaves_it_alone(command):
    out = command("play game.json --agent heuristic", "1", "save no/such/folder.json")
    assert "Cannot write" in out
    assert len(actions_in("game.json")) == 7 < len(actions_in("1830-game-1.json"))


def test_suggest(command):
    found = json.loads(command("suggest game.json --agent heuristic --json"))
    assert gym18xx.load_record(record(*AUCTION, *found["actions"])).moves_played > 7
    assert command("suggest game.json --agent heuristic").startswith(f"Ann: {found['move']}.")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play --seat 4", "--seat must be a whole number from 0 to 3"),
        ("play --agent random --agent random", "once or 3 times"),
        ("play --title 1825 --agent greedy", "plays 1830, but not 1825"),
        ("play game.json --players 3", "has its own title"),
        ("suggest game.json --agent nobody", "Unknown agent"),
        ("serve --host 0.0.0.0", "needs a token"),
        ("serve --token=", "The token must be"),
        ("serve --seconds nan", "--seconds must be"),
        ("serve --agent a=random --agent a=heuristic", "Two agents are named 'a'"),
        ("serve --agent nobody", "Unknown agent"),
    ],
)
def test_bad_input(command, line, cause):
    assert cause in command(line, status=2)


def test_a_port_in_use(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        line = f"serve --agent random --port {taken.getsockname()[1]}"
        assert "Give another --host or --port" in command(line, status=2)
