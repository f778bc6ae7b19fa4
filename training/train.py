"""A whole training run: evaluate, go through the stages, save, and evaluate again."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter

from gym18xx.agents.network.architecture import KINDS
from gym18xx.agents.network.checkpoint import load_checkpoint, save_checkpoint
from gym18xx.agents.network.module import Network
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.weights import FINAL
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.files import write_json
from gym18xx.training.config import STAGES, TrainingConfig
from gym18xx.training.evaluation.matches import describe_result, measure
from gym18xx.training.imitation import imitate
from gym18xx.training.league import League
from gym18xx.training.preparing import check_agents, load_start, resume_run
from gym18xx.training.run import CHECKPOINTS, LOGS, Run
from gym18xx.training.runtime.folders import locked, writing
from gym18xx.training.runtime.monitor import say
from gym18xx.training.runtime.state import STATE, Arrays, RunState
from gym18xx.training.runtime.workers import open_workers

RESULT, LOCK = "result.json", ".lock"
RESULT_FORMAT = 1


def train(
    config: TrainingConfig,
    out: Path,
    workers: int = 1,
    address: str | None = None,
    resume: bool = False,
) -> dict[str, Any]:
    device = _find_device(config.device)
    check_agents(config)
    torch.manual_seed(config.seed)
    stored: Arrays = {}
    if resume:
        config, state, stored = resume_run(config, out, (out / RESULT).exists())
        weights = config.architecture.new_weights(config.seed)
    else:
        _check_unused(out)
        start = load_start(config)
        config = config.with_network(start.network if start else None)
        weights = start.weights if start else config.architecture.new_weights(config.seed)
        shape = config.architecture.kind, config.network.width, config.network.depth
        state = RunState(
            network=shape, config=config.model_dump(), start=start.training if start else {}
        )
    network = Network(config.architecture, weights).to(device)
    with open_workers(workers, address) as pool, locked(out / LOCK), _open_log(out) as log:
        run = Run(config, out, network, pool, log, state, stored)
        say(f"Training on {device}. The run is saved in {out}.")
        if (out / RESULT).exists() and (out / FINAL).exists():
            # Going on may make it worse, and only the league has a gate.
            steps = sum(stage.steps for stage in state.stages.values())
            run.keep(f"finished-{steps:010}", load_checkpoint(out / FINAL, config.network.kind))
        run.save()
        with writing(out):
            (out / RESULT).unlink(missing_ok=True)  # a finished run that goes on is unfinished
        try:
            return _carry_out(run)
        except KeyboardInterrupt:
            say(f"Interrupted. The agent so far is {run.keep('interrupted')}")
            say(f"To carry on from the last save, add --out {out} --resume")
            raise


def _carry_out(run: Run) -> dict[str, Any]:
    config, state = run.config, run.state
    if state.before is None:
        state.before = _evaluate(run, run.policy(), config.evaluation.opponents[0], "Before")
    for stage in STAGES:
        if getattr(config, stage) is not None and stage not in state.finished:
            _train_stage(run, stage)
            state.finished.append(stage)
            run.keep(stage, _agent_of(run))
            run.save()
    agent = _agent_of(run)
    after = [_evaluate(run, agent, name, "After") for name in config.evaluation.opponents]
    costs = run.costs()
    for row in after:
        steps = sum(costs["steps"].values())
        run.log.add_scalar(f"evaluation/{row['opponent']}", row["win_rate"], steps)
    curve = state.stages["league"].curve if "league" in state.stages else []
    agent = replace(agent, training=agent.training | {"results": after, "curve": curve})
    shutil.rmtree(run.out / FINAL, ignore_errors=True)  # a checkpoint has its weights
    save_checkpoint(run.out / FINAL, agent)
    kind = config.network.kind
    result = {
        "format": RESULT_FORMAT,
        "agent": f"{(run.out / FINAL).resolve()}{'' if kind in KINDS else f'[module={kind}]'}",
        "win_rate": after[0]["win_rate"],
        "interval": after[0]["interval"],
        "before": state.before,
        "after": after,
        "curve": curve,
        **costs,
        "environment_share": costs["environment_seconds"] / costs["cpu_seconds"],
    }
    write_json(run.out / RESULT, result)
    return result


def _train_stage(run: Run, stage: str) -> None:
    config = run.config
    if stage == "imitation" and config.imitation is not None:
        imitate(run, config.imitation)
    elif stage == "ppo" and config.ppo is not None:
        from gym18xx.training.sb3 import run_ppo  # Stable-Baselines3 is slow to load

        run_ppo(run, config.ppo)
    elif stage == "league" and config.league is not None:
        League(run, config.league).train()


def _agent_of(run: Run) -> Policy:
    """After a league it is the last champion, whose own card counts the steps behind it."""
    league = run.state.stages.get("league")
    return run.kept(league.past[-1]) if league and league.past else run.policy()


def _find_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError('torch finds no GPU here. Set device = "auto" or "cpu".')
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def _check_unused(out: Path) -> None:
    if any(os.path.exists(out / part) for part in (FINAL, CHECKPOINTS, RESULT, STATE)):
        raise InputError(
            f"{quote(str(out), 300)} holds an earlier run. Choose another --out, or add --resume."
        )


def _open_log(out: Path) -> SummaryWriter:
    with writing(out):
        (out / LOGS).mkdir(exist_ok=True)
    return SummaryWriter(str(out / LOGS))


def _evaluate(run: Run, policy: Policy, opponent: str, when: str) -> dict[str, Any]:
    config, seed = run.config, run.seed("evaluation")
    row = measure(policy, opponent, [config.settings], config.evaluation.games, seed, run.workers)
    say(f"{when} training: {describe_result(row)}.")
    return row
