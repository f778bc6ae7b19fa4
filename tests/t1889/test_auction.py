"""The set-up and the opening auction."""

import pytest

import gym18xx
from positions import A, B, C
from positions.t1889 import new_game

PRIVATES = {"TR": 20, "MF": 30, "ER": 40, "SMR": 50, "DR": 60, "SIR": 80, "UTF": 150}
AT_FACE_VALUE = [f"buy {private} for ¥{price}" for private, price in PRIVATES.items()]


@pytest.mark.parametrize(("players", "cash"), [(2, 420), (3, 420), (4, 420), (5, 390), (6, 390)])
def test_the_players_get_420_or_390_of_the_banks_7000(players, cash):
    game = new_game(players)
    assert (game.cash(), game["bank"], game.to_act) == ([cash] * players, 7000 - cash * players, A)


@pytest.mark.parametrize(("players", "count"), [(2, 5), (3, 6), (4, 7), (6, 7)])
def test_sir_needs_three_players_and_utf_four(players, count):
    game = new_game(players)
    assert (game.allows("bid ¥85 on SIR"), game.allows("bid ¥155 on UTF")) == (count > 5, count > 6)
    assert game.play(*AT_FACE_VALUE[: count - 1]).step == "bidding"
    assert game.play(AT_FACE_VALUE[count - 1]).where == "stock round 1, stock"


def test_a_private_that_is_left_out_is_not_called_sold():
    assert (
        new_game(3).refusal("bid ¥155 on UTF") == "that private is not in a game of so few players"
    )


def test_no_private_comes_with_a_share_and_priority_is_left_of_the_last_buyer():
    game = new_game(4).play(*AT_FACE_VALUE)
    assert ([game[seat]["shares"] for seat in range(4)], game["companies"]) == ([{}] * 4, {})
    assert (game.cash(), game.to_act) == ([340, 310, 230, 370], 3)


def test_a_bid_is_any_amount_from_five_above_the_price_or_the_highest_bid():
    game = new_game()
    assert (game.prices("buy TR"), game.prices("bid on ER")) == ((20, 20), (45, 420))
    assert game.play("bid ¥47 on ER").prices("bid on ER") == (52, 420)


def test_a_beaten_bid_still_commits_its_cash():
    game = new_game().play("bid ¥300 on DR", "bid ¥305 on DR", "pass")
    assert game.prices("bid on ER") == (45, 120)


def test_in_a_contest_the_lowest_bidder_acts_and_the_last_one_pays():
    game = new_game().play("bid ¥35 on MF", "bid ¥40 on MF", "buy TR")
    assert (game.to_act, game.prices("bid on MF")) == (A, (45, 420))
    game.play("bid ¥46 on MF", "pass")
    assert (game[A]["privates"], game.cash(A, B, C)) == (["MF"], [374, 420, 400])


def test_tr_falls_by_five_a_lap_until_the_next_player_must_take_it():
    game = new_game()
    for price in (15, 10, 5):
        assert game.play("pass", "pass", "pass").prices("buy TR") == (price, price)
    game.play("pass", "pass", "pass")
    assert (game[A]["privates"], game.cash(A), game.scores()[A]) == (["TR"], 420, 440)


def test_once_tr_is_sold_a_lap_of_passes_pays_the_privates_and_lowers_no_price():
    game = new_game().play("buy TR", "pass", "pass")
    assert game.cash(A) == 400
    assert (game.play("pass").cash(A), game.prices("buy MF")) == (405, (30, 30))


def test_neither_mf_nor_dr_is_used_in_the_auction():
    game = new_game(3).play(*AT_FACE_VALUE[:5], "pass", "pass")
    assert (game.to_act, game[B]["privates"]) == (B, ["DR", "MF"])
    assert not game.allows("use MF to lay tile 437 on B11 at rotation 2")
    assert not game.allows("exchange DR for 10% of IR from the initial offering")


def test_the_beginner_game_is_refused_by_name():
    record = new_game().to_record() | {"settings": {"optional_rules": ["beginner_game"]}}
    with pytest.raises(gym18xx.RecordError, match="beginner_game"):
        gym18xx.load_record(record)
