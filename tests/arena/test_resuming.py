"""A folder never mixes the games of two agents, and never loses results."""

import json
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gym18xx
from gym18xx.agents.weights import SHIPPED
from gym18xx.training.evaluation.arena import run_arena, stamps
from gym18xx.training.evaluation.arena.journal import Journal
from gym18xx.training.evaluation.study.config import StudyConfig
from gym18xx.training.evaluation.study.running import run_study

BOT = """
import os
from pathlib import Path
{top}

class Bot:
    def __init__(self, seed, place=0):
        self.place = place
        {built}

    def choose(self, game):
        {choosing}
        return game.legal_moves()[self.place]
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_bot(top="", built="", choosing=""):
    Path("mine.py").write_text(BOT.format(top=top, built=built, choosing=choosing))


def play(games, name="mine:Bot", out="out", **options):
    return run_arena(
        [name, "random", "random"], "mergers", [], games, max_moves=12, out=out, **options
    )


def study(**keys):
    usual = {"title": "mergers", "players": 3, "games": 2, "max_moves": 12, "agents": "random"}
    return run_study(StudyConfig.model_validate(usual | keys), Path("out"))


def files(folder="out"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        ("style.py", {"top": "import style"}),
        ("style.py", {"built": "import style"}),
        ("a/table", {"choosing": "game.moves_played > 6 and Path('a', 'table').read_text()"}),
        ("a/table", {"built": "import numpy; numpy.loadtxt(os.path.join('a', 'table'))"}),
        ("a/table", {"built": "self.for_a_compiled_library = Path('a', 'table')"}),
        ("later.json", {"built": "os.path.exists('later.json')"}),
        ("a/newer", {"built": "max(os.listdir('a'))"}),
    ],
)
def test_a_change_to_what_an_agent_reads_is_refused_until_it_is_undone(source, parts):
    Path("a").mkdir()
    for name in ("style.py", "a/table"):
        Path(name).write_text("1")
    write_bot(**parts)
    play(3)
    saved, existed = files(), Path(source).exists()
    Path(source).write_text("22")
    named = "a" if source == "a/newer" else source
    with pytest.raises(gym18xx.InputError, match=f"'mine:Bot' depends on '{named}', which has"):
        play(6)
    assert files() == saved
    Path(source).write_text("1") if existed else Path(source).unlink()
    assert play(6)["games"] == 6


def test_what_workers_read_counts_and_so_does_a_variable(monkeypatch):
    write_bot(built="os.getenv('BOT_STYLE')")
    play(3, workers=2)
    monkeypatch.setenv("UNREAD", "1")
    play(4)
    monkeypatch.setenv("BOT_STYLE", "bold")
    with pytest.raises(gym18xx.InputError, match="'variable:BOT_STYLE', which has changed"):
        play(6)


def test_an_agents_own_notes_other_files_and_a_move_of_its_folder_change_nothing(monkeypatch):
    Path("first").mkdir()
    monkeypatch.chdir("first")
    Path("memory.txt").write_text("")
    write_bot(
        top="import tempfile",
        built="Path('memory.txt').write_text(Path('memory.txt').read_text() + 'x')",
        choosing="with tempfile.NamedTemporaryFile() as file: open(file.name).read()",
    )
    play(3)
    Path("notes.md").write_text("unread")
    monkeypatch.chdir(Path("../first").rename("../second"))
    assert play(6)["forfeits"] == []
    sources = json.loads(Path("out/sources.json").read_text())["agents"].values()
    assert max(map(len, sources)) < 6


def test_a_change_in_the_middle_of_a_run_stops_it_before_a_game_is_mixed_in(monkeypatch):
    Path("table.txt").write_text("1")
    write_bot(built="Path('table.txt').read_text()")
    add = Journal.add
    monkeypatch.setattr(
        Journal, "add", lambda *game: (add(*game), Path("table.txt").write_text("22"))
    )
    with pytest.raises(gym18xx.InputError, match=r"has stopped.*'table\.txt'"):
        play(3)
    assert Path("out/games.jsonl").read_text().count("\n") == 1


def test_a_checkpoints_temperature_counts_and_its_notes_do_not():
    shutil.copytree(SHIPPED / "trained-v1/mergers", "net")
    card = json.loads(Path("net/agent.json").read_text())
    play(1, "net")
    Path("net/agent.json").write_text(json.dumps(card | {"training": {"note": "mine"}}))
    play(2, "net")
    Path("net/agent.json").write_text(json.dumps(card | {"temperature": 7}))
    with pytest.raises(gym18xx.InputError, match="'net' depends on its card"):
        play(3, "net")


@pytest.mark.parametrize("run", [lambda: play(3, "heuristic"), lambda: study(agents="heuristic")])
def test_a_folder_plays_on_with_the_frozen_agent_that_its_name_stood_for(run, monkeypatch):
    before, journals = run(), len(list(Path().rglob("games.jsonl")))
    bots = stamps.bots_of("mergers")
    monkeypatch.setitem(bots, "heuristic", bots["random"])
    monkeypatch.setitem(bots, "heuristic-v99", bots["random"])
    monkeypatch.setattr("gym18xx.agents.loading.BOT_NAMES", tuple(bots))
    after = run()
    frozen = after["agents"][0]["name"]
    assert frozen.startswith("heuristic-v")
    assert json.dumps(after).replace(frozen, "heuristic") == json.dumps(before)
    assert len(list(Path().rglob("games.jsonl"))) == journals


def test_a_class_is_built_with_its_settings_in_the_arena_and_in_a_study():
    write_bot(choosing="assert self.place == -1")
    assert play(3, "mine:Bot[place=-1]", out=None)["forfeits"] == []
    assert study(agents="mine:Bot[place=-1]")["cells"][0]["forfeits"] == 0
    with pytest.raises(gym18xx.InputError, match=r"no setting 'depth'\. It has: place"):
        play(3, "mine:Bot[depth=3]", out=None)


def test_a_study_keeps_the_games_of_each_form_of_an_agent_apart():
    write_bot(built="self.place = int(Path('a').with_name('ta' + 'ble').read_text())")
    results = []
    for place, games in (("0", 2), ("-1", 3), ("0", 2)):
        Path("table").write_text(place)
        results.append(study(agents="mine:Bot", games=games))
    assert sorted(p.read_text().count("\n") for p in Path().rglob("games.jsonl")) == [2, 3]
    assert results[0] == results[2] != results[1]


@pytest.mark.parametrize(
    "other",
    [
        {"name": "Another"},
        {"title": "1830"},
        {"seed": 1},
        {"max_moves": 13},
        {"agents": "heuristic"},
        {"players": 4},
        {"rules": {"name": "other"}},
    ],
)
def test_another_study_is_refused_and_the_report_is_kept(other):
    study()
    saved = files()
    with pytest.raises(gym18xx.InputError, match="holds the report of another study"):
        study(**other)
    assert files() == saved


def test_a_study_may_grow_and_is_not_cut():
    study()
    grown = {"agents": ["random", "heuristic"], "players": [3, 4]}
    assert study(**grown, games=3)["games"] == 12
    saved = files()
    assert study(**grown, games=1)["games"] == 12
    assert files() == saved


def test_a_report_that_is_replaced_on_purpose_leaves_none_of_its_plots():
    study(title="1830", max_moves=150)
    Path("out/study.json").unlink()
    Path("out/plots/mine.svg").write_text("<svg/>")
    page = Path(study()["report"]).read_text()
    assert len(list(Path("out/plots").iterdir())) == page.count("<img") + 1


def test_an_arena_that_is_run_again_with_fewer_games_keeps_its_files():
    play(120, "random")
    saved = files()
    assert play(None, "random")["games"] == 120
    assert play(6, "random")["games"] == 6
    assert files() == saved


def run(line, most_bytes, stdout=subprocess.DEVNULL):
    return subprocess.run(
        [sys.executable, "-B", "-m", "gym18xx", *line.split()],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.parametrize(
    "line", ["arena random random random --title mergers", "study bonds --agent random"]
)
def test_a_full_disk_is_one_line_that_names_the_file(line):
    ended = run(f"{line} --games 400 --workers 1 --out full", 2_000)
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert "games.jsonl': File too large" in ended.stderr


def test_a_full_disk_under_standard_output_is_one_line():
    with open("titles.txt", "w") as file:
        ended = run("titles", 10, file)
    assert ended.returncode == 2
    assert ended.stderr == "Error: Cannot write standard output: File too large.\n"
