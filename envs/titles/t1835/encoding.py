"""The encoding of 1835, version 0."""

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
    train_columns,
)
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.moves import NO_MOVE, detail_of, kind_of, price_of, subject_of
from gym18xx.envs.engine.position import CLOSED, DISCARDS, POOL, SEATS, train_holder
from gym18xx.envs.engine.shares import market_rank
from gym18xx.envs.engine.state import NOBODY, Ruleset, State
from gym18xx.envs.engine.steps.tokens import tokens_left
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.titles.t1835 import kinds
from gym18xx.envs.titles.t1835.actions import Actions1835
from gym18xx.envs.titles.t1835.auctions import Indianapolis, free_places
from gym18xx.envs.titles.t1835.building import lays_left
from gym18xx.envs.titles.t1835.certificates import next_size, unsold_percent
from gym18xx.envs.titles.t1835.parts import (
    COMPANIES,
    DATA,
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
from gym18xx.envs.titles.t1835.sealed import is_sealed

VARIANTS: Final[list[str]] = [name for name in DATA.variants if name not in DATA.forms]
STEPS: Final = [
    *["place", "position", "packet", "auction", "sealed bid", "free share"],
    *["stock", "forced sale", "swap", "exchange", "float", "home token", "track", "token"],
    *["run", "dividend", "train", "emergency", "consent", "discard"],
]


class Encoding1835(RailwayEncoding):
    """Each writer below follows the order of its block's columns, and skips what is always 0."""

    def __init__(self, rules: Ruleset) -> None:
        super().__init__(TITLE, STEPS)
        privates, trains, board = TITLE.private_names, TITLE.train_names, TITLE.board
        self.actions = Actions1835(self)
        self.add_block("variants", [""], flags(", ".join(VARIANTS)))
        self.game: Final = self.add_block(
            "game",
            [""],
            ROUND
            + [("cheapest train", 500), ("PR reserved", 50), ("bank broken", 1)]
            + train_columns(TITLE, 4)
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
            + [("revenue", 300), *OPERATOR, ("own shares", 50)]
            + each("wanted", trains)
            + flags("wanted from the discards"),
        )
        self.seats: Final = self.add_block(
            "seats",
            self.seat_names,
            SEAT
            + [("bankrupt", 1), *WEALTH, ("certificate limit", 20), ("PR docked", 50)]
            + each("owns", privates),
        )
        self.companies: Final = self.add_block(
            "companies",
            TITLE.company_names,
            flags("floated, operating")
            + [("waiting", 8), ("treasury", 500), ("revenue", 300), ("train limit", 4)]
            + each("train", trains)
            + each("president", self.seat_names)
            + flags("major, operated, on sale, swapping, president's in pool")
            + [("par", 100), ("price", 100), ("sale price", 100), ("row", 6), ("column", 10)]
            + [("rank", 8), ("tokens", 3), ("debt", 500), ("unsold", 50), ("next percent", 10)]
            + [("pool", 50), ("odd in pool", 1)]
            + [
                column
                for seat in self.seat_names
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
            self.seat_names,
            [("seat", 6), ("position", 7), ("turns had", 6), ("credits", 3)]
            + flags("passed, owes a pass, leads, dropped out"),
        )
        self.price_block = self.add_block(
            "price",
            [""],
            PRICE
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
        self.map: Final = MapBlocks(self, TITLE, self.actions.cities)
        self._chosen_hex: Final = Mark(self, self.lay_hex, "chosen")
        self._first_lay: Final = Mark(self, self.lay_hex, "first lay")
        self._setting_note: Final = self.add_notes()
        self._opening_note: Final = self.add_notes()
        self._market_note: Final = self.add_notes()

    def usual_price(self, state: State, move: i64) -> i64:
        assert isinstance(state, Position1835)
        if kind_of(move) == moves.BUY_TRAIN:
            return super().usual_price(state, move)
        is_place = kind_of(move) == kinds.BID_FOR_PLACE
        return price_of(move) if is_place else state.parts.items[subject_of(move)].price

    def extended(self) -> Encoding:
        return self.outlook(
            ["variants", "game", "turn", "opening", "packet", "price", "draft"],
            ["seats", "bidders"],
            {"companies": ["shares {}", "president {}", "odd {}", "sold by {}"]},
            dict.fromkeys(["buy share", "sell", "nationalise"], range(FIRST_MAJOR, COMPANIES)),
            ["lay with a private", "token with a private"],
        )

    def observe(self, state: State, seat: i64, draft: Draft, out: Writer) -> None:
        assert isinstance(state, Position1835)
        if out.has_changed(self._setting_note, 0):
            shown = [flag for name in state.rules.variants for flag in DATA.forms.get(name, [name])]
            for name in VARIANTS:
                out.flag(name in shown)
        self._game(state, out)
        self._turn(state, seat, out)
        self._seats(state, seat, out)
        self._companies(state, seat, out)
        # A half-made sealed bid is its maker's secret.
        hidden = seat != state.to_act and is_sealed(state)
        self._half_made(state, _NO_DRAFT if hidden else draft, out)
        self._price(state, _NO_DRAFT if hidden else draft, out)
        out.seek(self.opening.start)
        has_changed = out.has_changed(self._opening_note, state.items_left)
        if state.items_left:
            self._opening(state, seat, out)
        elif has_changed:
            out.bits(0, self.bidders.end - self.opening.start)
        self.map.observe(state, out)

    def _game(self, pos: Position1835, out: Writer) -> None:
        title = pos.title
        out.seek(self.game.start)
        self.write_round(pos, out)
        out.put(cheapest_price(pos))
        out.put(pos.reserved)
        out.flag(pos.bank_broken)
        self.write_trains(pos, out)
        out.bits(pos.privates_of(CLOSED), title.private_count)
        out.bits(pos.tile_powers_used, title.private_count)
        out.bits(pos.token_powers_used, title.private_count)

    def _turn(self, pos: Position1835, observer: i64, out: Writer) -> None:
        company, wanted = pos.operator, pos.wanted
        operating = company != NOBODY
        self.write_step(pos, out)
        out.put(pos.stage)
        out.put(0 if pos.operating_round else pos.passes)
        out.put(lays_left(pos) if operating else 0)
        out.put(pos.lap_left)
        out.flag(pos.bought)
        out.flag(pos.tokened)
        out.flag(operating and pos.opened)
        out.flag(pos.pledge == FROM_TREASURY)
        out.flag(pos.pledge == WITH_HELP)
        out.flag(pos.call == MAY_FORM)
        out.flag(pos.call == MUST_FORM)
        out.flag(pos.call == LAP_DUE)
        out.flag(pos.forming)
        out.flag(pos.lap_acted)
        out.put(pos.revenue)
        self.write_operator(pos, out)
        out.put(pos.held(observer, company) if operating else 0)
        out.one_hot(NOBODY if wanted == NO_MOVE else subject_of(wanted), pos.title.train_count)
        out.flag(wanted != NO_MOVE and detail_of(wanted) == DISCARDS)

    def _seats(self, pos: Position1835, seat: i64, out: Writer) -> None:
        for _ in range(pos.players):
            self.write_seat(pos, seat, pos.operating_round == 0, out)
            out.flag(pos.is_out(seat))
            self.write_wealth(pos, seat, out)
            out.put(pos.rules.certificate_limit(pos, seat))
            out.put(pos.docked[seat])
            out.bits(pos.privates_of(seat), pos.title.private_count)
            seat = pos.left_of(seat)

    def _companies(self, pos: Position1835, observer: i64, out: Writer) -> None:
        block, trains = self.companies, pos.title.train_count
        queue: i64 = 0  # four bits a company: its place among those still to operate
        for place in range(pos.waiting_count):
            queue |= pos.waiting_count - place << pos.waiting[place] * 4
        has_moved = out.has_changed(self._market_note, pos.arrivals)
        for company in range(COMPANIES):
            president = pos.president[company]
            out.seek(block.start + company * block.width)
            out.flag(pos.has_floated(company))
            out.flag(company == pos.operator)
            out.put(queue >> company * 4 & 15)
            out.put(pos.treasury(company))
            out.put(pos.last_revenue[company])
            out.put(pos.phase.limits[company])
            self.write_fleet(pos, company, out)
            out.one_hot(NOBODY if president == NOBODY else pos.distance(observer, president), SEATS)
            if company >= FIRST_MAJOR:
                self._major(pos, company, observer, has_moved, out)
            if pos.rules.deals:
                out.seek(block.start + (company + 1) * block.width - trains)
                out.bits(pos.refused[train_holder(company)], trains)

    def _major(
        self, pos: Position1835, major: i64, seat: i64, has_moved: bool, out: Writer
    ) -> None:
        market, cell, size = pos.title.market, pos.cell[major], next_size(pos, major)
        selling = size != NOBODY and pos.items_left == 0
        out.flag(True)
        out.flag(has_bit(pos.operated, major))
        out.flag(selling and pos.rulebook.release.is_on_sale(pos, major))
        out.flag(has_bit(pos.swapping, major))
        out.flag(pos.presidency[major] == POOL)
        out.put(pos.par[major])
        out.put(pos.quote(major))
        out.put(pos.sale_price[major])
        if has_moved and cell != NOWHERE:
            out.put(market.row[cell])
            out.put(market.column[cell])
            out.put(market_rank(pos, major))
        else:
            out.skip(3)
        out.put(tokens_left(pos, major))
        out.put(pos.debt[major])
        out.put(unsold_percent(pos, major))
        out.put(0 if size == NOBODY else percent_of(major, size))
        out.put(pos.held(POOL, major))
        out.put(pos.count(POOL, major, ODD))
        for _ in range(pos.players):
            out.put(pos.held(seat, major))
            out.put(pos.count(seat, major, ODD))
            out.flag(has_bit(pos.sold[seat], major))
            seat = pos.left_of(seat)

    def _opening(self, pos: Position1835, seat: i64, out: Writer) -> None:
        for_places = isinstance(pos.round, Indianapolis)
        turns = max(pos.turns_begun - 1, 0)
        out.flag(True)
        out.flag(pos.idle)
        out.flag(pos.was_idle)
        out.flag(is_sealed(pos))
        out.put(turns // pos.players)
        out.put(turns % pos.players)
        out.put(pos.kitty)
        out.put(pos.high_bid)
        out.put(pos.sealed_bid(pos.lot, seat))
        out.bits(free_places(pos), SEATS)
        out.one_hot(pos.lot if for_places else NOBODY, SEATS)
        available = pos.rulebook.packet.available(pos)
        for item in range(ITEMS):
            out.put(pos.unsold[item])
            out.flag(has_bit(available, item))
            out.flag(item == pos.lot and not for_places)
            out.put(pos.parts.items[item].price)
            out.put(pos.rulebook.packet.least_bid(pos, item))
            out.put(pos.paid[item])
            # While the places are bid for, the first rows have the seat's own bid for each.
            out.put(pos.sealed_bid(item, seat) if for_places else pos.winning_bid[item])
        for _ in range(pos.players):
            out.put(seat)
            out.put(pos.places[seat] + 1)
            out.put(pos.turns_had[seat])
            out.put(pos.credits[seat])
            out.flag(has_bit(pos.passed, seat))
            out.flag(has_bit(pos.owes_pass, seat))
            out.flag(seat == pos.leader)
            out.flag(has_bit(pos.dropped, seat))
            seat = pos.left_of(seat)

    def _price(self, pos: Position1835, draft: Draft, out: Writer) -> None:
        """Show the move whose price is being chosen, or a deal that is offered or agreed."""
        move = self.write_price(pos, pos.agreed if pos.offer == NO_MOVE else pos.offer, draft, out)
        if move != NO_MOVE:
            is_train = kind_of(move) == moves.BUY_TRAIN
            is_place = kind_of(move) == kinds.BID_FOR_PLACE
            out.one_hot(NOBODY if is_train or is_place else subject_of(move), ITEMS)
            out.one_hot(subject_of(move) if is_place else NOBODY, SEATS)
            self.write_train_and_seller(move, out)

    def _half_made(self, pos: Position1835, draft: Draft, out: Writer) -> None:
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
        out.seek(self.draft_block.start)
        out.bits(marks, self.draft_block.width)
        self._chosen_hex.move(out, hex_)
        self._first_lay.move(out, pos.first_lay)
        out.seek(self.lay_hex.end)
        out.one_hot(tile, pos.board.supply_count)


_NO_DRAFT: Final = Draft()
ENCODING: Final = Encoding1835
