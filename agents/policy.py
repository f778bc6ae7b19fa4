"""The agent that plays by a trained network."""

import numpy as np
import torch
from numpy.typing import NDArray

from gym18xx.agents.checkpoint import Policy
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.moves import NO_MOVE, REFUSE, make
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move, listed_move
from gym18xx.envs.rewards import Rewards
from gym18xx.envs.settings import raw_arrays, scales_of
from gym18xx.envs.table import Buffers, Table


class PolicyAgent:
    """It proposes no deals, and refuses them."""

    def __init__(self, policy: Policy, seed: int) -> None:
        self.policy = policy
        self._random = np.random.default_rng(seed)
        self._rows = policy.network.trunk.entry.weight.detach().T.contiguous()

    def choose(self, game: Game) -> Move:
        match, encoding = match_to_decide(game), self.policy.network.encoding
        if game.title != encoding.title_id:
            raise InputError(
                f"This agent was trained on {encoding.title_id}, so it cannot play {game.title}."
            )
        legal = match.state.legal()
        if legal.has(make(REFUSE)):
            return listed_move(match, make(REFUSE))
        if legal.count == 1 and not match.rules.is_priced(legal.items[0]):
            return listed_move(match, legal.items[0])
        buffers = Buffers(encoding, 1)
        table = Table(encoding, Rewards("win", 0), match, buffers, 0, deals=False)
        move = NO_MOVE
        while move == NO_MOVE:
            options = table.chooser.options.to_list()
            if len(options) > 1:
                table.observe(game.to_act)
                options = [self._draw(raw_arrays(buffers, 1)[0][0], options)]
            move = table.chooser.advance(options[0])
        return listed_move(match, move)

    @torch.inference_mode()
    def _draw(self, values: NDArray[np.int16], options: list[int]) -> int:
        network, device = self.policy.network, self._rows.device
        # Most of an observation is zeros, and reading their weights would take most of the time.
        used = np.flatnonzero(values)
        scaled = torch.as_tensor(values[used] * scales_of(network.encoding)[used], device=device)
        rows = self._rows.index_select(0, torch.as_tensor(used, device=device))
        features = network.trunk.refine(scaled @ rows + network.trunk.entry.bias)
        logits = network.policy(features).cpu().numpy()[options]
        noise = self.policy.temperature * self._random.gumbel(size=len(options))
        return options[np.argmax(logits + noise)]
