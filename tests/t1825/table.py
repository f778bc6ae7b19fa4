"""Builds positions of 1825 directly, and names their moves.

What a test leaves out is quiet: Wales, three players with £1,000 each, no private, every band
open and an empty map.
"""

import random
from dataclasses import dataclass, field

import gym18xx
from gym18xx.envs.engine import moves as m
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
from gym18xx.envs.engine.runs import Claim
from gym18xx.envs.engine.steps.tokens import place_token
from gym18xx.envs.engine.steps.track import lay_tile
from gym18xx.envs.game import match_of
from gym18xx.envs.titles.t1825 import parts
from gym18xx.envs.titles.t1825.parts import TITLE
from gym18xx.envs.titles.t1825.runs import price_claims

A, B, C = range(3)
BOARD, PRICES = TITLE.board, list(TITLE.market.price)
_company, _train = TITLE.company_names.index, TITLE.train_names.index

PASS, RUN = m.make(m.PASS), m.make(m.RUN)
PAY, WITHHOLD = m.make(m.DIVIDEND, m.PAY), m.make(m.DIVIDEND, m.WITHHOLD)
ACCEPT, REFUSE = m.make(m.ACCEPT), m.make(m.REFUSE)


def start(company, par):
    pars = [PRICES[cell] for cell in TITLE.market.par_cells]
    return m.make(m.PAR, _company(company), pars.index(par))


def buy(company, source="unsold"):
    half = parts.HALF if source == "half" else 0
    return m.make(m.BUY_SHARE, _company(company), UNSOLD if source == "unsold" else POOL, half)


def sell(company, percent):
    return m.make(m.SELL_SHARES, _company(company), percent)


def buy_private(name):
    number = TITLE.private_names.index(name)
    return m.at_price(m.make(m.BUY_PRIVATE, number), TITLE.privates[number].price)


def sell_private(name):
    return m.make(parts.SELL_PRIVATE, TITLE.private_names.index(name))


def lay(hex_, layout):
    """A layout is a tile and its rotation, such as "8/2"."""
    tile, rotation = layout.split("/")
    return m.make(m.LAY_TILE, BOARD.hex_named[hex_], BOARD.tile_named[tile], int(rotation))


def _stop(name):
    """A hex's first city is "V20", and another "V20.4"."""
    hex_, _, index = name.partition(".")
    return BOARD.first_stop[BOARD.hex_named[hex_]] + int(index or 0)


def token(city):
    return m.make(m.PLACE_TOKEN, _stop(city))


def buy_train(train, seller="bank", price=None):
    holder = ["bank", "discards", *TITLE.company_names].index(seller)
    face = TITLE.trains[_train(train)].price
    return m.at_price(m.make(m.BUY_TRAIN, _train(train), holder), face if price is None else price)


def discard(train):
    return m.make(m.DISCARD, _train(train))


def lease(train):
    return m.make(parts.LEASE, _train(train))


@dataclass
class Co:
    """The first holder directs, if that is a player with enough. A minor has its own train."""

    name: str
    shares: dict = field(default_factory=lambda: {A: 60})  # by seat, or "pool"
    par: int | None = None
    price: int | None = None
    cash: int = 0
    trains: str = ""  # such as "2 2 3"
    tokens: str = ""  # in place of the home token
    formed: bool = True


class Table:
    def __init__(self, game):
        self.game = game
        self.pos = match_of(game).state

    def play(self, *moves):
        for move in moves:
            self.game.play(gym18xx.Move(self.pos.rules, move))
        return self

    def until(self, words):
        """Pass, run and pay out until the round and the step, or the operator, have these words."""
        while words not in f"{self.pos.whereabouts()} {self.operator}":
            self.play(next(move for move in (PASS, RUN, PAY) if self.pos.legal().has(move)))
        return self

    def refusal(self, move):
        """Return the rule that a move breaks, or "". The legal moves must agree."""
        before, rule = self.game.snapshot(), ""
        trial = self.game.clone()
        try:
            Table(trial).play(move)
        except gym18xx.IllegalMoveError as error:
            rule = error.rule
            assert trial.snapshot() == before
        listed, price = self.pos.legal().find(move), m.price_of(move)
        in_range = m.price_of(listed) <= price <= m.top_price_of(listed)
        assert (listed >= 0 and in_range and price % self.pos.rules.price_step(move) == 0) != bool(
            rule
        )
        return rule

    def allows(self, move):
        return not self.refusal(move)

    def kinds(self):
        return {move.kind for move in self.game.legal_moves()}

    def rotations(self, hex_, tile):
        return [turn for turn in range(6) if self.allows(lay(hex_, f"{tile}/{turn}"))]

    def price_routes(self, *routes):
        """Price routes as a record has them: "2: V14 V16" lists the hexes from stop to stop."""
        claims = []
        for route in routes:
            train, legs = route.split(":")
            hexes = [[BOARD.hex_named[name] for name in leg.split()] for leg in legs.split(",")]
            claims.append(Claim(_train(train), hexes, None))
        return price_claims(self.pos, claims)

    @property
    def step(self):
        return self.pos.step.name

    @property
    def operator(self):
        return "" if self.pos.operator < 0 else TITLE.company_names[self.pos.operator]

    @property
    def revenue(self):
        return self.game.best_routes().revenue

    def __getitem__(self, key):
        """Look up a seat, a started company or one of the snapshot's own keys."""
        shown = self.game.snapshot()
        return {**dict(enumerate(shown["players"])), **shown["companies"], **shown}[key]


