"""Times MaskablePPO as `train` runs it, with the default network, against the heuristic."""

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from gym18xx.agents.checkpoint import new_network
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES, Ruleset
from gym18xx.envs.settings import Settings
from gym18xx.training.bench.workloads import Workload, clock
from gym18xx.training.config import NetworkConfig, PPOConfig
from gym18xx.training.ppo import NetworkPolicy
from gym18xx.training.vec_env import BotBatch, SeatVecEnv

ROLLOUT = 16  # short, so that the pieces are


def training_steps(rules: Ruleset, seed: int) -> Workload:
    torch.set_num_threads(1)
    settings = Settings(
        rules.title_id, rules.players, rules.variants, 0, "win", 0, DEFAULT_MAX_MOVES
    )
    shape, ppo = NetworkConfig(), PPOConfig(steps=0)
    network = new_network(shape.kind, settings.encoding, shape.width, shape.depth)
    model = MaskablePPO(
        NetworkPolicy,
        SeatVecEnv(BotBatch(settings, ppo.games, ["heuristic-v1"], seed, reuse=True)),
        n_steps=ROLLOUT,
        batch_size=ppo.batch_size,
        n_epochs=ppo.epochs,
        policy_kwargs={"network": network},
        seed=seed % 2**32,
        device="cpu",
    )
    model.set_logger(Logger(None, []))
    while True:
        started = clock()
        model.learn(ppo.games * ROLLOUT, reset_num_timesteps=False)
        yield {"seconds": clock() - started, "steps": ppo.games * ROLLOUT}
