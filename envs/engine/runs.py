"""Routes as a player sees them: the best ones spelled out, and a record's ones checked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from gym18xx.envs.engine.board import TOWN
from gym18xx.envs.engine.errors import IllegalMoveError
from gym18xx.envs.engine.legs import Legs
from gym18xx.envs.engine.position import Position, shed
from gym18xx.envs.engine.routes import borrow_search, return_search
from gym18xx.envs.engine.snapshot import train_names
from gym18xx.envs.engine.title import cities_of


@dataclass(frozen=True)
class Route:
    """One train's route. `stops` are (hex, number within the hex), in order along it."""

    train: str
    revenue: int
    stops: tuple[tuple[str, int], ...]
    connections: tuple[tuple[str, ...], ...]  # the hexes from each stop to the next

    def __str__(self) -> str:
        return f"{self.train}-train {'-'.join(hex_ for hex_, _ in self.stops)} for {self.revenue}"


@dataclass(frozen=True)
class Run:
    """The routes of a company's trains."""

    routes: tuple[Route, ...]

    @property
    def revenue(self) -> int:
        return sum(route.revenue for route in self.routes)


@dataclass(frozen=True)
class Claim:
    """A route as a record states it."""

    train: int
    connections: list[list[int]]
    revenue: int | None


@dataclass(frozen=True)
class _Leg:
    origin: int
    target: int
    hexes: tuple[int, ...]
    edges: frozenset[int]
    ends: tuple[int, int]  # the edges by which it leaves its origin and enters its target

    def reversed(self) -> "_Leg":
        return _Leg(self.target, self.origin, self.hexes[::-1], self.edges, self.ends[::-1])


def best_run(pos: Position, company: int) -> Run:
    search = borrow_search(pos.board)
    search.use_trains_of(pos, company)
    search.solve(pos, company)
    routes = []
    for index, train in enumerate(reversed(train_names(pos, shed(company)))):
        route = search.best[index]
        if route >= 0:
            legs = [_leg(pos, search.legs, leg) for leg in search.legs_of(route)]
            routes.append(_route(pos, train, search.revenue_of(route), legs))
    return_search(search)
    return Run(tuple(routes))


def price_claims(pos: Position, company: int, claims: list[Claim]) -> int:
    """Return what the claimed routes earn. A list of hexes may fit several stretches of track."""
    if len(claims) > 1 and pos.rules.single_runners >> company & 1:
        raise IllegalMoveError("the company may run only one train in a turn")
    search = borrow_search(pos.board)
    search.legs.reset()
    try:
        options = [_legal_readings(pos, company, search.legs, claim) for claim in claims]
    finally:
        return_search(search)
    revenue = _combine(options, frozenset())
    if revenue is None:
        raise IllegalMoveError("two routes cross the same hex edge, which only one may use")
    return revenue


def _leg(pos: Position, legs: Legs, number: int) -> _Leg:
    sides = legs.sides_of(number)
    target = legs.target.items[number]
    return _Leg(
        legs.origin.items[number],
        target,
        (*(side // 6 for side in sides), pos.board.stop_hex[target]),
        frozenset(min(side, pos.board.across[side]) for side in sides),
        (legs.edge_out(number), legs.edge_in(number)),
    )


def _route(pos: Position, train: str, revenue: int, arms: list[_Leg]) -> Route:
    board = pos.board
    split = next((i for i in range(1, len(arms)) if arms[i].origin == arms[0].origin), len(arms))
    line = [leg.reversed() for leg in reversed(arms[split:])] + arms[:split]
    stops = [(board.stop_hex[stop], stop) for stop in _stops(line)]
    return Route(
        train,
        revenue,
        tuple((board.hexes[hex_].name, stop - board.first_stop[hex_]) for hex_, stop in stops),
        tuple(tuple(board.hexes[hex_].name for hex_ in leg.hexes) for leg in line),
    )


def _stops(line: list[_Leg]) -> list[int]:
    return [line[0].origin, *(leg.target for leg in line)]


def _legal_readings(
    pos: Position, company: int, legs: Legs, claim: Claim
) -> list[tuple[int, frozenset[int]]]:
    """Return the revenue and the edges of each legal route that the claim can mean."""
    stretches = [_legs_along(pos, legs, hexes) for hexes in claim.connections]
    problem = "its stretches do not join into one line that visits each stop once"
    readings = []
    for line in _lines(stretches, []):
        revenue = sum(pos.stop(stop).revenue[pos.phase.colour] for stop in _stops(line))
        revenue -= sum(
            pos.stop(leg.target).toll_between(leg.ends[1], onward.ends[0])
            for leg, onward in pairwise(line)
        )
        fault = _why_not_run(pos, company, claim.train, line)
        if fault is None and claim.revenue not in (None, revenue):
            fault = f"it earns {revenue}, but the record's revenue is {claim.revenue}"
        if fault is None:
            readings.append((revenue, frozenset().union(*(leg.edges for leg in line))))
        else:
            problem = fault
    if not readings:
        name = pos.title.train_names[claim.train]
        raise IllegalMoveError(f"the route of the {name}-train is wrong: {problem}")
    return readings


def _legs_along(pos: Position, legs: Legs, hexes: list[int]) -> list[_Leg]:
    found = []
    for stop in range(pos.board.first_stop[hexes[0]], pos.board.first_stop[hexes[0] + 1]):
        legs.find_from(pos, stop)
        for number in range(legs.first[stop], legs.last[stop]):
            if pos.board.stop_hex[legs.target.items[number]] == hexes[-1]:
                leg = _leg(pos, legs, number)
                if list(leg.hexes) == hexes:
                    found += [leg, leg.reversed()]
    if not found:
        names = "-".join(pos.board.hexes[hex_].name for hex_ in hexes[:12])
        raise IllegalMoveError(f"no track runs from one stop to the next along {names}")
    return found


def _lines(stretches: list[list[_Leg]], line: list[_Leg]) -> Iterator[list[_Leg]]:
    if len(line) == len(stretches):
        yield line
        return
    for leg in stretches[len(line)]:
        if not line or (leg.origin == line[-1].target and leg.target not in _stops(line)):
            yield from _lines(stretches, [*line, leg])


def _why_not_run(pos: Position, company: int, train: int, line: list[_Leg]) -> str | None:
    stops = _stops(line)
    if len(stops) > pos.title.trains[train].stops:
        return f"it has {len(stops)} stops, more than the train may make"
    cities = sum(pos.stop(stop).kind != TOWN for stop in stops)
    if cities > cities_of(pos.title.trains[train].span):
        return f"it has {cities} stops that are not towns, more than the train may make"
    if len({pos.board.stop_group[stop] for stop in stops}) < len(stops):
        return "it visits one place twice"
    if not any(pos.tokens[stop] >> company & 1 for stop in stops):
        return "none of its cities has the company's token"
    for stop in stops[1:-1]:
        if not pos.may_pass_through(company, stop):
            return f"it passes through {pos.board.stop_name(stop)}, where it must end"
    if len(frozenset().union(*(leg.edges for leg in line))) < sum(len(leg.edges) for leg in line):
        return "it crosses a hex edge twice"
    return None


def _combine(options: list[list[tuple[int, frozenset[int]]]], used: frozenset[int]) -> int | None:
    if not options:
        return 0
    for revenue, edges in options[0]:
        rest = _combine(options[1:], used | edges) if used.isdisjoint(edges) else None
        if rest is not None:
            return revenue + rest
    return None
