"""Positions of 18Chesapeake: by default three players with $500 each."""

from positions.builder import Builder

_builder = Builder("18chesapeake")
new_game = _builder.new_game
stock_round = _builder.stock_round
operating_round = _builder.operating_round
