"""The agent `greedy`: a beginner at 1830, who takes what pays now and never looks ahead."""

from mypy_extensions import i64

from gym18xx.agents.bots.frozen import without_corrections
from gym18xx.agents.bots.railway.duties import last_resort, plain_move
from gym18xx.agents.bots.railway.earnings import fleet_of, one, revenue_with
from gym18xx.agents.bots.railway.holdings import shares_to_float
from gym18xx.agents.bots.railway.picker import Picker, after
from gym18xx.envs.engine.auction import first_unsold
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.distances import distances_of
from gym18xx.envs.engine.moves import (
    BID,
    BUY_SHARE,
    BUY_TRAIN,
    DIVIDEND,
    LAY_TILE,
    NO_MOVE,
    PAR,
    PAY,
    PLACE_TOKEN,
    SELL_SHARES,
    at_price,
    detail_of,
    kind_of,
    price_of,
    subject_of,
)
from gym18xx.envs.engine.position import DISCARDS, UNSOLD, Position
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.steps.stock import share_cost
from gym18xx.envs.engine.steps.track import laid_by, terrain_cost
from gym18xx.envs.engine.steps.trains import next_train


class Greedy(Bot):
    def decide(self, state: State) -> i64:
        state = without_corrections(state)
        assert isinstance(state, Position)
        legal, wish, sale = state.legal(), Picker(0.0), Picker()
        earned = self._earned(state) if state.step.name in ("track", "token") else 0
        for index in range(legal.count):
            move = legal.items[index]
            liking = self._liking(state, move, earned)
            if liking > 0.0:
                wish.offer(move, liking + 0.4 * (1.0 + self.dice.noise()))
            elif kind_of(move) == SELL_SHARES:
                sale.offer(
                    move, -float(detail_of(move) * 100 + state.last_revenue[subject_of(move)])
                )
        move = plain_move(state) if wish.move == NO_MOVE else wish.move
        if move == NO_MOVE:
            move = last_resort(state) if sale.move == NO_MOVE else sale.move
        return at_price(move, price_of(move))

    def _earned(self, pos: Position) -> i64:
        fleet = fleet_of(pos, pos.operator) or one(next_train(pos))
        return revenue_with(pos, pos.operator, fleet)

    def _liking(self, pos: Position, move: i64, earned: i64) -> float:
        kind = kind_of(move)
        if kind == BID:
            # It buys the first private at its price, and enters no contest.
            is_first = subject_of(move) == first_unsold(pos)
            return float(is_first and price_of(move) <= pos.title.privates[subject_of(move)].price)
        if kind == PAR:
            return self._liking_for_par(pos, move)
        if kind == BUY_SHARE:
            return self._liking_for_share(pos, subject_of(move), detail_of(move))
        if kind == LAY_TILE and not distances_of(pos.board).is_repeat[laid_by(pos, move).number]:
            more = float(self._earned(after(pos, move)) - earned)
            # Where nothing earns more, it builds for free, or at any cost to get a route.
            is_free = terrain_cost(pos, subject_of(move)) == 0
            is_new = pos.is_unbuilt(subject_of(move))
            return more + (1.0 if is_free and is_new else 0.1 if is_free or earned == 0 else 0.0)
        if kind == PLACE_TOKEN:
            return 1.0 if pos.homeless != NOBODY else float(self._earned(after(pos, move)) - earned)
        if kind == BUY_TRAIN and detail_of(move) <= DISCARDS:
            is_affordable = price_of(move) <= pos.treasury(pos.operator)
            return float(1 + subject_of(move)) if is_affordable else 0.0
        return float(kind == DIVIDEND and subject_of(move) == PAY)

    def _liking_for_par(self, pos: Position, move: i64) -> float:
        """It starts one company, at the highest par at which it can float it alone."""
        seat, company = pos.to_act, subject_of(move)
        par = pos.title.market.par_price(detail_of(move))
        if pos.step.name == "par":
            return float(par) if 4 * par <= pos.cash[seat] else 1.0 / float(par) * 60.0
        for other in range(pos.title.company_count):
            if pos.president[other] == seat and not pos.has_floated(other):
                return 0.0
        if shares_to_float(pos, company) * par > pos.cash[seat]:
            return 0.0
        return 1000.0 + float(par)

    def _liking_for_share(self, pos: Position, company: i64, source: i64) -> float:
        if not pos.has_floated(company):
            return 2000.0 if pos.president[company] == pos.to_act and source == UNSOLD else 0.0
        if pos.train_total(company) == 0 or pos.last_revenue[company] == 0:
            return 0.0
        return 10.0 * float(pos.last_revenue[company]) / float(share_cost(pos, company, source))
