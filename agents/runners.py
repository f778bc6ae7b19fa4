"""Runners that are kept for short jobs."""

import threading

from gym18xx.agents.runner import Runner
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.engine.match import Match

AT_ONCE = 32  # positions in one call of a network


class _Runners(threading.local):
    def __init__(self) -> None:
        self.kept: dict[tuple[Encoding, int], Runner] = {}


_RUNNERS = _Runners()


def idle_runner(encoding: Encoding, size: int, match: Match) -> Runner:
    """Return this thread's runner for a short job. Making one costs more than many a move."""
    if (encoding, size) not in _RUNNERS.kept:
        _RUNNERS.kept[encoding, size] = Runner(encoding, size, match)
    return _RUNNERS.kept[encoding, size]
