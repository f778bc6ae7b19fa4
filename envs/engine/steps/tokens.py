"""Placing tokens, the home token among them."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.board import CITY, NOWHERE
from gym18xx.envs.engine.moves import PLACE_TOKEN, MoveList, make, subject_of
from gym18xx.envs.engine.position import BANK, Position, account
from gym18xx.envs.engine.reach import reach_of
from gym18xx.envs.engine.rules import Choice, Pass, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, count_bits
from gym18xx.envs.engine.title import Title

NO_TOKEN_LEFT: Final = "the company has no token left"


def tokens_left(pos: Position, company: i64) -> i64:
    return len(pos.title.companies[company].token_costs) - pos.tokens_used[company]


def token_cost(pos: Position, company: i64) -> i64:
    return pos.title.companies[company].token_costs[pos.tokens_used[company]]


def place_token(pos: Position, company: i64, stop: i64) -> None:
    pos.tokens[stop] |= bit(company)
    pos.tokens_used[company] += 1
    pos.map_version += 1


def place_home_token(pos: Position, company: i64) -> None:
    home = pos.title.companies[company].home
    if pos.home_stop[company] != NOWHERE:
        place_token(pos, company, pos.home_stop[company])
    elif pos.layout(home).exits == 0:
        place_token(pos, company, pos.board.first_stop[home])
    else:
        pos.homeless = company


def free_slots(pos: Position, stop: i64) -> i64:
    """Count the slots that are empty and not kept for a home token."""
    free = pos.stop(stop).slots - count_bits(pos.tokens[stop])
    for company in range(pos.title.company_count):
        if pos.tokens_used[company] > 0 or not pos.title.companies[company].reserves_home:
            continue
        if pos.home_stop[company] == stop:
            free -= 1
        elif (
            pos.home_stop[company] == NOWHERE
            and pos.title.companies[company].home == pos.board.stop_hex[stop]
        ):
            details = pos.title.companies[company]
            return min(free, empty_slots(pos, details.home) - 1) if details.shares_home else 0
    return free


def empty_slots(pos: Position, hex_: i64) -> i64:
    empty: i64 = 0
    for stop in range(pos.board.first_stop[hex_], pos.board.first_stop[hex_ + 1]):
        empty += pos.stop(stop).slots - count_bits(pos.tokens[stop])
    return empty


def why_not_city(pos: Position, company: i64, stop: i64) -> str | None:
    if pos.stop(stop).kind != CITY:
        return "tokens go in cities"
    if pos.has_token_in(company, pos.board.stop_hex[stop]):
        return "a company may have one token in a hex"
    if free_slots(pos, stop) <= 0:
        return "the city has no empty slot that is not reserved for a home token"
    return None


class Token(Choice):
    def __init__(self, kind: i64 = PLACE_TOKEN) -> None:
        super().__init__(kind, "place_token")

    def offer_in(self, pos: Position, out: MoveList, hex_: i64) -> None:
        for stop in range(pos.board.first_stop[hex_], pos.board.first_stop[hex_ + 1]):
            self.propose(pos, out, make(self.kind, stop))

    def describe(self, title: Title, move: i64) -> str:
        return f"place a token on {title.board.stop_name(subject_of(move))}"


class PlaceToken(Token):
    def offer(self, pos: Position, out: MoveList) -> None:
        reached = reach_of(pos, pos.operator).reached
        for stop in range(len(reached)):
            if reached[stop]:
                self.propose(pos, out, make(PLACE_TOKEN, stop))

    def cost(self, pos: Position, stop: i64) -> i64:
        return token_cost(pos, pos.operator)

    def can_pay(self, pos: Position, stop: i64) -> bool:
        return self.cost(pos, stop) <= pos.treasury(pos.operator)

    def pay(self, pos: Position, stop: i64) -> None:
        pos.pay(account(pos.operator), BANK, self.cost(pos, stop))

    def why_not(self, pos: Position, move: i64) -> str | None:
        company = pos.operator
        if tokens_left(pos, company) == 0:
            return NO_TOKEN_LEFT
        if not self.can_pay(pos, subject_of(move)):
            return "the treasury cannot pay for the token"
        if not reach_of(pos, company).reached[subject_of(move)]:
            return "the company does not reach that city"
        return why_not_city(pos, company, subject_of(move))

    def play(self, pos: Position, move: i64) -> None:
        self.pay(pos, subject_of(move))
        place_token(pos, pos.operator, subject_of(move))
        pos.tokened = True


class TokenStep(Step):
    def __init__(self) -> None:
        super().__init__("token", [Pass(), PlaceToken()])

    def asks(self, pos: Position) -> bool:
        company = pos.operator
        if pos.tokened or tokens_left(pos, company) == 0:
            return False
        if token_cost(pos, company) > pos.rules.buying_power(pos):
            return False
        reached = reach_of(pos, company).reached
        for stop in range(len(reached)):
            if reached[stop] and why_not_city(pos, company, stop) is None:
                return True
        return False


class ChooseHomeCity(Token):
    def offer(self, pos: Position, out: MoveList) -> None:
        self.offer_in(pos, out, pos.title.companies[pos.homeless].home)

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.board.stop_hex[subject_of(move)] != pos.title.companies[pos.homeless].home:
            return "a home token goes in the company's home hex"
        return None if pos.stop(subject_of(move)).kind == CITY else "tokens go in cities"

    def play(self, pos: Position, move: i64) -> None:
        place_token(pos, pos.homeless, subject_of(move))
        pos.homeless = NOBODY


class HomeCityStep(Step):
    """The operating company chooses, even for another company whose home it has just built."""

    def __init__(self) -> None:
        super().__init__("home token", [ChooseHomeCity()])

    def asks(self, pos: Position) -> bool:
        return pos.homeless != NOBODY
