"""What each company earns and reaches, worked out again only where the map has changed for it."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import CITY, UNLIMITED
from gym18xx.envs.engine.position import Position, train_holder
from gym18xx.envs.engine.reach import Reach
from gym18xx.envs.engine.routes import return_search, search_for
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import next_train
from gym18xx.envs.engine.tables import count_bits, fill, filled, has_bit

LONGEST: Final[i64] = 8  # stops of a diesel: its exact routes would cost more than all the rest
_STALE: Final[i64] = -1
_MOST_TYPES: Final[i64] = 16  # of train, with none


def revenue_of(pos: Position, company: i64) -> i64:
    search = search_for(pos)
    search.use_trains_of(pos, company)
    for train in range(search.trains.count):
        if search.trains.items[train] == UNLIMITED:
            search.trains.items[train] = search.diesel = LONGEST
    revenue = search.solve(pos, company)
    return_search(search)
    return revenue


def with_a_train(pos: Position, company: i64) -> Position:
    """Return a copy in which the company also has the bank's next train."""
    trial = pos.copy()
    if next_train(pos) != NOBODY:
        trial.add_trains(train_holder(company), next_train(pos), 1)
    return trial


def reached_value(pos: Position, reach: Reach) -> i64:
    total: i64 = 0
    for stop in range(len(reach.reached)):
        if reach.reached[stop]:
            total += pos.stop(stop).revenue[pos.phase.colour]
    return total


def reached_slots(pos: Position, reach: Reach) -> i64:
    """Count the reached cities in which the company could still place a token."""
    total: i64 = 0
    for stop in range(len(reach.reached)):
        if reach.reached[stop] and not has_bit(pos.tokens[stop], reach.company):
            details = pos.stop(stop)
            total += i64(details.kind == CITY and details.slots > count_bits(pos.tokens[stop]))
    return total


class Earnings:
    """It compares maps by their content, so it may follow any positions of one ruleset."""

    def __init__(self, pos: Position) -> None:
        companies = pos.title.company_count
        self.rules: Final = pos.rules
        self.changes: i64 = 0  # rises whenever the map differs from the last
        self.reaches: Final = vec[Reach]([Reach(pos.board) for _ in range(companies)])
        self.revenue: Final = filled(companies)  # a company with no train is lent the next one
        self.value: Final = filled(companies)
        self.slots: Final = filled(companies)
        self.keys: Final = filled(companies, _STALE)
        self._laid: Final = pos.laid[:]
        self._tokens: Final = pos.tokens[:]
        self._colour: i64 = pos.phase.colour
        self._surveyed: i64 = 0  # company bits

    def follow(self, pos: Position) -> None:
        self._compare_maps(pos)
        offered = next_train(pos)
        for company in range(pos.title.company_count):
            if not has_bit(self._surveyed, company):
                self._surveyed |= i64(1) << company
                reach = self.reaches[company]
                reach.survey(pos, company)
                self.value[company] = reached_value(pos, reach)
                self.slots[company] = reached_slots(pos, reach)
                self.keys[company] = _STALE
            fleet: i64 = 0
            for train in range(pos.title.train_count):
                fleet = fleet * 8 + pos.runners(company, train)
            key = fleet * _MOST_TYPES if fleet else offered + 1
            if key != self.keys[company]:
                self.keys[company] = key
                self.revenue[company] = self._search(pos, company, fleet != 0)

    def has_trains(self, company: i64) -> bool:
        return self.keys[company] >= _MOST_TYPES

    def _search(self, pos: Position, company: i64, has_trains: bool) -> i64:
        if not self.reaches[company].has_route:
            return 0
        return revenue_of(pos if has_trains else with_a_train(pos, company), company)

    def _compare_maps(self, pos: Position) -> None:
        if self._colour != pos.phase.colour:
            self._colour, self._surveyed = pos.phase.colour, 0
            self.changes += 1
            fill(self.keys, _STALE)
        laid, tokens = self._laid, self._tokens
        for hex_ in range(len(laid)):
            if laid[hex_] != pos.laid[hex_]:
                laid[hex_] = pos.laid[hex_]
                self._forget(hex_, 0)
        for stop in range(len(tokens)):
            if tokens[stop] != pos.tokens[stop]:
                self._forget(pos.board.stop_hex[stop], tokens[stop] ^ pos.tokens[stop])
                tokens[stop] = pos.tokens[stop]

    def _forget(self, hex_: i64, companies: i64) -> None:
        self.changes += 1
        for company in range(len(self.reaches)):
            if self.reaches[company].touched[hex_]:
                companies |= i64(1) << company
        self._surveyed &= ~companies
