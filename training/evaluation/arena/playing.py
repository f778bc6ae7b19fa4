"""Plays one game, and says how it ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from time import perf_counter

from gym18xx.agents.bots.abstainer import narrow
from gym18xx.agents.learned import sampler_of
from gym18xx.agents.loading import AgentMaker, load_agent
from gym18xx.agents.runner import Sampler
from gym18xx.agents.scripted import ScriptedAgent
from gym18xx.envs.catalog import find_rules
from gym18xx.envs.engine.errors import IllegalMoveError, InputError, quote
from gym18xx.envs.engine.match import Match, start_match
from gym18xx.envs.engine.moves import unpriced
from gym18xx.envs.game import checked_code, game_of
from gym18xx.envs.single_seat import Agent
from gym18xx.training.evaluation.arena.guests import Forfeit
from gym18xx.training.evaluation.arena.schedule import Tournament, agent_seed

STAND_IN = "heuristic-v1"  # it finishes the game for an agent that forfeits

# Given the moves allowed, or None for all that are legal, it returns a packed move.
Decider = Callable[[list[int] | None], int]


@dataclass(frozen=True)
class Outcome:
    """Its lists run by seat."""

    number: int
    lineup: list[int]
    scores: list[int]
    forfeits: list[tuple[str, str] | None]  # the reason, and the details
    end_reason: str
    fingerprint: str  # equal for games with the same moves
    moves: list[int]
    seconds: list[float] = field(compare=False)

    def _standings(self) -> list[tuple[bool, int]]:
        return [(not out, score) for out, score in zip(self.forfeits, self.scores, strict=True)]

    @property
    def wins(self) -> list[float]:
        standings = self._standings()
        best = max(standings)
        return [(own == best and own[0]) / standings.count(best) for own in standings]

    @property
    def ranks(self) -> list[float]:
        """The winner has 1, and ties share their ranks. A forfeit is last."""
        standings = self._standings()
        return [
            sum(other > own for other in standings) + (standings.count(own) + 1) / 2
            if own[0]
            else float(len(standings))
            for own in standings
        ]


class Bout:
    """A match with its agents."""

    def __init__(
        self,
        match: Match,
        number: int,
        lineup: list[int],
        names: Sequence[str],
        makers: Sequence[AgentMaker],
        seed: int,
    ) -> None:
        self.match = match
        self.seeds = [agent_seed(seed, agent) for agent in lineup]
        self._number, self._lineup, self._names = number, lineup, names
        self._moves, self._seconds = [0] * len(lineup), [0.0] * len(lineup)
        self._forfeits: list[tuple[str, str] | None] = [None] * len(lineup)
        self._deciders: list[Decider] = []
        self.samplers: list[Sampler | None] = [None] * len(lineup)  # of the networks
        for seat, agent in enumerate(lineup):
            try:
                player = makers[agent](self.seeds[seat])
                decider = _decider(player, match, seat)
                self.samplers[seat] = sampler_of(player, match.rules.title_id)
            except Exception as error:
                decider = self._replace(seat, error)
            self._deciders.append(decider)

    def step(self, allowed: list[int] | None = None) -> int:
        """Play the next move, and return it. `allowed` hides the other legal moves."""
        seat, started = self.match.state.to_act, perf_counter()
        try:
            move = self._deciders[seat](allowed)
        except Exception as error:
            self._deciders[seat] = self._replace(seat, error)
            return self.step(allowed)
        if self._forfeits[seat] is None:
            self.charge(perf_counter() - started, 1)
        return self.play(move, allowed)

    def seen(self, allowed: list[int] | None) -> Match:
        """Return the match as the seat to act may see it, for a player that changes nothing."""
        if allowed is None and not self.match.rules.has_secrets:
            return self.match
        view = self.match.view(self.match.state.to_act)
        if allowed is not None:
            narrow(view.state, allowed)
        return view

    def charge(self, seconds: float, moves: int) -> None:
        self._seconds[self.match.state.to_act] += seconds
        self._moves[self.match.state.to_act] += moves

    def play(self, move: int, allowed: list[int] | None) -> int:
        # An agent that lists the moves afresh finds the hidden ones. The first listed does least.
        if allowed is not None and unpriced(move) not in map(unpriced, allowed):
            move = allowed[0]
        self.match.apply(move)
        return move

    def _replace(self, seat: int, error: Exception) -> Decider:
        """Only a user's agent forfeits. The failure of another is ours, or its settings'."""
        if not isinstance(error, Forfeit):
            cause = error if isinstance(error, InputError) else quote(error, 300)
            name = quote(self._names[self._lineup[seat]], 300)
            raise InputError(
                f"The agent {name} failed in game {self._number + 1}: {cause}"
            ) from error
        self._forfeits[seat] = error.reason, f"move {self.match.history.count + 1}: {error}"
        self.samplers[seat] = None
        stand_in = load_agent(STAND_IN, self.seeds[seat])
        return _decider(stand_in, self.match, seat)

    def outcome(self) -> Outcome:
        state = self.match.state
        scores = [0 if out else state.score(seat) for seat, out in enumerate(self._forfeits)]
        played = repr((self.match.history.to_list(), scores)).encode()
        return Outcome(
            self._number,
            self._lineup,
            scores,
            self._forfeits,
            str(state.end_reason),
            blake2b(played, digest_size=8).hexdigest(),
            self._moves,
            [round(seconds, 6) for seconds in self._seconds],
        )


def _decider(agent: Agent, match: Match, seat: int) -> Decider:
    game, state = game_of(match), match.state

    def ask_agent(allowed: list[int] | None) -> int:
        view = match.view(seat)
        if allowed is not None:
            narrow(view.state, allowed)
        return checked_code(game, agent.choose(game_of(view)))

    if type(agent) is not ScriptedAgent:
        return ask_agent
    bot, has_secrets = agent.bot_for(game.title), match.rules.has_secrets

    def ask_bot(allowed: list[int] | None) -> int:
        # Our bots change no state, so where nothing is hidden they need no copy.
        seen = state.view(seat) if has_secrets or allowed is not None else state
        move = bot.decide(seen if allowed is None else narrow(seen, allowed))
        if (rule := state.why_not(move)) is not None:
            raise IllegalMoveError(f"It cannot {match.rules.describe(move)}: {rule}.")
        return move

    return ask_bot


def start_bout(tournament: Tournament, makers: Sequence[AgentMaker], number: int) -> Bout:
    rules = find_rules(tournament.title, tournament.players, tournament.variants)
    seed = tournament.game_seed(number)
    match = start_match(rules, seed, tournament.max_moves)
    return Bout(match, number, tournament.lineup(number), tournament.names, makers, seed)
