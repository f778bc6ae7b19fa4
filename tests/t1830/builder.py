"""Builds positions of 1830 directly. With `moves`, it alone knows the engine's insides.

What a test leaves out is quiet: three players with $500 each, no open private, an empty map.
"""

from dataclasses import dataclass, field

import gym18xx
from gym18xx.envs.engine.board import STOP_KINDS
from gym18xx.envs.engine.moves import at_price, price_of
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
from gym18xx.envs.engine.runs import Claim, price_claims
from gym18xx.envs.engine.shares import move_marker
from gym18xx.envs.engine.steps.tokens import place_token
from gym18xx.envs.engine.steps.track import lay_tile
from gym18xx.envs.game import match_of
from gym18xx.envs.titles.t1830.bonds import CLASS_NAMES
from t1830.moves import PASS, TITLE, stop_number

A, B, C, D = range(4)
YELLOW, ORANGE, BROWN = (0, 0), (3, 0), (7, 2)  # market cells at $60, $39 and $30
SHORT_LINE = {"I17": "9/1"}  # gives B&O one route, to Atlantic City for $40

_number = TITLE.company_names.index
_CELLS = list(zip(TITLE.market.row, TITLE.market.column, strict=True))


@dataclass
class Company:
    """The first holder in `shares` presides. It has floated if 60% is out, and then is at home."""

    name: str
    shares: dict = field(default_factory=lambda: {A: 60})  # by seat, or "pool"
    par: int = 100
    cell: tuple | None = None  # row and column, if not the par's
    cash: int = 0
    trains: str = ""  # "223" is two 2-trains and a 3-train
    tokens: list | None = None
    bonds: str = ""  # the outstanding classes
    bondholders: dict = field(default_factory=dict)  # by seat: a letter for each certificate


class Table:
    """A game, with short ways to ask about it."""

    def __init__(self, game):
        self.game = game
        self._pos = match_of(game).state

    def _move(self, code):
        return gym18xx.Move(self._pos.rules, code)

    def play(self, *moves):
        for move in moves:
            self.game.play(self._move(move))
        return self

    def pass_until(self, where):
        """Pass until the round and step, such as "stock round 3, stock", have these words."""
        while where not in self.where:
            self.play(PASS)
        return self

    def lists(self, move):
        listed = self._pos.legal().find(move)
        if listed < 0:
            return False
        lowest, highest = self._move(listed).price_range or (0, 0)
        return lowest <= price_of(move) <= highest

    def refusal(self, move):
        """Return the rule that the move breaks, or "". The list of legal moves must agree."""
        try:
            self.game.clone().play(self._move(move))
        except gym18xx.IllegalMoveError as error:
            rule = error.rule
        else:
            rule = ""
        assert self.lists(move) == (not rule), rule
        return rule

    def allows(self, move):
        return not self.refusal(move)

    def prices(self, move):
        """Return a move's lowest and highest price, having tried both sides of each."""
        lowest, highest = self._move(self._pos.legal().find(move)).price_range
        tried = (lowest - 1, lowest, highest, highest + 1)
        assert [self.allows(at_price(move, price)) for price in tried] == [False, True, True, False]
        return lowest, highest

    def kinds(self):
        return {move.kind for move in self.game.legal_moves()}

    def price_routes(self, *routes):
        """Price routes as a record states them: a train, then hexes from each stop to the next."""
        claims = [
            Claim(
                TITLE.train_names.index(train),
                [[TITLE.board.hex_named[hex_] for hex_ in leg.split()] for leg in legs],
                None,
            )
            for train, *legs in routes
        ]
        return price_claims(self._pos, self._pos.operator, claims)

    @property
    def to_act(self):
        return self.game.to_act

    @property
    def where(self):
        return self._pos.whereabouts()

    @property
    def step(self):
        return self._pos.step.name

    @property
    def operator(self):
        return TITLE.company_names[self._pos.operator] if self._pos.operator >= 0 else None

    @property
    def revenue(self):
        return self.game.best_routes().revenue

    def __getitem__(self, key):
        """Return the snapshot's entry for a seat, a started company, or a key such as "bank"."""
        snapshot = self.game.snapshot()
        if isinstance(key, int):
            return snapshot["players"][key]
        return snapshot[key] if key in snapshot else snapshot["companies"][key]

    def cash(self, *owners):
        amounts = tuple(self[owner]["cash"] for owner in owners)
        return amounts if len(owners) > 1 else amounts[0]

    def cell(self, company):
        return _CELLS[self._pos.cell[_number(company)]]

    def cities(self, company):
        """Return where the company's tokens are, as (hex, number within the hex)."""
        board = TITLE.board
        return {
            (board.hexes[hex_].name, stop - board.first_stop[hex_])
            for stop, hex_ in enumerate(board.stop_hex)
            if self._pos.tokens[stop] >> _number(company) & 1
        }

    def plain_map(self):
        """Return each hex's stops and plain track, by row and column, for `exhaustive`."""
        board, pos, hexes = TITLE.board, self._pos, {}
        for number, hex_ in enumerate(board.hexes):
            tile, turn = board.tiles[pos.layout(number).tile], pos.layout(number).rotation
            stops = [
                {
                    "place": hex_.group or (hex_.name, index),
                    "kind": STOP_KINDS[stop.kind],
                    "revenue": stop.revenue[pos.phase.colour],
                    "slots": stop.slots,
                    "exits": [(edge + turn) % 6 for edge in range(6) if stop.exits >> edge & 1],
                    "tokens": [
                        name
                        for company, name in enumerate(TITLE.company_names)
                        if pos.tokens[board.first_stop[number] + index] >> company & 1
                    ],
                }
                for index, stop in enumerate(tile.stops)
            ]
            track = [{(one + turn) % 6, (other + turn) % 6} for one, other in tile.track]
            hexes[hex_.row, hex_.column] = stops, track
        return hexes


