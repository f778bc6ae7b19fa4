"""1835 as text, and its part of the drawing. Both show only what every seat may know."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.moves import BUY_SHARE, NO_MOVE, kind_of, subject_of
from gym18xx.envs.engine.position import POOL, UNSOLD, train_holder
from gym18xx.envs.engine.snapshot import train_names
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import cheapest_train
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.render.payments import PRIVATE_INCOME, Cause, Change, Item, Payments
from gym18xx.envs.render.railway_renderer import RailwayRenderer
from gym18xx.envs.render.railway_text import status_text, track_table
from gym18xx.envs.render.renderer import Cell, Rows
from gym18xx.envs.render.tables import table
from gym18xx.envs.titles.t1835.auctions import Indianapolis, Maslen
from gym18xx.envs.titles.t1835.certificates import (
    certificate_count,
    certificate_limit,
    next_size,
    unsold_percent,
)
from gym18xx.envs.titles.t1835.parts import (
    COMPANIES,
    FIRST_MAJOR,
    ITEM_NAMES,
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


def _players(pos: Position1835, names: Sequence[str]) -> str:
    title = pos.title
    heads = ["Player", "Cash", "Worth", "Certs", "Minors", "Privates", "Shares", "Place", "Credits"]
    rows: list[list[object]] = [list(heads)]
    for seat in pos.turn_order():
        mark = " (bankrupt)" if pos.is_out(seat) else " (priority)" if seat == pos.priority else ""
        owned = zip(title.private_names, pos.private_owner, strict=True)
        rows.append(
            [
                names[seat] + mark,
                title.money(pos.cash[seat]),
                title.money(pos.score(seat)),
                f"{certificate_count(pos, seat)}/{certificate_limit(pos, seat)}",
                " ".join(
                    title.company_names[m] for m in range(FIRST_MAJOR) if pos.president[m] == seat
                ),
                " ".join(name for name, owner in owned if owner == seat),
                ", ".join(
                    f"{title.company_names[major]} {_holding(pos, seat, major)}"
                    for major in range(FIRST_MAJOR, COMPANIES)
                    if pos.held(seat, major)
                ),
                "" if pos.places[seat] == NOBODY else pos.places[seat] + 1,
                pos.credits[seat] or "",
            ]
        )
    return table(rows)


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


def _companies(pos: Position1835, names: Sequence[str]) -> str:
    title, board = pos.title, pos.board
    heads = "Company President Price Par Treasury Debt Unsold Pool Trains Tokens"
    rows: list[list[object]] = [list(heads.split())]
    for company, details in enumerate(title.companies):
        president, is_major = pos.president[company], company >= FIRST_MAJOR
        if president == NOBODY and not is_major:
            continue
        stops = [stop for stop, tokens in enumerate(pos.tokens) if has_bit(tokens, company)]
        tokens = [board.hexes[board.stop_hex[stop]].name for stop in stops]
        rows.append(
            [
                details.name,
                "" if president == NOBODY else names[president],
                title.money(pos.price(company)) if pos.is_started(company) else "",
                title.money(details.par) if is_major else "",
                title.money(pos.treasury(company)) if pos.has_floated(company) else "not floated",
                title.money(pos.debt[company]) if pos.debt[company] else "",
                _unsold(pos, company) if is_major else "",
                _holding(pos, POOL, company) if pos.held(POOL, company) else "",
                " ".join(train_names(pos, train_holder(company))),
                " ".join([f"{pos.tokens_used[company]}/{len(details.token_costs)}", *tokens]),
            ]
        )
    return table(rows)


def _unsold(pos: Position1835, major: int) -> str:
    percent = unsold_percent(pos, major)
    if percent and not pos.items_left and pos.rulebook.release.is_on_sale(pos, major):
        return f"{percent}%, next {percent_of(major, next_size(pos, major))}%"
    return f"{percent}%, not on sale" if percent else ""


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
        yield from super().items(change)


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
        pos, match, names = own(self.pos), self.match, self.names
        parts = [
            "\n".join([status_text(match, pos, names), *_notes(pos, names)]),
            _players(pos, names),
            table(_packet(pos, names)),
            _companies(pos, names),
            track_table(pos, printed=True),
        ]
        return "\n\n".join(part for part in parts if part)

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

    def certificates(self, seat: int) -> str:
        pos = own(self.pos)
        return f"{certificate_count(pos, seat)}/{certificate_limit(pos, seat)}"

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
