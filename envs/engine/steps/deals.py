"""Deals: sales whose two sides are run by different players, and the seller's consent."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import ACCEPT, NO_MOVE, REFUSE, detail_of, kind_of, subject_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.rules import Choice, Step
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import bit, has_bit
from gym18xx.envs.engine.title import Title


class Deal(Choice):
    """A purchase that waits for consent when another player runs the selling side.

    `Position.refused` has a bit for the move's subject under its detail: a train under its
    seller, and a private under 0.
    """

    def seller(self, pos: Position, move: i64) -> i64:
        """Return the player who speaks for the seller, or NOBODY for the bank."""
        raise NotImplementedError

    def complete(self, pos: Position, move: i64) -> None:
        raise NotImplementedError

    def consent_of(self, pos: Position, move: i64) -> i64:
        seller = self.seller(pos, move)
        return NOBODY if seller == pos.trader() else seller

    def why_not_ask(self, pos: Position, move: i64) -> str | None:
        if self.consent_of(pos, move) == NOBODY:
            return None
        if not pos.rules.deals:
            return "a sale between sides that different players run needs the variant 'deals'"
        if has_bit(pos.refused[detail_of(move)], subject_of(move)):
            return "the seller has refused that in this turn"
        return None

    def play(self, pos: Position, move: i64) -> None:
        if self.consent_of(pos, move) == NOBODY:
            self.complete(pos, move)
        else:
            pos.offer = move


class Answer(Choice):
    def __init__(self, kind: i64, name: str, deals: list[Deal]) -> None:
        super().__init__(kind, name)
        self.deals: Final = deals

    def play(self, pos: Position, move: i64) -> None:
        offer = pos.offer
        pos.offer = NO_MOVE
        if self.kind == ACCEPT:
            _deal_for(self.deals, offer).complete(pos, offer)
        else:
            pos.refused[detail_of(offer)] |= bit(subject_of(offer))

    def describe(self, title: Title, move: i64) -> str:
        return f"{self.name} the offer"


class Consent(Step):
    def __init__(self, deals: list[Deal]) -> None:
        answers: list[Choice] = [Answer(REFUSE, "refuse", deals), Answer(ACCEPT, "accept", deals)]
        super().__init__("consent", answers)
        self.deals: Final = deals

    def asks(self, pos: Position) -> bool:
        return pos.offer != NO_MOVE

    def actor(self, pos: Position) -> i64:
        return _deal_for(self.deals, pos.offer).seller(pos, pos.offer)


def _deal_for(deals: list[Deal], offer: i64) -> Deal:
    return next(deal for deal in deals if deal.kind == kind_of(offer))
