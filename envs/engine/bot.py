"""Players that work on a state directly, so that compiled loops can call them."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.state import State

_MASK: Final[i64] = (1 << 32) - 1


def mix(seed: int, salt: int = 0) -> int:
    """Scatter a seed over 63 bits, so that near seeds give unrelated streams."""
    value = (seed * 0x9E3779B97F4A7C15 + (salt + 1) * 0xD1B54A32D192ED03) % 2**64
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    value = (value ^ value >> 27) * 0x94D049BB133111EB % 2**64
    return (value ^ value >> 31) >> 1


class Dice:
    """A xorshift generator, the same when compiled and interpreted."""

    def __init__(self, seed: int) -> None:
        self.state: i64 = mix(seed) % int(_MASK) + 1

    def below(self, limit: i64) -> i64:
        state = self.state
        state ^= state << 13 & _MASK
        state ^= state >> 17
        state ^= state << 5 & _MASK
        self.state = state
        return state * limit >> 32

    def noise(self) -> float:
        """Return a number between -1 and 1."""
        return float(self.below(2001) - 1000) / 1000.0


class Bot:
    """All that a bot remembers between moves is its dice."""

    def __init__(self, seed: int) -> None:
        self.dice = Dice(seed)

    def decide(self, state: State) -> i64:
        """Return a legal move, at the price to pay."""
        raise NotImplementedError
