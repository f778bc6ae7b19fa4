"""What a player's shares could raise, and what a company still needs in order to float."""

from mypy_extensions import i64

from gym18xx.envs.engine.position import POOL, UNSOLD, Position
from gym18xx.envs.engine.shares import largest_other_holding
from gym18xx.envs.engine.title import SHARE


def shares_to_float(pos: Position, company: i64) -> i64:
    return max(pos.title.float_percent - 100 + pos.held(UNSOLD, company), 0) // SHARE


def spare_shares(pos: Position, seat: i64, company: i64) -> i64:
    """Count the shares that a player could sell and still preside where they do."""
    held = pos.held(seat, company)
    if held == 0 or not pos.is_started(company):
        return 0
    if pos.president[company] == seat:
        held -= max(
            pos.rules.president_percent(pos, company), largest_other_holding(pos, seat, company)
        )
    return min(held, max(pos.title.pool_limit - pos.held(POOL, company), 0)) // SHARE


def cash_within_reach(pos: Position, seat: i64, kept: i64) -> i64:
    """Return a player's cash after selling all spare shares but those of `kept`."""
    cash = pos.cash[seat]
    if pos.turn > 1:
        for company in range(pos.title.company_count):
            if company != kept:
                cash += spare_shares(pos, seat, company) * pos.price(company)
    return cash
