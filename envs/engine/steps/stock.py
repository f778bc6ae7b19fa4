"""A player's turn in a stock round."""

from typing import Final

from librt.vecs import append
from mypy_extensions import i64

from gym18xx.envs.engine.market import BROWN_ZONE, ORANGE_ZONE, PLAIN
from gym18xx.envs.engine.moves import (
    BUY_SHARE,
    PAR,
    PASS,
    SELL_SHARES,
    MoveList,
    detail_of,
    kind_of,
    make,
    subject_of,
)
from gym18xx.envs.engine.position import ANY_COMPANY, BANK, NO_COMPANY, POOL, UNSOLD, Position
from gym18xx.envs.engine.rules import Choice, OptionalStep, Pass, Step
from gym18xx.envs.engine.shares import (
    certificates,
    gain_shares,
    is_over_holding_limit,
    sell_shares,
    start_company,
    why_not_sell,
)
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.engine.title import SHARE, Title

ONE_PURCHASE: Final = "a stock turn has one purchase"
CANNOT_PAY: Final = "the player does not have the cash"
AT_CERT_LIMIT: Final = "the player is at the certificate limit"


def over_holding_limit(title: Title) -> str:
    if any(zone >= ORANGE_ZONE for zone in title.market.zone):
        return f"a player may hold over {title.holding_limit}% only in the orange and brown zones"
    return f"a player may hold at most {title.holding_limit}% of a company"


def note_trade(pos: Position) -> None:
    pos.acted = True
    pos.last_trader = pos.seat


def note_purchase(pos: Position) -> None:
    title = pos.title
    pos.bought = True
    pos.sales_over = not title.sells_after_buying or (
        pos.sold_now != 0 and not title.sells_on_both_sides
    )
    note_trade(pos)


def source_name(source: i64) -> str:
    return "the pool" if source == POOL else "the initial offering"


def par_cost(pos: Position, company: i64, index: i64) -> i64:
    return pos.title.market.par_price(index) * pos.rules.president_percent(pos, company) // SHARE


class Par(Choice):
    def __init__(self) -> None:
        super().__init__(PAR, "par")

    def offer(self, pos: Position, out: MoveList) -> None:
        for company in range(pos.title.company_count):
            if self.why_not_start(pos, company) is None:
                for index in range(len(pos.title.market.par_cells)):
                    if self.can_pay(pos, company, index):
                        out.add(make(PAR, company, index))

    def why_not_start(self, pos: Position, company: i64) -> str | None:
        if pos.is_started(company):
            return "the company is started already"
        if pos.bought:
            return ONE_PURCHASE
        if not self.can_pay(pos, company, 0):
            return CANNOT_PAY
        return AT_CERT_LIMIT if certificates(pos, pos.seat) >= pos.rules.cert_limit else None

    def can_pay(self, pos: Position, company: i64, index: i64) -> bool:
        return par_cost(pos, company, index) <= pos.cash[pos.seat]

    def why_not(self, pos: Position, move: i64) -> str | None:
        reason = self.why_not_start(pos, subject_of(move))
        return reason or (
            None if self.can_pay(pos, subject_of(move), detail_of(move)) else CANNOT_PAY
        )

    def play(self, pos: Position, move: i64) -> None:
        pos.pay(pos.seat, BANK, par_cost(pos, subject_of(move), detail_of(move)))
        start_company(pos, pos.seat, subject_of(move), detail_of(move))
        pos.may_buy_more = NO_COMPANY
        note_purchase(pos)

    def describe(self, title: Title, move: i64) -> str:
        price = title.money(title.market.par_price(detail_of(move)))
        return f"start {title.company_names[subject_of(move)]} at {price}"


def share_cost(pos: Position, company: i64, source: i64) -> i64:
    return pos.price(company) if source == POOL else pos.par[company]


