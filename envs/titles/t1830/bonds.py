"""The variant `bonds`: John Puddifoot's rules for company debt."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64

from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.moves import FIRST_OWN_KIND, MoveList, detail_of, make, subject_of
from gym18xx.envs.engine.position import BANK, NO_COMPANY, SEATS, Position, account
from gym18xx.envs.engine.rules import Choice, Hooks, Pass, Rules, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.steps.emergency import (
    Bankruptcy,
    Debt,
    EmergencySale,
    draw_on_president,
)
from gym18xx.envs.engine.steps.stock import CANNOT_PAY, ONE_PURCHASE, note_purchase, note_trade
from gym18xx.envs.engine.tables import bit, has_bit, names_in
from gym18xx.envs.engine.title import Title
from gym18xx.envs.titles.t1830.schema import BondData, Data1830

ISSUE: Final = FIRST_OWN_KIND  # class
PAY_INTEREST: Final = FIRST_OWN_KIND + 1
REDEEM: Final = FIRST_OWN_KIND + 2  # class
BUY_BOND: Final = FIRST_OWN_KIND + 3  # class, company
SELL_BOND: Final = FIRST_OWN_KIND + 4  # class, company

FACE_VALUE: Final = 100
DEBT_PER_SHARE: Final = 10
CLASS_NAMES: Final = ["A", "B", "C", "D", "E"]
CLASSES: Final[i64] = 5


class BondClass:
    def __init__(self, data: BondData, title: Title) -> None:
        certificates: i64 = data.certificates
        coupon: i64 = data.interest
        self.certificates: Final = certificates
        self.raises: Final[i64] = data.raises
        self.coupon: Final = coupon
        self.interest: Final = certificates * coupon
        self.redemption: Final = certificates * (FACE_VALUE + coupon)
        if data.phase not in title.phase_names:
            raise InputError(
                f"In title.toml: 'bonds' names {quote(data.phase)}, which is no phase."
            )
        self.phase: Final[i64] = title.phase_names.index(data.phase)


class Bonds(Hooks):
    """Who owes and who holds each class, and what that does to the rest of the game."""

    def __init__(self, rules: Rules) -> None:
        title, data = rules.title, rules.title.data
        assert isinstance(data, Data1830)
        self.classes: Final = vec[BondClass]([BondClass(row, title) for _, row in data.bonds])
        self._outstanding: Final = rules.reserve(title.company_count)  # class bits
        self._held: Final = rules.reserve(title.company_count * CLASSES * SEATS)
        self._count: Final = rules.reserve(SEATS)  # all the certificates that a seat holds
        self._sold: Final = rules.reserve(SEATS)  # class bits by company, this stock round
        self._issued: Final = rules.reserve(1)  # class bits, this turn
        self._redeemed: Final = rules.reserve(1)  # class bits, this turn
        self._opening_phase: Final = rules.reserve(1)

    def outstanding(self, pos: Position, company: i64) -> i64:
        return pos.notes[self._outstanding + company]

    def held(self, pos: Position, seat: i64, company: i64, bond: i64) -> i64:
        return pos.notes[self._held + (company * CLASSES + bond) * SEATS + seat]

    def count_held(self, pos: Position, seat: i64) -> i64:
        return pos.notes[self._count + seat]

    def hand_over(self, pos: Position, seat: i64, company: i64, bond: i64, count: i64) -> None:
        pos.notes[self._held + (company * CLASSES + bond) * SEATS + seat] += count
        pos.notes[self._count + seat] += count

    def in_pool(self, pos: Position, company: i64, bond: i64) -> i64:
        if not has_bit(self.outstanding(pos, company), bond):
            return 0
        count = self.classes[bond].certificates
        for seat in range(pos.players):
            count -= self.held(pos, seat, company, bond)
        return count

    def classes_sold(self, pos: Position, seat: i64, company: i64) -> i64:
        return pos.notes[self._sold + seat] >> company * CLASSES & bit(CLASSES) - 1

    def has_sold(self, pos: Position, seat: i64, company: i64) -> bool:
        return self.classes_sold(pos, seat, company) != 0

    def note_sale(self, pos: Position, seat: i64, company: i64, bond: i64) -> None:
        pos.notes[self._sold + seat] |= bit(company * CLASSES + bond)

    def issued_this_turn(self, pos: Position) -> i64:
        return pos.notes[self._issued]

    def redeemed_this_turn(self, pos: Position) -> i64:
        return pos.notes[self._redeemed]

    def unlocked_this_turn(self, pos: Position) -> bool:
        opening = pos.notes[self._opening_phase]
        return any(opening < bond.phase <= pos.phase_number for bond in self.classes)

    def interest_on(self, classes: i64) -> i64:
        total: i64 = 0
        for bond in range(CLASSES):
            if has_bit(classes, bond):
                total += self.classes[bond].interest
        return total

    def why_not_issue(self, pos: Position, bond: i64) -> str | None:
        if self.issued_this_turn(pos):
            return "a company issues one class of bonds in a turn"
        if self.classes[bond].phase > pos.phase_number:
            return "B and C come with the first 3-train, and D and E with the first 5-train"
        if has_bit(self.outstanding(pos, pos.operator), bond):
            return "a class cannot be issued again until it is redeemed"
        if has_bit(self.redeemed_this_turn(pos), bond):
            return "a class cannot be issued in the turn in which it was redeemed"
        return None

    def issue(self, pos: Position, bond: i64) -> None:
        pos.notes[self._outstanding + pos.operator] |= bit(bond)
        pos.notes[self._issued] = bit(bond)
        pos.pay(BANK, account(pos.operator), self.classes[bond].raises)

    def redeem(self, pos: Position, bond: i64) -> None:
        company, details = pos.operator, self.classes[bond]
        pos.pay(account(company), BANK, details.redemption)
        pos.notes[self._outstanding + company] &= ~bit(bond)
        pos.notes[self._redeemed] |= bit(bond)
        for seat in range(pos.players):
            count = self.held(pos, seat, company, bond)
            pos.pay(BANK, seat, count * (FACE_VALUE + 2 * details.coupon))
            self.hand_over(pos, seat, company, bond, -count)

    def sell(self, pos: Position, seat: i64, company: i64, bond: i64, count: i64) -> None:
        self.hand_over(pos, seat, company, bond, -count)
        pos.pay(BANK, seat, count * FACE_VALUE)

    def on_stock_round(self, pos: Position) -> None:
        for seat in range(pos.players):
            pos.notes[self._sold + seat] = 0

    def on_operating_turn(self, pos: Position) -> None:
        pos.notes[self._issued] = 0
        pos.notes[self._redeemed] = 0
        pos.notes[self._opening_phase] = pos.phase_number

    def on_operating_round_end(self, pos: Position) -> None:
        # Players buy only in stock rounds, so each bond that they hold has earned this round.
        for seat in range(pos.players):
            if self.count_held(pos, seat):
                for company in range(pos.title.company_count):
                    for bond in range(CLASSES):
                        count = self.held(pos, seat, company, bond)
                        pos.pay(BANK, seat, count * self.classes[bond].coupon)

    def on_bankruptcy(self, pos: Position, seat: i64) -> None:
        for company in range(pos.title.company_count):
            for bond in range(CLASSES):
                self.sell(pos, seat, company, bond, self.held(pos, seat, company, bond))

    def credit(self, pos: Position) -> i64:
        most: i64 = 0
        for bond in range(CLASSES):
            if self.why_not_issue(pos, bond) is None:
                most = max(most, self.classes[bond].raises)
        return most

    def assets(self, pos: Position, seat: i64) -> i64:
        count = self.count_held(pos, seat)
        if pos.bankrupt != NOBODY:
            for bond in range(CLASSES):
                count -= self.held(pos, seat, pos.operator, bond)
        return count * FACE_VALUE

    def debt_per_share(self, pos: Position, company: i64) -> i64:
        outstanding = self.outstanding(pos, company)
        debt: i64 = 0
        if outstanding:
            for bond in range(CLASSES):
                if has_bit(outstanding, bond):
                    debt += self.classes[bond].certificates * DEBT_PER_SHARE
        return debt

    def forget_stale(self, pos: Position, notes: vec[i64]) -> None:
        notes[self._opening_phase] = i64(pos.is_operating() and self.unlocked_this_turn(pos))
        if pos.is_operating():
            for seat in range(pos.players):
                notes[self._sold + seat] = 0
        else:
            notes[self._issued] = notes[self._redeemed] = 0

    def add_to_snapshot(self, pos: Position, snapshot: dict[str, Any]) -> None:
        if pos.is_operating():
            turn = snapshot["this_turn"]
            turn["bonds_issued"] = names_in(self.issued_this_turn(pos), CLASS_NAMES)
            turn["bonds_redeemed"] = names_in(self.redeemed_this_turn(pos), CLASS_NAMES)
        else:
            snapshot["this_round"]["bonds_sold"] = [
                {
                    name: names_in(self.classes_sold(pos, seat, company), CLASS_NAMES)
                    for company, name in enumerate(pos.title.company_names)
                    if self.has_sold(pos, seat, company)
                }
                for seat in range(pos.players)
            ]
        for player in snapshot["players"]:
            player["bonds"] = {}
        for name, entry in snapshot["companies"].items():
            company = pos.title.company_names.index(name)
            entry["bonds"] = []
            for bond, letter in enumerate(CLASS_NAMES):
                if has_bit(self.outstanding(pos, company), bond):
                    entry["bonds"].append(letter)
                for seat, player in enumerate(snapshot["players"]):
                    certificates = [letter] * self.held(pos, seat, company, bond)
                    if certificates:
                        player["bonds"].setdefault(name, []).extend(certificates)


class ClassChoice(Choice):
    """A move of the operating company that names one class."""

    def __init__(self, kind: i64, verb: str, bonds: Bonds) -> None:
        super().__init__(kind, f"{verb}_bonds")
        self.verb: Final = verb
        self.bonds: Final = bonds

    def offer(self, pos: Position, out: MoveList) -> None:
        for bond in range(CLASSES):
            self.propose(pos, out, make(self.kind, bond))

    def describe(self, title: Title, move: i64) -> str:
        return f"{self.verb} the class {CLASS_NAMES[subject_of(move)]} bonds"


class Issue(ClassChoice):
    def __init__(self, bonds: Bonds) -> None:
        super().__init__(ISSUE, "issue", bonds)

    def why_not(self, pos: Position, move: i64) -> str | None:
        return self.bonds.why_not_issue(pos, subject_of(move))

    def play(self, pos: Position, move: i64) -> None:
        self.bonds.issue(pos, subject_of(move))


class Redeem(ClassChoice):
    def __init__(self, bonds: Bonds) -> None:
        super().__init__(REDEEM, "redeem", bonds)

    def why_not(self, pos: Position, move: i64) -> str | None:
        if not has_bit(self.bonds.outstanding(pos, pos.operator), subject_of(move)):
            return "that class is not outstanding"
        if self.bonds.classes[subject_of(move)].redemption > pos.treasury(pos.operator):
            return "the treasury alone must pay the face value and the redemption charge"
        return None

    def play(self, pos: Position, move: i64) -> None:
        self.bonds.redeem(pos, subject_of(move))


class RedemptionStep(Step):
    def __init__(self, bonds: Bonds) -> None:
        super().__init__("redemption", [Pass(), Redeem(bonds)])
        self.bonds: Final = bonds

    def asks(self, pos: Position) -> bool:
        outstanding = self.bonds.outstanding(pos, pos.operator)
        for bond in range(CLASSES):
            cost = self.bonds.classes[bond].redemption
            if has_bit(outstanding, bond) and cost <= pos.rules.buying_power(pos):
                return True
        return False


class Interest(Debt):
    def __init__(self, bonds: Bonds) -> None:
        self.bonds: Final = bonds

    def amount(self, pos: Position) -> i64:
        outstanding = self.bonds.outstanding(pos, pos.operator)
        return self.bonds.interest_on(outstanding & ~self.bonds.issued_this_turn(pos))

    def pay(self, pos: Position) -> None:
        amount = self.amount(pos)
        draw_on_president(pos, amount)
        pos.pay(account(pos.operator), BANK, amount)

    def on_default(self, pos: Position) -> None:
        pos.pay(account(pos.operator), BANK, pos.treasury(pos.operator))


class PayInterest(Choice):
    def __init__(self, interest: Interest) -> None:
        super().__init__(PAY_INTEREST, "pay_interest")
        self.interest: Final = interest

    def why_not(self, pos: Position, move: i64) -> str | None:
        short = self.interest.shortfall(pos) > 0
        return "the president must raise more money first" if short else None

    def play(self, pos: Position, move: i64) -> None:
        self.interest.pay(pos)
        pos.end_step()

    def describe(self, title: Title, move: i64) -> str:
        return "pay the interest with the president's help"


class InterestStep(Step):
    """Interest is paid unasked when the treasury covers it."""

    def __init__(self, bonds: Bonds) -> None:
        debt = Interest(bonds)
        super().__init__(
            "interest",
            [PayInterest(debt), EmergencySale(debt), SellBond(bonds, debt), Bankruptcy(debt)],
        )
        self.interest: Final = debt

    def asks(self, pos: Position) -> bool:
        return self.interest.exceeds_treasury(pos)

    def skip(self, pos: Position) -> None:
        self.interest.pay(pos)


class NewClassStep(Step):
    """A company whose train unlocked a class may issue it, even with nothing else left to do."""

    def __init__(self, bonds: Bonds) -> None:
        super().__init__("new bonds", [Pass()])
        self.bonds: Final = bonds

    def asks(self, pos: Position) -> bool:
        return self.bonds.unlocked_this_turn(pos) and self.bonds.credit(pos) > 0


class BondTrade(Choice):
    """A player's move that names one certificate."""

    def __init__(self, kind: i64, verb: str, bonds: Bonds) -> None:
        super().__init__(kind, f"{verb}_bond")
        self.verb: Final = verb
        self.bonds: Final = bonds

    def offer(self, pos: Position, out: MoveList) -> None:
        for company in range(pos.title.company_count):
            outstanding = self.bonds.outstanding(pos, company)
            for bond in range(CLASSES):
                if has_bit(outstanding, bond):
                    self.propose(pos, out, make(self.kind, bond, company))

    def describe(self, title: Title, move: i64) -> str:
        company = title.company_names[detail_of(move)]
        return f"{self.verb} a class {CLASS_NAMES[subject_of(move)]} bond of {company}"


