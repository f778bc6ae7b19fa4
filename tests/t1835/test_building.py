"""Tiles, tokens, Baden's home and the privates' powers."""

import pytest

from gym18xx.envs.titles.t1835.parts import BY, TITLE
from positions import A, B, Company
from positions.t1835 import operating_round, sold_out, stock_round

MUNICH_TO_NUREMBERG = "O15:202/0 N14:8/3 M15:58/0"


def bayern(cash=500, **rest):
    return Company("BY", cash=cash, trains="2", **rest)


def test_before_the_first_3_a_major_lays_two_yellow_tiles_and_a_minor_one():
    game = operating_round(Company("3", {B: 100}, 80), bayern())
    assert game.hexes() == {"F14"}
    game.play("lay tile 57 on F14 at rotation 1")
    assert game.step == "train"
    game.to("BY").play("lay tile 202 on O15 at rotation 0", "lay tile 9 on N14 at rotation 2")
    assert game.step != "track"


def test_from_the_first_3_a_major_lays_or_upgrades_one_tile():
    game = operating_round(bayern(), phase="3", tiles="O15:202/0")
    assert game.hexes() == {"O15", "N14", "O13"}
    assert game.play("lay tile 207 on O15 at rotation 0").step != "track"


def test_an_upgrade_need_not_add_reachable_track():
    game = operating_round(bayern(), phase="3", tiles="O15:202/0 N14:9/2")
    assert game.moves("lay tile 20 on N14")  # a straight across the old one


def test_terrain_is_paid_for_a_hexs_first_tile_even_a_brown_one():
    game = operating_round(Company("HE", cash=50, trains="5"), phase="5")
    assert game.play("lay tile 216 on J8 at rotation 0").cash("HE") == 0
    assert "J8" not in operating_round(Company("HE", cash=49, trains="5"), phase="5").hexes()


def test_an_upgrade_that_merges_cities_keeps_their_tokens():
    game = operating_round(Company("2", {A: 100}), Company("5", {B: 100}), phase="3")
    game.play("lay tile 209 on E19 at rotation 0")
    first = TITLE.board.first_stop[TITLE.board.hex_named["E19"]]
    assert list(game.pos.tokens)[first : first + 2] == [0b10010, 0]


def test_brown_hamburg_lies_only_at_rotation_0():
    game = operating_round(Company("MS", {A: "P 20 20"}, 50, "5", tokens="C13 C11.2"), phase="5")
    assert game.moves("lay tile 221") == ["lay tile 221 on C11 at rotation 0"]


def test_example_4_a_token_costs_20_for_each_step_from_home_within_the_map():
    game = operating_round(bayern(), tiles=MUNICH_TO_NUREMBERG).to("BY", "token")
    assert game.play("place a token on L14 city 1").cash("BY") == 440
    assert game.step != "token"
    assert game.pos.parts.token_cost(BY, TITLE.board.hex_named["H20"]) == 160


def test_a_minor_has_only_its_home_token():
    game = operating_round(Company("3", {A: 100}, 200), tiles="F14:57/1")
    assert game.play("pass").step == "train"


def test_a_home_slot_stays_reserved():
    tiles = "O15:202/0 N14:8/5 N12:57/1 N10:69/0 M9:57/2"
    game = operating_round(bayern(), tiles=tiles).to("BY", "token")
    assert game.hexes("place") == {"N12"}
    assert game.pos.reach.reached[TITLE.board.first_stop[TITLE.board.hex_named["M9"]]]


def test_no_token_site_is_reached_by_reversing_at_a_switch():
    # Both of N14's branches meet on its west side, so München's does not lead into the other.
    game = operating_round(bayern(), phase="3", tiles="O15:202/0 N14:25/1 M15:58/0")
    assert game.play("pass").step != "token"


