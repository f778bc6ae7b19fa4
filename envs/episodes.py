"""Many games stepped in one compiled loop."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i16, i64

from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.engine.bot import Bot, mix
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.match import Match, start_match
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.engine.tables import filled
from gym18xx.envs.episode import Buffers, Episode
from gym18xx.envs.rewards import Rewards

_CHANGES_PER_GAME: Final = 200  # a step makes far fewer, unless many games restart at once


class Episodes:
    """A game that ends leaves its result here, and a new one starts in its row."""

    def __init__(
        self,
        rules: Ruleset,
        encoding: Encoding,
        rewards: Rewards,
        games: i64,
        max_moves: i64,
        list_changes: bool,
    ) -> None:
        self.rules: Final = rules
        self.max_moves: Final = max_moves
        room = (games + 8) * _CHANGES_PER_GAME if list_changes else i64(0)
        self.buffers: Final = Buffers(encoding, games, room)
        first = start_match(rules, 0, max_moves)
        self.rows: Final = vec[Episode](
            [Episode(encoding, rewards, first, self.buffers, row) for row in range(games)]
        )
        self.seats: Final = filled(games)
        self.ended: Final = filled(games)
        self.rewards: Final = vec[float]([0.0] * (games * rules.players))
        self.scores: Final = filled(games * rules.players)
        self.starts: list[Match] = []  # new games are copies of these in turn, if there are any
        self.start_of: Final = filled(games)  # by row: its place among those
        self.seed: int = 0
        self.games_started: int = 0
        self.moves_finished: i64 = 0  # in the games that have ended, less those of the starts

    def moves_played(self) -> int:
        return self.moves_finished + sum([row.match.history.count for row in self.rows])

    def reset(self, seed: int) -> None:
        self.seed = seed
        self.games_started = 0
        self.moves_finished = 0
        for row in range(len(self.rows)):
            self._clear(row)
            self.start(row)
            self._show(row)

    # These take lists, because mypyc never frees a `vec` that interpreted code passes in.
    def first_illegal(self, actions: list[int]) -> i64:
        for row in range(len(actions)):
            if not self.rows[row].allows(actions[row]):
                return row
        return -1

    def step(self, actions: list[int]) -> None:
        for row in range(len(actions)):
            self._clear(row)
            self.advance(row, actions[row])

    def advance(self, row: i64, action: i64) -> None:
        """Take an action in one game. Its rewards add to those since the last `step`."""
        players, episode = self.rules.players, self.rows[row]
        episode.step(action)
        self.play_on(row)
        # What follows an ending belongs to the next game, and so to the next step.
        rewards = None if self.ended[row] else episode.collect()
        if rewards is not None:
            for seat in range(players):
                self.rewards[row * players + seat] += rewards[seat]
        match = episode.match
        if match.state.finished:
            self.moves_finished += match.history.count
            if not self.ended[row]:
                self.note_result(row)
            self.ended[row] = 1
            self.start(row)
        self._show(row)

    def note_result(self, row: i64) -> None:
        players, state = self.rules.players, self.rows[row].match.state
        for seat in range(players):
            self.scores[row * players + seat] = state.score(seat)

    def new_match(self) -> Match:
        self.games_started += 1
        return start_match(self.rules, mix(self.seed, self.games_started), self.max_moves)

    def start(self, row: i64) -> None:
        if not self.starts:
            self.rows[row].start(self.new_match())
            return
        place = self.games_started % len(self.starts)
        self.games_started += 1
        self.start_of[row] = place
        self.moves_finished -= self.starts[place].history.count
        self.rows[row].start(self.starts[place].copy())

    def play_on(self, row: i64) -> None:
        """Play what needs no action from outside."""

    def _clear(self, row: i64) -> None:
        players = self.rules.players
        self.ended[row] = 0
        for place in range(row * players, (row + 1) * players):
            self.rewards[place] = 0.0
            self.scores[place] = 0

    def _show(self, row: i64) -> None:
        episode = self.rows[row]
        self.seats[row] = episode.match.state.to_act
        episode.observe(self.seats[row])


class BotEpisodes(Episodes):
    """One seat of each game is played from outside, and bots drawn from `pool` play the others.

    Where the pool has no bot, the others are played from outside too, through `advance`.
    """

    def __init__(
        self,
        rules: Ruleset,
        encoding: Encoding,
        rewards: Rewards,
        games: i64,
        max_moves: i64,
        list_changes: bool,
        pool: list[Bot | None],
    ) -> None:
        super().__init__(rules, encoding, rewards, games, max_moves, list_changes)
        self.pool: Final = pool
        self.own_seats: Final = filled(games)
        self.opponents: Final = filled(games)  # places in the pool
        # Where a game has just ended: its last position, from the seat played from outside.
        self.final_values: Final = vec[i16]([i16(0)] * len(self.buffers.values))
        self._bots: Final[list[list[Bot | None]]] = [[] for _ in range(games)]

    def start(self, row: i64) -> None:
        episode = self.rows[row]
        # Under a very low move cap a game could end before the seat's first choice.
        for _ in range(self.rules.players * 8):
            match = self.new_match()
            own_seat = self.games_started % self.rules.players
            opponent = self.games_started // self.rules.players % len(self.pool)
            self.own_seats[row] = own_seat
            self.opponents[row] = opponent
            self._bots[row] = [
                None if seat == own_seat else self.pool[opponent]
                for seat in range(self.rules.players)
            ]
            episode.start(match)
            self.play_on(row)
            if not match.state.finished:
                return
        raise InputError("No game lasts until the learner's first choice. Raise max_moves.")

    def start_from(self, row: i64, match: Match) -> bool:
        """Put a match in place of a row's game. Say whether it lasts to the seat's first choice."""
        self.rows[row].start(match)
        self.play_on(row)
        if match.state.finished:
            self.start(row)
        self._show(row)
        return not match.state.finished

    def play_on(self, row: i64) -> None:
        self.rows[row].play_bots(self._bots[row])

    def note_result(self, row: i64) -> None:
        super().note_result(row)
        episode = self.rows[row]
        episode.observe(self.own_seats[row])
        size = episode.encoding.observation_size
        for place in range(row * size, (row + 1) * size):
            self.final_values[place] = self.buffers.values[place]
