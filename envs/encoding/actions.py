"""The actions that railway titles share. A title lists its groups, in its own order."""

from itertools import product
from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import NO_ACTION, Encoding
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.moves import detail_of, kind_of, rotation_of, subject_of
from gym18xx.envs.engine.tables import filled
from gym18xx.envs.engine.title import Title

Group = tuple[int, str, list[str]]  # a kind of move, the group's name, and each action's

PASSING: Final[Group] = (moves.PASS, "pass", [""])
BANKRUPTCY: Final[Group] = (moves.BANKRUPT, "go bankrupt", [""])
ANSWERS: Final[list[Group]] = [(moves.ACCEPT, "accept", [""]), (moves.REFUSE, "refuse", [""])]


def pairs(firsts: list[str], seconds: list[str]) -> list[str]:
    return [" ".join(pair) for pair in product(firsts, seconds)]


def map_groups(title: Title, cities: list[int]) -> list[Group]:
    return [
        (moves.LAY_TILE, "hex", list(title.board.hex_named)),
        (moves.PLACE_TOKEN, "token", [title.board.stop_name(stop) for stop in cities]),
    ]


def train_groups(title: Title) -> list[Group]:
    """Return the groups for running trains, paying out and buying trains."""
    sellers = [f"from {name}" for name in ["the bank", "the discards", *title.company_names]]
    return [
        (moves.RUN, "run", [""]),
        (moves.DIVIDEND, "dividend", ["withhold", "pay"]),
        (moves.BUY_TRAIN, "buy train", pairs(title.train_names, sellers)),
    ]


class RailwayActions:
    """Most moves are one action: `first[kind]` plus an offset. A lay is hex, tile and rotation."""

    def __init__(
        self, encoding: Encoding, title: Title, cities: list[int], groups: list[Group]
    ) -> None:
        self.first: Final = filled(64, NO_ACTION)
        for kind, group, names in groups:
            self.first[kind] = encoding.add_actions(group, names)
        self.first_tile: Final = encoding.add_actions("tile", list(title.board.tile_named))
        self.first_rotation: Final = encoding.add_actions("rotation", list("012345"))
        self.cities: Final = cities  # the stops that can ever take a token
        self._city_number: Final = filled(len(title.board.stop_hex))
        for number, stop in enumerate(cities):
            self._city_number[stop] = number
        self._sellers: Final[i64] = title.company_count + 2

    def action_of(self, move: i64, depth: i64) -> i64:
        return self.action_as(kind_of(move), move, depth)

    def action_as(self, kind: i64, move: i64, depth: i64) -> i64:
        """Return the action of a move that is spelled like one of this kind."""
        if depth == 0:
            return self.first[kind] + self.offset(kind, move)
        if kind != moves.LAY_TILE or depth > 2:
            return NO_ACTION
        return (
            self.first_tile + detail_of(move)
            if depth == 1
            else self.first_rotation + rotation_of(move)
        )

    def offset(self, kind: i64, move: i64) -> i64:
        if kind == moves.BUY_TRAIN:
            return subject_of(move) * self._sellers + detail_of(move)
        if kind == moves.PLACE_TOKEN:
            return self._city_number[subject_of(move)]
        return i64(0) if kind == moves.RUN else subject_of(move)
