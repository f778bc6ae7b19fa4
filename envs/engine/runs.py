"""Routes as a player sees them: the best ones spelled out, and a record's ones checked."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from gym18xx.envs.engine.board import TOWN, UNLIMITED
from gym18xx.envs.engine.errors import IllegalMoveError
from gym18xx.envs.engine.legs import Legs
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.routes import return_search, search_for
from gym18xx.envs.engine.title import cities_of

OVERLAP = "two routes cross the same hex edge, which only one may use"
NO_LINE = "its stretches do not join into one line that visits each stop once"
NO_TOKEN = "none of its cities has the company's token"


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
class Leg:
    origin: int
    target: int
    hexes: tuple[int, ...]
    edges: frozenset[int]
    ends: tuple[int, int]  # the edges by which it leaves its origin and enters its target

    def reversed(self) -> "Leg":
        return Leg(self.target, self.origin, self.hexes[::-1], self.edges, self.ends[::-1])


def best_run(pos: Position, company: int, every_stop: bool = False) -> Run:
    """With `every_stop`, a route also names the stops that its train ignores."""
    search = search_for(pos)
    search.use_trains_of(pos, company)
    search.solve(pos, company)
    routes = [
        _route(pos, train, revenue, [_leg(pos, search.legs, leg) for leg in legs], every_stop)
        for train, revenue, legs in search.best_lines(pos, company)
    ]
    return_search(search)
    return Run(tuple(routes))


def price_claims(pos: Position, company: int, claims: list[Claim]) -> int:
    """Return what the claimed routes earn. A list of hexes may fit several stretches of track."""
    if len(claims) > 1 and pos.rules.single_runners >> company & 1:
        raise IllegalMoveError("the company may run only one train in a turn")
    options = [_legal_readings(pos, company, claim) for claim in claims]
    revenue = _combine(options, frozenset())
    if revenue is None:
        raise IllegalMoveError(OVERLAP)
    return revenue


def _leg(pos: Position, legs: Legs, number: int) -> Leg:
    sides = legs.sides_of(number)
    target = legs.target.items[number]
    return Leg(
        legs.origin.items[number],
        target,
        (*(side // 6 for side in sides), pos.board.stop_hex[target]),
        frozenset(min(side, pos.board.across[side]) for side in sides),
        (legs.edge_out(number), legs.edge_in(number)),
    )


def _route(pos: Position, train: int, revenue: int, arms: list[Leg], every_stop: bool) -> Route:
    board = pos.board
    split = next((i for i in range(1, len(arms)) if arms[i].origin == arms[0].origin), len(arms))
    line = [leg.reversed() for leg in reversed(arms[split:])] + arms[:split]
    calls = [line[0].origin]
    stretches = [[line[0].hexes[0]]]
    for leg in line:
        stretches[-1] += leg.hexes[1:]
        if leg is line[-1] or every_stop or pos.rules.calls_at(pos, train, leg.target):
            calls.append(leg.target)
            stretches.append([leg.hexes[-1]])
    stops = [(board.stop_hex[stop], stop) for stop in calls]
    return Route(
        pos.title.train_names[train],
        revenue,
        tuple((board.hexes[hex_].name, stop - board.first_stop[hex_]) for hex_, stop in stops),
        tuple(tuple(board.hexes[hex_].name for hex_ in hexes) for hexes in stretches[:-1]),
    )


def stops_along(line: list[Leg]) -> list[int]:
    return [line[0].origin, *(leg.target for leg in line)]


def lines_of(pos: Position, claim: Claim) -> list[list[Leg]]:
    """Return each line of track that a claim's lists of hexes can mean."""
    search = search_for(pos)
    search.legs.reset()
    try:
        stretches = [_legs_along(pos, search.legs, hexes) for hexes in claim.connections]
    finally:
        return_search(search)
    return list(_lines(stretches, []))


def legs_from(pos: Position, stop: int) -> list[Leg]:
    search = search_for(pos)
    legs = search.legs
    legs.reset()
    legs.find_from(pos, stop)
    found = [_leg(pos, legs, number) for number in range(legs.first[stop], legs.last[stop])]
    return_search(search)
    return found


def edges_of(line: list[Leg]) -> frozenset[int]:
    return frozenset().union(*(leg.edges for leg in line))


def wrong_route(pos: Position, claim: Claim, problem: str) -> IllegalMoveError:
    name = pos.title.train_names[claim.train]
    return IllegalMoveError(f"the route of the {name}-train is wrong: {problem}")


def why_not_earn(claim: Claim, revenue: int) -> str | None:
    if claim.revenue in (None, revenue):
        return None
    return f"it earns {revenue}, but the record's revenue is {claim.revenue}"


def _revenue_at(pos: Position, stop: int, train: int) -> int:
    details, is_diesel = pos.stop(stop), pos.title.trains[train].span == UNLIMITED
    return (is_diesel and details.diesel) or details.revenue[pos.phase.colour]


def revenue_of(pos: Position, train: int, line: list[Leg]) -> int:
    return sum(_revenue_at(pos, stop, train) for stop in stops_along(line)) - sum(
        pos.stop(leg.target).toll_between(leg.ends[1], onward.ends[0])
        for leg, onward in pairwise(line)
    )


def _legal_readings(pos: Position, company: int, claim: Claim) -> list[tuple[int, frozenset[int]]]:
    """Return the revenue and the edges of each legal route that the claim can mean."""
    problem = NO_LINE
    readings = []
    for line in lines_of(pos, claim):
        revenue = revenue_of(pos, claim.train, line)
        fault = why_not_run(pos, company, claim.train, line) or why_not_earn(claim, revenue)
        if fault is None:
            readings.append((revenue, edges_of(line)))
        else:
            problem = fault
    if not readings:
        raise wrong_route(pos, claim, problem)
    return readings


def _legs_along(pos: Position, legs: Legs, hexes: list[int]) -> list[Leg]:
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


def _lines(stretches: list[list[Leg]], line: list[Leg]) -> Iterator[list[Leg]]:
    if len(line) == len(stretches):
        yield line
        return
    for leg in stretches[len(line)]:
        if not line or (leg.origin == line[-1].target and leg.target not in stops_along(line)):
            yield from _lines(stretches, [*line, leg])


def why_not_run(pos: Position, company: int, train: int, line: list[Leg]) -> str | None:
    stops = stops_along(line)
    if len(stops) > pos.title.trains[train].stops:
        return f"it has {len(stops)} stops, more than the train may make"
    cities = sum(pos.stop(stop).kind != TOWN for stop in stops)
    if cities > cities_of(pos.title.trains[train].span):
        return f"it has {cities} stops that are not towns, more than the train may make"
    if len({pos.board.stop_group[stop] for stop in stops}) < len(stops):
        return "it visits one place twice"
    if not any(pos.tokens[stop] >> company & 1 for stop in stops):
        return NO_TOKEN
    return why_not_follow(pos, company, line)


def why_not_follow(pos: Position, company: int, line: list[Leg]) -> str | None:
    """Return the rule of blocking or of track that a line breaks, whatever its train."""
    for stop in stops_along(line)[1:-1]:
        if not pos.may_pass_through(company, stop):
            return f"it passes through {pos.board.stop_name(stop)}, where it must end"
    if len(edges_of(line)) < sum(len(leg.edges) for leg in line):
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
