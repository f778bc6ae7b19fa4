"""Measures how much of a run's CPU time goes to the environment and the opponents."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from gym18xx.training.workers import Job, Result, Workers


class Meter:
    def __init__(self) -> None:
        self.in_games = 0.0
        self._in_workers = 0.0

    @property
    def in_all(self) -> float:
        return time.process_time() + self._in_workers

    @contextmanager
    def games(self, counts: bool = True) -> Iterator[None]:
        started = time.process_time()
        yield
        self.in_games += time.process_time() - started if counts else 0.0

    def map(
        self, workers: Workers, function: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Iterator[Result]:
        """Run jobs, and count the time that they take in other processes too."""
        for result, in_games, in_all in workers.map(partial(_timed, function), jobs):
            if type(workers) is not Workers:
                self.in_games += in_games
                self._in_workers += in_all
            yield result


METER = Meter()


def _timed(function: Callable[[Job], Result], job: Job) -> tuple[Result, float, float]:
    in_games, in_all = METER.in_games, METER.in_all
    result = function(job)
    return result, METER.in_games - in_games, METER.in_all - in_all
