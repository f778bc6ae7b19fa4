"""Privates bought by companies, and by one player from another."""

from mypy_extensions import i64

from gym18xx.envs.engine.moves import BUY_PRIVATE, MoveList, make, price_of, subject_of
from gym18xx.envs.engine.position import Position, account, is_player
from gym18xx.envs.engine.steps.deals import Deal
from gym18xx.envs.engine.steps.stock import ONE_PURCHASE
from gym18xx.envs.engine.title import Title


def least_price(pos: Position, private: i64) -> i64:
    return (pos.title.privates[private].price + 1) // 2


class BuyPrivate(Deal):
    def __init__(self, price_rule: str) -> None:
        super().__init__(BUY_PRIVATE, "buy_company", price_rule)

    def buyer(self, pos: Position) -> i64:
        raise NotImplementedError

    def why_not_now(self, pos: Position) -> str | None:
        raise NotImplementedError

    def offer(self, pos: Position, out: MoveList) -> None:
        if self.why_not_now(pos) is None:
            for private in range(pos.title.private_count):
                self.propose(pos, out, make(BUY_PRIVATE, private))

    def why_not_for_sale(self, pos: Position, private: i64) -> str | None:
        owner = pos.private_owner[private]
        if not is_player(owner) or owner == self.buyer(pos):
            return "a private can be bought only from another player who owns it"
        return None if pos.title.privates[private].resold else "that private is never resold"

    def why_not(self, pos: Position, move: i64) -> str | None:
        return (
            self.why_not_now(pos)
            or self.why_not_for_sale(pos, subject_of(move))
            or self.why_not_ask(pos, move)
        )

    def seller(self, pos: Position, move: i64) -> i64:
        return pos.private_owner[subject_of(move)]

    def complete(self, pos: Position, move: i64) -> None:
        pos.pay(self.buyer(pos), self.seller(pos, move), price_of(move))
        pos.private_owner[subject_of(move)] = self.buyer(pos)

    def describe(self, title: Title, move: i64) -> str:
        return f"buy {title.private_names[subject_of(move)]} for {title.money(price_of(move))}"


class PlayerBuysPrivate(BuyPrivate):
    def __init__(self) -> None:
        super().__init__("a player pays from 1 up to their cash")

    def buyer(self, pos: Position) -> i64:
        return pos.seat

    def why_not_now(self, pos: Position) -> str | None:
        if pos.turn == 1:
            return "players may not trade privates in the first stock round"
        return ONE_PURCHASE if pos.bought else None

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        return 1, pos.cash[pos.seat]

    def is_open(self, pos: Position) -> bool:
        return self.asks_without_a_move(pos)

    def asks_without_a_move(self, pos: Position) -> bool:
        # 18xx.games knows no consent, so it asks here even where we allow no deal.
        if self.why_not_now(pos) is None and pos.cash[pos.seat] > 0:
            for private in range(pos.title.private_count):
                if self.why_not_for_sale(pos, private) is None:
                    return True
        return False

    def complete(self, pos: Position, move: i64) -> None:
        super().complete(pos, move)
        pos.acted = pos.bought = True


class CompanyBuysPrivate(BuyPrivate):
    def __init__(self) -> None:
        super().__init__("a company pays half to twice the face value, from its treasury")

    def buyer(self, pos: Position) -> i64:
        return account(pos.operator)

    def why_not_now(self, pos: Position) -> str | None:
        return (
            None if pos.phase.privates_on_sale else "companies may not buy privates in this phase"
        )

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        private = subject_of(move)
        twice = 2 * pos.title.privates[private].price
        return least_price(pos, private), min(twice, pos.treasury(pos.operator))

    def is_within_means(self, pos: Position, private: i64) -> bool:
        on_offer = self.why_not_now(pos) is None and self.why_not_for_sale(pos, private) is None
        return on_offer and least_price(pos, private) <= pos.rules.buying_power(pos)

    def is_open(self, pos: Position) -> bool:
        for private in range(pos.title.private_count):
            if self.is_within_means(pos, private):
                return True
        return False

    def complete(self, pos: Position, move: i64) -> None:
        seller = self.seller(pos, move)
        super().complete(pos, move)
        pos.has_moved = True
        for hook in pos.rules.hooks:
            hook.on_private_bought(pos, subject_of(move), seller)
