"""The heuristic as a shareholder: in stock rounds, and when it must raise money."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.railway.appraiser import Appraiser
from gym18xx.agents.bots.railway.earnings import by_colour, floats
from gym18xx.agents.bots.railway.holdings import cash_within_reach, shares_to_float, spare_shares
from gym18xx.agents.bots.railway.picker import Picker
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.market import PLAIN
from gym18xx.envs.engine.moves import (
    BUY_SHARE,
    NO_MOVE,
    PAR,
    PASS,
    SELL_SHARES,
    detail_of,
    kind_of,
    make,
    subject_of,
)
from gym18xx.envs.engine.position import POOL, UNSOLD, Position
from gym18xx.envs.engine.shares import certificates
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.stock import share_cost
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1830.bonds import BUY_BOND, FACE_VALUE, SELL_BOND


def _cost(pos: Position, move: i64) -> i64:
    if kind_of(move) == BUY_BOND:
        return FACE_VALUE
    return share_cost(pos, subject_of(move), detail_of(move))


def _proceeds(pos: Position, move: i64) -> i64:
    if kind_of(move) == SELL_BOND:
        return FACE_VALUE
    return detail_of(move) // SHARE * pos.price(subject_of(move))


def _free_slots(pos: Position) -> i64:
    return pos.rules.cert_limit - certificates(pos, pos.to_act)


def _is_on_sale(pos: Position, company: i64, source: i64) -> bool:
    """Say whether we could buy the share, given the cash and a certificate slot."""
    if not pos.is_started(company) or pos.held(source, company) == 0:
        return False
    is_open = not has_bit(pos.sold[pos.to_act], company)
    return is_open and pos.held(pos.to_act, company) < pos.title.holding_limit


def _is_floating(pos: Position, company: i64) -> bool:
    """Say whether we preside over the company and can float it in this stock round."""
    seat = pos.to_act
    if pos.president[company] != seat or pos.has_floated(company):
        return False
    cost = shares_to_float(pos, company) * pos.par[company]
    return not has_bit(pos.sold[seat], company) and cost <= cash_within_reach(pos, seat, company)


def _fledglings(pos: Position) -> i64:
    """Return a bit for each company of ours that has yet to operate."""
    bits: i64 = 0
    for company in range(pos.title.company_count):
        if pos.president[company] == pos.to_act and pos.tokens_used[company] == 0:
            bits |= bit(company)
    return bits


def _part_met(pos: Position, sale: i64, lacking: i64, slots: i64) -> float:
    """Return the part of a need for cash and for certificate slots that a sale meets."""
    cash = min(float(_proceeds(pos, sale)) / float(max(lacking, 1)), 1.0)
    if slots <= 0:
        return cash
    is_counted = kind_of(sale) == SELL_SHARES and pos.zone(subject_of(sale)) == PLAIN
    freed = float(detail_of(sale) // SHARE) / float(slots) if is_counted else 0.0
    return max(min(cash, freed), 0.5 * cash if lacking > 0 else 0.001)


class Investor:
    def __init__(self, weights: dict[str, Any], appraiser: Appraiser, dice: Dice) -> None:
        self.sale_margin: Final = float(weights["sale_margin"])
        self.purchase_margin: Final = float(weights["purchase_margin"])
        self.swap_margin: Final = float(weights["swap_margin"])
        self.thrift: Final = float(weights["thrift"])
        self.caution: Final = float(weights["caution"])
        self.start_margins: Final = floats(weights["start_margins"])
        self.first_start: Final = float(weights["first_start"])
        self.empire: Final = float(weights["empire"])
        self.raising: Final = float(weights["raising"])
        self.start_rate: Final = float(weights["start_rate"])
        self.high_par: Final = by_colour(weights["high_par"])
        self.doubt: Final = float(weights["doubt"])
        self.appraiser: Final = appraiser
        self.dice: Final = dice
        self._scarcity = 0.0  # what a dollar could add in this stock round

    def trade(self, pos: Position) -> i64:
        self._appraise(pos)
        if not pos.legal().has(make(PASS)):
            return self._cheapest_sale(pos, 0, 1, 0).move
        move = self._go_on_floating(pos)
        if move == NO_MOVE:
            move = self._good_sale(pos)
        if move == NO_MOVE and not pos.bought:
            move = self._start_company(pos)
        if move == NO_MOVE:
            move = self._invest(pos)
        return make(PASS) if move == NO_MOVE else move

    def raise_money(self, pos: Position, lacking: i64) -> i64:
        """Return the sale that hurts least in an emergency, or NO_MOVE."""
        self._appraise(pos)
        return self._cheapest_sale(pos, lacking, 0, 0).move

    def _appraise(self, pos: Position) -> None:
        self.appraiser.appraise(pos)
        self._scarcity = (self.appraiser.outlook.growth_now - 1.0) * self.thrift

    def _good_sale(self, pos: Position) -> i64:
        legal, best = pos.legal(), Picker(self.sale_margin)
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) == SELL_SHARES and not has_bit(_fledglings(pos), subject_of(move)):
                best.offer(move, self.appraiser.sale_gain(pos, move))
        return best.move

    def _cheapest_sale(self, pos: Position, lacking: i64, slots: i64, kept: i64) -> Picker:
        """Pick the sale that loses least for the need that it meets. `kept` are company bits."""
        legal, best = pos.legal(), Picker()
        for index in range(legal.count):
            move = legal.items[index]
            is_share = kind_of(move) == SELL_SHARES and not has_bit(kept, subject_of(move))
            if is_share or kind_of(move) == SELL_BOND:
                gain = self.appraiser.sale_gain(pos, move)
                best.offer(move, min(gain, -1.0) / _part_met(pos, move, lacking, slots))
        return best

    def _cost_of_raising(self, pos: Position, lacking: i64, slots: i64) -> float:
        """Return what the sales would lose that raise this much, a company at a time."""
        loss = 0.0
        sold = _fledglings(pos)
        while lacking > 0 or slots > 0:
            sale = self._cheapest_sale(pos, lacking, slots, sold)
            if sale.move == NO_MOVE:
                return loss + float(max(lacking, 0) + 100 * max(slots, 0))
            loss -= sale.score * _part_met(pos, sale.move, lacking, slots)
            lacking -= _proceeds(pos, sale.move)
            if kind_of(sale.move) == SELL_SHARES:
                slots -= detail_of(sale.move) // SHARE
                sold |= bit(subject_of(sale.move))
            elif lacking <= 0 and slots > 0:
                return loss + 100.0 * float(slots)
        return loss

    def _go_on_floating(self, pos: Position) -> i64:
        for company in range(pos.title.company_count):
            if _is_floating(pos, company):
                purchase = make(BUY_SHARE, company, UNSOLD)
                if pos.bought:
                    return make(PASS)
                if pos.legal().has(purchase):
                    return purchase
                shares = shares_to_float(pos, company)
                lacking = shares * pos.par[company] - pos.cash[pos.to_act]
                slots = shares - _free_slots(pos)
                return self._cheapest_sale(pos, lacking, slots, bit(company)).move
        return NO_MOVE

    def _start_company(self, pos: Position) -> i64:
        company, seat = self._best_site(pos), pos.to_act
        if company == NOBODY or _fledglings(pos) & ~pos.floated:
            return NO_MOVE
        market, shares = pos.title.market, shares_to_float(pos, company)
        slots, means = shares - 1 - _free_slots(pos), cash_within_reach(pos, seat, NOBODY)
        spare: i64 = 0
        presidencies: i64 = 0
        for other in range(pos.title.company_count):
            spare += spare_shares(pos, seat, other) if pos.zone(other) == PLAIN else 0
            presidencies += 1 if pos.president[other] == seat else 0
        margin = self.start_margins[pos.phase_number]
        margin += self.empire * float(presidencies - 1) if presidencies else -self.first_start
        if slots > spare:
            return NO_MOVE
        best, forgone = Picker(margin), self.start_rate * self._best_return(pos)
        for index in range(len(market.par_cells)):
            cost = shares * market.par_price(index)
            is_top = (
                index + 1 == len(market.par_cells) or shares * market.par_price(index + 1) > means
            )
            if cost <= means and (is_top or index % 2 == 0):
                gain = self.appraiser.start_gain(pos, company, index)
                gain -= forgone * float(min(cost, pos.cash[seat]))
                gain -= self._cost_of_raising(pos, cost - pos.cash[seat], slots)
                gain -= self.raising * float(max(cost - pos.cash[seat], 0))
                gain += self.high_par[pos.phase.colour] * float(index)
                best.offer(make(PAR, company, index), gain + self.doubt * self.dice.noise())
        if best.move == NO_MOVE or pos.legal().has(best.move):
            return best.move
        cost = shares * market.par_price(detail_of(best.move))
        return self._cheapest_sale(pos, cost - pos.cash[seat], slots, _fledglings(pos)).move

    def _best_site(self, pos: Position) -> i64:
        earnings, best = self.appraiser.forecast.earnings, Picker()
        early = 1.0 / float(pos.phase.colour)
        for company in range(pos.title.company_count):
            if not pos.is_started(company):
                # A share that came with a private makes a company cheaper to float.
                gifts = float(pos.held(pos.to_act, company) + 100 - pos.held(UNSOLD, company))
                site = earnings.sites[company] + early * earnings.starts[company] + 0.015 * gifts
                best.offer(company, site + 0.08 * self.dice.noise())
        return best.move

    def _best_return(self, pos: Position) -> float:
        best = 0.0
        for company in range(pos.title.company_count):
            for source in range(POOL, UNSOLD + 1):
                if _is_on_sale(pos, company, source):
                    cost = float(share_cost(pos, company, source))
                    best = max(best, self.appraiser.worth[company] / cost - 1.0)
        return best

    def _invest(self, pos: Position) -> i64:
        legal, seat, best = pos.legal(), pos.to_act, Picker()
        needed = 0.0
        for company in range(pos.title.company_count):
            needed += self.appraiser.liability[company] if pos.president[company] == seat else 0.0
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) == BUY_SHARE or kind_of(move) == BUY_BOND:
                gain, cost = self.appraiser.purchase_gain(pos, move), _cost(pos, move)
                # Shares that are bought with a train's money may have to be sold at a loss.
                if kind_of(move) == BUY_SHARE and float(pos.cash[seat] - cost) < needed:
                    gain -= self.caution * float(cost)
                if gain > self.purchase_margin:
                    rank = gain - self._scarcity * float(cost)
                    best.offer(move, rank + self.doubt * self.dice.noise())
        swap = NO_MOVE if pos.bought else self._swap(pos, best.score)
        return best.move if swap == NO_MOVE else swap

    def _swap(self, pos: Position, rank_at_hand: float) -> i64:
        """Return a sale that would let us buy a share that is clearly better."""
        wanted = Picker(rank_at_hand + self.swap_margin)
        for company in range(pos.title.company_count):
            for source in range(POOL, UNSOLD + 1):
                move = make(BUY_SHARE, company, source)
                if _is_on_sale(pos, company, source) and not pos.legal().has(move):
                    gain = self.appraiser.purchase_gain(pos, move)
                    wanted.offer(move, gain - self._scarcity * float(_cost(pos, move)))
        if wanted.move == NO_MOVE:
            return NO_MOVE
        company, cost = subject_of(wanted.move), _cost(pos, wanted.move)
        slots: i64 = 1 - _free_slots(pos) if pos.zone(company) == PLAIN else 0
        sale = self._cheapest_sale(
            pos, cost - pos.cash[pos.to_act], slots, bit(company) | _fledglings(pos)
        )
        gain = wanted.score + self._scarcity * float(cost) + sale.score
        return sale.move if gain > self.swap_margin else NO_MOVE
