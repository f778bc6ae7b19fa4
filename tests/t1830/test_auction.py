"""The opening auction."""

import pytest

from t1830.builder import A, B, C, D, auction
from t1830.moves import PASS, bid, start

AT_FACE_VALUE = [
    bid("SV", 20),
    bid("CS", 40),
    bid("DH", 70),
    bid("MH", 110),
    bid("CA", 160),
    bid("BO", 220),
]


@pytest.mark.parametrize(("players", "cash"), [(2, 1200), (3, 800), (4, 600), (5, 480), (6, 400)])
def test_the_players_share_2400_of_the_banks_12000(players, cash):
    table = auction(players)
    assert table.game.scores() == [cash] * players
    assert (table["bank"], table.to_act) == (9600, A)


def test_the_first_private_sells_only_at_its_price():
    assert auction().prices(bid("SV", 20)) == (20, 20)


def test_a_bid_is_any_amount_from_five_above_the_price_or_the_highest_bid():
    table = auction()
    assert table.prices(bid("DH", 0)) == (75, 800)
    table.play(bid("DH", 77))
    assert table.prices(bid("DH", 0)) == (82, 800)


def test_example_1_standing_bids_commit_cash_except_for_their_own_private():
    table = auction(4).play(bid("CA", 165), PASS, PASS, PASS, bid("BO", 225), PASS, PASS, PASS)
    assert table.prices(bid("MH", 0)) == (115, 210)
    assert table.prices(bid("CA", 0)) == (170, 375)
    assert table.cash(A) == 600


@pytest.mark.parametrize(("committed", "can_buy"), [(780, True), (781, False)])
def test_committed_cash_cannot_buy_the_first_private(committed, can_buy):
    table = auction().play(bid("BO", committed), PASS, PASS)
    assert table.allows(bid("SV", 20)) == can_buy
    assert table.allows(PASS)


def test_a_new_bid_replaces_the_players_earlier_one():
    table = auction().play(bid("CS", 45), PASS, PASS, bid("CS", 60), bid("SV", 20))
    assert table[A] == {"cash": 740, "shares": {}, "privates": ["CS"]}


def test_lone_bids_win_in_a_chain_and_play_resumes_left_of_the_buyer():
    table = auction(4).play(bid("CS", 45), bid("DH", 75), bid("SV", 20))
    assert [table[seat]["privates"] for seat in (A, B, C)] == [["CS"], ["DH"], ["SV"]]
    assert table.to_act == D


def test_in_a_contest_the_lowest_bidder_acts_and_a_pass_is_final():
    table = auction(4).play(PASS, bid("CS", 45), bid("CS", 50), PASS, bid("CS", 55), bid("SV", 20))
    assert table.to_act == B
    assert "contest" in table.refusal(bid("DH", 75))
    assert table.prices(bid("CS", 0)) == (60, 580)
    assert table.play(bid("CS", 60)).to_act == C
    assert table.play(PASS).to_act == A
    assert table.play(bid("CS", 65)).to_act == B
    table.play(PASS)
    assert table[A]["privates"] == ["CS"]
    assert table.cash(A, B, C) == (535, 580, 600)
    assert table.to_act == C


def test_dropping_out_of_a_contest_frees_the_cash():
    table = auction().play(bid("CS", 700), bid("CS", 705), bid("SV", 20), PASS)
    assert table.to_act == A
    assert table.prices(bid("BO", 0)) == (225, 800)


def test_a_bid_restarts_the_count_of_passes():
    table = auction().play(PASS, PASS, bid("CS", 45), PASS, PASS)
    assert table.allows(bid("SV", 20))
    assert table.play(PASS).prices(bid("SV", 0)) == (15, 15)


def test_pitfall_1_sv_falls_by_five_a_lap_until_the_next_player_must_take_it():
    table = auction()
    for price in (15, 10, 5):
        assert table.play(PASS, PASS, PASS).prices(bid("SV", 0)) == (price, price)
    table.play(PASS, PASS, PASS)
    assert table[A] == {"cash": 800, "shares": {}, "privates": ["SV"]}
    assert table.to_act == B
    assert table.game.scores()[A] == 820


def test_pitfall_1_once_sv_is_sold_a_lap_of_passes_pays_the_privates_and_bids_stand():
    table = auction().play(bid("SV", 20), bid("DH", 75), PASS, PASS, PASS)
    assert table.cash(A, B, C) == (785, 800, 800)
    assert table.prices(bid("CS", 0)) == (40, 40)
    assert table.play(bid("CS", 40))[B]["privates"] == ["DH"]


def test_ca_brings_a_free_prr_share():
    table = auction().play(*AT_FACE_VALUE[:5])
    assert table[B] == {"cash": 600, "shares": {"PRR": 10}, "privates": ["CA", "CS"]}


@pytest.mark.parametrize("par", [67, 71, 76, 82, 90, 100])
def test_bo_brings_the_presidency_at_any_par_for_nothing(par):
    table = auction().play(*AT_FACE_VALUE)
    assert (table.to_act, table.kinds()) == (C, {"par"})
    assert not table.allows(start("PRR", par))
    table.play(start("B&O", par))
    assert table.cash(C, "B&O") == (510, 0)
    assert (table["B&O"]["price"], table["B&O"]["president"]) == (par, C)


def test_priority_goes_left_of_the_last_player_who_chose_buy():
    table = auction(4).play(bid("BO", 225), *AT_FACE_VALUE[:5], start("B&O", 100))
    assert table["B&O"]["president"] == A
    assert (table.where, table.to_act) == ("stock round 1, stock", C)


def test_an_auction_that_pays_the_privates_until_the_bank_breaks_ends_the_game():
    # Random bidders fall into this: all their income goes on raising their own bids.
    table = auction(2).play(*AT_FACE_VALUE[:4])
    while table["bank"] >= 0:
        assert not table.game.finished
        table.play(PASS, PASS)
    assert table.game.end_reason == "bank"
