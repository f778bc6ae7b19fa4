"""Checks before a run begins: that its agents can play, and that a saved run can go on."""

import os
from pathlib import Path
from typing import Any

from gym18xx.agents.loading import agent_maker, load_opponent, load_policy
from gym18xx.agents.network.architecture import KINDS
from gym18xx.agents.network.checkpoint import load_checkpoint
from gym18xx.agents.network.kinds import find_architecture
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network.transfer import transferred
from gym18xx.agents.scripted import named_bot
from gym18xx.agents.user_code import split_module
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.training.config import EXPLOITER, LEARNER, PAST, STAGES, TrainingConfig
from gym18xx.training.demonstrations import record_files
from gym18xx.training.run import CHECKPOINTS
from gym18xx.training.runtime.monitor import say
from gym18xx.training.runtime.state import Arrays, RunState, StageState, read_state
from gym18xx.training.schedule import is_bot


def check_agents(config: TrainingConfig) -> None:
    """Refuse a name now rather than hours into the run. It may be a file, so it may change."""
    title, imitation = config.settings.title, config.imitation
    players = [*config.evaluation.opponents, *(config.ppo.opponents if config.ppo else ())]
    if config.league is not None:
        players += [n for n in config.league.opponents if n not in (LEARNER, PAST, EXPLOITER)]
    if imitation is not None and imitation.records is not None:
        record_files(imitation.records, title)
    teachers = [imitation.teacher, *imitation.opponents] if imitation else []
    for name in dict.fromkeys(players + teachers):
        if is_bot(name):
            named_bot(name, title, 0)
        elif name in players or os.path.exists(name):
            load_opponent(name, title)
        else:
            agent_maker(name)


def load_start(config: TrainingConfig) -> Policy | None:
    if config.start is None:
        return None
    title = config.settings.title
    policy = load_policy(config.start, config.start_title or config.title)
    return policy if policy.network.title == title else transferred(policy, title)


def resume_run(
    config: TrainingConfig, out: Path, has_finished: bool
) -> tuple[TrainingConfig, RunState, Arrays]:
    """Return the config with the run's own network, and the run's state brought up to date."""
    (state, arrays), name = read_state(out), quote(str(out), 300)
    was = state.config
    _check_same_network(config, state, name)
    kind, width, depth = state.network
    if kind not in (*KINDS, config.network.kind, split_module(config.start or "")[1]):
        raise InputError(
            f"The run in {name} has the network {quote(kind)}, and no code is imported on a "
            "file's word. If you trust that class, set network.kind to it."
        )
    config = config.with_network(
        find_architecture(kind, config.settings.title, was["version"], width, depth)
    )
    now = config.model_dump()
    begun = [stage for stage in STAGES if stage in state.stages]
    for stage in STAGES[: STAGES.index(begun[-1])] if begun else ():
        if now[stage] is not None and stage not in state.finished:
            raise InputError(
                f"The run in {name} has reached [{begun[-1]}], and cannot go back to [{stage}]. "
                "Leave that out, or make one of its checkpoints the `start` of a new run."
            )
    limits = None
    if begun and (last := begun[-1]) in state.finished and now[last] is not None:
        limits = _limits_reached(last, now[last], state.stages[last])
        if not limits:
            state.finished.remove(last)
    if has_finished and all(now[stage] is None or stage in state.finished for stage in STAGES):
        raise InputError(
            f"The run in {name} has finished. To train it further, "
            + (f"raise {limits}." if limits else "add a later stage.")
        )
    if "distillation" in state.stages:
        arrays = _without_distillation(state, arrays, out)
    elif has_finished and "league" in begun and state.stages["league"].gated:
        arrays = _with_learner(state, arrays, out)
    if changed := [key for key in now if was.get(key) != now[key]]:
        for key in changed:
            is_over = key in state.finished
            say(
                f"[{key}] has finished, so its change has no effect."
                if is_over
                else _change(key, was.get(key), now[key])
            )
        steps = {stage: kept.steps for stage, kept in state.stages.items()}
        state.earlier.append({"until": steps, "config": was})
    state.config = now
    return config, state, arrays


def _check_same_network(config: TrainingConfig, state: RunState, name: str) -> None:
    was, given = state.config, config.model_dump(exclude_unset=True)
    pairs = {key: (was.get(key), getattr(config, key)) for key in ("title", "start", "start_title")}
    pairs["version"] = was["version"], given.get("version", was["version"])
    shape = zip(("kind", "width", "depth"), state.network, strict=True)
    for key, value in shape if config.start is None else ():
        pairs[f"network.{key}"] = value, given.get("network", {}).get(key, value)
    for key, (old, new) in pairs.items():
        if old != new:
            raise InputError(
                f"The run in {name} has {key} {quote(old, 200)}, not {quote(new, 200)}. "
                "Resume it with its own config."
            )


def _limits_reached(stage: str, config: dict[str, Any], done: StageState) -> str:
    limits = [f"{stage}.steps above {done.steps:,}"] * (done.steps >= config["steps"])
    if config["minutes"] is not None and done.seconds >= 60 * config["minutes"]:
        limits.append(f"{stage}.minutes above {done.seconds / 60:.3g}")
    return " and ".join(limits)


def _with_weights(state: RunState, arrays: Arrays, folder: Path, *prefixes: str) -> Arrays:
    weights = load_checkpoint(folder, state.network[0]).weights
    return arrays | {prefix + key: own for prefix in prefixes for key, own in weights.items()}


def _with_learner(state: RunState, arrays: Arrays, out: Path) -> Arrays:
    """In format 1 a finished league was saved with its champion in the learner's place."""
    learner = out / CHECKPOINTS / f"league-{state.stages['league'].gated:010}"
    return (
        _with_weights(state, arrays, learner, "network/", "league/module/")
        if learner.exists()
        else arrays
    )


def _without_distillation(state: RunState, arrays: Arrays, out: Path) -> Arrays:
    """A pupil that never passed its gate gives way to the network that the stage began with."""
    if "distillation" in state.finished:
        return arrays
    del state.stages["distillation"]
    return _with_weights(state, arrays, out / CHECKPOINTS / "distillation-start", "network/")


def _change(key: str, was: Any, now: Any) -> str:
    if isinstance(was, dict) and isinstance(now, dict):
        changed = [own for own in now if was.get(own) != now[own]]
        return " ".join(_change(f"{key}.{own}", was.get(own), now[own]) for own in changed)
    return f"{key} was {quote(was)}, and is now {quote(now)}."
