"""A script says what is to be played, and leaves it open how the moves are found."""

from collections.abc import Generator, Sequence
from time import perf_counter
from typing import TypeVar

from gym18xx.agents.runner import Runner
from gym18xx.envs.encoding.base import Encoding
from gym18xx.training.evaluation.arena.guests import Forfeit
from gym18xx.training.evaluation.arena.playing import Bout, Outcome

Result = TypeVar("Result")
# It yields a bout with the moves allowed, or None for all, and is sent the move that was played.
Script = Generator[tuple[Bout, list[int] | None], int, Result]


def play_out(bout: Bout) -> Script[Outcome]:
    while not bout.match.state.finished:
        yield bout, None
    return bout.outcome()


def play_together(scripts: Sequence[Script[Result]]) -> list[Result]:
    """Each network answers the games that wait for it in one call. Other agents move at once."""
    results: dict[int, Result] = {}
    runners: dict[Encoding, Runner] = {}
    waiting: dict[int, tuple[Bout, list[int] | None]] = {}

    def play_on(row: int, move: int | None) -> None:
        try:
            bout, allowed = next(scripts[row]) if move is None else scripts[row].send(move)
            while (sampler := bout.samplers[bout.match.state.to_act]) is None:
                bout, allowed = scripts[row].send(bout.step(allowed))
        except StopIteration as end:
            results[row] = end.value
            return
        if sampler.encoding not in runners:
            runners[sampler.encoding] = Runner(sampler.encoding, len(scripts), bout.match)
        waiting[row], started = (bout, allowed), perf_counter()
        runners[sampler.encoding].ask(row, bout.seen(allowed), sampler)
        bout.charge(perf_counter() - started, 1)

    def move_singly(runner: Runner) -> None:
        """A user's policy has failed on a batch. It forfeits only the games that it fails in."""
        runner.abandon()
        for row, (bout, allowed) in list(waiting.items()):
            sampler = bout.samplers[bout.match.state.to_act]
            if sampler is not None and sampler.encoding is runner.encoding:
                del waiting[row]
                play_on(row, bout.step(allowed))

    for row in range(len(scripts)):
        play_on(row, None)
    while waiting:
        for runner in list(runners.values()):
            while runner.stopped:
                bout, allowed = waiting.pop(row := runner.stopped.pop())
                play_on(row, bout.play(runner.answer(row), allowed))
            started = perf_counter()
            try:
                turn = runner.decide()
            except Forfeit:
                move_singly(runner)
                continue
            if turn is not None:
                runner.play(turn)
                share = (perf_counter() - started) / len(turn.rows)
                for row in turn.rows:
                    waiting[row][0].charge(share, 0)
    return [results[row] for row in range(len(scripts))]
