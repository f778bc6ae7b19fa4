"""Version 1 of the merger game: standings, a sale's price against its yield, and the sites."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.encoding.base import Draft, Encoding, flags
from gym18xx.envs.encoding.extension import (
    LEADS,
    NO_SITE,
    Extension,
    SiteWriter,
    clamp,
    write_leads,
)
from gym18xx.envs.encoding.structure import Parts, structure_of
from gym18xx.envs.encoding.writer import Writer
from gym18xx.envs.engine.moves import detail_of, kind_of, subject_of
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.tables import count_bits, fill
from gym18xx.envs.titles.mergers.actions import EXPAND
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.merging import companies_at_home_of, company_reached
from gym18xx.envs.titles.mergers.railways import Railways
from gym18xx.envs.titles.mergers.state import MergerState

_LEAST_WORTH: Final[i64] = 100  # is added to each, so that no lead is of next to nothing


def _edge_over_rivals(rail: Railways, seat: i64, company: i64) -> i64:
    """Return the seat's percentage of a company, less its rivals' mean."""
    held, own = rail.shares_held[company], rail.held(seat, company)
    return 100 * (own * rail.players - held) // (held * (rail.players - 1)) if held else i64(0)


class MergersOutlook(Extension):
    """Each writer below follows the order of its block's columns."""

    def __init__(self, base: Encoding, parts: Parts) -> None:
        super().__init__(base, ["link", "develop"])
        self.company_block: Final = self.add_block(
            "company outlook",
            TITLE.company_names,
            [("own edge", 100), ("links it can pay for", 3), ("next share's yield", 30)]
            + [("visitors", 1)],
        )
        self.seat_block: Final = self.add_block(
            "seat outlook", self.block("seats").rows, [*LEADS, ("low cash", 20)]
        )
        self.game_block: Final = self.add_block(
            "outlook",
            [""],
            [("players", 4), ("bargain", 20), ("close bargain", 5), ("spare cash", 10)]
            + flags("outbids all"),
        )
        self.site_block: Final = self.add_sites(
            [("for the seat", 300), ("income", 6), ("new links", 3), ("merger's income", 50)]
            + [("merger's edge", 100), ("merges", 1), ("most for the seat", 1)]
        )
        places = TITLE.link_count + TITLE.town_count
        self.structure = structure_of(self, parts, self.site_actions, places)

    def observe(self, state: State, seat: i64, draft: Draft, out: Writer) -> None:
        assert isinstance(state, MergerState)
        self.base.observe(state, seat, draft, out)
        rail = state.rail
        rounds = TITLE.rounds - rail.dividends_paid
        out.seek(self.company_block.start)
        for company in range(TITLE.company_count):
            out.put(_edge_over_rivals(rail, seat, company))
            out.put(min(rail.treasury[company] // TITLE.link_cost, 5))
            out.put(rail.income[company] // (rail.shares_held[company] + 1) * rounds)
            is_waiting = not rail.has_floated(company)
            out.put(count_bits(companies_at_home_of(rail, company)) if is_waiting else i64(0))
        self._seats(state, seat, rounds, out)
        self._sale(state, seat, rounds, out)
        self._sites(state, draft, out)

    def _seats(self, state: MergerState, observer: i64, rounds: i64, out: Writer) -> None:
        rail, players = state.rail, state.players
        cash: i64 = 0
        income: i64 = 0
        for seat in range(players):
            cash += rail.cash[seat]
            income += rail.dividends_of(seat)
        now = cash + _LEAST_WORTH * players  # only cash counts towards a score
        for offset in range(players):
            seat = (observer + offset) % players
            ahead = rail.cash[seat] * players - cash
            more = rail.dividends_of(seat) * players - income
            write_leads(out, ahead, ahead, more, rounds, now, now + income * rounds)
            out.put(min(rail.cash[seat], 40))

    def _sale(self, state: MergerState, observer: i64, rounds: i64, out: Writer) -> None:
        rail, auction = state.rail, state.auction
        out.seek(self.game_block.start)
        out.put(state.players)
        if auction is None:
            out.blank(self.game_block.start + 1, self.game_block.end)
            return
        shares = rail.shares_held[auction.company] + i64(auction.seller == NOBODY)
        bargain = rail.income[auction.company] // shares * rounds - auction.lowest_bid(rail)
        out.put(clamp(bargain, -40, 40))
        out.put(clamp(bargain, -5, 5))
        out.put(clamp(rail.cash[observer] - auction.lowest_bid(rail), -1, 20))
        out.flag(rail.cash[observer] > auction.rival_cash(rail, observer))

    def _sites(self, state: MergerState, draft: Draft, out: Writer) -> None:
        kept = out.memory
        writer = kept if isinstance(kept, SiteWriter) else SiteWriter(self.site_block)
        out.memory = writer
        rail, seat, facts, legal = state.rail, state.to_act, writer.facts, state.legal()
        for index in range(legal.count):
            move = legal.items[index]
            site = self.next_site(move, draft)
            if site == NO_SITE:
                continue
            fill(facts, 0)
            facts[0] = site
            if kind_of(move) == EXPAND:
                company, link = subject_of(move), detail_of(move)
                ends = TITLE.links_at[TITLE.one_end[link]] | TITLE.links_at[TITLE.other_end[link]]
                facts[1] = rail.link_income(link) * _edge_over_rivals(rail, seat, company)
                facts[2] = rail.link_income(link)
                facts[3] = count_bits(ends & ~rail.reach[company] & ~rail.built)
                reached = company_reached(rail, company, link)
                if reached != NOBODY:
                    facts[4], facts[6] = rail.income[reached], 1
                    facts[5] = _edge_over_rivals(rail, seat, reached)
            else:
                town = subject_of(move)
                for company in range(TITLE.company_count):
                    links = rail.links_at(company, town)
                    facts[1] += links * _edge_over_rivals(rail, seat, company) if links else i64(0)
                    facts[2] += links
                facts[3] = count_bits(TITLE.links_at[town] & ~rail.built)
            writer.add(site)
        writer.write(out)
