"""Train one seat with stock MaskablePPO on the Gymnasium environment, and enter it in the arena.

python maskable_ppo.py --steps 50000
gym18xx gauntlet maskable_ppo:Agent --title 1830
"""

import argparse

import gymnasium
import torch
from sb3_contrib import MaskablePPO

import gym18xx

MODEL = "maskable_ppo.zip"  # loading it runs pickle, so load only your own


class Agent(gym18xx.PolicyAgent):
    def __init__(self, seed):
        self.model = MaskablePPO.load(MODEL, device="cpu")
        super().__init__(self.logits, seed)

    @torch.no_grad()
    def logits(self, observations, masks):
        choice = self.model.policy.get_distribution(torch.as_tensor(observations), masks)
        return choice.distribution.logits


def main(steps, games):
    env = gymnasium.make("gym18xx/1830-v0", opponents="random", reward="worth", shaping=1.0)
    # A win lies hundreds of decisions away, so nothing is discounted.
    model = MaskablePPO("MlpPolicy", env, gamma=1.0, n_steps=min(steps, 1024), n_epochs=4, seed=0)
    model.learn(steps).save(MODEL)
    result = gym18xx.run_arena(["maskable_ppo:Agent", "random", "random", "random"], games=games)
    own = result["agents"][0]
    wins, forfeits = own["win_rate"], sum(own["forfeits"].values())
    print(f"Against random play it wins {wins:.0%} of {games} games, and forfeits {forfeits}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--games", type=int, default=100)
    torch.set_num_threads(1)
    main(**vars(parser.parse_args()))
