"""A trained agent on disk: a folder with its weights as safetensors and a card as JSON."""

import hashlib
import shutil
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import safetensors.torch
import torch
from pydantic import BaseModel, Field, ValidationError
from safetensors import SafetensorError

from gym18xx.agents.network import Network, ResidualNetwork
from gym18xx.agents.shared.network import SharedNetwork
from gym18xx.agents.weights import CARD, MOST_BYTES, NO_PICKLES, WEIGHTS, find_folder
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.records.files import read_bytes, read_json, write_atomically, write_json
from gym18xx.envs.titles.catalog import find_title

FORMAT = 1
MOST_CARD_BYTES = 1_000_000
MOST_WIDTH = 2_048
MOST_DEPTH = 16
PICKLE_MARKS = (b"\x80", b"PK")
Kind = Literal["shared", "residual"]


class Card(BaseModel):
    format: int
    title: str
    encoding_version: int
    network: Kind
    width: int = Field(ge=1, le=MOST_WIDTH)
    depth: int = Field(ge=0, le=MOST_DEPTH)
    temperature: float = Field(ge=0, le=100)
    sha256: str
    training: dict[str, Any] = {}


@dataclass(frozen=True)
class Policy:
    """A network, and how freely its agent draws from it."""

    network: Network
    temperature: float
    training: dict[str, Any] = field(default_factory=dict)  # what its card says of its making


def new_network(kind: str, encoding: Encoding, width: int, depth: int) -> Network:
    if kind == ResidualNetwork.kind:
        return ResidualNetwork(encoding, width, depth)
    if not {"seats", "companies"} <= {block.name for block in encoding.blocks}:
        raise InputError(
            f"The shared network needs the blocks seats and companies, which {encoding.title_id} "
            'lacks. Set network.kind = "residual".'
        )
    return SharedNetwork(encoding, width, depth)


def save_checkpoint(folder: Path, policy: Policy) -> None:
    """Write a new checkpoint. It appears whole or not at all."""
    network = policy.network
    weights = safetensors.torch.save({k: v.cpu() for k, v in network.state_dict().items()})
    card = Card(
        format=FORMAT,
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


def load_checkpoint(path: Path) -> Policy:
    """Load a checkpoint from its folder, either of its files, or its run's folder."""
    try:
        folder = find_folder(path)
        card = _read_card(folder / CARD)
        encoding = find_encoding(find_title(card.title).id, card.encoding_version)
        data = read_bytes(folder / WEIGHTS, MOST_BYTES)
        if hashlib.sha256(data).hexdigest() != card.sha256.lower():
            raise InputError(f"{WEIGHTS} is damaged, or is not the one of {CARD}. Copy both again.")
        # Weights that are replaced at once need no draw from the user's seed.
        with torch.random.fork_rng(devices=[]):
            network = new_network(card.network, encoding, card.width, card.depth)
        _fill(network, data)
    except InputError as error:
        raise InputError(f"Cannot load the agent {quote(str(path), 300)}: {error}") from None
    return Policy(network.eval().requires_grad_(False), card.temperature, card.training)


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


def _fill(network: Network, data: bytes) -> None:
    if data.startswith(PICKLE_MARKS) and data[8:9] != b"{":
        raise InputError(f"{WEIGHTS} is not a safetensors file. {NO_PICKLES}")
    try:
        tensors = {name: tensor.float() for name, tensor in safetensors.torch.load(data).items()}
        network.load_state_dict(tensors, assign=True)
    except (SafetensorError, RuntimeError):
        raise InputError(
            f"its weights do not fit the title, encoding and network that {CARD} names."
        ) from None
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError(
            "some of its weights are not finite. Train again with a lower learning_rate."
        )
