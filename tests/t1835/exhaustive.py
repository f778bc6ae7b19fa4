"""A plain search of every set of routes in 1835, written from the rules and not from ours.

It takes only the tiles' faces from the engine, and walks the map by rows and columns.
"""

NEIGHBOURS = [(1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1)]
NORTH_OF_THE_ELBE = {2, 3, 4}
ONE_PLACE = {"E19": "Berlin", "M5": "Alsace", "N4": "Alsace"}


class TooLargeError(Exception):
    pass


class Walker:
    def __init__(self, pos, company, trains, most_steps):
        self.pos, self.company, self.steps_left = pos, company, most_steps
        self.limits = [(int(name[0]), int(name[0]) * (1 + ("+" in name))) for name in trains]
        self.at = {(hex_.row, hex_.column): n for n, hex_ in enumerate(pos.board.hexes)}
        self.borders = {}
        self.stops = [self.stops_in(hex_) for hex_ in range(len(self.at))]
        self.routes = {}  # the borders crossed, to the revenue, the cities and the stops
        for hex_ in self.at.values():
            for stop in self.stops[hex_]:
                for edge in stop["exits"]:
                    self.leave(hex_, edge, [stop], stop["revenue"], 0)

    def stops_in(self, hex_):
        pos, name = self.pos, self.pos.board.hexes[hex_].name
        found = []
        for number, stop in enumerate(pos.layout(hex_).stops):
            tokens = pos.tokens[pos.board.first_stop[hex_] + number]
            ours = bool(tokens >> self.company & 1)
            if ONE_PLACE.get(name) != "Alsace" or pos.phase.name.startswith("2."):
                found.append(
                    {
                        "place": ONE_PLACE.get(name, (name, number)),
                        "revenue": stop.revenue[pos.phase.colour],
                        "exits": [edge for edge in range(6) if stop.exits >> edge & 1],
                        "town": stop.kind == 1,
                        "ours": ours,
                        "open": stop.kind == 1 or ours or tokens.bit_count() < stop.slots,
                        "elbe": pos.board.tiles[pos.layout(hex_).tile].name == "221",
                    }
                )
        return found

    def leave(self, hex_, edge, line, revenue, crossed):
        self.steps_left -= 1
        if self.steps_left < 0:
            raise TooLargeError
        here = self.pos.board.hexes[hex_]
        beyond = self.at.get((here.row + NEIGHBOURS[edge][0], here.column + NEIGHBOURS[edge][1]))
        border = self.borders.setdefault(frozenset((hex_, beyond)), 1 << len(self.borders))
        if beyond is None or crossed & border:
            return
        entry, layout = (edge + 3) % 6, self.pos.layout(beyond)
        for ends in self.pos.board.tiles[layout.tile].track:
            one, other = ((end + layout.rotation) % 6 for end in ends)
            if entry in (one, other):
                self.leave(beyond, one + other - entry, line, revenue, crossed | border)
        for stop in self.stops[beyond]:
            if entry in stop["exits"] and all(stop["place"] != old["place"] for old in line):
                self.call(beyond, entry, [*line, stop], revenue + stop["revenue"], crossed | border)

    def call(self, hex_, entry, line, revenue, crossed):
        cities = sum(not stop["town"] for stop in line)
        if not any(cities <= most and len(line) <= length for most, length in self.limits):
            return
        if any(stop["ours"] for stop in line):
            self.routes[crossed, frozenset(s["place"] for s in line)] = revenue, cities, len(line)
        stop = line[-1]
        for edge in stop["exits"] if stop["open"] else []:
            crosses = stop["elbe"] and (entry in NORTH_OF_THE_ELBE) != (edge in NORTH_OF_THE_ELBE)
            self.leave(hex_, edge, line, revenue - 10 * crosses, crossed)


def best_revenue(walker):
    pos, company = walker.pos, walker.company
    options = [
        [
            (crossed, revenue)
            for (crossed, _), (revenue, cities, stops) in walker.routes.items()
            if cities <= most and stops <= length
        ]
        for most, length in walker.limits
    ]
    if "dagger" in pos.rules.variants and pos.title.company_names[company].isdigit():
        return max(_best([routes]) for routes in options)
    return _best(options)


def _best(options):
    if len(options) == 1:
        return max((revenue for _, revenue in options[0]), default=0)
    best = _best(options[1:])
    for crossed, revenue in options[0]:
        free = [[route for route in routes if not route[0] & crossed] for routes in options[1:]]
        best = max(best, revenue + _best(free))
    return best
