"""The keys of a title's data files. docs/title-files.md explains each."""

from typing import Annotated, Any, Literal

from pydantic import Field

from gym18xx.envs.toml_files import Section

FORMAT = 1
DRAWN = "drawn"  # in `brings`, for a company that the seed chooses

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9&+.'_-]{0,11}$")]
Text = Annotated[str, Field(pattern=r"^[^\p{Cc}\p{Zl}\p{Zp}\x{FFFE}\x{FFFF}]*$", max_length=200)]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Money = Annotated[int, Field(ge=0, le=30_000)]
Price = Annotated[int, Field(ge=1, le=10_000)]
Percent = Annotated[int, Field(ge=5, le=100, multiple_of=5)]
Limit = Annotated[int, Field(ge=10, le=100, multiple_of=10)]
Revenue = Annotated[int, Field(ge=0, le=500, multiple_of=10)]  # routes are sorted by tens
ByColour = Annotated[list[Revenue], Field(min_length=3, max_length=4)]
Edge = Annotated[int, Field(ge=0, le=5)]
TrainLimit = Annotated[int, Field(ge=1, le=6)]


class StopData(Section):
    city: Revenue | ByColour | None = None
    town: Revenue | None = None
    offboard: Revenue | ByColour | None = None
    halt: Revenue | None = None
    diesel: Revenue | None = None
    slots: int = Field(default=1, ge=1, le=6)
    exits: list[Edge] = Field(default=[])
    bank: list[Edge] = Field(default=[])
    toll: Revenue = 0


class FaceData(Section):
    """What a tile and a printed hex have in common."""

    label: Text = ""
    cost: Money = 0
    stops: list[StopData] = Field(default=[], max_length=6)
    track: list[tuple[Edge, Edge]] = Field(default=[], max_length=15)
    upgrades: list[Name] | None = None
    promotes: dict[Name, list[Edge]] = Field(default={})


class TileData(FaceData):
    count: int | None = Field(default=None, ge=0, le=90)
    rotations: list[Edge] = Field(default=[0, 1, 2, 3, 4, 5])
    by_private: bool = False


class HexData(FaceData):
    place: Text = ""
    terrain: Text = ""
    barriers: list[Edge] = Field(default=[])
    group: Text = ""
    room: int = Field(default=0, ge=0, le=6)
    record_id: Name | None = None


Hexes = dict[Annotated[str, Field(pattern=r"^[A-Z][1-9][0-9]?$")], HexData]


class TilesData(Section):
    yellow: dict[Name, TileData] = Field(default={})
    green: dict[Name, TileData] = Field(default={})
    brown: dict[Name, TileData] = Field(default={})
    gray: dict[Name, TileData] = Field(default={})


class MapData(Section):
    white: Hexes = Field(default={})
    yellow: Hexes = Field(default={})
    green: Hexes = Field(default={})
    brown: Hexes = Field(default={})
    fixed: Hexes = Field(default={})
    offboard: Hexes = Field(default={})
    offmap: Hexes = Field(default={})


class SeatsData(Section):
    cash: Price
    certificates: int = Field(ge=2, le=100)


class TrainData(Section):
    price: Price
    count: int | None = Field(default=None, ge=1, le=90)
    stops: int | None = Field(default=None, ge=2, le=20)
    extra_towns: int = Field(default=0, ge=0, le=20)
    phase: Name | None = None
    on_sale_from: Name | None = None
    trade_ins: list[Name] = Field(default=[])
    trade_in_price: Money = 0
    exported: bool = False


class PhaseData(Section):
    train_limit: TrainLimit
    colour: Literal["yellow", "green", "brown", "gray"]
    operating_rounds: int = Field(ge=1, le=6)
    other_limits: dict[Name, TrainLimit] = Field(default={})
    privates: Literal["on sale", "closed"] | None = None
    rusts: Name | None = None


class LayData(Section):
    use: Literal["extra", "instead", "pair", "player", "seller"]
    hexes: list[Name] = Field(min_length=1)
    tiles: list[Name] = Field(default=[])
    free: bool = False
    token: bool = False


class ExchangeData(Section):
    company: Name
    pool: bool = True


class PrivateData(Section):
    name: Text
    revenue: Money
    price: Money = 0
    least_players: int = Field(default=2, ge=2, le=7)
    resold: bool = True
    blocks: list[Name] = Field(default=[])
    brings: tuple[Name, Percent] | None = None
    closes_with_train: bool = False
    lasting_revenue: Money | None = None
    free_terrain: Text | None = None
    lay: LayData | None = None
    exchange: ExchangeData | None = None


class CompanyData(Section):
    name: Text
    home: Name
    tokens: list[Money] = Field(min_length=1, max_length=20)
    city: int | None = Field(default=None, ge=0)
    colour: Colour | None = None
    certificates: list[Percent] = Field(default=[20] + [10] * 8, min_length=1)
    kind: Name = "major"
    par: Money = 0
    reserves_home: bool = True
    shares_home: bool = False


class AuctionData(Section):
    multiple: Literal[1, 5] = 1
    commits: Literal["every bid", "highest bid"] = "every bid"


class StockRoundData(Section):
    order: Literal["sell buy sell", "sell buy", "sell buy or buy sell"] = "sell buy sell"
    one_sale: bool = False
    private_trades: bool = False
    multiple_from_unsold: bool = False


class Heading(Section):
    """What the catalog reads of any title, with or without hexes."""

    format: Literal[1] = 1
    name: Text = ""
    base: Name | None = None
    site_name: Name | None = None
    variants: dict[Annotated[str, Field(pattern=r"^[a-z0-9_]{1,40}$")], Text] = Field(default={})
    implied: list[str] = Field(default=[])  # variants that are always in force on 18xx.games
    refused: dict[str, Text] = Field(default={})  # known variants, each with the reason
    players: dict[int, Any]


class RailwayData(Heading):
    players: dict[Annotated[int, Field(ge=2, le=7)], SeatsData] = Field(min_length=1)
    currency: Annotated[Text, Field(max_length=3)] = "$"
    bank: int = Field(ge=1, le=60_000)
    holding_limit: Limit = 60
    pool_limit: Limit = 50
    float_percent: Limit = 60
    last_turn: int | None = Field(default=None, ge=1, le=10_000)
    hexes: Literal["pointed", "flat"] = "pointed"
    least_room: int = Field(default=0, ge=0, le=6)
    track: Literal["permissive", "semi-restrictive"] = "permissive"
    home_tokens: Literal["turn", "round"] = "turn"
    market: list[str] = Field(min_length=1, max_length=30)
    auction: AuctionData = AuctionData()
    stock_round: StockRoundData = StockRoundData()
    trains: dict[Name, TrainData] = Field(min_length=2, max_length=12)
    phases: dict[Name, PhaseData] = Field(min_length=1, max_length=16)
    privates: dict[Name, PrivateData] = Field(min_length=1, max_length=12)
    companies: dict[Name, CompanyData] = Field(min_length=1, max_length=15)
