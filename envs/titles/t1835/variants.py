"""The choices of variants that cannot be played."""

from itertools import combinations
from typing import Final

from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.titles.t1835.daybell import POSITIONS

OPENINGS: Final = [
    "vander_pluym",
    "westerman",
    "maslen",
    "snake",
    "clemens",
    "forced_pass",
    "daybell",
    "thompson",
    "indianapolis",
]


def _clash(one: str, other: str) -> str | None:
    if one in OPENINGS and other in OPENINGS:
        return "each is an opening, and a game has one"
    if one in OPENINGS and other == "equal_footing":
        return "equal_footing has its own start packet"
    if other == "stroup" and one == "early_bayern":
        return "both decide when BY floats"
    if other == "stroup" and one == "equal_footing":
        return "both set the order in which majors go on sale"
    return None


def check_variants(players: int, variants: tuple[str, ...]) -> None:
    for one, other in combinations(variants, 2):
        reason = _clash(one, other)
        if reason is not None:
            raise InputError(f"The variants '{one}' and '{other}' clash: {reason}. Drop one.")
    if "daybell" in variants and players not in POSITIONS:
        raise InputError(
            f"The variant 'daybell' has no starting positions for {players} players. "
            f"Play it with {min(POSITIONS)} to {max(POSITIONS)}."
        )
