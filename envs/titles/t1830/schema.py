"""The keys that 1830 adds to title.toml."""

from pydantic import Field

from gym18xx.envs.engine.data.schema import Money, Name, RailwayData
from gym18xx.envs.toml_files import Section


class BondData(Section):
    certificates: int = Field(ge=1, le=9)
    raises: Money
    interest: Money
    phase: Name


class BondsData(Section):
    A: BondData
    B: BondData
    C: BondData
    D: BondData
    E: BondData


class Data1830(RailwayData):
    bonds: BondsData


SCHEMA = Data1830
