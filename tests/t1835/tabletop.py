"""Positions of 1835 built directly, and moves named by the start of their words."""

from dataclasses import dataclass, field

import gym18xx
from gym18xx.envs.engine.position import (
    BANK,
    CLOSED,
    DEPOT,
    DISCARDS,
    POOL,
    UNSOLD,
    account,
    train_holder,
)
from gym18xx.envs.engine.shares import move_marker
from gym18xx.envs.engine.steps.tokens import place_home_token, place_token
from gym18xx.envs.engine.steps.track import lay_tile
from gym18xx.envs.game import match_of
from gym18xx.envs.titles.t1835.flotation import place_marker
from gym18xx.envs.titles.t1835.parts import FIRST_4, ITEM_NAMES, ODD, PR, PRESIDENCY, TEN, TITLE
from gym18xx.envs.titles.t1835.prussia import exchanger_of

A, B, C, D, E = range(5)
SIZES = {"P": PRESIDENCY, "10": TEN, "20": ODD, "5": ODD}


@dataclass
class Company:
    """`holds` gives each holder's certificates, such as "P 10 10". P is the president's."""

    name: str
    holds: dict | int = field(default_factory=lambda: {A: "P 10 10 10"})  # or a minor's owner
    cash: int = 0
    trains: str = ""
    price: int | tuple | None = None  # or (row, column); par by default
    tokens: str = ""  # beside the home token, such as "H2 L14.1"
    floated: bool = True
    operated: bool = True


class Table:
    def __init__(self, players=4, variants=(), seed=0):
        self.game = gym18xx.Game("1835", players, variants, seed)
        self.pos = match_of(self.game).state

    def moves(self, start=""):
        return [str(move) for move in self.game.legal_moves() if str(move).startswith(start)]

    def find(self, start):
        (move,) = (move for move in self.game.legal_moves() if str(move).startswith(start))
        return move

    def play(self, *starts):
        for start in starts:
            self.game.play(self.find(start))
            assert sum(self.pos.cash) == TITLE.bank
        return self

    def pay(self, start, price):
        self.game.play(self.find(start).at(price))
        return self

    def bid(self, lot, price):
        (move,) = (m for m in self.game.legal_moves() if m.price and f"for {lot}" in str(m))
        self.game.play(move.at(price))
        return self

    def buy(self, *items):
        """Play turns of the start packet, and return the seats that took them."""
        seats = []
        for item in items:
            seats.append(self.to_act)
            name = f"minor {item}" if item.isdigit() else item
            self.play("pass" if item == "pass" else f"buy {name} for")
        return seats

    def until(self, arrived):
        """Pass, run and pay out until a condition holds."""
        for _ in range(500):
            if arrived():
                return self
            self.play(next(word for word in ("pass", "run", "pay out") if self.moves(word)))
        raise AssertionError("the position never came")

    def to(self, company, step="track"):
        return self.until(lambda: (self.operator, self.step) == (company, step))

    def to_stock_round(self, turn):
        return self.until(lambda: self.pos.turn == turn)

    def __getitem__(self, who):
        snapshot = self.game.snapshot()
        return snapshot["players" if isinstance(who, int) else "companies"][who]

    def cash(self, *holders):
        amounts = [self[who]["cash"] for who in holders or range(self.game.players)]
        return amounts[0] if len(holders) == 1 else amounts

    def certificates(self, seat, major):
        return self[seat]["certificates"].get(major, [])

    @property
    def to_act(self):
        return self.game.to_act

    @property
    def step(self):
        return self.pos.step.name

    @property
    def operator(self):
        return TITLE.company_names[self.pos.operator] if self.pos.operator >= 0 else None

    @property
    def waiting(self):
        queue = list(self.pos.waiting)[: self.pos.waiting_count]
        return [TITLE.company_names[company] for company in reversed(queue)]

    @property
    def available(self):
        return [move.split(" for")[0].removeprefix("buy ") for move in self.moves("buy")]

    @property
    def on_sale(self):
        return [move.split()[-5] for move in self.moves("buy") if "initial offering" in move]

    @property
    def revenue(self):
        return self.game.best_routes().revenue

    def hexes(self, start="lay"):
        return {move.split(" on ")[1].split()[0] for move in self.moves(start)}


