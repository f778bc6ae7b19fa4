"""A short game of 1830 with one plain blunder, for the frozen network to review."""

from functools import cache

import gym18xx

NETWORK = "trained-v1"


@cache
def blunder_game():
    """Return the record, and the count of actions before a private is sold for a song."""
    game, bot = gym18xx.Game("1830", 4, seed=0), gym18xx.load_agent(NETWORK, seed=0)
    while not ((move := bot.choose(game)).kind == "buy_company" and move.price >= 200):
        game.play(move)
    before = game.moves_played
    game.play(move.at(move.price_range[0]))
    for _ in range(10):
        game.play(bot.choose(game))
    return game.to_record(), before
