"""The start packet by the rulebook, and the short rounds."""

import pytest

import gym18xx
from gym18xx.envs.engine.position import BANK
from gym18xx.envs.titles.t1835.parts import FIRST_3
from t1835.tabletop import A, B, C, D, Table

WHOLE_PACKET = ["1", "LD", "2", "NF", "BB", "4", "3", "HB", "5", "6", "OBB", "PB", "BY_D"]


def set_cash(table, *amounts):
    for seat, amount in enumerate(amounts):
        table.pos.pay(BANK, seat, amount - table.pos.cash[seat])
    table.pos.listed = False


def test_example_1_the_top_row_is_available_and_with_one_item_left_the_next_leftmost():
    table = Table()
    assert table.available == ["NF", "minor 1"]
    table.buy("1")
    assert table.available == ["NF", "LD"]
    table.buy("LD", "2")
    assert table.available == ["NF"]
    table.buy("NF")
    assert table.available == ["minor 3", "minor 4", "BY_D", "BB"]


def test_a_minor_gets_its_price_and_its_home_and_a_private_brings_its_certificate():
    table = Table()
    table.buy("1", "LD", "2", "NF")
    assert table.cash() == [395, 285, 305, 375]
    assert (table["2"]["cash"], table["2"]["tokens"], table["2"]["president"]) == (170, ["E19"], C)
    assert (table.certificates(B, "SX"), table.certificates(D, "BY")) == ([20], [10])
    assert table["SX"]["president"] == B
    assert "BY" not in table.game.snapshot()["companies"]


def test_no_share_is_traded_while_the_packet_is_unsold():
    table = Table()
    table.buy(*WHOLE_PACKET[:-1])
    assert table.moves() == ["pass", "buy BY_D for M184"]


def test_the_same_stock_round_goes_on_left_of_the_last_buyer():
    table = Table()
    table.buy(*WHOLE_PACKET)
    assert (table.pos.turn, table.step, table.cash("BY")) == (1, "stock", 460)
    assert (table.pos.priority, table.cash(B), table.to_act) == (B, 45, C)


def test_a_lap_of_passes_brings_one_short_round_and_the_sale_resumes_at_the_same_prices():
    table = Table()
    table.buy("1", "LD", "pass", "pass", "pass", "pass")
    assert (table.operator, table.waiting, table.cash(B)) == ("1", [], 305)
    table.to_stock_round(2)
    assert (table.to_act, table.moves("buy")) == (C, ["buy NF for M100", "buy minor 2 for M170"])


def test_a_short_round_is_one_operating_round_whatever_the_phase():
    table = Table()
    table.pos.phase_number, table.pos.phase = FIRST_3, table.pos.title.phases[FIRST_3]
    table.buy("1", "LD")
    assert table.to_stock_round(2).cash(B) == 475 - 190 + 20


def test_a_player_who_can_afford_nothing_passes_unasked():
    table = Table()
    set_cash(table, 475, 99, 100, 475)
    assert table.buy("1", "NF") == [A, C]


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
    table = Table()
    table.buy(*["pass"] * 4, "1")
    table.until(lambda: table.game.finished)
    assert (table.game.end_reason, table.pos.turn) == ("stalled", 4)


def test_income_in_the_second_short_round_keeps_the_game_going():
    table = Table()
    table.buy(*["pass"] * 7)
    table.pos.private_owner[table.pos.title.private_names.index("NF")] = A
    table.buy("pass")
    assert (table.game.finished, table.pos.turn, table.cash(A)) == (False, 3, 480)


def test_the_game_ends_if_nobody_can_ever_buy():
    table = Table()
    set_cash(table, 79, 10, 10, 10)
    table.play("pass")
    assert (table.game.end_reason, table.game.scores()) == ("stalled", [79, 10, 10, 10])


def test_a_special_order_of_turns_ends_with_the_packet():
    table = Table(7, ["snake"])
    seats = table.buy("1", "LD", "NF", "3", "4", "BY_D", "BB", "2", "6", "PB", "HB", "5", "OBB")
    assert (seats[-1], table.to_act, table.pos.turn, table.step) == (B, C, 1, "stock")
