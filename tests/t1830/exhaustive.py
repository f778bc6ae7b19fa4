"""A plain search of every set of routes, written from the rules and sharing no code with ours."""

STEPS = [(1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1)]


def best_revenue(hexes, company, trains):
    lengths = [99 if train == "D" else int(train) for train in trains]
    routes = {}  # by the edges crossed and the stops made
    for place, (stops, _) in hexes.items():
        for stop in stops:
            for edge in stop["exits"]:
                for line, crossed in _lines(
                    hexes, company, max(lengths), place, edge, [stop], frozenset()
                ):
                    if any(company in visited["tokens"] for visited in line):
                        key = crossed, frozenset(visited["place"] for visited in line)
                        routes[key] = sum(visited["revenue"] for visited in line)
    return _best(
        [(crossed, len(line), revenue) for (crossed, line), revenue in routes.items()], lengths
    )


def _lines(hexes, company, longest, place, edge, line, crossed):
    """Yield every way to go on with a line that leaves a hex by this edge."""
    beyond = (place[0] + STEPS[edge][0], place[1] + STEPS[edge][1])
    border, entry = frozenset((place, beyond)), (edge + 3) % 6
    if border in crossed or beyond not in hexes:
        return
    crossed |= {border}
    stops, track = hexes[beyond]
    for path in track:
        if entry in path:
            (onward,) = path - {entry}
            yield from _lines(hexes, company, longest, beyond, onward, line, crossed)
    for stop in stops:
        if entry in stop["exits"] and all(stop["place"] != other["place"] for other in line):
            yield [*line, stop], crossed
            if len(line) + 1 < longest and _is_open(stop, company):
                for onward in stop["exits"]:
                    yield from _lines(
                        hexes, company, longest, beyond, onward, [*line, stop], crossed
                    )


def _is_open(stop, company):
    if stop["kind"] == "city":
        return company in stop["tokens"] or len(stop["tokens"]) < stop["slots"]
    return stop["kind"] == "town"


def _best(routes, lengths):
    if not lengths:
        return 0
    best = _best(routes, lengths[1:])
    for crossed, stops, revenue in routes:
        if stops <= lengths[0]:
            free = (
                [route for route in routes if route[0].isdisjoint(crossed)] if lengths[1:] else []
            )
            best = max(best, revenue + _best(free, lengths[1:]))
    return best
