import csv
import json
import re
import sys
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import pytest

import gym18xx
from gym18xx.agents.loading import agent_maker
from gym18xx.cli import main
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.game import match_of
from gym18xx.training.evaluation.arena.config import TournamentConfig, read_from
from gym18xx.training.evaluation.arena.playing import Bout
from gym18xx.training.evaluation.arena.roster import open_roster
from gym18xx.training.evaluation.arena.scripts import play_together
from gym18xx.training.evaluation.arena.stamps import Stamp
from gym18xx.training.evaluation.study import cells
from gym18xx.training.evaluation.study.config import StudyConfig, read_study
from gym18xx.training.evaluation.study.running import run_study
from gym18xx.training.evaluation.study.trials import Fork, run_trial
from gym18xx.training.evaluation.study.wording import warnings
from gym18xx.training.runtime.workers import Workers

DOCS = Path(__file__).parents[2] / "docs"
STUDY = """
name = "<script>alert(1)</script>"
games = 12
players = 3
max_moves = 150
agents = ["random", { name = "<b>&", agent = "random", share = 0.5 }]
rules = [{ name = "plain" }, { Name = "=<i>", Variants = "Bonds" }]

[[claims]]
text = "<u>Bonds are issued.</u>"
measure = "bonds_issued"
rules = "=<i>"
above = -5
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_report(monkeypatch):
    """The plots take longer than a few short games."""
    monkeypatch.setattr("gym18xx.training.evaluation.study.running.write_report", lambda *_: None)


def read(text):
    Path("study.toml").write_text(text)
    return read_study("study.toml")


def command(line, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["gym18xx", *line.split(), "--workers=1"])
    with pytest.raises(SystemExit) as exit_:
        main()
    out, err = capsys.readouterr()
    assert exit_.value.code == 0, err
    return out


def test_the_report_stands_alone_and_users_text_stays_text(monkeypatch, capsys):
    Path("study.toml").write_bytes(STUDY.replace("\n", "\r\n").encode("utf-8-sig"))
    result = json.loads(command("study study.toml --out out --json", monkeypatch, capsys))
    page = Path(result["report"]).read_text()
    assert not re.search("<(script|b|i|u)>|https?:", page)
    assert "&lt;u&gt;Bonds are issued." in page
    for section in ("Claims", "Seat advantage", "Game length", "Trains", "Bond use", "Opening"):
        assert re.search(f"<h2[^>]*>{section}", page)
    plots = [
        b64decode(data) for data in re.findall(r'src="data:image/svg\+xml;base64,(.*?)"', page)
    ]
    assert len(plots) == page.count("src=") == len(list(Path("out/plots").iterdir())) > 10
    assert all("<b>&" in "".join(ElementTree.fromstring(svg).itertext()) for svg in plots)

    with open("out/games.csv") as file:
        games = [row for row in csv.DictReader(file) if row["rules"] == "plain"]
    assert len(games) == 12 + 6
    worth = sum(float(game["mean_worth"]) for game in games[:12]) / 12
    assert result["cells"][0]["measures"]["mean_worth"]["value"] == pytest.approx(worth)
    assert "Supported: <u>Bonds" in command("study study.toml --out out", monkeypatch, capsys)


def test_a_study_plays_only_what_is_new_and_gives_the_same_results(monkeypatch):
    played, observe = [], cells.observe
    whole = run_study(read(STUDY), Path("whole"), workers=2)
    monkeypatch.setattr(
        "gym18xx.training.evaluation.study.running.observe",
        lambda recipe, *rest: played.append(recipe.agent) or observe(recipe, *rest),
    )
    run_study(read(STUDY.replace("games = 12", "games = 4")), Path("parts"))
    assert run_study(read(STUDY), Path("parts")) | {"report": ""} == whole | {"report": ""}
    assert played == ["random"] * 24
    run_study(read(STUDY.replace('agent = "random"', 'agent = "greedy"')), Path("parts"))
    assert played[24:] == ["greedy"] * 12
    monkeypatch.setattr(
        "gym18xx.training.evaluation.arena.roster.stamp_of", lambda *_: Stamp("new weights", {})
    )
    assert run_study(read(STUDY), Path("parts"))["agents"][0]["stamp"] == "new weights"
    assert played[36:] == ["random"] * 24


@pytest.mark.parametrize("name", ["report.html", "games.csv"])
def test_a_file_of_something_else_is_not_overwritten(name):
    Path(name).write_text("mine")
    with pytest.raises(gym18xx.InputError, match=f"already holds {name}"):
        run_study(read(STUDY), Path())
    assert Path(name).read_text() == "mine"


def test_all_cells_share_one_queue_in_which_no_game_comes_twice(monkeypatch, no_report):
    queues = []
    monkeypatch.setattr(
        Workers, "map", lambda _, play, jobs: queues.append(jobs) or map(play, jobs)
    )
    study = STUDY.replace("games = 12", "games = 2").replace("share = 0.5", "share = 1.5")
    result = run_study(read(study.replace("150", "9")), Path("out"))
    [queue] = queues
    assert [list(numbers) for _, numbers in queue] == [[0], [1], [0], [1], [2], [2]]
    assert [cell["measures"]["moves"]["games"] for cell in result["cells"]] == [2, 2, 3, 3]


def test_forfeited_games_are_left_out_and_named(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "arena")
    study = 'agents = "rogues:Raises"\nplayers = 2\ngames = 3\nmax_moves = 9'
    result = run_study(read(study), Path("out"))
    assert result["cells"][0]["measures"] == {}
    assert "forfeited 3 of 3 games" in Path(result["report"]).read_text()


def test_a_trial_holds_its_move_back_and_forks_one_position():
    game, matches = gym18xx.Game("1825", 3, ["wales"]), []

    def seat_agents(match):
        matches.append((match, match.history.count, match.state.to_act, match.state.turn))
        return Bout(match, 0, [0, 1, 2], "abc", [agent_maker("heuristic")] * 3, 1)

    fork = Fork("Start TV at £*", ("55", "126"), (1,))
    [(_, facts)] = play_together([run_trial(fork, 0, match_of(game), seat_agents)])
    _, (control, moves, seat, turn), *branches = matches
    shared = control.history.to_list()[:moves]
    assert not any(control.rules.describe(move).startswith("start TV") for move in shared)
    for (branch, *_), par in zip(branches, fork.options, strict=True):
        assert branch.history.to_list()[:moves] == shared
        assert branch.rules.describe(branch.history.items[moves]) == f"start TV at £{par}"
        gaps = [branch.state.score(own) - control.state.score(own) for own in range(3)]
        assert facts[f"gain.{par}"] == [pytest.approx(1.5 * gaps[seat] - sum(gaps) / 2)]
    replayed = control.restarted()
    for move in control.history.to_list():
        if control.rules.describe(move).startswith("start TV"):
            assert (replayed.state.to_act, replayed.state.turn) != (seat, turn)
        replayed.apply(move)


@pytest.mark.parametrize("fork", [None, Fork("buy minor * for M80", ("1",), (0,))])
def test_a_network_plays_the_same_games_together_as_alone(fork):
    variants = ("westerman",) if fork is None else ()
    recipe = cells.Recipe("1835", variants, 3, "trained", "", 0, 20, 10, fork)
    with open_roster(10) as roster:
        together = cells.observe(recipe, roster, range(3))
        assert together == [cells.observe(recipe, roster, range(n, n + 1))[0] for n in range(3)]
    assert all(("gain.1" in game["facts"]) == (fork is not None) for game in together)


def test_a_trial_whose_move_never_comes_says_so():
    trial = '[[trials]]\nname = "t"\nmove = "fly to *"\noptions = "Mars"'
    result = run_study(read(f'agents = "random"\ngames = 2\nmax_moves = 9\n{trial}'), Path("out"))
    assert "never had all the options" in Path(result["report"]).read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("games = 12", "game = 12", "Did you mean 'games'"),
        ("games = 12", "games = 1000000", "games must be a whole number from 1 to 100000"),
        ("players = 3", "players = 9", "players in 1830 must be"),
        ("players = 3", "players = [3, 3]", "each player count once"),
        ('"Bonds" }', '"bond" }', "Unknown variant 'bond'"),
        ('"plain"', '"=<i>"', "Two rule sets or trials are called"),
        ("share = 0.5", "shares = 0.5", "Did you mean 'share'"),
        ('"bonds_issued"', '"bond_issues"', "Did you mean 'bonds_issued'"),
        ('rules = "=<i>"', 'rules = "other"', "names the rules 'other'"),
        ("above = -5", "", "needs 'above', 'below' or both"),
        ("above = -5", "above = 2\nbelow = 1", "must be less than"),
        ("above = -5", "above = 2\nplayers = 4", "share only these player counts: 3"),
        ('"bonds_issued"', '"bankruptcy"', "For 5%, write 0.05"),
        ('rules = "=<i>"', 'against = "plain"', "a figure of 'plain' from itself"),
        ("above = -5", 'above = 0\nminus = "Bonds_Issued"', "from itself"),
        ("games = 12", "games = true", "'games' takes a value"),
        ("players = 3", "players = [3, true]", "'players' takes a value"),
        ('Name = "=<i>", ', "", "'rules.name' in entry 2 is needed"),
        ('{ name = "plain" }', '"plain"', "should be a table, whose keys are: name, variants"),
        ("above = -5", 'above = 0\n[trials]\nname = "t"\nmove = "go"\noptions = 1', r"one \*"),
    ],
)
def test_a_bad_config_is_refused(old, new, message):
    with pytest.raises(gym18xx.InputError, match=message):
        read(STUDY.replace(old, new))


def test_one_table_stands_for_a_list_of_one():
    assert read(STUDY.replace("[[claims]]", "[claims]")) == read(STUDY)
    assert read('agents = "random"\nrules = { name = "a" }').rules[0].name == "a"


def test_a_claim_on_a_figure_that_its_rules_lack_says_so(no_report):
    more = 'against = "plain"\n[[claims]]\ntext = "?"\nabove = 0\n'
    more += 'measure = ["spread(moves)", "spread(opening_price)"]'
    result = run_study(read(STUDY.replace("games = 12", "games = 2") + more), Path("out"))
    assert [note.partition(". ")[0] for note in warnings(result)] == [
        "No game of plain with 3 players had the measure bonds_issued",
        "No game of plain with 3 players had the measure spread(moves)",
    ]


def test_the_docs_name_every_key():
    for model, name in ((StudyConfig, "study-files.md"), (TournamentConfig, "arena.md")):
        schema, page = model.model_json_schema(), (DOCS / name).read_text()
        models = [schema, *schema.get("$defs", {}).values()]
        assert {key for m in models for key in m["properties"] if f"`{key}`" not in page} == set()


def test_the_shipped_tournament_and_options_that_replace_its_keys(monkeypatch, capsys):
    assert read_from("tournaments", "ladder", TournamentConfig, {}).players == 4
    Path("t.toml").write_text('agents = ["random", "greedy", "heuristic"]\nmax_moves = 20')
    text = command("arena t.toml --players 2 --games 6", monkeypatch, capsys)
    assert re.match("Agent +Rating +Games +Win rate +Mean rank +Mean worth +ms a move", text)
    assert "6 games of 1830" in text


def test_the_arena_pages_bot_is_ranked_by_the_pages_command(monkeypatch, capsys):
    page = (DOCS / "arena.md").read_text()
    source = re.search(r"```python\n(.*?)```", page, re.S)[1]
    assert len(source.splitlines()) <= 20
    Path("mybot.py").write_text(source)
    line = re.search(r"gym18xx (arena mybot:.*)", page)[1]
    result = json.loads(command(f"{line} --games 1 --json", monkeypatch, capsys))
    assert result["forfeits"] == []
    assert result["agents"][0]["mean_worth"] > 0


@pytest.mark.parametrize("title", TITLES)
def test_the_docs_name_every_measure(title):
    measures = StudyConfig(title=title, agents="random").measures
    page = (DOCS / "study-files.md").read_text()
    assert [name for name, m in measures.items() if f"`{name}` | {m.meaning}" not in page] == []
