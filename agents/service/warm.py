"""Imported by the process that workers are forked from, so that each starts ready to answer."""

import gc
import sys

from gym18xx.agents.bots.registry import bots_of
from gym18xx.agents.loading import load_policy
from gym18xx.agents.names import TRAINED
from gym18xx.agents.service.offer import titles_of
from gym18xx.envs.titles.catalog import TITLES, title_module

for title in TITLES:
    bots_of(title)
    for layer in ("records", "render"):
        title_module(f"gym18xx.envs.{layer}", title)
if "torch" in sys.modules:
    for title in titles_of(TRAINED):
        load_policy(TRAINED, title)
gc.freeze()  # or each worker's collector would touch, and so copy, all the shared memory
