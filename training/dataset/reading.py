"""Reads a dataset a game at a time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.envs.catalog import known_title, whole_number
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.refusal import check_move
from gym18xx.envs.files import StrPath, read_json
from gym18xx.envs.game import Game, match_of
from gym18xx.training.dataset.layout import (
    ARRAYS,
    FORMAT,
    GAMES,
    MANIFEST,
    MOST_BYTES,
    SCALES,
    Arrays,
    GameFacts,
    Manifest,
    shard_name,
)


class Decisions(NamedTuple):
    """A row for each decision. `outcomes` is the deciding seat's share of the win."""

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    seats: NDArray[np.int64]
    outcomes: NDArray[np.float32]


@dataclass(frozen=True)
class DatasetGame:
    title: str
    facts: GameFacts
    decisions: Decisions
    moves: NDArray[np.int64]

    def replay(self) -> Game:
        """Play the game again, by the rules, and return it at its last position."""
        facts = self.facts
        title, players = known_title(self.title).id, len(facts.players)
        game = Game(title, players, facts.variants, facts.seed, facts.max_moves)
        match = match_of(game)
        try:
            for move in self.moves.tolist():
                check_move(match, move)
                match.apply(move)
        except LookupError:
            raise InputError(f"The dataset's move {game.moves_played + 1} is damaged.") from None
        if game.scores() != facts.scores:
            raise InputError(f"The game replays to {game.scores()}, and not to {facts.scores}.")
        return game


class Dataset:
    """A sequence of games. Only those that are asked for are read."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder)
        data = read_json(self.folder / MANIFEST, MOST_BYTES)
        with self._reading(MANIFEST):
            if data["format"] > FORMAT:
                raise InputError(
                    f"The dataset has format {quote(data['format'])}, newer than {FORMAT}. "
                    "Update gym18xx."
                )
            self.manifest = Manifest.model_validate(data)
        with self._reading(SCALES):
            self._scales = np.load(self.folder / SCALES).reshape(self.manifest.observation_size)
        self._starts = [0, *accumulate(shard.games for shard in self.manifest.shards)]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, number: int) -> DatasetGame:
        facts, arrays, raw = self._read(range(len(self))[number])
        return DatasetGame(self.manifest.title, facts, self._rows(raw, arrays), arrays["moves"])

    def __iter__(self) -> Iterator[DatasetGame]:
        return map(self.__getitem__, range(len(self)))

    def batches(
        self, size: int, seed: int = 0, games: Sequence[int] | None = None, mixed: int = 32
    ) -> Iterator[Decisions]:
        """Yield each decision of all games or of `games` once, shuffled among `mixed` games."""
        size, mixed = whole_number("size", size, 1), whole_number("mixed", mixed, 1)
        random, numbers = np.random.default_rng(seed), range(len(self))
        order = random.permutation(numbers if games is None else [numbers[n] for n in games])
        held: list[Arrays] = []
        for first in range(0, len(order), mixed):
            for number in order[first : first + mixed]:
                _, arrays, raw = self._read(int(number))
                held.append({"raw": raw, **{name: arrays[name] for name in Decisions._fields[1:]}})
            pool = {name: np.concatenate([part[name] for part in held]) for name in held[0]}
            held.clear()
            rows = random.permutation(len(pool["raw"]))
            for start in range(0, len(rows), size):
                batch = {name: array[rows[start : start + size]] for name, array in pool.items()}
                if len(batch["raw"]) < size and first + mixed < len(order):
                    held.append(batch)  # so that only the last batch is short
                else:
                    yield self._rows(batch["raw"], batch)

    def _rows(self, raw: NDArray[np.int16], arrays: Arrays) -> Decisions:
        return Decisions(
            raw * self._scales,
            np.unpackbits(arrays["masks"], 1, self.manifest.action_count).view(np.bool_),
            arrays["actions"].astype(np.int64),
            arrays["seats"].astype(np.int64),
            arrays["outcomes"],
        )

    def _read(self, number: int) -> tuple[GameFacts, Arrays, NDArray[np.int16]]:
        shard = bisect_right(self._starts, number) - 1
        folder = self.folder / shard_name(shard)
        with self._reading(folder.name):
            games = read_json(folder / GAMES, MOST_BYTES)
            facts = GameFacts.model_validate(games[number - self._starts[shard]])
            arrays = {
                name: _read_span(folder / f"{name}.npy", *facts.spans[span])
                for name, (_, span) in ARRAYS.items()
            }
            counts = arrays["change_counts"]
            raw = np.zeros((len(counts), self.manifest.observation_size), np.int16)
            rows = np.repeat(np.arange(len(counts)), counts)
            raw[rows, arrays["change_places"]] = arrays["change_amounts"]
        for row in range(1, len(raw)):  # many times as fast as `cumsum` down the columns
            raw[row] += raw[row - 1]
        return facts, arrays, raw

    @contextmanager
    def _reading(self, part: str) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (OSError, ValueError, LookupError, TypeError, EOFError) as error:
            name = quote(str(self.folder / part), 300)
            raise InputError(f"{name} is damaged: {quote(str(error), 300)}.") from None


def _read_span(path: Path, start: int, end: int) -> NDArray[Any]:
    rows = np.array(np.load(path, mmap_mode="r")[start:end])
    if len(rows) != end - start:
        raise ValueError(f"{path.name} is too short")
    return rows
