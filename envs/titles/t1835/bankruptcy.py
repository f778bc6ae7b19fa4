"""A president's bankruptcy, after which the game goes on."""

from mypy_extensions import i64

from gym18xx.envs.engine.position import BANK, CLOSED, DEPOT, DISCARDS, POOL, Position, account
from gym18xx.envs.engine.shares import largest_other_holding, sort_waiting
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.emergency import GoBankrupt
from gym18xx.envs.engine.steps.trains import cheapest_train
from gym18xx.envs.engine.tables import bit, count_bits
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1835.certificates import largest_holder, update_presidency
from gym18xx.envs.titles.t1835.parts import COMPANIES, FIRST_MAJOR, SIZES
from gym18xx.envs.titles.t1835.position import NO_PLEDGE, Position1835, own
from gym18xx.envs.titles.t1835.sales import drop_once, most_sellable
from gym18xx.envs.titles.t1835.trains import acquire, can_finance, must_buy_train


class Bankruptcy(GoBankrupt):
    def why_not(self, pos: Position, move: i64) -> str | None:
        pos = own(pos)
        if not must_buy_train(pos):
            return "the company does not have to buy a train"
        if pos.pledge != NO_PLEDGE or can_finance(pos, cheapest_train(pos)):
            return "the company can pay for a train, with its president's help if need be"
        return None

    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        seat = pos.president[pos.operator]
        pos.out |= bit(seat)
        pos.priority = pos.first_in_play(pos.priority)
        for major in range(FIRST_MAJOR, COMPANIES):
            _give_up(pos, seat, major)
        pos.pay(seat, account(pos.operator), pos.cash[seat])
        for details in pos.parts.items:
            owned = details.private != NOBODY and pos.private_owner[details.private] == seat
            if owned and details.exchanged == 0:
                pos.private_owner[details.private] = CLOSED
        sort_waiting(pos)
        _buy_on_credit(pos)
        pos.end_step()
        if count_bits(pos.out) == pos.players - 1:
            pos.finish("bankrupt")


def _give_up(pos: Position1835, seat: i64, major: i64) -> None:
    """Sell all that is legal, and put the rest in the pool unpaid."""
    sold = most_sellable(pos, seat, major)
    if sold:
        drop_once(pos, major)
        pos.pay(BANK, seat, sold * pos.sale_price[major] // SHARE)
    overtaken = pos.held(seat, major) - sold < largest_other_holding(pos, seat, major)
    for size in range(SIZES):
        for _ in range(pos.count(seat, major, size)):
            pos.hand_over(major, size, seat, POOL)
    if pos.president[major] == seat:
        pos.president[major] = largest_holder(pos, major, seat if overtaken else pos.priority)
        update_presidency(pos, major)


def _buy_on_credit(pos: Position1835) -> None:
    train = cheapest_train(pos)
    price = pos.title.trains[train].price
    loan = price - pos.treasury(pos.operator)
    pos.debt[pos.operator] += loan
    pos.pay(BANK, account(pos.operator), loan)
    acquire(pos, train, DISCARDS if pos.trains(DISCARDS, train) else DEPOT, price)
