"""Off-board areas, PLE's home, and the route search against a plain exhaustive one."""

import pytest

import gym18xx
from positions import Company
from positions.exhaustive import assert_best, map_of, played_runs, with_trains
from positions.t18chesapeake import TO_NORFOLK, new_game, operating_round

# From A3 through a town, Green Spring and the other town to B2.
ROUND_PITTSBURGH = "B4:55/2 C5:15/0 B6:7/3"


@pytest.mark.parametrize(
    ("phase", "column"), [("2", 0), ("3", 1), ("4", 1), ("5", 2), ("6", 2), ("D", 3)]
)
def test_off_board_areas_and_ples_home_pay_by_the_phases_column(phase, column):
    norfolk = operating_round(Company("C&O", trains="5"), tiles=TO_NORFOLK, phase=phase)
    home = operating_round(Company("PLE", trains="5"), tiles="B4:55/2", phase=phase)
    assert norfolk.revenue == 20 + [30, 40, 50, 60][column]
    assert home.revenue == 10 + [40, 50, 60, 80][column]


def test_a_diesel_has_no_column_of_its_own():
    assert operating_round(Company("C&O", trains="D"), tiles=TO_NORFOLK, phase="D").revenue == 80


def test_ples_home_and_b2_are_one_place():
    game = operating_round(Company("PLE", trains="5"), tiles=ROUND_PITTSBURGH, phase="5")
    assert game.revenue == 60 + 10 + 30 + 10
    with pytest.raises(gym18xx.IllegalMoveError):
        game.price_routes("5: A3 B4, B4 C5, C5 B6 B4, B4 B2")


def test_two_trains_may_each_end_in_pittsburgh():
    company = Company("PLE", trains="5 5", tokens="A3 C5")
    assert operating_round(company, tiles=ROUND_PITTSBURGH, phase="5").revenue == 2 * 100


def test_another_company_runs_to_ples_home_but_finds_its_slot_reserved():
    company = Company("PRR", cash=100, trains="3", tokens="C5")
    game = operating_round(company, tiles="B4:55/2 C5:57/2", phase="3", at="token")
    assert (game.step, game.revenue) == ("run", 20 + 10 + 50)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_is_exact_in_played_games_and_with_diesels_among_other_trains(seed):
    runs = 0
    for game in played_runs(new_game(2 + seed, seed=seed), seed):
        runs += assert_best(game) > 0
    assert runs >= 20
    tiles, tokens = map_of(game)
    for name in list(tokens)[::2]:
        for trains in ("5 D", "D D", "2 3 D"):
            assert_best(with_trains(operating_round, tiles, tokens, name, trains, phase="D"))
