"""Plays the moves of a game that no person has to choose."""

import secrets
import unicodedata
from collections.abc import Sequence

from gym18xx.agents.loading import AgentMaker
from gym18xx.agents.service.narrator import only_move
from gym18xx.agents.service.suggestion import agent_for, choose
from gym18xx.envs.catalog import whole_number
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.engine.moves import MAX_PRICE, at_price, price_of
from gym18xx.envs.engine.refusal import check_move
from gym18xx.envs.game import Game, match_of
from gym18xx.envs.records.header import Header, Player, new_header, write_header
from gym18xx.envs.records.recorder import Recorder
from gym18xx.envs.single_seat import Agent

Seats = Sequence[AgentMaker | None]  # None is a person


def new_record(game: Game, names: Sequence[str]) -> dict[str, object]:
    """Return the record of a game that has not begun."""
    blank = new_header(game.players)
    players = (Player(name, own.id) for name, own in zip(names, blank.players, strict=True))
    return write_header(Header(blank.id, tuple(players)), match_of(game)) | {"actions": []}


def check_names(names: Sequence[str]) -> None:
    """The log and the tables tell the players apart by their names alone."""
    seats: dict[str, int] = {}
    for seat, name in enumerate(names, 1):
        visible = "".join(char for char in name if char.isprintable() or char.isspace())
        key = " ".join(unicodedata.normalize("NFKC", visible).casefold().split())
        if not key:
            raise InputError(f"Seat {seat} has no name. Give it one.")
        if seats.setdefault(key, seat) != seat:
            raise InputError(
                f"Seats {seats[key]} and {seat} are both named {quote(name.strip())}. "
                "Give each a name of its own."
            )


def awaits_person(recorder: Recorder, seats: Seats) -> bool:
    state = recorder.match.state
    return not state.finished and seats[state.to_act] is None and only_move(state) is None


def secret_agent(maker: AgentMaker) -> Agent:
    """Build an agent whose dice nobody can roll again from the record's seed."""
    return maker(secrets.randbits(63))


def play_for_bot(recorder: Recorder, seats: Seats, *, is_repeatable: bool = False) -> bool:
    """Play a bot's move, or a person's only one. Say whether there was such a move."""
    state = recorder.match.state
    if state.finished or awaits_person(recorder, seats):
        return False
    move, maker = only_move(state), seats[state.to_act]
    if move is not None:
        recorder.play(at_price(move, price_of(move)))
    elif maker is not None:
        is_secret = None in seats and any(
            map(recorder.match.rules.is_secret, state.legal().to_list())
        )
        if is_secret and not is_repeatable:
            recorder.play(choose(secret_agent(maker), recorder))
        else:
            recorder.play(choose(agent_for(maker, recorder, recorder.match.seed), recorder))
    return True


def play_listed(recorder: Recorder, number: int, price: int | None, first: int = 0) -> None:
    """Play a legal move by its number, counted from `first`."""
    match = recorder.match
    legal = match.state.legal().to_list()
    if not legal:
        raise InputError("The game is over, so no move can follow.")
    listed = legal[whole_number("The move", number, first, first + len(legal) - 1) - first]
    if price is not None and not match.rules.is_priced(listed):
        raise InputError(f"{quote(match.rules.describe(listed))} has no price to choose.")
    price = price_of(listed) if price is None else whole_number("The price", price, 0, MAX_PRICE)
    check_move(match, at_price(listed, price))
    recorder.play(at_price(listed, price))
