"""The text that games with hexes and a stock market share."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

from gym18xx.envs.engine.board import CITY, EDGES, STOP_KINDS, UNLIMITED
from gym18xx.envs.engine.market import PLAIN
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.engine.position import DEPOT, DISCARDS, POOL, UNSOLD, Position
from gym18xx.envs.engine.runs import best_run
from gym18xx.envs.engine.snapshot import shown_priority, train_names
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.render.tables import table
from gym18xx.envs.render.words import described

WIDTH = 100
ZONES = ("", "yellow", "orange", "brown")
COMPASS = {False: ("SW", "W", "NW", "NE", "E", "SE"), True: ("S", "SW", "NW", "N", "NE", "SE")}


def render_position(
    match: Match,
    names: Sequence[str],
    opening: str,
    president: str = "President",
    printed: bool = False,
) -> str:
    """`opening` is the title's own table of what is still to be sold. See also `track_table`."""
    pos = match.state
    assert isinstance(pos, Position)
    snapshot = pos.snapshot()
    parts = [
        status_text(match, pos, names),
        _players(pos, snapshot, names),
        opening,
        _companies(pos, snapshot, names, president),
        track_table(pos, printed),
    ]
    return "\n\n".join(part for part in parts if part)


def status_text(match: Match, pos: Position, names: Sequence[str]) -> str:
    title, rules = pos.title, match.rules
    variants = f" with {', '.join(rules.variants)}" if rules.variants else ""
    bank = title.money(pos.rules.bank_cash(pos)) + (", broken" if pos.bank_broken else "")
    lines = [
        f"{title.id}{variants}: {pos.whereabouts()}. Phase {pos.phase.name}. Bank {bank}.",
        f"Trains for sale: {_depot(pos)}. Limit {pos.phase.train_limit}.",
    ]
    if match.history.count:
        last = match.history.items[match.history.count - 1]
        words = "sealed" if rules.is_secret(last) else described(match, last, names)
        lines.append(f"Move {match.history.count} was: {words}.")
    if pos.finished:
        scores = [pos.score(seat) for seat in range(pos.players)]
        winners = [name for name, score in zip(names, scores, strict=True) if score == max(scores)]
        lines.append(f"Ended by: {pos.end_reason}. Won by {' and '.join(winners)}.")
        return "\n".join(lines)
    company = pos.step.company(pos)
    acting_for = "" if company == NOBODY else f" for {title.company_names[company]}"
    if pos.offer != NO_MOVE:
        offer = described(match, pos.offer, names)
        buyer = names[pos.seat] if company == NOBODY else title.company_names[company]
        lines.append(f"{names[pos.to_act]} must answer: {buyer} offers to {offer}.")
    else:
        lines.append(f"{names[pos.to_act]} to act{acting_for}.")
    if pos.operator != NOBODY:
        waiting = [title.company_names[pos.waiting[i]] for i in range(pos.waiting_count)]
        routes = "; ".join(map(str, best_run(pos, pos.operator).routes))
        lines.append(fill(f"Best routes: {routes or 'none'}.", WIDTH, subsequent_indent="  "))
        lines.append(
            f"Round {pos.operating_round} of {pos.operating_rounds}. "
            f"Still to operate: {', '.join(reversed(waiting)) or 'nobody'}."
        )
    return "\n".join(lines)


def _depot(pos: Position) -> str:
    offers = []
    for index, train in enumerate(pos.title.trains):
        left = pos.trains(DEPOT, index)
        if left:
            count = "" if train.count == UNLIMITED else f" x{left}"
            offers.append(f"{train.name} ({pos.title.money(train.price)}){count}")
    discards = train_names(pos, DISCARDS)
    return (", ".join(offers) or "none") + (
        f"; discarded: {' '.join(discards)}" if discards else ""
    )


