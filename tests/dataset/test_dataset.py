"""A dataset holds exactly what the environment showed, and its games replay."""

import gc
import io
import json
import resource
import shutil
import subprocess
import sys
import time
import tracemalloc
from contextlib import redirect_stderr
from pathlib import Path

import minari
import numpy as np
import pytest
from typer.testing import CliRunner

import gym18xx
from gym18xx.cli import app
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.settings import check_settings
from gym18xx.training.dataset import Dataset
from gym18xx.training.dataset.games import BotGames
from gym18xx.training.dataset.writing import write_dataset
from playing import usual_players
from shared_files import shared_files

TRANSCRIPT = Path(__file__).parents[1] / "records" / "transcripts" / "short-1830.txt"


def run(*words):
    result = CliRunner().invoke(app, ["dataset", *map(str, words)], catch_exceptions=False)
    return json.loads(result.stdout) if "--json" in words else result.stdout


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("dataset") / "bots"
    write_dataset(["greedy", "random", "heuristic"], out, games=7, seed=3)
    return out


@pytest.mark.parametrize(("title", "version"), [*((title, 0) for title in TITLES), ("1830", 1)])
def test_the_actions_replay_in_the_environment_with_its_observations(title, version, tmp_path):
    players, variants = usual_players(title), ["deals"] * ("deals" in TITLES[title].variants)
    write_dataset(["heuristic", "random"], tmp_path, title, players, variants, 1, version=version)
    (game,) = Dataset(tmp_path)
    env = gym18xx.env(title, players=players, variants=variants, version=version)
    env.reset(seed=game.facts.seed)
    assert len(game.decisions.actions) > 20
    for observation, mask, action, seat, _ in zip(*game.decisions, strict=True):
        seen = env.last()[0]
        assert env.agent_selection == f"player_{seat}"
        assert np.array_equal(seen["observation"], observation)
        assert np.array_equal(seen["action_mask"], mask)
        env.step(action)
    assert env.unwrapped.game.finished
    assert env.unwrapped.game.scores() == game.facts.scores == game.replay().scores()


def test_agents_move_round_the_table_and_outcomes_mark_the_winner(folder):
    dataset = Dataset(folder)
    assert (len(dataset), dataset.manifest.is_complete) == (7, True)
    assert len(dataset.manifest.shards) > 1
    assert [game.facts.players.index("greedy") for game in dataset] == [0, 1, 2, 0, 1, 2, 0]
    assert sum(len(game.decisions.seats) for game in dataset) == dataset.manifest.decisions
    game = dataset[-1]
    assert np.array_equal(
        game.decisions.outcomes, game.decisions.seats == np.argmax(game.facts.scores)
    )


def test_batches_hold_each_decision_once(folder):
    def rows(parts):
        return [hash(b"".join(map(bytes, map(np.atleast_1d, r)))) for p in parts for r in zip(*p)]  # noqa: B905

    dataset = Dataset(folder)
    batches = list(dataset.batches(100, games=[1, 2, 6], mixed=2))
    assert {len(batch.actions) for batch in batches[:-1]} == {100}
    in_order = rows(dataset[number].decisions for number in (1, 2, 6))
    assert rows(batches) != in_order
    assert sorted(rows(batches)) == sorted(in_order)


def test_the_files_are_the_same_whatever_the_workers(folder, tmp_path):
    options = ["--games", 7, "--seed", 3, "--workers", 2, "--json"]
    result = run("greedy", "random", "heuristic", "--out", tmp_path, *options)
    assert (result["games"], result["decisions"]) == (7, Dataset(folder).manifest.decisions)
    assert contents(tmp_path) == contents(folder)


def test_a_dataset_of_format_1_still_reads_and_replays():
    (game,) = Dataset(Path(__file__).parent / "format-1")
    assert game.replay().scores() == [1165, 1523]
    assert game.replay().snapshot() == gym18xx.load_record(TRANSCRIPT).snapshot()
    env = gym18xx.env("1830", players=2, variants=game.facts.variants)
    env.reset(seed=0)
    for observation, _, action, _, _ in zip(*game.decisions, strict=True):
        assert np.array_equal(env.last()[0]["observation"], observation)
        env.step(action)


def test_a_folders_bad_files_are_listed_and_left_out(tmp_path):
    games = tmp_path / "games"
    (games / "more").mkdir(parents=True)
    gym18xx.Game("1889").save(games / "a-1889.json")
    gym18xx.Game("1830").save(games / "b-new.json")
    gym18xx.load_record(TRANSCRIPT).save(games / "c.json")
    shutil.copy(TRANSCRIPT, games / "more" / "d.TXT")
    (games / "e.txt").write_text(TRANSCRIPT.read_text().replace("Ann passes bidding", "Ann naps"))
    (games / "notes.md").write_text("not a game")
    shutil.copytree(games / "more", games / ".ipynb_checkpoints")
    result = run(games, games / "more", "--out", tmp_path / "out", "--workers", 1, "--json")
    reasons = {Path(row["file"]).name: row["reason"] for row in result["left_out"]}
    assert list(reasons) == ["a-1889.json", "e.txt"]
    assert "of 1889, not 1830" in reasons["a-1889.json"]
    assert "Line 17 ('Ann naps')" in reasons["e.txt"]
    new, record, transcript = Dataset(tmp_path / "out")
    assert (len(new.decisions.actions), new.facts.end_reason) == (0, None)
    assert transcript.facts.players == ["Ann", "Bob"]
    assert all(map(np.array_equal, record.decisions, transcript.decisions))
    assert write_dataset(games, str(tmp_path / "two"), players=2, games=1).games == 1
    with pytest.raises(gym18xx.InputError, match="Every file was left out"):
        write_dataset([str(games)], tmp_path / "none", title="1825")
    assert not (tmp_path / "none").exists()


