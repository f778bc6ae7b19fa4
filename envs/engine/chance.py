"""The few random draws of a game, taken from its seed.

Draws are the digits of the scrambled seed, each in the base of its own range. The scrambling can
be undone, so another seed can be found that makes the same past draws and different future ones.
"""

from __future__ import annotations

from typing import Final

_SIZE: Final = 2**63
_FACTORS: Final = [0x3F58476D1CE4E5B9, 0x14D049BB133111EB, 0x1E3779B97F4A7C15]
_MOST_OUTCOMES: Final = 2**40  # far enough below _SIZE to keep every draw fair


class Chance:
    def __init__(self, seed: int, outcomes: int = 1) -> None:
        self.seed: Final = seed
        self.outcomes: Final = outcomes  # how many ways the draws so far could have gone

    def draw(self, limit: int) -> tuple[int, Chance]:
        """Return a number below `limit`, and the chance that is left."""
        assert self.outcomes * limit <= _MOST_OUTCOMES
        number = _scramble(self.seed) // self.outcomes % limit
        return number, Chance(self.seed, self.outcomes * limit)

    def shuffle(self, values: list[int]) -> tuple[list[int], Chance]:
        left, order, chance = list(values), [], self
        while left:
            index, chance = chance.draw(len(left))
            order.append(left.pop(index))
        return order, chance

    def redrawn(self, salt: int) -> Chance:
        """Return a chance with the same past, whose seed and future depend only on it and salt."""
        past = _scramble(self.seed) % self.outcomes
        future = _scramble(salt % _SIZE) % (_SIZE // self.outcomes)
        return Chance(_unscramble(past + future * self.outcomes), self.outcomes)


def _scramble(value: int) -> int:
    for factor in _FACTORS:
        value = (value + 1) * factor % _SIZE
        value ^= value >> 32
    return value


_INVERSES: Final = [pow(factor, -1, _SIZE) for factor in reversed(_FACTORS)]


def _unscramble(value: int) -> int:
    for inverse in _INVERSES:
        value ^= value >> 32
        value = (value * inverse - 1) % _SIZE
    return value
