"""A plain search of every set of routes in 1835, written from the rules and not from ours.

It takes only the tiles' faces from the engine, and walks the map by rows and columns.
"""

from typing import NamedTuple

NEIGHBOURS = [(1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1)]
NORTH_OF_THE_ELBE = {2, 3, 4}
ONE_PLACE = {"E19": "Berlin", "M5": "Alsace", "N4": "Alsace"}


class Stop(NamedTuple):
    place: int  # a bit, which the stops of one place share
    revenue: int
    exits: list
    city: bool  # or an off-board area
    ours: bool
    open: bool
    elbe: bool


class Walker:
    """It walks from every stop of the map, and keeps the lines that hold a token of the company."""

    def __init__(self, pos, company, trains):
        self.pos, self.company = pos, company
        self.limits = [(int(name[0]), int(name[0]) * (1 + ("+" in name))) for name in trains]
        self.runnable = {
            (cities, stops)
            for most, length in self.limits
            for cities in range(most + 1)
            for stops in range(length + 1)
        }
        self.at = {(hex_.row, hex_.column): n for n, hex_ in enumerate(pos.board.hexes)}
        self.bits, self.sides = {}, {}
        self.stops = [self.stops_in(hex_) for hex_ in range(len(self.at))]
        self.routes = {}  # the borders and places used, to the revenue, the cities and the stops
        for hex_, stops in enumerate(self.stops):
            for stop in stops:
                for edge in stop.exits:
                    self.leave(hex_, edge, 0, (stop.place, stop.revenue, stop.city, 1, stop.ours))

    def bit(self, thing):
        return self.bits.setdefault(thing, 1 << len(self.bits))

    def stops_in(self, hex_):
        pos, name = self.pos, self.pos.board.hexes[hex_].name
        if ONE_PLACE.get(name) == "Alsace" and not pos.phase.name.startswith("2."):
            return []
        found = []
        for number, stop in enumerate(pos.layout(hex_).stops):
            tokens = pos.tokens[pos.board.first_stop[hex_] + number]
            ours, town = bool(tokens >> self.company & 1), stop.kind == 1
            found.append(
                Stop(
                    place=self.bit(ONE_PLACE.get(name, (name, number))),
                    revenue=stop.revenue[pos.phase.colour],
                    exits=[edge for edge in range(6) if stop.exits >> edge & 1],
                    city=not town,
                    ours=ours,
                    open=town or ours or tokens.bit_count() < stop.slots,
                    elbe=pos.board.tiles[pos.layout(hex_).tile].name == "221",
                )
            )
        return found

    def look_across(self, hex_, edge):
        """Return the border, the hex beyond it, where its plain track leads, and its stops."""
        here = self.pos.board.hexes[hex_]
        beyond = self.at.get((here.row + NEIGHBOURS[edge][0], here.column + NEIGHBOURS[edge][1]))
        if beyond is None:
            return 0, None, [], []
        entry, layout = (edge + 3) % 6, self.pos.layout(beyond)
        faces = self.pos.board.tiles[layout.tile].track
        track = [[(end + layout.rotation) % 6 for end in ends] for ends in faces]
        onward = [sum(ends) - entry for ends in track if entry in ends]
        stops = [stop for stop in self.stops[beyond] if entry in stop.exits]
        return self.bit(frozenset((hex_, beyond))), beyond, onward, stops

    def leave(self, hex_, edge, crossed, line):
        if (hex_, edge) not in self.sides:
            self.sides[hex_, edge] = self.look_across(hex_, edge)
        border, beyond, onward, stops = self.sides[hex_, edge]
        if not crossed & border:
            for exit_ in onward:
                self.leave(beyond, exit_, crossed | border, line)
            for stop in stops:
                self.call(beyond, (edge + 3) % 6, stop, crossed | border, line)

    def call(self, hex_, entry, stop, crossed, line):
        places, revenue, cities, stops, ours = line
        cities, stops = cities + stop.city, stops + 1
        if places & stop.place or (cities, stops) not in self.runnable:
            return
        places, revenue, ours = places | stop.place, revenue + stop.revenue, ours or stop.ours
        if ours:
            self.routes[crossed, places] = revenue, cities, stops
        for edge in stop.exits if stop.open else []:
            crosses = stop.elbe and (entry in NORTH_OF_THE_ELBE) != (edge in NORTH_OF_THE_ELBE)
            self.leave(hex_, edge, crossed, (places, revenue - 10 * crosses, cities, stops, ours))


def best_revenue(walker):
    pos, company = walker.pos, walker.company
    richest_first = sorted(walker.routes.items(), key=lambda route: route[1], reverse=True)
    options = [
        [
            (crossed, revenue)
            for (crossed, _), (revenue, cities, stops) in richest_first
            if cities <= most and stops <= length
        ]
        for most, length in walker.limits
    ]
    if "dagger" in pos.rules.variants and pos.title.company_names[company].isdigit():
        return max(_best([routes], 0) for routes in options)
    return _best(options, 0)


def _best(options, used):
    """Try each train on every free route, and idle. The last one takes the richest that is left."""
    if len(options) == 1:
        for crossed, revenue in options[0]:
            if not crossed & used:
                return revenue
        return 0
    first, *rest = ([route for route in routes if not route[0] & used] for routes in options)
    return max(revenue + _best(rest, crossed) for crossed, revenue in [(0, 0), *first])
