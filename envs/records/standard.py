"""The actions of a title with the standard rules: its privates' powers, and its draw."""

import re
from typing import Any

from gym18xx.envs.catalog import LARGEST
from gym18xx.envs.engine.errors import RecordError
from gym18xx.envs.engine.moves import kind_of
from gym18xx.envs.engine.position import DEPOT, Position
from gym18xx.envs.engine.standard import SITE_SEEDS, StandardRules
from gym18xx.envs.engine.state import NOBODY, Ruleset
from gym18xx.envs.records.fields import Action, as_number, entity_name
from gym18xx.envs.records.notation import PRIVATE, Entity, Reading
from gym18xx.envs.records.railway import RailwayNotation, as_kind


def _has_draw(rules: Ruleset) -> bool:
    return isinstance(rules, StandardRules) and rules.title.has_draw


class StandardNotation(RailwayNotation):
    def __init__(self, pos: Position) -> None:
        super().__init__(pos)
        assert isinstance(pos.rules, StandardRules)
        self.rules = pos.rules
        self.powers = {own.private: own for own in (*self.rules.lays, *self.rules.exchanges)}
        self.writers |= {own.kind: self.writers[own.usual_kind] for own in self.powers.values()}

    @staticmethod
    def read_seed(record: dict[str, Any], rules: Ruleset, seed: int | None) -> int | None:
        """18xx.games draws from its own seed, or without one from the digits of the game's id."""
        if not _has_draw(rules):
            return seed
        given = (record.get("settings") or {}).get("seed")
        if given is None and seed is None:
            digits = re.search(r"[0-9]{1,18}", str(record.get("id")))
            if digits is None:
                raise RecordError("the set-up needs 'seed' in 'settings', or digits in the 'id'")
            given = digits[0]
        if given is None:
            return seed
        theirs = as_number(given, "the 'seed' in 'settings'", LARGEST)
        return seed if seed is not None and seed % SITE_SEEDS == theirs % SITE_SEEDS else theirs

    @staticmethod
    def write_seed(rules: Ruleset, seed: int) -> dict[str, Any]:
        return {"seed": seed % SITE_SEEDS} if _has_draw(rules) else {}

    @classmethod
    def fields_of(cls, rules: Ruleset, move: int) -> Action:
        assert isinstance(rules, StandardRules)
        for power in (*rules.lays, *rules.exchanges):
            if power.kind == kind_of(move):
                usual = super().fields_of(rules, as_kind(power.usual_kind, move))
                return {"company": rules.title.private_names[power.private], **usual}
        return super().fields_of(rules, move)

    def entity_of(self, move: int) -> Entity:
        choice = self.pos.step.choice_for(move) or self.rules.choices.get(kind_of(move))
        is_own = choice is not None and choice.private != NOBODY
        return Entity(PRIVATE, choice.private) if choice and is_own else super().entity_of(move)

    def made_by_private(self, move: int, private: int) -> int:
        power = self.powers.get(private)
        if power is None or kind_of(move) != power.usual_kind:
            return move
        return as_kind(power.kind, move)

    def purchase_reading(self, move: int, number: int, action: Action) -> Reading:
        if str(action.get("entity_type")).strip().lower() == PRIVATE:
            name = str(entity_name(action)).strip().lower()
            for private, own in enumerate(self.title.private_names):
                if own.lower() == name:
                    return self.share_reading(move, [number], self.pos.private_owner[private])
        return self.player_purchase(move, number)

    def player_purchase(self, move: int, number: int) -> Reading:
        return self.share_reading(move, [number], self.pos.to_act)

    def follow(self) -> None:
        """An exported train uses up its number."""
        for number, train in enumerate(self.title.trains if self.rules.has_exports else ()):
            holders = self.ledger.train_holders[number]
            holders += [NOBODY] * (train.count - self.pos.trains(DEPOT, number) - len(holders))
