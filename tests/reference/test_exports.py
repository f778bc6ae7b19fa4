"""Raw exports of 18xx.games, with their undos and programmed actions."""

import gzip
import json

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import position_of
from shared_files import shared_files

pytestmark = [
    pytest.mark.reference,
    pytest.mark.parametrize(
        "path",
        shared_files("records/18xx-games/*.json") + shared_files("records/people-1830/*.json.gz"),
    ),
]


def chat(record):
    return [action["message"] for action in record["actions"] if action["type"] == "message"]


@pytest.fixture
def export(path):
    data = path.read_bytes()
    record = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
    if record["title"] not in TITLES:
        pytest.skip(f"{record['title']} is not among the titles")
    return record


def test_an_export_replays_to_its_exact_result(export):
    game = gym18xx.load_record(export)
    assert game.finished == (export["status"] == "finished")
    if game.finished:
        keys = [str(player.get("id", player.get("name"))) for player in export["players"]]
        assert dict(zip(keys, game.scores(), strict=True)) == export["result"]


def test_an_export_is_saved_and_loaded_again_unchanged(export, tmp_path):
    game = gym18xx.load_record(export)
    game.save(tmp_path / "saved.json")
    again = gym18xx.load_record(tmp_path / "saved.json")
    assert position_of(again) == position_of(game)
    assert again.to_record() == game.to_record()
    saved = again.to_record()
    assert saved["players"] == export["players"]
    assert saved.keys() >= export.keys()
    assert chat(saved) == chat(export)


def test_a_game_played_on_from_the_middle_of_an_export_is_saved_whole(export):
    standing = sum(1 for _ in gym18xx.replay(export))
    game, agent = gym18xx.load_record(export, standing // 2), gym18xx.load_agent("random")
    for _ in range(200):
        if not game.finished:
            game.play(agent.choose(game))
    assert position_of(gym18xx.load_record(game.to_record())) == position_of(game)
