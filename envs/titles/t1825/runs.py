"""Checks the routes of a record. A double-headed line is written there as two routes."""

from collections import Counter
from dataclasses import replace
from itertools import islice, product

from gym18xx.envs.engine.board import CITY, EDGES, HALT, TOWN
from gym18xx.envs.engine.errors import IllegalMoveError
from gym18xx.envs.engine.runs import (
    NO_LINE,
    NO_TOKEN,
    OVERLAP,
    Claim,
    Leg,
    edges_of,
    lines_of,
    stops_along,
    why_not_earn,
    why_not_follow,
    wrong_route,
)
from gym18xx.envs.titles.t1825.parts import HALT_TILE, TANK, TWO, U3
from gym18xx.envs.titles.t1825.position import Position1825
from gym18xx.envs.titles.t1825.routes import may_double_head


def price_claims(pos: Position1825, claims: list[Claim]) -> int:
    """Return what the claimed routes earn. A list of hexes may fit several stretches of track."""
    refusals = []
    for lines in product(*(_possible_lines(pos, claim) for claim in claims)):
        try:
            return _price(pos, claims, lines)
        except IllegalMoveError as error:
            refusals.append(error)
    raise refusals[0]


def _possible_lines(pos: Position1825, claim: Claim) -> list[list[Leg]]:
    """Return the lines that the claim's train could run, its ends and its token apart."""
    lines, problem = {}, NO_LINE
    for line in lines_of(pos, claim if pos.site_rules else _split_at_halt(pos, claim)):
        fault = _why_not_visit(pos, claim.train, line) or why_not_follow(pos, pos.operator, line)
        if fault is None:
            lines[edges_of(line), frozenset(stops_along(line))] = line
        else:
            problem = fault
    if not lines:
        raise wrong_route(pos, claim, problem)
    return list(lines.values())


def _split_at_halt(pos: Position1825, claim: Claim) -> Claim:
    """By the kit a stretch may pass the halt without a call. For the engine it is two legs."""
    stretches = []
    for hexes in claim.connections:
        start = 0
        for place in range(1, len(hexes) - 1):
            if _beside_halt(pos, hexes[place]) == {hexes[place - 1], hexes[place + 1]}:
                stretches.append(hexes[start : place + 1])
                start = place
        stretches.append(hexes[start:])
    return replace(claim, connections=stretches)


def _beside_halt(pos: Position1825, hex_: int) -> set[int]:
    """Return the two hexes that this one's halt lies between, if it has the halt."""
    layout = pos.layout(hex_)
    exits = layout.stops[0].exits if layout.tile == HALT_TILE else 0
    sides = (hex_ * EDGES + edge for edge in range(EDGES) if exits >> edge & 1)
    return {pos.board.across[side] // EDGES for side in sides}


def _earns_at(pos: Position1825, claim: Claim, stop: int) -> bool:
    if pos.stop(stop).kind != HALT:
        return True
    calls = {hexes[end] for hexes in claim.connections for end in (0, -1)}
    return claim.train == TANK and pos.board.stop_hex[stop] in calls


def _why_not_visit(pos: Position1825, train: int, line: list[Leg]) -> str | None:
    stops = stops_along(line)
    counted = (CITY,) if train == U3 else (CITY, TOWN)
    count = sum(pos.stop(stop).kind in counted for stop in stops)
    if count > pos.title.trains[train].stops:
        return f"it has {count} {'cities' if train == U3 else 'stops'}, too many for the train"
    in_hex = Counter(pos.board.stop_hex[stop] for stop in stops)
    for stop in stops:
        if in_hex[pos.board.stop_hex[stop]] > 1 and (train, pos.stop(stop).kind) != (TANK, TOWN):
            return "it visits two stops in one hex, which only the 4T may do, at two towns"
    return None


def _price(pos: Position1825, claims: list[Claim], lines: tuple[list[Leg], ...]) -> int:
    stops = [stops_along(line) for line in lines]
    partners = _pair_up(pos, claims, stops)
    total = 0
    for place, claim in enumerate(claims):
        partner = partners.get(place, place)
        paid = set(stops[place]) - set(stops[partner] if partner < place else ())
        revenue = sum(pos.stop(stop).revenue[0] for stop in paid if _earns_at(pos, claim, stop))
        fault = None if place in partners else _why_not_alone(pos, claim.train, stops[place])
        fault = fault or why_not_earn(claim, revenue)
        if fault is not None:
            raise wrong_route(pos, claim, fault)
        total += revenue
    legs = [leg for line in lines for leg in line]
    if len(edges_of(legs)) < sum(len(leg.edges) for leg in legs):
        raise IllegalMoveError(OVERLAP)
    return total


def _why_not_alone(pos: Position1825, train: int, stops: list[int]) -> str | None:
    if not any(pos.tokens[stop] >> pos.operator & 1 for stop in stops):
        return NO_TOKEN
    ends = {pos.stop(stops[0]).kind, pos.stop(stops[-1]).kind}
    if HALT in ends and train != TANK and not (train == U3 and pos.site_rules):
        return "it ends at the halt, which its train ignores"
    if TOWN in ends and train not in (U3, TANK):
        return "it ends at a town, and a numbered train runs from city to city"
    return None


def _pair_up(pos: Position1825, claims: list[Claim], stops: list[list[int]]) -> dict[int, int]:
    """Give each 2-train the first later one that it can double-head with, as 18xx.games does."""
    halves = [
        place
        for place, claim in enumerate(claims)
        if claim.train == TWO and _is_half(pos, stops[place])
    ]
    partners: dict[int, int] = {}
    for index, one in enumerate(halves):
        for other in islice(halves, index + 1, None):
            is_free = one not in partners and other not in partners
            if is_free and _meet(pos, stops[one], stops[other]):
                partners |= {one: other, other: one}
    return partners


def _is_half(pos: Position1825, stops: list[int]) -> bool:
    """For 18xx.games the halt is a town here. By the kit it is plain track."""
    if pos.site_rules:
        return len(stops) == 2
    return HALT not in (pos.stop(stops[0]).kind, pos.stop(stops[-1]).kind)


def _meet(pos: Position1825, one: list[int], other: list[int]) -> bool:
    return any(
        first[-1] == second[0]
        and pos.tokens[first[0]] >> pos.operator & 1
        and may_double_head(pos, pos.operator, first[0], first[-1], second[-1])
        for near, far in ((one, other), (other, one))
        for first in (near, near[::-1])
        for second in (far, far[::-1])
    )
