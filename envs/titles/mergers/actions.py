"""The kinds of move, and what the table must look like for each of a turn's three actions."""

from typing import Final

from mypy_extensions import i64

from gym18xx.envs.engine.moves import FIRST_OWN_KIND
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import has_bit
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.merging import company_reached
from gym18xx.envs.titles.mergers.railways import Railways

# The comments give each kind's subject and detail. PASS and BID (company) are the engine's.
EXPAND: Final = FIRST_OWN_KIND  # company, link
DEVELOP: Final = FIRST_OWN_KIND + 1  # town
CAPITALISE: Final = FIRST_OWN_KIND + 2  # company
OFFER_SHARE: Final = FIRST_OWN_KIND + 3  # company
MERGE: Final = FIRST_OWN_KIND + 4  # the acquirer, the acquired

# Listing the legal moves meets these refusals often, so their words are put together once.
_QUIET: Final = f"until {TITLE.quiet_rounds} General Dividends are paid"
_LINK_COST: Final = f"a link costs £{TITLE.link_cost}, and the treasury has less"
_LINK_LIMIT: Final = f"a company may not build at a town where it has {TITLE.links_per_town} links"
_HOME_CLOSED: Final = f"no link may touch another operating company's home {_QUIET}"
_SECONDARY_CLOSED: Final = f"secondary companies are not available {_QUIET}"
_DEVELOPED: Final = f"a town rises to at most {TITLE.most_developments} above its printed value"


def why_not_spend(rail: Railways, seat: i64, company: i64) -> str | None:
    """Return the rule that keeps the player from expanding the company anywhere, or None."""
    if rail.held(seat, company) == 0:
        return "only a shareholder may expand a company"
    return _LINK_COST if rail.treasury[company] < rail.title.link_cost else None


def why_not_build(rail: Railways, company: i64, link: i64) -> str | None:
    title = rail.title
    if has_bit(rail.built, link):
        return "that link is taken"
    if not has_bit(rail.reach[company], link):
        return "a link must touch the company's track or one of its homes"
    most = max(
        rail.links_at(company, title.one_end[link]), rail.links_at(company, title.other_end[link])
    )
    if most >= title.links_per_town:
        return _LINK_LIMIT
    if rail.is_quiet() and company_reached(rail, company, link) != NOBODY:
        return _HOME_CLOSED
    return None


def why_not_develop(rail: Railways, town: i64) -> str | None:
    if not rail.has_track(town):
        return "only a town with track can be developed"
    return _DEVELOPED if rail.developments(town) >= rail.title.most_developments else None


def why_not_capitalise(rail: Railways, company: i64) -> str | None:
    if rail.pool[company] == 0:
        return "the bank pool has no share of that company"
    return _SECONDARY_CLOSED if company >= rail.title.initial_count and rail.is_quiet() else None
