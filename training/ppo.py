"""MaskablePPO on our network, against bots."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import configure
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.type_aliases import Schedule

from gym18xx.agents.network import Network
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.settings import Settings
from gym18xx.training.config import PPOConfig
from gym18xx.training.monitor import Task, progress
from gym18xx.training.vec_env import BotBatch, SeatVecEnv

RECENT_GAMES = 200


class TrunkFeatures(BaseFeaturesExtractor):
    def __init__(self, observation_space: Any, network: Network) -> None:
        super().__init__(observation_space, network.width)
        self.trunk = network.trunk

    def forward(self, observation: torch.Tensor) -> Any:
        return self.trunk(observation)


def _policy_class(network: Network) -> type[MaskableActorCriticPolicy]:
    class NetworkPolicy(MaskableActorCriticPolicy):
        """Its layers are the network's own, so PPO trains the network in place."""

        def make_features_extractor(self) -> BaseFeaturesExtractor:
            return TrunkFeatures(self.observation_space, network)

        def _build(self, lr_schedule: Schedule) -> None:
            self._build_mlp_extractor()
            self.action_net, self.value_net = network.policy, network.value
            self.optimizer = torch.optim.Adam(
                self.parameters(), lr_schedule(1), eps=1e-5, fused=True
            )

    return NetworkPolicy


class Overseer(BaseCallback):
    """Moves the bar, saves checkpoints, and stops at the time limit."""

    def __init__(self, task: Task, every: int, save: Callable[[int], None]) -> None:
        super().__init__()
        self.task = task
        self.every = every
        self.save = save
        self._saved = 0
        self._is_late = False

    def _on_rollout_start(self) -> None:
        steps, recent = self.model.num_timesteps, self.model.ep_success_buffer
        self.task.update(steps, f"wins {np.mean(recent):.0%} of recent games" if recent else "")
        self._is_late = self.task.fraction >= 1
        if steps // self.every > self._saved:
            self._saved = steps // self.every
            self.save(steps)

    def _on_step(self) -> bool:
        return not self._is_late


def run_ppo(
    network: Network,
    settings: Settings,
    config: PPOConfig,
    seed: int,
    logs: Path,
    save: Callable[[int], None],
) -> int:
    """Train the network in place, and return how many steps it took."""
    with progress("PPO", config.steps, config.minutes) as task:
        model = MaskablePPO(
            _policy_class(network),
            SeatVecEnv(BotBatch(settings, config.games, config.opponents, seed)),
            learning_rate=lambda _: config.learning_rate * max(1 - task.fraction, 0.05),
            n_steps=config.rollout,
            batch_size=config.batch_size,
            n_epochs=config.epochs,
            gamma=config.gamma,
            gae_lambda=config.gae_lambda,
            clip_range=config.clip_range,
            ent_coef=config.entropy,
            stats_window_size=RECENT_GAMES,
            policy_kwargs={"net_arch": []},
            seed=seed % 2**32,
            device=network.policy.weight.device,
        )
        model.set_logger(configure(str(logs), ["tensorboard"]))
        try:
            model.learn(config.steps, Overseer(task, config.checkpoint_steps, save))
            model.logger.dump(model.num_timesteps)
        except ValueError:
            if all(weights.isfinite().all() for weights in network.parameters()):
                raise
            raise InputError("PPO diverged. Lower ppo.learning_rate or shaping.") from None
        finally:
            model.logger.close()
    return model.num_timesteps
