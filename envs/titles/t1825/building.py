"""The track and token step: two lays or one upgrade, one token, and the minors' home tokens."""

from mypy_extensions import i64

from gym18xx.envs.engine.board import ALL_EDGES, EDGES, GREEN, HALT, NOWHERE, Layout
from gym18xx.envs.engine.moves import LAY_TILE, MoveList, subject_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.reach import reach_of
from gym18xx.envs.engine.rules import Pass, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import (
    ChooseHomeCity,
    PlaceToken,
    place_home_token,
    token_cost,
    tokens_left,
)
from gym18xx.envs.engine.steps.track import Lay, laid_by, lay_tile, terrain_cost, why_not_upgrade
from gym18xx.envs.engine.tables import count_bits, has_bit
from gym18xx.envs.titles.t1825.parts import CAM, RESERVED_FOR, TRAINS, TV, U3, is_minor
from gym18xx.envs.titles.t1825.position import Position1825, own
from gym18xx.envs.titles.t1825.receivership import Lease, can_spend, spend, trains_in_range
from gym18xx.envs.titles.t1825.survey import survey_of


def is_upgrade(pos: Position, hex_: i64) -> bool:
    """A green tile on a printed yellow hex is a lay."""
    return not pos.is_unbuilt(hex_) or pos.layout(hex_).colour == GREEN


def are_adjacent(pos: Position, one: i64, other: i64) -> bool:
    first, second = pos.board.hexes[one], pos.board.hexes[other]
    rows, columns = abs(first.row - second.row), abs(first.column - second.column)
    return rows <= 1 and rows + columns == 2


def is_reserved(pos: Position1825, hex_: i64, company: i64) -> bool:
    """Say whether the hex's first tile is another company's to lay."""
    owner = RESERVED_FOR[hex_]
    if owner == NOBODY or owner == company or pos.site_rules:
        return False
    return pos.is_unbuilt(hex_) and not pos.is_gone(owner)


def _touched(pos: Position, hex_: i64) -> i64:
    """Return the edges that make a connection. A minor's first tile at home needs none."""
    company = pos.operator
    if pos.tokens_used[company] == 0 and hex_ == pos.title.companies[company].home:
        return ALL_EDGES
    return reach_of(pos, company).touched[hex_]


def _joined(layout: Layout, edge: i64) -> i64:
    """Return the edges that a tile without stations joins to this one."""
    through_halt: i64 = 0 if layout.stop_at[edge] == NOWHERE else layout.stops[0].exits
    return (layout.onward[edge] | through_halt) & ~(i64(1) << edge)


def _reaches_new_track(pos: Position1825, hex_: i64, new: Layout) -> bool:
    old, unused = pos.layout(hex_), survey_of(pos, pos.operator).unused
    for edge in range(EDGES):
        if _joined(new, edge) & ~old.onward[edge] & unused[hex_ * EDGES + edge]:
            return True
    return False


def _why_not_in_range(pos: Position1825, hex_: i64, new: Layout) -> str | None:
    company = pos.operator
    trains = trains_in_range(pos, company)
    if trains == 0:
        return "a company needs a train to upgrade a city or a town"
    if pos.has_token_in(company, hex_):
        return None
    stations: i64 = 0
    for train in range(TRAINS):
        if train != U3 and has_bit(trains, train):
            stations = max(stations, pos.title.trains[train].stops)
    cities: i64 = pos.title.trains[U3].stops if has_bit(trains, U3) else 0
    survey = survey_of(pos, company)
    for edge in range(EDGES):
        side = hex_ * EDGES + edge
        near = survey.stations[side] < stations or survey.cities[side] < cities
        if near and new.stop_at[edge] != NOWHERE:
            return None
    return "an upgraded city or town must be within the range of one of the company's trains"


