"""The formation of Prussia, and the exchange of minors and privates for its certificates."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import MoveList, make, subject_of
from gym18xx.envs.engine.position import (
    CLOSED,
    DISCARDS,
    POOL,
    UNSOLD,
    Position,
    account,
    is_player,
    train_holder,
)
from gym18xx.envs.engine.rules import Choice, Pass, Step
from gym18xx.envs.engine.shares import sort_waiting
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_token
from gym18xx.envs.engine.steps.trains import first_over_limit, move_train
from gym18xx.envs.engine.tables import bit, fill, has_bit
from gym18xx.envs.engine.title import SHARE, Title
from gym18xx.envs.titles.t1835.certificates import largest_holder, update_presidency
from gym18xx.envs.titles.t1835.flotation import give_capital
from gym18xx.envs.titles.t1835.kinds import EXCHANGE
from gym18xx.envs.titles.t1835.parts import (
    FIRST_4,
    FIRST_4_PLUS,
    FIRST_5,
    FIRST_MAJOR,
    ITEM_NAMES,
    ITEMS,
    MINOR_1,
    MINOR_2,
    ODD,
    PR,
    PRESIDENCY,
    TEN,
    name_item,
)
from gym18xx.envs.titles.t1835.position import (
    LAP_DUE,
    MAY_FORM,
    MUST_FORM,
    NO_CALL,
    Position1835,
    own,
)

FOUNDER: Final[i64] = ITEM_NAMES.index("2")


def exchanger_of(pos: Position1835, item: i64) -> i64:
    """Return the player who could exchange an item, or NOBODY."""
    details = pos.parts.items[item]
    if details.exchanged == 0:
        return NOBODY
    if details.minor != NOBODY:
        return pos.president[details.minor]
    owner = pos.private_owner[details.private]
    return owner if is_player(owner) else NOBODY


def call_at_round_start(pos: Position1835) -> None:
    if pos.phase_number >= FIRST_4 and pos.reserved:
        pos.call = LAP_DUE if pos.has_floated(PR) else MAY_FORM


def call_at_new_phase(pos: Position1835) -> None:
    pos.crowded = True
    if pos.phase_number == FIRST_4:
        pos.call = MAY_FORM
    elif pos.phase_number == FIRST_4_PLUS and not pos.has_floated(PR):
        pos.call = MUST_FORM
    elif pos.phase_number == FIRST_5:
        for item in range(ITEMS):
            if exchanger_of(pos, item) != NOBODY:
                _exchange(pos, item)
        fill(pos.private_owner, CLOSED)
        update_presidency(pos, PR)


def settle(pos: Position1835) -> None:
    """Do what is due without a decision. Discards come before Prussia."""
    if pos.crowded:
        _discard_for_the_bankrupt(pos)
        pos.crowded = first_over_limit(pos) != NOBODY
    if pos.call == NO_CALL or pos.crowded:
        return
    if pos.call == LAP_DUE:
        _begin_lap(pos, pos.priority)
    elif pos.call == MUST_FORM or pos.is_out(pos.president[MINOR_2]):
        _form(pos)
    else:
        return
    settle(pos)


def _discard_for_the_bankrupt(pos: Position1835) -> None:
    for minor in range(FIRST_MAJOR):
        if pos.has_floated(minor) and pos.is_out(pos.president[minor]):
            for train in range(pos.title.train_count):
                while pos.trains(train_holder(minor), train) and (
                    pos.train_total(minor) > pos.phase.limits[minor]
                ):
                    move_train(pos, train, train_holder(minor), DISCARDS)


def _form(pos: Position1835) -> None:
    founder = pos.president[MINOR_2]
    give_capital(pos, PR)
    pos.operated |= bit(PR)
    pos.president[PR] = founder
    pos.forming = True
    _exchange(pos, FOUNDER)
    _begin_lap(pos, founder)


def _exchange(pos: Position1835, item: i64) -> None:
    details, seat = pos.parts.items[item], exchanger_of(pos, item)
    size: i64 = PRESIDENCY if item == FOUNDER else TEN if details.exchanged == SHARE else ODD
    pos.reserved -= details.exchanged
    pos.hand_over(PR, size, UNSOLD, POOL if pos.is_out(seat) else seat)
    if pos.operator != NOBODY and not pos.is_waiting(details.minor):
        pos.docked[seat] += details.exchanged
    if details.minor == NOBODY:
        pos.private_owner[details.private] = CLOSED
    else:
        _absorb(pos, details.minor)


def _absorb(pos: Position1835, minor: i64) -> None:
    pos.pay(account(minor), account(PR), pos.treasury(minor))
    for train in range(pos.title.train_count):
        while pos.trains(train_holder(minor), train):
            move_train(pos, train, train_holder(minor), train_holder(PR))
    pos.crowded = True
    stop = pos.home_stop[minor]
    pos.tokens[stop] &= ~bit(minor)
    pos.map_version += 1
    if not pos.has_token_in(PR, pos.board.stop_hex[stop]):
        place_token(pos, PR, stop)
    pos.president[minor] = NOBODY
    pos.floated &= ~bit(minor)
    kept: i64 = 0
    for place in range(pos.waiting_count):
        if pos.waiting[place] != minor:
            pos.waiting[kept] = pos.waiting[place]
            kept += 1
    pos.waiting_count = kept
    if pos.operator == minor:
        pos.end_turn()


def _begin_lap(pos: Position1835, seat: i64) -> None:
    pos.call = NO_CALL
    pos.lap_seat = seat
    pos.lap_left = pos.players
    _find_exchanger(pos)


def _end_lap_turn(pos: Position1835) -> None:
    pos.lap_left = pos.players if pos.lap_acted and pos.rulebook.laps_repeat else pos.lap_left - 1
    pos.lap_acted = False
    pos.lap_seat = pos.left_of(pos.lap_seat)


def _find_exchanger(pos: Position1835) -> None:
    """Go on to a player with something to decide, or end the lap."""
    while pos.lap_left > 0:
        for item in range(ITEMS):
            if exchanger_of(pos, item) == pos.lap_seat:
                if not pos.is_out(pos.lap_seat):
                    return
                _exchange(pos, item)
                pos.lap_acted = True
        _end_lap_turn(pos)
    pos.lap_seat = NOBODY
    if pos.is_out(pos.president[PR]):
        pos.president[PR] = largest_holder(pos, PR, pos.priority)
    update_presidency(pos, PR)
    if pos.forming and _nobody_would_earn_twice(pos):
        pos.waiting[pos.waiting_count] = PR
        pos.waiting_count += 1
        sort_waiting(pos)
    pos.forming = False


def _nobody_would_earn_twice(pos: Position1835) -> bool:
    if pos.operator != MINOR_1 or not has_bit(pos.floated, MINOR_1):
        return False
    for details in pos.parts.items:
        is_private = details.exchanged > 0 and details.private != NOBODY
        if is_private and pos.private_owner[details.private] == CLOSED:
            return False
    return True


class Exchange(Choice):
    def __init__(self) -> None:
        super().__init__(EXCHANGE, "exchange")

    def offer(self, pos: Position, out: MoveList) -> None:
        for item in range(ITEMS):
            self.propose(pos, out, make(EXCHANGE, item))

    def why_not(self, pos: Position, move: i64) -> str | None:
        if exchanger_of(own(pos), subject_of(move)) != pos.to_act:
            return "a player exchanges only their own minors, BB and HB"
        if not pos.has_floated(PR) and subject_of(move) != FOUNDER:
            return "PR must first be formed by the exchange of minor 2"
        return None

    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        if subject_of(move) == FOUNDER:
            _form(pos)
        else:
            _exchange(pos, subject_of(move))
            pos.lap_acted = True
            _find_exchanger(pos)

    def describe(self, title: Title, move: i64) -> str:
        item = subject_of(move)
        return "form PR from minor 2" if item == FOUNDER else f"exchange {name_item(item)} for PR"


class StayOut(Pass):
    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        if pos.call == MAY_FORM:
            pos.call = NO_CALL
        else:
            _end_lap_turn(pos)
            _find_exchanger(pos)


class PrussiaStep(Step):
    """The offer to form PR, or a turn of an exchange lap."""

    def __init__(self) -> None:
        super().__init__("exchange", [StayOut(), Exchange()])

    def asks(self, pos: Position) -> bool:
        pos = own(pos)
        return pos.lap_seat != NOBODY or (pos.call == MAY_FORM and not pos.crowded)

    def company(self, pos: Position) -> i64:
        return NOBODY

    def actor(self, pos: Position) -> i64:
        return pos.president[MINOR_2] if own(pos).call == MAY_FORM else own(pos).lap_seat
