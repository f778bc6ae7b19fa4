"""The actions of 1835, version 0."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import NO_ACTION, Encoding
from gym18xx.envs.encoding.map_blocks import printed_cities
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.moves import detail_of, kind_of, rotation_of, subject_of
from gym18xx.envs.engine.position import POOL, SEATS
from gym18xx.envs.engine.tables import filled
from gym18xx.envs.titles.t1835 import kinds
from gym18xx.envs.titles.t1835.parts import FIRST_MAJOR, ITEM_NAMES, SIZES, TITLE

# Kinds that are never legal together share their actions.
_SHARED: Final = [
    (kinds.NO_BID, moves.PASS),
    (moves.BID, kinds.BUY_ITEM),
    (kinds.SEALED_BID, kinds.BUY_ITEM),
    (kinds.TAKE_SHARE, kinds.BUY_ITEM),
    (kinds.TAKE_POSITION, kinds.BID_FOR_PLACE),
    (kinds.PICK_TRAIN, moves.BUY_TRAIN),
]


class Actions1835:
    """Most moves are one action: `first[kind]` plus an offset.

    A lay is hex, tile and rotation, and a nationalisation ends with its victim. A private's tile
    or token is the action for its power, followed by those of a normal one.
    """

    def __init__(self, encoding: Encoding) -> None:
        board, trains = TITLE.board, TITLE.train_names
        majors, cities = TITLE.company_names[FIRST_MAJOR:], printed_cities(board)
        sizes = ["10%", "odd", "president's"]
        sources = [f"{size} from the pool" for size in sizes] + ["unsold"]
        sellers = ["the bank", "the discards", *TITLE.company_names]
        groups: list[tuple[int, str, list[str]]] = [
            (moves.PASS, "pass", [""]),
            (kinds.BUY_ITEM, "item", ITEM_NAMES),
            (kinds.BID_FOR_PLACE, "position", [str(place + 1) for place in range(SEATS)]),
            (moves.BUY_SHARE, "buy share", [f"{m} {s}" for m in majors for s in sources]),
            (moves.SELL_SHARES, "sell", [f"{m} {s}" for m in majors for s in sizes]),
            (kinds.NATIONALISE, "nationalise", [f"{m} {s}" for m in majors for s in sizes[:2]]),
            (kinds.SWAP, "swap for", sizes[:2]),
            (kinds.EXCHANGE, "exchange", ITEM_NAMES),
            (kinds.FLOAT, "float", [""]),
            (kinds.POWER_LAY, "lay with a private", [""]),
            (kinds.POWER_TOKEN, "token with a private", [""]),
            (moves.LAY_TILE, "hex", [hex_.name for hex_ in board.hexes]),
            (moves.PLACE_TOKEN, "token", [board.stop_name(stop) for stop in cities]),
            (moves.RUN, "run", [""]),
            (moves.DIVIDEND, "dividend", ["withhold", "pay"]),
            (moves.BUY_TRAIN, "buy train", [f"{t} from {s}" for t in trains for s in sellers]),
            (moves.DISCARD, "discard", trains),
            (moves.BANKRUPT, "go bankrupt", [""]),
            (moves.ACCEPT, "accept", [""]),
            (moves.REFUSE, "refuse", [""]),
        ]
        self.first: Final = filled(64, NO_ACTION)
        for kind, group, names in groups:
            self.first[kind] = encoding.add_actions(group, names)
        for kind, other in _SHARED:
            self.first[kind] = self.first[other]
        self.first_victim: Final = encoding.add_actions("from", [f"+{n}" for n in range(1, SEATS)])
        self.first_tile: Final = encoding.add_actions("tile", list(board.tile_named))
        self.first_rotation: Final = encoding.add_actions("rotation", [str(n) for n in range(6)])
        self.city_number: Final = filled(len(board.stop_hex))
        for number, stop in enumerate(cities):
            self.city_number[stop] = number
        self.sellers: Final[i64] = len(sellers)

    def action_of(self, move: i64, depth: i64) -> i64:
        kind = kind_of(move)
        if kind == kinds.POWER_LAY or kind == kinds.POWER_TOKEN:
            if depth == 0:
                return self.first[kind]
            kind = moves.LAY_TILE if kind == kinds.POWER_LAY else moves.PLACE_TOKEN
            depth -= 1
        if depth == 0:
            return self.first[kind] + self._offset(kind, move)
        if kind == moves.LAY_TILE and depth == 1:
            return self.first_tile + detail_of(move)
        if kind == moves.LAY_TILE and depth == 2:
            return self.first_rotation + rotation_of(move)
        if kind == kinds.NATIONALISE and depth == 1:
            return self.first_victim + detail_of(move) // 8 - 1
        return NO_ACTION

    def _offset(self, kind: i64, move: i64) -> i64:
        subject, size = subject_of(move), rotation_of(move)
        if kind == moves.BUY_SHARE:
            return (subject - FIRST_MAJOR) * (SIZES + 1) + (
                size if detail_of(move) == POOL else SIZES
            )
        if kind == moves.SELL_SHARES:
            return (subject - FIRST_MAJOR) * SIZES + size
        if kind == kinds.NATIONALISE:
            return (subject - FIRST_MAJOR) * 2 + size
        if kind == moves.BUY_TRAIN or kind == kinds.PICK_TRAIN:
            return subject * self.sellers + detail_of(move)
        if kind == moves.PLACE_TOKEN:
            return self.city_number[subject]
        if kind == kinds.SWAP:
            return detail_of(move)
        return 0 if kind == moves.RUN else subject
