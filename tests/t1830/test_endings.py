"""How a game ends, and what each player is worth."""

import pytest

from positions import A, B, C, Company
from positions.t1830 import SHORT_LINE, operating_round, stock_round


def withholding_40(bank, **setting):
    game = operating_round(
        Company("B&O", trains="2"), tiles=SHORT_LINE, at="run", bank=bank, **setting
    )
    return game.play("run", "withhold")


def test_the_bank_breaks_below_zero_and_not_at_zero():
    assert not withholding_40(bank=40).finished
    broken = withholding_40(bank=39)
    assert (broken.end_reason, broken["bank"], broken.cash("B&O")) == ("bank", -1, 40)


def test_a_broken_bank_ends_the_game_after_the_set_even_if_it_recovers():
    game = withholding_40(bank=39, rounds=2).play("pass", "run", "withhold")
    assert not game.finished
    game.play("buy a 2-train from the bank for $80")
    assert (game["bank"], game.end_reason) == (39, "bank")


def test_a_bank_broken_in_a_stock_round_ends_the_game_after_the_next_set():
    game = stock_round(Company("PRR"), phase="3", bank=99).play("sell 10% of PRR")
    assert game.until("operating round 2.2").play("pass").end_reason == "bank"


@pytest.mark.parametrize(("turn", "reason"), [(99, None), (100, "turn_limit")])
def test_the_game_ends_after_the_hundredth_stock_round(turn, reason):
    assert stock_round(Company("PRR"), turn=turn).play("pass", "pass", "pass").end_reason == reason


def test_a_score_is_cash_shares_at_market_price_and_privates_at_face_value():
    game = stock_round(
        Company("NYC", {A: 40, B: 20}, par=67, price=(0, 7), cash=900, trains="2"),
        Company("PRR", {C: 10}, started=False),
        Company("CPR", {B: 20}, par=76),
        privates={"CA": C, "MH": "NYC"},
    )
    assert game.scores() == [500 + 4 * 112, 500 + 2 * 112 + 2 * 76, 500 + 160]


def test_no_move_follows_the_end():
    assert "over" in withholding_40(bank=0).refusal("pass")
