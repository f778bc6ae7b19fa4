"""Shows progress on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

_QUIET_SECONDS = 15  # between lines of progress, where there is no terminal to draw a bar on


def say(text: str) -> None:
    Console(stderr=True).print(text, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Done(Protocol):
    steps: int
    seconds: float


@dataclass
class _Nothing:
    steps: int = 0
    seconds: float = 0.0


class Task:
    """A job of so many steps, which a limit in minutes may cut short.

    It starts from what is done so far, and keeps that up to date.
    """

    def __init__(
        self, bar: Progress, name: str, steps: int, minutes: float | None, so_far: Done
    ) -> None:
        self.name = name
        self.steps = steps
        self.done: int = so_far.steps
        self._so_far = so_far
        self._seconds = None if minutes is None else 60 * minutes
        self._started: float = time.monotonic() - so_far.seconds
        self._bar = bar
        self._id = bar.add_task(name, total=1.0, note="")
        self._said = time.monotonic()

    @property
    def fraction(self) -> float:
        # The clock runs only in the limit's second half, so a job that is on time never feels it.
        by_time = 2 * self.time_used() - 1
        return min(max(self.done / self.steps if self.steps else 1.0, by_time), 1.0)

    def time_used(self) -> float:
        return (
            min((time.monotonic() - self._started) / self._seconds, 1.0) if self._seconds else 0.0
        )

    def update(self, done: int, note: str = "") -> None:
        self.done = done
        self._so_far.steps, self._so_far.seconds = done, time.monotonic() - self._started
        fraction = max(self.fraction, self.time_used())
        self._bar.update(self._id, completed=fraction, note=note)
        if self._bar.disable and time.monotonic() - self._said > _QUIET_SECONDS:
            self._said = time.monotonic()
            say(f"{self.name} [{'#' * int(20 * fraction):<20}] {fraction:4.0%} {note}".rstrip())


@contextmanager
def progress(
    name: str, steps: int, minutes: float | None = None, so_far: Done | None = None
) -> Iterator[Task]:
    console = Console(stderr=True)
    columns = [
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    ]
    with Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = Task(bar, name, steps, minutes, so_far or _Nothing())
        yield task
        task.update(task.done)  # so that a limit of time that ended it shows as reached
