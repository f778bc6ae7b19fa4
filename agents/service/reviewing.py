"""A review for the board. It goes in short slices, so the page shows progress and can stop it."""

import time
from dataclasses import dataclass

from gym18xx.agents.review.reviewer import Mistake, Progress, Reviewer, repeat_key
from gym18xx.agents.review.text import cost_in_words
from gym18xx.agents.service.narrator import choice_of
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.moves import price_of

SLICE_SECONDS = 0.5  # of CPU time


@dataclass(frozen=True)
class Mark:
    """A mistake at a line of the log. `choice` and `price` are the better move's.

    Of marks with one `repeat_key`, only the dearest is shown.
    """

    mistake: Mistake
    cost: str
    line: int
    choice: int | None
    price: int | None
    repeat_key: str


@dataclass(frozen=True)
class Slice:
    """`marks` are the new ones. While `done` is below 1, ask again with the keys of `progress`."""

    marks: list[Mark]
    done: float
    progress: Progress


def next_slice(reviewer: Reviewer, progress: Progress) -> Slice:
    decisions = range(len(reviewer.decisions))
    if not all(suspect.decision in decisions for suspect in progress.suspects):
        raise InputError("The suspects are not this record's. Leave them out to begin again.")
    marks, deadline = [], time.process_time() + SLICE_SECONDS
    while reviewer.done(progress) < 1 and time.process_time() < deadline:
        if found := reviewer.step(progress):
            (decision, verdict), mistake = found, reviewer.mistake(*found)
            match, better = decision.match, verdict.better
            price = price_of(better) if match.rules.is_priced(better) else None
            choice, cost = choice_of(match.state, better), cost_in_words(mistake)
            marks.append(Mark(mistake, cost, decision.move, choice, price, repeat_key(*found)))
    return Slice(marks, reviewer.done(progress), progress)
