"""A script says what is to be played, and leaves it open how the moves are found."""

from collections.abc import Generator
from typing import TypeVar

from gym18xx.training.arena.playing import Bout, Outcome

Result = TypeVar("Result")
# It yields a bout with the moves allowed, or None for all, and is sent the move that was played.
Script = Generator[tuple[Bout, list[int] | None], int, Result]


def play_out(bout: Bout) -> Script[Outcome]:
    while not bout.match.state.finished:
        yield bout, None
    return bout.outcome()


def play_alone(script: Script[Result]) -> Result:
    try:
        bout, allowed = next(script)
        while True:
            bout, allowed = script.send(bout.step(allowed))
    except StopIteration as end:
        result: Result = end.value
        return result
