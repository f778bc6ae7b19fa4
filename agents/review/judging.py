"""Judges one decision: a quick screen, and a deeper look at those that it suspects."""

import random
from dataclasses import dataclass

import numpy as np

from gym18xx.agents.network.architecture import WIN, WORTH
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.network_agent import likeliest_moves
from gym18xx.agents.review.decisions import Decision
from gym18xx.agents.review.playouts import Values, play_out
from gym18xx.agents.simulation import Line
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import ACCEPT, REFUSE, at_price, make, price_of, top_price_of

# A mistake costs both. A swing of the win chance alone is most often an accident of the play-outs.
LEAST_COST = 0.02  # in win chance
LEAST_WORTH = 0.0075  # as a part of the mean final worth
DECIDED = 0.1  # this near to a sure loss or win, worth alone counts
ERRORS = 3.0  # standard errors on each side of an interval
# The network's habits rest on far more games than a review plays. So a move that it gives
# USUAL_ODDS against its favourite must cost MOST_DOUBT times as much, and one that it would never
# play is looked at on less suspicion.
USUAL_ODDS, MOST_DOUBT = 0.2, 6.0
RARE_ODDS, SURPRISE = 0.01, 0.6
FAVOURITES = 3
MOST_GLANCED = 12
SCREEN_HORIZON, SCREEN_COPIES = 80, (1, 3)
HORIZON, CHOICE_COPIES, VERDICT_COPIES = 240, 4, 16


@dataclass(frozen=True)
class Verdict:
    """What the move that was played cost its seat, against the better one."""

    better: int
    cost: float
    interval: tuple[float, float]
    worth_cost: float
    worth_interval: tuple[float, float]


class Judge:
    """It sees what the seat could know. A decision's verdict depends on no other's."""

    def __init__(self, policy: Policy, decision: Decision, seed: int) -> None:
        self._policy, self._played = policy, decision.played
        self._match = decision.match.view(decision.match.state.to_act)
        self._seed = mix(seed, decision.action)
        likely = likeliest_moves(policy, self._match, FAVOURITES, RARE_ODDS)
        self._favourites: list[Line] = [(move,) for move, _ in likely]
        odds = dict(likely).get(self._played[0], 0.0) / likely[0][1]
        self._doubt = 1 + (MOST_DOUBT - 1) * min(odds / USUAL_ODDS, 1)
        self._surprise = SURPRISE * (odds == 0)

    def suspicion(self, bar: float) -> tuple[float, int]:
        """Return how dear the move looks, where 1 is a mistake, and the move that looks better.

        One that looks clearly cheaper than `bar` gets only a first look.
        """
        lines = self._others(self._favourites[:1])
        if not lines:
            return 0.0, self._played[0]
        seen: list[Values] = []
        for copies in SCREEN_COPIES:
            seen.append(self._compare(lines, copies, SCREEN_HORIZON))
            sizes = self._sizes(np.concatenate(seen, 1))
            if sizes.max() < 0.8 * bar:
                break
        return max(float(sizes.max()), 0) + self._surprise, lines[int(sizes.argmax())][0]

    def verdict(self, rounds: int) -> Verdict | None:
        """Choose the better move, and price it on fresh luck, lest the choice flatter it."""
        lines = self._others(self._favourites)
        if not lines:
            return None
        self._seed = mix(self._seed, HORIZON)
        better = lines[0]
        if len(lines) > 1:
            sizes = self._sizes(self._compare(lines, CHOICE_COPIES, HORIZON))
            sizes[0] += 1 + abs(sizes[0]) / 2  # on a near thing, the network's own choice
            better = lines[int(sizes.argmax())]
        seen: list[Values] = []
        for _ in range(rounds):
            seen.append(self._compare([better], VERDICT_COPIES, HORIZON))
            values = np.concatenate(seen, 1)
            losses = values[1] - values[0]
            mean, error = losses.mean(0), losses.std(0, ddof=1) / len(losses) ** 0.5
            least, low, high = self._least(values), mean - ERRORS * error, mean + ERRORS * error
            is_clear = low[WIN] > 0 or (not least[WIN] and low[WORTH] > 0)
            if is_clear and (mean > least).all():
                ends = [(_rounded(low[n]), _rounded(high[n])) for n in (WIN, WORTH)]
                costs = _rounded(mean[WIN]), _rounded(mean[WORTH])
                return Verdict(better[0], costs[0], ends[0], costs[1], ends[1])
            if (mean + error < least).any():
                break
        return None

    def _others(self, favourites: list[Line]) -> list[Line]:
        lines = dict.fromkeys([*favourites, *self._promising()])
        return [line for line in lines if line != self._played]

    def _promising(self) -> list[Line]:
        """Return the move that looks best one decision later, whatever the network's habits."""
        lines: list[Line] = [(move,) for move in _moves_of(self._match) if (move,) != self._played]
        if len(lines) > MOST_GLANCED:
            lines = random.Random(self._seed).sample(lines, MOST_GLANCED)
        if not lines:
            return []
        sizes = self._sizes(self._compare(lines, 1, 1))
        return [lines[int(sizes.argmax())]] if sizes.max() >= 0.5 else []

    def _compare(self, lines: list[Line], copies: int, horizon: int) -> Values:
        """The move that was played comes first. Each call has fresh luck."""
        self._seed = mix(self._seed)
        lines = [self._played, *lines]
        return play_out(self._policy, self._match, lines, copies, horizon, self._seed)

    def _least(self, values: Values) -> Values:
        least = np.empty(2)
        is_open = DECIDED < values[0, :, WIN].mean() < 1 - DECIDED
        least[WORTH], least[WIN] = LEAST_WORTH, LEAST_COST * is_open
        return least * self._doubt

    def _sizes(self, values: Values) -> Values:
        """Return each other line's gain over the played one, in least costs of a mistake."""
        means, least = values.mean(1), self._least(values)
        gains = (means[1:] - means[0])[:, least > 0]
        return np.asarray((gains / least[least > 0]).min(1))


def answer_to_offer(policy: Policy, match: Match) -> int:
    """Accept only a gain, in win chance and worth together, that is clear of the luck."""
    view, lines = match.view(match.state.to_act), [(make(REFUSE),), (make(ACCEPT),)]
    refused, accepted = play_out(policy, view, lines, VERDICT_COPIES, HORIZON, seed=0).sum(2)
    gains = accepted - refused
    return make(ACCEPT if gains.mean() > gains.std(ddof=1) / len(gains) ** 0.5 else REFUSE)


def _moves_of(match: Match) -> list[int]:
    """List the legal moves at their lowest and highest prices. Nobody can count on a deal."""
    state = match.state
    moves = (
        at_price(listed, price)
        for listed in state.legal().to_list()
        for price in sorted({price_of(listed), max(price_of(listed), top_price_of(listed))})
    )
    return [move for move in moves if not state.needs_consent(move)]


def _rounded(number: float) -> float:
    return float(f"{number:.3g}")
