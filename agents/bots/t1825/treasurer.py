"""The heuristic as a director, at the treasury: dividends and trains."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.t1825.fleets import TWOS, fleet_of, one, revenue_with
from gym18xx.agents.bots.t1825.outlook import Outlook, is_leading
from gym18xx.envs.engine.moves import (
    BUY_TRAIN,
    DIVIDEND,
    NO_MOVE,
    PASS,
    PAY,
    WITHHOLD,
    at_price,
    detail_of,
    kind_of,
    make,
    price_of,
    subject_of,
    top_price_of,
)
from gym18xx.envs.engine.position import DISCARDS, company_of_holder
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import cheapest_price, has_room, next_train
from gym18xx.envs.titles.t1825.parts import FIVE, LEASE, LEASE_COST, TWO
from gym18xx.envs.titles.t1825.position import Position1825
from gym18xx.envs.titles.t1825.revenue import cells_moved, settle


class Treasurer:
    def __init__(self, weights: dict[str, Any], outlook: Outlook) -> None:
        self.payback: Final = float(weights["payback"])
        self.rescue: Final = float(weights["rescue"])
        self.warning: Final[i64] = weights["warning"]
        self.most_twos: Final[i64] = weights["most_twos"]
        self.reserve: Final[i64] = weights["reserve"]
        self.transfer_bar: Final[i64] = weights["transfer_bar"]
        self.outlook: Final = outlook

    def dividend(self, pos: Position1825) -> i64:
        trial = pos.copy()
        settle(trial, True)
        if trial.peaked:
            # This dividend would end the game, which suits only the winner.
            return make(DIVIDEND, PAY if is_leading(trial, pos.to_act) else WITHHOLD)
        return make(DIVIDEND, WITHHOLD if self._should_save(pos) else PAY)

    def _should_save(self, pos: Position1825) -> bool:
        """Weigh the dividends and cells lost on the way to a train against what it will earn."""
        company, train = pos.operator, next_train(pos)
        if train == NOBODY or train == TWO or not has_room(pos, company):
            return False
        lacking = pos.title.trains[train].price - pos.treasury(company)
        if lacking <= 0:
            return False
        self.outlook.take(pos)
        turns = (lacking + pos.revenue - 1) // pos.revenue
        fleet, rust = fleet_of(pos, company), self.outlook.rounds_to_rust(pos)
        is_doomed = fleet <= TWOS and rust <= turns + self.warning
        more = revenue_with(pos, company, fleet + one(train)) - pos.revenue
        if is_doomed:
            more = revenue_with(pos, company, one(train))
        prices, cell = pos.title.market.price, pos.cell[company]
        forgone = prices[min(cell + cells_moved(pos.revenue, prices[cell]), len(prices) - 1)]
        loss = turns * (pos.revenue + 10 * (forgone - prices[cell - 1]))
        gain = float(more * (self.outlook.rounds - turns))
        return cell > turns and gain * (self.rescue if is_doomed else self.payback) > float(loss)

    def buy(self, pos: Position1825) -> i64:
        """Return the best train from the bank, else from a sister company, else NO_MOVE."""
        legal, choice = pos.legal(), i64(NO_MOVE)
        best: i64 = 0 if legal.has(make(PASS)) else -(1 << 30)
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) == BUY_TRAIN and detail_of(move) <= DISCARDS:
                worth = self._worth_from_bank(pos, subject_of(move))
                if worth > best:
                    best, choice = worth, move
        return self._transfer(pos) if choice == NO_MOVE else choice

    def _worth_from_bank(self, pos: Position1825, train: i64) -> i64:
        company, count = pos.operator, pos.train_total(pos.operator)
        fleet = fleet_of(pos, company)
        kept = fleet & ~TWOS if train == FIVE else fleet
        more = revenue_with(pos, company, kept + one(train)) - revenue_with(pos, company, fleet)
        if count == 0 or (train != TWO and fleet <= TWOS):
            return max(more, 0) + 100
        if train != TWO:
            return more + (10 if count < self.outlook.most_trains[company] else 0)
        left = pos.treasury(company) - pos.title.trains[train].price
        return more + 10 if count < self.most_twos and left >= self.reserve else 0

    def _transfer(self, pos: Position1825) -> i64:
        """Move a train to where it earns its director more, with the cash for a new one."""
        company, seat, legal = pos.operator, pos.to_act, pos.legal()
        best, choice = self.transfer_bar * 100, i64(NO_MOVE)
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) != BUY_TRAIN or detail_of(move) <= DISCARDS:
                continue
            seller, train = company_of_holder(detail_of(move)), one(subject_of(move))
            if pos.president[seller] != seat:
                continue
            mine, theirs = fleet_of(pos, company), fleet_of(pos, seller)
            price, left = price_of(move), theirs - train
            lacking = cheapest_price(pos) - pos.treasury(seller)
            if next_train(pos) != NOBODY and 0 < lacking <= top_price_of(move):
                price = top_price_of(move)
                left += one(next_train(pos)) if left else 0
            won = revenue_with(pos, company, mine + train) - revenue_with(pos, company, mine)
            lost = revenue_with(pos, seller, theirs) - revenue_with(pos, seller, left)
            gain = won * pos.held(seat, company) - lost * pos.held(seat, seller)
            if gain > best and (left > TWOS or (left and theirs <= TWOS)):
                best, choice = gain, at_price(move, price)
        return choice

    def lease(self, pos: Position1825) -> i64:
        company, legal = pos.operator, pos.legal()
        fleet, choice = fleet_of(pos, company), i64(NO_MOVE)
        best = revenue_with(pos, company, fleet) + LEASE_COST
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) == LEASE:
                revenue = revenue_with(pos, company, fleet + one(subject_of(move)))
                if revenue > best:
                    best, choice = revenue, move
        return choice
