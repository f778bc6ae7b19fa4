"""The opening daybell: each player takes a ready-made share of the packet."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import subject_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import Round, Step
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.auctions import free_places
from gym18xx.envs.titles.t1835.kinds import TAKE_POSITION
from gym18xx.envs.titles.t1835.packet import sell_item
from gym18xx.envs.titles.t1835.parts import DATA, ITEM_NAMES, name_item
from gym18xx.envs.titles.t1835.position import Position1835, own
from gym18xx.envs.titles.t1835.steps import Pick

# By number of players and position: the items.
POSITIONS: Final[dict[int, list[list[int]]]] = {
    int(players): [[ITEM_NAMES.index(name) for name in names] for names in positions]
    for players, positions in DATA.positions.items()
}


class TakePosition(Pick):
    def __init__(self, players: i64) -> None:
        super().__init__(TAKE_POSITION, "take_position", "that starting position is not free")
        self.positions: Final = POSITIONS[players]

    def subjects(self, pos: Position1835) -> i64:
        return free_places(pos)

    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        pos.places[pos.seat] = subject_of(move)
        for item in self.positions[subject_of(move)]:
            sell_item(pos, item, pos.seat, pos.parts.items[item].price)
        pos.seat = pos.left_of(pos.seat)

    def describe(self, title: Title, move: i64) -> str:
        position = subject_of(move)
        items = self.positions[position] if position < len(self.positions) else []
        return f"take position {position + 1} ({', '.join([name_item(item) for item in items])})"


class Daybell(Round):
    def __init__(self, players: i64) -> None:
        super().__init__([Step("position", [TakePosition(players)])], [])

    def begin(self, pos: Position) -> None:
        pos.begin_turn()

    def next_decision(self, pos: Position) -> Step | None:
        return self.steps[0] if own(pos).items_left else None

    def end(self, pos: Position) -> Round | None:
        return pos.rules.stock

    def describe(self, pos: Position) -> str:
        return "stock round 1, the starting positions"
