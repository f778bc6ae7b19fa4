"""Where a checkpoint's files lie. The folders here are `trained`, one for each title."""

from pathlib import Path

from gym18xx.envs.engine.errors import InputError

SHIPPED = Path(__file__).parent
CARD = "agent.json"
WEIGHTS = "weights.safetensors"
FINAL = "agent"  # the folder of a run's final agent
MOST_BYTES = 1_000_000_000
NO_PICKLES = "Pickles and Stable-Baselines3 zips are never opened, since loading them can run code."


def find_folder(path: Path) -> Path:
    if path.name in (CARD, WEIGHTS) and path.is_file():
        return path.parent
    for folder in (path, path / FINAL):
        if (folder / CARD).is_file():
            return folder
    raise InputError(
        f"an agent is a folder with {CARD} and {WEIGHTS}, as `gym18xx train` writes it. "
        + NO_PICKLES
    )
