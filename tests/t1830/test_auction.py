"""The opening auction."""

import pytest

from positions import A, B, C, D
from positions.t1830 import new_game

AT_FACE_VALUE = [
    "buy SV for $20",
    "buy CS for $40",
    "buy DH for $70",
    "buy MH for $110",
    "buy CA for $160",
    "buy BO for $220",
]


@pytest.mark.parametrize(("players", "cash"), [(2, 1200), (3, 800), (4, 600), (5, 480), (6, 400)])
def test_the_players_share_2400_of_the_banks_12000(players, cash):
    game = new_game(players)
    assert game.scores() == [cash] * players
    assert (game["bank"], game.to_act) == (9600, A)


def test_the_first_private_sells_only_at_its_price():
    assert new_game().prices("buy SV") == (20, 20)


def test_a_bid_is_any_amount_from_five_above_the_price_or_the_highest_bid():
    game = new_game()
    assert game.prices("bid on DH") == (75, 800)
    game.play("bid $77 on DH")
    assert game.prices("bid on DH") == (82, 800)


def test_example_1_standing_bids_commit_cash_except_for_their_own_private():
    game = new_game(4).play(
        "bid $165 on CA", "pass", "pass", "pass", "bid $225 on BO", "pass", "pass", "pass"
    )
    assert game.prices("bid on MH") == (115, 210)
    assert game.prices("bid on CA") == (170, 375)
    assert game.cash(A) == 600


@pytest.mark.parametrize(("committed", "can_buy"), [(780, True), (781, False)])
def test_committed_cash_cannot_buy_the_first_private(committed, can_buy):
    game = new_game().play(f"bid ${committed} on BO", "pass", "pass")
    assert game.allows("buy SV for $20") == can_buy
    assert game.allows("pass")


def test_a_new_bid_replaces_the_players_earlier_one():
    game = new_game().play("bid $45 on CS", "pass", "pass", "bid $60 on CS", "buy SV for $20")
    assert game[A] == {"cash": 740, "shares": {}, "privates": ["CS"]}


def test_lone_bids_win_in_a_chain_and_play_resumes_left_of_the_buyer():
    game = new_game(4).play("bid $45 on CS", "bid $75 on DH", "buy SV for $20")
    assert [game[seat]["privates"] for seat in (A, B, C)] == [["CS"], ["DH"], ["SV"]]
    assert game.to_act == D


def test_in_a_contest_the_lowest_bidder_acts_and_a_pass_is_final():
    game = new_game(4).play(
        "pass", "bid $45 on CS", "bid $50 on CS", "pass", "bid $55 on CS", "buy SV for $20"
    )
    assert game.to_act == B
    assert "contest" in game.refusal("bid $75 on DH")
    assert game.prices("bid on CS") == (60, 580)
    assert game.play("bid $60 on CS").to_act == C
    assert game.play("pass").to_act == A
    assert game.play("bid $65 on CS").to_act == B
    game.play("pass")
    assert game[A]["privates"] == ["CS"]
    assert game.cash(A, B, C) == [535, 580, 600]
    assert game.to_act == C


def test_dropping_out_of_a_contest_frees_the_cash():
    game = new_game().play("bid $700 on CS", "bid $705 on CS", "buy SV for $20", "pass")
    assert game.to_act == A
    assert game.prices("bid on BO") == (225, 800)


def test_a_bid_restarts_the_count_of_passes():
    game = new_game().play("pass", "pass", "bid $45 on CS", "pass", "pass")
    assert game.allows("buy SV for $20")
    assert game.play("pass").prices("buy SV") == (15, 15)


def test_pitfall_1_sv_falls_by_five_a_lap_until_the_next_player_must_take_it():
    game = new_game()
    for price in (15, 10, 5):
        assert game.play("pass", "pass", "pass").prices("buy SV") == (price, price)
    game.play("pass", "pass", "pass")
    assert game[A] == {"cash": 800, "shares": {}, "privates": ["SV"]}
    assert game.to_act == B
    assert game.scores()[A] == 820


def test_pitfall_1_once_sv_is_sold_a_lap_of_passes_pays_the_privates_and_bids_stand():
    game = new_game().play("buy SV for $20", "bid $75 on DH", "pass", "pass", "pass")
    assert game.cash(A, B, C) == [785, 800, 800]
    assert game.prices("buy CS") == (40, 40)
    assert game.play("buy CS for $40")[B]["privates"] == ["DH"]


def test_ca_brings_a_free_prr_share():
    game = new_game().play(*AT_FACE_VALUE[:5])
    assert game[B] == {"cash": 600, "shares": {"PRR": 10}, "privates": ["CA", "CS"]}


@pytest.mark.parametrize("par", [67, 71, 76, 82, 90, 100])
def test_bo_brings_the_presidency_at_any_par_for_nothing(par):
    game = new_game().play(*AT_FACE_VALUE)
    assert (game.to_act, game.kinds()) == (C, {"par"})
    assert not game.allows(f"start PRR at ${par}")
    game.play(f"start B&O at ${par}")
    assert game.cash(C, "B&O") == [510, 0]
    assert (game["B&O"]["price"], game["B&O"]["president"]) == (par, C)


def test_priority_goes_left_of_the_last_player_who_chose_buy():
    game = new_game(4).play("bid $225 on BO", *AT_FACE_VALUE[:5], "start B&O at $100")
    assert game["B&O"]["president"] == A
    assert (game.where, game.to_act) == ("stock round 1, stock", C)


def test_an_auction_that_pays_the_privates_until_the_bank_breaks_ends_the_game():
    # Random bidders fall into this: all their income goes on raising their own bids.
    game = new_game(2).play(*AT_FACE_VALUE[:4])
    while game["bank"] >= 0:
        assert not game.finished
        game.play("pass", "pass")
    assert game.end_reason == "bank"
