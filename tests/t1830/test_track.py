"""Laying and upgrading tiles."""

import pytest

from positions import A, B, Company
from positions.t1830 import SHORT_LINE, operating_round


def test_a_tile_must_join_track_that_the_company_reaches():
    game = operating_round(Company("PRR"))
    assert game.rotations("H14", 9) == [1, 4]
    assert "reaches" in game.refusal("lay tile 9 on H8 at rotation 1")


def test_a_company_lays_one_tile_a_turn():
    assert (
        "lay_tile"
        not in operating_round(Company("PRR")).play("lay tile 9 on H14 at rotation 1").kinds()
    )


def test_the_president_is_asked_even_with_no_legal_lay():
    game = operating_round(Company("B&O"))
    assert (game.step, game.kinds()) == ("track", {"pass"})


def test_a_token_connects_its_own_hex_in_any_direction():
    assert operating_round(Company("NYC")).rotations("E19", 57) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "move",
    [
        "lay tile 9 on H10 at rotation 1",
        "lay tile 4 on H10 at rotation 1",
        "lay tile 57 on H14 at rotation 1",
        "lay tile 14 on H12 at rotation 0",
    ],
)
def test_a_tile_must_have_the_hexs_stops_and_fixed_hexes_take_none(move):
    assert "stops" in operating_round(Company("PRR"), phase="3").refusal(move)


def test_terrain_is_paid_from_the_treasury_for_the_first_tile_only():
    assert "terrain" in operating_round(Company("B&O", cash=79)).refusal(
        "lay tile 9 on I17 at rotation 1"
    )
    assert operating_round(Company("B&O", cash=80)).play("lay tile 9 on I17 at rotation 1").cash(
        "B&O", A
    ) == [0, 500]
    assert operating_round(Company("B&O"), phase="3", tiles=SHORT_LINE).allows(
        "lay tile 24 on I17 at rotation 1"
    )


def test_the_first_green_tile_on_a_printed_yellow_hex_pays_its_terrain():
    assert (
        operating_round(Company("NYNH", cash=80), phase="3")
        .play("lay tile 54 on G19 at rotation 0")
        .cash("NYNH")
        == 0
    )


@pytest.mark.parametrize(
    ("old", "new", "too_early", "phase"), [(9, 24, "2", "3"), (24, 46, "4", "5")]
)
def test_green_comes_with_the_3_train_and_brown_with_the_5(old, new, too_early, phase):
    assert "phase" in operating_round(
        Company("PRR"), tiles=f"H14:{old}/1", phase=too_early
    ).refusal(f"lay tile {new} on H14 at rotation 1")
    assert operating_round(Company("PRR"), tiles=f"H14:{old}/1", phase=phase).allows(
        f"lay tile {new} on H14 at rotation 1"
    )


def test_an_upgrade_takes_the_next_colour_and_keeps_track_and_label():
    game = operating_round(Company("PRR"), tiles="H14:9/1", phase="5")
    assert game.rotations("H14", 24) == [1, 4]
    assert game.rotations("H14", 25) == game.rotations("H14", 46) == []
    baltimore = operating_round(Company("B&O"), phase="3")
    assert baltimore.rotations("I15", 53) == [0, 2, 4]
    assert baltimore.rotations("I15", 14) == []


def test_an_upgrade_need_not_add_usable_track():
    game = operating_round(Company("PRR"), tiles="H14:9/1", phase="3")
    assert game.allows("lay tile 20 on H14 at rotation 1")


def test_tiles_run_out_and_a_replaced_one_returns_to_the_supply():
    tiles = "H10:57/1 H4:57/1 B10:57/1 F4:57/1"
    companies = Company("PRR", trains="2"), Company("NYC")
    assert "no copy" in operating_round(companies[1], tiles=tiles).refusal(
        "lay tile 57 on E19 at rotation 1"
    )
    game = operating_round(*companies, tiles=tiles, phase="3").play(
        "lay tile 14 on H10 at rotation 0", "run", "pay out"
    )
    assert game.allows("lay tile 57 on E19 at rotation 1")


def test_track_may_not_end_off_the_map_on_a_barrier_or_at_a_blank_fixed_side():
    game = operating_round(Company("B&O", cash=80))
    assert game.allows("lay tile 7 on I17 at rotation 1")
    assert "off the map" in game.refusal("lay tile 7 on I17 at rotation 0")
    ottawa = operating_round(Company("CPR", tokens="B16"))
    assert ottawa.rotations("B16", 57) == [0, 1, 3, 4]
    near_altoona = operating_round(Company("PRR", cash=120), tiles="H14:7/1")
    assert near_altoona.rotations("G13", 7) == [4]


@pytest.mark.parametrize(("owner", "legal"), [(A, False), (B, False), ("PRR", True), ("NYC", True)])
def test_a_private_blocks_its_hex_while_a_player_owns_it(owner, legal):
    game = operating_round(
        Company("PRR", cash=120), tiles="H14:8/1", privates={"SV": owner}, at="track"
    )
    assert game.allows("lay tile 9 on G15 at rotation 0") == legal


@pytest.mark.parametrize(("tokens", "legal"), [("I15", True), ("I15 H10", False)])
def test_track_is_not_traced_through_a_blocked_city(tokens, legal):
    game = operating_round(
        Company("PRR"), Company("B&O", tokens=tokens), tiles="H10:57/1", phase="3"
    )
    assert game.allows("lay tile 9 on H8 at rotation 1") == legal
    assert game.allows("lay tile 14 on H10 at rotation 0")


def test_track_is_not_traced_by_reversing_at_a_switch():
    game = operating_round(Company("PRR", cash=120), tiles="H14:24/4", phase="3")
    assert game.allows("lay tile 57 on H16 at rotation 1")
    assert not game.allows("lay tile 9 on I13 at rotation 0")


def test_track_is_not_traced_through_an_off_board_area():
    game = operating_round(Company("B&O", cash=120), tiles="J14:57/0")
    assert "reaches" in game.refusal("lay tile 9 on J12 at rotation 2")


def test_a_token_follows_its_city_through_an_upgrade():
    game = operating_round(Company("NYNH", cash=80), phase="3").play(
        "lay tile 54 on G19 at rotation 0"
    )
    assert game.cities("NYNH") == ["G19.1"]  # the city on the north-east edge


def test_pitfall_9_tile_65_replaces_59_on_e11_in_one_rotation():
    game = operating_round(Company("ERIE"), tiles="E11:59/0", phase="5")
    assert game.rotations("E11", 65) == [0]
