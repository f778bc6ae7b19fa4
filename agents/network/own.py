"""A user's torch module as a network. We add the values, as one layer on its features."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from gym18xx.agents.network.architecture import Initial, Inputs, Judgement, Weights, seat_values
from gym18xx.agents.network.foreign import BatchFunction, Foreign, Masks, Observations
from gym18xx.agents.network.module import Network
from gym18xx.agents.network.ops import Ops
from gym18xx.agents.user_code import import_named
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.structure import EncodingStructure

PREFIX = "own."


class Own(Foreign):
    """Its weights are the module's trainable parameters. The constructor makes all the rest."""

    def __init__(self, kind: str, encoding: Encoding, width: int, depth: int) -> None:
        super().__init__(encoding, width, depth)
        self.kind = kind
        self._class = import_named(kind, "network")
        if not (isinstance(self._class, type) and issubclass(self._class, nn.Module)):
            raise InputError(f"The network {quote(kind)} must be a subclass of torch.nn.Module.")
        self._module = self._build(0)
        self._device = torch.device("cpu")
        self.features = self._try_out()
        present = encoding.block("seats").places("present")
        self.seats = len(present)
        self.add_tables(present=present)
        for name, weight in _trained(self._module).items():
            self.initial[name] = Initial(tuple(weight.shape), 0)
        self.add_linear("value", self.features, 2 * self.seats, gain=0.01)

    def _build(self, seed: int) -> nn.Module:
        structure = EncodingStructure(self.title, self.version)
        try:
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(seed)
                module: nn.Module = self._class(structure, self.width, self.depth)
        except Exception as error:
            raise InputError(
                f"The network {quote(self.kind)} cannot be built as Class(structure, width, "
                f"depth): {quote(error, 300)}."
            ) from error
        # PPO compares an action's chance in play with its chance in an update.
        return module.eval()

    def _try_out(self) -> int:
        """Return the number of its features."""
        size, actions = self.encoding.observation_size, self.encoding.action_count
        rule = (
            f"The network {quote(self.kind)} must turn observations [n, {size}] and masks "
            f"[n, {actions}] into a pair: logits [n, {actions}] and features [n, any]"
        )
        try:
            with torch.no_grad():
                given = self._module(torch.zeros(3, size), torch.ones(3, actions, dtype=torch.bool))
        except Exception as error:
            raise InputError(f"{rule}. It raised {quote(error, 300)}.") from error
        parts = given if isinstance(given, tuple | list) else [given]
        shapes = [list(getattr(part, "shape", ())) for part in parts]
        if len(shapes) != 2 or shapes[0] != [3, actions] or shapes[1][:-1] != [3]:
            raise InputError(f"{rule}. For n = 3 it gave the shapes {quote(shapes)}.")
        return int(shapes[1][1])

    def new_weights(self, seed: int) -> Weights:
        own = _trained(self._build(seed)).items()
        return super().new_weights(seed) | {k: v.detach().float().numpy().copy() for k, v in own}

    def judge(self, ops: Ops, inputs: Inputs) -> Judgement:
        observations, options = inputs.values, (inputs.rows, inputs.actions)
        closed = observations.new_zeros(observations.shape[0], self.encoding.action_count)
        masks = closed.index_put(options, closed.new_ones(())) != 0
        weights = {k.removeprefix(PREFIX): ops[k] for k in self.initial if k.startswith(PREFIX)}
        if observations.device != self._device:
            self._module, self._device = self._module.to(observations.device), observations.device
        # The module gets a copy, since it may well scale its input in place.
        arguments = observations.clone(), masks
        logits, features = torch.func.functional_call(self._module, weights, arguments)
        lead, odds = ops.split(ops.linear("value", features), [self.seats] * 2)
        present = ops.take(observations, ops["present"], 1)
        return Judgement(logits[options], seat_values(ops, 0.1 * lead, odds, present), features)

    def function(self, weights: Weights) -> BatchFunction:
        network = Network(self, weights)

        @torch.no_grad()
        def judge(observations: Observations, masks: Masks) -> tuple[NDArray[Any], NDArray[Any]]:
            allowed = torch.from_numpy(masks)
            (logits, values, _), _ = network.observe(torch.from_numpy(observations), allowed)
            return torch.zeros(masks.shape).masked_scatter(allowed, logits).numpy(), values.numpy()

        return judge

    def __reduce__(self) -> tuple[Any, ...]:
        from gym18xx.agents.network.kinds import find_architecture

        return find_architecture, (self.kind, self.title, self.version, self.width, self.depth)


def _trained(module: nn.Module) -> dict[str, Tensor]:
    return {PREFIX + name: own for name, own in module.named_parameters() if own.requires_grad}
