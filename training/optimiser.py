"""Adam in the eigenbasis of each layer's gradients: SOAP, by Vyas and others (2024).

An observation's values are strongly correlated, which slows plain Adam. A step costs more here,
but little beside playing the games that it learns from.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM, MEMORY = 0.9, 0.99
REFRESH = 40  # steps between new bases
MOST_SIDE = 600  # a longer side of a matrix keeps its own axes
MOST_NORM = 2.0


def _turn(matrix: Tensor, state: dict[str, Tensor], back: bool = False) -> Tensor:
    if "basis 0" in state:
        matrix = (state["basis 0"] if back else state["basis 0"].T) @ matrix
    if "basis 1" in state:
        matrix = matrix @ (state["basis 1"].T if back else state["basis 1"])
    return matrix


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor]) -> None:
        super().__init__(parameters, {})

    def descend(self, loss: Tensor, rate: float) -> None:
        weights = self.param_groups[0]["params"]
        self.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, MOST_NORM, foreach=True)
        with torch.no_grad():
            for weight in weights:
                if weight.grad is not None:
                    weight.sub_(self._direction(weight.grad, self.state[weight]), alpha=rate)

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
        size_now = (1 - MEMORY**step) ** 0.5 / (1 - MOMENTUM**step)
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
