"""A company as the forecast sees it: no map, only money and trains."""

from typing import Final

from mypy_extensions import i64

from gym18xx.agents.bots.railway.earnings import one
from gym18xx.envs.engine.state import NOBODY


class Firm:
    def __init__(self, company: i64, first_permanent: i64) -> None:
        self._permanent: Final = one(first_permanent)
        self.company: Final = company
        self.is_active = False
        self.president: i64 = NOBODY  # NOBODY for one that the forecast itself starts
        self.cell: i64 = 0
        self.cash = 0.0
        self.fleet: i64 = 0
        self.trains: i64 = 0
        self.stops = 0.0  # that its trains are worth
        self.stop_value = 0.0
        self.stake = 0.0
        self.pool = 0.0  # shares
        self.private_income = 0.0
        self.interest = 0.0
        self.redemption = 0.0
        self.debt_per_share = 0.0
        self.bond_stake = 0.0  # what a round's coupons are worth to us
        # What the forecast finds.
        self.dividends = 0.0  # on one share
        self.income = 0.0  # the same, each dollar at its growth
        self.short_worth = 0.0  # of a share that is held to the next stock round
        self.best_worth = 0.0  # of one that is held for as long as is best
        self.liability = 0.0  # what its president must add before the next stock round

    def has_permanent(self) -> bool:
        return self.fleet >= self._permanent
