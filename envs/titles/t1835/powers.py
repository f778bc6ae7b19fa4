"""The privates' free tiles and tokens, for a major whose president owns the private."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import ALL_EDGES, NOWHERE, Layout
from gym18xx.envs.engine.moves import MoveList, subject_of
from gym18xx.envs.engine.position import CLOSED, Position
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import Token, place_token, why_not_city
from gym18xx.envs.engine.steps.track import Lay
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.building import close_when_built, why_no_token
from gym18xx.envs.titles.t1835.kinds import POWER_LAY, POWER_TOKEN
from gym18xx.envs.titles.t1835.parts import FIRST_MAJOR
from gym18xx.envs.titles.t1835.position import Position1835, own

NO_POWER: Final = "a power serves only its private's own hex, for a major that its owner leads"


def _serves(pos: Position, private: i64) -> bool:
    return pos.operator >= FIRST_MAJOR and pos.private_owner[private] == pos.president[pos.operator]


def renew_powers(pos: Position1835) -> None:
    """A private with several hexes lays on one in each operating round."""
    for private in range(pos.title.private_count):
        if len(pos.parts.powers[private].tiles) > 1:
            pos.tile_powers_used &= ~bit(private)


def _close_when_used(pos: Position1835, private: i64) -> None:
    both = pos.parts.powers[private].closes == "both"
    tile_is_over = not both or has_bit(pos.tile_powers_used, private)
    if tile_is_over and has_bit(pos.token_powers_used, private):
        pos.private_owner[private] = CLOSED


class PowerLay(Lay):
    def __init__(self) -> None:
        super().__init__(POWER_LAY)

    def offer(self, pos: Position, out: MoveList) -> None:
        for private in range(pos.title.private_count):
            if _serves(pos, private):
                for hex_ in own(pos).parts.powers[private].tiles:
                    self.offer_on(pos, out, hex_, ALL_EDGES)

    def why_not(self, pos: Position, move: i64) -> str | None:
        return self.why_not_lay(pos, move, ALL_EDGES)

    def why_not_on(self, pos: Position, hex_: i64) -> str | None:
        pos = own(pos)
        private = pos.parts.tile_power.get(hex_, NOBODY)
        if private == NOBODY or not _serves(pos, private):
            return NO_POWER
        if has_bit(pos.tile_powers_used, private):
            return "the private's tile is used; OBB has one in each operating round"
        if not pos.is_unbuilt(hex_) and not pos.parts.powers[private].upgrades:
            return "the power lays only the first tile on its hex"
        return None

    def cost(self, pos: Position, hex_: i64, new: Layout) -> i64:
        return 0

    def play(self, pos: Position, move: i64) -> None:
        super().play(pos, move)
        pos = own(pos)
        private = pos.parts.tile_power[subject_of(move)]
        pos.tile_powers_used |= bit(private)
        _close_when_used(pos, private)
        close_when_built(pos)

    def describe(self, title: Title, move: i64) -> str:
        return f"use a private to {super().describe(title, move)}"


class PowerToken(Token):
    def __init__(self) -> None:
        super().__init__(POWER_TOKEN)

    def offer(self, pos: Position, out: MoveList) -> None:
        for private in range(pos.title.private_count):
            hex_ = own(pos).parts.powers[private].token
            if hex_ != NOWHERE and _serves(pos, private):
                self.offer_in(pos, out, hex_)

    def why_not(self, pos: Position, move: i64) -> str | None:
        pos = own(pos)
        stop = subject_of(move)
        hex_ = pos.board.stop_hex[stop]
        private = pos.parts.token_power.get(hex_, NOBODY)
        if private == NOBODY or not _serves(pos, private):
            return NO_POWER
        if has_bit(pos.token_powers_used, private):
            return "the private's token is used"
        if pos.layout(hex_).exits == 0:
            return "the token needs a tile on its hex"
        return why_no_token(pos, hex_) or why_not_city(pos, pos.operator, stop)

    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        private = pos.parts.token_power[pos.board.stop_hex[subject_of(move)]]
        place_token(pos, pos.operator, subject_of(move))
        pos.token_powers_used |= bit(private)
        _close_when_used(pos, private)

    def describe(self, title: Title, move: i64) -> str:
        return f"use a private to {super().describe(title, move)}"
