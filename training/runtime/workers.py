"""Runs jobs in this process, in local processes, or on a Ray cluster. A lost job is run again."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from multiprocessing import get_context, parent_process
from typing import Any, TypeVar

from gym18xx.envs.catalog import whole_number
from gym18xx.envs.engine.errors import InputError
from gym18xx.training.runtime.monitor import say

MOST_WORKERS = 256
AHEAD = 4
MOST_LOSSES = 3  # in a row, before a job is taken to be what kills its worker
Job = TypeVar("Job")
Result = TypeVar("Result")


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, MOST_WORKERS)


class Workers:
    """The plainest kind, which is this process alone."""

    count = 1

    def map(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], ahead: int = AHEAD
    ) -> Iterator[Result]:
        """Yield the results in the jobs' order. Only `ahead` jobs for each worker are taken."""
        return map(function, jobs)

    def close(self) -> None:
        """End the work in progress."""


class Processes(Workers):
    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self.count, get_context("spawn"), _prepare_process)

    def _submit(self, function: Callable[[Job], Result], job: Job) -> Future[Result]:
        try:
            return self._pool.submit(function, job)
        except BrokenProcessPool as error:
            lost: Future[Result] = Future()
            lost.set_exception(error)
            return lost

    def map(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], ahead: int = AHEAD
    ) -> Iterator[Result]:
        waiting, losses = iter(jobs), 0
        running: deque[tuple[Job, Future[Result]]] = deque()
        while True:
            for job in islice(waiting, ahead * self.count - len(running)):
                running.append((job, self._submit(function, job)))
            if not running:
                return
            try:
                result = running[0][1].result()
            except BrokenProcessPool:
                losses += 1
                if losses == MOST_LOSSES:
                    raise InputError(
                        "A worker process died again and again. Run with --workers 1 to see why."
                    ) from None
                say("A worker process died. Its work is done again.")
                self.close()
                self._pool = self._new_pool()
                running = deque((job, self._submit(function, job)) for job, _ in running)
            else:
                running.popleft()
                losses = 0
                yield result

    def close(self) -> None:
        # `shutdown` alone would wait for the running jobs, which Ctrl-C should not.
        for process in list((self._pool._processes or {}).values()):
            process.terminate()
        self._pool.shutdown(cancel_futures=True)


def _prepare_process() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # the workers share the cores
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow, args=(parent_process(),), daemon=True).start()


def _follow(parent: Any) -> None:
    """Leave no worker behind when the run is killed."""
    parent.join()
    os._exit(1)


@contextmanager
def open_workers(count: int, address: str | None = None) -> Iterator[Workers]:
    """With the address of a Ray cluster, its CPUs are the workers, whatever `count` is."""
    count = whole_number("workers", count, 1, MOST_WORKERS)
    if address is not None:
        from gym18xx.training.runtime.cluster import Cluster

        workers: Workers = Cluster(address)
    else:
        workers = Processes(count) if count > 1 else Workers()
    try:
        yield workers
    finally:
        workers.close()
