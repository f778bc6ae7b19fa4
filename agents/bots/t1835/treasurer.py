"""A company's money: its trains, its dividends, and the choice to join Prussia."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.railway.picker import Picker
from gym18xx.agents.bots.t1835.outlook import (
    FIRST_PERMANENT,
    Outlook,
    has_permanent_train,
    next_price,
    revenue_with,
)
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.moves import (
    ACCEPT,
    BANKRUPT,
    BUY_TRAIN,
    DIVIDEND,
    PASS,
    PAY,
    REFUSE,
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
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import has_room, next_train
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.titles.t1835.kinds import EXCHANGE, PICK_TRAIN
from gym18xx.envs.titles.t1835.parts import FIRST_3, FIRST_MAJOR, MINOR_2, PR
from gym18xx.envs.titles.t1835.position import Position1835

_COUNTED_TRAINS: Final = 4
_RUIN: Final = -1e9


class Treasurer:
    def __init__(self, weights: dict[str, Any], outlook: Outlook, dice: Dice) -> None:
        self.outlook: Final = outlook
        self.dice: Final = dice
        self.noise: Final = float(weights["noise"])
        self.cash: Final = float(weights["cash"])
        self.cash_at_risk: Final = float(weights["cash_at_risk"])
        self.growth: Final = float(weights["growth"])
        self.permanent: Final = float(weights["permanent"])
        self.gift: Final = float(weights["gift"])
        self.saving_rounds: Final = float(weights["saving_rounds"])
        self.saving_horizon: Final = float(weights["saving_horizon"])
        self.saving_life: Final = float(weights["saving_life"])
        self.withhold_cost: Final = float(weights["withhold_cost"])
        self.prussia_revenue: Final[i64] = weights["prussia_revenue"]

    def buy_train(self, pos: Position1835) -> i64:
        legal, picker = pos.legal(), Picker()
        for index in range(legal.count):
            move = legal.items[index]
            kind = kind_of(move)
            if kind == PASS or kind == BANKRUPT:
                picker.offer(move, 0.0 if kind == PASS else _RUIN)
            elif detail_of(move) <= DISCARDS:
                picker.offer(move, self._from_bank(pos, move) + self.noise * self.dice.noise())
            elif kind == BUY_TRAIN and not pos.needs_consent(move):
                self._weigh_transfer(pos, move, picker)
                self._weigh_gift(pos, move, picker)
        return picker.move

    def _gain(self, pos: Position1835, train: i64) -> float:
        """Return what one more train would add to the company's revenue, over its life."""
        company = pos.operator
        life = self.outlook.life(pos, train)
        now = revenue_with(pos, company, NOBODY, _COUNTED_TRAINS)
        added = float(revenue_with(pos, company, train, _COUNTED_TRAINS) - now)
        is_idle = has_bit(pos.rules.single_runners, company) and pos.train_total(company) > 0
        gain = life * (added if is_idle else added + self.growth)
        outlives = life - self.outlook.fleet_life(pos, company)
        if train >= FIRST_PERMANENT and outlives > 0.0:
            gain += self.permanent
        return gain

    def _from_bank(self, pos: Position1835, move: i64) -> float:
        company, train = pos.operator, subject_of(move)
        price = pos.title.trains[train].price
        helped = max(price - pos.treasury(company), 0)
        at_risk = company >= FIRST_MAJOR and pos.phase_number >= FIRST_3
        at_risk = at_risk and train < FIRST_PERMANENT and not has_permanent_train(pos, company)
        cost = float(price - helped) * (self.cash_at_risk if at_risk else self.cash)
        # The president's own money is dearer, and dearer still when shares must be sold for it.
        cost += float(helped) * (3.0 if kind_of(move) == PICK_TRAIN else 2.0)
        return self._gain(pos, train) - cost

    def _weigh_transfer(self, pos: Position1835, move: i64, picker: Picker) -> None:
        """Take a sister company's train when the bank's is out of reach, for all our money."""
        company, sister = pos.operator, company_of_holder(detail_of(move))
        treasury, price = pos.treasury(company), next_price(pos)
        if pos.train_total(company) > 0 or treasury >= price or company < FIRST_MAJOR:
            return
        paid = min(max(treasury, 1), top_price_of(move))
        lacking = max(price - pos.treasury(sister) - paid, 0)
        train = subject_of(move)
        # She loses a run, and if it was her last train the president must help her instead.
        loss = float(revenue_with(pos, company, train, 1))
        if sister >= FIRST_MAJOR and pos.train_total(sister) == 1:
            loss += 2.0 * float(lacking) + self.withhold_cost
        elif lacking:
            loss *= self.outlook.life(pos, train)
        picker.offer(at_price(move, paid), self._gain(pos, train) - loss - self.cash * float(paid))

    def _weigh_gift(self, pos: Position1835, move: i64, picker: Picker) -> None:
        """Overpay for a sister's old train, so that she can afford a permanent one."""
        company, sister = pos.operator, company_of_holder(detail_of(move))
        lacking = next_price(pos) - pos.treasury(sister)
        is_safe = company < FIRST_MAJOR or has_permanent_train(pos, company)
        in_need = sister >= FIRST_MAJOR and not has_permanent_train(pos, sister)
        can_help = next_train(pos) >= FIRST_PERMANENT and 0 < lacking <= pos.treasury(company)
        if is_safe and in_need and can_help:
            gain = self.gift - float(subject_of(move))
            picker.offer(at_price(move, lacking), gain + self.noise * self.dice.noise())

    def dividend(self, pos: Position1835) -> i64:
        return make(DIVIDEND, WITHHOLD if self._should_save(pos) else PAY)

    def _should_save(self, pos: Position1835) -> bool:
        company, train, rounds = pos.operator, next_train(pos), self.outlook.rounds(pos)
        lacking = next_price(pos) - pos.treasury(company)
        if train == NOBODY or lacking <= 0:
            return False
        life = self.outlook.fleet_life(pos, company)
        if life < rounds and life <= self.saving_life and train >= FIRST_PERMANENT:
            near = float(lacking) <= self.saving_rounds * float(pos.revenue)
            return near and rounds >= self.saving_horizon
        if lacking > pos.revenue or not has_room(pos, company):
            return False
        cost = float(pos.revenue) + self.withhold_cost
        return self._gain(pos, train) > cost + self.noise * self.dice.noise()

    def exchange(self, pos: Position1835) -> i64:
        """Join Prussia with whatever would earn more there."""
        legal = pos.legal()
        revenue = max(self.prussia_revenue, pos.last_revenue[PR])
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) != EXCHANGE:
                continue
            item = pos.parts.items[subject_of(move)]
            if item.minor == NOBODY:
                income = pos.title.privates[item.private].revenue
            else:
                income = best_revenue(pos, item.minor) // 2
            founds = item.minor == MINOR_2 and (income == 0 or not pos.is_waiting(MINOR_2))
            if founds or income * 100 < revenue * item.exchanged:
                return move
        return make(PASS)

    def answer(self, pos: Position1835) -> i64:
        """Sell a spare train that will rust, for no less than it cost."""
        train, seller = subject_of(pos.offer), company_of_holder(detail_of(pos.offer))
        is_spare = train < FIRST_PERMANENT and pos.train_total(seller) > 1
        is_fair = price_of(pos.offer) >= pos.title.trains[train].price
        return make(ACCEPT if is_spare and is_fair else REFUSE)
