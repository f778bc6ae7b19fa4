"""Certificates changing hands: issues, the limit, and presidencies with their swaps."""

from mypy_extensions import i64

from gym18xx.envs.engine.position import BANK, UNSOLD, account
from gym18xx.envs.engine.shares import check_presidency
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, count_bits
from gym18xx.envs.engine.title import SHARE, Title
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
from gym18xx.envs.titles.t1835.position import Position1835


def name_certificate(title: Title, major: i64, size: i64) -> str:
    whose = "the president's" if size == PRESIDENCY else "a"
    return f"{whose} {percent_of(major, size)}% of {title.company_names[major]}"


def worth(major: i64, size: i64, price: i64) -> i64:
    return price * percent_of(major, size) // SHARE


def certificate_count(pos: Position1835, seat: i64) -> i64:
    count = count_bits(pos.privates_of(seat))
    for minor in range(FIRST_MAJOR):
        if pos.president[minor] == seat:
            count += 1
    for major in range(FIRST_MAJOR, COMPANIES):
        if pos.held(seat, major):
            for size in range(SIZES):
                count += pos.count(seat, major, size)
    return count


def certificate_room(pos: Position1835, seat: i64) -> i64:
    return pos.rules.certificate_limit(pos, seat) - certificate_count(pos, seat)


def unsold_percent(pos: Position1835, major: i64) -> i64:
    """Return what is left to sell. PR's reserved certificates are not for sale."""
    return pos.held(UNSOLD, major) - (pos.reserved if major == PR else 0)


def next_size(pos: Position1835, major: i64) -> i64:
    """Return the size of the unsold certificate that is next for sale, or NOBODY."""
    if unsold_percent(pos, major) == 0:
        return NOBODY
    if major == PR:
        return TEN
    sold = pos.sold_percent(major)
    if sold == 0:
        return PRESIDENCY
    for percent in pos.title.companies[major].certificates:
        if sold == 0:
            return TEN if percent == SHARE else ODD
        sold -= percent
    return NOBODY


def issue(pos: Position1835, seat: i64, major: i64, size: i64) -> None:
    """Hand over an unsold certificate whose buyer has paid the bank."""
    pos.hand_over(major, size, UNSOLD, seat)
    # In game_acht BY floats with no president, and its first shareholder stands in.
    if size == PRESIDENCY or (pos.has_floated(major) and pos.president[major] == NOBODY):
        pos.president[major] = seat
    if pos.has_floated(major):
        pos.pay(BANK, account(major), worth(major, size, pos.par[major]))
    elif major != PR:
        pos.rulebook.flotation.after_issue(pos, major)
    update_presidency(pos, major)


def largest_holder(pos: Position1835, major: i64, first: i64, but: i64 = NOBODY) -> i64:
    """Return the player who holds most. Among equals it is the nearest from `first` leftward."""
    best: i64 = NOBODY
    seat = first
    for _ in range(pos.players):
        eligible = seat != but and not pos.is_out(seat)
        if eligible and (best == NOBODY or pos.held(seat, major) > pos.held(best, major)):
            best = seat
        seat = pos.left_of(seat)
    return best


def swap_count(pos: Position1835, seat: i64, major: i64, size: i64) -> i64:
    """Return how many certificates of a size equal the president's, or 0 if the seat lacks them."""
    if pos.count(seat, major, size) == 0:
        return 0
    needed = percent_of(major, PRESIDENCY) // percent_of(major, size)
    return needed if pos.count(seat, major, size) >= needed else 0


def update_presidency(pos: Position1835, major: i64) -> None:
    """Find the president, and swap their certificate in unless there is a choice of how."""
    check_presidency(pos, major)
    president = pos.president[major]
    pos.swapping &= ~bit(major)
    if president == NOBODY or pos.presidency[major] in (president, UNSOLD):
        return
    tens, odds = swap_count(pos, president, major, TEN), swap_count(pos, president, major, ODD)
    if tens and odds:
        pos.swapping |= bit(major)
    elif tens or odds:
        swap(pos, major, TEN if tens else ODD)


def swap(pos: Position1835, major: i64, size: i64) -> None:
    president, keeper = pos.president[major], pos.presidency[major]
    for _ in range(swap_count(pos, president, major, size)):
        pos.hand_over(major, size, president, keeper)
    pos.hand_over(major, PRESIDENCY, keeper, president)
    pos.swapping &= ~bit(major)
    pos.chair_seller = NOBODY
