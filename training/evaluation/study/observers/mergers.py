"""What the merger game has to measure."""

from gym18xx.envs.engine.moves import BID, kind_of, price_of, subject_of
from gym18xx.envs.engine.state import State
from gym18xx.envs.titles.mergers.state import MergerState
from gym18xx.training.evaluation.study.observers.base import LENGTH, Facts, Measure, Observer


class ObserverOfMergers(Observer):
    measures = Observer.measures | {
        "dividends": Measure(LENGTH, "General dividends"),
        "mergers": Measure(LENGTH, "Mergers"),
    }

    def __init__(self, state: State) -> None:
        super().__init__(state)
        assert isinstance(state, MergerState)
        self.own = state
        self._seat, self._is_set_up = state.to_act, True

    @property
    def turn(self) -> int:
        return self.own.rail.dividends_paid

    def see(self, move: int) -> None:
        super().see(move)
        if self._is_set_up and kind_of(move) == BID:
            name = self.own.rail.title.company_names[subject_of(move)]
            self.purchases[name] = self._seat, price_of(move)
        self._seat = self.own.to_act
        self._is_set_up = self._is_set_up and self.own.in_set_up()

    def conclude(self) -> Facts:
        self.note("dividends", self.own.rail.dividends_paid)
        self.note("mergers", len(self.own.mergers))
        return super().conclude()
