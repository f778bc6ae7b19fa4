"""The rules of selling, in a stock round or an emergency. A move sells one certificate."""

from mypy_extensions import i64

from gym18xx.envs.engine.moves import SELL_SHARES, MoveList, make, rotation_of, subject_of
from gym18xx.envs.engine.position import BANK, POOL, Position
from gym18xx.envs.engine.rules import Choice
from gym18xx.envs.engine.shares import largest_other_holding, move_marker
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.engine.title import SHARE, Title
from gym18xx.envs.titles.t1835.certificates import (
    largest_holder,
    name_certificate,
    swap_count,
    update_presidency,
    worth,
)
from gym18xx.envs.titles.t1835.parts import (
    COMPANIES,
    FIRST_MAJOR,
    ODD,
    PR,
    PRESIDENCY,
    SIZES,
    TEN,
    percent_of,
)
from gym18xx.envs.titles.t1835.position import Position1835, own


def sale_of(major: i64, size: i64) -> i64:
    return make(SELL_SHARES, major, percent_of(major, size), size)


def sale_price(pos: Position1835, major: i64) -> i64:
    """All that is sold of a major in one turn fetches the price before the first sale."""
    return pos.sale_price[major] if pos.sale_price[major] else pos.price(major)


def why_not_sell(pos: Position1835, seat: i64, major: i64, size: i64) -> str | None:
    if pos.count(seat, major, size) == 0:
        return "certificates are sold whole, and the player holds no such certificate"
    if not has_bit(pos.operated, major):
        return "a major can be sold only once it has operated, and PR once it has formed"
    percent = percent_of(major, size)
    if pos.held(POOL, major) + percent > pos.title.pool_limit:
        return "the pool may hold at most half of a major"
    if size == PRESIDENCY or major == pos.operator:
        kept, rival = pos.held(seat, major) - percent, largest_other_holding(pos, seat, major)
        if major == pos.operator and (size == PRESIDENCY or kept < rival):
            return "an emergency sale may not change the operating major's president"
        if size == PRESIDENCY and rival < percent:
            return "the president's certificate needs another player who holds as much"
        if size == PRESIDENCY and kept >= percent:
            return "the seller of the president's certificate must keep less than it"
    return None


def drop_once(pos: Position1835, major: i64) -> None:
    if pos.sale_price[major] == 0:
        pos.sale_price[major] = pos.price(major)
        move_marker(pos, major, pos.title.market.down[pos.cell[major]])


def sell(pos: Position1835, seat: i64, major: i64, size: i64) -> None:
    drop_once(pos, major)
    pos.pay(BANK, seat, worth(major, size, pos.sale_price[major]))
    pos.hand_over(major, size, seat, POOL)
    if size == PRESIDENCY:
        pos.chair_seller = seat
    if major == PR:  # a seller parts first with what earns nothing in this round
        pos.docked[seat] = max(pos.docked[seat] - percent_of(major, size), 0)
    update_presidency(pos, major)


def most_sellable(pos: Position1835, seat: i64, major: i64) -> i64:
    """Return the largest percentage that any series of legal sales and swaps can part with."""
    held = pos.held(seat, major)
    if held == 0 or not has_bit(pos.operated, major):
        return 0
    heir = largest_holder(pos, major, seat, seat)
    rival, whole = pos.held(heir, major), percent_of(major, PRESIDENCY)
    room = pos.title.pool_limit - pos.held(POOL, major)
    if major == pos.operator:
        room = min(room, held - rival)
    may_resign = major != pos.operator and pos.presidency[major] == seat and rival >= whole
    gets_halves = swap_count(pos, heir, major, ODD if major == PR else TEN) > 0
    most: i64 = 0
    for tens in range(pos.count(seat, major, TEN) + 1):
        for odds in range(pos.count(seat, major, ODD) + 1):
            sold = tens * SHARE + odds * percent_of(major, ODD)
            overtaken = held - sold < rival
            if may_resign and sold + whole <= room and (overtaken or held - sold < 2 * whole):
                sold += whole
            elif may_resign and sold + whole // 2 <= room and overtaken and gets_halves:
                sold += whole // 2
            if sold <= room:
                most = max(most, sold)
    return most


def means_of(pos: Position1835, seat: i64) -> i64:
    """Return a player's cash, with all that they could raise by selling."""
    total = pos.cash[seat]
    for major in range(FIRST_MAJOR, COMPANIES):
        total += most_sellable(pos, seat, major) * sale_price(pos, major) // SHARE
    return total


class Sale(Choice):
    def __init__(self) -> None:
        super().__init__(SELL_SHARES, "sell_shares")

    def offer(self, pos: Position, out: MoveList) -> None:
        seat = pos.trader()
        for major in range(FIRST_MAJOR, COMPANIES):
            if pos.held(seat, major):
                for size in range(SIZES):
                    if own(pos).count(seat, major, size):
                        self.propose(pos, out, sale_of(major, size))

    def why_not(self, pos: Position, move: i64) -> str | None:
        return why_not_sell(own(pos), pos.trader(), subject_of(move), rotation_of(move))

    def play(self, pos: Position, move: i64) -> None:
        sell(own(pos), pos.trader(), subject_of(move), rotation_of(move))

    def describe(self, title: Title, move: i64) -> str:
        return f"sell {name_certificate(title, subject_of(move), rotation_of(move))}"
