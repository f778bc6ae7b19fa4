"""Laying and upgrading tiles."""

import pytest

from t1830.builder import SHORT_LINE, A, B, Company, operating_round
from t1830.moves import PAY_OUT, RUN, lay


def rotations(table, hex_, tile):
    return [rotation for rotation in range(6) if table.allows(lay(hex_, f"{tile}/{rotation}"))]


def test_a_tile_must_join_track_that_the_company_reaches():
    table = operating_round(Company("PRR"))
    assert rotations(table, "H14", 9) == [1, 4]
    assert "reaches" in table.refusal(lay("H8", "9/1"))


def test_a_company_lays_one_tile_a_turn():
    assert "lay_tile" not in operating_round(Company("PRR")).play(lay("H14", "9/1")).kinds()


def test_the_president_is_asked_even_with_no_legal_lay():
    table = operating_round(Company("B&O"))
    assert (table.step, table.kinds()) == ("track", {"pass"})


def test_a_token_connects_its_own_hex_in_any_direction():
    assert rotations(operating_round(Company("NYC")), "E19", 57) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "move", [lay("H10", "9/1"), lay("H10", "4/1"), lay("H14", "57/1"), lay("H12", "14/0")]
)
def test_a_tile_must_have_the_hexs_stops_and_fixed_hexes_take_none(move):
    assert "stops" in operating_round(Company("PRR"), phase="3").refusal(move)


def test_terrain_is_paid_from_the_treasury_for_the_first_tile_only():
    assert "terrain" in operating_round(Company("B&O", cash=79)).refusal(lay("I17", "9/1"))
    assert operating_round(Company("B&O", cash=80)).play(lay("I17", "9/1")).cash("B&O", A) == (
        0,
        500,
    )
    assert operating_round(Company("B&O"), phase="3", tiles=SHORT_LINE).allows(lay("I17", "24/1"))


def test_the_first_green_tile_on_a_printed_yellow_hex_pays_its_terrain():
    assert (
        operating_round(Company("NYNH", cash=80), phase="3").play(lay("G19", "54/0")).cash("NYNH")
        == 0
    )


@pytest.mark.parametrize(
    ("old", "new", "too_early", "phase"), [("9/1", "24/1", "2", "3"), ("24/1", "46/1", "4", "5")]
)
def test_green_comes_with_the_3_train_and_brown_with_the_5(old, new, too_early, phase):
    assert "phase" in operating_round(Company("PRR"), tiles={"H14": old}, phase=too_early).refusal(
        lay("H14", new)
    )
    assert operating_round(Company("PRR"), tiles={"H14": old}, phase=phase).allows(lay("H14", new))


def test_an_upgrade_takes_the_next_colour_and_keeps_track_and_label():
    table = operating_round(Company("PRR"), tiles={"H14": "9/1"}, phase="5")
    assert rotations(table, "H14", 24) == [1, 4]
    assert rotations(table, "H14", 25) == rotations(table, "H14", 46) == []
    baltimore = operating_round(Company("B&O"), phase="3")
    assert rotations(baltimore, "I15", 53) == [0, 2, 4]
    assert rotations(baltimore, "I15", 14) == []


def test_an_upgrade_need_not_add_usable_track():
    table = operating_round(Company("PRR"), tiles={"H14": "9/1"}, phase="3")
    assert table.allows(lay("H14", "20/1"))


def test_tiles_run_out_and_a_replaced_one_returns_to_the_supply():
    tiles = {"H10": "57/1", "H4": "57/1", "B10": "57/1", "F4": "57/1"}
    companies = Company("PRR", trains="2"), Company("NYC")
    assert "no copy" in operating_round(companies[1], tiles=tiles).refusal(lay("E19", "57/1"))
    table = operating_round(*companies, tiles=tiles, phase="3").play(
        lay("H10", "14/0"), RUN, PAY_OUT
    )
    assert table.allows(lay("E19", "57/1"))


def test_track_may_not_end_off_the_map_on_a_barrier_or_at_a_blank_fixed_side():
    table = operating_round(Company("B&O", cash=80))
    assert table.allows(lay("I17", "7/1"))
    assert "off the map" in table.refusal(lay("I17", "7/0"))
    ottawa = operating_round(Company("CPR", tokens=["B16"]))
    assert rotations(ottawa, "B16", 57) == [0, 1, 3, 4]
    near_altoona = operating_round(Company("PRR", cash=120), tiles={"H14": "7/1"})
    assert rotations(near_altoona, "G13", 7) == [4]


@pytest.mark.parametrize(("owner", "legal"), [(A, False), (B, False), ("PRR", True), ("NYC", True)])
def test_a_private_blocks_its_hex_while_a_player_owns_it(owner, legal):
    table = operating_round(Company("PRR", cash=120), tiles={"H14": "8/1"}, privates={"SV": owner})
    assert table.allows(lay("G15", "9/0")) == legal


@pytest.mark.parametrize(("tokens", "legal"), [(["I15"], True), (["I15", "H10"], False)])
def test_track_is_not_traced_through_a_blocked_city(tokens, legal):
    table = operating_round(
        Company("PRR"), Company("B&O", tokens=tokens), tiles={"H10": "57/1"}, phase="3"
    )
    assert table.allows(lay("H8", "9/1")) == legal
    assert table.allows(lay("H10", "14/0"))


def test_track_is_not_traced_by_reversing_at_a_switch():
    table = operating_round(Company("PRR", cash=120), tiles={"H14": "24/4"}, phase="3")
    assert table.allows(lay("H16", "57/1"))
    assert not table.allows(lay("I13", "9/0"))


def test_track_is_not_traced_through_an_off_board_area():
    table = operating_round(Company("B&O", cash=120), tiles={"J14": "57/0"})
    assert "reaches" in table.refusal(lay("J12", "9/2"))


def test_a_token_follows_its_city_through_an_upgrade():
    table = operating_round(Company("NYNH", cash=80), phase="3").play(lay("G19", "54/0"))
    assert table.cities("NYNH") == {("G19", 1)}  # the city on the north-east edge


def test_pitfall_9_tile_65_replaces_59_on_e11_in_one_rotation():
    table = operating_round(Company("ERIE"), tiles={"E11": "59/0"}, phase="5")
    assert rotations(table, "E11", 65) == [0]