class BuyShare(Choice):
    def __init__(self, title: Title) -> None:
        super().__init__(BUY_SHARE, "buy_shares")
        self.multiple_from_unsold: Final[bool] = title.data.stock_round.multiple_from_unsold
        self._over_limit: Final = over_holding_limit(title)

    def offer(self, pos: Position, out: MoveList) -> None:
        for company in range(pos.title.company_count):
            if pos.is_started(company):
                self.propose(pos, out, make(BUY_SHARE, company, UNSOLD))
                self.propose(pos, out, make(BUY_SHARE, company, POOL))

    def why_not(self, pos: Position, move: i64) -> str | None:
        seat, company, source = pos.seat, subject_of(move), detail_of(move)
        if not pos.is_started(company):
            return "the company must be started first"
        if pos.held(source, company) == 0:
            return "no such share is on sale"
        if pos.bought:
            if pos.zone(company) < BROWN_ZONE:
                return ONE_PURCHASE
            if not self.multiple_from_unsold and source == UNSOLD:
                return "more unsold brown-zone shares need the variant 'multiple_brown_from_ipo'"
            if pos.may_buy_more != ANY_COMPANY and pos.may_buy_more != company:
                return "several purchases in a turn must all be pool shares of one brown company"
        if has_bit(pos.sold[seat], company):
            return "a player may not buy a company that they sold in this stock round"
        if share_cost(pos, company, source) > pos.cash[seat]:
            return CANNOT_PAY
        if is_over_holding_limit(pos, company, pos.held(seat, company) + SHARE):
            return self._over_limit
        if pos.zone(company) == PLAIN and certificates(pos, seat) >= pos.rules.cert_limit:
            return AT_CERT_LIMIT
        return None

    def play(self, pos: Position, move: i64) -> None:
        company, source = subject_of(move), detail_of(move)
        pos.pay(pos.seat, BANK, share_cost(pos, company, source))
        gain_shares(pos, pos.seat, company, source, SHARE)
        pos.may_buy_more = company if source == POOL or self.multiple_from_unsold else NO_COMPANY
        note_purchase(pos)

    def describe(self, title: Title, move: i64) -> str:
        company = title.company_names[subject_of(move)]
        return f"buy 10% of {company} from {source_name(detail_of(move))}"


class Sale(Choice):
    """What sales in a stock round and in an emergency have in common."""

    def __init__(self) -> None:
        super().__init__(SELL_SHARES, "sell_shares")

    def offer_from(self, pos: Position, out: MoveList, seat: i64) -> None:
        for company in range(pos.title.company_count):
            most = min(pos.held(seat, company), pos.title.pool_limit)
            for percent in range(SHARE, most + 1, SHARE):
                self.propose(pos, out, make(SELL_SHARES, company, percent))

    def describe(self, title: Title, move: i64) -> str:
        return f"sell {detail_of(move)}% of {title.company_names[subject_of(move)]}"


class SellShares(Sale):
    def offer(self, pos: Position, out: MoveList) -> None:
        self.offer_from(pos, out, pos.seat)

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.turn == 1:
            return "no share may be sold in the first stock round"
        if pos.sales_over:
            return "that purchase has ended the turn's sales"
        if pos.title.one_sale and has_bit(pos.sold_now, subject_of(move)):
            return "a player may sell each company once in a turn"
        return why_not_sell(pos, pos.seat, subject_of(move), detail_of(move))

    def play(self, pos: Position, move: i64) -> None:
        sell_shares(pos, pos.seat, subject_of(move), detail_of(move))
        pos.sold[pos.seat] |= bit(subject_of(move))
        pos.sold_now |= bit(subject_of(move))
        note_trade(pos)


class StockTurn(OptionalStep):
    """It asks while the player has a trade to make."""

    def __init__(self, trades: list[Choice]) -> None:
        super().__init__("stock", [Pass(), *trades])

    def add_trade(self, trade: Choice) -> None:
        self.add(trade)
        self.options = append(self.options, trade)

    def _trade_for(self, move: i64) -> Choice | None:
        for trade in self.options:
            if trade.kind == kind_of(move):
                return trade
        return None

    def added_by_correction(self, pos: Position, move: i64) -> bool:
        trade = self._trade_for(move)
        if trade is not None:
            return trade.added_by_correction(pos, move)
        # Any other move, such as an exchange, is listed only because a trade keeps the turn open.
        return kind_of(move) != PASS and self.asks_by_correction(pos)

    def asks_by_correction(self, pos: Position) -> bool:
        legal, found = pos.legal(), False
        for index in range(legal.count):
            trade = self._trade_for(legal.items[index])
            if trade is not None:
                if not trade.added_by_correction(pos, legal.items[index]):
                    return False
                found = True
        return found and not any(trade.asks_without_a_move(pos) for trade in self.options)


class ForcedSale(Step):
    """A player over the certificate limit can only sell, while they have a share to sell."""

    def __init__(self, sale: Choice, *others: Choice) -> None:
        super().__init__("forced sale", [sale, *others])
        self.sale: Final = sale

    def asks(self, pos: Position) -> bool:
        limit = pos.rules.certificate_limit(pos, pos.seat)
        return pos.rules.certificates(pos, pos.seat) > limit and self.sale.is_open(pos)


class StandardForcedSale(ForcedSale):
    """The limit on a holding forces a sale too."""

    def asks(self, pos: Position) -> bool:
        if pos.stage:  # the player has passed, which they may do after a title's one sale
            return False
        over_limit = certificates(pos, pos.seat) > pos.rules.cert_limit
        for company in range(pos.title.company_count):
            excess = over_limit or is_over_holding_limit(pos, company, pos.held(pos.seat, company))
            if excess and self.sale.why_not(pos, make(SELL_SHARES, company, SHARE)) is None:
                return True
        return False
