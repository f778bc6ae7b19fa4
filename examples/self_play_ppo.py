"""Self-play PPO on BatchEnv, in one file. One network plays every seat.

Seats alternate within a game's row, so a decision's return follows its own seat: it sums that
seat's rewards until its next decision, and goes on from the value there.
"""

import argparse

import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.distributions import Categorical

import gym18xx

TITLE, PLAYERS, WEIGHTS = "1830", 4, "self_play_ppo.safetensors"
GAMES, ROLLOUT, BATCH, EPOCHS = 32, 128, 512, 2
LAMBDA, CLIP, ENTROPY, RATE = 0.95, 0.2, 0.003, 5e-4


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        sizes = gym18xx.EncodingStructure(TITLE)
        self.body = nn.Sequential(
            nn.Linear(sizes.observation_size, 128), nn.LayerNorm(128), nn.ReLU()
        )
        self.policy, self.value = nn.Linear(128, sizes.action_count), nn.Linear(128, 1)
        for weight in (*self.policy.parameters(), *self.value.parameters()):
            nn.init.zeros_(weight)

    def forward(self, observations, masks):
        hidden = self.body(observations)
        return self.policy(hidden).masked_fill(~masks, -1e8), self.value(hidden)[:, 0]


class Agent(gym18xx.PolicyAgent):
    def __init__(self, seed):
        self.network = Network().requires_grad_(False)
        self.network.load_state_dict(load_file(WEIGHTS))
        super().__init__(self.logits, seed)

    def logits(self, observations, masks):
        return self.network(torch.as_tensor(observations), torch.as_tensor(masks))[0]


@torch.no_grad()
def play(batch, step, network, length):
    """Return the batch's last step, and tensors of [length, games, ...]."""
    seen = []
    for _ in range(length):
        observations, masks = torch.as_tensor(step.observation), torch.as_tensor(step.action_mask)
        logits, values = network(observations, masks != 0)
        choice, seats = Categorical(logits=logits), torch.as_tensor(step.seat)
        actions = choice.sample()
        step = batch.step(actions.numpy())
        after = torch.as_tensor(step.rewards), torch.as_tensor(step.terminated)
        decision = observations, masks != 0, actions, choice.log_prob(actions)
        seen.append((*decision, values, seats, *after))
    return step, [torch.stack(column) for column in zip(*seen, strict=True)]


def returns_by_seat(values, seats, rewards, ended):
    """Return each decision's lambda-return, and whether the rollout shows what followed it."""
    rows = torch.arange(GAMES)
    ahead, is_known = torch.zeros(GAMES, PLAYERS), torch.zeros(GAMES, PLAYERS, dtype=torch.bool)
    returns, usable = torch.zeros_like(values), torch.zeros_like(ended)
    for time in reversed(range(len(values))):
        ahead[ended[time]], is_known[ended[time]] = 0.0, True
        ahead += rewards[time]
        own = rows, seats[time]
        usable[time] = is_known[own]
        returns[time] = torch.where(usable[time], ahead[own], values[time])
        ahead[own], is_known[own] = torch.lerp(values[time], returns[time], LAMBDA), True
    return returns, usable


def learn(network, optimiser, *columns):
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(columns[0])).split(BATCH):
            observations, masks, actions, old_logs, gains, returns = (own[rows] for own in columns)
            logits, values = network(observations, masks)
            choice = Categorical(logits=logits)
            ratios = (choice.log_prob(actions) - old_logs).exp()
            gain = torch.minimum(ratios * gains, ratios.clamp(1 - CLIP, 1 + CLIP) * gains).mean()
            loss = (values - returns).square().mean() - gain - ENTROPY * choice.entropy().mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()


def main(steps, games):
    torch.manual_seed(0)
    batch = gym18xx.BatchEnv(TITLE, GAMES, PLAYERS, seed=0, reward="worth", shaping=1.0)
    network, step = Network(), batch.reset()
    optimiser = torch.optim.Adam(network.parameters(), RATE)
    for _ in range(0, steps, GAMES * ROLLOUT):
        step, (*decisions, values, seats, rewards, ended) = play(batch, step, network, ROLLOUT)
        returns, usable = returns_by_seat(values, seats, rewards, ended)
        gains = (returns - values)[usable]
        gains = (gains - gains.mean()) / (gains.std() + 1e-8)
        learn(network, optimiser, *(own[usable] for own in decisions), gains, returns[usable])
    save_file(network.state_dict(), WEIGHTS)
    agents = ["self_play_ppo:Agent"] + ["random"] * (PLAYERS - 1)
    result = gym18xx.run_arena(agents, TITLE, games=games)
    own = result["agents"][0]
    wins, forfeits = own["win_rate"], sum(own["forfeits"].values())
    print(f"Against random play it wins {wins:.0%} of {games} games, and forfeits {forfeits}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=300_000)
    parser.add_argument("--games", type=int, default=100)
    torch.set_num_threads(1)
    main(**vars(parser.parse_args()))
