"""18Chesapeake is the standard rules, but with two players."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import detail_of, subject_of
from gym18xx.envs.engine.position import POOL, UNSOLD, Position
from gym18xx.envs.engine.rules import Hooks
from gym18xx.envs.engine.standard import StandardRules
from gym18xx.envs.engine.steps.stock import BuyShare, note_purchase
from gym18xx.envs.engine.title import SHARE

PRESIDENT_OF_TWO: Final[i64] = 30


class UnsoldToPool(Hooks):
    def on_float(self, pos: Position, company: i64) -> None:
        pos.move_shares(company, UNSOLD, POOL, pos.held(UNSOLD, company))


def removes_a_share(pos: Position, company: i64) -> bool:
    """Say whether the purchase of a share now takes one of the pool's out of the game."""
    is_rival = pos.players == 2 and pos.president[company] != pos.seat
    return is_rival and pos.held(POOL, company) > 0


class BuyShareOfTwo(BuyShare):
    def play(self, pos: Position, move: i64) -> None:
        company = subject_of(move)
        if removes_a_share(pos, company):
            pos.remove_shares(company, POOL, SHARE)
        if pos.held(detail_of(move), company):
            super().play(pos, move)
        else:
            note_purchase(pos)


class RulesChesapeake(StandardRules):
    def add_own_rules(self) -> None:
        if self.players == 2:
            self.hooks.append(UnsoldToPool())

    def share_purchase(self) -> BuyShare:
        return BuyShareOfTwo(self.title) if self.players == 2 else super().share_purchase()

    def president_percent(self, pos: Position, company: i64) -> i64:
        if self.players == 2 and company != pos.drawn:
            return PRESIDENT_OF_TWO
        return super().president_percent(pos, company)


RULES: Final = RulesChesapeake
