"""A position of a game with hexes and a stock market, kept in a few flat tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import CITY, NOWHERE, OFFBOARD, Layout, Stop
from gym18xx.envs.engine.key import KeyWriter
from gym18xx.envs.engine.market import BROWN_ZONE, PLAIN
from gym18xx.envs.engine.moves import END_GAME, NO_MOVE, MoveList, kind_of
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.tables import clear, count_bits, filled, has_bit
from gym18xx.envs.engine.title import Phase

if TYPE_CHECKING:
    from gym18xx.envs.engine.reach import Reach
    from gym18xx.envs.engine.rules import Round, Rules, Step

# Accounts: seats come first, then the bank, then the companies. They also own privates.
SEATS: Final = 7
BANK: Final[i64] = SEATS
CLOSED: Final = -1  # the owner of a closed private

# Holders of shares: the seats, and these two.
POOL: Final[i64] = SEATS
UNSOLD: Final = SEATS + 1
_HOLDERS: Final = SEATS + 2

# Holders of trains: these two, then the companies.
DEPOT: Final = 0
DISCARDS: Final = 1

# What may follow a stock turn's purchase in the brown zone, when it is not one company's shares.
ANY_COMPANY: Final = -1
NO_COMPANY: Final[i64] = -2


def account(company: i64) -> i64:
    return BANK + 1 + company


def company_of_account(owner: i64) -> i64:
    return owner - BANK - 1


def train_holder(company: i64) -> i64:
    return DISCARDS + 1 + company


def company_of_holder(holder: i64) -> i64:
    return holder - DISCARDS - 1


def is_player(owner: i64) -> bool:
    return 0 <= owner < SEATS


class Position(State):
    def __init__(self, rules: Rules, old: Position | None = None) -> None:
        """Set up the opening position, or copy `old`. Each field stands here once for both.

        A field that a rule reads also belongs in `write_key`.
        """
        super().__init__(rules.players)
        title = rules.title
        board = title.board
        companies = title.company_count
        self.rules: Final = rules
        self.title: Final = title
        self.board: Final = board

        # Money and shares.
        self.cash: Final[vec[i64]] = old.cash[:] if old else filled(account(companies))
        self.bank_broken: bool = old.bank_broken if old else False
        self.bankrupt: i64 = old.bankrupt if old else NOBODY
        self.private_owner: Final[vec[i64]] = (
            old.private_owner[:] if old else filled(title.private_count, BANK)
        )
        self.holdings: Final[vec[i64]] = old.holdings[:] if old else filled(companies * _HOLDERS)
        self.president: Final[vec[i64]] = old.president[:] if old else filled(companies, NOBODY)
        self.par: Final[vec[i64]] = old.par[:] if old else filled(companies)
        self.cell: Final[vec[i64]] = old.cell[:] if old else filled(companies, NOWHERE)
        self.arrival: Final[vec[i64]] = (
            old.arrival[:] if old else filled(companies)
        )  # lower lies on top
        self.arrivals: i64 = old.arrivals if old else 0
        self.floated: i64 = old.floated if old else 0
        self.drawn: i64 = old.drawn if old else NOBODY  # the company that a private brings by lot

        # Trains and the map.
        self.phase: Phase = old.phase if old else title.phases[0]
        self.phase_number: i64 = old.phase_number if old else 0
        self.fleet: Final[vec[i64]] = (
            old.fleet[:] if old else filled(train_holder(companies) * title.train_count)
        )
        self.laid: Final[vec[i64]] = old.laid[:] if old else board.printed[:]  # by hex: its layout
        self.supply: Final[vec[i64]] = old.supply[:] if old else filled(board.supply_count)
        self.tokens: Final[vec[i64]] = (
            old.tokens[:] if old else filled(len(board.stop_hex))
        )  # company bits
        self.tokens_used: Final[vec[i64]] = old.tokens_used[:] if old else filled(companies)
        self.home_stop: Final[vec[i64]] = old.home_stop[:] if old else filled(companies)
        self.credited_route: i64 = old.credited_route if old else 0  # see `_lift_home_token`
        self.map_version: i64 = old.map_version if old else 0  # rises with each tile and token

        # The round.
        self.round: Round = old.round if old else rules.opening
        self.step: Step = old.step if old else rules.opening.steps[0]
        self.stage: i64 = old.stage if old else 0  # how many steps of this turn are over
        self.turn: i64 = old.turn if old else 1
        self.priority: i64 = old.priority if old else 0
        self.seating: i64 = old.seating if old else 0  # four bits a seat: who is on its left
        self.offer: i64 = old.offer if old else NO_MOVE  # a deal that awaits consent
        self.refused: Final[vec[i64]] = (
            old.refused[:] if old else filled(train_holder(companies))
        )  # see Deal

        # A player's turn.
        self.seat: i64 = old.seat if old else 0
        self.passes: i64 = old.passes if old else 0
        self.last_trader: i64 = old.last_trader if old else NOBODY
        self.acted: bool = old.acted if old else False
        self.bought: bool = old.bought if old else False
        self.sales_over: bool = old.sales_over if old else False
        self.sold_now: i64 = old.sold_now if old else 0  # company bits, in this step
        self.may_buy_more: i64 = old.may_buy_more if old else ANY_COMPANY
        self.sold: Final[vec[i64]] = (
            old.sold[:] if old else filled(SEATS)
        )  # company bits, this round

        # A company's turn.
        self.operating_round: i64 = old.operating_round if old else 0
        self.operating_rounds: i64 = old.operating_rounds if old else 0
        self.waiting: Final[vec[i64]] = (
            old.waiting[:] if old else filled(companies)
        )  # the next is last
        self.waiting_count: i64 = old.waiting_count if old else 0
        self.operator: i64 = old.operator if old else NOBODY
        self.homeless: i64 = old.homeless if old else NOBODY  # its home token awaits a city
        self.has_moved: bool = old.has_moved if old else False  # in its track step
        self.tiled: bool = old.tiled if old else False
        self.lay_declined: bool = old.lay_declined if old else False  # by a private
        self.tokened: bool = old.tokened if old else False
        self.last_revenue: Final[vec[i64]] = old.last_revenue[:] if old else filled(companies)
        self.revenue: i64 = old.revenue if old else 0
        self.last_sale: i64 = old.last_sale if old else 0  # price of the latest emergency sale

        # State that a title or a variant keeps, at the places that `Rules.reserve` gave it.
        self.notes: Final[vec[i64]] = old.notes[:] if old else filled(rules.reserved)

        # Caches.
        self.reach: Reach | None = None
        self.entries: Reach | None = None
        self.run_keys: Final[vec[i64]] = old.run_keys[:] if old else filled(companies, -1)
        self.run_revenues: Final[vec[i64]] = old.run_revenues[:] if old else filled(companies)

        if old:
            self.to_act = old.to_act
            self.finished = old.finished
            self.end_reason = old.end_reason
        else:
            self._set_up()

    def _set_up(self) -> None:
        title = self.title
        self.reseat(list(range(self.players)))
        self.cash[BANK] = title.bank
        for seat in range(self.players):
            self.pay(BANK, seat, title.starting_cash[self.players])
        for company in range(title.company_count):
            self.holdings[company * _HOLDERS + UNSOLD] = 100
            self.home_stop[company] = title.companies[company].home_stop
        for train in range(title.train_count):
            self.add_trains(DEPOT, train, title.trains[train].count)
        for tile in range(self.board.supply_count):
            self.supply[tile] = self.board.tiles[tile].count

    # The game interface.

    def copy(self) -> Position:
        return Position(self.rules, self)

    def list_moves(self, out: MoveList) -> None:
        for choice in self.step.choices:
            choice.offer(self, out)

    def why_not(self, move: i64) -> str | None:
        return self.rules.why_not(self, move)

    def carry_out(self, move: i64) -> None:
        choice = self.step.choice_for(move)
        if choice is None:
            assert kind_of(move) == END_GAME
            self.finish("stopped")
        else:
            choice.play(self, move)
            self.rules.advance(self)

    def needs_consent(self, move: i64) -> bool:
        choice = self.step.choice_for(move)
        return choice is not None and choice.consent_of(self, move) != NOBODY

    def added_by_correction(self, move: i64) -> bool:
        return self.step.added_by_correction(self, move)

    def asks_by_correction(self) -> bool:
        return not self.finished and self.step.asks_by_correction(self)

    def is_opening(self) -> bool:
        return self.rules.is_opening(self)

    def is_closing(self) -> bool:
        return self.bank_broken

    def score(self, seat: i64) -> i64:
        return self.rules.net_worth(self, seat)

    def snapshot(self) -> dict[str, Any]:
        return self.rules.snapshot(self)

    def whereabouts(self) -> str:
        if self.finished:
            return "the end of the game"
        return f"{self.round.describe(self)}, {self.step.name}"

    # The key.

    def write_key(self, key: KeyWriter) -> None:
        key.table(self.cash)
        key.table(self.private_owner)
        key.table(self.holdings)
        key.table(self.president)
        key.table(self.par)
        key.table(self.cell)
        for company in range(len(self.cell)):
            key.add(self.place_in_tie(company) if self.is_started(company) else i64(0))
        key.flag(self.bank_broken)
        key.add(self.bankrupt)
        key.add(self.floated)
        key.add(self.drawn)
        key.add(self.phase_number)
        key.table(self.fleet)
        alike = self.board.alike
        for hex_ in range(len(self.laid)):
            if self.laid[hex_] != self.board.printed[hex_]:
                key.add(hex_)
                key.add(alike[self.laid[hex_]])
        key.add(NOWHERE)
        key.table(self.tokens)
        key.table(self.tokens_used)
        key.table(self.home_stop)
        key.add(self.credited_route)
        key.add(self.round.number)
        key.add(self.step.number)
        key.add(self.stage)
        key.add(self.turn)
        key.add(self.operating_round)
        key.add(self.operator)
        key.add(self.seating)
        key.add(self.offer)
        key.table(self.refused)
        key.add(self.homeless)
        if self.is_operating():
            self._write_operating_round(key)
        else:
            self._write_players_turn(key)
        notes = self.notes[:]
        self.rules.forget_stale(self, notes)
        key.table(notes)

    def place_in_tie(self, company: i64) -> i64:
        """Count the companies that operate before a started one only because they came first."""
        count: i64 = 0
        cell, arrival = self.cell[company], self.arrival[company]
        for other in range(len(self.cell)):
            count += i64(self.cell[other] == cell and self.arrival[other] < arrival)
        return count

    def _write_players_turn(self, key: KeyWriter) -> None:
        title, more = self.title, self.may_buy_more
        key.add(self.seat)
        key.add(i64(0) if self.acted else self.passes)
        key.flag(self.acted)
        key.flag(self.bought)
        key.flag(self.sales_over)
        key.add(self.sold_now if title.one_sale else i64(0))
        key.flag(self.sold_now != 0 and not title.sells_on_both_sides)
        key.add(NO_COMPANY if more >= 0 and self.zone(more) < BROWN_ZONE else more)
        key.table(self.sold)

    def _write_operating_round(self, key: KeyWriter) -> None:
        key.add(self.priority)
        key.add(self.operating_rounds)
        key.add(self.waiting_count)
        for place in range(self.waiting_count):
            key.add(self.waiting[place])
        if self.is_to_come("track"):
            key.flag(self.tiled)
            key.flag(self.has_moved and self.rules.players_lay)
            key.flag(self.lay_declined and self.rules.players_lay)
        key.flag(self.tokened and (self.is_to_come("token") or self.is_to_come("track")))
        key.add(self.revenue if self.is_to_come("dividend") else i64(0))
        key.add(self.last_sale)
        key.add(self.sold_now)

    # Turns.

    def is_operating(self) -> bool:
        return self.round is self.rules.operating

    def is_to_come(self, step_name: str) -> bool:
        """Say whether this turn has such a step that is not yet over."""
        steps = self.round.steps
        for stage in range(self.stage, len(steps)):
            if steps[stage].name == step_name:
                return True
        return False

    def left_of(self, seat: i64) -> i64:
        return self.seating >> (seat & 15) * 4 & 15

    def seats_from(self, seat: i64) -> list[int]:
        seats: list[int] = [seat]
        while len(seats) < self.players:
            seats.append(self.left_of(seats[-1]))
        return seats

    def distance(self, seat: i64, other: i64) -> i64:
        """Count the places from a seat leftward to another."""
        steps: i64 = 0
        while seat != other:
            seat = self.left_of(seat)
            steps += 1
        return steps

    def trader(self) -> i64:
        """Return the player whose turn it is, or whose company's."""
        return self.seat if self.operator == NOBODY else self.president[self.operator]

    def reseat(self, order: list[int]) -> None:
        """Change the order of turns. Each player keeps their seat's number."""
        self.seating = 0
        for place, seat in enumerate(order):
            self.seating |= order[(place + 1) % len(order)] << seat * 4

    def begin_turn(self) -> None:
        self.stage = self.sold_now = 0
        self.sales_over = self.has_moved = self.tiled = self.lay_declined = False
        clear(self.refused)

    def end_step(self) -> None:
        self.stage += 1
        self.last_sale = self.sold_now = 0

    # Money.

    def pay(self, payer: i64, payee: i64, amount: i64) -> None:
        self.cash[payer] -= amount
        self.cash[payee] += amount
        if self.cash[BANK] < 0:
            self.bank_broken = True

    def treasury(self, company: i64) -> i64:
        return self.cash[account(company)]

    def privates_of(self, owner: i64) -> i64:
        """Return a bit for each private of an account, or for each that is CLOSED."""
        owned: i64 = 0
        for private in range(len(self.private_owner)):
            owned |= i64(self.private_owner[private] == owner) << private
        return owned

    def private_revenue(self, private: i64) -> i64:
        details = self.title.privates[private]
        return (
            details.lasting_revenue
            if details.lasts and self.phase.privates_closed
            else details.revenue
        )

    def brought_by(self, private: i64) -> i64:
        """Return the company whose certificate comes with a private, or NOBODY."""
        details = self.title.privates[private]
        return self.drawn if details.brings == NOBODY and details.brings_percent else details.brings

    # Shares.

    def held(self, holder: i64, company: i64) -> i64:
        return self.holdings[company * _HOLDERS + holder]

    def sold_percent(self, company: i64) -> i64:
        return 100 - self.held(UNSOLD, company)

    def move_shares(self, company: i64, giver: i64, taker: i64, percent: i64) -> None:
        self.holdings[company * _HOLDERS + giver] -= percent
        self.holdings[company * _HOLDERS + taker] += percent

    def remove_shares(self, company: i64, holder: i64, percent: i64) -> None:
        self.holdings[company * _HOLDERS + holder] -= percent

    def is_started(self, company: i64) -> bool:
        return self.cell[company] != NOWHERE

    def has_floated(self, company: i64) -> bool:
        return has_bit(self.floated, company)

    def price(self, company: i64) -> i64:
        cell = self.cell[company]
        return i64(0) if cell == NOWHERE else self.title.market.price[cell]

    def zone(self, company: i64) -> i64:
        cell = self.cell[company]
        return PLAIN if cell == NOWHERE else self.title.market.zone[cell]

    # Trains.

    def trains(self, holder: i64, train: i64) -> i64:
        return self.fleet[holder * self.title.train_count + train]

    def add_trains(self, holder: i64, train: i64, count: i64) -> None:
        self.fleet[holder * self.title.train_count + train] += count

    def runners(self, company: i64, train: i64) -> i64:
        """Count the trains of a type that would run for the company now."""
        return self.trains(train_holder(company), train)

    def train_total(self, company: i64) -> i64:
        total: i64 = 0
        for train in range(self.title.train_count):
            total += self.trains(train_holder(company), train)
        return total

    # The map.

    def layout(self, hex_: i64) -> Layout:
        return self.board.layouts[self.laid[hex_]]

    def is_unbuilt(self, hex_: i64) -> bool:
        return self.laid[hex_] == self.board.printed[hex_]

    def stop(self, stop: i64) -> Stop:
        board = self.board
        return board.stops[self.laid[board.stop_hex[stop]] * board.room + board.stop_index[stop]]

    def is_closed(self, stop: i64) -> bool:
        """An off-board area is no stop in a phase in which it pays nothing."""
        details = self.stop(stop)
        return details.kind == OFFBOARD and details.revenue[self.phase.colour] == 0

    def has_token_in(self, company: i64, hex_: i64) -> bool:
        for stop in range(self.board.first_stop[hex_], self.board.first_stop[hex_ + 1]):
            if has_bit(self.tokens[stop], company):
                return True
        return False

    def may_pass_through(self, company: i64, stop: i64) -> bool:
        details = self.stop(stop)
        if details.kind != CITY:
            return details.kind != OFFBOARD
        tokens = self.tokens[stop]
        return has_bit(tokens, company) or count_bits(tokens) < details.slots
