"""Builds positions of any title for rule tests.

A test takes `Company` and the seats from here, and its rounds from the title's own module:

    game = operating_round(Company("B&O", {A: 60}, trains="2"), tiles="I17:9/1", at="run")
    assert game.play("run", "pay out").cash(A) == 524

`builder` says how a position is stated, `words` how a move is named, and `scenario` what can
be asked of the game.
"""

from gym18xx.envs.engine.position import BANK, POOL
from positions.builder import A, B, C, Company, D, E
from positions.scenario import Scenario

__all__ = ["BANK", "POOL", "A", "B", "C", "Company", "D", "E", "Scenario"]
