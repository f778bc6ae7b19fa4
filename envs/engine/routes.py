"""The exact search for a company's best routes.

It lists every route that one of the trains could run, sorts them by revenue, and gives the trains
routes in turn, by branch and bound. For each gate it keeps a bit set of the routes that use it, so
one machine word rules out sixty overlapping routes at once. That is quickest for few routes. With
many, or if it drags on, `Disputes` takes over.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import NOWHERE, TOWN, UNLIMITED, Board
from gym18xx.envs.engine.disputes import Disputes
from gym18xx.envs.engine.legs import Legs
from gym18xx.envs.engine.position import Position, train_holder
from gym18xx.envs.engine.tables import Stack, bit, filled, first_bit, has_bit
from gym18xx.envs.engine.title import cities_of, stops_of

_WORD: Final[i64] = 60
_FULL: Final[i64] = (1 << 60) - 1
_MOST_TRAINS: Final = 16
_MOST_ALIKE: Final = 8
_TEN: Final[i64] = 10  # every revenue is a multiple of it
PATIENCE: Final[i64] = 5_000  # the routes, and the steps, beyond which `Disputes` is quicker
_A_CITY: Final = 256  # a route's size counts its stops, and above them those that are not towns


class RouteSearch:
    """Scratch space for one search at a time. Get one from `search_for`.

    A title with other route rules lists its own routes. With `by_kind`, `trains` holds its kinds
    of runner in place of spans, and a route's size is a bit for each kind that can run it.
    """

    def __init__(self, board: Board, by_kind: bool = False) -> None:
        self.by_kind: Final = by_kind
        self.board: Final = board
        self.legs: Final = Legs(board)
        self.trains: Final = Stack()  # each train's span, longest first
        self.diesel: i64 = UNLIMITED  # the span of the trains that earn a stop's `diesel`
        self.best_total: i64 = 0
        self.best: Final = filled(_MOST_TRAINS)  # by train: its route, or NOWHERE
        self._company: i64 = 0
        self._start: i64 = 0
        self._visited: Final = filled(len(board.stop_hex))  # by group
        self._barred: Final = filled(len(board.stop_hex))
        self._in_use: Final = filled(board.hex_count * 3)  # by gate
        # A route is an earlier route and one more leg.
        self._parent: Final = Stack()
        self._leg: Final = Stack()
        self._revenue: Final = Stack()
        self._size: Final = Stack()
        self._room: Final = Stack()  # by number of cities: the most stops that any train may make
        self._ranked: Final = Stack()  # the routes, richest first
        self._words: i64 = 0
        self._users: Final = Stack()  # by word and gate: the ranks that use the gate
        self._too_long: Final = Stack()  # by word and train: the ranks that the train cannot run
        self._hope: Final = filled(_MOST_TRAINS + 1)  # by train: a bound on it and the later ones
        self._tally: Final = Stack()
        self._taken: Final = Stack()  # the gates of the routes chosen so far
        self._chosen: Final = filled(_MOST_TRAINS)
        self._outruns_all: Final = filled(_MOST_TRAINS)  # by train: it can run later ones' routes
        self._disputes: Final = Disputes(self.legs, self._parent, self._leg, self._revenue)
        self._steps_left: i64 = 0
        self.patience: i64 = PATIENCE

    def use_trains_of(self, pos: Position, company: i64) -> None:
        self.trains.count, self.diesel = 0, UNLIMITED
        for train in range(pos.title.train_count - 1, -1, -1):
            for _ in range(pos.trains(train_holder(company), train)):
                self.trains.add(pos.title.trains[train].span)

    def solve(self, pos: Position, company: i64) -> i64:
        """Return the most that `trains` can earn for the company."""
        self.best_total = 0
        for train in range(self.trains.count):
            self.best[train] = NOWHERE
        if self.trains.count == 0:
            return 0
        self._list_routes(pos, company)
        if self.board.has_diesel_revenue:
            self._add_diesel_routes(pos)
        if self.trains.count == 1 or has_bit(pos.rules.single_runners, company):
            self._pick_one_route()
        elif self._revenue.count:
            self._rank_routes()
            self._give_out_routes()
        return self.best_total

    def _give_out_routes(self) -> None:
        """Look among the ranked routes for a better run than `best`."""
        if self._leg.count <= self.patience:
            self._steps_left = self.patience
            self._taken.count = 0
            self._index_routes()
            self._assign(0, 0, 0)
            if self._steps_left >= 0:
                return
        runners = self._disputes.runners
        runners.zeroed(self._leg.count)
        for train in range(self.trains.count):
            for route in range(self._leg.count):
                runners.items[route] |= i64(self._fits(route, train)) << train
        known = self.best_total
        self.best_total = self._disputes.settle(self._ranked, self.trains, known, self.best)

    def revenue_of(self, route: i64) -> i64:
        return self._revenue.items[route]

    def legs_of(self, route: i64) -> list[int]:
        """Return a route's legs: outward from its token, then outward from it the other way."""
        legs: list[int] = []
        while route != NOWHERE:
            legs.append(self._leg.items[route])
            route = self._parent.items[route]
        return legs[::-1]

    def best_lines(self, pos: Position, company: i64) -> list[tuple[int, int, list[int]]]:
        """Return the train, the revenue and the legs of each route of the last solution."""
        owned: list[int] = []
        for train in range(pos.title.train_count - 1, -1, -1):
            owned += [train] * pos.trains(train_holder(company), train)
        return [
            (kind, self.revenue_of(self.best[place]), self.legs_of(self.best[place]))
            for place, kind in enumerate(owned)
            if self.best[place] != NOWHERE
        ]

    def _pick_one_route(self) -> None:
        best: i64 = NOWHERE
        for route in range(self._revenue.count):
            if self._revenue.items[route] > self.best_total:
                self.best_total = self._revenue.items[route]
                best = route
        for train in range(self.trains.count):
            if best != NOWHERE and self._fits(best, train):
                self.best[train] = best
                return

    def _fits(self, route: i64, train: i64) -> bool:
        size, span = self._size.items[route], self.trains.items[train]
        if self.by_kind:
            return has_bit(size, span)
        return size & 255 <= stops_of(span) and size >> 8 <= cities_of(span)

    def _measure_trains(self) -> None:
        most: i64 = 0
        for train in range(self.trains.count):
            most = max(most, cities_of(self.trains.items[train]))
        self._room.zeroed(most + 2)
        for train in range(self.trains.count):
            self._outruns_all[train] = 0 if self._is_outrun(train) else 1
            span = self.trains.items[train]
            for cities in range(cities_of(span) + 1):
                self._room.items[cities] = max(self._room.items[cities], stops_of(span))

    def _list_routes(self, pos: Position, company: i64) -> None:
        self._company = company
        self._measure_trains()
        self.legs.reset()
        self._parent.count = self._leg.count = self._revenue.count = self._size.count = 0
        for stop in range(len(pos.tokens)):
            self._barred[stop] = 0
        for stop in range(len(pos.tokens)):
            if has_bit(pos.tokens[stop], company):
                self._start = stop
                group = self.board.stop_group[stop]
                self._visited[group] = 1
                value = pos.stop(stop).revenue[pos.phase.colour]
                self._extend(pos, stop, 0, NOWHERE, value, _A_CITY + 1, NOWHERE, True)
                self._visited[group] = 0
                # Every route through this token is listed now.
                self._barred[stop] = 1

    def _extend(
        self,
        pos: Position,
        stop: i64,
        skip: i64,
        parent: i64,
        revenue: i64,
        size: i64,
        first_leg: i64,
        first_arm: bool,
    ) -> None:
        """List the routes that go on from `stop`, by its legs numbered `skip` or higher."""
        legs = self.legs
        legs.find_from(pos, stop)
        has_toll = parent != NOWHERE and pos.stop(stop).toll != 0
        for leg in range(max(legs.first[stop], skip), legs.last[stop]):
            target = legs.target.items[leg]
            group = self.board.stop_group[target]
            if self._visited[group] or self._barred[target] or not self._is_free(leg):
                continue
            details = pos.stop(target)
            grown = size + 1 if details.kind == TOWN else size + 1 + _A_CITY
            room = self._room.items[grown >> 8] - (grown & 255)
            if room < 0:
                continue
            route = self._leg.count
            total = revenue + details.revenue[pos.phase.colour]
            if has_toll:
                at_start = stop == self._start
                edge = (
                    legs.edge_out(first_leg) if at_start else legs.edge_in(self._leg.items[parent])
                )
                total -= pos.stop(stop).toll_between(edge, legs.edge_out(leg))
            self._parent.add(parent)
            self._leg.add(leg)
            self._revenue.add(total)
            self._size.add(grown)
            if room == 0:
                continue
            first = leg if first_leg == NOWHERE else first_leg
            self._visited[group] = 1
            self._mark(leg, 1)
            if pos.may_pass_through(self._company, target):
                self._extend(pos, target, 0, route, total, grown, first, first_arm)
            if first_arm:
                # The second arm starts by a later leg than the first, so no route comes twice.
                self._extend(pos, self._start, first + 1, route, total, grown, first, False)
            self._mark(leg, 0)
            self._visited[group] = 0

    def _add_diesel_routes(self, pos: Position) -> None:
        """A route that earns more with a diesel gets a richer twin, which only a diesel fits."""
        diesels: i64 = 0
        longest: i64 = 0  # of the other trains
        for train in range(self.trains.count):
            span = self.trains.items[train]
            diesels += i64(span == self.diesel)
            longest = longest if span == self.diesel else max(longest, stops_of(span))
        if diesels == 0:
            return
        count, size = self._leg.count, self.diesel * (_A_CITY + 1)
        self._tally.resize(count)
        extras = self._tally.items
        for route in range(count):
            parent, leg = self._parent.items[route], self._leg.items[route]
            stop = pos.stop(self.legs.target.items[leg])
            extra = i64(0) if parent == NOWHERE else extras[parent]
            extra += stop.diesel - stop.revenue[pos.phase.colour] if stop.diesel else i64(0)
            extras[route] = extra
            if self._size.items[route] & 255 > longest:
                self._revenue.items[route] += extra
            elif extra:
                self._parent.add(parent)
                self._leg.add(leg)
                self._revenue.add(self._revenue.items[route] + extra)
                self._size.add(size)

    def _is_free(self, leg: i64) -> bool:
        legs = self.legs
        for index in range(legs.gates_from.items[leg], legs.gates_from.items[leg + 1]):
            if self._in_use[legs.gates.items[index]]:
                return False
        return True

    def _mark(self, leg: i64, used: i64) -> None:
        legs = self.legs
        for index in range(legs.gates_from.items[leg], legs.gates_from.items[leg + 1]):
            self._in_use[legs.gates.items[index]] = used

    def _rank_routes(self) -> None:
        """Sort by counting: revenues are small multiples of ten."""
        count, revenues = self._revenue.count, self._revenue.items
        top: i64 = 0
        for route in range(count):
            top = max(top, revenues[route])
        top //= _TEN
        self._tally.zeroed(top + 2)
        self._ranked.resize(count)
        starts = self._tally.items
        for route in range(count):
            starts[top - revenues[route] // _TEN + 1] += 1
        for level in range(top + 1):
            starts[level + 1] += starts[level]
        for route in range(count):
            level = top - revenues[route] // _TEN
            self._ranked.items[starts[level]] = route
            starts[level] += 1

    def _index_routes(self) -> None:
        legs = self.legs
        trains = self.trains.count
        self._words = (self._ranked.count + _WORD - 1) // _WORD
        self._users.zeroed(self._words * legs.gate_count)
        self._too_long.zeroed(self._words * trains)
        users, hope = self._users.items, self._hope
        for train in range(trains + 1):
            hope[train] = 0
        for rank in range(self._ranked.count):
            route = self._ranked.items[rank]
            word, flag = rank // _WORD, bit(rank % _WORD)
            for train in range(trains):
                if not self._fits(route, train):
                    self._too_long.items[word * trains + train] |= flag
                elif hope[train] == 0:
                    hope[train] = self._revenue.items[route]
            while route != NOWHERE:
                leg = self._leg.items[route]
                for index in range(legs.gates_from.items[leg], legs.gates_from.items[leg + 1]):
                    users[word * legs.gate_count + legs.gates.items[index]] |= flag
                route = self._parent.items[route]
        for train in range(trains - 1, -1, -1):
            hope[train] += hope[train + 1]

    def _assign(self, train: i64, first_rank: i64, total: i64) -> None:
        """Try this train on each route from `first_rank` on.

        Where two trains could trade routes, only the earlier one gets the richer. A train stands
        idle only beside one that can run some route that it cannot.
        """
        trains = self.trains.count
        if total > self.best_total:
            self.best_total = total
            for other in range(trains):
                self.best[other] = self._chosen[other] if other < train else NOWHERE
        if train == trains:
            return
        unlike = train + 1
        while unlike < trains and self.trains.items[unlike] == self.trains.items[train]:
            unlike += 1
        leads = unlike < trains and self._outruns_all[train] != 0
        for word in range(first_rank // _WORD, self._words):
            self._steps_left -= 1
            if not self._may_improve(train, unlike, word * _WORD, total):
                break
            ruled_out = self._too_long.items[word * trains + train]
            # A route that all later trains could run must be richer than any of theirs.
            for_all = self._short_enough(unlike, word) if leads else i64(0)
            if for_all and not self._may_improve(train, trains, word * _WORD, total):
                ruled_out |= for_all
            free = self._free_ranks(ruled_out, word)
            while free:
                rank = word * _WORD + first_bit(free)
                free &= free - 1
                if rank < first_rank:
                    continue
                if not self._may_improve(train, unlike, rank, total):
                    break
                route = self._ranked.items[rank]
                taken = self._taken.count
                if train + 1 < trains:
                    self._take(route)
                self._chosen[train] = route
                in_order = unlike > train + 1 or has_bit(for_all, rank - word * _WORD)
                following = rank + 1 if in_order else i64(0)
                self._assign(train + 1, following, total + self._revenue.items[route])
                self._taken.count = taken
                self._steps_left -= 1
                if self._steps_left < 0:
                    return
        if not self._outruns_all[train] and total + self._hope[unlike] > self.best_total:
            for other in range(train, unlike):
                self._chosen[other] = NOWHERE
            self._assign(unlike, 0, total)

    def _short_enough(self, first: i64, word: i64) -> i64:
        """Return the ranks that every train from `first` on could run."""
        ranks: i64 = _FULL
        for train in range(first, self.trains.count):
            ranks &= ~self._too_long.items[word * self.trains.count + train]
        return ranks

    def _is_outrun(self, train: i64) -> bool:
        span = self.trains.items[train]
        for later in range(train + 1, self.trains.count):
            other = self.trains.items[later]
            if stops_of(other) > stops_of(span) or cities_of(other) > cities_of(span):
                return True
        return False

    def _may_improve(self, train: i64, unlike: i64, rank: i64, total: i64) -> bool:
        revenue = self._revenue.items[self._ranked.items[rank]]
        return total + revenue * (unlike - train) + self._hope[unlike] > self.best_total

    def _free_ranks(self, ranks: i64, word: i64) -> i64:
        """Return a word's ranks, less `ranks` and those that overlap a chosen route."""
        row, size = word * self.legs.gate_count, min(self._ranked.count - word * _WORD, _WORD)
        ranks |= _FULL & -bit(size)
        # The gates nearest the token were taken last, and they rule out the most.
        index = self._taken.count - 1
        while index >= 0 and ranks != _FULL:
            ranks |= self._users.items[row + self._taken.items[index]]
            index -= 1
        return _FULL ^ ranks

    def _take(self, route: i64) -> None:
        legs = self.legs
        while route != NOWHERE:
            leg = self._leg.items[route]
            for index in range(legs.gates_from.items[leg], legs.gates_from.items[leg + 1]):
                self._taken.add(legs.gates.items[index])
            route = self._parent.items[route]


# Searches are large, so games share them. A list's pop and append are safe across threads.
_IDLE: Final[dict[Board, list[RouteSearch]]] = {}


def borrow_search(board: Board) -> RouteSearch:
    try:
        return _IDLE[board].pop()
    except LookupError:
        return RouteSearch(board)


def search_for(pos: Position) -> RouteSearch:
    """Borrow the kind of search that the title's route rules need."""
    try:
        return _IDLE[pos.board].pop()
    except LookupError:
        return pos.rules.new_search()


def return_search(search: RouteSearch) -> None:
    _IDLE.setdefault(search.board, []).append(search)


def best_revenue(pos: Position, company: i64) -> i64:
    """Return the most that the company can earn, remembered until something that counts changes."""
    key = pos.map_version * 8 + pos.phase.colour
    for train in range(pos.title.train_count):
        key = key * _MOST_ALIKE + pos.trains(train_holder(company), train)
    if pos.run_keys[company] != key:
        search = search_for(pos)
        search.use_trains_of(pos, company)
        pos.run_revenues[company] = search.solve(pos, company)
        pos.run_keys[company] = key
        return_search(search)
    return pos.run_revenues[company]
