"""What diesels earn, and the route search against a plain exhaustive one."""

import pytest

from positions import Company
from positions.exhaustive import assert_best, map_of, played_runs, with_trains
from positions.t1889 import TO_NARUTO, new_game, operating_round


@pytest.mark.parametrize(
    ("train", "phase", "area"),
    [
        ("2", "2", 20),
        ("4", "4", 20),
        ("4", "5", 40),
        ("6", "6", 40),
        ("6", "D", 40),
        ("D", "D", 80),
    ],
)
def test_only_a_diesel_reads_an_off_board_area_in_the_diesel_column(train, phase, area):
    game = operating_round(Company("AR", trains=train), tiles=TO_NARUTO, phase=phase, at="run")
    assert game.revenue == game.price_routes(f"{train}: K8 L7") == 20 + area
    assert game.play("run", "withhold").cash("AR") == 20 + area


@pytest.mark.parametrize(
    ("name", "tiles", "by_6", "by_diesel"),
    [("IR", "E2:5/4", 80, 120), ("SR", "I2:5/4", 60, 100)],
    ids=["Imabari", "Sakaide"],
)
def test_each_off_board_area_has_its_own_diesel_value(name, tiles, by_6, by_diesel):
    games = [operating_round(Company(name, trains=train), tiles=tiles, phase="D") for train in "6D"]
    assert [game.revenue for game in games] == [by_6, by_diesel]


def test_a_diesel_earns_the_higher_value_at_both_ends():
    tiles = "K8:5/3 K6:8/0 J5:3/4 K4:440/0 J3:8/3"  # Naruto, Tokushima, a town, Takamatsu, Sakaide
    game = operating_round(Company("AR", trains="D"), tiles=tiles, phase="D")
    assert game.revenue == 80 + 20 + 10 + 40 + 80


def test_the_diesel_takes_the_off_board_route_even_if_it_is_the_shorter():
    tiles = f"{TO_NARUTO} I8:8/2 H7:57/2 G6:8/3 G4:57/0"
    game = operating_round(Company("AR", trains="5 D"), tiles=tiles, phase="D")
    assert {route.train: route.revenue for route in game.best_routes().routes} == {
        "D": 100,
        "5": 60,
    }
    assert game.price_routes("5: K8 L7", "D: K8 J7 I8 H7, H7 G6 G4") == 60 + 60


@pytest.mark.parametrize("seed", range(4))
def test_the_search_is_exact_in_played_games_and_with_diesels_among_other_trains(seed):
    for game in played_runs(new_game(3 + seed % 3, seed=seed), seed):
        assert_best(game)
    tiles, tokens = map_of(game)
    gains = 0
    for name in tokens:
        for trains in ("D", "5 D", "6 D", "D D", "2 3 D"):
            game = with_trains(operating_round, tiles, tokens, name, trains, phase="D")
            assert_best(game)
            ends = [route.stops[end][0] for route in game.best_routes().routes for end in (0, -1)]
            gains += bool({"F1", "J1", "L7"} & set(ends))
    assert gains >= 5
