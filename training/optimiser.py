"""Adam in the eigenbasis of each layer's gradients: SOAP, by Vyas and others (2024).

An observation's values are strongly correlated, which slows plain Adam. A step costs more here,
but little beside playing the games that it learns from.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, MEMORY = 0.9, 0.99
WARM_UP = 20  # steps, while the bases and the squares are still rough
REFRESH = 40  # steps between new bases
MOST_SIDE = 600  # a longer side of a matrix keeps its own axes
MOST_NORM = 2.0


def _turn(matrix: Tensor, state: dict[str, Tensor], back: bool = False) -> Tensor:
    if "basis 0" in state:
        matrix = (state["basis 0"] if back else state["basis 0"].T) @ matrix
    if "basis 1" in state:
        matrix = matrix @ (state["basis 1"].T if back else state["basis 1"])
    return matrix


class Soap:
    """It is no `torch.optim.Optimizer`, whose first use spends seconds importing a compiler."""

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._weights = list(parameters)
        self._state: dict[int, dict[str, Tensor]] = {}

    def state_dict(self) -> dict[str, Any]:
        return {"state": self._state}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._state = {
            index: {
                key: own if key == "step" else own.to(self._weights[index].device)
                for key, own in state.items()
            }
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
                    direction = self._direction(gradient, self._state.setdefault(index, {}))
                    weight.sub_(direction, alpha=rate)

    def _direction(self, gradient: Tensor, state: dict[str, Tensor]) -> Tensor:
        if not state:
            state["step"] = torch.zeros(())
            state["mean"], state["square"] = torch.zeros_like(gradient), torch.zeros_like(gradient)
            for side, size in enumerate(gradient.shape if gradient.dim() == 2 else ()):
                if size <= MOST_SIDE:
                    state[f"spread {side}"] = gradient.new_zeros(size, size)
        step = int(state["step"].add_(1))
        turned = _turn(gradient, state)
        mean = state["mean"].lerp_(turned, 1 - MOMENTUM)
        # The small term keeps unused weights' squares from decaying into slow, subnormal numbers.
        square = state["square"].lerp_(turned.square().add_(1e-14), 1 - MEMORY)
        size_now = (1 - MEMORY**step) ** 0.5 / (1 - MOMENTUM**step) * min(step / WARM_UP, 1)
        direction = _turn(mean / square.sqrt() * size_now, state, back=True)
        if gradient.dim() == 2 and (step % 2 == 0 or step < REFRESH):
            for side, rows in enumerate((gradient, gradient.T)):
                if f"spread {side}" in state:
                    state[f"spread {side}"].addmm_(rows, rows.T, beta=MEMORY)
            if step in (4, 12) or step % REFRESH == 0:
                _refresh(state)
        return direction


def _refresh(state: dict[str, Tensor]) -> None:
    mean = _turn(state["mean"], state, back=True)
    for side in range(2):
        spread = state.get(f"spread {side}")
        if spread is None or not spread.isfinite().all():
            continue
        same = torch.eye(len(spread), device=spread.device)
        scaled = spread / (spread.trace() + 1e-30) + 1e-7 * same
        basis = torch.linalg.eigh(scaled.double())[1].float()
        basis = basis.masked_fill(basis.abs() < 1e-9, 0).contiguous()
        # Each new axis takes its share of the old axes' squares.
        shares = (state.get(f"basis {side}", same).T @ basis).square().clamp(min=1e-12)
        square = state["square"]
        state["square"] = square @ shares if side else shares.T @ square
        state[f"basis {side}"] = basis
    state["mean"] = _turn(mean, state)
