"""The actions of a title with the standard rules."""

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
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.board import CITY, NOWHERE, Board
from gym18xx.envs.engine.moves import FIRST_OWN_KIND, FIRST_POWER, detail_of, kind_of, subject_of
from gym18xx.envs.engine.position import POOL
from gym18xx.envs.engine.standard import StandardRules
from gym18xx.envs.engine.tables import filled
from gym18xx.envs.engine.title import SHARE

_SOURCES: Final = ["from the pool", "from the initial offering"]


def possible_cities(board: Board) -> list[int]:
    """List the stops that are cities, or that some upgrade makes one."""
    cities: set[int] = set()
    for hex_ in range(board.hex_count):
        layouts = [board.layouts[board.printed[hex_]]]
        seen: set[int] = set()
        for layout in layouts:
            kinds = [stop.kind for stop in layout.stops]
            cities |= {board.first_stop[hex_] + n for n, kind in enumerate(kinds) if kind == CITY}
            layouts.extend([new for new in layout.upgrades if new.number not in seen])
            seen |= {int(new.number) for new in layout.upgrades}
    return sorted(cities)


class StandardActions(RailwayActions):
    """A private's lay is its power, then the hex if it has several, then tile and rotation.

    A title's own kinds have one action for each subject, or for each detail and subject.
    """

    def __init__(self, encoding: Encoding, rules: StandardRules, own: list[Group]) -> None:
        title, market = rules.title, rules.title.market
        companies, privates, cities = (
            title.company_names,
            title.private_names,
            possible_cities(title.board),
        )
        pars = [f"at {market.price[cell]}" for cell in market.par_cells]
        if len(set(pars)) < len(pars):
            pars = [f"{par} in row {market.row[market.par_cells[n]]}" for n, par in enumerate(pars)]
        amounts = [f"{percent}%" for percent in range(SHARE, title.pool_limit + 1, SHARE)]
        groups: list[Group] = [
            PASSING,
            (moves.BID, "bid on", privates),
            (moves.PAR, "start", pairs(companies, pars)),
            (moves.BUY_SHARE, "buy share", pairs(companies, _SOURCES)),
            (moves.SELL_SHARES, "sell", pairs(companies, amounts)),
            (moves.BUY_PRIVATE, "buy private", privates),
        ]
        groups += [(e.kind, f"exchange {privates[e.private]}", _SOURCES) for e in rules.exchanges]
        groups += [(lay.kind, f"lay with {privates[lay.private]}", [""]) for lay in rules.lays]
        groups += map_groups(title, cities) + train_groups(title)
        groups += [(moves.TRADE_IN, "trade in", title.train_names)]
        groups += [(moves.DISCARD, "discard", title.train_names), BANKRUPTCY, *ANSWERS, *own]
        super().__init__(encoding, title, cities, groups)
        self.first_power: Final = self.first[moves.LAY_TILE] - len(rules.lays)
        self._pars: Final[i64] = len(pars)
        self._amounts: Final[i64] = len(amounts)
        self._skipped: Final = filled(64, NOWHERE)  # by kind of lay: 1 if it needs no hex
        for lay in rules.lays:
            self._skipped[lay.kind] = i64(len(lay.hexes) == 1)
        self._own_subjects: Final = filled(64)  # by kind
        for kind, _, names in own:
            self._own_subjects[kind] = len(names) // len(companies)

    def action_of(self, move: i64, depth: i64) -> i64:
        kind = kind_of(move)
        if self._skipped[kind] == NOWHERE:
            return self.action_as(kind, move, depth)
        if depth == 0:
            return self.first[kind]
        return self.action_as(moves.LAY_TILE, move, depth - 1 + self._skipped[kind])

    def offset(self, kind: i64, move: i64) -> i64:
        subject, detail = subject_of(move), detail_of(move)
        if kind == moves.PAR:
            return subject * self._pars + detail
        if kind == moves.BUY_SHARE:
            return subject * 2 + detail - POOL
        if kind == moves.SELL_SHARES:
            return subject * self._amounts + detail // SHARE - 1
        if kind == moves.TRADE_IN:
            return detail
        if kind >= FIRST_OWN_KIND:
            return detail * self._own_subjects[kind] + subject
        return detail - POOL if kind >= FIRST_POWER else super().offset(kind, move)
