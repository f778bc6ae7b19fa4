"""Every legal move, at every legal price, is a sequence of masked actions."""

import random

import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.game import match_of
from gym18xx.envs.move import listed_move
from playing import random_moves, richest_setting


def reachable_moves(game):
    """Follow every open action until it completes a move."""
    match, encoding, found, drafts = match_of(game), find_encoding(game.title), set(), [[]]
    while drafts:
        draft, trial = drafts.pop(), match.copy()
        chooser = Chooser(encoding, trial)
        for action in draft:
            chooser.take(action)
        if trial.history.count > match.history.count:
            found.add(listed_move(match, trial.history.items[match.history.count]))
        else:
            assert chooser.options.count
            drafts += [[*draft, action] for action in chooser.options.to_list()]
    return found


def at_every_price(move):
    if move.price_range is None:
        return [move]
    lowest, highest = move.price_range
    return [move.at(price) for price in range(lowest, highest + 1, move.price_step)]


@pytest.mark.parametrize("title", TITLES)
def test_the_actions_reach_exactly_the_legal_moves_at_every_price(title):
    game, seen = gym18xx.Game(**richest_setting(title)), set()
    for _ in random_moves(game, 2):
        kinds = frozenset(move.kind for move in game.legal_moves())
        if kinds not in seen:
            seen.add(kinds)
            legal = {each for move in game.legal_moves() for each in at_every_price(move)}
            assert reachable_moves(game) == legal
    assert len(seen) > 5


def test_prices_of_four_digits_can_be_spelled():
    game = gym18xx.Game("1830", 2)
    assert {move.price for move in reachable_moves(game) if "BO" in str(move)} == set(
        range(225, 1201)
    )


@pytest.mark.parametrize("title", TITLES)
def test_stepping_the_actions_for_a_move_plays_that_move(title):
    env, dice = gym18xx.env(**richest_setting(title)), random.Random(0)
    env.reset()
    while not env.game.finished:
        move = dice.choice(at_every_price(dice.choice(env.game.legal_moves())))
        expected = env.game.clone()
        expected.play(move)
        for action in env.actions_for(move):
            env.step(np.int32(action))
        while expected.moves_played < env.game.moves_played:
            (forced,) = expected.legal_moves()
            expected.play(forced)
        assert (env.game.snapshot(), env.game.to_act) == (expected.snapshot(), expected.to_act)


def test_actions_for_continues_a_half_made_move_and_refuses_another():
    env = gym18xx.env("1830")
    env.reset()
    passing, *_, bid = env.game.legal_moves()
    first, *rest = env.actions_for(bid.at(333))
    env.step(first)
    assert env.actions_for(bid.at(333)) == rest
    with pytest.raises(gym18xx.IllegalMoveError, match="half made"):
        env.actions_for(passing)
