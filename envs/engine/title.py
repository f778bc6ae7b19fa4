"""A title's components: companies, privates, trains and phases, read from its data files."""

from __future__ import annotations

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import COLOURS, NOWHERE, Board
from gym18xx.envs.engine.market import Market
from gym18xx.envs.engine.state import NOBODY

UNLIMITED: Final = 99
SHARE: Final = 10
PRESIDENT_PERCENT: Final = 20
_USUAL_CERTIFICATES: Final = [PRESIDENT_PERCENT] + [SHARE] * 8


def stops_of(span: i64) -> i64:
    """A train's *span* packs its most stops with how many of those can only be towns."""
    return span & 255


def cities_of(span: i64) -> i64:
    """Return the most cities and off-board areas that a train of this span may visit."""
    return (span & 255) - (span >> 8)


class Company:
    def __init__(self, name: str, data: dict[str, Any], board: Board) -> None:
        self.name: Final = name
        self.full_name: Final[str] = data["name"]
        home = board.hex_named[data["home"]]
        self.home: Final[i64] = home
        self.home_stop: Final[i64] = (
            board.first_stop[home] + int(data["city"]) if "city" in data else NOWHERE
        )
        self.reserves_home: Final[bool] = data.get("reserves_home", True)
        # Others may enter a home hex whose city is not yet chosen, as long as they leave a slot.
        self.shares_home: Final[bool] = data.get("shares_home", False)
        tokens = data["tokens"]  # their prices, or their number where the title prices them
        self.token_costs: Final = vec[i64](tokens if isinstance(tokens, list) else [0] * tokens)
        self.kind: Final[str] = data.get("kind", "major")
        self.is_minor: Final[bool] = data.get("kind") == "minor"
        self.par: Final[i64] = data.get("par", 0)  # 0 where its first buyer chooses
        certificates: list[int] = data.get("certificates", _USUAL_CERTIFICATES)
        self.certificates: Final = vec[i64](certificates)  # percentages, the president's first
        self.president_percent: Final[i64] = certificates[0]
        self.share_percent: Final[i64] = certificates[-1]


class Private:
    def __init__(self, name: str, data: dict[str, Any], board: Board, companies: list[str]) -> None:
        self.name: Final = name
        self.full_name: Final[str] = data["name"]
        self.price: Final[i64] = data.get("price", 0)
        self.revenue: Final[i64] = data["revenue"]
        self.resold: Final[bool] = data.get("resold", True)
        self.blocks: Final = [board.hex_named[hex_] for hex_ in data.get("blocks", [])]
        company, percent = data.get("brings", [None, 0])
        self.brings: Final[i64] = companies.index(company) if company else NOBODY
        self.brings_percent: Final[i64] = percent


class Train:
    def __init__(
        self, name: str, data: dict[str, Any], trains: list[str], phases: list[str]
    ) -> None:
        self.name: Final = name
        self.count: Final[i64] = data.get("count", UNLIMITED)
        self.price: Final[i64] = data["price"]
        towns: i64 = data.get("extra_towns", 0)
        stops: i64 = data.get("stops", UNLIMITED)
        self.stops: Final = stops + towns
        self.span: Final = stops + towns | towns << 8
        self.phase: Final[i64] = phases.index(data.get("phase", name))
        early = data.get("on_sale_from")
        self.on_sale_from: Final[i64] = phases.index(early) if early else UNLIMITED
        self.trade_ins: Final[i64] = sum(1 << trains.index(t) for t in data.get("trade_ins", []))
        self.trade_in_price: Final[i64] = data.get("trade_in_price", 0)


class Phase:
    def __init__(
        self, name: str, data: dict[str, Any], trains: list[str], companies: list[Company]
    ) -> None:
        self.name: Final = name
        self.train_limit: Final[i64] = data["train_limit"]
        others = data.get("other_limits", {})  # by kind of company
        self.limits: Final = vec[i64]([others.get(c.kind, data["train_limit"]) for c in companies])
        self.colour: Final[i64] = COLOURS[data["colour"]]
        self.operating_rounds: Final[i64] = data["operating_rounds"]
        self.privates_on_sale: Final[bool] = data.get("privates") == "on sale"
        self.privates_closed: Final[bool] = data.get("privates") == "closed"
        self.rusts: Final[i64] = trains.index(data["rusts"]) if "rusts" in data else NOBODY


class Title:
    def __init__(self, data: dict[str, Any], board: Board) -> None:
        self.data: Final = data  # for the keys that only one title has
        self.id: Final[str] = data["id"]
        self.currency: Final[str] = data["currency"]
        self.bank: Final[i64] = data["bank"]
        self.holding_limit: Final[i64] = data["holding_limit"]
        self.pool_limit: Final[i64] = data["pool_limit"]
        self.float_percent: Final[i64] = data["float_percent"]
        self.last_turn: Final[i64] = data.get("last_turn", 1 << 62)
        seats = data["players"].items()
        self.starting_cash: Final[dict[int, int]] = {int(n): row["cash"] for n, row in seats}
        self.cert_limit: Final[dict[int, int]] = {int(n): row["certificates"] for n, row in seats}
        self.board: Final = board
        self.market: Final = Market(data["market"])

        companies: list[str] = list(data["companies"])
        privates: list[str] = list(data["privates"])
        trains: list[str] = list(data["trains"])
        phases: list[str] = list(data["phases"])
        self.company_names: Final = companies
        self.private_names: Final = privates
        self.train_names: Final = trains
        self.phase_names: Final = phases
        self.companies: Final = vec[Company](
            [Company(name, data["companies"][name], board) for name in companies]
        )
        self.privates: Final = vec[Private](
            [Private(name, data["privates"][name], board, companies) for name in privates]
        )
        self.trains: Final = vec[Train](
            [Train(name, data["trains"][name], trains, phases) for name in trains]
        )
        self.phases: Final = vec[Phase](
            [Phase(name, data["phases"][name], trains, list(self.companies)) for name in phases]
        )
        self.company_count: Final[i64] = len(companies)
        self.private_count: Final[i64] = len(privates)
        self.train_count: Final[i64] = len(trains)
        self.blocked_by: Final = vec[i64]([NOBODY] * board.hex_count)  # by hex: a private
        for private in range(self.private_count):
            for hex_ in self.privates[private].blocks:
                self.blocked_by[hex_] = private

    def money(self, amount: int) -> str:
        return f"{'-' if amount < 0 else ''}{self.currency}{abs(amount):,}"
