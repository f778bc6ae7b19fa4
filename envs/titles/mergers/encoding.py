"""The encoding of the merger game, version 0. Seats are numbered from the observer, who is "+0"."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import NO_ACTION, Draft, Encoding, each, flags, seat_names
from gym18xx.envs.encoding.structure import Parts
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.moves import BID, NO_MOVE, PASS, detail_of, kind_of, price_of, subject_of
from gym18xx.envs.engine.state import NOBODY, Ruleset, State
from gym18xx.envs.engine.tables import bit, count_bits, filled, has_bit
from gym18xx.envs.titles.mergers.actions import CAPITALISE, DEVELOP, EXPAND, MERGE, OFFER_SHARE
from gym18xx.envs.titles.mergers.auction import OCCASIONS, Auction
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.merging import companies_at_home_of
from gym18xx.envs.titles.mergers.outlook import MergersOutlook
from gym18xx.envs.titles.mergers.railways import Railways
from gym18xx.envs.titles.mergers.state import STEP_NAMES, MergerState

MOST_SEATS: Final[i64] = 5
SEAT_NAMES: Final = seat_names(MOST_SEATS)
_STEP_COUNT: Final[i64] = len(STEP_NAMES)
_OCCASION_COUNT: Final[i64] = len(OCCASIONS)


class MergerEncoding(Encoding):
    """Expanding takes two actions, company and link. Each writer follows its block's columns."""

    def __init__(self, rules: Ruleset) -> None:
        super().__init__(rules.title_id, 0)
        companies = TITLE.company_names
        self.first: Final = filled(64, NO_ACTION)  # by kind of move
        self.first[PASS] = self.add_actions("pass", [""])
        self.first[BID] = self.add_actions("bid", [""])
        self.first[EXPAND] = self.add_actions("expand", companies)
        self.first_link: Final = self.add_actions("link", TITLE.link_names)
        self.first[DEVELOP] = self.add_actions("develop", TITLE.town_names)
        self.first[CAPITALISE] = self.add_actions("capitalise", companies)
        self.first[OFFER_SHARE] = self.add_actions("offer share", companies)
        self.first[MERGE] = self.add_actions("acquirer", companies)

        self.add_block(
            "game",
            [""],
            each("round", [str(number + 1) for number in range(TITLE.rounds)])
            + each("step", STEP_NAMES)
            + flags("set-up, quiet")
            + [("rounds left", 7), ("operating", 5), ("unfloated", 5), ("pool", 20)],
        )
        self.auction_block: Final = self.add_block(
            "auction",
            [""],
            each("for", list(OCCASIONS))
            + [("lowest bid", 30), ("rivals", 3), ("rival cash", 50), ("own shares", 3)]
            + [("treasury", 30), ("dividend", 10), ("special dividend", 10), ("yield", 30)],
        )
        self.add_block(
            "price",
            [""],
            flags("choosing, spelling") + [("lowest", 30), ("highest", 50), ("place", 100)],
        )
        self.seat_block: Final = self.add_block(
            "seats",
            SEAT_NAMES,
            flags("present, to act, active, bidding, leading, selling")
            + [("seat", 4), ("months", 6), ("months left", 6)]
            + [("cash", 100), ("shares", 5), ("dividend", 40)],
        )
        self.add_block(
            "companies",
            companies,
            flags("operating, unfloated, on auction, building, reached")
            + [("treasury", 30), ("income", 50), ("dividend", 10), ("pool", 3), ("held", 5)]
            + [("own stake", 100)]
            + each("shares", SEAT_NAMES, 3)
            + each("has home of", companies),
        )
        self.town_block: Final = self.add_block(
            "towns", TITLE.town_names, [("value", 4), ("developments", 2), ("links", 3)]
        )
        self.link_block: Final = self.add_block(
            "links", TITLE.link_names, [("income", 6)] + each("owner", companies)
        )
        self._town_notes: Final = self.add_notes(TITLE.town_count)
        self._track_notes: Final = self.add_notes(TITLE.company_count)

    def action_of(self, move: i64, depth: i64) -> i64:
        kind = kind_of(move)
        if depth == 0:
            return self.first[kind] + (0 if kind == BID else subject_of(move))
        return self.first_link + detail_of(move) if depth == 1 and kind == EXPAND else NO_ACTION

    def usual_price(self, state: State, move: i64) -> i64:
        """Return the least bid that would leave the treasury with a whole number of links."""
        assert isinstance(state, MergerState)
        lowest = price_of(move)
        return lowest + -(state.rail.treasury[subject_of(move)] + lowest) % TITLE.link_cost

    def extended(self) -> Encoding:
        block, companies = self.block("companies"), range(TITLE.company_count)
        parts = Parts(
            game=["game", "auction", "price"],
            seats=["seats"],
            companies={"companies": ["shares {}"]},
            shares="shares {}",
            control="shares {}",
            focus=(block.places("building"), block.places("on auction")),
            by_company=dict.fromkeys(
                ["expand", "capitalise", "offer share", "acquirer"], companies
            ),
        )
        return MergersOutlook(self, parts)

    def observe(self, state: State, seat: i64, draft: Draft, out: Writer) -> None:
        assert isinstance(state, MergerState)
        self._game(state, out)
        if state.auction is None:
            out.bits(0, self.auction_block.width)
        else:
            self._auction(state.rail, state.auction, seat, out)
        out.flag(draft.move != NO_MOVE)
        out.flag(draft.place > 0)
        out.put(draft.lowest)
        out.put(draft.highest)
        out.put(draft.place)
        for offset in range(state.players):
            self._seat(state, (seat + offset) % state.players, out)
        out.skip((MOST_SEATS - state.players) * self.seat_block.width)
        builder = state.builder
        if draft.actions.count and draft.move == NO_MOVE:
            builder = draft.actions.items[0] - self.first[EXPAND]
        for company in range(TITLE.company_count):
            self._company(state, company, builder, seat, out)
        self._map(state.rail, out)

    def _game(self, state: MergerState, out: Writer) -> None:
        rail = state.rail
        out.one_hot(rail.dividends_paid, TITLE.rounds)
        out.one_hot(NOBODY if state.finished else state.step, _STEP_COUNT)
        out.flag(state.in_set_up())
        out.flag(rail.is_quiet())
        out.put(TITLE.rounds - rail.dividends_paid)
        out.put(count_bits(rail.operating))
        out.put(rail.unfloated_count())
        out.put(rail.pool_size())

    def _auction(self, rail: Railways, auction: Auction, observer: i64, out: Writer) -> None:
        """Show the company as the sale would leave it, after any merger by flotation."""
        merging = companies_at_home_of(rail, auction.company)
        shares: i64 = 1 if auction.seller == NOBODY else 0
        income: i64 = 0
        treasury: i64 = 0
        own: i64 = 0
        for company in range(TITLE.company_count):
            if company == auction.company or has_bit(merging, company):
                shares += rail.shares_held[company]
                income += rail.income[company]
                treasury += rail.treasury[company]
                own += rail.held(observer, company)
        dividend = income // shares
        special = dividend if merging else 0
        out.one_hot(auction.occasion, _OCCASION_COUNT)
        out.put(auction.lowest_bid(rail))
        out.put(count_bits(auction.bidders & ~bit(observer)))
        out.put(auction.rival_cash(rail, observer))
        out.put(own)
        out.put(treasury)
        out.put(dividend)
        out.put(special)
        out.put(special + dividend * (TITLE.rounds - rail.dividends_paid))

    def _seat(self, state: MergerState, seat: i64, out: Writer) -> None:
        rail, auction = state.rail, state.auction
        out.flag(True)
        out.flag(seat == state.to_act and not state.finished)
        out.flag(seat == state.active)
        out.flag(auction is not None and has_bit(auction.bidders, seat))
        out.flag(auction is not None and auction.leader == seat)
        out.flag(auction is not None and auction.seller == seat)
        out.put(seat)  # the last tie-break for the turn
        out.put(rail.months[seat])
        out.put(rail.months_left(seat))
        out.put(rail.cash[seat])
        out.put(rail.shares_of(seat))
        out.put(rail.dividends_of(seat))

    def _company(
        self, state: MergerState, company: i64, builder: i64, observer: i64, out: Writer
    ) -> None:
        rail, auction = state.rail, state.auction
        held = rail.shares_held[company]
        out.flag(rail.is_operating(company))
        out.flag(not rail.has_floated(company))
        out.flag(auction is not None and auction.company == company)
        out.flag(company == builder)
        out.flag(company == state.reached)
        out.put(rail.treasury[company])
        out.put(rail.income[company])
        out.put(rail.dividend(company))
        out.put(rail.pool[company])
        out.put(held)
        out.put(100 * rail.held(observer, company) // held if held else 0)
        for seat in range(observer, observer + rail.players):
            out.put(rail.held(seat if seat < rail.players else seat - rail.players, company))
        out.skip(MOST_SEATS - rail.players)
        for heir in rail.heir:
            out.flag(heir == company)

    def _map(self, rail: Railways, out: Writer) -> None:
        stale: i64 = 0  # link bits
        for company in range(TITLE.company_count):
            if out.has_changed(self._track_notes + company, rail.track[company]):
                stale |= rail.track[company]  # track only ever goes to another company
        for town in range(TITLE.town_count):
            if out.has_changed(self._town_notes + town, rail.value[town]):
                stale |= TITLE.links_at[town]
        if stale == 0:
            return
        out.seek(self.town_block.start)
        for town in range(TITLE.town_count):
            out.put(rail.value[town])
            out.put(rail.developments(town))
            out.put(count_bits(rail.built & TITLE.links_at[town]))
        for link in range(TITLE.link_count):
            if has_bit(stale, link):
                out.seek(self.link_block.start + link * self.link_block.width)
                out.put(rail.link_income(link))
                for track in rail.track:
                    out.flag(has_bit(track, link))


ENCODING: Final = MergerEncoding
