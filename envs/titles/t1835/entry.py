"""1835 in the catalog."""

from gym18xx.envs.titles.entry import Entry
from gym18xx.envs.titles.t1835.parts import TITLE
from gym18xx.envs.titles.t1835.rules import Rules1835
from gym18xx.envs.titles.t1835.variants import REFUSED, VARIANTS

ENTRY = Entry(
    "1835",
    "1835",
    tuple(TITLE.starting_cash),
    VARIANTS,
    Rules1835,
    implied=("deals",),
    refused=REFUSED,
)
