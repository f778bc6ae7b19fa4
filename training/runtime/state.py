"""All that a run remembers, and the file from which it resumes."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError

from gym18xx.agents.network.architecture import Kind
from gym18xx.agents.weights import MOST_BYTES
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.files import read_bytes, write_atomically

FORMAT = 2
STATE = "state.safetensors"
_NOTES, _CHECKSUM = "notes", "checksum"
Arrays = dict[str, NDArray[Any]]


class StageState(BaseModel):
    steps: int = 0
    seconds: float = 0.0
    # The league's alone. Its members are names of checkpoints, and the last of `past` is champion.
    games: int = 0
    gated: int = 0  # its steps at the last gate
    past: list[str] = []
    exploiter: list[str] = []
    curve: list[dict[str, Any]] = []


class RunState(BaseModel):
    format: int = FORMAT
    network: tuple[Kind, int, int]  # with its width and depth
    config: dict[str, Any]
    earlier: list[dict[str, Any]] = []  # the configs that a resumed run had before
    start: dict[str, Any] = {}  # what the card of its first network said
    before: dict[str, Any] | None = None  # how that network did
    stages: dict[str, StageState] = {}
    finished: list[str] = []
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    environment_seconds: float = 0.0


def _as_array(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8)


def _checksum(arrays: Arrays) -> NDArray[np.uint8]:
    return _as_array(hashlib.sha256(safetensors.numpy.save(arrays)).digest())


def write_state(out: Path, state: RunState, arrays: Arrays) -> None:
    arrays = arrays | {_NOTES: _as_array(json.dumps(state.model_dump()).encode())}
    write_atomically(out / STATE, safetensors.numpy.save(arrays | {_CHECKSUM: _checksum(arrays)}))


def read_state(out: Path) -> tuple[RunState, Arrays]:
    """Format 1 differs only in that its stages may include distillation."""
    name = quote(str(out / STATE), 300)
    if not (out / STATE).is_file():
        raise InputError(f"There is no run to resume: {name} is missing. Leave out --resume.")
    damaged = InputError(
        f"{name} is damaged. Begin a new run whose `start` is one of its checkpoints."
    )
    data = read_bytes(out / STATE, 8 * MOST_BYTES)
    try:
        arrays = safetensors.numpy.load(data)
        if not np.array_equal(arrays.pop(_CHECKSUM), _checksum(arrays)):
            raise ValueError
        notes = json.loads(arrays.pop(_NOTES).tobytes())
    except (SafetensorError, KeyError, ValueError):
        raise damaged from None
    if notes["format"] > FORMAT:
        raise InputError(
            f"{name} has format {notes['format']}, newer than {FORMAT}. Update gym18xx."
        )
    try:
        return RunState.model_validate(notes | {"format": FORMAT}), arrays
    except ValidationError:
        raise damaged from None
