"""1830 as text."""

from collections.abc import Sequence

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import BID, kind_of, price_of, subject_of, top_price_of
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.render.artist import Cell, Rows
from gym18xx.envs.render.railway import render_position
from gym18xx.envs.render.railway_artist import RailwayArtist
from gym18xx.envs.render.tables import table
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
    def for_sale(self) -> Rows:
        heads, *rows = _auction(self.pos, self.names)
        unsold = [n for n, owner in enumerate(self.pos.private_owner) if owner == BANK]
        powers = [Cell(POWERS.get(self.title.private_names[n], ""), "faint") for n in unsold]
        return [[*heads, "Power"], *([*row, own] for row, own in zip(rows, powers, strict=True))]

    def button(self, move: int) -> tuple[str, str]:
        group, label = super().button(move)
        if kind_of(move) == BID:
            verb = label.split()[0]
            price = "" if top_price_of(move) > price_of(move) else f" {self.money(price_of(move))}"
            return self.title.private_names[subject_of(move)], verb + price
        return group, label


ARTIST = Artist1830
