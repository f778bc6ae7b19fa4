"""Stock rounds, and the deal that comes before the first."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.market import PLAIN
from gym18xx.envs.engine.moves import (
    BUY_PRIVATE,
    BUY_SHARE,
    PAR,
    SELL_SHARES,
    MoveList,
    detail_of,
    make,
    rotation_of,
    subject_of,
)
from gym18xx.envs.engine.position import BANK, POOL, UNSOLD, Position
from gym18xx.envs.engine.rounds import StockRound
from gym18xx.envs.engine.rules import Choice
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.stock import (
    AT_CERT_LIMIT,
    CANNOT_PAY,
    ONE_PURCHASE,
    Par,
    Sale,
    StockTurn,
    note_trade,
    source_name,
)
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.engine.title import SHARE, Title
from gym18xx.envs.titles.t1825.holdings import (
    buy_certificate,
    certificate_cost,
    director_percent,
    has_certificate_room,
    is_released,
    ordinary_percent,
    sell_shares,
    share_percent,
    start_company,
    why_not_sell,
)
from gym18xx.envs.titles.t1825.parts import (
    COMPANIES,
    FIRST_MINOR,
    HALF,
    LNWR,
    OWN_TRAIN,
    PRIVATES,
    SALE_FEE,
    SELL_PRIVATE,
    is_minor,
)
from gym18xx.envs.titles.t1825.position import Position1825, own

_FIRST_ROUND: Final = "nothing may be sold in the first stock round"


def deal(pos: Position1825) -> None:
    """Each seat buys a private, cheapest first, and a fifth the LNWR director's certificate."""
    for seat in range(pos.players):
        if seat < PRIVATES:
            _take_private(pos, seat, seat)
        else:
            start_company(pos, seat, LNWR, fixed_par(pos.title, LNWR))


def fixed_par(title: Title, major: i64) -> i64:
    index: i64 = 0
    while title.market.par_price(index) != title.companies[major].par:
        index += 1
    return index


def _take_private(pos: Position1825, seat: i64, private: i64) -> None:
    pos.pay(seat, BANK, pos.title.privates[private].price)
    pos.private_owner[private] = seat
    pos.dealt = max(pos.dealt, private + 1)


def _note_purchase(pos: Position1825, company: i64) -> None:
    pos.bought = True
    pos.just_bought = company
    note_trade(pos)


def _note_sale(pos: Position1825, item: i64) -> None:
    """A sale is not acting: a turn of sales alone is a pass."""
    pos.sold[pos.seat] |= bit(item)
    pos.just_bought = NOBODY
    pos.last_trader = pos.seat


class Start(Par):
    def offer(self, pos: Position, out: MoveList) -> None:
        for company in range(COMPANIES):
            if self.why_not_start(pos, company) is None:
                for index in range(len(pos.title.market.par_cells)):
                    if self._why_not_at(own(pos), company, index) is None:
                        out.add(make(PAR, company, index))

    def why_not_start(self, pos: Position, company: i64) -> str | None:
        pos = own(pos)
        if pos.is_started(company):
            return "the company is started already"
        if pos.is_gone(company):
            return "the company has closed, or needs the variant 'wales'"
        if not is_released(pos, company):
            return "the privates must be sold first, and then a company of each earlier band"
        if pos.bought:
            return ONE_PURCHASE
        return None if has_certificate_room(pos, pos.seat) else AT_CERT_LIMIT

    def _why_not_at(self, pos: Position1825, company: i64, index: i64) -> str | None:
        market = pos.title.market
        price = market.par_price(index)
        if not is_minor(company):
            if price != pos.title.companies[company].par:
                return "a major starts at its fixed par"
        elif 10 * price < pos.title.trains[OWN_TRAIN[company]].price:
            return "a minor's par is at least a tenth of the cost of its train"
        elif pos.site_rules and index == len(market.par_cells) - 1:
            return "under 'site_rules' no minor starts at the top of the market"
        cost = price * director_percent(pos, company) // SHARE
        return CANNOT_PAY if cost > pos.cash[pos.seat] else None

    def why_not(self, pos: Position, move: i64) -> str | None:
        company = subject_of(move)
        reason = self.why_not_start(pos, company)
        return reason or self._why_not_at(own(pos), company, detail_of(move))

    def play(self, pos: Position, move: i64) -> None:
        start_company(own(pos), pos.seat, subject_of(move), detail_of(move))
        _note_purchase(own(pos), subject_of(move))


def _why_not_gain(pos: Position, company: i64, cost: i64) -> str | None:
    if pos.bought:
        return ONE_PURCHASE
    if has_bit(pos.sold[pos.seat], company):
        return "a player may not buy a company that they sold in this stock round"
    if cost > pos.cash[pos.seat]:
        return CANNOT_PAY
    if pos.zone(company) == PLAIN and not has_certificate_room(pos, pos.seat):
        return AT_CERT_LIMIT
    return None


