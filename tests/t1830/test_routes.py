"""What a route is, and what the best ones earn."""

import pytest

import gym18xx
from positions import Company
from positions.t1830 import operating_round

MAIN_LINE = "H10:57/1 H14:9/1 H16:57/1 H18:59/1"
FORK = "I17:24/1 H18:59/0"
BALTIMORE = "I17:9/1 J14:57/0"


def running(*companies, phase="3", **setting):
    return operating_round(*companies, phase=phase, at="run", **setting)


@pytest.mark.parametrize(("train", "revenue"), [("2", 50), ("3", 80), ("4", 90), ("D", 90)])
def test_a_train_counts_every_stop_on_its_line_towns_too(train, revenue):
    assert running(Company("B&O", trains=train), tiles=BALTIMORE).revenue == revenue


def test_a_company_without_a_route_is_not_asked_to_run():
    game = running(Company("B&O", trains="2", cash=500))
    assert (game.step, game.revenue) == ("train", 0)


@pytest.mark.parametrize(("phase", "revenue"), [("2", 80), ("4", 80), ("5", 90)])
def test_off_board_areas_rise_with_the_first_5_train(phase, revenue):
    assert running(Company("B&O", trains="3"), tiles=BALTIMORE, phase=phase).revenue == revenue


def test_trains_share_stops_but_not_track():
    assert running(Company("B&O", trains="2 2 2"), tiles=BALTIMORE).revenue == 50 + 40


def test_a_route_may_call_at_both_cities_of_one_hex():
    tiles = "H18:66/1 H16:15/1 G17:3/5"
    run = running(Company("B&O", trains="4", tokens="H16"), tiles=tiles).best_routes()
    assert {("H18", 0), ("H18", 1)} <= set(run.routes[0].stops)


@pytest.mark.parametrize(
    ("route", "fault"),
    [
        ("2: I19 I17 I15, I15 J14", "more than the train"),
        ("2: J14 K13", "token"),
        ("3: I15 J14, J14 I15", "each stop once"),
        ("3: I15 J14 K13", "no track"),
    ],
)
def test_a_stated_route_is_checked(route, fault):
    with pytest.raises(gym18xx.IllegalMoveError, match=fault):
        running(Company("B&O", trains="2 3"), tiles=BALTIMORE).price_routes(route)


def test_a_poor_or_empty_run_is_accepted():
    game = running(Company("B&O", trains="2 3"), tiles=BALTIMORE)
    assert game.price_routes("3: I15 I17 I19") == 40
    assert game.price_routes() == 0


def test_pitfall_10_two_branches_of_a_switch_cannot_both_be_run():
    game = running(Company("B&O", trains="2 2"), tiles=FORK)
    assert game.revenue == 70
    with pytest.raises(gym18xx.IllegalMoveError, match="same hex edge"):
        game.price_routes("2: I15 I17 H18", "2: I15 I17 I19")


def test_pitfall_10_a_route_does_not_reverse_at_a_switch():
    game = running(Company("B&O", trains="2", tokens="I15 H18"), tiles=FORK)
    with pytest.raises(gym18xx.IllegalMoveError, match="no track"):
        game.price_routes("2: H18 I17 I19")


def test_pitfall_11_a_route_may_end_at_a_blocked_city_but_not_pass_it():
    prr = Company("PRR", trains="3")
    assert running(prr, tiles=MAIN_LINE).revenue == 70
    blocked = running(prr, Company("B&O", tokens="I15 H16"), tiles=MAIN_LINE)
    assert blocked.revenue == 50
    with pytest.raises(gym18xx.IllegalMoveError, match="passes through H16"):
        blocked.price_routes("3: H12 H14 H16, H16 H18")


def test_pitfall_11_anyone_may_bypass_altoona():
    game = running(Company("B&O", trains="2 2", tokens="I15 H16"), Company("PRR"), tiles=MAIN_LINE)
    assert game.price_routes("2: H16 H14 H12 H10") == 40
    assert game.revenue == 60 + 40


@pytest.mark.parametrize(("trains", "revenue"), [("3", 60), ("3 3", 120)])
def test_pitfall_12_the_two_hexes_of_canadian_west_are_one_place(trains, revenue):
    assert running(Company("CPR", trains=trains, tokens="B10"), tiles="B10:15/2").revenue == revenue


@pytest.mark.parametrize("trains", ["2 2 3", "3 4"])
def test_pitfall_13_the_best_run_is_not_the_greedy_one(trains):
    assert running(Company("B&O", trains=trains), tiles=BALTIMORE).revenue == 120
