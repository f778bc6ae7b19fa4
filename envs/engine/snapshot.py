"""A position as plain data."""

from typing import Any

from mypy_extensions import i64

from gym18xx.envs.engine.position import POOL, Position, account, train_holder
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.engine.tables import has_bit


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
    }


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
