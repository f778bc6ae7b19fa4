"""Spots a seat that keeps passing on the opening's sale.

Self-play finds that whoever buys next loses a little, so all wait. At a low temperature they
wait until the privates' income has broken the bank, and no company is ever run.
"""

from collections.abc import Sequence

from gym18xx.agents.runner import Turn
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.engine.match import start_match
from gym18xx.envs.settings import Settings

PATIENCE = 2  # passes on the same offer


class StallWatch:
    """The opening's actions are those of the groups that a game's first decision offers."""

    def __init__(self, setups: Sequence[Settings]) -> None:
        encoding = setups[0].encoding
        firsts = [Chooser(encoding, start_match(s.rules, 0, 1)).options.to_list() for s in setups]
        self._pass = encoding.action_names.index("pass")
        offered = set().union(*firsts) - {self._pass}
        groups = [range(first, first + count) for _, first, count in encoding.action_groups]
        self._opening = {action for group in groups if offered & set(group) for action in group}
        self._passes: dict[tuple[int, int], tuple[set[int], int]] = {}  # by game and seat

    def late(self, turn: Turn, numbers: Sequence[int]) -> list[int]:
        """Return those of the turn's decisions whose seat had already waited too long."""
        if self._opening.isdisjoint(turn.options):
            return []
        late, end = [], 0
        for index, count in enumerate(turn.counts):
            options = turn.options[end : (end := end + count)]
            if self._pass in options and (offer := self._opening.intersection(options)):
                seat = numbers[turn.rows[index]], turn.seats[index]
                last, passes = self._passes.get(seat, (offer, 0))
                passes *= last == offer
                late += [index] * (passes >= PATIENCE)
                self._passes[seat] = (
                    offer,
                    (passes + 1) * (options[turn.picks[index]] == self._pass),
                )
        return late
