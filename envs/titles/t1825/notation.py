"""The actions of 1825: privates sold back, half a director's certificate, and leased trains."""

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.errors import RecordError, quote
from gym18xx.envs.engine.moves import make, rotation_of, subject_of
from gym18xx.envs.engine.position import DEPOT, DISCARDS, POOL, Position
from gym18xx.envs.engine.rules import Rules
from gym18xx.envs.engine.runs import Claim, Run, best_run
from gym18xx.envs.engine.state import NOBODY, Ruleset
from gym18xx.envs.engine.steps.trains import depot_sells
from gym18xx.envs.records.fields import Action, as_number, named
from gym18xx.envs.records.ledger import PRESIDENT
from gym18xx.envs.records.notation import Reading
from gym18xx.envs.records.railway import RailwayNotation
from gym18xx.envs.titles.t1825.parts import (
    HALF,
    LEASE,
    LEASE_COST,
    LNWR,
    SALE_FEE,
    SELL_PRIVATE,
)
from gym18xx.envs.titles.t1825.position import own
from gym18xx.envs.titles.t1825.runs import price_claims

OTHERS = {
    **{f"unit_{units}": f"Unit {units}" for units in ("2", "3", "4")},
    **{f"unit_{units}": f"Units {'+'.join(units)}" for units in ("12", "23", "123")},
    **{f"r{kit}": f"Regional Kit R{kit}" for kit in (2, 3)},
    **{f"k{kit}": f"Kit K{kit}" for kit in (1, 2, 3, 5, 6, 7)},
    **{f"db{kit}": f"the variant DB{kit}" for kit in (1, 2, 3)},
    "d1": "Development Kit D1",
    "u3p": "the extra trains of Unit 3",
}
# What 18xx.games plays when a record names no unit, by the number of players.
USUAL_UNITS = {2: "unit_3", 3: "unit_2", 6: "unit_12", 7: "unit_12", 8: "unit_123", 9: "unit_123"}
WE_PLAY = "we play only Unit 1 ('unit_1'), with or without Regional Kit R1 ('r1')"


class Notation1825(RailwayNotation):
    @staticmethod
    def read_rules(names: list[str], players: int) -> list[str]:
        if not names and players in USUAL_UNITS:
            unit = USUAL_UNITS[players]
            raise RecordError(
                f"it names no unit, which for {players} players means {OTHERS[unit]} ('{unit}'); "
                + WE_PLAY
            )
        others = [f"{OTHERS[name.lower()]} ('{name}')" for name in names if name.lower() in OTHERS]
        if others:
            raise RecordError(f"it uses {' and '.join(others)}; {WE_PLAY}")
        ours = ["wales" if name.lower() in ("r1", "wales") else name for name in names]
        # 'big_bank' changes nothing with one unit, nor 'strict_bank' with no kit.
        idle = {"unit_1", "big_bank"} | (set() if "wales" in ours else {"strict_bank"})
        return [name for name in ours if name.lower() not in idle]

    @staticmethod
    def write_rules(names: list[str], players: int) -> list[str]:
        return ["unit_1"] + ["r1" if name == "wales" else name for name in names]

    def __init__(self, pos: Position) -> None:
        super().__init__(pos)
        self.own = own(pos)
        self.ledger.follow_shares(LNWR)
        del self.readers["bankrupt"], self.readers["bid"]
        self.readers |= {"sell_company": self._read_private_sale, "special_buy": self._read_lease}
        self.writers |= {SELL_PRIVATE: self._write_private_sale, LEASE: self._write_lease}

    @classmethod
    def fields_of(cls, rules: Ruleset, move: int) -> Action:
        assert isinstance(rules, Rules)
        title, kind, subject = rules.title, moves.kind_of(move), subject_of(move)
        if kind == SELL_PRIVATE:
            private = title.privates[subject]
            return {"company": private.name, "price": private.price - SALE_FEE}
        if kind == LEASE:
            return {"description": title.train_names[subject], "cost": LEASE_COST}
        fields = super().fields_of(rules, move)
        if kind == moves.BUY_SHARE and rotation_of(move) == HALF:
            fields["percent"] = title.companies[subject].president_percent
        return fields

    def follow(self) -> None:
        """Follow the trains that no action names: a minor's own, and a receiver's purchase."""
        self.ledger.follow_trains([DISCARDS])

    # Privates and shares.

    def _read_private_sale(self, action: Action) -> Reading:
        move = make(SELL_PRIVATE, named(action, "company", self.title.private_names))
        written = self._write_private_sale(move)
        as_number(action.get("price"), "'price'", written["price"], written["price"])
        return Reading(move, written)

    def _write_private_sale(self, move: int) -> Action:
        return self.fields_of(self.pos.rules, move)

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
        return self.fields_of(self.pos.rules, move)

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
