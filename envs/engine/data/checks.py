"""What the schema cannot tell of a title's data: that names exist, and that it can be played."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from gym18xx.envs.engine.board import CITY, COLOURS, FIXED, HALT, OFFBOARD, STOP_KINDS, Board, Hex
from gym18xx.envs.engine.data.hexes import kinds_of, revenues_of
from gym18xx.envs.engine.data.schema import (
    DRAWN,
    FaceData,
    LayData,
    MapData,
    PrivateData,
    RailwayData,
    TilesData,
)
from gym18xx.envs.engine.errors import InputError, one_of, quote

MOST_PIECES = 255  # a move has eight bits for a hex, a stop or a tile
MOST_STANDARD_SEATS = 6
MOST_PAR = MOST_INCOME = 1000  # so that no treasury outgrows the prices that a move can hold
MOST_BROUGHT = 7  # the shares that the largest president's certificate leaves
_CELL = re.compile(r"-|[0-9]{1,4}[yob]?\*?")


def _need(holds: object, key: str, rule: str) -> None:
    if not holds:
        raise InputError(f"{quote(key)} {rule}.")


def _among(key: str, names: Iterable[str | None], known: Collection[str], what: str) -> None:
    for name in names:
        rule = f"names {quote(name)}, which is no {what}. The choices are: {one_of(known)}"
        _need(name is None or name in known, key, rule)


def _distinct(key: str, names: Iterable[str]) -> None:
    """Records are read in any letter case."""
    seen = set()
    for name in names:
        _need(name.lower() not in seen, key.format(name), "is named twice")
        seen.add(name.lower())


def check_faces(groups: TilesData | MapData, tiles: TilesData) -> None:
    known = [name for _, group in tiles for name in group]
    names = [name for _, group in groups for name in group]
    _distinct("{}", names)
    if len(names) > MOST_PIECES:
        raise InputError(f"It has {len(names)} entries, and the limit is {MOST_PIECES}.")
    for colour, group in groups:
        for name, face in group.items():
            _check_face(f"{colour}.{name}", face, known)


def _check_face(key: str, face: FaceData, tiles: Sequence[str]) -> None:
    _among(f"{key}.upgrades", face.upgrades or (), tiles, "tile")
    _among(f"{key}.promotes", face.promotes, tiles, "tile")
    _need(all(a != b for a, b in face.track), f"{key}.track", "must join two different edges")
    exits = [edge for stop in face.stops for edge in set(stop.exits)]
    _need(len(exits) == len(set(exits)), f"{key}.stops", "has two stops on one edge")
    for stop in face.stops:
        _need(len(kinds_of(stop)) == 1, f"{key}.stops", f"needs one of: {one_of(STOP_KINDS)}")
        if kinds_of(stop) == [OFFBOARD]:
            is_alone = len(face.stops) == 1 and not face.track
            _need(is_alone, key, "may have no other stop or track beside an 'offboard'")
        _need(
            stop.toll <= min(revenues_of(stop)[1:]), f"{key}.stops", "has a toll over its revenue"
        )
        if stop.diesel is not None:
            is_richer = kinds_of(stop) == [OFFBOARD] and stop.diesel >= max(revenues_of(stop))
            rule = "may have 'diesel' only off the board, at no less than its other revenues"
            _need(is_richer, f"{key}.stops", rule)


def check_upgrades(groups: TilesData | MapData, board: Board) -> None:
    """A listed upgrade must be one that can be laid. Later colours also rule out any cycle."""
    for colour, group in groups:
        for name, face in group.items():
            is_hex = isinstance(groups, MapData)
            number = board.printed[board.hex_named[name]] if is_hex else board.tile_named[name] * 6
            old, key = board.layouts[number], f"{colour}.{name}.upgrades"
            for other in face.upgrades or ():
                tile, named = board.tile_named[other], f"names {quote(other)}, which"
                _need(board.tiles[tile].colour > old.colour, key, f"{named} is of no later colour")
                layouts = [board.layouts[tile * 6 + rotation] for rotation in range(6)]
                fits = any(new.keeps_track_of(old) for new in layouts)
                _need(fits, key, f"{named} does not keep its stops, slots and track")


def check_map(board: Board) -> None:
    if len({(hex_.row + hex_.column) % 2 for hex_ in board.hexes}) > 1:
        first = board.hexes[0]
        odd = next(h for h in board.hexes if (h.row + h.column + first.row + first.column) % 2)
        raise InputError(
            f"The hexes {first.name} and {odd.name} do not lie on one grid. Numbers go up by 2 "
            "along a letter, and neighbouring letters take odd and even numbers in turn."
        )
    if len(board.stop_hex) > MOST_PIECES:
        raise InputError(f"It has {len(board.stop_hex)} stops, and the limit is {MOST_PIECES}.")
    places: dict[str, Hex] = {}
    for hex_ in board.hexes:
        tile, _, copy = hex_.printed.name.lower().rpartition("-")
        is_copy = copy.isdigit() and tile in (name.lower() for name in board.tile_named)
        is_own = places.setdefault(hex_.printed.name.lower(), hex_) is hex_ and not is_copy
        rule = "needs another 'record_id', since records give its own to another hex or to a tile"
        _need(is_own, hex_.name, rule)


def check_title(data: RailwayData, board: Board) -> None:
    counts = sorted(data.players)
    _need(counts[-1] - counts[0] + 1 == len(counts), "players", "must leave out no count between")
    for count, seats in data.players.items():
        _need(count * seats.cash <= data.bank, f"players.{count}.cash", "is more than the bank has")
    for name in data.variants:
        _need(name not in ("title", "map", "tiles"), f"variants.{name}", "is the name of a file")
    _among("implied", data.implied, data.variants, "variant")
    for table in ("trains", "phases", "privates", "companies"):
        _distinct(table + ".{}", getattr(data, table))
    _check_market(data.market)
    _check_trains(data)
    for name, company in data.companies.items():
        key = f"companies.{name}"
        _among(f"{key}.home", [company.home], board.hex_named, "hex")
        _need(sum(company.certificates) == 100, f"{key}.certificates", "must add up to 100")
    for name, private in data.privates.items():
        _check_private(f"privates.{name}", private, data, board)


def _check_market(rows: list[str]) -> None:
    cells = [cell for row in rows for cell in row.split()]
    for cell in cells:
        rule = f"has {quote(cell)}. A cell is a price, then y, o or b for a zone, then * for a par"
        _need(_CELL.fullmatch(cell), "market", rule)
    _need(all(len(row.split()) <= 60 for row in rows), "market", "may have 60 cells in a row")
    pars = sum(cell.endswith("*") for cell in cells)
    _need(1 <= pars <= 30, "market", "needs from 1 to 30 par cells, each marked with *")


def _check_trains(data: RailwayData) -> None:
    for place, (name, train) in enumerate(data.trains.items()):
        key = f"trains.{name}"
        _among(f"{key}.phase", [train.phase or name], data.phases, "phase")
        _among(f"{key}.on_sale_from", [train.on_sale_from], data.phases, "phase")
        _among(f"{key}.trade_ins", train.trade_ins, list(data.trains)[:place], "earlier train")
        is_priced = bool(train.trade_ins) == bool(train.trade_in_price)
        _need(is_priced, key, "needs both 'trade_ins' and 'trade_in_price', or neither")
        _need(train.stops or not train.extra_towns, key, "needs 'stops' to have 'extra_towns'")
    for name, phase in data.phases.items():
        _among(f"phases.{name}.rusts", [phase.rusts], data.trains, "train")


def _check_private(key: str, private: PrivateData, data: RailwayData, board: Board) -> None:
    _among(f"{key}.blocks", private.blocks, board.hex_named, "hex")
    if private.brings:
        company, percent = private.brings
        _among(f"{key}.brings", [company], [*data.companies, DRAWN], "company")
        rows = data.companies.values() if company == DRAWN else [data.companies[company]]
        fits = all(percent in row.certificates for row in rows)
        _need(fits, f"{key}.brings", "must bring one share or the president's certificate")
    _need(private.brings or not private.closes_with_train, key, "needs 'brings' to close so")
    _need(not (private.lay and private.exchange), key, "may have 'lay' or 'exchange', not both")
    if private.exchange:
        _among(f"{key}.exchange.company", [private.exchange.company], data.companies, "company")
    terrains = sorted({hex_.terrain for hex_ in board.hexes} - {""})
    _among(f"{key}.free_terrain", [private.free_terrain], terrains, "terrain of the map")
    if private.lay:
        _check_lay(f"{key}.lay", private.lay, board)


def _check_lay(key: str, lay: LayData, board: Board) -> None:
    _among(f"{key}.hexes", lay.hexes, board.hex_named, "hex")
    _among(f"{key}.tiles", lay.tiles, board.tile_named, "tile")
    _distinct(key + ".hexes.{}", lay.hexes)
    hexes = [board.hex_named[name] for name in lay.hexes]
    for name, hex_ in zip(lay.hexes, hexes, strict=True):
        tiles = {board.tiles[new.tile].name for new in board.layouts[board.printed[hex_]].upgrades}
        fits = not lay.tiles or not tiles.isdisjoint(lay.tiles)
        _need(fits, f"{key}.tiles", f"has no tile that fits {name}")
    if lay.use == "pair":
        touch = len(hexes) == 2 and hexes[1] in list(board.beyond)[hexes[0] * 6 :][:6]
        _need(touch, f"{key}.hexes", "must be two neighbours, for the use 'pair'")
    if lay.token:
        stops = board.hexes[hexes[0]].printed.stops
        fits = lay.use == "instead" and len(hexes) == 1 and [s.kind for s in stops] == [CITY]
        _need(fits, f"{key}.token", "needs the use 'instead', and one hex with one city")
    _need(lay.free or lay.use not in ("player", "seller"), f"{key}.free", "must be true")


def check_standard(data: RailwayData, board: Board) -> None:
    """Refuse what only a title's own rules can play."""
    _need(max(data.players) <= MOST_STANDARD_SEATS, "players", "may go up to 6")
    _need(len(data.companies) <= 12, "companies", "may have 12 entries")
    prices = [cell.rstrip("yob*") for row in data.market for cell in row.split() if cell != "-"]
    _need(all(map(int, prices)), "market", "may have no price of 0")
    for tile in board.tiles:
        if tile.promotions or any(stop.kind == HALT for stop in tile.stops):
            raise InputError(
                f"{tile.name} has 'promotes' or a 'halt', which need rules of their own."
            )
    pars = [int(cell.rstrip("yob*")) for row in data.market for cell in row.split() if "*" in cell]
    _need(max(pars) <= MOST_PAR, "market", f"may have no par over {MOST_PAR}")
    _check_roster(data)
    homes = [board.hex_named[company.home] for company in data.companies.values()]
    taken: list[tuple[int, int]] = []
    for (name, company), home in zip(data.companies.items(), homes, strict=True):
        key, stops = f"companies.{name}", board.hexes[home].printed.stops
        for own in ("kind", "par", "reserves_home", "shares_home"):
            _need(own not in company.model_fields_set, f"{key}.{own}", "needs rules of its own")
        first, *rest = company.certificates
        fits = first in (20, 30) and set(rest) == {10} and first < data.float_percent
        rule = "must be a president's 20 or 30, under 'float_percent', and then shares of 10"
        _need(fits, f"{key}.certificates", rule)
        _need(first <= data.holding_limit, "holding_limit", "is under a president's certificate")
        _need(company.tokens[0] == 0, f"{key}.tokens", "must start with 0, for the home token")
        cities = [index for index, stop in enumerate(stops) if stop.kind == CITY]
        is_open = len(cities) == len(stops) > 1 and homes.count(home) == 1
        # Only track tells which stop of an upgrade a token belongs on. Without any, it is chosen.
        tracked = [stop.exits != 0 for stop in stops]
        is_clear = len(stops) < 2 or all(tracked) or (is_open and not any(tracked))
        is_fixed = board.hexes[home].printed.colour >= FIXED
        rule = "has several stops, so each needs track, unless all are bare cities of one company"
        _need(is_clear or is_fixed, f"{key}.home", rule)
        if company.city is None:
            _need(is_open, f"{key}.city", "is needed, but alone on a hex of several cities")
            continue
        _need(company.city in cities, f"{key}.city", f"is no city of {company.home}")
        taken.append((home, company.city))
        has_slot = taken.count(taken[-1]) <= stops[company.city].slots
        _need(has_slot, f"{key}.home", "is a city that is the home of too many companies")
    _check_standard_privates(data)


