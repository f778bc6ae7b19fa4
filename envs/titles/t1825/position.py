"""A position of 1825: the shared tables, and those that only this title needs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.key import KeyWriter
from gym18xx.envs.engine.position import BANK, DEPOT, UNSOLD, Position, account, train_holder
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, filled, has_bit
from gym18xx.envs.titles.t1825.parts import COMPANIES, FIRST_MINOR, OWN_TRAIN, TRAINS, is_minor

if TYPE_CHECKING:
    from gym18xx.envs.titles.t1825.rules import Rules1825
    from gym18xx.envs.titles.t1825.survey import Survey

# The bank's account also holds the companies' credits, which never run out.
_CREDITS: Final = 1_000_000_000


class Position1825(Position):
    def __init__(self, rules: Rules1825, old: Position1825 | None = None) -> None:
        super().__init__(rules, old)
        self.rulebook: Final = rules
        self.site_rules: Final = rules.site_rules

        # Stock rounds. A seat's `sold` has the privates' bits above the companies'.
        self.dealt: i64 = old.dealt if old else 0  # how many privates have had a first owner
        self.band: i64 = old.band if old else 1  # the latest one released
        self.just_bought: i64 = old.just_bought if old else NOBODY
        self.formation: Final[vec[i64]] = old.formation[:] if old else filled(COMPANIES)  # from 1
        self.closed: i64 = old.closed if old else 0  # with the minors of a game without Wales

        # A company's turn.
        self.lays_left: i64 = old.lays_left if old else 0
        self.first_lay: i64 = old.first_lay if old else NOWHERE
        self.leased: i64 = old.leased if old else NOBODY
        self.debt: i64 = old.debt if old else 0
        self.crowded: bool = old.crowded if old else False  # a company may be over its train limit
        self.peaked: bool = old.peaked if old else False  # a dividend took a price to the top

        self.survey: Survey | None = None
        if old is None:
            self.cash[BANK] += _CREDITS
            for minor in range(FIRST_MINOR, COMPANIES):
                self.add_trains(DEPOT, OWN_TRAIN[minor], -1)
                if not rules.wales:
                    self.close(minor)

    def copy(self) -> Position1825:
        return Position1825(self.rulebook, self)

    def write_key(self, key: KeyWriter) -> None:
        super().write_key(key)
        key.add(self.dealt)
        key.add(self.band)
        key.add(self.closed)
        key.add(self.leased)
        key.add(self.debt)
        key.flag(self.crowded)
        key.flag(self.peaked)
        if not self.is_operating():
            key.add(self.just_bought)
        elif self.is_to_come("track"):
            key.add(self.lays_left)
            key.add(self.first_lay)

    def place_in_tie(self, company: i64) -> i64:
        count: i64 = 0
        for other in range(COMPANIES):
            is_tied = self.par[other] == self.par[company] and is_minor(other) == is_minor(company)
            count += i64(is_tied and self.formation[other] < self.formation[company])
        return count

    def runners(self, company: i64, train: i64) -> i64:
        is_leased = company == self.operator and self.leased == train
        return self.trains(train_holder(company), train) + i64(is_leased)

    def bank_cash(self) -> i64:
        """Return what is left of the money that players can hold."""
        cash = self.title.bank
        for seat in range(self.players):
            cash -= self.cash[seat]
        return cash

    def check_bank(self) -> None:
        if self.bank_cash() < 0:
            self.bank_broken = True

    def is_gone(self, company: i64) -> bool:
        return has_bit(self.closed, company)

    def in_receivership(self, company: i64) -> bool:
        """Say whether the director's certificate is in the pool."""
        return self.president[company] == NOBODY and self.is_started(company)

    def is_moribund(self, company: i64) -> bool:
        return is_minor(company) and self.in_receivership(company)

    def close(self, company: i64) -> None:
        """Take a company out of the game with all that it has."""
        self.closed |= bit(company)
        self.floated &= ~bit(company)
        self.cell[company] = NOWHERE
        self.president[company] = NOBODY
        self.par[company] = self.last_revenue[company] = 0
        self.pay(account(company), BANK, self.treasury(company))
        for holder in range(UNSOLD):
            self.move_shares(company, holder, UNSOLD, self.held(holder, company))
        for train in range(TRAINS):
            self.add_trains(
                train_holder(company), train, -self.trains(train_holder(company), train)
            )
        for stop in range(len(self.tokens)):
            self.tokens[stop] &= ~bit(company)
        self.tokens_used[company] = len(self.title.companies[company].token_costs)
        self.map_version += 1


def own(pos: Position) -> Position1825:
    assert isinstance(pos, Position1825)
    return pos
