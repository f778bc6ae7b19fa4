"""Plays agents against each other, one to a seat, with the seats rotated."""

from gym18xx.training.evaluation.arena.running import run_arena
from gym18xx.training.evaluation.arena.schedule import Tournament
from gym18xx.training.evaluation.arena.standings import summarise

__all__ = ["Tournament", "run_arena", "summarise"]
