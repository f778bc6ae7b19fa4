"""The heuristic as a director, on the map: tiles and tokens."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.bots.t1825.fleets import TWOS, fleet_of, one, revenue_with
from gym18xx.agents.bots.t1825.outlook import Outlook, numbers
from gym18xx.envs.engine.board import CITY, EDGES, NOWHERE, YELLOW, Layout
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.moves import (
    LAY_TILE,
    NO_MOVE,
    PASS,
    PLACE_TOKEN,
    kind_of,
    make,
    subject_of,
)
from gym18xx.envs.engine.reach import Reach
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_token, token_cost
from gym18xx.envs.engine.steps.track import laid_by, lay_tile, terrain_cost
from gym18xx.envs.engine.steps.trains import cheapest_price, next_train
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.titles.t1825.building import is_reserved
from gym18xx.envs.titles.t1825.parts import COMPANIES, FIVE, TITLE, is_minor
from gym18xx.envs.titles.t1825.position import Position1825

_HEXES: Final[i64] = TITLE.board.hex_count
# The hexes with a station, and each one's distance from every hex.
_TARGETS: Final = vec[i64]([n for n, hex_ in enumerate(TITLE.board.hexes) if hex_.printed.stops])
_DISTANCES: Final = vec[i64]([d for hex_ in _TARGETS for d in TITLE.board.distances_from(hex_)])


def _is_repeat(layout: Layout) -> bool:
    """Say whether the tile looks the same at a lower rotation."""
    lower = [TITLE.board.layouts[number] for number in range(layout.tile * 6, layout.number)]
    return any(layout.exits == other.exits and layout.keeps_track_of(other) for other in lower)


_REPEATS: Final = vec[i64]([int(_is_repeat(layout)) for layout in TITLE.board.layouts])


class Builder:
    """Scores are in revenue for each round."""

    def __init__(self, weights: dict[str, Any], outlook: Outlook, dice: Dice) -> None:
        self.tomorrow: Final = float(weights["tomorrow"])
        self.pull: Final = float(weights["pull"])
        self.stranded: Final = float(weights["stranded"])
        self.awkward: Final = float(weights["awkward"])
        self.second_lay: Final = float(weights["second_lay"])
        self.others: Final = float(weights["others"])
        self.thrift: Final = float(weights["thrift"])
        self.poverty: Final = float(weights["poverty"])
        self.tile_bar: Final = float(weights["tile_bar"])
        self.token_bar: Final = float(weights["token_bar"])
        self.token_site: Final = float(weights["token_site"])
        self.doubt: Final = float(weights["doubt"])
        self.nearness: Final = numbers(weights["nearness"])
        self.lures: Final = numbers([_lure(weights["lures"], hex_) for hex_ in _TARGETS])
        self.outlook: Final = outlook
        self.dice: Final = dice
        self._reach: Final = Reach(TITLE.board)
        self._near: Final = numbers([0.0] * len(_TARGETS))
        self._fleet: i64 = 0
        self._future = 0.0  # how much the later rounds count

    def build(self, pos: Position1825) -> i64:
        """Return the best tile or token, or NO_MOVE if none is worth it."""
        company = pos.step.company(pos)
        self.outlook.take(pos)
        self._future = min(float(self.outlook.rounds - 1) / 4.0, 1.0)
        self._fleet = fleet_of(pos, company)
        if not is_minor(company) and pos.train_total(company) < 2 and next_train(pos) != NOBODY:
            self._fleet += one(next_train(pos))
        earning = self._earning(pos, company)
        urge = self.stranded if earning == 0.0 else 1.0
        before = earning + urge * self._prospects(pos, company)
        legal, choice = pos.legal(), i64(NO_MOVE)
        best = 0.0 if legal.has(make(PASS)) else -1e18
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) == LAY_TILE and not _REPEATS[laid_by(pos, move).number]:
                score = self._after_lay(pos, move, earning, urge) - self.tile_bar
            elif kind_of(move) == PLACE_TOKEN:
                score = self._after_token(pos, company, subject_of(move), urge)
            else:
                continue
            score += self.doubt * self.dice.noise() - before
            if score > best:
                best, choice = score, move
        return choice

    def _after_lay(self, pos: Position1825, move: i64, earning: float, urge: float) -> float:
        company, hex_, new = pos.operator, subject_of(move), laid_by(pos, move)
        trial = pos.copy()
        lay_tile(trial, hex_, new)
        score = self._spillover(pos, hex_, new) - self._expense(pos, terrain_cost(pos, hex_))
        if pos.lays_left == 2 and pos.is_unbuilt(hex_):
            score += self.second_lay
        if pos.tokens_used[company]:
            earning = self._earning(trial, company) if _may_earn(pos, hex_, new) else earning
            return score + earning + urge * self._prospects(trial, company)
        best = -1e18
        for city in range(len(new.stops)):
            best = max(
                best, self._with_token(trial, company, pos.board.first_stop[hex_] + city, urge)
            )
        return score + best

    def _with_token(self, pos: Position1825, company: i64, stop: i64, urge: float) -> float:
        trial = pos.copy()
        place_token(trial, company, stop)
        return self._earning(trial, company) + urge * self._prospects(trial, company)

    def _after_token(self, pos: Position1825, company: i64, stop: i64, urge: float) -> float:
        score = self._with_token(pos, company, stop, urge)
        site = self.token_site * float(pos.stop(stop).revenue[0]) - self.token_bar
        return score + self._future * site - self._expense(pos, token_cost(pos, company))

    def _earning(self, pos: Position1825, company: i64) -> float:
        """Score what the trains earn now, and what a long one will."""
        now = float(revenue_with(pos, company, self._fleet))
        if self._future == 0.0:
            return now
        later = float(revenue_with(pos, company, one(FIVE - 1 if pos.phase_number == 0 else FIVE)))
        return now + self.tomorrow * self._future * later

    def _prospects(self, pos: Position1825, company: i64) -> float:
        """Score the stations that the company reaches, and those that its loose ends head for."""
        reach, near, board = self._reach, self._near, pos.board
        reach.sketch(pos, company)
        for target in range(len(_TARGETS)):
            hex_ = _TARGETS[target]
            near[target] = 0.0
            for stop in range(board.first_stop[hex_], board.first_stop[hex_ + 1]):
                if reach.reached[stop] and pos.stop(stop).exits:
                    near[target] = 1.0
        for hex_ in range(_HEXES):
            if reach.touched[hex_] == 0 or pos.has_token_in(company, hex_):
                continue
            layout = pos.layout(hex_)
            if reach.touched[hex_] & ~layout.exits == 0 or len(layout.upgrades) == 0:
                continue
            is_easy = layout.exits == 0 and not is_reserved(pos, hex_, company)
            is_easy = is_easy and layout.colour < pos.phase.colour and board.cost[hex_] < 100
            for target in range(len(_TARGETS)):
                tiles = _DISTANCES[target * _HEXES + hex_]
                tiles += 1 if pos.layout(_TARGETS[target]).exits == 0 else 0
                if tiles < len(self.nearness):
                    chance = self.nearness[tiles] * (1.0 if is_easy else self.awkward)
                    near[target] = max(near[target], chance)
        total = 0.0
        for target in range(len(_TARGETS)):
            total += near[target] * self.lures[target]
        return total * self.pull * self._future

    def _spillover(self, pos: Position1825, hex_: i64, new: Layout) -> float:
        """Price what a richer city gives the other companies that have a token in it."""
        if len(new.stops) == 0 or (pos.is_unbuilt(hex_) and pos.layout(hex_).colour <= YELLOW):
            return 0.0
        more = new.stops[0].revenue[0] - pos.stop(pos.board.first_stop[hex_]).revenue[0]
        lead: i64 = 0
        for other in range(COMPANIES):
            if other != pos.operator and pos.has_token_in(other, hex_):
                for seat in range(pos.players):
                    held = pos.held(seat, other)
                    lead += held * (pos.players - 1) if seat == pos.to_act else -held
        return self.others * float(more * lead) / float(50 * (pos.players - 1))

    def _expense(self, pos: Position1825, cost: i64) -> float:
        """Credits are worth nothing at the end, so they matter only on the way to a train."""
        company, price = pos.operator, cheapest_price(pos)
        treasury = pos.treasury(company)
        loses_train = treasury - cost < price <= treasury
        is_needy = fleet_of(pos, company) <= TWOS and treasury - cost < max(price, 300)
        rate = self.thrift + (self.poverty if loses_train or is_needy else 0.0)
        return rate * float(cost) * self._future


def _lure(lures: dict[str, float], hex_: i64) -> float:
    details = TITLE.board.hexes[hex_]
    kind = "city" if details.printed.stops[0].kind == CITY else "town"
    return float(lures.get(details.name, lures[kind]))


def _may_earn(pos: Position1825, hex_: i64, new: Layout) -> bool:
    """A tile changes revenue only by a stop, or by joining track to track."""
    met: i64 = 0
    for edge in range(EDGES):
        side = pos.board.across[hex_ * EDGES + edge]
        if has_bit(new.exits, edge) and side != NOWHERE:
            met += 1 if has_bit(pos.layout(side // EDGES).exits, side % EDGES) else 0
    return len(new.stops) > 0 or met > 1
