"""Income: the privates', the minors' split, and the majors' dividends."""

from mypy_extensions import i64

from gym18xx.envs.engine.moves import AS_RECORDED, price_of, subject_of
from gym18xx.envs.engine.position import BANK, POOL, Position, account, is_player
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.engine.shares import move_marker
from gym18xx.envs.engine.steps.revenue import Dividend, DividendStep, RunStep, RunTrains, withhold
from gym18xx.envs.titles.t1835.parts import FIRST_MAJOR, PR
from gym18xx.envs.titles.t1835.position import Position1835, own


def _pay_player(pos: Position1835, seat: i64, amount: i64) -> None:
    if amount > 0:
        pos.pay(BANK, seat, amount)
        pos.idle = False


def pay_privates(pos: Position1835) -> None:
    for private in range(pos.title.private_count):
        owner = pos.private_owner[private]
        if is_player(owner) and not pos.is_out(owner):
            _pay_player(pos, owner, pos.title.privates[private].revenue)


def _split(pos: Position1835) -> None:
    minor, half = pos.operator, pos.revenue // 2
    pos.last_revenue[minor] = pos.revenue
    _pay_player(pos, pos.president[minor], half)
    pos.pay(BANK, account(minor), half)


def _withhold(pos: Position1835) -> None:
    repaid = min(pos.debt[pos.operator], pos.revenue)
    pos.debt[pos.operator] -= repaid
    # The repayment comes first, so that money which stays in the bank cannot break it.
    pos.pay(account(pos.operator), BANK, repaid)
    withhold(pos)


def _pay_out(pos: Position1835) -> None:
    major = pos.operator
    pos.last_revenue[major] = pos.revenue
    for seat in range(pos.players):
        percent = pos.held(seat, major) - (pos.docked[seat] if major == PR else 0)
        _pay_player(pos, seat, (pos.revenue * percent + 99) // 100)
    pos.pay(BANK, account(major), pos.revenue * pos.held(POOL, major) // 100)
    move_marker(pos, major, pos.title.market.right[pos.cell[major]])


class RunBest(RunTrains):
    def why_not(self, pos: Position, move: i64) -> str | None:
        if subject_of(move) == AS_RECORDED and price_of(move) < best_revenue(pos, pos.operator):
            return f"a company must earn the most that it can, {best_revenue(pos, pos.operator)}"
        return None


class RunStep1835(RunStep):
    def asks(self, pos: Position) -> bool:
        return best_revenue(pos, pos.operator) > 0


class Dividend1835(Dividend):
    def settle(self, pos: Position, pays: bool) -> None:
        if pos.operator < FIRST_MAJOR:
            _split(own(pos))
        elif pays:
            _pay_out(own(pos))
        else:
            _withhold(own(pos))


class DividendStep1835(DividendStep):
    """A minor splits, and a major in debt withholds, unasked."""

    def asks(self, pos: Position) -> bool:
        return pos.operator >= FIRST_MAJOR and pos.revenue > 0 and not own(pos).debt[pos.operator]
