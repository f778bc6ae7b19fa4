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
_ROUNDS: Final[i64] = 80
_ROUNDS_PER_SIFT: Final[i64] = 5
_PACE: Final = 0.3


class Ceilings:
    """It reads a search's routes, each of which is its parent and one more leg."""

    def __init__(self, legs: Legs, parent: Stack, leg: Stack, revenue: Stack) -> None:
        self.runners: Final = Stack()  # by route: a bit for each train that can run it
        self.of_route: Final = Stack()  # the most that a run with the route could earn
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

    def measure(self, trains: i64, known: i64) -> i64:
        """Return the most that any run could earn. Runs worth `known` or less do not count."""
        count = self._leg.count
        self._fee.zeroed(self._legs.gate_count)
        self._trend.zeroed(self._legs.gate_count)
        self._route_fee.resize(count)
        self.of_route.resize(count)
        self._live.resize(count)
        for route in range(count):
            self._live.items[route] = route
        ceiling, pace = self._bound(trains), _PACE
        for route in range(count):
            self.of_route.items[route] = ceiling // _UNIT
        bound = ceiling
        for number in range(1, _ROUNDS + 1):
            self._adjust_fees(trains, pace * float(bound - known * _UNIT))
            bound = self._bound(trains)
            pace = min(pace * 1.1, _PACE) if bound < ceiling else pace * 0.9
            ceiling = min(ceiling, bound)
            if ceiling < (known + TEN) * _UNIT:
                break
            if number % _ROUNDS_PER_SIFT == 0:
                self._sift(trains, bound, known)
        return ceiling // _UNIT // TEN * TEN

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

    def _sift(self, trains: i64, bound: i64, known: i64) -> None:
        """Lower each route's ceiling, and forget the routes that cannot beat `known`."""
        live, ceilings = self._live.items, self.of_route.items
        self._is_live.zeroed(self._leg.count)
        is_live = self._is_live.items
        for place in range(self._live.count - 1, -1, -1):
            route = live[place]
            displaced = bound
            for train in range(trains):
                if has_bit(self.runners.items[route], train):
                    displaced = min(displaced, self._profit.items[train])
            profit = self._revenue.items[route] * _UNIT - self._route_fee.items[route]
            ceilings[route] = min(ceilings[route], (bound - displaced + profit) // _UNIT)
            if ceilings[route] < known + TEN:
                self.runners.items[route] = 0
            if is_live[route] or self.runners.items[route]:
                is_live[route] = 1
                if self._parent.items[route] != NOWHERE:
                    is_live[self._parent.items[route]] = 1
        kept: i64 = 0
        for place in range(self._live.count):
            if is_live[live[place]]:
                live[kept] = live[place]
                kept += 1
        self._live.count = kept
