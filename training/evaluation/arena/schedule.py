"""Who sits where, and with which seeds. All of it follows from a game's number.

A *rotation* is as many games as there are seats. They share their seeds, and the same agents move
one seat on from each to the next.
"""

from dataclasses import dataclass

from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES


@dataclass(frozen=True)
class Tournament:
    names: tuple[str, ...]
    title: str
    variants: tuple[str, ...]
    seed: int
    max_moves: int = DEFAULT_MAX_MOVES
    seats: int | None = None  # if fewer than the agents

    @property
    def players(self) -> int:
        return self.seats or len(self.names)

    def game_seed(self, number: int) -> int:
        return mix(self.seed, number // self.players)

    def lineup(self, number: int) -> list[int]:
        """Return the agent in each seat."""
        agents, players = len(self.names), self.players
        rotation, shift = divmod(number, players)
        # A ring of all agents gives as many tables, so that each agent plays equally often.
        ring, start = divmod(rotation, agents) if agents > players else (rotation, 0)
        # Who sits on one's right matters in these games, so the neighbours change too.
        salt = mix(mix(self.seed, ring), agents)
        order = sorted(range(agents), key=lambda agent: mix(salt, agents + agent))
        return [order[(start + (seat - shift) % players) % agents] for seat in range(players)]


def agent_seed(game_seed: int, agent: int) -> int:
    """Return too few bits to work out the game's seed from."""
    return mix(game_seed, agent) % 2**32
