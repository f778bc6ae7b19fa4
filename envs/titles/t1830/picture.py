"""What bonds add to the picture."""

from collections.abc import Mapping
from typing import ClassVar

from gym18xx.envs.engine.moves import detail_of, kind_of, subject_of
from gym18xx.envs.render.payments import Cause, Change
from gym18xx.envs.render.renderer import Sheet, sheet
from gym18xx.envs.render.standard import StandardPayments, StandardRenderer
from gym18xx.envs.titles.t1830 import bonds
from gym18xx.envs.titles.t1830.rules import bonds_of


class Payments1830(StandardPayments):
    def income(self, change: Change) -> str:
        if change.cause is Cause.ROUND_END:
            return "Interest on bonds"
        is_redemption = change.cause is Cause.MOVE and kind_of(change.move) == bonds.REDEEM
        return "Paid to the bondholders" if is_redemption else super().income(change)

    def expense(self, change: Change) -> str:
        return " in interest" if change.cause is Cause.TURNS else ""


class Renderer1830(StandardRenderer):
    payments_class = Payments1830
    words: ClassVar[Mapping[str, str]] = {
        "multiple_brown_from_ipo": "Brown shares from the IPO",
        "optional_6_train": "A third 6-train",
    }

    def _bond_classes(self) -> list[bonds.BondClass]:
        own = bonds_of(self.pos)
        return [] if own is None else list(own.classes)

    def references(self) -> list[Sheet]:
        heads = [
            "Class",
            "Certificates",
            "Raises",
            "Interest on each",
            "Redeemed for",
            "From phase",
        ]
        rows: list[list[object]] = [list(heads)]
        for name, bond in zip(bonds.CLASS_NAMES, self._bond_classes(), strict=False):
            sums = map(self.money, (bond.raises, bond.coupon, bond.redemption))
            rows.append([name, bond.certificates, *sums, self.title.phase_names[bond.phase]])
        return sheet("Bonds", rows) + super().references()

    def button(self, move: int) -> tuple[str, str]:
        group, label = super().button(move)
        kind, subject, verb = kind_of(move), subject_of(move), label.partition(" ")[0]
        if kind in (bonds.ISSUE, bonds.REDEEM):
            bond = self._bond_classes()[subject]
            sum_ = self.money(bond.raises if kind == bonds.ISSUE else bond.redemption)
            return "Bonds", f"{verb} {bonds.CLASS_NAMES[subject]} for {sum_}"
        if kind in (bonds.BUY_BOND, bonds.SELL_BOND):
            label = f"{verb} bond {bonds.CLASS_NAMES[subject]} {self.money(bonds.FACE_VALUE)}"
            return self.title.company_names[detail_of(move)], label
        return group, label


RENDERER = Renderer1830
