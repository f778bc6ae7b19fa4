"""How rules are put together: rounds are lists of steps, and steps are lists of choices."""

from __future__ import annotations

from typing import Any, Final

from librt.vecs import append, vec
from mypy_extensions import i64

from gym18xx.envs.engine.board import EDGES, NOWHERE
from gym18xx.envs.engine.moves import (
    END_GAME,
    PASS,
    MoveList,
    kind_of,
    make,
    price_of,
    with_prices,
)
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.engine.routes import RouteSearch
from gym18xx.envs.engine.shares import certificates, operates_before
from gym18xx.envs.engine.snapshot import take_snapshot
from gym18xx.envs.engine.state import NOBODY, Ruleset
from gym18xx.envs.engine.title import SHARE, Title


class Choice:
    """One kind of move. `why_not` and `prices` alone decide what is legal.

    `offer` only proposes candidates to them, so the list of moves and the errors cannot disagree.
    """

    def __init__(self, kind: i64, name: str, price_rule: str = "") -> None:
        self.kind: Final = kind
        self.name: Final = name  # the action type in a record
        self.price_rule: Final = price_rule
        self.priced: Final = price_rule != ""
        self.price_step: i64 = 1  # `prices` must give multiples of it
        self.is_secret = False
        # The private that a record names as its maker, and the kind whose action it then takes.
        self.private: i64 = NOBODY
        self.usual_kind: i64 = kind

    def offer(self, pos: Position, out: MoveList) -> None:
        self.propose(pos, out, make(self.kind))

    def propose(self, pos: Position, out: MoveList, move: i64) -> None:
        if self.why_not(pos, move) is not None:
            return
        if self.priced:
            lowest, highest = self.prices(pos, move)
            if lowest <= highest:
                out.add(with_prices(move, lowest, highest))
        else:
            out.add(move)

    def is_open(self, pos: Position) -> bool:
        """Say whether the player must be asked for the sake of this choice."""
        # Between decisions the position's own list is free to use.
        pos.listed = False
        pos.moves.count = 0
        self.offer(pos, pos.moves)
        return pos.moves.count > 0

    def asks_without_a_move(self, pos: Position) -> bool:
        """Say whether it is open whatever it offers. This leaves the list of moves alone."""
        return False

    def why_not(self, pos: Position, move: i64) -> str | None:
        return None

    def prices(self, pos: Position, move: i64) -> tuple[i64, i64]:
        """Return the lowest and the highest price of a priced move."""
        raise NotImplementedError

    def consent_of(self, pos: Position, move: i64) -> i64:
        """Return the other player who must accept the move, or NOBODY."""
        return NOBODY

    def added_by_correction(self, pos: Position, move: i64) -> bool:
        return False

    def play(self, pos: Position, move: i64) -> None:
        raise NotImplementedError

    def describe(self, title: Title, move: i64) -> str:
        return self.name.replace("_", " ")


class Pass(Choice):
    def __init__(self) -> None:
        super().__init__(PASS, "pass")

    def play(self, pos: Position, move: i64) -> None:
        pos.end_step()


class Step:
    """A point in a turn where a player may be asked."""

    def __init__(self, name: str, choices: list[Choice]) -> None:
        self.name: Final = name
        self.choices = vec[Choice](choices)
        self.number: i64 = 0  # its own among a ruleset's steps

    def add(self, choice: Choice) -> None:
        self.choices = append(self.choices, choice)

    def choice_for(self, move: i64) -> Choice | None:
        kind = kind_of(move)
        for choice in self.choices:
            if choice.kind == kind:
                return choice
        return None

    def asks(self, pos: Position) -> bool:
        return True

    def added_by_correction(self, pos: Position, move: i64) -> bool:
        choice = self.choice_for(move)
        return choice is not None and choice.added_by_correction(pos, move)

    def asks_by_correction(self, pos: Position) -> bool:
        return False

    def skip(self, pos: Position) -> None:
        """Do what the step does when nobody is asked."""

    def company(self, pos: Position) -> i64:
        """Return the company that is asked, or NOBODY when a player is."""
        return pos.operator

    def actor(self, pos: Position) -> i64:
        company = self.company(pos)
        if company == NOBODY:
            return pos.seat
        president = pos.president[company]
        return pos.rules.caretaker(pos) if president == NOBODY else president


