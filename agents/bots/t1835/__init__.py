"""The scripted players of 1835."""

from gym18xx.agents.bots.t1835.uniform import RandomBidder

BOTS = {"random": RandomBidder}
