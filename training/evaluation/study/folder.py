"""A study's folder: which saved games are a cell's, and whose report it holds."""

import re
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path

from pydantic import BaseModel, ValidationError

from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.files import read_json
from gym18xx.training.evaluation.arena.journal import SETTINGS, difference, saved_settings
from gym18xx.training.evaluation.arena.stamps import Reports, SourceLog, Stamp, unnumbered
from gym18xx.training.evaluation.study.analysis import FORMAT
from gym18xx.training.evaluation.study.cells import Cell, Recipe
from gym18xx.training.evaluation.study.config import StudyConfig

GAMES, RESULT = "games", "study.json"
MOST_BYTES = 1_000_000_000
_CURE = (
    f"Choose another --out. Or remove its {RESULT}, and the report is replaced, with the saved "
    "games that still apply."
)


class ReportedAgent(BaseModel):
    name: str
    agent: str
    stamp: str


class ReportedCell(BaseModel):
    rules: str
    variants: tuple[str, ...]
    players: int
    agent: str
    games: int


class Reported(BaseModel):
    """What the folder's report covers."""

    format: int
    name: str
    title: str
    seed: int
    max_moves: int | None = None
    agents: list[ReportedAgent]
    cells: list[ReportedCell]

    def check_kept_by(self, config: StudyConfig, cells: list[Cell], out: Path) -> None:
        """Refuse a study whose report would replace this one, and not extend it."""
        start = f"{quote(str(out), 300)} holds the report of another study"
        asked = {"title": config.title_id, "name": config.name, "seed": config.seed}
        for key, value in (asked | {"max_moves": config.max_moves}).items():
            if getattr(self, key) not in (value, None):
                was = quote(getattr(self, key), 200)
                raise InputError(f"{start}, whose '{key}' is {was}, not {quote(value)}. {_CURE}")
        places = {_place(cell, cell.recipe.variants) for cell in cells}
        for cell in self.cells:
            if _place(cell, cell.variants) not in places:
                raise InputError(
                    f"{start}, with games that this one lacks: {quote(cell.agent)} under the rules "
                    f"{quote(cell.rules)} with {cell.players} players. {_CURE}"
                )

    def games_of(self, cell: Cell) -> int:
        place = _place(cell, cell.recipe.variants)
        return max((c.games for c in self.cells if _place(c, c.variants) == place), default=0)


def _place(cell: Cell | ReportedCell, variants: tuple[str, ...]) -> tuple[object, ...]:
    return cell.rules, variants, cell.players, unnumbered(cell.agent)


def read_reported(out: Path) -> Reported | None:
    if not (out / RESULT).exists():
        return None
    name = quote(str(out / RESULT), 300)
    try:
        reported = Reported.model_validate(read_json(out / RESULT, MOST_BYTES))
    except ValidationError:
        raise InputError(f"{name} is damaged, or is not a study's. {_CURE}") from None
    if reported.format > FORMAT:
        raise InputError(
            f"{name} has format {reported.format}, newer than {FORMAT}. Update gym18xx."
        )
    return reported


class SavedGames:
    """The folders of games. Those of an agent that has since changed stay, and are passed over."""

    def __init__(self, out: Path, replay: Callable[[Recipe, Path], tuple[bool, Reports]]) -> None:
        self._root, self._replay = out / GAMES, replay
        folders = sorted(path.parent for path in self._root.glob(f"*/{SETTINGS}"))
        self._settings = {folder: saved_settings(folder) or {} for folder in folders}

    def find(self, recipe: Recipe, stamp: Stamp) -> tuple[Path, SourceLog]:
        """Return the folder with a recipe's games, or else a new one."""
        stamps, asked = {recipe.agent: stamp}, asdict(recipe)
        del asked["agent"]
        for folder, saved in self._settings.items():
            is_agent = unnumbered(str(saved.get("agent"))) == unnumbered(recipe.agent)
            if is_agent and difference(saved, asked) is None:
                log = SourceLog(stamps, folder)
                if log.changed(partial(self._replay, recipe, folder)) is None:
                    return folder, log
        words = "-".join([*recipe.variants, f"{recipe.players}p", recipe.agent])
        stem = re.sub("[^A-Za-z0-9_]+", "-", words)[:80].strip("-")
        digests = (sha256(f"{recipe}{n}".encode()).hexdigest()[:10] for n in count())
        folders = (self._root / f"{stem}-{digest}" for digest in digests)
        folder = next(folder for folder in folders if folder not in self._settings)
        return folder, SourceLog(stamps, folder)
