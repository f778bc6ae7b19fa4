import csv
import json
import subprocess
import sys
import time
import tracemalloc
from collections import Counter
from pathlib import Path

import pytest

import gym18xx
from gym18xx.agents.loading import agent_maker
from gym18xx.training.evaluation.arena import Tournament, run_arena, summarise
from gym18xx.training.evaluation.arena.journal import open_journal, write_table
from gym18xx.training.evaluation.arena.playing import Outcome
from gym18xx.training.evaluation.arena.text import describe
from one_game import play_game

FAST = (["heuristic", "random", "random"], "mergers", [])


class Spy:
    """Plays a named agent's moves through views, and spoils each view."""

    def __init__(self, name, seed):
        self.agent = gym18xx.load_agent(name, seed)

    def choose(self, game):
        move = self.agent.choose(game)
        game.play(move)
        return move


def timeless(result):
    return result | {"seconds_per_move": None}


def test_a_rotation_shares_its_seed_and_gives_each_agent_each_seat():
    tournament = Tournament(tuple("abcd"), "1830", (), 5)
    for start in range(0, 40, 4):
        lineups = [tournament.lineup(start + shift) for shift in range(4)]
        assert all(sorted(seat) == [0, 1, 2, 3] for seat in zip(*lineups, strict=True))
        assert len({tournament.game_seed(start + shift) for shift in range(4)}) == 1
    assert len({tournament.game_seed(number) for number in range(40)}) == 10
    assert len({tuple(tournament.lineup(number)) for number in range(400)}) == 24


def test_in_a_league_all_play_each_seat_equally_and_all_meet():
    tournament = Tournament(tuple("abcdefg"), "1830", (), 0, seats=3)
    lineups = [tournament.lineup(number) for number in range(7 * 3 * 10)]
    seated = Counter(place for lineup in lineups for place in enumerate(lineup))
    assert set(seated.values()) == {30}
    assert len({(a, b) for lineup in lineups for a in lineup for b in lineup}) == 49


@pytest.mark.parametrize(
    ("title", "variants", "moves"),
    [
        ("1830", ("bonds",), 400),
        ("1835", ("westerman",), 120),
        ("1835", ("forced_pass",), 60),
        ("1825", ("wales",), 300),
        ("mergers", (), 300),
    ],
)
@pytest.mark.parametrize("name", ["heuristic", "trained"])
def test_a_bot_plays_the_same_game_as_it_would_through_views(title, variants, moves, name):
    tournament = Tournament((name,) * 3, title, variants, 1, moves)
    direct = play_game(tournament, [agent_maker(name)] * 3, 1)
    assert direct == play_game(tournament, [lambda seed: Spy(name, seed)] * 3, 1)


def test_ties_share_the_win_and_the_rank_and_a_forfeit_is_last():
    game = Outcome(
        0, [0, 1, 2, 3], [9, 0, 9, 0], [None, ("raised", ""), None, None], "", "", [], []
    )
    assert game.wins == [0.5, 0, 0.5, 0]
    assert game.ranks == [1.5, 4, 1.5, 3]


