"""A plain search of every set of routes under the standard rules, sharing no code with ours.

1825 and 1835 define a route differently, and have their own.
"""

import random

from gym18xx.envs.engine.board import STOP_KINDS
from positions.builder import Company

STEPS = {
    "pointed": [(1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1)],
    "flat": [(2, 0), (1, -1), (-1, -1), (-2, 0), (-1, 1), (1, 1)],
}


def assert_best(game):
    """Check that the operating company's run is the best, and legal. Return its revenue."""
    run = game.best_routes()
    assert run.revenue == best_revenue(game), str(game)
    stated = [f"{r.train}: {', '.join(map(' '.join, r.connections))}" for r in run.routes]
    assert game.price_routes(*stated) == run.revenue
    return run.revenue


def map_of(game):
    """Return a game's tiles and each floated company's tokens, as a position states them."""
    tiles = " ".join(f"{hex_}:{tile}/{turn}" for hex_, (tile, turn) in game["tiles"].items())
    tokens = {name: " ".join(game.cities(name)) for name in game["companies"]}
    return tiles, {name: cities for name, cities in tokens.items() if cities}


def crowded_map(operating_round, names, seed, phase, rounds):
    """Let three rich companies build at random, for far more turns than a game's."""
    dice = random.Random(seed)
    companies = [Company(name, cash=3000, trains="5") for name in dice.sample(names, 3)]
    game = operating_round(*companies, phase=phase, rounds=1000, bank=10**6)
    while f"round 2.{rounds}" not in game.where:
        moves = [move for move in game.legal_moves() if move.kind not in ("pass", "buy_train")]
        game.play(dice.choice(moves) if moves else "pass")
    return map_of(game)


def with_trains(operating_round, tiles, tokens, name, trains, phase):
    """Return the turn of one company of a map, with these trains."""
    rivals = [
        Company(other, price=(4, 0), tokens=tokens[other]) for other in tokens if other != name
    ]
    company = Company(name, trains=trains, tokens=tokens[name])
    return operating_round(company, *rivals, tiles=tiles, phase=phase)


def best_revenue(game):
    hexes, company, trains = _read_map(game.pos), game.operator, game[game.operator]["trains"]
    longest = max(map(_length, trains))
    lines = {}  # by the edges crossed and the stops made
    for place, (stops, _, _) in hexes.items():
        for stop in stops:
            for edge in stop["exits"]:
                for line, crossed in _lines(
                    hexes, company, longest, place, edge, [stop], frozenset()
                ):
                    if any(company in visited["tokens"] for visited in line):
                        lines[crossed, frozenset(visited["place"] for visited in line)] = line
    return _best(
        [
            [
                (crossed, sum(stop["diesel" if train == "D" else "revenue"] for stop in line))
                for (crossed, _), line in lines.items()
                if len(line) <= _length(train)
            ]
            for train in trains
        ]
    )


def _length(train):
    return 99 if train == "D" else int(train)


def _read_map(pos):
    """Return each hex's stops, plain track and neighbours, by row and column."""
    board, hexes = pos.board, {}
    for number, hex_ in enumerate(board.hexes):
        tile, turn = board.tiles[pos.layout(number).tile], pos.layout(number).rotation
        stops = [
            {
                "place": hex_.group or (hex_.name, index),
                "kind": STOP_KINDS[stop.kind],
                "revenue": stop.revenue[pos.phase.colour],
                "diesel": stop.diesel or stop.revenue[pos.phase.colour],
                "slots": stop.slots,
                "exits": [(edge + turn) % 6 for edge in range(6) if stop.exits >> edge & 1],
                "tokens": [
                    name
                    for company, name in enumerate(pos.title.company_names)
                    if pos.tokens[board.first_stop[number] + index] >> company & 1
                ],
            }
            for index, stop in enumerate(tile.stops)
        ]
        track = [{(one + turn) % 6, (other + turn) % 6} for one, other in tile.track]
        steps = STEPS[pos.title.data.hexes]
        beyond = [(hex_.row + rows, hex_.column + columns) for rows, columns in steps]
        hexes[hex_.row, hex_.column] = stops, track, beyond
    return hexes


def _lines(hexes, company, longest, place, edge, line, crossed):
    """Yield every way to go on with a line that leaves a hex by this edge."""
    beyond = hexes[place][2][edge]
    border, entry = frozenset((place, beyond)), (edge + 3) % 6
    if border in crossed or beyond not in hexes:
        return
    crossed |= {border}
    stops, track, _ = hexes[beyond]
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


def _best(choices):
    """Try each route of the first train, and none, with the best of what that leaves."""
    first, *rest = choices
    if not rest:
        return max((revenue for _, revenue in first), default=0)
    return max(
        revenue + _best([[r for r in routes if r[0].isdisjoint(crossed)] for routes in rest])
        for crossed, revenue in [(frozenset(), 0), *first]
    )
