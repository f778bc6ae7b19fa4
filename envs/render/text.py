"""A game of any title as text that a player can follow."""

from collections.abc import Sequence

from gym18xx.envs.engine.errors import printable
from gym18xx.envs.engine.match import Match
from gym18xx.envs.titles.catalog import title_module


def render_text(match: Match, names: Sequence[str]) -> str:
    module = title_module("gym18xx.envs.render", match.rules.title_id)
    text: str = module.render(match, [printable(name) for name in names])
    return text
