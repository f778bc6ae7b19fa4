"""A move as users see it."""

from typing import Any

from gym18xx.envs.catalog import find_rules, find_title, whole_number
from gym18xx.envs.engine.errors import IllegalMoveError, InputError
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import MAX_PRICE, at_price, price_of, top_price_of
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.records.header import notation_of


class Move:
    """One decision of the board game. Get moves from `Game.legal_moves`."""

    __slots__ = ("_code", "_listed", "_rules")

    def __init__(self, rules: Ruleset, listed: int, price: int | None = None) -> None:
        self._rules = rules
        self._listed = listed
        self._code = at_price(listed, price_of(listed) if price is None else price)

    @property
    def kind(self) -> str:
        """The action type in a record, such as "buy_shares"."""
        return self._rules.kind_name(self._code)

    @property
    def fields(self) -> dict[str, Any]:
        """What the move is about, under a record's keys. A piece has no copy number here."""
        fields = notation_of(find_title(self._rules.title_id)).fields_of(self._rules, self._code)
        return fields if self.price is None else fields | {"price": self.price}

    @property
    def price(self) -> int | None:
        """The price of a priced move, or None."""
        return price_of(self._code) if self._rules.is_priced(self._code) else None

    @property
    def price_range(self) -> tuple[int, int] | None:
        """The lowest and the highest legal price when the move was listed, or None."""
        if not self._rules.is_priced(self._code):
            return None
        return price_of(self._listed), top_price_of(self._listed)

    @property
    def price_step(self) -> int | None:
        """The number that every legal price is a multiple of, or None."""
        return self._rules.price_step(self._code) if self._rules.is_priced(self._code) else None

    def at(self, price: int) -> "Move":
        """Return the same move at another price. `Game.play` judges that price."""
        if self.price_range is None:
            raise IllegalMoveError(f"The move '{self}' has no price to choose. Play it as it is.")
        try:
            return Move(self._rules, self._listed, whole_number("A price", price, 0, MAX_PRICE))
        except InputError as error:
            lowest, highest = self.price_range
            raise IllegalMoveError(f"{error} This move takes {lowest} to {highest}.") from None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Move):
            return NotImplemented
        return self._code == other._code and self._rules.title_id == other._rules.title_id

    def __hash__(self) -> int:
        return hash(self._code)

    def __str__(self) -> str:
        return self._rules.describe(self._code)

    def __repr__(self) -> str:
        return f"<Move: {self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        rules = self._rules
        setup = (rules.title_id, rules.players, rules.variants)
        return _restore, (setup, self._listed, price_of(self._code))


def listed_move(match: Match, code: int) -> Move:
    """Return a legal move with the range of prices that it is listed with."""
    return Move(match.rules, match.state.legal().find(code), price_of(code))


def _restore(setup: tuple[str, int, tuple[str, ...]], listed: int, price: int) -> Move:
    return Move(find_rules(*setup), listed, price)
