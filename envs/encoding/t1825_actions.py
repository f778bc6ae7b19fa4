"""The actions of 1825, version 0."""

from itertools import product
from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import NO_ACTION, Encoding
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.moves import detail_of, kind_of, rotation_of, subject_of
from gym18xx.envs.engine.position import POOL
from gym18xx.envs.engine.tables import filled
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1825.parts import COMPANIES, HALF, LEASE, SELL_PRIVATE, TITLE

_PURCHASES: Final = ["from the pool", "from the initial offering", "as half the director's"]
_AMOUNTS: Final = 100 // SHARE
_SELLERS: Final[i64] = COMPANIES + 2


def stations() -> list[int]:
    """List the printed cities and towns, as most towns can become cities."""
    board = TITLE.board
    return [
        board.first_stop[number] + index
        for number, hex_ in enumerate(board.hexes)
        for index in range(len(hex_.printed.stops))
    ]


def _table(rows: list[str], columns: list[str]) -> list[str]:
    return [" ".join(pair) for pair in product(rows, columns)]


class Actions1825:
    """Most moves are one action. A lay is hex, tile and rotation; a minor's start adds its par."""

    def __init__(self, encoding: Encoding) -> None:
        board, market = TITLE.board, TITLE.market
        companies, trains = TITLE.company_names, TITLE.train_names
        self.first: Final = filled(64, NO_ACTION)
        self.station_number: Final = filled(len(board.stop_hex))
        for number, stop in enumerate(stations()):
            self.station_number[stop] = number
        amounts = [f"{SHARE * count}%" for count in range(1, _AMOUNTS + 1)]
        sellers = [f"from {name}" for name in ["the bank", "the discards", *companies]]
        groups: list[tuple[int, str, list[str]]] = [
            (moves.PASS, "pass", [""]),
            (moves.BUY_PRIVATE, "buy private", TITLE.private_names),
            (SELL_PRIVATE, "sell private", TITLE.private_names),
            (moves.PAR, "start", companies),
            (moves.BUY_SHARE, "buy share", _table(companies, _PURCHASES)),
            (moves.SELL_SHARES, "sell", _table(companies, amounts)),
            (moves.LAY_TILE, "hex", list(board.hex_named)),
            (moves.PLACE_TOKEN, "token", [board.stop_name(stop) for stop in stations()]),
            (LEASE, "lease", trains),
            (moves.RUN, "run", [""]),
            (moves.DIVIDEND, "dividend", ["withhold", "pay"]),
            (moves.BUY_TRAIN, "buy train", _table(trains, sellers)),
            (moves.DISCARD, "discard", trains),
            (moves.ACCEPT, "accept", [""]),
            (moves.REFUSE, "refuse", [""]),
        ]
        for kind, group, names in groups:
            self.first[kind] = encoding.add_actions(group, names)
        pars = [str(market.price[cell]) for cell in market.par_cells]
        self.first_par: Final = encoding.add_actions("par", pars)
        self.first_tile: Final = encoding.add_actions("tile", list(board.tile_named))
        self.first_rotation: Final = encoding.add_actions("rotation", list("012345"))

    def action_of(self, move: i64, depth: i64) -> i64:
        kind, detail = kind_of(move), detail_of(move)
        if depth == 0:
            return self.first[kind] + self._offset(move)
        if kind == moves.LAY_TILE and depth < 3:
            is_tile = depth == 1
            return self.first_tile + detail if is_tile else self.first_rotation + rotation_of(move)
        return self.first_par + detail if kind == moves.PAR and depth == 1 else NO_ACTION

    def _offset(self, move: i64) -> i64:
        kind, subject, detail = kind_of(move), subject_of(move), detail_of(move)
        if kind == moves.BUY_SHARE:
            return subject * 3 + (2 if rotation_of(move) == HALF else detail - POOL)
        if kind == moves.SELL_SHARES:
            return subject * _AMOUNTS + detail // SHARE - 1
        if kind == moves.BUY_TRAIN:
            return subject * _SELLERS + detail
        if kind == moves.PLACE_TOKEN:
            return self.station_number[subject]
        return 0 if kind == moves.RUN else subject
