"""Positions of 18Chesapeake: by default three players with $500 each."""

from positions.builder import Builder

TO_NORFOLK = "G13:57/2"  # gives C&O one route, for $50
FACE_VALUES = {"D&R": 20, "C-P": 40, "B&S": 50, "C&OC": 80, "B&OR": 100, "CV": 200}
WHOLE_AUCTION = [f"buy {private} for ${price}" for private, price in FACE_VALUES.items()]

_builder = Builder("18chesapeake")
new_game = _builder.new_game
stock_round = _builder.stock_round
operating_round = _builder.operating_round
