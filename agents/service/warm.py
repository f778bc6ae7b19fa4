"""Imported by the process that workers are forked from, so that each starts ready to answer.

That process must run no network and no user's class. A library's threads do not survive a fork,
and a worker would wait for them for ever.
"""

import gc

from gym18xx.agents.bots.registry import bots_of
from gym18xx.envs.catalog import known_titles
from gym18xx.envs.game import Game
from gym18xx.envs.records.header import notation_of

for title in known_titles().values():
    bots_of(title.id)
    str(Game(title.id, title.players[0]))
    notation_of(title)
gc.freeze()  # or each worker's collector would touch, and so copy, all the shared memory
