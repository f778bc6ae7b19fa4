"""Plants a blunder in a game of bots. Each kind goes by sums, and by no network's opinion."""

from collections.abc import Callable

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import at_price, detail_of, kind_of, make, price_of, subject_of
from gym18xx.envs.engine.position import Position, train_holder
from gym18xx.envs.engine.title import SHARE

OVERBID = 150
LEAST_DIVIDEND = 0.05  # of the president's worth
LEAST_DUMP = 40  # percent
LEAST_FORGONE = 100


def _overbid(pos: Position, move: int) -> int | None:
    """Bid much more than the bot did."""
    if kind_of(move) != moves.BID:
        return None
    dearer = at_price(move, price_of(move) + OVERBID)
    return None if pos.why_not(dearer) else dearer


def _withhold(pos: Position, move: int) -> int | None:
    """Keep a large dividend in a company that has a train which never rusts."""
    if move != make(moves.DIVIDEND, moves.PAY):
        return None
    own = pos.revenue * pos.held(pos.to_act, pos.operator) // 100
    rusting = {phase.rusts for phase in pos.title.phases}
    trains = (train for train in range(pos.title.train_count) if pos.trains(_fleet(pos), train))
    is_safe = any(train not in rusting for train in trains)
    is_large = int(own) >= LEAST_DIVIDEND * int(pos.score(pos.to_act))
    return make(moves.DIVIDEND, moves.WITHHOLD) if is_safe and is_large else None


def _dump(pos: Position, move: int) -> int | None:
    """Sell a large holding that earns well, when the bot would have kept all its shares."""
    if move != make(moves.PASS) or pos.acted:
        return None
    sales = [
        sale
        for sale in pos.legal().to_list()
        if kind_of(sale) == moves.SELL_SHARES
        and detail_of(sale) >= LEAST_DUMP
        and pos.last_revenue[subject_of(sale)] >= pos.price(subject_of(sale)) * 100 // SHARE // 8
    ]
    return max(sales, key=detail_of, default=None)


def _undersell(pos: Position, move: int) -> int | None:
    """Sell a private to one's company at the lowest price, when the bot took much more."""
    if kind_of(move) != moves.BUY_PRIVATE:
        return None
    lowest = price_of(pos.legal().find(move))
    return at_price(move, lowest) if price_of(move) - lowest >= LEAST_FORGONE else None


def _fleet(pos: Position) -> int:
    return train_holder(pos.operator)


KINDS: dict[str, Callable[[Position, int], int | None]] = {
    "overbid": _overbid,
    "withhold": _withhold,
    "dump": _dump,
    "undersell": _undersell,
}


def chances_to_blunder(played: Match, kind: str) -> list[tuple[int, int]]:
    """List where a game allows that kind: the count of moves before it, and the blunder."""
    match, found = played.restarted(), []
    for count, move in enumerate(played.history.to_list()):
        pos = match.state
        if isinstance(pos, Position) and (blunder := KINDS[kind](pos, move)) is not None:
            found.append((count, blunder))
        match.apply(move)
    return found
