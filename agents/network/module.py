"""A network as a torch module, for learning and for export."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from gym18xx.agents.network.architecture import (
    MASKED,
    NO_SITE,
    WIN,
    Architecture,
    Inputs,
    Judgement,
    Weights,
)
from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.network.ops import NORM_EPSILON, Array, Ops
from gym18xx.envs.settings import scales_of


class TorchOps(Ops):
    def linear(self, name: str, inputs: Array) -> Array:
        return nn.functional.linear(inputs, self[f"{name}.weight"], self.arrays.get(f"{name}.bias"))

    def norm(self, name: str, inputs: Array) -> Array:
        weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
        return nn.functional.layer_norm(inputs, weight.shape, weight, bias, NORM_EPSILON)

    def relu(self, inputs: Array) -> Array:
        return inputs.relu()

    def exp(self, inputs: Array) -> Array:
        return inputs.exp()

    def softmax(self, inputs: Array, axis: int) -> Array:
        return inputs.softmax(axis)

    def amax(self, inputs: Array, axis: int) -> Array:
        return inputs.amax(axis)

    def join(self, parts: Sequence[Array], axis: int = -1) -> Array:
        return torch.cat(list(parts), axis)

    def split(self, inputs: Array, sizes: Sequence[int], axis: int = -1) -> Sequence[Array]:
        return list(inputs.split(list(sizes), axis))

    def take(self, inputs: Array, indices: Array, axis: int = 0) -> Array:
        return inputs.index_select(axis, indices)

    def put(self, target: Array, indices: Array, values: Array) -> Array:
        return target.index_put((indices,), values)

    def zeros(self, *shape: int) -> Array:
        return torch.zeros(shape, device=self["order"].device)

    def nonzero(self, flags: Array) -> Sequence[Array]:
        return list(flags.nonzero().unbind(1))

    def whole(self, inputs: Array) -> Array:
        return inputs.long()


class Network(nn.Module):
    """Its parameters have the architecture's names, a dot for each module that they lie in."""

    def __init__(self, architecture: Architecture, weights: Weights) -> None:
        super().__init__()
        self.architecture = architecture
        for name in architecture.initial:
            *path, leaf = name.split(".")
            holder: nn.Module = self
            for part in path:
                if not hasattr(holder, part):
                    holder.add_module(part, nn.Module())
                holder = getattr(holder, part)
            holder.register_parameter(leaf, nn.Parameter(torch.tensor(weights[name])))
        scales, places = scales_of(architecture.encoding), architecture.places
        tables = architecture.tables | {"places": places, "scales": scales[places]}
        tables |= {"facts_of": architecture.site_of, "fact_places": architecture.fact_places}
        tables |= {"fact_scales": scales[architecture.fact_places[0]]}
        # As buffers they follow the module to a device, and are not saved.
        self._table_names = list(tables)
        for number, table in enumerate(tables.values()):
            self.register_buffer(f"table_{number}", torch.tensor(table), persistent=False)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def weights(self) -> Weights:
        return {
            name: weight.detach().cpu().numpy().copy() for name, weight in self.named_parameters()
        }

    def arrays(self) -> dict[str, Tensor]:
        tables = {name: getattr(self, f"table_{n}") for n, name in enumerate(self._table_names)}
        return tables | dict(self.named_parameters())

    def judge(self, decisions: Decisions) -> tuple[Judgement, Inputs]:
        ops, arrays = TorchOps(self.arrays()), vars(decisions).values()
        values, counts, actions, _, facts = (torch.as_tensor(a, device=self.device) for a in arrays)
        inputs = Inputs(
            values.float().mul_(ops["scales"]),
            torch.repeat_interleave(counts, output_size=len(actions)),
            actions.long(),
            facts.float().mul_(ops["fact_scales"]),
        )
        return self.architecture.judge(ops, inputs), inputs

    def observe(self, observation: Tensor, mask: Tensor) -> tuple[Judgement, Inputs]:
        """Judge an environment's observations."""
        ops, (rows, actions) = TorchOps(self.arrays()), mask.nonzero().unbind(1)
        sites = ops["facts_of"][actions]
        [options] = ops.nonzero(sites != NO_SITE)
        facts = observation[rows[options][:, None], ops["fact_places"][sites[options]]]
        inputs = Inputs(observation.index_select(1, ops["places"]), rows, actions, facts)
        return self.architecture.judge(ops, inputs), inputs

    def forward(self, observation: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the masked logits, and the observing seat's chance to win."""
        (logits, values, _), inputs = self.observe(observation, mask)
        closed = torch.full_like(mask, MASKED, dtype=logits.dtype)
        return closed.index_put((inputs.rows, inputs.actions), logits), values[:, 0, WIN]
