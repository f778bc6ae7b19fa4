"""The rules of equal_footing that are more than the numbers in its data file."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import EDGES, NOWHERE, Board, Layout
from gym18xx.envs.engine.moves import subject_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.reach import reach_of
from gym18xx.envs.engine.rules import OptionalStep
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.building import LayTile1835, why_not_spend
from gym18xx.envs.titles.t1835.kinds import TAKE_SHARE
from gym18xx.envs.titles.t1835.packet import PacketSale, deliver, unsold_in
from gym18xx.envs.titles.t1835.parts import ITEMS, name_item
from gym18xx.envs.titles.t1835.position import Position1835, own
from gym18xx.envs.titles.t1835.schema import Data1835
from gym18xx.envs.titles.t1835.steps import Pick


class TakeShare(Pick):
    def __init__(self) -> None:
        super().__init__(TAKE_SHARE, "take_share", "the fifth row has no such certificate")

    def subjects(self, pos: Position1835) -> i64:
        return 0 if pos.share_taker == NOBODY else unsold_in(pos, pos.parts.rows[-1])

    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        deliver(pos, subject_of(move), pos.share_taker)
        pos.share_taker = NOBODY

    def describe(self, title: Title, move: i64) -> str:
        return f"take {name_item(subject_of(move))} free"


class FiveRows(PacketSale):
    def __init__(self) -> None:
        super().__init__(interruption=OptionalStep("free share", [TakeShare()]))

    def leftmost(self, pos: Position1835, row: list[int]) -> i64:
        """Either kind of the fifth row is leftmost, but one stays for each free share to come."""
        if row is not pos.parts.rows[-1]:
            return super().leftmost(pos, row)
        spare: i64 = 0
        for item in range(ITEMS):
            if item in row:
                spare += pos.unsold[item]
            elif pos.parts.items[item].free_share:
                spare -= pos.unsold[item]
        return unsold_in(pos, row) if spare > 0 else 0


class EqualFootingLay(LayTile1835):
    """It adds the Elbe bridge, Nürnberg's upgrade, and the tie of two yellow tiles to the home."""

    def __init__(self, board: Board, data: Data1835) -> None:
        super().__init__()
        bridge = data.bridge
        self.banks: Final[list[int]] = [board.hex_named[name] for name in bridge.between]
        self.bridge_cost: Final[i64] = bridge.cost
        self.only_on: Final[dict[int, int]] = {
            board.tile_named[tile]: board.hex_named[hex_] for tile, hex_ in data.only_on.items()
        }

    def cost(self, pos: Position, hex_: i64, new: Layout) -> i64:
        bridge: i64 = self.bridge_cost if self._joins_banks(pos, hex_, new) else 0
        return super().cost(pos, hex_, new) + bridge

    def _joins_banks(self, pos: Position, hex_: i64, new: Layout) -> bool:
        if hex_ in self.banks:
            for edge in range(EDGES):
                side = pos.board.across[hex_ * 6 + edge]
                is_new = has_bit(new.exits & ~pos.layout(hex_).exits, edge)
                if is_new and side != NOWHERE and side // 6 in self.banks:
                    return has_bit(pos.layout(side // 6).exits, side % 6)
        return False

    def why_not_tile(self, pos: Position, hex_: i64, new: Layout) -> str | None:
        tiles = pos.board.tiles
        relabels = tiles[new.tile].label != tiles[pos.layout(hex_).tile].label
        if relabels and self.only_on.get(new.tile, hex_) != hex_:
            return "that upgrade is for Nürnberg alone"
        reason = super().why_not_tile(pos, hex_, new)
        reason = reason or why_not_spend(own(pos), self.cost(pos, hex_, new))
        if reason is None and own(pos).lays > 0 and not _ties_to_home(own(pos), hex_, new):
            return "one of a major's two yellow tiles must be reachable from its home token"
        return reason


def _ties_to_home(pos: Position1835, hex_: i64, new: Layout) -> bool:
    major = pos.operator
    if pos.tokens_used[major] == 1:
        return True
    alone = pos.copy()
    for stop in range(len(alone.tokens)):
        if pos.board.stop_hex[stop] != pos.title.companies[major].home:
            alone.tokens[stop] &= ~bit(major)
    touched = reach_of(alone, major).touched
    first = pos.layout(pos.first_lay).exits & touched[pos.first_lay]
    return first != 0 or new.exits & touched[hex_] != 0
