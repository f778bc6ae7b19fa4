"""Reinforcement-learning environments and AI opponents for 18xx railway games."""

import os
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import pettingzoo

from gym18xx.agents.loading import load_agent
from gym18xx.agents.policy_agent import PolicyAgent
from gym18xx.envs.aec import RailwayEnv
from gym18xx.envs.batch import BatchEnv
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.decision import Decision
from gym18xx.envs.encoding.registry import VERSIONS
from gym18xx.envs.engine.errors import IllegalMoveError, InputError, RecordError
from gym18xx.envs.engine.tables import is_compiled
from gym18xx.envs.files import StrPath
from gym18xx.envs.game import Game, load_record, replay
from gym18xx.envs.move import Move
from gym18xx.envs.structure import EncodingStructure

__all__ = [
    "BatchEnv",
    "Decision",
    "EncodingStructure",
    "Game",
    "IllegalMoveError",
    "InputError",
    "Move",
    "PolicyAgent",
    "RecordError",
    "env",
    "load_agent",
    "load_record",
    "raw_env",
    "replay",
    "run_arena",
]

env = raw_env = RailwayEnv


def run_arena(
    agents: Sequence[StrPath],
    title: str = "1830",
    variants: Iterable[str] = (),
    games: int | None = None,
    seed: int = 0,
    workers: int = 1,
    **options: Any,
) -> dict[str, Any]:
    """Run `gym18xx arena` on the agents' names, and return what its `--json` prints."""
    from gym18xx.training.evaluation import arena  # its statistics are slow to load

    if isinstance(agents, str) or not all(isinstance(one, str | os.PathLike) for one in agents):
        raise InputError(
            "The arena takes a list of names, since it runs your code in a process of its own. "
            "Name your class, or your PolicyAgent, as module:name."
        )
    return arena.run_arena(agents, title, variants, games, seed, workers, **options)


def _register() -> None:
    # The libraries take a higher version to replace a lower one. Ours stand side by side.
    warnings.filterwarnings("ignore", r".*gym18xx/\S+ is out of date")
    for title in TITLES:
        for version in VERSIONS:
            name, arguments = f"gym18xx/{title}-v{version}", {"title": title, "version": version}
            pettingzoo.register("aec", name, "gym18xx:env", kwargs=arguments)
            # A wrapper would hide `action_masks`, and the environment checks its own input.
            gymnasium.register(
                name,
                "gym18xx.agents.opponents:OpponentsEnv",
                kwargs=arguments,
                order_enforce=False,
                disable_env_checker=True,
            )


_register()

if not is_compiled():
    warnings.warn(
        "gym18xx's engine is not compiled, so it runs many times slower. Install a C compiler "
        "and Python's headers, then install gym18xx again (in a checkout, run `make`).",
        RuntimeWarning,
        stacklevel=2,
    )
