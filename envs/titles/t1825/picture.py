"""1825 as text, and its part of the drawing."""

from collections.abc import Iterator

from gym18xx.envs.engine.position import BANK, account, train_holder
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.render.payments import Cause, Change, Item, Payments
from gym18xx.envs.render.railway_renderer import RailwayRenderer
from gym18xx.envs.render.railway_text import Tables, render_position
from gym18xx.envs.render.renderer import Cell, Rows
from gym18xx.envs.render.tables import table
from gym18xx.envs.titles.t1825.building import is_reserved
from gym18xx.envs.titles.t1825.holdings import is_released
from gym18xx.envs.titles.t1825.parts import BAND, OWN_TRAIN, RESERVED_FOR, is_minor
from gym18xx.envs.titles.t1825.position import Position1825, own


def _for_sale(pos: Position1825) -> Rows:
    money = pos.title.money
    rows: list[list[object]] = [["For sale", "Price", "Terms"]]
    for private, owner in zip(pos.title.privates, pos.private_owner, strict=True):
        if owner == BANK:
            name = f"{private.name} ({private.full_name})"
            rows.append([name, money(private.price), f"pays {money(private.revenue)}"])
    for number, company in enumerate(pos.title.companies):
        if pos.is_started(number) or pos.is_gone(number):
            continue
        terms = f"band {BAND[number]}, {'open' if is_released(pos, number) else 'not yet open'}"
        if is_minor(number):
            train = pos.title.trains[OWN_TRAIN[number]]
            terms += f", must pay {money(train.price)} for its {train.name}"
        price = money(company.par) if company.par else "chosen"
        rows.append([f"{company.name} ({company.full_name})", price, terms])
    return rows


def _reserved(pos: Position1825) -> dict[int, str]:
    hexes = [hex_ for hex_ in range(pos.board.hex_count) if is_reserved(pos, hex_, NOBODY)]
    return {hex_: pos.title.company_names[RESERVED_FOR[hex_]] for hex_ in hexes}


def _notes(pos: Position1825) -> list[str]:
    title, notes = pos.title, []
    reserved = [f"{pos.board.hexes[hex_].name} for {name}" for hex_, name in _reserved(pos).items()]
    if reserved:
        notes.append(f"Reserved: {', '.join(reserved)}.")
    for number, name in enumerate(title.company_names):
        if pos.in_receivership(number):
            notes.append(f"{name} is {'moribund' if is_minor(number) else 'in receivership'}.")
        elif pos.is_gone(number) and (pos.rulebook.wales or not is_minor(number)):
            notes.append(f"{name} has closed.")
    if pos.leased != NOBODY:
        notes.append(f"The receiver has leased a {title.train_names[pos.leased]}-train.")
    if pos.debt:
        notes.append(f"The receiver owes {title.money(pos.debt)} from this turn's revenue.")
    return notes


class Payments1825(Payments):
    def income(self, change: Change) -> str:
        return "Withheld by the receiver" if change.cause is Cause.TURNS else super().income(change)

    def items(self, change: Change) -> Iterator[Item]:
        yield from super().items(change)
        old, new = own(change.old), own(change.new)
        for company, name in enumerate(old.title.company_names):
            cash, holder = old.treasury(company), train_holder(company)
            if new.is_gone(company) and cash:
                sentence = f"{name} closes, and its {self.money(cash)} goes to the bank."
                yield Item(("closes", name), account(company), -cash, sentence)
            elif is_minor(company) and new.has_floated(company) > old.has_floated(company):
                price = old.title.trains[OWN_TRAIN[company]].price
                sentence = f"{name} has paid {self.money(price)} for its train."
                yield Item((name, "train"), account(company), 0, sentence)
            elif change.cause is Cause.TURNS:
                for number, train in enumerate(old.title.trains):
                    if (count := new.trains(holder, number) - old.trains(holder, number)) > 0:
                        price = count * train.price
                        bought = (
                            f"{count} {train.name}-trains" if count > 1 else f"a {train.name}-train"
                        )
                        sentence = f"The receiver of {name} buys {bought} for {self.money(price)}."
                        yield Item((name, train.name), account(company), -price, sentence)


class Renderer1825(RailwayRenderer):
    president = "Director"
    payments_class = Payments1825

    def text(self) -> str:
        pos = own(self.pos)
        tables, notes = Tables(pos, self.names, self.president), "\n".join(_notes(pos))
        return render_position(self.match, tables, table(_for_sale(pos)), notes, printed=True)

    def for_sale(self) -> Rows:
        heads, *rows = _for_sale(own(self.pos))
        marked: list[list[object]] = [["", "Name", *heads[1:]]]
        for item, *terms in rows:
            name, _, full_name = str(item).partition(" (")
            style = "company" if name in self.title.company_names else "strong"
            marked.append([Cell(name, style), full_name.removesuffix(")"), *terms])
        return marked

    def reserved(self) -> dict[int, str]:
        return _reserved(own(self.pos))

    def notes(self) -> list[str]:
        return [note for note in _notes(own(self.pos)) if not note.startswith("Reserved")]


RENDERER = Renderer1825
