"""One game of a tournament, played as the arena plays it."""

from gym18xx.training.evaluation.arena.playing import start_bout
from gym18xx.training.evaluation.arena.scripts import play_out, play_together


def play_game(tournament, makers, number):
    return play_together([play_out(start_bout(tournament, makers, number))])[0]
