"""A user's agent as the arena sees it: a process of its own, which sends back only a number.

This keeps the real game and the run safe from the agent's faults. It is no defence against a
program that sets out to harm the machine.
"""

import base64
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.foreign import Masks, Observations
from gym18xx.agents.policy_agent import PolicyAgent
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.moves import NO_MOVE, price_of, top_price_of
from gym18xx.envs.game import Game, match_of
from gym18xx.envs.move import Move
from gym18xx.envs.single_seat import Agent
from gym18xx.training.evaluation.arena.agent_sources import Sources
from gym18xx.training.evaluation.arena.guest_process import ILLEGAL, RAISED

MOVE_SECONDS = 10.0
IMPORT_SECONDS = 120.0
MOST_REPLY = 10_000_000
CHUNK = 65_536
TIMEOUT, EXITED = "timeout", "exited"
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from gym18xx.training.evaluation.arena.guest_process import serve; serve(int(sys.argv[1]))"
)


class Forfeit(Exception):
    def __init__(self, reason: str, details: str) -> None:
        super().__init__(details)
        self.reason = reason


@dataclass(frozen=True)
class Terms:
    """How guests are run. A worker on another machine uses the folders that it has too."""

    move_seconds: float = MOVE_SECONDS
    folder: str = field(default_factory=os.getcwd)
    path: tuple[str, ...] = field(default_factory=lambda: tuple(map(os.path.abspath, sys.path)))


class Guest:
    """Call it with a seed to build the agent anew, and then it is that agent.

    A `PolicyAgent` is built only once. Its process gives logits, for many games in one call.
    """

    def __init__(self, name: str, terms: Terms) -> None:
        self.name = name
        self.terms = terms
        self.sources: Sources = {}  # what it has depended on so far
        self.is_policy = False  # which is known once it is imported
        self._policy_agent: PolicyAgent | None = None
        self._link: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._setup: list[Any] = []
        self._history: list[int] = []
        self._is_warm = False  # its process has built an agent
        self._hangs_when_built = False

    def check(self) -> str:
        """Import the class, and return a hash of its module's file."""
        try:
            return self._open()
        except Forfeit as error:
            self.close()
            if error.reason == RAISED:
                raise InputError(str(error)) from None
            raise InputError(
                f"Cannot import the agent {quote(self.name)}: {error}. "
                "Put the code that runs a script under `if __name__ == '__main__':`."
            ) from None

    def _open(self) -> str:
        ours, theirs = socket.socketpair()
        path = [*map(os.path.abspath, sys.path), *self.terms.path, self.terms.folder]
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-u", "-c", _START, str(theirs.fileno()), *dict.fromkeys(path)],
                stdin=subprocess.DEVNULL,
                stdout=2,  # what it prints must not mix with the results
                pass_fds=[theirs.fileno()],
                cwd=self.terms.folder if os.path.isdir(self.terms.folder) else None,
                env={"OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0", **os.environ},
                start_new_session=True,
            )
        self._link, self._is_warm = (process, ours), False
        seconds = max(IMPORT_SECONDS, self.terms.move_seconds)
        stamp, self.is_policy = self._ask({"import": self.name}, seconds)
        return str(stamp)

    def _keep_open(self) -> None:
        if self._link is None:
            try:
                self._open()
            except Forfeit:
                self.close()
                raise

    def __call__(self, seed: int) -> Agent:
        self._keep_open()
        if not self.is_policy:
            self._build(seed)
            return self
        if self._policy_agent is None:
            version, temperature = self._build(0)
            self._policy_agent = PolicyAgent(self._logits, version=version, temperature=temperature)
        return self._policy_agent.with_seed(seed)

    def _logits(self, observations: Observations, masks: Masks) -> NDArray[np.float64]:
        self._keep_open()
        if not self._is_warm:
            self._build(0)
        arrays = {"observations": observations, "masks": masks}
        request = {key: base64.b64encode(own.tobytes()).decode() for key, own in arrays.items()}
        logits = np.zeros(masks.shape)
        logits[masks] = self._ask({**request, "rows": len(masks)}, self.terms.move_seconds)
        return logits

    def _build(self, seed: int) -> Any:
        self._setup, seconds = [], self.terms.move_seconds
        # The first build in a process may load torch, which takes longer than many a move limit.
        if not self._is_warm and not self._hangs_when_built:
            seconds = max(IMPORT_SECONDS, seconds)
        try:
            reply = self._ask({"seed": seed}, seconds)
        except Forfeit as error:
            self._hangs_when_built |= error.reason == TIMEOUT and not self._is_warm
            raise
        self._is_warm = True
        return reply

    def choose(self, game: Game) -> Move:
        """Send the moves of the view that are new, and check the answer against the view."""
        match = match_of(game)
        setup = [game.title, game.players, game.variants, match.seed, match.max_moves]
        history, known = match.history.to_list(), len(self._history)
        request: dict[str, Any] = {"moves": history[known:]}
        if setup != self._setup or history[:known] != self._history:
            request = {"setup": setup, "moves": history}
        self._setup, self._history = setup, history
        legal = match.state.legal()
        code = self._ask(request | {"legal": legal.to_list()}, self.terms.move_seconds)
        # `Game.play` would also take another seat's power, or a record's own revenue.
        listed = legal.find(code) if type(code) is int and 0 <= code < 2**62 else NO_MOVE
        if listed == NO_MOVE:
            raise Forfeit(ILLEGAL, "it returned a move that legal_moves() does not list")
        move = Move(match.rules, listed, price_of(code))
        in_range = price_of(listed) <= price_of(code) <= max(top_price_of(listed), price_of(listed))
        if not in_range or match.state.why_not(move._code) is not None:
            raise Forfeit(ILLEGAL, f"it cannot {move}")
        return move

    def _ask(self, request: dict[str, Any], seconds: float) -> Any:
        assert self._link is not None
        process, line = self._link
        deadline, reply = monotonic() + seconds, b""
        try:
            line.settimeout(seconds)
            line.sendall(json.dumps(request | {"seconds": seconds}).encode() + b"\n")
            while not reply.endswith(b"\n"):
                line.settimeout(max(deadline - monotonic(), 0.001))
                reply += (part := line.recv(CHUNK))
                if not part or len(reply) > MOST_REPLY:
                    raise ConnectionError
            fault, answer, sources = json.loads(reply)
            self.sources.update(sources)
        except (OSError, ValueError, TypeError, RecursionError) as error:
            is_late = isinstance(error, TimeoutError)
            with suppress(subprocess.TimeoutExpired):
                process.wait(0 if is_late else 5)
            status = process.returncode
            self.close()
            if is_late and status is None:
                late = "was not built" if "seed" in request else "did not answer"
                raise Forfeit(TIMEOUT, f"it {late} in {seconds:g} seconds") from None
            raise Forfeit(EXITED, _describe_exit(status)) from None
        if fault:
            raise Forfeit(ILLEGAL if fault == ILLEGAL else RAISED, str(answer)[:1_000])
        return answer

    def close(self) -> None:
        if self._link is not None:
            (process, line), self._link = self._link, None
            line.close()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)  # with any processes that it started
            process.wait()


def _describe_exit(status: int | None) -> str:
    if status is None:
        return "it broke its link to the arena"
    how = f"signal {-status}" if status < 0 else f"status {status}"
    return f"its process ended with {how}"
