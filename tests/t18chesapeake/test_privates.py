"""Companies buying privates, and each private's power."""

import pytest

import gym18xx
from positions import A, B, C, Company
from positions.t18chesapeake import (
    FACE_VALUES,
    TO_NORFOLK,
    WHOLE_AUCTION,
    new_game,
    operating_round,
)

OWN_LAY = "lay tile 9 on F12 at rotation 2"
CANAL = "use C&OC to lay tile 57 on D2 at rotation 1"
LATER = Company("LV", {C: 60}, par=70)  # keeps the round open
each_pair = pytest.mark.parametrize(
    ("private", "west", "east"), [("C-P", "H2", "I3"), ("B&S", "F4", "G5")]
)


def turn(privates, cash=0, phase="3", tiles="", at="track", tokens=None, **setting):
    """It is C&O's turn, and A presides."""
    company = Company("C&O", cash=cash, trains="3", tokens=tokens)
    tiles = f"{TO_NORFOLK} {tiles}"
    return operating_round(
        company, LATER, privates=privates, phase=phase, tiles=tiles, at=at, **setting
    )


def straight(private, hex_):
    return f"use {private} to lay tile 9 on {hex_} at rotation 2"


@pytest.mark.parametrize(("private", "face"), list(FACE_VALUES.items())[:5])
def test_a_company_may_buy_any_private_but_cv_in_phases_3_and_4(private, face):
    assert not turn({private: A}, 500, phase="2").allows(f"buy {private} for ${face}")
    for phase in "34":
        game = turn({private: A, "CV": A}, 500, phase=phase)
        assert game.prices(f"buy {private}") == (face // 2, 2 * face)
        assert "never" in game.refusal("buy CV for $200")


@pytest.mark.parametrize(("cash", "operator"), [(49, "LV"), (50, "C&O")])
def test_the_last_step_is_asked_only_when_the_company_can_afford_a_private(cash, operator):
    assert turn({"B&OR": A}, cash, at="privates").operator == operator


def test_neither_cv_nor_an_unused_power_keeps_the_last_step_open():
    privates = {"CV": A} | dict.fromkeys(["C-P", "B&S", "C&OC"], "C&O")
    assert turn(privates, 500, at="privates").operator == "LV"


def test_what_each_private_pays():
    paid = [operating_round(LATER, privates={name: B}).cash(B) - 500 for name in FACE_VALUES]
    assert paid == [5, 10, 10, 15, 0, 30]


@pytest.mark.parametrize(
    ("private", "city", "tiles", "hex_"),
    [
        ("D&R", "J2", "J2:57/2", "K3"),
        ("C-P", "H4", "H4:57/0", "H2"),
        ("C-P", "H4", "H4:57/1", "I3"),
        ("B&S", "F2", "F2:57/0", "F4"),
        ("B&S", "H4", "H4:57/1", "G5"),
        ("C&OC", "C5", "C5:57/0 C3:8/4", "D2"),
    ],
)
def test_a_private_blocks_its_hexes_while_a_player_owns_it(private, city, tiles, hex_):
    games = [turn({private: owner}, 80, tiles=tiles, tokens=city) for owner in (A, "C&O", "LV")]
    assert [hex_ in game.hexes() for game in games] == [False, True, True]


# C-P and B&S.


def test_a_pair_is_of_tiles_8_or_9_that_point_at_each_other():
    def rotations(private, hex_):
        return [turn({private: "C&O"}).rotations(hex_, tile, by=private) for tile in (7, 8, 9)]

    assert rotations("C-P", "H2") == [[], [5], [2, 5]]  # 8 at rotation 3 runs off the map
    assert rotations("B&S", "F4") == [[], [3, 5], [2, 5]]
    assert rotations("C-P", "I3") == rotations("B&S", "G5") == [[], [0, 2], [2, 5]]


@each_pair
@pytest.mark.parametrize("order", [1, -1])
def test_a_pair_is_laid_in_either_order_free_unconnected_and_extra(private, west, east, order):
    first, second = [west, east][::order]
    game = turn({private: "C&O"}).play(straight(private, first), straight(private, second))
    assert (game["tiles"][west], game["tiles"][east]) == (["9", 2], ["9", 2])
    assert (game["C&O"]["privates"], game.moves("use")) == ([private], [])
    assert game.play(OWN_LAY).step == "run"


@each_pair
def test_the_second_tile_is_the_very_next_move_and_must_join(private, west, east):
    game = turn({private: "C&O", "D&R": A}, 100).play(straight(private, west))
    assert (game.kinds(), game.moves("lay"), game.hexes("use")) == ({"lay_tile"}, [], {east})
    assert not any(map(game.allows, ["pass", OWN_LAY, "buy D&R for $20"]))
    assert game.rotations(east, 9, by=private) == [2, 5]


def test_the_other_pair_waits_for_the_second_tile_and_may_follow_in_the_same_turn():
    game = turn({"C-P": "C&O", "B&S": "C&O"}).play(straight("C-P", "H2"))
    assert not game.allows(straight("B&S", "F4"))
    game.play(straight("C-P", "I3"), OWN_LAY, straight("B&S", "F4"), straight("B&S", "G5"))
    assert game.step == "run"


@each_pair
def test_a_pair_is_laid_only_by_the_owning_company_in_its_track_step(private, west, east):
    move = straight(private, west)
    assert [turn({private: owner}).allows(move) for owner in (A, "LV", "C&O")] == [0, 0, 1]
    assert not turn({private: "C&O"}).play("pass").allows(move)
    assert turn({private: A}, 50).play(f"buy {private} for $25").allows(move)


@each_pair
def test_any_other_lay_on_either_hex_ends_the_power(private, west, east):
    for built, empty in ((west, east), (east, west)):
        game = turn({private: "C&O"}, tiles=f"{built}:9/2")
        assert not game.allows(straight(private, empty))
        assert game.play(OWN_LAY).step == "run"


def test_the_companys_own_lay_there_ends_it_too():
    game = turn({"B&S": "C&O"}, tiles="F2:57/0", tokens="F2")
    assert game.play("lay tile 8 on F4 at rotation 3").operator == "LV"


@each_pair
def test_an_unused_pair_keeps_the_track_step_open_after_the_companys_lay(private, west, east):
    game = turn({private: "C&O"}).play(OWN_LAY)
    assert (game.step, game.moves("lay")) == ("track", [])
    assert game.clone().play("pass").step == "run"
    assert game.play(straight(private, west), straight(private, east)).step == "run"


@pytest.mark.parametrize(("private", "least"), [("C-P", 20), ("B&S", 25)])
@pytest.mark.parametrize("owner", [A, B])
def test_so_does_a_pair_that_the_company_could_afford_to_buy(private, least, owner):
    def step(cash, phase="3"):
        return turn({private: owner}, cash, phase).play(OWN_LAY).step

    assert [step(least - 1), step(least), step(least, phase="2")] == ["run", "track", "run"]


def test_no_other_private_keeps_the_track_step_open():
    assert turn({"D&R": A, "C&OC": "C&O", "C-P": "LV"}, 500).play(OWN_LAY).step == "run"


# C&OC.


def test_c_and_oc_lays_57_on_d2_for_80_as_the_turns_tile_and_stays_open():
    assert "cannot pay" in turn({"C&OC": "C&O"}, 79).refusal(CANAL)
    game = turn({"C&OC": "C&O"}, 80)
    assert (game.hexes("use"), game.rotations("D2", 57, by="C&OC")) == ({"D2"}, [1, 4])
    game.play(CANAL)
    assert (game.cash("C&O"), game["C&O"]["privates"]) == (0, ["C&OC"])
    assert game.moves() == ["pass", "place a token on D2"]
    assert game.play("pass").step == "run"


def test_c_and_ocs_lay_is_not_on_offer_after_the_companys_own():
    game = turn({"C&OC": "C&O", "C-P": "C&O"}, 80).play(OWN_LAY)
    assert (game.step, game.allows(CANAL)) == ("track", False)


def test_c_and_ocs_lay_needs_its_own_company_and_an_empty_d2():
    assert not any(turn({"C&OC": owner}, 80).allows(CANAL) for owner in (A, "LV"))
    assert turn({"C&OC": "C&O"}, 80, tiles="D2:57/1").moves("use") == []


def near_washington(privates, cash, **setting):
    return turn(privates, cash, tiles="F12:8/3 F10:9/0 F8:X1/0", rounds=2, **setting)


def test_c_and_ocs_free_token_uses_up_the_turns_token_and_the_40_dollar_one():
    game = near_washington({"C&OC": "C&O"}, 180).play(CANAL, "place a token on D2")
    assert (game.cash("C&O"), game.step) == (100, "run")
    assert game.to("C&O", "token").play("place a token on F8").cash("C&O") == 100 + 15 - 60


def test_declining_c_and_ocs_token_is_final_and_leaves_the_usual_token_step():
    game = near_washington({"C&OC": "C&O"}, 120).play(CANAL, "pass")
    assert not game.allows("place a token on D2")
    assert game.play("place a token on F8").cash("C&O") == 0


def test_c_and_oc_offers_no_token_to_a_company_that_has_none_left():
    assert turn({"C&OC": "C&O"}, 80, tokens="G13 C5 D8 D12").play(CANAL).step == "run"


@pytest.mark.parametrize("answer", ["pass", "place a token on D2"])
def test_a_pair_may_come_before_or_after_c_and_ocs_lay(answer):
    pair = straight("C-P", "H2"), straight("C-P", "I3")
    for moves in ((*pair, CANAL, answer), (CANAL, answer, *pair)):
        game = turn({"C&OC": "C&O", "C-P": "C&O"}, 80).play(*moves)
        assert (game.step, set(game["tiles"])) == ("run", {"G13", "D2", "H2", "I3"})


# CV.


@pytest.mark.parametrize("seller", ["the bank", "the discards", "LV"])
@pytest.mark.parametrize(
    ("seed", "buyer", "left"), [(3, "PRR", []), (0, "PLE", []), (0, "PRR", ["CV"])]
)
def test_cv_closes_when_its_company_first_buys_a_train_from_anyone(seed, buyer, left, seller):
    companies = Company(buyer, cash=500), Company("LV", trains="3", par=70)
    setting = {"seed": seed, "phase": "3", "discards": "3", "privates": {"CV": B}}
    game = operating_round(*companies, at="train", **setting)
    assert game.play(f"buy a 3-train from {seller}")[B]["privates"] == left


def test_the_first_5_closes_every_private():
    privates = dict.fromkeys(FACE_VALUES, B) | {"C-P": "C&O"}
    game = turn(privates, 500, "4", next_train="5", at="train").play("buy a 5-train from the bank")
    assert game[B]["privates"] == game["C&O"]["privates"] == []


# Records.


def in_phase_3():
    """It is the first turn of PLE, which C runs. C also has B&S, and A has C&OC."""
    game = new_game(variants=["deals"]).play("buy D&R", *["pass"] * 24, *WHOLE_AUCTION[1:])
    return game.play(
        "start PLE at $95",
        *["buy 10% of PLE"] * 2,
        "buy 10% of PLE",
        "pass",
        "pass",
        "buy 10% of PLE",
    ).to("PLE")


def actors(game, count):
    assert gym18xx.load_record(game.to_record()).snapshot() == game.snapshot()
    actions = game.to_record()["actions"][-count:]
    return [(action["type"], action["entity_type"], action["entity"]) for action in actions]


def test_in_a_record_the_private_is_the_actor_of_both_tiles_of_its_pair():
    game = in_phase_3().play("buy B&S", straight("B&S", "G5"), straight("B&S", "F4"))
    assert actors(game, 2) == [("lay_tile", "company", "B&S")] * 2


@pytest.mark.parametrize(("answer", "kind"), [("place a token", "place_token"), ("pass", "pass")])
def test_in_a_record_c_and_oc_is_the_actor_of_its_tile_and_of_its_token_or_pass(answer, kind):
    game = in_phase_3().play("buy C&OC", "accept", CANAL, answer)
    assert actors(game, 2) == [("lay_tile", "company", "C&OC"), (kind, "company", "C&OC")]