def auction(players=3, variants=()):
    return Table(gym18xx.Game("1830", players, variants))


def stock_round(*companies, priority=A, privates=None, **setting):
    game, pos = _position(companies, **setting)
    _own(pos, privates)
    pos.priority = priority
    pos.round = pos.rules.stock
    pos.round.begin(pos)
    pos.rules.advance(pos)
    return Table(game)


def operating_round(*companies, at="track", rounds=None, privates=None, **setting):
    """The first company in operating order is at the step `at`, or the next one that asks."""
    game, pos = _position(companies, **setting)
    pos.operating_rounds = rounds or pos.phase.operating_rounds
    pos.round = pos.rules.operating
    pos.round.begin(pos)
    _own(pos, privates)  # after the round's opening payments, so that cash is as given
    pos.stage = [step.name for step in pos.round.steps].index(at)
    pos.rules.advance(pos)
    return Table(game)


def _position(
    companies,
    players=3,
    variants=(),
    turn=2,
    phase="2",
    next_train=None,
    discards="",
    cash=None,
    bank=None,
    tiles=None,
):
    game = gym18xx.Game("1830", players, variants)
    pos = match_of(game).state
    pos.turn = turn
    for private in range(TITLE.private_count):
        pos.private_owner[private] = CLOSED
    for seat in range(players):
        pos.pay(BANK, seat, (cash or {}).get(seat, 500) - pos.cash[seat])
    for hex_, tile in (tiles or {}).items():
        name, rotation = tile.split("/")
        layout = TITLE.board.layouts[TITLE.board.tile_named[name] * 6 + int(rotation)]
        lay_tile(pos, TITLE.board.hex_named[hex_], layout)
    for company in companies:
        _set_up(pos, company)
    _hand_out_trains(pos, DISCARDS, discards)
    pos.phase_number = TITLE.phase_names.index(phase)
    pos.phase = TITLE.phases[pos.phase_number]
    for train in range(TITLE.train_names.index(next_train or phase)):
        pos.add_trains(DEPOT, train, -pos.trains(DEPOT, train))
    if bank is not None:
        pos.cash[BANK] = bank
    return game, pos


def _set_up(pos, company):
    number = _number(company.name)
    for holder, percent in company.shares.items():
        pos.move_shares(number, UNSOLD, POOL if holder == "pool" else holder, percent)
    if company.par is None:  # not started: its shares came with a private
        return
    pos.president[number] = next(iter(company.shares))
    pos.par[number] = company.par
    par_cell = next(c for c in TITLE.market.par_cells if TITLE.market.price[c] == company.par)
    move_marker(pos, number, _CELLS.index(company.cell) if company.cell else par_cell)
    if sum(company.shares.values()) < 60:
        return
    pos.floated |= 1 << number
    home = TITLE.board.hexes[TITLE.companies[number].home].name
    for city in [home] if company.tokens is None else company.tokens:
        place_token(pos, number, stop_number(city))
    _hand_out_trains(pos, train_holder(number), company.trains)
    pos.operator = number
    for letter in company.bonds:
        pos.rules.bonds.issue(pos, CLASS_NAMES.index(letter))
    pos.operator = -1
    for seat, letters in company.bondholders.items():
        for letter in letters:
            pos.rules.bonds.hand_over(pos, seat, number, CLASS_NAMES.index(letter), 1)
    pos.pay(BANK, account(number), company.cash - pos.treasury(number))


def _hand_out_trains(pos, holder, trains):
    for name in trains:
        pos.add_trains(DEPOT, TITLE.train_names.index(name), -1)
        pos.add_trains(holder, TITLE.train_names.index(name), 1)


def _own(pos, privates):
    for private, owner in (privates or {}).items():
        holder = owner if isinstance(owner, int) else account(_number(owner))
        pos.private_owner[TITLE.private_names.index(private)] = holder
