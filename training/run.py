"""A whole training run: evaluate, imitate, reinforce, save, and evaluate again."""

import time
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter

from gym18xx.agents.checkpoint import FINAL, Policy, load_checkpoint, save_checkpoint
from gym18xx.agents.loading import AgentMaker, agent_maker
from gym18xx.agents.network import Network
from gym18xx.agents.policy import PolicyAgent
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.records.files import write_json
from gym18xx.training.arena import Tournament, play_game, summarise
from gym18xx.training.config import TrainingConfig
from gym18xx.training.demonstrations import Demonstrator
from gym18xx.training.imitation import imitate
from gym18xx.training.monitor import say
from gym18xx.training.ppo import run_ppo

FORMAT = 1
CHECKPOINTS, LOGS, RESULT = "checkpoints", "tensorboard", "result.json"
# Each stage has its own stream of seeds, so no evaluation game was trained on.
IMITATION, PPO, EVALUATION = range(3)


def train(config: TrainingConfig, out: Path) -> dict[str, Any]:
    started, settings, device = time.monotonic(), config.settings, _find_device(config.device)
    _claim(out)
    torch.manual_seed(config.seed)
    network = Network(settings.encoding, config.network.width, config.network.depth).to(device)
    policy = Policy(network, config.network.temperature)
    steps = {"imitation": 0, "ppo": 0}

    def save(folder: Path, **done: int) -> None:
        save_checkpoint(folder, policy, {"config": config.model_dump(), "steps": steps | done})

    say(f"Training on {device}. The run is saved in {out}.")
    before = _evaluate(config, policy, config.evaluation.opponents[0], "Before training")
    with SummaryWriter(str(out / LOGS)) as log:
        if config.imitation is not None:
            gamma = 1.0 if config.ppo is None else config.ppo.gamma
            teacher = Demonstrator(settings, config.imitation, gamma, mix(config.seed, IMITATION))
            steps["imitation"] = imitate(network, teacher, config.imitation, log)
            save(out / CHECKPOINTS / "imitation")
        if config.ppo is not None:
            steps["ppo"] = run_ppo(
                network,
                settings,
                config.ppo,
                mix(config.seed, PPO),
                out / LOGS,
                lambda done: save(out / CHECKPOINTS / f"ppo-{done:09}", ppo=done),
            )
        save(out / FINAL)
        saved = load_checkpoint(out / FINAL)
        after = [
            _evaluate(config, saved, name, "After training") for name in config.evaluation.opponents
        ]
        for row in after:
            log.add_scalar(f"evaluation/{row['opponent']}", row["win_rate"], sum(steps.values()))
    result = {
        "format": FORMAT,
        "agent": str((out / FINAL).resolve()),
        "win_rate": after[0]["win_rate"],
        "interval": after[0]["interval"],
        "before": before,
        "after": after,
        "steps": steps,
        "seconds": time.monotonic() - started,
    }
    write_json(out / RESULT, result)
    return result


def describe_result(row: dict[str, Any]) -> str:
    low, high = row["interval"]
    return (
        f"win rate {row['win_rate']:.1%} ({low:.1%} to {high:.1%}) in {row['games']:,} games "
        f"against {row['opponent']}, with a mean worth of {row['mean_worth']:,.0f}"
    )


def _find_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError('torch finds no GPU here. Set device = "auto" or "cpu".')
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def _claim(out: Path) -> None:
    name = quote(str(out), 300)
    try:
        if any((out / part).exists() for part in (FINAL, CHECKPOINTS, RESULT)):
            raise InputError(f"{name} holds an earlier run. Choose another --out, or remove it.")
        (out / LOGS).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {name}: {error.strerror}. Choose another --out.") from None


def _evaluate(config: TrainingConfig, policy: Policy, opponent: str, when: str) -> dict[str, Any]:
    settings, games = config.settings, config.evaluation.games
    others = settings.players - 1
    names = ("the learner", *[opponent] * others)
    seed = mix(config.seed, EVALUATION)
    tournament = Tournament(names, settings.title, settings.variants, seed, settings.max_moves)
    makers: list[AgentMaker] = [partial(PolicyAgent, policy), *[agent_maker(opponent)] * others]
    outcomes = map(partial(play_game, tournament, makers), range(games))
    row: dict[str, Any] = summarise(tournament, outcomes, games, when)["agents"][0]
    del row["name"]
    row |= {"opponent": opponent, "games": games}
    say(f"{when}: {describe_result(row)}.")
    return row
