"""Imported by the process that workers are forked from, so that each starts ready to answer.

That process must run no network and no user's class. A library's threads do not survive a fork,
and a worker would wait for them for ever.
"""

import gc

from gym18xx.agents.bots.registry import bots_of
from gym18xx.envs.titles.catalog import TITLES, title_module

for title in TITLES:
    bots_of(title)
    for layer in ("records", "render"):
        title_module(f"gym18xx.envs.{layer}", title)
gc.freeze()  # or each worker's collector would touch, and so copy, all the shared memory
