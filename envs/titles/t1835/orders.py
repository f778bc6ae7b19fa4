"""The openings that change who buys when: snake, clemens, thompson and forced_pass."""

from collections.abc import Callable
from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import Round
from gym18xx.envs.engine.tables import bit, clear, has_bit
from gym18xx.envs.titles.t1835.flotation import Release
from gym18xx.envs.titles.t1835.packet import PacketSale, top_row, unsold_in
from gym18xx.envs.titles.t1835.parts import BY, COMPANIES, FIRST_MAJOR, PR, SX
from gym18xx.envs.titles.t1835.position import Position1835, own

MIDDLE_GROUP: Final = 3


class ReversingLaps(PacketSale):
    """In the first stock round, some laps of the table run backwards. The first lap is 0."""

    def __init__(self, runs_backwards: Callable[[int], bool], any_item: bool = False) -> None:
        super().__init__(any_item)
        self.runs_backwards: Final = runs_backwards

    def counts_turns(self, pos: Position1835) -> bool:
        return pos.turn == 1 and not pos.is_operating()

    def begin_turn(self, pos: Position1835, seat: i64) -> None:
        if pos.turn == 1:
            seat = pos.turns_begun % pos.players
            if self.runs_backwards(pos.turns_begun // pos.players):
                seat = pos.players - 1 - seat
        super().begin_turn(pos, seat)


class TwoThreeTwo(Release):
    """After BY and SX, any three majors are sold, and then the last two."""

    def is_on_sale(self, pos: Position1835, major: i64) -> bool:
        if major == BY or major == SX:
            return True
        if pos.sold_percent(BY) < 100 or pos.sold_percent(SX) < 100:
            return False
        started: i64 = 0
        sold_out: i64 = 0
        for other in range(FIRST_MAJOR, COMPANIES):
            if other != BY and other != SX and other != PR:
                started += 1 if pos.sold_percent(other) > 0 else 0
                sold_out += 1 if pos.sold_percent(other) == 100 else 0
        if major == PR:
            return started > 0
        return pos.sold_percent(major) > 0 or started < MIDDLE_GROUP or sold_out >= MIDDLE_GROUP


class ForcedPass(PacketSale):
    """A required pass is a turn that is skipped, and that does not count as passing."""

    def second_row(self, pos: Position1835, top: i64) -> i64:
        return top_row(pos, top + 1)

    def before_purchase(self, pos: Position1835, item: i64) -> None:
        if not has_bit(unsold_in(pos, pos.parts.rows[top_row(pos)]), item):
            pos.owes_pass |= bit(pos.seat)

    def begin_turn(self, pos: Position1835, seat: i64) -> None:
        while self._sits_out(pos, seat):
            seat = pos.left_of(seat)
        super().begin_turn(pos, seat)

    def _sits_out(self, pos: Position1835, seat: i64) -> bool:
        pos.turns_had[seat] += 1
        required = has_bit(pos.owes_pass, seat) or pos.turns_had[seat] == seat + 2
        pos.owes_pass &= ~bit(seat)
        if required and pos.credits[seat] > 0:
            pos.credits[seat] -= 1
            return False
        return required

    def note_pass(self, pos: Position1835) -> None:
        super().note_pass(pos)
        pos.credits[pos.seat] += 1

    def end(self, pos: Position) -> Round | None:
        pos = own(pos)
        if pos.items_left == 0:
            others = [seat for seat in range(pos.players) if seat != pos.seat]
            order, pos.chance = pos.chance.shuffle(others)
            pos.reseat([*order, pos.seat])
            pos.priority = order[0]
            pos.owes_pass = 0
            clear(pos.credits)
        return super().end(pos)
