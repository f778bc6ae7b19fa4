"""Version 0 of a title with the standard rules."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.actions import Group
from gym18xx.envs.encoding.base import Draft, Encoding, each, flags
from gym18xx.envs.encoding.map_blocks import MapBlocks
from gym18xx.envs.encoding.railway import (
    OPERATOR,
    PRICE,
    ROUND,
    SEAT,
    WEALTH,
    Columns,
    RailwayEncoding,
    place_in_queue,
    train_columns,
)
from gym18xx.envs.encoding.standard_actions import StandardActions
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.moves import NO_MOVE, kind_of, subject_of
from gym18xx.envs.engine.position import (
    ANY_COMPANY,
    BANK,
    CLOSED,
    POOL,
    UNSOLD,
    Position,
    account,
    train_holder,
)
from gym18xx.envs.engine.shares import market_rank
from gym18xx.envs.engine.standard import StandardRules
from gym18xx.envs.engine.state import NOBODY, Ruleset, State
from gym18xx.envs.engine.steps.private_lays import UNUSED
from gym18xx.envs.engine.steps.tokens import tokens_left
from gym18xx.envs.engine.steps.trains import cheapest_price
from gym18xx.envs.engine.tables import bit, has_bit

STEPS: Final = [
    *["bidding", "par", "stock", "forced sale", "consent", "home token", "track", "free token"],
    *["token", "run", "dividend", "train", "discard", "privates"],
]


def seat_at(pos: Position, observer: i64, offset: i64) -> i64:
    seat = observer + offset
    return seat - pos.players if seat >= pos.players else seat


def _has_limits(rules: StandardRules) -> bool:
    """Say whether any rule reads what the block `limits` shows."""
    title = rules.title
    uses = {row.lay.use for row in title.data.privates.values() if row.lay}
    is_plain = title.sells_on_both_sides and not title.one_sale and not title.has_draw
    return not is_plain or rules.stock_turn_varies or not uses <= {"extra", "instead"}


class StandardEncoding(RailwayEncoding):
    """Each writer below follows the order of its block's columns."""

    def __init__(self, rules: Ruleset) -> None:
        assert isinstance(rules, StandardRules)
        title, steps = rules.title, self.step_names()
        later = {step.name for step in rules.operating.interruptions} - set(steps)
        super().__init__(title, steps + sorted(later))
        companies, privates, trains = title.company_names, title.private_names, title.train_names
        seats, powers = self.seat_names, [privates[lay.private] for lay in rules.lays]
        self.powers: Final = powers
        self.variants: Final = self.flagged_variants()
        actions = StandardActions(self, rules, self.own_actions())
        self.actions = actions
        self._first_power: Final = actions.first_power
        self.add_block(
            "game",
            [""],
            ROUND
            + [("certificate limit", 20), ("cheapest train", 500), ("bank broken", 1)]
            + each("variant", self.variants)
            + train_columns(title, 6)
            + each("unsold", privates)
            + each("closed", privates)
            + [("first private's price", 20)]
            + [(f"{power} used", 1) for power in powers],
        )
        self.add_block(
            "turn",
            [""],
            each("step", self.steps)
            + [("steps done", 8), ("passes", 4)]
            + flags("acted, bought, may buy any brown, token placed")
            + [("revenue", 300), ("last sale", 100), *OPERATOR, ("own shares", 50)]
            + self.last_turn_columns(),
        )
        self.seat_block: Final = self.add_block(
            "seats",
            seats,
            SEAT
            + flags("last trader")
            + WEALTH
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
            + each("shares", seats, 50)
            + each("president", seats)
            + each("sold by", seats),
        )
        self.has_limits: Final = _has_limits(rules)
        if self.has_limits:
            self.add_block("limits", [""], flags("sales over, has moved, tile laid, lay declined"))
            self.add_block("company limits", companies, flags("sold now, drawn"))
        self.add_own_blocks()
        self.price_block = self.add_block(
            "price",
            [""],
            PRICE
            + flags("bid")
            + each("private", privates)
            + each("train", trains)
            + each("seller", companies),
        )
        self.lay_block: Final = self.add_block(
            "lay",
            [""],
            each("with", powers)
            + each("hex", list(title.board.hex_named))
            + each("tile", list(title.board.tile_named)),
        )
        self.map: Final = MapBlocks(self, title, actions.cities)
        self._market_note: Final = self.add_notes()
        self._variant_note: Final = self.add_notes()

    # What a title may change.

    def step_names(self) -> list[str]:
        return STEPS

    def flagged_variants(self) -> list[str]:
        return list(self.title.data.variants)

    def own_actions(self) -> list[Group]:
        return []

    def last_turn_columns(self) -> Columns:
        return each("refused", self.title.private_names)

    def end_turn_block(self, pos: Position, out: Writer) -> None:
        out.bits(pos.refused[0], pos.title.private_count)

    def add_own_blocks(self) -> None:
        pass

    def write_own_blocks(self, pos: Position, observer: i64, out: Writer) -> None:
        pass

    def extended(self) -> Encoding:
        return self.extended_with({}, [])

    def extended_with(self, by_seat: dict[str, list[str]], trades: list[str]) -> Encoding:
        """Take a title's own blocks of companies, and its groups of actions that go by company."""
        blocks = {"companies": ["shares {}", "president {}", "sold by {}"], **by_seat}
        game = ["game", "turn", "price"]
        if self.has_limits:
            blocks["company limits"] = []
            game.append("limits")
        companies = range(self.title.company_count)
        groups = dict.fromkeys(["start", "buy share", "sell", *trades], companies)
        return self.outlook(game, ["seats"], blocks, groups, [f"lay with {p}" for p in self.powers])

    # The writers.

    def observe(self, state: State, seat: i64, draft: Draft, out: Writer) -> None:
        assert isinstance(state, Position)
        rules = state.rules
        assert isinstance(rules, StandardRules)
        self._game(state, rules, out)
        self._turn(state, seat, out)
        self._seats(state, rules, seat, out)
        has_moved = out.has_changed(self._market_note, state.arrivals)
        for company in range(state.title.company_count):
            self._company(state, company, has_moved, out)
            self._holders(state, company, seat, out)
        if self.has_limits:
            self._limits(state, out)
        self.write_own_blocks(state, seat, out)
        self._lay(state, draft, out)
        move = self.write_price(state, state.offer, draft, out)
        if move != NO_MOVE:
            is_train = kind_of(move) == moves.BUY_TRAIN
            out.flag(kind_of(move) == moves.BID)
            out.one_hot(NOBODY if is_train else subject_of(move), state.title.private_count)
            self.write_train_and_seller(move, out)
        self.map.observe(state, out)

    def _game(self, pos: Position, rules: StandardRules, out: Writer) -> None:
        self.write_round(pos, out)
        out.put(rules.cert_limit)
        out.put(cheapest_price(pos))
        out.flag(pos.bank_broken)
        if out.has_changed(self._variant_note, 0):
            for name in self.variants:
                out.flag(name in rules.variants)
        else:
            out.skip(len(self.variants))
        self.write_trains(pos, out)
        out.bits(pos.privates_of(BANK), pos.title.private_count)
        out.bits(pos.privates_of(CLOSED), pos.title.private_count)
        out.put(rules.bids.price(pos, 0))
        for lay in rules.lays:
            out.flag(lay.status(pos) != UNUSED)

    def _turn(self, pos: Position, observer: i64, out: Writer) -> None:
        is_operating = pos.operator != NOBODY
        self.write_step(pos, out)
        out.put(pos.stage)
        out.put(i64(0) if is_operating else pos.passes)
        out.flag(pos.acted)
        out.flag(pos.bought)
        out.flag(pos.bought and pos.may_buy_more == ANY_COMPANY)
        out.flag(pos.tokened)
        out.put(pos.revenue)
        out.put(pos.last_sale)
        self.write_operator(pos, out)
        out.put(pos.held(observer, pos.operator) if is_operating else i64(0))
        self.end_turn_block(pos, out)

    def _seats(self, pos: Position, rules: StandardRules, observer: i64, out: Writer) -> None:
        for offset in range(pos.players):
            seat = seat_at(pos, observer, offset)
            self.write_seat(pos, seat, pos.operator == NOBODY, out)
            out.flag(seat == pos.last_trader)
            self.write_wealth(pos, seat, out)
            out.bits(pos.privates_of(seat), pos.title.private_count)
            for private in range(pos.title.private_count):
                out.put(rules.bids.bid(pos, private, seat))
        out.skip((self.most_seats - pos.players) * self.seat_block.width)

    def _company(self, pos: Position, company: i64, has_moved: bool, out: Writer) -> None:
        title, cell = pos.title, pos.cell[company]
        out.flag(cell != NOWHERE)
        out.flag(pos.has_floated(company))
        out.flag(company == pos.operator)
        out.flag(company == pos.homeless)
        out.flag(company == pos.may_buy_more)
        out.flag(has_bit(pos.credited_route, company))
        out.put(pos.par[company])
        if has_moved and cell != NOWHERE:
            out.put(pos.price(company))
            out.put(title.market.row[cell])
            out.put(title.market.column[cell])
            out.put(pos.zone(company))
            out.put(market_rank(pos, company))
        else:
            out.skip(5)
        out.put(place_in_queue(pos, company))
        out.put(pos.treasury(company))
        out.put(pos.last_revenue[company])
        out.put(tokens_left(pos, company))
        out.put(pos.held(UNSOLD, company))
        out.put(pos.held(POOL, company))
        self.write_fleet(pos, company, out)
        out.bits(pos.refused[train_holder(company)], title.train_count)
        out.bits(pos.privates_of(account(company)), title.private_count)

    def _holders(self, pos: Position, company: i64, observer: i64, out: Writer) -> None:
        sellers: i64 = 0
        for offset in range(pos.players):
            seat = seat_at(pos, observer, offset)
            out.put(pos.held(seat, company))
            if has_bit(pos.sold[seat], company) and pos.operator == NOBODY:
                sellers |= bit(offset)
        out.skip(self.most_seats - pos.players)
        president = pos.president[company]
        chair = NOBODY if president == NOBODY else pos.distance(observer, president)
        out.one_hot(chair, self.most_seats)
        out.bits(sellers, self.most_seats)

    def _limits(self, pos: Position, out: Writer) -> None:
        out.flag(pos.sales_over)
        out.flag(pos.has_moved)
        out.flag(pos.tiled)
        out.flag(pos.lay_declined)
        for company in range(pos.title.company_count):
            out.flag(has_bit(pos.sold_now, company))
            out.flag(company == pos.drawn)

    def _lay(self, pos: Position, draft: Draft, out: Writer) -> None:
        power, hex_, tile = NOWHERE, NOWHERE, NOWHERE
        first_hex, first_tile = self.actions.first[moves.LAY_TILE], self.actions.first_tile
        for index in range(draft.actions.count if draft.move == NO_MOVE else i64(0)):
            action = draft.actions.items[index]
            if action >= first_tile:
                tile = action - first_tile
            elif action >= first_hex:
                hex_ = action - first_hex
            else:
                power = action - self._first_power
        out.seek(self.lay_block.start)
        out.one_hot(power, len(self.powers))
        out.one_hot(hex_, pos.board.hex_count)
        out.one_hot(tile, pos.board.supply_count)
