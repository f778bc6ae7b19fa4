"""One game as every environment plays it: actions in; observation, mask and rewards out."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i16, i64, u8

from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.writer import Changes, Writer
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.match import Match
from gym18xx.envs.rewards import Rewards


class Buffers:
    """The raw observations and masks of several games, side by side."""

    def __init__(self, encoding: Encoding, games: i64, changes: i64 = 0) -> None:
        self.values: Final = vec[i16]([i16(0)] * (games * encoding.observation_size))
        self.masks: Final = vec[u8]([u8(0)] * (games * encoding.action_count))
        self.changes: Final = Changes(changes, encoding.scales)


class Episode(Chooser):
    def __init__(
        self, encoding: Encoding, rewards: Rewards, match: Match, buffers: Buffers, row: i64
    ) -> None:
        super().__init__(encoding, match, True, buffers.masks, row)
        self.rewards: Final = rewards
        self.standing = rewards.standing(match)
        size = encoding.observation_size
        self._out: Final = Writer(
            buffers.values, row * size, size, encoding.note_count, buffers.changes
        )

    def start(self, match: Match) -> None:
        """Start on another match, and play on to its first real choice."""
        self.match = match
        self._out.erase()
        self.standing = self.rewards.standing(match)
        self.catch_up()

    def resume(self, match: Match, actions: list[int], standing: list[float]) -> None:
        """Take up a copied match, with the actions of its half-made move."""
        self.match = match
        self.begin_move()
        for action in actions:
            self.take(action)
        self._out.erase()
        self.standing = standing

    def is_in_step(self) -> bool:
        return self.moves_seen == self.match.history.count

    def catch_up(self) -> None:
        """Follow moves that were played on the match directly, and play on to a real choice."""
        self.begin_move()
        self.settle()

    def play_bots(self, bots: list[Bot | None]) -> None:
        """Let the bots play until a seat without one has a real choice, or the game ends."""
        match = self.match
        while not match.state.finished and bots[match.state.to_act] is not None:
            while not match.state.finished:
                bot = bots[match.state.to_act]
                if bot is None:
                    break
                match.apply(bot.decide(match.state))
            self.catch_up()

    def collect(self) -> list[float] | None:
        """Return each seat's reward since the last call, or None where all are plainly 0."""
        state = self.match.state
        if not state.finished and not self.rewards.is_shaped:
            return None
        before = self.standing
        self.standing = self.rewards.standing(self.match)
        return [now - before[seat] for seat, now in enumerate(self.standing)]

    def observe(self, seat: i64) -> None:
        """Write the seat's observation. The mask is always that of whoever is to act."""
        self._out.begin()
        self.encoding.observe(self.match.state, seat, self.draft, self._out)

    def observe_public(self) -> None:
        """Write the first seat's observation, less all that another seat may not know."""
        state = self.match.state.without_secrets()
        self._out.begin()
        self.encoding.observe(state, 0, self.public_draft(), self._out)
