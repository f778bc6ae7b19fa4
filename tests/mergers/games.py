"""Whole games of the merger game, played by bots."""

import os

import gym18xx


def games_to_play(sample):
    return int(os.environ.get("GYM18XX_GAMES") or sample)


def play_out(agents, seed):
    """Return a finished game between these agents, which are names or classes."""
    game = gym18xx.Game("mergers", len(agents))
    seeds = range(seed * 5, seed * 5 + len(agents))
    seated = [
        gym18xx.load_agent(agent, own) if isinstance(agent, str) else agent(seed=own)
        for agent, own in zip(agents, seeds, strict=True)
    ]
    while not game.finished:
        game.play(seated[game.to_act].choose(game))
    return game
