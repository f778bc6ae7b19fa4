"""The standard rules: a whole game from a title's data. A title's own code overrides parts."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.auction import Auction, Bids
from gym18xx.envs.engine.data.folder import Folder
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.exports import DiscardAfterExport, Exports
from gym18xx.envs.engine.moves import FIRST_POWER
from gym18xx.envs.engine.position import BANK, CLOSED, Position
from gym18xx.envs.engine.rounds import OperatingRound, StockRound
from gym18xx.envs.engine.rules import Choice, Hooks, OptionalStep, Pass, Rules, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.deals import Consent
from gym18xx.envs.engine.steps.exchange import Exchange
from gym18xx.envs.engine.steps.private_lays import (
    UNUSED,
    LayInstead,
    OnSale,
    PairOfLays,
    PendingStep,
    PlayersLay,
    PrivateLay,
    SellersLay,
    new_lay,
)
from gym18xx.envs.engine.steps.privates import CompanyBuysPrivate, PlayerBuysPrivate
from gym18xx.envs.engine.steps.revenue import Dividend, DividendStep, RunStep, RunTrains
from gym18xx.envs.engine.steps.stock import BuyShare, Par, SellShares, StandardForcedSale, StockTurn
from gym18xx.envs.engine.steps.tokens import HomeCityStep, TokenStep
from gym18xx.envs.engine.steps.track import LayTile
from gym18xx.envs.engine.steps.trains import (
    BuyTrain,
    DiscardAfterPurchase,
    ForcedPurchase,
    TrainStep,
)
from gym18xx.envs.engine.title import Title

_SITE_FACTOR: Final = 1103515245  # of 18xx.games' generator, whose first draw picks the company
_SITE_INCREMENT: Final = 12345
SITE_SEEDS: Final = 2**31


class ClosesWithTrain(Hooks):
    def __init__(self, private: i64) -> None:
        self.private: Final = private

    def on_train_bought(self, pos: Position) -> None:
        if pos.operator == pos.brought_by(self.private):
            pos.private_owner[self.private] = CLOSED


class TrackStep(Step):
    def __init__(self, lays: list[PrivateLay]) -> None:
        super().__init__("track", [Pass(), LayTile()])
        self.lays: Final = vec[PrivateLay](lays)
        for lay in lays:
            self.add(lay)

    def asks(self, pos: Position) -> bool:
        if not pos.tiled:
            return True
        for lay in self.lays:
            if lay.keeps_track_open(pos):
                return True
        return False


def _layout_of(title: Title) -> list[object]:
    """Return all that a title's actions and observation are laid out by."""
    board, market = title.board, title.market
    hexes = [(hex_.name, [stop.kind for stop in hex_.printed.stops]) for hex_ in board.hexes]
    powers = [(row.lay, row.exchange) for row in title.data.privates.values()]
    return [
        *(title.company_names, title.private_names, title.train_names, title.phase_names),
        *(hexes, list(board.stop_hex), list(board.tile_named), len(market.par_cells), powers),
        *(title.pool_limit, sorted(title.starting_cash), title.has_draw),
    ]


