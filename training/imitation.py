"""The warm start: the network learns a bot's choices from a stream of its games."""

import numpy as np
import torch
from torch.nn import functional
from torch.utils.tensorboard import SummaryWriter

from gym18xx.agents.network import Network
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.settings import scales_of
from gym18xx.training.config import ImitationConfig
from gym18xx.training.demonstrations import Demonstrator, Lessons
from gym18xx.training.monitor import progress

WARM_UP = 0.02  # of the stage, while the learning rate rises
LOG_EVERY = 50  # batches
MOST_EMPTY_GAMES = 100


class Memory:
    """The latest lessons, so that a batch mixes many games."""

    def __init__(self, network: Network, size: int) -> None:
        encoding = network.encoding
        self.size = size
        self.count = 0
        self.rows = Lessons(
            np.empty((size, encoding.observation_size), np.int16),
            np.empty((size, encoding.action_count), np.bool_),
            np.empty(size, np.int64),
            np.empty(size, np.float32),
        )

    def add(self, lessons: Lessons) -> None:
        places = (self.count + np.arange(len(lessons.actions))) % self.size
        for field in Lessons._fields:
            getattr(self.rows, field)[places] = getattr(lessons, field)
        self.count += len(places)

    def draw(self, random: np.random.Generator, count: int) -> list[torch.Tensor]:
        places = random.integers(min(self.count, self.size), size=count)
        return [torch.from_numpy(stored[places]) for stored in self.rows]


def _learn_a_game(demonstrator: Demonstrator, memory: Memory) -> None:
    for _ in range(MOST_EMPTY_GAMES):
        lessons = demonstrator.play_game()
        if len(lessons.actions):
            memory.add(lessons)
            return
    raise InputError("No game lasts until the teacher's first choice. Raise max_moves.")


def imitate(
    network: Network, demonstrator: Demonstrator, config: ImitationConfig, log: SummaryWriter
) -> int:
    """Train the network in place, and return how many decisions it was shown."""
    device = network.policy.weight.device
    scales = torch.from_numpy(scales_of(network.encoding)).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    memory, random = Memory(network, config.memory), np.random.default_rng(demonstrator.seed)
    head_start = min(config.memory, config.steps) // 4
    shown, agreement = 0, 0.0
    with progress("Imitation", config.steps, config.minutes) as task:
        while (fraction := task.fraction) < 1:
            while memory.count <= head_start + shown / config.reuse:
                _learn_a_game(demonstrator, memory)
            batch = memory.draw(random, config.batch_size)
            values, masks, actions, returns = (tensor.to(device) for tensor in batch)
            logits, guesses = network(values * scales, masks)
            policy_loss = functional.cross_entropy(logits, actions)
            value_loss = functional.mse_loss(guesses, returns)
            rate = config.learning_rate * min(0.1 + fraction / WARM_UP, 1, 2 * (1 - fraction))
            optimiser.param_groups[0]["lr"] = rate
            optimiser.zero_grad()
            (policy_loss + 0.5 * value_loss).backward()
            optimiser.step()
            if shown // config.batch_size % LOG_EVERY == 0:
                agreement = (logits.argmax(1) == actions).float().mean().item()
                log.add_scalar("imitation/agreement", agreement, shown)
                log.add_scalar("imitation/policy_loss", policy_loss.item(), shown)
                log.add_scalar("imitation/value_loss", value_loss.item(), shown)
            shown += config.batch_size
            task.update(shown, f"{demonstrator.games:,} games, agrees on {agreement:.0%}")
    return shown
