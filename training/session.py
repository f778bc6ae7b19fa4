"""A run in progress: what its stages share, and the file from which it resumes."""

import hashlib
import json
import shutil
import time
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.utils.tensorboard import SummaryWriter

from gym18xx.agents.checkpoint import Policy, save_checkpoint
from gym18xx.agents.network import Network
from gym18xx.agents.weights import MOST_BYTES
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.records.files import read_bytes, write_atomically
from gym18xx.training.config import STAGES, TrainingConfig
from gym18xx.training.meter import METER
from gym18xx.training.workers import Workers

FORMAT = 1
CHECKPOINTS, LOGS, STATE = "checkpoints", "tensorboard", "state.safetensors"
# Each use has its own stream of seeds, so no evaluation game was trained on.
STREAMS = ("evaluation", "gate", "curve", "exploiter", *STAGES)
_NOTES, _CHECKSUM = "notes", "checksum"


def _bytes_as_tensor(data: bytes) -> Tensor:
    return torch.frombuffer(bytearray(data), dtype=torch.uint8)


def _checksum(tensors: dict[str, Tensor]) -> Tensor:
    return _bytes_as_tensor(hashlib.sha256(safetensors.torch.save(tensors)).digest())


def read_state(out: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    name = quote(str(out / STATE), 300)
    if not (out / STATE).is_file():
        raise InputError(f"There is no run to resume: {name} is missing. Leave out --resume.")
    try:
        tensors = safetensors.torch.load(read_bytes(out / STATE, 8 * MOST_BYTES))
        if not torch.equal(tensors.pop(_CHECKSUM), _checksum(tensors)):
            raise ValueError
        notes: dict[str, Any] = json.loads(tensors.pop(_NOTES).numpy().tobytes())
    except (SafetensorError, KeyError, ValueError):
        raise InputError(
            f"{name} is damaged. Begin a new run whose `start` is one of its checkpoints."
        ) from None
    if notes["format"] > FORMAT:
        raise InputError(
            f"{name} has format {notes['format']}, newer than {FORMAT}. Update gym18xx."
        )
    return notes, tensors


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {key.removeprefix(prefix): t for key, t in tensors.items() if key.startswith(prefix)}


class Session:
    """`notes` is all that the run remembers but tensors. A stage keeps its own under its name."""

    def __init__(
        self,
        config: TrainingConfig,
        out: Path,
        network: Network,
        workers: Workers,
        log: SummaryWriter,
        notes: dict[str, Any],
        tensors: dict[str, Tensor],
    ) -> None:
        self.config = config
        self.out = out
        self.network = network
        self.workers = workers
        self.log = log
        self.notes = notes
        self._stored = tensors
        self._stage = ""
        self._parts: tuple[nn.Module, torch.optim.Optimizer] | None = None
        self._saved = time.monotonic()
        self._clocks = self._read_clocks()
        if tensors:
            network.load_state_dict(_under("network/", tensors))

    def seed(self, stream: str, done: int = 0) -> int:
        """A resumed stage passes its steps so far, and so plays no game twice."""
        return mix(mix(self.config.seed, STREAMS.index(stream)), done)

    def begin(self, stage: str, module: nn.Module, optimiser: torch.optim.Optimizer) -> Any:
        """Take up a stage where it was saved, and return its notes. Its module is saved too."""
        self._stage, self._parts = stage, (module, optimiser)
        if weights := _under(f"{stage}/module/", self._stored):
            module.load_state_dict(weights)
            state: dict[int, dict[str, Tensor]] = {}
            for key, tensor in _under(f"{stage}/optimiser/", self._stored).items():
                index, name = key.split("/")
                state.setdefault(int(index), {})[name] = tensor
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        return self.notes["stages"].setdefault(stage, {"steps": 0, "seconds": 0.0})

    def _read_clocks(self) -> dict[str, float]:
        return {
            "seconds": time.monotonic(),
            "cpu_seconds": METER.in_all,
            "environment_seconds": METER.in_games,
        }

    def costs(self) -> dict[str, Any]:
        """Return the steps and the time so far, over all sittings."""
        before, self._clocks = self._clocks, self._read_clocks()
        for key, now in self._clocks.items():
            self.notes[key] = self.notes.get(key, 0.0) + now - before[key]
        steps = {stage: notes["steps"] for stage, notes in self.notes["stages"].items()}
        return {"steps": steps} | {key: self.notes[key] for key in self._clocks}

    def policy(self, network: Network | None = None) -> Policy:
        training = {"config": self.config.model_dump(), **self.costs()}
        training |= {key: self.notes[key] for key in ("start", "earlier") if self.notes.get(key)}
        return Policy(network or self.network, self.config.network.temperature, training)

    def keep(self, name: str, network: Network | None = None) -> Path:
        """Save a checkpoint, in place of any that a killed sitting made after its last save."""
        folder = self.out / CHECKPOINTS / name
        shutil.rmtree(folder, ignore_errors=True)
        save_checkpoint(folder, self.policy(network))
        return folder

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved >= self.config.save_seconds:
            self.save()

    def save(self) -> None:
        self.costs()
        tensors = {f"network/{key}": t for key, t in self.network.state_dict().items()}
        if self._parts is not None:
            module, optimiser = self._parts
            tensors |= {f"{self._stage}/module/{k}": t for k, t in module.state_dict().items()}
            for index, state in optimiser.state_dict()["state"].items():
                tensors |= {f"{self._stage}/optimiser/{index}/{k}": t for k, t in state.items()}
        else:
            tensors = self._stored | tensors
        tensors = {
            key: tensor.detach().cpu().contiguous().clone() for key, tensor in tensors.items()
        }
        tensors[_NOTES] = _bytes_as_tensor(json.dumps(self.notes).encode())
        tensors[_CHECKSUM] = _checksum(tensors)
        write_atomically(self.out / STATE, safetensors.torch.save(tensors))
        self.log.flush()
        self._saved = time.monotonic()
