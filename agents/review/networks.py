"""Finds the network that reviews a game."""

from gym18xx.agents.loading import load_policy
from gym18xx.agents.names import LEARNED, SEARCH, base_of, searched_network
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.weights import is_shipped
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.state import Ruleset


def reviewing_policy(agent: str, rules: Ruleset) -> Policy:
    """`search` lends the network that it searches with."""
    if base_of(agent) == SEARCH:
        agent = searched_network(agent)
    if base_of(agent) in LEARNED and not is_shipped(base_of(agent), rules.title_id):
        raise InputError(
            f"A review needs a network, and no {base_of(agent)} is shipped for {rules.title_id}. "
            "Make one with `gym18xx train`, and give its path as --agent."
        )
    policy = load_policy(agent, rules.title_id)
    if policy.network.seats < rules.players:
        raise InputError(
            f"A review needs a network that values every seat, and {quote(agent, 300)} values "
            'only its own. Train one of the kind "entity".'
        )
    return policy
