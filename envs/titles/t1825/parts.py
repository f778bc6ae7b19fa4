"""The components of 1825 that its rules name. Their numbers are the same in every variant."""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.data.folder import shipped_folder
from gym18xx.envs.engine.moves import FIRST_OWN_KIND
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import filled
from gym18xx.envs.titles.t1825.schema import Data1825

TITLE: Final = shipped_folder("gym18xx.envs.titles.t1825").load(["wales"])  # every component
_DATA: Final = cast(Data1825, TITLE.data)

LNWR: Final = 0
CAM: Final = 6
TV: Final = 7
FIRST_MINOR: Final = CAM
COMPANIES: Final[i64] = 8
PRIVATES: Final[i64] = 4

TWO: Final = 0
FIVE: Final = 3
U3: Final = 4
TANK: Final = 5  # the 4T
TRAINS: Final[i64] = 6

# Kinds of move, with their subjects.
SELL_PRIVATE: Final = FIRST_OWN_KIND  # private
LEASE: Final = FIRST_OWN_KIND + 1  # train
HALF: Final = 1  # as a BUY_SHARE's rotation: half of the director's certificate in the pool

SALE_FEE: Final[i64] = _DATA.private_sale_fee
LEASE_COST: Final[i64] = _DATA.lease
CREDIT: Final = 10  # the smallest company credit
HALT_TILE: Final[i64] = TITLE.board.tile_named["11"]

_ROWS: Final = list(_DATA.companies.values())
BAND: Final = vec[i64]([row.band for row in _ROWS])
OWN_TRAIN: Final = vec[i64](
    [TITLE.train_names.index(row.train) if row.train else NOBODY for row in _ROWS]
)


def _reservations() -> vec[i64]:
    owners = filled(TITLE.board.hex_count, NOBODY)
    for company, row in enumerate(_ROWS):
        if row.reserves:
            owners[TITLE.board.hex_named[row.reserves]] = company
    return owners


RESERVED_FOR: Final = _reservations()  # by hex


def is_minor(company: i64) -> bool:
    return company >= FIRST_MINOR
