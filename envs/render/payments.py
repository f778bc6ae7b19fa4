"""Explains each sum that a move pays, and each that the rules pay before the next decision."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from gym18xx.envs.engine.moves import DIVIDEND, END_GAME, PAY, kind_of, make
from gym18xx.envs.engine.position import BANK, Position, account, company_of_account, is_player
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.render.words import company_in_words, presidents_help, tried

PRIVATE_INCOME = "Private income"


class Cause(Enum):
    MOVE = auto()
    TURNS = auto()  # the steps that ask nobody
    ROUND_END = auto()
    ROUND_START = auto()


@dataclass(frozen=True)
class Change:
    cause: Cause
    move: int
    old: Position
    new: Position


@dataclass(frozen=True)
class Item:
    """A part of an account's change. It stands in for the ledger's sentence on its subject."""

    subject: object
    account: int
    gain: int
    sentence: str


def changes(pos: Position, move: int) -> Iterator[Change]:
    """Go through `Rules.advance` in pieces, so that the engine need keep no journal.

    A change holds only until the next is asked for.
    """
    if kind_of(move) == END_GAME:
        return
    now = tried(pos, move)
    yield Change(Cause.MOVE, move, pos, now)
    while not now.finished:
        old, step = now.copy(), now.round.next_decision(now)
        yield Change(Cause.TURNS, move, old, now)
        if step is not None:
            return
        now.last_trader = NOBODY
        old, following = now.copy(), now.round.end(now)
        yield Change(Cause.ROUND_END, move, old, now)
        if following is not None:
            old, now.round = now.copy(), following
            following.begin(now)
            yield Change(Cause.ROUND_START, move, old, now)


def states(words: str, amount: str) -> bool:
    return re.search(rf"{re.escape(amount)}(?!,?\d)", words) is not None


class Payments:
    """A title names the causes that only it has. A sum with no name is still told."""

    def __init__(self, pos: Position, names: Sequence[str], words: str) -> None:
        """`words` tell the move, and the sums in them are not told again."""
        self.pos, self.names, self.words, self.money = pos, names, words, pos.title.money

    def income(self, change: Change) -> str:
        """Name what the accounts that gain have been paid."""
        if change.cause is Cause.ROUND_START:
            return PRIVATE_INCOME
        is_payout = change.cause is Cause.MOVE and change.move == make(DIVIDEND, PAY)
        return "Dividend" if is_payout else ""

    def expense(self, change: Change) -> str:
        """Say what the accounts that lose have paid for."""
        return ""

    def items(self, change: Change) -> Iterator[Item]:
        old, new = change.old, change.new
        for company, name in enumerate(old.title.company_names):
            own = account(company)
            if new.has_floated(company) and not old.has_floated(company) and new.cash[own]:
                sentence = f"{company_in_words(name)} floats with {self.money(new.cash[own])}."
                subject = "float", company_in_words(name)
                yield Item(subject, own, new.cash[own] - old.cash[own], sentence)
        is_paid_now = change.cause is Cause.MOVE and not old.needs_consent(change.move)
        if is_paid_now and (added := presidents_help(old, change.move)):  # the words say so
            yield Item("help", old.president[old.operator], -added, "")
            yield Item("help", account(old.operator), added, "")

    def sale(self, subject: object, lot: str, seat: int, price: int, more: str = "") -> Item:
        is_told = seat == self.pos.to_act and self.words.startswith(f"buy {lot} for ")
        sentence = f"{lot[0].upper()}{lot[1:]} goes to {self.names[seat]} for {self.money(price)}"
        return Item(subject, seat, -price, "" if is_told else f"{sentence}{more}.")

    def sentences(self, move: int) -> dict[object, str]:
        told: dict[object, str] = {}
        for number, change in enumerate(changes(self.pos, move)):
            pairs = zip(change.old.cash, change.new.cash, strict=True)
            gains = {own: new - old for own, (old, new) in enumerate(pairs) if own != BANK}
            for item in self.items(change):
                gains[item.account] -= item.gain
                told[item.subject] = item.sentence
            if any(gains.values()):
                told["paid", number] = " ".join(self._rest(change, gains))
        return told

    def _rest(self, change: Change, gains: dict[int, int]) -> Iterator[str]:
        income, paid = self.income(change), []
        for own, gain in sorted(gains.items(), key=lambda pair: pair[1] > 0):
            amount = self.money(abs(gain))
            if gain > 0 and income:
                paid.append(f"{self._name(own)} {amount}")
            elif gain and not (change.cause is Cause.MOVE and states(self.words, amount)):
                deed = f"gets {amount}" if gain > 0 else f"pays {amount}{self.expense(change)}"
                yield f"{self._name(own)} {deed}."
        if paid:
            yield f"{income}: {', '.join(paid)}."

    def _name(self, own: int) -> str:
        if is_player(own):
            return self.names[own]
        return company_in_words(self.pos.title.company_names[company_of_account(own)])
