"""The parts of a loss that the stages share."""

import torch
from torch import Tensor

from gym18xx.envs.engine.errors import InputError

WIN_WEIGHT = 0.1  # a win varies far more than a worth


def log_chances(logits: Tensor, rows: Tensor, decisions: int) -> tuple[Tensor, Tensor]:
    """Return each option's log-chance, and each decision's entropy."""
    empty = logits.new_zeros(decisions)
    most = empty.scatter_reduce(0, rows, logits.detach(), "amax", include_self=False)
    scores = logits - most.index_select(0, rows)
    logs = scores - empty.index_add(0, rows, scores.exp()).log().index_select(0, rows)
    return logs, empty.index_add(0, rows, -logs * logs.exp())


def variety_loss(logs: Tensor, fits: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
    """Draw each decision's options that `fits` marks towards equal parts of their joint chance.

    It has the gradient of their cross-entropy with an even draw, weighted by that joint chance.
    """
    chances, empty = logs.detach().exp() * fits, torch.zeros_like(weights)
    even = empty.index_add(0, rows, chances) / empty.index_add(0, rows, fits).clamp(min=1)
    return (weights[rows] * (chances - even[rows] * fits)) @ logs


def picked(counts: Tensor, picks: Tensor) -> Tensor:
    """Return the option that each decision took, from its place among that decision's options."""
    return torch.cumsum(counts, 0) - counts + picks


def value_loss(values: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    errors = (values - targets[:, : values.shape[1]]).square().sum(1)
    worth, win = weights @ errors / weights.sum()
    loss: Tensor = worth + WIN_WEIGHT * win
    return loss


def check_finite(loss: Tensor, stage: str) -> None:
    if not loss.isfinite():
        raise InputError(f"The {stage} stage diverged. Lower {stage}.learning_rate.")
