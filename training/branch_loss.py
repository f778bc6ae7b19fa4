"""Moves the policy towards the branches that did better."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from gym18xx.agents.network.architecture import MASKED
from gym18xx.agents.network.module import Network
from gym18xx.training.branching import NO_BRANCH, Comparisons
from gym18xx.training.losses import log_chances, picked

MOST_GAIN = 0.04  # most are far smaller, and a larger one is mostly luck
TRUST = 0.03  # the weight of the divergence from the policy that made the comparisons
SOFTER = 1.5  # lets an unlikely branch have a gradient
MOST_EXACT_GAIN, EXACT_WEIGHT = 0.002, 0.4


def _exact_loss(logs: Tensor, gains: Tensor) -> Tensor:
    """A true result needs no caution, so a wrong order is undone however sure the policy was."""
    leads = (logs - logs[:, :1]) * gains.sign()
    return ((gains.abs() / MOST_EXACT_GAIN).clamp(max=1) * softplus(-leads)).sum(1)


def branch_loss(network: Network, batch: Comparisons) -> tuple[Tensor, dict[str, float]]:
    counts, old_logits, picks, gains, is_exact = (
        torch.as_tensor(array, device=network.device)
        for array in (batch.decisions.counts, *batch[1:])
    )
    (logits, _, _), inputs = network.judge(batch.decisions)
    logs = log_chances(logits, inputs.rows, len(picks))[0]
    old = log_chances(old_logits, inputs.rows, len(picks))[0]
    options = picked(counts, picks.clamp(min=0).T).T
    shares, old_shares = (
        (own[options] / SOFTER).masked_fill(picks == NO_BRANCH, MASKED).softmax(1)
        for own in (logs, old)
    )
    gain = ((shares - old_shares) * (gains / MOST_GAIN).clamp(-1, 1)).sum(1)
    gain, error = (gain * ~is_exact).mean(), (_exact_loss(logs[options], gains) * is_exact).mean()
    apart = old.exp() @ (old - logs) / len(picks)
    figures = {"branch_kl": apart, "branch_gain": gain, "exact_loss": error}
    loss = TRUST * apart - gain + EXACT_WEIGHT * error
    return loss, {name: own.item() for name, own in figures.items()}
