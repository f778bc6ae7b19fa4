"""Stock rounds and operating rounds: whose turn it is, and what happens between turns."""

from mypy_extensions import i64

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.position import ANY_COMPANY, BANK, CLOSED, POOL, UNSOLD, Position
from gym18xx.envs.engine.rules import Round, Step
from gym18xx.envs.engine.shares import line_up, move_marker, next_waiting
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_home_token
from gym18xx.envs.engine.tables import clear


def pay_privates(pos: Position) -> None:
    for private in range(pos.title.private_count):
        owner = pos.private_owner[private]
        if owner != BANK and owner != CLOSED:
            pos.pay(BANK, owner, pos.private_revenue(private))


def call_next_company(pos: Position) -> None:
    pos.begin_turn()
    pos.operator = next_waiting(pos)
    pos.tokened = False
    pos.revenue = 0


class StockRound(Round):
    def begin(self, pos: Position) -> None:
        pos.passes = 0
        pos.operating_round = 0
        clear(pos.sold)
        for hook in pos.rules.hooks:
            hook.on_stock_round(pos)
        self.begin_turn(pos, pos.priority)

    def begin_turn(self, pos: Position, seat: i64) -> None:
        pos.begin_turn()
        pos.seat = seat
        pos.acted = pos.bought = False
        pos.may_buy_more = ANY_COMPANY

    def next_decision(self, pos: Position) -> Step | None:
        while pos.passes < pos.players:
            step = self.step_that_asks(pos)
            if step is not None:
                return step
            pos.passes = 0 if pos.acted else pos.passes + 1
            self.begin_turn(pos, pos.left_of(pos.seat))
        return None

    def is_sold_out(self, pos: Position, company: i64) -> bool:
        return pos.held(UNSOLD, company) + pos.held(POOL, company) == 0

    def raise_sold_out(self, pos: Position) -> None:
        line_up(pos)
        company = next_waiting(pos)
        while company != NOBODY:
            if self.is_sold_out(pos, company):
                move_marker(pos, company, pos.title.market.up[pos.cell[company]])
            company = next_waiting(pos)

    def end(self, pos: Position) -> Round | None:
        self.raise_sold_out(pos)
        if pos.turn >= pos.title.last_turn:
            pos.finish("turn_limit")
            return None
        # A full lap of passes ends left of the last player to act, or where the round began.
        pos.priority = pos.seat
        pos.operating_rounds = pos.phase.operating_rounds
        return pos.rules.operating

    def describe(self, pos: Position) -> str:
        return f"stock round {pos.turn}"


class OperatingRound(Round):
    def begin(self, pos: Position) -> None:
        pos.operating_round += 1
        pay_privates(pos)
        line_up(pos)
        for place in range(pos.waiting_count if pos.title.home_tokens_first else i64(0)):
            company = pos.waiting[place]
            if pos.tokens_used[company] == 0 and pos.home_stop[company] != NOWHERE:
                place_home_token(pos, company)
        self._begin_turn(pos)

    def _begin_turn(self, pos: Position) -> None:
        call_next_company(pos)
        if pos.operator != NOBODY:
            for hook in pos.rules.hooks:
                hook.on_operating_turn(pos)
            if pos.tokens_used[pos.operator] == 0:
                place_home_token(pos, pos.operator)

    def next_decision(self, pos: Position) -> Step | None:
        while pos.operator != NOBODY:
            step = self.step_that_asks(pos)
            if step is not None:
                return step
            self._begin_turn(pos)
        return None

    def end(self, pos: Position) -> Round | None:
        for hook in pos.rules.hooks:
            hook.on_operating_round_end(pos)
        if pos.operating_round < pos.operating_rounds:
            return self
        if pos.bank_broken:
            pos.finish("bank")
            return None
        for hook in pos.rules.hooks:
            hook.on_lull(pos)
        pos.turn += 1
        return pos.rules.stock

    def describe(self, pos: Position) -> str:
        return f"operating round {pos.turn}.{pos.operating_round}"
