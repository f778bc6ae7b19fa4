"""Positions of 1835: by default four players with M500 each, and a set of one operating round.

A major's `shares` are its certificates, such as "P 10 10", where P is the president's. A phase
goes by the name of the train that started it, of which the bank has sold at least one.
"""

from gym18xx.envs.engine.position import DEPOT, POOL, UNSOLD
from gym18xx.envs.engine.steps.tokens import place_home_token
from gym18xx.envs.titles.t1835.flotation import place_marker
from gym18xx.envs.titles.t1835.parts import FIRST_4, ITEMS, ODD, PR, PRESIDENCY, TEN, TITLE
from gym18xx.envs.titles.t1835.prussia import exchanger_of
from positions.builder import A, Builder, Company, D

SIZES = {"P": PRESIDENCY, "10": TEN, "20": ODD, "5": ODD}


class Builder1835(Builder):
    players = 4

    def operating_round(self, *companies, rounds=1, **setting):
        return super().operating_round(*companies, rounds=rounds, **setting)

    def set_up(self, companies, **setting):
        game = super().set_up(companies, **setting)
        pos = game.pos
        for item in range(ITEMS):
            pos.unsold[item] = 0
        pos.items_left, pos.lot = 0, -1
        train = pos.phase_number
        if train and pos.trains(DEPOT, train) == TITLE.trains[train].count:
            pos.add_trains(DEPOT, train, -1)
        if pos.has_floated(PR) or pos.phase_number >= FIRST_4:  # what is not stated is exchanged
            left = [item for n, item in enumerate(pos.parts.items) if exchanger_of(pos, n) >= 0]
            pos.reserved = sum(item.exchanged for item in left)
        return game

    def phase_number(self, title, name):
        return title.train_names.index(name)

    def add_company(self, pos, number, company, operated=True):
        super().add_company(pos, number, company)
        pos.operated |= (operated and pos.has_floated(number)) << number

    def hand_out_shares(self, pos, number, shares):
        if TITLE.companies[number].is_minor:
            (pos.president[number],) = shares
            return
        for holder, names in ({A: "P 10 10 10"} if shares is None else shares).items():
            for name in names.split():
                pos.hand_over(number, SIZES[name], UNSOLD, holder)
                if name == "P":
                    pos.president[number] = holder

    def start(self, pos, number, company):
        if company.floated is not False or ("stroup" in pos.rules.variants and number != PR):
            place_marker(pos, number)

    def would_float(self, pos, number):
        return True

    def place_home_token(self, pos, number):
        if TITLE.company_names[number] != "BA" or pos.is_unbuilt(pos.board.hex_named["L6"]):
            place_home_token(pos, number)


_builder = Builder1835("1835")
new_game = _builder.new_game
stock_round = _builder.stock_round
operating_round = _builder.operating_round


def sold_out(name, seat=D):
    """Return a major with nothing unsold, which has no marker and so never operates."""
    percents = list(TITLE.companies[TITLE.company_names.index(name)].certificates)[1:]
    return Company(name, {POOL: " ".join(map(str, percents)), seat: "P"}, floated=False)


def buy_items(game, *items):
    """Play turns of the start packet, and return the seats that took them."""
    seats = []
    for item in items:
        seats.append(game.to_act)
        game.play("pass" if item == "pass" else f"buy {'minor ' * item.isdigit()}{item}")
    return seats


def items_on_sale(game):
    return [words.split(" for")[0].removeprefix("buy ") for words in game.moves("buy")]


def majors_on_sale(game):
    return [words.split()[-5] for words in game.moves("buy") if "initial offering" in words]
