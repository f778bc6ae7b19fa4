"""What lies on the table: money, shares, track and months. Nothing here knows whose turn it is."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.key import KeyWriter
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, count_bits, filled, has_bit
from gym18xx.envs.titles.mergers.components import Components


class Railways:
    def __init__(self, title: Components, players: i64, old: Railways | None = None) -> None:
        """Lay out a new game, or copy `old`. Each field stands here once for both."""
        companies = title.company_count
        self.title: Final = title
        self.players: Final = players
        self.round_months: Final[i64] = old.round_months if old else title.round_months[players]
        self.dividends_paid: i64 = old.dividends_paid if old else 0  # General Dividends
        self.months: Final[vec[i64]] = old.months[:] if old else filled(players)

        self.cash: Final[vec[i64]] = (
            old.cash[:] if old else filled(players, title.starting_cash[players])
        )
        self.treasury: Final[vec[i64]] = old.treasury[:] if old else filled(companies)
        # The bank is unlimited. Its balance makes all the money sum to 0.
        self.bank: i64 = old.bank if old else -players * self.cash[0]

        self.pool: Final[vec[i64]] = old.pool[:] if old else title.shares[:]
        self.holdings: Final[vec[i64]] = old.holdings[:] if old else filled(companies * players)
        self.shares_held: Final[vec[i64]] = old.shares_held[:] if old else filled(companies)
        self.floated: i64 = old.floated if old else 0  # company bits; an acquired one keeps its bit
        self.operating: i64 = old.operating if old else 0
        # Who has each company's printed home now.
        self.heir: Final[vec[i64]] = old.heir[:] if old else vec[i64](range(companies))

        self.value: Final[vec[i64]] = old.value[:] if old else title.printed_value[:]
        self.income: Final[vec[i64]] = old.income[:] if old else filled(companies)
        self.built: i64 = old.built if old else 0  # link bits, like the two below
        self.track: Final[vec[i64]] = old.track[:] if old else filled(companies)
        # The links that touch a company's track or homes.
        self.reach: Final[vec[i64]] = old.reach[:] if old else title.home_links[:]

    def copy(self) -> Railways:
        return Railways(self.title, self.players, self)

    def write_key(self, key: KeyWriter) -> None:
        """The other fields follow from these."""
        key.add(self.dividends_paid)
        key.add(self.floated)
        key.add(self.operating)
        key.table(self.months)
        key.table(self.cash)
        key.table(self.treasury)
        key.table(self.pool)
        key.table(self.holdings)
        key.table(self.heir)
        key.table(self.value)
        key.table(self.income)
        key.table(self.track)

    # Time.

    def is_quiet(self) -> bool:
        """Say whether these are the early rounds, in which no merger can happen."""
        return self.dividends_paid < self.title.quiet_rounds

    def months_left(self, seat: i64) -> i64:
        return max(self.round_months - self.months[seat], 0)

    # Shares.

    def held(self, seat: i64, company: i64) -> i64:
        return self.holdings[company * self.players + seat]

    def shares_of(self, seat: i64) -> i64:
        total: i64 = 0
        for company in range(self.title.company_count):
            total += self.held(seat, company)
        return total

    def pool_size(self) -> i64:
        total: i64 = 0
        for shares in self.pool:
            total += shares
        return total

    def has_floated(self, company: i64) -> bool:
        return has_bit(self.floated, company)

    def is_operating(self, company: i64) -> bool:
        return has_bit(self.operating, company)

    def unfloated_count(self) -> i64:
        return self.title.company_count - count_bits(self.floated)

    def add_shares(self, seat: i64, company: i64, count: i64) -> None:
        self.holdings[company * self.players + seat] += count
        self.shares_held[company] += count

    def sell_share(self, company: i64, seller: i64, buyer: i64, price: i64) -> None:
        """Sell a player's share, or with NOBODY as the seller a pool share."""
        self.cash[buyer] -= price
        self.add_shares(buyer, company, 1)
        if seller != NOBODY:
            self.cash[seller] += price
            self.add_shares(seller, company, -1)
            return
        self.treasury[company] += price
        self.pool[company] -= 1
        self.floated |= bit(company)
        self.operating |= bit(company)

    # Dividends.

    def dividend(self, company: i64) -> i64:
        """Return what a share would be paid now."""
        shares = self.shares_held[company]
        return self.income[company] // shares if shares else 0

    def dividends_of(self, seat: i64) -> i64:
        total: i64 = 0
        for company in range(self.title.company_count):
            if self.held(seat, company):
                total += self.held(seat, company) * self.dividend(company)
        return total

    def pay_dividend(self, company: i64) -> i64:
        each = self.dividend(company)
        for seat in range(self.players):
            self.cash[seat] += each * self.held(seat, company)
        self.bank -= each * self.shares_held[company]
        return each

    # The map.

    def link_income(self, link: i64) -> i64:
        return self.value[self.title.one_end[link]] + self.value[self.title.other_end[link]]

    def links_at(self, company: i64, town: i64) -> i64:
        return count_bits(self.track[company] & self.title.links_at[town])

    def has_track(self, town: i64) -> bool:
        return self.built & self.title.links_at[town] != 0

    def developments(self, town: i64) -> i64:
        return self.value[town] - self.title.printed_value[town]

    def resident(self, town: i64) -> i64:
        """Return the operating company that has a home in the town, or NOBODY."""
        founder = self.title.founded_at[town]
        return self.heir[founder] if founder != NOBODY and self.has_floated(founder) else NOBODY

    def build(self, company: i64, link: i64, cost: i64) -> None:
        title = self.title
        self.treasury[company] -= cost
        self.bank += cost
        self.built |= bit(link)
        self.track[company] |= bit(link)
        self.reach[company] |= title.links_at[title.one_end[link]]
        self.reach[company] |= title.links_at[title.other_end[link]]
        self.income[company] += self.link_income(link)

    def develop(self, town: i64) -> None:
        self.value[town] += 1
        for company in range(self.title.company_count):
            self.income[company] += self.links_at(company, town)
