"""The frame of one decision: how long the game will last, what time costs, and who matters."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.bots.railway.earnings import floats
from gym18xx.envs.engine.position import BANK, SEATS, Position
from gym18xx.envs.engine.shares import certificates
from gym18xx.envs.engine.state import NOBODY

MOST_ROUNDS: Final[i64] = 16
LAST_SET: Final[i64] = 3  # operating rounds in a set, from the first 5-train on


class Outlook:
    """It is fixed before the choices are compared, so that all are judged alike.

    Round 0 is the operating round in progress, or in a stock round the one to come. Money is
    counted in dollars of that round: a later dollar has had less time to grow.
    """

    def __init__(self, weights: dict[str, Any]) -> None:
        self.leads: Final = floats(weights["leads"])
        self.least_drain: Final = float(weights["least_drain"])
        self.drain: Final = float(weights["drain"])
        self.boosts: Final = floats(weights["boosts"])
        self.fade: Final = float(weights["fade"])
        self.sated: Final = float(weights["sated"])
        self.rivalry: Final = float(weights["rivalry"])
        self.leader: Final = float(weights["leader"])
        self.seat: i64 = 0
        self.is_leading = False
        self.set_rounds: i64 = 0  # before the next stock round
        self.rounds: i64 = 0
        self.growth: Final = vec[float]([1.0] * (MOST_ROUNDS + 1))  # by round: a dollar's worth
        self.growth_now = 1.0  # of a dollar invested at once
        self.care: Final = vec[float]([0.0] * SEATS)  # by seat: what its dollar is worth to us

    def take(self, pos: Position) -> None:
        self.seat = pos.to_act
        if pos.operator == NOBODY:
            self.set_rounds = pos.phase.operating_rounds
        else:
            self.set_rounds = pos.operating_rounds - pos.operating_round + 1
        self.rounds = self._rounds_left(pos)
        self._price_time(pos)
        self._weigh_seats(pos)

    def stake(self, pos: Position, company: i64) -> float:
        """Return what a dollar on each of the company's shares is worth to us."""
        total = 0.0
        for seat in range(pos.players):
            total += self.care[seat] * float(pos.held(seat, company))
        return total / 10.0

    def _rounds_left(self, pos: Position) -> i64:
        if pos.bank_broken:
            return self.set_rounds
        earned: i64 = 0
        for revenue in pos.last_revenue:
            earned += revenue
        drain = max(float(earned) * self.drain, self.least_drain)
        estimate = self.leads[pos.phase_number] + float(pos.cash[BANK]) / drain
        rounds = self.set_rounds
        while float(rounds) < estimate:
            rounds += LAST_SET if pos.phase.operating_rounds == LAST_SET else 1
        return min(rounds, MOST_ROUNDS)

    def _price_time(self, pos: Position) -> None:
        room = float(pos.rules.cert_limit - certificates(pos, self.seat))
        wanting = (room - float(pos.cash[self.seat]) / 100.0) / float(pos.rules.cert_limit)
        hunger = min(max(2.0 * wanting, 0.0), 1.0)
        boost = self.boosts[pos.phase_number] * (self.sated + (1.0 - self.sated) * hunger)
        self.growth_now = 1.0 + boost
        for _ in range(self.set_rounds):
            boost *= self.fade
        for number in range(self.rounds + 1):
            if number > self.set_rounds:
                boost *= self.fade
            left = min(self.rounds - max(number, self.set_rounds), LAST_SET)
            self.growth[number] = 1.0 + boost * float(left) / float(LAST_SET)
        unit = self.growth[0]
        self.growth_now /= unit
        for number in range(self.rounds + 1):
            self.growth[number] /= unit

    def _weigh_seats(self, pos: Position) -> None:
        own = float(pos.score(self.seat) + 300)
        total = 0.0
        self.is_leading = True
        for seat in range(pos.players):
            lead = float(pos.score(seat) + 300) / own - 1.0
            self.is_leading = self.is_leading and lead <= 0.0
            self.care[seat] = 0.0 if seat == self.seat else max(1.0 + 3.0 * self.leader * lead, 0.1)
            total += self.care[seat]
        for seat in range(pos.players):
            self.care[seat] *= -self.rivalry / total
        self.care[self.seat] = 1.0
