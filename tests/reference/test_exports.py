"""Raw exports of 18xx.games, with their undos and programmed actions."""

import json

import pytest

import gym18xx
from gym18xx.envs.titles.catalog import TITLES
from playing import position_of
from shared_files import shared_files

pytestmark = [
    pytest.mark.reference,
    pytest.mark.parametrize("path", shared_files("records/18xx-games/*.json")),
]


@pytest.fixture
def export(path):
    record = json.loads(path.read_bytes())
    if record["title"] not in TITLES:
        pytest.skip(f"{record['title']} is not among the titles")
    return record


def test_an_export_replays_to_its_exact_result(path, export):
    game = gym18xx.load_record(path)
    assert game.finished == (export["status"] == "finished")
    if game.finished:
        keys = [str(player.get("id", player.get("name"))) for player in export["players"]]
        assert dict(zip(keys, game.scores(), strict=True)) == export["result"]


def test_an_export_is_saved_and_loaded_again_unchanged(path, export, tmp_path):
    game = gym18xx.load_record(path)
    game.save(tmp_path / "saved.json")
    again = gym18xx.load_record(tmp_path / "saved.json")
    assert position_of(again) == position_of(game)
    assert again.to_record() == game.to_record()
    assert [p["name"] for p in again.to_record()["players"]] == [
        p["name"] for p in export["players"]
    ]


def test_a_game_played_on_from_the_middle_of_an_export_is_saved_whole(path, export):
    standing = len(gym18xx.load_record(path).to_record()["actions"])
    game, agent = gym18xx.load_record(path, standing // 2), gym18xx.load_agent("random")
    for _ in range(200):
        if not game.finished:
            game.play(agent.choose(game))
    assert position_of(gym18xx.load_record(game.to_record())) == position_of(game)
