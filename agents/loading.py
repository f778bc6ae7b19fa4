"""Finds an agent from its name, its checkpoint's path or its class."""

import hashlib
import importlib
import inspect
import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gym18xx.agents.bots.registry import BOT_NAMES
from gym18xx.agents.names import LEARNED, NETWORKS, TRAINED, Setting, base_of, split_name
from gym18xx.agents.scripted import ScriptedAgent
from gym18xx.agents.weights import CARD, MOST_BYTES, WEIGHTS, find_folder, shipped_folder
from gym18xx.envs.catalog import find_title, whole_number
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.files import StrPath, read_bytes, read_json
from gym18xx.envs.single_seat import Agent

if TYPE_CHECKING:
    from gym18xx.agents.network.policy import Policy

AgentMaker = Callable[[int], Agent]
_CLASS = re.compile(r"[\w.]+:\w+(\[.*)?", re.S)


def load_agent(agent: StrPath, seed: int | None = 0) -> Agent:
    """Return an agent by its name, its checkpoint's path, or "module:Class"."""
    return agent_maker(agent)(whole_number("seed", 0 if seed is None else seed, 0))


def agent_maker(agent: StrPath) -> AgentMaker:
    """Check and load an agent once, and return what builds it from a seed."""
    if not isinstance(agent, str | os.PathLike):
        raise InputError(f"An agent is given by its name or its path, not {quote(agent)}.")
    if isinstance(agent, str):
        if base_of(agent) in BOT_NAMES:
            split_name(agent)
            return partial(ScriptedAgent, agent.strip().lower())
        if base_of(agent) in LEARNED:
            # Only these need the networks, which take a while to import.
            from gym18xx.agents.learned import learned_maker

            return learned_maker(agent)
        _refuse_script(agent)
        if is_class_name(agent):
            return _user_class(agent)
    _check_path(agent)
    from gym18xx.agents.network.checkpoint import load_checkpoint
    from gym18xx.agents.network_agent import NetworkAgent

    return partial(NetworkAgent, load_checkpoint(Path(agent)))


def agent_names() -> tuple[str, ...]:
    return (*BOT_NAMES, *LEARNED)


def is_class_name(name: str) -> bool:
    return _CLASS.fullmatch(name) is not None and not os.path.exists(name)


def weights_stamp(name: str, title: str) -> str:
    """Return a short hash of the weights that an agent plays by, or "" if it has none."""
    if base_of(name) in BOT_NAMES or is_class_name(name):
        return ""
    weights = read_bytes(_checkpoint_folder(name, title) / WEIGHTS, MOST_BYTES)
    return hashlib.sha256(weights).hexdigest()[:12]


def card_stamp(name: str, title: str) -> str:
    """Return a short hash of what a network's card says of its play, and not of its making."""
    card = read_json(_checkpoint_folder(name, title) / CARD, MOST_BYTES)
    play = {key: card[key] for key in card.keys() - {"format", "sha256", "training"}}
    return hashlib.sha256(json.dumps(play, sort_keys=True).encode()).hexdigest()[:12]


def _checkpoint_folder(name: str, title: str) -> Path:
    if base_of(name) in LEARNED:
        path = split_name(name)[1].get("network")
        return (
            shipped_folder(base_of(name), title) if path is None else find_folder(Path(str(path)))
        )
    return find_folder(Path(name))


def _refuse_script(name: str) -> None:
    """A bot is often named by its file, as in bots/mine.py or mine.py:Bot."""
    file, _, class_name = name.partition(":")
    script = Path(file if file.endswith(".py") else f"{file}.py")
    is_module = is_class_name(name) and not file.endswith(".py")
    if os.path.isfile(script) and not is_module and not os.path.isdir(name):
        proper = f"{script.stem}:{class_name or 'Class'}"
        raise InputError(
            f"{quote(name, 300)} names a Python file. Write {quote(proper)}, and run from that "
            "file's folder."
        )


def _check_path(agent: StrPath) -> None:
    if not os.path.exists(agent):
        raise InputError(
            f"Unknown agent {quote(os.fspath(agent), 300)}. Give one of {one_of(agent_names())}; "
            "the path of a trained agent; or module:Class."
        )


def load_policy(agent: StrPath, title: str | None = None) -> "Policy":
    """Return the network of `trained` or of a checkpoint. It must be for the title, if given."""
    from gym18xx.agents.learned import shipped_policy
    from gym18xx.agents.network.checkpoint import load_checkpoint

    if isinstance(agent, str) and base_of(agent) in NETWORKS:
        return shipped_policy(agent, "1830" if title is None else find_title(title).id)
    if isinstance(agent, str) and (base_of(agent) in agent_names() or is_class_name(agent)):
        raise InputError(
            f"{quote(agent)} is not a network. Give {TRAINED}, or a checkpoint's path."
        )
    _check_path(agent)
    policy = load_checkpoint(Path(agent))
    if title is not None:
        policy.check_title(find_title(title).id, f"The agent {quote(os.fspath(agent), 300)}")
    return policy


@dataclass(frozen=True)
class UserClass:
    build: Callable[..., Agent]
    settings: dict[str, Setting] = field(default_factory=dict)

    def __call__(self, seed: int) -> Agent:
        return self.build(seed=seed % 2**32, **self.settings)  # many libraries take no more bits


def _user_class(name: str) -> UserClass:
    settings = split_name(name, keep_case=True)[1]
    module_name, _, class_name = name.partition("[")[0].partition(":")
    found = _find_class(name, module_name, class_name)
    signature = inspect.signature(found)
    kinds = {own.name: own.kind for own in signature.parameters.values()}
    by_name = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
    known = [key for key, kind in kinds.items() if kind in by_name and key != "seed"]
    for key in settings:
        if key == "seed":
            raise InputError(
                f"{quote(name, 300)} sets 'seed', which its caller gives. Leave it out."
            )
        if key not in known and inspect.Parameter.VAR_KEYWORD not in kinds.values():
            has = f"It has: {one_of(known)}." if known else "It has none."
            raise InputError(f"{module_name}:{class_name} has no setting {quote(key)}. {has}")
    try:
        signature.bind(seed=0, **settings)
    except TypeError as error:
        raise InputError(
            f"{quote(name, 300)} must be built as {class_name}(seed=...), with any settings in "
            f"its name, as in {class_name}[key=value]: {error}."
        ) from None
    return UserClass(found, settings)


def _find_class(name: str, module_name: str, class_name: str) -> Any:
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
    return found
