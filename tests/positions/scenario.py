"""A game that takes moves in words, with short ways to ask about it."""

import gym18xx
from gym18xx.envs.catalog import find_title
from gym18xx.envs.engine.moves import price_of
from gym18xx.envs.engine.position import BANK, Position
from gym18xx.envs.engine.runs import Claim
from gym18xx.envs.game import match_of
from gym18xx.envs.records.header import notation_of
from positions.words import begins_with, code_of


class Scenario(gym18xx.Game):
    @classmethod
    def of(cls, game):
        """Return the same game, not a copy, as a scenario."""
        scenario = cls.__new__(cls)
        vars(scenario).update(vars(game))
        return scenario

    def clone(self):
        return self.of(super().clone())

    # Playing.

    def move(self, words):
        """Return the `Move` that the words name, legal or not."""
        if isinstance(words, gym18xx.Move):
            return words
        return gym18xx.Move(match_of(self).rules, code_of(match_of(self), words))

    def play(self, *moves):
        for move in moves:
            money = self._all_money()
            super().play(self.move(move))
            assert self._all_money() == money, f"'{move}' made or lost money"
        return self

    def _all_money(self):
        return sum(self.pos.cash) if isinstance(self.pos, Position) else None

    def until(self, arrived):
        """Pass, run and pay out until `where` has these words, or until a function says so."""
        for _ in range(500):
            if arrived() if callable(arrived) else arrived in self.where:
                return self
            self.play(next(words for words in ("pass", "run", "pay out") if self.moves(words)))
        raise AssertionError("the position never came")

    def to(self, company, step="track"):
        return self.until(lambda: (self.operator, self.step) == (company, step))

    def to_turn(self, turn):
        return self.until(lambda: self.pos.turn == turn)

    def set_cash(self, *amounts):
        for seat, amount in enumerate(amounts):
            self.pos.pay(BANK, seat, amount - self.pos.cash[seat])
        self.pos.listed = False

    # What is legal.

    def moves(self, start=""):
        """Return the words of the legal moves that start so."""
        return [str(move) for move in self.legal_moves() if begins_with(str(move), start)]

    def kinds(self):
        return {move.kind for move in self.legal_moves()}

    def hexes(self, start="lay"):
        return {words.split(" on ")[1].split()[0] for words in self.moves(start)}

    def _listed(self, move):
        code = self.pos.legal().find(move._code)
        return gym18xx.Move(move._rules, code) if code >= 0 else None

    def lists(self, words):
        move = self.move(words)
        listed, price = self._listed(move), price_of(move._code)
        if listed is None:
            return False
        lowest, highest = listed.price_range or (0, 0)
        return lowest <= price <= highest and price % (listed.price_step or 1) == 0

    def refusal(self, words):
        """Return the rule that a move breaks, or "". The list of legal moves must agree."""
        move, trial, rule = self.move(words), self.clone(), ""
        try:
            trial.play(move)
        except gym18xx.IllegalMoveError as error:
            rule = error.rule
            assert trial.snapshot() == self.snapshot(), f"the refused '{move}' changed the game"
        assert self.lists(move) == (not rule), f"the list is wrong about '{move}'. {rule}"
        return rule

    def allows(self, words):
        return not self.refusal(words)

    def prices(self, words):
        """Return a move's lowest and highest price, having tried both sides of each."""
        move = self._listed(self.move(words))
        (lowest, highest), step = move.price_range, move.price_step
        tried = (lowest - step, lowest, highest, highest + step)
        assert [self.allows(move.at(price)) for price in tried] == [False, True, True, False]
        return lowest, highest

    def rotations(self, hex_, tile, by=None):
        """Return those at which a tile may be laid. `by` is the private whose power lays it."""
        lay = f"{f'use {by} to ' if by else ''}lay tile {tile} on {hex_} at rotation"
        return [rotation for rotation in range(6) if self.allows(f"{lay} {rotation}")]

    def price_routes(self, *routes):
        """Price routes as a record has them: "3: V14 V16, V16 V18 V20" runs from stop to stop."""
        claims, number = [], self.pos.board.hex_named
        for route in routes:
            train, legs = route.split(":")
            hexes = [[number[name] for name in leg.split()] for leg in legs.split(",")]
            claims.append(Claim(self.pos.title.train_names.index(train), hexes, None))
        return notation_of(find_title(self.title))(self.pos).price_claims(claims)

    # The position.

    @property
    def pos(self):
        """The engine's own state, for what no snapshot shows."""
        return match_of(self).state

    @property
    def where(self):
        """The round and the step, such as "operating round 2.1, track"."""
        return self.pos.whereabouts()

    @property
    def step(self):
        return self.pos.step.name

    @property
    def operator(self):
        return self.pos.title.company_names[self.pos.operator] if self.pos.operator >= 0 else None

    @property
    def waiting(self):
        """The companies that have yet to operate in this round, in order."""
        queue = list(self.pos.waiting)[: self.pos.waiting_count]
        return [self.pos.title.company_names[company] for company in reversed(queue)]

    @property
    def revenue(self):
        return self.best_routes().revenue

    def __getitem__(self, key):
        """Return the snapshot's entry for a seat, a started company, or a key such as "bank"."""
        snapshot = self.snapshot()
        if isinstance(key, int):
            return snapshot["players"][key]
        return snapshot[key] if key in snapshot else snapshot["companies"][key]

    def cash(self, *owners):
        """Return one owner's cash, or a list for several. Without any, it is every seat's."""
        amounts = [self[owner]["cash"] for owner in owners or range(self.players)]
        return amounts[0] if len(owners) == 1 else amounts

    def holders(self, company):
        held = {seat: self[seat]["shares"].get(company) for seat in range(self.players)}
        return {seat: shares for seat, shares in held.items() if shares is not None}

    def cell(self, company):
        """Return the row and the column of a company's marker."""
        title = self.pos.title
        cell = self.pos.cell[title.company_names.index(company)]
        return title.market.row[cell], title.market.column[cell]

    def cities(self, company):
        """Return where a company's tokens are, as "E11.1" for the second city of E11."""
        board, number = self.pos.board, self.pos.title.company_names.index(company)
        return [
            f"{board.hexes[hex_].name}.{stop - board.first_stop[hex_]}"
            for stop, hex_ in enumerate(board.stop_hex)
            if self.pos.tokens[stop] >> number & 1
        ]
