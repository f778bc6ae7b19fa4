"""The processes that answer requests.

Compiled code holds the interpreter's lock, and a thread cannot be stopped at a time limit. So
each answer is worked out in a process, which is replaced if it overruns.
"""

import json
import logging
import math
import multiprocessing
import signal
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from multiprocessing.connection import Connection

from gym18xx.agents.loading import load_policy
from gym18xx.agents.names import LEARNED, TRAINED, base_of
from gym18xx.agents.service.answers import ROUTES, Answers
from gym18xx.agents.service.messages import read_body
from gym18xx.agents.service.offer import is_network, titles_of
from gym18xx.envs.engine.errors import InputError, quote

# A request is slow once it has taken several times the usual time, within these bounds in seconds.
# So a machine that is busy, and slows all requests alike, gets no more workers.
TIMES_USUAL = 5
LEAST_PATIENCE, MOST_PATIENCE = 1.0, 3.0
SLOW_PER_WORKER = 3
FILES_PER_WORKER = 4 * (1 + SLOW_PER_WORKER)
POLL_SECONDS = 0.2  # between looks at whether a slow request's client has gone
GRACE = 5  # seconds past the limit, after which a worker whose parent is gone ends itself


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes


def refusal(status: int, detail: str) -> Reply:
    return Reply(status, json.dumps({"detail": detail}).encode())


GONE = refusal(HTTPStatus.REQUEST_TIMEOUT, "The client has gone.")


def answer(answers: Answers, path: str, body: bytes) -> Reply:
    route = ROUTES[path]
    try:
        result = route.answer(answers, read_body(body, route.question))
        return Reply(HTTPStatus.OK, json.dumps(result, default=vars).encode())
    except InputError as error:
        return refusal(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
    except Exception as error:
        logging.exception("%s failed", path)
        detail = f"The service failed with {quote(type(error).__name__)}. Its log has more."
        return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, detail)


def _work(pipe: Connection, agents: Mapping[str, str], seconds: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    with suppress(EOFError, ConnectionError):
        try:
            answers = Answers(agents)
            if any(base_of(agent) in LEARNED for agent in agents.values()):
                for title in titles_of(TRAINED):  # so that no request's time is spent on it
                    load_policy(TRAINED, title)
        except InputError as error:
            pipe.send(InputError(str(error)))
            return
        pipe.send(answers.titles)
        while True:
            path, body = pipe.recv()
            signal.alarm(math.ceil(seconds * ROUTES[path].times) + GRACE)
            reply = answer(answers, path, body)
            signal.alarm(0)
            pipe.send(reply)


class Worker:
    def __init__(self, agents: Mapping[str, str], seconds: float) -> None:
        context = multiprocessing.get_context("forkserver")
        # Workers then start at once, and share the memory of the libraries that the agents need.
        networks = ["gym18xx.agents.learned"] * any(map(is_network, agents.values()))
        context.set_forkserver_preload([__name__, *networks, "gym18xx.agents.service.warm"])
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, agents, seconds))
        self.process.start()
        theirs.close()
        greeting = self.pipe.recv()
        if isinstance(greeting, InputError):
            self.stop()
            raise greeting
        self.titles: dict[str, list[str]] = greeting  # by agent

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    """`count` requests are worked on at once, besides a few that have turned out slow."""

    def __init__(self, agents: Mapping[str, str], count: int, seconds: float) -> None:
        self._agents, self._count, self._seconds = dict(agents), count, seconds
        self._quick = threading.Semaphore(count)
        self._slow = threading.Semaphore(count * SLOW_PER_WORKER)
        self._queue = threading.Lock()
        self._lock = threading.Lock()
        self._threads = ThreadPoolExecutor(count * (1 + SLOW_PER_WORKER))
        self._usual = LEAST_PATIENCE / TIMES_USUAL  # a moving average of quick requests' times
        self._closed = False
        self._all: set[Worker] = set()
        try:
            self._idle = [self._hire() for _ in range(count)]
        except BaseException:
            self.close()
            raise
        self.titles = self._idle[0].titles

    def ask(self, path: str, body: bytes, gone: threading.Event | None = None) -> Future[Reply]:
        """Once `gone` is set, the request is dropped if it waits or has turned out slow."""
        return self._threads.submit(self._ask, path, body, gone or threading.Event())

    def _ask(self, path: str, body: bytes, gone: threading.Event) -> Reply:
        place, worker = self._quick, None
        with self._queue:  # or a thread that has just released a place would take it again
            place.acquire()
        try:
            if gone.is_set():
                return GONE
            worker = self._take()
            worker.pipe.send((path, body))
            started, patience = time.monotonic(), self._patience()
            if worker.pipe.poll(patience):
                self._usual += (time.monotonic() - started - self._usual) / 8
            else:
                if self._slow.acquire(blocking=False):
                    place.release()
                    place = self._slow
                seconds = self._seconds * ROUTES[path].times
                deadline = started + seconds
                while not worker.pipe.poll(min(POLL_SECONDS, max(deadline - time.monotonic(), 0))):
                    if gone.is_set():
                        return GONE
                    if time.monotonic() >= deadline:
                        return refusal(
                            HTTPStatus.UNPROCESSABLE_ENTITY,
                            f"The request passed the limit on thinking time, {seconds:g} "
                            "seconds. Ask a quicker agent, or start the service with more "
                            "--seconds.",
                        )
            reply: Reply = worker.pipe.recv()
            with self._lock:
                if len(self._idle) < self._count:
                    self._idle.append(worker)
                    worker = None
            return reply
        except (EOFError, OSError, InputError):
            if not self._closed:
                logging.exception("A worker failed")
            detail = "The worker for this request has died. The service's log may say why."
            return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, detail)
        finally:
            if worker is not None:
                self._dismiss(worker)
            place.release()

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._all):
            self._dismiss(worker)

    def _patience(self) -> float:
        return min(max(TIMES_USUAL * self._usual, LEAST_PATIENCE), MOST_PATIENCE, self._seconds)

    def _take(self) -> Worker:
        while True:
            with self._lock:
                worker = self._idle.pop() if self._idle else None
            if worker is None:
                return self._hire()
            if worker.process.is_alive():
                return worker
            self._dismiss(worker)

    def _hire(self) -> Worker:
        worker = Worker(self._agents, self._seconds)
        self._all.add(worker)
        if self._closed:  # a worker left over would keep this process from ending
            self._dismiss(worker)
        return worker

    def _dismiss(self, worker: Worker) -> None:
        with self._lock:
            if worker not in self._all:
                return
            self._all.remove(worker)
        worker.stop()
