"""Stock rounds, once the start packet is sold."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import (
    BUY_SHARE,
    MoveList,
    detail_of,
    kind_of,
    make,
    rotation_of,
    subject_of,
)
from gym18xx.envs.engine.position import BANK, POOL, UNSOLD, Position
from gym18xx.envs.engine.rounds import StockRound
from gym18xx.envs.engine.rules import Choice, Round, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.stock import AT_CERT_LIMIT, CANNOT_PAY, ONE_PURCHASE, source_name
from gym18xx.envs.engine.tables import bit, clear, has_bit
from gym18xx.envs.engine.title import SHARE, Title
from gym18xx.envs.titles.t1835 import prussia
from gym18xx.envs.titles.t1835.certificates import (
    certificate_room,
    issue,
    name_certificate,
    next_size,
    unsold_percent,
    update_presidency,
    worth,
)
from gym18xx.envs.titles.t1835.kinds import NATIONALISE
from gym18xx.envs.titles.t1835.parts import COMPANIES, FIRST_MAJOR, ODD, PRESIDENCY, TEN, percent_of
from gym18xx.envs.titles.t1835.position import Position1835, own
from gym18xx.envs.titles.t1835.sales import Sale

MAJORITY: Final = 50
NO_SUCH_CERTIFICATE: Final = "no such certificate lies there"


def victim_of(move: i64) -> i64:
    return detail_of(move) & 7


def nationalisation(pos: Position1835, major: i64, victim: i64, size: i64) -> i64:
    """The move also has the victim's distance, by which a seat's own actions name it."""
    return make(NATIONALISE, major, victim + 8 * pos.distance(pos.seat, victim), size)


def cost_of(pos: Position1835, move: i64) -> i64:
    """Return what a purchase or a nationalisation costs."""
    major, size = subject_of(move), rotation_of(move)
    if kind_of(move) == NATIONALISE:
        return pos.quote(major) * percent_of(major, size) * 3 // (2 * SHARE)
    return worth(major, size, pos.par[major] if detail_of(move) == UNSOLD else pos.quote(major))


class Purchase(Choice):
    def why_not_buy(self, pos: Position1835, move: i64) -> str | None:
        if pos.bought:
            return ONE_PURCHASE
        if has_bit(pos.sold[pos.seat], subject_of(move)):
            return "a player may not buy a major that they sold in this stock round"
        if cost_of(pos, move) > pos.cash[pos.seat]:
            return CANNOT_PAY
        return None if certificate_room(pos, pos.seat) > 0 else AT_CERT_LIMIT

    def note_purchase(self, pos: Position1835) -> None:
        pos.acted = pos.bought = True
        pos.priority = pos.first_in_play(pos.left_of(pos.seat))


class BuyShare(Purchase):
    def __init__(self) -> None:
        super().__init__(BUY_SHARE, "buy_shares")

    def offer(self, pos: Position, out: MoveList) -> None:
        if pos.bought:
            return
        for major in range(FIRST_MAJOR, COMPANIES):
            size = next_size(own(pos), major)
            if size != NOBODY:
                self.propose(pos, out, make(BUY_SHARE, major, UNSOLD, size))
            if pos.held(POOL, major):
                self.propose(pos, out, make(BUY_SHARE, major, POOL, TEN))
                self.propose(pos, out, make(BUY_SHARE, major, POOL, ODD))
                self.propose(pos, out, make(BUY_SHARE, major, POOL, PRESIDENCY))

    def why_not(self, pos: Position, move: i64) -> str | None:
        pos = own(pos)
        major, size = subject_of(move), rotation_of(move)
        if detail_of(move) == POOL:
            if pos.count(POOL, major, size) == 0:
                return NO_SUCH_CERTIFICATE
        elif size != next_size(pos, major):
            return "unsold certificates are sold strictly in order"
        elif not pos.rulebook.release.is_on_sale(pos, major):
            return "majors go on sale in order, and that one is not on sale"
        return self.why_not_buy(pos, move)

    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        major, size = subject_of(move), rotation_of(move)
        pos.pay(pos.seat, BANK, cost_of(pos, move))
        if detail_of(move) == UNSOLD:
            issue(pos, pos.seat, major, size)
        else:
            pos.hand_over(major, size, POOL, pos.seat)
            update_presidency(pos, major)
        self.note_purchase(pos)

    def describe(self, title: Title, move: i64) -> str:
        certificate = name_certificate(title, subject_of(move), rotation_of(move))
        return f"buy {certificate} from {source_name(detail_of(move))}"


class Nationalise(Purchase):
    def __init__(self) -> None:
        super().__init__(NATIONALISE, "buy_shares")

    def offer(self, pos: Position, out: MoveList) -> None:
        for major in range(FIRST_MAJOR, COMPANIES):
            if not pos.bought and pos.held(pos.seat, major) > MAJORITY:
                for victim in range(pos.players):
                    if victim != pos.seat and pos.held(victim, major):
                        self.propose(pos, out, nationalisation(own(pos), major, victim, TEN))
                        self.propose(pos, out, nationalisation(own(pos), major, victim, ODD))

    def why_not(self, pos: Position, move: i64) -> str | None:
        pos = own(pos)
        major, victim, size = subject_of(move), victim_of(move), rotation_of(move)
        if pos.held(pos.seat, major) <= MAJORITY:
            return "only a player who holds more than half of a major may nationalise it"
        if victim == pos.seat or victim >= pos.players or pos.count(victim, major, size) == 0:
            return "no other player in that seat holds such a certificate"
        if move != nationalisation(pos, major, victim, size):
            return "the move was listed for another buyer"
        return self.why_not_buy(pos, move)

    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        pos.pay(pos.seat, victim_of(move), cost_of(pos, move))
        pos.hand_over(subject_of(move), rotation_of(move), victim_of(move), pos.seat)
        self.note_purchase(pos)

    def describe(self, title: Title, move: i64) -> str:
        certificate = name_certificate(title, subject_of(move), rotation_of(move))
        return f"nationalise {certificate} from player_{victim_of(move)}"


class SellShares(Sale):
    """A turn of sales alone counts as a pass."""

    def play(self, pos: Position, move: i64) -> None:
        super().play(pos, move)
        pos.sold[pos.seat] |= bit(subject_of(move))


class StockRound1835(StockRound):
    def begin(self, pos: Position) -> None:
        pos.priority = own(pos).first_in_play(pos.priority)
        super().begin(pos)
        prussia.call_at_round_start(own(pos))

    def begin_turn(self, pos: Position, seat: i64) -> None:
        super().begin_turn(pos, seat)
        clear(own(pos).sale_price)

    def step_that_asks(self, pos: Position) -> Step | None:
        prussia.settle(own(pos))
        return super().step_that_asks(pos)

    def is_sold_out(self, pos: Position, company: i64) -> bool:
        left = unsold_percent(own(pos), company) + pos.held(POOL, company)
        return company >= FIRST_MAJOR and left == 0

    def end(self, pos: Position) -> Round | None:
        self.raise_sold_out(pos)
        clear(pos.sold)
        pos.operating_rounds = pos.phase.operating_rounds
        return pos.rules.operating