def _check_roster(data: RailwayData) -> None:
    *_, last = data.trains
    rule = "must be left out of the last train alone, so that the bank never runs out"
    for name, train in data.trains.items():
        _need((train.count is None) == (name == last), f"trains.{name}.count", rule)
    _need(not data.trains[last].exported, f"trains.{last}.exported", "would never end")
    traded = [name for name, train in data.trains.items() if train.trade_ins]
    _need(len(traded) <= 1, "trains", "may have one train with 'trade_ins'")
    phases = list(data.phases)
    starts = {name: phases.index(train.phase or name) for name, train in data.trains.items()}
    for (before, old), (name, new) in pairwise(data.trains.items()):
        _need(new.price >= old.price, f"trains.{name}.price", "is under that of the train before")
        _need(starts[name] >= starts[before], f"trains.{name}.phase", "comes too early")
    for place, (name, phase) in enumerate(data.phases.items()):
        _need(not phase.other_limits, f"phases.{name}.other_limits", "needs rules of its own")
        is_older = phase.rusts is None or starts[phase.rusts] < place
        _need(is_older, f"phases.{name}.rusts", "must be a train of an earlier phase")
    first = phases[0]
    _need(data.phases[first].privates != "closed", f"phases.{first}.privates", "closes too early")
    for (_, old_phase), (name, phase) in pairwise(data.phases.items()):
        stays = old_phase.privates != "closed" or phase.privates == "closed"
        _need(stays, f"phases.{name}.privates", "must be 'closed', as in the phase before")
        is_later = COLOURS[phase.colour] >= COLOURS[old_phase.colour]
        _need(is_later, f"phases.{name}.colour", "comes before that of the phase before")


