"""What bonds add to the standard encoding."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.actions import Group, pairs
from gym18xx.envs.encoding.base import Block, Encoding, each, flags
from gym18xx.envs.encoding.railway import Columns
from gym18xx.envs.encoding.standard import STEPS, StandardEncoding, seat_at
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.titles.t1830.bonds import (
    BUY_BOND,
    CLASS_NAMES,
    CLASSES,
    ISSUE,
    PAY_INTEREST,
    REDEEM,
    SELL_BOND,
)
from gym18xx.envs.titles.t1830.rules import bonds_of


class Encoding1830(StandardEncoding):
    bond_block: Block

    def step_names(self) -> list[str]:
        trains = STEPS.index("train")
        return STEPS[:trains] + ["interest", "redemption"] + STEPS[trains:] + ["new bonds"]

    def flagged_variants(self) -> list[str]:
        """The third 6-train shows in the count of those for sale."""
        return [name for name in super().flagged_variants() if name != "optional_6_train"]

    def own_actions(self) -> list[Group]:
        return [
            (ISSUE, "issue", CLASS_NAMES),
            (PAY_INTEREST, "pay interest", [""]),
            (REDEEM, "redeem", CLASS_NAMES),
            (BUY_BOND, "buy bond", pairs(self.title.company_names, CLASS_NAMES)),
            (SELL_BOND, "sell bond", pairs(self.title.company_names, CLASS_NAMES)),
        ]

    def last_turn_columns(self) -> Columns:
        classes = each("issued", CLASS_NAMES) + each("redeemed", CLASS_NAMES)
        return [("interest", 100)] + super().last_turn_columns() + classes + flags("class unlocked")

    def end_turn_block(self, pos: Position, out: Writer) -> None:
        bonds = None if pos.operator == NOBODY else bonds_of(pos)
        out.put(
            i64(0) if bonds is None else bonds.interest_on(bonds.outstanding(pos, pos.operator))
        )
        super().end_turn_block(pos, out)
        out.bits(i64(0) if bonds is None else bonds.issued_this_turn(pos), CLASSES)
        out.bits(i64(0) if bonds is None else bonds.redeemed_this_turn(pos), CLASSES)
        out.flag(bonds is not None and bonds.unlocked_this_turn(pos))

    def add_own_blocks(self) -> None:
        held = [(f"{bond} held by {seat}", 1) for seat in self.seat_names for bond in CLASS_NAMES]
        columns = each("outstanding", CLASS_NAMES) + each("sold by", self.seat_names) + held
        self.bond_block = self.add_block("bonds", self.title.company_names, columns)

    def write_own_blocks(self, pos: Position, observer: i64, out: Writer) -> None:
        bonds, absent = bonds_of(pos), self.most_seats - pos.players
        for company in range(pos.title.company_count):
            outstanding = i64(0) if bonds is None else bonds.outstanding(pos, company)
            if bonds is None or outstanding == 0:
                out.bits(0, self.bond_block.width)
                continue
            out.bits(outstanding, CLASSES)
            for offset in range(pos.players):
                sold = bonds.has_sold(pos, seat_at(pos, observer, offset), company)
                out.flag(sold and pos.operator == NOBODY)
            out.skip(absent)
            for offset in range(pos.players):
                for bond in range(CLASSES):
                    out.put(bonds.held(pos, seat_at(pos, observer, offset), company, bond))
            out.skip(absent * CLASSES)

    def extended(self) -> Encoding:
        by_seat = ["sold by {}"] + [f"{name} held by {{}}" for name in CLASS_NAMES]
        return self.extended_with({"bonds": by_seat}, ["buy bond", "sell bond"])


ENCODING: Final = Encoding1830
