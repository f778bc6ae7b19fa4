"""Learn the heuristic's choices from a dataset of its games, and enter the arena.

python imitation.py --steps 200000
python imitation.py --dataset data/people    # one that `gym18xx dataset` wrote, of 1830
"""

import argparse
from itertools import chain, count, islice
from pathlib import Path

import torch
from torch import nn

import gym18xx
from gym18xx.training.dataset import Dataset
from gym18xx.training.dataset.writing import write_dataset

WEIGHTS, BATCH = "imitation.pt", 256


def new_network():
    env = gym18xx.env("1830")
    inputs, actions = env.observation_space("player_0")["observation"], env.action_space("player_0")
    return nn.Sequential(nn.Linear(inputs.shape[0], 256), nn.ReLU(), nn.Linear(256, actions.n))


class Agent(gym18xx.PolicyAgent):
    def __init__(self, seed):
        self.network = new_network()
        self.network.load_state_dict(torch.load(WEIGHTS, weights_only=True))
        super().__init__(self.logits, seed, temperature=0.3)

    @torch.no_grad()
    def logits(self, observations, masks):
        return self.network(torch.as_tensor(observations))


def main(dataset, steps, games):
    if not dataset.exists():
        write_dataset(["heuristic"], dataset, games=steps // 2_000 + 1)
    decisions, network = Dataset(dataset), new_network()
    optimiser = torch.optim.Adam(network.parameters(), 1e-3)
    batches = chain.from_iterable(decisions.batches(BATCH, seed) for seed in count())
    for batch in islice(batches, steps // BATCH + 1):
        observations, masks, actions, _, _ = map(torch.as_tensor, batch)
        logits = network(observations).masked_fill(~masks, -torch.inf)
        optimiser.zero_grad()
        nn.functional.cross_entropy(logits, actions).backward()
        optimiser.step()
    torch.save(network.state_dict(), WEIGHTS)
    agents = ["imitation:Agent", "random", "random", "random"]
    row = gym18xx.run_arena(agents, games=games)["agents"][0]
    print(
        f"Against three random players it wins {row['win_rate']:.0%} of {games} games, "
        f"and forfeits {sum(row['forfeits'].values())}."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--dataset", type=Path, default=Path("heuristic-games"))
    parser.add_argument("--steps", type=int, default=200_000)
    parser.add_argument("--games", type=int, default=100)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    main(**vars(parser.parse_args()))
