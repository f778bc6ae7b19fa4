"""Any data that the checks let through must play, whatever mix of rules it has."""

import json
import os
import random
import tomllib
from pathlib import Path

import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES

SEEDS = int(os.environ.get("GYM18XX_GAMES", "24"))


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {inline(v)}" for k, v in value.items()) + "}"
    return (
        "[" + ", ".join(map(inline, value)) + "]" if isinstance(value, list) else json.dumps(value)
    )


def with_random_rules(data, hexes, dice):
    data["track"] = dice.choice(["permissive", "semi-restrictive"])
    data["home_tokens"] = dice.choice(["turn", "round"])
    data["float_percent"] = dice.choice([40, 50, 60])
    data["pool_limit"] = dice.choice([20, 50, 100])
    data["holding_limit"] = dice.choice([50, 60, 100])
    data["auction"] = {
        "multiple": dice.choice([1, 5]),
        "commits": dice.choice(["every bid", "highest bid"]),
    }
    data["stock_round"] = {
        "order": dice.choice(["sell buy sell", "sell buy", "sell buy or buy sell"]),
        **{key: dice.random() < 0.5 for key in ("one_sale", "private_trades")},
    }
    *early, last = data["trains"].values()
    for train in early:
        train |= {"count": dice.randint(1, 6), "exported": dice.random() < 0.3}
        train["extra_towns"] = dice.choice([0, 0, 2])
    last |= dice.choice([{}, {"stops": 7}])
    for phase in data["phases"].values():
        phase["train_limit"] = dice.randint(1, 4)
        if dice.random() < 0.2:
            phase.pop("rusts", None)
    for company in data["companies"].values():
        company["certificates"] = dice.choice([[20] + [10] * 8, [30] + [10] * 7])
    for private in data["privates"].values():
        if private.get("brings", [0, 10])[1] > 10:
            for name, company in data["companies"].items():
                if private["brings"][0] in (name, "drawn"):
                    company["certificates"] = [20] + [10] * 8
        if dice.random() < 0.5:
            private.pop("lay", None)
            private.pop("exchange", None)
            use = dice.choice(["extra", "instead", "player", "seller"])
            lay = {"use": use, "hexes": dice.sample(hexes, dice.randint(1, 3)), "free": True}
            exchange = {"company": dice.choice(list(data["companies"]))}
            private |= dice.choice([{"lay": lay}, {"lay": lay}, {"exchange": exchange}])
            private |= dice.choice([{}, {"lasting_revenue": 40}])


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_data_plays_to_the_end_and_replays(seed):
    dice, base = random.Random(seed), ["1830", "1889", "18chesapeake"][seed % 3]
    folder = TITLES[base].folder
    data = tomllib.loads((folder.path / "title.toml").read_text())
    with_random_rules(
        data, list(folder.table("map.toml")["white"] | folder.table("map.toml")["yellow"]), dice
    )
    Path("mix").mkdir()
    Path("mix/title.toml").write_text("\n".join(f"{k} = {inline(v)}" for k, v in data.items()))
    players = dice.randint(2, 6)
    variants = [name for name in data["variants"] if dice.random() < 0.5]
    env = gym18xx.env("mix", players, variants, version=seed % 2, max_moves=900)
    env.reset(seed=seed)
    bots = [gym18xx.load_agent(name, seed) for name in ("heuristic", "greedy", "dumper-v1")]
    while not env.game.finished:
        moves, plan = env.game.moves_played, []
        if dice.random() < 0.8:
            plan = env.actions_for(bots[env.game.to_act % 3].choose(env.game))
        while env.game.moves_played == moves:
            mask = env.last()[0]["action_mask"]
            env.step(plan.pop(0) if plan else dice.choice(np.flatnonzero(mask)))
    assert gym18xx.load_record(env.game.to_record()).snapshot() == env.game.snapshot()
    assert "Won by" in str(env.game)
