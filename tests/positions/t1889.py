"""Positions of 1889: by default three players with ¥500 each."""

from positions.builder import Builder

TO_NARUTO = "K8:6/2"  # gives AR one route, for ¥40

_builder = Builder("1889")
new_game = _builder.new_game
stock_round = _builder.stock_round
operating_round = _builder.operating_round
