"""Finds an agent from its name, its checkpoint's path or its class."""

import hashlib
import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gym18xx.agents.bots.registry import BOT_NAMES
from gym18xx.agents.learned import learned_maker, shipped_policy
from gym18xx.agents.names import LEARNED, NETWORKS, TRAINED, base_of, split_name
from gym18xx.agents.network.checkpoint import load_checkpoint
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import NetworkAgent
from gym18xx.agents.scripted import ScriptedAgent
from gym18xx.agents.user_agents import named_policy, user_class
from gym18xx.agents.user_code import is_class_name, split_module
from gym18xx.agents.weights import CARD, MOST_BYTES, WEIGHTS, find_folder, shipped_folder
from gym18xx.envs.catalog import find_title, whole_number
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.files import StrPath, read_bytes, read_json
from gym18xx.envs.single_seat import Agent

AgentMaker = Callable[[int], Agent]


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
            return learned_maker(agent)
        _refuse_script(agent)
        if is_class_name(agent):
            return user_class(agent)
    return partial(NetworkAgent, _load_path(agent))


def agent_names() -> tuple[str, ...]:
    return (*BOT_NAMES, *LEARNED)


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
        if path is None or is_class_name(str(path)):
            return shipped_folder(base_of(name), title)
        return find_folder(Path(str(path)))
    return find_folder(Path(split_module(name)[0]))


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


def _load_path(agent: StrPath) -> Policy:
    path, module = split_module(os.fspath(agent))
    if not os.path.exists(path):
        raise InputError(
            f"Unknown agent {quote(os.fspath(agent), 300)}. Give one of {one_of(agent_names())}; "
            "the path of a trained agent; or module:Class."
        )
    return load_checkpoint(Path(path), module)


def load_policy(agent: StrPath, title: str | None = None) -> Policy:
    """Return the network of `trained` or of a checkpoint. It must be for the title, if given."""
    if isinstance(agent, str) and base_of(agent) in NETWORKS:
        return shipped_policy(agent, "1830" if title is None else find_title(title).id)
    if isinstance(agent, str) and (base_of(agent) in agent_names() or is_class_name(agent)):
        raise InputError(
            f"{quote(agent)} is not a network. Give {TRAINED}, or a checkpoint's path."
        )
    policy = _load_path(agent)
    if title is not None:
        policy.check_title(find_title(title).id, f"The agent {quote(os.fspath(agent), 300)}")
    return policy


def load_opponent(name: str, title: str) -> Policy:
    """Return what a runner plays for a name: a network, or the function of a `PolicyAgent`."""
    return (
        named_policy(name, find_title(title).id)
        if is_class_name(name)
        else load_policy(name, title)
    )
