"""1825 as text."""

from collections.abc import Sequence

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.render.railway import render_position
from gym18xx.envs.render.tables import table
from gym18xx.envs.titles.t1825.building import is_reserved
from gym18xx.envs.titles.t1825.holdings import is_released
from gym18xx.envs.titles.t1825.parts import BAND, OWN_TRAIN, RESERVED_FOR, is_minor
from gym18xx.envs.titles.t1825.position import Position1825, own


def render(match: Match, names: Sequence[str]) -> str:
    assert isinstance(match.state, Position)
    pos = own(match.state)
    extras = "\n\n".join(part for part in (_for_sale(pos), "\n".join(_notes(pos))) if part)
    return render_position(match, names, extras, president="Director", printed=True)


def _for_sale(pos: Position1825) -> str:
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
    return table(rows)


def _notes(pos: Position1825) -> list[str]:
    title, notes = pos.title, []
    reserved = [
        f"{hex_.name} for {title.company_names[RESERVED_FOR[number]]}"
        for number, hex_ in enumerate(pos.board.hexes)
        if is_reserved(pos, number, NOBODY)
    ]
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
