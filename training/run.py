"""A run in progress: what its stages share, and its folder."""

import shutil
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from torch.utils.tensorboard import SummaryWriter

from gym18xx.agents.network.checkpoint import load_checkpoint, save_checkpoint
from gym18xx.agents.network.module import Network
from gym18xx.agents.network.policy import Policy
from gym18xx.envs.engine.bot import mix
from gym18xx.training.config import STAGES, TrainingConfig
from gym18xx.training.runtime.meter import METER
from gym18xx.training.runtime.state import Arrays, RunState, StageState, write_state
from gym18xx.training.runtime.workers import Workers

CHECKPOINTS, LOGS = "checkpoints", "tensorboard"
# Each use has its own stream of seeds, so no evaluation game was trained on.
STREAMS = ("evaluation", "gate", "curve", "exploiter", *STAGES)
CLOCKS = ("seconds", "cpu_seconds", "environment_seconds")


class Optimiser(Protocol):
    def state_dict(self) -> dict[str, Any]: ...

    def load_state_dict(self, state_dict: dict[str, Any]) -> None: ...


def _under(prefix: str, arrays: Arrays) -> dict[str, Tensor]:
    found = {key: array for key, array in arrays.items() if key.startswith(prefix)}
    return {key.removeprefix(prefix): torch.tensor(array) for key, array in found.items()}


def _named(prefix: str, tensors: dict[str, Tensor]) -> Arrays:
    return {prefix + key: tensor.detach().cpu().numpy().copy() for key, tensor in tensors.items()}


def _read_clocks() -> tuple[float, float, float]:
    return time.monotonic(), METER.in_all, METER.in_games


class Run:
    def __init__(
        self,
        config: TrainingConfig,
        out: Path,
        network: Network,
        workers: Workers,
        log: SummaryWriter,
        state: RunState,
        stored: Arrays,
    ) -> None:
        self.config = config
        self.out = out
        self.network = network
        self.workers = workers
        self.log = log
        self.state = state
        self._stored = stored
        self._learning: dict[str, tuple[nn.Module, Optimiser]] = {}
        self._saved = time.monotonic()
        self._clocks = _read_clocks()
        if stored:
            network.load_state_dict(_under("network/", stored))

    def seed(self, stream: str, done: int = 0) -> int:
        """A resumed stage passes its steps so far, and so plays no game twice."""
        return mix(mix(self.config.seed, STREAMS.index(stream)), done)

    def steps(self, stage: str) -> int:
        return self.state.stages.get(stage, StageState()).steps

    def begin(self, stage: str, module: nn.Module, optimiser: Optimiser) -> StageState:
        """Take up a stage where it was saved. From now on its module and optimiser are saved."""
        self._learning = {}
        self.save_too(stage, module, optimiser)
        return self.state.stages.setdefault(stage, StageState())

    def save_too(self, name: str, module: nn.Module, optimiser: Optimiser) -> None:
        """Save these for the rest of the stage, and first load what was saved of them."""
        self._learning[name] = module, optimiser
        if weights := _under(f"{name}/module/", self._stored):
            module.load_state_dict(weights)
            state: dict[int, dict[str, Tensor]] = {}
            for key, tensor in _under(f"{name}/optimiser/", self._stored).items():
                index, part = key.split("/")
                state.setdefault(int(index), {})[part] = tensor
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})

    def costs(self) -> dict[str, Any]:
        """Return the steps and the time so far, over all sittings."""
        before, self._clocks = self._clocks, _read_clocks()
        for name, then, now in zip(CLOCKS, before, self._clocks, strict=True):
            setattr(self.state, name, getattr(self.state, name) + now - then)
        steps = {name: stage.steps for name, stage in self.state.stages.items()}
        return {"steps": steps} | self.state.model_dump(include=set(CLOCKS))

    def policy(self, network: Network | None = None) -> Policy:
        network, state = network or self.network, self.state
        training = {"config": state.config, **self.costs()}
        if network.device.type == "cuda":
            training["gpu"] = torch.cuda.get_device_name(network.device)
        training |= {
            key: own for key, own in (("start", state.start), ("earlier", state.earlier)) if own
        }
        return Policy(
            network.architecture, network.weights(), self.config.network.temperature, training
        )

    def keep(self, name: str, policy: Policy | None = None) -> Path:
        """Save a checkpoint, in place of any that a killed sitting made after its last save."""
        folder = self.out / CHECKPOINTS / name
        shutil.rmtree(folder, ignore_errors=True)
        save_checkpoint(folder, policy or self.policy())
        return folder

    def kept(self, name: str) -> Policy:
        return replace(
            load_checkpoint(self.out / CHECKPOINTS / name, self.config.network.kind),
            temperature=self.config.network.temperature,
        )

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved >= self.config.save_seconds:
            self.save()

    def save(self) -> None:
        self.costs()
        arrays = {} if self._learning else self._stored
        for name, (module, optimiser) in self._learning.items():
            arrays |= _named(f"{name}/module/", module.state_dict())
            for index, state in optimiser.state_dict()["state"].items():
                arrays |= _named(f"{name}/optimiser/{index}/", state)
        write_state(self.out, self.state, arrays | _named("network/", self.network.state_dict()))
        self.log.flush()
        self._saved = time.monotonic()
