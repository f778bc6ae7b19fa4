"""Operating rounds: who operates, in which order, and what follows."""

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rounds import call_next_company
from gym18xx.envs.engine.rules import Round, Step
from gym18xx.envs.engine.shares import line_up
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_home_token
from gym18xx.envs.engine.tables import bit, clear
from gym18xx.envs.titles.t1835 import prussia
from gym18xx.envs.titles.t1835.position import NO_PLEDGE, Position1835, own
from gym18xx.envs.titles.t1835.powers import renew_powers
from gym18xx.envs.titles.t1835.revenue import pay_privates


class OperatingRound1835(Round):
    def begin(self, pos: Position) -> None:
        pos = own(pos)
        pos.operating_round += 1
        pos.opened = pos.acted = pos.bought = False
        pos.end_turn()
        renew_powers(pos)
        prussia.call_at_round_start(pos)

    def step_that_asks(self, pos: Position) -> Step | None:
        prussia.settle(own(pos))
        return super().step_that_asks(pos)

    def next_turn(self, pos: Position) -> bool:
        pos = own(pos)
        if not pos.opened:
            pos.opened = True
            pay_privates(pos)
            line_up(pos)
        elif pos.has_floated(pos.operator):
            pos.operated |= bit(pos.operator)
        self._begin_turn(pos)
        return pos.operator != NOBODY

    def _begin_turn(self, pos: Position1835) -> None:
        call_next_company(pos)
        pos.lays = 0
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
