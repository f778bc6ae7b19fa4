"""Games of 1835 logged by Rails, replayed with every holder's cash checked at every decision.

The logs leave out routes, skipped steps, token cities and swaps, so the replay tries each reading.
Departures from Rails:

- Later exchange laps start with the priority holder, so a lap's exchanges are played in our order.
- The first 5-train exchanges everything before the discards, and Rails after them.
- Excess trains are discarded in the order of the companies, whoever bought the train.
- AfterEmergency2d drops SX twice in one turn at line 1351, so it stops before that line.
- SellDoubleShare has unconnected tiles and tokens and no limit on tiles, so from line 276 they are
  placed unjudged. Its money and revenues are still checked.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import groupby

import pytest

import gym18xx
from gym18xx.envs.engine import moves as m
from gym18xx.envs.engine.position import DEPOT, DISCARDS, POOL, UNSOLD, account, train_holder
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.engine.steps.tokens import why_not_city
from gym18xx.envs.game import game_of, match_of
from gym18xx.envs.titles.t1835 import kinds
from gym18xx.envs.titles.t1835.building import PlaceToken1835
from gym18xx.envs.titles.t1835.parts import ITEM_NAMES, TITLE, percent_of
from gym18xx.envs.titles.t1835.prussia import exchanger_of
from gym18xx.envs.titles.t1835.stock import victim_of
from shared_files import shared_files

pytestmark = pytest.mark.reference

OPENINGS = {"Issue129done": [], "Stoll_12": ["snake"], "AfterEmergency1": ["snake"]}
OPENINGS["AfterEmergency2d"] = ["snake"]
STOP_BEFORE = {"AfterEmergency2d": 1351}
LENIENT_FROM = {"SellDoubleShare": 276}
DIRECTIONS = ["SW", "W", "NW", "NE", "E", "SE"]
OFFSETS = {
    1: "13 88 203",
    2: "28 55 208 212 215 216 218",
    3: "2 6 23 26 42 69 202",
    4: "5 12 56",
    5: "87 201 204 205 206 207 210 211 213 214 217 219",
}
OFFSET = {tile: offset for offset, tiles in OFFSETS.items() for tile in tiles.split()}
PASS = m.make(m.PASS)


def our_name(name):
    return {"PfB": "PB"}.get(name, name[1:] if name[0] == "M" and name[1:].isdigit() else name)


def company(name):
    return TITLE.company_names.index(our_name(name))


def seat(name):
    return int(name[1:]) - 1


def is_seat(name):
    return name[0] == "P" and name[1:].isdigit()


@dataclass(frozen=True)
class Line:
    number: int
    key: str
    fields: tuple


@dataclass
class Books:
    """The position as the log alone tells it."""

    cash: Counter = field(default_factory=Counter)
    cells: dict = field(default_factory=dict)
    presidents: dict = field(default_factory=dict)
    priority: str = ""

    def copy(self):
        return Books(self.cash.copy(), dict(self.cells), dict(self.presidents), self.priority)

    def pay(self, payer, payee, amount):
        self.cash[payer] -= int(amount)
        self.cash[payee] += int(amount)

    def enter(self, line, players):
        match (line.key, *line.fields):
            case ("PlayerCash", amount):
                self.cash.update({f"P{n + 1}": int(amount) for n in range(players)})
            case ("Has", holder, amount):
                assert self.cash[holder] == int(amount), f"the log's own sums fail at {line}"
            case ("BuysItemFor", who, *_, paid) | ("START_COMPANY_LOG", who, _, _, paid, *_):
                self.pay(who, "bank", paid)
            case ("LaysTileAtFor" | "LAYS_TOKEN_ON", who, *_, paid):
                self.pay(who, "bank", paid)
            case ("BUY_SHARE_LOG", who, _, _, source, paid) | ("BuysTrain", who, _, source, paid):
                self.pay(who, source, paid)
            case ("SELL_SHARE_LOG" | "SELL_SHARES_LOG", who, *_, got) | ("PriceIsPaidTo", got, who):
                self.pay("bank", who, got)
            case ("FloatsWithCash" | "Payout" | "ReceivesFor" | "RECEIVES", who, got, *_):
                self.pay("bank", who, got)
            case ("CompanyWithholds", who, got):
                self.pay("bank", who, got)
            case ("PresidentAddsCash", major, who, amount):
                self.pay(who, major, amount)
            case ("MERGE_MINOR_LOG", _, minor, major, amount, _) if amount != "no":
                self.pay(minor, major, amount)
            case ("PRICE_MOVES_LOG", major, *_, cell):
                self.cells[major] = (int(cell[1:]) - 1, ord(cell[0]) - ord("A"))
            case ("IS_NOW_PRES_OF", who, major):
                self.presidents[major] = who
            case ("HasPriority", who):
                self.priority = who

    def differences(self, pos):
        market = TITLE.market
        for name, cash in self.cash.items():
            if name not in ("bank", "IPO", "Pool"):
                ours = pos.cash[seat(name) if is_seat(name) else account(company(name))]
                if ours != cash:
                    yield f"{name} has {ours}, not {cash}"
        for name, place in self.cells.items():
            cell = pos.cell[company(name)]
            if (market.row[cell], market.column[cell]) != place:
                yield f"{name} is not on {place}"
        for name, who in self.presidents.items():
            if pos.president[company(name)] != seat(who):
                yield f"{who} does not lead {name}"
        if self.priority and pos.turns_begun > 1 and pos.priority != seat(self.priority):
            yield f"{self.priority} does not have priority"


def read_log(path):
    """Return the log's lines, with each run of discards in the order of the companies."""
    rows = [text.strip().split(",") for text in path.read_text().splitlines()]
    lines = [Line(n, row[0], tuple(row[1:])) for n, row in enumerate(rows, 1) if row[0]]
    ordered = []
    for discards, run in groupby(lines, lambda line: line.key == "CompanyDiscardsTrain"):
        ordered += sorted(run, key=lambda line: company(line.fields[0]) if discards else 0)
    return ordered


