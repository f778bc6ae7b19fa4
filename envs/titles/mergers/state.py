"""The course of a game: who decides what, and what follows each decision."""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.envs.engine.key import KeyWriter
from gym18xx.envs.engine.moves import (
    BID,
    END_GAME,
    PASS,
    MoveList,
    detail_of,
    kind_of,
    make,
    price_of,
    subject_of,
    with_prices,
)
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.tables import count_bits, has_bit
from gym18xx.envs.titles.mergers.actions import (
    CAPITALISE,
    DEVELOP,
    EXPAND,
    MERGE,
    OFFER_SHARE,
    why_not_build,
    why_not_capitalise,
    why_not_develop,
    why_not_spend,
)
from gym18xx.envs.titles.mergers.auction import ACTION, AFTER_MERGER, SET_UP, Auction
from gym18xx.envs.titles.mergers.merging import (
    CASE_NAMES,
    MAY_AUCTION,
    MUST_FLOAT,
    MUST_SELL,
    Merger,
    company_reached,
    merge_by_connection,
)
from gym18xx.envs.titles.mergers.railways import Railways
from gym18xx.envs.titles.mergers.snapshot import describe_auction, describe_merger, describe_table

# The steps. The first three, numbered like their cases, choose the auction that follows a merger.
TURN: Final = 3
BIDDING: Final = 4
FREE_LINK: Final = 5
ACQUIRER: Final = 6
STEP_NAMES: Final = [*CASE_NAMES, "turn", "bidding", "free link", "acquirer"]
_AFTER_A_ROUND: Final = ("last_round", "few_companies")  # ends of the game


