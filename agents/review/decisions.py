"""A record as the positions and the decisions that a review looks at."""

from dataclasses import dataclass, replace
from itertools import islice

from gym18xx.envs.catalog import whole_number
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import ACCEPT, END_GAME, RUN, kind_of, price_of, top_price_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.records.fields import Action
from gym18xx.envs.records.header import Header
from gym18xx.envs.records.recorder import Playback, Recorder


@dataclass(frozen=True)
class Decision:
    action: int  # the count of standing actions before it
    move: int  # and that of moves, among which offers and answers count
    match: Match
    played: tuple[int, ...]  # the move, with the answer if it is an offer


class Follower(Recorder):
    """Keeps each position of a game."""

    def __init__(self, header: Header, match: Match) -> None:
        super().__init__(header, match)
        self.positions = [_without_history(match)]  # after no standing action, after one...
        self.moves: list[Decision] = []

    def apply(self, move: int, action: Action) -> None:
        counts = len(self.positions) - 1, len(self.moves)
        self.moves.append(Decision(*counts, _without_history(self.match), (move,)))
        super().apply(move, action)


def follow(playback: Playback, upto: int | None) -> tuple[list[Match], list[Decision]]:
    """Return the position after each count of standing actions, and the decisions to judge."""
    follower = playback.recorder
    assert isinstance(follower, Follower)
    if upto is not None:
        count = len(playback.entries)
        upto = whole_number(f"The record has {count} standing actions, so upto", upto, 0, count)
    for _ in islice(playback.steps(), upto):
        follower.positions.append(_without_history(follower.match))
    decisions = []
    for own, following in zip(follower.moves, [*follower.moves[1:], None], strict=False):
        if not own.match.state.needs_consent(own.played[0]):
            decisions += [own] * _had_a_choice(own.match, own.played[0])
        elif following is not None and kind_of(following.played[0]) == ACCEPT:
            decisions.append(replace(own, played=own.played + following.played))
    return follower.positions, decisions


def _without_history(match: Match) -> Match:
    """A copy of the history at each move would grow with the square of a game's length."""
    return Match(match.rules, match.seed, match.max_moves, match.state.copy())


def _had_a_choice(match: Match, move: int) -> bool:
    """A sealed bid is not judged, since to list it would tell it."""
    state, legal = match.state, match.state.legal().to_list()
    if kind_of(move) == END_GAME or match.rules.is_secret(move):
        return False
    if kind_of(move) == RUN and isinstance(state, Position):
        return move not in legal and price_of(move) < best_revenue(state, state.operator)
    return len(legal) > 1 or top_price_of(legal[0]) > price_of(legal[0])
