"""Positions of 1830: by default three players with $500 each."""

from gym18xx.envs.engine.position import BANK, account
from gym18xx.envs.titles.t1830.bonds import CLASS_NAMES
from positions.builder import Builder

YELLOW, ORANGE, BROWN = (0, 0), (3, 0), (7, 2)  # market cells at $60, $39 and $30
SHORT_LINE = "I17:9/1"  # gives B&O one route, to Atlantic City for $40


class Builder1830(Builder):
    def add_company(self, pos, number, company, bonds="", bondholders=None):
        """`bonds` are the outstanding classes. `bondholders` has a letter for each certificate."""
        super().add_company(pos, number, company)
        pos.operator = number
        for letter in bonds:
            pos.rules.bonds.issue(pos, CLASS_NAMES.index(letter))
        pos.operator = -1
        for seat, letters in (bondholders or {}).items():
            for letter in letters:
                pos.rules.bonds.hand_over(pos, seat, number, CLASS_NAMES.index(letter), 1)
        pos.pay(account(number), BANK, pos.treasury(number) - company.cash)


_builder = Builder1830("1830")
new_game = _builder.new_game
stock_round = _builder.stock_round
operating_round = _builder.operating_round
