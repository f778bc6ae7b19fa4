"""The start packet, in any opening. An item has a fixed worth, which auctions scale."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.bots.railway.picker import Picker
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.moves import (
    BID,
    NO_MOVE,
    at_price,
    kind_of,
    price_of,
    subject_of,
    top_price_of,
)
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.titles.t1835.daybell import POSITIONS
from gym18xx.envs.titles.t1835.kinds import (
    BID_FOR_PLACE,
    BUY_ITEM,
    SEALED_BID,
    SHARE_KITTY,
    TAKE_POSITION,
    TAKE_SHARE,
)
from gym18xx.envs.titles.t1835.parts import BY, ITEM_NAMES, ITEMS, PRESIDENCY
from gym18xx.envs.titles.t1835.position import Position1835


class Bidder:
    """It never reads another seat's sealed bid."""

    def __init__(self, weights: dict[str, Any], dice: Dice) -> None:
        self.dice: Final = dice
        self.noise: Final = float(weights["noise"])
        self.bar: Final = float(weights["bar"])
        self.bayern_bonus: Final = float(weights["bayern_bonus"])
        self.spending: Final = float(weights["spending"])
        self.most_inflation: Final = float(weights["most_inflation"])
        self.places: Final = vec[float]([float(worth) for worth in weights["places"]])
        self.worths: Final = vec[float]([float(weights["worth"][name]) for name in ITEM_NAMES])

    def choose(self, pos: Position1835) -> i64:
        legal, picker = pos.legal(), Picker()
        for index in range(legal.count):
            move = legal.items[index]
            kind, subject = kind_of(move), subject_of(move)
            noise = self.noise * self.dice.noise()
            if kind == BUY_ITEM or kind == TAKE_SHARE:
                picker.offer(
                    move, self._worth(pos, subject) - float(price_of(move)) - self.bar + noise
                )
            elif kind == TAKE_POSITION:
                picker.offer(move, self._surplus(pos, subject) + 3.0 * noise)
            elif kind == SHARE_KITTY:
                return move
            elif kind == BID_FOR_PLACE and pos.rules.is_secret(move):
                amount = min(i64(self.places[subject] + noise / 4.0), top_price_of(move))
                picker.offer(at_price(move, max(amount, 1)), float(amount) - 0.5)
            elif kind == BID_FOR_PLACE:
                picker.offer(move, self.places[subject] - float(price_of(move)) + noise / 4.0)
            elif kind == SEALED_BID:
                limit = i64(self._limit(pos, subject) + noise)
                picker.offer(
                    at_price(move, max(price_of(move), min(limit, top_price_of(move)))), 1.0
                )
            elif kind == BID:
                self._weigh_bid(pos, move, noise, picker)
            else:
                picker.offer(move, 0.0)
        assert picker.move != NO_MOVE
        return picker.move

    def _weigh_bid(self, pos: Position1835, move: i64, noise: float, picker: Picker) -> None:
        item, price = subject_of(move), price_of(move)
        if pos.lot == NOBODY:
            picker.offer(move, self._worth(pos, item) - float(price) - self.bar + noise)
            return
        # Far from the limit a bid jumps by a third of the gap, which shortens the auction.
        margin = self._limit(pos, item) + noise / 4.0 - float(price)
        jump = min(max(i64(margin / 3.0), 0), top_price_of(move) - price)
        picker.offer(at_price(move, price + jump - jump % pos.rules.price_step(move)), margin)

    def _worth(self, pos: Position1835, item: i64) -> float:
        details, seat = pos.parts.items[item], pos.to_act
        worth = self.worths[item]
        if details.major == BY and details.size == PRESIDENCY:
            worth += self.bayern_bonus * float(pos.held(seat, BY)) / 10.0
        elif details.major != NOBODY and pos.president[details.major] == seat:
            worth += self.bayern_bonus
        return worth

    def _surplus(self, pos: Position1835, position: i64) -> float:
        surplus = 0.0
        for item in POSITIONS[pos.players][position]:
            surplus += self.worths[item] - float(pos.parts.items[item].price)
        return surplus

    def _limit(self, pos: Position1835, item: i64) -> float:
        """Return the most to bid: the item's worth, at the rate that the table's cash allows."""
        cash = left = 0.0
        for seat in range(pos.players):
            cash += float(pos.cash[seat])
        for other in range(ITEMS):
            left += self.worths[other] * float(pos.unsold[other])
        rate = min(self.spending * cash / left, self.most_inflation)
        return self._worth(pos, item) * rate