def decisions_of(lines, players):
    """Pair each decision with the books that must hold just before it."""
    books, decisions, held_back = Books(), [], None
    for index, line in enumerate(lines):
        later = lines[index + 1 :]
        if line.key == "StartFormationRound":
            end = next(n for n, other in enumerate(later) if other.key.startswith("EndOfFormation"))
            merged = [other.fields[1] for other in later[:end] if other.key == "MERGE_MINOR_LOG"]
            line = replace(line, fields=tuple(merged))
        elif line.key == "PlayerMustRaiseCash":
            line = replace(line, fields=next(o.fields for o in later if o.key == "BuysTrain"))
        if line.key == "PresidentAddsCash":
            held_back = books.copy()
        elif hasattr(Replay, line.key):
            decisions.append((line, held_back or books.copy()))
            held_back = None
            books.priority = ""
        books.enter(line, players)
    return decisions, books


class Mismatch(Exception):
    pass


class Replay:
    """One reading of a log so far. A method named after a key yields the readings after it."""

    def __init__(self, match, announced=None):
        self.match, self.pos, self.announced = match, match.state, announced
        self.lenient = False
        self.books = Books()

    def after(self, *moves):
        twin = Replay(self.match.copy(), self.announced)
        twin.lenient, twin.books = self.lenient, self.books
        for move in moves:
            reason = twin.pos.why_not(move)
            excused = self.lenient and m.kind_of(move) == m.LAY_TILE
            if reason is not None and not excused:
                raise Mismatch(f"cannot {twin.match.rules.describe(move)}: {reason}")
            twin.match.apply(move)
        return twin

    def turn(self):
        return self.pos.turn, self.pos.operating_round, self.pos.operator

    def settled(self):
        """Yield each way to make the choices that the log does not show."""
        if self.pos.step.name not in ("swap", "home token"):
            yield self
            return
        for move in self.pos.legal().to_list():
            yield from self.after(move).settled()

    def passes_unlogged(self):
        in_own_turn = self.pos.operator >= 0 and self.turn() == self.announced
        return in_own_turn or self.pos.bought or self.pos.step.name == "exchange"

    def until(self, arrived):
        """Yield the readings that reach a decision through passes that the log does not show."""
        for reading in self.settled():
            pos = reading.pos
            if arrived(reading):
                yield reading
                continue
            if not reading.passes_unlogged():
                raise Mismatch(f"player_{pos.to_act} is asked in {pos.whereabouts()}")
            yield from reading.after(PASS).until(arrived)

    def checked(self):
        faults = list(self.books.differences(self.pos))
        if faults:
            raise Mismatch("; ".join(faults))
        return self

    def play(self, wanted):
        """Yield a reading for each legal move that `wanted` accepts, at the first such decision."""

        def options(reading):
            return [move for move in reading.pos.legal().to_list() if wanted(reading.pos, move)]

        for reading in self.until(options):
            for move in options(reading):
                yield reading.checked().after(move)

    def at_step(self, *names):
        return (r.checked() for r in self.until(lambda r: r.pos.step.name in names))

    def at_stock_turn(self, who):
        def arrived(reading):
            trading = reading.pos.step.name in ("packet", "stock", "forced sale", "emergency")
            return trading and reading.pos.to_act == seat(who)

        return self.until(arrived)

    # Stock rounds.

    def BuysItemFor(self, who, name, *rest):
        item = ITEM_NAMES.index("BY_D" if name == "PRES_CERT_NAME" else our_name(name))
        for reading in self.at_stock_turn(who):
            yield reading.checked().after(m.at_price(m.make(kinds.BUY_ITEM, item), int(rest[-1])))

    def PASSES(self, who):
        # We do not ask a player who can only pass.
        for reading in self.until(lambda r: not r.passes_unlogged()):
            asked = reading.pos.operator < 0 and reading.pos.to_act == seat(who)
            yield reading.after(PASS) if asked else reading

    Autopasses = PASSES

    def START_COMPANY_LOG(self, who, major, *_):
        return self.BUY_SHARE_LOG(who, 20, major, "IPO")

    def BUY_SHARE_LOG(self, who, percent, major, source, *_):
        def wanted(pos, move):
            if m.kind_of(move) == kinds.NATIONALISE:
                fits = is_seat(source) and victim_of(move) == seat(source)
            else:
                holder = {"IPO": UNSOLD, "Pool": POOL}.get(source)
                fits = m.kind_of(move) == m.BUY_SHARE and m.detail_of(move) == holder
            fits = fits and (pos.to_act, m.subject_of(move)) == (seat(who), company(major))
            return fits and percent_of(company(major), m.rotation_of(move)) == int(percent)

        return self.play(wanted)

    def SELL_SHARE_LOG(self, who, percent, major, _):
        return self.SELL_SHARES_LOG(who, 1, percent, percent, major, _)

    def SELL_SHARES_LOG(self, who, _count, _each, total, major, _):
        for reading in self.at_stock_turn(who):
            yield from reading.checked().sell(seat(who), company(major), int(total))

    def sell(self, seller, major, percent):
        """Rails may name a president's certificate by what is given for it, so try each make-up."""
        if percent == 0:
            yield self
            return
        for reading in self.settled():
            for move in reading.pos.legal().to_list() if reading.pos.to_act == seller else []:
                is_sale = m.kind_of(move) == m.SELL_SHARES and m.subject_of(move) == major
                if is_sale and m.detail_of(move) <= percent:
                    yield from reading.after(move).sell(seller, major, percent - m.detail_of(move))

    # Operating rounds.

    def CompanyOperates(self, name, who):
        def begun(reading):
            return reading.pos.step.name == "track" and reading.turn() != self.announced

        for reading in self.until(begun):
            if (reading.pos.operator, reading.pos.to_act) != (company(name), seat(who)):
                raise Mismatch(f"it is {TITLE.company_names[reading.pos.operator]}'s turn")
            reading = reading.checked().after()
            reading.announced = reading.turn()
            yield reading

    def LaysTileAt(self, _, tile, hex_, direction, *cost):
        rotation = (DIRECTIONS.index(direction) + OFFSET.get(tile, 0)) % 6
        lay = (TITLE.board.hex_named[hex_], TITLE.board.tile_named[tile], rotation)
        for reading in self.at_step("track"):
            both = [m.make(kind, *lay) for kind in (kinds.POWER_LAY, m.LAY_TILE)]
            legal = [move for move in both if reading.pos.why_not(move) is None]
            for move in legal or both[1:]:
                yield reading.after(move)

    LaysTileAtFor = LaysTileAt

    def LAYS_TOKEN_ON(self, _, hex_, *cost):
        board, place = TITLE.board, TITLE.board.hex_named[hex_]
        kind = m.PLACE_TOKEN if cost else kinds.POWER_TOKEN
        tokens = [
            m.make(kind, s) for s in range(board.first_stop[place], board.first_stop[place + 1])
        ]
        if not (self.lenient and cost):
            yield from self.play(lambda _, move: move in tokens)
            return
        for token in tokens:
            twin = self.checked().after()
            if why_not_city(twin.pos, twin.pos.operator, m.subject_of(token)) is None:
                PlaceToken1835().play(twin.pos, token)
                twin.match.rules.advance(twin.pos)
                yield twin

    LAYS_FREE_TOKEN_ON = LAYS_TOKEN_ON

    def CompanyRevenue(self, _, revenue):
        if revenue == "0":
            yield self  # a run that we asked for could not be passed over
            return
        for reading in self.at_step("run"):
            best = best_revenue(reading.pos, reading.pos.operator)
            if best != int(revenue):
                raise Mismatch(f"our best routes earn {best}")
            yield reading.after(m.make(m.RUN))

    def CompanyPaysOutFull(self, *_):
        return (r.after(m.make(m.DIVIDEND, m.PAY)) for r in self.at_step("dividend"))

    def CompanyWithholds(self, *_):
        return (r.after(m.make(m.DIVIDEND, m.WITHHOLD)) for r in self.at_step("dividend"))

    def _train_move(self, kind, train, source):
        seller = {"IPO": DEPOT, "Pool": DISCARDS}.get(source)
        seller = train_holder(company(source)) if seller is None else seller
        return m.make(kind, TITLE.train_names.index(train), seller)

    def PlayerMustRaiseCash(self, _, train, source, price):
        pick = self._train_move(kinds.PICK_TRAIN, train, source)
        return (reading.after(pick) for reading in self.at_step("train"))

    def BuysTrain(self, _, train, source, price):
        purchase = m.at_price(self._train_move(m.BUY_TRAIN, train, source), int(price))
        for reading in self.at_step("train", "emergency"):
            consent = [m.make(m.ACCEPT)] if reading.pos.needs_consent(purchase) else []
            yield reading.after(purchase, *consent)

    def CompanyDiscardsTrain(self, name, train, _):
        for reading in self.until(lambda r: r.pos.step.name == "discard"):
            if reading.pos.step.company(reading.pos) != company(name):
                raise Mismatch("another company is over its limit")
            yield reading.after(m.make(m.DISCARD, TITLE.train_names.index(train)))

    def StartFormationRound(self, *names):
        items = [ITEM_NAMES.index(our_name(name)) for name in names]
        moves = [m.make(kinds.EXCHANGE, i) for i in items if exchanger_of(self.pos, i) >= 0]
        if not moves:
            yield self
            return
        for reading in self.until(lambda r: any(r.pos.legal().has(move) for move in moves)):
            move = next(move for move in moves if reading.pos.legal().has(move))
            yield from reading.after(move).StartFormationRound(*names)


