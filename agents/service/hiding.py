"""Keeps a game's secrets out of the record that a person holds, though nobody else holds them.

A secret that the record lacks has not been decided yet. Sealed bids are made independently, and a
lot may be drawn at any time before it is shown. So both are decided afresh whenever play goes on,
by dice that the person never sees, and only what the rules make public is written down.
"""

import copy
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gym18xx.agents.service.suggestion import choose
from gym18xx.agents.service.turns import Seats, secret_agent
from gym18xx.envs.engine.errors import IllegalMoveError
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import at_price, make
from gym18xx.envs.engine.refusal import check_move
from gym18xx.envs.records.recorder import Recorder
from gym18xx.envs.titles.t1835.kinds import NO_BID, SEALED_BID
from gym18xx.envs.titles.t1835.position import Position1835
from gym18xx.envs.titles.t1835.sealed import SecretPlaces, censor_place_bids


@dataclass(frozen=True)
class Auction:
    start: Match
    bids: list[tuple[int, int]]  # each bidder's seat and move
    result: tuple[int, int] | None  # an item's buyer and price, once the bids are opened


def with_secrets(recorder: Recorder, seats: Seats) -> dict[str, Any] | None:
    """Return the record with its secrets decided, or None if it has none to decide."""
    match = recorder.match
    if None not in seats or not match.rules.has_secrets or not _of(match).items_left:
        return None
    seed = _of(match).chance.redrawn(secrets.randbits(63)).seed if _has_lots(match) else match.seed
    moves = match.history.to_list()
    for auction in _auctions(match):
        if auction.result is None and not match.state.finished:
            bidder = _recorder_after(recorder, moves[: auction.start.history.count])
            for seat, move in auction.bids:
                if (maker := seats[seat]) is not None and move == make(NO_BID):
                    move = choose(secret_agent(maker), bidder)
                bidder.play(move)
            moves = bidder.match.history.to_list()
    return _rewritten(recorder, moves, seed)


def without_secrets(
    recorder: Recorder, seats: Seats, known_seed: int, kept: int = 0
) -> dict[str, Any]:
    """Return the record as the people may see it. Past bids among `kept` moves stay."""
    match = recorder.match
    if None not in seats or not match.rules.has_secrets:
        return recorder.record()
    moves = match.history.to_list()
    for auction in _auctions(match):
        first = auction.start.history.count
        if auction.result is None or first + len(auction.bids) > kept:
            moves[first : first + len(auction.bids)] = _public_bids(auction, seats, match)
    is_known = match.seed == known_seed
    return _rewritten(
        recorder, moves, known_seed if is_known else _of(match).chance.redrawn(known_seed).seed
    )


def _of(match: Match) -> Position1835:
    assert isinstance(match.state, Position1835), "only 1835 has secrets"
    return match.state


def _has_lots(match: Match) -> bool:
    return _of(match).rulebook.has_chance


def _auctions(match: Match) -> Iterator[Auction]:
    """Yield the sealed auctions, with which a game opens if it has any."""
    replay, bids = match.restarted(), []
    start = replay.copy()
    for move in match.history.to_list():
        if not match.rules.is_secret(move):
            break
        bids.append((replay.state.to_act, move))
        replay.apply(move)
        if (result := _result(start, replay)) is not None:
            yield Auction(start, bids, result)
            start, bids = replay.copy(), []
    if bids:
        yield Auction(start, bids, None)


def _result(start: Match, later: Match) -> tuple[int, int] | None:
    lot, pos = _of(start).lot, _of(later)
    is_open = pos.lot == lot or isinstance(pos.round, SecretPlaces)  # which opens all at once
    return None if is_open else (pos.buyer[lot], pos.paid[lot])


def _public_bids(auction: Auction, seats: Seats, match: Match) -> list[int]:
    """Keep the people's bids and the winner's. The first bot that could have set the price does."""
    if auction.result and isinstance(_of(auction.start).round, SecretPlaces):
        people = sum(1 << seat for seat, maker in enumerate(seats) if maker is None)
        return censor_place_bids([move for _, move in auction.bids], _of(match), people)
    winner, price = auction.result or (None, 0)
    known = [
        move if seats[seat] is None or seat == winner else make(NO_BID)
        for seat, move in auction.bids
    ]
    bid = at_price(make(SEALED_BID, _of(auction.start).lot), price)
    priced = [
        [*known[:place], bid, *known[place + 1 :]]
        for place, (seat, _) in enumerate(auction.bids)
        if seats[seat] is not None and seat != winner
    ]
    return next(moves for moves in [known, *priced] if _leads_to_result(auction, moves))


def _leads_to_result(auction: Auction, moves: list[int]) -> bool:
    trial = auction.start.copy()
    for move in moves:
        try:
            check_move(trial, move)
        except IllegalMoveError:
            return False
        trial.apply(move)
    return _result(auction.start, trial) == auction.result


def _recorder_after(recorder: Recorder, moves: list[int]) -> Recorder:
    fresh = Recorder(recorder.header, recorder.match.restarted())
    for move in moves:
        fresh.play(move)
    return fresh


def _rewritten(recorder: Recorder, moves: list[int], seed: int) -> dict[str, Any]:
    """Return the record with other bids and another seed, which lead to the same position."""
    match, twin = recorder.match, copy.copy(recorder)
    pairs = enumerate(zip(moves, match.history.to_list(), strict=True), 1)
    count = max((number for number, (new, old) in pairs if new != old), default=0)
    twin.actions = _recorder_after(recorder, moves[:count]).actions + recorder.actions[count:]
    twin.match = Match(match.rules, seed, match.max_moves, match.state)
    return twin.record()
