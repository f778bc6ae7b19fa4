"""A plain network over the whole observation, which needs only an encoding's sizes."""

from gym18xx.agents.network.architecture import Architecture, Inputs, Judgement, pick_logits
from gym18xx.agents.network.ops import Ops
from gym18xx.envs.encoding.base import Encoding


class Residual(Architecture):
    """It values the observer's seat alone."""

    kind = "residual"

    def __init__(self, encoding: Encoding, width: int, depth: int) -> None:
        super().__init__(encoding, width, depth)
        self.add_trunk(encoding.observation_size)
        # An untrained network then plays uniformly, and expects nothing.
        self.add_linear("policy", width, encoding.action_count, gain=0.01)
        self.add_linear("value", width, 2, gain=0.01)
        self.add_tables(order=range(encoding.action_count))

    def judge(self, ops: Ops, inputs: Inputs) -> Judgement:
        features = self.refine(ops, ops.linear("trunk.entry", inputs.values))
        worth, odds = ops.split(ops.linear("value", features)[:, None], [1, 1])
        values = ops.join([0.1 * worth, 1 / (1 + ops.exp(-odds.clip(-30, 30)))])
        return Judgement(
            pick_logits(ops, [ops.linear("policy", features)], inputs), values, features
        )
