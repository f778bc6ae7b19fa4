"""Random games in every setting end by the rules, with no empty mask and no money made or lost.

GYM18XX_GAMES is the number of games in all. It is rounded up to one of each kind in each setting.
"""

import math
import os
import random
import zlib

import pytest

import gym18xx
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.game import match_of
from playing import EVERY_SETTING

GAMES = int(os.environ.get("GYM18XX_GAMES") or 240)
SEEDS = math.ceil(GAMES / (2 * len(EVERY_SETTING)))

pytestmark = pytest.mark.parametrize(("title", "players", "variants"), EVERY_SETTING)


def seeds(*setting):
    """Give each setting its own seeds, or its variants would all open with the same auctions."""
    first = zlib.crc32(repr(setting).encode())
    return range(first, first + SEEDS)


def accounts(state):
    if isinstance(state, Position):
        return [state.cash[BANK], *state.cash[:BANK], *state.cash[BANK + 1 :]]
    return [state.rail.bank, *state.rail.cash, *state.rail.treasury]


def check_money(state, total, seed):
    cash = accounts(state)
    assert sum(cash) == total, f"seed {seed}"
    assert min(cash[1:]) >= 0, f"seed {seed}"


def test_the_random_agent_finishes_its_games(title, players, variants):
    for seed in seeds(title, players, variants):
        game = gym18xx.Game(title, players, variants, seed)
        agent, state = gym18xx.load_agent("random", seed), match_of(game).state
        total = sum(accounts(state))
        while not game.finished:
            game.play(agent.choose(game))
            check_money(state, total, seed)
        assert game.end_reason != "move_cap", f"seed {seed}"


def test_random_masked_actions_finish_their_games(title, players, variants):
    """This play proposes and accepts deals. It takes forced actions singly, to see every move."""
    encoding = find_encoding(title)
    accepted = 0
    accept = encoding.action_names.index("accept") if "deals" in variants else None
    for seed in seeds(title, players, variants):
        match = match_of(gym18xx.Game(title, players, variants, seed))
        chooser, draw = Chooser(encoding, match), random.Random(seed).random
        state, options = match.state, chooser.options
        total = sum(accounts(state))
        while not state.finished:
            assert options.count, f"seed {seed}"
            action = options.items[int(draw() * options.count)]
            chooser.take(action)
            accepted += action == accept
            check_money(state, total, seed)
        assert state.end_reason != "move_cap", f"seed {seed}"
    assert bool(accepted) == ("deals" in variants)
