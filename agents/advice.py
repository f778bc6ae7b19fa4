"""What else an agent might have played."""

from gym18xx.envs.game import Game
from gym18xx.envs.move import Move


def alternatives(agent: object, game: Game, most: int = 5) -> list[tuple[Move, float]]:
    """Return the likeliest moves with their chances, or none if the agent cannot tell."""
    tell = getattr(agent, "alternatives", None)
    return list(tell(game, most))[:most] if callable(tell) else []
