"""The moves that a bot makes when it has no wish of its own."""

from mypy_extensions import i64

from gym18xx.envs.engine.moves import (
    BANKRUPT,
    BUY_TRAIN,
    DISCARD,
    NO_MOVE,
    PASS,
    REFUSE,
    RUN,
    at_price,
    detail_of,
    kind_of,
    price_of,
)
from gym18xx.envs.engine.position import DISCARDS, Position
from gym18xx.envs.titles.t1830.bonds import PAY_INTEREST


def first_of_kind(pos: Position, kind: i64) -> i64:
    legal = pos.legal()
    for index in range(legal.count):
        if kind_of(legal.items[index]) == kind:
            return legal.items[index]
    return NO_MOVE


def plain_move(pos: Position) -> i64:
    """Return the move that does least, or NO_MOVE if the president must raise money first."""
    legal = pos.legal()
    for index in range(legal.count):
        move = legal.items[index]
        kind = kind_of(move)
        if kind == PASS or kind == RUN or kind == PAY_INTEREST or kind == DISCARD or kind == REFUSE:
            return move
        if kind == BUY_TRAIN and detail_of(move) <= DISCARDS:
            return at_price(move, price_of(move))
    return NO_MOVE


def last_resort(pos: Position) -> i64:
    """Return a train from a sister company, else bankruptcy, else any move that is no deal."""
    legal, move = pos.legal(), first_of_kind(pos, BANKRUPT)
    for index in range(legal.count):
        other = legal.items[index]
        if not pos.needs_consent(other) and (kind_of(other) == BUY_TRAIN or move == NO_MOVE):
            move = at_price(other, price_of(other))
    return move
