"""A scripted bot as an agent for `Game`."""

from typing import Any

from gym18xx.agents.bots.registry import make_bot
from gym18xx.agents.names import split_name
from gym18xx.agents.win_chances import win_chances
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move, listed_move


def named_bot(name: str, title: str, seed: int) -> Bot:
    """Build a bot from a name that may carry settings."""
    base, settings = split_name(name)
    if not settings:
        return make_bot(base, title, seed)
    from gym18xx.agents.tuning import tuned_bot

    return tuned_bot(base, title, settings, seed)


class ScriptedAgent:
    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self.seed = seed
        self._bots: dict[str, Bot] = {}

    def bot_for(self, title: str) -> Bot:
        if title not in self._bots:
            self._bots[title] = named_bot(self.name, title, self.seed)
        return self._bots[title]

    def choose(self, game: Game) -> Move:
        match = match_to_decide(game)
        return listed_move(match, self.bot_for(game.title).decide(match.state))

    def chances(self, game: Game) -> list[tuple[Move, float]]:
        """Its dice are seeded, so its next move is certain."""
        dice = self.bot_for(match_to_decide(game).rules.title_id).dice
        before, move = dice.state, self.choose(game)
        dice.state = before
        return [(move, 1.0)]

    def win_chances(self, game: Game) -> list[float]:
        return win_chances(None, [game])[0]

    def __repr__(self) -> str:
        return f"<Agent: {self.name}, seed {self.seed}>"

    def __reduce__(self) -> tuple[Any, ...]:
        dice = {title: bot.dice.state for title, bot in self._bots.items()}
        return ScriptedAgent, (self.name, self.seed), dice

    def __setstate__(self, dice: dict[str, int]) -> None:
        for title, state in dice.items():
            self.bot_for(title).dice.state = state
