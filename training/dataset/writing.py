"""Writes games into shards. Whenever it is stopped, the folder holds a whole dataset."""

import io
import os
import shutil
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.loading import agent_names
from gym18xx.agents.names import base_of
from gym18xx.agents.weights import CARD, FINAL, WEIGHTS
from gym18xx.envs.catalog import LARGEST, find_title, whole_number
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.files import StrPath, write_json
from gym18xx.envs.records.opening import game_files, is_game_file, title_in
from gym18xx.envs.settings import check_settings, scales_of
from gym18xx.training.dataset.games import BotGames, recorded_game
from gym18xx.training.dataset.layout import (
    ARRAYS,
    GAMES,
    MANIFEST,
    SCALES,
    Encoded,
    LeftOut,
    Manifest,
    Shard,
    shard_name,
)
from gym18xx.training.demonstrations import maker_of
from gym18xx.training.runtime.folders import writing
from gym18xx.training.runtime.monitor import progress, say
from gym18xx.training.runtime.workers import open_workers

USUAL_GAMES, MOST_GAMES = 100, 10_000_000
# In decisions. Shards double from one to the other, so a short run that is killed has some.
FIRST_SHARD, FULL_SHARD = 2_000, 100_000
MOST_GAMES_IN_A_SHARD = 5_000
TITLE_SAMPLE = 100  # files


class Writer:
    """It makes the folder with the first shard, so a run that has no game leaves nothing."""

    def __init__(self, out: Path, version: int) -> None:
        self.out, self.version = out, version
        self.manifest: Manifest | None = None
        self.left_out: list[LeftOut] = []
        self._games: list[Encoded] = []
        self._held = 0

    def add(self, game: Encoded) -> None:
        self._games.append(game)
        self._held += len(game.arrays["actions"])
        written = self.manifest.decisions if self.manifest else 0
        is_full = self._held >= min(max(written, FIRST_SHARD), FULL_SHARD)
        if is_full or len(self._games) == MOST_GAMES_IN_A_SHARD:
            self.save()

    def save(self, is_complete: bool = False) -> None:
        games, decisions, self._games, self._held = self._games, self._held, [], 0
        if self.manifest is None and not games:
            return
        with writing(self.out), ExitStack() as undo:
            manifest = self.manifest or self._begin(games[0].title, undo)
            update: dict[str, Any] = {"is_complete": is_complete, "left_out": self.left_out}
            if games:
                self._write_shard(games, self.out / shard_name(len(manifest.shards)))
                update |= {
                    "shards": [*manifest.shards, Shard(games=len(games), decisions=decisions)],
                    "games": manifest.games + len(games),
                    "decisions": manifest.decisions + decisions,
                }
            self.manifest = manifest.model_copy(update=update)
            undo.pop_all()
        write_json(self.out / MANIFEST, self.manifest.model_dump())

    def _begin(self, title: str, undo: ExitStack) -> Manifest:
        encoding = find_encoding(title, self.version)
        self.out.mkdir(parents=True, exist_ok=True)
        with open(self.out / SCALES, "xb") as file:  # which fails if another run got here first
            undo.callback(os.unlink, file.name)  # without a shard, the folder is free again
            _save(file, scales_of(encoding))
        return Manifest(
            title=str(title),
            encoding_version=self.version,
            observation_size=encoding.observation_size,
            action_count=encoding.action_count,
        )

    def _write_shard(self, games: list[Encoded], folder: Path) -> None:
        draft = folder.with_name(f".{folder.name}.tmp")
        draft.mkdir()
        try:
            for name, (_, span) in ARRAYS.items():
                parts, start = [game.arrays[name] for game in games], 0
                for game, part in zip(games, parts, strict=True):
                    game.facts.spans[span] = (start, start := start + len(part))
                with open(draft / f"{name}.npy", "wb") as file:
                    _save(file, np.concatenate(parts))
            write_json(draft / GAMES, [game.facts.model_dump() for game in games])
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _save(file: BinaryIO, array: NDArray[Any]) -> None:
    """Given a file, NumPy would lose the cause of a failure, such as a full disk."""
    np.save(data := io.BytesIO(), array)
    file.write(data.getbuffer())
    file.flush()
    os.fsync(file.fileno())


