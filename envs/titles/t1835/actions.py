"""The actions of 1835, version 0."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.actions import (
    ANSWERS,
    BANKRUPTCY,
    PASSING,
    Group,
    RailwayActions,
    map_groups,
    pairs,
    train_groups,
)
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.map_blocks import printed_cities
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.moves import detail_of, kind_of, rotation_of, subject_of
from gym18xx.envs.engine.position import POOL, SEATS
from gym18xx.envs.titles.t1835 import kinds
from gym18xx.envs.titles.t1835.parts import FIRST_MAJOR, ITEM_NAMES, SIZES, TITLE

# Kinds that are never legal together share their actions.
_SHARED: Final = [
    (kinds.NO_BID, moves.PASS),
    (moves.BID, kinds.BUY_ITEM),
    (kinds.SEALED_BID, kinds.BUY_ITEM),
    (kinds.TAKE_SHARE, kinds.BUY_ITEM),
    (kinds.TAKE_POSITION, kinds.BID_FOR_PLACE),
    (kinds.PICK_TRAIN, moves.BUY_TRAIN),
    (kinds.SHARE_KITTY, moves.DIVIDEND),
]
_VICTIM: Final = 63  # no move has this kind: its group is the second action of a nationalisation


class Actions1835(RailwayActions):
    """A private's tile or token is the action for its power, followed by those of a normal one."""

    def __init__(self, encoding: Encoding) -> None:
        majors, cities = TITLE.company_names[FIRST_MAJOR:], printed_cities(TITLE.board)
        sizes = ["10%", "odd", "president's"]
        sources = [f"{size} from the pool" for size in sizes] + ["unsold"]
        groups: list[Group] = [
            PASSING,
            (kinds.BUY_ITEM, "item", ITEM_NAMES),
            (kinds.BID_FOR_PLACE, "position", [str(place + 1) for place in range(SEATS)]),
            (moves.BUY_SHARE, "buy share", pairs(majors, sources)),
            (moves.SELL_SHARES, "sell", pairs(majors, sizes)),
            (kinds.NATIONALISE, "nationalise", pairs(majors, sizes[:2])),
            (kinds.SWAP, "swap for", sizes[:2]),
            (kinds.EXCHANGE, "exchange", ITEM_NAMES),
            (kinds.FLOAT, "float", [""]),
            (kinds.POWER_LAY, "lay with a private", [""]),
            (kinds.POWER_TOKEN, "token with a private", [""]),
            *map_groups(TITLE, cities),
            *train_groups(TITLE),
            (moves.DISCARD, "discard", TITLE.train_names),
            BANKRUPTCY,
            *ANSWERS,
            (_VICTIM, "from", [f"+{offset}" for offset in range(1, SEATS)]),
        ]
        super().__init__(encoding, TITLE, cities, groups)
        for kind, other in _SHARED:
            self.first[kind] = self.first[other]

    def action_of(self, move: i64, depth: i64) -> i64:
        kind = kind_of(move)
        if kind == kinds.POWER_LAY or kind == kinds.POWER_TOKEN:
            usual: i64 = moves.LAY_TILE if kind == kinds.POWER_LAY else moves.PLACE_TOKEN
            return self.action_as(usual, move, depth - 1) if depth else self.first[kind]
        if kind == kinds.NATIONALISE and depth == 1:
            return self.first[_VICTIM] + detail_of(move) // 8 - 1
        return self.action_as(kind, move, depth)

    def offset(self, kind: i64, move: i64) -> i64:
        major, size = subject_of(move) - FIRST_MAJOR, rotation_of(move)
        if kind == moves.BUY_SHARE:
            return major * (SIZES + 1) + (size if detail_of(move) == POOL else SIZES)
        if kind == moves.SELL_SHARES:
            return major * SIZES + size
        if kind == kinds.NATIONALISE:
            return major * 2 + size
        if kind == kinds.SWAP:
            return detail_of(move)
        return super().offset(i64(moves.BUY_TRAIN) if kind == kinds.PICK_TRAIN else kind, move)