def test_the_table_and_the_records_bear_out_the_report(tmp_path):
    result = run_arena(["random", "random", "greedy"], "1830", [], 6, out=tmp_path, records=True)
    with (tmp_path / "games.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in result["agents"]] == ["random", "random", "greedy"]
    for agent, report in enumerate(result["agents"]):
        own = [row for row in rows if row["agent"] == str(agent)]
        for key, column in (("win_rate", "win"), ("mean_rank", "rank"), ("mean_worth", "worth")):
            assert report[key] == pytest.approx(sum(float(row[column]) for row in own) / 6)
    for row in rows[:6]:
        path, seat = tmp_path / f"records/{int(row['game']):06}.json", int(row["seat"])
        assert gym18xx.load_record(path).scores()[seat] == int(row["worth"])
        assert json.loads(path.read_text())["players"][seat]["name"].endswith(row["name"])
    assert json.loads((tmp_path / "results.json").read_text()) == result
    assert all(seconds > 0 for seconds in result["seconds_per_move"])


def test_a_killed_run_resumes_to_the_same_results(tmp_path):
    line = f"arena heuristic random random --title mergers --games 9000000 --out {tmp_path}"
    journal = tmp_path / "games.jsonl"
    with subprocess.Popen([sys.executable, "-m", "gym18xx", *line.split(), "--workers=1"]) as run:
        while run.poll() is None and not (journal.exists() and journal.stat().st_size > 2_000):
            time.sleep(0.01)
        run.kill()
    saved = journal.read_bytes()
    journal.write_bytes(saved[:-7])  # as if the kill came in mid-line
    games = saved.count(b"\n") + 10
    assert timeless(run_arena(*FAST, games, out=tmp_path)) == timeless(run_arena(*FAST, games))
    # The saved times show that these games were not played again.
    assert journal.read_bytes().startswith(saved[:1_500])
    assert timeless(run_arena(*FAST, 5, out=tmp_path)) == timeless(run_arena(*FAST, 5))
    assert journal.read_bytes().count(b"\n") == games


def test_a_folder_of_another_run_or_with_a_damaged_line_is_refused_and_kept(tmp_path):
    run_arena(*FAST, 3, out=tmp_path)
    journal = tmp_path / "games.jsonl"
    saved = journal.read_text()
    with pytest.raises(gym18xx.InputError, match="whose 'seed' is 0, not 1"):
        run_arena(*FAST, 6, seed=1, out=tmp_path)
    for old, new in (('"number":1', '"number":7'), ('"number":1,"lineup"', '"number":1,"x"')):
        journal.write_text(saved.replace(old, new))
        with pytest.raises(gym18xx.InputError, match=r"Line 2 of .* is damaged"):
            run_arena(*FAST, 6, out=tmp_path)
        assert journal.read_text() == saved.replace(old, new)


def test_two_runs_cannot_share_a_folder_and_anothers_settings_are_kept(tmp_path):
    with open_journal(tmp_path, {}), pytest.raises(gym18xx.InputError, match="Another run"):
        run_arena(*FAST, 3, out=tmp_path)
    (tmp_path / "other").mkdir()
    (tmp_path / "other/settings.json").write_text("{}")
    with pytest.raises(gym18xx.InputError, match="files of something else"):
        run_arena(*FAST, 3, out=tmp_path / "other")
    assert (tmp_path / "other/settings.json").read_text() == "{}"


@pytest.mark.parametrize("name", ["games.csv", "results.json"])
def test_a_file_of_something_else_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(gym18xx.InputError, match=f"already holds {name}"):
        run_arena(*FAST, 3, out=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_league_says_how_many_games_share_its_seats_evenly():
    names = ["random", "greedy", "heuristic"]
    uneven, even = (run_arena(names, "1830", [], n, players=2, max_moves=5) for n in (8, 12))
    assert "a multiple of 6 games" in describe(uneven)
    assert "a multiple of" not in describe(even)


def test_a_name_is_no_formula_in_a_table(tmp_path):
    write_table(tmp_path / "t.csv", ["name", "gain"], [["=1+1", -2], ['a,"b"', None]])
    assert (tmp_path / "t.csv").read_text() == 'name,gain\n\'=1+1,-2\n"a,""b""",\n'


def test_results_and_an_early_stop_depend_on_the_seed_and_not_on_the_workers():
    one, two = (run_arena(*FAST, 3_000, 0, workers, until_decided=True) for workers in (1, 2))
    assert timeless(one) == timeless(two)
    assert one["agents"] != run_arena(*FAST, one["games"], seed=1)["agents"]
    assert one["comparison"]["verdict"] == "better"
    assert 9 <= one["games"] <= 60
    assert one["comparison"]["interval"][0] >= 0
    worse = run_arena(FAST[0][::-1], *FAST[1:], 3_000, until_decided=True)
    assert worse["comparison"]["verdict"] == "worse"


def test_a_league_rates_its_agents():
    names = ["random", "heuristic", "heuristic[vary=1]", "heuristic[vary=2]"]
    rows = run_arena(names, "mergers", [], 48, players=3)["agents"]
    assert [row["games"] for row in rows] == [36] * 4
    assert sum(row["rating"] for row in rows) == pytest.approx(0, abs=1e-6)
    assert all(rows[0]["rating_interval"][1] < row["rating_interval"][0] for row in rows[1:])


def test_repeats_of_one_game_count_once():
    tournament = Tournament(tuple("abc"), "mergers", (), 0)
    makers = [lambda _: gym18xx.load_agent("random", 7)] * 3  # they ignore their seeds
    outcomes = [play_game(tournament, makers, number) for number in range(120)]
    result = summarise(tournament, outcomes, 120)
    assert result["effective_games"] == 1
    for row in result["agents"] + result["seats"]:
        assert row["interval"][1] - row["interval"][0] > 0.75
        assert row["worth_interval"] is None


def test_memory_does_not_grow_with_the_games():
    tournament = Tournament(tuple("ab"), "1830", (), 0)
    held = []

    def outcomes():
        for number in range(4_000):
            if number in (2_200, 3_999):
                held.append(tracemalloc.get_traced_memory()[0])
            yield Outcome(number, [0, 1], [1, 2], [None] * 2, "", str(number), [1, 1], [0.0, 0.0])

    tracemalloc.start()
    try:
        summarise(tournament, outcomes(), 4_000)
    finally:
        tracemalloc.stop()
    assert held[1] - held[0] < 30_000


def test_a_failure_of_one_of_our_agents_stops_the_run_and_names_it():
    class Failing:
        def choose(self, game):
            raise KeyError("oops")

    tournament = Tournament(("random", "ours"), "1830", (), 0)
    with pytest.raises(gym18xx.InputError, match=r"'ours' failed in game 3: KeyError\('oops'\)"):
        play_game(tournament, [agent_maker("random"), lambda _: Failing()], 2)


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        (["random"] * 3, {"players": 2}, "each is named once"),
        (["random", "greedy", "heuristic"], {"players": 2}, "at least 6 games"),
        (["random"] * 65, {"players": 2}, "at most 64 agents"),
        (["random"] * 2, {"records": True}, "Add --out"),
        (["random"] * 2, {"move_seconds": float("nan")}, "move_seconds must be above 0"),
        (["random"] * 2, {"out": Path(__file__)}, "Cannot write"),
        (["random", "heuristic[bond=false]"], {}, "Did you mean 'bonds'"),
    ],
)
def test_bad_input_is_refused(names, options, message):
    with pytest.raises(gym18xx.InputError, match=message):
        run_arena(names, "1830", [], 4, **options)
