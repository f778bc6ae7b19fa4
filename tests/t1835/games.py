"""Whole games of 1835 played by bots, and the settings that the tests sample."""

import os

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES

GAMES = int(os.environ.get("GYM18XX_GAMES") or 0)
SINGLES = [(), *[(name,) for name in TITLES["1835"].variants]]
TABLES = [
    (players, variants)
    for variants in SINGLES
    for players in range(3, 7 if variants == ("daybell",) else 8)
]
MIXES = [
    (5, ("ld_pays_30", "dagger", "vander_pluym", "stroup", "deals")),
    (4, ("clemens", "stroup")),
    (6, ("early_bayern", "equal_footing", "deals")),
]
# Each variant once, with the numbers of players taking turns.
SAMPLE = [(3 + number % 4, variants) for number, variants in enumerate(SINGLES)] + MIXES


def in_each(settings):
    cases = [pytest.param(p, v, id="-".join([f"{p}p", *v])) for p, v in settings]
    return pytest.mark.parametrize(("players", "variants"), cases)


def play(names, variants=(), seed=0):
    """Yield the game and each move, before it is played."""
    game = gym18xx.Game("1835", len(names), variants, seed)
    agents = [gym18xx.load_agent(name, 10 * seed + seat) for seat, name in enumerate(names)]
    while not game.finished:
        move = agents[game.to_act].choose(game)
        yield game, move
        game.play(move)


def finished(names, variants=(), seed=0):
    *_, (game, _) = play(names, variants, seed)
    return game
