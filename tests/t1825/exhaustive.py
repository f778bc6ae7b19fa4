"""A plain search of every set of routes, written from the rules and sharing no code with ours."""

from itertools import product
from typing import NamedTuple

STEPS = [(1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1)]
KINDS = {0: "city", 1: "town", 3: "halt"}


class Stop(NamedTuple):
    place: tuple
    index: int
    kind: str
    revenue: int
    exits: tuple
    is_own: bool
    is_open: bool


def read_map(pos, company):
    """Return each place's stops and plain track."""
    places = {}
    for number, hex_ in enumerate(pos.board.hexes):
        place, stops = (hex_.row, hex_.column), []
        tile, turn = pos.board.tiles[pos.laid[number] // 6], pos.laid[number] % 6
        for index, stop in enumerate(tile.stops):
            tokens = pos.tokens[pos.board.first_stop[number] + index]
            exits = tuple((edge + turn) % 6 for edge in range(6) if stop.exits >> edge & 1)
            is_own = bool(tokens >> company & 1)
            is_open = is_own or stop.slots == 0 or tokens.bit_count() < stop.slots
            kind = KINDS[stop.kind]
            stops.append(Stop(place, index, kind, stop.revenue[1], exits, is_own, is_open))
        places[place] = stops, [{(a + turn) % 6, (b + turn) % 6} for a, b in tile.track]
    return places


def _go_on(places, place, edge, line, crossed):
    beyond = (place[0] + STEPS[edge][0], place[1] + STEPS[edge][1])
    border, entry = frozenset((place, beyond)), (edge + 3) % 6
    if beyond not in places or border in crossed:
        return
    stops, track = places[beyond]
    for path in track:
        for onward in path - {entry} if entry in path else ():
            yield from _go_on(places, beyond, onward, line, crossed | {border})
    for stop in stops:
        if entry in stop.exits and stop not in line:
            longer = (*line, stop)
            yield longer, crossed | {border}
            is_short = _count(longer, "city", "town") <= 5 or _count(longer, "city") <= 3
            for onward in stop.exits if stop.is_open and is_short else ():
                yield from _go_on(places, beyond, onward, longer, crossed | {border})


def _count(line, *kinds):
    return sum(stop.kind in kinds for stop in line)


def _earns(train, line, site):
    """Return a line's revenue with a train, or 0 if the train may not run it."""
    ends = {line[0].kind, line[-1].kind}
    twins = {a.kind for a in line for b in line if a != b and a.place == b.place}
    if train == "4T":
        fits = _count(line, "city", "town") <= 4 and twins <= {"town"}
    elif train == "U3":
        fits = _count(line, "city") <= 3 and not twins and (site or "halt" not in ends)
    else:
        fits = _count(line, "city", "town") <= int(train) and not twins and ends == {"city"}
    paid = sum(stop.revenue for stop in line if stop.kind != "halt" or train == "4T")
    return paid if fits and any(stop.is_own for stop in line) else 0


def _pairs(lines, site):
    halves = [
        (line[0], line[-1], crossed)
        for line, crossed in lines
        if line[0].place != line[-1].place
        and (len(line) == 2 or not site)
        and _count(line, "city", "town") == _count((line[0], line[-1]), "city", "town") == 2
    ]
    starts = [half for half in halves if half[0].is_own]
    for (x, middle, first), (joint, y, second) in product(starts, halves):
        if joint == middle and first.isdisjoint(second):
            if middle.kind == "town":
                is_legal = y.kind == "city" and (site or x != y)
            else:
                is_legal = middle.is_open and not middle.is_own and not y.is_own
            if is_legal:
                yield sum(stop.revenue for stop in {x, middle, y}), first | second


def best_revenue(pos, company, trains):
    places, site = read_map(pos, company), pos.site_rules
    lines = [
        found
        for place, (stops, _) in places.items()
        for stop in stops
        for edge in stop.exits
        for found in _go_on(places, place, edge, (stop,), frozenset())
    ]
    runs = {
        train: {(_earns(train, line, site), crossed) for line, crossed in lines}
        for train in set(trains)
    }
    runs["pair"] = set(_pairs(lines, site)) if trains.count("2") > 1 else set()
    others, twos = [train for train in trains if train != "2"], trains.count("2")
    return max(
        _best([[run for run in runs[train] if run[0]] for train in runners])
        for pairs in range(twos // 2 + 1)
        for runners in [others + ["pair"] * pairs + ["2"] * (twos - 2 * pairs)]
    )


def _best(choices):
    """Try each run of the first train, and none, with the best of what that leaves."""
    if not choices:
        return 0
    totals = [_best(choices[1:])]
    for revenue, crossed in choices[0]:
        free = [[run for run in runs if crossed.isdisjoint(run[1])] for runs in choices[1:]]
        totals.append(revenue + _best(free))
    return max(totals)
