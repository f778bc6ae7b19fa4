"""A whole training run: evaluate, go through the stages, save, and evaluate again."""

import os
import shutil
from pathlib import Path
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter

from gym18xx.agents.checkpoint import Policy, new_network, save_checkpoint
from gym18xx.agents.loading import load_policy
from gym18xx.agents.network import Network
from gym18xx.agents.weights import FINAL
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.records.files import write_json
from gym18xx.training.config import STAGES, TrainingConfig
from gym18xx.training.distillation import distil
from gym18xx.training.folders import locked, writing
from gym18xx.training.imitation import imitate
from gym18xx.training.league import League
from gym18xx.training.matches import describe_result, measure
from gym18xx.training.monitor import say
from gym18xx.training.session import CHECKPOINTS, FORMAT, LOGS, STATE, Session, read_state
from gym18xx.training.workers import open_workers

RESULT, LOCK = "result.json", ".lock"


def train(
    config: TrainingConfig,
    out: Path,
    workers: int = 1,
    address: str | None = None,
    resume: bool = False,
) -> dict[str, Any]:
    device = _find_device(config.device)
    config.check_agents()
    torch.manual_seed(config.seed)
    if resume:
        notes, tensors = read_state(out)
        _check_resumable(config, out, notes)
        kind, width, depth = notes["network"]
        network = new_network(kind, config.settings.encoding, width, depth)
    else:
        _check_unused(out)
        (network, notes), tensors = _first_network(config), {}
    notes["config"] = config.model_dump()
    with open_workers(workers, address) as pool, locked(out / LOCK), _open_log(out) as log:
        session = Session(config, out, network.to(device), pool, log, notes, tensors)
        say(f"Training on {device}. The run is saved in {out}.")
        session.save()
        try:
            return _carry_out(session)
        except KeyboardInterrupt:
            say(f"Interrupted. The agent so far is {session.keep('interrupted')}")
            say(f"To carry on from the last save, add --out {out} --resume")
            raise


def _carry_out(session: Session) -> dict[str, Any]:
    config, notes, out = session.config, session.notes, session.out
    if "before" not in notes:
        notes["before"] = _evaluate(session, config.evaluation.opponents[0], "Before training")
    for stage in STAGES:
        if getattr(config, stage) is not None and stage not in notes["finished"]:
            _run_stage(session, stage)
            notes["finished"].append(stage)
            session.keep(stage)
            session.save()
    after = [_evaluate(session, name, "After training") for name in config.evaluation.opponents]
    policy, costs = session.policy(), session.costs()
    for row in after:
        steps = sum(costs["steps"].values())
        session.log.add_scalar(f"evaluation/{row['opponent']}", row["win_rate"], steps)
    curve = notes["stages"].get("league", {}).get("curve", [])
    policy.training.update(results=after, curve=curve)
    shutil.rmtree(out / FINAL, ignore_errors=True)  # of a sitting that was killed just here
    save_checkpoint(out / FINAL, policy)
    result = {
        "format": FORMAT,
        "agent": str((out / FINAL).resolve()),
        "win_rate": after[0]["win_rate"],
        "interval": after[0]["interval"],
        "before": notes["before"],
        "after": after,
        "curve": curve,
        **costs,
        "environment_share": costs["environment_seconds"] / costs["cpu_seconds"],
    }
    write_json(out / RESULT, result)
    return result


def _run_stage(session: Session, stage: str) -> None:
    config = session.config
    if stage == "imitation" and config.imitation is not None:
        imitate(session, config.imitation)
    elif stage == "ppo" and config.ppo is not None:
        from gym18xx.training.ppo import run_ppo  # Stable-Baselines3 is slow to load

        run_ppo(session, config.ppo)
    elif stage == "league" and config.league is not None:
        League(session, config.league).run()
    elif stage == "distillation" and config.distillation is not None:
        distil(session, config.distillation)


def _first_network(config: TrainingConfig) -> tuple[Network, dict[str, Any]]:
    shape, encoding = config.network, config.settings.encoding
    notes: dict[str, Any] = {"format": FORMAT, "stages": {}, "finished": [], "earlier": []}
    if config.start is None:
        network = new_network(shape.kind, encoding, shape.width, shape.depth)
    else:
        start: Policy = load_policy(config.start, config.title)
        loaded, notes["start"] = start.network, start.training
        if loaded.version != encoding.version:
            raise InputError(f"start has encoding version {loaded.version}. Set version to that.")
        network = new_network(loaded.kind, encoding, loaded.width, loaded.depth)
        network.load_state_dict(loaded.state_dict())
    return network, notes | {"network": [network.kind, network.width, network.depth]}


def _check_resumable(config: TrainingConfig, out: Path, notes: dict[str, Any]) -> None:
    name, was, now = quote(str(out), 300), notes["config"], config.model_dump()
    if (out / RESULT).exists():
        raise InputError(
            f"The run in {name} has finished. To train its agent further, make it the `start` "
            "of a new run."
        )
    for key in ("title", "version", "start", "network"):
        if was[key] != now[key]:
            raise InputError(
                f"The run in {name} has {key} {quote(was[key], 200)}, not {quote(now[key], 200)}. "
                "Resume it with its own config."
            )
    begun = [stage for stage in STAGES if stage in notes["stages"]]
    for stage in STAGES[: STAGES.index(begun[-1])] if begun else ():
        if now[stage] is not None and stage not in notes["finished"]:
            raise InputError(
                f"The run in {name} has reached [{begun[-1]}], and cannot go back to [{stage}]. "
                "Leave that out, or make one of its checkpoints the `start` of a new run."
            )
    for key in now:
        if was.get(key) != now[key]:
            is_over = key in notes["finished"]
            say(
                f"[{key}] has finished, so its change has no effect."
                if is_over
                else _change(key, was.get(key), now[key])
            )
    if was != now:
        steps = {stage: kept["steps"] for stage, kept in notes["stages"].items()}
        notes["earlier"].append({"until": steps, "config": was})


def _change(key: str, was: Any, now: Any) -> str:
    if isinstance(was, dict) and isinstance(now, dict):
        changed = [own for own in now if was.get(own) != now[own]]
        return " ".join(_change(f"{key}.{own}", was.get(own), now[own]) for own in changed)
    return f"{key} was {quote(was)}, and is now {quote(now)}."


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


def _evaluate(session: Session, opponent: str, when: str) -> dict[str, Any]:
    config, seed = session.config, session.seed("evaluation")
    games = config.evaluation.games
    row = measure(session.policy(), opponent, [config.settings], games, seed, session.workers)
    say(f"{when}: {describe_result(row)}.")
    return row
