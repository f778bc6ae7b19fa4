"""The keys that 1835 adds to title.toml."""

from pydantic import Field

from gym18xx.envs.engine.data.schema import CompanyData, Money, Name, PrivateData, RailwayData
from gym18xx.envs.toml_files import Section


class ItemData(Section):
    price: Money
    least_bid: Money | None = None
    count: int = 1
    private: Name | None = None
    brings: tuple[Name, int] | tuple[()] = ()
    exchanged: int = 0
    free_share: bool = False


class Private1835(PrivateData):
    tiles: list[Name] = Field(default=[])
    upgrades: bool = False
    token: Name | None = None
    closes: str = ""


class Company1835(CompanyData):
    float_percent: int | None = None
    after: list[tuple[Name, int]] = Field(default=[])


class BridgeData(Section):
    between: list[Name] = Field(default=[])
    cost: Money = 0


class Data1835(RailwayData):
    forms: dict[str, list[str]]
    clashes: dict[str, list[str]]
    token_cost_per_hex: Money
    packet: list[list[Name]]
    items: dict[Name, ItemData]
    privates: dict[Name, Private1835]  # type: ignore[assignment]
    companies: dict[Name, Company1835]  # type: ignore[assignment]
    positions: dict[int, list[list[Name]]]
    bridge: BridgeData = BridgeData()
    only_on: dict[Name, Name] = Field(default={})


SCHEMA = Data1835
