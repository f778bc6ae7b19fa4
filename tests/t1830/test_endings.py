"""How a game ends, and what each player is worth."""

import pytest

from t1830.builder import SHORT_LINE, A, B, C, Company, operating_round, stock_round
from t1830.moves import PASS, RUN, WITHHOLD, buy_train, sell


def withholding_40(bank, **setting):
    table = operating_round(
        Company("B&O", trains="2"), tiles=SHORT_LINE, at="run", bank=bank, **setting
    )
    return table.play(RUN, WITHHOLD)


def test_the_bank_breaks_below_zero_and_not_at_zero():
    assert not withholding_40(bank=40).game.finished
    broken = withholding_40(bank=39)
    assert (broken.game.end_reason, broken["bank"], broken.cash("B&O")) == ("bank", -1, 40)


def test_a_broken_bank_ends_the_game_after_the_set_even_if_it_recovers():
    table = withholding_40(bank=39, rounds=2).play(PASS, RUN, WITHHOLD)
    assert not table.game.finished
    table.play(buy_train("2"))
    assert (table["bank"], table.game.end_reason) == (39, "bank")


def test_a_bank_broken_in_a_stock_round_ends_the_game_after_the_next_set():
    table = stock_round(Company("PRR"), phase="3", bank=99).play(sell("PRR"))
    assert table.pass_until("operating round 2.2").play(PASS).game.end_reason == "bank"


@pytest.mark.parametrize(("turn", "reason"), [(99, None), (100, "turn_limit")])
def test_the_game_ends_after_the_hundredth_stock_round(turn, reason):
    assert stock_round(Company("PRR"), turn=turn).play(PASS, PASS, PASS).game.end_reason == reason


def test_a_score_is_cash_shares_at_market_price_and_privates_at_face_value():
    table = stock_round(
        Company("NYC", {A: 40, B: 20}, par=67, cell=(0, 7), cash=900, trains="2"),
        Company("PRR", {C: 10}, par=None),
        Company("CPR", {B: 20}, par=76),
        privates={"CA": C, "MH": "NYC"},
    )
    assert table.game.scores() == [500 + 4 * 112, 500 + 2 * 112 + 2 * 76, 500 + 160]


def test_no_move_follows_the_end():
    assert "over" in withholding_40(bank=0).refusal(PASS)
