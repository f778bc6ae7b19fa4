"""The agent that plays by a trained network."""

from typing import Any

import numpy as np
import torch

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

    def choose(self, game: Game) -> Move:
        match, encoding = match_to_decide(game), self.policy.network.encoding
        if game.title != encoding.title_id:
            raise InputError(
                f"This agent was trained on {encoding.title_id}, so it cannot play {game.title}."
            )
        if match.state.legal().has(make(REFUSE)):
            return listed_move(match, make(REFUSE))
        buffers = Buffers(encoding, 1)
        table = Table(encoding, Rewards("win", 0), match, buffers, 0, deals=False)
        move = NO_MOVE
        while move == NO_MOVE:
            options = table.chooser.options.to_list()
            if len(options) > 1:
                table.observe(game.to_act)
                options = [self._draw(*raw_arrays(buffers, 1))]
            move = table.chooser.advance(options[0])
        return listed_move(match, move)

    def _draw(self, values: Any, mask: Any) -> int:
        network = self.policy.network
        device = network.policy.weight.device
        observation = torch.as_tensor(values * scales_of(network.encoding), device=device)
        with torch.inference_mode():
            logits, _ = network(observation, torch.as_tensor(mask != 0, device=device))
        options = np.flatnonzero(mask)
        noise = self.policy.temperature * self._random.gumbel(size=len(options))
        return int(options[np.argmax(logits[0].cpu().numpy()[options] + noise)])
