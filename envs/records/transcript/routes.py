"""The track of a run, of which a transcript gives only the stops' hexes and the revenues."""

from collections.abc import Iterator
from dataclasses import dataclass

from gym18xx.envs.engine.errors import RecordError
from gym18xx.envs.engine.position import Position, train_holder
from gym18xx.envs.engine.runs import (
    OVERLAP,
    Leg,
    edges_of,
    legs_from,
    revenue_of,
    stops_along,
    why_not_run,
)
from gym18xx.envs.records.fields import index_of
from gym18xx.envs.records.transcript.lines import Line

MOST_STEPS = 200_000


@dataclass(frozen=True)
class TracedRoute:
    train: int
    revenue: int
    legs: list[Leg]


class Tracer:
    """With `in_any_order`, a line may leave out or repeat a visit to a hex, as some logs do."""

    def __init__(self, pos: Position, in_any_order: bool) -> None:
        self.pos, self.in_any_order = pos, in_any_order
        self._legs: dict[int, list[Leg]] = {}  # by origin
        self._steps = 0

    def trace(self, lines: list[Line]) -> list[TracedRoute]:
        """Return a route for each line, on track that no two of them share."""
        pos, trains = self.pos, [line["train"] for line in lines]
        for count, line in enumerate(lines, 1):
            owned = pos.trains(train_holder(pos.operator), self._train(line))
            if trains[:count].count(line["train"]) > owned:
                raise line.fault("the company has no such train left to run")
            if next(self._routes(line, frozenset()), None) is None:
                raise line.fault("no route of the company has those stops and that revenue")
        routes = self._share_out(lines, frozenset())
        if routes is None:
            raise lines[-1].fault(OVERLAP)
        return routes

    def _train(self, line: Line) -> int:
        return self.pos.title.train_names.index(line["train"])

    def _share_out(self, lines: list[Line], used: frozenset[int]) -> list[TracedRoute] | None:
        if not lines:
            return []
        for route in self._routes(lines[0], used):
            rest = self._share_out(lines[1:], used | edges_of(route.legs))
            if rest is not None:
                return [route, *rest]
        return None

    def _routes(self, line: Line, used: frozenset[int]) -> Iterator[TracedRoute]:
        pos, train, revenue = self.pos, self._train(line), int(line["price"])
        try:
            names = list(pos.board.hex_named)
            hexes = [index_of(name, "hex", names) for name in line["hexes"].split("-")]
            for hex_ in dict.fromkeys(hexes) if self.in_any_order else hexes[:1]:
                for stop in range(pos.board.first_stop[hex_], pos.board.first_stop[hex_ + 1]):
                    for legs in self._extend([], stop, hexes, used):
                        is_legal = why_not_run(pos, pos.operator, train, legs) is None
                        if is_legal and revenue_of(pos, train, legs) == revenue:
                            yield TracedRoute(train, revenue, legs)
        except RecordError as error:
            raise line.fault(error) from None

    def _extend(
        self, legs: list[Leg], end: int, hexes: list[int], used: frozenset[int]
    ) -> Iterator[list[Leg]]:
        """Yield each way on from `end` that makes the listed stops."""
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise RecordError(f"its track was not found in {MOST_STEPS:,} steps")
        stop_hex, stops = self.pos.board.stop_hex, stops_along(legs) if legs else [end]
        visited = {stop_hex[stop] for stop in stops}
        unvisited = [hex_ for hex_ in hexes if hex_ not in visited]
        onward = [*unvisited, *sorted(visited)] if self.in_any_order else hexes[len(stops) :][:1]
        if legs and not (unvisited if self.in_any_order else onward):
            yield legs
        if legs and not self.pos.may_pass_through(self.pos.operator, end):
            return
        if end not in self._legs:
            self._legs[end] = sorted(legs_from(self.pos, end), key=lambda leg: len(leg.hexes))
        ways = [leg for leg in self._legs[end] if leg.hexes[-1] in onward]
        for leg in sorted(ways, key=lambda leg: onward.index(leg.hexes[-1])):
            if leg.target not in stops and used.isdisjoint(leg.edges):
                yield from self._extend([*legs, leg], leg.target, hexes, used | leg.edges)
