"""The heuristic in a stock round. Sales move no price, so it keeps trading up to better shares."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.bots.t1825.outlook import Outlook
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.market import PLAIN
from gym18xx.envs.engine.moves import (
    BUY_PRIVATE,
    BUY_SHARE,
    NO_MOVE,
    PAR,
    PASS,
    SELL_SHARES,
    kind_of,
    make,
    subject_of,
)
from gym18xx.envs.engine.position import BANK, POOL, UNSOLD
from gym18xx.envs.engine.shares import largest_other_holding
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1825.holdings import (
    certificate_cost,
    certificates,
    director_percent,
    is_released,
    ordinary_percent,
    share_percent,
)
from gym18xx.envs.titles.t1825.parts import (
    COMPANIES,
    HALF,
    OWN_TRAIN,
    PRIVATES,
    SALE_FEE,
    SELL_PRIVATE,
    is_minor,
)
from gym18xx.envs.titles.t1825.position import Position1825
from gym18xx.envs.titles.t1825.stock import fixed_par


class Trade:
    """The best of the trades offered to it. `gain` is that of the certificate while it is held."""

    def __init__(self, rank: float) -> None:
        self.rank = rank
        self.move: i64 = NO_MOVE
        self.gain = 0.0
        self.money: i64 = 0

    def offer(self, move: i64, rank: float, gain: float, money: i64) -> None:
        if rank > self.rank:
            self.rank, self.move, self.gain, self.money = rank, move, gain, money


class Investor:
    def __init__(self, weights: dict[str, Any], outlook: Outlook, dice: Dice) -> None:
        self.control: Final = float(weights["control"])
        self.help: Final = float(weights["help"])
        self.stalled: Final = float(weights["stalled"])
        self.minor_risk: Final = float(weights["minor_risk"])
        self.margin: Final = float(weights["margin"])
        self.eagerness: Final = float(weights["eagerness"])
        self.usual_cost: Final[i64] = weights["usual_cost"]
        self.doubt: Final = float(weights["doubt"])
        self.outlook: Final = outlook
        self.dice: Final = dice
        self._gains: Final = vec[float]([0.0] * COMPANIES)  # of 10%
        self._is_poor = False  # whether cash runs out before the certificate limit is reached

    def trade(self, pos: Position1825) -> i64:
        seat, legal = pos.seat, pos.legal()
        if pos.dealt < PRIVATES and legal.has(make(BUY_PRIVATE, pos.dealt)):
            return legal.find(make(BUY_PRIVATE, pos.dealt))
        if pos.bought and legal.has(make(PASS)):
            return make(PASS)
        self.outlook.take(pos)
        room = pos.rules.cert_limit - certificates(pos, seat)
        self._is_poor = pos.cash[seat] < (room - 1) * self.usual_cost
        for company in range(COMPANIES):
            self._gains[company] = self._gain(pos, company) if pos.is_started(company) else 0.0
        worst = self._worst_holding(pos)
        if not legal.has(make(PASS)):
            return legal.items[0] if worst.move == NO_MOVE else worst.move
        now, later = Trade(0.0), Trade(0.0)
        self._shop(pos, now, later, worst)
        is_better = later.move != NO_MOVE and later.gain > worst.gain + self.margin
        if now.move != NO_MOVE and not (is_better and later.rank > self.eagerness * now.rank):
            return legal.find(now.move)
        return worst.move if is_better or worst.gain < -self.margin else NO_MOVE

    def _rank(self, gain: float, money: i64) -> float:
        return gain * float(self.usual_cost) / float(max(money, 10)) if self._is_poor else gain

    def _gain(self, pos: Position1825, company: i64) -> float:
        if pos.has_floated(company):
            return self.outlook.gain(pos, company, pos.cell[company], pos.treasury(company))
        return self._gain_when_new(pos, company, pos.cell[company], 100 - pos.held(UNSOLD, company))

    def _gain_when_new(self, pos: Position1825, company: i64, cell: i64, sold: i64) -> float:
        """Judge a company that has not formed, by whether the cash at the table will form it."""
        par, funds = pos.title.market.price[cell], 0.0
        places: i64 = 0  # under the certificate limit, at the whole table
        for seat in range(pos.players):
            room = pos.rules.cert_limit - certificates(pos, seat)
            places += max(room, 0)
            if seat == pos.seat:
                funds += float(min(pos.cash[seat], (max(room, 1) + 1) * par))
            else:
                funds += self.help * float(min(pos.cash[seat], max(room, 0) * par))
        capital, needed = 10 * par, pos.title.float_percent
        if is_minor(company):
            cost = pos.title.trains[OWN_TRAIN[company]].price
            needed = director_percent(pos, company)
            while par * needed < cost * SHARE:
                needed += share_percent(pos, company)
            capital = par * max(needed, sold) // SHARE - cost
            if needed == director_percent(pos, company):
                funds = float(par * needed)  # its first purchase forms it
        gain = self.outlook.gain(pos, company, cell, capital)
        lacking = (needed - sold) // SHARE
        if funds >= float(par * lacking):
            return gain
        # Cash will come with the next dividends, but room for more certificates will not.
        return min(gain, self.stalled * gain if places > lacking else 0.0)

    def _shop(self, pos: Position1825, now: Trade, later: Trade, sale: Trade) -> None:
        """Find the best purchase that is legal, and the best that the sale would make legal."""
        seat, funds = pos.seat, pos.cash[pos.seat] + sale.money
        sold: i64 = NOBODY
        if sale.move != NO_MOVE and kind_of(sale.move) == SELL_SHARES:
            sold = subject_of(sale.move)
        for private in range(PRIVATES if pos.dealt == PRIVATES else 0):
            if pos.private_owner[private] == BANK and not has_bit(
                pos.sold[seat], COMPANIES + private
            ):
                gain, price = self._income(pos, private), pos.title.privates[private].price
                self._consider(pos, now, later, funds, make(BUY_PRIVATE, private), gain, price)
        for company in range(COMPANIES):
            if has_bit(pos.sold[seat], company):
                continue
            if pos.is_started(company):
                for source in range(POOL, UNSOLD + 1):
                    move = self._purchase(pos, company, source)
                    if move != NO_MOVE:
                        cost = certificate_cost(pos, company, source)
                        gain = self._certificate_gain(pos, company) + self._takeover(pos, company)
                        gain += float(certificate_cost(pos, company, POOL) - cost)
                        # Its own sale would bar the purchase.
                        budget: i64 = 0 if company == sold else funds
                        self._consider(pos, now, later, budget, move, gain, cost)
            elif is_released(pos, company):
                self._consider_starts(pos, now, later, funds, company)

    def _purchase(self, pos: Position1825, company: i64, source: i64) -> i64:
        if ordinary_percent(pos, source, company):
            return make(BUY_SHARE, company, source)
        half = make(BUY_SHARE, company, POOL, HALF)
        return half if source == POOL and pos.legal().has(half) else NO_MOVE

    def _consider_starts(
        self, pos: Position1825, now: Trade, later: Trade, funds: i64, company: i64
    ) -> None:
        market, shares = pos.title.market, director_percent(pos, company) // SHARE
        for index in range(len(market.par_cells)):
            price = market.par_price(index)
            if is_minor(company):
                # A par that forms it at once risks nothing on later turns.
                if shares * price < pos.title.trains[OWN_TRAIN[company]].price:
                    continue
            elif index != fixed_par(pos.title, company):
                continue
            if shares * price <= funds and index < len(market.par_cells) - 1:
                gain = self._gain_when_new(pos, company, market.par_cells[index], 0)
                gain = float(shares) * (gain - self.minor_risk if is_minor(company) else gain)
                move = make(PAR, company, index)
                self._consider(pos, now, later, funds, move, gain, shares * price)

    def _consider(
        self,
        pos: Position1825,
        now: Trade,
        later: Trade,
        funds: i64,
        move: i64,
        gain: float,
        cost: i64,
    ) -> None:
        rank = self._rank(gain, cost) * (1.0 + self.doubt * self.dice.noise())
        if pos.legal().has(move):
            now.offer(move, rank, gain, cost)
        elif cost <= funds:
            later.offer(move, rank, gain, cost)

    def _certificate_gain(self, pos: Position1825, company: i64) -> float:
        return self._gains[company] * float(share_percent(pos, company) // SHARE)

    def _income(self, pos: Position1825, private: i64) -> float:
        total, weight = 0.0, 1.0
        for _ in range(self.outlook.rounds):
            total += weight * float(pos.title.privates[private].revenue)
            weight *= self.outlook.discount
        return total

    def _takeover(self, pos: Position1825, company: i64) -> float:
        """Return the worth of one more certificate towards winning or keeping a directorship."""
        seat, share = pos.seat, share_percent(pos, company)
        lead = pos.held(seat, company) - largest_other_holding(pos, seat, company)
        if pos.in_receivership(company):
            # With a director the company pays again, and two certificates make one.
            trial = pos.copy()
            trial.president[company] = seat
            more = self._gain(trial, company) - self._gains[company]
            can_finish = pos.cash[seat] >= 2 * certificate_cost(pos, company, POOL)
            return more * float(share // SHARE) if can_finish or pos.held(seat, company) else 0.0
        is_close = -share <= lead <= 0 and pos.held(seat, company) > 0
        return self.control * max(self._gains[company], 0.0) if is_close else 0.0

    def _worst_holding(self, pos: Position1825) -> Trade:
        """Find the sale that gives up least. Yellow certificates free no room."""
        seat, legal, worst = pos.seat, pos.legal(), Trade(-1e18)
        is_full = certificates(pos, seat) >= pos.rules.cert_limit
        for private in range(PRIVATES):
            if legal.has(make(SELL_PRIVATE, private)):
                gain = self._income(pos, private) + float(SALE_FEE)
                money = pos.title.privates[private].price - SALE_FEE
                worst.offer(make(SELL_PRIVATE, private), -self._rank(gain, money), gain, money)
        for company in range(COMPANIES):
            percent, held = share_percent(pos, company), pos.held(seat, company)
            gain = self._gains[company]
            if held == 0 or (is_full and pos.zone(company) != PLAIN and gain >= 0.0):
                continue
            if pos.president[company] == seat:
                percent = held if held == 2 * percent else percent
                kept, rival = held - percent, largest_other_holding(pos, seat, company)
                if gain > 0.0 and kept < max(rival, 1):
                    gain *= 1.0 + 2.0 * self.control
            elif pos.president[company] == NOBODY:
                gain += self._takeover(pos, company) / float(percent // SHARE)
            move, money = make(SELL_SHARES, company, percent), pos.price(company) * percent // SHARE
            if legal.has(move):
                gain *= float(percent // SHARE)
                worst.offer(move, -self._rank(gain, money), gain, money)
        return worst
