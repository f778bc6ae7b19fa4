"""Trains that leave the game unsold, so that it cannot stand still."""

from mypy_extensions import i64

from gym18xx.envs.engine.position import DEPOT, Position
from gym18xx.envs.engine.rules import Hooks
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import DiscardStep, first_over_limit, next_train, start_phase


class Exports(Hooks):
    def on_lull(self, pos: Position) -> None:
        train: i64 = next_train(pos)
        if pos.title.trains[train].is_exported:
            pos.add_trains(DEPOT, train, -1)
            start_phase(pos, pos.title.trains[train].phase)


class DiscardAfterExport(DiscardStep):
    """It comes before the first move of a stock round."""

    def asks(self, pos: Position) -> bool:
        is_opening = pos.last_trader == NOBODY and pos.passes == 0
        return is_opening and first_over_limit(pos) != NOBODY
