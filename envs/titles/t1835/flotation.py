"""When majors go on sale, and when they float."""

from mypy_extensions import i64

from gym18xx.envs.engine.position import BANK, account
from gym18xx.envs.engine.shares import move_marker
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_home_token
from gym18xx.envs.engine.tables import bit
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1835.position import Position1835


def place_marker(pos: Position1835, major: i64) -> None:
    market = pos.title.market
    for cell in market.par_cells:
        if market.price[cell] == pos.par[major] and not pos.is_started(major):
            move_marker(pos, major, cell)


def capital(pos: Position1835, major: i64) -> i64:
    return pos.par[major] * pos.sold_percent(major) // SHARE


def give_capital(pos: Position1835, major: i64) -> None:
    pos.floated |= bit(major)
    pos.pay(BANK, account(major), capital(pos, major))
    place_marker(pos, major)


def float_major(pos: Position1835, major: i64) -> None:
    give_capital(pos, major)
    # Where a tile already parts the home into cities, the pick waits for the first turn.
    if pos.home_stop[major] >= 0 or pos.is_unbuilt(pos.title.companies[major].home):
        place_home_token(pos, major)


class Release:
    """The order in which majors go on sale once the packet is sold."""

    def is_on_sale(self, pos: Position1835, major: i64) -> bool:
        for other, percent in pos.parts.after[major]:
            if pos.sold_percent(other) < percent:
                return False
        return True


class Flotation:
    def after_issue(self, pos: Position1835, major: i64) -> None:
        enough = pos.sold_percent(major) >= pos.parts.float_percent[major]
        if enough and pos.president[major] != NOBODY:
            float_major(pos, major)

    def at_turn(self, pos: Position1835) -> None:
        """Deal with a major whose turn has come before it has floated."""
        raise NotImplementedError

    def budget(self, pos: Position1835) -> i64:
        """Return what the operating company may spend on terrain or a token."""
        return pos.treasury(pos.operator)
