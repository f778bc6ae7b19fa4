"""Upper bounds for a hard route search, by Lagrangian relaxation.

Let the trains share track, but charge a fee for each gate that a route uses, and hand back each
gate's fee once. No legal run loses by that, so the best run under fees bounds them all, whatever
the fees are. Raising the fees of the gates that the trains fight over makes the bound tight.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.legs import Legs
from gym18xx.envs.engine.tables import Stack, has_bit

TEN: Final[i64] = 10  # every revenue is a multiple of it
_UNIT: Final[i64] = 1024  # fees are whole numbers of this part of a dollar
_ROUNDS: Final[i64] = 16
_MOST_WORK: Final[i64] = 300_000  # live routes times rounds
_SAMPLE: Final[i64] = 2_000
_PACE: Final = 0.3


class Ceilings:
    """It reads a search's routes, each of which is its parent and one more leg."""

    def __init__(self, legs: Legs, parent: Stack, leg: Stack, revenue: Stack) -> None:
        self.runners: Final = Stack()  # by route: a bit for each train that can run it
        self.worth: Final = Stack()  # by listed route: ten times its revenue less fees, or 0
        self._of_route: Final = Stack()  # the most that a run with the route could earn
        self._legs: Final = legs
        self._parent: Final = parent
        self._leg: Final = leg
        self._revenue: Final = revenue
        self._live: Final = Stack()  # the routes that could still help, and their parents
        self._is_live: Final = Stack()
        self._fee: Final = Stack()  # by gate
        self._trend: Final = Stack()  # by gate: a running mean of how far it is overused
        self._leg_fee: Final = Stack()
        self._route_fee: Final = Stack()
        self._favourite: Final = Stack()  # by train: its best route under the fees
        self._profit: Final = Stack()  # and what that earns
        self._tally: Final = Stack()
        self._pace = _PACE
        self._latest: i64 = 0  # the bound under the present fees
        self._lowest: i64 = 0

    def start(self, trains: i64, known: i64) -> None:
        """Set the first fees from a sample of the routes, once `runners` is filled."""
        count = self._leg.count
        self._fee.zeroed(self._legs.gate_count)
        self._trend.zeroed(self._legs.gate_count)
        self._route_fee.resize(count)
        self._of_route.resize(count)
        self.worth.resize(count)
        self._pace = _PACE
        self._sample(1 + count // _SAMPLE)
        self._latest = self._lowest = self._bound(trains)
        for _ in range(2 * _ROUNDS):
            self._round(trains, known)
        self._sample(1)
        self._latest = self._lowest = self._bound(trains)
        for route in range(count):
            self._of_route.items[route] = self._lowest // _UNIT
        self._sift(trains, known)

    def refine(self, trains: i64, known: i64) -> None:
        self._sift(trains, known)
        # While many routes are live, a better `known` is cheaper than better fees.
        for _ in range(max(min(_MOST_WORK // (self._live.count + 1), _ROUNDS), 1)):
            self._round(trains, known)
        self._sift(trains, known)

    def may_beat(self, known: i64) -> bool:
        return self._lowest >= (known + TEN) * _UNIT

    def _round(self, trains: i64, known: i64) -> None:
        aim = max(min(known * _UNIT, self._lowest - _UNIT), self._lowest * 4 // 5)
        self._adjust_fees(trains, self._pace * float(self._latest - aim))
        self._latest = self._bound(trains)
        is_lower = self._latest < self._lowest
        self._pace = min(self._pace * 1.1, _PACE) if is_lower else self._pace * 0.9
        self._lowest = min(self._lowest, self._latest)

    def _sample(self, stride: i64) -> None:
        """Make every so many routes live, and their parents."""
        self._live.resize(self._leg.count)
        self._is_live.zeroed(self._leg.count)
        for route in range(self._leg.count):
            self._live.items[route] = route
        if stride > 1:
            for number in range(self._leg.count // stride):
                self._is_live.items[number * stride] = 1
            self._forget_the_rest()

    def shortlist(self, routes: Stack, known: i64, most: i64) -> i64:
        """List the most promising routes. Return a revenue that no run with another reaches."""
        most = max(most, self._live.count // 16)
        live, ceilings, top = self._live.items, self._of_route.items, self._lowest // _UNIT // TEN
        self._tally.zeroed(top + 1)
        for place in range(self._live.count):
            if self.runners.items[live[place]]:
                self._tally.items[max(min(ceilings[live[place]] // TEN, top), 0)] += 1
        level, count = top, self._tally.items[top]
        while level * TEN > known + TEN and count + self._tally.items[level - 1] <= most:
            level -= 1
            count += self._tally.items[level]
        routes.count = 0
        for place in range(self._live.count):
            route = live[place]
            if self.runners.items[route] and ceilings[route] >= level * TEN:
                routes.add(route)
                fee = self._route_fee.items[route] // _UNIT
                self.worth.items[route] = max(self._revenue.items[route] - fee, 0) * TEN
        return level * TEN

    def refund(self) -> i64:
        """Return the sum of all fees, rounded up."""
        total = _UNIT - 1
        for gate in range(self._fee.count):
            total += self._fee.items[gate]
        return total // _UNIT

    def _bound(self, trains: i64) -> i64:
        legs, fees = self._legs, self._fee.items
        self._leg_fee.zeroed(legs.target.count)
        leg_fees, route_fees = self._leg_fee.items, self._route_fee.items
        for leg in range(legs.target.count):
            for index in range(legs.gates_from.items[leg], legs.gates_from.items[leg + 1]):
                leg_fees[leg] += fees[legs.gates.items[index]]
        self._profit.zeroed(trains)
        self._favourite.resize(trains)
        profits = self._profit.items
        least: i64 = 0
        for place in range(self._live.count):
            route = self._live.items[place]
            parent, fee = self._parent.items[route], leg_fees[self._leg.items[route]]
            if parent != NOWHERE:
                fee += route_fees[parent]
            route_fees[route] = fee
            profit = self._revenue.items[route] * _UNIT - fee
            if profit > least:
                least = profit
                for train in range(trains):
                    if profit > profits[train] and has_bit(self.runners.items[route], train):
                        profits[train] = profit
                        self._favourite.items[train] = route
                    least = min(least, profits[train])
        bound: i64 = 0
        for gate in range(legs.gate_count):
            bound += fees[gate]
        for train in range(trains):
            bound += profits[train]
        return bound

    def _adjust_fees(self, trains: i64, stride: float) -> None:
        legs, fees, trends = self._legs, self._fee.items, self._trend.items
        for gate in range(legs.gate_count):
            trends[gate] = (7 * trends[gate] - 3 * _UNIT) // 10
        for train in range(trains):
            route = self._favourite.items[train] if self._profit.items[train] else NOWHERE
            while route != NOWHERE:
                leg = self._leg.items[route]
                for index in range(legs.gates_from.items[leg], legs.gates_from.items[leg + 1]):
                    trends[legs.gates.items[index]] += 3 * _UNIT // 10
                route = self._parent.items[route]
        square = _UNIT * _UNIT // 16  # keeps a tiny trend from making a huge stride
        for gate in range(legs.gate_count):
            if fees[gate] == 0 and trends[gate] < 0:
                trends[gate] = 0
            square += trends[gate] * trends[gate]
        scale = stride * float(_UNIT) / float(square)
        for gate in range(legs.gate_count):
            fees[gate] = max(fees[gate] + i64(scale * float(trends[gate])), 0)

    def _sift(self, trains: i64, known: i64) -> None:
        """Lower each route's ceiling, and forget the routes that cannot beat `known`."""
        live, ceilings, runners = self._live.items, self._of_route.items, self.runners.items
        is_live, bound = self._is_live.items, self._latest
        for place in range(self._live.count):
            route = live[place]
            displaced = bound
            for train in range(trains):
                if has_bit(runners[route], train):
                    displaced = min(displaced, self._profit.items[train])
            profit = self._revenue.items[route] * _UNIT - self._route_fee.items[route]
            ceilings[route] = min(ceilings[route], (bound - displaced + profit) // _UNIT)
            if ceilings[route] < known + TEN:
                runners[route] = 0
            is_live[route] = runners[route]
        self._forget_the_rest()

    def _forget_the_rest(self) -> None:
        """Keep the routes that are marked live, and their parents."""
        live, is_live, parents = self._live.items, self._is_live.items, self._parent.items
        for place in range(self._live.count - 1, -1, -1):
            if is_live[live[place]] and parents[live[place]] != NOWHERE:
                is_live[parents[live[place]]] = 1
        kept: i64 = 0
        for place in range(self._live.count):
            if is_live[live[place]]:
                live[kept] = live[place]
                kept += 1
        self._live.count = kept
