"""Finds an agent from its name, its checkpoint's path or its class."""

import importlib
import inspect
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from gym18xx.agents.bots.registry import bot_names
from gym18xx.agents.names import base_of, split_name
from gym18xx.agents.scripted import ScriptedAgent
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.records.files import StrPath
from gym18xx.envs.single_seat import Agent
from gym18xx.envs.titles.catalog import whole_number

AgentMaker = Callable[[int], Agent]
_CLASS = re.compile(r"[\w.]+:\w+")


def load_agent(agent: StrPath, seed: int | None = 0) -> Agent:
    """Return an agent by its name, its checkpoint's path, or "module:Class"."""
    return agent_maker(agent)(whole_number("seed", 0 if seed is None else seed, 0))


def agent_maker(agent: StrPath) -> AgentMaker:
    """Check and load an agent once, and return what builds it from a seed."""
    if not isinstance(agent, str | os.PathLike):
        raise InputError(f"An agent is given by its name or its path, not {quote(agent)}.")
    if isinstance(agent, str):
        if base_of(agent) in bot_names():
            split_name(agent)
            return partial(ScriptedAgent, agent.strip().lower())
        if _CLASS.fullmatch(agent) and not os.path.exists(agent):
            return UserClass(_find_class(agent))
    if not os.path.exists(agent):
        raise InputError(
            f"Unknown agent {quote(os.fspath(agent), 300)}. Give one of {one_of(bot_names())}; "
            "the path of a trained agent; or module:Class."
        )
    # Only a trained agent needs torch.
    from gym18xx.agents.checkpoint import load_checkpoint
    from gym18xx.agents.policy import PolicyAgent

    return partial(PolicyAgent, load_checkpoint(Path(agent)))


@dataclass(frozen=True)
class UserClass:
    build: Callable[..., Agent]

    def __call__(self, seed: int) -> Agent:
        return self.build(seed=seed % 2**32)  # many libraries take no more bits


def _find_class(name: str) -> Any:
    module_name, _, class_name = name.partition(":")
    # An installed command does not look in the current folder, where a user's bot usually is.
    if "" not in sys.path and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise InputError(
            f"Cannot import {quote(module_name)} for the agent {quote(name)}: {quote(error, 300)}. "
            "The module must be installed, or lie in the current folder."
        ) from error
    found = getattr(module, class_name, None)
    if not callable(getattr(found, "choose", None)):
        raise InputError(
            f"{quote(module_name)} has no class {quote(class_name)} with a method choose(game)."
        )
    try:
        inspect.signature(found).bind(seed=0)  # type: ignore[arg-type]
    except TypeError as error:
        raise InputError(f"{name} must be built as {class_name}(seed=...): {error}.") from None
    return found
