"""The map and the tiles, with neighbours and legal upgrades derived from their track.

Edges run clockwise from 0, which faces south-west, or south where hexes are flat on top.
A *side* is one edge of one hex, numbered `hex * 6 + edge`.
A *layout* is a tile at a rotation, numbered `tile * 6 + rotation`.
"""

from __future__ import annotations

from itertools import permutations
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from gym18xx.envs.engine.tables import bit, count_bits, filled, has_bit

CITY: Final = 0
TOWN: Final = 1
OFFBOARD: Final = 2
HALT: Final = 3
STOP_KINDS: Final = ("city", "town", "offboard", "halt")

WHITE: Final = 0
YELLOW: Final = 1
GREEN: Final = 2
BROWN: Final = 3
GRAY: Final = 4
FIXED: Final = 9  # no colour follows it, so it is never upgraded
OFFMAP: Final = 10  # likewise, but track may point at its blank sides
COLOURS: Final = {"white": WHITE, "yellow": YELLOW, "green": GREEN, "brown": BROWN, "gray": GRAY}
UNLIMITED: Final = 99  # as a count of tiles or trains, or of a train's stops

EDGES: Final[i64] = 6
ALL_EDGES: Final = 63
NOWHERE: Final[i64] = -1
_POINTED_STEPS: Final = [(1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1)]
_FLAT_STEPS: Final = [(2, 0), (1, -1), (-1, -1), (-2, 0), (-1, 1), (1, 1)]
_FIRST_EDGE: Final = vec[i64]([(edges & -edges).bit_length() - 1 for edges in range(64)])


def first_edge(edges: i64) -> i64:
    return _FIRST_EDGE[edges]


def opposite(edge: i64) -> i64:
    return edge + 3 if edge < 3 else edge - 3


def rotate(edges: i64, rotation: i64) -> i64:
    return (edges << rotation | edges >> (6 - rotation)) & ALL_EDGES


class Stop:
    """A city, town or off-board area. Its revenue is indexed by the phase's colour.

    Where a river parts a city, a route that crosses from `bank` to the other edges loses `toll`.
    """

    def __init__(
        self,
        kind: i64,
        revenue: vec[i64],
        slots: i64,
        exits: i64,
        bank: i64 = 0,
        toll: i64 = 0,
        diesel: i64 = 0,
    ) -> None:
        self.kind: Final = kind
        self.revenue: Final = revenue
        self.slots: Final = slots
        self.exits: Final = exits
        self.bank: Final = bank
        self.toll: Final = toll
        self.diesel: Final = diesel  # its revenue for a train with no limit on stops, or 0

    def rotated(self, rotation: i64) -> Stop:
        exits, bank = rotate(self.exits, rotation), rotate(self.bank, rotation)
        return Stop(self.kind, self.revenue, self.slots, exits, bank, self.toll, self.diesel)

    def toll_between(self, one: i64, other: i64) -> i64:
        return 0 if has_bit(self.bank, one) == has_bit(self.bank, other) else self.toll


class Tile:
    """A tile of the supply, or what is printed on a hex."""

    def __init__(
        self,
        name: str,
        colour: i64,
        label: str,
        count: i64,
        stops: list[Stop],
        track: list[tuple[int, int]],
    ) -> None:
        self.name: Final = name
        self.colour: Final = colour
        self.label: Final = label
        self.count: Final = count
        self.stops: Final = stops
        self.track: Final = track
        self.cost: i64 = 0  # of laying a tile over it
        self.by_private = False  # whether only a private's power lays it
        self.successors: list[str] | None = None  # where colour and label do not decide them
        self.promotions: dict[str, list[int]] = {}  # upgrades that change stops: relative rotations
        self.rotations: i64 = ALL_EDGES  # a bit for each one that it may be laid at


def _keeps_stop(old: Stop, new: Stop) -> bool:
    return old.kind == new.kind and not old.exits & ~new.exits and old.slots <= new.slots


