"""1889 is the standard rules, with stricter forced purchases."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import detail_of
from gym18xx.envs.engine.position import DISCARDS, Position
from gym18xx.envs.engine.shares import largest_other_holding
from gym18xx.envs.engine.standard import StandardRules
from gym18xx.envs.engine.steps.trains import BuyTrain, ForcedPurchase, TrainStep
from gym18xx.envs.engine.tables import has_bit


class ForcedPurchase1889(ForcedPurchase):
    def why_not_sell(self, pos: Position, company: i64, percent: i64) -> str | None:
        seat = pos.president[pos.operator]
        if has_bit(pos.sold_now, company):
            return "each company's shares may be sold only once in an emergency"
        kept = pos.held(seat, company) - percent
        if pos.president[company] == seat and kept < largest_other_holding(pos, seat, company):
            return "an emergency sale may not change any company's president"
        return None


class BuyTrain1889(BuyTrain):
    def __init__(self) -> None:
        super().__init__("the bank charges face value, and a company from 1 up to the treasury")

    def why_not(self, pos: Position, move: i64) -> str | None:
        if detail_of(move) > DISCARDS and pos.last_sale:
            return "after an emergency sale, the train must come from the bank"
        return super().why_not(pos, move)

    def prices_of_company(self, pos: Position, face: i64) -> tuple[i64, i64]:
        return 1, pos.treasury(pos.operator)


class Rules1889(StandardRules):
    def train_step(self) -> TrainStep:
        return TrainStep(BuyTrain1889(), ForcedPurchase1889())


RULES: Final = Rules1889
