"""`play`, `suggest` and the refusals of `serve`."""

import io
import json
import resource
import signal
import socket
import subprocess
import sys
import tempfile

import pytest

import gym18xx
from gym18xx.cli import main
from gym18xx.envs.catalog import TITLES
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
    out = command("play --players 3 --agent heuristic --seed 0", *typed)
    assert "   3. bid $45 on CS (or up to $800)" in out
    for told in ("Taken back: Person buys SV", "here $45 to $800", "from 1 to 7", "Try 'help'"):
        assert told in out
    first, *others = actions_in("my game.json")
    assert (first["company"], first["price"], len(others)) == ("CS", 50, 2)


@pytest.mark.parametrize("title", TITLES)
def test_a_game_that_is_left_is_saved_beside_the_last(command, title):
    for _ in range(2):
        command(f"play --title {title} --seat 1 --agent heuristic --seed 0", *"111")
    assert actions_in(f"{title}-game-1.json") == actions_in(f"{title}-game-2.json") != []


def test_a_whole_game(command):
    out = command("play --title mergers --players 3 --agent heuristic --seed 0", *"1" * 400)
    assert "The game is over" in out
    assert gym18xx.load_record("mergers-game-1.json").finished


def test_playing_on_from_a_record_leaves_it_alone(command):
    out = command("play game.json --agent heuristic", "1", "save no/such/folder.json")
    assert "Cannot write" in out
    assert len(actions_in("game.json")) == 7 < len(actions_in("1830-game-1.json"))


@pytest.mark.parametrize("ending", [["quit"], []])
def test_only_save_writes_to_a_file_that_the_person_named(command, ending):
    command("play --agent heuristic --seed 0", "1", "1", "save keep.json", "undo", "undo", *ending)
    assert (len(actions_in("keep.json")), actions_in("1830-game-1.json")) == (8, [])
    command("play keep.json --agent heuristic", "1", "save keep.json", "undo", "save", "undo")
    assert [len(actions_in(name)) for name in ("keep.json", "1830-game-2.json")] == [8, 4]


def test_a_save_does_not_replace_what_another_game_has_saved_since(command, monkeypatch, tmp_path):
    other = json.dumps(record(*AUCTION[:2]))
    lines = iter(
        [
            lambda: "save game.json",
            lambda: (tmp_path / "game.json").write_text(other) and "save",
            lambda: "quit",
        ]
    )
    monkeypatch.setattr("builtins.input", lambda _: next(lines)())
    assert "exists, so nothing was saved" in command("play game.json --agent heuristic")
    assert (tmp_path / "game.json").read_text() == other


def test_saving_over_an_export_keeps_its_chat_and_its_keys(command, tmp_path):
    chat = {"type": "message", "entity": 1, "entity_type": "player", "message": "Good luck"}
    export = record(*AUCTION, chat, description="Tuesday's game", created_at=17)
    (tmp_path / "game.json").write_text(json.dumps(export))
    command("play game.json --agent heuristic", "1", "save game.json")
    saved = json.loads((tmp_path / "game.json").read_text())
    assert (saved["description"], saved["created_at"]) == ("Tuesday's game", 17)
    assert saved["actions"][len(AUCTION)]["message"] == "Good luck"
    assert len(saved["actions"]) > len(export["actions"])


def test_an_export_does_not_replace_a_file_of_another_kind(command):
    assert "is no .onnx file" in command("export trained --out game.json", status=2)
    assert len(actions_in("game.json")) == 7


def test_a_save_holds_no_sealed_bid_and_the_bots_bid_when_it_is_played_on(command):
    line = "--seat 3 --agent heuristic"
    command(f"play --title 1835 --variant westerman {line}", "save open.json")
    assert [action.get("price") for action in actions_in("open.json")] == [None] * 3
    command(f"play open.json {line}", "save again.json", "1", "save later.json")
    assert actions_in("again.json") == actions_in("open.json")
    assert [action.get("price") is not None for action in actions_in("later.json")].count(True) == 2


def test_suggest(command):
    found = json.loads(command("suggest game.json --agent heuristic --json"))
    assert gym18xx.load_record(record(*AUCTION, *found["actions"])).moves_played > 7
    assert command("suggest game.json --agent heuristic").startswith(f"Ann: {found['move']}.")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play --seat 4", "--seat must be a whole number from 0 to 3"),
        ("play --agent random --agent random", "once or 3 times"),
        ("play --title 1825 --agent greedy", "plays 1830, 1889, 18chesapeake, but not 1825"),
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


def test_another_file_is_replaced_only_when_asked_twice(command, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "exists, so nothing was saved" in command("play --agent random", "save notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"
    command("play --agent random", "save notes.txt", "save notes.txt")
    assert actions_in("notes.txt") == []
    command("play game.json --agent heuristic", "1", "save\t./game.json")
    assert len(actions_in("game.json")) > 7


@pytest.mark.parametrize("name", ["~nobody-at-all/game.json", "a\0b", "~a\0b", "n" * 300, "."])
def test_a_name_that_cannot_be_written_does_not_end_the_game(command, name):
    out = command("play --agent random", f"save {name}", "save kept.json")
    assert "Cannot write" in out
    assert actions_in("kept.json") == []


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_saves_the_game(command, monkeypatch, stop):
    lines = iter([lambda: "2", lambda: signal.raise_signal(stop)])
    monkeypatch.setattr("builtins.input", lambda _: next(lines)())
    before = signal.signal(stop, signal.SIG_DFL)
    command("play --agent heuristic")
    assert signal.signal(stop, before) == signal.SIG_DFL
    assert actions_in("1830-game-1.json")[0]["company"] == "SV"


def test_a_game_is_kept_although_its_folder_is_gone(command, monkeypatch, tmp_path):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir("gone")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    lines = iter([lambda: "2", lambda: (tmp_path / "gone").rmdir() or "quit"])
    monkeypatch.setattr("builtins.input", lambda _: next(lines)())
    out = command("play --agent heuristic")
    (kept,) = tmp_path.glob("gym18xx-*/1830-game-1.json")
    assert f"Saved to {kept}." in out
    assert actions_in(kept)[0]["company"] == "SV"


def test_on_a_full_disk_quit_leaves_the_game_open_and_its_end_is_one_line(tmp_path):
    ended = subprocess.run(
        [sys.executable, "-B", "-W", "ignore", "-m", "gym18xx", "play", "--agent=random"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        input="1\nquit\nundo\n",
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert "Taken back" in ended.stdout
    assert ended.stderr == "Error: Cannot write '1830-game-1.json': File too large.\n"
    assert (ended.returncode, list(tmp_path.iterdir())) == (2, [])


def test_a_minor_is_called_one(command):
    assert "\nMinor 1 lays tile" in command(
        "play --title 1835 --agent heuristic-v1 --seed 0", *"2" * 12
    )