def _check_standard_privates(data: RailwayData) -> None:
    brought = [private.brings[0] for private in data.privates.values() if private.brings]
    _need(brought.count(DRAWN) <= 1, "privates", "may bring one drawn company")
    presidencies = [p.brings[0] for p in data.privates.values() if p.brings and p.brings[1] > 10]
    fits = len(set(presidencies)) == len(presidencies)
    fits = fits and (DRAWN not in presidencies or len(presidencies) == 1)
    _need(fits, "privates", "could bring one president's certificate twice")
    shares = [p.brings[0] for p in data.privates.values() if p.brings and p.brings[1] == 10]
    most = max(sum(own in (name, DRAWN) for own in shares) for name in data.companies)
    _need(most <= MOST_BROUGHT, "privates", f"may bring {MOST_BROUGHT} shares of one company")
    taken: set[tuple[str, str]] = set()
    for place, (name, private) in enumerate(data.privates.items()):
        key = f"privates.{name}"
        terrain = [("free_terrain", private.free_terrain)] if private.free_terrain else []
        for field, value in [*terrain, *(("blocks", hex_) for hex_ in private.blocks)]:
            _need(
                (field, value) not in taken, f"{key}.{field}", f"names {quote(value)} a second time"
            )
            taken.add((field, value))
        income = max(private.revenue, private.lasting_revenue or 0)
        _need(income <= MOST_INCOME, key, f"may pay no more than {MOST_INCOME}")
        rule = "must be above 0 for the first private, or laps of passes would never end"
        _need(place > 0 or private.revenue, f"{key}.revenue", rule)
        is_priced = private.price > 0 and private.price % 5 == 0
        _need(is_priced, f"{key}.price", "must be a multiple of 5, above 0")
        is_in_play = place > 0 or private.least_players <= min(data.players)
        _need(is_in_play, f"{key}.least_players", "may not leave out the first private")
