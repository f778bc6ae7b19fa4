"""The pattern that the choices of 1835's openings follow."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import MoveList, make, subject_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import Choice
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.titles.t1835.parts import ITEMS
from gym18xx.envs.titles.t1835.position import Position1835, own


class Pick(Choice):
    """A choice of one item, place or starting position."""

    def __init__(self, kind: i64, name: str, refusal: str, price_rule: str = "") -> None:
        super().__init__(kind, name, price_rule)
        self.refusal: Final = refusal

    def subjects(self, pos: Position1835) -> i64:
        """Return a bit for each that may be picked now."""
        raise NotImplementedError

    def offer(self, pos: Position, out: MoveList) -> None:
        subjects = self.subjects(own(pos))
        for subject in range(ITEMS):
            if has_bit(subjects, subject):
                self.propose(pos, out, make(self.kind, subject))

    def why_not(self, pos: Position, move: i64) -> str | None:
        return None if has_bit(self.subjects(own(pos)), subject_of(move)) else self.refusal
