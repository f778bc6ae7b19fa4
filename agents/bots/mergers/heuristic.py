"""The agent `heuristic`: it tries each move on a copy of the table, and keeps the best."""

from typing import Final

from mypy_extensions import i64

from gym18xx.agents.bots.mergers.appraiser import Appraiser
from gym18xx.agents.bots.mergers.bidding import NO_BID, Forecast
from gym18xx.agents.bots.mergers.weights import CLOSING, CONTEST, FLOATING, Weights
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.moves import BID, PASS, at_price, detail_of, kind_of, make, subject_of
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.tables import count_bits
from gym18xx.envs.titles.mergers.actions import CAPITALISE, DEVELOP, EXPAND, MERGE, OFFER_SHARE
from gym18xx.envs.titles.mergers.auction import ACTION, AFTER_MERGER, Auction
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.merging import company_reached, merge_by_connection
from gym18xx.envs.titles.mergers.railways import Railways
from gym18xx.envs.titles.mergers.state import TURN, MergerState


class Heuristic(Bot):
    def __init__(self, weights: Weights, seed: int) -> None:
        super().__init__(seed)
        self.weights: Final = weights

    def decide(self, state: State) -> i64:
        assert isinstance(state, MergerState)
        legal, weights = state.legal(), self.weights
        if legal.count == 1:
            return legal.items[0]
        appraiser = Appraiser(weights, weights.stages[_stage_of(state)], state.players)
        if state.auction is not None:
            bid = Forecast(appraiser, state.rail, state.auction).bid(state.to_act, self._whim())
            return make(PASS) if bid == NO_BID else at_price(make(BID, state.auction.company), bid)
        best, best_lead = legal.items[0], 0.0
        for index in range(legal.count):
            lead = _lead_after(appraiser, state, legal.items[index]) + self._whim()
            if index == 0 or lead > best_lead:
                best, best_lead = legal.items[index], lead
        return best

    def _whim(self) -> float:
        return self.weights.noise * self.dice.noise()


def _stage_of(state: MergerState) -> i64:
    rail = state.rail
    if state.in_set_up():
        return 0
    if rail.is_quiet():
        return min(rail.dividends_paid + 1, FLOATING - 1)
    if rail.unfloated_count():
        return FLOATING
    return CONTEST if count_bits(rail.operating) > TITLE.last_companies else CLOSING


def _lead_after(appraiser: Appraiser, state: MergerState, move: i64) -> float:
    seat, kind, subject = state.to_act, kind_of(move), subject_of(move)
    on_turn = state.step == TURN
    if kind == CAPITALISE or kind == OFFER_SHARE:
        seller = seat if kind == OFFER_SHARE else NOBODY
        auction = Auction(state.players, ACTION if on_turn else AFTER_MERGER, subject, seat, seller)
        lead = appraiser.lead(Forecast(appraiser, state.rail, auction).likely_result(), seat)
        return lead + appraiser.stage.capitalise if on_turn else lead
    if kind == MERGE:
        return _lead_after_merger(appraiser, state.rail, seat, subject, detail_of(move))
    rail = state.rail.copy()
    if kind == DEVELOP:
        rail.develop(subject)
        rail.months[seat] += TITLE.develop_months
    elif kind == EXPAND:
        rail.build(subject, detail_of(move), TITLE.link_cost if on_turn else 0)
        rail.months[seat] += TITLE.expand_months if on_turn else 0
        reached = company_reached(rail, subject, detail_of(move))
        if reached != NOBODY:
            return appraiser.stage.initiative + max(
                _lead_after_merger(appraiser, rail, seat, subject, reached),
                _lead_after_merger(appraiser, rail, seat, reached, subject),
            )
    return appraiser.lead(rail, seat)


def _lead_after_merger(
    appraiser: Appraiser, rail: Railways, seat: i64, acquirer: i64, acquired: i64
) -> float:
    after = rail.copy()
    merge_by_connection(after, acquirer, acquired)
    return appraiser.lead(after, seat)
