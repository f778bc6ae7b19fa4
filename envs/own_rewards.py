"""Checks the arguments `reward` and `shaping`, either of which may be a function of the user's."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.match import Match
from gym18xx.envs.game import Game, game_of
from gym18xx.envs.rewards import REWARDS, Rewards

RewardFunction = Callable[[Game], ArrayLike]
Reward = str | RewardFunction
Shaping = float | RewardFunction


def check_reward(reward: object) -> Reward:
    if callable(reward) or (isinstance(reward, str) and reward in REWARDS):
        return reward
    raise InputError(
        f"Unknown reward {quote(reward)}. The rewards are: {one_of(REWARDS)}, "
        "or a function of the finished game."
    )


def check_shaping(shaping: object) -> Shaping:
    if callable(shaping):
        return shaping
    if isinstance(shaping, bool) or not isinstance(shaping, int | float):
        raise InputError(f"shaping must be a number or a function, not {quote(shaping)}.")
    if not 0 <= shaping <= 1000:
        raise InputError(f"shaping must be from 0 to 1000, not {quote(shaping)}.")
    return float(shaping)


def _by_seat(name: str, function: RewardFunction, match: Match) -> list[float]:
    given, players = function(game_of(match.copy())), match.state.players
    try:
        values = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        values = np.empty(0)
    if values.shape != (players,) or not np.isfinite(values).all():
        raise InputError(
            f"The {name} function must return {players} finite numbers, one for each seat, "
            f"not {quote(given)}."
        )
    numbers: list[float] = values.tolist()
    return numbers


def rewards_for(reward: Reward, shaping: Shaping) -> Rewards:
    return Rewards(
        partial(_by_seat, "reward", reward) if callable(reward) else reward,
        partial(_by_seat, "shaping", shaping) if callable(shaping) else shaping,
    )
