"""A position of 1835: the shared tables, and those that only this title needs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import NOWHERE
from gym18xx.envs.engine.chance import Chance
from gym18xx.envs.engine.key import KeyWriter
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.engine.position import BANK, CLOSED, SEATS, UNSOLD, Position
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import clear, filled, has_bit
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1835.parts import COMPANIES, ITEMS, ODD, PRESIDENCY, percent_of

if TYPE_CHECKING:
    from gym18xx.envs.titles.t1835.rules import Rules1835

_HOLDERS: Final = UNSOLD + 1

# What a major that floats with under half of it sold has promised about its first train.
NO_PLEDGE: Final = 0
FROM_TREASURY: Final = 1
WITH_HELP: Final = 2

# What Prussia is waiting for.
NO_CALL: Final = 0
MAY_FORM: Final = 1
MUST_FORM: Final = 2
LAP_DUE: Final = 3


class Position1835(Position):
    def __init__(self, rules: Rules1835, old: Position1835 | None = None) -> None:
        super().__init__(rules, old)
        self.rulebook: Final = rules
        self.parts: Final = rules.parts

        # Certificates and majors.
        # How many odd certificates each holder has of each major.
        self.odd: Final[vec[i64]] = old.odd[:] if old else filled(COMPANIES * _HOLDERS)
        # Who holds the president's certificate.
        self.presidency: Final[vec[i64]] = old.presidency[:] if old else filled(COMPANIES, UNSOLD)
        # The percentage of PR that is kept for exchanges.
        self.reserved: i64 = old.reserved if old else 0
        # Majors whose president's certificate awaits a choice.
        self.swapping: i64 = old.swapping if old else 0
        self.chair_seller: i64 = old.chair_seller if old else NOBODY
        # Each major's price before this turn's first sale, or 0.
        self.sale_price: Final[vec[i64]] = old.sale_price[:] if old else filled(COMPANIES)
        self.operated: i64 = old.operated if old else 0
        self.debt: Final[vec[i64]] = old.debt[:] if old else filled(COMPANIES)
        self.out: i64 = old.out if old else 0  # the bankrupt seats

        # The start packet.
        # Copies left of each item.
        self.unsold: Final[vec[i64]] = old.unsold[:] if old else filled(ITEMS)
        self.items_left: i64 = old.items_left if old else 0
        self.buyer: Final[vec[i64]] = old.buyer[:] if old else filled(ITEMS, NOBODY)
        self.paid: Final[vec[i64]] = old.paid[:] if old else filled(ITEMS)
        # The seats that have passed since the last purchase.
        self.passed: i64 = old.passed if old else 0
        # No sale and no income since this stock round began.
        self.idle: bool = old.idle if old else False
        # Nothing is sold yet, and the last stock round and its short round were idle.
        self.was_idle: bool = old.was_idle if old else False
        self.share_taker: i64 = old.share_taker if old else NOBODY  # who is to take a free share

        # The openings of the variants.
        self.turns_begun: i64 = old.turns_begun if old else 0
        self.turns_had: Final[vec[i64]] = old.turns_had[:] if old else filled(SEATS)
        self.owes_pass: i64 = old.owes_pass if old else 0
        self.credits: Final[vec[i64]] = old.credits[:] if old else filled(SEATS)
        # Each seat's starting position, or its place at the table.
        self.places: Final[vec[i64]] = old.places[:] if old else filled(SEATS, NOBODY)
        self.lot: i64 = old.lot if old else NOBODY  # what is being auctioned
        self.high_bid: i64 = old.high_bid if old else 0
        self.leader: i64 = old.leader if old else NOBODY
        self.bidder: i64 = old.bidder if old else NOBODY
        self.dropped: i64 = old.dropped if old else 0  # the seats that have left this auction
        self.kitty: i64 = old.kitty if old else 0  # it lies in the bank
        # The secret bids that are not opened yet, by lot and seat.
        self.sealed: Final[vec[i64]] = old.sealed[:] if old else filled(ITEMS * SEATS)
        # By seat: the secret bid that won its place.
        self.place_bid: Final[vec[i64]] = old.place_bid[:] if old else filled(SEATS)
        self.winning_bid: Final[vec[i64]] = old.winning_bid[:] if old else filled(ITEMS)
        self.chance: Chance = old.chance if old else Chance(0)

        # Operating rounds.
        self.opened: bool = old.opened if old else False  # the privates have paid
        self.lays: i64 = old.lays if old else 0
        self.first_lay: i64 = old.first_lay if old else NOWHERE
        self.tile_powers_used: i64 = old.tile_powers_used if old else 0  # private bits
        self.token_powers_used: i64 = old.token_powers_used if old else 0
        self.pledge: i64 = old.pledge if old else NO_PLEDGE
        # The purchase from another president on whose strength the major has floated.
        self.agreed: i64 = old.agreed if old else NO_MOVE
        # The purchase that the president is raising money for.
        self.wanted: i64 = old.wanted if old else NO_MOVE
        self.crowded: bool = old.crowded if old else False  # a company may be over its train limit

        # Prussia.
        self.call: i64 = old.call if old else NO_CALL
        self.lap_seat: i64 = old.lap_seat if old else NOBODY
        self.lap_left: i64 = old.lap_left if old else 0  # how many turns the lap still has
        self.lap_acted: bool = old.lap_acted if old else False
        self.forming: bool = old.forming if old else False
        # The percentage of PR that earns nothing in this round.
        self.docked: Final[vec[i64]] = old.docked[:] if old else filled(SEATS)

        if old is None:
            self._lay_out()

    def _lay_out(self) -> None:
        for company, details in enumerate(self.title.companies):
            self.par[company] = details.par
            odd = [percent for percent in list(details.certificates)[1:] if percent != SHARE]
            self.odd[company * _HOLDERS + UNSOLD] = len(odd)
        for row in self.parts.rows:
            for item in row:
                self.unsold[item] = self.parts.items[item].count
                self.items_left += self.parts.items[item].count
                self.reserved += self.parts.items[item].exchanged
        in_play = [self.parts.items[item].private for row in self.parts.rows for item in row]
        for private in range(len(self.title.private_names)):
            if private not in in_play:
                self.private_owner[private] = CLOSED

    def copy(self) -> Position1835:
        return Position1835(self.rulebook, self)

    def view(self, seat: i64) -> Position1835:
        twin = self.copy()
        self.rulebook.conceal(twin, seat)
        return twin

    def without_secrets(self) -> Position1835:
        if not self.rules.has_secrets:
            return self
        twin = self.copy()
        clear(twin.sealed)
        twin.chance = Chance(0)
        return twin

    def write_key(self, key: KeyWriter) -> None:
        """Future draws are left to chance, and past sales no longer count."""
        super().write_key(key)
        key.add(self.priority)
        key.table(self.odd)
        key.table(self.presidency)
        key.add(self.reserved)
        key.add(self.swapping)
        key.add(self.chair_seller)
        key.table(self.sale_price)
        key.add(self.operated)
        key.table(self.debt)
        key.add(self.out)
        key.add(self.tile_powers_used)
        key.add(self.token_powers_used)
        key.add(self.pledge)
        key.add(self.agreed)
        key.add(self.wanted)
        key.flag(self.crowded)
        key.add(self.call)
        key.add(self.lap_seat)
        key.add(self.lap_left)
        key.flag(self.lap_acted and self.rulebook.laps_repeat)
        key.flag(self.forming)
        key.table(self.docked)
        if self.is_operating():
            key.flag(self.opened)
            if self.is_to_come("track"):
                key.add(self.lays)
                key.add(self.first_lay if self.lays == 1 else NOWHERE)
        key.add(self.items_left)
        key.add(self.share_taker)
        if self.items_left:
            self._write_opening(key)

    def _write_opening(self, key: KeyWriter) -> None:
        key.table(self.unsold)
        key.add(i64(0) if self.is_operating() else self.passed)
        key.flag(self.idle)
        key.flag(self.was_idle)
        key.add(self.turns_begun if self.rulebook.packet.counts_turns(self) else i64(0))
        for seat in range(self.players):
            key.add(min(self.turns_had[seat], seat + 2))  # no later turn is a required pass
        key.add(self.owes_pass)
        key.table(self.credits)
        if self.round is self.rules.opening:
            key.table(self.places)
        key.add(self.lot)
        key.table(self.sealed)
        key.add(self.high_bid)
        key.add(self.leader)
        key.add(self.bidder)
        key.add(self.dropped)
        key.add(self.kitty)

    def pay(self, payer: i64, payee: i64, amount: i64) -> None:
        """The bank has run out once it is empty, even if it owes nothing."""
        super().pay(payer, payee, amount)
        if self.cash[BANK] == 0:
            self.bank_broken = True

    def is_out(self, seat: i64) -> bool:
        return has_bit(self.out, seat)

    def first_in_play(self, seat: i64) -> i64:
        """Return the seat, or the nearest on its left that is not bankrupt."""
        while self.is_out(seat):
            seat = self.left_of(seat)
        return seat

    def turn_order(self) -> list[int]:
        """List the seats leftward from the priority holder."""
        return self.seats_from(self.priority)

    def sealed_bid(self, lot: i64, seat: i64) -> i64:
        return 0 if lot == NOBODY else self.sealed[lot * SEATS + seat]

    def end_turn(self) -> None:
        self.stage = len(self.round.steps)

    def is_waiting(self, company: i64) -> bool:
        return company in self.waiting[: self.waiting_count]

    def quote(self, major: i64) -> i64:
        """Return the price of 10%: the market's, or par while there is no marker."""
        return self.price(major) if self.is_started(major) else self.par[major]

    def count(self, holder: i64, major: i64, size: i64) -> i64:
        """Count a holder's certificates of one size."""
        odd = self.odd[major * _HOLDERS + holder]
        if size == ODD:
            return odd
        chairs: i64 = 1 if self.presidency[major] == holder else 0
        if size == PRESIDENCY:
            return chairs
        others = odd * percent_of(major, ODD) + chairs * percent_of(major, PRESIDENCY)
        return (self.held(holder, major) - others) // SHARE

    def hand_over(self, major: i64, size: i64, giver: i64, taker: i64) -> None:
        self.move_shares(major, giver, taker, percent_of(major, size))
        if size == ODD:
            self.odd[major * _HOLDERS + giver] -= 1
            self.odd[major * _HOLDERS + taker] += 1
        elif size == PRESIDENCY:
            self.presidency[major] = taker


def own(pos: Position) -> Position1835:
    assert isinstance(pos, Position1835)
    return pos
