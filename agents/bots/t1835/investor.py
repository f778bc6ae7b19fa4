"""A player's shares: what each is expected to gain, and which to buy, sell or give up."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.bots.railway.picker import Picker
from gym18xx.agents.bots.t1835.outlook import Outlook
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.moves import (
    BUY_SHARE,
    NO_MOVE,
    PASS,
    SELL_SHARES,
    kind_of,
    make,
    rotation_of,
    subject_of,
)
from gym18xx.envs.engine.position import POOL, UNSOLD
from gym18xx.envs.engine.shares import largest_other_holding
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.titles.t1835.certificates import certificate_room, next_size, worth
from gym18xx.envs.titles.t1835.flotation import capital
from gym18xx.envs.titles.t1835.kinds import FLOAT, NATIONALISE, SWAP
from gym18xx.envs.titles.t1835.parts import (
    COMPANIES,
    FIRST_4,
    FIRST_MAJOR,
    ODD,
    PR,
    PRESIDENCY,
    SIZES,
    TEN,
    TITLE,
    percent_of,
)
from gym18xx.envs.titles.t1835.position import Position1835
from gym18xx.envs.titles.t1835.sales import sale_price
from gym18xx.envs.titles.t1835.stock import cost_of

_TYPICAL_PRICE: Final = 100.0


class Investor:
    def __init__(self, weights: dict[str, Any], outlook: Outlook, dice: Dice) -> None:
        self.outlook: Final = outlook
        self.dice: Final = dice
        self.noise: Final = float(weights["noise"])
        self.growth: Final = float(weights["growth"])
        self.unfloated: Final = float(weights["unfloated"])
        self.lead: Final = float(weights["lead"])
        self.liability: Final = float(weights["liability"])
        self.dump: Final = float(weights["dump"])
        self.reserve: Final = float(weights["reserve"])
        self.bar: Final = float(weights["bar"])
        self.switch: Final = float(weights["switch"])
        self.rivalry: Final = float(weights["rivalry"])
        self.float_cash: Final = float(weights["float_cash"])
        self.revenues: Final = vec[float](
            [float(weights["revenue"].get(name, 0)) for name in TITLE.company_names]
        )
        self._gains: Final = vec[float]([0.0] * COMPANIES)  # of 10%, for the decision in hand

    def _appraise(self, pos: Position1835) -> None:
        rounds = self.outlook.rounds(pos)
        for major in range(FIRST_MAJOR, COMPANIES):
            earned = float(pos.last_revenue[major])
            hoped = self.revenues[major]
            # The longer the game has to go, the more a major will grow into its prospects.
            revenue = max(earned, earned + (hoped - earned) * min(rounds / 4.0, 1.0))
            paying = rounds
            if pos.train_total(major) == 0 and major != PR:
                paying -= 2.0  # a round without a dividend, and the price that it costs
            elif major == PR and pos.phase_number < FIRST_4:
                paying -= 2.0
            lacking = float(self.outlook.lacking(pos, major))
            gain = paying * (
                revenue / 10.0 + self.growth * float(pos.quote(major)) / _TYPICAL_PRICE
            )
            gain -= self.liability * lacking / 5.0
            self._gains[major] = gain if pos.has_floated(major) else gain * self.unfloated

    def _holding_gain(self, pos: Position1835, major: i64, size: i64, held: i64) -> float:
        """Return what a certificate adds, as the last of a holding of `held` percent."""
        seat, percent = pos.to_act, percent_of(major, size)
        gain = self._gains[major] * float(percent) / 10.0
        lacking = float(self.outlook.lacking(pos, major))
        if held > largest_other_holding(pos, seat, major) or pos.president[major] == seat:
            takes_over = held - percent <= largest_other_holding(pos, seat, major)
            gain += self.lead * min(self.outlook.rounds(pos) / 4.0, 1.0)
            gain -= self.liability * lacking if takes_over else 0.0
        elif held >= percent_of(major, PRESIDENCY):
            gain -= self.dump * lacking
        return gain

    def _purchase_gain(self, pos: Position1835, move: i64) -> float:
        major, size = subject_of(move), rotation_of(move)
        held = pos.held(pos.to_act, major) + percent_of(major, size)
        gain = self._holding_gain(pos, major, size, held)
        if kind_of(move) == NATIONALISE:
            gain *= 1.0 + self.rivalry
        return gain + float(worth(major, size, pos.quote(major)) - cost_of(pos, move))

    def _sale_loss(self, pos: Position1835, move: i64) -> float:
        major, size = subject_of(move), rotation_of(move)
        held = pos.held(pos.to_act, major)
        loss = self._holding_gain(pos, major, size, held)
        if pos.sale_price[major] == 0:
            drop = pos.price(major) - pos.title.market.price[pos.title.market.down[pos.cell[major]]]
            loss += float(drop * (held - percent_of(major, size))) / 10.0
        return loss

    def _spare_cash(self, pos: Position1835) -> float:
        cash = float(pos.cash[pos.to_act])
        for major in range(FIRST_MAJOR, COMPANIES):
            if pos.president[major] == pos.to_act:
                cash -= self.reserve * float(self.outlook.lacking(pos, major))
        return cash

    def trade(self, pos: Position1835) -> i64:
        self._appraise(pos)
        legal, spare = pos.legal(), self._spare_cash(pos)
        # With cash for every free place under the limit, only the gain counts, not the yield.
        is_rich = spare > 1.5 * _TYPICAL_PRICE * float(certificate_room(pos, pos.to_act))
        purchase, sale = Picker(self.bar), Picker()
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) == SELL_SHARES:
                sale.offer(move, -self._sale_loss(pos, move))
            elif kind_of(move) != PASS and float(cost_of(pos, move)) <= spare:
                gain = self._purchase_gain(pos, move)
                scale = 1.0 if is_rich else _TYPICAL_PRICE / float(cost_of(pos, move))
                purchase.offer(move, gain * scale + self.noise * self.dice.noise())
        if sale.move != NO_MOVE and sale.score > self.switch:
            return sale.move
        if purchase.move != NO_MOVE:
            return purchase.move
        if sale.move != NO_MOVE and not pos.bought:
            major, size = subject_of(sale.move), rotation_of(sale.move)
            cash = spare + float(worth(major, size, sale_price(pos, major)))
            if self._best_instead(pos, major, cash) + sale.score > self.switch:
                return sale.move
        return make(PASS)

    def _best_instead(self, pos: Position1835, sold: i64, cash: float) -> float:
        """Return the gain of the best purchase that a sale would allow."""
        best = -1e9
        for major in range(FIRST_MAJOR, COMPANIES):
            if major == sold or has_bit(pos.sold[pos.to_act], major):
                continue
            on_sale = pos.rulebook.release.is_on_sale(pos, major)
            for size in range(SIZES):
                for source in range(POOL, UNSOLD + 1):
                    unsold = on_sale and next_size(pos, major) == size
                    is_there = pos.count(POOL, major, size) > 0 if source == POOL else unsold
                    move = make(BUY_SHARE, major, source, size)
                    if is_there and float(cost_of(pos, move)) <= cash:
                        best = max(best, self._purchase_gain(pos, move))
        return best

    def give_up(self, pos: Position1835) -> i64:
        """Choose a sale that cannot be avoided."""
        self._appraise(pos)
        legal, picker = pos.legal(), Picker()
        for index in range(legal.count):
            move = legal.items[index]
            major = subject_of(move)
            raised = float(worth(major, rotation_of(move), sale_price(pos, major)))
            for_cash = pos.operator != NOBODY
            picker.offer(move, -self._sale_loss(pos, move) / (raised if for_cash else 1.0))
        return picker.move

    def swap(self, pos: Position1835) -> i64:
        """Take one certificate, which counts less towards the limit."""
        major = subject_of(pos.legal().items[0])
        return make(SWAP, major, TEN if major == PR else ODD)

    def float_early(self, pos: Position1835) -> i64:
        lacking = float(cheapest_price(pos) - capital(pos, pos.operator))
        is_cheap = lacking <= self.float_cash * float(pos.cash[pos.to_act])
        return make(FLOAT if is_cheap and pos.legal().has(make(FLOAT)) else PASS)