class MergerState(State):
    def __init__(self, rail: Railways) -> None:
        super().__init__(rail.players)
        self.rail: Final = rail
        self.step: i64 = TURN
        self.active: i64 = 0  # whose turn it is, also while others bid
        self.auction: Auction | None = None
        self.builder: i64 = NOBODY  # the company with a free link, or whose link made a connection
        self.reached: i64 = NOBODY  # the company whose home that link touches
        self.mergers: tuple[Merger, ...] = ()

    def copy(self) -> MergerState:
        twin = MergerState(self.rail.copy())
        twin.to_act, twin.finished, twin.end_reason = self.to_act, self.finished, self.end_reason
        twin.step, twin.active, twin.mergers = self.step, self.active, self.mergers
        twin.builder, twin.reached = self.builder, self.reached
        twin.auction = None if self.auction is None else self.auction.copy()
        return twin

    def score(self, seat: i64) -> i64:
        return self.rail.cash[seat]

    def in_set_up(self) -> bool:
        return (
            self.step == FREE_LINK or count_bits(self.rail.floated) < self.rail.title.initial_count
        )

    def is_closing(self) -> bool:
        return self.rail.dividends_paid == self.rail.title.rounds - 1

    def whereabouts(self) -> str:
        if self.finished:
            return "the end of the game"
        return f"{self._round_name()}, {STEP_NAMES[self.step]}"

    def _round_name(self) -> str:
        number = self.rail.dividends_paid + i64(self.end_reason not in _AFTER_A_ROUND)
        return "the set-up" if self.in_set_up() else f"round {number}"

    def write_key(self, key: KeyWriter) -> None:
        self.rail.write_key(key)
        key.add(self.step)
        key.add(self.active)
        key.add(self.builder)
        key.add(self.reached)
        if self.auction is not None:
            self.auction.write_key(key)

    def snapshot(self) -> dict[str, Any]:
        title, auction = self.rail.title, self.auction
        involved = [self.builder, self.reached]
        return describe_table(self.rail) | {
            **self.progress(self._round_name(), STEP_NAMES[self.step]),
            "step_companies": [title.company_names[c] for c in involved if c != NOBODY],
            "active_player": self.active,
            "auction": None if auction is None else describe_auction(title, auction),
            "mergers": [describe_merger(title, merger) for merger in self.mergers],
        }

    # What is legal. `list_moves` only proposes candidates to the checks that `why_not` makes.

    def list_moves(self, out: MoveList) -> None:
        rail, auction = self.rail, self.auction
        if auction is not None:
            out.add(make(PASS))
            lowest, cash = auction.lowest_bid(rail), rail.cash[self.to_act]
            if lowest <= cash:
                out.add(with_prices(make(BID, auction.company), lowest, cash))
        elif self.step == TURN:
            self._list_actions(out)
            if out.count == 0:
                out.add(make(PASS))
        elif self.step == FREE_LINK:
            self._list_links(self.builder, out)
        elif self.step == ACQUIRER:
            out.add(make(MERGE, self.builder, self.reached))
            out.add(make(MERGE, self.reached, self.builder))
        else:
            self._propose(make(PASS), out)
            for company in range(rail.title.company_count):
                self._propose(make(CAPITALISE, company), out)
                self._propose(make(OFFER_SHARE, company), out)

    def _propose(self, move: i64, out: MoveList) -> None:
        if self.why_not(move) is None:
            out.add(move)

    def _list_actions(self, out: MoveList) -> None:
        rail = self.rail
        for company in range(rail.title.company_count):
            if why_not_spend(rail, self.active, company) is None:
                self._list_links(company, out)
        for town in range(rail.title.town_count):
            if why_not_develop(rail, town) is None:
                out.add(make(DEVELOP, town))
        for company in range(rail.title.company_count):
            if why_not_capitalise(rail, company) is None:
                out.add(make(CAPITALISE, company))

    def _list_links(self, company: i64, out: MoveList) -> None:
        rail = self.rail
        near = rail.reach[company] & ~rail.built
        for link in range(rail.title.link_count):
            if has_bit(near, link) and why_not_build(rail, company, link) is None:
                out.add(make(EXPAND, company, link))

    def why_not(self, move: i64) -> str | None:
        if self.finished:
            return "the game is over"
        if kind_of(move) == END_GAME:
            return None
        if self.auction is not None:
            return self._why_not_speak(self.auction, move)
        if self.step == TURN:
            return self._why_not_act(move)
        if self.step == FREE_LINK:
            if kind_of(move) != EXPAND or subject_of(move) != self.builder:
                return "the winner of a set-up share builds that company's free link"
            return why_not_build(self.rail, self.builder, detail_of(move))
        if self.step == ACQUIRER:
            if self.legal().has(move):
                return None
            return "the active player chooses which of the two connected companies acquires"
        return self._why_not_follow_merger(move)

    def _why_not_speak(self, auction: Auction, move: i64) -> str | None:
        if kind_of(move) == PASS:
            return None
        if kind_of(move) != BID or subject_of(move) != auction.company:
            return "in an auction a player bids for the share on offer, or passes"
        lowest, cash = auction.lowest_bid(self.rail), self.rail.cash[self.to_act]
        if price_of(move) < lowest:
            return f"a bid is at least £{self.rail.title.least_bid} and above the last: £{lowest}"
        return f"a bid is within the bidder's cash, £{cash}" if price_of(move) > cash else None

    def _why_not_act(self, move: i64) -> str | None:
        rail, kind, subject = self.rail, kind_of(move), subject_of(move)
        if kind == EXPAND:
            rule = why_not_spend(rail, self.active, subject)
            return rule or why_not_build(rail, subject, detail_of(move))
        if kind == DEVELOP:
            return why_not_develop(rail, subject)
        if kind == CAPITALISE:
            return why_not_capitalise(rail, subject)
        if kind == PASS and self.legal().has(move):
            return None
        return "a player who can expand, develop or capitalise must do one of them"

    def _why_not_follow_merger(self, move: i64) -> str | None:
        rail, kind, company = self.rail, kind_of(move), subject_of(move)
        if self.step == MUST_FLOAT:
            if kind == CAPITALISE and not rail.has_floated(company):
                return None
            return "after a merger, a share of a company that has not floated must be auctioned"
        if kind == OFFER_SHARE:
            return None if rail.held(self.active, company) else "the player holds no such share"
        if self.step == MUST_SELL:
            return "after a merger with the pool empty, the player must auction one of their shares"
        if kind == CAPITALISE:
            return why_not_capitalise(rail, company)
        return None if kind == PASS else "after a merger the player auctions a share, or passes"

    # What a move does.

    def carry_out(self, move: i64) -> None:
        rail, kind, subject = self.rail, kind_of(move), subject_of(move)
        if kind == END_GAME:
            self.finish("stopped")
        elif self.auction is not None:
            self._speak(self.auction, move)
        elif kind == EXPAND:
            self._expand(subject, detail_of(move))
        elif kind == DEVELOP:
            rail.develop(subject)
            self._spend(rail.title.develop_months)
        elif kind == MERGE:
            self.builder = self.reached = NOBODY
            self._follow(merge_by_connection(rail, subject, detail_of(move)))
        elif kind == PASS:
            self._spend(0 if self.step == MAY_AUCTION else rail.title.idle_months)
        else:
            occasion = ACTION if self.step == TURN else AFTER_MERGER
            seller = self.active if kind == OFFER_SHARE else NOBODY
            self._open(Auction(self.players, occasion, subject, self.active, seller))

    def continue_set_up(self) -> None:
        company = count_bits(self.rail.floated)
        if company == self.rail.title.initial_count:
            self.next_turn()
        else:
            self.active = company % self.players
            self._open(Auction(self.players, SET_UP, company, self.active))

    def next_turn(self) -> None:
        rail = self.rail
        if rail.months_left(self._furthest_behind()) == 0:
            self._end_round()
        if not self.finished:
            self.active = self._furthest_behind()
            self._ask(TURN, self.active)

    def _ask(self, step: i64, seat: i64) -> None:
        self.step, self.to_act = step, seat

    def _spend(self, months: i64) -> None:
        self.rail.months[self.active] += months
        self.next_turn()

    def _expand(self, company: i64, link: i64) -> None:
        rail = self.rail
        if self.step == FREE_LINK:
            rail.build(company, link, 0)
            self.builder = NOBODY
            self.continue_set_up()
            return
        rail.build(company, link, rail.title.link_cost)
        rail.months[self.active] += rail.title.expand_months
        self.reached = company_reached(rail, company, link)
        if self.reached == NOBODY:
            self.next_turn()
        else:
            self.builder = company
            self._ask(ACQUIRER, self.active)

    def _open(self, auction: Auction) -> None:
        self.auction = auction
        self._ask(BIDDING, auction.speaker_from(auction.starter))

    def _speak(self, auction: Auction, move: i64) -> None:
        if kind_of(move) == BID:
            auction.leader, auction.bid = self.to_act, price_of(move)
        else:
            auction.drop(self.to_act)
        speaker = auction.speaker_from(self.to_act + 1)
        if speaker != NOBODY:
            self.to_act = speaker
            return
        self.auction = None
        merger = auction.settle(self.rail, auction.leader, auction.bid)
        if merger is not None:
            self._follow(merger)
        elif auction.occasion == SET_UP:
            self.builder = auction.company
            self._ask(FREE_LINK, auction.buyer(auction.leader))
        else:
            self.next_turn()

    def _follow(self, merger: Merger) -> None:
        self.mergers = (*self.mergers, merger)
        if merger.case == MUST_SELL and self.rail.shares_of(self.active) == 0:
            self.next_turn()
        else:
            self._ask(merger.case, self.active)

    def _furthest_behind(self) -> i64:
        """Return the seat with the fewest months, then the least cash, then the lowest number."""
        months, cash = self.rail.months, self.rail.cash
        best: i64 = 0
        for seat in range(1, self.players):
            if months[seat] < months[best] or (
                months[seat] == months[best] and cash[seat] < cash[best]
            ):
                best = seat
        return best

    def _end_round(self) -> None:
        rail, title = self.rail, self.rail.title
        for company in range(title.company_count):
            rail.pay_dividend(company)
        for seat in range(self.players):
            rail.months[seat] = 0
        rail.dividends_paid += 1
        if rail.dividends_paid == title.rounds:
            self.finish("last_round")
        elif count_bits(rail.operating) <= title.last_companies:
            self.finish("few_companies")
