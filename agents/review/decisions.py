"""A record as the positions and the decisions that a review looks at."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from gym18xx.agents.review.faults import readable_part
from gym18xx.envs.catalog import whole_number
from gym18xx.envs.engine.errors import RecordError
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import ACCEPT, END_GAME, RUN, kind_of, price_of, top_price_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.records.fields import Action
from gym18xx.envs.records.header import Header
from gym18xx.envs.records.recorder import Recorder
from gym18xx.envs.records.standing import MOST_ACTIONS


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


@dataclass(frozen=True)
class Course:
    """A game up to its first bad action, if `fault` names one."""

    source: tuple[dict[str, Any], int | None]  # the record and `upto`
    names: list[str]
    positions: list[Match]  # after each count of standing actions
    decisions: list[Decision]  # those to judge
    fault: str | None

    @property
    def rules(self) -> Ruleset:
        return self.positions[0].rules

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process replays the record, since positions cannot be pickled."""
        return follow, self.source


def follow(
    record: dict[str, Any], upto: int | None = None, most_actions: int = MOST_ACTIONS
) -> Course:
    playback, fault = readable_part(record, Follower, most_actions)
    follower, count = playback.recorder, len(playback.entries)
    assert isinstance(follower, Follower)
    if upto is not None:
        most = most_actions if fault else count
        upto = whole_number(f"The record has {count} standing actions, so upto", upto, 0, most)
        fault = fault if upto > count else None
    try:
        for _ in islice(playback.steps(), upto):
            follower.positions.append(_without_history(follower.match))
    except RecordError as error:
        fault = str(error)
    decisions = []
    for own, following in zip(follower.moves, [*follower.moves[1:], None], strict=False):
        if not own.match.state.needs_consent(own.played[0]):
            decisions += [own] * _had_a_choice(own.match, own.played[0])
        elif following is not None and kind_of(following.played[0]) == ACCEPT:
            decisions.append(replace(own, played=own.played + following.played))
    return Course((record, upto), follower.header.names, follower.positions, decisions, fault)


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