class LayTile(Lay):
    def __init__(self) -> None:
        super().__init__(LAY_TILE)

    def offer(self, pos: Position, out: MoveList) -> None:
        if own(pos).lays_left == 0:
            return
        if pos.tokens_used[pos.operator] == 0:
            self.offer_on(pos, out, pos.title.companies[pos.operator].home, ALL_EDGES)
            return
        touched = reach_of(pos, pos.operator).touched
        for hex_ in range(pos.board.hex_count):
            if touched[hex_]:
                self.offer_on(pos, out, hex_, touched[hex_])

    def why_not(self, pos: Position, move: i64) -> str | None:
        return self.why_not_lay(pos, move, _touched(pos, subject_of(move)))

    def why_not_on(self, pos: Position, hex_: i64) -> str | None:
        pos = own(pos)
        if pos.lays_left == 0 or (pos.first_lay != NOWHERE and is_upgrade(pos, hex_)):
            return "a turn has two lays or one upgrade"
        if pos.first_lay != NOWHERE and are_adjacent(pos, pos.first_lay, hex_):
            return "the two lays of a turn may not be on adjacent hexes"
        if is_reserved(pos, hex_, pos.operator):
            return "the hex is reserved until its own company lays a tile there"
        if not can_spend(pos, terrain_cost(pos, hex_)):
            return "the treasury cannot pay for the terrain"
        return None

    def why_not_tile(self, pos: Position, hex_: i64, new: Layout) -> str | None:
        pos = own(pos)
        reason = why_not_upgrade(pos, hex_, new)
        if reason is not None or pos.is_unbuilt(hex_):
            return reason
        if len(new.stops) and (new.stops[0].kind != HALT or pos.site_rules):
            return _why_not_in_range(pos, hex_, new)
        if _reaches_new_track(pos, hex_, new):
            return None
        return "an upgrade without a station must add track that the company reaches"

    def play(self, pos: Position, move: i64) -> None:
        pos, hex_ = own(pos), subject_of(move)
        pos.lays_left = 0 if is_upgrade(pos, hex_) else pos.lays_left - 1
        pos.first_lay = hex_ if pos.lays_left else NOWHERE
        spend(pos, terrain_cost(pos, hex_))
        lay_tile(pos, hex_, laid_by(pos, move))
        if hex_ == pos.title.companies[TV].home and pos.tokens_used[TV] == 0:
            _keep_last_city(pos, hex_)
        place_base(pos, pos.operator)


def _has_empty_slot(pos: Position, stop: i64) -> bool:
    return count_bits(pos.tokens[stop]) < pos.stop(stop).slots


def _keep_last_city(pos: Position, hex_: i64) -> None:
    """Once a tile leaves TV only one city to choose, that is its home."""
    first = pos.board.first_stop[hex_]
    if _has_empty_slot(pos, first) != _has_empty_slot(pos, first + 1):
        pos.home_stop[TV] = first if _has_empty_slot(pos, first) else first + 1


def place_base(pos: Position, company: i64) -> None:
    """Place a home token that is due. A minor's waits until its hex has track."""
    has_track = pos.layout(pos.title.companies[company].home).exits != 0
    if pos.tokens_used[company] == 0 and (has_track or not is_minor(company)):
        place_home_token(pos, company)


class ChooseBase(ChooseHomeCity):
    def why_not(self, pos: Position, move: i64) -> str | None:
        reason = super().why_not(pos, move)
        return reason or (None if _has_empty_slot(pos, subject_of(move)) else "the city is full")


class BaseStep(Step):
    def __init__(self) -> None:
        super().__init__("home token", [ChooseBase()])

    def asks(self, pos: Position) -> bool:
        return pos.homeless != NOBODY

    def company(self, pos: Position) -> i64:
        return pos.homeless


class PlaceToken1825(PlaceToken):
    def offer(self, pos: Position, out: MoveList) -> None:
        if not pos.tokened and tokens_left(pos, pos.operator):
            super().offer(pos, out)

    def can_pay(self, pos: Position, stop: i64) -> bool:
        return can_spend(own(pos), token_cost(pos, pos.operator))

    def why_not(self, pos: Position, move: i64) -> str | None:
        return "a turn has one token" if pos.tokened else super().why_not(pos, move)

    def pay(self, pos: Position, stop: i64) -> None:
        spend(own(pos), token_cost(pos, pos.operator))


class StopBuilding(Pass):
    def __init__(self, lay: LayTile) -> None:
        super().__init__()
        self.lay = lay

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.operator != CAM or pos.tokens_used[CAM] or own(pos).site_rules:
            return None
        lays = MoveList()
        self.lay.offer(pos, lays)
        return "the Cambrian must lay tile 5 or 6 on its home hex" if lays.count else None


class BuildStep(Step):
    def __init__(self) -> None:
        lay, token = LayTile(), PlaceToken1825()
        super().__init__("track", [StopBuilding(lay), lay, token, Lease(True)])
        self.token = token

    def asks(self, pos: Position) -> bool:
        pos = own(pos)
        return not pos.is_moribund(pos.operator) and (pos.lays_left > 0 or self.token.is_open(pos))
