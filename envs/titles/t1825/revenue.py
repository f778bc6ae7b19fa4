"""Running the trains, and the dividend with its moves along the market."""

from mypy_extensions import i64

from gym18xx.envs.engine.moves import BEST, price_of, subject_of
from gym18xx.envs.engine.position import BANK, Position, account, train_holder
from gym18xx.envs.engine.reach import has_route
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.engine.rules import Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.revenue import Dividend, DividendStep, RunTrains
from gym18xx.envs.titles.t1825.holdings import release_after
from gym18xx.envs.titles.t1825.parts import HALT_TILE, TANK
from gym18xx.envs.titles.t1825.position import Position1825, own
from gym18xx.envs.titles.t1825.receivership import Lease, set_lease
from gym18xx.envs.titles.t1825.survey import survey_of


def can_run(pos: Position1825, company: i64) -> bool:
    """Say whether a company that is not moribund has a route. Only the 4T stops at the halt."""
    if pos.is_moribund(company) or not has_route(pos, company):
        return False
    no_halt = pos.supply[HALT_TILE] == pos.board.tiles[HALT_TILE].count
    if no_halt or pos.site_rules or pos.trains(train_holder(company), TANK):
        return True
    return survey_of(pos, company).joins_stations


def cells_moved(payout: i64, price: i64) -> i64:
    """Return how far a payout moves a price to the right."""
    if payout == 0:
        return -1
    return 0 if 2 * payout <= price else max(1, min(payout // price, 4))


class Run(RunTrains):
    def why_not(self, pos: Position, move: i64) -> str | None:
        is_short = subject_of(move) != BEST and price_of(move) < own(pos).debt
        if is_short and price_of(move) < best_revenue(pos, pos.operator):
            return "a receiver's run must cover its debt, or else be its best"
        return None


class RunStep(Step):
    def __init__(self) -> None:
        super().__init__("run", [Run(), Lease(False)])

    def asks(self, pos: Position) -> bool:
        pos, company = own(pos), pos.operator
        has_train = pos.train_total(company) > 0 or pos.in_receivership(company)
        return has_train and can_run(pos, company)


def settle(pos: Position1825, pays: bool) -> None:
    """Pay out or withhold, and move the price. It may close the company, or end the game."""
    company, revenue = pos.operator, max(pos.revenue - pos.debt, 0)
    pos.last_revenue[company] = pos.revenue
    pos.debt = 0
    if pos.leased != NOBODY:
        set_lease(pos, NOBODY)
    if pays:
        for seat in range(pos.players):
            pos.pay(BANK, seat, revenue * pos.held(seat, company) // 100)
    else:
        pos.pay(BANK, account(company), revenue)
    pos.check_bank()
    top = len(pos.title.market.price) - 1
    cells = cells_moved(revenue if pays else 0, pos.price(company))
    pos.cell[company] = min(pos.cell[company] + cells, top)
    if cells > 0 and pos.cell[company] == top:
        pos.peaked = True
    if pos.cell[company] == 0:
        pos.close(company)
        release_after(pos, company)


class Dividend1825(Dividend):
    def settle(self, pos: Position, pays: bool) -> None:
        settle(own(pos), pays)


class DividendStep1825(DividendStep):
    def asks(self, pos: Position) -> bool:
        return pos.revenue > 0 and pos.president[pos.operator] != NOBODY