class StandardRules(Rules):
    def __init__(self, folder: Folder, players: i64, variants: tuple[str, ...]) -> None:
        title = folder.load(variants, is_standard=True)
        if _layout_of(title) != _layout_of(folder.load(is_standard=True)):
            raise InputError(
                f"The variants {', '.join(variants)} of {folder.id} would change its actions. "
                "A variant may change numbers, but not the list of pieces, pars, powers or seats."
            )
        super().__init__(title, players, variants)
        changes = [folder.table(f"{name}.toml") or {} for name in title.data.variants]
        turns = [table.get("stock_round") for table in changes]
        # All variants share one observation, which must have room for the limits of each.
        self.stock_turn_varies: Final = any(
            isinstance(turn, dict) and ("order" in turn or "one_sale" in turn) for turn in turns
        )
        self.bids: Final = Bids(self)
        self.lays: Final[list[PrivateLay]] = []
        self.exchanges: Final[list[Exchange]] = []
        for private, data in enumerate(title.data.privates.values()):
            kind = FIRST_POWER + len(self.lays) + len(self.exchanges)
            if data.lay is not None:
                self.lays.append(new_lay(self, kind, private, data.lay))
            if data.exchange is not None:
                self.exchanges.append(Exchange(title, kind, private, data.exchange))
            if data.closes_with_train:
                self.hooks.append(ClosesWithTrain(private))
        self.hooks.extend([OnSale(lay) for lay in self.lays if isinstance(lay, SellersLay)])
        self.has_exports: Final = any(train.is_exported for train in title.trains)
        if self.has_exports:
            self.hooks.append(Exports())
        self._track: Final = TrackStep([lay for lay in self.lays if _is_for_track(lay)])
        self.players_lay = any(isinstance(lay, PlayersLay) for lay in self.lays)
        self.add_own_rules()
        self.opening = Auction(self.bids)
        self.stock = self._stock_round()
        self.operating = self._operating_round()
        self.seal()

    # What a title may change.

    def add_own_rules(self) -> None:
        """Add hooks and reserve notes, before the rounds are put together."""

    def share_purchase(self) -> BuyShare:
        return BuyShare(self.title)

    def train_step(self) -> TrainStep:
        return TrainStep(BuyTrain(), ForcedPurchase())

    def extend_stock_turn(self, turn: StockTurn, forced_sale: Step) -> None:
        pass

    def extend_operating_turn(self, steps: list[Step]) -> None:
        pass

    def extend_decision(self, step: Step) -> None:
        """Add what the operating company may do at any decision of its turn."""

    # The game.

    def set_up(self, seed: int) -> Position:
        pos = Position(self)
        if self.title.has_draw:
            draw = (seed * _SITE_FACTOR + _SITE_INCREMENT) % SITE_SEEDS
            pos.drawn = draw % len(self.title.companies)
        for private in range(self.title.private_count):
            if self.players < self.title.privates[private].least_players:
                pos.private_owner[private] = CLOSED
        return pos

    def is_opening(self, pos: Position) -> bool:
        return pos.privates_of(BANK) != 0

    def forget_stale(self, pos: Position, notes: vec[i64]) -> None:
        super().forget_stale(pos, notes)
        self.bids.forget_stale(pos, notes)
        for lay in self.lays:
            lay.forget_stale(pos, notes)

    def snapshot(self, pos: Position) -> dict[str, Any]:
        snapshot = super().snapshot(pos)
        self.bids.add_to_snapshot(pos, snapshot)
        names = self.title.private_names
        used = [names[lay.private] for lay in self.lays if lay.status(pos) != UNUSED]
        snapshot["powers_used"] = used
        if self.title.has_draw:
            snapshot["drawn"] = self.title.company_names[pos.drawn]
        if pos.operator != NOBODY:
            snapshot["this_turn"]["tiles_laid"] = int(pos.tiled)
        return snapshot

    def after_own_lay(self, pos: Position) -> None:
        pos.tiled = pos.has_moved = True
        if not self._track.asks(pos):
            pos.end_step()

    def _stock_round(self) -> StockRound:
        sale, private = SellShares(), PlayerBuysPrivate()
        turn, forced_sale = (
            StockTurn([sale, self.share_purchase(), Par()]),
            StandardForcedSale(sale),
        )
        interruptions: list[Step] = [forced_sale]
        if self.title.data.stock_round.private_trades:
            turn.add_trade(private)
            interruptions.insert(0, Consent([private]))
        self.extend_stock_turn(turn, forced_sale)
        steps: list[Step] = [turn, forced_sale]
        if self.has_exports:
            interruptions.insert(0, DiscardAfterExport())
            steps.append(interruptions[0])
        powers: list[Choice] = [lay for lay in self.lays if isinstance(lay, PlayersLay)]
        for step in steps:
            for power in [*powers, *self.exchanges]:
                step.add(power)
        return StockRound([turn], interruptions)

    def _operating_round(self) -> OperatingRound:
        private, trains = CompanyBuysPrivate(), self.train_step()
        at_any_time: list[Choice] = [lay for lay in self.lays if type(lay) is PrivateLay]
        run, dividend = RunStep(RunTrains()), DividendStep(Dividend())
        steps: list[Step] = [self._track, TokenStep(), run, dividend, trains]
        last_chance = OptionalStep("privates", [Pass()])  # to buy a private, or to use one
        chances: list[Choice] = [private, *at_any_time]
        last_chance.options = vec[Choice](chances)
        steps.append(last_chance)
        self.extend_operating_turn(steps)
        pending: list[Step] = [PendingStep(lay) for lay in self.lays if _has_sequel(lay)]
        home_city = HomeCityStep()
        own_discard, rival_discard = DiscardAfterPurchase(True), DiscardAfterPurchase(False)
        decisions: list[Step] = [*steps, home_city, own_discard]
        for step in decisions:
            step.add(private)
        free_tokens = [step for step in pending if step.name == "free token"]
        pending.sort(key=lambda step: step in free_tokens)
        for step in free_tokens:  # they come within the track step
            for lay in self.lays:
                if isinstance(lay, PairOfLays):
                    step.add(lay)
        for step in decisions + free_tokens:
            self.extend_decision(step)
        for step in [*decisions, *free_tokens, rival_discard]:
            for power in at_any_time:
                step.add(power)
        for step in [*decisions, *pending, rival_discard]:
            for exchange in self.exchanges:
                step.add(exchange)
        consent = Consent([private, trains.purchase])
        return OperatingRound(steps, [consent, *pending, home_city, own_discard, rival_discard])


def _is_for_track(lay: PrivateLay) -> bool:
    return isinstance(lay, LayInstead | PairOfLays | PlayersLay)


def _has_sequel(lay: PrivateLay) -> bool:
    return lay.gives_token or isinstance(lay, PairOfLays | SellersLay)
