"""1825 in the catalog, and the names that 18xx.games has for its units and kits."""

from gym18xx.envs.engine.errors import RecordError
from gym18xx.envs.titles.entry import Entry
from gym18xx.envs.titles.t1825.parts import TITLE
from gym18xx.envs.titles.t1825.rules import Rules1825

VARIANTS = {
    "wales": "Regional Kit R1: Wales, with the Cambrian and the Taff Vale (Francis Tresham)",
    "strict_bank": "Wales adds nothing to the bank of £5,000",
    "site_rules": "18xx.games' reading, where it differs from the kit or from our rulings",
    "deals": "trains may be sold between different players' companies, with consent",
}
OTHERS = {
    **{f"unit_{units}": f"Unit {units}" for units in ("2", "3", "4")},
    **{f"unit_{units}": f"Units {'+'.join(units)}" for units in ("12", "23", "123")},
    **{f"r{kit}": f"Regional Kit R{kit}" for kit in (2, 3)},
    **{f"k{kit}": f"Kit K{kit}" for kit in (1, 2, 3, 5, 6, 7)},
    **{f"db{kit}": f"the variant DB{kit}" for kit in (1, 2, 3)},
    "d1": "Development Kit D1",
    "u3p": "the extra trains of Unit 3",
}
# What 18xx.games plays when a record names no unit, by the number of players.
USUAL_UNITS = {2: "unit_3", 3: "unit_2", 6: "unit_12", 7: "unit_12", 8: "unit_123", 9: "unit_123"}
WE_PLAY = "we play only Unit 1 ('unit_1'), with or without Regional Kit R1 ('r1')"


def read_rules(names: list[str], players: int) -> list[str]:
    if not names and players in USUAL_UNITS:
        unit = USUAL_UNITS[players]
        raise RecordError(
            f"it names no unit, which for {players} players means {OTHERS[unit]} ('{unit}'); "
            + WE_PLAY
        )
    others = [f"{OTHERS[name.lower()]} ('{name}')" for name in names if name.lower() in OTHERS]
    if others:
        raise RecordError(f"it uses {' and '.join(others)}; {WE_PLAY}")
    ours = ["wales" if name.lower() in ("r1", "wales") else name for name in names]
    # 'big_bank' changes nothing with one unit, nor 'strict_bank' with no kit.
    idle = {"unit_1", "big_bank"} | (set() if "wales" in ours else {"strict_bank"})
    return [name for name in ours if name.lower() not in idle]


def write_rules(names: list[str], players: int) -> list[str]:
    return ["unit_1"] + ["r1" if name == "wales" else name for name in names]


ENTRY = Entry(
    "1825",
    "1825 Unit 1",
    tuple(TITLE.starting_cash),
    VARIANTS,
    Rules1825,
    implied=("site_rules", "deals"),
    read_rules=read_rules,
    write_rules=write_rules,
)
