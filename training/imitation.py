"""The network learns a teacher's choices from a stream of its games."""

from collections import deque
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import torch
from torch import Tensor

from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.network.module import Network
from gym18xx.envs.engine.errors import InputError
from gym18xx.training.buffer import DOUBT, LEAST_KEPT
from gym18xx.training.config import ImitationConfig
from gym18xx.training.demonstrations import Archive, Demonstrations, Demonstrator
from gym18xx.training.losses import check_finite, log_chances, picked, value_loss
from gym18xx.training.optimiser import Soap
from gym18xx.training.outcomes import MOST_EMPTY_GAMES
from gym18xx.training.run import Run
from gym18xx.training.runtime.meter import METER
from gym18xx.training.runtime.monitor import progress

STAGE = "imitation"
LOG_EVERY = 20
VALUE_WEIGHT = 0.5  # one result serves a whole game, so more would learn the games by heart
GAMES_IN_A_BATCH = 32


def _judge(network: Network, batch: Demonstrations) -> tuple[Tensor, Tensor]:
    """Return the log-chances of the teacher's actions, and the values."""
    (logits, values, _), inputs = network.judge(batch.decisions)
    counts, picks = (
        torch.as_tensor(own, device=network.device) for own in (batch.decisions.counts, batch.picks)
    )
    return log_chances(logits, inputs.rows, len(picks))[0][picked(counts, picks)], values


class Memory:
    """The latest games, so that a batch mixes many."""

    def __init__(self, size: int, pupil: Network, random: np.random.Generator) -> None:
        self.count = self.games = self._held = 0
        self.agreement = 0.0  # on the last game, before it was learned from
        self._size, self._pupil, self._random = size, pupil, random
        self._games: deque[Demonstrations] = deque()

    def add_a_game(self, games: Iterator[Demonstrations | None]) -> None:
        game = next(filter(None, islice(games, MOST_EMPTY_GAMES)), None)
        if game is None:
            raise InputError("No game lasts until the teacher's first choice. Raise max_moves.")
        self._games.append(game := self._thin(game))
        self.count, self._held = self.count + len(game.picks), self._held + len(game.picks)
        self.games += 1
        while self._held - len(self._games[0].picks) >= self._size:
            self._held -= len(self._games.popleft().picks)

    def _thin(self, game: Demonstrations) -> Demonstrations:
        """Keep only a sample of the choices that the pupil is sure of already."""
        with torch.no_grad():
            chances = _judge(self._pupil, game)[0].exp().nan_to_num().cpu().numpy()
        self.agreement = float(chances.mean())
        odds = ((1 - chances) / DOUBT).clip(LEAST_KEPT, 1)
        rows = np.flatnonzero(self._random.random(len(odds)) < odds)
        return game._replace(weights=1 / odds).take(rows) if len(rows) else game

    def draw(self, size: int) -> Demonstrations:
        lengths, random = np.array([len(game.picks) for game in self._games]), self._random
        shares = np.array_split(np.arange(size), min(GAMES_IN_A_BATCH, size))
        drawn = random.choice(len(lengths), len(shares), p=lengths / self._held)
        parts = [
            self._games[at].take(random.integers(lengths[at], size=len(share)))
            for share, at in zip(shares, drawn, strict=True)
        ]
        decisions, *arrays = zip(*parts, strict=True)
        return Demonstrations(Decisions.join(decisions), *map(np.concatenate, arrays))


def _games(run: Run, config: ImitationConfig, seed: int) -> Iterator[Demonstrations | None]:
    setups, network = run.config.setups, run.network.architecture
    if config.records is not None:
        archive = Archive(network, config.records)
        return map(archive, count(seed % len(archive.matches)))
    others = tuple(None if name == config.teacher else name for name in config.opponents)
    teacher = Demonstrator(network, setups, config.teacher, others, config.slips, seed)
    return METER.map(run.workers, teacher, count())


def _losses(network: Network, batch: Demonstrations) -> tuple[Tensor, Tensor]:
    logs, values = _judge(network, batch)
    outcomes, weights = (torch.as_tensor(own, device=network.device) for own in batch[2:])
    return -(weights * logs).sum() / weights.sum(), value_loss(
        values, outcomes, torch.ones_like(weights)
    )


def imitate(run: Run, config: ImitationConfig) -> None:
    network, optimiser = run.network, Soap(run.network.parameters())
    state = run.begin(STAGE, network, optimiser)
    seed, first = run.seed(STAGE, state.steps), state.steps
    games = _games(run, config, seed)
    memory = Memory(config.memory, network, np.random.default_rng(seed))
    head_start = min(config.memory, config.steps / config.reuse) / 8
    with progress(STAGE.capitalize(), config.steps, config.minutes, state) as task:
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
            surprise, error = _losses(network, memory.draw(config.batch_size))
            check_finite(surprise + error, STAGE)
            rate = config.learning_rate * min(1, 2 * (1 - fraction))
            optimiser.descend(surprise + VALUE_WEIGHT * error, rate)
            if task.done // config.batch_size % LOG_EVERY == 0:
                run.log.add_scalar(f"{STAGE}/agreement", memory.agreement, task.done)
                run.log.add_scalar(f"{STAGE}/policy_loss", surprise.item(), task.done)
                run.log.add_scalar(f"{STAGE}/value_loss", error.item(), task.done)
            note = f"{memory.games:,} games, agrees on {memory.agreement:.0%}"
            task.update(task.done + config.batch_size, note)
            run.save_if_due()
