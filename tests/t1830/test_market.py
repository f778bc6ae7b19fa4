"""The markers on the stock market, and the order of operation."""

import pytest

from t1830.builder import SHORT_LINE, A, B, C, Company, operating_round, stock_round
from t1830.moves import PASS, PAY_OUT, RUN, WITHHOLD, sell


def order(table):
    names = []
    while table.operator is not None:
        if table.step == "track":
            names.append(table.operator)
        table.play(PASS)
    return names


@pytest.mark.parametrize(
    ("cell", "move", "after"),
    [
        ((0, 6), PAY_OUT, (0, 7)),
        ((2, 15), PAY_OUT, (1, 15)),
        ((0, 18), PAY_OUT, (0, 18)),
        ((0, 6), WITHHOLD, (0, 5)),
        ((3, 0), WITHHOLD, (4, 0)),
        ((7, 0), WITHHOLD, (7, 0)),
        ((10, 3), WITHHOLD, (10, 3)),
    ],
)
def test_a_dividend_moves_right_else_up_and_withholding_left_else_down(cell, move, after):
    table = operating_round(Company("B&O", cell=cell, trains="2"), tiles=SHORT_LINE, at="run")
    assert table.play(RUN, move).cell("B&O") == after


@pytest.mark.parametrize(
    ("cell", "after"), [((0, 6), (3, 6)), ((6, 7), (7, 7)), ((0, 18), (1, 18))]
)
def test_each_share_sold_drops_a_row_while_there_is_one(cell, after):
    assert stock_round(Company("PRR", cell=cell)).play(sell("PRR", 30)).cell("PRR") == after


@pytest.mark.parametrize(
    ("shares", "cell", "after"),
    [
        ({A: 60, B: 40}, (3, 6), (2, 6)),
        ({A: 60, B: 40}, (0, 6), (0, 6)),
        ({A: 60, B: 30}, (3, 6), (3, 6)),
        ({A: 60, B: 30, "pool": 10}, (3, 6), (3, 6)),
    ],
)
def test_only_a_company_held_wholly_by_players_rises_after_a_stock_round(shares, cell, after):
    assert (
        stock_round(Company("PRR", shares, cell=cell)).pass_until("operating").cell("PRR") == after
    )


def test_companies_operate_by_price_then_column_then_row_then_top_marker():
    cells = {"PRR": (4, 5), "NYC": (6, 6), "CPR": (5, 6), "C&O": (0, 7), "B&O": (5, 6)}
    table = operating_round(*(Company(name, cell=cell) for name, cell in cells.items()))
    assert order(table) == ["C&O", "CPR", "B&O", "NYC", "PRR"]


def test_a_marker_that_enters_a_cell_goes_below_those_there():
    table = stock_round(Company("PRR"), Company("NYC", {B: 60}, par=90)).play(sell("PRR"))
    assert order(table.pass_until("operating")) == ["NYC", "PRR"]


def test_sold_out_companies_rise_in_operating_order_and_so_keep_it():
    table = stock_round(
        Company("NYC", {A: 60, B: 40}, par=90), Company("PRR", {B: 60, C: 40}, par=90)
    )
    assert order(table.pass_until("operating")) == ["NYC", "PRR"]


def test_pitfall_3_a_marker_that_cannot_move_keeps_its_place():
    table = stock_round(Company("PRR", cell=(7, 7)), Company("NYC", {B: 60}, cell=(7, 7)))
    assert table.play(sell("PRR"))["PRR"]["price"] == 68
    assert order(table.pass_until("operating")) == ["PRR", "NYC"]
