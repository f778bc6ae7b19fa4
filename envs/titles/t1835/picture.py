"""1835 as text, and its part of the drawing. Both show only what every seat may know."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.moves import BUY_SHARE, BUY_TRAIN, NO_MOVE, kind_of, price_of, subject_of
from gym18xx.envs.engine.position import UNSOLD, account
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import cheapest_train
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.render.payments import PRIVATE_INCOME, Cause, Change, Item, Payments
from gym18xx.envs.render.railway_renderer import RailwayRenderer
from gym18xx.envs.render.railway_text import Row, Tables, render_position
from gym18xx.envs.render.renderer import Cell, Rows
from gym18xx.envs.render.tables import table
from gym18xx.envs.titles.t1835.auctions import Indianapolis, Maslen
from gym18xx.envs.titles.t1835.certificates import next_size, unsold_percent
from gym18xx.envs.titles.t1835.parts import (
    COMPANIES,
    FIRST_MAJOR,
    ITEM_NAMES,
    PR,
    name_item,
    percent_of,
)
from gym18xx.envs.titles.t1835.position import Position1835, own
from gym18xx.envs.titles.t1835.snapshot import (
    describe_wanted,
    percents_held,
    place_sales,
    sealed_sales,
)
from gym18xx.envs.titles.t1835.trains import must_buy_train

WORDS = {
    "BY_D": "the BY president's share",
    "BY_10": "a BY share",
    "SX_10": "an SX share",
    "ld_pays_30": "LD pays 30",
    "early_bayern": "Early Bayern",
    "game_acht": "Game Acht",
    "maslen_thomas": "Maslen and Thomas",
    "vander_pluym": "Vander Pluym",
}


def _item(item: int) -> str:
    return WORDS.get(name_item(item), name_item(item))


def _lot(pos: Position1835) -> str:
    return f"place {pos.lot + 1}" if isinstance(pos.round, Indianapolis) else _item(pos.lot)


def _notes(pos: Position1835, names: Sequence[str]) -> list[str]:
    notes = []
    money, auction = pos.title.money, pos.snapshot().get("auction")
    if auction:
        leading = f": {names[pos.leader]} bids {money(pos.high_bid)}" if "bid" in auction else ""
        notes.append(f"Up for auction is {_lot(pos)}{leading}.")
    # The packet's table goes with its last item, and would take that winning bid with it.
    if not pos.items_left and (pos.turn, pos.operating_round) == (1, 0):
        notes += [
            f"{_item(ITEM_NAMES.index(sale['item']))} was sold for {money(sale['price'])} to "
            f"{names[sale['buyer']]}, who bid {money(sale['bid'])}."
            for sale in sealed_sales(pos)[-1:]
        ]
    if (pos.turn, pos.operating_round) == (1, 0):
        notes += [
            f"{names[sale['buyer']]} paid {money(sale['price'])} for {sale['item']} at the table."
            for sale in place_sales(pos)
        ]
    if pos.kitty:
        notes.append(f"The kitty holds {money(pos.kitty)}.")
    if pos.wanted != NO_MOVE:
        notes.append(f"The president is raising money to {describe_wanted(pos)}.")
    if pos.agreed != NO_MOVE:
        notes.append(f"In this turn the major will {pos.rules.describe(pos.agreed)}.")
    return notes


def _holding(pos: Position1835, holder: int, major: int) -> str:
    """Spell out the certificates where the total does not tell them."""
    percents = percents_held(pos, holder, major)
    ordinary = percents[1:] if pos.presidency[major] == holder else percents
    mixed = f" ({'+'.join(map(str, percents))})" if set(ordinary) - {10} else ""
    return f"{sum(percents)}%{'*' if pos.presidency[major] == holder else ''}{mixed}"


def _packet(pos: Position1835, names: Sequence[str]) -> Rows:
    title, money = pos.title, pos.title.money
    rows: list[list[object]] = [["Row", "Item", "Price", "Income", "Brings", "State"]]
    available = pos.rulebook.packet.available(pos) if pos.round is pos.rulebook.packet else 0
    for number, row in enumerate(pos.parts.rows if pos.items_left else [], 1):
        for item in row:
            details = pos.parts.items[item]
            brings = "BY or SX 10%" if details.free_share else ""
            if details.major != NOBODY:
                percent = percent_of(details.major, details.size)
                brings = f"{title.company_names[details.major]} {percent}%"
            elif details.exchanged:
                brings = f"later PR {details.exchanged}%"
            state = "available" if has_bit(available, item) else ""
            if not pos.unsold[item]:
                bid = f", who bid {money(pos.winning_bid[item])}" if pos.winning_bid[item] else ""
                state = f"sold for {money(pos.paid[item])} to {names[pos.buyer[item]]}{bid}"
            price, least = money(details.price), pos.rulebook.packet.least_bid(pos, item)
            price += f" (from {money(least)})" if least < details.price else ""
            name = re.sub("^(the|an?) ", "", _item(item))
            name += f" x{pos.unsold[item]}" if pos.unsold[item] > 1 else ""
            private = details.private
            income = "" if private == NOBODY else money(title.privates[private].revenue)
            rows.append([number, name, price, income, brings, state])
    return rows


def _unsold(pos: Position1835, major: int) -> str:
    percent = unsold_percent(pos, major)
    if percent and not pos.items_left and pos.rulebook.release.is_on_sale(pos, major):
        return f"{percent}%, next {percent_of(major, next_size(pos, major))}%"
    return f"{percent}%, not on sale" if percent else ""


class Tables1835(Tables):
    def seats(self) -> Sequence[int]:
        return own(self.pos).turn_order()

    def companies(self) -> Sequence[int]:
        return sorted({*super().companies(), *range(FIRST_MAJOR, COMPANIES)})

    def holding(self, holder: int, company: int) -> str:
        return _holding(own(self.pos), holder, company)

    def player(self, seat: int) -> Row:
        place, credits_ = own(self.pos).places[seat] + 1, own(self.pos).credits[seat]
        return super().player(seat) | {"Place": place or "", "Credits": credits_ or ""}

    def company(self, company: int) -> Row:
        unsold = _unsold(own(self.pos), company) if company >= FIRST_MAJOR else ""
        return super().company(company) | {"Unsold": unsold}


def _has_kitty(change: Change) -> bool:
    return change.cause is not Cause.ROUND_START and isinstance(change.old.round, Maslen)


class Payments1835(Payments):
    def income(self, change: Change) -> str:
        old, new = own(change.old), own(change.new)
        if change.cause is Cause.TURNS and new.opened and not old.opened:
            return PRIVATE_INCOME
        if change.cause is Cause.TURNS and old.step.name == "run" and old.operator < FIRST_MAJOR:
            return "Half each"
        return "From the kitty" if _has_kitty(change) else super().income(change)

    def expense(self, change: Change) -> str:
        return " into the kitty" if _has_kitty(change) else ""

    def items(self, change: Change) -> Iterator[Item]:
        old, new = own(change.old), own(change.new)
        for item, details in enumerate(old.parts.items):
            if new.unsold[item] < old.unsold[item]:
                name = "" if details.private == NOBODY else old.title.private_names[details.private]
                bid = new.winning_bid[item]
                more = f", on a bid of {self.money(bid)}" if bid else ""
                subject = ("private", name) if name else ("president", _item(item).capitalize())
                if self.words != f"take {_item(item)} free":
                    yield self.sale(subject, _item(item), new.buyer[item], new.paid[item], more)
        if change.cause is not Cause.ROUND_END and isinstance(old.round, Indianapolis):
            for seat, place in enumerate(new.places):
                if place != old.places[seat]:
                    lot, price = f"place {place + 1} at the table", old.cash[seat] - new.cash[seat]
                    yield self.sale(("place", seat), lot, seat, price)
        yield from self._minors_cash(change)
        yield from super().items(change)

    def _minors_cash(self, change: Change) -> Iterator[Item]:
        """A minor's cash would otherwise be netted with the train that brings it into PR."""
        old, new = change.old, change.new
        is_purchase = change.cause is Cause.MOVE and kind_of(change.move) == BUY_TRAIN
        for minor in range(FIRST_MAJOR):
            spent = price_of(change.move) * (is_purchase and old.operator == minor)
            cash = old.treasury(minor) - spent
            if cash > 0 and old.has_floated(minor) and not new.has_floated(minor):
                sentence = f"{self._name(account(minor))} brings {self.money(cash)} to PR."
                yield Item(("joins", minor), account(minor), -cash, sentence)
                if old.has_floated(PR):  # or else it floats with that
                    yield Item(("gains", minor), account(PR), cash, "")


