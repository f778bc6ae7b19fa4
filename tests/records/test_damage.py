"""However a record is damaged, it either loads as a sound game or raises RecordError."""

import copy
import random

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from playing import played, position_of, richest_setting

JUNK = [
    None,
    True,
    -1,
    0,
    1,
    10,
    999,
    2**63,
    10**5000,
    1.5,
    float("nan"),
    float("inf"),
    "",
    " ",
    "x",
    "²",
    "\ud800",
    "0",
    [],
    [[]],
    [None],
    {},
    {"type": "pass"},
]
TRIES = 100


def slots(value):
    """Yield (container, key) for each value inside."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def damaged(record, by_type, dice):
    """Cut the record after an action of a random type, and change one value in it or the header."""
    last = dice.choice(dice.choice(list(by_type.values())))
    header = copy.deepcopy({key: value for key, value in record.items() if key != "actions"})
    for part in header.values():
        if isinstance(part, dict) and "offers" in part:
            part["offers"] = [offer for offer in part["offers"] if offer["after"] <= last]
    action = copy.deepcopy(record["actions"][last])
    if dice.random() < 0.2:  # a well-formed action at the wrong time
        stray = record["actions"][dice.choice(dice.choice(list(by_type.values())))]
        action = stray | {key: action[key] for key in dice.choice([(), ("entity", "entity_type")])}
    else:
        container, key = dice.choice(list(slots(header if dice.random() < 0.2 else action)))
        others = [other[key] for other in record["actions"] if key in other]
        if dice.random() < 0.1:
            del container[key]
        else:
            container[key] = dice.choice(others if others and dice.random() < 0.5 else JUNK)
    return header | {"actions": [*record["actions"][:last], action]}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("title", TITLES)
def test_a_damaged_record_raises_only_record_error(title, seed):
    record = played(**richest_setting(title), seed=seed).to_record()
    by_type, dice, refused = {}, random.Random(seed), 0
    for place, action in enumerate(record["actions"]):
        places = by_type.setdefault((action["type"], action["entity_type"]), [])
        if len(places) < 3:
            places.append(place)
    for _ in range(TRIES):
        try:
            game = gym18xx.load_record(damaged(record, by_type, dice))
        except gym18xx.RecordError:
            refused += 1
        else:
            assert position_of(gym18xx.load_record(game.to_record())) == position_of(game)
    assert refused > TRIES / 2
