"""The actions of the merger game. Every entity is a player."""

from functools import partial

from gym18xx.envs.engine.errors import RecordError, one_of, quote
from gym18xx.envs.engine.moves import (
    BID,
    MAX_PRICE,
    at_price,
    detail_of,
    kind_of,
    make,
    price_of,
    subject_of,
)
from gym18xx.envs.engine.state import Ruleset, State
from gym18xx.envs.records.fields import Action, as_list, as_number, index_of, named, required
from gym18xx.envs.records.notation import Notation, Reading
from gym18xx.envs.titles.mergers.actions import CAPITALISE, DEVELOP, EXPAND, MERGE, OFFER_SHARE
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.rules import KIND_NAMES

COMPANIES, TOWNS = TITLE.company_names, TITLE.town_names
KINDS = BID, EXPAND, DEVELOP, CAPITALISE, OFFER_SHARE, MERGE  # that have arguments
ENDS = list(zip(TITLE.one_end, TITLE.other_end, strict=True))


class MergerNotation(Notation):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        for kind in KINDS:
            self.readers[KIND_NAMES[kind]] = partial(_read, kind)
            self.writers[kind] = _write

    @classmethod
    def fields_of(cls, rules: Ruleset, move: int) -> Action:
        return _write(move) if kind_of(move) in KINDS else {}


def _read(kind: int, action: Action) -> Reading:
    if kind == DEVELOP:
        move = make(kind, named(action, "town", TOWNS))
    elif kind == EXPAND:
        move = make(kind, named(action, "corporation", COMPANIES), _link(action))
    elif kind == MERGE:
        acquirer = named(action, "corporation", COMPANIES)
        move = make(kind, acquirer, named(action, "acquired", COMPANIES))
    else:
        move = make(kind, named(action, "corporation", COMPANIES))
    if kind == BID:
        move = at_price(move, as_number(required(action, "price"), "'price'", MAX_PRICE))
    return Reading(move, _write(move))


def _link(action: Action) -> int:
    given = as_list(required(action, "link"), "'link'", 2)
    if len(given) < 2:
        raise RecordError(f"'link' must name two towns, not {quote(given)}")
    one, other = (index_of(town, "town", TOWNS) for town in given)
    for link, ends in enumerate(ENDS):
        if ends in ((one, other), (other, one)):
            return link
    near = one_of(TOWNS[sum(ends) - one] for ends in ENDS if one in ends)
    raise RecordError(f"no link joins {TOWNS[one]} and {TOWNS[other]}; the first has: {near}")


def _write(move: int) -> Action:
    kind = kind_of(move)
    if kind == DEVELOP:
        return {"town": TOWNS[subject_of(move)]}
    arguments: Action = {"corporation": COMPANIES[subject_of(move)]}
    if kind == BID:
        arguments["price"] = price_of(move)
    elif kind == EXPAND:
        arguments["link"] = [TOWNS[town] for town in ENDS[detail_of(move)]]
    elif kind == MERGE:
        arguments["acquired"] = COMPANIES[detail_of(move)]
    return arguments


NOTATION = MergerNotation
