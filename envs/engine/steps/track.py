"""Laying and upgrading tiles."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import Layout
from gym18xx.envs.engine.entries import adds_usable_track
from gym18xx.envs.engine.moves import LAY_TILE, MoveList, detail_of, make, rotation_of, subject_of
from gym18xx.envs.engine.position import BANK, Position, account, is_player
from gym18xx.envs.engine.reach import has_route, reach_of
from gym18xx.envs.engine.rules import Choice
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit
from gym18xx.envs.engine.title import Title

BLOCKED: Final = "a private blocks the hex while a player owns it"
NOT_CONNECTED: Final = "the new tile must touch track that the company reaches, or hold its token"


def laid_by(pos: Position, move: i64) -> Layout:
    return pos.board.layouts[detail_of(move) * 6 + rotation_of(move)]


def terrain_cost(pos: Position, hex_: i64) -> i64:
    return pos.board.cost_over[pos.laid[hex_]]


def lay_cost(pos: Position, hex_: i64) -> i64:
    """Return what the operating company pays for a tile there."""
    cost, private = terrain_cost(pos, hex_), pos.title.freed_by[hex_]
    is_freed = private != NOBODY and pos.private_owner[private] == account(pos.operator)
    return i64(0) if is_freed and pos.is_unbuilt(hex_) else cost


def is_blocked(pos: Position, hex_: i64) -> bool:
    private = pos.title.blocked_by[hex_]
    return private != NOBODY and is_player(pos.private_owner[private])


def why_not_build_on(pos: Position, hex_: i64) -> str | None:
    if is_blocked(pos, hex_):
        return BLOCKED
    if lay_cost(pos, hex_) > pos.treasury(pos.operator):
        return "the treasury cannot pay for the terrain"
    return None


def why_not_upgrade(pos: Position, hex_: i64, new: Layout) -> str | None:
    """Judge one of the hex's `upgrades`."""
    return (
        "only a private's power lays that tile" if new.by_private else why_not_fit(pos, hex_, new)
    )


def why_not_fit(pos: Position, hex_: i64, new: Layout) -> str | None:
    if new.colour > pos.phase.colour:
        return "the phase does not allow tiles of that colour yet"
    if pos.supply[new.tile] == 0:
        return "no copy of that tile is left"
    if new.exits & ~pos.board.open_edges[hex_]:
        return "track may not run off the map, over a barrier or into a blank fixed side"
    return None


def lay_tile(pos: Position, hex_: i64, new: Layout) -> None:
    """Put a tile on the map. Tokens and reserved slots follow their city."""
    old = pos.layout(hex_)
    if not pos.is_unbuilt(hex_):
        pos.supply[old.tile] += 1
    pos.supply[new.tile] -= 1
    pos.laid[hex_] = new.number
    pos.map_version += 1
    if len(old.stops) < 2:
        return
    first = pos.board.first_stop[hex_]
    tokens = pos.tokens[first : first + len(old.stops)]
    for index in range(len(tokens)):
        pos.tokens[first + index] = 0
    for index in range(len(tokens)):
        pos.tokens[first + new.successor(index, old)] |= tokens[index]
    for company in range(pos.title.company_count):
        index = pos.home_stop[company] - first
        if 0 <= index < len(tokens):
            pos.home_stop[company] = first + new.successor(index, old)
        if not old.exits and pos.has_token_in(company, hex_):
            _lift_home_token(pos, company, hex_)


def _lift_home_token(pos: Position, company: i64, hex_: i64) -> None:
    """Without track the hex's cities were alike, so the token's city is chosen now."""
    # 18xx.games looks for the layer's route before it lifts the token, and never forgets one.
    if company == pos.operator and has_route(pos, company):
        pos.credited_route |= bit(company)
    for stop in range(pos.board.first_stop[hex_], pos.board.first_stop[hex_ + 1]):
        pos.tokens[stop] &= ~bit(company)
    pos.tokens_used[company] -= 1
    pos.map_version += 1
    pos.homeless = company


class Lay(Choice):
    """What every lay has in common. `touched` gives the edges that make a connection."""

    def __init__(self, kind: i64) -> None:
        super().__init__(kind, "lay_tile")

    def why_not_on(self, pos: Position, hex_: i64) -> str | None:
        return why_not_build_on(pos, hex_)

    def why_not_tile(self, pos: Position, hex_: i64, new: Layout) -> str | None:
        return why_not_upgrade(pos, hex_, new)

    def cost(self, pos: Position, hex_: i64, new: Layout) -> i64:
        return lay_cost(pos, hex_)

    def offer_on(self, pos: Position, out: MoveList, hex_: i64, touched: i64) -> None:
        old = pos.layout(hex_)
        if old.colour < pos.phase.colour and self.why_not_on(pos, hex_) is None:
            for new in old.upgrades:
                if new.exits & touched and self.why_not_tile(pos, hex_, new) is None:
                    out.add(make(self.kind, hex_, new.tile, new.rotation))

    def why_not_lay(self, pos: Position, move: i64, touched: i64) -> str | None:
        hex_, new = subject_of(move), laid_by(pos, move)
        if not any(upgrade is new for upgrade in pos.layout(hex_).upgrades):
            return "the tile must be of the next colour, and keep the hex's label, stops and track"
        reason = self.why_not_on(pos, hex_) or self.why_not_tile(pos, hex_, new)
        return reason or (None if new.exits & touched else NOT_CONNECTED)

    def play(self, pos: Position, move: i64) -> None:
        hex_, new = subject_of(move), laid_by(pos, move)
        pos.pay(account(pos.operator), BANK, self.cost(pos, hex_, new))
        lay_tile(pos, hex_, new)

    def describe(self, title: Title, move: i64) -> str:
        tile, hex_ = title.board.tiles[detail_of(move)], title.board.hexes[subject_of(move)]
        return f"lay tile {tile.name} on {hex_.name} at rotation {rotation_of(move)}"


class LayTile(Lay):
    def __init__(self) -> None:
        super().__init__(LAY_TILE)

    def why_not_tile(self, pos: Position, hex_: i64, new: Layout) -> str | None:
        reason = why_not_upgrade(pos, hex_, new)
        if reason is None and not pos.title.is_permissive and not adds_usable_track(pos, hex_, new):
            return "an upgrade must add track that the company reaches, or change a city's revenue"
        return reason

    def offer(self, pos: Position, out: MoveList) -> None:
        if pos.tiled:
            return
        touched = reach_of(pos, pos.operator).touched
        for hex_ in range(pos.board.hex_count):
            if touched[hex_]:
                self.offer_on(pos, out, hex_, touched[hex_])

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.tiled:
            return "a company lays one tile in a turn"
        return self.why_not_lay(pos, move, reach_of(pos, pos.operator).touched[subject_of(move)])

    def play(self, pos: Position, move: i64) -> None:
        super().play(pos, move)
        self.after_lay(pos, subject_of(move))

    def after_lay(self, pos: Position, hex_: i64) -> None:
        pos.rules.after_own_lay(pos)
