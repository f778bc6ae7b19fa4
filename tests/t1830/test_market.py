"""The markers on the stock market, and the order of operation."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1830 import SHORT_LINE, operating_round, stock_round


def order(game):
    names = []
    while game.operator is not None:
        if game.step == "track":
            names.append(game.operator)
        game.play("pass")
    return names


@pytest.mark.parametrize(
    ("cell", "move", "after"),
    [
        ((0, 6), "pay out", (0, 7)),
        ((2, 15), "pay out", (1, 15)),
        ((0, 18), "pay out", (0, 18)),
        ((0, 6), "withhold", (0, 5)),
        ((3, 0), "withhold", (4, 0)),
        ((7, 0), "withhold", (7, 0)),
        ((10, 3), "withhold", (10, 3)),
    ],
)
def test_a_dividend_moves_right_else_up_and_withholding_left_else_down(cell, move, after):
    game = operating_round(Company("B&O", price=cell, trains="2"), tiles=SHORT_LINE, at="run")
    assert game.play("run", move).cell("B&O") == after


@pytest.mark.parametrize(
    ("cell", "after"), [((0, 6), (3, 6)), ((6, 7), (7, 7)), ((0, 18), (1, 18))]
)
def test_each_share_sold_drops_a_row_while_there_is_one(cell, after):
    assert stock_round(Company("PRR", price=cell)).play("sell 30% of PRR").cell("PRR") == after


@pytest.mark.parametrize(
    ("shares", "cell", "after"),
    [
        ({A: 60, B: 40}, (3, 6), (2, 6)),
        ({A: 60, B: 40}, (0, 6), (0, 6)),
        ({A: 60, B: 30}, (3, 6), (3, 6)),
        ({A: 60, B: 30, POOL: 10}, (3, 6), (3, 6)),
    ],
)
def test_only_a_company_held_wholly_by_players_rises_after_a_stock_round(shares, cell, after):
    assert stock_round(Company("PRR", shares, price=cell)).until("operating").cell("PRR") == after


def test_companies_operate_by_price_then_column_then_row_then_top_marker():
    cells = {"PRR": (4, 5), "NYC": (6, 6), "CPR": (5, 6), "C&O": (0, 7), "B&O": (5, 6)}
    game = operating_round(*(Company(name, price=cell) for name, cell in cells.items()))
    assert order(game) == ["C&O", "CPR", "B&O", "NYC", "PRR"]


def test_a_marker_that_enters_a_cell_goes_below_those_there():
    game = stock_round(Company("PRR"), Company("NYC", {B: 60}, par=90)).play("sell 10% of PRR")
    assert order(game.until("operating")) == ["NYC", "PRR"]


def test_sold_out_companies_rise_in_operating_order_and_so_keep_it():
    game = stock_round(
        Company("NYC", {A: 60, B: 40}, par=90), Company("PRR", {B: 60, C: 40}, par=90)
    )
    assert order(game.until("operating")) == ["NYC", "PRR"]


def test_pitfall_3_a_marker_that_cannot_move_keeps_its_place():
    game = stock_round(Company("PRR", price=(7, 7)), Company("NYC", {B: 60}, price=(7, 7)))
    assert game.play("sell 10% of PRR")["PRR"]["price"] == 68
    assert order(game.until("operating")) == ["PRR", "NYC"]
