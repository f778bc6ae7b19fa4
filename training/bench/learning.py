"""Times the networks: training as `train` runs it, choosing a move, and search."""

from collections import Counter
from itertools import count

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from gym18xx.agents.loading import load_agent, load_policy
from gym18xx.agents.names import TRAINED
from gym18xx.agents.network.module import Network
from gym18xx.agents.search import SearchAgent, SearchOptions
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES, Ruleset
from gym18xx.envs.game import Game
from gym18xx.envs.settings import Settings
from gym18xx.training.bench.workloads import Workload, bot_game, clock
from gym18xx.training.config import PAST, LeagueConfig, PPOConfig
from gym18xx.training.ppo import PPO
from gym18xx.training.rollout import ANCHOR
from gym18xx.training.runtime.workers import Workers
from gym18xx.training.sb3 import NetworkPolicy
from gym18xx.training.schedule import Schedule
from gym18xx.training.vec_env import BotBatch, SeatVecEnv

ROLLOUT = 16  # short, so that the pieces are
SEARCH_EVERY = 37  # moves


def _learner(rules: Ruleset) -> tuple[Network, Settings]:
    torch.set_num_threads(1)
    policy = load_policy(TRAINED, rules.title_id)
    table = rules.title_id, rules.players, rules.variants
    settings = Settings(*table, policy.network.version, "win", 0, DEFAULT_MAX_MOVES)
    return Network(policy.network, policy.weights), settings


def ppo_steps(rules: Ruleset, seed: int) -> Workload:
    (network, settings), ppo = _learner(rules), PPOConfig(steps=0)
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


def league_steps(rules: Ruleset, seed: int) -> Workload:
    (network, settings), config = _learner(rules), LeagueConfig(steps=0)
    champion = load_policy(TRAINED, rules.title_id)
    rivals = {PAST: champion} | ({ANCHOR: champion} if config.anchor_weight else {})
    schedule = Schedule((settings,), Counter(config.opponents), seed)
    ppo = PPO(network, config, schedule, Workers(), lambda: rivals)
    while True:
        started = clock()
        steps, _ = ppo.improve(1e-6)  # so that its games stay those of `trained`
        yield {"seconds": clock() - started, "steps": steps}


def choices(rules: Ruleset, seed: int, name: str) -> Workload:
    for number in count():
        game = Game(rules.title_id, rules.players, rules.variants, mix(seed, number))
        agent, seconds = load_agent(name, mix(seed, number)), 0.0
        while not game.finished:
            started = clock()
            move = agent.choose(game)
            seconds += clock() - started
            game.play(move)
        yield {"seconds": seconds, "moves": game.moves_played}


def searched_positions(rules: Ruleset, seed: int) -> Workload:
    agent = SearchAgent(load_policy(TRAINED, rules.title_id), SearchOptions(), seed)
    for number in count():
        for game in bot_game(rules, mix(seed, number), TRAINED):
            if game.moves_played % SEARCH_EVERY == 0 and not game.finished:
                before, started = agent.simulator.positions, clock()
                agent.choose(game)
                if agent.simulator.positions > before:
                    yield {
                        "seconds": clock() - started,
                        "positions": agent.simulator.positions - before,
                    }
