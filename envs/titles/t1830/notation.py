"""The actions of 1830's bonds."""

from functools import partial

from gym18xx.envs.engine.moves import detail_of, kind_of, make, subject_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import Rules
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.records.fields import Action, named
from gym18xx.envs.records.notation import PLAYER, Entity, Reading
from gym18xx.envs.records.standard import StandardNotation
from gym18xx.envs.titles.t1830 import bonds
from gym18xx.envs.titles.t1830.bonds import CLASS_NAMES


class Notation1830(StandardNotation):
    def __init__(self, pos: Position) -> None:
        super().__init__(pos)
        if "bonds" in pos.rules.variants:
            self.readers["pay_interest"] = lambda _: Reading(make(bonds.PAY_INTEREST))
            for kind in (bonds.ISSUE, bonds.REDEEM, bonds.BUY_BOND, bonds.SELL_BOND):
                self.readers[pos.rules.kind_name(kind)] = partial(self._read_bond, kind)
                self.writers[kind] = self._write_bond

    def entity_of(self, move: int) -> Entity:
        is_sale = kind_of(move) == bonds.SELL_BOND
        return Entity(PLAYER, self.pos.to_act) if is_sale else super().entity_of(move)

    def _read_bond(self, kind: int, action: Action) -> Reading:
        traded = kind in (bonds.BUY_BOND, bonds.SELL_BOND)
        company = named(action, "corporation", self.title.company_names) if traded else 0
        move = make(kind, named(action, "class", CLASS_NAMES), company)
        return Reading(move, self._write_bond(move))

    def _write_bond(self, move: int) -> Action:
        return self.fields_of(self.rules, move)

    @classmethod
    def fields_of(cls, rules: Ruleset, move: int) -> Action:
        assert isinstance(rules, Rules)
        if kind_of(move) in (bonds.ISSUE, bonds.REDEEM):
            return {"class": CLASS_NAMES[subject_of(move)]}
        if kind_of(move) in (bonds.BUY_BOND, bonds.SELL_BOND):
            company = rules.title.company_names[detail_of(move)]
            return {"class": CLASS_NAMES[subject_of(move)], "corporation": company}
        return super().fields_of(rules, move)


NOTATION = Notation1830
