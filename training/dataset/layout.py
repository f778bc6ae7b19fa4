"""The files of a dataset."""

from typing import Annotated, Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

FORMAT = 1
MANIFEST, SCALES, GAMES = "dataset.json", "scales.npy", "games.json"
MOST_BYTES = 64_000_000  # of a JSON file

# A shard's arrays: each one's type, and the span of a game that says which rows are its.
ARRAYS: Final[dict[str, tuple[type[np.generic], str]]] = {
    "actions": (np.int16, "decisions"),
    "seats": (np.int8, "decisions"),
    "outcomes": (np.float32, "decisions"),
    "masks": (np.uint8, "decisions"),
    "change_counts": (np.uint16, "decisions"),
    "change_places": (np.uint16, "changes"),
    "change_amounts": (np.int16, "changes"),
    "moves": (np.int64, "moves"),
}

Arrays = dict[str, NDArray[Any]]
Count = Annotated[int, Field(ge=0)]


class GameFacts(BaseModel):
    variants: list[str]
    seed: Count
    max_moves: int = Field(ge=1)
    players: list[str]  # by seat: an agent's name, or a person's
    source: str | None  # the record's file
    scores: list[int]
    end_reason: str | None
    spans: dict[str, tuple[Count, Count]] = {}


class Shard(BaseModel):
    games: Count
    decisions: Count


class LeftOut(BaseModel):
    file: str
    reason: str


class Manifest(BaseModel):
    format: int = FORMAT
    title: str
    encoding_version: Count
    observation_size: Count
    action_count: Count
    is_complete: bool = False
    games: Count = 0
    decisions: Count = 0
    shards: list[Shard] = []
    left_out: list[LeftOut] = []


class Encoded(NamedTuple):
    """One game, on its way to a shard."""

    title: str
    facts: GameFacts
    arrays: Arrays


def shard_name(number: int) -> str:
    return f"shard-{number:05}"
