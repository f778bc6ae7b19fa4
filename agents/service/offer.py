"""The agents that a service offers, as they are named when it starts."""

import re
from collections.abc import Sequence

from gym18xx.agents.bots.registry import BOT_NAMES, bots_of
from gym18xx.agents.levels import LEVEL_NAMES
from gym18xx.agents.loading import agent_names, load_policy
from gym18xx.agents.names import LEARNED, SEARCH, TRAINED, base_of, searched_network, split_name
from gym18xx.agents.user_code import is_class_name
from gym18xx.agents.weights import is_shipped
from gym18xx.envs.catalog import known_titles
from gym18xx.envs.engine.errors import InputError, one_of, quote

_LABELLED = re.compile(r"([\w.-]+)=(.+)")


def our_agents() -> list[str]:
    """List them with the usual ones first."""
    names = dict.fromkeys([TRAINED, SEARCH, *LEVEL_NAMES, "heuristic", *sorted(agent_names())])
    return [name for name in names if titles_of(name)]


def usual_agent(title: str) -> str:
    return next(agent for agent in our_agents() if title in titles_of(agent))


def name_agents(given: Sequence[str]) -> dict[str, str]:
    """Map each public name to its agent. "mine=runs/7" is offered as "mine"."""
    agents: dict[str, str] = {}
    for text in given or our_agents():
        labelled = _LABELLED.fullmatch(text)
        name, agent = labelled.groups() if labelled else (text, text)
        if agents.setdefault(name, agent) != agent:
            raise InputError(f"Two agents are named {quote(name)}. Give each a name of its own.")
    return agents


def is_network(agent: str) -> bool:
    return base_of(agent) not in BOT_NAMES and not is_class_name(agent)


def titles_of(agent: str) -> list[str]:
    """List the titles that an agent plays. A user's class is taken to play them all."""
    if base_of(agent) in BOT_NAMES:
        return [title for title in known_titles() if base_of(agent) in bots_of(title)]
    if base_of(agent) == SEARCH and "network" in split_name(agent)[1]:
        return titles_of(searched_network(agent))
    if base_of(agent) in LEARNED:
        return [title for title in known_titles() if is_shipped(base_of(agent), title)]
    return list(known_titles()) if is_class_name(agent) else [load_policy(agent).network.title]


def check_plays(name: str, titles: Sequence[str], title: str) -> None:
    if title not in titles:
        raise InputError(f"{quote(name, 300)} plays {one_of(titles)}, but not {title}.")
