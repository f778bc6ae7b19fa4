"""One-idea strategies. With tests/ on the path, the arena takes "mergers.trivial:Miser"."""

import random

from gym18xx.envs.engine.moves import detail_of, subject_of
from gym18xx.envs.game import match_of


class Trivial:
    """Takes the first of `order` that it can, where that adds most to its own dividend."""

    order = ("expand", "develop", "capitalise")

    def __init__(self, seed):
        self.dice = random.Random(seed)

    def bid(self, lowest, cash):
        """Return a price, or one below `lowest` to pass."""
        return 0

    def choose(self, game):
        moves = game.legal_moves()
        if moves[-1].kind == "bid":
            lowest, cash = moves[-1].price_range
            price = min(self.bid(lowest, cash), cash)
            return moves[-1].at(price) if price >= lowest else moves[0]
        kinds = {move.kind for move in moves}
        kind = next((kind for kind in self.order if kind in kinds), moves[0].kind)
        moves = [move for move in moves if move.kind == kind]
        return max(moves, key=lambda move: self.gain(game, move) + self.dice.random() / 100)

    def gain(self, game, move):
        rail, subject = match_of(game).state.rail, subject_of(move._code)

        def stake(company):
            return rail.held(game.to_act, company) / max(rail.shares_held[company], 1)

        if move.kind == "expand":
            return stake(subject) * rail.link_income(detail_of(move._code))
        if move.kind == "develop":
            return sum(stake(company) * rail.links_at(company, subject) for company in range(10))
        if move.kind == "merge":
            return stake(detail_of(move._code)) * rail.income[detail_of(move._code)]
        return rail.dividend(subject) if move.kind == "capitalise" else 0


class Miser(Trivial):
    """Never bids."""


class AllIn(Trivial):
    """Bids all its cash for every share."""

    def bid(self, lowest, cash):
        return cash


class Outbidder(Trivial):
    """Always raises by the least."""

    def bid(self, lowest, cash):
        return lowest


class Builder(Trivial):
    """Raises by the least up to £25."""

    def bid(self, lowest, cash):
        return min(lowest, 25)


class Developer(Builder):
    """Bids like Builder, and develops before it expands."""

    order = ("develop", "expand", "capitalise")


class Issuer(Builder):
    """Bids like Builder, and capitalises whenever it can."""

    order = ("capitalise", "expand", "develop")


STRATEGIES = [Miser, AllIn, Outbidder, Builder, Developer, Issuer]
