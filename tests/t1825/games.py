"""Whole games of 1825, played at random."""

import random

import gym18xx


def played(players, variants, seed, moves=20_000):
    """Return a random game, deals included. Drawing the kind first brings up the rare ones."""
    game, dice = gym18xx.Game("1825", players, variants), random.Random(seed)
    while not game.finished and game.moves_played < moves:
        legal = game.legal_moves()
        kind = dice.choice(sorted({move.kind for move in legal}))
        move = dice.choice([move for move in legal if move.kind == kind])
        if move.kind == "buy_train":
            move = move.at(dice.randrange(move.price, move.price_range[1] + 1, 10))
        game.play(move)
    return game
