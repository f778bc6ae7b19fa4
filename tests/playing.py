"""Seeded random play, and the settings to play in, for every title in the catalog."""

import random
from itertools import combinations, islice

import numpy as np
import pytest

import gym18xx
from gym18xx.envs.titles.catalog import TITLES


def setting(title, players, variants):
    return pytest.param(title, players, variants, id="-".join([title, f"{players}p", *variants]))


def variant_sets(title, players):
    """Yield every set of the title's variants that do not clash."""
    names = list(TITLES[title].variants)
    for size in range(len(names) + 1):
        for variants in combinations(names, size):
            try:
                gym18xx.Game(title, players, variants)
            except gym18xx.InputError:
                continue
            yield variants


def usual_players(title):
    counts = TITLES[title].players
    return 4 if 4 in counts else counts[-1]


def richest_setting(title):
    """Return the arguments for a usual table with as many variants as go together."""
    players = usual_players(title)
    return {"title": title, "players": players, "variants": list(variant_sets(title, players))[-1]}


EVERY_SETTING = [
    setting(title, players, variants)
    for title, entry in TITLES.items()
    for players in entry.players
    for variants in variant_sets(title, players)
]


def random_moves(game, seed):
    """Yield each move just before playing it. It proposes, accepts and refuses deals.

    It draws the kind of move first and mostly pays little, so that rare kinds come up.
    """
    dice = random.Random(seed)
    while not game.finished:
        moves = game.legal_moves()
        kind = dice.choice(sorted({move.kind for move in moves}))
        if kind == "sell_shares" and dice.random() < 0.8:
            kind = dice.choice(moves).kind
        move = dice.choice([move for move in moves if move.kind == kind])
        if move.price_range:
            lowest, highest = move.price_range
            steps = round((highest - lowest) / move.price_step * dice.random() ** 6)
            move = move.at(lowest + steps * move.price_step)
        yield move
        game.play(move)


def played(title="1830", players=4, variants=(), seed=0, moves=None, **options):
    """Return a random game after that many moves, or at its end."""
    game = gym18xx.Game(title, players, variants, seed, **options)
    for _ in islice(random_moves(game, seed), None if moves is None else moves + 1):
        pass
    return game


def random_action(mask, dice):
    return int(dice.choice(np.flatnonzero(mask)))


def step_at_random(env, dice, steps):
    """Step an AEC environment that many times, or to the game's end."""
    for _ in range(steps):
        if env.game.finished:
            return
        env.step(random_action(env.observe(env.agent_selection)["action_mask"], dice))


def position_of(game):
    """Return all that tells two games' positions apart from outside."""
    moves = [(str(move), move.price_range) for move in game.legal_moves()]
    return game.snapshot(), game.to_act, moves, game.scores(), game.end_reason, game.moves_played
