"""Seeded random play, and the settings to play in, for every title in the catalog."""

import random
from functools import cache
from itertools import islice

import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES

MOST_SETS = 16


def setting(title, players, variants):
    return pytest.param(title, players, variants, id="-".join([title, f"{players}p", *variants]))


@cache
def variant_sets(title, players):
    """Return the sets of the title's variants that do not clash, the largest last.

    Of very many, it keeps a seeded sample. Such a title's own tests play each variant alone.
    """
    names, sets = list(TITLES[title].variants), [()]
    for name in names:
        sets += [(*old, name) for old in sets if go_together(title, players, (*old, name))]
    sets.reverse()
    sets.sort(key=len)
    if len(sets) > MOST_SETS:
        sample = random.Random(players).sample(sets[1:-1], 3)
        return [sets[0], *sample, sets[-1]]
    return sets


def go_together(title, players, variants):
    try:
        gym18xx.Game(title, players, variants)
    except gym18xx.InputError:
        return False
    return True


def usual_players(title):
    counts = TITLES[title].players
    return 4 if 4 in counts else counts[-1]


def richest_setting(title):
    """Return the arguments for a usual table with as many variants as go together."""
    players = usual_players(title)
    return {"title": title, "players": players, "variants": variant_sets(title, players)[-1]}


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


def site_state(game):
    """Return the part of a snapshot that 18xx.games' traces have."""
    snapshot = game.snapshot()
    return {
        key: snapshot[key] for key in ("phase", "bank", "priority", "players", "companies", "tiles")
    }
