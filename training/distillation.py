"""The network learns the moves that a search on it chooses."""

import copy
from collections.abc import Iterator
from functools import partial
from itertools import count

from gym18xx.agents.checkpoint import Policy, load_checkpoint
from gym18xx.agents.search import SearchAgent, SearchOptions
from gym18xx.training.config import DistillationConfig
from gym18xx.training.demonstrations import Demonstrator, Lessons
from gym18xx.training.imitation import learn_lessons
from gym18xx.training.league import challenge
from gym18xx.training.meter import METER
from gym18xx.training.session import CHECKPOINTS, Session

STAGE, START = "distillation", "distillation-start"


def distil(session: Session, config: DistillationConfig) -> None:
    """Keep the pupil only if it beats the network that the stage began with."""
    if STAGE not in session.notes["stages"]:
        session.keep(START)
    options = SearchOptions(simulations=config.simulations, rivals="network")

    def teachers(seed: int) -> Iterator[tuple[Demonstrator, int]]:
        for number in count():
            # Each game searches on the pupil as it is by then.
            pupil = Policy(copy.deepcopy(session.network).cpu(), 0.0)
            teacher = partial(SearchAgent, pupil, options)
            yield Demonstrator(session.config.setups, teacher, (None,), 0.0, seed), number

    learn_lessons(session, STAGE, config, lambda s: METER.map(session.workers, _play, teachers(s)))
    start = load_checkpoint(session.out / CHECKPOINTS / START)
    session.keep("distillation-pupil")
    verdict = challenge(session, start, config.gate_games, session.seed("gate"))
    session.notes["stages"][STAGE].update(verdict)
    if not verdict["promoted"]:
        session.network.load_state_dict(start.network.state_dict())


def _play(job: tuple[Demonstrator, int]) -> Lessons | None:
    teacher, number = job
    return teacher(number)
