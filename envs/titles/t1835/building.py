"""A company's own tiles and tokens."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import MoveList, subject_of
from gym18xx.envs.engine.position import CLOSED, Position, is_player
from gym18xx.envs.engine.rules import Choice, Pass, Step
from gym18xx.envs.engine.steps.tokens import NO_TOKEN_LEFT, HomeCityStep, PlaceToken, tokens_left
from gym18xx.envs.engine.steps.track import LayTile, terrain_cost
from gym18xx.envs.titles.t1835.parts import FIRST_3, FIRST_MAJOR, PR
from gym18xx.envs.titles.t1835.position import Position1835, own

KEEP_FOR_TRAIN: Final = "a major that floats under 50% must keep the means to buy its train"


def lays_left(pos: Position1835) -> i64:
    allowed: i64 = 2 if pos.operator >= FIRST_MAJOR and pos.phase_number < FIRST_3 else 1
    return allowed - pos.lays


def why_not_spend(pos: Position1835, cost: i64) -> str | None:
    if cost > pos.treasury(pos.operator):
        return "the treasury cannot pay for it"
    return KEEP_FOR_TRAIN if cost > 0 and cost > pos.rulebook.flotation.budget(pos) else None


def close_when_built(pos: Position1835) -> None:
    for private in range(pos.title.private_count):
        power = pos.parts.powers[private]
        may_close = is_player(pos.private_owner[private]) and power.closes == "built"
        if may_close and not any(pos.is_unbuilt(hex_) for hex_ in power.tiles):
            pos.private_owner[private] = CLOSED


def why_no_token(pos: Position, hex_: i64) -> str | None:
    """Judge the operating company's supply of tokens, for one more in this hex."""
    left = tokens_left(pos, pos.operator)
    if left == 0:
        return NO_TOKEN_LEFT
    if pos.operator == PR:
        for minor in range(FIRST_MAJOR):
            home = pos.title.companies[minor].home
            if pos.has_floated(minor) and home != hex_ and not pos.has_token_in(PR, home):
                left -= 1
    return None if left > 0 else "PR must keep a token for each minor that it has yet to absorb"


class LayTile1835(LayTile):
    def offer(self, pos: Position, out: MoveList) -> None:
        if lays_left(own(pos)) > 0:
            super().offer(pos, out)

    def why_not_on(self, pos: Position, hex_: i64) -> str | None:
        if lays_left(own(pos)) <= 0:
            return "a turn has one tile, or two for a major before the first 3-train"
        return why_not_spend(own(pos), terrain_cost(pos, hex_))

    def after_lay(self, pos: Position, hex_: i64) -> None:
        pos = own(pos)
        if pos.lays == 0:
            pos.first_lay = hex_
        pos.lays += 1
        close_when_built(pos)


class PlaceToken1835(PlaceToken):
    def offer(self, pos: Position, out: MoveList) -> None:
        if not pos.tokened and tokens_left(pos, pos.operator) > 0:
            super().offer(pos, out)

    def cost(self, pos: Position, stop: i64) -> i64:
        return own(pos).parts.token_cost(pos.operator, pos.board.stop_hex[stop])

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.tokened:
            return "a major places one token of its own in a turn"
        return (
            super().why_not(pos, move)
            or why_no_token(pos, pos.board.stop_hex[subject_of(move)])
            or why_not_spend(own(pos), self.cost(pos, subject_of(move)))
        )


class TrackStep(Step):
    """A private's token may come before, between or after the tiles."""

    def __init__(self, lay: LayTile1835, power_lay: Choice, power_token: Choice) -> None:
        super().__init__("track", [Pass(), lay, power_lay, power_token])
        self.power_lay: Final = power_lay

    def asks(self, pos: Position) -> bool:
        return lays_left(own(pos)) > 0 or self.power_lay.is_open(pos)


class BadenHomeStep(HomeCityStep):
    """BA's own president picks its city, whoever laid the tile."""

    def company(self, pos: Position) -> i64:
        return pos.homeless