class BuyShare(Choice):
    def __init__(self) -> None:
        super().__init__(BUY_SHARE, "buy_shares")

    def offer(self, pos: Position, out: MoveList) -> None:
        for company in range(0 if pos.bought else COMPANIES):
            if pos.is_started(company):
                self.propose(pos, out, make(BUY_SHARE, company, UNSOLD))
                self.propose(pos, out, make(BUY_SHARE, company, POOL))
                if pos.president[company] == NOBODY:
                    self.propose(pos, out, make(BUY_SHARE, company, POOL, HALF))

    def why_not(self, pos: Position, move: i64) -> str | None:
        company, source = subject_of(move), detail_of(move)
        if not pos.is_started(company):
            return "the company must be started first"
        if rotation_of(move) != HALF:
            if ordinary_percent(own(pos), source, company) == 0:
                return "no such share is on sale"
            return _why_not_gain(pos, company, certificate_cost(pos, company, source))
        if pos.president[company] != NOBODY:
            return "the director's certificate is not in the pool"
        if pos.held(pos.seat, company) == 0:
            return "the buyer of half a director's certificate must hand in a share for the rest"
        return _why_not_gain(pos, company, 2 * certificate_cost(pos, company, POOL))

    def play(self, pos: Position, move: i64) -> None:
        company = subject_of(move)
        buy_certificate(own(pos), pos.seat, company, detail_of(move), share_percent(pos, company))
        _note_purchase(own(pos), company)

    def describe(self, title: Title, move: i64) -> str:
        company = title.companies[subject_of(move)]
        if rotation_of(move) == HALF:
            return f"buy half of the {company.name} director's certificate from the pool"
        return f"buy {company.share_percent}% of {company.name} from {source_name(detail_of(move))}"


class SellShares(Sale):
    def offer(self, pos: Position, out: MoveList) -> None:
        for company in range(COMPANIES if pos.turn > 1 else 0):
            share = share_percent(pos, company)
            percent = share
            while percent <= pos.held(pos.seat, company):
                self.propose(pos, out, make(SELL_SHARES, company, percent))
                percent += share

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.turn == 1:
            return _FIRST_ROUND
        if own(pos).just_bought == subject_of(move):
            return "a company cannot be sold as the very next move after buying it"
        return why_not_sell(own(pos), pos.seat, subject_of(move), detail_of(move))

    def play(self, pos: Position, move: i64) -> None:
        sell_shares(own(pos), pos.seat, subject_of(move), detail_of(move))
        _note_sale(own(pos), subject_of(move))


def _why_not_claim(pos: Position, private: i64) -> str | None:
    """Judge the purchase of a private, its turn in the deal and its price apart."""
    if pos.private_owner[private] != BANK:
        return "only the bank sells privates"
    if pos.bought:
        return ONE_PURCHASE
    if has_bit(pos.sold[pos.seat], COMPANIES + private):
        return "a player may not buy a private that they sold in this stock round"
    return None if has_certificate_room(pos, pos.seat) else AT_CERT_LIMIT


class BuyPrivate(Choice):
    def __init__(self) -> None:
        super().__init__(BUY_PRIVATE, "buy_company", "a private costs its face value")

    def offer(self, pos: Position, out: MoveList) -> None:
        for private in range(PRIVATES):
            self.propose(pos, out, make(BUY_PRIVATE, private))

    def why_not(self, pos: Position, move: i64) -> str | None:
        private, dealt = subject_of(move), own(pos).dealt
        reason = _why_not_claim(pos, private)
        if reason is not None:
            return reason
        if dealt < PRIVATES and private != dealt:
            return "the privates left over from the deal go first, cheapest first"
        return CANNOT_PAY if pos.title.privates[private].price > pos.cash[pos.seat] else None

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        price = pos.title.privates[subject_of(move)].price
        return price, price

    def play(self, pos: Position, move: i64) -> None:
        _take_private(own(pos), pos.seat, subject_of(move))
        _note_purchase(own(pos), NOBODY)

    def describe(self, title: Title, move: i64) -> str:
        private = title.privates[subject_of(move)]
        return f"buy {private.name} for {title.money(private.price)}"


class SellPrivate(Choice):
    def __init__(self) -> None:
        super().__init__(SELL_PRIVATE, "sell_company")

    def offer(self, pos: Position, out: MoveList) -> None:
        for private in range(PRIVATES):
            self.propose(pos, out, make(SELL_PRIVATE, private))

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.private_owner[subject_of(move)] != pos.seat:
            return "a player can sell only a private that they own"
        if pos.turn == 1:
            return _FIRST_ROUND
        return "a private is sold before the turn's purchase" if pos.bought else None

    def play(self, pos: Position, move: i64) -> None:
        private = subject_of(move)
        pos.pay(BANK, pos.seat, pos.title.privates[private].price - SALE_FEE)
        pos.private_owner[private] = BANK
        _note_sale(own(pos), COMPANIES + private)
        own(pos).check_bank()

    def describe(self, title: Title, move: i64) -> str:
        private = title.privates[subject_of(move)]
        return f"sell {private.name} to the bank for {title.money(private.price - SALE_FEE)}"


class StockTurn1825(StockTurn):
    def asks(self, pos: Position) -> bool:
        return (not pos.bought and _seems_able_to_buy(own(pos))) or super().asks(pos)


def _seems_able_to_buy(pos: Position1825) -> bool:
    """18xx.games waits for a pass after these rough tests, so records have one there."""
    cash = pos.cash[pos.seat]
    cheapest_start = 2 * pos.title.companies[FIRST_MINOR - 1].par
    for company in range(COMPANIES):
        whole = 2 * certificate_cost(pos, company, POOL)
        if pos.in_receivership(company) and _why_not_gain(pos, company, whole) is None:
            return True
        is_unstarted = not pos.is_started(company) and not pos.is_gone(company)
        if is_unstarted and cash >= cheapest_start and has_certificate_room(pos, pos.seat):
            return True
    for private in range(PRIVATES):
        if cash > 0 and _why_not_claim(pos, private) is None:
            return True
    return False


class StockRound1825(StockRound):
    def begin_turn(self, pos: Position, seat: i64) -> None:
        super().begin_turn(pos, seat)
        own(pos).just_bought = NOBODY
