"""Plays the rest of the game in outline, to price a position for one seat.

Companies earn, pay out and buy trains by rule of thumb, so the forecast sees which trains rust
when, who gets the permanent ones, and which presidents must pay. Holdings stay as they are: what
players gain by reinvesting is in the outlook's `growth`.
"""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.bots.railway.earnings import (
    Earnings,
    count_of,
    fleet_of,
    last_train,
    oldest,
    one,
)
from gym18xx.agents.bots.railway.firm import Firm
from gym18xx.agents.bots.railway.holdings import cash_within_reach, shares_to_float
from gym18xx.agents.bots.railway.outlook import Outlook
from gym18xx.envs.engine.position import (
    BANK,
    DEPOT,
    POOL,
    SEATS,
    Position,
    company_of_account,
    is_player,
)
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1830.bonds import CLASSES, FACE_VALUE, Bonds
from gym18xx.envs.titles.t1830.rules import bonds_of

# How much of the operating company's turn is still to come.
INTEREST_AND_TRAINS: Final = 0
TRAINS: Final = 1
ONLY_WHAT_IS_FORCED: Final = 2


def _by_seat() -> vec[float]:
    return vec[float]([0.0] * SEATS)


def _saleable(pos: Position, seat: i64) -> float:
    return float(cash_within_reach(pos, seat, NOBODY) - pos.cash[seat])


def _usual_trade_in(title: Title) -> i64:
    """Return the newest type that rusts, if the last type takes it in trade, or NOBODY."""
    old = title.first_permanent - 1
    return old if old >= 0 and has_bit(title.trains[last_train(title)].trade_ins, old) else NOBODY


