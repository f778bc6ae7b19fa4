"""The start packet by the rulebook, and the short rounds."""

import pytest

import gym18xx
from gym18xx.envs.titles.t1835.parts import FIRST_3
from positions import A, B, C, D
from positions.t1835 import buy_items, items_on_sale, new_game

WHOLE_PACKET = ["1", "LD", "2", "NF", "BB", "4", "3", "HB", "5", "6", "OBB", "PB", "BY_D"]


def test_example_1_the_top_row_is_available_and_with_one_item_left_the_next_leftmost():
    game = new_game()
    assert items_on_sale(game) == ["NF", "minor 1"]
    buy_items(game, "1")
    assert items_on_sale(game) == ["NF", "LD"]
    buy_items(game, "LD", "2")
    assert items_on_sale(game) == ["NF"]
    buy_items(game, "NF")
    assert items_on_sale(game) == ["minor 3", "minor 4", "BY_D", "BB"]


def test_a_minor_gets_its_price_and_its_home_and_a_private_brings_its_certificate():
    game = new_game()
    buy_items(game, "1", "LD", "2", "NF")
    assert game.cash() == [395, 285, 305, 375]
    assert (game["2"]["cash"], game["2"]["tokens"], game["2"]["president"]) == (170, ["E19"], C)
    assert (game[B]["certificates"]["SX"], game[D]["certificates"]["BY"]) == ([20], [10])
    assert game["SX"]["president"] == B
    assert "BY" not in game.snapshot()["companies"]


def test_no_share_is_traded_while_the_packet_is_unsold():
    game = new_game()
    buy_items(game, *WHOLE_PACKET[:-1])
    assert game.moves() == ["pass", "buy BY_D for M184"]


def test_the_same_stock_round_goes_on_left_of_the_last_buyer():
    game = new_game()
    buy_items(game, *WHOLE_PACKET)
    assert (game.pos.turn, game.step, game.cash("BY")) == (1, "stock", 460)
    assert (game.pos.priority, game.cash(B), game.to_act) == (B, 45, C)


def test_a_lap_of_passes_brings_one_short_round_and_the_sale_resumes_at_the_same_prices():
    game = new_game()
    buy_items(game, "1", "LD", "pass", "pass", "pass", "pass")
    assert (game.operator, game.waiting, game.cash(B)) == ("1", [], 305)
    game.to_turn(2)
    assert (game.to_act, game.moves("buy")) == (C, ["buy NF for M100", "buy minor 2 for M170"])


def test_a_short_round_is_one_operating_round_whatever_the_phase():
    game = new_game()
    game.pos.phase_number, game.pos.phase = FIRST_3, game.pos.title.phases[FIRST_3]
    buy_items(game, "1", "LD")
    assert game.to_turn(2).cash(B) == 475 - 190 + 20


def test_a_player_who_can_afford_nothing_passes_unasked():
    game = new_game()
    game.set_cash(475, 99, 100, 475)
    assert buy_items(game, "1", "NF") == [A, C]


WITH_A_PASS = ["vander_pluym", "westerman", "maslen", "snake", "clemens", "forced_pass", "thompson"]


@pytest.mark.parametrize("players", [3, 4, 7])
@pytest.mark.parametrize("variant", [None, *WITH_A_PASS, "equal_footing", "stroup"])
def test_a_player_may_always_pass_and_two_idle_rounds_end_the_game(variant, players):
    game = gym18xx.Game("1835", players, variant and [variant])
    cash = game.scores()
    for _ in range(2 * players):
        game.play(next(move for move in game.legal_moves() if move.kind == "pass"))
    assert (game.end_reason, game.scores()) == ("stalled", cash)
    assert gym18xx.load_record(game.to_record()).end_reason == "stalled"


def test_a_sale_starts_the_count_of_idle_rounds_again():
    game = new_game()
    buy_items(game, *["pass"] * 4, "1")
    game.until(lambda: game.finished)
    assert (game.end_reason, game.pos.turn) == ("stalled", 4)


def test_income_in_the_second_short_round_keeps_the_game_going():
    game = new_game()
    buy_items(game, *["pass"] * 7)
    game.pos.private_owner[game.pos.title.private_names.index("NF")] = A
    buy_items(game, "pass")
    assert (game.finished, game.pos.turn, game.cash(A)) == (False, 3, 480)


def test_the_game_ends_if_nobody_can_ever_buy():
    game = new_game()
    game.set_cash(79, 10, 10, 10)
    game.play("pass")
    assert (game.end_reason, game.scores()) == ("stalled", [79, 10, 10, 10])


def test_a_special_order_of_turns_ends_with_the_packet():
    game = new_game(7, ["snake"])
    seats = buy_items(
        game, "1", "LD", "NF", "3", "4", "BY_D", "BB", "2", "6", "PB", "HB", "5", "OBB"
    )
    assert (seats[-1], game.to_act, game.pos.turn, game.step) == (B, C, 1, "stock")
