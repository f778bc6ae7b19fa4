"""Random games in every setting end by the rules, with no empty mask and no money made or lost.

GYM18XX_GAMES is the number of games in all. It is rounded up to one of each kind in each setting.
"""

import math
import os
import random
import zlib
from functools import partial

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


def random_masked_game(title, players, variants, seed):
    """Return the names of the actions. It takes forced ones singly, to see every move."""
    encoding, match = find_encoding(title), match_of(gym18xx.Game(title, players, variants, seed))
    chooser, draw = Chooser(encoding, match), random.Random(seed).random
    state, options, taken = match.state, chooser.options, set()
    total = sum(accounts(state))
    while not state.finished:
        assert options.count, f"seed {seed}"
        action = options.items[int(draw() * options.count)]
        chooser.take(action)
        taken.add(action)
        check_money(state, total, seed)
    assert state.end_reason != "move_cap", f"seed {seed}"
    return {encoding.action_names[action] for action in taken}


def test_random_masked_actions_finish_their_games(title, players, variants):
    """With deals it plays on until one is accepted, which takes two companies with trains."""
    play, first = (
        partial(random_masked_game, title, players, variants),
        seeds(title, players, variants),
    )
    accepted = "accept" in set().union(*map(play, first))
    if "deals" in variants:
        assert accepted or any("accept" in play(first.stop + more) for more in range(200))
    else:
        assert not accepted
