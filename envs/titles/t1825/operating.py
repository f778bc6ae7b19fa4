"""Operating rounds: the turns, the home tokens that come before them, and the game's end."""

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rounds import OperatingRound, call_next_company, pay_privates
from gym18xx.envs.engine.rules import Round, Step
from gym18xx.envs.engine.shares import line_up
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.titles.t1825.building import place_base
from gym18xx.envs.titles.t1825.position import own


class OperatingRound1825(OperatingRound):
    def begin(self, pos: Position) -> None:
        pos.operating_round += 1
        pay_privates(pos)
        line_up(pos)
        for place in range(pos.waiting_count):
            place_base(pos, pos.waiting[place])
        self._begin_turn(pos)

    def _begin_turn(self, pos: Position) -> None:
        pos = own(pos)
        call_next_company(pos)
        pos.crowded = False
        pos.lays_left = 0 if pos.operator == NOBODY else 2
        pos.first_lay = NOWHERE
        if pos.operator != NOBODY:
            place_base(pos, pos.operator)

    def next_decision(self, pos: Position) -> Step | None:
        pos = own(pos)
        # 18xx.games plays on to the next decision before it sees that the game is over.
        while pos.operator != NOBODY and (pos.site_rules or not pos.peaked):
            # Asking twice finds the discards that a receiver's automatic purchase brings on.
            step = self.step_that_asks(pos) or self.step_that_asks(pos)
            if step is not None:
                return None if pos.peaked else step
            self._begin_turn(pos)
        return None

    def end(self, pos: Position) -> Round | None:
        if own(pos).peaked or pos.bank_broken:
            pos.operator = NOBODY
            pos.waiting_count = 0
            pos.finish("stock_market" if own(pos).peaked else "bank")
            return None
        return super().end(pos)
