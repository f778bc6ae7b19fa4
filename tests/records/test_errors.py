"""A bad record's error gives the action's number, the value at fault and what would work."""

import pytest

from gym18xx import RecordError, load_record, replay
from playing import position_of
from sample_records import ANN, AUCTION, BEFORE_THE_RUN, BOB, act, record, run

ACTIONS = [*BEFORE_THE_RUN, run(), act("dividend", "B&O", kind="payout")]


def error_of(source, upto=None):
    with pytest.raises(RecordError) as caught:
        load_record(source, upto)
    return str(caught.value)


@pytest.mark.parametrize(
    ("number", "change", "shown"),
    [
        (1, {"type": "merge"}, ["'merge'", "buy_shares"]),
        (1, {"type": "issue_bonds"}, ["'issue_bonds'"]),
        (1, {"type": None}, ["'type' is missing"]),
        (1, {"entity": BOB}, ["82", "1627"]),
        (1, {"entity": 5}, ["'5'", "1627, 82, 117"]),
        (1, {"entity_type": "bank"}, ["'bank'", "player"]),
        (2, {"company": "XX"}, ["'XX'", "SV, CS"]),
        (2, {"price": 41}, ["41", "$40"]),
        (2, {"price": -40}, ["-40"]),
        (2, {"price": 40.5}, ["40.5"]),
        (2, {"price": True}, ["True"]),
        (2, {"price": 10**30}, [str(10**30)]),
        (2, {"price": None}, ["'price' is missing"]),
        (7, {"share_price": "68,5,6"}, ["'68,5,6'", "67,5,6"]),
        (8, {"shares": ["B&O_9"]}, ["B&O_9"]),
        (8, {"shares": ["B&O_1", "B&O_2"]}, ["B&O_2"]),
        (8, {"shares": "B&O_1"}, ["'B&O_1'", "list"]),
        (8, {"percent": 20}, ["20"]),
        (9, {"shares": ["B&O_8"]}, ["B&O_8"]),
        (17, {"hex": "Z99"}, ["'Z99'"]),
        (17, {"hex": "H14"}, ["H14", "reaches"]),
        (17, {"tile": "9-7"}, ["'9-7'", "9-6"]),
        (17, {"tile": "999-0"}, ["'999-0'"]),
        (17, {"rotation": 6}, ["6", "0 to 5"]),
        (18, {"price": 79}, ["79", "$80"]),
        (18, {"train": "3-0", "price": 180}, ["3-0", "in order"]),
        (18, {"train": "2-6"}, ["'2-6'"]),
        (18, {"type": "bankrupt"}, ["owes nothing"]),
        (25, run(hexes=["I15", "J14"]), ["I15-J14"]),
        (25, {"routes": run()["routes"] * 2}, ["'2-1'", "two routes"]),
        (26, {"kind": "half"}, ["'half'", "payout"]),
    ],
)
def test_a_bad_action_is_named_with_its_value(number, change, shown):
    actions = ACTIONS.copy()
    actions[number - 1] = actions[number - 1] | change
    message = error_of(record(*actions))
    assert message.removeprefix("Bad record: ").startswith(
        (f"Action {number} ", f"Action {number}:")
    )
    assert [part for part in shown if part not in message] == []


def test_an_action_is_named_by_its_own_id_and_an_auto_action_by_its_parents():
    assert error_of(record(AUCTION[0], AUCTION[2] | {"id": 40})).startswith("Action 40 ")
    parent = AUCTION[0] | {"auto_actions": [AUCTION[1], AUCTION[1]]}
    assert error_of(record(parent)).startswith("Action 1, auto action 2 ")


def test_no_action_follows_the_end():
    assert "over" in error_of(record(act("end_game", ANN), AUCTION[0]))


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({"title": "1846"}, ["'1846'", "1830"]),
        ({"title": None}, ["'title' is missing"]),
        ({"players": [{"name": "Ann"}]}, ["2 to 6", "not 1"]),
        ({"players": [{"name": "Ann"}] * 2}, ["'Ann'", "of their own"]),
        ({"players": ["Ann", "Bob"]}, ["'Ann'", "object"]),
        ({"settings": {"optional_rules": ["optional_7_train"]}}, ["'optional_7_train'", "bonds"]),
        ({"gym18xx": {"format": 99}}, ["99", "update"]),
        ({"actions": {}}, ["'actions'", "list"]),
        ({"actions": [5]}, ["Action 1", "not 5"]),
        ({"actions": [{}] * 100_001}, ["100,001", "100,000"]),
        ({"actions": [AUCTION[0] | {"auto_actions": [{}] * 100_000}]}, ["Action 1", "limit"]),
    ],
)
def test_a_bad_header_or_list_of_actions_is_refused_with_the_cause(change, shown):
    message = error_of(record() | change)
    assert [part for part in shown if part not in message] == []


@pytest.mark.parametrize("source", [None, 5, [], b"{}"])
def test_a_record_is_a_path_or_a_dict(source):
    assert repr(source) in error_of(source)


@pytest.mark.parametrize("upto", [-1, 8, 2.5, "3", True])
def test_upto_lies_within_the_record(upto):
    assert f"from 0 to 7, not {upto!r}" in error_of(record(*AUCTION), upto)


def test_the_actions_before_a_bad_one_can_still_be_seen():
    broken = record(*AUCTION[:3], AUCTION[5])
    games = replay(broken)
    assert [next(games).moves_played for _ in range(3)] == [1, 2, 3]
    with pytest.raises(RecordError, match="Action 4 "):
        next(games)
    assert load_record(broken, 3).moves_played == 3


def test_a_huge_or_controlling_value_is_shown_short_and_escaped():
    message = error_of(record(AUCTION[0] | {"company": "\x1b[2J" * 100_000}))
    assert len(message) < 300
    assert "\x1b" not in message


@pytest.mark.parametrize(
    "extra",
    [
        {"settings": None},
        {"settings": {"optional_rules": None, "seed": "x"}},
        {"result": "{}"},
        {"title": 1830},
        {"user": [1]},
    ],
)
def test_the_looseness_of_real_exports_is_accepted(extra):
    noisy = [
        action | {"user": None, "created_at": "today", "auto_actions": []} for action in ACTIONS
    ]
    assert position_of(load_record(record(*noisy) | extra)) == position_of(
        load_record(record(*ACTIONS))
    )
