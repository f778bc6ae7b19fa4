"""A tree search for any number of players, guided by `trained`, and its result in the arena.

Each seat picks its moves by PUCT on its own chance to win. Positions are stored by their key, so
two orders of the same moves share a node.

gym18xx gauntlet 'tree_search:Agent[simulations=64]' --title 1830
"""

import argparse

import numpy as np

import gym18xx

MOST_MOVES, EXPLORATION = 6, 0.5


class Node:
    def __init__(self, game, guide):
        self.value = np.array(guide.win_chances(game))
        likely = [] if game.finished else guide.chances(game)[:MOST_MOVES]
        self.moves = [move for move, _ in likely]
        self.priors = np.array([chance for _, chance in likely])
        self.visits, self.wins = np.zeros(len(likely)), np.zeros(len(likely))

    def pick(self, seat):
        means = (self.wins + self.value[seat]) / (self.visits + 1)
        bonus = self.priors * np.sqrt(self.visits.sum() + 1) / (self.visits + 1)
        return int(np.argmax(means + EXPLORATION * bonus))


class Agent:
    def __init__(self, seed, simulations=32):
        self.guide = gym18xx.load_agent("trained[temperature=1]", seed)
        self.simulations = simulations

    def choose(self, game):
        view = game.view(game.to_act)  # with no sealed bid or future draw that the seat cannot know
        root = Node(view, self.guide)
        nodes = {view.key(): root}
        for _ in range(self.simulations if len(root.moves) > 1 else 0):
            self.simulate(view.clone(), nodes)
        return root.moves[int(np.argmax(root.visits + root.priors))]

    def simulate(self, game, nodes):
        path = []
        while (node := nodes.get(game.key())) is not None and node.moves:
            path.append((node, pick := node.pick(game.to_act), game.to_act))
            game.play(node.moves[pick])
        if node is None:
            node = nodes[game.key()] = Node(game, self.guide)
        for parent, pick, seat in path:
            parent.visits[pick] += 1
            parent.wins[pick] += node.value[seat]


def main(steps, games):
    agents = [f"tree_search:Agent[simulations={steps}]"] + ["heuristic-v1"] * 3
    result = gym18xx.run_arena(agents, "1830", games=games)
    own = result["agents"][0]
    wins, forfeits = own["win_rate"], sum(own["forfeits"].values())
    print(f"Against club play it wins {wins:.0%} of {games} games, and forfeits {forfeits}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=32, help="simulations for each move")
    parser.add_argument("--games", type=int, default=20)
    main(**vars(parser.parse_args()))