class OptionalStep(Step):
    """It asks only while one of its `options` is open. They start as all but the pass."""

    def __init__(self, name: str, choices: list[Choice]) -> None:
        super().__init__(name, choices)
        self.options = vec[Choice]([choice for choice in choices if choice.name != "pass"])

    def asks(self, pos: Position) -> bool:
        return any(choice.is_open(pos) for choice in self.options)


class Round:
    def __init__(self, steps: list[Step], interruptions: list[Step]) -> None:
        self.steps: Final = steps
        self.interruptions: Final = interruptions  # they come first whenever they ask
        self.number: i64 = 0  # its own among a ruleset's rounds

    def begin(self, pos: Position) -> None:
        raise NotImplementedError

    def next_decision(self, pos: Position) -> Step | None:
        """Play on to the next step that asks. Return None when the round is over."""
        step = self.step_that_asks(pos)
        while step is None and self.next_turn(pos):
            step = self.step_that_asks(pos)
        return step

    def next_turn(self, pos: Position) -> bool:
        """Close a turn, and say whether another has begun."""
        return False

    def end(self, pos: Position) -> Round | None:
        """Close the round and return the next one, or finish the game and return None."""
        raise NotImplementedError

    def describe(self, pos: Position) -> str:
        raise NotImplementedError

    def step_that_asks(self, pos: Position) -> Step | None:
        """Go on through the current turn. Return None when it is over."""
        for step in self.interruptions:
            if step.asks(pos):
                return step
        while pos.stage < len(self.steps):
            step = self.steps[pos.stage]
            if step.asks(pos):
                return step
            step.skip(pos)
            pos.end_step()
        return None


class Hooks:
    """Rules of a title or a variant that hang on events, or that change sums of money."""

    def on_stock_round(self, pos: Position) -> None:
        pass

    def on_operating_turn(self, pos: Position) -> None:
        pass

    def on_operating_round_end(self, pos: Position) -> None:
        pass

    def on_lull(self, pos: Position) -> None:
        """Act between two sets of operating rounds, or after a lap of passes in the auction."""

    def on_float(self, pos: Position, company: i64) -> None:
        pass

    def on_private_bought(self, pos: Position, private: i64, seller: i64) -> None:
        """Act when a company has bought a private."""

    def on_train_bought(self, pos: Position) -> None:
        pass

    def on_bankruptcy(self, pos: Position, seat: i64) -> None:
        """Turn the bankrupt player's `assets` into cash."""

    def credit(self, pos: Position) -> i64:
        """Return what the operating company could still borrow in this turn."""
        return 0

    def assets(self, pos: Position, seat: i64) -> i64:
        """Return the worth of what a player holds beside cash, shares and privates."""
        return 0

    def debt_per_share(self, pos: Position, company: i64) -> i64:
        return 0

    def add_to_snapshot(self, pos: Position, snapshot: dict[str, Any]) -> None:
        pass

    def forget_stale(self, pos: Position, notes: vec[i64]) -> None:
        """In a copy of the notes for the key, zero those that no rule will read again."""


