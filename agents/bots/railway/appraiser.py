"""What a trade in shares or bonds gains, against cash that lies idle until the next stock round."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.railway.forecast import TRAINS, Forecast
from gym18xx.agents.bots.railway.holdings import shares_to_float
from gym18xx.agents.bots.railway.picker import after
from gym18xx.envs.engine.moves import detail_of, kind_of, subject_of
from gym18xx.envs.engine.position import BANK, POOL, UNSOLD, Position
from gym18xx.envs.engine.shares import largest_other_holding, start_company
from gym18xx.envs.engine.steps.stock import par_cost, share_cost
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1830.bonds import BUY_BOND, SELL_BOND
from gym18xx.envs.titles.t1830.rules import bonds_of


class Appraiser:
    def __init__(self, weights: dict[str, Any], forecast: Forecast) -> None:
        self.patience: Final = float(weights["patience"])
        self.loyalty: Final = float(weights["loyalty"])
        self.own_fall: Final = float(weights["own_fall"])
        self.rival_fall: Final = float(weights["rival_fall"])
        self.fear: Final = float(weights["fear"])
        self.stripping: Final = float(weights["stripping"])
        self.control: Final = float(weights["control"])
        self.dump_margin: Final = float(weights["dump_margin"])
        self.takeover_margin: Final = float(weights["takeover_margin"])
        self.trust: Final = float(weights["trust"])
        self.floating: Final = float(weights["floating"])
        self.bond_liking: Final = float(weights["bond_liking"])
        self.forecast: Final = forecast
        self.outlook: Final = forecast.outlook
        self.worth: Final = forecast.best_worth[:]  # by company: of one share
        self.liability: Final = forecast.liability[:]
        self._base = 0.0

    def appraise(self, pos: Position) -> None:
        self.forecast.frame(pos)
        self._base = self.forecast.worth(pos, TRAINS)
        for company in range(pos.title.company_count):
            self.worth[company] = self._share_worth(company)
            self.liability[company] = self.forecast.liability[company]

    def _share_worth(self, company: i64) -> float:
        short = self.forecast.short_worth[company]
        return short + self.patience * (self.forecast.best_worth[company] - short)

    def purchase_gain(self, pos: Position, move: i64) -> float:
        if kind_of(move) == BUY_BOND:
            return self._bond_gain(pos, move)
        company, source, seat = subject_of(move), detail_of(move), pos.to_act
        president, cost = pos.president[company], share_cost(pos, company, source)
        gain = self.worth[company] - float(cost)
        if source == UNSOLD and shares_to_float(pos, company) == 1:
            upheaval = self._upheaval(after(pos, move), company, 1, cost)
            return self._share_worth(company) - float(cost) + self.floating * upheaval
        if president == seat:
            gain += self.loyalty
        elif pos.held(seat, company) == pos.held(president, company):
            upheaval = self._upheaval(after(pos, move), company, 1, cost)
            return gain + upheaval - self.takeover_margin
        return gain + self._change_in_standing(pos, company, SHARE, source)

    def sale_gain(self, pos: Position, move: i64) -> float:
        if kind_of(move) == SELL_BOND:
            return -self._bond_gain(pos, move)
        company, percent, seat = subject_of(move), detail_of(move), pos.to_act
        shares, price = percent // SHARE, pos.price(company)
        gain = float(shares) * (float(price) - self.worth[company])
        if pos.president[company] == seat:
            gain -= float(shares) * self.loyalty
            if pos.held(seat, company) - percent < largest_other_holding(pos, seat, company):
                upheaval = self._upheaval(after(pos, move), company, -shares, price)
                return gain + upheaval - self.dump_margin
        market, cell = pos.title.market, pos.cell[company]
        for _ in range(shares):
            cell = market.down[cell]
        stake = self.outlook.stake(pos, company) - float(shares)
        weight = self.own_fall if stake > 0.0 else self.rival_fall
        gain -= weight * float(price - market.price[cell]) * stake
        return gain + self._change_in_standing(pos, company, -percent, POOL)

    def start_gain(self, pos: Position, company: i64, par_index: i64) -> float:
        """Return what starting the company and floating it alone gains."""
        trial, par = pos.copy(), pos.title.market.par_price(par_index)
        trial.pay(pos.to_act, BANK, par_cost(pos, company, par_index))
        start_company(trial, pos.to_act, company, par_index)
        shares = shares_to_float(pos, company)
        upheaval = self._upheaval(trial, company, shares, par)
        return upheaval + float(shares) * (self._share_worth(company) + self.loyalty - float(par))

    def _upheaval(self, trial: Position, company: i64, shares: i64, price: i64) -> float:
        """Price what a float or a new president does to the game, our traded shares apart."""
        change = self.forecast.worth(trial, TRAINS) - self._base
        traded = float(shares) * (self.forecast.final_worth[company] - float(price))
        return self.trust * (change - traded)

    def _bond_gain(self, pos: Position, move: i64) -> float:
        bonds = bonds_of(pos)
        assert bonds is not None
        coupons = bonds.classes[subject_of(move)].coupon * self.outlook.set_rounds
        return float(coupons) * self.bond_liking

    def _change_in_standing(self, pos: Position, company: i64, change: i64, source: i64) -> float:
        held, pool = pos.held(pos.to_act, company), pos.held(POOL, company)
        offered = pool + pos.held(UNSOLD, company)
        pool_after = pool - change if source == POOL else pool
        later = self._standing(pos, company, held + change, pool_after, offered - change)
        return later - self._standing(pos, company, held, pool, offered)

    def _standing(self, pos: Position, company: i64, held: i64, pool: i64, offered: i64) -> float:
        """Price the danger of losing the company, or of being handed it, at these holdings."""
        seat, president = pos.to_act, pos.president[company]
        if president == seat:
            for rival in range(pos.players):
                bought = min(offered, (pos.cash[rival] // pos.price(company) + 1) * SHARE)
                if rival != seat and pos.held(rival, company) + bought > held:
                    assets = float(pos.treasury(company) + 250 * pos.train_total(company))
                    return -self.control * max(assets - 3.0 * self.liability[company], 0.0)
            return 0.0
        must_sell = pos.held(president, company) - held + SHARE
        if (
            held < pos.rules.president_percent(pos, company)
            or pool + must_sell > pos.title.pool_limit
        ):
            return 0.0
        danger = self.liability[company]
        for other in range(pos.title.company_count):
            if other != company and pos.president[other] == president:
                return -self.fear * (danger + self.stripping * float(cheapest_price(pos)))
        return -self.fear * danger
