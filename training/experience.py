"""Self-play's decisions, each with the values that its own seat went on to meet."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.checkpoint import Policy
from gym18xx.agents.network import WIN, WORTH
from gym18xx.training.config import LeagueConfig
from gym18xx.training.losses import MOST_SEATS, outcomes_of
from gym18xx.training.room import LEARNER, Ending, Room
from gym18xx.training.stalling import StallWatch

OPEN, OVER = -1, -2  # in place of a next decision: the rollout ended first, or the game did
LEAST_KEPT = 0.15
DOUBT = 0.15  # an action whose chance is this far from 1 is always learned from


class Experience(NamedTuple):
    raw: NDArray[np.int16]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    chances: NDArray[np.float32]
    advantages: NDArray[np.float32]
    targets: NDArray[np.float32]
    weights: NDArray[np.float32]
    is_late: NDArray[np.bool_]


class Rollout(NamedTuple):
    room: Room
    experience: Experience
    steps: int
    endings: list[Ending]


def lambda_returns(
    values: NDArray[np.float32], outcomes: NDArray[np.float32], nexts: NDArray[np.int64], mix: float
) -> NDArray[np.float32]:
    """`nexts` links each decision to its seat's next one. Nothing is discounted."""
    returns = np.where((nexts == OVER)[:, None, None], outcomes, values)
    linked = np.flatnonzero(nexts >= 0)
    befores = np.full(len(nexts), OPEN)
    befores[nexts[linked]] = linked
    later = np.flatnonzero(nexts < 0)
    while len(later := later[befores[later] >= 0]):
        returns[befores[later]] = (1 - mix) * values[later] + mix * returns[later]
        later = befores[later]
    return returns


def play_rollout(
    config: LeagueConfig, policies: Mapping[str, Policy], opened: int, room: Room
) -> Rollout:
    encoding, wanted = room.schedule.setups[0].encoding, opened * config.rollout
    most = wanted + config.games
    raw = np.empty((most, encoding.observation_size), np.int16)
    masks = np.empty((most, encoding.action_count), np.bool_)
    actions, nexts = np.empty(most, np.int64), np.full(most, OPEN)
    chances, odds = np.empty(most, np.float32), np.empty(most, np.float32)
    values, outcomes = (np.zeros((most, MOST_SEATS, 2), np.float32) for _ in range(2))
    stored = np.empty(most, np.int64)  # the decisions that have a row in `raw` and `masks`
    lasts = np.full((config.games, MOST_SEATS), OPEN)
    is_late = np.zeros(most, np.bool_)
    watch = StallWatch(room.schedule.setups, config.games) if config.stall_weight else None
    steps = kept = 0
    endings: list[Ending] = []
    for turn in room.turns(policies, opened):
        if turn.name == LEARNER:
            new = np.arange(steps, steps := steps + len(turn.rows))
            actions[new], chances[new], seen = turn.choices
            values[new, : seen.shape[1]] = seen
            befores = lasts[turn.rows, turn.seats]
            nexts[befores[befores >= 0]] = new[befores >= 0]
            lasts[turn.rows, turn.seats] = new
            # A sure action has hardly any gradient, so a sample of those stands for them all.
            odds[new] = np.clip((1 - chances[new]) / DOUBT, LEAST_KEPT, 1)
            if watch is not None:
                is_late[new] = watch.see(turn)
                odds[new[is_late[new]]] = 1
            keep = room.random.random(len(new)) < odds[new]
            span = slice(kept, kept := kept + int(keep.sum()))
            raw[span], masks[span], stored[span] = turn.raw[keep], turn.masks[keep], new[keep]
        for ending in room.endings:
            for seat, outcome in enumerate(outcomes_of(ending.scores)):
                if (last := lasts[ending.row, seat]) >= 0:
                    nexts[last], outcomes[last] = OVER, outcome
            lasts[ending.row] = OPEN
        endings += room.endings
        room.endings = []
        if steps >= wanted:
            break
    links = (values[:steps], outcomes[:steps], nexts[:steps])
    gains = lambda_returns(*links, config.gae_lambda)[:, 0] - values[:steps, 0]
    advantages = gains[:, WORTH] + config.win_weight * gains[:, WIN]
    targets = lambda_returns(*links, config.value_lambda)
    at = stored[:kept]
    weights = (nexts[at] != OPEN) / odds[at]
    known = (actions[at], chances[at], advantages[at], targets[at], weights.astype(np.float32))
    return Rollout(room, Experience(raw[:kept], masks[:kept], *known, is_late[at]), steps, endings)
