"""A bot's advice to a person at the board."""

from dataclasses import dataclass

from gym18xx.agents.loading import AgentMaker
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.review.judging import answer_to_offer
from gym18xx.agents.service.narrator import choice_of
from gym18xx.agents.service.suggestion import Alternative, agent_for, pick
from gym18xx.envs.engine.moves import REFUSE, make, price_of
from gym18xx.envs.records.recorder import Recorder
from gym18xx.envs.render.words import in_words


@dataclass(frozen=True)
class Advice:
    """The agent's best move, with its place among the legal moves and its price."""

    move: str
    choice: int | None
    price: int | None
    alternatives: list[Alternative]


def advise(recorder: Recorder, maker: AgentMaker, network: Policy | None) -> Advice:
    """A network refuses every offer unseen, so there the advice is by its values."""
    match, state = recorder.match, recorder.match.state
    alternatives: list[Alternative] = []
    if network is not None and state.legal().has(make(REFUSE)):
        move = answer_to_offer(network, match)
    else:
        move, alternatives = pick(agent_for(maker, recorder, 0), recorder)
    return Advice(
        in_words(match, move, recorder.header.names),
        choice_of(state, move),
        price_of(move) if match.rules.is_priced(move) else None,
        alternatives,
    )
