"""The routes of 1825's trains, for the engine's exact search.

Each route notes the kinds of runner that it suits. Two double-headed 2-trains are one more kind
of runner, and the search is repeated for each number of such pairs.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import CITY, HALT, NOWHERE, TOWN, Board
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.routes import RouteSearch
from gym18xx.envs.engine.tables import bit, filled, has_bit
from gym18xx.envs.titles.t1825.parts import FIVE, TANK, TITLE, TRAINS, TWO, U3
from gym18xx.envs.titles.t1825.position import own

PAIR: Final = 6  # the runner after the types of train
_U3_CITIES: Final[i64] = TITLE.trains[U3].stops
_TANK_STOPS: Final[i64] = TITLE.trains[TANK].stops
_NUMBERED: Final[i64] = (1 << U3) - 1


class RouteSearch1825(RouteSearch):
    def __init__(self, board: Board) -> None:
        super().__init__(board, True)
        self.fleet: Final = filled(TRAINS)  # how many of each type run
        self._site_rules = False
        self._in_hex: Final = filled(board.hex_count)  # the stops of the route so far
        self._halt_revenue: i64 = 0  # not 0 while the route so far has the halt
        self._first_leg: i64 = NOWHERE

    def use_trains_of(self, pos: Position, company: i64) -> None:
        for train in range(TRAINS):
            self.fleet[train] = pos.runners(company, train)

    def solve(self, pos: Position, company: i64) -> i64:
        self.best_total = 0
        self._site_rules = own(pos).site_rules
        self._line_up(0)
        if self.trains.count == 0:
            return 0
        self._list_routes(pos, company)
        singles = self._leg.count
        if self.fleet[TWO] > 1:
            self._list_pairs(pos)
        if self.trains.count == 1:
            self._pick_one_route()
        elif self._leg.count:
            self._share_out(self.fleet[TWO] // 2 if self._leg.count > singles else 0)
        return self.best_total

    def _share_out(self, most_pairs: i64) -> None:
        self._rank_routes()
        best_pairs: i64 = 0
        for pairs in range(most_pairs + 1):
            before = self.best_total
            self._line_up(pairs)
            self._give_out_routes()
            best_pairs = pairs if self.best_total > before else best_pairs
        self._line_up(best_pairs)

    def _line_up(self, pairs: i64) -> None:
        """Order the runners, and note those that can run every route of the later ones."""
        trains = self.trains
        trains.count = 0
        for train in range(TRAINS - 1, TWO, -1):
            for _ in range(self.fleet[train]):
                self._outruns_all[trains.count] = 1 if train <= FIVE and pairs == 0 else 0
                trains.add(train)
        for place in range(self.fleet[TWO] - pairs):
            self._outruns_all[trains.count] = 0 if place < pairs else 1
            trains.add(PAIR if place < pairs else TWO)
        if self.best_total == 0:
            for place in range(trains.count):
                self.best[place] = NOWHERE

    def _pick_one_route(self) -> None:
        for route in range(self._leg.count):
            if self._revenue.items[route] > self.best_total and self._fits(route, 0):
                self.best_total = self._revenue.items[route]
                self.best[0] = route

    def _add_route(self, parent: i64, leg: i64, revenue: i64, runners: i64) -> i64:
        """One that suits nobody is only the start of others, and ranks last."""
        self._parent.add(parent)
        self._leg.add(leg)
        self._revenue.add(revenue if runners else i64(0))
        self._size.add(runners)
        return self._leg.count - 1

    def _list_routes(self, pos: Position, company: i64) -> None:
        self._company = company
        self.legs.reset()
        self._parent.count = self._leg.count = self._revenue.count = self._size.count = 0
        runners: i64 = 0
        for train in range(TRAINS):
            runners |= bit(train) if self.fleet[train] else 0
        for stop in range(len(pos.tokens)):
            self._barred[stop] = 0
        for stop in range(len(pos.tokens)):
            if has_bit(pos.tokens[stop], company):
                # It stays barred, as every route through this token is listed now.
                self._barred[stop] = 1
                self._start = stop
                self._in_hex[self.board.stop_hex[stop]] = 1
                value = pos.stop(stop).revenue[0]
                self._grow(pos, stop, 0, NOWHERE, value, 1, 1, runners, NOWHERE)
                self._in_hex[self.board.stop_hex[stop]] = 0

    def _grow(
        self,
        pos: Position,
        stop: i64,
        skip: i64,
        parent: i64,
        revenue: i64,
        stations: i64,
        cities: i64,
        runners: i64,
        other_end: i64,
    ) -> None:
        """List the routes that go on from `stop`, by its legs numbered `skip` or higher.

        `other_end` is the kind of stop at which the first arm ended, or NOWHERE on that arm.
        """
        legs = self.legs
        legs.find_from(pos, stop)
        for leg in range(max(legs.first[stop], skip), legs.last[stop]):
            target = legs.target.items[leg]
            if self._barred[target] or not self._is_free(leg):
                continue
            details, hex_ = pos.stop(target), self.board.stop_hex[target]
            kind = details.kind
            grown = stations if kind == HALT else stations + 1
            large = cities + 1 if kind == CITY else cities
            able = runners & _long_enough(grown, large)
            if self._in_hex[hex_]:
                able &= bit(TANK) if kind == TOWN else i64(0)
            if able == 0:
                continue
            total = revenue
            if kind == HALT:
                self._halt_revenue = details.revenue[0]
            else:
                total += details.revenue[0]
            if parent == NOWHERE:
                self._first_leg = leg
            suited = able & self._may_end_at(kind) & self._may_end_at(other_end)
            if self._halt_revenue and has_bit(suited, TANK):
                self._add_route(parent, leg, total + self._halt_revenue, bit(TANK))
                suited ^= bit(TANK)
            route = self._add_route(parent, leg, total, suited)
            self._barred[target] = 1
            self._in_hex[hex_] += 1
            self._mark(leg, 1)
            # Only the 4T gains by a stop that it need not count.
            onward = able & (_long_enough(grown + 1, large) | bit(TANK))
            if onward and pos.may_pass_through(self._company, target):
                self._grow(pos, target, 0, route, total, grown, large, onward, other_end)
            onward &= self._may_end_at(kind)
            if onward and other_end == NOWHERE:
                # The second arm starts by a later leg than the first, so no route comes twice.
                later = self._first_leg + 1
                self._grow(pos, self._start, later, route, total, grown, large, onward, kind)
            self._mark(leg, 0)
            self._in_hex[hex_] -= 1
            self._barred[target] = 0
            if kind == HALT:
                self._halt_revenue = 0

    def _may_end_at(self, kind: i64) -> i64:
        if kind == TOWN or (kind == HALT and self._site_rules):
            return bit(U3) | bit(TANK)
        return bit(TANK) if kind == HALT else ~i64(0)

    def _list_pairs(self, pos: Position) -> None:
        for stop in range(len(pos.tokens)):
            if has_bit(pos.tokens[stop], self._company):
                self._start = stop
                self._list_halves(pos, stop, NOWHERE, NOWHERE)

    def _list_halves(self, pos: Position, stop: i64, middle: i64, parent: i64) -> None:
        """Go on from a token to a middle stop, and then from there to the far end."""
        legs, board = self.legs, self.board
        legs.find_from(pos, stop)
        last_hex = board.stop_hex[self._start if middle == NOWHERE else middle]
        for leg in range(legs.first[stop], legs.last[stop]):
            target = legs.target.items[leg]
            kind = pos.stop(target).kind
            if board.stop_hex[target] == last_hex or not self._is_free(leg):
                continue
            if kind != HALT and middle != NOWHERE:
                if may_double_head(pos, self._company, self._start, middle, target):
                    revenue = pos.stop(self._start).revenue[0] + pos.stop(middle).revenue[0]
                    revenue += 0 if target == self._start else pos.stop(target).revenue[0]
                    self._add_route(parent, leg, revenue, bit(PAIR))
            elif kind != HALT or not self._site_rules:
                self._mark(leg, 1)
                route = self._add_route(parent, leg, 0, 0)
                self._list_halves(pos, target, middle if kind == HALT else target, route)
                self._mark(leg, 0)

    def best_lines(self, pos: Position, company: i64) -> list[tuple[int, int, list[int]]]:
        """Pairs come first, each as two halves with the middle stop paid to the first."""
        halves: list[tuple[int, int, list[int]]] = []
        singles: list[tuple[int, int, list[int]]] = []
        for place in range(self.trains.count):
            route, runner = self.best[place], self.trains.items[place]
            if route == NOWHERE or self.revenue_of(route) == 0:
                continue
            legs, revenue = self.legs_of(route), self.revenue_of(route)
            if runner != PAIR:
                singles.append((runner, revenue, legs))
                continue
            split = 2 if pos.stop(self.legs.target.items[legs[0]]).kind == HALT else 1
            first = pos.stop(self.legs.origin.items[legs[0]]).revenue[0]
            first += pos.stop(self.legs.origin.items[legs[split]]).revenue[0]
            halves += [(TWO, first, legs[:split]), (TWO, revenue - first, legs[split:])]
        return halves + singles


def _long_enough(stations: i64, cities: i64) -> i64:
    """Return the types that may make these stops. Type n of the numbered ones makes n + 2."""
    runners: i64 = _NUMBERED if stations <= 2 else _NUMBERED & ~(bit(min(stations, 6) - 2) - 1)
    if cities <= _U3_CITIES:
        runners |= bit(U3)
    return runners | bit(TANK) if stations <= _TANK_STOPS else runners


def may_double_head(pos: Position, company: i64, start: i64, middle: i64, end: i64) -> bool:
    """Judge the three stops of a double-headed line that starts at one of the company's tokens."""
    if pos.stop(middle).kind != CITY:
        return pos.stop(end).kind == CITY and (end != start or own(pos).site_rules)
    has_token = has_bit(pos.tokens[middle] | pos.tokens[end], company)
    return not has_token and pos.may_pass_through(company, middle)
