"""The network learns a teacher's choices from a stream of its games."""

from collections.abc import Callable, Iterator
from itertools import count, islice

import numpy as np
import torch

from gym18xx.agents.network import Network
from gym18xx.envs.engine.errors import InputError
from gym18xx.training.config import ImitationConfig, LessonsConfig
from gym18xx.training.demonstrations import Archive, Demonstrator, Lessons
from gym18xx.training.losses import MOST_SEATS, check_finite, judge_raw, likelihoods, value_loss
from gym18xx.training.meter import METER
from gym18xx.training.monitor import progress
from gym18xx.training.optimiser import Soap
from gym18xx.training.room import MOST_EMPTY_GAMES
from gym18xx.training.session import Session

WARM_UP = 20  # batches, while the learning rate rises
LOG_EVERY = 20
VALUE_WEIGHT = 0.5  # one result serves a whole game, so more would learn the games by heart


class Memory:
    """The latest lessons, so that a batch mixes many games."""

    def __init__(self, network: Network, size: int) -> None:
        encoding = network.encoding
        self.size = size
        self.count = 0
        self.games = 0
        self.rows = Lessons(
            np.empty((size, encoding.observation_size), np.int16),
            np.empty((size, encoding.action_count), np.bool_),
            np.empty(size, np.int64),
            np.empty((size, MOST_SEATS, 2), np.float32),
        )

    def add_a_game(self, games: Iterator[Lessons | None]) -> None:
        lessons = next(filter(None, islice(games, MOST_EMPTY_GAMES)), None)
        if lessons is None:
            raise InputError("No game lasts until the teacher's first choice. Raise max_moves.")
        places = (self.count + np.arange(len(lessons.actions))) % self.size
        for field in Lessons._fields:
            getattr(self.rows, field)[places] = getattr(lessons, field)
        self.count += len(places)
        self.games += 1

    def draw(self, random: np.random.Generator, size: int) -> list[torch.Tensor]:
        places = random.integers(min(self.count, self.size), size=size)
        return [torch.from_numpy(stored[places]) for stored in self.rows]


def imitate(session: Session, config: ImitationConfig) -> None:
    def games(seed: int) -> Iterator[Lessons | None]:
        setups = session.config.setups
        if config.records is not None:
            archive = Archive(setups[0], config.records)
            return map(archive, count(seed % len(archive.matches)))
        others = tuple(None if name == config.teacher else name for name in config.opponents)
        teacher = Demonstrator(setups, config.teacher, others, config.slips, seed)
        return METER.map(session.workers, teacher, count())

    learn_lessons(session, "imitation", config, games)


def learn_lessons(
    session: Session,
    stage: str,
    config: LessonsConfig,
    games_from: Callable[[int], Iterator[Lessons | None]],
) -> None:
    network, optimiser = session.network, Soap(session.network.parameters())
    notes = session.begin(stage, network, optimiser)
    seed, first = session.seed(stage, notes["steps"]), notes["steps"]
    games, memory = games_from(seed), Memory(network, config.memory)
    random, agreement = np.random.default_rng(seed), 0.0
    head_start = min(config.memory, config.steps / config.reuse) / 4
    with progress(stage.capitalize(), config.steps, config.minutes, notes) as task:
        # A slow teacher gets half of the time that is left for its head start.
        cut_off = (1 + task.time_used()) / 2
        while task.fraction < 1 and memory.count <= head_start * (1 - task.fraction):
            memory.add_a_game(games)
            task.update(task.done, f"{memory.games:,} games")
            if task.time_used() >= cut_off:
                head_start = min(head_start, memory.count - 1)
        while (fraction := task.fraction) < 1:
            # The head start is used up by the end, so no game is played for nothing.
            while memory.count <= head_start * (1 - fraction) + (task.done - first) / config.reuse:
                memory.add_a_game(games)
            batch = memory.draw(random, config.batch_size)
            raw, masks, actions, outcomes = (tensor.to(network.device) for tensor in batch)
            logits, values, _ = judge_raw(network, raw, masks)
            surprise = -likelihoods(logits, masks, actions)[0].mean()
            error, batches = value_loss(values, outcomes), task.done // config.batch_size
            check_finite(surprise + error, stage)
            rate = config.learning_rate * min((batches + 1) / WARM_UP, 1, 2 * (1 - fraction))
            optimiser.descend(surprise + VALUE_WEIGHT * error, rate)
            if batches % LOG_EVERY == 0:
                agreement = (logits.argmax(1) == actions).float().mean().item()
                session.log.add_scalar(f"{stage}/agreement", agreement, task.done)
                session.log.add_scalar(f"{stage}/policy_loss", surprise.item(), task.done)
                session.log.add_scalar(f"{stage}/value_loss", error.item(), task.done)
            note = f"{memory.games:,} games, agrees on {agreement:.0%}"
            task.update(task.done + config.batch_size, note)
            session.save_if_due()
