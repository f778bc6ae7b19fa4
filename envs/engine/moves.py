"""Moves, packed into one integer each so that listing and storing them allocates nothing.

A move has a kind, up to three small numbers and a price. In a list of legal moves a priced move
stands at its lowest price and also carries its highest.
"""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.tables import Stack

# The comments give each kind's subject, detail and rotation.
PASS: Final = 0
BID: Final = 1  # private
PAR: Final = 2  # company, index of the par cell
BUY_SHARE: Final = 3  # company, UNSOLD or POOL
SELL_SHARES: Final = 4  # company, percent
BUY_PRIVATE: Final = 5  # private
LAY_TILE: Final = 6  # hex, tile, rotation
PLACE_TOKEN: Final = 7  # stop
RUN: Final = 8  # BEST, or AS_RECORDED with the revenue as its price
DIVIDEND: Final = 9  # PAY or WITHHOLD
BUY_TRAIN: Final = 10  # train, seller
TRADE_IN: Final = 11  # new train, old train
DISCARD: Final = 12  # train, and the holder where it is not the company that is asked
BANKRUPT: Final = 13
ACCEPT: Final = 14
REFUSE: Final = 15
END_GAME: Final = 16
FIRST_POWER: Final = 17  # the standard rules give each private's power a kind, from here
FIRST_OWN_KIND: Final = 32  # a title numbers its own kinds from here

BEST: Final = 0
AS_RECORDED: Final = 1
WITHHOLD: Final = 0
PAY: Final = 1

MAX_PRICE: Final = (1 << 17) - 1
NO_MOVE: Final[i64] = -1
_PRICE_SHIFT: Final = 28
_TOP_SHIFT: Final = 45


def make(kind: i64, subject: i64 = 0, detail: i64 = 0, rotation: i64 = 0) -> i64:
    return kind | subject << 6 | detail << 14 | rotation << 22


def kind_of(move: i64) -> i64:
    return move & 63


def subject_of(move: i64) -> i64:
    return move >> 6 & 255


def detail_of(move: i64) -> i64:
    return move >> 14 & 255


def rotation_of(move: i64) -> i64:
    return move >> 22 & 63


def price_of(move: i64) -> i64:
    return move >> _PRICE_SHIFT & MAX_PRICE


def top_price_of(move: i64) -> i64:
    return move >> _TOP_SHIFT


def unpriced(move: i64) -> i64:
    return move & (1 << _PRICE_SHIFT) - 1


def at_price(move: i64, price: i64) -> i64:
    return unpriced(move) | price << _PRICE_SHIFT


def with_prices(move: i64, lowest: i64, highest: i64) -> i64:
    return at_price(move, lowest) | highest << _TOP_SHIFT


class MoveList(Stack):
    def find(self, move: i64) -> i64:
        """Return the listed form of a move, whatever its price, or NO_MOVE."""
        wanted = unpriced(move)
        for index in range(self.count):
            if unpriced(self.items[index]) == wanted:
                return self.items[index]
        return NO_MOVE

    def has(self, move: i64) -> bool:
        return self.find(move) != NO_MOVE

    def copy(self) -> "MoveList":
        twin = MoveList()
        twin.items = self.items[: self.count]
        twin.count = self.count
        return twin
