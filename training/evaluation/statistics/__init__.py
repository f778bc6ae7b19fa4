"""Intervals, ratings and tests for the results of games."""

from gym18xx.training.evaluation.statistics.intervals import wilson_interval

__all__ = ["wilson_interval"]
