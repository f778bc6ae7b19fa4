"""1830 as text, and its part of the drawing."""

from collections.abc import Sequence

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import BID, detail_of, kind_of, subject_of
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.render.artist import Cell, Rows, Sheet, sheet
from gym18xx.envs.render.railway import render_position
from gym18xx.envs.render.railway_artist import RailwayArtist
from gym18xx.envs.render.tables import table
from gym18xx.envs.titles.t1830 import bonds
from gym18xx.envs.titles.t1830.auction import first_unsold
from gym18xx.envs.titles.t1830.rules import Rules1830

POWERS = {
    "CS": "an extra tile on B20",
    "DH": "a tile and a token on F16",
    "MH": "exchange for 10% of NYC",
    "CA": "brings 10% of PRR",
    "BO": "brings the presidency of B&O",
}


def render(match: Match, names: Sequence[str]) -> str:
    assert isinstance(match.state, Position)
    return render_position(match, names, table(_auction(match.state, names)))


def _auction(pos: Position, names: Sequence[str]) -> Rows:
    rules, money = pos.rules, pos.title.money
    rows: list[list[object]] = [["Private", "Price", "Revenue", "Bids"]]
    if isinstance(rules, Rules1830):
        for index, private in enumerate(pos.title.privates):
            if pos.private_owner[index] == BANK:
                bids = [(name, rules.bids.bid(pos, index, seat)) for seat, name in enumerate(names)]
                rows.append(
                    [
                        f"{private.name} ({private.full_name})",
                        money(rules.bids.price(pos, index)),
                        money(private.revenue),
                        ", ".join(f"{name} {money(bid)}" for name, bid in bids if bid),
                    ]
                )
    return rows


class Artist1830(RailwayArtist):
    def power(self, private: int) -> str:
        return POWERS.get(self.title.private_names[private], "")

    def for_sale(self) -> Rows:
        heads, *rows = _auction(self.pos, self.names)
        unsold = [n for n, owner in enumerate(self.pos.private_owner) if owner == BANK]
        powers = [Cell(self.power(n), "faint") for n in unsold]
        return [[*heads, "Power"], *([*row, own] for row, own in zip(rows, powers, strict=True))]

    def task(self) -> str:
        rules = self.pos.rules
        assert isinstance(rules, Rules1830)
        if self.pos.step.name == "bidding" and rules.bids.is_contested(self.pos):
            return f"Raise the bid on {self.title.private_names[first_unsold(self.pos)]}, or pass."
        return super().task()

    def _bond_classes(self) -> list[bonds.BondClass]:
        variants = [extra for extra in self.pos.rules.extras if isinstance(extra, bonds.Bonds)]
        return [details for variant in variants for details in variant.classes]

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
        if kind == BID:
            return self.title.private_names[subject], verb + self.fixed_price(move)
        if kind in (bonds.ISSUE, bonds.REDEEM):
            bond = self._bond_classes()[subject]
            sum_ = self.money(bond.raises if kind == bonds.ISSUE else bond.redemption)
            return "Bonds", f"{verb} {bonds.CLASS_NAMES[subject]} for {sum_}"
        if kind in (bonds.BUY_BOND, bonds.SELL_BOND):
            label = f"{verb} bond {bonds.CLASS_NAMES[subject]} {self.money(bonds.FACE_VALUE)}"
            return self.title.company_names[detail_of(move)], label
        return group, label


ARTIST = Artist1830