class Rules(Ruleset):
    """The rules of a game with hexes and a stock market. A title fills in the rounds."""

    opening: Round
    stock: Round
    operating: Round

    def __init__(self, title: Title, players: i64, variants: tuple[str, ...]) -> None:
        super().__init__(title.id, players, variants)
        self.title: Final = title
        self.cert_limit: Final[i64] = title.cert_limit[players]
        self.deals: Final = "deals" in variants
        self.hooks: Final[list[Hooks]] = []
        self.other_rounds: Final[list[Round]] = []
        self.single_runners: i64 = 0  # the companies that run only their best train
        self.players_lay = False  # whether a private lets a player lay a tile
        self.reserved: i64 = 0
        self.choices: Final[dict[int, Choice]] = {END_GAME: Choice(END_GAME, "end_game")}

    def reserve(self, size: i64) -> i64:
        """Set aside room in each position's `notes`, and return where it starts."""
        self.reserved += size
        return self.reserved - size

    def seal(self) -> Rules:
        """Note the kinds of move, once the title and its variants have added theirs."""
        count: i64 = 0
        for round_ in [self.opening, self.stock, self.operating, *self.other_rounds]:
            round_.number = count
            for step in round_.steps + round_.interruptions:
                step.number = count = count + 1
                for choice in step.choices:
                    self.choices.setdefault(choice.kind, choice)
                    self.price_steps[choice.kind] = self.choices[choice.kind].price_step
        return self

    def set_up(self, seed: int) -> Position:
        """Return the position before the first round."""
        return Position(self)

    def start(self, seed: int) -> Position:
        pos = self.set_up(seed)
        self.opening.begin(pos)
        self.advance(pos)
        return pos

    def neighbours(self) -> list[tuple[int, int, int]]:
        sides = enumerate(self.title.board.beyond)
        return [(side // EDGES, other, side % EDGES) for side, other in sides if other != NOWHERE]

    def kind_name(self, move: i64) -> str:
        return self.choices[kind_of(move)].name

    def is_priced(self, move: i64) -> bool:
        return self.choices[kind_of(move)].priced

    def is_secret(self, move: i64) -> bool:
        return self.choices[kind_of(move)].is_secret

    def describe(self, move: i64) -> str:
        return self.choices[kind_of(move)].describe(self.title, move)

    def why_not(self, pos: Position, move: i64) -> str | None:
        if pos.finished:
            return "the game is over"
        if kind_of(move) == END_GAME:
            return None
        choice = pos.step.choice_for(move)
        if choice is None:
            return f"that is no move of the {pos.step.name} step"
        reason = choice.why_not(pos, move)
        if reason is None and choice.priced:
            lowest, highest = choice.prices(pos, move)
            if lowest > highest:
                return f"{choice.price_rule}, which leaves no legal price"
            if not lowest <= price_of(move) <= highest or price_of(move) % choice.price_step:
                low, high = self.title.money(lowest), self.title.money(highest)
                return f"{choice.price_rule}: here {low}" + ("" if low == high else f" to {high}")
        return reason

    def advance(self, pos: Position) -> None:
        """Play all that needs no decision."""
        while not pos.finished:
            step = pos.round.next_decision(pos)
            if step is not None:
                pos.step = step
                pos.to_act = step.actor(pos)
                break
            pos.last_trader = NOBODY
            following = pos.round.end(pos)
            if following is not None:
                pos.round = following
                following.begin(pos)
        pos.listed = False

    def takes_turn(self, pos: Position, company: i64) -> bool:
        return pos.has_floated(company)

    def operates_before(self, pos: Position, one: i64, other: i64) -> bool:
        return operates_before(pos, one, other)

    def caretaker(self, pos: Position) -> i64:
        """Return the player who decides for a company with no president."""
        return NOBODY

    def bank_cash(self, pos: Position) -> i64:
        return pos.cash[BANK]

    def certificates(self, pos: Position, seat: i64) -> i64:
        return certificates(pos, seat)

    def certificate_limit(self, pos: Position, seat: i64) -> i64:
        return self.cert_limit

    def president_percent(self, pos: Position, company: i64) -> i64:
        return self.title.companies[company].president_percent

    def after_own_lay(self, pos: Position) -> None:
        pos.end_step()

    def new_search(self) -> RouteSearch:
        return RouteSearch(self.title.board)

    def calls_at(self, pos: Position, train: i64, stop: i64) -> bool:
        """Say whether a train that passes a stop counts it as one."""
        return True

    def buying_power(self, pos: Position) -> i64:
        """Return the operating company's treasury, with what it could still borrow."""
        total = pos.treasury(pos.operator)
        for hook in self.hooks:
            total += hook.credit(pos)
        return total

    def is_opening(self, pos: Position) -> bool:
        return False

    def share_value(self, pos: Position, company: i64) -> i64:
        value = pos.price(company)
        for hook in self.hooks:
            value -= hook.debt_per_share(pos, company)
        return max(value, 0)

    def net_worth(self, pos: Position, seat: i64) -> i64:
        worth = pos.cash[seat]
        for company in range(self.title.company_count):
            percent = pos.held(seat, company)
            if percent:
                worth += percent // SHARE * self.share_value(pos, company)
        for private in range(self.title.private_count):
            if pos.private_owner[private] == seat:
                worth += self.title.privates[private].price
        for hook in self.hooks:
            worth += hook.assets(pos, seat)
        return worth

    def forget_stale(self, pos: Position, notes: vec[i64]) -> None:
        for hook in self.hooks:
            hook.forget_stale(pos, notes)

    def snapshot(self, pos: Position) -> dict[str, Any]:
        snapshot = take_snapshot(pos)
        for hook in self.hooks:
            hook.add_to_snapshot(pos, snapshot)
        return snapshot
