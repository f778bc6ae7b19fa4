"""The names of the variants, and the choices of them that cannot be played."""

from itertools import combinations
from typing import Final

from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.titles.t1835.daybell import POSITIONS

VARIANTS: Final = {
    "ld_pays_30": "LD pays 30 instead of 20 (from Bill Stoll's games)",
    "early_bayern": "BY floats with its president's certificate (from Bill Stoll's games)",
    "dagger": "a minor runs only its best train (Stuart Dagger)",
    "vander_pluym": "open auctions from lower prices, row by row (Todd Vander Pluym)",
    "westerman": "sealed second-price bids for each item (Rick Westerman)",
    "maslen": "open auctions of any item, with the excess shared out (Dane Maslen)",
    "snake": "the packet's second lap runs backwards (from Bill Stoll's games)",
    "clemens": "any item, the first lap backwards, and minors wait for BY (Dirk Clemens)",
    "forced_pass": "required passes, then new seats (Bill Stoll, Steve Thomas and others)",
    "daybell": "ready-made starting positions, for 3 to 6 players (Donald Daybell)",
    "thompson": "any item in snaking order, and majors in groups of 2, 3 and 2 (Thompson)",
    "indianapolis": "the seats are auctioned first (the Indianapolis Game Club)",
    "equal_footing": "a new packet, map and release order (McDonald, Mathat and Galt)",
    "stroup": "majors sell in any order and may float under 50% (Lou Jerkich and the Stroups)",
    "deals": "trains may be sold between different players' companies, with consent",
}
REFUSED: Final = {
    "norton_minors": "Gary Norton's rules for starting majors are not available to us, "
    "so choose another variant",
}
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
# The variants that come with a file of changed numbers.
OVERLAYS: Final = ["ld_pays_30", "early_bayern", "vander_pluym", "equal_footing"]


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
    for one, other in combinations([name for name in VARIANTS if name in variants], 2):
        reason = _clash(one, other)
        if reason is not None:
            raise InputError(f"The variants '{one}' and '{other}' clash: {reason}. Drop one.")
    if "daybell" in variants and players not in POSITIONS:
        raise InputError(
            f"The variant 'daybell' has no starting positions for {players} players. "
            f"Play it with {min(POSITIONS)} to {max(POSITIONS)}."
        )
