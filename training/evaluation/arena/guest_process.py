"""The process that holds a user's agent for the arena. It is told only what its seat may know.

It lies outside the arena's package, whose imports would slow each restart.
"""

import base64
import faulthandler
import json
import os
import random
import signal
import socket
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

import numpy as np

from gym18xx.agents.bots.abstainer import narrow
from gym18xx.agents.loading import AgentMaker, agent_maker
from gym18xx.agents.names import split_name
from gym18xx.agents.network.foreign import ask_policy
from gym18xx.agents.policy_agent import PolicyAgent
from gym18xx.agents.user_agents import UserClass
from gym18xx.envs.engine.errors import IllegalMoveError, InputError, quote
from gym18xx.envs.game import Game, checked_code, match_of
from gym18xx.envs.single_seat import Agent
from gym18xx.training.evaluation.arena.agent_sources import (
    ABSENT,
    Sources,
    SourceWatcher,
    fingerprint,
)

RAISED, ILLEGAL = "raised", "illegal"
GRACE_SECONDS = 10


class Host:
    make: AgentMaker
    agent: Agent
    game: Game
    watcher: SourceWatcher | None = None

    def answer(self, request: dict[str, Any]) -> tuple[str | None, object]:
        """Return the kind of fault, if any, and the answer or the fault's details."""
        if "import" in request:
            self.watcher = SourceWatcher(request["import"].partition(":")[0])
            self.watcher.start()
            try:
                self.make = agent_maker(request["import"])
                self.watcher.see_names(split_name(request["import"], keep_case=True)[1].values())
            except InputError as error:
                return RAISED, str(error)
            is_policy = isinstance(self.make, UserClass) and self.make.is_policy
            return None, [_stamp(request["import"]), is_policy]
        try:
            if "seed" in request:
                self._build(request["seed"])
                agent = self.agent
                if isinstance(agent, PolicyAgent):
                    return None, [agent.version, agent.temperature]
                return None, None
            if "masks" in request:
                return None, self._logits(request)
            move = self.agent.choose(self._catch_up(request))
        except Exception as error:
            return RAISED, _describe(error)
        try:
            return None, checked_code(self.game, move)
        except IllegalMoveError as error:
            return ILLEGAL, str(error).removesuffix(".")

    def new_sources(self) -> Sources:
        return self.watcher.take() if self.watcher else {}

    def _build(self, seed: int) -> bool:
        # An agent that draws from the global generators is then repeatable too.
        random.seed(seed)
        np.random.seed(seed)
        if had_torch := "torch" in sys.modules:
            sys.modules["torch"].manual_seed(seed)
        self.agent = self.make(seed)
        if self.watcher:
            self.watcher.see_names(getattr(self.agent, "__dict__", {}).values())
        # An agent that has only now loaded torch was built without its seed.
        return had_torch or "torch" not in sys.modules or self._build(seed)

    def _logits(self, request: dict[str, Any]) -> list[float]:
        """Return those of the legal actions."""
        assert isinstance(self.agent, PolicyAgent)
        shape = request["rows"], -1
        seen, allowed = (base64.b64decode(request[key]) for key in ("observations", "masks"))
        observations = np.frombuffer(seen, np.float32).reshape(shape).copy()
        masks = np.frombuffer(allowed, np.bool_).reshape(shape)
        logits: list[float] = ask_policy(self.agent.policy, observations, masks)[masks].tolist()
        return logits

    def _catch_up(self, request: dict[str, Any]) -> Game:
        if "setup" in request:
            self.game = Game(*request["setup"])
        for move in request["moves"]:
            match_of(self.game).apply(move)
        view = self.game.clone()
        narrow(match_of(view).state, request["legal"])
        return view


def _stamp(name: str) -> str:
    file = getattr(sys.modules.get(name.partition(":")[0]), "__file__", None)
    return (fingerprint(file) if file else ABSENT).replace(ABSENT, "")


def _describe(error: Exception) -> str:
    """Name the last line of the user's own code."""
    ours = str(Path(__file__).parents[3]) + os.sep
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([frame for frame in frames if not frame.filename.startswith(ours)] or frames)[-1]
    return f"{quote(error, 500)} in {os.path.basename(frame.filename)}, line {frame.lineno}"


def _follow(parent: int) -> None:
    """Leave no agent behind when the arena is killed."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)


def serve(descriptor: int) -> None:
    threading.Thread(target=_follow, args=[os.getppid()], daemon=True).start()
    os.set_inheritable(descriptor, False)
    line, host = socket.socket(fileno=descriptor), Host()
    del sys.argv[1:]
    try:
        for text in line.makefile("rb"):
            request = json.loads(text)
            # An agent that hangs in compiled code can keep `_follow` from running.
            faulthandler.dump_traceback_later(request["seconds"] + GRACE_SECONDS, exit=True, file=2)
            reply = json.dumps([*host.answer(request), host.new_sources()])
            faulthandler.cancel_dump_traceback_later()
            line.sendall(reply.encode() + b"\n")
    except SystemExit as exit_:
        os._exit(exit_.code & 255 if isinstance(exit_.code, int) else int(exit_.code is not None))
    except ConnectionError:
        pass
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)  # without waiting for the agent's threads