def replay_log(path):
    """Return the first reading that fits the whole log, and the books at its end."""
    name = path.stem.removeprefix("1835_")
    lines = [line for line in read_log(path) if line.number < STOP_BEFORE.get(name, 10**6)]
    players = sum(line.key == "PlayerIs" for line in lines)
    decisions, books = decisions_of(lines, players)
    game = gym18xx.Game("1835", players, [*OPENINGS.get(name, ["clemens"]), "deals"])
    pending, faults = [(Replay(match_of(game)), 0)], []
    while pending:
        reading, done = pending.pop()
        if done == len(decisions):
            return reading, books
        line, reading.books = decisions[done]
        reading.lenient = line.number >= LENIENT_FROM.get(name, 10**6)
        for settled in reading.settled():
            try:
                pending += [(r, done + 1) for r in getattr(settled, line.key)(*line.fields)]
            except Mismatch as fault:
                faults.append((line.number, f"{line}: {fault}"))
    raise AssertionError(f"no reading fits the log; the furthest failed at {max(faults)[1]}")


@pytest.mark.parametrize("path", shared_files("records/rails-1835/*.report"))
def test_a_rails_log_replays_with_all_cash_right(path):
    reading, books = replay_log(path)

    reading.books = books
    assert next(reading.until(lambda r: not list(books.differences(r.pos)))).checked()
    if not reading.lenient:
        game = game_of(reading.match)
        assert gym18xx.load_record(game.to_record()).snapshot() == game.snapshot()
