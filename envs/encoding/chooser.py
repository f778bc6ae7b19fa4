"""Plays a match through actions: it narrows the legal moves until one is left, then prices it."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64, u8

from gym18xx.envs.encoding.base import DIGITS, NO_ACTION, RUNG_COUNT, Draft, Encoding
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE, MoveList, at_price, price_of, top_price_of
from gym18xx.envs.engine.tables import Stack, filled


class Chooser:
    """`options` are the open actions. `take` moves on by one, and `settle` by all forced ones."""

    def __init__(
        self,
        encoding: Encoding,
        match: Match,
        deals: bool = True,
        masks: vec[u8] | None = None,
        row: i64 = 0,
        corrections: bool = True,
    ) -> None:
        """It keeps the mask of `options` in its row of `masks`."""
        self.encoding: Final = encoding
        self.deals = deals  # whether moves that need consent are offered
        self.corrections = corrections  # likewise, moves that a corrected ruling added
        self.match = match
        self.draft: Final = Draft()
        self.options: Final = Stack()
        self.moves_seen: i64 = 0
        self._candidates: Final = MoveList()
        self._next_actions: Final = Stack()  # by candidate
        self._masks: Final = vec[u8]([u8(0)] * encoding.action_count) if masks is None else masks
        self._mask_start: Final = row * encoding.action_count
        for action in range(encoding.action_count):
            self._masks[self._mask_start + action] = u8(0)
        self._rung_prices: Final = filled(RUNG_COUNT)
        self.begin_move()

    def allows(self, action: i64) -> bool:
        in_range = 0 <= action < self.encoding.action_count
        return in_range and self._masks[self._mask_start + action] != 0

    def begin_move(self) -> None:
        """Drop any half-made move, and offer the first actions of the legal ones."""
        draft = self.draft
        draft.actions.count = 0
        draft.move = NO_MOVE
        draft.lowest = draft.highest = draft.place = 0
        self.moves_seen = self.match.history.count
        state = self.match.state
        legal = state.legal()
        self._candidates.resize(legal.count)
        moves, candidates = legal.items, self._candidates.items
        kept: i64 = 0
        for index in range(legal.count):
            move = moves[index]
            if not self.deals and state.needs_consent(move):
                continue
            if self.corrections or not state.added_by_correction(move):
                candidates[kept] = move
                kept += 1
        self._candidates.count = kept
        self._offer_candidates()

    def take(self, action: i64) -> None:
        """Take an allowed action, and play the move if that completes it."""
        move = self.advance(action)
        if move != NO_MOVE:
            self.match.apply(move)
            self.begin_move()

    def step(self, action: i64) -> None:
        self.take(action)
        self.settle()

    def settle(self) -> None:
        while self.options.count == 1:
            self.take(self.options.items[0])

    def action_towards(self, move: i64) -> i64:
        """Return the next action of a legal move, or NO_ACTION if the draft leads elsewhere."""
        draft, encoding = self.draft, self.encoding
        if draft.move == NO_MOVE:
            for depth in range(draft.actions.count):
                if encoding.action_of(move, depth) != draft.actions.items[depth]:
                    return NO_ACTION
            return encoding.action_of(move, draft.actions.count)
        price = price_of(move)
        if at_price(draft.move, price) != move or not draft.lowest <= price <= draft.highest:
            return NO_ACTION
        if draft.place:
            return encoding.first_digit + price // draft.place % 10
        for rung in range(RUNG_COUNT):
            if self._rung_prices[rung] == price:
                return encoding.first_rung + rung
        return encoding.spell_price

    def actions_for(self, move: i64) -> list[int] | None:
        """Return the actions still needed for a legal move, leaving out the forced ones."""
        twin = Chooser(self.encoding, self.match, self.deals, corrections=self.corrections)
        for index in range(self.draft.actions.count):
            twin.advance(self.draft.actions.items[index])
        actions: list[int] = []
        while True:
            action = twin.action_towards(move)
            if not twin.allows(action):
                return None
            if twin.options.count > 1:
                actions.append(action)
            if twin.advance(action) != NO_MOVE:
                return actions

    def public_draft(self) -> Draft:
        """Return the half-made move, or an empty one if the other seats may not learn of it."""
        if self.draft.actions.count and self.match.rules.is_secret(self._candidates.items[0]):
            return Draft()
        return self.draft

    def price_on(self, rung: i64) -> i64:
        return self._rung_prices[rung]

    def advance(self, action: i64) -> i64:
        """Add an action to the draft. Return the move once it is whole, else NO_MOVE."""
        draft, encoding = self.draft, self.encoding
        draft.actions.add(action)
        if draft.move == NO_MOVE:
            return self._narrow(action)
        if action < encoding.spell_price:
            return at_price(draft.move, self._rung_prices[action - encoding.first_rung])
        if action == encoding.spell_price:
            draft.place = 1
            while draft.place * 10 <= draft.highest:
                draft.place *= 10
        else:
            start = self._digit_start(action - encoding.first_digit)
            draft.lowest = max(draft.lowest, start)
            draft.highest = min(draft.highest, start + draft.place - 1)
            draft.place //= 10
            if draft.lowest == draft.highest:
                return at_price(draft.move, draft.lowest)
        self._offer_digits()
        return NO_MOVE

    def _narrow(self, action: i64) -> i64:
        candidates, draft = self._candidates, self.draft
        moves, next_actions = candidates.items, self._next_actions.items
        kept: i64 = 0
        for index in range(candidates.count):
            if next_actions[index] == action:
                moves[kept] = moves[index]
                kept += 1
        candidates.count = kept
        move = moves[0]
        if kept > 1:
            self._offer_candidates()
        elif top_price_of(move) <= price_of(move):
            return move
        else:
            draft.move = move
            draft.lowest, draft.highest = price_of(move), top_price_of(move)
            self._offer_rungs()
        return NO_MOVE

    def _clear_options(self) -> None:
        masks, options = self._masks, self.options.items
        for index in range(self.options.count):
            masks[self._mask_start + options[index]] = u8(0)
        self.options.count = 0

    def _offer(self, action: i64) -> None:
        if self._masks[self._mask_start + action] == 0:
            self._masks[self._mask_start + action] = u8(1)
            self.options.add(action)

    def _offer_candidates(self) -> None:
        self._clear_options()
        depth, moves = self.draft.actions.count, self._candidates.items
        self._next_actions.resize(self._candidates.count)
        next_actions = self._next_actions.items
        for index in range(self._candidates.count):
            action = self.encoding.action_of(moves[index], depth)
            next_actions[index] = action
            self._offer(action)

    def _offer_rungs(self) -> None:
        draft, encoding = self.draft, self.encoding
        self._clear_options()
        for rung in range(RUNG_COUNT):
            price = encoding.rung_price(self.match.state, draft.move, rung)
            self._rung_prices[rung] = price
            is_new = draft.lowest <= price <= draft.highest
            for earlier in range(rung):
                is_new = is_new and self._rung_prices[earlier] != price
            if is_new:
                self._offer(encoding.first_rung + rung)
        if self.options.count <= draft.highest - draft.lowest:
            self._offer(encoding.spell_price)

    def _digit_start(self, digit: i64) -> i64:
        """Return the least price that has this digit next."""
        draft = self.draft
        return draft.lowest - draft.lowest % (draft.place * 10) + digit * draft.place

    def _offer_digits(self) -> None:
        draft = self.draft
        self._clear_options()
        for digit in range(DIGITS):
            start = self._digit_start(digit)
            if start <= draft.highest and start + draft.place > draft.lowest:
                self._offer(self.encoding.first_digit + digit)
