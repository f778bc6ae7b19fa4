"""Dividends, and the course of the operating rounds."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1830 import SHORT_LINE, operating_round, stock_round


def after_running():
    company = Company("B&O", {A: 40, B: 10, POOL: 20}, trains="2")
    return operating_round(company, tiles=SHORT_LINE, at="run", bank=1000).play("run")


def test_a_dividend_pays_players_and_pays_the_company_for_pool_shares_only():
    game = after_running().play("pay out")
    assert game.cash(A, B, C, "B&O") == [516, 504, 500, 8]
    assert game["bank"] == 1000 - 28


def test_withholding_gives_the_treasury_everything():
    assert after_running().play("withhold").cash(A, B, "B&O") == [500, 500, 40]


def test_running_and_the_dividend_cannot_be_passed():
    game = operating_round(Company("B&O", trains="2"), tiles=SHORT_LINE, at="run")
    assert game.kinds() == {"run_routes"}
    assert game.play("run").kinds() == {"dividend"}


def test_a_company_that_earns_nothing_moves_left_unasked():
    game = operating_round(Company("B&O")).play("pass")
    assert (game["B&O"]["price"], game.operator) == (90, None)


def test_privates_pay_players_and_companies_as_each_operating_round_begins():
    game = stock_round(Company("PRR"), phase="3", privates={"CA": B, "SV": "PRR"})
    assert game.until("round 2.1").cash(B, "PRR") == [525, 5]
    assert game.until("round 2.2").cash(B, "PRR") == [550, 10]


@pytest.mark.parametrize(
    ("phase", "rounds"), [("2", 1), ("3", 2), ("4", 2), ("5", 3), ("6", 3), ("D", 3)]
)
def test_the_phase_sets_the_number_of_operating_rounds(phase, rounds):
    game = stock_round(Company("PRR"), phase=phase).until("stock round 3")
    assert game.cell("PRR") == (0, 6 - rounds)


def test_a_new_phase_does_not_lengthen_the_current_set():
    game = operating_round(Company("PRR", cash=180), next_train="3", at="train").play(
        "buy a 3-train from the bank for $180"
    )
    assert (game["phase"], game.where) == ("3", "stock round 3, stock")


def test_the_order_is_fixed_when_the_round_begins_and_each_company_operates_once():
    game = operating_round(
        Company("B&O", trains="2"), Company("PRR", par=90), tiles=SHORT_LINE, at="run", rounds=2
    )
    assert game.play("run", "pay out").operator == "PRR"
    assert (game.play("pass").operator, game.where) == ("B&O", "operating round 2.2, track")
