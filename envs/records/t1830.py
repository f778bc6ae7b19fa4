"""The actions that only 1830 has: its privates' powers, and bonds."""

from functools import partial

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.moves import detail_of, kind_of, make, rotation_of, subject_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.records.fields import Action, named
from gym18xx.envs.records.notation import PLAYER, PRIVATE, Entity, Reading
from gym18xx.envs.records.railway import RailwayNotation
from gym18xx.envs.titles.t1830 import bonds
from gym18xx.envs.titles.t1830.bonds import CLASS_NAMES
from gym18xx.envs.titles.t1830.powers import CS_LAY, DH_LAY, MH_EXCHANGE, DHTokenStep

# A private, the shared kind whose action it takes, and the kind that this makes.
POWERS = (
    ("CS", moves.LAY_TILE, CS_LAY),
    ("DH", moves.LAY_TILE, DH_LAY),
    ("MH", moves.BUY_SHARE, MH_EXCHANGE),
)


class Notation1830(RailwayNotation):
    def __init__(self, pos: Position) -> None:
        super().__init__(pos)
        self.private = {name: index for index, name in enumerate(pos.title.private_names)}
        for _, shared, own in POWERS:
            self.writers[own] = self.writers[shared]
        if "bonds" in pos.rules.variants:
            self.readers["pay_interest"] = lambda _: Reading(make(bonds.PAY_INTEREST))
            for kind in (bonds.ISSUE, bonds.REDEEM, bonds.BUY_BOND, bonds.SELL_BOND):
                self.readers[pos.rules.kind_name(kind)] = partial(self._read_bond, kind)
                self.writers[kind] = self._write_bond

    def entity_of(self, move: int) -> Entity:
        kind = kind_of(move)
        for name, _, own in POWERS:
            if kind == own:
                return Entity(PRIVATE, self.private[name])
        if isinstance(self.pos.step, DHTokenStep) and kind in (moves.PASS, moves.PLACE_TOKEN):
            return Entity(PRIVATE, self.private["DH"])
        if kind == bonds.SELL_BOND:
            return Entity(PLAYER, self.pos.to_act)
        return super().entity_of(move)

    def made_by_private(self, move: int, private: int) -> int:
        for name, shared, own in POWERS:
            if private == self.private[name] and kind_of(move) == shared:
                return make(own, subject_of(move), detail_of(move), rotation_of(move))
        return move

    def buyer_of(self, action: Action) -> int:
        if str(action.get("entity")).strip().upper() == "MH":
            return self.pos.private_owner[self.private["MH"]]
        return super().buyer_of(action)

    def _read_bond(self, kind: int, action: Action) -> Reading:
        traded = kind in (bonds.BUY_BOND, bonds.SELL_BOND)
        company = named(action, "corporation", self.title.company_names) if traded else 0
        move = make(kind, named(action, "class", CLASS_NAMES), company)
        return Reading(move, self._write_bond(move))

    def _write_bond(self, move: int) -> Action:
        arguments = {"class": CLASS_NAMES[subject_of(move)]}
        if kind_of(move) in (bonds.BUY_BOND, bonds.SELL_BOND):
            arguments["corporation"] = self.title.company_names[detail_of(move)]
        return arguments


NOTATION = Notation1830
