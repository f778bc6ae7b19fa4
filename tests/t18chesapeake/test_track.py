"""The semi-restrictive rule, the supply, gray tiles, X7 and home tokens."""

import pytest

from positions import B, Company
from positions.exhaustive import assert_upgrades_are_usable, crowded_map, with_trains
from positions.t18chesapeake import TO_NORFOLK, operating_round

NORTH = f"{TO_NORFOLK} F12:9/2"  # from Richmond, straight across F12 from its edge 5 to its edge 2
LOOP = f"{NORTH} E11:3/5 E13:7/3"  # and on through a town, back to F12's edge 1


def building(tiles, phase="3", *others, **company):
    return operating_round(Company("C&O", **company), *others, tiles=tiles, phase=phase)


def test_a_home_token_waits_for_its_companys_first_turn():
    game = operating_round(Company("PRR", tokens=""), Company("LV", par=70, tokens=""))
    assert (game["PRR"]["tokens"], game["LV"]["tokens"]) == (["F2"], [])
    assert game.to("LV")["LV"]["tokens"] == ["J2"]


def test_an_upgrade_of_plain_track_must_add_a_path_that_the_company_reaches():
    game = building(NORTH)
    assert game.rotations("F12", 24) == [5]
    assert "must add track" in game.refusal("lay tile 24 on F12 at rotation 2")  # a reversal
    assert "must add track" in game.refusal("lay tile 19 on F12 at rotation 5")  # a crossing


def test_round_a_loop_a_trace_may_not_take_a_path_that_ends_on_an_edge_that_it_has_crossed():
    game = building(LOOP)
    assert "must add track" in game.refusal("lay tile 26 on F12 at rotation 2")  # adds 1 to 2
    assert game.allows("lay tile 19 on F12 at rotation 5")  # adds 1 to 3


def test_a_citys_upgrade_needs_no_new_exit():
    assert building("D8:611/0", "D", tokens="D8").rotations("D8", 915) == [0]


@pytest.mark.parametrize("seed", range(6))
def test_on_a_crowded_map_the_legal_upgrades_are_those_that_a_plain_trace_can_use(seed):
    names = ["PRR", "SRR", "B&O", "C&O", "LV", "C&A"]
    tiles, tokens = crowded_map(operating_round, names, seed, phase="5", rounds=13)
    answers = set()
    for name in tokens:
        game = with_trains(operating_round, tiles, tokens, name, "5", phase="5")
        answers |= assert_upgrades_are_usable(game)
    assert answers == {True, False}


@pytest.mark.parametrize(("tile", "rotation"), [(7, 4), (8, 3), (9, 2)])
def test_tiles_7_8_and_9_never_run_out(tile, rotation):
    plain = "B6 B8 B10 B12 C3 C7 C9 C11 D4 D6 D10 E5 E7 E9 E13 F4 F6 F10 G5 G7 G9 G11 H2 I3 I7 J8"
    tiles = " ".join(f"{hex_}:{tile}/0" for hex_ in plain.split())
    assert building(f"{TO_NORFOLK} {tiles}").allows(
        f"lay tile {tile} on F12 at rotation {rotation}"
    )


@pytest.mark.parametrize(("used", "legal"), [(6, True), (7, False)])
def test_other_tiles_do(used, legal):
    cities = ["C5", "C13", "D2", "D8", "D12", "E3", "F2"][:used]
    game = building(" ".join(f"{hex_}:57/0" for hex_ in cities))
    assert game.allows("lay tile 57 on G13 at rotation 2") == legal


@pytest.mark.parametrize(
    ("hex_", "brown", "gray", "rotation"),
    [("D8", "611", "915", 0), ("F8", "X6", "X8", 0), ("H6", "X7", "X9", 3)],
)
@pytest.mark.parametrize(("phase", "legal"), [("6", False), ("D", True)])
def test_gray_tiles_come_with_the_first_diesel(hex_, brown, gray, rotation, phase, legal):
    game = building(f"{hex_}:{brown}/{rotation}", phase, tokens=hex_)
    assert game.allows(f"lay tile {gray} on {hex_} at rotation {rotation}") == legal


@pytest.mark.parametrize(("hex_", "green", "rotation"), [("H6", "X3/2", 3), ("J4", "X3/0", 4)])
def test_x7_joins_the_two_cities_into_one_with_their_tokens(hex_, green, rotation):
    other = Company("B&O", {B: 60}, par=70, tokens=f"{hex_}.0")
    lay = f"lay tile X7 on {hex_} at rotation {rotation}"
    assert not building(f"{hex_}:{green}", "4", other, tokens=f"{hex_}.1").allows(lay)
    game = building(f"{hex_}:{green}", "5", other, tokens=f"{hex_}.1").play(lay)
    assert game.cities("C&O") == game.cities("B&O") == [f"{hex_}.0"]


def test_a_route_calls_at_both_green_cities_but_once_at_x7():
    def revenue(tile):
        tiles = f"H6:{tile} G7:7/3 G5:7/5"  # a loop from Baltimore's edge 1 to its edge 2
        return building(tiles, "5", trains="5", tokens="H6").revenue

    assert (revenue("X3/2"), revenue("X7/3")) == (40 + 40, 0)


@pytest.mark.parametrize(("tokens", "legal"), [("H4", True), ("H4 H6.1", False)])
def test_x7_keeps_a_slot_for_b_and_os_home(tokens, legal):
    other = Company("SRR", par=70, tokens=tokens)
    tiles = "H6:X3/2 G7:9/1 F8:X1/0"
    game = building(tiles, "5", other, tokens="F8", cash=40).play("lay tile X7 on H6 at rotation 3")
    assert bool(game.moves("place a token on H6")) == legal


def test_b_and_os_first_token_goes_into_the_joined_city():
    game = operating_round(Company("B&O", tokens=""), tiles="H6:X3/2 H6:X7/3", phase="5")
    assert game.cities("B&O") == ["H6.0"]


def test_baltimore_pays_for_its_river_with_the_first_tile_only():
    def baltimore(cash, tiles=""):
        return operating_round(Company("B&O", cash=cash), tiles=tiles, phase="5")

    lay = "lay tile X3 on H6 at rotation 2"
    assert (baltimore(39).allows(lay), baltimore(40).play(lay).cash("B&O")) == (False, 0)
    assert baltimore(0, "H6:X3/2").allows("lay tile X7 on H6 at rotation 3")
