"""What is still to come: how long the game and each train will last, and what trains earn."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.envs.engine.position import BANK, DEPOT, Position, train_holder
from gym18xx.envs.engine.routes import borrow_search, return_search
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import next_train
from gym18xx.envs.titles.t1835.parts import COMPANIES, FIRST_MAJOR, TITLE

FIRST_PERMANENT: Final[i64] = TITLE.train_names.index("4")
_PLANNED_TRAINS: Final = 2
_PLANNED_TOWNS: Final = 3


def has_permanent_train(pos: Position, company: i64) -> bool:
    for train in range(FIRST_PERMANENT, pos.title.train_count):
        if pos.trains(train_holder(company), train):
            return True
    return False


def next_price(pos: Position) -> i64:
    train = next_train(pos)
    return 0 if train == NOBODY else pos.title.trains[train].price


def revenue_with(pos: Position, company: i64, extra: i64, most_trains: i64) -> i64:
    """Estimate a run of the company's best trains and one more. Few towns keep the search short."""
    search = borrow_search(pos.board)
    search.trains.count = 0
    for train in range(pos.title.train_count - 1, -1, -1):
        span = pos.title.trains[train].span
        spare_towns = max((span >> 8) - _PLANNED_TOWNS, 0)
        for _ in range(pos.trains(train_holder(company), train) + (1 if train == extra else 0)):
            if search.trains.count < most_trains:
                search.trains.add(span - spare_towns - (spare_towns << 8))
    revenue = search.solve(pos, company)
    return_search(search)
    return revenue


def planned_revenue(pos: Position, company: i64) -> i64:
    """Estimate the run that track is built for: with the bank's next train, if there is room."""
    wants_more = pos.train_total(company) < min(pos.phase.limits[company], _PLANNED_TRAINS)
    return revenue_with(pos, company, next_train(pos) if wants_more else NOBODY, _PLANNED_TRAINS)


class Outlook:
    def __init__(self, weights: dict[str, Any]) -> None:
        self.least_drain: Final[i64] = weights["least_drain"]
        self.horizon: Final = float(weights["horizon"])
        self.train_spending: Final = float(weights["train_spending"])

    def rounds(self, pos: Position) -> float:
        """Return how many more times a company will run, after any run of this round."""
        drain: i64 = 0
        for company in range(COMPANIES):
            drain += pos.last_revenue[company] if pos.has_floated(company) else 0
        rounds = float(max(pos.cash[BANK], 0)) / float(max(drain, self.least_drain))
        return min(self.horizon, rounds if pos.operator != NOBODY else max(rounds + 0.5, 1.0))

    def life(self, pos: Position, train: i64) -> float:
        """Return the rounds that a train will still run."""
        ahead: i64 = 0
        for newer in range(pos.title.train_count):
            price = pos.title.trains[newer].price
            if pos.title.phases[pos.title.trains[newer].phase].rusts == train:
                return min(self.rounds(pos), float(ahead + price) / self.train_spending)
            ahead += price * pos.trains(DEPOT, newer)
        return self.rounds(pos)

    def fleet_life(self, pos: Position, company: i64) -> float:
        for train in range(pos.title.train_count - 1, -1, -1):
            if pos.trains(train_holder(company), train):
                return self.life(pos, train)
        return 0.0

    def lacking(self, pos: Position, company: i64) -> i64:
        """Return what a major's president may soon have to add for a train."""
        if company < FIRST_MAJOR or not pos.has_floated(company):
            return 0
        if self.fleet_life(pos, company) >= min(self.rounds(pos), 2.5):
            return 0
        return max(next_price(pos) - pos.treasury(company), 0)
