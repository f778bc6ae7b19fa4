"""The heuristic in the opening auction."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.railway.earnings import floats
from gym18xx.agents.bots.railway.picker import Picker
from gym18xx.envs.engine.auction import Bids, first_unsold
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.moves import BID, PAR, PASS, detail_of, kind_of, make, price_of, subject_of
from gym18xx.envs.engine.position import Position


class Bidder:
    def __init__(self, weights: dict[str, Any], dice: Dice) -> None:
        self.ceilings: Final = floats(weights["ceilings"])
        self.doubt: Final = float(weights["doubt"])
        self.budget: Final = float(weights["budget"])
        self.contested: Final = float(weights["contested"])
        self.trigger: Final = float(weights["trigger"])
        self.par_shares: Final = float(weights["par_shares"])
        self.dice: Final = dice

    def bid(self, pos: Position, bids: Bids) -> i64:
        legal, seat, first = pos.legal(), pos.to_act, first_unsold(pos)
        reserve = float(pos.title.starting_cash[pos.players]) * (1.0 - self.budget)
        best = Picker(0.0, make(PASS))
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) != BID:
                continue
            private, price = subject_of(move), price_of(move)
            bargain = self.ceilings[private] + self.doubt * self.dice.noise() - float(price)
            is_within_means = float(bids.free_cash(pos, seat, private) - price) >= reserve
            if bids.is_contested(pos):
                best.offer(move, bargain if is_within_means else bargain - self.doubt)
            elif private == first:
                # If every player waited for a better moment, the auction would never end.
                if first > 0 and pos.passes == pos.players - 1:
                    best.offer(move, max(bargain, 0.1))
                elif is_within_means:
                    best.offer(move, bargain + self.trigger * self._settled(pos, bids, first))
            elif is_within_means and bids.bid(pos, private, seat) == 0:
                best.offer(move, bargain * (self.contested if bids.highest(pos, private) else 1.0))
        return best.move

    def _settled(self, pos: Position, bids: Bids, first: i64) -> float:
        """Return our bargains, less the rivals', in the bids that buying `first` settles."""
        total = 0.0
        for private in range(first + 1, pos.title.private_count):
            highest = bids.highest(pos, private)
            if highest == 0:
                break
            seat = bids.lowest_bidder(pos, private)
            if bids.bid(pos, private, seat) == highest:
                bargain = self.ceilings[private] - float(highest)
                total += bargain if seat == pos.to_act else -bargain / float(pos.players - 1)
        return total

    def set_par(self, pos: Position) -> i64:
        """Set the highest par at which it can buy most of the shares that floating needs."""
        legal, best = pos.legal(), Picker()
        wanted = float(pos.cash[pos.to_act]) / self.par_shares
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) == PAR:
                par = float(pos.title.market.par_price(detail_of(move)))
                best.offer(move, par if par <= wanted else -par)
        return best.move
