"""What can be measured in a title with stock rounds, operating rounds and trains."""

from collections import Counter

from gym18xx.envs.engine.moves import (
    BANKRUPT,
    BID,
    BUY_SHARE,
    DIVIDEND,
    PAR,
    PAY,
    SELL_SHARES,
    kind_of,
    price_of,
    subject_of,
)
from gym18xx.envs.engine.position import DEPOT, Position, is_player
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.training.evaluation.study.observers.base import LENGTH, Facts, Measure, Observer, Unit

TRAINS, COMPANIES = "Trains", "Shares and companies"


class RailwayObserver(Observer):
    measures = Observer.measures | {
        "stock_rounds": Measure(LENGTH, "Stock rounds"),
        "operating_rounds": Measure(LENGTH, "Operating rounds"),
        "train_round": Measure(TRAINS, "Operating round of a train's first sale, if it is sold"),
        "train_sold": Measure(TRAINS, "Games in which a train is sold", Unit.RATE),
        "bankruptcy": Measure("Bankruptcies", "Games with a bankruptcy", Unit.RATE),
        "share_trades": Measure(COMPANIES, "Purchases and sales of shares"),
        "president_changes": Measure(COMPANIES, "Changes of a major's president"),
        "presidents": Measure(COMPANIES, "Players who lead a major at some time"),
        "dividend": Measure(COMPANIES, "Dividend on 10% of a company, in a round that it operates"),
    }
    trades: tuple[int, ...] = (PAR, BUY_SHARE, SELL_SHARES)

    def __init__(self, state: State) -> None:
        super().__init__(state)
        assert isinstance(state, Position)
        self.pos, title = state, state.title
        self.kinds: Counter[int] = Counter()
        self.majors = [c for c, company in enumerate(title.companies) if not company.is_minor]
        self.paid: Counter[int] = Counter()  # by company: all its dividends
        # These are as they were before the move that is being seen.
        self.round = state.turn, state.operating_round
        self.operator, self._revenue = NOBODY, 0
        self._operated: set[int] = set()  # in this round
        self._turns: Counter[int] = Counter()
        self._operating_rounds = 0
        self._stock = [state.trains(DEPOT, train) for train in range(title.train_count)]
        self._arrivals: dict[int, int] = {}
        self._presidents = [NOBODY] * title.company_count
        self._leaders: set[int] = set()
        self._changes = 0
        self._see_presidents()
        self.see_opening()

    @property
    def turn(self) -> int:
        return self.pos.turn

    def see(self, move: int) -> None:
        super().see(move)
        pos, kind = self.pos, kind_of(move)
        self.kinds[kind] += 1
        if kind == DIVIDEND and subject_of(move) == PAY:
            self.paid[self.operator] += self._revenue
        if self.round[1] and self.operator != NOBODY and pos.has_floated(self.operator):
            self._operated.add(self.operator)
        if list(pos.president) != self._presidents:
            self._see_presidents()
        if self.round[1] == 0:
            self.see_opening()
        if self.round != (pos.turn, pos.operating_round) or pos.finished:
            self.end_round(self._operated)
            self.round, self._operated = (pos.turn, pos.operating_round), set()
        self.operator, self._revenue = pos.operator, pos.revenue

    def see_opening(self) -> None:
        for private, name in enumerate(self.pos.title.private_names):
            owner = self.pos.private_owner[private]
            if name not in self.purchases and is_player(owner):
                self.purchases[name] = owner, self.price_paid(private)

    def price_paid(self, private: int) -> int:
        return self.pos.title.privates[private].price

    def _see_presidents(self) -> None:
        before, self._presidents = self._presidents, list(self.pos.president)
        for old, new in ((before[major], self._presidents[major]) for major in self.majors):
            self._changes += NOBODY != old != new != NOBODY
            self._leaders |= {new} - {NOBODY}

    def end_round(self, operated: set[int]) -> None:
        pos, (turn, number) = self.pos, self.round
        self._operating_rounds += number > 0
        self._turns.update(operated)
        for train, count in enumerate(self._stock):
            if pos.trains(DEPOT, train) < count:
                self._arrivals.setdefault(train, self._operating_rounds)
        # A round in which no company has a decision passes within one move.
        self._operating_rounds += max(pos.turn - turn - (number > 0), 0)

    def conclude(self) -> Facts:
        title = self.pos.title
        self.note("stock_rounds", self.pos.turn)
        self.note("operating_rounds", self._operating_rounds)
        for train, name in enumerate(title.train_names):
            if self._stock[train]:
                self.note(f"train_sold.{name}", train in self._arrivals)
            if train in self._arrivals:
                self.note(f"train_round.{name}", self._arrivals[train])
        self.note("bankruptcy", self.kinds[BANKRUPT] > 0)
        self.note("share_trades", sum(self.kinds[kind] for kind in self.trades))
        self.note("president_changes", self._changes)
        self.note("presidents", len(self._leaders))
        for company, turns in sorted(self._turns.items()):
            if title.companies[company].share_percent < 100:
                self.note(
                    f"dividend.{title.company_names[company]}", self.paid[company] / turns / 10
                )
        return super().conclude()


class StandardObserver(RailwayObserver):
    """A private goes for its last bid."""

    def __init__(self, state: State) -> None:
        self._last_bids: dict[int, int] = {}
        super().__init__(state)

    def see(self, move: int) -> None:
        if kind_of(move) == BID:
            self._last_bids[subject_of(move)] = price_of(move)
        super().see(move)

    def price_paid(self, private: int) -> int:
        return self._last_bids.get(private, 0)
