"""Adam in the eigenbasis of each layer's inputs: one-sided SOAP, by Vyas and others (2024).

An observation's values are strongly correlated, which slows plain Adam. A step costs more here,
but little beside playing the games that it learns from.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, MEMORY = 0.9, 0.99
WARM_UP = 20  # steps, while the basis and the squares are still rough
REFRESH = 40  # steps between new bases
MOST_INPUTS = 600  # a layer with more keeps its own axes
MOST_NORM = 2.0
BASIS, SPREAD = "basis 1", "spread 1"


class Soap:
    """It is no `torch.optim.Optimizer`, whose first use spends seconds importing a compiler."""

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._weights = list(parameters)
        self._state: dict[int, dict[str, Tensor]] = {}

    def state_dict(self) -> dict[str, Any]:
        return {"state": self._state}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._state = {
            index: _one_sided({k: own.to(self._weights[index].device) for k, own in state.items()})
            for index, state in state_dict["state"].items()
        }

    def descend(self, loss: Tensor, rate: float) -> None:
        gradients = torch.autograd.grad(loss, self._weights, allow_unused=True)
        norm = torch.nn.utils.get_total_norm([g for g in gradients if g is not None], foreach=True)
        scale = min(MOST_NORM / (norm.item() + 1e-6), 1.0)
        with torch.no_grad():
            for index, (weight, gradient) in enumerate(zip(self._weights, gradients, strict=True)):
                if gradient is not None:
                    gradient = gradient if scale == 1 else gradient * scale
                    _step(weight, gradient, self._state.setdefault(index, {}), rate)


def _step(weight: Tensor, gradient: Tensor, state: dict[str, Tensor], rate: float) -> None:
    if not state:
        state["step"] = torch.zeros(())
        state["mean"], state["square"] = torch.zeros_like(gradient), torch.zeros_like(gradient)
        if gradient.dim() == 2 and (inputs := gradient.shape[1]) <= MOST_INPUTS:
            state[SPREAD] = gradient.new_zeros(inputs, inputs)
    step, basis = int(state["step"].add_(1)), state.get(BASIS)
    turned = gradient if basis is None else gradient @ basis
    mean = state["mean"].lerp_(turned, 1 - MOMENTUM)
    # The small term keeps unused weights' squares from decaying into slow, subnormal numbers.
    square = state["square"].lerp_(turned.square().add_(1e-14), 1 - MEMORY)
    rate *= (1 - MEMORY**step) ** 0.5 / (1 - MOMENTUM**step) * min(step / WARM_UP, 1)
    if basis is None:
        weight.addcdiv_(mean, square.sqrt(), value=-rate)
    else:
        weight.addmm_(mean / square.sqrt(), basis.T, alpha=-rate)
    if SPREAD in state and (step % 2 == 0 or step < REFRESH):
        state[SPREAD].addmm_(gradient.T, gradient, beta=MEMORY)
        if (step in (4, 12) or step % REFRESH == 0) and state[SPREAD].isfinite().all():
            _refresh(state)


def _refresh(state: dict[str, Tensor]) -> None:
    spread = state[SPREAD]
    same = torch.eye(len(spread), device=spread.device)
    basis = torch.linalg.eigh((spread / (spread.trace() + 1e-30) + 1e-7 * same).double())[1].float()
    basis = basis.masked_fill(basis.abs() < 1e-9, 0).contiguous()
    turn = state.get(BASIS, same).T @ basis
    # Each new axis takes its share of the old axes' squares.
    state["square"] = state["square"] @ turn.square().clamp(min=1e-12)
    state["mean"], state[BASIS] = state["mean"] @ turn, basis


def _one_sided(state: dict[str, Tensor]) -> dict[str, Tensor]:
    """A run state of format 1 had a basis for each layer's outputs too."""
    state.pop("spread 0", None)
    if (basis := state.pop("basis 0", None)) is not None:
        state["mean"], state["square"] = basis @ state["mean"], basis.square() @ state["square"]
    return state