class Layout:
    def __init__(self, number: i64, tile: Tile, is_flat: bool) -> None:
        rotation = number % 6
        self.number: Final = number
        self.tile: Final = number // 6
        self.rotation: Final = rotation
        self.colour: Final = tile.colour
        self.by_private: Final = tile.by_private
        self.is_flat: Final = is_flat
        self.stops: Final = vec[Stop]([stop.rotated(rotation) for stop in tile.stops])
        self.onward: Final = filled(6)  # by edge: the edges that plain track leads to
        self.stop_at: Final = filled(6, NOWHERE)  # by edge: the stop that track leads to
        self.exits: i64 = 0
        self.switches: i64 = 0  # edges where two paths meet
        self.upgrades = vec[Layout]()
        for first, second in tile.track:
            one, other = (first + rotation) % 6, (second + rotation) % 6
            self.onward[one] |= bit(other)
            self.onward[other] |= bit(one)
        for edge in range(EDGES):
            paths = count_bits(self.onward[edge])
            for index in range(len(self.stops)):
                if has_bit(self.stops[index].exits, edge):
                    self.stop_at[edge] = index
                    paths += 1
            if paths > 0:
                self.exits |= bit(edge)
            if paths > 1:
                self.switches |= bit(edge)

    def successor(self, index: i64, old: Layout) -> i64:
        """Return the stop that takes over stop `index` of the layout that this one replaces."""
        for edge in range(EDGES):
            if old.stop_at[edge] == index:
                return self.stop_at[edge]
        return min(index, len(self.stops) - 1)

    def keeps_track_of(self, old: Layout) -> bool:
        if old.exits & ~self.exits:
            return False
        if any(old.onward[edge] & ~self.onward[edge] for edge in range(6)):
            return False
        if len(old.stops) != len(self.stops):
            return len(self.stops) == 1 and len(old.stops) > 1 and self._merges_stops_of(old)
        for order in permutations(list(self.stops)):
            pairs = zip(list(old.stops), order, strict=True)
            if all(_keeps_stop(a, b) for a, b in pairs):
                return True
        return False

    def _merges_stops_of(self, old: Layout) -> bool:
        """Only stops with track merge, so a hex's first tile keeps the printed number."""
        merged, parts = self.stops[0], list(old.stops)
        fits = all(p.kind == merged.kind and p.exits and not p.exits & ~merged.exits for p in parts)
        return fits and sum(part.slots for part in parts) <= merged.slots


class Hex:
    def __init__(
        self, name: str, place: str, printed: Tile, barriers: i64, group: str, is_flat: bool
    ) -> None:
        self.name: Final = name
        self.place: Final = place
        self.printed: Final = printed
        self.cost: Final = printed.cost
        self.terrain = ""
        self.is_offboard = False
        self.barriers: Final = barriers
        self.group: Final = group
        self.room: i64 = len(printed.stops)  # the most stops that a tile here can have
        letter, number = ord(name[0]) - ord("A"), int(name[1:]) - 1
        self.row: Final = number if is_flat else letter
        self.column: Final = letter if is_flat else number


def _may_follow(new: Tile, old: Tile) -> bool:
    if old.successors is not None:
        return new.name in old.successors
    return new.colour == old.colour + 1 and new.label == old.label


def _shape_of(layout: Layout) -> str:
    stops = [(stop.exits, stop.bank) for stop in layout.stops]
    return repr((layout.tile, list(layout.onward), stops, [new.number for new in layout.upgrades]))


