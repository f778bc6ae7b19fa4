"""What only 1825 has to measure: the minors of Wales."""

from gym18xx.envs.engine.moves import PAR, kind_of, subject_of
from gym18xx.envs.engine.state import State
from gym18xx.envs.titles.t1825.parts import COMPANIES, FIRST_MINOR, is_minor
from gym18xx.training.evaluation.study.observers.base import Facts, Measure, Unit
from gym18xx.training.evaluation.study.observers.railway import RailwayObserver

MINORS = "Minors"


class Observer1825(RailwayObserver):
    measures = RailwayObserver.measures | {
        "minor_started": Measure(MINORS, "Games in which a minor is started", Unit.RATE),
        "minor_round": Measure(MINORS, "Stock round of a minor's start"),
        "minor_par": Measure(MINORS, "Par of a minor"),
        "minor_wins": Measure(MINORS, "Win rate of a minor's founder", Unit.RATE),
    }

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._founders: dict[int, int] = {}
        self._seat = state.to_act

    def see(self, move: int) -> None:
        company, pos = subject_of(move), self.pos
        if kind_of(move) == PAR and is_minor(company):
            self._founders[company] = self._seat
            self.note(f"minor_round.{pos.title.company_names[company]}", self.round[0])
            self.note(f"minor_par.{pos.title.company_names[company]}", pos.par[company])
        self._seat = pos.to_act
        super().see(move)

    def conclude(self) -> Facts:
        facts = super().conclude()
        for minor in range(FIRST_MINOR, COMPANIES if "wales" in self.pos.rules.variants else 0):
            name = self.pos.title.company_names[minor]
            self.note(f"minor_started.{name}", minor in self._founders)
            if minor in self._founders:
                self.note(f"minor_wins.{name}", self.wins[self._founders[minor]])
        return facts
