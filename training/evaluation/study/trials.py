"""What a move is worth: one game is played on both with it and without it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.state import Ruleset
from gym18xx.training.evaluation.arena.playing import Bout, Outcome
from gym18xx.training.evaluation.arena.scripts import Script, play_out
from gym18xx.training.evaluation.study.observers import observer_of
from gym18xx.training.evaluation.study.observers.base import Facts, Measure, Unit

TRIALS, BY_WAIT = "Trials", "gain_at"
TRIAL_MEASURES = {
    "gain": Measure(TRIALS, "What an option adds to the player's lead over the rivals' mean worth"),
    "win_gain": Measure(TRIALS, "What an option adds to the player's win rate", Unit.FRACTION),
    BY_WAIT: Measure(TRIALS, "What an option adds to the player's lead, by wait"),
    "trial_held": Measure(TRIALS, "Games where a player had all the options, by wait", Unit.RATE),
    "trial_rounds_left": Measure(TRIALS, "Stock rounds that followed the trial's, by wait"),
}


@dataclass(frozen=True)
class Fork:
    move: str  # as `legal_moves` prints it, with * for what the options fill in
    options: tuple[str, ...]
    waits: tuple[int, ...]  # in stock rounds after the first in which a player has every option

    def split(self, match: Match) -> tuple[dict[str, int], list[int] | None]:
        """Return the matching moves by option, and if there are any, the other legal moves."""
        found, others = {}, []
        for code in match.state.legal().to_list():
            option = _option(self.move, match.rules, code)
            if option is None:
                others.append(code)
            else:
                found[option] = code
        return found, others if found and others else None


@lru_cache(maxsize=20_000)
def _option(pattern: str, rules: Ruleset, code: int) -> str | None:
    (start, _, end), words = pattern.lower().partition("*"), rules.describe(code).lower()
    if words.startswith(start) and words[len(start) :].endswith(end):
        return words[len(start) : len(words) - len(end)]
    return None


def run_trial(
    fork: Fork, number: int, match: Match, seat_agents: Callable[[Match], Bout]
) -> Script[tuple[list[Outcome], Facts]]:
    """Keep the move from everyone until its round, and then fork at a player who has every option.

    In the game to compare with, that player goes without it for the round. Rivals may take it.
    """
    wait, state = fork.waits[number % len(fork.waits)], match.state
    bout, watch, due = seat_agents(match), observer_of(match.rules.title_id)(state), None
    while not state.finished and (due is None or watch.turn <= due):
        found, others = fork.split(match)
        if others and all(name.lower() in found for name in fork.options):
            due = watch.turn + wait if due is None else due
            if watch.turn == due:
                break
        yield bout, others
    else:
        return [bout.outcome()], {f"trial_held.{wait}": [0]}

    outcomes, seat, turn, start = [bout.outcome()], state.to_act, watch.turn, match.copy()
    bout = seat_agents(match)
    while not state.finished and watch.turn == turn:
        yield bout, fork.split(match)[1] if state.to_act == seat else None
    without = yield from play_out(bout)
    outcomes.append(without)
    facts: Facts = {f"trial_held.{wait}": [1], f"trial_rounds_left.{wait}": [watch.turn - turn]}
    for name in fork.options:
        branch = start.copy()
        branch.apply(found[name.lower()])
        outcome = yield from play_out(seat_agents(branch))
        outcomes.append(outcome)
        gain = round(_lead(outcome, seat) - _lead(without, seat), 6)
        facts[f"gain.{name}"] = facts[f"{BY_WAIT}.{wait}.{name}"] = [gain]
        facts[f"win_gain.{name}"] = [outcome.wins[seat] - without.wins[seat]]
    return outcomes, facts


def _lead(outcome: Outcome, seat: int) -> float:
    own = outcome.scores[seat]
    return own - (sum(outcome.scores) - own) / (len(outcome.scores) - 1)
