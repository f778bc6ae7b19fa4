"""The agent `dumper-v1`: the heuristic, but it strips a company's trains and then hands it on."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.agents.bots.frozen import without_corrections
from gym18xx.agents.bots.railway.heuristic import Heuristic
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.engine.moves import (
    BUY_TRAIN,
    NO_MOVE,
    SELL_SHARES,
    at_price,
    detail_of,
    kind_of,
    price_of,
    subject_of,
)
from gym18xx.envs.engine.position import DISCARDS, POOL, Position, company_of_holder
from gym18xx.envs.engine.shares import largest_other_holding
from gym18xx.envs.engine.state import State
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.title import SHARE, Title

EAGERNESS: Final = 250  # off the heuristic's margins for starting a company: stripping takes two
LEAST_DEBT: Final[i64] = 100  # of a forced purchase that is worth handing on


def _can_hand_on(pos: Position, company: i64) -> bool:
    seat = pos.president[company]
    rival = largest_other_holding(pos, seat, company)
    sold = pos.held(seat, company) - rival + SHARE
    return (
        rival >= pos.rules.president_percent(pos, company)
        and pos.held(POOL, company) + sold <= pos.title.pool_limit
    )


def _is_ripe(pos: Position, company: i64) -> bool:
    is_poor = pos.treasury(company) + LEAST_DEBT <= cheapest_price(pos)
    return is_poor and pos.tokens_used[company] > 0 and _can_hand_on(pos, company)


def _has_run_before_the_stock_round(pos: Position, company: i64) -> bool:
    for place in range(pos.waiting_count):
        if pos.waiting[place] == company:
            return False
    return pos.operating_round == pos.operating_rounds


def _foul(pos: Position) -> i64:
    """Return a purchase that strips a sister, the largest sale that dumps, or NO_MOVE."""
    legal, best = pos.legal(), NO_MOVE
    for index in range(legal.count):
        move = legal.items[index]
        if kind_of(move) == BUY_TRAIN and detail_of(move) > DISCARDS:
            sister = company_of_holder(detail_of(move))
            is_due = not pos.needs_consent(move) and _has_run_before_the_stock_round(pos, sister)
            if is_due and not pos.bank_broken and _is_ripe(pos, sister):
                best = at_price(move, price_of(move))
        elif kind_of(move) == SELL_SHARES and pos.step.name == "stock":
            company, seat = subject_of(move), pos.to_act
            is_bare = pos.president[company] == seat and pos.train_total(company) == 0
            left = pos.held(seat, company) - detail_of(move)
            is_dump = left < largest_other_holding(pos, seat, company)
            if is_bare and is_dump and _is_ripe(pos, company):
                best = move if best == NO_MOVE or detail_of(move) > detail_of(best) else best
    return best


class Dumper(Bot):
    def __init__(self, title: Title, weights: dict[str, Any], seed: int) -> None:
        super().__init__(seed)
        margins = [margin - EAGERNESS for margin in weights["investor"]["start_margins"]]
        eager = weights | {"investor": weights["investor"] | {"start_margins": margins}}
        self._heuristic: Final = Heuristic(title, eager, seed)
        self.dice = self._heuristic.dice

    def decide(self, state: State) -> i64:
        state = without_corrections(state)
        assert isinstance(state, Position)
        move = _foul(state)
        return self._heuristic.decide(state) if move == NO_MOVE else move
