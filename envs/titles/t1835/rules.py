"""1835 as lists of steps, and what each variant does to them."""

from itertools import combinations
from typing import Any, Final

from mypy_extensions import i64

from gym18xx.envs.engine.bot import Dice, mix
from gym18xx.envs.engine.chance import Chance
from gym18xx.envs.engine.data.folder import Folder
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import OptionalStep, Pass, Round, Rules, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.deals import Consent
from gym18xx.envs.engine.steps.stock import ForcedSale, StockTurn
from gym18xx.envs.engine.tables import bit
from gym18xx.envs.engine.title import SHARE
from gym18xx.envs.titles.t1835.auctions import Indianapolis, Maslen, OpenPlaces, VanderPluym
from gym18xx.envs.titles.t1835.bankruptcy import Bankruptcy
from gym18xx.envs.titles.t1835.building import BadenHomeStep, LayTile1835, PlaceToken1835, TrackStep
from gym18xx.envs.titles.t1835.certificates import certificate_count
from gym18xx.envs.titles.t1835.daybell import POSITIONS, Daybell
from gym18xx.envs.titles.t1835.equal_footing import EqualFootingLay, FiveRows
from gym18xx.envs.titles.t1835.flotation import Flotation, Release, float_major
from gym18xx.envs.titles.t1835.operating import OperatingRound1835
from gym18xx.envs.titles.t1835.orders import ForcedPass, ReversingLaps, TwoThreeTwo
from gym18xx.envs.titles.t1835.packet import PacketSale
from gym18xx.envs.titles.t1835.parts import BY, COMPANIES, DATA, FIRST_MAJOR, parts_of
from gym18xx.envs.titles.t1835.position import Position1835, own
from gym18xx.envs.titles.t1835.powers import PowerLay, PowerToken
from gym18xx.envs.titles.t1835.prussia import PrussiaStep
from gym18xx.envs.titles.t1835.revenue import Dividend1835, DividendStep1835, RunBest, RunStep1835
from gym18xx.envs.titles.t1835.sealed import SecretPlaces, Westerman, censor_history, redraw_bids
from gym18xx.envs.titles.t1835.snapshot import add_to_snapshot
from gym18xx.envs.titles.t1835.stock import BuyShare, Nationalise, SellShares, StockRound1835
from gym18xx.envs.titles.t1835.stroup import (
    AnyOrder,
    DeliveryStep,
    FloatAtTurn,
    FloatStep,
    PurchaseOrPromise,
)
from gym18xx.envs.titles.t1835.swaps import SwapStep
from gym18xx.envs.titles.t1835.trains import BuyTrain1835, DiscardStep1835, EmergencyStep, TrainStep

EXTRA_CERTIFICATE_AT: Final = 80


def _check_variants(players: i64, variants: tuple[str, ...]) -> None:
    for one, other in combinations(variants, 2):
        kin = {DATA.forms.get(name, [name])[0] for name in (one, other)}
        for reason, rivals in DATA.clashes.items():
            if kin.issubset(rivals):
                raise InputError(f"The variants '{one}' and '{other}' clash: {reason}. Drop one.")
    if "daybell" in variants and players not in POSITIONS:
        raise InputError(
            f"The variant 'daybell' has no starting positions for {players} players. "
            f"Play it with {min(POSITIONS)} to {max(POSITIONS)}."
        )


def _packet_sale(variants: tuple[str, ...]) -> PacketSale:
    thompson, butcher = PacketSale(any_item=True), ReversingLaps(lambda lap: lap % 2 == 1, True)
    methods: dict[str, PacketSale] = {
        "vander_pluym": VanderPluym(),
        "maslen": Maslen(),
        "maslen_kitty": Maslen(kitty_waits=True),
        "maslen_thomas": Maslen(below_price=True),
        "snake": ReversingLaps(lambda lap: lap == 1),
        "clemens": ReversingLaps(lambda lap: lap == 0, any_item=True),
        "forced_pass": ForcedPass(),
        "thompson": butcher,
        "thompson_plain": thompson,
        "thompson_opening": thompson,
        "butcher_opening": butcher,
        "equal_footing": FiveRows(),
    }
    return next((methods[name] for name in variants if name in methods), PacketSale())


def _first_round(players: i64, variants: tuple[str, ...], packet: PacketSale) -> Round:
    if "westerman" in variants:
        return Westerman()
    if "daybell" in variants:
        return Daybell(players)
    if "indianapolis_secret" in variants:
        return SecretPlaces()
    return OpenPlaces() if "indianapolis" in variants else packet


def _release(variants: tuple[str, ...]) -> Release:
    if "stroup" in variants:
        return AnyOrder()
    return TwoThreeTwo() if "thompson" in variants or "thompson_plain" in variants else Release()