@pytest.mark.reference
@pytest.mark.parametrize("path", shared_files("records/people-1830/*-0[237]-*.gz"))
def test_peoples_games_replay_to_their_results(path, tmp_path):
    write_dataset([str(path)], tmp_path)
    (game,) = Dataset(tmp_path)
    assert game.replay().scores() == gym18xx.load_record(path).scores()
    assert game.decisions.masks[np.arange(len(game.decisions.masks)), game.decisions.actions].all()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nobody"], "Unknown agent 'nobody'"),
        (["random", "--games", "0"], "games must be"),
        (["random", "--players", "9"], "players"),
        (["random", "--encoding", "7"], "Unknown version 7"),
        (["random", "--minari", "no id"], "no id of Minari"),
        (["random", TRANSCRIPT], "Write a dataset of each"),
        ([TRANSCRIPT, "--variant", "bonds"], "has its own variants"),
        ([Path(__file__).parents[2] / "src" / "gym18xx" / "cli"], "no file that ends in"),
    ],
)
def test_bad_arguments_leave_nothing(words, cause, tmp_path):
    with pytest.raises(gym18xx.InputError, match=cause):
        run(*words, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_nothing_is_overwritten(folder):
    before = contents(folder)
    for out, cause in [(folder, "is not empty"), (folder / "scales.npy", "Not a directory")]:
        with pytest.raises(gym18xx.InputError, match=cause):
            run("random", "--out", out)
    assert contents(folder) == before


@pytest.mark.parametrize(("most_bytes", "kept"), [(5_000, 0), (50_000, 0), (200_000, 1)])
def test_a_full_disk_is_named_and_leaves_a_dataset_or_a_free_folder(most_bytes, kept, tmp_path):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, before[1]))
    try:  # pytest's own standard error is a file
        with redirect_stderr(io.StringIO()), pytest.raises(gym18xx.InputError, match="too large"):
            write_dataset("greedy", tmp_path, games=30)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    if kept:
        assert Dataset(tmp_path)[-1].replay().finished
    else:
        assert list(tmp_path.iterdir()) == []


def test_a_killed_run_leaves_a_dataset(tmp_path):
    words = ["dataset", "greedy", "--games", "100000", "--workers", "1", "--out", str(tmp_path)]
    with subprocess.Popen([sys.executable, "-m", "gym18xx", *words]) as process:
        while not (tmp_path / "dataset.json").exists() and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    dataset = Dataset(tmp_path)
    assert not dataset.manifest.is_complete
    assert dataset[-1].replay().finished


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("dataset.json", lambda data: data.replace(b'"format": 1', b'"format": 2'), "newer"),
        ("dataset.json", lambda data: b"[]", "damaged"),
        ("shard-00000/masks.npy", lambda data: data[:500], "damaged"),
        ("shard-00000/games.json", lambda data: data.replace(b"spans", b"x"), "damaged"),
        ("shard-00000/moves.npy", lambda data: data[:128] + b"\x7f" * (len(data) - 128), "move"),
    ],
)
def test_damage_is_named(folder, name, damage, cause, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / name).write_bytes(damage((copy / name).read_bytes()))
    with pytest.raises(gym18xx.InputError, match=cause):
        Dataset(copy)[0].replay()


def test_minari_loads_the_export(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    options = ["--games", 2, "--players", 3, "--workers", 1, "--out", tmp_path / "bots"]
    run("greedy", "random", *options, "--minari", "ours/first-v0")
    run(tmp_path / "bots", "--minari", "second-v0")
    with pytest.raises(gym18xx.InputError, match="already"):
        run(tmp_path / "bots", "--minari", "second-v0")
    assert set(minari.list_local_datasets()) == {"ours/first-v0", "second-v0"}
    ours, theirs = Dataset(tmp_path / "bots"), minari.load_dataset("ours/first-v0")
    assert (theirs.total_episodes, theirs.total_steps) == (6, ours.manifest.decisions)
    game, episode = ours[1], theirs[5]
    rows = game.decisions.seats == 2
    assert np.array_equal(episode.observations[:-1], game.decisions.observations[rows])
    assert np.array_equal(episode.infos["action_mask"][:-1], game.decisions.masks[rows])
    assert np.array_equal(episode.actions, game.decisions.actions[rows])
    env = gym18xx.env("1830", players=3)
    env.reset(seed=game.facts.seed)
    for action in game.decisions.actions:
        env.step(action)
    assert np.array_equal(episode.observations[-1], env.observe("player_2")["observation"])
    assert episode.observations[-1] in theirs.observation_space
    assert episode.rewards.tolist() == [0] * (len(episode) - 1) + [env.rewards["player_2"]]
    assert episode.terminations.tolist() == [False] * (len(episode) - 1) + [True]


def test_a_game_that_is_written_leaves_nothing_in_memory():
    play = BotGames(check_settings("1830", 4, (), 0, "win", 0.0, 10), ("random",), 0)
    play(0)
    tracemalloc.start()
    for number in range(100):
        play(number)
    gc.collect()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 100_000
