"""Where a checkpoint's files lie. The folders here are the shipped networks, by title."""

from pathlib import Path

from gym18xx.envs.catalog import find_title
from gym18xx.envs.encoding.registry import VERSIONS, find_encoding
from gym18xx.envs.engine.errors import InputError

SHIPPED = Path(__file__).parent
CARD = "agent.json"
WEIGHTS = "weights.safetensors"
FINAL = "agent"  # the folder of a run's final agent
MOST_BYTES = 1_000_000_000
NO_PICKLES = "Pickles and Stable-Baselines3 zips are never opened, since loading them can run code."


def _shape(title: str) -> list[object]:
    encoding = find_encoding(title, VERSIONS[-1])
    groups = [(group, count) for group, _, count in encoding.action_groups]
    return [groups, [(block.name, len(block.rows), block.columns) for block in encoding.blocks]]


def trained_on(title: str) -> str:
    """A user's title that changes only its base's numbers can use that title's networks."""
    entry = find_title(title)
    base = entry.folder.base
    return base.id if base and _shape(base.id) == _shape(entry.id) else entry.id


def _folders(name: str, title: str) -> list[Path]:
    """A numbered name is frozen. Any other stands for the newest network that the title has."""
    names = [name] if name[-1].isdigit() else ["trained", "trained-v1"]
    folders = [SHIPPED / own / trained_on(title) for own in names]
    return [folder for folder in folders if (folder / CARD).is_file()]


def is_shipped(name: str, title: str) -> bool:
    return bool(_folders(name, title))


def shipped_folder(name: str, title: str) -> Path:
    if not is_shipped(name, title):
        raise InputError(f"No {name} is shipped for {title}. Make an agent with `gym18xx train`.")
    return _folders(name, title)[0]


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
