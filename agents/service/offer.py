"""The agents that a service offers, as they are named when it starts."""

import re
from collections.abc import Sequence

from gym18xx.agents.bots.registry import bot_names, bots_of
from gym18xx.agents.loading import agent_maker
from gym18xx.agents.names import base_of
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.titles.catalog import TITLES

OUR_AGENTS = ("heuristic", "random")
_LABELLED = re.compile(r"([\w.-]+)=(.+)")


def name_agents(given: Sequence[str]) -> dict[str, str]:
    """Map each public name to its agent. "mine=runs/7" is offered as "mine"."""
    agents: dict[str, str] = {}
    for text in given or OUR_AGENTS:
        labelled = _LABELLED.fullmatch(text)
        name, agent = labelled.groups() if labelled else (text, text)
        if agents.setdefault(name, agent) != agent:
            raise InputError(f"Two agents are named {quote(name)}. Give each a name of its own.")
    return agents


def titles_of(agent: str) -> list[str]:
    """Load an agent, and list the titles that it plays. A user's class is taken to play all."""
    player = agent_maker(agent)(0)
    if base_of(agent) in bot_names():
        return [title for title in TITLES if base_of(agent) in bots_of(title)]
    title = getattr(getattr(getattr(player, "policy", None), "network", None), "title", None)
    return [title] if title in TITLES else list(TITLES)


def usual_agent(title: str) -> str:
    return next(agent for agent in OUR_AGENTS if title in titles_of(agent))


def check_plays(agent: str, title: str) -> None:
    titles = titles_of(agent)
    if title not in titles:
        raise InputError(f"{quote(agent, 300)} plays {one_of(titles)}, but not {title}.")
