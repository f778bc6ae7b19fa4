"""Weaker forms of `trained`, for people to play against."""

from dataclasses import replace

from gym18xx.agents.names import TRAINED
from gym18xx.agents.network.policy import Policy

# A level's temperature and reach. The reach keeps it to moves that the network takes seriously,
# so that its mistakes are second thoughts and not slips of the hand.
WEAKER = {1: (4.8, 11.2), 2: (3.7, 9.8), 3: (2.85, 8.6), 4: (2.0, 7.2)}
TOP_LEVEL = len(WEAKER) + 1
LEVEL_NAMES = tuple(f"{TRAINED}[level={level}]" for level in range(1, TOP_LEVEL + 1))


def at_level(policy: Policy, level: int) -> Policy:
    if level == TOP_LEVEL:
        return policy
    temperature, reach = WEAKER[level]
    return replace(policy, temperature=temperature, reach=reach)
