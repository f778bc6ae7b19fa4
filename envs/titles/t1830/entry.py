"""1830 in the catalog."""

from gym18xx.envs.titles.entry import Entry
from gym18xx.envs.titles.t1830.rules import TITLE, VARIANTS, Rules1830

ENTRY = Entry(
    "1830",
    "1830: Railways & Robber Barons",
    tuple(TITLE.starting_cash),
    VARIANTS,
    Rules1830,
    implied=("deals",),
)
