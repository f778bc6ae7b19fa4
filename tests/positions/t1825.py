"""Positions of 1825: by default Wales, three players with £1,000 each, and every band open."""

from gym18xx.envs.engine.position import train_holder
from gym18xx.envs.titles.t1825.parts import OWN_TRAIN, PRIVATES, TITLE
from positions.builder import Builder

BOARD, PRICES = TITLE.board, list(TITLE.market.price)


class Builder1825(Builder):
    cash, variants = 1000, ("wales",)

    def set_up(self, companies, variants=variants, site=False, band=5, **setting):
        variants = [*variants, "site_rules"] if site else variants
        game = super().set_up(companies, variants=variants, **setting)
        game.pos.dealt, game.pos.band = PRIVATES, band
        return game

    def add_company(self, pos, number, company):
        """A minor that has formed has its own train."""
        super().add_company(pos, number, company)
        if pos.has_floated(number):
            pos.arrivals += 1
            pos.formation[number] = pos.arrivals
            if TITLE.companies[number].is_minor:
                pos.add_trains(train_holder(number), OWN_TRAIN[number], 1)

    def start(self, pos, number, company):
        pos.par[number] = company.par or TITLE.companies[number].par or 112
        pos.cell[number] = PRICES.index(pos.par[number])

    def would_float(self, pos, number):
        return True

    def place_home_token(self, pos, number):
        """The rules place it when an operating round begins."""


_builder = Builder1825("1825")
new_game = _builder.new_game
stock_round = _builder.stock_round
operating_round = _builder.operating_round
