"""Whether a company could use a lay's new track, which the semi-restrictive rule asks."""

from __future__ import annotations

from mypy_extensions import i64

from gym18xx.envs.engine.board import EDGES, NOWHERE, Layout, opposite
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.reach import Reach
from gym18xx.envs.engine.tables import has_bit


def adds_usable_track(pos: Position, hex_: i64, new: Layout) -> bool:
    """Judge a lay that already touches the company's reach."""
    old = pos.layout(hex_)
    if old.exits == 0:
        return True
    if len(new.stops):
        colour = pos.phase.colour
        is_richer = (
            not len(old.stops) or new.stops[0].revenue[colour] != old.stops[0].revenue[colour]
        )
        return is_richer or new.exits != old.exits
    probe = pos.entries
    if probe is None:
        probe = pos.entries = Reach(pos.board, True)
    if probe.company != pos.operator or probe.map_version != pos.map_version:
        probe.bound_entries(pos, pos.operator)
    if _takes_new_path(probe, hex_, old, new):
        return True
    if probe.has_all_entries or not _may_enter_new_path(pos, probe, hex_, old, new):
        return False
    probe.find_all_entries(pos)
    return _takes_new_path(probe, hex_, old, new)


def _takes_new_path(probe: Reach, hex_: i64, old: Layout, new: Layout) -> bool:
    """Up to its first new path a trace runs on old track, so the old map tells where it gets."""
    for edge in range(EDGES):
        if new.onward[edge] & ~old.onward[edge] & probe.entries[hex_ * EDGES + edge]:
            return True
    return False


def _may_enter_new_path(pos: Position, probe: Reach, hex_: i64, old: Layout, new: Layout) -> bool:
    for edge in range(EDGES):
        beyond = pos.board.beyond[hex_ * EDGES + edge]
        is_new = new.onward[edge] & ~old.onward[edge] != 0
        if is_new and beyond != NOWHERE and has_bit(probe.may_leave[beyond], opposite(edge)):
            return True
    return False
