"""Watches a game, and notes what can be measured in any title."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from gym18xx.envs.engine.state import State
from gym18xx.envs.rewards import scores_of, win_shares

ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th")
Facts = dict[str, list[float]]  # by "measure" or "measure.key": its values in one game


class Unit(StrEnum):
    RATE = "rate"  # of something that happens or does not
    FRACTION = "fraction"
    NUMBER = "number"


@dataclass(frozen=True)
class Measure:
    section: str
    meaning: str
    unit: Unit = Unit.NUMBER


SEATS, LENGTH, OPENING = "Seat advantage", "Game length", "Opening purchases"


class Observer:
    measures: ClassVar[dict[str, Measure]] = {
        "wins_by_seat": Measure(SEATS, "Win rate by seat", Unit.RATE),
        "worth_by_seat": Measure(
            SEATS, "Final worth over the table's mean, by seat", Unit.FRACTION
        ),
        "moves": Measure(LENGTH, "Moves"),
        "mean_worth": Measure(LENGTH, "The table's mean final worth"),
        "opening_wins": Measure(OPENING, "Win rate of an item's buyer", Unit.RATE),
        "opening_worth": Measure(
            OPENING, "Final worth of an item's buyer, over the mean", Unit.FRACTION
        ),
        "opening_price": Measure(OPENING, "Price paid for an item"),
    }

    def __init__(self, state: State) -> None:
        self.state = state
        self.moves = 0
        self.purchases: dict[str, tuple[int, int]] = {}  # by opening item: its buyer and price
        self.facts: Facts = defaultdict(list)

    @property
    def turn(self) -> int:
        """A number that rises with each stock round, or with what the title has in its place."""
        return 0

    def see(self, move: int) -> None:
        """Look at the state after a move."""
        self.moves += 1

    def note(self, name: str, value: float | int) -> None:
        self.facts[name].append(round(float(value), 6))

    def conclude(self) -> Facts:
        scores = scores_of(self.state)
        self.wins, mean = win_shares(scores), sum(scores) / len(scores)
        leads = [score / mean - 1 if mean else 0.0 for score in scores]
        self.note("moves", self.moves)
        self.note("mean_worth", mean)
        for seat, lead in enumerate(leads):
            self.note(f"wins_by_seat.{ORDINALS[seat]}", self.wins[seat])
            self.note(f"worth_by_seat.{ORDINALS[seat]}", lead)
        for item, (seat, price) in self.purchases.items():
            self.note(f"opening_wins.{item}", self.wins[seat])
            self.note(f"opening_worth.{item}", leads[seat])
            self.note(f"opening_price.{item}", price)
        return self.facts
