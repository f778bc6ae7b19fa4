"""What a company earns, as a value per stop times the stops that its trains are worth."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.position import Position, train_holder
from gym18xx.envs.engine.routes import borrow_search, return_search
from gym18xx.envs.engine.steps.trains import next_train
from gym18xx.envs.engine.tables import filled
from gym18xx.envs.engine.title import Title

# A fleet is one integer, with four bits for each type of train.
LONGEST: Final[i64] = 7  # stops: a diesel's exact routes cost more time than they are worth here


def last_train(title: Title) -> i64:
    return title.train_count - 1


def one(train: i64) -> i64:
    return i64(1) << 4 * train


def count_of(fleet: i64, train: i64) -> i64:
    return fleet >> 4 * train & 15


def oldest(fleet: i64) -> i64:
    train: i64 = 0
    while count_of(fleet, train) == 0:
        train += 1
    return train


def fleet_of(pos: Position, company: i64) -> i64:
    fleet: i64 = 0
    for train in range(pos.title.train_count):
        fleet += pos.trains(train_holder(company), train) << 4 * train
    return fleet


def revenue_with(pos: Position, company: i64, fleet: i64) -> i64:
    search = borrow_search(pos.board)
    search.trains.count, search.diesel = 0, LONGEST
    for train in range(last_train(pos.title), -1, -1):
        for _ in range(count_of(fleet, train)):
            search.trains.add(min(pos.title.trains[train].stops, LONGEST))
    revenue = search.solve(pos, company)
    return_search(search)
    return revenue


def floats(values: list[Any]) -> vec[float]:
    return vec[float]([float(value) for value in values])


def by_colour(values: list[Any]) -> vec[float]:
    """Gray counts as brown."""
    return floats([0, *values, values[-1]])


class Earnings:
    def __init__(self, title: Title, weights: dict[str, Any]) -> None:
        self.last: Final = last_train(title)
        self.stop_values: Final = by_colour(weights["stop_values"])
        self.sites: Final = floats(weights["sites"])
        self.starts: Final = floats(weights["starts"])
        self.lengths: Final = floats(weights["lengths"])
        self.crowding: Final = float(weights["crowding"])
        self.drifts: Final = by_colour(weights["drifts"])
        self._map = vec[i64]()
        self._known: Final[dict[int, int]] = {}

    def look_at(self, pos: Position) -> None:
        """Forget the revenues found so far, unless the map is still the same."""
        hexes = len(pos.laid)
        if len(self._map) == 0:
            self._map = filled(hexes + len(pos.tokens), -1)
        seen, changed = self._map, False
        for place in range(len(seen)):
            value = pos.laid[place] if place < hexes else pos.tokens[place - hexes]
            changed = changed or seen[place] != value
            seen[place] = value
        if changed:
            self._known.clear()

    def stops_of(self, fleet: i64) -> float:
        stops, weight = 0.0, 1.0
        for train in range(self.last, -1, -1):
            for _ in range(count_of(fleet, train)):
                stops += weight * self.lengths[train]
                weight *= self.crowding
        return stops

    def stop_value(self, pos: Position, company: i64, exact: bool) -> float:
        """Return what a stop earns the company now: by its routes, or by its last run."""
        typical = self.stop_values[pos.phase.colour]
        opening = typical * self.starts[company]
        fleet = fleet_of(pos, company)
        if pos.tokens_used[company] == 0:
            return opening
        if not exact:
            if fleet == 0 or pos.last_revenue[company] == 0:
                return opening
            value = float(pos.last_revenue[company]) / self.stops_of(fleet)
            return min(max(value, 0.5 * opening), 1.3 * typical)
        fleet = fleet or one(next_train(pos))
        key = (fleet * 16 + company) * 8 + pos.phase.colour
        if key not in self._known:
            self._known[key] = revenue_with(pos, company, fleet)
        found = float(self._known[key])
        # A diesel runs on past the longest route that was searched.
        if count_of(fleet, self.last) and pos.title.trains[self.last].stops > LONGEST:
            found *= max(self.lengths[self.last] / (self.lengths[self.last - 1] + 0.6), 1.0)
        return found / self.stops_of(fleet)
