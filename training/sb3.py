"""Stable-Baselines3's MaskablePPO on our network: one seat of each game learns."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import configure
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from gym18xx.agents.network.architecture import MASKED
from gym18xx.agents.network.module import Network
from gym18xx.training.config import PPOConfig
from gym18xx.training.losses import check_finite, log_chances
from gym18xx.training.run import LOGS, Run
from gym18xx.training.runtime.monitor import Task, progress
from gym18xx.training.vec_env import BotBatch, SeatVecEnv

RECENT_GAMES = 200


class NetworkPolicy(MaskableActorCriticPolicy):
    """PPO trains the network in place. Its critic, for the run's own reward, is a layer on top."""

    def __init__(self, observations: Any, actions: Any, rate: Schedule, network: Network) -> None:
        self._given = [network]  # a module cannot be set before its owner is made
        super().__init__(observations, actions, rate, net_arch=[])

    def _build(self, lr_schedule: Schedule) -> None:
        self.network = self._given[0]
        self.value_net = nn.Linear(
            self.network.architecture.features, 1, device=self.network.device
        )
        nn.init.zeros_(self.value_net.weight)
        nn.init.zeros_(self.value_net.bias)
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)

    def _judge(self, observation: Any, action_masks: Any) -> tuple[Tensor, Tensor, Tensor]:
        """Return the log-chances of all actions, the entropies and the values."""
        masks = torch.as_tensor(action_masks, device=observation.device) != 0
        (logits, _, features), inputs = self.network.observe(observation, masks)
        check_finite(features.sum(), "ppo")
        logs, entropies = log_chances(logits, inputs.rows, len(masks))
        closed = torch.full_like(masks, MASKED, dtype=logs.dtype)
        return (
            closed.index_put((inputs.rows, inputs.actions), logs),
            entropies,
            self.value_net(features),
        )

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logs, _, values = self._judge(obs, action_masks)
        noise = -torch.rand_like(logs).clamp(min=1e-20).log().neg().log()
        actions = (logs if deterministic else logs + noise).argmax(1)
        return actions, values, logs.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logs, entropies, values = self._judge(obs, action_masks)
        return values, logs.gather(1, actions[:, None])[:, 0], entropies

    def predict_values(self, obs: Any) -> Tensor:
        actions = self.network.architecture.encoding.action_count
        return self._judge(obs, np.zeros((len(obs), actions)))[2]


class ProgressCallback(BaseCallback):
    """Moves the bar, saves checkpoints, and stops at the time limit."""

    def __init__(self, run: Run, task: Task, every: int) -> None:
        super().__init__()
        self.run = run
        self.task = task
        self.every = every
        self._is_late = False

    def _on_rollout_start(self) -> None:
        steps, recent, before = (
            self.model.num_timesteps,
            self.model.ep_success_buffer,
            self.task.done,
        )
        self.task.update(steps, f"wins {np.mean(recent):.0%} of recent games" if recent else "")
        self._is_late = self.task.fraction >= 1
        if steps // self.every > before // self.every:
            self.run.keep(f"ppo-{steps:09}")
        self.run.save_if_due()

    def _on_step(self) -> bool:
        return not self._is_late


def run_ppo(run: Run, config: PPOConfig) -> None:
    done = run.steps("ppo")
    seed, settings = run.seed("ppo", done), run.config.settings
    model = MaskablePPO(
        NetworkPolicy,
        SeatVecEnv(BotBatch(settings, config.games, config.opponents, seed, reuse=True)),
        learning_rate=config.learning_rate,
        n_steps=config.rollout,
        batch_size=config.batch_size,
        n_epochs=config.epochs,
        gamma=config.gamma,
        gae_lambda=config.gae_lambda,
        clip_range=config.clip_range,
        ent_coef=config.entropy,
        stats_window_size=RECENT_GAMES,
        policy_kwargs={"network": run.network},
        seed=seed % 2**32,
        device=run.network.device,
    )
    state = run.begin("ppo", model.policy, model.policy.optimizer)
    model.num_timesteps = done
    model.set_logger(configure(str(run.out / LOGS), ["tensorboard"]))
    with progress("PPO", config.steps, config.minutes, state) as task:
        model.lr_schedule = lambda _: config.learning_rate * max(1 - task.fraction, 0.05)
        callback = ProgressCallback(run, task, config.checkpoint_steps)
        try:
            model.learn(config.steps - done, callback, reset_num_timesteps=False)
            model.logger.dump(model.num_timesteps)
        finally:
            model.logger.close()
        task.update(model.num_timesteps)
