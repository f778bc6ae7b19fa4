"""Where a checkpoint's files lie. The folders here are the shipped networks, by title."""

from pathlib import Path

from gym18xx.envs.engine.errors import InputError

SHIPPED = Path(__file__).parent
CARD = "agent.json"
WEIGHTS = "weights.safetensors"
FINAL = "agent"  # the folder of a run's final agent
MOST_BYTES = 1_000_000_000
NO_PICKLES = "Pickles and Stable-Baselines3 zips are never opened, since loading them can run code."


def _folders(name: str, title: str) -> list[Path]:
    """A numbered name is frozen. Any other stands for the newest network that the title has."""
    names = [name] if name.startswith("trained-") else ["trained", "trained-v1"]
    return [SHIPPED / own / title for own in names if (SHIPPED / own / title / CARD).is_file()]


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
