"""The components that only 1835 has, and the numbers of those that its rules name."""

from functools import cache
from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.data.folder import shipped_folder
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.title import SHARE, Title
from gym18xx.envs.titles.t1835.schema import Data1835, ItemData, Private1835

# Variants change numbers, but never the order of a list of names.
TITLE: Final = shipped_folder("gym18xx.envs.titles.t1835").load()
DATA: Final = cast(Data1835, TITLE.data)
ITEM_NAMES: Final[list[str]] = list(DATA.items)
ITEMS: Final[i64] = len(ITEM_NAMES)
COMPANIES: Final[i64] = len(TITLE.company_names)

MINOR_1: Final[i64] = TITLE.company_names.index("1")
MINOR_2: Final[i64] = TITLE.company_names.index("2")
BY: Final[i64] = TITLE.company_names.index("BY")
SX: Final[i64] = TITLE.company_names.index("SX")
PR: Final[i64] = TITLE.company_names.index("PR")
FIRST_MAJOR: Final[i64] = TITLE.company_names.index("BY")  # the minors come first

FIRST_3: Final[i64] = TITLE.phase_names.index("2.1")
FIRST_3_PLUS: Final[i64] = TITLE.phase_names.index("2.2")
FIRST_4: Final[i64] = TITLE.phase_names.index("2.3")
FIRST_4_PLUS: Final[i64] = TITLE.phase_names.index("2.4")
FIRST_5: Final[i64] = TITLE.phase_names.index("3.1")

# The sizes of certificate. An odd one is an ordinary 20%, or PR's 5%.
TEN: Final = 0
ODD: Final = 1
PRESIDENCY: Final = 2  # the president's
SIZES: Final[i64] = 3


def _percents(certificates: list[int]) -> list[int]:
    odd = [percent for percent in certificates[1:] if percent != SHARE]
    return [SHARE, odd[0] if odd else 0, certificates[0]]


_PERCENTS: Final = vec[i64]([p for c in TITLE.companies for p in _percents(list(c.certificates))])


def percent_of(company: i64, size: i64) -> i64:
    return _PERCENTS[company * SIZES + size]


def name_item(item: i64) -> str:
    name = ITEM_NAMES[item]
    return f"minor {name}" if name.isdigit() else name


def _index(names: list[str], name: str) -> i64:
    return names.index(name) if name in names else NOBODY


class Item:
    """Something for sale in the start packet."""

    def __init__(self, name: str, data: ItemData, title: Title) -> None:
        self.name: Final = name
        self.price: Final[i64] = data.price
        self.least_bid: Final[i64] = data.least_bid or data.price
        self.count: Final[i64] = data.count
        self.minor: Final = _index(title.company_names, name)
        self.private: Final = _index(title.private_names, data.private or name)
        company, percent = data.brings or ("", 0)
        self.major: Final = _index(title.company_names, company)
        self.size: Final[i64] = TEN if percent == SHARE else PRESIDENCY
        self.exchanged: Final[i64] = data.exchanged
        self.free_share: Final[bool] = data.free_share


class Power:
    """What a private lets its owner's majors do, and when it closes."""

    def __init__(self, data: Private1835, title: Title) -> None:
        named = title.board.hex_named
        self.tiles: Final = vec[i64]([named[hex_] for hex_ in data.tiles])
        self.upgrades: Final[bool] = data.upgrades
        self.token: Final[i64] = named[data.token] if data.token else NOWHERE
        self.closes: Final[str] = data.closes
        self.closed_by: Final = _index(title.company_names, data.closes)


class Parts:
    def __init__(self, title: Title) -> None:
        data, board = cast(Data1835, title.data), title.board
        companies = list(data.companies.values())
        self.data: Final = data
        self.items: Final = vec[Item]([Item(n, data.items[n], title) for n in ITEM_NAMES])
        self.rows: Final = [[ITEM_NAMES.index(name) for name in row] for row in data.packet]
        self.powers: Final = vec[Power]([Power(row, title) for row in data.privates.values()])
        # By hex: the private whose power serves it.
        self.tile_power: Final = {h: n for n, power in enumerate(self.powers) for h in power.tiles}
        self.token_power: Final = {power.token: n for n, power in enumerate(self.powers)}
        self.float_percent: Final = vec[i64](
            [data.float_percent if c.float_percent is None else c.float_percent for c in companies]
        )
        self.after: Final[list[list[tuple[int, int]]]] = [
            [(title.company_names.index(name), percent) for name, percent in row.after]
            for row in companies
        ]
        per_hex: i64 = data.token_cost_per_hex
        self._token_costs: Final = vec[i64](
            [steps * per_hex for c in title.companies for steps in board.distances_from(c.home)]
        )
        self._hexes: Final = board.hex_count

    def token_cost(self, company: i64, hex_: i64) -> i64:
        return self._token_costs[company * self._hexes + hex_]


@cache
def parts_of(title: Title) -> Parts:
    return Parts(title)
