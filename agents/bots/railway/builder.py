"""The heuristic as a president, on the map: tiles and tokens."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.agents.bots.railway.earnings import (
    by_colour,
    fleet_of,
    one,
    revenue_with,
)
from gym18xx.agents.bots.railway.outlook import Outlook
from gym18xx.agents.bots.railway.picker import Picker, Shortlist
from gym18xx.envs.engine.board import BROWN, EDGES, NOWHERE, WHITE, YELLOW, Layout
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.distances import FAR, distances_of
from gym18xx.envs.engine.moves import (
    FIRST_POWER,
    LAY_TILE,
    NO_MOVE,
    PLACE_TOKEN,
    kind_of,
    subject_of,
)
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.reach import Reach
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.private_lays import PrivateLay
from gym18xx.envs.engine.steps.tokens import place_token, token_cost, tokens_left
from gym18xx.envs.engine.steps.track import (
    Lay,
    laid_by,
    lay_cost,
    lay_tile,
    why_not_build_on,
    why_not_upgrade,
)
from gym18xx.envs.engine.steps.trains import cheapest_price, next_train
from gym18xx.envs.engine.tables import bit, filled, has_bit
from gym18xx.envs.engine.title import Title

FINALISTS: Final = 4  # lays that get a search with the whole fleet
PIONEERS: Final = 3  # lays that earn nothing yet, and get a look at the lay after them


def _power_of(pos: Position, move: i64) -> PrivateLay | None:
    choice = None if kind_of(move) < FIRST_POWER else pos.step.choice_for(move)
    return choice if isinstance(choice, PrivateLay) else None


def is_extra_lay(pos: Position, move: i64) -> bool:
    power = _power_of(pos, move)
    return power is not None and power.is_extra


def _is_own_lay(pos: Position, move: i64) -> bool:
    power = _power_of(pos, move)
    return kind_of(move) == LAY_TILE or (power is not None and not power.is_extra)


def _gives_token(pos: Position, move: i64) -> bool:
    power = _power_of(pos, move)
    return power is not None and power.gives_token


class Builder:
    """Scores are in revenue for each round."""

    def __init__(self, title: Title, weights: dict[str, Any], outlook: Outlook, dice: Dice) -> None:
        self.today: Final = float(weights["today"])
        self.tomorrow: Final = by_colour(weights["tomorrow"])
        self.pulls: Final = by_colour(weights["pulls"])
        self.stranded: Final = float(weights["stranded"])
        self.foresight: Final = float(weights["foresight"])
        self.awkward: Final = float(weights["awkward"])
        self.others: Final = float(weights["others"])
        self.thrift: Final = float(weights["thrift"])
        self.wealth: Final = float(weights["wealth"])
        self.poverty: Final = float(weights["poverty"])
        self.token_bars: Final = by_colour(weights["token_bars"])
        self.last_token: Final = float(weights["last_token"])
        self.token_site: Final = float(weights["token_site"])
        self.doubt: Final = float(weights["doubt"])
        self.decay: Final = vec[float]([0.0] * (FAR + 1))
        left = 1.0
        for distance in range(FAR):
            self.decay[distance] = left
            left *= float(weights["decay"])
        self.outlook: Final = outlook
        self.dice: Final = dice
        self.distances: Final = distances_of(title.board)
        self._reach: Final = Reach(title.board)
        self._nearness: Final = vec[float]([0.0] * len(self.distances.targets))
        self._visitors: Final = filled(len(title.board.stop_hex))  # by stop: company bits
        self._finalists: Final = Shortlist(FINALISTS)
        self._pioneers: Final = Shortlist(PIONEERS)

    def lay(self, pos: Position, is_extra: bool) -> i64:
        """Return the best of the turn's own lays, or of the privates' extra ones, or NO_MOVE."""
        company, legal = pos.operator, pos.legal()
        self.outlook.take(pos)
        self._find_visitors(pos)
        long_train, later = self._long_train(pos), self._weight_of_tomorrow(pos)
        long_before, pull_before = revenue_with(pos, company, long_train), self._pull(pos)
        urge = self.stranded if long_before == 0 else 1.0
        finalists, pioneers = self._finalists, self._pioneers
        finalists.clear()
        pioneers.clear()
        for index in range(legal.count):
            move = legal.items[index]
            is_wanted = is_extra_lay(pos, move) if is_extra else _is_own_lay(pos, move)
            if not is_wanted or self.distances.is_repeat[laid_by(pos, move).number]:
                continue
            trial = self._with_lay(pos, move)
            score = urge * (self._pull(trial) - pull_before) + self._side_effects(pos, move)
            score += self.doubt * self.dice.noise()
            if self._may_add_a_route(pos, subject_of(move), laid_by(pos, move)):
                more = float(revenue_with(trial, company, long_train) - long_before)
                finalists.offer(move, score + later * more, self.today * max(more, 5.0))
            else:
                pioneers.offer(move, score, 0.0)
        fleet, best = self._fleet(pos), Picker(self.doubt)
        before = revenue_with(pos, company, fleet)
        for finalist in finalists.entries:
            if finalist.move != NO_MOVE:
                more = float(
                    revenue_with(self._with_lay(pos, finalist.move), company, fleet) - before
                )
                best.offer(finalist.move, finalist.score + self.today * more)
        for pioneer in pioneers.entries:
            if pioneer.move != NO_MOVE:
                more = self._follow_up(pos, pioneer.move, long_before) if later > 0.0 else 0.0
                best.offer(
                    pioneer.move, pioneer.score + self.foresight * (self.today + later) * more
                )
        return best.move

    def _weight_of_tomorrow(self, pos: Position) -> float:
        return self.tomorrow[pos.phase.colour] * min(float(self.outlook.rounds - 1) / 3.0, 1.0)

    def _follow_up(self, pos: Position, move: i64, long_before: i64) -> float:
        """Return the most that a long train gains by one more tile at the lay's new ends."""
        trial, hex_ = self._with_lay(pos, move), subject_of(move)
        best, exits = 0.0, laid_by(pos, move).exits & ~pos.layout(hex_).exits
        for edge in range(EDGES):
            if not has_bit(exits, edge):
                continue
            side = pos.board.across[hex_ * EDGES + edge]
            beyond, entry = side // EDGES, side % EDGES
            if has_bit(pos.layout(beyond).exits, entry) or why_not_build_on(pos, beyond):
                continue
            for new in pos.layout(beyond).upgrades:
                if not has_bit(new.exits, entry) or self.distances.is_repeat[new.number]:
                    continue
                is_legal = why_not_upgrade(trial, beyond, new) is None
                # A richer city pays without this lay, so only a first tile's stops count.
                is_upgrade = len(new.stops) > 0 and pos.layout(beyond).exits != 0
                if is_legal and not is_upgrade and self._may_add_a_route(trial, beyond, new):
                    second = trial.copy()
                    lay_tile(second, beyond, new)
                    more = float(
                        revenue_with(second, pos.operator, self._long_train(pos)) - long_before
                    )
                    best = max(best, more - self._expense(pos, lay_cost(pos, beyond)))
        return best

    def _with_lay(self, pos: Position, move: i64) -> Position:
        trial, hex_ = pos.copy(), subject_of(move)
        lay_tile(trial, hex_, laid_by(pos, move))
        if _gives_token(pos, move) and tokens_left(pos, pos.operator):
            place_token(trial, pos.operator, pos.board.first_stop[hex_])
        if trial.homeless == pos.operator:
            for stop in range(pos.board.first_stop[hex_], pos.board.first_stop[hex_ + 1]):
                place_token(trial, pos.operator, stop)
        return trial

    def _may_add_a_route(self, pos: Position, hex_: i64, new: Layout) -> bool:
        if len(new.stops):
            return True
        joined: i64 = 0
        for edge in range(EDGES):
            side = pos.board.across[hex_ * EDGES + edge]
            if side != NOWHERE and has_bit(pos.layout(side // EDGES).exits, side % EDGES):
                joined |= bit(edge)
        old = pos.layout(hex_)
        for edge in range(EDGES):
            if has_bit(joined, edge) and new.onward[edge] & ~old.onward[edge] & joined:
                return True
        return False

    def _side_effects(self, pos: Position, move: i64) -> float:
        """Price a lay's cost, and what its richer stops give the other companies."""
        hex_, new = subject_of(move), laid_by(pos, move)
        choice = pos.step.choice_for(move)
        assert isinstance(choice, Lay)
        score = -self._expense(pos, choice.cost(pos, hex_, new))
        if _gives_token(pos, move):
            score -= self.token_bars[pos.phase.colour]
        for index in range(len(new.stops)):
            stop = pos.board.first_stop[hex_] + index
            more = new.stops[index].revenue[BROWN] - pos.stop(stop).revenue[BROWN]
            for other in range(pos.title.company_count):
                if has_bit(self._visitors[stop], other):
                    trains = pos.train_total(other) if has_bit(pos.tokens[stop], other) else 0
                    score += self._interest_in(pos, other) * float(more) * max(float(trains), 0.5)
        return score

    def _expense(self, pos: Position, cost: i64) -> float:
        company, price = pos.operator, cheapest_price(pos)
        treasury = pos.treasury(company)
        is_safe = fleet_of(pos, company) >= one(pos.title.first_permanent)
        if is_safe or treasury - cost >= 2 * price:
            return self.wealth * self.thrift * float(cost)
        is_needed = treasury - cost < price and (treasury >= price or pos.train_total(company) == 0)
        return (self.thrift + (self.poverty if is_needed else 0.0)) * float(cost)

    def _interest_in(self, pos: Position, other: i64) -> float:
        """Return what a dollar of another company's revenue is worth, in the operator's."""
        own = max(self.outlook.stake(pos, pos.operator), 2.0)
        return self.others * self.outlook.stake(pos, other) / own

    def _find_visitors(self, pos: Position) -> None:
        visitors, reached = self._visitors, self._reach.reached
        for stop in range(len(visitors)):
            visitors[stop] = 0
        for other in range(pos.title.company_count):
            if other != pos.operator and pos.tokens_used[other]:
                self._reach.survey(pos, other)
                for stop in range(len(visitors)):
                    visitors[stop] |= reached[stop] << other

    def _fleet(self, pos: Position) -> i64:
        """Return the company's trains, with those that it is likely to buy in this turn."""
        company, train = pos.operator, next_train(pos)
        fleet, count = fleet_of(pos, company), pos.train_total(company)
        cash, price = pos.treasury(company), pos.title.trains[train].price
        while count == 0 or (count < min(pos.phase.train_limit - 1, 3) and cash >= price):
            fleet += one(train)
            count += 1
            cash -= price
        return fleet

    def _long_train(self, pos: Position) -> i64:
        return one(max(pos.title.first_permanent - i64(pos.phase.colour == YELLOW), 0))

    def _pull(self, pos: Position) -> float:
        """Score the stops that the company reaches, and those that its track heads for."""
        distances, reach, nearness = self.distances, self._reach, self._nearness
        reach.survey(pos, pos.operator)
        count = len(nearness)
        for target in range(count):
            stop = distances.targets[target]
            last = pos.board.first_stop[pos.board.stop_hex[stop] + 1] - 1
            nearness[target] = 1.0 if reach.reached[stop] or reach.reached[last] else 0.0
        for hex_ in range(pos.board.hex_count):
            if reach.touched[hex_] == 0:
                continue
            layout = pos.layout(hex_)
            ends = reach.touched[hex_] & ~layout.exits
            if ends == 0 or len(layout.upgrades) == 0 or pos.has_token_in(pos.operator, hex_):
                continue
            ease = 1.0 if layout.colour == WHITE else self.awkward
            for edge in range(EDGES):
                if has_bit(ends, edge):
                    row = (hex_ * EDGES + edge) * count
                    for target in range(count):
                        near = ease * self.decay[distances.distance[row + target]]
                        nearness[target] = max(nearness[target], near)
        total = 0.0
        for target in range(count):
            value = float(distances.final_value[distances.targets[target]])
            total += nearness[target] * value * value / 50.0
        return total * self.pulls[pos.phase.colour] * min(float(self.outlook.rounds - 1) / 6.0, 1.0)

    def token(self, pos: Position, is_free: bool) -> i64:
        """Return the best token, or NO_MOVE if none is worth its price and its place."""
        company = pos.operator if pos.homeless == NOBODY else pos.homeless
        self.outlook.take(pos)
        self._find_visitors(pos)
        fleet, long_train = self._fleet(pos), self._long_train(pos)
        bar = -1e18
        if not is_free:
            bar = self._expense(pos, token_cost(pos, company)) + self._earning(pos, company, fleet)
            if self.outlook.rounds > 2:
                bar += self.token_bars[pos.phase.colour]
                bar += self.last_token if tokens_left(pos, company) == 1 else 0.0
        legal, best = pos.legal(), Picker(bar)
        for index in range(legal.count):
            move = legal.items[index]
            if kind_of(move) != PLACE_TOKEN:
                continue
            trial, stop = pos.copy(), subject_of(move)
            place_token(trial, company, stop)
            score = self._earning(trial, company, fleet) + self.doubt * self.dice.noise()
            score += self.token_site * float(self.distances.final_value[stop] - 30)
            for other in range(pos.title.company_count):
                if has_bit(self._visitors[stop], other) and not trial.may_pass_through(other, stop):
                    lost = revenue_with(pos, other, long_train) - revenue_with(
                        trial, other, long_train
                    )
                    score -= self._interest_in(pos, other) * float(lost)
            is_ours = company == pos.operator or self.outlook.stake(pos, company) > 0.0
            best.offer(move, score if is_ours else -score)
        return best.move

    def _earning(self, pos: Position, company: i64, fleet: i64) -> float:
        later = float(revenue_with(pos, company, self._long_train(pos)))
        score = self.today * float(revenue_with(pos, company, fleet))
        score += self._weight_of_tomorrow(pos) * later
        return score + (self._pull(pos) if company == pos.operator else 0.0)
