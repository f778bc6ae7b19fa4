"""The encoding of 1835, version 0. Seats are numbered leftward from the observer, who is "+0"."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import Draft, Encoding, Mark, each, flags
from gym18xx.envs.encoding.map_blocks import MapBlocks, printed_cities
from gym18xx.envs.encoding.pen import Pen
from gym18xx.envs.encoding.railway_outlook import RailwayOutlook
from gym18xx.envs.encoding.structure import NO_COMPANY, Parts
from gym18xx.envs.encoding.t1835_actions import Actions1835
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.moves import NO_MOVE, detail_of, kind_of, price_of, subject_of
from gym18xx.envs.engine.position import BANK, CLOSED, DEPOT, DISCARDS, POOL, SEATS, account, shed
from gym18xx.envs.engine.shares import market_rank
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.steps.tokens import tokens_left
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.titles.t1835 import kinds
from gym18xx.envs.titles.t1835.auctions import Indianapolis, free_places
from gym18xx.envs.titles.t1835.building import lays_left
from gym18xx.envs.titles.t1835.certificates import (
    certificate_count,
    certificate_limit,
    next_size,
    unsold_percent,
)
from gym18xx.envs.titles.t1835.parts import (
    COMPANIES,
    FIRST_MAJOR,
    ITEM_NAMES,
    ITEMS,
    ODD,
    TITLE,
    percent_of,
)
from gym18xx.envs.titles.t1835.position import (
    FROM_TREASURY,
    LAP_DUE,
    MAY_FORM,
    MUST_FORM,
    WITH_HELP,
    Position1835,
)
from gym18xx.envs.titles.t1835.sealed import Westerman
from gym18xx.envs.titles.t1835.variants import VARIANTS

SEAT_NAMES: Final = [f"+{offset}" for offset in range(SEATS)]
STEPS: Final = [
    *["place", "position", "packet", "auction", "sealed bid", "free share"],
    *["stock", "forced sale", "swap", "exchange", "float", "home token", "track", "token"],
    *["run", "dividend", "train", "emergency", "consent", "discard"],
]
_STEP_NUMBER: Final = {name: number for number, name in enumerate(STEPS)}
_STEP_COUNT: Final[i64] = len(STEPS)


class Encoding1835(Encoding):
    """Each writer below follows the order of its block's columns, and skips what is always 0."""

    def __init__(self) -> None:
        super().__init__("1835", 0)
        privates, trains, board = TITLE.private_names, TITLE.train_names, TITLE.board
        self.actions: Final = Actions1835(self)
        self.add_block("variants", [""], flags(", ".join(VARIANTS)))
        self.game: Final = self.add_block(
            "game",
            [""],
            [("bank", 10_000), ("turn", 10), ("operating round", 3), ("operating rounds", 3)]
            + [("cheapest train", 500), ("PR reserved", 50), ("bank broken", 1)]
            + each("phase", TITLE.phase_names)
            + each("for sale", trains, 4)
            + each("discarded", trains)
            + each("closed", privates)
            + each("tile used", privates)
            + each("token used", privates),
        )
        self.add_block(
            "turn",
            [""],
            each("step", STEPS)
            + [("steps done", 5), ("passes", 4), ("lays left", 2), ("lap turns left", 4)]
            + flags("bought, token placed, privates paid, pledge from treasury, pledge with help")
            + flags("PR may form, PR must form, lap due, PR forming, exchanged in this lap turn")
            + [("revenue", 300), ("treasury", 500), ("trains", 2), ("own shares", 50)]
            + each("wanted", trains)
            + flags("wanted from the discards"),
        )
        self.seats: Final = self.add_block(
            "seats",
            SEAT_NAMES,
            flags("present, to act, turn, priority, bankrupt")
            + [("cash", 500), ("worth", 3_000), ("certificates", 20), ("certificate limit", 20)]
            + [("PR docked", 50)]
            + each("owns", privates),
        )
        self.companies: Final = self.add_block(
            "companies",
            TITLE.company_names,
            flags("floated, operating")
            + [("waiting", 8), ("treasury", 500), ("revenue", 300), ("train limit", 4)]
            + each("train", trains)
            + each("president", SEAT_NAMES)
            + flags("major, operated, on sale, swapping, president's in pool")
            + [("par", 100), ("price", 100), ("sale price", 100), ("row", 6), ("column", 10)]
            + [("rank", 8), ("tokens", 3), ("debt", 500), ("unsold", 50), ("next percent", 10)]
            + [("pool", 50), ("odd in pool", 1)]
            + [
                column
                for seat in SEAT_NAMES
                for column in [(f"shares {seat}", 50), (f"odd {seat}", 1), (f"sold by {seat}", 1)]
            ]
            + each("refused", trains),
        )
        self.opening: Final = self.add_block(
            "opening",
            [""],
            flags("on, idle, must buy, sealed")
            + [("lap", 4), ("place in lap", 6), ("kitty", 10), ("high bid", 200), ("own bid", 200)]
            + each("free position", [str(place + 1) for place in range(SEATS)])
            + each("lot position", [str(place + 1) for place in range(SEATS)]),
        )
        self.add_block(
            "packet",
            ITEM_NAMES,
            flags("left, available, lot")
            + [("price", 200), ("least bid", 200), ("paid", 200), ("winning bid", 200)],
        )
        self.bidders: Final = self.add_block(
            "bidders",
            SEAT_NAMES,
            [("seat", 6), ("position", 7), ("turns had", 6), ("credits", 3)]
            + flags("passed, owes a pass, leads, dropped out"),
        )
        self.price_block: Final = self.add_block(
            "price",
            [""],
            flags("choosing, spelling, offered")
            + [("lowest", 500), ("highest", 500), ("usual", 500), ("place", 1_000)]
            + each("item", ITEM_NAMES)
            + each("position", [str(place + 1) for place in range(SEATS)])
            + each("train", trains)
            + each("seller", TITLE.company_names),
        )
        majors = TITLE.company_names[FIRST_MAJOR:]
        self.draft_block: Final = self.add_block(
            "draft",
            [""],
            flags("private's tile, private's token")
            + each(
                "nationalise", [f"{major} {size}" for major in majors for size in ["10%", "odd"]]
            ),
        )
        hexes = [hex_.name for hex_ in board.hexes]
        self.lay_hex: Final = self.add_block("lay hex", hexes, flags("chosen, first lay"))
        self.add_block("lay tile", list(board.tile_named), flags("chosen"))
        self.map: Final = MapBlocks(self, TITLE, printed_cities(board))
        self._chosen_hex: Final = Mark(self, self.lay_hex, "chosen")
        self._first_lay: Final = Mark(self, self.lay_hex, "first lay")
        self._setting_note: Final = self.add_notes()
        self._opening_note: Final = self.add_notes()
        self._market_note: Final = self.add_notes()

    def action_of(self, move: i64, depth: i64) -> i64:
        return self.actions.action_of(move, depth)

    def usual_price(self, state: State, move: i64) -> i64:
        """Return an item's printed price. For a train, what lets the seller buy a new one."""
        assert isinstance(state, Position1835)
        if kind_of(move) == moves.BUY_TRAIN:
            return cheapest_price(state) - state.cash[account(detail_of(move) - shed(0))]
        if kind_of(move) == kinds.BID_FOR_PLACE:
            return price_of(move)
        return state.parts.items[subject_of(move)].price

    def rung_price(self, state: State, move: i64, rung: i64) -> i64:
        assert isinstance(state, Position1835)
        price = super().rung_price(state, move, rung)
        return price - price % state.rules.price_step(move)

    def observe(self, state: State, seat: i64, draft: Draft, pen: Pen) -> None:
        assert isinstance(state, Position1835)
        if pen.has_changed(self._setting_note, 0):
            for name in VARIANTS:
                pen.flag(name in state.rules.variants)
        self._game(state, pen)
        self._turn(state, seat, pen)
        self._seats(state, seat, pen)
        self._companies(state, seat, pen)
        # A half-made sealed bid is its maker's secret.
        hidden = seat != state.to_act and isinstance(state.round, Westerman)
        self._half_made(state, _NO_DRAFT if hidden else draft, pen)
        self._price(state, _NO_DRAFT if hidden else draft, pen)
        pen.seek(self.opening.start)
        has_changed = pen.has_changed(self._opening_note, state.items_left)
        if state.items_left:
            self._opening(state, seat, pen)
        elif has_changed:
            pen.bits(0, self.bidders.end - self.opening.start)
        self.map.observe(state, pen)

    def _game(self, pos: Position1835, pen: Pen) -> None:
        title = pos.title
        pen.seek(self.game.start)
        pen.put(pos.cash[BANK])
        pen.put(pos.turn)
        pen.put(pos.operating_round)
        pen.put(pos.operating_rounds)
        pen.put(cheapest_price(pos))
        pen.put(pos.reserved)
        pen.flag(pos.bank_broken)
        pen.one_hot(pos.phase_number, len(title.phases))
        for holder in range(DEPOT, DISCARDS + 1):
            for train in range(title.train_count):
                pen.put(pos.trains(holder, train))
        pen.bits(pos.privates_of(CLOSED), title.private_count)
        pen.bits(pos.tile_powers_used, title.private_count)
        pen.bits(pos.token_powers_used, title.private_count)

    def _turn(self, pos: Position1835, observer: i64, pen: Pen) -> None:
        company, wanted = pos.operator, pos.wanted
        operating = company != NOBODY
        pen.one_hot(NOBODY if pos.finished else _STEP_NUMBER[pos.step.name], _STEP_COUNT)
        pen.put(pos.stage)
        pen.put(0 if pos.operating_round else pos.passes)
        pen.put(lays_left(pos) if operating else 0)
        pen.put(pos.lap_left)
        pen.flag(pos.bought)
        pen.flag(pos.tokened)
        pen.flag(operating and pos.opened)
        pen.flag(pos.pledge == FROM_TREASURY)
        pen.flag(pos.pledge == WITH_HELP)
        pen.flag(pos.call == MAY_FORM)
        pen.flag(pos.call == MUST_FORM)
        pen.flag(pos.call == LAP_DUE)
        pen.flag(pos.forming)
        pen.flag(pos.lap_acted)
        pen.put(pos.revenue)
        pen.put(pos.treasury(company) if operating else 0)
        pen.put(pos.train_total(company) if operating else 0)
        pen.put(pos.held(observer, company) if operating else 0)
        pen.one_hot(NOBODY if wanted == NO_MOVE else subject_of(wanted), pos.title.train_count)
        pen.flag(wanted != NO_MOVE and detail_of(wanted) == DISCARDS)

    def _seats(self, pos: Position1835, seat: i64, pen: Pen) -> None:
        for _ in range(pos.players):
            pen.flag(True)
            pen.flag(seat == pos.to_act and not pos.finished)
            pen.flag(seat == pos.seat and pos.operating_round == 0)
            pen.flag(seat == pos.priority)
            pen.flag(pos.is_out(seat))
            pen.put(pos.cash[seat])
            pen.put(pos.score(seat))
            pen.put(certificate_count(pos, seat))
            pen.put(certificate_limit(pos, seat))
            pen.put(pos.docked[seat])
            pen.bits(pos.privates_of(seat), pos.title.private_count)
            seat = pos.left_of(seat)

    def _companies(self, pos: Position1835, observer: i64, pen: Pen) -> None:
        block, trains = self.companies, pos.title.train_count
        queue: i64 = 0  # four bits a company: its place among those still to operate
        for place in range(pos.waiting_count):
            queue |= pos.waiting_count - place << pos.waiting[place] * 4
        has_moved = pen.has_changed(self._market_note, pos.arrivals)
        for company in range(COMPANIES):
            president = pos.president[company]
            pen.seek(block.start + company * block.width)
            pen.flag(pos.has_floated(company))
            pen.flag(company == pos.operator)
            pen.put(queue >> company * 4 & 15)
            pen.put(pos.treasury(company))
            pen.put(pos.last_revenue[company])
            pen.put(pos.phase.limits[company])
            for train in range(trains):
                pen.put(pos.trains(shed(company), train))
            pen.one_hot(NOBODY if president == NOBODY else pos.distance(observer, president), SEATS)
            if company >= FIRST_MAJOR:
                self._major(pos, company, observer, has_moved, pen)
            if pos.rules.deals:
                pen.seek(block.start + (company + 1) * block.width - trains)
                pen.bits(pos.refused[shed(company)], trains)

    def _major(self, pos: Position1835, major: i64, seat: i64, has_moved: bool, pen: Pen) -> None:
        market, cell, size = pos.title.market, pos.cell[major], next_size(pos, major)
        selling = size != NOBODY and pos.items_left == 0
        pen.flag(True)
        pen.flag(has_bit(pos.operated, major))
        pen.flag(selling and pos.rulebook.release.is_on_sale(pos, major))
        pen.flag(has_bit(pos.swapping, major))
        pen.flag(pos.chair[major] == POOL)
        pen.put(pos.par[major])
        pen.put(pos.quote(major))
        pen.put(pos.sale_price[major])
        if has_moved and cell != NOWHERE:
            pen.put(market.row[cell])
            pen.put(market.column[cell])
            pen.put(market_rank(pos, major))
        else:
            pen.skip(3)
        pen.put(tokens_left(pos, major))
        pen.put(pos.debt[major])
        pen.put(unsold_percent(pos, major))
        pen.put(0 if size == NOBODY else percent_of(major, size))
        pen.put(pos.held(POOL, major))
        pen.put(pos.count(POOL, major, ODD))
        for _ in range(pos.players):
            pen.put(pos.held(seat, major))
            pen.put(pos.count(seat, major, ODD))
            pen.flag(has_bit(pos.sold[seat], major))
            seat = pos.left_of(seat)

    def _opening(self, pos: Position1835, seat: i64, pen: Pen) -> None:
        for_places = isinstance(pos.round, Indianapolis)
        turns = max(pos.turns_begun - 1, 0)
        pen.flag(True)
        pen.flag(pos.idle)
        pen.flag(pos.was_idle)
        pen.flag(isinstance(pos.round, Westerman))
        pen.put(turns // pos.players)
        pen.put(turns % pos.players)
        pen.put(pos.kitty)
        pen.put(pos.high_bid)
        pen.put(pos.sealed[seat])
        pen.bits(free_places(pos), SEATS)
        pen.one_hot(pos.lot if for_places else NOBODY, SEATS)
        available = pos.rulebook.packet.available(pos)
        for item in range(ITEMS):
            pen.put(pos.unsold[item])
            pen.flag(has_bit(available, item))
            pen.flag(item == pos.lot and not for_places)
            pen.put(pos.parts.items[item].price)
            pen.put(pos.parts.items[item].least_bid)
            pen.put(pos.paid[item])
            pen.put(pos.winning_bid[item])
        for _ in range(pos.players):
            pen.put(seat)
            pen.put(pos.places[seat] + 1)
            pen.put(pos.turns_had[seat])
            pen.put(pos.credits[seat])
            pen.flag(has_bit(pos.passed, seat))
            pen.flag(has_bit(pos.owes_pass, seat))
            pen.flag(seat == pos.leader)
            pen.flag(has_bit(pos.dropped, seat))
            seat = pos.left_of(seat)

    def _price(self, pos: Position1835, draft: Draft, pen: Pen) -> None:
        """Show the move whose price is being chosen, or a deal that is offered or agreed."""
        deal = pos.agreed if pos.offer == NO_MOVE else pos.offer
        offered = deal != NO_MOVE
        move = deal if offered else draft.move
        pen.seek(self.price_block.start)
        if move == NO_MOVE:
            pen.bits(0, self.price_block.width)
            return
        is_train, is_place = kind_of(move) == moves.BUY_TRAIN, kind_of(move) == kinds.BID_FOR_PLACE
        pen.flag(not offered)
        pen.flag(draft.place > 0)
        pen.flag(offered)
        pen.put(price_of(move) if offered else draft.lowest)
        pen.put(price_of(move) if offered else draft.highest)
        pen.put(self.usual_price(pos, move))
        pen.put(draft.place)
        pen.one_hot(NOBODY if is_train or is_place else subject_of(move), ITEMS)
        pen.one_hot(subject_of(move) if is_place else NOBODY, SEATS)
        pen.one_hot(subject_of(move) if is_train else NOBODY, pos.title.train_count)
        pen.one_hot(detail_of(move) - shed(0) if is_train else NOBODY, COMPANIES)

    def _half_made(self, pos: Position1835, draft: Draft, pen: Pen) -> None:
        first = self.actions.first
        marks: i64 = 0
        hex_: i64 = NOWHERE
        tile: i64 = NOWHERE
        for index in range(draft.actions.count):
            action = draft.actions.items[index]
            if first[kinds.POWER_LAY] <= action <= first[kinds.POWER_TOKEN]:
                marks |= bit(action - first[kinds.POWER_LAY])
            elif first[kinds.NATIONALISE] <= action < first[kinds.SWAP]:
                marks |= bit(2 + action - first[kinds.NATIONALISE])
            elif first[moves.LAY_TILE] <= action < first[moves.PLACE_TOKEN]:
                hex_ = action - first[moves.LAY_TILE]
            elif self.actions.first_tile <= action < self.actions.first_rotation:
                tile = action - self.actions.first_tile
        pen.seek(self.draft_block.start)
        pen.bits(marks, self.draft_block.width)
        self._chosen_hex.move(pen, hex_)
        self._first_lay.move(pen, pos.first_lay)
        pen.seek(self.lay_hex.end)
        pen.one_hot(tile, pos.board.supply_count)


_NO_DRAFT: Final = Draft()


def version_1() -> Encoding:
    base, companies = Encoding1835(), range(TITLE.company_count)
    sellers = [base.block("price").places(f"seller {name}")[0] for name in TITLE.company_names]
    parts = Parts(
        game=["variants", "game", "turn", "opening", "packet", "price", "draft"],
        seats=["seats", "bidders"],
        companies={"companies": ["shares {}", "president {}", "odd {}", "sold by {}"]},
        shares="shares {}",
        control="president {}",
        focus=(base.block("companies").places("operating"), sellers),
        by_company=dict.fromkeys(["buy share", "sell", "nationalise"], companies[FIRST_MAJOR:]),
        round_companies={"buy train": [NO_COMPANY, NO_COMPANY, *companies]},
    )
    return RailwayOutlook(base, TITLE, ["lay with a private", "token with a private"], parts)


VERSIONS: Final = {0: Encoding1835, 1: version_1}
