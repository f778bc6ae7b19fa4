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
    as_json: Json = False,
) -> None:
    """Give each player's chance to win along a game, and their dearest mistakes."""
    from gym18xx.agents.review.decisions import Follower
    from gym18xx.agents.review.networks import reviewing_policy
    from gym18xx.agents.review.reviewer import Reviewer
    from gym18xx.agents.review.text import describe
    from gym18xx.envs.records.recorder import Playback
    from gym18xx.training.runtime.monitor import progress

    playback, seed = Playback(file, Follower), whole_number("--seed", seed, 0)
    policy = reviewing_policy(agent, playback.recorder.match.rules)
    reviewer = Reviewer(playback, policy, seed, upto)
    with progress("Reviewing", STEPS) as task:
        found = reviewer.review(lambda done: task.update(int(done * STEPS)))
    show(as_json, asdict(found), describe(found))
