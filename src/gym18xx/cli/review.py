"""The command that finds where a game was won and lost."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gym18xx.cli.options import Json, show
from gym18xx.envs.catalog import whole_number

STEPS = 100  # of the progress bar


def review(
    file: Annotated[Path, Argument(help="A game record, or an 18xx.games transcript.")],
    agent: Annotated[
        str, Option(help="The network: a name or a trained agent's path.")
    ] = "trained",
    upto: Annotated[int | None, Option(help="Stop after this many standing actions.")] = None,
    seed: Annotated[int, Option(help="The same seed gives the same review.")] = 0,
    workers: Annotated[int, Option(help="Processes to use. The review is the same.")] = 1,
    as_json: Json = False,
) -> None:
    """Give each player's chance to win along a game, and their dearest mistakes."""
    from gym18xx.agents.review.decisions import follow
    from gym18xx.agents.review.faults import sound_transcript
    from gym18xx.agents.review.networks import reviewing_policy
    from gym18xx.agents.review.reviewer import Reviewer
    from gym18xx.agents.review.text import describe, fault_in_words
    from gym18xx.envs.records.opening import open_record
    from gym18xx.training.runtime.monitor import progress, say
    from gym18xx.training.runtime.workers import open_workers

    seed = whole_number("--seed", seed, 0)
    course = follow(open_record(file, sound_transcript), upto)
    reviewer = Reviewer(course, reviewing_policy(agent, course.rules), seed)
    with open_workers(workers) as pool, progress("Reviewing", STEPS) as task:
        found = reviewer.review(lambda done: task.update(int(done * STEPS)), pool.map)
    if found.fault and as_json:
        say(fault_in_words(found.fault))
    show(as_json, asdict(found), describe(found))
