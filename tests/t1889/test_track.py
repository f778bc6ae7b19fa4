"""Home tokens, the semi-restrictive rule and the hexes that cost money."""

import pytest

from positions import B, Company
from positions.exhaustive import assert_upgrades_are_usable, crowded_map, with_trains
from positions.t1889 import TO_NARUTO, operating_round

WEST = f"{TO_NARUTO} I8:9/1"  # from Tokushima, straight across I8 from its edge 4 to its edge 1


def building(tiles, phase="3", *others, **company):
    return operating_round(Company("AR", **company), *others, tiles=tiles, phase=phase)


def test_every_new_companys_home_token_goes_down_as_the_round_begins():
    game = operating_round(
        Company("AR", tokens=""), Company("SR", par=65, tokens=""), Company("KO", {B: 40})
    )
    assert game.operator == "AR"
    assert [game[name]["tokens"] for name in ("AR", "SR", "KO")] == [["K8"], ["I2"], []]


@pytest.mark.parametrize(("sold", "revenue"), [(40, 70), (50, 50)])
def test_a_new_companys_home_token_blocks_one_that_operates_before_it(sold, revenue):
    new = Company("SR", {B: sold}, par=65, tokens="")
    game = operating_round(Company("KO", trains="3"), new, tiles="J3:9/2 I2:5/4")
    assert (game.operator, game.revenue) == ("KO", revenue)


def test_an_upgrade_of_plain_track_must_add_a_path_that_the_company_reaches():
    game = building(WEST)
    assert game.rotations("I8", 24) == game.rotations("I8", 27) == [4]
    assert "must add track" in game.refusal("lay tile 24 on I8 at rotation 1")  # a reversal
    assert "must add track" in game.refusal("lay tile 20 on I8 at rotation 1")  # a crossing


def test_a_first_tile_needs_only_a_connection():
    assert building(TO_NARUTO).rotations("I8", 8) == [2, 4]


def test_a_crossing_is_legal_if_the_company_reaches_its_other_path():
    crossing = "lay tile 19 on I8 at rotation 4"
    assert not building(f"{WEST} H9:7/4").allows(crossing)
    assert building(f"{WEST} H9:7/4 I10:7/2").allows(crossing)


def test_round_a_loop_a_trace_may_not_take_a_path_that_ends_on_an_edge_that_it_has_crossed():
    game = building(f"{WEST} H9:7/4 I10:7/2")  # out by I8's edge 1, and back to its edge 0
    assert "must add track" in game.refusal("lay tile 26 on I8 at rotation 1")  # adds 0 to 1
    assert game.allows("lay tile 24 on I8 at rotation 4")  # adds 0 to 4


@pytest.mark.parametrize(("tokens", "legal"), [("K8", False), ("K8 H7", True)])
def test_a_token_within_the_loop_starts_a_trace_that_has_not_crossed_that_edge(tokens, legal):
    game = building(f"{WEST} H9:7/3 H7:5/5", tokens=tokens)
    assert game.allows("lay tile 27 on I8 at rotation 1") == legal


@pytest.mark.parametrize(("tokens", "legal"), [("K4", True), ("K4 H7", False)])
def test_a_new_path_beyond_a_blocked_city_is_not_reached(tokens, legal):
    game = building(f"{WEST} H9:7/3 H7:5/5", "3", Company("KO", par=65, tokens=tokens))
    assert game.allows("lay tile 19 on I8 at rotation 4") == legal


def test_a_city_is_upgraded_for_its_revenue_even_if_it_is_blocked():
    blocker = Company("KO", par=65, tokens="K4 H7")
    game = building(f"{TO_NARUTO} I8:8/2 H7:5/5", "3", blocker)
    assert game.allows("lay tile 12 on H7 at rotation 5")


def test_a_citys_upgrade_needs_no_new_exit():
    game = building("H7:15/0", "5", tokens="H7")
    assert game.rotations("H7", 448) == [0]


@pytest.mark.parametrize("seed", range(6))
def test_on_a_crowded_map_the_legal_upgrades_are_those_that_a_plain_trace_can_use(seed):
    names = ["AR", "IR", "SR", "KO", "TR", "UR"]
    tiles, tokens = crowded_map(operating_round, names, seed, phase="5", rounds=14)
    answers = set()
    for name in tokens:
        game = with_trains(operating_round, tiles, tokens, name, "5", phase="5")
        answers |= assert_upgrades_are_usable(game)
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("old", "new", "phase"), [("", 438, "2"), ("I4:438/0", 439, "3"), ("I4:439/0", 492, "5")]
)
def test_each_of_kotohiras_three_tiles_costs_80(old, new, phase):
    lay = f"lay tile {new} on I4 at rotation 0"
    assert "cannot pay" in building(old, phase, tokens="I4", cash=79).refusal(lay)
    assert building(old, phase, tokens="I4", cash=80).play(lay).cash("AR") == 0


def test_kotohira_takes_only_its_own_tiles():
    game = building("", tokens="I4", cash=80)
    assert {words.split()[2] for words in game.moves("lay")} == {"438"}


def test_green_kouchi_takes_a_brown_tile_for_80():
    def kouchi(cash, phase):
        return operating_round(Company("TR", cash=cash), phase=phase)

    lay = "lay tile 465 on F9 at rotation 2"
    assert "F9" not in kouchi(80, "4").hexes()
    assert "cannot pay" in kouchi(79, "5").refusal(lay)
    assert kouchi(80, "5").play(lay).cash("TR") == 0


def test_a_mountain_is_paid_for_its_first_tile_only():
    lay = "lay tile 9 on H9 at rotation 1"
    assert not building(WEST, cash=79).allows(lay)
    assert building(WEST, cash=80).play(lay).cash("AR") == 0
    assert building(f"{WEST} H9:9/1").allows("lay tile 24 on H9 at rotation 4")
