"""The encoding of 1825, version 0. Seats are numbered from the observer, who is "+0"."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import Draft, Encoding, Mark, each, flags
from gym18xx.envs.encoding.map_blocks import MapBlocks
from gym18xx.envs.encoding.pen import Pen
from gym18xx.envs.encoding.railway_outlook import RailwayOutlook
from gym18xx.envs.encoding.structure import NO_COMPANY, Parts
from gym18xx.envs.encoding.t1825_actions import Actions1825, stations
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.board import EDGES, NOWHERE
from gym18xx.envs.engine.market import PLAIN
from gym18xx.envs.engine.moves import NO_MOVE, detail_of, price_of, subject_of
from gym18xx.envs.engine.position import (
    BANK,
    DEPOT,
    DISCARDS,
    POOL,
    UNSOLD,
    company_of_shed,
    shed,
)
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.steps.tokens import tokens_left
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.titles.t1825.holdings import certificates, is_released
from gym18xx.envs.titles.t1825.parts import (
    COMPANIES,
    CREDIT,
    HALT_TILE,
    PRIVATES,
    TITLE,
    TRAINS,
    is_minor,
)
from gym18xx.envs.titles.t1825.position import Position1825

MOST_SEATS: Final[i64] = 5
SEAT_NAMES: Final = [f"+{offset}" for offset in range(MOST_SEATS)]
STEPS: Final = [
    "stock",
    "forced sale",
    "consent",
    "home token",
    "track",
    "run",
    "dividend",
    "train",
    "discard",
]
_STEP_NUMBER: Final = {name: number for number, name in enumerate(STEPS)}
_STEP_COUNT: Final[i64] = len(STEPS)


class Encoding1825(Encoding):
    """Each writer below follows the order of its block's columns."""

    def __init__(self) -> None:
        super().__init__("1825", 0)
        companies, privates, trains = TITLE.company_names, TITLE.private_names, TITLE.train_names
        self.actions: Final = Actions1825(self)
        self.add_block(
            "game",
            [""],
            [("bank", 5_000), ("turn", 10), ("operating round", 3), ("operating rounds", 3)]
            + [("certificate limit", 20), ("cheapest train", 500), ("band", 5), ("dealt", 4)]
            + flags("bank broken, variant wales, variant site_rules, variant deals")
            + each("phase", TITLE.phase_names)
            + each("for sale", trains, 6)
            + each("discarded", trains)
            + each("bank has", privates),
        )
        self.add_block(
            "turn",
            [""],
            each("step", STEPS)
            + [("passes", 4), ("lays left", 2), ("revenue", 300), ("debt", 100)]
            + [("treasury", 500), ("trains", 2), ("price", 100), ("own shares", 50)]
            + flags("bought, token placed")
            + each("leased", trains),
        )
        self.seat_block: Final = self.add_block(
            "seats",
            SEAT_NAMES,
            flags("present, to act, turn, priority")
            + [("cash", 500), ("worth", 3_000), ("certificates", 20)]
            + each("owns", privates)
            + each("sold", privates),
        )
        self.company_block: Final = self.add_block(
            "companies",
            companies,
            flags("minor, in play, released, started, formed, receivership, yellow")
            + flags("operating, just bought, starting, selling a train, needs a city")
            + [("par", 100), ("price", 100), ("column", 10), ("rank", 8), ("waiting", 8)]
            + [("treasury", 500), ("revenue", 300), ("tokens", 3), ("unsold", 50), ("pool", 50)]
            + each("train", trains)
            + each("refused", trains)
            + [
                (f"{what} {seat}", 50 if what == "shares" else 1)
                for seat in SEAT_NAMES
                for what in ["shares", "director", "sold by"]
            ],
        )
        self.add_block(
            "price",
            [""],
            flags("choosing, spelling, offered")
            + [("lowest", 500), ("highest", 500), ("usual", 500), ("place", 1_000)]
            + each("train", trains),
        )
        self.add_block("lay", [""], each("tile", list(TITLE.board.tile_named)))
        self.halt_block: Final = self.add_block("halt", [""], each("exit", list("012345")))
        marks = self.add_block(
            "marks", list(TITLE.board.hex_named), flags("chosen, first lay, halt")
        )
        self.map: Final = MapBlocks(self, TITLE, stations())
        self._chosen_hex: Final = Mark(self, marks, "chosen")
        self._first_lay: Final = Mark(self, marks, "first lay")
        self._halt: Final = Mark(self, marks, "halt")
        self._map_note: Final = self.add_notes()

    def action_of(self, move: i64, depth: i64) -> i64:
        return self.actions.action_of(move, depth)

    def usual_price(self, state: State, move: i64) -> i64:
        """Return the price of a train that lets its seller buy a new one."""
        assert isinstance(state, Position1825)
        lacking = cheapest_price(state) - state.treasury(company_of_shed(detail_of(move)))
        return _round_up(lacking)

    def rung_price(self, state: State, move: i64, rung: i64) -> i64:
        return _round_up(super().rung_price(state, move, rung))

    def observe(self, state: State, seat: i64, draft: Draft, pen: Pen) -> None:
        assert isinstance(state, Position1825)
        priced = draft.move if state.offer == NO_MOVE else state.offer
        taken = draft.actions
        first: i64 = taken.items[0] if taken.count else NOWHERE
        self._game(state, pen)
        self._turn(state, seat, pen)
        self._seats(state, seat, pen)
        seller: i64 = NOBODY if priced == NO_MOVE else company_of_shed(detail_of(priced))
        for company in range(COMPANIES):
            is_starting = first == self.actions.first[moves.PAR] + company
            self._company(state, company, is_starting, company == seller, pen)
            self._holders(state, company, seat, pen)
        self._price(state, priced, draft, pen)
        second: i64 = taken.items[1] if taken.count > 1 else NOWHERE
        pen.one_hot(second - self.actions.first_tile, state.board.supply_count)
        self._map(state, first - self.actions.first[moves.LAY_TILE], pen)

    def _game(self, pos: Position1825, pen: Pen) -> None:
        pen.put(pos.bank_cash())
        pen.put(pos.turn)
        pen.put(pos.operating_round)
        pen.put(pos.operating_rounds)
        pen.put(pos.rules.cert_limit)
        pen.put(cheapest_price(pos))
        pen.put(pos.band)
        pen.put(pos.dealt)
        pen.flag(pos.bank_broken)
        pen.flag(pos.rulebook.wales)
        pen.flag(pos.site_rules)
        pen.flag(pos.rules.deals)
        pen.one_hot(pos.phase_number, len(pos.title.phases))
        for holder in range(DEPOT, DISCARDS + 1):
            for train in range(TRAINS):
                pen.put(pos.trains(holder, train))
        pen.bits(pos.privates_of(BANK), PRIVATES)

    def _turn(self, pos: Position1825, observer: i64, pen: Pen) -> None:
        company = pos.operator
        pen.one_hot(NOBODY if pos.finished else _STEP_NUMBER[pos.step.name], _STEP_COUNT)
        if company == NOBODY:
            pen.put(pos.passes)
            for _ in range(7):
                pen.put(0)
        else:
            pen.put(0)
            pen.put(pos.lays_left)
            pen.put(pos.revenue)
            pen.put(pos.debt)
            pen.put(pos.treasury(company))
            pen.put(pos.train_total(company))
            pen.put(pos.price(company))
            pen.put(pos.held(observer, company))
        pen.flag(pos.bought)
        pen.flag(pos.tokened)
        pen.one_hot(pos.leased, TRAINS)

    def _seats(self, pos: Position1825, observer: i64, pen: Pen) -> None:
        seat, trading = observer, pos.operator == NOBODY
        for _ in range(pos.players):
            pen.flag(True)
            pen.flag(seat == pos.to_act and not pos.finished)
            pen.flag(seat == pos.seat and trading)
            pen.flag(seat == pos.priority)
            pen.put(pos.cash[seat])
            pen.put(pos.score(seat))
            pen.put(certificates(pos, seat))
            pen.bits(pos.privates_of(seat), PRIVATES)
            pen.bits(pos.sold[seat] >> COMPANIES if trading else 0, PRIVATES)
            seat = pos.left_of(seat)
        pen.skip((MOST_SEATS - pos.players) * self.seat_block.width)

    def _company(
        self, pos: Position1825, company: i64, is_starting: bool, is_selling: bool, pen: Pen
    ) -> None:
        rank: i64 = 0
        waiting: i64 = 0
        if pos.has_floated(company):
            for other in range(COMPANIES):
                if pos.has_floated(other) and not pos.rules.operates_before(pos, company, other):
                    rank += 1
                if other < pos.waiting_count and pos.waiting[other] == company:
                    waiting = pos.waiting_count - other
        pen.flag(is_minor(company))
        pen.flag(not pos.is_gone(company))
        pen.flag(is_released(pos, company))
        pen.flag(pos.is_started(company))
        pen.flag(pos.has_floated(company))
        pen.flag(pos.in_receivership(company))
        pen.flag(pos.zone(company) != PLAIN)
        pen.flag(company == pos.operator)
        pen.flag(company == pos.just_bought)
        pen.flag(is_starting)
        pen.flag(is_selling)
        pen.flag(company == pos.homeless)
        pen.put(pos.par[company])
        pen.put(pos.price(company))
        pen.put(max(pos.cell[company], 0))
        pen.put(rank)
        pen.put(waiting)
        pen.put(pos.treasury(company))
        pen.put(pos.last_revenue[company])
        pen.put(tokens_left(pos, company))
        pen.put(0 if pos.is_gone(company) else pos.held(UNSOLD, company))
        pen.put(pos.held(POOL, company))
        for train in range(TRAINS):
            pen.put(pos.trains(shed(company), train))
        pen.bits(pos.refused[shed(company)], TRAINS)

    def _holders(self, pos: Position1825, company: i64, observer: i64, pen: Pen) -> None:
        seat = observer
        for _ in range(pos.players):
            pen.put(pos.held(seat, company))
            pen.flag(pos.president[company] == seat)
            pen.flag(pos.operator == NOBODY and has_bit(pos.sold[seat], company))
            seat = pos.left_of(seat)
        pen.skip((MOST_SEATS - pos.players) * 3)

    def _price(self, pos: Position1825, move: i64, draft: Draft, pen: Pen) -> None:
        """Show the train whose price is being chosen, or the offer that awaits an answer."""
        offered = pos.offer != NO_MOVE
        pen.flag(draft.move != NO_MOVE)
        pen.flag(draft.place > 0)
        pen.flag(offered)
        pen.put(price_of(move) if offered else draft.lowest)
        pen.put(price_of(move) if offered else draft.highest)
        pen.put(0 if move == NO_MOVE else self.usual_price(pos, move))
        pen.put(draft.place)
        pen.one_hot(NOBODY if move == NO_MOVE else subject_of(move), TRAINS)

    def _map(self, pos: Position1825, chosen: i64, pen: Pen) -> None:
        self._chosen_hex.move(pen, chosen if chosen < pos.board.hex_count else NOWHERE)
        self._first_lay.move(pen, pos.first_lay)
        if pen.has_changed(self._map_note, pos.map_version):
            halt: i64 = NOWHERE
            for hex_ in range(pos.board.hex_count):
                halt = hex_ if pos.laid[hex_] // 6 == HALT_TILE else halt
            self._halt.move(pen, halt)
            pen.seek(self.halt_block.start)
            pen.bits(0 if halt == NOWHERE else pos.layout(halt).stops[0].exits, EDGES)
        self.map.observe(pos, pen)


def _round_up(price: i64) -> i64:
    return (price + CREDIT - 1) // CREDIT * CREDIT


def version_1() -> Encoding:
    base, companies = Encoding1825(), range(COMPANIES)
    block = base.block("companies")
    parts = Parts(
        game=["game", "turn", "price"],
        seats=["seats"],
        companies={"companies": ["shares {}", "director {}", "sold by {}"]},
        shares="shares {}",
        control="director {}",
        focus=(block.places("operating"), block.places("selling a train")),
        by_company=dict.fromkeys(["start", "buy share", "sell"], companies),
        round_companies={"buy train": [NO_COMPANY, NO_COMPANY, *companies]},
    )
    return RailwayOutlook(base, TITLE, [], parts)


VERSIONS: Final = {0: Encoding1825, 1: version_1}
