"""The sale of the start packet, by the rulebook's method. Other openings change parts of it."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import price_of, subject_of
from gym18xx.envs.engine.position import BANK, Position, account
from gym18xx.envs.engine.rules import Choice, OptionalStep, Pass, Round, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.tokens import place_home_token
from gym18xx.envs.engine.tables import bit, count_bits
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1835.building import close_when_built
from gym18xx.envs.titles.t1835.certificates import certificate_room, issue
from gym18xx.envs.titles.t1835.kinds import BUY_ITEM
from gym18xx.envs.titles.t1835.parts import ITEM_NAMES, name_item
from gym18xx.envs.titles.t1835.position import Position1835, own
from gym18xx.envs.titles.t1835.steps import Pick

EVERY_ITEM: Final[list[int]] = list(range(len(ITEM_NAMES)))


def funds_of(pos: Position, seat: i64) -> i64:
    """Return what a player may spend on the packet: nothing at the certificate limit."""
    return pos.cash[seat] if certificate_room(own(pos), seat) > 0 else 0


def deliver(pos: Position1835, item: i64, seat: i64) -> None:
    details = pos.parts.items[item]
    pos.unsold[item] -= 1
    pos.items_left -= 1
    pos.buyer[item] = seat
    if details.minor != NOBODY:
        pos.president[details.minor] = seat
        pos.floated |= bit(details.minor)
        pos.pay(BANK, account(details.minor), details.price)
        place_home_token(pos, details.minor)
    if details.private != NOBODY:
        pos.private_owner[details.private] = seat
        close_when_built(pos)
    if details.major != NOBODY:
        issue(pos, seat, details.major, details.size)
    if details.free_share:
        pos.share_taker = seat


def sell_item(pos: Position1835, item: i64, seat: i64, price: i64) -> None:
    pos.pay(seat, BANK, price)
    pos.paid[item] = price
    deliver(pos, item, seat)
    pos.acted = True
    pos.passed = 0
    pos.idle = pos.was_idle = False
    pos.priority = pos.left_of(seat)


def unsold_in(pos: Position1835, row: list[int]) -> i64:
    items: i64 = 0
    for item in row:
        if pos.unsold[item]:
            items |= bit(item)
    return items


def top_row(pos: Position1835, first: i64 = 0) -> i64:
    """Return the first row from `first` down that still has items, or the number of rows."""
    row = first
    while row < len(pos.parts.rows) and not unsold_in(pos, pos.parts.rows[row]):
        row += 1
    return row


def after_sale(pos: Position) -> Round:
    """Return the rest of the stock round, or a short round if some of the packet is left."""
    if own(pos).items_left == 0:
        return pos.rules.stock
    pos.operating_rounds = 1
    return pos.rules.operating


class BuyItem(Pick):
    def __init__(self) -> None:
        refusal = "that item is sold, or its turn in the packet's rows has not come"
        rule = "an item sells at its printed price, to a player with the cash and room for it"
        super().__init__(BUY_ITEM, "bid", refusal, rule)

    def subjects(self, pos: Position1835) -> i64:
        return pos.rulebook.packet.available(pos)

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        price = own(pos).parts.items[subject_of(move)].price
        return price, min(price, funds_of(pos, pos.seat))

    def play(self, pos: Position, move: i64) -> None:
        pos = own(pos)
        pos.rulebook.packet.before_purchase(pos, subject_of(move))
        sell_item(pos, subject_of(move), pos.seat, price_of(move))
        pos.end_step()

    def describe(self, title: Title, move: i64) -> str:
        return f"buy {name_item(subject_of(move))} for {title.money(price_of(move))}"


class PacketPass(Pass):
    def added_by_correction(self, pos: Position, move: i64) -> bool:
        return own(pos).was_idle


class PacketSale(Round):
    """`choices` take the place of a purchase at the printed price."""

    def __init__(
        self,
        any_item: bool = False,
        choices: list[Choice] | None = None,
        interruption: Step | None = None,
    ) -> None:
        turn = OptionalStep("packet", [PacketPass(), *(choices or [BuyItem()])])
        super().__init__([turn], [interruption] if interruption else [])
        self.any_item: Final = any_item

    def available(self, pos: Position1835) -> i64:
        """Return a bit for each item that may be bought now."""
        if self.any_item:
            return unsold_in(pos, EVERY_ITEM)
        rows, top = pos.parts.rows, top_row(pos)
        if top == len(rows):
            return 0
        items = unsold_in(pos, rows[top])
        second = self.second_row(pos, top)
        if count_bits(items) == 1 and second < len(rows):
            items |= self.leftmost(pos, rows[second])
        return items

    def second_row(self, pos: Position1835, top: i64) -> i64:
        return top + 1

    def leftmost(self, pos: Position1835, row: list[int]) -> i64:
        items = unsold_in(pos, row)
        return items & -items

    def least_bid(self, pos: Position1835, item: i64) -> i64:
        return pos.parts.items[item].least_bid

    def before_purchase(self, pos: Position1835, item: i64) -> None:
        pass

    def counts_turns(self, pos: Position1835) -> bool:
        """Say whether the order of turns still depends on `turns_begun`."""
        return False

    def begin_turn(self, pos: Position1835, seat: i64) -> None:
        pos.begin_turn()
        pos.seat = seat
        pos.acted = False
        pos.turns_begun += 1

    def note_pass(self, pos: Position1835) -> None:
        pos.passed |= bit(pos.seat)

    def begin(self, pos: Position) -> None:
        pos = own(pos)
        pos.operating_round = pos.passed = 0
        pos.was_idle = pos.idle
        pos.idle = True
        self.begin_turn(pos, pos.priority)

    def next_turn(self, pos: Position) -> bool:
        pos = own(pos)
        if not pos.acted:
            self.note_pass(pos)
        if pos.items_left == 0 or count_bits(pos.passed) == pos.players:
            return False
        self.begin_turn(pos, pos.priority if pos.acted else pos.left_of(pos.seat))
        return True

    def end(self, pos: Position) -> Round | None:
        return after_sale(pos)

    def describe(self, pos: Position) -> str:
        return f"stock round {pos.turn}, the start packet"