def write_dataset(
    sources: StrPath | Iterable[StrPath],
    out: StrPath,
    title: str | None = None,
    players: int | None = None,
    variants: Sequence[str] = (),
    games: int | None = None,
    seed: int = 0,
    version: int = 0,
    workers: int = 1,
) -> Manifest:
    """`sources` are agents, or else folders and files of records."""
    given = [sources] if isinstance(sources, str | os.PathLike) else sources
    names, out = [os.fspath(source) for source in given], Path(out)
    if not names:
        raise InputError("A dataset needs agents, or folders or files of records.")
    games = None if games is None else whole_number("games", games, 1, MOST_GAMES)
    title = None if title is None else find_title(title).id
    writer = Writer(out, find_encoding(title or "1830", version).version)
    recorded = [source for source in names if _holds_records(source)]
    with writing(out):
        if os.path.lexists(out) and any(out.iterdir()):
            raise InputError(f"{quote(str(out), 300)} is not empty. Choose a new --out.")
    if recorded:
        files = _files(names, recorded, variants)
        title = title or _commonest_title(files)
        with open_workers(workers) as pool:
            read = pool.map(partial(recorded_game, version), files)
            return _write(writer, _alike(read, title, players), len(files), games)
    players = (len(names) if len(names) > 1 else 4) if players is None else players
    rest = (version, "win", 0.0, DEFAULT_MAX_MOVES)
    settings = check_settings(title or "1830", players, variants, *rest)
    for agent in names:
        maker_of(agent)
    play = BotGames(settings, tuple(names), whole_number("seed", seed, 0, LARGEST))
    with open_workers(workers) as pool:
        count = games or USUAL_GAMES
        return _write(writer, pool.map(play, range(count)), count)


def _holds_records(source: str) -> bool:
    """A trained agent is a folder too."""
    path = Path(source)
    if base_of(source) in agent_names() or path.name in (CARD, WEIGHTS):
        return False
    if os.path.isdir(path):
        return not any(os.path.isfile(folder / CARD) for folder in (path, path / FINAL))
    return is_game_file(path)


def _files(sources: Sequence[str], recorded: list[str], variants: Sequence[str]) -> list[Path]:
    for source in sources:
        if source not in recorded:
            maker_of(source)  # which explains a misspelt folder
            raise InputError(
                f"{quote(source, 300)} is an agent, and {quote(recorded[0], 300)} holds records. "
                "Write a dataset of each."
            )
    if variants:
        raise InputError("A record has its own variants. Leave out --variant.")
    files: dict[str, Path] = {}  # by real path, since one folder may lie in another
    for source in recorded:
        found = game_files(source) if os.path.isdir(source) else [Path(source)]
        if not found:
            raise InputError(f"{quote(source, 300)} has no file that ends in .json, .txt or .gz.")
        files |= {os.path.realpath(path): path for path in found}
    return list(files.values())


def _commonest_title(files: list[Path]) -> str | None:
    titles: Counter[str] = Counter()
    for path in files[:: 1 + len(files) // TITLE_SAMPLE]:
        with suppress(InputError):
            titles[title_in(path)] += 1
    return titles.most_common(1)[0][0] if titles else None


def _alike(
    games: Iterable[Encoded | LeftOut], title: str | None, players: int | None
) -> Iterable[Encoded | LeftOut]:
    """Without a title, that of the first game holds."""
    for game in games:
        if isinstance(game, Encoded):
            seats, file = len(game.facts.players), str(game.facts.source)
            if players not in (None, seats):
                game = LeftOut(file=file, reason=f"It has {seats} players, not {players}.")
            elif game.title != (title := title or game.title):
                reason = f"It is a game of {game.title}, not {title}. Choose with --title."
                game = LeftOut(file=file, reason=reason)
        yield game


def _write(
    writer: Writer, games: Iterable[Encoded | LeftOut], count: int, most: int | None = None
) -> Manifest:
    try:
        with progress("Games", count) as task:
            for done, game in enumerate(games, 1):
                if isinstance(game, LeftOut):
                    writer.left_out.append(game)
                    say(f"Left out {quote(game.file, 300)}: {game.reason}")
                else:
                    writer.add(game)
                task.update(done, f"{done:,} of {count:,}")
                if done - len(writer.left_out) == most:
                    break
    except BaseException:
        writer.save()
        if writer.manifest is not None:
            say(f"Stopped. {quote(str(writer.out), 300)} has {writer.manifest.games:,} games.")
        raise
    writer.save(is_complete=True)
    if writer.manifest is None:
        raise InputError("Every file was left out, so no dataset was written.")
    return writer.manifest
