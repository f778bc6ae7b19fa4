"""How a position is stated, and how it is set up for a title with hexes and a stock market.

What a test leaves out is quiet: the second turn, the first phase, no open private, an empty map.
"""

from gym18xx.envs.engine.position import (
    BANK,
    CLOSED,
    DEPOT,
    DISCARDS,
    UNSOLD,
    account,
    train_holder,
)
from gym18xx.envs.engine.shares import move_marker
from gym18xx.envs.engine.steps.tokens import place_token
from gym18xx.envs.engine.steps.track import lay_tile
from positions.scenario import Scenario

A, B, C, D, E = range(5)


class Company:
    """One company of a position. Further keywords are its title's own, such as 1830's `bonds`."""

    def __init__(
        self,
        name,
        shares=None,  # percent by seat or POOL. The first holder presides. By default A has 60%.
        cash=0,
        trains="",  # such as "2 2 3"
        *,
        par=None,  # by default the highest
        price=None,  # or a cell's (row, column). By default the par.
        tokens=None,  # all of them, such as "H12 E11.1". By default the home token.
        started=True,  # if not, its shares came with a private
        floated=None,  # by default, if enough is sold
        **own,
    ):
        self.name, self.shares, self.cash, self.trains = name, shares, cash, trains
        self.par, self.price, self.tokens = par, price, tokens
        self.started, self.floated, self.own = started, floated, own

    def but(self, **changes):
        stated = {key: value for key, value in vars(self).items() if key != "own"}
        return Company(**stated | self.own | changes)


def cash_by_seat(cash, players, usual):
    """`cash` is one amount for all, or amounts by seat."""
    given = dict.fromkeys(range(players), cash) if isinstance(cash, int) else cash or {}
    return [given.get(seat, usual) for seat in range(players)]


class Builder:
    """It serves a title with the standard rules as it is. Another overrides what is its own."""

    players, cash, variants = 3, 500, ()

    def __init__(self, title):
        self.title = title

    def new_game(self, players=None, variants=(), seed=0):
        """Return a game at its real beginning."""
        return Scenario(self.title, players or self.players, variants, seed)

    def stock_round(self, *companies, **setting):
        game = self.set_up(companies, **setting)
        pos = game.pos
        pos.round = pos.rules.stock
        pos.round.begin(pos)
        pos.rules.advance(pos)
        return game

    def operating_round(self, *companies, at=None, rounds=None, **setting):
        """Return the start of a set of `rounds` operating rounds, when the privates have paid.

        With `at`, all cash is as stated, and the first company is at that step, or the next asked.
        """
        game = self.set_up(companies, **setting)
        pos, stated = game.pos, list(game.pos.cash)
        pos.operating_rounds = rounds or pos.phase.operating_rounds
        pos.round = pos.rules.operating
        pos.round.begin(pos)
        if at is not None:
            for owner, amount in enumerate(stated):
                pos.cash[owner] = amount
            pos.bank_broken = False
            pos.stage = [step.name for step in pos.round.steps].index(at)
        pos.rules.advance(pos)
        return game

    def set_up(
        self,
        companies,
        players=None,
        variants=None,
        seed=0,
        turn=2,
        priority=A,
        cash=None,  # one amount for all, or amounts by seat
        bank=None,
        privates=None,  # their owners: seats, companies or BANK
        tiles="",  # such as "I17:9/1", for tile 9 at rotation 1
        phase=None,
        next_train=None,  # the bank's, or "none". By default the one that starts the phase.
        discards="",
    ):
        game = self.new_game(players, self.variants if variants is None else variants, seed)
        pos = game.pos
        title, board = pos.title, pos.board
        pos.turn, pos.priority = turn, priority
        game.set_cash(*cash_by_seat(cash, game.players, self.cash))
        for private in range(title.private_count):
            pos.private_owner[private] = CLOSED
        for name, owner in (privates or {}).items():
            holder = account(title.company_names.index(owner)) if isinstance(owner, str) else owner
            pos.private_owner[title.private_names.index(name)] = holder
        for entry in tiles.split():
            hex_, tile, rotation = entry.replace(":", "/").split("/")
            layout = board.layouts[board.tile_named[tile] * 6 + int(rotation)]
            lay_tile(pos, board.hex_named[hex_], layout)
        self._set_phase(pos, self.phase_number(title, phase) if phase else 0, next_train)
        _hand_out_trains(pos, DISCARDS, discards)
        for company in companies:
            self.add_company(pos, title.company_names.index(company.name), company, **company.own)
        if bank is not None:
            pos.cash[BANK] = bank
        return game

    def phase_number(self, title, name):
        return title.phase_names.index(name)

    def _set_phase(self, pos, number, next_train):
        pos.phase_number, pos.phase = number, pos.title.phases[number]
        if next_train is None:
            sold_out = [train.phase for train in pos.title.trains].index(number)
        else:
            sold_out = [*pos.title.train_names, "none"].index(next_train)
        for train in range(sold_out):
            pos.add_trains(DEPOT, train, -pos.trains(DEPOT, train))

    def add_company(self, pos, number, company):
        self.hand_out_shares(pos, number, company.shares)
        if not company.started:
            pos.president[number] = -1
            return
        self.start(pos, number, company)
        if company.price is not None:
            market = pos.title.market
            cells = list(zip(market.row, market.column, strict=True))
            places = cells if isinstance(company.price, tuple) else list(market.price)
            move_marker(pos, number, places.index(company.price))
        pos.pay(BANK, account(number), company.cash)
        _hand_out_trains(pos, train_holder(number), company.trains)
        for city in (company.tokens or "").split():
            hex_, _, index = city.partition(".")
            stop = pos.board.first_stop[pos.board.hex_named[hex_]] + int(index or 0)
            place_token(pos, number, stop)
        if self.would_float(pos, number) if company.floated is None else company.floated:
            pos.floated |= 1 << number
            if company.tokens is None:
                self.place_home_token(pos, number)

    def hand_out_shares(self, pos, number, shares):
        shares = shares or {A: 60}
        for holder, percent in shares.items():
            pos.move_shares(number, UNSOLD, holder, percent)
        first, percent = next(iter(shares.items()))
        if first < pos.players and percent >= pos.rules.president_percent(pos, number):
            pos.president[number] = first

    def start(self, pos, number, company):
        """Give a company its par and its marker."""
        market = pos.title.market
        cells = {market.price[cell]: cell for cell in market.par_cells}
        pos.par[number] = company.par or max(cells)
        move_marker(pos, number, cells[pos.par[number]])

    def would_float(self, pos, number):
        return 100 - pos.held(UNSOLD, number) >= pos.title.float_percent

    def place_home_token(self, pos, number):
        first_city = pos.board.first_stop[pos.title.companies[number].home]
        place_token(pos, number, max(pos.home_stop[number], first_city))


def _hand_out_trains(pos, holder, trains):
    """They come out of the bank's stock, as far as it has them."""
    for train in map(pos.title.train_names.index, trains.split()):
        pos.add_trains(DEPOT, train, -min(pos.trains(DEPOT, train), 1))
        pos.add_trains(holder, train, 1)
