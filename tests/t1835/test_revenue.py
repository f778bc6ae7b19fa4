"""Routes, dividends, the order of operation and the end of the game."""

import pytest

import gym18xx
from gym18xx.envs.engine import moves
from positions import POOL, A, B, C, Company, D
from positions.t1835 import operating_round, stock_round

# München 30, a town, Nürnberg 30.
SOUTH = "O15:202/0 N14:8/3 M15:58/0"


@pytest.mark.parametrize(("train", "revenue"), [("2", 40), ("2+2", 70), ("3", 70)])
def test_towns_count_as_stops_but_a_plus_train_has_room_for_them(train, revenue):
    assert operating_round(Company("BY", trains=train), tiles=SOUTH).revenue == revenue


@pytest.mark.parametrize(("trains", "revenue"), [("2+2", 40), ("3", 60), ("2+2 3", 60)])
def test_a_plus_train_visits_no_more_cities_than_its_number(trains, revenue):
    game = operating_round(
        Company("3", {A: 100}, trains=trains), tiles="F14:5/1 F10:57/1", phase="3"
    )
    assert game.revenue == revenue


def test_a_record_cannot_run_a_plus_train_to_too_many_cities():
    game = operating_round(Company("3", {A: 100}, trains="2+2"), tiles="F14:5/1 F10:57/1")
    assert game.price_routes("2+2: F14 F12") == 40
    with pytest.raises(gym18xx.IllegalMoveError, match="not towns"):
        game.price_routes("2+2: F14 F12, F12 F10")


def test_the_only_route_goes_to_whichever_train_earns_more_on_it():
    tiles = "F14:5/1 F10:6/2 E9:9/2 D8:57/2"
    game = operating_round(Company("3", {A: 100}, trains="4 3+3"), tiles=tiles, phase="3")
    assert [(route.train, route.revenue) for route in game.best_routes().routes] == [("4", 80)]
    tiles = "F14:5/1 F10:57/1 F8:9/1 F6:4/1 F4:4/1"
    game = operating_round(Company("3", {A: 100}, trains="4 3+3"), tiles=tiles, phase="3")
    routes = game.best_routes().routes
    assert [(route.train, route.revenue) for route in routes] == [("3+3", 80)]


def test_pitfall_12_no_route_calls_at_both_cities_of_berlin():
    game = operating_round(Company("2", {A: 100}, trains="2"), tiles="E17:7/3 D18:7/5")
    assert game.revenue == 0


def test_a_route_may_call_at_two_cities_of_green_hamburg():
    game = operating_round(Company("6", {A: 100}, trains="2"), tiles="B10:7/4 B12:3/0")
    assert game.revenue == 50
    game = operating_round(Company("6", {A: 100}, trains="3"), tiles="B10:7/4 B12:3/0")
    assert game.revenue == 90


@pytest.mark.parametrize(("phase", "revenue"), [("3", 80), ("4+4", 80), ("5", 0), ("2", 0)])
def test_pitfall_18_alsace_is_a_stop_only_in_the_green_phases(phase, revenue):
    game = operating_round(Company("BA", trains="3", tokens="L6.0"), tiles="L6:210/0", phase=phase)
    assert game.revenue == revenue


@pytest.mark.parametrize(
    ("tiles", "revenue"),
    [("", 70), ("B12:4/0", 80), ("D10:8/1 D8:5/4", 80)],
    ids=["ending there", "staying on one bank", "crossing"],
)
@pytest.mark.parametrize("tokens", ["C13", "C13 C11"])
def test_brown_hamburg_pays_ten_less_to_a_route_that_crosses_the_elbe(tiles, revenue, tokens):
    major = Company("MS", {A: "P 20 20"}, trains="3", tokens=tokens)
    game = operating_round(major, tiles=f"C11:221/0 {tiles}", phase="5")
    assert game.revenue == revenue


def test_a_records_route_pays_the_toll_too():
    major = Company("MS", {A: "P 20 20"}, trains="3")
    game = operating_round(major, tiles="C11:221/0 D10:8/1 D8:57/1", phase="5")
    assert game.price_routes("3: C13 C11, C11 D10 D8") == 10 + 50 + 20


