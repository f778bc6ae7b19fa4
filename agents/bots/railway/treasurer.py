"""The heuristic as a president, with the company's money: dividends, trains, privates and bonds."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.railway.earnings import fleet_of, floats, one
from gym18xx.agents.bots.railway.forecast import (
    INTEREST_AND_TRAINS,
    ONLY_WHAT_IS_FORCED,
    TRAINS,
    Forecast,
)
from gym18xx.agents.bots.railway.holdings import cash_within_reach
from gym18xx.agents.bots.railway.picker import Picker, after
from gym18xx.envs.engine.bot import Dice
from gym18xx.envs.engine.moves import (
    ACCEPT,
    BANKRUPT,
    BUY_PRIVATE,
    BUY_TRAIN,
    DIVIDEND,
    NO_MOVE,
    PASS,
    PAY,
    REFUSE,
    TRADE_IN,
    WITHHOLD,
    at_price,
    detail_of,
    kind_of,
    make,
    price_of,
    subject_of,
    top_price_of,
)
from gym18xx.envs.engine.position import DISCARDS, Position, company_of_holder
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.trains import cheapest_price, has_room, must_buy_train
from gym18xx.envs.titles.t1830.bonds import ISSUE, REDEEM


def _faces_bankruptcy(pos: Position) -> bool:
    if pos.step.name != "train" or not must_buy_train(pos):
        return False
    means = pos.treasury(pos.operator) + cash_within_reach(pos, pos.to_act, NOBODY)
    for hook in pos.rules.hooks:
        means += hook.assets(pos, pos.to_act)
    return means < cheapest_price(pos)


class Treasurer:
    """It tries each choice on a copy, and asks the forecast what comes of it."""

    def __init__(self, weights: dict[str, Any], forecast: Forecast, dice: Dice) -> None:
        self.withhold_margins: Final = floats([0, *weights["withhold_margins"]])
        self.train_margins: Final = floats(weights["train_margins"])
        self.security: Final = float(weights["security"])
        self.shuffle_margin: Final = float(weights["shuffle_margin"])
        self.issue_margin: Final = float(weights["issue_margin"])
        self.saving_margin: Final = float(weights["saving_margin"])
        self.stripping_margin: Final = float(weights["stripping_margin"])
        self.redeem_margin: Final = float(weights["redeem_margin"])
        self.private_margin: Final = float(weights["private_margin"])
        self.deal_margin: Final = float(weights["deal_margin"])
        self.doubt: Final = float(weights["doubt"])
        self.forecast: Final = forecast
        self.dice: Final = dice

    def dividend(self, pos: Position) -> i64:
        pay, withhold = make(DIVIDEND, PAY), make(DIVIDEND, WITHHOLD)
        can_buy = has_room(pos, pos.operator) and pos.treasury(pos.operator) >= cheapest_price(pos)
        if pos.phase_number == 0 or can_buy:
            return pay
        self.forecast.frame(pos)
        paid = self.forecast.worth(after(pos, pay), INTEREST_AND_TRAINS)
        kept = self.forecast.worth(after(pos, withhold), INTEREST_AND_TRAINS)
        return withhold if kept - paid > self.withhold_margins[pos.phase_number] else pay

    def answer(self, pos: Position) -> i64:
        # A rival chooses the offer, and so finds the forecast's errors. Only a full price will do.
        item = subject_of(pos.offer)
        is_train = kind_of(pos.offer) == BUY_TRAIN
        full = pos.title.trains[item].price if is_train else 2 * pos.title.privates[item].price
        if price_of(pos.offer) < full:
            return make(REFUSE)
        self.forecast.frame(pos)
        gain = self.forecast.worth(after(pos, make(ACCEPT)), TRAINS) - self.forecast.worth(
            pos, TRAINS
        )
        return make(ACCEPT if gain > self.deal_margin else REFUSE)

    def borrow_for_interest(self, pos: Position) -> i64:
        return self._best_of_kind(pos, ISSUE, INTEREST_AND_TRAINS, self.issue_margin)

    def redeem(self, pos: Position) -> i64:
        move = self._best_of_kind(pos, REDEEM, TRAINS, self.redeem_margin)
        return make(PASS) if move == NO_MOVE else move

    def _best_of_kind(self, pos: Position, kind: i64, to_come: i64, margin: float) -> i64:
        self.forecast.frame(pos)
        legal, best = pos.legal(), Picker()
        for index in range(legal.count):
            if kind_of(legal.items[index]) == kind:
                best.offer(
                    legal.items[index], self.forecast.worth(after(pos, legal.items[index]), to_come)
                )
        if best.move == NO_MOVE or best.score < self.forecast.worth(pos, to_come) + margin:
            return NO_MOVE
        return best.move

    def spend(self, pos: Position) -> i64:
        """Return the first move of the best plan, or NO_MOVE to do only what is forced."""
        legal, best = pos.legal(), Picker()
        # Having begun to sell for the bank's train, it goes through with that.
        if pos.last_sale and pos.train_total(pos.operator) == 0 and not legal.has(make(BANKRUPT)):
            return NO_MOVE
        self.forecast.frame(pos)
        for index in range(legal.count):
            move = legal.items[index]
            if pos.needs_consent(move):
                continue
            kind = kind_of(move)
            if kind == BUY_TRAIN and detail_of(move) > DISCARDS:
                self._try(pos, at_price(move, price_of(move)), best)
                top = min(top_price_of(move), max(pos.treasury(pos.operator), price_of(move)))
                if top > price_of(move) + 20:
                    self._try(pos, at_price(move, top), best)
            elif kind == BUY_TRAIN or kind == TRADE_IN or kind == BUY_PRIVATE or kind == ISSUE:
                self._try(pos, at_price(move, top_price_of(move)), best)
        if best.move == NO_MOVE or _faces_bankruptcy(pos):
            return best.move
        return NO_MOVE if best.score < self.forecast.worth(pos, ONLY_WHAT_IS_FORCED) else best.move

    def _try(self, pos: Position, move: i64, best: Picker) -> None:
        """Judge a move alone, and with a purchase that it makes possible or worth while."""
        trial = after(pos, move)
        margin = self._margin(pos, move) + self.doubt * self.dice.noise()
        if kind_of(move) == BUY_TRAIN and detail_of(move) > DISCARDS:
            is_last = trial.train_total(company_of_holder(detail_of(move))) == 0
            margin += self.stripping_margin if is_last else 0.0
        is_idle = kind_of(move) == ISSUE and pos.train_total(pos.operator) > 0
        alone = self.forecast.worth(trial, ONLY_WHAT_IS_FORCED) - margin
        best.offer(move, alone - (self.saving_margin if is_idle else 0.0))
        if kind_of(move) == BUY_PRIVATE:
            return
        legal = trial.legal()
        for index in range(legal.count):
            then = legal.items[index]
            if self._follows(pos, move, then) and not trial.needs_consent(then):
                later = after(trial, at_price(then, top_price_of(then)))
                worth = self.forecast.worth(later, ONLY_WHAT_IS_FORCED)
                best.offer(move, worth - margin - self._margin(trial, then))

    def _follows(self, pos: Position, move: i64, then: i64) -> bool:
        kind = kind_of(then)
        if kind == BUY_PRIVATE:
            return kind_of(move) == ISSUE and top_price_of(then) > pos.treasury(pos.operator)
        if kind == TRADE_IN or (kind == BUY_TRAIN and detail_of(then) <= DISCARDS):
            return kind_of(move) != ISSUE or price_of(then) > pos.treasury(pos.operator)
        return False

    def _margin(self, pos: Position, move: i64) -> float:
        if kind_of(move) == ISSUE:
            return self.issue_margin
        if kind_of(move) == BUY_PRIVATE:
            return self.private_margin
        if kind_of(move) == BUY_TRAIN and detail_of(move) > DISCARDS:
            return self.shuffle_margin
        train, permanent = subject_of(move), pos.title.first_permanent
        is_first = train >= permanent and fleet_of(pos, pos.operator) < one(permanent)
        return self.train_margins[train] - (self.security if is_first else 0.0)
