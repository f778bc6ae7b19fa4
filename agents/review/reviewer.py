"""Reviews a whole game, at once or a step at a time."""

import math
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, field
from functools import partial
from typing import Any, NamedTuple

from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import likeliest_moves
from gym18xx.agents.review.decisions import Course, Decision
from gym18xx.agents.review.judging import Judge, Verdict
from gym18xx.agents.win_chances import win_chances
from gym18xx.envs.engine.moves import DIVIDEND, PASS, RUN, kind_of, make
from gym18xx.envs.game import game_of
from gym18xx.envs.render.words import acting_company, in_words, round_name, turn_of

SUSPECTS = 16  # that get a deeper look, shared equally among the seats
LEAST_SUSPICION = 0.6
ROUNDS, MOST_ROUNDS = 32, 4  # of play-outs: for all the suspects, and for one
DIGITS = 7  # of a chance, so that a row still sums to 1
SCREENING = 0.4  # its usual part of the work
LONGEST_SEQUEL = 4

Finding = tuple[Decision, Verdict]
Tell = Callable[[float], object]  # hears of the part of the work that is done
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # it may use other processes


@dataclass(frozen=True)
class Mistake:
    """`action` counts the standing actions before it.

    Where `better` leaves the played move open, `then` has the moves that follow in that turn.
    `cost` is the win chance that it lost, from 0 to 1, within `interval`. `worth_cost` is the
    final worth that it lost, as a part of the players' mean, within `worth_interval`.
    """

    action: int
    seat: int
    company: str | None
    round: str
    played: str
    better: str
    then: list[str]
    cost: float
    interval: tuple[float, float]
    worth_cost: float
    worth_interval: tuple[float, float]


@dataclass(frozen=True)
class Review:
    """`win_chances` has a row of seats after each standing action. The dearest mistake is first.

    With a `fault`, the review stops before the record's first bad action.
    """

    players: list[str]
    opening_chances: list[float]
    win_chances: list[list[float]]
    mistakes: list[Mistake]
    fault: str | None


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
    def __init__(self, course: Course, policy: Policy, seed: int = 0) -> None:
        self.course, self.policy, self.seed = course, policy, seed
        self.names, self.decisions = course.names, course.decisions
        self._room = math.ceil(SUSPECTS / len(self.names))

    def __reduce__(self) -> tuple[Any, ...]:
        return Reviewer, (self.course, self.policy, self.seed)

    def chances(self) -> list[list[float]]:
        """Return a row of seats for the start, and for each standing action."""
        # The seat to act knows its own sealed bids, and the chances would tell them.
        public = (
            match.with_state(match.state.without_secrets()) for match in self.course.positions
        )
        rows = win_chances(self.policy, list(map(game_of, public)))
        return [[round(chance, DIGITS) for chance in row] for row in rows]

    def review(self, tell: Tell = lambda done: None, spread: Map = map) -> Review:
        opening, *chances = self.chances()
        mistakes = [self.mistake(*found) for found in self.findings(tell, spread)]
        return Review(self.names, opening, chances, mistakes, self.course.fault)

    def findings(self, tell: Tell = lambda done: None, spread: Map = map) -> list[Finding]:
        """Return the mistakes, the dearest first. They are those that `step` finds."""
        suspects: list[Suspect] = []
        for count, own in enumerate(spread(self._suspects_of, range(len(self.names))), 1):
            suspects += own
            tell(SCREENING * count / len(self.names))
        found: list[Finding] = []
        verdicts = spread(partial(self._verdict, len(suspects)), suspects)
        for count, (suspect, verdict) in enumerate(zip(suspects, verdicts, strict=True), 1):
            if verdict is not None:
                found.append((self.decisions[suspect.decision], verdict))
            tell(self.done(Progress(len(self.decisions), suspects, count)))
        dearest: dict[str, Finding] = {}
        for finding in sorted(found, key=lambda pair: (-pair[1].cost, pair[0].move)):
            dearest.setdefault(repeat_key(*finding), finding)
        return list(dearest.values())

    def done(self, progress: Progress) -> float:
        """Return the part of the work that is done, which is 1 only at the end."""
        if progress.screened < len(self.decisions):
            return SCREENING * progress.screened / len(self.decisions)
        left = max(len(progress.suspects) - progress.judged, 0)
        return 1 - (1 - SCREENING) * left / max(len(progress.suspects), 1)

    def step(self, progress: Progress) -> Finding | None:
        """Screen or judge one more decision. Return it if it is a mistake."""
        if progress.screened < len(self.decisions):
            progress.suspects = self._screen(progress.screened, progress.suspects)
            progress.screened += 1
            return None
        suspect = progress.suspects[progress.judged]
        verdict = self._verdict(len(progress.suspects), suspect)
        progress.judged += 1
        return None if verdict is None else (self.decisions[suspect.decision], verdict)

    def mistake(self, decision: Decision, verdict: Verdict) -> Mistake:
        match, state = decision.match, decision.match.state
        return Mistake(
            decision.action,
            state.to_act,
            acting_company(state),
            round_name(state),
            in_words(match, decision.played[0], self.names),
            in_words(match, verdict.better, self.names),
            self._sequel(decision, verdict.better),
            *astuple(verdict)[1:],
        )

    def _sequel(self, decision: Decision, better: int) -> list[str]:
        """Tell how the turn goes on, while the played move is still open. The gain may be there."""
        match, played = decision.match.view(decision.match.state.to_act), decision.played[0]
        turn, move = turn_of(match.state), better
        words: list[str] = []
        while move != played and len(words) < LONGEST_SEQUEL:
            match.apply(move)
            state = match.state
            if state.finished or turn_of(state) != turn or state.why_not(played) is not None:
                break
            move = likeliest_moves(self.policy, match, 1)[0][0]
            if move == played == make(PASS):
                break
            words.append(in_words(match, move, self.names))
        return words

    def _suspects_of(self, seat: int) -> list[Suspect]:
        suspects: list[Suspect] = []
        for number, decision in enumerate(self.decisions):
            if decision.match.state.to_act == seat:
                suspects = self._screen(number, suspects)
        return suspects

    def _screen(self, number: int, suspects: list[Suspect]) -> list[Suspect]:
        """Return the suspects, with this decision if it is among its seat's worst."""
        decision = self.decisions[number]
        seat, judge = decision.match.state.to_act, Judge(self.policy, decision, self.seed)
        own = [other.suspicion for other in suspects if self._seat(other) == seat]
        bar = min(own) if len(own) >= self._room else LEAST_SUSPICION
        found = Suspect(number, *judge.suspicion(bar))
        return self._worst([*suspects, found]) if found.suspicion >= LEAST_SUSPICION else suspects

    def _verdict(self, suspects: int, suspect: Suspect) -> Verdict | None:
        rounds = min(math.ceil(ROUNDS / suspects), MOST_ROUNDS)
        return Judge(self.policy, self.decisions[suspect.decision], self.seed).verdict(rounds)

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


def repeat_key(decision: Decision, verdict: Verdict) -> str:
    """A mistake that a seat makes again in one round is listed once, at its dearest."""
    return str((*turn_of(decision.match.state), decision.played[0], verdict.better))
