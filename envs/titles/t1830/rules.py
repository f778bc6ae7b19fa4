"""1830 is the standard rules, with the variant `bonds`."""

from typing import Final

from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import Step
from gym18xx.envs.engine.standard import StandardRules
from gym18xx.envs.engine.steps.stock import StockTurn
from gym18xx.envs.engine.steps.trains import TrainStep
from gym18xx.envs.titles.t1830.bonds import (
    Bonds,
    BuyBond,
    InterestStep,
    Issue,
    NewClassStep,
    RedemptionStep,
    SellBond,
)


class Rules1830(StandardRules):
    bonds: Bonds | None = None

    def add_own_rules(self) -> None:
        if "bonds" in self.variants:
            self.bonds = Bonds(self)
            self.hooks.append(self.bonds)

    def extend_stock_turn(self, turn: StockTurn, forced_sale: Step) -> None:
        if self.bonds is not None:
            turn.add_trade(BuyBond(self.bonds))
            turn.add_trade(SellBond(self.bonds, None))
            forced_sale.add(SellBond(self.bonds, None))

    def extend_operating_turn(self, steps: list[Step]) -> None:
        trains = next(step for step in steps if isinstance(step, TrainStep))
        if self.bonds is not None:
            place = steps.index(trains)
            steps[place:place] = [InterestStep(self.bonds), RedemptionStep(self.bonds)]
            steps.append(NewClassStep(self.bonds))
            trains.add(SellBond(self.bonds, trains.debt))

    def extend_decision(self, step: Step) -> None:
        if self.bonds is not None:
            step.add(Issue(self.bonds))


def bonds_of(pos: Position) -> Bonds | None:
    rules = pos.rules
    return rules.bonds if isinstance(rules, Rules1830) else None


RULES: Final = Rules1830
