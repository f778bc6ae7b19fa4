"""A trained agent on disk: a folder with its weights as safetensors and a card as JSON."""

import hashlib
import shutil
import uuid
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import safetensors.numpy
from pydantic import AfterValidator, BaseModel, Field, ValidationError
from safetensors import SafetensorError

from gym18xx.agents.network.architecture import KINDS, Architecture, Kind, Weights
from gym18xx.agents.network.kinds import MOST_DEPTH, MOST_WIDTH, check_kind, find_architecture
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.weights import (
    CARD,
    MOST_BYTES,
    NO_PICKLES,
    WEIGHTS,
    find_folder,
    shipped_folder,
)
from gym18xx.envs.catalog import known_title
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.files import read_bytes, read_json, write_atomically, write_json

FORMAT = 2
FROZEN_FORMAT = 1  # its networks never saw the moves that corrected rulings have added
MOST_CARD_BYTES = 1_000_000
PICKLE_MARKS = (b"\x80", b"PK")


class Card(BaseModel):
    format: int
    title: str
    encoding_version: int
    network: Annotated[Kind, AfterValidator(check_kind)]
    width: int = Field(ge=1, le=MOST_WIDTH)
    depth: int = Field(ge=0, le=MOST_DEPTH)
    temperature: float = Field(ge=0, le=100)
    sha256: str
    training: dict[str, Any] = {}


def save_checkpoint(folder: Path, policy: Policy) -> None:
    """Write a new checkpoint. It appears whole or not at all."""
    network = policy.network
    weights = safetensors.numpy.save(policy.weights)
    card = Card(
        format=FROZEN_FORMAT if policy.is_frozen else FORMAT,
        title=network.encoding.title_id,
        encoding_version=network.encoding.version,
        network=network.kind,
        width=network.width,
        depth=network.depth,
        temperature=policy.temperature,
        sha256=hashlib.sha256(weights).hexdigest(),
        training=policy.training,
    )
    draft = folder.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.mkdir(parents=True)
        write_atomically(draft / WEIGHTS, weights)
        write_json(draft / CARD, card.model_dump())
        draft.rename(folder)
    except OSError as error:
        raise InputError(f"Cannot write {quote(str(folder), 300)}: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def load_checkpoint(path: Path, module: str | None = None) -> Policy:
    """Load a checkpoint from its folder, either of its files, or its run's folder.

    `module` is the class that the user has named, which is the only one that may be imported.
    """
    try:
        folder = find_folder(path)
        card = _read_card(folder / CARD)
        title, version = known_title(card.title).id, card.encoding_version
        kind = card.network
        if kind not in KINDS:
            if module is None or module in KINDS:
                named = quote(f"{path}[module={kind}]", 400)
                raise InputError(
                    f"its network is the class {quote(kind)}, and no code is imported on a file's "
                    f"word. If you trust that class, name it: {named}."
                )
            kind = module  # which may have been renamed since
        network = find_architecture(kind, title, version, card.width, card.depth)
        data = read_bytes(folder / WEIGHTS, MOST_BYTES)
        if hashlib.sha256(data).hexdigest() != card.sha256.lower():
            raise InputError(f"{WEIGHTS} is damaged, or is not the one of {CARD}. Copy both again.")
        weights = _read_weights(network, data)
    except InputError as error:
        raise InputError(f"Cannot load the agent {quote(str(path), 300)}: {error}") from None
    return Policy(network, weights, card.temperature, card.training, card.format <= FROZEN_FORMAT)


_load_once = cache(load_checkpoint)


@cache
def load_shipped(name: str, title: str) -> Policy:
    """A user's title may borrow the weights of its base."""
    policy = _load_once(shipped_folder(name, title))
    if (old := policy.network).title == title:
        return policy
    network = find_architecture(old.kind, title, old.version, old.width, old.depth)
    return replace(policy, network=network)


def _read_card(path: Path) -> Card:
    data = read_json(path, MOST_CARD_BYTES)
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"it has format {quote(version)}, newer than {FORMAT}. Update gym18xx.")
    try:
        return Card.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"])) or "the card"
        raise InputError(f"{CARD} is damaged ({key}: {fault['msg']}). Copy it again.") from None


def _read_weights(network: Architecture, data: bytes) -> Weights:
    if data.startswith(PICKLE_MARKS) and data[8:9] != b"{":
        raise InputError(f"{WEIGHTS} is not a safetensors file. {NO_PICKLES}")
    try:
        weights = {name: a.astype(np.float32) for name, a in safetensors.numpy.load(data).items()}
    except (SafetensorError, KeyError, TypeError):
        weights = {}
    shapes = {name: initial.shape for name, initial in network.initial.items()}
    if {name: array.shape for name, array in weights.items()} != shapes:
        raise InputError(
            f"its weights do not fit the title, encoding and network that {CARD} names."
        )
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise InputError(
            "some of its weights are not finite. Train again with a lower learning_rate."
        )
    return weights
