"""A teacher's games as observations and actions, with each seat's own return."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.bots.registry import make_bot
from gym18xx.envs.engine.bot import Bot, mix
from gym18xx.envs.engine.match import start_match
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.settings import Settings, raw_arrays
from gym18xx.envs.table import Buffers, Table
from gym18xx.training.config import ImitationConfig


class Lessons(NamedTuple):
    """Rows of decisions. Observations are kept unscaled, at half the size."""

    values: NDArray[np.int16]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    returns: NDArray[np.float32]


class Demonstrator:
    def __init__(
        self, settings: Settings, config: ImitationConfig, gamma: float, seed: int
    ) -> None:
        self.settings = settings
        self.config = config
        self.gamma = gamma
        self.seed = seed
        self.games = 0
        self._random = np.random.default_rng(seed)
        self._buffers = Buffers(settings.encoding, 1)

    def _seat_bots(self, seed: int) -> list[tuple[Bot, bool]]:
        """Return each seat's bot, and whether it teaches. Seats and opponents rotate."""
        config, players = self.config, self.settings.players
        names = [config.opponents[self.games // players % len(config.opponents)]] * players
        names[self.games % players] = config.teacher
        return [
            (make_bot(name, self.settings.title, mix(seed, seat)), name == config.teacher)
            for seat, name in enumerate(names)
        ]

    def play_game(self) -> Lessons:
        settings, seed = self.settings, mix(self.seed, self.games)
        bots, blunderer = self._seat_bots(seed), make_bot("random", settings.title, seed)
        self.games += 1
        match = start_match(settings.rules, seed, settings.max_moves)
        table = Table(settings.encoding, settings.rewards, match, self._buffers, 0)
        chooser, state = table.chooser, match.state
        raw_values, raw_mask = raw_arrays(self._buffers, 1)
        values, masks, actions, seats, standings = [], [], [], [], []
        while not state.finished:
            seat = state.to_act
            bot, teaches = bots[seat]
            move = bot.decide(state)
            if teaches:
                chooser.begin_move()
                standing, whole = table.rewards.standing(state)[seat], NO_MOVE
                while whole == NO_MOVE:
                    action = chooser.action_towards(move)
                    if chooser.options.count > 1:
                        table.observe(seat)
                        values.append(raw_values[0].copy())
                        masks.append(raw_mask[0] != 0)
                        actions.append(action)
                        seats.append(seat)
                        standings.append(standing)
                    whole = chooser.advance(action)
                # A pupil will slip, so it must see how the teacher plays on from a slip.
                if self._random.random() < self.config.slips:
                    move = blunderer.decide(state)
            match.apply(move)
        returns = seat_returns(seats, standings, table.rewards.standing(state), self.gamma)
        return Lessons(np.array(values), np.array(masks), np.array(actions), returns)


def seat_returns(
    seats: list[int], standings: list[float], final: list[float], gamma: float
) -> NDArray[np.float32]:
    """Discount each seat's rewards over its own decisions. A reward is a change in standing."""
    returns = np.empty(len(seats), np.float32)
    following, later = list(final), [0.0] * len(final)
    for row in reversed(range(len(seats))):
        seat = seats[row]
        later[seat] = following[seat] - standings[row] + gamma * later[seat]
        following[seat] = standings[row]
        returns[row] = later[seat]
    return returns