class Board:
    def __init__(self, hexes: list[Hex], supply: list[Tile], is_flat: bool) -> None:
        self.is_flat: Final = is_flat
        self._steps: Final = _FLAT_STEPS if is_flat else _POINTED_STEPS
        self.hexes: Final = hexes
        self.hex_count: Final[i64] = len(hexes)
        self.supply_count: Final[i64] = len(supply)
        self.tiles: Final = supply + [hex_.printed for hex_ in hexes]
        self.hex_named: Final = {hex_.name: index for index, hex_ in enumerate(hexes)}
        self.tile_named: Final = {tile.name: index for index, tile in enumerate(supply)}
        self.layouts: Final = vec[Layout](
            [
                Layout(number, self.tiles[number // 6], is_flat)
                for number in range(len(self.tiles) * 6)
            ]
        )
        self.printed: Final = vec[i64]([(len(supply) + h) * 6 for h in range(len(hexes))])
        self.cost: Final = vec[i64]([hex_.cost for hex_ in hexes])
        self.cost_over: Final = vec[i64]([tile.cost for tile in self.tiles for _ in range(6)])
        self.has_diesel_revenue: Final = any(s.diesel for tile in self.tiles for s in tile.stops)
        self.across: Final = filled(len(hexes) * 6, NOWHERE)  # by side: the side that it touches
        self.beyond: Final = filled(len(hexes) * 6, NOWHERE)  # by side: the hex that it touches
        self.open_edges: Final = filled(len(hexes))  # by hex: where track may end
        self.first_stop: Final = filled(len(hexes) + 1)
        self.stop_hex = vec[i64]()
        self.stop_index = vec[i64]()  # its number on its hex
        self.stop_group = vec[i64]()  # stops of one group share a number, the lowest stop's
        # What a stop's number stands for while the hex's tile has fewer stops than it has room for.
        no_stop = Stop(NOWHERE, filled(len(COLOURS)), 0, 0)
        self.room: Final = max([hex_.room for hex_ in hexes])
        self.stops: Final = vec[Stop](  # by layout * room + index
            [
                layout.stops[index] if index < len(layout.stops) else no_stop
                for layout in self.layouts
                for index in range(self.room)
            ]
        )
        # The layouts' tables again, flat for tracing: by layout * 6 + edge.
        self.onward: Final = vec[i64]([edges for each in self.layouts for edges in each.onward])
        self.stop_at: Final = vec[i64]([stop for each in self.layouts for stop in each.stop_at])
        self._join_hexes()
        self._number_stops()
        self._find_upgrades()
        # By layout: the tile's first rotation that nothing tells from it.
        firsts: dict[str, int] = {}
        self.alike: Final = vec[i64](
            [firsts.setdefault(_shape_of(each), int(each.number)) for each in self.layouts]
        )

    def _join_hexes(self) -> None:
        at = {(hex_.row, hex_.column): index for index, hex_ in enumerate(self.hexes)}
        for index, hex_ in enumerate(self.hexes):
            for edge, (down, right) in enumerate(self._steps):
                other = at.get((hex_.row + down, hex_.column + right))
                back = (edge + 3) % 6
                if other is None or has_bit(hex_.barriers, edge):
                    continue
                beyond = self.layouts[self.printed[other]]
                if has_bit(self.hexes[other].barriers, back):
                    continue
                if beyond.colour != FIXED or has_bit(beyond.exits, back):
                    self.across[index * 6 + edge] = other * 6 + back
                    self.beyond[index * 6 + edge] = other
                    self.open_edges[index] |= bit(edge)

    def _number_stops(self) -> None:
        groups: dict[str, int] = {}
        for index, hex_ in enumerate(self.hexes):
            for place in range(hex_.room):
                stop = len(self.stop_hex)
                group = groups.setdefault(hex_.group, stop) if hex_.group else stop
                self.stop_hex = append(self.stop_hex, index)
                self.stop_index = append(self.stop_index, place)
                self.stop_group = append(self.stop_group, group)
            self.first_stop[index + 1] = len(self.stop_hex)

    def _find_upgrades(self) -> None:
        for index, tile in enumerate(self.tiles):
            candidates = [
                self.layouts[number * 6 + rotation]
                for number, other in enumerate(self.tiles[: self.supply_count])
                if _may_follow(other, tile)
                for rotation in range(6)
                if has_bit(other.rotations, rotation)
            ]
            for rotation in range(6 if index < self.supply_count else 1):
                old = self.layouts[index * 6 + rotation]
                promoted = [
                    self.layouts[self.tile_named[name] * 6 + (rotation + turn) % 6]
                    for name, turns in tile.promotions.items()
                    for turn in turns
                ]
                kept = [new for new in candidates if new.keeps_track_of(old)]
                old.upgrades = vec[Layout](kept + promoted)

    def distances_from(self, start: i64) -> vec[i64]:
        """Return the fewest steps to each hex, over any terrain but never off the map."""
        at = {(hex_.row, hex_.column): index for index, hex_ in enumerate(self.hexes)}
        steps = filled(self.hex_count, NOWHERE)
        steps[start] = 0
        queue: list[int] = [start]
        while queue:
            index = queue.pop(0)
            for down, right in self._steps:
                other = at.get((self.hexes[index].row + down, self.hexes[index].column + right))
                if other is not None and steps[other] == NOWHERE:
                    steps[other] = steps[index] + 1
                    queue.append(other)
        return steps

    def stop_name(self, stop: i64) -> str:
        """Name a stop by its hex, and by its number there if the hex has several."""
        hex_ = self.stop_hex[stop]
        first = self.first_stop[hex_]
        name = self.hexes[hex_].name
        return name if self.first_stop[hex_ + 1] - first == 1 else f"{name} city {stop - first}"
