"""What only 1835 has to measure: its start packet, Bayern's start, and Prussia's inheritance."""

from statistics import linear_regression

from gym18xx.envs.engine.moves import BUY_SHARE, BUY_TRAIN, kind_of, price_of
from gym18xx.envs.engine.position import account
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.titles.t1835.auctions import Indianapolis
from gym18xx.envs.titles.t1835.kinds import NATIONALISE
from gym18xx.envs.titles.t1835.parts import BY, FIRST_MAJOR, ITEM_NAMES, PR, SX
from gym18xx.envs.titles.t1835.position import own
from gym18xx.training.evaluation.study.observers.base import (
    OPENING,
    ORDINALS,
    SEATS,
    Facts,
    Measure,
    Unit,
)
from gym18xx.training.evaluation.study.observers.railway import COMPANIES, RailwayObserver

MINORS, BAYERN = "Minors", "Bayern"
GOOD_MINORS = ("1", "2", "4", "5")


class Observer1835(RailwayObserver):
    measures = RailwayObserver.measures | {
        "wins_by_place": Measure(SEATS, "Win rate by the position or place taken", Unit.RATE),
        "place_price": Measure(SEATS, "Price of a place at the table"),
        "wins_by_first_item": Measure(OPENING, "Win rate by a player's first item", Unit.RATE),
        "first_round_sales": Measure(OPENING, "Certificates sold in the first stock round"),
        "wins_by_good_minors": Measure(MINORS, "Win rate by minors 1, 2, 4, 5 bought", Unit.RATE),
        "wins_per_good_minor": Measure(
            MINORS, "Rise in win rate with each of minors 1, 2, 4, 5", Unit.FRACTION
        ),
        "wins_without_minor": Measure(MINORS, "Win rate of a player with no minor", Unit.RATE),
        "prussia_cash": Measure(MINORS, "Cash that PR inherits from minors, if it forms"),
        "buys_bayern": Measure(BAYERN, "Who buys BY's president's certificate", Unit.RATE),
        "bayern_wins": Measure(BAYERN, "Win rate of BY's president at its float", Unit.RATE),
        "bayern_earns_least": Measure(
            BAYERN, "Games where BY's first president earned least before its float", Unit.RATE
        ),
        "rounds_before_bayern": Measure(BAYERN, "Rounds in which minors operate before BY starts"),
        "early_floats": Measure(
            BAYERN, "Games where BY and SX float in the first round", Unit.RATE
        ),
        "southern_dividends": Measure(COMPANIES, "BY's and SX's part of dividends", Unit.FRACTION),
    }
    trades = (*RailwayObserver.trades, NATIONALISE)

    def __init__(self, state: State) -> None:
        self._first_items: dict[int, str] = {}  # by seat
        self._items_left = 0
        super().__init__(state)
        self.own = own(self.pos)
        self._cash, self._floated = list(self.pos.cash), 0
        self._incomes = [0] * state.players  # until BY floats
        self._bayern = NOBODY
        self._inherited = self._head_start = 0
        self._has_bayern_operated = False
        self._sells_places = isinstance(self.pos.round, Indianapolis)
        self._packet = self.own.items_left

    def see_opening(self) -> None:
        pos = own(self.pos)
        if pos.items_left == self._items_left:
            return
        self._items_left = pos.items_left
        for item, seat in enumerate(pos.buyer):
            # The copies of a share in the packet can have several buyers.
            if seat != NOBODY and pos.parts.items[item].count == 1:
                self.purchases.setdefault(ITEM_NAMES[item], (seat, pos.paid[item]))
                self._first_items.setdefault(seat, ITEM_NAMES[item])

    def see(self, move: int) -> None:
        pos = self.own
        if self._sells_places and not isinstance(pos.round, Indianapolis):
            self._sells_places = False
            for seat in sorted(range(pos.players), key=lambda seat: pos.places[seat]):
                price = pos.title.starting_cash[pos.players] - pos.cash[seat]
                self.note(f"place_price.{ORDINALS[pos.places[seat]]}", price)
        for minor in range(FIRST_MAJOR if self._floated & ~pos.floated else 0):
            if (self._floated & ~pos.floated) >> minor & 1:
                spent = kind_of(move) == BUY_TRAIN and minor == self.operator
                self._inherited += max(self._cash[account(minor)] - spent * price_of(move), 0)
        self._cash, self._floated = list(pos.cash), pos.floated
        super().see(move)
        if self._bayern == NOBODY and pos.has_floated(BY):
            self._bayern = pos.president[BY]
        elif self._bayern == NOBODY and pos.items_left:
            start = pos.title.starting_cash[pos.players]
            self._incomes = [cash - start for cash in self._cash[: pos.players]]
            for seat, price in self.purchases.values():
                self._incomes[seat] += price

    def end_round(self, operated: set[int]) -> None:
        pos = self.own
        if self.round == (1, 0):
            self.note("first_round_sales", self._packet - pos.items_left + self.kinds[BUY_SHARE])
            self.note("early_floats", pos.has_floated(BY) and pos.has_floated(SX))
        self._has_bayern_operated |= BY in operated
        self._head_start += not self._has_bayern_operated and min(operated, default=BY) < BY
        super().end_round(operated)

    def conclude(self) -> Facts:
        facts, pos = super().conclude(), self.own
        seats, buyers = range(pos.players), {name: row[0] for name, row in self.purchases.items()}
        for seat in seats:
            if min(list(pos.places)[: pos.players]) != NOBODY:
                self.note(f"wins_by_place.{ORDINALS[pos.places[seat]]}", self.wins[seat])
            if seat in self._first_items and "daybell" not in pos.rules.variants:
                self.note(f"wins_by_first_item.{self._first_items[seat]}", self.wins[seat])
            if "BY_D" in buyers:
                self.note(f"buys_bayern.{ORDINALS[seat]}", buyers["BY_D"] == seat)
            if seat not in map(buyers.get, pos.title.company_names[:FIRST_MAJOR]):
                self.note("wins_without_minor", self.wins[seat])
        good = [[buyers.get(minor) for minor in GOOD_MINORS].count(seat) for seat in seats]
        for seat in seats:
            self.note(f"wins_by_good_minors.{good[seat]}", self.wins[seat])
        if len(set(good)) > 1:
            self.note("wins_per_good_minor", linear_regression(good, self.wins).slope)
        if pos.has_floated(PR):
            self.note("prussia_cash", self._inherited)
        if self._bayern != NOBODY:
            self.note("bayern_wins", self.wins[self._bayern])
            if max(self._incomes) > 0:
                self.note("bayern_earns_least", self._incomes[self._bayern] == min(self._incomes))
        self.note("rounds_before_bayern", self._head_start)
        if self.paid.total():
            self.note("southern_dividends", (self.paid[BY] + self.paid[SX]) / self.paid.total())
        return facts
