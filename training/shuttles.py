"""Finds the trains that are sold back to a company before they have run."""

from typing import NamedTuple

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import BUY_TRAIN, DIVIDEND, detail_of, kind_of, subject_of
from gym18xx.envs.engine.position import Position, train_holder


class Shuttle(NamedTuple):
    move: int  # the count of moves before it
    seat: int


class TrainSales:
    """The sales whose buyer has not run since."""

    def __init__(self) -> None:
        self._sales: set[tuple[int, int, int]] = set()  # buyer, train and seller

    def see_coming(self, pos: Position, move: int) -> bool:
        """Say whether the move is a shuttle."""
        if (kind := kind_of(move)) == DIVIDEND:
            self._sales = {sale for sale in self._sales if sale[0] != train_holder(pos.operator)}
        if kind != BUY_TRAIN:
            return False
        sale = train_holder(pos.operator), subject_of(move), detail_of(move)
        self._sales.add(sale)
        return sale[::-1] in self._sales


def shuttles_of(played: Match) -> list[Shuttle]:
    match, sales, found = played.restarted(), TrainSales(), list[Shuttle]()
    if isinstance(pos := match.state, Position):
        for number, move in enumerate(played.history.to_list()):
            if sales.see_coming(pos, move):
                found.append(Shuttle(number, pos.to_act))
            match.apply(move)
    return found
