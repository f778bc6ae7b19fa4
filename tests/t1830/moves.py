"""The moves of 1830 by name, legal or not. With `builder`, it alone knows the engine's insides."""

from gym18xx.envs.catalog import find_title
from gym18xx.envs.engine import moves as m
from gym18xx.envs.engine.position import POOL, UNSOLD
from gym18xx.envs.titles.t1830 import bonds

TITLE = find_title("1830").folder.load()
CS_LAY, DH_LAY, MH_EXCHANGE = range(m.FIRST_POWER, m.FIRST_POWER + 3)
_company, _private = TITLE.company_names.index, TITLE.private_names.index
_train, _class = TITLE.train_names.index, bonds.CLASS_NAMES.index
_SOURCES = {"pool": POOL, "unsold": UNSOLD}

PASS = m.make(m.PASS)
RUN = m.make(m.RUN)
PAY_OUT = m.make(m.DIVIDEND, m.PAY)
WITHHOLD = m.make(m.DIVIDEND, m.WITHHOLD)
BANKRUPT = m.make(m.BANKRUPT)
ACCEPT = m.make(m.ACCEPT)
REFUSE = m.make(m.REFUSE)
PAY_INTEREST = m.make(bonds.PAY_INTEREST)


def bid(private, price):
    return m.at_price(m.make(m.BID, _private(private)), price)


def start(company, par):
    return m.make(m.PAR, _company(company), [67, 71, 76, 82, 90, 100].index(par))


def buy(company, source="unsold"):
    return m.make(m.BUY_SHARE, _company(company), _SOURCES[source])


def sell(company, percent=10):
    return m.make(m.SELL_SHARES, _company(company), percent)


def buy_private(private, price):
    return m.at_price(m.make(m.BUY_PRIVATE, _private(private)), price)


def exchange_mh(source="unsold"):
    return m.make(MH_EXCHANGE, _company("NYC"), _SOURCES[source])


def lay(hex_, tile, by=None):
    """`tile` is "57/1" for tile 57 at rotation 1. `by` is the private whose power is used."""
    kind = {None: m.LAY_TILE, "CS": CS_LAY, "DH": DH_LAY}[by]
    name, rotation = tile.split("/")
    return m.make(kind, TITLE.board.hex_named[hex_], TITLE.board.tile_named[name], int(rotation))


def stop_number(city):
    """`city` is a hex, or "E11-1" for its second city."""
    hex_, _, index = city.partition("-")
    return TITLE.board.first_stop[TITLE.board.hex_named[hex_]] + int(index or 0)


def token(city):
    return m.make(m.PLACE_TOKEN, stop_number(city))


def buy_train(train, seller="bank", price=None):
    holder = ["bank", "discards", *TITLE.company_names].index(seller)
    price = TITLE.trains[_train(train)].price if price is None else price
    return m.at_price(m.make(m.BUY_TRAIN, _train(train), holder), price)


def trade_in(train, price=800):
    return m.at_price(m.make(m.TRADE_IN, _train("D"), _train(train)), price)


def discard(train):
    return m.make(m.DISCARD, _train(train))


def issue(letter):
    return m.make(bonds.ISSUE, _class(letter))


def redeem(letter):
    return m.make(bonds.REDEEM, _class(letter))


def buy_bond(company, letter):
    return m.make(bonds.BUY_BOND, _class(letter), _company(company))


def sell_bond(company, letter):
    return m.make(bonds.SELL_BOND, _class(letter), _company(company))
