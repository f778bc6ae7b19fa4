"""Moves the policy towards the branches that did better."""

import torch
from torch import Tensor

from gym18xx.agents.network.architecture import MASKED
from gym18xx.agents.network.module import Network
from gym18xx.training.branching import NO_BRANCH, Comparisons
from gym18xx.training.losses import log_chances, picked

MOST_GAIN = 0.04  # most are far smaller, and a larger one is mostly luck
TRUST = 0.03  # the weight of the divergence from the policy that made the comparisons
SOFTER = 1.5  # lets an unlikely branch have a gradient


def branch_loss(network: Network, batch: Comparisons) -> tuple[Tensor, dict[str, float]]:
    counts, old_logits, picks, gains = (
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
    gain = ((shares - old_shares) * (gains / MOST_GAIN).clamp(-1, 1)).sum(1).mean()
    apart = old.exp() @ (old - logs) / len(picks)
    return TRUST * apart - gain, {"branch_kl": apart.item(), "branch_gain": gain.item()}
