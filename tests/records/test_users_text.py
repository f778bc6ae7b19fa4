"""Text from a user's file is escaped and cut short in every message and rendering."""

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from gym18xx.training.config import TrainingConfig
from gym18xx.training.config_files import read_config
from playing import played
from sample_records import ANN, act, bid, record

FORGED = "A\x1b[2J\nforged\u202e" + "x" * 100_000
STRANGER = act("pass", ANN) | {"entity": "C"}


def assert_harmless(text):
    assert text.isprintable()
    assert len(text) < 1_000


@pytest.mark.parametrize(
    "source",
    [
        record(STRANGER, players=[{"name": FORGED}, {"name": "B"}]),
        record(STRANGER, players=[{"id": FORGED}, {"name": "B"}]),
        record(STRANGER, players=[{"name": FORGED}, {"name": "C"}]),
        record(players=[{"name": FORGED}] * 2),
        record(title=FORGED),
        record(settings={"optional_rules": [FORGED]}),
        record(act(FORGED, ANN)),
        record(bid(ANN, FORGED, 20) | {"id": FORGED}),
        record(act("undo", ANN, action_id=FORGED)),
    ],
    ids=range(9),
)
def test_an_error_about_a_record(source):
    with pytest.raises(gym18xx.RecordError) as caught:
        gym18xx.load_record(source)
    assert_harmless(str(caught.value))


@pytest.mark.parametrize("title", TITLES)
def test_the_text_of_a_position(title):
    source = played(title, moves=30).to_record()
    for player in source["players"]:
        player["name"] = FORGED
    text = str(gym18xx.load_record(source))
    assert "A\\x1b[2J\\nforged" in text
    for line in text.split("\n"):
        assert_harmless(line)


@pytest.mark.parametrize("line", ['"{}" = 1', 'title = "{}"', '["{0}"]\n["{0}"]'])
def test_an_error_about_a_config(tmp_path, line):
    (tmp_path / "config.toml").write_text(line.format("A\\u001b[2J\\nforged" + "x" * 10_000))
    with pytest.raises(gym18xx.InputError) as caught:
        read_config(tmp_path / "config.toml", TrainingConfig)
    assert_harmless(str(caught.value))


def test_any_other_message_is_one_bounded_line():
    message = str(gym18xx.InputError(f"A library says: {FORGED}"))
    assert message.isprintable()
    assert len(message) == 3_000
