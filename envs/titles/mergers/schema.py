"""The keys of the merger game's title.toml."""

from typing import Literal

from gym18xx.envs.engine.data.schema import Colour, Heading, Money, Name
from gym18xx.envs.toml_files import Section


class CompanyData(Section):
    home: str
    shares: int
    colour: Colour


class TownData(Section):
    value: int
    links: list[str]


class MergerData(Heading):
    least_bid: Money
    link_cost: Money
    links_per_town: int
    most_developments: int
    quiet_rounds: int
    rounds: int
    last_companies: int
    months: dict[Literal["expand", "develop", "capitalise", "idle"], int]
    players: dict[int, dict[Literal["cash", "months"], int]]
    initial: dict[Name, CompanyData]
    secondary: dict[Name, CompanyData]
    towns: dict[str, TownData]


SCHEMA = MergerData