class BuyBond(BondTrade):
    def __init__(self, bonds: Bonds) -> None:
        super().__init__(BUY_BOND, "buy", bonds)

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.bought:
            return ONE_PURCHASE
        if pos.cash[pos.seat] < FACE_VALUE:
            return CANNOT_PAY
        if has_bit(self.bonds.classes_sold(pos, pos.seat, detail_of(move)), subject_of(move)):
            return "a player may not buy a class of bonds after selling it in this stock round"
        if self.bonds.in_pool(pos, detail_of(move), subject_of(move)) == 0:
            return "the pool has no such bond"
        return None

    def added_by_correction(self, pos: Position, move: i64) -> bool:
        return self.bonds.has_sold(pos, pos.seat, detail_of(move))

    def play(self, pos: Position, move: i64) -> None:
        pos.pay(pos.seat, BANK, FACE_VALUE)
        self.bonds.hand_over(pos, pos.seat, detail_of(move), subject_of(move), 1)
        pos.may_buy_more = NO_COMPANY
        note_purchase(pos)


class SellBond(BondTrade):
    """A sale in a stock round, or by a president who cannot meet `debt`."""

    def __init__(self, bonds: Bonds, debt: Debt | None) -> None:
        super().__init__(SELL_BOND, "sell", bonds)
        self.debt: Final = debt

    def seller(self, pos: Position) -> i64:
        return pos.seat if self.debt is None else pos.president[pos.operator]

    def offer(self, pos: Position, out: MoveList) -> None:
        if self.bonds.count_held(pos, self.seller(pos)):
            super().offer(pos, out)

    def why_not(self, pos: Position, move: i64) -> str | None:
        if self.bonds.held(pos, self.seller(pos), detail_of(move), subject_of(move)) == 0:
            return "a player can sell only the bonds that they hold"
        if self.debt is not None and self.debt.shortfall(pos) <= 0:
            return "a president may sell bonds in an operating round only while money is lacking"
        return None

    def play(self, pos: Position, move: i64) -> None:
        seller = self.seller(pos)
        self.bonds.sell(pos, seller, detail_of(move), subject_of(move), 1)
        if self.debt is None:
            self.bonds.note_sale(pos, seller, detail_of(move), subject_of(move))
            note_trade(pos)
        else:
            pos.last_sale = FACE_VALUE
