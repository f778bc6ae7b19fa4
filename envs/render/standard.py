"""What the standard rules add to the picture: the auction, and the privates' powers."""

from collections.abc import Iterator, Sequence

from gym18xx.envs.engine.auction import first_unsold
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import BANKRUPT, BID, kind_of, price_of, subject_of
from gym18xx.envs.engine.position import BANK, DEPOT, is_player
from gym18xx.envs.engine.standard import StandardRules
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.render.payments import PRIVATE_INCOME, Cause, Change, Item, Payments
from gym18xx.envs.render.railway_renderer import RailwayRenderer
from gym18xx.envs.render.railway_text import Tables, render_position
from gym18xx.envs.render.renderer import Cell, Rows
from gym18xx.envs.render.tables import table

LAYS = {
    "extra": "an extra tile on {}",
    "instead": "a tile on {}",
    "pair": "two extra tiles that join, on {}",
    "player": "its player lays a tile on {}",
    "seller": "its seller lays a tile on {}",
}


class StandardPayments(Payments):
    def income(self, change: Change) -> str:
        is_auction = change.cause is Cause.MOVE and change.old.step.name == "bidding"
        return PRIVATE_INCOME if is_auction else super().income(change)

    def expense(self, change: Change) -> str:
        is_ruin = change.cause is Cause.MOVE and kind_of(change.move) == BANKRUPT
        return ", their last cash, to the bank" if is_ruin else ""

    def items(self, change: Change) -> Iterator[Item]:
        yield from super().items(change)
        old, move, rules = change.old, change.move, change.old.rules
        assert isinstance(rules, StandardRules)
        for private, name in enumerate(old.title.private_names):
            seat = change.new.private_owner[private]
            if old.private_owner[private] == BANK and is_player(seat):
                is_now = kind_of(move) == BID and (subject_of(move), old.to_act) == (private, seat)
                price = price_of(move) if is_now else rules.bids.bid(old, private, seat)
                yield self.sale(("private", name), name, seat, price)
        if change.cause is Cause.ROUND_END or old.step.name == "bidding":
            for train, name in enumerate(old.title.train_names):
                if change.new.trains(DEPOT, train) < old.trains(DEPOT, train):
                    yield Item("export", old.to_act, 0, f"A {name}-train is exported.")


class StandardRenderer(RailwayRenderer):
    payments_class = StandardPayments

    def __init__(self, match: Match, names: Sequence[str]) -> None:
        super().__init__(match, names)
        assert isinstance(match.rules, StandardRules)
        self.rules = match.rules

    def text(self) -> str:
        auction = table([row[:-1] for row in self.for_sale()])
        return render_position(self.match, Tables(self.pos, self.names), auction, *self.notes())

    def notes(self) -> list[str]:
        title, pos = self.title, self.pos
        return [
            f"{name} comes with {title.company_names[pos.drawn]}."
            for number, name in enumerate(title.private_names)
            if title.has_draw
            and pos.private_owner[number] == BANK
            and pos.brought_by(number) == pos.drawn
            and title.privates[number].brings != pos.drawn
        ]

    def power(self, private: int) -> str:
        data, powers = self.title.data.privates[self.title.private_names[private]], []
        if data.lay:
            hexes = (" and " if data.lay.use == "pair" else " or ").join(data.lay.hexes)
            powers.append(
                ("a tile and a token on {}" if data.lay.token else LAYS[data.lay.use]).format(hexes)
            )
        if data.exchange:
            powers.append(f"exchange for 10% of {data.exchange.company}")
        if data.brings:
            company = self.title.company_names[self.pos.brought_by(private)]
            powers.append(
                f"brings {'10%' if data.brings[1] == SHARE else 'the presidency'} of {company}"
            )
        if data.free_terrain:
            powers.append(f"its company pays nothing for {data.free_terrain}")
        if data.lasting_revenue is not None:
            powers.append(f"a player keeps it to the end, at {self.money(data.lasting_revenue)}")
        return "; ".join(powers)

    def for_sale(self) -> Rows:
        pos, bids, money = self.pos, self.rules.bids, self.money
        rows: list[list[object]] = [["Private", "Price", "Revenue", "Bids", "Power"]]
        for number, private in enumerate(self.title.privates):
            if pos.private_owner[number] == BANK:
                made = [(name, bids.bid(pos, number, seat)) for seat, name in enumerate(self.names)]
                rows.append(
                    [
                        f"{private.name} ({private.full_name})",
                        money(bids.price(pos, number)),
                        money(private.revenue),
                        ", ".join(f"{name} {money(bid)}" for name, bid in made if bid),
                        Cell(self.power(number), "faint"),
                    ]
                )
        return rows

    def task(self) -> str:
        if self.pos.step.name == "bidding" and self.rules.bids.is_contested(self.pos):
            return f"Raise the bid on {self.title.private_names[first_unsold(self.pos)]}, or pass."
        return super().task()

    def button(self, move: int) -> tuple[str, str]:
        group, label = super().button(move)
        if kind_of(move) == BID:
            verb = label.partition(" ")[0]
            return self.title.private_names[subject_of(move)], verb + self.fixed_price(move)
        return group, label
