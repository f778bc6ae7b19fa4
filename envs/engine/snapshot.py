"""A position as plain data. Its first six keys are those of 18xx.games' state."""

from typing import Any

from mypy_extensions import i64

from gym18xx.envs.engine.board import UNLIMITED
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.engine.position import (
    BANK,
    DEPOT,
    DISCARDS,
    POOL,
    UNSOLD,
    Position,
    account,
    train_holder,
)
from gym18xx.envs.engine.shares import market_rank
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import has_bit, names_in


def take_snapshot(pos: Position) -> dict[str, Any]:
    board = pos.board
    names = pos.title.company_names
    tiles = {
        board.hexes[hex_].name: [board.tiles[pos.layout(hex_).tile].name, pos.layout(hex_).rotation]
        for hex_ in range(board.hex_count)
        if not pos.is_unbuilt(hex_)
    }
    return {
        "phase": pos.phase.name,
        "bank": pos.rules.bank_cash(pos),
        "priority": shown_priority(pos),
        "players": [_player(pos, seat) for seat in range(pos.players)],
        "companies": {
            name: _company(pos, company)
            for company, name in enumerate(names)
            if pos.is_started(company) or pos.president[company] != NOBODY
        },
        "tiles": tiles,
        **pos.progress(pos.round.describe(pos), pos.step.name),
        "round_kind": _round_kind(pos),
        "turn": pos.turn,
        "bank_broken": pos.bank_broken,
        "charters": {
            name: _charter(pos, company)
            for company, name in enumerate(names)
            if pos.is_started(company) or pos.president[company] != NOBODY
        },
        "unsold_privates": {
            details.name: details.price
            for private, details in enumerate(pos.title.privates)
            if pos.private_owner[private] == BANK
        },
        "depot": {
            details.name: _left(pos.trains(DEPOT, train), details.count)
            for train, details in enumerate(pos.title.trains)
        },
        "discards": train_names(pos, DISCARDS),
        "tile_supply": {
            name: _left(pos.supply[tile], board.tiles[tile].count)
            for name, tile in board.tile_named.items()
        },
        "offer": None if pos.offer == NO_MOVE else pos.rules.describe(pos.offer),
        "this_round": _operating_round(pos) if pos.is_operating() else _players_round(pos),
        "this_turn": _companys_turn(pos) if pos.is_operating() else _players_turn(pos),
    }


def _round_kind(pos: Position) -> str:
    if pos.is_operating():
        return "operating"
    return "stock" if pos.round is pos.rules.stock else "opening"


def _left(count: i64, printed: i64) -> int | None:
    return None if printed == UNLIMITED else count


def _charter(pos: Position, company: i64) -> dict[str, Any]:
    market, cell = pos.title.market, pos.cell[company]
    stops = [stop for stop in range(len(pos.tokens)) if has_bit(pos.tokens[stop], company)]
    return {
        "par": pos.par[company],
        "cell": [market.row[cell], market.column[cell]] if pos.is_started(company) else None,
        "market_rank": market_rank(pos, company) if pos.is_started(company) else None,
        "floated": pos.has_floated(company),
        "unsold": pos.held(UNSOLD, company),
        "last_revenue": pos.last_revenue[company],
        "cities": [pos.board.stop_name(stop) for stop in stops],
        "tokens_left": len(pos.title.companies[company].token_costs) - pos.tokens_used[company],
    }


def _players_round(pos: Position) -> dict[str, Any]:
    names = pos.title.company_names
    return {
        "passes": pos.passes,
        "sold": [names_in(pos.sold[seat], names) for seat in range(pos.players)],
    }


def _players_turn(pos: Position) -> dict[str, Any]:
    return {"seat": pos.seat, "acted": pos.acted, "bought": pos.bought, "refused": _refused(pos)}


def _operating_round(pos: Position) -> dict[str, Any]:
    waiting = [pos.title.company_names[pos.waiting[place]] for place in range(pos.waiting_count)]
    return {"number": pos.operating_round, "of": pos.operating_rounds, "waiting": waiting[::-1]}


def _companys_turn(pos: Position) -> dict[str, Any]:
    return {
        "company": None if pos.operator == NOBODY else pos.title.company_names[pos.operator],
        "token_placed": pos.tokened,
        "revenue": pos.revenue,
        "last_sale": pos.last_sale,
        "refused": _refused(pos),
    }


def _refused(pos: Position) -> list[str]:
    """List the privates and trains that their owners have refused to sell in this turn."""
    title = pos.title
    return names_in(pos.refused[0], title.private_names) + [
        f"{train} of {name}"
        for company, name in enumerate(title.company_names)
        for train in names_in(pos.refused[train_holder(company)], title.train_names)
    ]


def shown_priority(pos: Position) -> i64:
    """Return the priority deal as 18xx.games shows it: in mid-round, left of the last trader."""
    if pos.last_trader != NOBODY:
        return pos.left_of(pos.last_trader)
    return pos.left_of(pos.priority) if pos.priority == pos.bankrupt else pos.priority


def train_names(pos: Position, holder: i64) -> list[str]:
    names = enumerate(pos.title.train_names)
    return [name for train, name in names for _ in range(pos.trains(holder, train))]


def _privates(pos: Position, owner: i64) -> list[str]:
    names = enumerate(pos.title.private_names)
    return sorted([name for private, name in names if pos.private_owner[private] == owner])


def _player(pos: Position, seat: i64) -> dict[str, Any]:
    names = enumerate(pos.title.company_names)
    return {
        "cash": pos.cash[seat],
        "shares": {name: pos.held(seat, c) for c, name in names if pos.held(seat, c)},
        "privates": _privates(pos, seat),
    }


def _company(pos: Position, company: i64) -> dict[str, Any]:
    board = pos.board
    stops = [stop for stop in range(len(pos.tokens)) if has_bit(pos.tokens[stop], company)]
    return {
        "cash": pos.treasury(company),
        "price": pos.price(company),
        "president": pos.president[company],
        "trains": sorted(train_names(pos, train_holder(company))),
        "tokens": sorted([board.hexes[board.stop_hex[stop]].name for stop in stops]),
        "privates": _privates(pos, account(company)),
        "pool": pos.held(POOL, company),
    }
