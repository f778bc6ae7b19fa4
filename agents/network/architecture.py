"""What every kind of network states: the values that it reads, its weights and its arithmetic."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.ops import Array, Ops
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.registry import find_encoding

KINDS = ("entity", "shared", "residual")
Kind = str  # one of those, or a user's "module:Class"
Weights = dict[str, NDArray[np.float32]]
MASKED = -1e8
WORTH, WIN = range(2)  # the two values of a seat
NO_SITE = -1


class Inputs(NamedTuple):
    """A batch of decisions. An *option* is a legal action, and they run decision by decision."""

    values: Array  # [decisions, places]
    rows: Array  # by option: its decision
    actions: Array  # by option
    facts: Array  # [options that have `fact_places`, facts]


class Judgement(NamedTuple):
    logits: Array  # by option
    # [decisions, seats from the observer's on, 2]. WORTH is the seat's final net worth over the
    # mean, less 1, and WIN is its chance to win. Both are 0 for an absent seat.
    values: Array
    features: Array


class Initial(NamedTuple):
    shape: tuple[int, ...]
    spread: float  # of a uniform draw around the mean
    mean: float = 0.0


class Architecture:
    kind: Kind
    seats = 1  # that it values
    has_values = True
    companies = 0
    sizes: Sequence[int] = ()  # of its values for the game, the seats, the companies and the stakes

    def __init__(self, encoding: Encoding, width: int, depth: int) -> None:
        self.encoding, self.width, self.depth = encoding, width, depth
        self.features = width  # of a `Judgement`
        self.title, self.version = encoding.title_id, encoding.version
        self.initial: dict[str, Initial] = {}  # in the order that an optimiser's state follows
        self.tables: dict[str, NDArray[Any]] = {}
        self.places = np.arange(encoding.observation_size)
        self.site_of = np.full(encoding.action_count, NO_SITE)  # by action: its row of fact_places
        self.fact_places = np.zeros((1, 0), np.int64)

    def judge(self, ops: Ops, inputs: Inputs) -> Judgement:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self.title, self.version, self.width, self.depth)

    def new_weights(self, seed: int) -> Weights:
        random = np.random.default_rng(seed)
        return {
            name: (mean + random.uniform(-spread, spread, shape)).astype(np.float32)
            for name, (shape, spread, mean) in self.initial.items()
        }

    def add_tables(self, **tables: object) -> None:
        for name, table in tables.items():
            array = np.asarray(table)
            self.tables[name] = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)

    def add_linear(
        self, name: str, inputs: int, outputs: int, bias: bool = True, gain: float = 1.0
    ) -> None:
        self.initial[f"{name}.weight"] = Initial((outputs, inputs), gain * inputs**-0.5)
        if bias:
            self.initial[f"{name}.bias"] = Initial((outputs,), gain * inputs**-0.5)

    def add_trunk(self, inputs: int) -> None:
        """Add a projection to the network's width, and then residual layers."""
        width = self.width
        self.add_linear("trunk.entry", inputs, width)
        for layer in range(self.depth):
            self._add_norm(f"trunk.layers.{layer}.0")
            self.add_linear(f"trunk.layers.{layer}.1", width, width)
            self.add_linear(f"trunk.layers.{layer}.3", width, width)
        self._add_norm("trunk.exit")

    def _add_norm(self, name: str) -> None:
        self.initial[f"{name}.weight"] = Initial((self.width,), 0, 1)
        self.initial[f"{name}.bias"] = Initial((self.width,), 0)

    def refine(self, ops: Ops, hidden: Array) -> Array:
        for layer in range(self.depth):
            name = f"trunk.layers.{layer}"
            inner = ops.relu(ops.linear(f"{name}.1", ops.norm(f"{name}.0", hidden)))
            hidden = hidden + ops.linear(f"{name}.3", inner)
        return ops.relu(ops.norm("trunk.exit", hidden))


@lru_cache(maxsize=32)
def _restore(
    kind: type[Architecture], title: str, version: int, width: int, depth: int
) -> Architecture:
    return kind(find_encoding(title, version), width, depth)


def pick_logits(ops: Ops, heads: Sequence[Array], inputs: Inputs) -> Array:
    """Return the options' logits. The table `order` has each action's column among the heads."""
    scores = ops.join(heads)
    columns = ops.take(ops["order"], inputs.actions)
    return ops.take(scores.reshape(-1), inputs.rows * scores.shape[1] + columns)


def seat_values(ops: Ops, lead: Array, odds: Array, present: Array) -> Array:
    """Turn two scores of each seat, [decisions, seats] each, into its WORTH and WIN."""
    shares = ops.softmax(
        ops.join([lead[:, None], odds[:, None]], 1) + MASKED * (1 - present[:, None]), 2
    )
    worth = shares[:, 0] * present.sum(1)[:, None] - present
    return ops.join([worth[..., None], shares[:, 1, :, None]])