class Renderer1835(RailwayRenderer):
    payments_class = Payments1835
    words: ClassVar[Mapping[str, str]] = WORDS

    def secret_in_words(self) -> str:
        return f"hand in a sealed bid for {_lot(own(self.pos))}"

    def owed(self) -> int:
        pos = own(self.pos)
        if pos.step.name not in ("train", "emergency") or not must_buy_train(pos):
            return 0
        train = cheapest_train(pos) if pos.wanted == NO_MOVE else subject_of(pos.wanted)
        return 0 if train == NOBODY else pos.title.trains[train].price

    def ledger(self) -> dict[object, str]:
        debts = zip(self.title.company_names, own(self.pos).debt, strict=True)
        entries = super().ledger()
        for name, debt in debts:
            entries["debt", name] = f"{name} owes {self.money(debt)}."
        return entries

    def text(self) -> str:
        tables, packet = Tables1835(self.pos, self.names), _packet(own(self.pos), self.names)
        notes = "\n".join(self.notes())
        return render_position(self.match, tables, notes, table(packet), printed=True)

    def for_sale(self) -> Rows:
        heads, *rows = _packet(own(self.pos), self.names)
        styles = ["strong" if row[-1] == "available" else "faint" for row in rows]
        marked = zip(rows, styles, strict=True)
        about = {
            private.name: ": ".join(filter(None, [private.full_name, self.power(number)]))
            for number, private in enumerate(self.title.privates)
        }
        cells = [[Cell(str(x), style, about.get(str(x), "")) for x in row] for row, style in marked]
        return [heads, *cells]

    def notes(self) -> list[str]:
        return _notes(own(self.pos), self.names)

    def power(self, private: int) -> str:
        power, hexes = own(self.pos).parts.powers[private], self.pos.board.hexes
        tiles = " and ".join(hexes[hex_].name for hex_ in power.tiles)
        token = "" if power.token == NOWHERE else f"a free token on {hexes[power.token].name}"
        return ", ".join(filter(None, [tiles and f"an extra tile on {tiles}", token]))

    def holding(self, holder: int, company: int) -> Cell:
        """The certificates' sizes, and whether they are on sale, are in the hint."""
        pos, cell = own(self.pos), super().holding(holder, company)
        if holder == UNSOLD:
            percent, _, hint = _unsold(pos, company).partition(", ")
            return Cell(percent, "" if hint.startswith("next") else "faint", hint)
        sizes = _holding(pos, holder, company).partition(" (")[2].removesuffix(")")
        return Cell(cell.text, cell.style, sizes)

    def has_shares(self, company: int) -> bool:
        return company >= FIRST_MAJOR

    def button(self, move: int) -> tuple[str, str]:
        group, label = super().button(move)
        if self.pos.rules.kind_name(move) == "buy_shares" and kind_of(move) != BUY_SHARE:
            return self.title.company_names[subject_of(move)], label
        return group, label


RENDERER = Renderer1835
