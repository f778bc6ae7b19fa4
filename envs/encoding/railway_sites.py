"""What each lay and token on offer would change."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.encoding.base import Block, Draft, each
from gym18xx.envs.encoding.earnings import (
    Earnings,
    reached_slots,
    reached_value,
    revenue_of,
    with_a_train,
)
from gym18xx.envs.encoding.extension import NO_SITE, Extension, SiteWriter
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.board import EDGES, NOWHERE, Layout, opposite
from gym18xx.envs.engine.distances import FAR, distances_of
from gym18xx.envs.engine.moves import subject_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.reach import Reach
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import Token, place_token
from gym18xx.envs.engine.steps.track import Lay, laid_by, lay_cost, lay_tile
from gym18xx.envs.engine.tables import bit, count_bits, fill, filled, has_bit

COLUMNS: Final = [
    *[("more revenue", 40), ("more reached", 60), ("more slots", 1), ("more value", 20)],
    *[("cost", 100), ("prospect", 300), ("all prospects", 1_500), ("for the seat", 100)],
    *each("exit", [str(edge) for edge in range(EDGES)]),
    ("most revenue", 1),
]
_REVENUE: Final = 1
_REACHED: Final = 2
_SLOTS: Final = 3
_VALUE: Final = 4
_COST: Final = 5
PROSPECT: Final = 6
_PROSPECTS: Final = 7
_FOR_SEAT: Final = 8
_EXITS: Final = 9
_UNKNOWN: Final[i64] = -1
# By distance in half tiles: the tenths of its final value that a stop counts for.
_NEARNESS: Final = vec[i64]([1000 * 4**n // 5**n // 100 for n in range(int(FAR))] + [0])


def _live_track(layout: Layout, live: i64, colour: i64) -> i64:
    """Return a number that is equal for layouts which can carry the same routes."""
    if len(layout.stops) > 1 or (len(layout.stops) == 1 and layout.stops[0].toll):
        return -1 - layout.number
    mark: i64 = 0
    for edge in range(EDGES):
        joined = layout.onward[edge] & live if has_bit(live, edge) else i64(0)
        mark = mark << EDGES - 1 - edge | joined >> edge + 1
    for stop in layout.stops:
        mark = ((mark * 64 + (stop.exits & live)) * 8 + stop.slots) * 8 + stop.kind + 1
        mark = mark * 512 + stop.revenue[colour] + (1 << 40)
    return mark


def _value_of(layout: Layout, colour: i64) -> i64:
    total: i64 = 0
    for stop in layout.stops:
        total += stop.revenue[colour]
    return total


def _slots_of(layout: Layout) -> i64:
    total: i64 = 0
    for stop in layout.stops:
        total += stop.slots
    return total


def _edge_over_rivals(pos: Position, company: i64) -> i64:
    """Return how many tenths of a company the seat to act holds, less its rivals' mean."""
    own = pos.held(pos.to_act, company)
    rivals = -own
    for seat in range(pos.players):
        rivals += pos.held(seat, company)
    return (own - rivals // (pos.players - 1)) // 10


class RailwaySites:
    """One game's trials of lays. They hold through the three actions of a lay."""

    def __init__(self, pos: Position, block: Block, earnings: Earnings) -> None:
        self.writer: Final = SiteWriter(block)
        self.earnings: Final = earnings
        self.distances: Final = distances_of(pos.board)
        self._reach: Final = Reach(pos.board)
        self._trials: Final[dict[int, tuple[int, int, int]]] = {}
        self._best: Final = filled(pos.board.hex_count * EDGES)  # prospects, by the side left by
        self._all: Final = filled(pos.board.hex_count * EDGES)
        self._changes: i64 = _UNKNOWN
        self._company: i64 = NOBODY
        self._fleet: i64 = _UNKNOWN

    def observe(self, encoding: Extension, pos: Position, draft: Draft, out: Writer) -> None:
        company = pos.operator if pos.homeless == NOBODY else pos.homeless
        legal = pos.legal()
        for index in range(legal.count if company != NOBODY else i64(0)):
            move = legal.items[index]
            site = encoding.next_site(move, draft)
            if site == NO_SITE:
                continue
            self._take_up(company)
            fill(self.writer.facts, 0)
            choice = pos.step.choice_for(move)
            if isinstance(choice, Lay):
                self._lay(pos, subject_of(move), laid_by(pos, move))
            elif isinstance(choice, Token):
                self._token(pos, subject_of(move))
            self.writer.add(site)
        self.writer.write(out)

    def _take_up(self, company: i64) -> None:
        changes, fleet = self.earnings.changes, self.earnings.keys[company]
        if changes != self._changes or company != self._company or fleet != self._fleet:
            self._changes, self._company, self._fleet = changes, company, fleet
            self._trials.clear()
            fill(self._best, _UNKNOWN)

    def _trial(self, pos: Position) -> Position:
        company = self._company
        return pos.copy() if self.earnings.has_trains(company) else with_a_train(pos, company)

    def _gains(self, trial: Position) -> tuple[int, int, int]:
        company, before, reach = self._company, self.earnings, self._reach
        reach.survey(trial, company)
        revenue = revenue_of(trial, company) if reach.has_route else i64(0)
        return (
            revenue - before.revenue[company],
            reached_value(trial, reach) - before.value[company],
            reached_slots(trial, reach) - before.slots[company],
        )

    def _lay(self, pos: Position, hex_: i64, new: Layout) -> None:
        facts, old, colour = self.writer.facts, pos.layout(hex_), pos.phase.colour
        live: i64 = 0
        for edge in range(EDGES):
            beyond = pos.board.beyond[hex_ * EDGES + edge]
            if beyond != NOWHERE and has_bit(pos.layout(beyond).exits, opposite(edge)):
                live |= bit(edge)
            facts[_EXITS + edge] = i64(has_bit(new.exits & ~old.exits, edge))
        track = _live_track(new, live, colour)
        if track != _live_track(old, live, colour):
            key = int(track * 256 + hex_)
            if key not in self._trials:
                trial = self._trial(pos)
                lay_tile(trial, hex_, new)
                if trial.homeless == self._company:  # its token is lifted, and takes the best city
                    for stop in range(pos.board.first_stop[hex_], pos.board.first_stop[hex_ + 1]):
                        place_token(trial, self._company, stop)
                self._trials[key] = self._gains(trial)
            facts[_REVENUE], facts[_REACHED], facts[_SLOTS] = self._trials[key]
        facts[0], facts[_COST] = hex_, lay_cost(pos, hex_)
        facts[_VALUE] = more = _value_of(new, colour) - _value_of(old, colour)
        # A richer or a roomier city also serves the other companies that run there.
        more += 10 * (_slots_of(new) - _slots_of(old)) if old.exits else i64(0)
        for other in range(pos.title.company_count if more else i64(0)):
            if other != self._company and self.earnings.reaches[other].touched[hex_] & old.exits:
                facts[_FOR_SEAT] += more * _edge_over_rivals(pos, other)
        self._prospects(pos, hex_, new, self._ends(hex_, old, new) & ~live)

    def _ends(self, hex_: i64, old: Layout, new: Layout) -> i64:
        """Return the new exits that the company's track would lead to."""
        touched, ends = self.earnings.reaches[self._company].touched[hex_], i64(0)
        for edge in range(EDGES):
            stop = new.stop_at[edge]
            joined = new.onward[edge] | (i64(0) if stop == NOWHERE else new.stops[stop].exits)
            if joined & touched & ~bit(edge) or (stop != NOWHERE and has_bit(touched, edge)):
                ends |= bit(edge)
        return ends & ~old.exits

    def _prospects(self, pos: Position, hex_: i64, new: Layout, ends: i64) -> None:
        facts = self.writer.facts
        for edge in range(EDGES):
            side = hex_ * EDGES + edge
            if has_bit(ends, edge) and pos.board.across[side] != NOWHERE:
                if self._best[side] == _UNKNOWN:
                    self._look_out(pos, side)
                facts[PROSPECT] = max(facts[PROSPECT], self._best[side])
                facts[_PROSPECTS] += self._all[side]

    def _look_out(self, pos: Position, side: i64) -> None:
        """Weigh the stops not yet reached by their worth and their distance from a side."""
        distances, entry = self.distances, pos.board.across[side]
        reached, count = self.earnings.reaches[self._company].reached, len(distances.targets)
        best: i64 = 0
        total: i64 = 0
        for target in range(count):
            stop = distances.targets[target]
            if not reached[stop]:
                worth = (
                    distances.final_value[stop]
                    * _NEARNESS[distances.distance[entry * count + target]]
                )
                best, total = max(best, worth), total + worth
        # A tile that is already there must be upgraded before track can go on.
        share = i64(1) if pos.is_unbuilt(entry // EDGES) else i64(2)
        self._best[side], self._all[side] = best // share, total // share

    def _token(self, pos: Position, stop: i64) -> None:
        facts, company, details = self.writer.facts, self._company, pos.stop(stop)
        trial = self._trial(pos)
        place_token(trial, company, stop)
        facts[_REVENUE], facts[_REACHED], facts[_SLOTS] = self._gains(trial)
        facts[0], facts[_VALUE] = pos.board.stop_hex[stop], details.revenue[pos.phase.colour]
        facts[PROSPECT] = 10 * self.distances.final_value[stop]
        for edge in range(EDGES):
            facts[_EXITS + edge] = i64(has_bit(details.exits, edge))
        if count_bits(trial.tokens[stop]) < details.slots:
            return
        for other in range(pos.title.company_count):
            is_blocked = not trial.may_pass_through(other, stop)
            if is_blocked and self.earnings.reaches[other].reached[stop]:
                self._reach.survey(trial, other)
                lost = self.earnings.value[other] - reached_value(trial, self._reach)
                facts[_PROSPECTS] += 5 * lost
                facts[_FOR_SEAT] -= lost * _edge_over_rivals(pos, other) // 4
