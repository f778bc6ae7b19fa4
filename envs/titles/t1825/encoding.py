"""The encoding of 1825, version 0."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import Draft, Encoding, Mark, each, flags
from gym18xx.envs.encoding.map_blocks import MapBlocks
from gym18xx.envs.encoding.railway import (
    OPERATOR,
    PRICE,
    ROUND,
    SEAT,
    WEALTH,
    RailwayEncoding,
    place_in_queue,
    train_columns,
)
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.board import EDGES, NOWHERE
from gym18xx.envs.engine.market import PLAIN
from gym18xx.envs.engine.moves import NO_MOVE, detail_of, subject_of
from gym18xx.envs.engine.position import (
    BANK,
    POOL,
    UNSOLD,
    company_of_holder,
    train_holder,
)
from gym18xx.envs.engine.state import NOBODY, Ruleset, State
from gym18xx.envs.engine.steps.tokens import tokens_left
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.titles.t1825.actions import Actions1825
from gym18xx.envs.titles.t1825.holdings import is_released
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

STEPS: Final = [
    *["stock", "forced sale", "consent", "home token", "track", "run", "dividend", "train"],
    "discard",
]


class Encoding1825(RailwayEncoding):
    """Each writer below follows the order of its block's columns."""

    def __init__(self, rules: Ruleset) -> None:
        super().__init__(TITLE, STEPS)
        companies, privates, trains = TITLE.company_names, TITLE.private_names, TITLE.train_names
        self.actions = Actions1825(self)
        self.add_block(
            "game",
            [""],
            [("bank", 5_000), *ROUND[1:]]
            + [("certificate limit", 20), ("cheapest train", 500), ("band", 5), ("dealt", 4)]
            + flags("bank broken, variant wales, variant site_rules, variant deals")
            + train_columns(TITLE, 6)
            + each("bank has", privates),
        )
        self.add_block(
            "turn",
            [""],
            each("step", STEPS)
            + [("passes", 4), ("lays left", 2), ("revenue", 300), ("debt", 100)]
            + [*OPERATOR, ("price", 100), ("own shares", 50)]
            + flags("bought, token placed")
            + each("leased", trains),
        )
        self.seat_block: Final = self.add_block(
            "seats",
            self.seat_names,
            SEAT + WEALTH + each("owns", privates) + each("sold", privates),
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
                for seat in self.seat_names
                for what in ["shares", "director", "sold by"]
            ],
        )
        self.price_block = self.add_block("price", [""], PRICE + each("train", trains))
        self.add_block("lay", [""], each("tile", list(TITLE.board.tile_named)))
        self.halt_block: Final = self.add_block("halt", [""], each("exit", list("012345")))
        marks = self.add_block(
            "marks", list(TITLE.board.hex_named), flags("chosen, first lay, halt")
        )
        self.map: Final = MapBlocks(self, TITLE, self.actions.cities)
        self._chosen_hex: Final = Mark(self, marks, "chosen")
        self._first_lay: Final = Mark(self, marks, "first lay")
        self._halt: Final = Mark(self, marks, "halt")
        self._map_note: Final = self.add_notes()

    def usual_price(self, state: State, move: i64) -> i64:
        return self.rounded(super().usual_price(state, move), CREDIT)

    def rounded(self, price: i64, step: i64) -> i64:
        return (price + step - 1) // step * step

    def seller_places(self) -> list[int]:
        return self.company_block.places("selling a train")

    def extended(self) -> Encoding:
        by_seat = {"companies": ["shares {}", "director {}", "sold by {}"]}
        trades = dict.fromkeys(["start", "buy share", "sell"], range(COMPANIES))
        return self.outlook(["game", "turn", "price"], ["seats"], by_seat, trades, [])

    def observe(self, state: State, seat: i64, draft: Draft, out: Writer) -> None:
        assert isinstance(state, Position1825)
        priced = draft.move if state.offer == NO_MOVE else state.offer
        taken = draft.actions
        first: i64 = taken.items[0] if taken.count else NOWHERE
        self._game(state, out)
        self._turn(state, seat, out)
        self._seats(state, seat, out)
        seller: i64 = NOBODY if priced == NO_MOVE else company_of_holder(detail_of(priced))
        for company in range(COMPANIES):
            is_starting = first == self.actions.first[moves.PAR] + company
            self._company(state, company, is_starting, company == seller, out)
            self._holders(state, company, seat, out)
        if self.write_price(state, state.offer, draft, out) != NO_MOVE:
            out.one_hot(subject_of(priced), TRAINS)
        second: i64 = taken.items[1] if taken.count > 1 else NOWHERE
        out.one_hot(second - self.actions.first_tile, state.board.supply_count)
        self._map(state, first - self.actions.first[moves.LAY_TILE], out)

    def _game(self, pos: Position1825, out: Writer) -> None:
        self.write_round(pos, out)
        out.put(pos.rules.cert_limit)
        out.put(cheapest_price(pos))
        out.put(pos.band)
        out.put(pos.dealt)
        out.flag(pos.bank_broken)
        out.flag(pos.rulebook.wales)
        out.flag(pos.site_rules)
        out.flag(pos.rules.deals)
        self.write_trains(pos, out)
        out.bits(pos.privates_of(BANK), PRIVATES)

    def _turn(self, pos: Position1825, observer: i64, out: Writer) -> None:
        company = pos.operator
        self.write_step(pos, out)
        if company == NOBODY:
            out.put(pos.passes)
            for _ in range(7):
                out.put(0)
        else:
            out.put(0)
            out.put(pos.lays_left)
            out.put(pos.revenue)
            out.put(pos.debt)
            self.write_operator(pos, out)
            out.put(pos.price(company))
            out.put(pos.held(observer, company))
        out.flag(pos.bought)
        out.flag(pos.tokened)
        out.one_hot(pos.leased, TRAINS)

    def _seats(self, pos: Position1825, observer: i64, out: Writer) -> None:
        seat, trading = observer, pos.operator == NOBODY
        for _ in range(pos.players):
            self.write_seat(pos, seat, trading, out)
            self.write_wealth(pos, seat, out)
            out.bits(pos.privates_of(seat), PRIVATES)
            out.bits(pos.sold[seat] >> COMPANIES if trading else 0, PRIVATES)
            seat = pos.left_of(seat)
        out.skip((self.most_seats - pos.players) * self.seat_block.width)

    def _company(
        self, pos: Position1825, company: i64, is_starting: bool, is_selling: bool, out: Writer
    ) -> None:
        rank: i64 = 0
        if pos.has_floated(company):
            for other in range(COMPANIES):
                if pos.has_floated(other) and not pos.rules.operates_before(pos, company, other):
                    rank += 1
        out.flag(is_minor(company))
        out.flag(not pos.is_gone(company))
        out.flag(is_released(pos, company))
        out.flag(pos.is_started(company))
        out.flag(pos.has_floated(company))
        out.flag(pos.in_receivership(company))
        out.flag(pos.zone(company) != PLAIN)
        out.flag(company == pos.operator)
        out.flag(company == pos.just_bought)
        out.flag(is_starting)
        out.flag(is_selling)
        out.flag(company == pos.homeless)
        out.put(pos.par[company])
        out.put(pos.price(company))
        out.put(max(pos.cell[company], 0))
        out.put(rank)
        out.put(place_in_queue(pos, company) if rank else i64(0))
        out.put(pos.treasury(company))
        out.put(pos.last_revenue[company])
        out.put(tokens_left(pos, company))
        out.put(0 if pos.is_gone(company) else pos.held(UNSOLD, company))
        out.put(pos.held(POOL, company))
        self.write_fleet(pos, company, out)
        out.bits(pos.refused[train_holder(company)], TRAINS)

    def _holders(self, pos: Position1825, company: i64, observer: i64, out: Writer) -> None:
        seat = observer
        for _ in range(pos.players):
            out.put(pos.held(seat, company))
            out.flag(pos.president[company] == seat)
            out.flag(pos.operator == NOBODY and has_bit(pos.sold[seat], company))
            seat = pos.left_of(seat)
        out.skip((self.most_seats - pos.players) * 3)

    def _map(self, pos: Position1825, chosen: i64, out: Writer) -> None:
        self._chosen_hex.move(out, chosen if chosen < pos.board.hex_count else NOWHERE)
        self._first_lay.move(out, pos.first_lay)
        if out.has_changed(self._map_note, pos.map_version):
            halt: i64 = NOWHERE
            for hex_ in range(pos.board.hex_count):
                halt = hex_ if pos.laid[hex_] // 6 == HALT_TILE else halt
            self._halt.move(out, halt)
            out.seek(self.halt_block.start)
            out.bits(0 if halt == NOWHERE else pos.layout(halt).stops[0].exits, EDGES)
        self.map.observe(pos, out)


ENCODING: Final = Encoding1825
