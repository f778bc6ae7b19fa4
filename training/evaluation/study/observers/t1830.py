"""What only 1830 has to measure: bonds."""

from collections import Counter

from gym18xx.envs.engine.moves import kind_of, subject_of
from gym18xx.envs.engine.state import State
from gym18xx.envs.titles.t1830.bonds import BUY_BOND, CLASS_NAMES, ISSUE, REDEEM
from gym18xx.envs.titles.t1830.rules import bonds_of
from gym18xx.training.evaluation.study.observers.base import Facts, Measure
from gym18xx.training.evaluation.study.observers.railway import StandardObserver

BONDS = "Bond use"


class Observer1830(StandardObserver):
    measures = StandardObserver.measures | {
        "bonds_issued": Measure(BONDS, "Issues of bonds"),
        "bonds_by_class": Measure(BONDS, "Issues of bonds by class"),
        "bonds_redeemed": Measure(BONDS, "Redemptions of bonds"),
        "bonds_bought": Measure(BONDS, "Bonds that players buy"),
    }

    def __init__(self, state: State) -> None:
        self._issues: Counter[int] = Counter()
        super().__init__(state)

    def see(self, move: int) -> None:
        if kind_of(move) == ISSUE:
            self._issues[subject_of(move)] += 1
        super().see(move)

    def conclude(self) -> Facts:
        if bonds_of(self.pos) is not None:
            self.note("bonds_issued", self.kinds[ISSUE])
            for bond, name in enumerate(CLASS_NAMES):
                self.note(f"bonds_by_class.{name}", self._issues[bond])
            self.note("bonds_redeemed", self.kinds[REDEEM])
            self.note("bonds_bought", self.kinds[BUY_BOND])
        return super().conclude()
