"""1830 as lists of steps, and what each variant does to them."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.loader import load_title
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.engine.rounds import OperatingRound, StockRound
from gym18xx.envs.engine.rules import Pass, Rules, Step
from gym18xx.envs.engine.steps.deals import Consent
from gym18xx.envs.engine.steps.privates import CompanyBuysPrivate, PlayerBuysPrivate, PrivatesStep
from gym18xx.envs.engine.steps.revenue import DividendStep, RunStep
from gym18xx.envs.engine.steps.stock import BuyShare, ForcedSale, Par, SellShares, StockTurn
from gym18xx.envs.engine.steps.tokens import HomeCityStep, TokenStep
from gym18xx.envs.engine.steps.track import LayTile
from gym18xx.envs.engine.steps.trains import BuyTrain, DiscardStep, TrainStep
from gym18xx.envs.titles.t1830.auction import Auction, Bids
from gym18xx.envs.titles.t1830.bonds import (
    Bonds,
    BuyBond,
    InterestStep,
    Issue,
    NewClassStep,
    RedemptionStep,
    SellBond,
)
from gym18xx.envs.titles.t1830.powers import (
    CS_LAY,
    DH_LAY,
    BOCloses,
    DHLay,
    DHTokenStep,
    MHExchange,
    PrivateLay,
)

TITLE: Final = load_title("gym18xx.envs.titles.t1830")
_WITH_THIRD_6: Final = load_title("gym18xx.envs.titles.t1830", ["optional_6_train.toml"])
VARIANTS: Final = {
    "bonds": "companies issue bonds and players hold them (John Puddifoot's rules)",
    "multiple_brown_from_ipo": "several brown-zone shares in a turn may include unsold ones",
    "optional_6_train": "the bank has three 6-trains in place of two",
    "deals": "privates and trains may be sold between different players, with consent",
}


class Rules1830(Rules):
    def __init__(self, players: i64, variants: tuple[str, ...]) -> None:
        title = _WITH_THIRD_6 if "optional_6_train" in variants else TITLE
        super().__init__(title, players, variants)
        self.multiple_from_unsold: Final = "multiple_brown_from_ipo" in variants
        self.bids: Final = Bids(self)
        self.cs_lay: Final = PrivateLay(self, CS_LAY, "CS")
        self.dh_lay: Final = DHLay(self, DH_LAY, "DH")
        self.bonds: Final = Bonds(self) if "bonds" in variants else None
        self.extras.append(BOCloses(title))
        self.opening = Auction(self.bids)
        exchange = MHExchange(title)
        self.stock = self._stock_round(exchange)
        self.operating = self._operating_round(exchange)
        if self.bonds is not None:
            self.extras.append(self.bonds)
        self.seal()

    def is_opening(self, pos: Position) -> bool:
        return pos.privates_of(BANK) != 0

    def _stock_round(self, exchange: MHExchange) -> StockRound:
        sale, private = SellShares(), PlayerBuysPrivate()
        purchase = BuyShare(self.multiple_from_unsold)
        turn, forced_sale = StockTurn([sale, purchase, Par(), private]), ForcedSale(sale)
        if self.bonds is not None:
            turn.add_trade(BuyBond(self.bonds))
            turn.add_trade(SellBond(self.bonds, None))
            forced_sale.add(SellBond(self.bonds, None))
        turn.add(exchange)
        forced_sale.add(exchange)
        return StockRound([turn], [Consent([private]), forced_sale])

    def _operating_round(self, exchange: MHExchange) -> OperatingRound:
        private, train = CompanyBuysPrivate(), BuyTrain()
        trains = TrainStep(train)
        steps: list[Step] = [
            Step("track", [Pass(), LayTile(), self.dh_lay]),
            TokenStep(),
            RunStep(),
            DividendStep(),
            trains,
            PrivatesStep([private, self.cs_lay]),
        ]
        if self.bonds is not None:
            place = steps.index(trains)
            steps[place:place] = [InterestStep(self.bonds), RedemptionStep(self.bonds)]
            steps.append(NewClassStep(self.bonds))
            trains.add(SellBond(self.bonds, trains.debt))

        free_token, home_city = DHTokenStep(self.dh_lay), HomeCityStep()
        own_discard, rival_discard = DiscardStep(True), DiscardStep(False)
        decisions = [*steps, home_city, own_discard]
        for step in decisions:
            step.add(private)
        if self.bonds is not None:
            for step in [*decisions, free_token]:
                step.add(Issue(self.bonds))
        for step in [*decisions, free_token, rival_discard]:
            step.add(self.cs_lay)
            step.add(exchange)
        consent = Consent([private, train])
        return OperatingRound(steps, [consent, free_token, home_city, own_discard, rival_discard])
