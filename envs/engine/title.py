"""A title's components: companies, privates, trains and phases, read from its data files."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import COLOURS, NOWHERE, UNLIMITED, Board
from gym18xx.envs.engine.data.schema import (
    CompanyData,
    PhaseData,
    PrivateData,
    RailwayData,
    TrainData,
)
from gym18xx.envs.engine.market import Market
from gym18xx.envs.engine.state import NOBODY

SHARE: Final = 10
PRESIDENT_PERCENT: Final = 20  # the usual one. The rules ask `Rules.president_percent`.


def stops_of(span: i64) -> i64:
    """A train's *span* packs its most stops with how many of those can only be towns."""
    return span & 255


def cities_of(span: i64) -> i64:
    """Return the most cities and off-board areas that a train of this span may visit."""
    return (span & 255) - (span >> 8)


class Company:
    def __init__(self, name: str, data: CompanyData, board: Board) -> None:
        self.name: Final = name
        self.full_name: Final[str] = data.name
        self.colour: Final[str] = data.colour or ""
        home = board.hex_named[data.home]
        self.home: Final[i64] = home
        city = data.city
        self.home_stop: Final[i64] = NOWHERE if city is None else board.first_stop[home] + i64(city)
        self.reserves_home: Final[bool] = data.reserves_home
        # Others may enter a home hex whose city is not yet chosen, as long as they leave a slot.
        self.shares_home: Final[bool] = data.shares_home
        self.token_costs: Final = vec[i64](data.tokens)
        self.kind: Final[str] = data.kind
        self.is_minor: Final[bool] = data.kind == "minor"
        self.par: Final[i64] = data.par  # 0 where its first buyer chooses
        self.certificates: Final = vec[i64](data.certificates)  # percentages, the president's first
        self.president_percent: Final[i64] = data.certificates[0]
        self.share_percent: Final[i64] = data.certificates[-1]


class Private:
    def __init__(self, name: str, data: PrivateData, board: Board, companies: list[str]) -> None:
        self.name: Final = name
        self.full_name: Final[str] = data.name
        self.price: Final[i64] = data.price
        self.revenue: Final[i64] = data.revenue
        self.least_players: Final[i64] = data.least_players
        self.resold: Final[bool] = data.resold
        self.blocks: Final = [board.hex_named[hex_] for hex_ in data.blocks]
        company, percent = data.brings or ("", 0)
        self.brings: Final[i64] = companies.index(company) if company in companies else NOBODY
        self.brings_percent: Final[i64] = percent  # of the drawn company, if `brings` is NOBODY
        # In a player's hands it outlasts the others, and then pays this.
        self.lasts: Final[bool] = data.lasting_revenue is not None
        self.lasting_revenue: Final[i64] = data.lasting_revenue or 0


class Train:
    def __init__(self, name: str, data: TrainData, trains: list[str], phases: list[str]) -> None:
        self.name: Final = name
        self.count: Final[i64] = data.count or UNLIMITED
        self.price: Final[i64] = data.price
        towns: i64 = data.extra_towns
        stops: i64 = data.stops or UNLIMITED
        self.stops: Final = stops + towns
        self.span: Final = stops + towns | towns << 8
        self.phase: Final[i64] = phases.index(data.phase or name)
        early = data.on_sale_from
        self.on_sale_from: Final[i64] = phases.index(early) if early else UNLIMITED
        self.trade_ins: Final[i64] = sum({1 << trains.index(old) for old in data.trade_ins})
        self.trade_in_price: Final[i64] = data.trade_in_price
        self.is_exported: Final[bool] = data.exported


class Phase:
    def __init__(
        self, name: str, data: PhaseData, trains: list[str], companies: list[Company]
    ) -> None:
        self.name: Final = name
        self.train_limit: Final[i64] = data.train_limit
        others = data.other_limits  # by kind of company
        self.limits: Final = vec[i64]([others.get(c.kind, data.train_limit) for c in companies])
        self.colour: Final[i64] = COLOURS[data.colour]
        self.operating_rounds: Final[i64] = data.operating_rounds
        self.privates_on_sale: Final[bool] = data.privates == "on sale"
        self.privates_closed: Final[bool] = data.privates == "closed"
        self.rusts: Final[i64] = NOBODY if data.rusts is None else trains.index(data.rusts)


class Title:
    def __init__(self, title_id: str, data: RailwayData, board: Board) -> None:
        self.id: Final = title_id
        self.data: Final = data  # for the keys that no hot path reads
        self.currency: Final[str] = data.currency
        self.bank: Final[i64] = data.bank
        self.holding_limit: Final[i64] = data.holding_limit
        self.pool_limit: Final[i64] = data.pool_limit
        self.float_percent: Final[i64] = data.float_percent
        self.last_turn: Final[i64] = data.last_turn or 1 << 62
        self.is_permissive: Final[bool] = data.track == "permissive"
        self.home_tokens_first: Final[bool] = data.home_tokens == "round"
        self.one_sale: Final[bool] = data.stock_round.one_sale
        self.sells_after_buying: Final[bool] = data.stock_round.order != "sell buy"
        self.sells_on_both_sides: Final[bool] = data.stock_round.order == "sell buy sell"
        seats = data.players.items()
        self.starting_cash: Final[dict[int, int]] = {count: row.cash for count, row in seats}
        self.cert_limit: Final[dict[int, int]] = {count: row.certificates for count, row in seats}
        self.board: Final = board
        self.market: Final = Market(data.market)
        companies: list[str] = list(data.companies)
        trains: list[str] = list(data.trains)
        phases: list[str] = list(data.phases)
        self.company_names: Final = companies
        self.private_names: Final[list[str]] = list(data.privates)
        self.train_names: Final = trains
        self.phase_names: Final = phases
        self.companies: Final = vec[Company](
            [Company(name, row, board) for name, row in data.companies.items()]
        )
        self.privates: Final = vec[Private](
            [Private(name, row, board, companies) for name, row in data.privates.items()]
        )
        self.trains: Final = vec[Train](
            [Train(name, row, trains, phases) for name, row in data.trains.items()]
        )
        self.phases: Final = vec[Phase](
            [Phase(name, row, trains, list(self.companies)) for name, row in data.phases.items()]
        )
        self.company_count: Final[i64] = len(companies)
        self.private_count: Final[i64] = len(data.privates)
        self.train_count: Final[i64] = len(trains)
        rusting = [int(phase.rusts) for phase in self.phases]
        self.first_permanent: Final[i64] = max(rusting) + 1  # no train from here on ever rusts
        self.has_draw: Final = any(p.brings_percent and p.brings == NOBODY for p in self.privates)
        # By hex: the private that blocks it, and the one that pays for its terrain.
        self.blocked_by: Final = vec[i64]([NOBODY] * board.hex_count)
        self.freed_by: Final = vec[i64]([NOBODY] * board.hex_count)
        for private, details in enumerate(data.privates.values()):
            for hex_ in self.privates[private].blocks:
                self.blocked_by[hex_] = private
            for hex_ in range(board.hex_count):
                if board.hexes[hex_].terrain == details.free_terrain:
                    self.freed_by[hex_] = private

    def money(self, amount: int) -> str:
        return f"{'-' if amount < 0 else ''}{self.currency}{abs(amount):,}"
