"""Train one seat with RLlib's PPO, and enter it in the arena. It needs `pip install ray[rllib]`."""

import argparse
import os
import tempfile
from pathlib import Path

import gymnasium
import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn

import gym18xx

WEIGHTS, ROLLOUT = "rllib_ppo.safetensors", 1024
SIZES = gym18xx.EncodingStructure("1830")


def perceptron(outputs):
    return nn.Sequential(nn.Linear(SIZES.observation_size, 64), nn.Tanh(), nn.Linear(64, outputs))


class Agent(gym18xx.PolicyAgent):
    def __init__(self, seed):
        network = perceptron(SIZES.action_count).requires_grad_(False)
        network.load_state_dict(load_file(WEIGHTS))
        super().__init__(lambda observations, masks: network(torch.as_tensor(observations)), seed)


class WithMask(gymnasium.ObservationWrapper):
    """The mask follows the observation, in one vector."""

    def __init__(self, config=None):
        game = gymnasium.make("gym18xx/1830-v0", opponents="random", reward="worth", shaping=1.0)
        super().__init__(game)
        size = SIZES.observation_size + SIZES.action_count
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (size,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(SIZES.action_count)

    def observation(self, observation):
        return np.concatenate([observation, self.env.unwrapped.action_masks()], dtype=np.float32)


def train(steps):
    import ray
    from ray.rllib.algorithms.ppo import PPOConfig
    from ray.rllib.core.rl_module.apis import ValueFunctionAPI
    from ray.rllib.core.rl_module.rl_module import RLModuleSpec
    from ray.rllib.core.rl_module.torch import TorchRLModule

    class Masked(TorchRLModule, ValueFunctionAPI):
        def setup(self):
            self.actor, self.critic = perceptron(SIZES.action_count), perceptron(1)

        def _forward(self, batch, **kwargs):
            observations, masks = batch["obs"].split(SIZES.observation_size, -1)
            return {"action_dist_inputs": self.actor(observations).masked_fill(masks == 0, -1e8)}

        def compute_values(self, batch, embeddings=None):
            return self.critic(batch["obs"][..., : SIZES.observation_size])[..., 0]

    size = min(steps, ROLLOUT)
    config = (
        PPOConfig()
        .environment(WithMask, disable_env_checking=True)  # the check ignores masks
        .env_runners(num_env_runners=0)
        .rl_module(rl_module_spec=RLModuleSpec(module_class=Masked))
        .training(gamma=1.0, lambda_=0.95, lr=3e-4, num_epochs=4, use_kl_loss=False)
        .training(train_batch_size_per_learner=size, minibatch_size=min(size, 128))
        .debugging(seed=0)
    )
    ray.init(address="local", num_cpus=1, include_dashboard=False, object_store_memory=10**8)
    try:
        algorithm = config.build_algo()
        for _ in range(steps // size):
            algorithm.train()
        save_file(algorithm.get_module().actor.state_dict(), WEIGHTS)
    finally:
        ray.shutdown()


def keep_ray_on_this_machine(home):
    """Otherwise it asks three clouds' metadata hosts where it runs, and reports to its makers."""
    Path(home, "ray_bootstrap_config.yaml").touch()
    os.environ.update(HOME=home, RAY_USAGE_STATS_ENABLED="0", RAY_USAGE_STATS_REPORT_URL="off")
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on Linux too: loopback alone


def main(steps, games):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        keep_ray_on_this_machine(home)
        train(steps)
        result = gym18xx.run_arena(["rllib_ppo:Agent", "random", "random", "random"], games=games)
    own = result["agents"][0]
    wins, forfeits = own["win_rate"], sum(own["forfeits"].values())
    print(f"Against random play it wins {wins:.0%} of {games} games, and forfeits {forfeits}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--games", type=int, default=100)
    torch.set_num_threads(1)
    main(**vars(parser.parse_args()))
