"""The actions of 1825: privates sold back, half a director's certificate, and leased trains."""

from collections.abc import Callable
from functools import partial

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.errors import RecordError, quote
from gym18xx.envs.engine.moves import make, rotation_of, subject_of
from gym18xx.envs.engine.position import DEPOT, DISCARDS, POOL, Position, shed
from gym18xx.envs.engine.runs import Claim, Run, best_run
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import depot_sells
from gym18xx.envs.records.fields import Action, as_number, named
from gym18xx.envs.records.ledger import PRESIDENT
from gym18xx.envs.records.notation import Reading
from gym18xx.envs.records.railway import RailwayNotation
from gym18xx.envs.titles.t1825.parts import (
    COMPANIES,
    HALF,
    LEASE,
    LEASE_COST,
    LNWR,
    SALE_FEE,
    SELL_PRIVATE,
    TRAINS,
)
from gym18xx.envs.titles.t1825.position import own
from gym18xx.envs.titles.t1825.runs import price_claims


class Notation1825(RailwayNotation):
    def __init__(self, pos: Position) -> None:
        super().__init__(pos)
        self.own = own(pos)
        self.ledger.follow_shares(LNWR)
        del self.readers["bankrupt"], self.readers["bid"]
        self.readers |= {"sell_company": self._read_private_sale, "special_buy": self._read_lease}
        self.writers |= {SELL_PRIVATE: self._write_private_sale, LEASE: self._write_lease}
        self.readers = {
            name: partial(self._read_and_follow, reader) for name, reader in self.readers.items()
        }

    def _read_and_follow(self, reader: Callable[[Action], Reading], action: Action) -> Reading:
        reading = reader(action)
        follow_pieces = reading.follow

        def follow() -> None:
            if follow_pieces is not None:
                follow_pieces()
            self._follow_trains()

        reading.follow = follow
        return reading

    def _follow_trains(self) -> None:
        """Follow the trains that no action names: a minor's own, and a receiver's purchase."""
        ledger = self.ledger
        for train in range(TRAINS):
            for holder in map(shed, range(COMPANIES)):
                if self.pos.trains(holder, train) > len(ledger.copies_of(train, holder)):
                    was_discarded = len(ledger.discarded[train]) > self.pos.trains(DISCARDS, train)
                    copy = ledger.copies_of(train, DISCARDS if was_discarded else DEPOT)[0]
                    ledger.move_train(train, copy, holder)

    # Privates and shares.

    def _read_private_sale(self, action: Action) -> Reading:
        move = make(SELL_PRIVATE, named(action, "company", self.title.private_names))
        written = self._write_private_sale(move)
        as_number(action.get("price"), "'price'", written["price"], written["price"])
        return Reading(move, written)

    def _write_private_sale(self, move: int) -> Action:
        private = self.title.privates[subject_of(move)]
        return {"company": private.name, "price": private.price - SALE_FEE}

    def _read_purchase(self, action: Action) -> Reading:
        company, numbers, holder = self.read_shares(action)
        if holder != POOL or numbers != [PRESIDENT]:
            return super()._read_purchase(action)
        details, buyer = self.title.companies[company], self.pos.to_act
        if action.get("percent") not in (None, details.share_percent, details.president_percent):
            raise RecordError(f"{quote(action['shares'])} is not {quote(action['percent'])}%")

        def follow() -> None:
            self.ledger.hand_over(company, self.ledger.ordinary(company, buyer), POOL)
            self.ledger.hand_over(company, [PRESIDENT], buyer)

        move = make(moves.BUY_SHARE, company, POOL, HALF)
        return Reading(move, self.write_purchase(move), follow)

    def write_purchase(self, move: int) -> Action:
        if rotation_of(move) != HALF:
            return super().write_purchase(move)
        whole = self.title.companies[subject_of(move)].president_percent
        return self.write_shares(subject_of(move), [PRESIDENT], whole)

    def stays_president(self, company: int, sold: int) -> bool:
        kept = self.pos.held(self.pos.to_act, company) - sold
        holds_enough = kept >= self.title.companies[company].president_percent
        return holds_enough and super().stays_president(company, sold)

    # Trains.

    def _read_lease(self, action: Action) -> Reading:
        move = make(LEASE, named(action, "description", self.title.train_names))
        as_number(action.get("cost", LEASE_COST), "'cost'", LEASE_COST, LEASE_COST)
        return Reading(move, self._write_lease(move))

    def _write_lease(self, move: int) -> Action:
        return {"description": self.title.train_names[subject_of(move)], "cost": LEASE_COST}

    def runners(self) -> list[str]:
        leased = self.own.leased
        if leased == NOBODY:
            return super().runners()
        lender = DEPOT if depot_sells(self.pos, leased) else DISCARDS
        return [*super().runners(), self.train_id(leased, lender)]

    def run_to_write(self) -> Run:
        """For 18xx.games, every train that passes the halt must name it."""
        return best_run(self.pos, self.pos.operator, every_stop=self.own.site_rules)

    def price_claims(self, claims: list[Claim]) -> int:
        return price_claims(self.own, claims)


NOTATION = Notation1825
