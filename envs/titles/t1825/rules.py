"""1825 as lists of steps, and what each variant does to it."""

from typing import Any, Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import HALT
from gym18xx.envs.engine.data.folder import Folder
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.routes import RouteSearch
from gym18xx.envs.engine.rules import Rules
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.deals import Consent
from gym18xx.envs.engine.steps.stock import ForcedSale
from gym18xx.envs.engine.tables import names_in
from gym18xx.envs.titles.t1825.building import BaseStep, BuildStep
from gym18xx.envs.titles.t1825.holdings import certificates
from gym18xx.envs.titles.t1825.operating import OperatingRound1825
from gym18xx.envs.titles.t1825.parts import COMPANIES, TANK, is_minor
from gym18xx.envs.titles.t1825.position import Position1825, own
from gym18xx.envs.titles.t1825.receivership import receiver
from gym18xx.envs.titles.t1825.revenue import Dividend1825, DividendStep1825, RunStep
from gym18xx.envs.titles.t1825.routes import RouteSearch1825
from gym18xx.envs.titles.t1825.stock import (
    BuyPrivate,
    BuyShare,
    SellPrivate,
    SellShares,
    Start,
    StockRound1825,
    StockTurn1825,
    deal,
)
from gym18xx.envs.titles.t1825.trains import BuyTrain1825, Discard1825, DiscardStep1825, TrainStep


def _overlays(variants: tuple[str, ...]) -> list[str]:
    if "wales" not in variants:
        if "strict_bank" in variants:
            raise InputError(
                "The variant 'strict_bank' changes only Wales. Add 'wales', or drop it."
            )
        return []
    changes = {"site_rules": "site_wales", "strict_bank": "strict_bank"}
    return ["wales"] + [name for variant, name in changes.items() if variant in variants]


def _add_own(pos: Position1825, snapshot: dict[str, Any]) -> None:
    title, turn = pos.title, snapshot["this_turn"]
    snapshot["band"] = pos.band
    snapshot["closed"] = names_in(pos.closed, title.company_names)
    for name, charter in snapshot["charters"].items():
        charter["place_among_equal_pars"] = pos.place_in_tie(title.company_names.index(name))
    if pos.is_operating():
        turn["lays_left"], turn["debt"] = pos.lays_left, pos.debt
        turn["leased"] = None if pos.leased == NOBODY else title.train_names[pos.leased]
    else:
        for seat, sold in enumerate(snapshot["this_round"]["sold"]):
            sold.extend(names_in(pos.sold[seat] >> COMPANIES, title.private_names))


class Rules1825(Rules):
    def __init__(self, folder: Folder, players: i64, variants: tuple[str, ...]) -> None:
        super().__init__(folder.load(_overlays(variants)), players, variants)
        self.wales: Final = "wales" in variants
        self.site_rules: Final = "site_rules" in variants
        sale, private_sale, train = SellShares(), SellPrivate(), BuyTrain1825()
        turn = StockTurn1825([sale, private_sale, BuyShare(), Start(), BuyPrivate()])
        self.opening = self.stock = StockRound1825([turn], [ForcedSale(sale, private_sale)])
        self.operating = OperatingRound1825(
            [BuildStep(), RunStep(), DividendStep1825(Dividend1825()), TrainStep(train)],
            [Consent([train]), BaseStep(), DiscardStep1825(Discard1825())],
        )
        self.seal()

    def set_up(self, seed: int) -> Position1825:
        pos = Position1825(self)
        deal(pos)
        return pos

    def operates_before(self, pos: Position, one: i64, other: i64) -> bool:
        if is_minor(one) != is_minor(other):
            return is_minor(other)
        if pos.par[one] != pos.par[other]:
            return pos.par[one] > pos.par[other]
        return own(pos).formation[one] < own(pos).formation[other]

    def caretaker(self, pos: Position) -> i64:
        return receiver(pos)

    def bank_cash(self, pos: Position) -> i64:
        return own(pos).bank_cash()

    def certificates(self, pos: Position, seat: i64) -> i64:
        return certificates(pos, seat)

    def new_search(self) -> RouteSearch:
        return RouteSearch1825(self.title.board)

    def calls_at(self, pos: Position, train: i64, stop: i64) -> bool:
        return train == TANK or pos.stop(stop).kind != HALT

    def snapshot(self, pos: Position) -> dict[str, Any]:
        snapshot = super().snapshot(pos)
        for company in snapshot["companies"].values():
            if company["president"] == NOBODY:
                company["president"] = None
        _add_own(own(pos), snapshot)
        return snapshot


RULES: Final = Rules1825