def _players(pos: Position, snapshot: dict[str, Any], names: Sequence[str]) -> str:
    title = pos.title
    rows: list[list[object]] = [["Player", "Cash", "Worth", "Certs", "Shares", "Privates", "Bonds"]]
    for seat, player in enumerate(snapshot["players"]):
        shares = [
            f"{name} {pos.held(seat, c)}%{'*' if pos.president[c] == seat else ''}"
            for c, name in enumerate(title.company_names)
            if pos.held(seat, c)
        ]
        bonds = [f"{name} {''.join(held)}" for name, held in player.get("bonds", {}).items()]
        rows.append(
            [
                names[seat] + (" (priority)" if seat == shown_priority(pos) else ""),
                title.money(player["cash"]),
                title.money(pos.score(seat)),
                f"{pos.rules.certificates(pos, seat)}/{pos.rules.cert_limit}",
                ", ".join(shares),
                " ".join(player["privates"]),
                ", ".join(bonds),
            ]
        )
    return table(rows)


def _companies(
    pos: Position, snapshot: dict[str, Any], names: Sequence[str], president: str
) -> str:
    title = pos.title
    heads = f"Company {president} Price Par Treasury Unsold Pool Trains Tokens Privates Bonds"
    rows: list[list[object]] = [list(heads.split())]
    for name, entry in snapshot["companies"].items():
        company = title.company_names.index(name)
        zone = "" if pos.zone(company) == PLAIN else f" {ZONES[pos.zone(company)]}"
        tokens = f"{pos.tokens_used[company]}/{len(title.companies[company].token_costs)}"
        rows.append(
            [
                name,
                "none" if pos.president[company] == NOBODY else names[pos.president[company]],
                title.money(entry["price"]) + zone,
                title.money(pos.par[company]),
                title.money(entry["cash"]) if pos.has_floated(company) else "not floated",
                f"{pos.held(UNSOLD, company)}%",
                f"{pos.held(POOL, company)}%",
                " ".join(entry["trains"]),
                " ".join([tokens, *entry["tokens"]]),
                " ".join(entry["privates"]),
                "".join(entry.get("bonds", [])),
            ]
        )
    return table(rows)


def track_table(pos: Position, printed: bool = False) -> str:
    """List the tiles on the map. `printed` adds the hexes with only printed track or a token."""
    board = pos.board
    rows: list[list[object]] = [["Hex", "Tile", "Track"]]
    for index, hex_ in enumerate(board.hexes):
        if pos.is_unbuilt(index) and not (printed and _is_in_use(pos, index)):
            continue
        layout = pos.layout(index)
        tile = f"{board.tiles[layout.tile].name}/{layout.rotation}"
        tile = "printed" if pos.is_unbuilt(index) else tile
        rows.append([f"{hex_.name} {hex_.place}".strip(), tile, track_in_words(pos, index)])
    return table(rows)


def track_in_words(pos: Position, hex_: int) -> str:
    layout, compass = pos.layout(hex_), COMPASS[pos.board.is_flat]
    pieces = [_stop(pos, pos.board.first_stop[hex_] + n) for n in range(len(layout.stops))]
    pieces += [
        f"{compass[one]}-{compass[other]}"
        for one in range(EDGES)
        for other in range(one)
        if layout.onward[one] >> other & 1
    ]
    return ", ".join(pieces)


def _is_in_use(pos: Position, hex_: int) -> bool:
    stops = range(pos.board.first_stop[hex_], pos.board.first_stop[hex_ + 1])
    return pos.layout(hex_).exits != 0 or any(pos.tokens[stop] for stop in stops)


def _stop(pos: Position, number: int) -> str:
    stop = pos.stop(number)
    exits = " ".join(
        name for edge, name in enumerate(COMPASS[pos.board.is_flat]) if stop.exits >> edge & 1
    )
    text = f"{STOP_KINDS[stop.kind]} {stop.revenue[pos.phase.colour]} ({exits})"
    if stop.kind != CITY:
        return text
    tokens = [name for c, name in enumerate(pos.title.company_names) if pos.tokens[number] >> c & 1]
    return f"{text} [{' '.join(tokens + ['-'] * (stop.slots - len(tokens)))}]"
