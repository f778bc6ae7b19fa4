"""The parts of a loss that imitation and self-play share."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gym18xx.agents.network import Judgement, Network
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.rewards import win_shares, worth_shares
from gym18xx.envs.settings import scales_of

MOST_SEATS = 8
WIN_WEIGHT = 0.1  # a win varies far more than a worth


def outcomes_of(scores: Sequence[int]) -> NDArray[np.float32]:
    """Return, for each seat, the values that its network should have foreseen."""
    players = len(scores)
    by_seat = np.array([worth_shares(list(scores)), win_shares(list(scores))]).T * (players, 1)
    outcomes = np.zeros((players, MOST_SEATS, 2), np.float32)
    for seat in range(players):
        outcomes[seat, :players] = np.roll(by_seat, -seat, 0)[:MOST_SEATS]
    return outcomes


def judge_raw(network: Network, raw: Tensor, masks: Tensor) -> Judgement:
    scales = torch.as_tensor(scales_of(network.encoding), device=raw.device)
    return network.judge(raw.float().mul_(scales), masks)


def likelihoods(logits: Tensor, masks: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
    """Return each action's log-chance, and each row's entropy. Closed actions cost no time."""
    rows, columns = masks.nonzero().unbind(1)
    scores, empty = logits[rows, columns], logits.new_zeros(len(logits))
    scores = scores - logits.detach().amax(1)[rows]
    logs = scores - empty.index_add(0, rows, scores.exp()).log()[rows]
    return logs[columns == actions[rows]], empty.index_add(0, rows, -logs * logs.exp())


def value_loss(values: Tensor, targets: Tensor) -> Tensor:
    worth, win = (values - targets[:, : values.shape[1]]).square().sum(1).mean(0)
    loss: Tensor = worth + WIN_WEIGHT * win
    return loss


def check_finite(loss: Tensor, stage: str) -> None:
    if not loss.isfinite():
        raise InputError(f"The {stage} stage diverged. Lower {stage}.learning_rate.")
