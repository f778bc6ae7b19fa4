"""Plain searches of every route and every trace under the standard rules, and maps to try them on.

They share no code with the engine's. 1825 and 1835 define a route differently, and have their own.
"""

import random
from itertools import chain

import gym18xx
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


def assert_upgrades_are_usable(game):
    """Check the semi-restrictive rule on each upgrade of plain track. Return the answers given."""
    pos, hexes, answers = game.pos, _read_map(game.pos), set()
    for name in game["tiles"]:
        number = pos.board.hex_named[name]
        place = pos.board.hexes[number].row, pos.board.hexes[number].column
        stops, old_track, beyond = hexes[place]
        for new in () if stops else pos.layout(number).upgrades:
            tile = pos.board.tiles[new.tile]
            rule = game.refusal(f"lay tile {tile.name} on {name} at rotation {new.rotation}")
            if not rule or "must add track" in rule:
                track = [{(end + new.rotation) % 6 for end in path} for path in tile.track]
                taken = _paths_taken(hexes | {place: (stops, track, beyond)}, game.operator)
                is_usable = any(at == place and path not in old_track for at, path in taken)
                assert is_usable == (not rule), (name, tile.name, new.rotation)
                answers.add(is_usable)
    return answers


def _paths_taken(hexes, company):
    """Yield each hex and plain path that some trace from a token takes."""

    def leave(place, edge, crossed):
        beyond, entry = hexes[place][2][edge], (edge + 3) % 6
        if beyond not in hexes:
            return
        crossed |= {(place, edge), (beyond, entry)}
        stops, track, _ = hexes[beyond]
        ways = [(path, path) for path in track]
        ways += [(None, set(stop["exits"])) for stop in stops if _is_open(stop, company)]
        for path, edges in ways:
            for onward in edges - {entry} if entry in edges else ():
                if (beyond, onward) not in crossed:
                    if path:
                        yield beyond, path
                    yield from leave(beyond, onward, crossed)

    for place, (stops, _, _) in hexes.items():
        for stop in stops:
            for edge in stop["exits"] if company in stop["tokens"] else ():
                yield from leave(place, edge, frozenset())


def played_runs(game, seed):
    """Play a game of greedy players with some random tiles, and yield it before each run."""
    agent, dice = gym18xx.load_agent("greedy", seed), random.Random(seed)
    while not game.finished:
        move = agent.choose(game)
        if move.kind == "run_routes":
            yield game
        elif move.kind == "lay_tile" and dice.random() < 0.3:
            move = dice.choice(game.legal_moves())
        game.play(move)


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
    return _best([_routes(lines, train) for train in sorted(trains, key=_length, reverse=True)])


def _routes(lines, train):
    column = "diesel" if train == "D" else "revenue"
    routes = [
        (sum(stop[column] for stop in line), crossed)
        for (crossed, _), line in lines.items()
        if len(line) <= _length(train)
    ]
    return sorted(routes, key=lambda route: route[0], reverse=True)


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


def _best(choices, used=frozenset(), to_beat=0):
    """Try each route of the first train, and none, with the best of what that leaves.

    Routes come richest first, so it stops once the trains' richest together would not do better.
    """
    if not choices:
        return max(to_beat, 0)
    first, *rest = choices
    at_most = sum(routes[0][0] for routes in rest if routes)
    for revenue, crossed in chain(first, [(0, frozenset())]):
        if revenue + at_most <= to_beat:
            break
        if used.isdisjoint(crossed):
            to_beat = revenue + _best(rest, used | crossed, to_beat - revenue)
    return to_beat
