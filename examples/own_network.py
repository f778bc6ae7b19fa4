"""Your own network in our training: attention over seats and companies, and a graph of the hexes.

The config names it as `own_network:Network`. After this script, or `gym18xx train` on the config:

gym18xx serve --agent 'mine=runs/own/agent[module=own_network:Network]'
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import torch
from torch import nn

import gym18xx

CONFIG = """
title = "1830"
version = 1

[network]
kind = "own_network:Network"
width = 32
depth = 1

[imitation]
steps = {steps}

[league]
steps = {steps}
games = 8
rollout = 64
gate_games = {games}
curve_games = 0

[evaluation]
games = {games}
"""


class Network(nn.Module):
    def __init__(self, structure, width, depth):
        super().__init__()
        parts = structure.game, structure.seats, structure.companies, structure.hexes
        self.places = [torch.as_tensor(part.places) for part in parts]
        self.readers = nn.ModuleList(nn.Linear(len(part.columns), width) for part in parts)
        self.counts = [len(part) for part in parts[:3]]
        self.identity = nn.Parameter(0.1 * torch.randn(sum(self.counts), width))
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, 2, 2 * width, 0.0, batch_first=True)
            for _ in range(depth)
        )
        touching = torch.zeros(len(structure.hexes), len(structure.hexes))
        touching[tuple(structure.edges)] = 1 / 6
        self.register_buffer("touching", touching)
        self.spread = nn.Linear(width, width)
        # Each action is scored from the game, and from the company or the hex that it is about.
        companies, hexes = map(torch.as_tensor, (structure.action_company, structure.action_hex))
        on_map = torch.where(hexes >= 0, 1 + self.counts[2] + hexes, 0)
        self.register_buffer("subjects", torch.where(companies >= 0, 1 + companies, on_map))
        self.actions = nn.Parameter(0.1 * torch.randn(structure.action_count, width))

    def forward(self, observations, masks):
        pairs = zip(self.readers, self.places, strict=True)
        *things, hexes = (read(observations[:, places]) for read, places in pairs)
        things = torch.cat(things, 1) + self.identity
        for layer in self.layers:
            things = layer(things)
        game, _, companies = things.split(self.counts, 1)
        hexes = (hexes + self.spread(self.touching @ hexes) + game).relu()
        subjects = torch.cat([game, companies, hexes], 1)[:, self.subjects]
        return (subjects * self.actions).sum(2), game[:, 0]


def main(steps, games):
    Path("own_network.toml").write_text(CONFIG.format(steps=steps, games=games))
    # `gym18xx train own_network.toml`, from a process that can import this file.
    command = [sys.executable, "-m", "gym18xx", "train", Path("own_network.toml").resolve()]
    command += ["--out", Path("runs/own").resolve(), "--json"]
    trained = subprocess.check_output(command, cwd=Path(__file__).parent)
    agents = [json.loads(trained)["agent"], "random", "random", "random"]
    result = gym18xx.run_arena(agents, "1830", games=games)
    own = result["agents"][0]
    wins, forfeits = own["win_rate"], sum(own["forfeits"].values())
    print(f"Against random play it wins {wins:.0%} of {games} games, and forfeits {forfeits}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--games", type=int, default=100)
    torch.set_num_threads(1)
    main(**vars(parser.parse_args()))
