"""The text that games with hexes and a stock market share."""

from collections.abc import Sequence
from textwrap import fill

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
Row = dict[str, object]  # by column


def render_position(match: Match, tables: "Tables", *opening: str, printed: bool = False) -> str:
    """`opening` has the title's own notes, and what is still to be sold. See also `track_table`."""
    parts = [
        status_text(match, tables.pos, tables.names),
        _table_of([tables.player(seat) for seat in tables.seats()]),
        *opening,
        _table_of([tables.company(company) for company in tables.companies()]),
        track_table(tables.pos, printed),
    ]
    return "\n\n".join(part for part in parts if part)


def _table_of(rows: list[Row]) -> str:
    return table([list(rows[0]), *(list(row.values()) for row in rows)]) if rows else ""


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


class Tables:
    """The rows of the players and of the companies. An empty column is left out."""

    def __init__(self, pos: Position, names: Sequence[str], president: str = "President") -> None:
        self.pos, self.names, self.president = pos, names, president
        self.title, self.now = pos.title, pos.snapshot()

    def seats(self) -> Sequence[int]:
        return range(self.pos.players)

    def companies(self) -> Sequence[int]:
        return [self.title.company_names.index(name) for name in self.now["companies"]]

    def holding(self, holder: int, company: int) -> str:
        presides = self.pos.president[company] == holder
        return f"{self.pos.held(holder, company)}%{'*' if presides else ''}"

    def player(self, seat: int) -> Row:
        pos, money, entry = self.pos, self.title.money, self.now["players"][seat]
        mark = " (priority)" if seat == shown_priority(pos) else ""
        companies, bonds = enumerate(self.title.company_names), entry.get("bonds", {}).items()
        shares = [f"{name} {self.holding(seat, c)}" for c, name in companies if pos.held(seat, c)]
        return {
            "Player": self.names[seat] + (" (bankrupt)" if entry.get("bankrupt") else mark),
            "Cash": money(entry["cash"]),
            "Worth": money(pos.score(seat)),
            "Certs": certificates_text(pos, seat),
            "Minors": " ".join(entry.get("minors", [])),
            "Shares": ", ".join(shares),
            "Privates": " ".join(entry["privates"]),
            "Bonds": ", ".join(f"{name} {''.join(held)}" for name, held in bonds),
        }

    def company(self, company: int) -> Row:
        pos, money, details = self.pos, self.title.money, self.title.companies[company]
        entry, president = self.now["companies"].get(details.name, {}), pos.president[company]
        zone = "" if pos.zone(company) == PLAIN else f" {ZONES[pos.zone(company)]}"
        tokens = f"{pos.tokens_used[company]}/{len(details.token_costs)}"
        has_shares = pos.par[company] > 0
        return {
            "Company": details.name,
            self.president: "none" if president == NOBODY else self.names[president],
            "Price": money(pos.price(company)) + zone if pos.is_started(company) else "",
            "Par": money(pos.par[company]) if has_shares else "",
            "Treasury": money(pos.treasury(company)) if pos.has_floated(company) else "not floated",
            "Debt": money(entry["debt"]) if entry.get("debt") else "",
            "Unsold": f"{pos.held(UNSOLD, company)}%" if has_shares else "",
            "Pool": self.holding(POOL, company) if has_shares else "",
            "Trains": " ".join(entry.get("trains", [])),
            "Tokens": " ".join([tokens, *entry.get("tokens", [])]),
            "Privates": " ".join(entry.get("privates", [])),
            "Bonds": "".join(entry.get("bonds", [])),
        }


def certificates_text(pos: Position, seat: int) -> str:
    return f"{pos.rules.certificates(pos, seat)}/{pos.rules.certificate_limit(pos, seat)}"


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
