"""The agent that plays by a trained network alone."""

import heapq
import math
import time

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.checkpoint import Policy
from gym18xx.agents.drawing import consult
from gym18xx.agents.network import Network
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE, REFUSE, at_price, make, price_of
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.move import Move, listed_move
from gym18xx.envs.rewards import Rewards
from gym18xx.envs.settings import raw_arrays
from gym18xx.envs.table import Buffers, Table

MOST_DRAFTS = 24  # half-made moves that one list of likely moves may ask the network about


def check_title(policy: Policy, title: str, name: str = "This agent") -> None:
    if policy.network.title != title:
        raise InputError(
            f"{name} was trained on {policy.network.title}, so it cannot play {title}."
        )


def plain_move(match: Match) -> int:
    """Return the move that needs no thought, or NO_MOVE. Our agents refuse every deal."""
    legal = match.state.legal()
    if legal.has(make(REFUSE)):
        return make(REFUSE)
    is_forced = legal.count == 1 and not match.rules.is_priced(legal.items[0])
    return legal.items[0] if is_forced else NO_MOVE


class Drafter:
    """Builds moves of one position, action by action, and leaves the position as it is."""

    def __init__(self, network: Network, match: Match) -> None:
        self.network = network
        buffers = Buffers(network.encoding, 1)
        self._table = Table(network.encoding, Rewards("win", 0), match, buffers, 0, deals=False)
        self._raw, self._masks = raw_arrays(buffers, 1)
        self.chooser = self._table.chooser

    def advance(self, action: int) -> int:
        """Return the move once it is whole, else NO_MOVE. Its price is rounded as in a game."""
        move = self.chooser.advance(action)
        if move == NO_MOVE or (price := price_of(move)) == 0:
            return move
        return at_price(move, price - price % self.chooser.match.rules.price_step(move))

    def options(self) -> tuple[list[int], NDArray[np.float32]]:
        """Return the open actions, and the logarithms of their chances."""
        options = self.chooser.options.to_list()
        if len(options) == 1:
            return options, np.zeros(1, np.float32)
        self._table.observe(self.chooser.match.state.to_act)
        logits = consult(self.network, self._raw, self._masks != 0)[0][0, options]
        return options, logits - np.logaddexp.reduce(logits)

    def likeliest(
        self, most: int, least: float = 0.0, deadline: float = math.inf
    ) -> list[tuple[int, float]]:
        """Return the likeliest whole moves with their chances, down to `least` times the first."""
        found: dict[int, float] = {}
        drafts: list[tuple[float, list[int]]] = [(-1.0, [])]
        asked = 0
        while drafts and len(found) < most:
            debt, actions = heapq.heappop(drafts)
            if found and -debt < least * max(found.values()):
                break
            self.chooser.begin_move()
            move = [NO_MOVE, *map(self.advance, actions)][-1]
            if move != NO_MOVE:
                found[move] = found.get(move, 0.0) - debt
            elif not found or (asked < MOST_DRAFTS and time.perf_counter() < deadline):
                asked += 1
                for action, logit in zip(*self.options(), strict=True):
                    heapq.heappush(drafts, (debt * float(np.exp(logit)), [*actions, action]))
        return sorted(found.items(), key=lambda pair: -pair[1])


class PolicyAgent:
    """It proposes no deals, and refuses them."""

    def __init__(self, policy: Policy, seed: int) -> None:
        self.policy = policy
        self._random = np.random.default_rng(seed)

    def choose(self, game: Game) -> Move:
        match = match_to_decide(game)
        check_title(self.policy, game.title)
        move = plain_move(match)
        if move == NO_MOVE:
            drafter = Drafter(self.policy.network, match)
            while move == NO_MOVE:
                options, logits = drafter.options()
                noise = self.policy.temperature * self._random.gumbel(size=len(options))
                move = drafter.advance(options[np.argmax(logits + noise)])
        return listed_move(match, move)

    def alternatives(self, game: Game, most: int) -> list[tuple[Move, float]]:
        match = match_to_decide(game)
        check_title(self.policy, game.title)
        if (move := plain_move(match)) != NO_MOVE:
            return [(listed_move(match, move), 1.0)]
        moves = Drafter(self.policy.network, match).likeliest(most)
        return [(listed_move(match, move), min(chance, 1.0)) for move, chance in moves]
