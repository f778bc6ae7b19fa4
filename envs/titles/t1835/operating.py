"""Operating rounds: who operates, in which order, and what follows."""

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import Round, Step
from gym18xx.envs.engine.shares import next_waiting, sort_waiting
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_home_token
from gym18xx.envs.engine.tables import bit, clear
from gym18xx.envs.titles.t1835 import prussia
from gym18xx.envs.titles.t1835.parts import BY, COMPANIES, FIRST_MAJOR
from gym18xx.envs.titles.t1835.position import NO_PLEDGE, Position1835, own
from gym18xx.envs.titles.t1835.powers import renew_powers
from gym18xx.envs.titles.t1835.revenue import pay_privates


def line_up(pos: Position1835, with_minors: bool) -> None:
    """Make the majors with a marker wait in operating order, behind the working minors."""
    pos.waiting_count = 0
    for company in range(COMPANIES):
        if pos.has_floated(company) and pos.president[company] == NOBODY:
            continue
        working = with_minors and pos.has_floated(company) and company < FIRST_MAJOR
        if pos.is_started(company) or (working and not pos.is_out(pos.president[company])):
            pos.waiting[pos.waiting_count] = company
            pos.waiting_count += 1
    sort_waiting(pos)


def minors_operate(pos: Position1835) -> bool:
    if not pos.rulebook.minors_await_bayern:
        return True
    return pos.has_floated(BY) or pos.sold_percent(BY) >= pos.title.float_percent


class OperatingRound1835(Round):
    def begin(self, pos: Position) -> None:
        pos = own(pos)
        pos.operating_round += 1
        pos.opened = pos.acted = pos.bought = False
        pos.end_turn()
        renew_powers(pos)
        prussia.call_at_round_start(pos)

    def next_decision(self, pos: Position) -> Step | None:
        pos = own(pos)
        while True:
            prussia.settle(pos)
            step = self.step_that_asks(pos)
            if step is not None:
                return step
            if not pos.opened:
                pos.opened = True
                pay_privates(pos)
                line_up(pos, minors_operate(pos))
            elif pos.has_floated(pos.operator):
                pos.operated |= bit(pos.operator)
            self._begin_turn(pos)
            if pos.operator == NOBODY:
                return None

    def _begin_turn(self, pos: Position1835) -> None:
        pos.begin_turn()
        pos.operator = next_waiting(pos)
        pos.tokened = False
        pos.revenue = pos.lays = 0
        pos.first_lay = NOWHERE
        pos.pledge = NO_PLEDGE
        clear(pos.sale_price)
        if pos.operator == NOBODY:
            return
        if not pos.has_floated(pos.operator):
            pos.rulebook.flotation.at_turn(pos)
        elif pos.tokens_used[pos.operator] == 0:
            place_home_token(pos, pos.operator)

    def end(self, pos: Position) -> Round | None:
        pos = own(pos)
        clear(pos.docked)
        if pos.bank_broken:
            pos.finish("bank")
            return None
        if pos.operating_round < pos.operating_rounds:
            return self
        if pos.idle and pos.was_idle:
            pos.finish("stalled")
            return None
        pos.turn += 1
        return pos.rulebook.packet if pos.items_left else pos.rules.stock

    def describe(self, pos: Position) -> str:
        if own(pos).items_left:
            return f"short operating round {pos.turn}"
        return f"operating round {pos.turn}.{pos.operating_round}"
