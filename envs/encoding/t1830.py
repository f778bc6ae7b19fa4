"""The encoding of 1830, version 0. Seats are numbered from the observer, who is "+0"."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import Draft, Encoding, each, flags
from gym18xx.envs.encoding.map_blocks import MapBlocks, printed_cities
from gym18xx.envs.encoding.pen import Pen
from gym18xx.envs.encoding.railway_outlook import RailwayOutlook
from gym18xx.envs.encoding.structure import NO_COMPANY, Parts
from gym18xx.envs.encoding.t1830_actions import Actions1830
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.moves import NO_MOVE, detail_of, kind_of, price_of, subject_of
from gym18xx.envs.engine.position import (
    ANY_COMPANY,
    BANK,
    CLOSED,
    DEPOT,
    DISCARDS,
    POOL,
    UNSOLD,
    Position,
    account,
    shed,
)
from gym18xx.envs.engine.shares import certificates, market_rank
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.steps.tokens import tokens_left
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.titles.t1830.bonds import CLASS_NAMES, CLASSES
from gym18xx.envs.titles.t1830.powers import CS_LAY, UNUSED
from gym18xx.envs.titles.t1830.rules import TITLE, Rules1830

MOST_SEATS: Final[i64] = 6
SEAT_NAMES: Final = [f"+{offset}" for offset in range(MOST_SEATS)]
# `optional_6_train` shows in the count of 6-trains for sale.
FLAGGED_VARIANTS: Final = ["bonds", "multiple_brown_from_ipo", "deals"]
STEPS: Final = [
    "bidding",
    "par",
    "stock",
    "forced sale",
    "consent",
    "home token",
    "track",
    "free token",
    "token",
    "run",
    "dividend",
    "interest",
    "redemption",
    "train",
    "discard",
    "privates",
    "new bonds",
]
_STEP_NUMBER: Final = {name: number for number, name in enumerate(STEPS)}
_STEP_COUNT: Final[i64] = len(STEPS)


def _seat_at(pos: Position, observer: i64, offset: i64) -> i64:
    seat = observer + offset
    return seat - pos.players if seat >= pos.players else seat


def _offset_of(pos: Position, observer: i64, seat: i64) -> i64:
    if seat == NOBODY:
        return NOBODY
    return seat - observer if seat >= observer else seat - observer + pos.players


class Encoding1830(Encoding):
    """Each writer below follows the order of its block's columns."""

    def __init__(self) -> None:
        super().__init__("1830", 0)
        companies, privates, trains = TITLE.company_names, TITLE.private_names, TITLE.train_names
        self.actions: Final = Actions1830(self, TITLE)
        self.add_block(
            "game",
            [""],
            [("bank", 10_000), ("turn", 10), ("operating round", 3), ("operating rounds", 3)]
            + [("certificate limit", 20), ("cheapest train", 500), ("bank broken", 1)]
            + each("variant", FLAGGED_VARIANTS)
            + each("phase", TITLE.phase_names)
            + each("for sale", trains, 6)
            + each("discarded", trains)
            + each("unsold", privates)
            + each("closed", privates)
            + [("first private's price", 20)]
            + flags("CS used, DH used"),
        )
        self.add_block(
            "turn",
            [""],
            each("step", STEPS)
            + [("steps done", 8), ("passes", 4)]
            + flags("acted, bought, may buy any brown, token placed")
            + [("revenue", 300), ("last sale", 100), ("treasury", 500), ("trains", 2)]
            + [("own shares", 50), ("interest", 100)]
            + each("refused", privates)
            + each("issued", CLASS_NAMES)
            + each("redeemed", CLASS_NAMES)
            + flags("class unlocked"),
        )
        self.seat_block: Final = self.add_block(
            "seats",
            SEAT_NAMES,
            flags("present, to act, turn, priority, last trader")
            + [("cash", 500), ("worth", 3_000), ("certificates", 20)]
            + each("owns", privates)
            + each("bid", privates, 200),
        )
        self.add_block(
            "companies",
            companies,
            flags("started, floated, operating, needs a city, may buy more, owes a train")
            + [("par", 100), ("price", 100), ("row", 10), ("column", 10), ("zone", 3)]
            + [("rank", 8), ("waiting", 8), ("treasury", 500), ("revenue", 300), ("tokens", 3)]
            + [("unsold", 50), ("pool", 50)]
            + each("train", trains)
            + each("refused", trains)
            + each("owns", privates)
            + each("shares", SEAT_NAMES, 50)
            + each("president", SEAT_NAMES)
            + each("sold by", SEAT_NAMES),
        )
        self.bond_block: Final = self.add_block(
            "bonds",
            companies,
            each("outstanding", CLASS_NAMES)
            + each("sold by", SEAT_NAMES)
            + [(f"{bond} held by {seat}", 1) for seat in SEAT_NAMES for bond in CLASS_NAMES],
        )
        self.price_block: Final = self.add_block(
            "price",
            [""],
            flags("choosing, spelling, offered")
            + [("lowest", 500), ("highest", 500), ("usual", 500), ("place", 1_000)]
            + flags("bid")
            + each("private", privates)
            + each("train", trains)
            + each("seller", companies),
        )
        self.lay_block: Final = self.add_block(
            "lay",
            [""],
            flags("with CS, with DH")
            + each("hex", [hex_.name for hex_ in TITLE.board.hexes])
            + each("tile", list(TITLE.board.tile_named)),
        )
        self.map: Final = MapBlocks(self, TITLE, printed_cities(TITLE.board))
        self._market_note: Final = self.add_notes()

    def action_of(self, move: i64, depth: i64) -> i64:
        return self.actions.action_of(move, depth)

    def usual_price(self, state: State, move: i64) -> i64:
        """Return face value for a private. For a train, what lets the seller buy a new one."""
        assert isinstance(state, Position)
        if kind_of(move) == moves.BUY_TRAIN:
            return cheapest_price(state) - state.cash[account(detail_of(move) - shed(0))]
        return state.title.privates[subject_of(move)].price

    def observe(self, state: State, seat: i64, draft: Draft, pen: Pen) -> None:
        assert isinstance(state, Position)
        rules = state.rules
        assert isinstance(rules, Rules1830)
        self._game(state, rules, pen)
        self._turn(state, rules, seat, pen)
        self._seats(state, rules, seat, pen)
        has_moved = pen.has_changed(self._market_note, state.arrivals)
        for company in range(state.title.company_count):
            self._company(state, company, has_moved, pen)
            self._holders(state, company, seat, pen)
        self._bonds(state, rules, seat, pen)
        self._lay(state, draft, pen)
        self._price(state, draft, pen)
        self.map.observe(state, pen)

    def _game(self, pos: Position, rules: Rules1830, pen: Pen) -> None:
        title = pos.title
        pen.put(pos.cash[BANK])
        pen.put(pos.turn)
        pen.put(pos.operating_round)
        pen.put(pos.operating_rounds)
        pen.put(rules.cert_limit)
        pen.put(cheapest_price(pos))
        pen.flag(pos.bank_broken)
        pen.flag(rules.bonds is not None)
        pen.flag(rules.multiple_from_unsold)
        pen.flag(rules.deals)
        pen.one_hot(pos.phase_number, len(title.phases))
        for train in range(title.train_count):
            pen.put(min(pos.trains(DEPOT, train), 6))
        for train in range(title.train_count):
            pen.put(pos.trains(DISCARDS, train))
        self._privates_of(pos, BANK, pen)
        self._privates_of(pos, CLOSED, pen)
        pen.put(rules.bids.price(pos, 0))
        pen.flag(rules.cs_lay.status(pos) != UNUSED)
        pen.flag(rules.dh_lay.status(pos) != UNUSED)

    def _privates_of(self, pos: Position, owner: i64, pen: Pen) -> None:
        pen.bits(pos.privates_of(owner), pos.title.private_count)

    def _turn(self, pos: Position, rules: Rules1830, observer: i64, pen: Pen) -> None:
        company, bonds = pos.operator, rules.bonds
        operating = company != NOBODY
        pen.one_hot(NOBODY if pos.finished else _STEP_NUMBER[pos.step.name], _STEP_COUNT)
        pen.put(pos.stage)
        pen.put(0 if operating else pos.passes)
        pen.flag(pos.acted)
        pen.flag(pos.bought)
        pen.flag(pos.bought and pos.may_buy_more == ANY_COMPANY)
        pen.flag(pos.tokened)
        pen.put(pos.revenue)
        pen.put(pos.last_sale)
        pen.put(pos.treasury(company) if operating else 0)
        pen.put(pos.train_total(company) if operating else 0)
        pen.put(pos.held(observer, company) if operating else 0)
        if bonds is None or not operating:
            pen.put(0)
            pen.bits(pos.refused[0], pos.title.private_count)
            pen.bits(0, CLASSES)
            pen.bits(0, CLASSES)
            pen.flag(False)
        else:
            pen.put(bonds.interest_on(bonds.outstanding(pos, company)))
            pen.bits(pos.refused[0], pos.title.private_count)
            pen.bits(bonds.issued_this_turn(pos), CLASSES)
            pen.bits(bonds.redeemed_this_turn(pos), CLASSES)
            pen.flag(bonds.unlocked_this_turn(pos))

    def _seats(self, pos: Position, rules: Rules1830, observer: i64, pen: Pen) -> None:
        for offset in range(pos.players):
            seat = _seat_at(pos, observer, offset)
            pen.flag(True)
            pen.flag(seat == pos.to_act and not pos.finished)
            pen.flag(seat == pos.seat and pos.operator == NOBODY)
            pen.flag(seat == pos.priority)
            pen.flag(seat == pos.last_trader)
            pen.put(pos.cash[seat])
            pen.put(pos.score(seat))
            pen.put(certificates(pos, seat))
            self._privates_of(pos, seat, pen)
            for private in range(pos.title.private_count):
                pen.put(rules.bids.bid(pos, private, seat))
        pen.skip((MOST_SEATS - pos.players) * self.seat_block.width)

    def _company(self, pos: Position, company: i64, has_moved: bool, pen: Pen) -> None:
        title, cell = pos.title, pos.cell[company]
        waiting: i64 = 0
        for place in range(pos.waiting_count):
            if pos.waiting[place] == company:
                waiting = pos.waiting_count - place
        pen.flag(cell != NOWHERE)
        pen.flag(pos.has_floated(company))
        pen.flag(company == pos.operator)
        pen.flag(company == pos.homeless)
        pen.flag(company == pos.may_buy_more)
        pen.flag(has_bit(pos.credited_route, company))
        pen.put(pos.par[company])
        if has_moved and cell != NOWHERE:
            pen.put(pos.price(company))
            pen.put(title.market.row[cell])
            pen.put(title.market.column[cell])
            pen.put(pos.zone(company))
            pen.put(market_rank(pos, company))
        else:
            pen.skip(5)
        pen.put(waiting)
        pen.put(pos.treasury(company))
        pen.put(pos.last_revenue[company])
        pen.put(tokens_left(pos, company))
        pen.put(pos.held(UNSOLD, company))
        pen.put(pos.held(POOL, company))
        for train in range(title.train_count):
            pen.put(pos.trains(shed(company), train))
        pen.bits(pos.refused[shed(company)], title.train_count)
        self._privates_of(pos, account(company), pen)

    def _holders(self, pos: Position, company: i64, observer: i64, pen: Pen) -> None:
        sellers: i64 = 0
        for offset in range(pos.players):
            seat = _seat_at(pos, observer, offset)
            pen.put(pos.held(seat, company))
            if has_bit(pos.sold[seat], company) and pos.operator == NOBODY:
                sellers |= bit(offset)
        pen.skip(MOST_SEATS - pos.players)
        pen.one_hot(_offset_of(pos, observer, pos.president[company]), MOST_SEATS)
        pen.bits(sellers, MOST_SEATS)

    def _bonds(self, pos: Position, rules: Rules1830, observer: i64, pen: Pen) -> None:
        bonds = rules.bonds
        for company in range(pos.title.company_count):
            outstanding = i64(0) if bonds is None else bonds.outstanding(pos, company)
            if bonds is None or outstanding == 0:
                pen.bits(0, self.bond_block.width)
                continue
            pen.bits(outstanding, CLASSES)
            for offset in range(pos.players):
                sold = bonds.has_sold(pos, _seat_at(pos, observer, offset), company)
                pen.flag(sold and pos.operator == NOBODY)
            pen.skip(MOST_SEATS - pos.players)
            for offset in range(pos.players):
                for bond in range(CLASSES):
                    pen.put(bonds.held(pos, _seat_at(pos, observer, offset), company, bond))
            pen.skip((MOST_SEATS - pos.players) * CLASSES)

    def _price(self, pos: Position, draft: Draft, pen: Pen) -> None:
        """Show the move whose price is being chosen, or the offer that awaits an answer."""
        pen.seek(self.price_block.start)
        offered = pos.offer != NO_MOVE
        move = pos.offer if offered else draft.move
        if move == NO_MOVE:
            pen.bits(0, self.price_block.width)
            return
        is_train = kind_of(move) == moves.BUY_TRAIN
        pen.flag(not offered)
        pen.flag(draft.place > 0)
        pen.flag(offered)
        pen.put(price_of(move) if offered else draft.lowest)
        pen.put(price_of(move) if offered else draft.highest)
        pen.put(self.usual_price(pos, move))
        pen.put(draft.place)
        pen.flag(kind_of(move) == moves.BID)
        pen.one_hot(NOBODY if is_train else subject_of(move), pos.title.private_count)
        pen.one_hot(subject_of(move) if is_train else NOBODY, pos.title.train_count)
        pen.one_hot(detail_of(move) - shed(0) if is_train else NOBODY, pos.title.company_count)

    def _lay(self, pos: Position, draft: Draft, pen: Pen) -> None:
        pen.seek(self.lay_block.start)
        taken = draft.actions
        laying = taken.count > 0 and draft.move == NO_MOVE
        first: i64 = taken.items[0] if laying else NOWHERE
        second: i64 = taken.items[1] if laying and taken.count > 1 else NOWHERE
        # The actions for CS, DH and the hexes lie side by side.
        pen.one_hot(first - self.actions.first[CS_LAY], 2 + pos.board.hex_count)
        pen.one_hot(second - self.actions.first_tile, pos.board.supply_count)


def version_1() -> Encoding:
    base, companies = Encoding1830(), range(TITLE.company_count)
    sellers = [base.price_block.places(f"seller {name}")[0] for name in TITLE.company_names]
    parts = Parts(
        game=["game", "turn", "price"],
        seats=["seats"],
        companies={
            "companies": ["shares {}", "president {}", "sold by {}"],
            "bonds": ["sold by {}"] + [f"{name} held by {{}}" for name in CLASS_NAMES],
        },
        shares="shares {}",
        control="president {}",
        focus=(base.block("companies").places("operating"), sellers),
        by_company=dict.fromkeys(
            ["start", "buy share", "sell", "buy bond", "sell bond"], companies
        ),
        round_companies={"buy train": [NO_COMPANY, NO_COMPANY, *companies]},
    )
    return RailwayOutlook(base, TITLE, ["lay with CS", "lay with DH"], parts)


VERSIONS: Final = {0: Encoding1830, 1: version_1}
