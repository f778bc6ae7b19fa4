"""The engine's best routes against a plain exhaustive search."""

import random

import pytest

import gym18xx
from playing import random_moves
from t1830.builder import Company, Table, operating_round
from t1830.exhaustive import best_revenue
from t1830.moves import PASS


def assert_best(table):
    trains = table[table.operator]["trains"]
    run = table.game.best_routes()
    assert run.revenue == best_revenue(table.plain_map(), table.operator, trains)
    stated = [(route.train, *map(" ".join, route.connections)) for route in run.routes]
    assert table.price_routes(*stated) == run.revenue
    return run.revenue


@pytest.mark.parametrize("seed", range(12))
def test_every_run_of_a_random_game_is_the_best_and_is_paid(seed):
    table, runs = Table(gym18xx.Game("1830", 2 + seed % 5, ["bonds"])), 0
    for move in random_moves(table.game, seed):
        if move.kind == "run_routes":
            revenue, runs = assert_best(table), runs + 1
            withheld = table.game.clone()
            withheld.play(move)
            for dividend in withheld.legal_moves():
                if str(dividend) == "withhold":
                    withheld.play(dividend)
                    assert_withheld(table, Table(withheld), revenue)
    assert runs or table.game.end_reason == "bankrupt"


def assert_withheld(before, after, revenue):
    company = before.operator
    if after.operator == company and not before[company]["bonds"]:
        assert after.cash(company) - before.cash(company) == revenue


def dense_map(seed):
    """Let three rich companies build at random, for far more turns than a game's."""
    dice = random.Random(seed)
    names = dice.sample(["PRR", "NYC", "B&O", "C&O", "NYNH", "B&M"], 3)
    companies = [Company(name, cash=3000, trains="5") for name in names]
    table = operating_round(*companies, phase="5", rounds=1000, bank=10**6)
    while "round 2.30" not in table.where:
        moves = [
            move for move in table.game.legal_moves() if move.kind not in ("pass", "buy_train")
        ]
        if moves:
            table.game.play(dice.choice(moves))
        else:
            table.play(PASS)
    tiles = {hex_: f"{tile}/{rotation}" for hex_, (tile, rotation) in table["tiles"].items()}
    return tiles, {name: [f"{hex_}-{n}" for hex_, n in table.cities(name)] for name in names}


@pytest.mark.parametrize("seed", range(4, 10))
def test_the_search_is_exact_on_a_crowded_map(seed):
    tiles, tokens = dense_map(seed)
    for name in tokens:
        rivals = [Company(other, par=67, tokens=tokens[other]) for other in tokens if other != name]
        for trains in ("2233", "344", "56", "DD"):
            company = Company(name, tokens=tokens[name], trains=trains)
            assert_best(operating_round(company, *rivals, tiles=tiles, phase="5"))
