"""The parts of version 0 that railway titles share: runs of columns, each with its writer."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.actions import RailwayActions
from gym18xx.envs.encoding.base import Block, Draft, Encoding, each, flags, seat_names
from gym18xx.envs.encoding.railway_outlook import RailwayOutlook
from gym18xx.envs.encoding.structure import NO_COMPANY, Parts
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.board import UNLIMITED
from gym18xx.envs.engine.moves import BUY_TRAIN, NO_MOVE, detail_of, kind_of, price_of, subject_of
from gym18xx.envs.engine.position import DEPOT, DISCARDS, Position, company_of_holder, train_holder
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.title import Title

Columns = list[tuple[str, int]]

ROUND: Final = [("bank", 10_000), ("turn", 10), ("operating round", 3), ("operating rounds", 3)]
SEAT: Final = flags("present, to act, turn, priority")
WEALTH: Final = [("cash", 500), ("worth", 3_000), ("certificates", 20)]
OPERATOR: Final = [("treasury", 500), ("trains", 2)]
PRICE: Final = flags("choosing, spelling, offered") + [
    *[("lowest", 500), ("highest", 500), ("usual", 500), ("place", 1_000)]
]
_SHOWN_OF_UNLIMITED: Final[i64] = 6


def train_columns(title: Title, scale: int) -> Columns:
    trains = title.train_names
    return (
        each("phase", title.phase_names)
        + each("for sale", trains, scale)
        + each("discarded", trains)
    )


def place_in_queue(pos: Position, company: i64) -> i64:
    """Return a company's place among those still to operate, from 1, or 0."""
    for place in range(pos.waiting_count):
        if pos.waiting[place] == company:
            return pos.waiting_count - place
    return 0


class RailwayEncoding(Encoding):
    """Seats are numbered leftward from the observer, who is "+0"."""

    actions: RailwayActions
    price_block: Block

    def __init__(self, title: Title, steps: list[str]) -> None:
        super().__init__(title.id, 0)
        self.title: Final = title
        self.steps: Final = steps
        self.most_seats: Final[i64] = max(title.starting_cash)
        self.seat_names: Final = seat_names(self.most_seats)
        self._step_number: Final = {name: number for number, name in enumerate(steps)}

    def action_of(self, move: i64, depth: i64) -> i64:
        return self.actions.action_of(move, depth)

    def usual_price(self, state: State, move: i64) -> i64:
        """Return face value for a private. For a train, what lets the seller buy a new one."""
        assert isinstance(state, Position)
        if kind_of(move) == BUY_TRAIN:
            return cheapest_price(state) - state.treasury(company_of_holder(detail_of(move)))
        return state.title.privates[subject_of(move)].price

    def rung_price(self, state: State, move: i64, rung: i64) -> i64:
        assert isinstance(state, Position)
        price, step = super().rung_price(state, move, rung), state.rules.price_step(move)
        return price if step == 1 else self.rounded(price, step)

    def rounded(self, price: i64, step: i64) -> i64:
        return price - price % step

    def write_round(self, pos: Position, out: Writer) -> None:
        out.put(pos.rules.bank_cash(pos))
        out.put(pos.turn)
        out.put(pos.operating_round)
        out.put(pos.operating_rounds)

    def write_trains(self, pos: Position, out: Writer) -> None:
        title = pos.title
        out.one_hot(pos.phase_number, len(title.phases))
        for train in range(title.train_count):
            is_unlimited = title.trains[train].count == UNLIMITED
            out.put(_SHOWN_OF_UNLIMITED if is_unlimited else pos.trains(DEPOT, train))
        for train in range(title.train_count):
            out.put(pos.trains(DISCARDS, train))

    def write_step(self, pos: Position, out: Writer) -> None:
        out.one_hot(NOBODY if pos.finished else self._step_number[pos.step.name], len(self.steps))

    def write_seat(self, pos: Position, seat: i64, is_trading: bool, out: Writer) -> None:
        out.flag(True)
        out.flag(seat == pos.to_act and not pos.finished)
        out.flag(seat == pos.seat and is_trading)
        out.flag(seat == pos.priority)

    def write_wealth(self, pos: Position, seat: i64, out: Writer) -> None:
        out.put(pos.cash[seat])
        out.put(pos.score(seat))
        out.put(pos.rules.certificates(pos, seat))

    def write_operator(self, pos: Position, out: Writer) -> None:
        is_operating = pos.operator != NOBODY
        out.put(pos.treasury(pos.operator) if is_operating else i64(0))
        out.put(pos.train_total(pos.operator) if is_operating else i64(0))

    def write_fleet(self, pos: Position, company: i64, out: Writer) -> None:
        for train in range(pos.title.train_count):
            out.put(pos.trains(train_holder(company), train))

    def write_price(self, pos: Position, offer: i64, draft: Draft, out: Writer) -> i64:
        """Begin the price block, and return its move: the offer, or the one being priced.

        With NO_MOVE it has blanked the whole block.
        """
        is_offer = offer != NO_MOVE
        move = offer if is_offer else draft.move
        out.seek(self.price_block.start)
        if move == NO_MOVE:
            out.bits(0, self.price_block.width)
            return move
        out.flag(not is_offer)
        out.flag(draft.place > 0)
        out.flag(is_offer)
        out.put(price_of(move) if is_offer else draft.lowest)
        out.put(price_of(move) if is_offer else draft.highest)
        out.put(self.usual_price(pos, move))
        out.put(draft.place)
        return move

    def write_train_and_seller(self, move: i64, out: Writer) -> None:
        is_train, title = kind_of(move) == BUY_TRAIN, self.title
        out.one_hot(subject_of(move) if is_train else NOBODY, title.train_count)
        out.one_hot(company_of_holder(detail_of(move)) if is_train else NOBODY, title.company_count)

    def seller_places(self) -> list[int]:
        return [self.price_block.places(f"seller {name}")[0] for name in self.title.company_names]

    def outlook(
        self,
        game: list[str],
        seats: list[str],
        by_seat: dict[str, list[str]],
        by_company: dict[str, range],
        site_groups: list[str],
    ) -> Encoding:
        """Return version 1. The companies' columns `by_seat` start with shares and control."""
        shares, control = by_seat["companies"][:2]
        focus = (self.block("companies").places("operating"), self.seller_places())
        sellers = {"buy train": [NO_COMPANY, NO_COMPANY, *range(self.title.company_count)]}
        parts = Parts(game, seats, by_seat, shares, control, focus, by_company, sellers)
        return RailwayOutlook(self, self.title, site_groups, parts)
