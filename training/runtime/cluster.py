"""Workers on a Ray cluster. Every node needs the same gym18xx, and nothing else is shared."""

import logging
import os
import socket
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.training.runtime.workers import AHEAD, MOST_LOSSES, Job, Result, Workers

CONNECT_SECONDS = 5
TOKEN_FILE = "~/.ray/auth_token"
_CURE = (
    "Start one with `ray start --head` as 'Many machines' in docs/training.md shows, and give the "
    "host:port that it prints."
)


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise InputError("A cluster needs Ray: pip install 'gym18xx[ray]'.") from None
        self._ray: Any = ray
        self._is_ours = not ray.is_initialized()
        if self._is_ours:
            address = address.strip()
            _knock(address)
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except ray.exceptions.AuthenticationError:
                raise InputError(
                    f"Cannot join the Ray cluster at {quote(address)}: {_token_fault()}"
                ) from None
            except (ConnectionError, RuntimeError, ValueError) as error:
                raise InputError(
                    f"Cannot join a Ray cluster at {quote(address)}: {quote(error, 300)}. {_CURE}"
                ) from None
        self._run = self._ray.remote(num_cpus=1, max_retries=MOST_LOSSES)(_run)

    @property
    def count(self) -> int:  # type: ignore[override]
        """Nodes may come and go, so this is asked anew each time."""
        return max(int(self._ray.cluster_resources().get("CPU", 0)), 1)

    def map(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], ahead: int = AHEAD
    ) -> Iterator[Result]:
        ray, waiting = self._ray, iter(jobs)
        running: deque[Any] = deque()
        while True:
            room = max(ahead * self.count - len(running), 0)
            running.extend(self._run.remote(function, job) for job in islice(waiting, room))
            if not running:
                return
            try:
                yield ray.get(running.popleft())
            except ray.exceptions.RayTaskError as error:
                raise error.cause from None
            except ray.exceptions.RayError as error:
                raise InputError(
                    f"The Ray cluster lost a job again and again: {quote(error, 300)}. "
                    "See `ray status`, and check that every node has this gym18xx."
                ) from None

    def close(self) -> None:
        if self._is_ours:
            self._ray.shutdown()


def _run(function: Callable[[Job], Result], job: Job) -> Result:
    return function(job)


def _token_fault() -> str:
    """Name the token that Ray has tried: it looks in these places, in this order."""
    cure = "what `ray get-auth-token` prints on the cluster's first machine."
    if os.environ.get("RAY_AUTH_MODE", "").lower() == "disabled":
        return "it wants a token. Unset RAY_AUTH_MODE."
    if os.environ.get("RAY_AUTH_TOKEN"):
        return f"it refuses the token in RAY_AUTH_TOKEN. Set that to {cure}"
    path = os.path.expanduser(os.environ.get("RAY_AUTH_TOKEN_PATH") or TOKEN_FILE)
    fault = "it refuses the token" if os.path.isfile(path) else "there is no token"
    return f"{fault} in {quote(path, 300)}. Put there {cure}"


def _knock(address: str) -> None:
    """Ray would try a wrong address for many minutes."""
    if address == "auto":
        return
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if not host or not port.isdecimal() or len(port) > 5 or int(port) > 65_535:
        raise InputError(f"{quote(address)} is not the address of a Ray cluster. {_CURE}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except (OSError, ValueError):
        raise InputError(f"No Ray cluster answers at {quote(address)}. {_CURE}") from None
