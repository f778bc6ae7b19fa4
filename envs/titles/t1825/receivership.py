"""A major with no director: who runs it, its debt and its leased train."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import MoveList, make, subject_of
from gym18xx.envs.engine.position import BANK, DISCARDS, Position, account, train_holder
from gym18xx.envs.engine.rules import Choice
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import depot_sells
from gym18xx.envs.engine.tables import bit
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1825.parts import COMPANIES, LEASE, LEASE_COST, TRAINS
from gym18xx.envs.titles.t1825.position import Position1825, own


def receiver(pos: Position) -> i64:
    """Return the first player from the priority holder who directs nothing, or that holder."""
    directors: i64 = 0
    for company in range(COMPANIES):
        if pos.president[company] != NOBODY:
            directors |= bit(pos.president[company])
    seat = pos.priority
    for _ in range(pos.players):
        if not directors & bit(seat):
            break
        seat = pos.left_of(seat)
    return seat


def can_spend(pos: Position1825, amount: i64) -> bool:
    return amount <= pos.treasury(pos.operator) or pos.in_receivership(pos.operator)


def spend(pos: Position1825, amount: i64) -> None:
    """Pay from the treasury. What a receiver lacks comes out of this turn's revenue."""
    paid = min(amount, pos.treasury(pos.operator))
    pos.pay(account(pos.operator), BANK, paid)
    pos.debt += amount - paid


def set_lease(pos: Position1825, train: i64) -> None:
    pos.leased = train
    pos.run_keys[pos.operator] = -1


def trains_in_range(pos: Position1825, company: i64) -> i64:
    """Return a bit for each type that counts for an upgrade: a leased train, or else its own."""
    if pos.leased != NOBODY:
        return bit(pos.leased)
    trains: i64 = 0
    for train in range(TRAINS):
        if pos.trains(train_holder(company), train):
            trains |= bit(train)
    return trains


class Lease(Choice):
    def __init__(self, while_building: bool) -> None:
        super().__init__(LEASE, "special_buy")
        self.while_building: Final = while_building

    def offer(self, pos: Position, out: MoveList) -> None:
        if pos.president[pos.operator] == NOBODY:
            for train in range(TRAINS):
                self.propose(pos, out, make(LEASE, train))

    def why_not(self, pos: Position, move: i64) -> str | None:
        pos, train = own(pos), subject_of(move)
        if not pos.in_receivership(pos.operator):
            return "only a company in receivership may lease a train"
        if pos.leased != NOBODY:
            return "a turn has one lease"
        if self.while_building and pos.lays_left == 0:
            return "a train is leased while a lay remains, or just before the run"
        if depot_sells(pos, train) or pos.trains(DISCARDS, train):
            return None
        return "the bank leases only a train that it has on sale"

    def play(self, pos: Position, move: i64) -> None:
        spend(own(pos), LEASE_COST)
        set_lease(own(pos), subject_of(move))

    def describe(self, title: Title, move: i64) -> str:
        return f"lease a {title.train_names[subject_of(move)]}-train for {title.money(LEASE_COST)}"