class Forecast:
    def __init__(
        self, title: Title, weights: dict[str, Any], earnings: Earnings, outlook: Outlook
    ) -> None:
        self.levy: Final = float(weights["levy"])
        self.fire_sale: Final = float(weights["fire_sale"])
        self.ruin: Final = float(weights["ruin"])
        self.spite: Final = float(weights["spite"])
        self.mercy: Final = float(weights["mercy"])
        self.later: Final = float(weights["later"])
        self.credit: Final = float(weights["credit"])
        self.spare_cash: Final = float(weights["spare_cash"])
        self.own_bonds: Final = float(weights["own_bonds"])
        self.rush: Final = min(max(float(weights["rush"]), 0.0), 1.0)
        self.new_capital: Final = float(weights["new_capital"])
        self.earnings: Final = earnings
        self.outlook: Final = outlook
        self.title: Final = title
        self._permanent: Final = title.first_permanent
        self._last: Final = last_train(title)
        self._traded: Final = _usual_trade_in(title)
        self._top_par: Final = title.market.par_cells[len(title.market.par_cells) - 1]
        self.market: Final = title.market
        self.firms: Final = vec[Firm](
            [Firm(company, title.first_permanent) for company in range(title.company_count)]
        )
        # By company, over both paces of the latest forecast.
        self.short_worth: Final = vec[float]([0.0] * title.company_count)
        self.best_worth: Final = vec[float]([0.0] * title.company_count)
        self.final_worth: Final = vec[float]([0.0] * title.company_count)
        self.liability: Final = vec[float]([0.0] * title.company_count)
        self._order: Final = self.firms[:]
        self._stop_values: Final = vec[float]([0.0] * title.company_count)
        self._spent: Final = _by_seat()
        self._private_prices: Final = _by_seat()  # what companies would pay for a seat's privates
        self._private_income: Final = _by_seat()
        self._phase = title.phases[0]
        self._next: i64 = 0  # the bank's next type of train
        self._left: i64 = 0  # and how many of it remain
        self._round: i64 = 0
        self._growth = 1.0
        self._is_fast = False
        self._has_bonds = False
        self._total = 0.0

    def frame(self, pos: Position) -> None:
        """Prepare for the decision at `pos`. Later calls take it, or a few moves on from it."""
        self.outlook.take(pos)
        self.earnings.look_at(pos)
        self._has_bonds = bonds_of(pos) is not None

    def worth(self, pos: Position, to_come: i64) -> float:
        """Return our lead over the rivals."""
        for company in range(self.title.company_count):
            exact = pos.operator == NOBODY or pos.president[company] == self.outlook.seat
            self._stop_values[company] = self.earnings.stop_value(pos, company, exact)
            self.short_worth[company] = self.best_worth[company] = 0.0
            self.final_worth[company] = self.liability[company] = 0.0
        slow = self._play(pos, to_come, False, 1.0 - self.rush)
        return slow + self._play(pos, to_come, True, self.rush)

    def _play(self, pos: Position, to_come: i64, fast: bool, chance: float) -> float:
        outlook = self.outlook
        self._is_fast = fast
        self._round = 0
        self._growth = outlook.growth[0]
        self._load(pos)
        if pos.operator == NOBODY:
            self._start_rivals_companies(pos)
            self._sort()
            self._operating_round(pos)
        else:
            self._finish_round(pos, to_come)
        set_ends = outlook.set_rounds
        for number in range(1, outlook.rounds):
            self._round = number
            self._growth = outlook.growth[number]
            if number == set_ends:
                if self.title.trains[self._next].is_exported:
                    self._take_next(pos)
                self._stock_round()
                set_ends += self._phase.operating_rounds
            self._operating_round(pos)
        self._score(chance)
        return self._total * chance

    # Setting out.

    def _load(self, pos: Position) -> None:
        care = self.outlook.care
        self._total = 0.0
        self._phase = pos.phase
        self._next = 0
        while pos.trains(DEPOT, self._next) == 0:
            self._next += 1
        self._left = pos.trains(DEPOT, self._next)
        for seat in range(pos.players):
            self._total += care[seat] * float(pos.cash[seat])
            self._spent[seat] = self._private_prices[seat] = self._private_income[seat] = 0.0
        for firm in self.firms:
            self._load_firm(pos, firm)
            self._order[firm.company] = firm
        for private in range(self.title.private_count):
            owner, details = pos.private_owner[private], self.title.privates[private]
            if is_player(owner):
                self._private_income[owner] += float(details.revenue)
                self._private_prices[owner] += 2.0 * float(details.price) if details.resold else 0.0
            elif owner > BANK:
                self.firms[company_of_account(owner)].private_income += float(details.revenue)

    def _load_firm(self, pos: Position, firm: Firm) -> None:
        company = firm.company
        firm.is_active = pos.has_floated(company)
        firm.president = pos.president[company]
        firm.cell = pos.cell[company] if firm.president != NOBODY else self._top_par
        firm.cash = float(pos.treasury(company))
        firm.trains = pos.train_total(company)
        self._set_fleet(firm, fleet_of(pos, company))
        firm.stop_value = self._stop_values[company]
        firm.stake = self.outlook.stake(pos, company)
        firm.pool = float(pos.held(POOL, company)) / 10.0
        firm.private_income = firm.interest = firm.redemption = firm.debt_per_share = 0.0
        firm.bond_stake = firm.dividends = firm.income = firm.liability = 0.0
        firm.short_worth = firm.best_worth = 0.0
        self._trim(firm)
        if firm.president == NOBODY:
            firm.cash = self.new_capital
        elif not firm.is_active:
            firm.cash = 10.0 * float(pos.par[company])
            self._float_if_able(pos, firm)
        bonds = bonds_of(pos)
        if bonds is not None:
            self._load_bonds(pos, firm, bonds)

    def _float_if_able(self, pos: Position, firm: Firm) -> None:
        seat, shares = firm.president, shares_to_float(pos, firm.company)
        cost = shares * pos.par[firm.company]
        if pos.operator == NOBODY and cost <= cash_within_reach(pos, seat, firm.company):
            firm.is_active = True
            firm.stake += self.outlook.care[seat] * float(shares)
            self._total -= self.outlook.care[seat] * float(cost)
            self._spent[seat] += float(min(cost, pos.cash[seat]))

    def _load_bonds(self, pos: Position, firm: Firm, bonds: Bonds) -> None:
        outstanding = bonds.outstanding(pos, firm.company)
        if outstanding == 0:
            return
        firm.interest = float(bonds.interest_on(outstanding))
        firm.debt_per_share = float(bonds.debt_per_share(pos, firm.company))
        care = self.outlook.care
        for bond in range(CLASSES):
            if has_bit(outstanding, bond):
                details = bonds.classes[bond]
                firm.redemption += float(details.redemption)
                unheld = float(bonds.in_pool(pos, firm.company, bond))
                holders = self.own_bonds * unheld * care[firm.president]
                for seat in range(pos.players):
                    held = care[seat] * float(bonds.held(pos, seat, firm.company, bond))
                    self._total += held * float(FACE_VALUE)
                    holders += held
                firm.bond_stake += holders * float(details.coupon)

    def _start_rivals_companies(self, pos: Position) -> None:
        for seat in range(pos.players):
            needed = 400 if self._is_fast else 600
            if seat != self.outlook.seat and pos.cash[seat] - int(self._spent[seat]) >= needed:
                self._start_one(min(float(pos.cash[seat]) / 0.6, self.new_capital))

    def _start_one(self, capital: float) -> None:
        for firm in self.firms:
            if not firm.is_active and firm.president == NOBODY:
                firm.is_active = True
                firm.cash = capital
                return

    # Rounds.

    def _finish_round(self, pos: Position, to_come: i64) -> None:
        firm = self.firms[pos.operator]
        if to_come == INTEREST_AND_TRAINS:
            self._charge(pos, firm, firm.interest)
        if to_come != ONLY_WHAT_IS_FORCED:
            self._spend(pos, firm)
        elif firm.trains == 0:
            self._buy_next(pos, firm)
        for place in range(pos.waiting_count - 1, -1, -1):
            self._turn(pos, self.firms[pos.waiting[place]])
        self._sort()

    def _stock_round(self) -> None:
        for firm in self.firms:
            self._note_sale(firm)
        first = self._round == self.outlook.set_rounds
        for firm in self.firms:
            if not firm.is_active and firm.president != NOBODY:
                firm.is_active = True
                self._sort()
                return
        if self._is_fast or not first:
            self._start_one(self.new_capital)
        self._sort()

    def _note_sale(self, firm: Firm) -> None:
        worth = firm.income + float(self.market.price[firm.cell]) * self._growth
        if self._round == self.outlook.set_rounds:
            firm.short_worth = worth
        firm.best_worth = max(firm.best_worth, worth)

    def _sort(self) -> None:
        order, prices = self._order, self.market.price
        for end in range(1, len(order)):
            firm = order[end]
            place: i64 = end
            while place > 0 and prices[order[place - 1].cell] < prices[firm.cell]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = firm

    def _operating_round(self, pos: Position) -> None:
        if not self._phase.privates_closed:
            for seat in range(pos.players):
                self._total += self.outlook.care[seat] * self._private_income[seat] * self._growth
            for firm in self.firms:
                firm.cash += firm.private_income
        for firm in self._order:
            if firm.is_active:
                self._turn(pos, firm)

    def _score(self, chance: float) -> None:
        self._round = self.outlook.rounds
        self._growth = self.outlook.growth[self._round]
        for firm in self.firms:
            price = float(self.market.price[firm.cell])
            firm.income -= min(firm.debt_per_share, price) * self._growth
            self._note_sale(firm)
            final = firm.income + price * self._growth
            self._total += firm.stake * final
            self.final_worth[firm.company] += chance * final
            if firm.president != NOBODY and self.outlook.rounds > self.outlook.set_rounds:
                spare = self.spare_cash * firm.cash * self._growth
                self._total += self.outlook.care[firm.president] * spare
            self.short_worth[firm.company] += chance * firm.short_worth
            self.best_worth[firm.company] += chance * firm.best_worth
            self.liability[firm.company] += chance * firm.liability

    # A company's turn.

    def _turn(self, pos: Position, firm: Firm) -> None:
        earnings, colour = self.earnings, self._phase.colour
        typical = earnings.stop_values[colour] * earnings.sites[firm.company]
        firm.stop_value += max(typical - firm.stop_value, 0.0) * earnings.drifts[colour]
        revenue = firm.stop_value * firm.stops
        if firm.trains == 0 or self._withholds(firm, revenue):
            firm.cash += revenue
            firm.cell = self.market.left[firm.cell]
        else:
            firm.dividends += revenue / 10.0
            firm.income += revenue / 10.0 * self._growth
            firm.cash += revenue / 10.0 * firm.pool
            firm.cell = self.market.right[firm.cell]
        if firm.interest > 0.0:
            self._serve_debt(pos, firm)
        self._spend(pos, firm)

    def _withholds(self, firm: Firm, revenue: float) -> bool:
        if firm.has_permanent() or self._next < self._permanent - (1 if self._is_fast else 0):
            return False
        price = self._price_for(firm)
        return firm.cash < price <= firm.cash + revenue and self._wants_next(firm)

    def _serve_debt(self, pos: Position, firm: Firm) -> None:
        self._charge(pos, firm, firm.interest)
        self._total += firm.bond_stake * self._growth
        if firm.has_permanent() and firm.cash >= firm.redemption:
            firm.cash -= firm.redemption
            self._total += firm.bond_stake * self._growth
            firm.interest = firm.debt_per_share = 0.0

    def _spend(self, pos: Position, firm: Firm) -> None:
        if firm.trains == 0 and not self._take_sisters_train(pos, firm):
            self._pool_cash(firm)
            self._buy_next(pos, firm)
        while self._wants_next(firm):
            if self._next >= self._permanent and not firm.has_permanent():
                self._pool_cash(firm)
                self._borrow(firm)
            if firm.cash < self._price_for(firm):
                break
            self._buy_next(pos, firm)
        seat = firm.president
        if self._phase.privates_on_sale and seat != NOBODY and self._private_prices[seat] > 0.0:
            paid = min(firm.cash, self._private_prices[seat])
            income = self._private_income[seat] * paid / self._private_prices[seat]
            firm.cash -= paid
            firm.private_income += income
            self._private_prices[seat] -= paid
            self._private_income[seat] -= income
            self._spent[seat] -= paid
            self._total += self.outlook.care[seat] * paid * self._growth

    def _wants_next(self, firm: Firm) -> bool:
        train, rounds = self._next, self.outlook.rounds - self._round
        if self._trades_in(firm):
            return rounds > 3
        if firm.trains >= self._phase.train_limit or rounds <= 2:
            return False
        if train >= self._permanent:
            return True
        most = 2 if train == 0 or (train == 1 and self._is_fast) else 1
        return count_of(firm.fleet, train) < most

    def _trades_in(self, firm: Firm) -> bool:
        is_due = self._next == self._last and self._traded != NOBODY
        return is_due and count_of(firm.fleet, self._traded) > 0

    def _price_for(self, firm: Firm) -> float:
        train = self.title.trains[self._next]
        traded = self._trades_in(firm)
        return float(train.trade_in_price if traded else train.price)

    def _take_sisters_train(self, pos: Position, firm: Firm) -> bool:
        """Take a spare train, or a sister's last if the president could not pay for a new one."""
        lacking = self._price_for(firm) - firm.cash
        if firm.president == NOBODY or lacking <= 0.0:
            return False
        giver = firm
        for other in self.firms:
            if other.president == firm.president and other.trains > giver.trains:
                giver = other
        if giver.trains == 0:
            return False
        if giver.trains == 1:
            means = self._purse(pos, firm.president) + _saleable(pos, firm.president)
            if lacking <= means + giver.cash:
                return False
        train = oldest(giver.fleet)
        self._add_train(giver, train, -1)
        self._add_train(firm, train, 1)
        giver.cash += firm.cash
        firm.cash = 0.0
        return True

    def _purse(self, pos: Position, seat: i64) -> float:
        purse = float(pos.cash[seat]) - self._spent[seat]
        for firm in self.firms:
            purse += firm.dividends * float(pos.held(seat, firm.company)) / 10.0
        return purse

    def _pool_cash(self, firm: Firm) -> None:
        """Bring in a sister company's cash, as sales of trains between the two can."""
        lacking = self._price_for(firm) - firm.cash
        if lacking <= 0.0 or firm.president == NOBODY:
            return
        for other in self.firms:
            is_sister = other.president == firm.president and other is not firm
            if is_sister and other.trains > 0 and other.cash >= lacking:
                other.cash -= lacking
                firm.cash += lacking + 0.01
                return

    def _borrow(self, firm: Firm) -> None:
        """Raise what a permanent train lacks, on terms like those of the bonds."""
        lacking = self._price_for(firm) - firm.cash
        if self._has_bonds and self._is_fast and 0.0 < lacking <= self.credit:
            firm.cash += lacking + 0.01
            firm.interest += 0.25 * lacking
            firm.redemption += 1.5 * lacking
            firm.debt_per_share += 0.125 * lacking

    def _buy_next(self, pos: Position, firm: Firm) -> None:
        train = self._next
        self._charge(pos, firm, self._price_for(firm))
        if self._trades_in(firm):
            self._add_train(firm, self._traded, -1)
        self._add_train(firm, train, 1)
        self._take_next(pos)

    def _take_next(self, pos: Position) -> None:
        train = self._next
        self._left -= 1
        if self._left == 0 and train < self._last:
            self._next += 1
            self._left = pos.title.trains[train + 1].count
        phase = self.title.phases[self.title.trains[train].phase]
        if phase is not self._phase and not (self._phase.rusts > phase.rusts):
            self._phase = phase
            for other in self.firms:
                if phase.rusts != NOBODY and count_of(other.fleet, phase.rusts):
                    self._add_train(other, phase.rusts, -count_of(other.fleet, phase.rusts))
                self._trim(other)

    def _trim(self, firm: Firm) -> None:
        while firm.trains > self._phase.train_limit:
            self._add_train(firm, oldest(firm.fleet), -1)

    def _add_train(self, firm: Firm, train: i64, count: i64) -> None:
        firm.trains += count
        self._set_fleet(firm, firm.fleet + count * one(train))

    def _set_fleet(self, firm: Firm, fleet: i64) -> None:
        if fleet != firm.fleet:
            firm.fleet = fleet
            firm.stops = self.earnings.stops_of(fleet)

    def _charge(self, pos: Position, firm: Firm, amount: float) -> None:
        """Take a payment from the treasury, and what that lacks from the president."""
        lacking, seat = amount - firm.cash, firm.president
        firm.cash = max(-lacking, 0.0)
        if lacking <= 0.0 or seat == NOBODY:
            return
        cost, is_soon = lacking * self.levy, self._round < self.outlook.set_rounds
        purse = self._purse(pos, seat)
        self._spent[seat] += lacking
        if is_soon:
            firm.liability += lacking
        if lacking > purse:
            cost += (
                self.fire_sale * min(lacking - purse, lacking) * (1.0 if is_soon else self.later)
            )
            self._face_ruin(seat, min(lacking - purse - _saleable(pos, seat), lacking), is_soon)
        self._total -= self.outlook.care[seat] * cost * self._growth

    def _face_ruin(self, seat: i64, unpaid: float, is_soon: bool) -> None:
        """A bankruptcy ends the game, which suits only the player who leads."""
        if unpaid <= 0.0:
            return
        danger = (min(unpaid / 100.0, 1.0) + unpaid / 500.0) * (1.0 if is_soon else self.later)
        if seat == self.outlook.seat:
            self._total -= self.ruin * danger
        else:
            self._total += (self.spite if self.outlook.is_leading else -self.mercy) * danger
