"""Moves and decisions in the words that players use."""

import re
from collections.abc import Sequence

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import kind_of, subject_of
from gym18xx.envs.engine.position import Position, account
from gym18xx.envs.engine.runs import best_run
from gym18xx.envs.engine.state import NOBODY, State

# By step: what is asked, and what a pass means there.
STEPS = {
    "auction": ("Raise the bid, or drop out.", "drop out"),
    "bidding": ("Buy the first private, bid on a later one, or pass.", "pass"),
    "consent": ("Accept or refuse the offer.", "pass"),
    "discard": ("Discard a train to get down to the limit.", "pass"),
    "dividend": ("Pay out the revenue, or withhold it.", "pass"),
    "emergency": ("Raise the money for a train.", "pass"),
    "exchange": ("Exchange for a share of Prussia now, or wait.", "wait"),
    "float": ("Float the company now, or wait.", "wait"),
    "forced sale": ("Sell down to the limits.", "pass"),
    "free share": ("Take a free share.", "pass"),
    "free token": ("Place the private's free token, or decline it.", "decline the token"),
    "home token": ("Choose the city of the home token.", "pass"),
    "interest": ("Find the money for the interest.", "pass"),
    "new bonds": ("The new phase has opened more bonds. Issue one, or end the turn.", "end turn"),
    "packet": ("Buy from the start packet, or pass.", "pass"),
    "par": ("Set the par price.", "pass"),
    "place": ("Bid for a place at the table.", "pass"),
    "position": ("Take a starting position.", "pass"),
    "privates": ("Buy or use a private, or end the turn.", "end turn"),
    "private's tile": ("Lay the private's tile.", "decline the tile"),
    "redemption": ("Redeem bonds, or go on to the trains.", "skip redemption"),
    "run": ("Run the trains.", "pass"),
    "sealed bid": ("Make a sealed bid.", "pass"),
    "stock": ("Buy or sell, or pass.", "pass"),
    "swap": ("Choose the certificates to give for the president's.", "pass"),
    "token": ("Place a token.", "skip token"),
    "track": ("Lay or upgrade track.", "skip track"),
    "train": ("Buy trains.", "finish buying trains"),
}
ENDINGS = {
    "bank": "the bank has broken",
    "bankrupt": "a player is bankrupt",
    "few_companies": "too few companies are operating",
    "last_round": "the last General Dividend is paid",
    "move_cap": "it reached its move cap",
    "stalled": "two rounds passed with no sale and no income",
    "stock_market": "a share reached the top of the market",
    "stopped": "the players stopped it",
    "turn_limit": "it reached its last turn",
}
TRADES = ("buy_shares", "sell_shares")
BUILDS = ("lay_tile", "place_token")


def acting_company(state: State) -> str | None:
    """Return the company that is asked, or None when a player is."""
    if not isinstance(state, Position) or state.finished:
        return None
    company = state.step.company(state)
    return None if company == NOBODY else state.title.company_names[company]


def company_in_words(name: str) -> str:
    return f"Minor {name}" if name.isdigit() else name


def round_name(state: State) -> str:
    return state.whereabouts().partition(", ")[0]


def pass_in_words(state: State) -> str:
    """Say what a pass means now."""
    if not isinstance(state, Position):
        return "pass"
    if state.step.name == "stock" and state.acted:
        return "end turn"
    return STEPS.get(state.step.name, ("", "pass"))[1]


def with_names(text: str, names: Sequence[str]) -> str:
    """Replace the engine's "player_0" and so on."""
    return re.sub(r"\bplayer_(\d)\b", lambda found: names[int(found[1]) % len(names)], text)


def tried(pos: Position, move: int) -> Position:
    """Return a copy with the move made, and nothing that follows from it."""
    twin = pos.copy()
    choice = twin.step.choice_for(move)
    assert choice is not None
    choice.play(twin, move)
    return twin


def sum_paid(pos: Position, move: int) -> int:
    """Return what changes hands for shares, a tile or a token. It is 0 for other moves."""
    kind = pos.rules.kind_name(move)
    if kind not in TRADES + BUILDS:
        return 0
    payer = pos.to_act if kind in TRADES else account(pos.operator)
    return abs(tried(pos, move).cash[payer] - pos.cash[payer])


def route_in_words(
    pos: Position, train: str, connections: Sequence[Sequence[str]], revenue: int | None
) -> str:
    """Name a route by its stops. A record may give each stretch in either direction."""
    ends = [(hexes[0], hexes[-1]) for hexes in connections]
    for start in ends[0]:  # with two stops on one hex, only the whole chain shows which it is
        stops = [start]
        for one, other in ends:
            stops.append(other if one == stops[-1] else one)
        if all(stop in pair for stop, pair in zip(stops, ends, strict=False)):
            break
    earned = "" if revenue is None else f" for {pos.title.money(revenue)}"
    return f"{train}-train {'-'.join(stops)}{earned}"


def in_words(match: Match, move: int, names: Sequence[str]) -> str:
    """Describe a move that is about to be played, with the sums that the position gives it."""
    pos, words = match.state, with_names(match.rules.describe(move), names)
    if not isinstance(pos, Position):
        return words
    kind, money = kind_of(move), pos.title.money
    if kind == moves.RUN and subject_of(move) == moves.BEST:
        run = best_run(pos, pos.operator)
        routes = [route_in_words(pos, r.train, r.connections, r.revenue) for r in run.routes]
        return f"run for {money(run.revenue)} ({'; '.join(routes) or 'no route'})"
    if kind == moves.PASS and pass_in_words(pos) != words:
        return f"{words} ({pass_in_words(pos)})"
    if kind == moves.DIVIDEND:
        return f"{words} {money(pos.revenue)}"
    paid = sum_paid(pos, move)
    return f"{words} for {money(paid)}" if paid else words


def third_person(words: str) -> str:
    """Turn "pass" into "passes", and "trade in a train and pay" into "trades ... and pays"."""
    verb, rest = re.split(r"(?<=[a-z])\b", words, maxsplit=1)
    ending = "es" if verb.endswith(("s", "sh", "o")) else "s"
    verb = "has" if verb == "have" else verb + ending
    return verb + re.sub(r" and (pay|buy) ", r" and \1s ", rest)


def ending(state: State, names: Sequence[str]) -> str:
    scores = [state.score(seat) for seat in range(state.players)]
    winners = [name for name, score in zip(names, scores, strict=True) if score == max(scores)]
    reason = ENDINGS.get(str(state.end_reason), str(state.end_reason).replace("_", " "))
    return f"The game is over: {reason}. Won by {' and '.join(winners)}."
