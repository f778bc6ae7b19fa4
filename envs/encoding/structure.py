"""Which values of an observation tell of what, and what each action is about."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from gym18xx.envs.encoding.base import Block, Encoding

NO_COMPANY = -1
Places = tuple[int, ...]  # in the observation


@dataclass(frozen=True)
class Structure:
    """Seats run from the observer's on. A *site* is an action that names a place on the map."""

    game: Places
    seats: tuple[Places, ...]  # each starts with whether it is present, and then its `LEADS`
    companies: tuple[Places, ...]
    shares: tuple[Places, ...]  # by seat and company, as is control
    control: tuple[Places, ...]
    focus: tuple[Places, Places]  # by company: it is on turn; it is the other one in a move
    company_of: tuple[int, ...]  # by action, or NO_COMPANY
    verb_of: tuple[int, ...]  # by action: equal for the same action on different companies
    site_actions: tuple[int, ...]
    sites: tuple[Places, ...]  # each starts with the number of its place on the map
    map_size: int


@dataclass(frozen=True)
class Parts:
    """What a title says of its blocks and actions. In a column's name, {} stands for a seat."""

    game: Sequence[str]
    seats: Sequence[str]
    companies: Mapping[str, Sequence[str]]  # with each block's columns that come once for each seat
    shares: str
    control: str
    focus: tuple[Sequence[int], Sequence[int]]
    # Groups of actions: those that go company by company, and those that go round them.
    by_company: Mapping[str, Sequence[int]]
    round_companies: Mapping[str, Sequence[int]] = field(default_factory=dict)


def _rows(blocks: Sequence[Block], left_out: Mapping[str, set[str]]) -> tuple[Places, ...]:
    columns = [
        block.places(column)
        for block in blocks
        for column in block.columns
        if column not in left_out.get(block.name, ())
    ]
    return tuple(zip(*columns, strict=True))


def _subjects(encoding: Encoding, parts: Parts) -> list[tuple[int, int]]:
    """Return each action's company and verb. Actions without a company share no verb."""
    verbs: dict[tuple[str, int], int] = {}
    subjects = []
    for group, _, count in encoding.action_groups:
        if group in parts.by_company:
            among = parts.by_company[group]
            companies = [among[index * len(among) // count] for index in range(count)]
        else:
            among = parts.round_companies.get(group, [NO_COMPANY])
            companies = [among[index % len(among)] for index in range(count)]
        seen: Counter[int] = Counter()
        for company in companies:
            seen[company] += 1
            key = (group, seen[company])
            verb = NO_COMPANY if company == NO_COMPANY else verbs.setdefault(key, len(verbs))
            subjects.append((company, verb))
    return subjects


def structure_of(
    encoding: Encoding, parts: Parts, site_actions: Sequence[int], map_size: int
) -> Structure:
    """Join a title's parts with the blocks that every version 1 adds."""
    block, seats = encoding.block, encoding.block("seats").rows
    of_rivals = {
        name: {column.format(seat) for column in columns for seat in seats[1:]}
        for name, columns in parts.companies.items()
    }
    game = [
        place
        for name in (*parts.game, "outlook")
        for place in range(block(name).start, block(name).end)
    ]
    seat_rows = _rows([block(name) for name in ("seat outlook", *parts.seats)], {})
    present = block("seats").places("present")
    seat_rows = tuple(
        (flag, *(place for place in row if place != flag))
        for flag, row in zip(present, seat_rows, strict=True)
    )
    companies = block("companies")
    company_of, verb_of = zip(*_subjects(encoding, parts), strict=True)
    return Structure(
        game=(*game, *seat_rows[0][1:]),
        seats=seat_rows,
        companies=_rows([block(name) for name in (*parts.companies, "company outlook")], of_rivals),
        shares=tuple(tuple(companies.places(parts.shares.format(seat))) for seat in seats),
        control=tuple(tuple(companies.places(parts.control.format(seat))) for seat in seats),
        focus=(tuple(parts.focus[0]), tuple(parts.focus[1])),
        company_of=company_of,
        verb_of=verb_of,
        site_actions=tuple(site_actions),
        sites=_rows([block("sites")], {}),
        map_size=map_size,
    )
