"""Measures how much of a run's CPU time goes to the environment and the opponents."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from gym18xx.training.runtime.workers import AHEAD, Job, Result, Workers


class Meter:
    clock = staticmethod(time.process_time)

    def __init__(self) -> None:
        self.in_games = 0.0
        self._in_workers = 0.0

    @property
    def in_all(self) -> float:
        return time.process_time() + self._in_workers

    @contextmanager
    def games(self) -> Iterator[None]:
        started = self.clock()
        yield
        self.in_games += self.clock() - started

    def map(
        self,
        workers: Workers,
        function: Callable[[Job], Result],
        jobs: Iterable[Job],
        ahead: int = AHEAD,
    ) -> Iterator[Result]:
        """Run jobs, and count the time that they take in other processes too."""
        for result, in_games, in_all in workers.map(partial(_timed, function), jobs, ahead):
            if type(workers) is not Workers:
                self.in_games += in_games
                self._in_workers += in_all
            yield result


METER = Meter()


def _timed(function: Callable[[Job], Result], job: Job) -> tuple[Result, float, float]:
    in_games, in_all = METER.in_games, METER.in_all
    result = function(job)
    return result, METER.in_games - in_games, METER.in_all - in_all
