"""Exports a dataset to Minari. An episode is one seat's decisions in one game."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces

from gym18xx.envs.catalog import known_title
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.game import match_of
from gym18xx.envs.rewards import win_shares
from gym18xx.envs.settings import observation_box, scales_of
from gym18xx.training.dataset.layout import Arrays
from gym18xx.training.dataset.reading import Dataset, DatasetGame
from gym18xx.training.demonstrations import Observer
from gym18xx.training.runtime.folders import writing
from gym18xx.training.runtime.monitor import progress

try:
    import h5py
    import minari
    from minari.dataset.minari_dataset import parse_dataset_id
    from minari.dataset.minari_storage import MinariStorage
    from minari.storage.datasets_root_dir import get_dataset_path
except ImportError as error:
    raise InputError(
        f"The export needs {error.name}. Install gym18xx with its extra, as in gym18xx[minari]."
    ) from None


def new_path(dataset_id: str) -> Path:
    """Return where Minari will look for the id, if it is well formed and free."""
    try:
        parse_dataset_id(dataset_id)
    except (ValueError, TypeError):
        raise InputError(
            f"{quote(dataset_id)} is no id of Minari. Write one like gym18xx/heuristic-v0."
        ) from None
    with writing(Path(dataset_id)):
        path = Path(get_dataset_path(dataset_id))
    if os.path.lexists(path):
        raise InputError(f"Minari has {quote(dataset_id)} already. Choose another name or version.")
    return path


def export(dataset: Dataset, dataset_id: str) -> Path:
    path, manifest = new_path(dataset_id), dataset.manifest
    encoding = find_encoding(known_title(manifest.title).id, manifest.encoding_version)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(".tmp", ".", path.parent))
        try:
            _write(dataset, dataset_id, encoding, draft / "whole" / "data")
            (draft / "whole").rename(path)
        finally:
            shutil.rmtree(draft)
    return path


def _write(dataset: Dataset, dataset_id: str, encoding: Encoding, folder: Path) -> None:
    folder.parent.mkdir()
    actions = spaces.Discrete(encoding.action_count)
    storage = MinariStorage.new(folder, observation_box(encoding), actions, data_format="hdf5")
    episodes = steps = 0
    # Minari's own writer does not compress, and a game of 1830 would take over 10 MB.
    with (
        h5py.File(folder / "main_data.hdf5", "a", track_order=True) as file,
        progress("Minari", len(dataset)) as task,
    ):
        for number, game in enumerate(dataset):
            for seat, arrays in _episodes(game, encoding):
                group, count = file.create_group(f"episode_{episodes}"), len(arrays["actions"])
                group.attrs.update(id=episodes, total_steps=count, game=number, seat=seat)
                for name, array in arrays.items():
                    group.create_dataset(name, data=array, chunks=array.shape, **_COMPRESSED)
                episodes, steps = episodes + 1, steps + count
            task.update(number + 1)
    environment = f"gym18xx/{encoding.title_id}-v{encoding.version}"
    storage.update_metadata(
        {
            "dataset_id": dataset_id,
            "minari_version": minari.__version__,
            "description": f"Each episode is one seat's decisions in a game of {environment}.",
            "total_episodes": episodes,
            "total_steps": steps,
            "dataset_size": storage.get_size(),
        }
    )


_COMPRESSED: dict[str, Any] = {"compression": "gzip", "compression_opts": 4}


def _episodes(game: DatasetGame, encoding: Encoding) -> Iterator[tuple[int, Arrays]]:
    decisions, facts = game.decisions, game.facts
    observer = Observer(encoding, match_of(game.replay()), deals=True)
    is_cut_short = facts.end_reason in (None, "move_cap")
    for seat in np.unique(decisions.seats).tolist():
        rows = np.flatnonzero(decisions.seats == seat)
        is_last, last = rows == rows[-1], observer.observe(seat) * scales_of(encoding)
        reward = win_shares(facts.scores)[seat] - 1 / len(facts.scores) if facts.end_reason else 0.0
        no_action = np.zeros(encoding.action_count, np.bool_)
        arrays = {
            "observations": np.vstack([decisions.observations[rows], last]),
            "actions": decisions.actions[rows],
            "rewards": np.where(is_last, reward, 0.0),
            "terminations": is_last & (not is_cut_short),
            "truncations": is_last & is_cut_short,
            "infos/action_mask": np.vstack([decisions.masks[rows], no_action]),
        }
        yield seat, arrays