def test_baden_picks_its_city_the_moment_anyone_lays_its_home_tile():
    baden = Company("BA", {B: "P 10 10 10"}, trains="3")
    game = operating_round(bayern(), baden, phase="3", privates={"PB": A})
    game.play("use a private to lay tile 210 on L6 at rotation 0")
    assert (game.to_act, game.moves()) == (B, [f"place a token on L6 city {n}" for n in (0, 1)])
    game.play("place a token on L6 city 1")
    assert game.moves("use a private") == ["use a private to place a token on L6 city 0"]


def test_baden_may_lay_its_own_home_tile():
    game = operating_round(Company("BA", trains="3"), phase="3")
    assert game.hexes() == {"L6"}
    assert game.play("lay tile 210 on L6 at rotation 0").step == "home token"


def test_on_an_earlier_tile_baden_picks_at_its_first_turn_and_nobody_gets_there_before():
    majors = [bayern(), sold_out("SX"), Company("BA", {B: "P 10 10"}, floated=False)]
    majors[0].shares = {A: "P" + " 10" * 8}
    game = stock_round(*majors, phase="3", tiles="L6:210/0", privates={"PB": A})
    game.play("buy a 10% of BA").to("BY")
    assert (game["BA"]["floated"], game["BA"]["tokens"], game.moves("use")) == (True, [], [])
    assert game.to("BA", "home token").to_act == B


def test_nf_gives_a_free_extra_token_between_the_lays_and_closes():
    game = operating_round(bayern(), privates={"NF": A}, tiles="O15:202/0 N14:8/5")
    game.play("lay tile 57 on N12 at rotation 1", "use a private to place a token on L14 city 0")
    assert (game.cash("BY"), game[A]["privates"], "K13" in game.hexes()) == (500, [], True)
    assert game.play("pass", "place a token on N12")["BY"]["tokens"] == ["L14", "N12", "O15"]


@pytest.mark.parametrize("company", [bayern(shares={B: "P 10 10 10"}), Company("1", {A: 100})])
def test_powers_serve_only_a_major_that_the_owner_leads(company):
    assert operating_round(company, privates={"NF": A, "OBB": A}).moves("use") == []


def test_a_privates_token_comes_from_the_supply():
    game = operating_round(Company("WT", trains="2", tokens="M9 F12"), privates={"NF": A})
    assert game.moves("use") == []


def test_obb_lays_one_free_extra_tile_in_a_round_and_closes_when_both_hexes_are_built():
    game = operating_round(bayern(), Company("SX", trains="2"), privates={"OBB": A}, rounds=2)
    assert game.hexes("use") == {"M15", "M17"}
    game.play("lay tile 202 on O15 at rotation 0", "lay tile 8 on N14 at rotation 3")
    game.play("use a private to lay tile 58 on M15 at rotation 0")
    assert (game.cash("BY"), game.to("SX").moves("use")) == (500, [])
    game.to("BY").play("use a private to lay tile 9 on M17 at rotation 1")
    assert game[A]["privates"] == []


def test_obb_closes_whoever_lays_the_tiles():
    game = operating_round(bayern(), privates={"OBB": B}, tiles="O15:202/0 N14:8/3 M17:9/1")
    assert game.play("lay tile 58 on M15 at rotation 0")[B]["privates"] == []


def test_pb_closes_on_its_token_even_if_its_tile_was_never_used():
    baden = Company("BA", {B: "P 10 10 10"}, trains="3", tokens="L6.0")
    game = operating_round(bayern(), baden, phase="3", tiles="L6:210/0", privates={"PB": A})
    assert game.play("use a private to place a token on L6")[A]["privates"] == []


def test_pbs_tile_is_green_so_it_waits_for_the_first_3():
    assert operating_round(bayern(), privates={"PB": A}).moves("use") == []


def test_ld_closes_when_sx_first_buys_a_train():
    game = operating_round(bayern(), Company("SX", cash=80), privates={"LD": B})
    game.to("BY", "train").play("buy a 2-train").to("SX", "train")
    assert game[B]["privates"] == ["LD"]
    assert game.play("buy a 2-train")[B]["privates"] == []
