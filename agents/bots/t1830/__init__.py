"""The scripted players of 1830."""

from gym18xx.agents.bots.uniform import RandomBot

BOTS = {"random": RandomBot}
