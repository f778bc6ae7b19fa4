"""The actions of 1830, version 0."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import NO_ACTION, Encoding
from gym18xx.envs.encoding.map_blocks import printed_cities
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.moves import detail_of, kind_of, rotation_of, subject_of
from gym18xx.envs.engine.position import POOL, UNSOLD
from gym18xx.envs.engine.tables import filled
from gym18xx.envs.engine.title import SHARE, Title
from gym18xx.envs.titles.t1830 import bonds
from gym18xx.envs.titles.t1830.powers import CS_LAY, DH_LAY, MH_EXCHANGE


def _pairs(firsts: list[str], seconds: list[str]) -> list[str]:
    return [f"{first} {second}" for first in firsts for second in seconds]


class Actions1830:
    """Most moves are one action: `first[kind]` plus an offset. A lay is hex, tile and rotation."""

    def __init__(self, encoding: Encoding, title: Title) -> None:
        board, market = title.board, title.market
        companies, trains = title.company_names, title.train_names
        pars = [f"at {market.price[cell]}" for cell in market.par_cells]
        amounts = [f"{percent}%" for percent in range(SHARE, title.pool_limit + 1, SHARE)]
        sources = ["from the pool", "from the initial offering"]
        sellers = [f"from {name}" for name in ["the bank", "the discards", *companies]]
        groups: list[tuple[int, str, list[str]]] = [
            (moves.PASS, "pass", [""]),
            (moves.BID, "bid on", title.private_names),
            (moves.PAR, "start", _pairs(companies, pars)),
            (moves.BUY_SHARE, "buy share", _pairs(companies, sources)),
            (moves.SELL_SHARES, "sell", _pairs(companies, amounts)),
            (moves.BUY_PRIVATE, "buy private", title.private_names),
            (MH_EXCHANGE, "exchange MH", sources),
            (CS_LAY, "lay with CS", [""]),
            (DH_LAY, "lay with DH", [""]),
            (moves.LAY_TILE, "hex", [hex_.name for hex_ in board.hexes]),
            (moves.PLACE_TOKEN, "token", [board.stop_name(stop) for stop in printed_cities(board)]),
            (moves.RUN, "run", [""]),
            (moves.DIVIDEND, "dividend", ["withhold", "pay"]),
            (moves.BUY_TRAIN, "buy train", _pairs(trains, sellers)),
            (moves.TRADE_IN, "trade in", trains),
            (moves.DISCARD, "discard", trains),
            (moves.BANKRUPT, "go bankrupt", [""]),
            (moves.ACCEPT, "accept", [""]),
            (moves.REFUSE, "refuse", [""]),
            (bonds.ISSUE, "issue", bonds.CLASS_NAMES),
            (bonds.PAY_INTEREST, "pay interest", [""]),
            (bonds.REDEEM, "redeem", bonds.CLASS_NAMES),
            (bonds.BUY_BOND, "buy bond", _pairs(companies, bonds.CLASS_NAMES)),
            (bonds.SELL_BOND, "sell bond", _pairs(companies, bonds.CLASS_NAMES)),
        ]
        self.first: Final = filled(64, NO_ACTION)
        for kind, group, names in groups:
            self.first[kind] = encoding.add_actions(group, names)
        self.first_tile: Final = encoding.add_actions("tile", list(board.tile_named))
        self.first_rotation: Final = encoding.add_actions("rotation", [str(n) for n in range(6)])
        self.city_number: Final = filled(len(board.stop_hex))
        for number, stop in enumerate(printed_cities(board)):
            self.city_number[stop] = number
        self.pars: Final[i64] = len(pars)
        self.amounts: Final[i64] = len(amounts)
        self.sellers: Final[i64] = len(sellers)

    def action_of(self, move: i64, depth: i64) -> i64:
        kind = kind_of(move)
        if depth == 0:
            return self.first[kind] + self._offset(kind, subject_of(move), detail_of(move))
        if depth < 3 and (kind == moves.LAY_TILE or kind == CS_LAY or kind == DH_LAY):
            if depth == 1:
                return self.first_tile + detail_of(move)
            return self.first_rotation + rotation_of(move)
        return NO_ACTION

    def _offset(self, kind: i64, subject: i64, detail: i64) -> i64:
        if kind == moves.PAR:
            return subject * self.pars + detail
        if kind == moves.BUY_SHARE:
            return subject * (UNSOLD - POOL + 1) + detail - POOL
        if kind == moves.SELL_SHARES:
            return subject * self.amounts + detail // SHARE - 1
        if kind == moves.BUY_TRAIN:
            return subject * self.sellers + detail
        if kind == moves.PLACE_TOKEN:
            return self.city_number[subject]
        if kind == moves.TRADE_IN:
            return detail
        if kind == MH_EXCHANGE:
            return detail - POOL
        if kind == bonds.BUY_BOND or kind == bonds.SELL_BOND:
            return detail * bonds.CLASSES + subject
        if kind == CS_LAY or kind == DH_LAY or kind == moves.RUN:
            return 0
        return subject
