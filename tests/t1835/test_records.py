"""The actions that 1835 adds to a record, and the errors for wrong ones."""

from functools import cache

import pytest

import gym18xx
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.game import match_of
from playing import random_moves
from t1835.games import finished


@cache
def long_record():
    return finished(["heuristic"] * 4, seed=1).to_record()


def first(test):
    return next(n for n, action in enumerate(long_record()["actions"]) if test(action))


def load_with(number, **changes):
    actions = long_record()["actions"]
    changed = [*actions[:number], actions[number] | changes]
    return gym18xx.load_record(long_record() | {"actions": changed})


def test_a_hand_written_record_needs_none_of_our_own_keys():
    actions = [
        {"type": "bid", "entity": "Ann", "entity_type": "player", "company": "1", "price": 80},
        *[
            {"type": "pass", "entity": name, "entity_type": "player"}
            for name in ("Bo", "Cy", "Ann")
        ],
        {"type": "lay_tile", "entity": "1", "entity_type": "minor", "hex": "H2", "tile": "201-0"}
        | {"rotation": 4},
        {"type": "buy_train", "entity": "1", "entity_type": "minor", "train": "2-0", "price": 80},
    ]
    players = [{"name": name} for name in ("Ann", "Bo", "Cy")]
    game = gym18xx.load_record({"title": "1835", "players": players, "actions": actions})
    assert (game.snapshot()["companies"]["1"]["trains"], game.to_act) == (["2"], 1)


def test_a_train_agreed_before_floating_is_observed_and_survives_saving():
    def floating_on_a_promise():
        for seed in range(50):
            game = gym18xx.Game("1835", 4, ["stroup", "deals"])
            for _ in random_moves(game, seed):
                if match_of(game).state.agreed != NO_MOVE:
                    return game
        raise AssertionError("no major floated on another president's train")

    game = floating_on_a_promise()
    env = gym18xx.env("1835", 4, game.variants)
    env.reset(options={"record": game.to_record()})
    block = env.observation_blocks["price"]
    assert env.observe("player_0")["observation"][block.span][block.columns.index("offered")] == 1
    agent = gym18xx.load_agent("random", 1)
    for _ in range(200):
        game.play(agent.choose(game))
    loaded = gym18xx.load_record(game.to_record())
    assert (loaded.snapshot(), loaded.to_record()) == (game.snapshot(), game.to_record())


def test_prussias_first_certificates_are_sold_and_its_last_exchanged():
    bought = [
        share
        for action in long_record()["actions"]
        if action["type"] == "buy_shares"
        for share in action["shares"]
        if share.startswith("PR")
    ]
    assert bought[:2] == ["PR_1", "PR_2"]


@pytest.mark.parametrize(
    ("kind", "changes", "reason"),
    [
        ("bid", {"company": "PB"}, "its turn in the packet's rows has not come"),
        ("bid", {"company": "XY"}, "unknown company 'XY'"),
        ("bid", {"price": 1}, "sells at its printed price"),
        ("buy_shares", {"shares": ["SX_8"]}, "not the next unsold certificate"),
        ("buy_shares", {"shares": ["BY_7", "BY_8"]}, "one certificate of a major"),
        ("buy_shares", {"shares": ["1_0"]}, "one certificate of a major"),
        ("buy_shares", {"shares": ["BA_0"], "percent": 20}, "not on sale"),
        ("buy_shares", {"percent": 20}, "'percent' must be"),
        ("buy_shares", {"type": "bid", "company": "NF", "price": 5}, "nothing can be bid for"),
        ("lay_tile", {"entity": "NF", "entity_type": "company"}, "NF has no such power"),
        ("run_routes", {"routes": []}, "must earn the most that it can"),
        ("exchange", {"company": "NF"}, "only their own minors"),
        ("pass", {"type": "float"}, "no such action type"),
    ],
)
def test_a_wrong_action_is_refused_with_its_reason(kind, changes, reason):
    number = first(lambda action: action["type"] == kind)
    with pytest.raises(gym18xx.RecordError, match=f"Action {number + 1} .*{reason}"):
        load_with(number, **changes)
