"""Reviews a whole game, at once or a step at a time."""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass, field
from typing import NamedTuple

from gym18xx.agents.network.policy import Policy
from gym18xx.agents.review.decisions import Decision, follow
from gym18xx.agents.review.judging import Judge, Verdict
from gym18xx.agents.win_chances import win_chances
from gym18xx.envs.engine.moves import DIVIDEND, PASS, RUN, kind_of
from gym18xx.envs.game import game_of
from gym18xx.envs.records.recorder import Playback
from gym18xx.envs.render.words import acting_company, in_words, round_name

SUSPECTS = 16  # that get a deeper look, shared equally among the seats
LEAST_SUSPICION = 0.6
ROUNDS, MOST_ROUNDS = 32, 4  # of play-outs: for all the suspects, and for one
DIGITS = 7  # of a chance, so that a row still sums to 1
SCREENING = 0.4  # its usual part of the work


@dataclass(frozen=True)
class Mistake:
    """`action` counts the standing actions before it.

    `cost` is the win chance that it lost, from 0 to 1, within `interval`. `worth_cost` is the
    final worth that it lost, as a part of the players' mean, within `worth_interval`.
    """

    action: int
    seat: int
    company: str | None
    round: str
    played: str
    better: str
    cost: float
    interval: tuple[float, float]
    worth_cost: float
    worth_interval: tuple[float, float]


@dataclass(frozen=True)
class Review:
    """`win_chances` has a row of seats after each standing action. The dearest mistake is first."""

    players: list[str]
    opening_chances: list[float]
    win_chances: list[list[float]]
    mistakes: list[Mistake]


class Suspect(NamedTuple):
    decision: int
    suspicion: float
    better: int  # it only tells suspects apart, and is never played


@dataclass
class Progress:
    """All that a review must keep between two steps."""

    screened: int = 0
    suspects: list[Suspect] = field(default_factory=list)
    judged: int = 0


class Reviewer:
    def __init__(
        self, playback: Playback, policy: Policy, seed: int = 0, upto: int | None = None
    ) -> None:
        """The playback's recorder must be a `Follower`."""
        self.policy, self.seed, self.names = policy, seed, playback.recorder.header.names
        self.positions, self.decisions = follow(playback, upto)
        self._room = math.ceil(SUSPECTS / len(self.names))

    def chances(self) -> list[list[float]]:
        """Return a row of seats for the start, and for each standing action."""
        rows = win_chances(self.policy, [game_of(match) for match in self.positions])
        return [[round(chance, DIGITS) for chance in row] for row in rows]

    def review(self, tell: Callable[[float], object] = lambda done: None) -> Review:
        """`tell` hears of the part of the work that is done."""
        opening, *chances = self.chances()
        mistakes = [self.mistake(*found) for found in self.findings(tell)]
        return Review(self.names, opening, chances, mistakes)

    def findings(
        self, tell: Callable[[float], object] = lambda done: None
    ) -> list[tuple[Decision, Verdict]]:
        """Return the mistakes, the dearest first."""
        progress, found = Progress(), []
        while self.done(progress) < 1:
            found.append(self.step(progress))
            tell(self.done(progress))
        return sorted(filter(None, found), key=lambda pair: -pair[1].cost)

    def done(self, progress: Progress) -> float:
        """Return the part of the work that is done, which is 1 only at the end."""
        if progress.screened < len(self.decisions):
            return SCREENING * progress.screened / len(self.decisions)
        left = max(len(progress.suspects) - progress.judged, 0)
        return 1 - (1 - SCREENING) * left / max(len(progress.suspects), 1)

    def step(self, progress: Progress) -> tuple[Decision, Verdict] | None:
        """Screen or judge one more decision. Return it if it is a mistake."""
        if progress.screened < len(self.decisions):
            decision = self.decisions[progress.screened]
            seat, judge = decision.match.state.to_act, Judge(self.policy, decision, self.seed)
            own = [other.suspicion for other in progress.suspects if self._seat(other) == seat]
            bar = min(own) if len(own) >= self._room else LEAST_SUSPICION
            found = Suspect(progress.screened, *judge.suspicion(bar))
            if found.suspicion >= LEAST_SUSPICION:
                progress.suspects = self._worst([*progress.suspects, found])
            progress.screened += 1
            return None
        decision = self.decisions[progress.suspects[progress.judged].decision]
        rounds = min(math.ceil(ROUNDS / len(progress.suspects)), MOST_ROUNDS)
        verdict = Judge(self.policy, decision, self.seed).verdict(rounds)
        progress.judged += 1
        return None if verdict is None else (decision, verdict)

    def mistake(self, decision: Decision, verdict: Verdict) -> Mistake:
        match, state = decision.match, decision.match.state
        return Mistake(
            decision.action,
            state.to_act,
            acting_company(state),
            round_name(state),
            in_words(match, decision.played[0], self.names),
            in_words(match, verdict.better, self.names),
            *astuple(verdict)[1:],
        )

    def _seat(self, suspect: Suspect) -> int:
        return self.decisions[suspect.decision].match.state.to_act

    def _worst(self, suspects: list[Suspect]) -> list[Suspect]:
        """Keep each seat's worst. A move that it missed again and again counts once."""
        room = [self._room] * len(self.names)
        kept: dict[tuple[int, int], Suspect] = {}
        for suspect in sorted(suspects, key=lambda own: -own.suspicion):
            seat = self._seat(suspect)
            is_plain = kind_of(suspect.better) in (PASS, DIVIDEND, RUN)
            missed = seat, ~suspect.decision if is_plain else suspect.better
            if room[seat] and missed not in kept:
                room[seat] -= 1
                kept[missed] = suspect
        return list(kept.values())
