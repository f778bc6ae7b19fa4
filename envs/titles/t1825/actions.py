"""The actions of 1825."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.actions import (
    ANSWERS,
    PASSING,
    Group,
    RailwayActions,
    map_groups,
    pairs,
    train_groups,
)
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.moves import detail_of, kind_of, rotation_of, subject_of
from gym18xx.envs.engine.position import POOL
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1825.parts import HALF, LEASE, SELL_PRIVATE, TITLE

_PURCHASES: Final = ["from the pool", "from the initial offering", "as half the director's"]
_AMOUNTS: Final = 100 // SHARE
_PAR_PRICE: Final = 63  # no move has this kind: its group is the second action of a start


class Actions1825(RailwayActions):
    def __init__(self, encoding: Encoding) -> None:
        board, market, companies = TITLE.board, TITLE.market, TITLE.company_names
        # Most towns can become cities.
        stations: list[int] = [
            board.first_stop[number] + index
            for number, hex_ in enumerate(board.hexes)
            for index in range(len(hex_.printed.stops))
        ]
        amounts = [f"{SHARE * count}%" for count in range(1, _AMOUNTS + 1)]
        groups: list[Group] = [
            PASSING,
            (moves.BUY_PRIVATE, "buy private", TITLE.private_names),
            (SELL_PRIVATE, "sell private", TITLE.private_names),
            (moves.PAR, "start", companies),
            (moves.BUY_SHARE, "buy share", pairs(companies, _PURCHASES)),
            (moves.SELL_SHARES, "sell", pairs(companies, amounts)),
            *map_groups(TITLE, stations),
            (LEASE, "lease", TITLE.train_names),
            *train_groups(TITLE),
            (moves.DISCARD, "discard", TITLE.train_names),
            *ANSWERS,
            (_PAR_PRICE, "par", [str(market.price[cell]) for cell in market.par_cells]),
        ]
        super().__init__(encoding, TITLE, stations, groups)

    def action_of(self, move: i64, depth: i64) -> i64:
        if depth == 1 and kind_of(move) == moves.PAR:
            return self.first[_PAR_PRICE] + detail_of(move)
        return super().action_of(move, depth)

    def offset(self, kind: i64, move: i64) -> i64:
        if kind == moves.BUY_SHARE:
            return subject_of(move) * 3 + (
                2 if rotation_of(move) == HALF else detail_of(move) - POOL
            )
        if kind == moves.SELL_SHARES:
            return subject_of(move) * _AMOUNTS + detail_of(move) // SHARE - 1
        return super().offset(kind, move)
