"""Running the trains, and paying or withholding what they earn."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import (
    BEST,
    DIVIDEND,
    PAY,
    RUN,
    WITHHOLD,
    MoveList,
    make,
    price_of,
    subject_of,
)
from gym18xx.envs.engine.position import BANK, POOL, Position, account
from gym18xx.envs.engine.reach import has_route
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.engine.rules import Choice, Step
from gym18xx.envs.engine.shares import move_marker
from gym18xx.envs.engine.title import Title


class RunTrains(Choice):
    def __init__(self) -> None:
        super().__init__(RUN, "run_routes")

    def play(self, pos: Position, move: i64) -> None:
        best = subject_of(move) == BEST
        pos.revenue = best_revenue(pos, pos.operator) if best else price_of(move)
        pos.end_step()

    def describe(self, title: Title, move: i64) -> str:
        if subject_of(move) == BEST:
            return "run the best routes"
        return f"run routes for {title.money(price_of(move))}"


class RunStep(Step):
    def __init__(self, run: RunTrains) -> None:
        super().__init__("run", [run])

    def asks(self, pos: Position) -> bool:
        return pos.train_total(pos.operator) > 0 and has_route(pos, pos.operator)


def withhold(pos: Position) -> None:
    company = pos.operator
    pos.last_revenue[company] = pos.revenue
    pos.pay(BANK, account(company), pos.revenue)
    move_marker(pos, company, pos.title.market.left[pos.cell[company]])


def pay_out(pos: Position) -> None:
    company = pos.operator
    pos.last_revenue[company] = pos.revenue
    for seat in range(pos.players):
        pos.pay(BANK, seat, pos.revenue * pos.held(seat, company) // 100)
    pos.pay(BANK, account(company), pos.revenue * pos.held(POOL, company) // 100)
    move_marker(pos, company, pos.title.market.right[pos.cell[company]])


class Dividend(Choice):
    def __init__(self) -> None:
        super().__init__(DIVIDEND, "dividend")

    def offer(self, pos: Position, out: MoveList) -> None:
        out.add(make(DIVIDEND, PAY))
        out.add(make(DIVIDEND, WITHHOLD))

    def settle(self, pos: Position, pays: bool) -> None:
        if pays:
            pay_out(pos)
        else:
            withhold(pos)

    def play(self, pos: Position, move: i64) -> None:
        self.settle(pos, subject_of(move) == PAY)
        pos.end_step()

    def describe(self, title: Title, move: i64) -> str:
        return "pay out" if subject_of(move) == PAY else "withhold"


class DividendStep(Step):
    def __init__(self, dividend: Dividend) -> None:
        super().__init__("dividend", [dividend])
        self.dividend: Final = dividend

    def asks(self, pos: Position) -> bool:
        return pos.revenue > 0

    def skip(self, pos: Position) -> None:
        self.dividend.settle(pos, False)
