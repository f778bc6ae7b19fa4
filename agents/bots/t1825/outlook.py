"""The heuristic's guesses: how long the game will last, and what a share will gain by then."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.position import DEPOT, POOL, UNSOLD, train_holder
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.titles.t1825.parts import (
    CAM,
    COMPANIES,
    FIVE,
    OWN_TRAIN,
    TRAINS,
    TV,
    TWO,
    is_minor,
)
from gym18xx.envs.titles.t1825.position import Position1825
from gym18xx.envs.titles.t1825.revenue import cells_moved

MOST_ROUNDS: Final = 24


def numbers(values: list[float]) -> vec[float]:
    return vec[float]([float(value) for value in values])


def is_leading(pos: Position1825, seat: i64) -> bool:
    worth = pos.score(seat)
    for other in range(pos.players):
        if pos.score(other) > worth:
            return False
    return True


def _rounds_to_peak(pos: Position1825, company: i64) -> i64:
    """Count the rounds, with the current one, until the last revenue takes the price to the top."""
    prices, cell = pos.title.market.price, pos.cell[company]
    has_run = pos.operator != NOBODY and pos.rules.operates_before(pos, company, pos.operator)
    rounds: i64 = 2 if has_run else 1
    while rounds < MOST_ROUNDS:
        cell += max(cells_moved(pos.last_revenue[company], prices[cell]), 0)
        if cell >= len(prices) - 1:
            break
        rounds += 1
    return rounds


class Outlook:
    def __init__(self, weights: dict[str, Any]) -> None:
        self.growth: Final = float(weights["growth"])
        self.full_income: Final = float(weights["full_income"])
        self.share_price: Final = float(weights["share_price"])
        self.pace: Final = float(weights["pace"])
        self.discount: Final = float(weights["discount"])
        self.approach: Final = float(weights["approach"])
        self.crowding: Final = float(weights["crowding"])
        self.ripening: Final = float(weights["ripening"])
        self.ripeness: Final = numbers(weights["ripeness"])
        self.earnings: Final = numbers(weights["earnings"])
        self.sites: Final = numbers(weights["sites"])
        self.first_runs: Final = numbers(weights["first_runs"])
        self.cambrian_delay: Final[i64] = weights["cambrian_delay"]
        self.most_trains: Final = vec[i64](weights["most_trains"])
        self.rounds: i64 = 0  # operating rounds to come, with the current one

    def take(self, pos: Position1825) -> None:
        """Count the rounds until dividends drain the bank, or the leader can end the game."""
        income, room = 0.0, pos.players * pos.rules.cert_limit
        on_sale: i64 = 0
        for seat in range(pos.players):
            room -= pos.rules.certificates(pos, seat)
        for company in range(COMPANIES):
            if not pos.is_gone(company):
                idle = pos.held(UNSOLD, company) + pos.held(POOL, company)
                income += float(pos.last_revenue[company] * (100 - idle)) / 100.0
                on_sale += idle // 10
        left = float(pos.bank_cash())
        self.rounds = 1
        while not pos.bank_broken and self.rounds < MOST_ROUNDS:
            left -= income
            if pos.operator != NOBODY and self.rounds == self._rounds_in_set(pos):
                left += self.share_price * float(min(room, on_sale)) if left >= 0.0 else 0.0
            elif pos.operator == NOBODY and self.rounds == 1:
                left += self.share_price * float(min(room, on_sale))
            if left < 0.0:
                break
            income = max(income, min(income + self.growth, self.full_income))
            self.rounds += 1
        for company in range(COMPANIES):
            if pos.has_floated(company) and pos.president[company] != NOBODY:
                rounds = _rounds_to_peak(pos, company)
                if rounds < self.rounds and is_leading(pos, pos.president[company]):
                    self.rounds = rounds

    def _rounds_in_set(self, pos: Position1825) -> i64:
        return pos.operating_rounds - pos.operating_round + 1

    def train_after(self, pos: Position1825, sales: i64) -> i64:
        """Return the type that the bank offers after that many more sales, or NOBODY."""
        for train in range(FIVE + 1):
            sales -= pos.trains(DEPOT, train)
            if sales < 0:
                return train
        return NOBODY

    def rounds_to_rust(self, pos: Position1825) -> i64:
        before: i64 = 1
        for train in range(FIVE):
            before += pos.trains(DEPOT, train)
        return int(float(before) / self.pace) + 1

    def gain(self, pos: Position1825, company: i64, cell: i64, cash: i64) -> float:
        """Return the discounted dividends and rises of 10%, from this cell and with this cash.

        It plays the company out: trains are bought as cash allows, and revenue creeps towards
        what they usually earn.
        """
        prices = pos.title.market.price
        twos, count, lasting = pos.trains(train_holder(company), TWO), i64(0), 0.0
        for train in range(TWO + 1, TRAINS):
            is_due = train == OWN_TRAIN[company] and not pos.has_floated(company)
            for _ in range(1 if is_due else pos.trains(train_holder(company), train)):
                lasting += self.earnings[train]
                count += 1
        revenue = float(best_revenue(pos, company))
        rust, ripeness = self.rounds_to_rust(pos), self.ripeness[pos.phase_number]
        is_steered = not pos.in_receivership(company)
        total, weight = 0.0, 1.0
        for turn in range(self.rounds):
            if turn == rust and twos:
                revenue *= lasting / (lasting + float(twos) * self.earnings[TWO])
                twos = 0
            usual = (lasting + float(twos) * self.earnings[TWO]) * self.sites[company] * ripeness
            usual /= 1.0 + self.crowding * float(max(count + twos - 1, 0))
            revenue += (usual - revenue) * (self.approach if revenue else 2.0 * self.approach)
            if company == TV and turn == 0 and pos.tokens_used[TV] == 0:
                revenue = self.first_runs[pos.phase_number]
            elif company == CAM and turn < self.cambrian_delay and pos.tokens_used[CAM] == 0:
                revenue = 0.0
            ripeness = min(ripeness + self.ripening, 1.0)
            train = self.train_after(pos, int(float(turn) * self.pace))
            price: i64 = 0 if train == NOBODY else pos.title.trains[train].price
            saves = count == 0 and cash < price and turn + 2 >= rust and turn + 4 < self.rounds
            payout: i64 = 0 if saves or not is_steered else int(revenue)
            cash += int(revenue) - payout
            moved = max(0, min(cell + cells_moved(payout, prices[cell]), len(prices) - 1))
            total += weight * (float(payout) / 10.0 + float(prices[moved] - prices[cell]))
            if moved == 0:
                break  # it closes
            cell = moved
            weight *= self.discount
            while 0 < price <= cash and count + twos < self.most_trains[company]:
                if not is_steered and is_minor(company):
                    break
                cash -= price
                if train == TWO:
                    twos += 1
                    break
                lasting += self.earnings[train]
                count += 1
        return total
