"""A cell is one agent playing itself under one rule set and player count, with its games."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel

from gym18xx.envs.catalog import find_rules
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.match import Match, start_match
from gym18xx.training.evaluation.arena.playing import Bout
from gym18xx.training.evaluation.arena.roster import Roster, batches_of
from gym18xx.training.evaluation.arena.scripts import Script, play_together
from gym18xx.training.evaluation.arena.stamps import Stamp
from gym18xx.training.evaluation.statistics.estimates import Estimate, mean_of
from gym18xx.training.evaluation.statistics.intervals import Repeats
from gym18xx.training.evaluation.study.observers import observer_of
from gym18xx.training.evaluation.study.observers.base import Facts
from gym18xx.training.evaluation.study.trials import Fork, run_trial


@dataclass(frozen=True)
class Recipe:
    """All that a cell's games depend on."""

    title: str
    variants: tuple[str, ...]
    players: int
    agent: str
    stamp: str
    seed: int
    max_moves: int
    move_seconds: float
    fork: Fork | None


class Observed(BaseModel, allow_inf_nan=False):
    number: int
    fingerprint: str
    end_reason: str
    forfeit: str | None
    facts: Facts


def observe(recipe: Recipe, roster: Roster, numbers: range) -> list[dict[str, Any]]:
    return play_together([_script(recipe, roster, number) for number in numbers])


def _script(recipe: Recipe, roster: Roster, number: int) -> Script[dict[str, Any]]:
    """Play a game. Its seed is the same under every rule set, which sharpens comparisons."""
    rules = find_rules(recipe.title, recipe.players, recipe.variants)
    seed, names = mix(mix(recipe.seed, recipe.players), number), [recipe.agent] * recipe.players
    match = start_match(rules, seed, recipe.max_moves)

    def seat_agents(match: Match) -> Bout:
        return Bout(match, number, list(range(len(names))), names, roster.makers(names), seed)

    if recipe.fork is None:
        bout, observer = seat_agents(match), observer_of(recipe.title)(match.state)
        while not match.state.finished:
            observer.see((yield bout, None))
        outcomes, facts = [bout.outcome()], observer.conclude()
    else:
        outcomes, facts = yield from run_trial(recipe.fork, number, match, seat_agents)
    forfeits = [forfeit for outcome in outcomes for forfeit in outcome.forfeits if forfeit]
    return {
        "number": number,
        "fingerprint": outcomes[-1].fingerprint,
        "end_reason": outcomes[-1].end_reason,
        "forfeit": "{} at {}".format(*forfeits[0]) if forfeits else None,
        # A game that a stand-in finished says nothing about the agent.
        "facts": {} if forfeits else dict(facts),
    }


class Cell:
    def __init__(self, rules: str, agent: str, recipe: Recipe, games: int) -> None:
        self.rules, self.players, self.agent = rules, recipe.players, agent
        self.recipe, self.games = recipe, games
        self.repeats = Repeats()
        self.endings: Counter[str] = Counter()
        self.forfeits, self.first_forfeit = 0, ""
        self.columns: dict[str, np.ndarray] = {}  # by measure: each game's sum and count

    def add(self, game: Observed) -> None:
        self.repeats.add(game.fingerprint)
        self.endings[game.end_reason] += 1
        self.forfeits += game.forfeit is not None
        self.first_forfeit = self.first_forfeit or game.forfeit or ""
        for name, values in game.facts.items():
            if name not in self.columns:
                self.columns[name] = np.zeros((2, self.games))
            self.columns[name][:, game.number] = sum(values), len(values)

    def jobs(self, done: int, stamp: Stamp) -> list[range]:
        """Return the games still to play."""
        return list(batches_of({self.recipe.agent: stamp}, done, self.games))

    def names(self, family: str) -> list[str]:
        return [name for name in self.columns if name.partition(".")[0] == family]

    def estimate(self, name: str, is_rate: bool) -> Estimate | None:
        found = next((own for own in self.columns if own.lower() == name.lower()), None)
        if found is None:
            return None
        sums, counts = self.columns[found]
        return mean_of(sums, counts, is_rate, self.players, self.repeats.share)
