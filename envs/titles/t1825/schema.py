"""The keys that 1825 adds to title.toml."""

from gym18xx.envs.engine.data.schema import CompanyData, Money, Name, RailwayData


class Company1825(CompanyData):
    band: int
    train: Name | None = None
    reserves: Name | None = None


class Data1825(RailwayData):
    private_sale_fee: Money
    lease: Money
    companies: dict[Name, Company1825]  # type: ignore[assignment]


SCHEMA = Data1825