def _found(pos, company):
    number = _company(company.name)
    details = TITLE.companies[number]
    pos.par[number] = company.par or details.par or 112
    pos.cell[number] = PRICES.index(company.price or pos.par[number])
    for holder, percent in company.shares.items():
        pos.move_shares(number, UNSOLD, POOL if holder == "pool" else holder, percent)
    first, percent = next(iter(company.shares.items()))
    if first != "pool" and percent >= details.president_percent:
        pos.president[number] = first
    pos.pay(BANK, account(number), company.cash)
    for name in company.trains.split():
        pos.add_trains(train_holder(number), _train(name), 1)
    for city in company.tokens.split():
        place_token(pos, number, _stop(city))
    if company.formed:
        pos.floated |= 1 << number
        pos.arrivals += 1
        pos.formation[number] = pos.arrivals
        if details.is_minor:
            pos.add_trains(train_holder(number), parts.OWN_TRAIN[number], 1)


def _set_up(
    companies,
    variants=("wales",),
    site=False,
    cash=(1000, 1000, 1000),
    phase=1,
    on_sale=None,
    discards="",
    tiles="",
    privates=None,
    band=5,
    turn=2,
):
    variants = [*variants, "site_rules"] if site else variants
    table = Table(gym18xx.Game("1825", len(cash), variants))
    pos = table.pos
    pos.dealt, pos.band, pos.turn = parts.PRIVATES, band, turn
    for number, name in enumerate(TITLE.private_names):
        pos.private_owner[number] = (privates or {}).get(name, CLOSED)
    for seat, amount in enumerate(cash):
        pos.pay(BANK, seat, amount - pos.cash[seat])
    pos.phase, pos.phase_number = pos.title.phases[phase - 1], phase - 1
    for train in range(_train(on_sale or "235"[phase - 1])):
        pos.add_trains(DEPOT, train, -pos.trains(DEPOT, train))
    for name in discards.split():
        pos.add_trains(DISCARDS, _train(name), 1)
    for entry in tiles.split():
        move = lay(*entry.split(":"))
        layout = pos.board.layouts[m.detail_of(move) * 6 + m.rotation_of(move)]
        lay_tile(pos, m.subject_of(move), layout)
    for company in companies:
        _found(pos, company)
    return table


def _begin(table, round_):
    pos = table.pos
    pos.round = round_
    round_.begin(pos)
    pos.rules.advance(pos)
    return table


def stock_round(*companies, **options):
    table = _set_up(companies, **options)
    return _begin(table, table.pos.rules.stock)


def operating_round(*companies, **options):
    """`tiles` are such as "T14:8/2 U17:9/2"."""
    table = _set_up(companies, **options)
    table.pos.operating_rounds = table.pos.phase.operating_rounds
    return _begin(table, table.pos.rules.operating)


def played(players, variants, seed, moves=20_000):
    """Return a random game, deals included. Drawing the kind first brings up the rare ones."""
    game, dice = gym18xx.Game("1825", players, variants), random.Random(seed)
    while not game.finished and game.moves_played < moves:
        legal = game.legal_moves()
        kind = dice.choice(sorted({move.kind for move in legal}))
        move = dice.choice([move for move in legal if move.kind == kind])
        if move.kind == "buy_train":
            move = move.at(dice.randrange(move.price, move.price_range[1] + 1, 10))
        game.play(move)
    return game