def test_a_company_must_earn_the_most_that_it_can():
    game = operating_round(Company("BY", trains="3"), tiles=SOUTH).to("BY", "run")
    run = moves.make(moves.RUN, moves.AS_RECORDED)
    assert game.pos.why_not(moves.at_price(run, 70)) is None
    assert "most that it can, 70" in game.pos.why_not(moves.at_price(run, 40))


def test_a_minor_pays_half_to_its_owner_and_keeps_half():
    game = operating_round(Company("6", {B: 100}, trains="2"), tiles="B10:7/4 B12:3/0")
    assert game.play("pass", "run").cash(B, "6") == [525, 25]


def test_pool_shares_pay_the_major_and_unsold_ones_nobody():
    major = Company("BY", {A: "P 10", B: "10", POOL: "10 10"}, trains="3")
    game = operating_round(major, tiles=SOUTH).to("BY", "dividend").play("pay out")
    assert (game.cash(A, B, "BY"), game["BY"]["price"]) == ([521, 507, 14], 100)


def test_withholding_and_earning_nothing_both_move_the_price_left():
    game = operating_round(Company("BY", trains="3"), Company("SX", trains="2"), tiles=SOUTH)
    game.to("BY", "dividend").play("withhold").to_turn(3)
    assert (game.cash(A, "BY"), game["BY"]["price"], game["SX"]["price"]) == ([500, 70], 86, 84)


def prussia_paying(holds, tiles, train):
    game = operating_round(Company("PR", holds, trains=train), phase="5", tiles=tiles)
    return game.to("PR", "dividend").play("pay out")


def test_example_5_each_players_dividend_is_rounded_up():
    holds = {A: "5", B: "10 10 5", C: "10 10 5 5", D: "P 10 10 10"}
    game = prussia_paying(holds, "E19:220/0 E17:9/1 E15:8/4 F14:63/0 F10:14/0", "4")
    assert [cash - 500 for cash in game.cash()] == [8, 38, 45, 60]


def test_the_pools_dividend_is_rounded_down():
    game = prussia_paying({A: "P", POOL: "5"}, "E19:220/0 E17:9/1 E15:8/4 F14:63/0 F10:14/0", "4")
    assert game.cash("PR") == 7


def test_privates_pay_then_minors_operate_by_number_and_majors_by_price():
    majors = [Company("BY", price=(3, 3)), Company("SX", price=100), Company("HE", price=(3, 3))]
    game = operating_round(
        *majors, Company("4", {B: 100}), Company("1", {C: 100}), privates={"HB": D}
    )
    assert ([game.operator, *game.waiting], game.cash(D)) == (["1", "4", "SX", "BY", "HE"], 530)


def test_the_number_of_rounds_is_fixed_when_the_stock_round_ends():
    game = stock_round(Company("BY", cash=180), phase="2+2", next_train="3").to("BY", "train")
    game.play("buy a 3-train")
    assert (game.pos.turn, game.step) == (3, "stock")
    assert game.to("BY").pos.operating_rounds == 2


@pytest.mark.parametrize(("bank", "reason"), [(36, None), (35, "bank"), (34, "bank")])
def test_a_broken_bank_pays_in_full_and_ends_the_game_with_this_round_not_the_set(bank, reason):
    majors = [Company("BY", trains="3"), Company("SX", trains="2")]
    game = operating_round(*majors, tiles=SOUTH, rounds=3, bank=bank).to("SX").play("pass")
    assert (game.end_reason, game.cash(A)) == (reason, 535)


def test_a_bank_that_breaks_in_a_stock_round_leaves_one_operating_round():
    game = operating_round(Company("BY", trains="5"), phase="5", bank=50).to_turn(3)
    game.play("sell a 10% of BY").to("BY").play("pass")
    assert (game.end_reason, game.pos.operating_round) == ("bank", 1)


def test_a_score_is_cash_and_shares_with_unfloated_majors_at_par():
    majors = [Company("BY", cash=300, price=120), Company("SX", {A: "P"}, floated=False)]
    game = stock_round(*majors, Company("1", {A: 100}, 80), privates={"HB": A})
    assert game.scores() == [500 + 5 * 120 + 2 * 88, 500, 500, 500]


def test_equal_scores_share_the_win():
    game = operating_round(
        Company("BY", {A: "P"}, trains="2"), cash={A: 0, B: 900, C: 900, D: 0}, bank=0
    )
    assert "Won by player_1 and player_2." in str(game.play("pass"))
