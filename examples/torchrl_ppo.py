"""Train one seat with TorchRL's PPO, and enter it in the arena. It needs `pip install torchrl`."""

import argparse

import gymnasium
import numpy as np
import torch
from gymnasium import spaces
from safetensors.torch import load_file, save_file
from torch import nn

import gym18xx

WEIGHTS, ROLLOUT, BATCH, EPOCHS = "torchrl_ppo.safetensors", 1024, 128, 4
SIZES = gym18xx.EncodingStructure("1830")


def perceptron(outputs):
    return nn.Sequential(nn.Linear(SIZES.observation_size, 64), nn.Tanh(), nn.Linear(64, outputs))


class Agent(gym18xx.PolicyAgent):
    def __init__(self, seed):
        network = perceptron(SIZES.action_count).requires_grad_(False)
        network.load_state_dict(load_file(WEIGHTS))
        super().__init__(lambda observations, masks: network(torch.as_tensor(observations)), seed)


class WithMask(gymnasium.ObservationWrapper):
    def __init__(self, env):
        super().__init__(env)
        mask = spaces.Box(0, 1, (SIZES.action_count,), np.bool_)
        self.observation_space = spaces.Dict(observation=env.observation_space, mask=mask)
        self.action_space = spaces.Discrete(SIZES.action_count)  # TorchRL goes by the exact class

    def observation(self, observation):
        return {"observation": observation, "mask": self.env.unwrapped.action_masks()}


def train(steps):
    # They are imported here, since the arena's process for the agent has no need of them.
    from tensordict.nn import TensorDictModule
    from torchrl.collectors import Collector
    from torchrl.envs import GymWrapper
    from torchrl.modules import MaskedCategorical, ProbabilisticActor, ValueOperator
    from torchrl.objectives import ClipPPOLoss
    from torchrl.objectives.value import GAE

    game = gymnasium.make("gym18xx/1830-v0", opponents="random", reward="worth", shaping=1.0)
    env = GymWrapper(WithMask(game), categorical_action_encoding=True)
    env.set_seed(0)
    network = perceptron(SIZES.action_count)
    actor = ProbabilisticActor(
        TensorDictModule(network, in_keys=["observation"], out_keys=["logits"]),
        in_keys=["logits", "mask"],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = ValueOperator(perceptron(1), in_keys=["observation"])
    advantage = GAE(gamma=1.0, lmbda=0.95, value_network=critic, average_gae=True)
    loss = ClipPPOLoss(actor, critic, entropy_coeff=0.003)
    optimiser = torch.optim.Adam(loss.parameters(), 3e-4)
    size = min(steps, ROLLOUT)
    for rollout in Collector(env, actor, frames_per_batch=size, total_frames=steps // size * size):
        with torch.no_grad():
            advantage(rollout)
        for _ in range(EPOCHS):
            for rows in torch.randperm(size).split(BATCH):
                parts = loss(rollout[rows])
                optimiser.zero_grad()
                (parts["loss_objective"] + parts["loss_critic"] + parts["loss_entropy"]).backward()
                optimiser.step()
    save_file(network.state_dict(), WEIGHTS)


def main(steps, games):
    torch.manual_seed(0)
    train(steps)
    result = gym18xx.run_arena(["torchrl_ppo:Agent", "random", "random", "random"], games=games)
    own = result["agents"][0]
    wins, forfeits = own["win_rate"], sum(own["forfeits"].values())
    print(f"Against random play it wins {wins:.0%} of {games} games, and forfeits {forfeits}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--games", type=int, default=100)
    torch.set_num_threads(1)
    main(**vars(parser.parse_args()))
