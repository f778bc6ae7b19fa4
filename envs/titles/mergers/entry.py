"""The merger game in the catalog."""

from gym18xx.envs.titles.entry import Entry
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.rules import MergerRules

ENTRY = Entry("mergers", "The merger game", tuple(TITLE.starting_cash), {}, MergerRules)
