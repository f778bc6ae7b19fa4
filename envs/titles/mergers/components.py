"""The map, the companies and the numbers of the host game."""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.data.folder import shipped_folder
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, filled
from gym18xx.envs.titles.mergers.schema import MergerData

MOST_LINKS: Final = 62  # a company's track is one bit set


class Components:
    """Towns, links and companies go by number. The initial companies come first."""

    def __init__(self, data: MergerData) -> None:
        self.least_bid: Final[i64] = data.least_bid
        self.link_cost: Final[i64] = data.link_cost
        self.links_per_town: Final[i64] = data.links_per_town
        self.most_developments: Final[i64] = data.most_developments
        self.quiet_rounds: Final[i64] = data.quiet_rounds
        self.rounds: Final[i64] = data.rounds
        self.last_companies: Final[i64] = data.last_companies
        self.expand_months: Final[i64] = data.months["expand"]
        self.develop_months: Final[i64] = data.months["develop"]
        self.capitalise_months: Final[i64] = data.months["capitalise"]
        self.idle_months: Final[i64] = data.months["idle"]
        counts = data.players.items()
        self.starting_cash: Final[dict[int, int]] = {n: row["cash"] for n, row in counts}
        self.round_months: Final[dict[int, int]] = {n: row["months"] for n, row in counts}

        towns = data.towns
        links = [(town, other) for town, row in towns.items() for other in row.links]
        if len(links) > MOST_LINKS:
            raise ValueError(f"title.toml has {len(links)} links. Keep to {MOST_LINKS} or fewer.")
        self.town_names: Final[list[str]] = list(towns)
        self.town_count: Final[i64] = len(towns)
        self.printed_value: Final = vec[i64]([row.value for row in towns.values()])
        self.link_names: Final = [f"{one}-{other}" for one, other in links]
        self.link_count: Final[i64] = len(links)
        self.one_end: Final = vec[i64]([self.town_names.index(one) for one, _ in links])
        self.other_end: Final = vec[i64]([self.town_names.index(other) for _, other in links])
        self.links_at: Final = filled(self.town_count)  # link bits
        for link in range(self.link_count):
            self.links_at[self.one_end[link]] |= bit(link)
            self.links_at[self.other_end[link]] |= bit(link)

        companies = data.initial | data.secondary
        self.company_names: Final[list[str]] = list(companies)
        self.company_count: Final[i64] = len(companies)
        self.initial_count: Final[i64] = len(data.initial)
        self.colours: Final[dict[str, str]] = {name: row.colour for name, row in companies.items()}
        self.shares: Final = vec[i64]([row.shares for row in companies.values()])
        homes = [self.town_names.index(row.home) for row in companies.values()]
        self.home: Final = vec[i64](homes)
        self.home_links: Final = vec[i64]([self.links_at[town] for town in homes])
        self.founded_at: Final = filled(self.town_count, NOBODY)  # whose printed home it is
        for company in range(self.company_count):
            self.founded_at[self.home[company]] = company


TITLE: Final = Components(cast(MergerData, shipped_folder("gym18xx.envs.titles.mergers").data))
