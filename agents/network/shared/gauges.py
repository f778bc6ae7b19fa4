"""Comparisons that a player makes at a glance, such as a treasury against the next train's price.

A network could learn each from the observation, but would need many games for so sharp a step.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.shared.layout import MONEY


class Gauge(NamedTuple):
    """It reads -1 where the sum of its terms is `spread` below `middle`, and 1 as far above."""

    terms: dict[str, float]
    middle: float
    spread: float


def _steps(terms: dict[str, float], middles: Iterable[float], spread: float) -> list[Gauge]:
    return [Gauge(terms, middle, spread) for middle in middles]


def company_gauges(columns: list[tuple[str, float]]) -> list[Gauge]:
    share = 0.1 if dict(columns)["own shares"] >= MONEY else 1.0  # per cent, or certificates
    trains = {name: 1.0 for name, _ in columns if name[:6] == "train " and name != "train limit"}
    spare = {"treasury": 1.0, "cheapest train": -1.0}
    return [
        *_steps({"own shares": share}, (0.5, 1.5, 2.5, 3.5, 4.5, 5.5), 0.5),
        *_steps({"most shares": share}, (0.5, 1.5, 2.5), 0.5),
        *_steps({"own shares": share, "most shares": -share}, (-0.5, 0.5, 1.5), 0.5),
        *_steps({"unsold": share}, (0.5, 4.5, 5.5), 0.5),
        *_steps({"pool": share}, (0.5, 4.5), 0.5),
        *_steps(trains, (0.5, 1.5), 0.5),
        Gauge(spare, -0.5, 0.5),
        Gauge(spare, 0, 300),
        Gauge(spare | {"revenue": 1}, 0, 40),
        Gauge(spare | {"president's cash": 1}, 0, 300),
        Gauge({"revenue": 1, "price": -1.5}, 0, 150),
        Gauge({"price": 1, "par": -1}, 0, 25),
        Gauge({"price": 1}, 80, 30),
        Gauge({"treasury": 1}, 60, 60),
        Gauge({"own cash": 1, "price": -1}, -0.5, 0.5),
    ]


def game_gauges(columns: list[tuple[str, float]]) -> list[Gauge]:
    spare = {"treasury": 1.0, "cheapest train": -1.0}
    sums = [(name, scale) for name, scale in columns if scale >= MONEY]
    names = [name for name, _ in sums]
    return [
        *(
            Gauge({name: 1}, middle * scale, 0.2 * scale)
            for name, scale in sums
            if names.count(name) == 1
            for middle in (0.2, 0.6, 1.0)
        ),
        *_steps({"own cash": 1}, (401.5, 425.5, 455.5, 491.5, 539.5, 599.5), 2),
        *_steps({"certificate limit": 1, "own certificates": -1}, (0.5, 2.5, 4.5), 0.5),
        Gauge(spare, -0.5, 0.5),
        Gauge(spare, 0, 300),
        Gauge(spare | {"revenue": 1}, 0, 40),
        Gauge(spare | {"own cash": 1}, 0, 200),
        Gauge({"treasury": 1, "cheapest train": -2}, 0, 40),
        Gauge({"bank": 1}, 1_000, 1_000),
        Gauge({"yield": 1, "lowest bid": -1}, 0, 5),
        Gauge({"yield": 1, "lowest bid": -1}, 0, 20),
        Gauge({"yield": 1, "lowest bid": -2}, 0, 20),
        Gauge({"own cash": 1, "lowest bid": -1}, 10, 10),
        Gauge({"own cash": 1, "most cash": -1}, 0, 20),
    ]


def gauge_layer(
    columns: list[tuple[str, float]], gauges: list[Gauge]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the weights and the offsets of those gauges whose terms the title has."""
    names = [name for name, _ in columns]
    kept = [gauge for gauge in gauges if gauge.terms and set(gauge.terms) <= set(names)]
    weights = np.zeros((len(kept), len(columns)))
    for row, gauge in enumerate(kept):
        for name, factor in gauge.terms.items():
            column = names.index(name)
            weights[row, column] = factor * columns[column][1] / gauge.spread
    return weights, np.array([-gauge.middle / gauge.spread for gauge in kept])
