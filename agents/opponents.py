"""The Gymnasium id's entry point, which seats agents opposite the learner."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from gym18xx.agents.loading import agent_maker
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.files import StrPath
from gym18xx.envs.own_rewards import Reward, Shaping
from gym18xx.envs.settings import check_settings
from gym18xx.envs.single_seat import Agent, SingleSeatEnv, is_agent

Opponent = StrPath | Agent


def _same_agent(agent: Agent, seed: int) -> Agent:
    return agent


def _maker(opponent: Opponent) -> Callable[[int], Agent]:
    """An object plays every game as it is. A name is built anew for each, from the game's seed."""
    if is_agent(opponent):
        return partial(_same_agent, opponent)
    if isinstance(opponent, str | os.PathLike):
        return agent_maker(opponent)
    raise InputError(
        "An opponent is an agent's name, its path, or an object with a method choose(game), "
        f"not {quote(opponent)}."
    )


class OpponentsEnv(SingleSeatEnv):
    """`opponents` is one agent for all other seats, or one for each, from the learner's left."""

    def __init__(
        self,
        title: str = "1830",
        players: int = 4,
        variants: Iterable[str] | None = (),
        render_mode: str | None = None,
        *,
        opponents: Opponent | Sequence[Opponent] = "heuristic-v1",
        seat: int | None = None,
        version: int = 0,
        reward: Reward = "win",
        shaping: Shaping = 0.0,
        max_moves: int = DEFAULT_MAX_MOVES,
        illegal: str = "raise",
    ) -> None:
        settings = check_settings(title, players, variants, version, reward, shaping, max_moves)
        others = settings.players - 1
        if isinstance(opponents, str) or not isinstance(opponents, Sequence):
            makers = [_maker(opponents)] * others
        elif len(opponents) == others:
            makers = [_maker(opponent) for opponent in opponents]
        else:
            raise InputError(
                f"opponents must be one agent or a list of {others}, not {quote(opponents)}."
            )
        super().__init__(settings, makers, seat, render_mode, illegal)
