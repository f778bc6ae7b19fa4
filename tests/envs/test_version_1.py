"""Version 1 is version 0, and then facts that must agree with what the engine goes on to do."""

import random
import subprocess
import sys
from collections import Counter

import gymnasium
import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test

import gym18xx
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.game import match_of
from playing import richest_setting
from positions import A, B, C, Company
from positions.t1830 import stock_round


def read(env, name):
    """Return a block's whole numbers, by row and column."""
    block = find_encoding(env.game.title, 1).block(name)
    values = env.last()[0]["observation"][block.start : block.end].reshape(-1, block.width)
    numbers = np.rint(values * block.scales).astype(int).tolist()
    return {
        row: dict(zip(block.columns, own, strict=True))
        for row, own in zip(block.rows, numbers, strict=True)
    }


def operating(game):
    pos = match_of(game).state
    return pos.title.company_names[pos.operator] if pos.operator >= 0 else None


@pytest.mark.parametrize("title", TITLES)
def test_it_starts_with_version_0_and_a_batch_shows_the_same(title):
    old, new = (gym18xx.env(**richest_setting(title), version=version) for version in (0, 1))
    batch, dice = gym18xx.BatchEnv(**richest_setting(title), games=1, version=1), random.Random(0)
    assert old.action_names == new.action_names
    step = batch.reset(seed=0)
    for env in (old, new):
        env.reset(options={"record": batch.game(0).to_record()})
    while not old.game.finished:
        first, second = old.last()[0], new.last()[0]
        assert new.observation_space("player_0").contains(second)
        assert (second["observation"][: len(first["observation"])] == first["observation"]).all()
        assert (second["observation"] == step.observation[0]).all()
        action = dice.choice(np.flatnonzero(first["action_mask"]))
        step = batch.step([action])
        old.step(action)
        new.step(action)


@pytest.mark.parametrize("title", TITLES)
def test_its_ids_are_registered_and_version_0_stays_the_default(title):
    size = find_encoding(title, 1).observation_size
    assert gymnasium.make(f"gym18xx/{title}-v1").reset(seed=0)[0].shape == (size,)
    api_test(pettingzoo.make("aec", f"gym18xx/{title}-v1", max_moves=200), num_cycles=1_000)
    assert gym18xx.BatchEnv(title, 1).reset().observation.shape[1] < size


@pytest.mark.parametrize("title", TITLES)
def test_its_structure_gives_each_action_one_subject(title):
    encoding = find_encoding(title, 1)
    parts, companies = encoding.structure, encoding.block("companies").rows
    for name, company in zip(encoding.action_names, parts.company_of, strict=True):
        assert company < 0 or companies[company] in name.split(), name
    about = [pair for pair in zip(parts.company_of, parts.verb_of, strict=True) if pair[0] >= 0]
    assert len(set(about)) == len(about) > len(companies) / 2
    assert all(parts.company_of[action] < 0 for action in parts.site_actions)


def test_a_lay_or_a_token_changes_the_best_revenue_by_what_it_showed():
    env, checked = gym18xx.env("1830", 4, version=1), Counter()
    for seed in range(2):
        env.reset(seed=seed)
        bot = gym18xx.load_agent("heuristic", seed)
        while not env.game.finished:
            move, company = bot.choose(env.game), operating(env.game)
            before = read(env, "company outlook").get(company, {}).get("best revenue")
            trains = env.game.snapshot()["companies"].get(company, {}).get("trains")
            for action in env.actions_for(move):
                site = read(env, "sites").get(env.action_names[action])
                game = env.game.clone()
                env.step(action)
            if move.kind in ("lay_tile", "place_token") and trains and "D" not in trains:
                assert before == game.best_routes().revenue
                game.play(move)
                if operating(game) == company:
                    assert site["more revenue"] == game.best_routes().revenue - before, str(move)
                    checked[move.kind, site["more revenue"] > 0] += 1
    assert checked["lay_tile", True] > 20
    assert checked["lay_tile", False] > 5
    assert checked["place_token", True] + checked["place_token", False] > 5


def test_it_shows_who_would_owe_for_a_train_and_who_could_be_handed_the_debt():
    prr = Company("PRR", {C: 40, A: 20, B: 10}, cash=150)
    nyc = Company("NYC", {A: 30}, par=67)
    game = stock_round(prr, nyc, phase="5", cash={A: 100})
    env = gym18xx.env("1830", 3, version=1)
    env.reset()
    env._begin(game)
    seats, companies = read(env, "seat outlook"), read(env, "company outlook")
    assert [seats[row]["owed"] for row in ("+0", "+1", "+2")] == [0, 0, 450 - 150]
    assert seats["+0"]["owed if handed"] > 0 == seats["+1"]["owed if handed"]
    assert (companies["PRR"]["can be handed on"], companies["PRR"]["own to inherit"]) == (1, 1)
    own = companies["NYC"]
    assert (own["to float"], own["can float"], own["can float by selling"]) == (3, 0, 1)
    assert read(env, "outlook")[""]["lacking to float"] == 3 * 67 - 100


def test_version_0_is_not_called_out_of_date():
    script = (
        "import gym18xx, gymnasium, pettingzoo\n"
        "gymnasium.make('gym18xx/1830-v0'); pettingzoo.make('aec', 'gym18xx/1830-v0')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stderr == b""


def test_a_seats_rows_are_about_one_player_after_the_seats_have_changed():
    env, bot = gym18xx.env("1835", 5, ["indianapolis"], version=1), gym18xx.load_agent("random")
    env.reset(seed=1)
    while env.game.moves_played < 120:
        for action in env.actions_for(bot.choose(env.game)):
            env.step(action)
    assert match_of(env.game).state.seats_from(0) != [0, 1, 2, 3, 4]
    seen, blocks = env.last()[0]["observation"], env.observation_blocks

    def column(block, name):
        return seen[blocks[block].span].reshape(blocks[block].shape)[
            :5, blocks[block].columns.index(name)
        ]

    cash = (column("seats", "cash") * 500).round().clip(0, 300)
    assert (column("seat outlook", "low cash") * 150).round().tolist() == cash.tolist()
    assert (column("seat outlook", "after priority") == 0).tolist() == (
        column("seats", "priority") == 1
    ).tolist()
