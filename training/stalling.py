"""Spots a seat that keeps passing on the opening's sale.

Self-play finds that whoever buys next loses a little, so all wait. At a low temperature they
wait until the privates' income has broken the bank, and no company is ever run.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from gym18xx.agents.network import MASKED
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.engine.match import start_match
from gym18xx.envs.settings import Settings
from gym18xx.training.losses import MOST_SEATS
from gym18xx.training.room import Turn

PATIENCE = 2  # passes on the same offer


def _pass_of(encoding: Encoding) -> int:
    return encoding.action_names.index("pass")


class StallWatch:
    """The opening's actions are those of the groups that a game's first decision offers."""

    def __init__(self, setups: Sequence[Settings], tables: int) -> None:
        encoding = setups[0].encoding
        firsts = [Chooser(encoding, start_match(s.rules, 0, 1)).options.to_list() for s in setups]
        self._pass = _pass_of(encoding)
        offered = set().union(*firsts) - {self._pass}
        groups = [range(first, first + count) for _, first, count in encoding.action_groups]
        self._opening = [action for group in groups if offered & set(group) for action in group]
        self._offers = np.zeros((tables, MOST_SEATS, len(self._opening)), np.bool_)
        self._passes = np.zeros((tables, MOST_SEATS), np.int64)

    def see(self, turn: Turn) -> NDArray[np.bool_]:
        """Say which of the turn's seats had already waited too long."""
        offers, is_late = turn.masks[:, self._opening], np.zeros(len(turn.rows), np.bool_)
        among = np.flatnonzero(offers.any(1) & turn.masks[:, self._pass])
        seats = (turn.rows[among], turn.seats[among])
        passes = self._passes[seats] * (self._offers[seats] == offers[among]).all(1)
        is_late[among] = passes >= PATIENCE
        self._offers[seats] = offers[among]
        self._passes[seats] = (passes + 1) * (turn.choices.actions[among] == self._pass)
        return is_late


def stall_loss(encoding: Encoding, logits: Tensor, is_late: Tensor) -> Tensor:
    """Reward any action but a pass, and leave the choice among them to the network."""
    late = logits[is_late]
    others = late.clone()
    others[:, _pass_of(encoding)] = MASKED
    return (late.logsumexp(1) - others.logsumexp(1)).sum() / len(logits)
