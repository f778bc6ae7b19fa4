"""Weaker forms of `trained`, for people to play against."""

import math
from dataclasses import replace

from gym18xx.agents.names import TRAINED
from gym18xx.agents.network.policy import Policy

# A level draws among the actions that the network makes at most this many times rarer than its
# favourite. A milder temperature would need a wider reach, which takes in slips of the hand.
WEAKER = {1: 1_000, 2: 350, 3: 120, 4: 40}
NEARLY_EVEN = 100.0  # as a temperature
TOP_LEVEL = len(WEAKER) + 1
LEVEL_NAMES = tuple(f"{TRAINED}[level={level}]" for level in range(1, TOP_LEVEL + 1))


def at_level(policy: Policy, level: int) -> Policy:
    if level == TOP_LEVEL:
        return policy
    return replace(policy, temperature=NEARLY_EVEN, reach=math.log(WEAKER[level]))
