"""Moves and decisions in the words that players use."""

import re
from collections.abc import Sequence

from gym18xx.envs.catalog import Entry, find_title
from gym18xx.envs.engine import moves
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import kind_of, price_of, subject_of
from gym18xx.envs.engine.position import BANK, Position, account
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
# The kinds of move whose own words lack the sum, by who pays or gets it.
PLAYERS_SUMS = (*TRADES, "par", "buy_bond", "sell_bond", "take_position")
COMPANIES_SUMS = ("lay_tile", "place_token", "issue_bonds", "redeem_bonds")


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


def turn_of(state: State) -> tuple[str, int, str | None]:
    """Return what stays the same throughout one turn."""
    return round_name(state), state.to_act, acting_company(state)


def pass_in_words(state: State) -> str:
    """Say what a pass means now."""
    if not isinstance(state, Position):
        return "pass"
    if state.step.name == "stock" and state.acted:
        return "end turn"
    return STEPS.get(state.step.name, ("", "pass"))[1]


def without_ids(title: Entry, text: str) -> str:
    """Put the rulebook's words, which a title's picture may list, in place of a record's ids."""
    words = getattr(title.part("picture", "RENDERER", None), "words", {})
    return re.sub(r"\w+_\w+", lambda found: words.get(found[0], found[0]), text)


def variant_in_words(title: Entry, variant: str) -> str:
    words = without_ids(title, variant).replace("_", " ")
    return words[0].upper() + words[1:]


def described(match: Match, move: int, names: Sequence[str]) -> str:
    """Return the engine's words for a move, with the players' names and no ids."""
    text = re.sub(r"\ba (\d+% of)", r"\1", match.rules.describe(move))
    if "_" not in text:
        return text
    text = without_ids(find_title(match.rules.title_id), text)
    return re.sub(r"\bplayer_(\d)\b", lambda found: names[int(found[1]) % len(names)], text)


def tried(pos: Position, move: int) -> Position:
    """Return a copy with the move made, and nothing that follows from it."""
    twin = pos.copy()
    choice = twin.step.choice_for(move)
    assert choice is not None
    choice.play(twin, move)
    return twin


def sum_paid(pos: Position, move: int) -> int:
    """Return what changes hands, where the engine's words for the move do not say it."""
    kind = pos.rules.kind_name(move)
    if kind not in PLAYERS_SUMS + COMPANIES_SUMS:
        return 0
    payer = pos.to_act if kind in PLAYERS_SUMS else account(pos.operator)
    return abs(tried(pos, move).cash[payer] - pos.cash[payer])


def presidents_help(pos: Position, move: int) -> int:
    """Return what a company's purchase or interest takes of its president's own cash."""
    if pos.rules.kind_name(move) not in ("buy_train", "pay_interest"):
        return 0
    if pos.needs_consent(move):
        return max(price_of(move) - pos.treasury(pos.operator), 0)
    seat = pos.president[pos.operator]
    return 0 if seat == NOBODY else max(pos.cash[seat] - tried(pos, move).cash[seat], 0)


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
    pos, words = match.state, described(match, move, names)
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
    if added := presidents_help(pos, move):
        if pos.rules.kind_name(move) == "pay_interest":
            words = f"pay {money(tried(pos, move).cash[BANK] - pos.cash[BANK])} in interest"
        return f"{words}, with {money(added)} from {names[pos.president[pos.operator]]}"
    paid = sum_paid(pos, move)
    return f"{words} for {money(paid)}" if paid else words


def third_person(words: str) -> str:
    """Turn "pass" into "passes", and "trade in a train and pay" into "trades ... and pays"."""
    verb, rest = re.split(r"(?<=[a-z])\b", words, maxsplit=1)
    ending = "es" if verb.endswith(("s", "sh", "o")) else "s"
    verb = "has" if verb == "have" else verb + ending
    return verb + re.sub(r" and (pay|buy) ", r" and \1s ", rest)


def ranking(state: State) -> list[tuple[int, int]]:
    """Return each place with its seat, the first first. Equal worths share a place."""
    scores = [state.score(seat) for seat in range(state.players)]
    places = (1 + sum(other > score for other in scores) for score in scores)
    return sorted((place, seat) for seat, place in enumerate(places))


def ending(state: State, names: Sequence[str]) -> str:
    scores = [state.score(seat) for seat in range(state.players)]
    winners = [name for name, score in zip(names, scores, strict=True) if score == max(scores)]
    reason = ENDINGS.get(str(state.end_reason), str(state.end_reason).replace("_", " "))
    return f"The game is over: {reason}. Won by {' and '.join(winners)}."