def _add_company(pos, spec):
    company, board = TITLE.company_names.index(spec.name), pos.board
    if isinstance(spec.holds, int):
        pos.president[company] = spec.holds
    for holder, names in {} if isinstance(spec.holds, int) else spec.holds.items():
        for name in names.split():
            pos.hand_over(company, SIZES[name], UNSOLD, holder)
            if name == "P":
                pos.president[company] = holder
    if spec.floated or (pos.rules.variants.count("stroup") and company != PR):
        place_marker(pos, company)
    if spec.price is not None:
        market = TITLE.market
        cells = list(zip(market.row, market.column, strict=True))
        is_cell = isinstance(spec.price, tuple)
        move_marker(pos, company, (cells if is_cell else list(market.price)).index(spec.price))
    if not spec.floated:
        return
    pos.floated |= 1 << company
    pos.operated |= spec.operated << company
    pos.pay(BANK, account(company), spec.cash)
    for name in spec.trains.split():
        pos.add_trains(train_holder(company), TITLE.train_names.index(name), 1)
    if spec.name != "BA" or pos.is_unbuilt(board.hex_named["L6"]):
        place_home_token(pos, company)
    for token in spec.tokens.split():
        hex_, _, city = token.partition(".")
        place_token(pos, company, board.first_stop[board.hex_named[hex_]] + int(city or 0))


def _set_up(companies, players=4, variants=(), cash=500, sold="", privates=None, tiles="", pool=""):
    """`sold` is the newest train bought: "4" for one copy, "4!" for all. A tile is "H2:201/0"."""
    table = Table(players, variants)
    pos, board = table.pos, table.pos.board
    for item in range(len(ITEM_NAMES)):
        pos.unsold[item] = 0
    pos.items_left, pos.turn, pos.lot = 0, 2, -1
    for seat, amount in enumerate(cash if isinstance(cash, list) else [cash] * players):
        pos.pay(BANK, seat, amount - pos.cash[seat])
    for private, name in enumerate(TITLE.private_names):
        pos.private_owner[private] = (privates or {}).get(name, CLOSED)
    if sold:
        newest = TITLE.train_names.index(sold.rstrip("!"))
        for train in range(newest + 1):
            gone = pos.trains(DEPOT, train) if train < newest or sold.endswith("!") else 1
            pos.add_trains(DEPOT, train, -gone)
        pos.phase_number, pos.phase = newest, pos.title.phases[newest]
    for name in pool.split():
        pos.add_trains(DISCARDS, TITLE.train_names.index(name), 1)
    for lay in tiles.split():
        hex_, tile, rotation = lay.replace(":", "/").split("/")
        layout = board.layouts[board.tile_named[tile] * 6 + int(rotation)]
        lay_tile(pos, board.hex_named[hex_], layout)
    for spec in companies:
        _add_company(pos, spec)
    if pos.has_floated(PR) or pos.phase_number >= FIRST_4:  # what is not listed has been exchanged
        left = [item for n, item in enumerate(pos.parts.items) if exchanger_of(pos, n) >= 0]
        pos.reserved = sum(item.exchanged for item in left)
    return table


def _begin(table, round_):
    table.pos.round = round_
    round_.begin(table.pos)
    table.pos.rules.advance(table.pos)
    return table


def stock_round(*companies, **setting):
    table = _set_up(companies, **setting)
    return _begin(table, table.pos.rules.stock)


def operating_round(*companies, rounds=1, bank=None, **setting):
    table = _set_up(companies, **setting)
    table.pos.operating_rounds = rounds
    if bank is not None:  # the rest goes to a company that is not in play
        table.pos.pay(BANK, account(TITLE.company_names.index("6")), table.pos.cash[BANK] - bank)
    return _begin(table, table.pos.rules.operating)


def sold_out(name, seat=D):
    """Return a major with nothing unsold, which has no marker and so never operates."""
    percents = list(TITLE.companies[TITLE.company_names.index(name)].certificates)[1:]
    return Company(name, {POOL: " ".join(map(str, percents)), seat: "P"}, floated=False)