class Rules1835(Rules):
    def __init__(self, folder: Folder, players: i64, variants: tuple[str, ...]) -> None:
        _check_variants(players, variants)
        super().__init__(folder.load(variants), players, variants)
        self.parts: Final = parts_of(self.title)
        self.packet: Final = _packet_sale(variants)
        self.release: Final = _release(variants)
        self.flotation: Final[Flotation] = FloatAtTurn() if "stroup" in variants else Flotation()
        self.minors_await_bayern: Final = "clemens" in variants
        self.laps_repeat: Final = "equal_footing" in variants
        self.kitty_waits: Final = "maslen_kitty" in variants
        self.opening = _first_round(players, variants, self.packet)
        self.has_chance: Final = "forced_pass" in variants or isinstance(self.opening, Indianapolis)
        self.has_secrets = self.has_chance or "westerman" in variants
        if "dagger" in variants:
            self.single_runners = bit(FIRST_MAJOR) - 1
        self.other_rounds.append(self.packet)
        self.stock = self._stock_round()
        self.operating = self._operating_round()
        self.seal()

    def certificates(self, pos: Position, seat: i64) -> i64:
        return certificate_count(own(pos), seat)

    def certificate_limit(self, pos: Position, seat: i64) -> i64:
        limit = self.cert_limit
        for major in range(FIRST_MAJOR, COMPANIES):
            if pos.held(seat, major) >= EXTRA_CERTIFICATE_AT:
                limit += 1
        return limit

    def _stock_round(self) -> Round:
        sale = SellShares()
        turn = StockTurn([sale, BuyShare(), Nationalise()])
        first = [SwapStep(), PrussiaStep(), DiscardStep1835(), ForcedSale(sale)]
        return StockRound1835([turn], first)

    def _operating_round(self) -> Round:
        lay = (
            EqualFootingLay(self.title.board, self.parts.data)
            if "equal_footing" in self.variants
            else LayTile1835()
        )
        purchase = PurchaseOrPromise() if "stroup" in self.variants else BuyTrain1835()
        power_token = PowerToken()
        steps: list[Step] = [
            TrackStep(lay, PowerLay(), power_token),
            OptionalStep("token", [Pass(), PlaceToken1835(), power_token]),
            RunStep1835(RunBest()),
            DividendStep1835(Dividend1835()),
            TrainStep(purchase, Bankruptcy()),
        ]
        if "stroup" in self.variants:
            steps.insert(len(steps) - 1, DeliveryStep(purchase))
            steps.insert(0, FloatStep(purchase))
        interruptions: list[Step] = [
            Consent([purchase]),
            SwapStep(),
            BadenHomeStep(),
            PrussiaStep(),
            DiscardStep1835(),
            EmergencyStep(purchase),
        ]
        return OperatingRound1835(steps, interruptions)

    def set_up(self, seed: int) -> Position1835:
        pos = Position1835(self)
        pos.chance = Chance(seed)
        if self.parts.float_percent[BY] == 0:
            float_major(pos, BY)
        return pos

    def takes_turn(self, pos: Position, company: i64) -> bool:
        """A major with a marker does, even before it has floated."""
        president = pos.president[company]
        if company >= FIRST_MAJOR:
            return pos.is_started(company) and not (
                president == NOBODY and pos.has_floated(company)
            )
        has_bayern = pos.has_floated(BY) or pos.sold_percent(BY) >= self.title.float_percent
        is_working = president != NOBODY and not own(pos).is_out(president)
        return is_working and (has_bayern or not self.minors_await_bayern)

    def operates_before(self, pos: Position, one: i64, other: i64) -> bool:
        if one < FIRST_MAJOR or other < FIRST_MAJOR:
            return one < other
        return super().operates_before(pos, one, other)

    def is_opening(self, pos: Position) -> bool:
        return own(pos).items_left > 0

    def share_value(self, pos: Position, company: i64) -> i64:
        return pos.price(company) if pos.has_floated(company) else pos.par[company]

    def net_worth(self, pos: Position, seat: i64) -> i64:
        worth = pos.cash[seat]
        for major in range(FIRST_MAJOR, COMPANIES):
            worth += pos.held(seat, major) * self.share_value(pos, major) // SHARE
        return worth

    def snapshot(self, pos: Position) -> dict[str, Any]:
        snapshot = super().snapshot(pos)
        add_to_snapshot(own(pos), snapshot)
        return snapshot

    def conceal(self, pos: Position1835, seat: i64) -> None:
        """Draw afresh what a seat cannot know, by dice that depend only on what all can see."""
        if not self.has_secrets:
            return
        salt = mix(pos.turns_begun * 64 + pos.items_left, pos.to_act * 8 + seat)
        for cash in pos.cash:
            salt = mix(salt, int(cash))
        redraw_bids(pos, seat, Dice(salt))
        if self.has_chance:
            pos.chance = pos.chance.redrawn(salt)

    def view(self, match: Match, seat: i64) -> Match:
        seen = match.state.view(seat)
        assert isinstance(seen, Position1835)
        twin = Match(self, seen.chance.seed, match.max_moves, seen)
        twin.history = censor_history(match, seen, seat)
        return twin


RULES: Final = Rules1835
