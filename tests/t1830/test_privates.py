"""Companies buying privates, and each private's power."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1830 import ORANGE, new_game, operating_round, stock_round


def owning(private, cash=500, **company):
    return operating_round(
        Company("PRR", cash=cash, **company),
        phase="3",
        privates={private: "PRR"},
        tiles="H10:57/1",
        at="track",
    )


@pytest.mark.parametrize(("phase", "legal"), [("2", False), ("3", True), ("4", True)])
def test_companies_buy_privates_in_phases_3_and_4(phase, legal):
    game = operating_round(Company("PRR", cash=500), phase=phase, privates={"CA": A}, at="track")
    assert game.allows("buy CA for $160") == legal


@pytest.mark.parametrize(("cash", "prices"), [(500, (80, 320)), (200, (80, 200))])
def test_a_company_pays_half_to_twice_face_value_from_its_treasury(cash, prices):
    game = operating_round(Company("PRR", cash=cash), phase="3", privates={"CA": A}, at="track")
    assert game.prices("buy CA") == prices
    game.play("buy CA for $200")
    assert (game.cash(A, "PRR"), game["PRR"]["privates"], game.step) == (
        [700, cash - 200],
        ["CA"],
        "track",
    )


def test_a_company_can_buy_a_private_at_every_decision_of_its_turn():
    game = operating_round(
        Company("B&O", cash=500, trains="2"),
        phase="3",
        privates={"SV": A},
        tiles="J14:57/0",
        at="track",
    )
    steps = []
    for move in ("pass", "pass", "run", "pay out", "pass", "pass"):
        assert game.allows("buy SV for $40")
        steps.append(game.step)
        game.play(move)
    assert steps == ["track", "token", "run", "dividend", "train", "privates"]


def test_bo_and_a_companys_privates_are_never_sold():
    game = operating_round(
        Company("PRR", cash=500),
        Company("NYC"),
        phase="3",
        privates={"BO": A, "SV": "NYC"},
        at="track",
    )
    assert "buy_company" not in game.kinds()


def test_cs_lays_one_free_unconnected_town_on_b20_besides_the_turns_tile():
    game = owning("CS")
    assert all(
        game.allows(f"use CS to lay tile {tile} on B20 at rotation {turn}")
        for tile, turn in [(3, 0), (4, 1), (58, 0)]
    )
    assert not game.allows("use CS to lay tile 9 on B22 at rotation 1")
    game.play("use CS to lay tile 4 on B20 at rotation 1")
    assert not game.allows("use CS to lay tile 4 on B20 at rotation 1")
    assert (game.cash("PRR"), game["PRR"]["privates"]) == (500, ["CS"])
    assert game.allows("lay tile 9 on H14 at rotation 1")


def test_an_unused_cs_keeps_the_turn_open_after_the_trains():
    game = owning("CS", cash=0, trains="2").play("pass", "run", "pay out")
    assert game.step == "privates"
    assert (
        game.play("use CS to lay tile 4 on B20 at rotation 1").where == "operating round 2.2, track"
    )


@pytest.mark.parametrize(
    "move",
    ["use CS to lay tile 4 on B20 at rotation 1", "use DH to lay tile 57 on F16 at rotation 1"],
)
@pytest.mark.parametrize("owner", [A, "NYC"])
def test_only_the_owning_company_uses_cs_or_dh(move, owner):
    game = operating_round(
        Company("PRR", cash=500),
        Company("NYC"),
        phase="3",
        privates={"CS": owner, "DH": owner},
        at="track",
    )
    assert not game.allows(move)


def test_the_powers_of_cs_and_dh_lapse_once_their_hex_has_a_tile():
    game = operating_round(
        Company("PRR", cash=500),
        phase="3",
        privates={"CS": "PRR", "DH": "PRR"},
        tiles="B20:4/1 F16:57/1",
        at="track",
    )
    assert not game.allows("use CS to lay tile 58 on B20 at rotation 0")
    assert not game.allows("use DH to lay tile 14 on F16 at rotation 0")


def test_dh_lays_57_on_f16_for_120_as_the_turns_tile():
    move = "use DH to lay tile 57 on F16 at rotation 1"
    assert "terrain" in owning("DH", cash=119).refusal(move)
    assert not owning("DH").play("lay tile 9 on H14 at rotation 1").allows(move)
    game = owning("DH", cash=120).play(move)
    assert (game.cash("PRR"), game["PRR"]["privates"]) == (0, ["DH"])
    assert "lay_tile" not in game.kinds()


def test_dhs_free_token_uses_up_the_turns_token_and_the_40_dollar_one():
    game = owning("DH", trains="2").play("use DH to lay tile 57 on F16 at rotation 1")
    assert not game.allows("place a token on H10")
    game.play("place a token on F16")
    assert (game.cash("PRR"), game.step) == (380, "run")
    assert (
        game.play("run", "pay out", "pass", "pass", "place a token on H10").cash("PRR")
        == 380 + 15 - 100
    )


def test_declining_dhs_token_is_final_and_leaves_the_usual_token_step():
    game = owning("DH").play("use DH to lay tile 57 on F16 at rotation 1", "pass")
    assert not game.allows("place a token on F16")
    assert game.play("place a token on H10").cash("PRR") == 340


def test_dh_offers_no_token_to_a_company_that_has_none_left():
    game = owning("DH", tokens="H12 H10 D2 D14").play("use DH to lay tile 57 on F16 at rotation 1")
    assert game.step == "train"


@pytest.mark.parametrize(("source", "pool"), [("initial offering", 10), ("pool", 0)])
def test_mh_closes_for_an_nyc_share_and_is_not_the_turns_purchase(source, pool):
    game = stock_round(Company("NYC", {B: 20, POOL: 10}), privates={"MH": A}).play(
        f"exchange MH for 10% of NYC from the {source}"
    )
    assert game[A] == {"cash": 500, "shares": {"NYC": 10}, "privates": []}
    assert game["NYC"]["pool"] == pool
    assert game.allows("buy 10% of NYC from the initial offering")


def test_mh_needs_no_started_nyc_and_does_not_affect_passes_or_priority():
    game = stock_round(privates={"MH": B}, turn=1).play(
        "pass", "exchange MH for 10% of NYC from the initial offering", "pass", "pass"
    )
    assert (game[B]["shares"], game.where, game.to_act) == ({"NYC": 10}, "stock round 2, stock", A)


@pytest.mark.parametrize(
    ("held", "cell", "legal"), [(50, None, True), (60, None, False), (60, ORANGE, True)]
)
def test_mh_keeps_the_60_percent_limit(held, cell, legal):
    assert (
        stock_round(Company("NYC", {A: held}, price=cell), privates={"MH": A}).allows(
            "exchange MH for 10% of NYC from the initial offering"
        )
        == legal
    )


def test_mh_may_be_exchanged_after_selling_nyc():
    assert (
        stock_round(Company("NYC"), privates={"MH": A})
        .play("sell 10% of NYC")
        .allows("exchange MH for 10% of NYC from the pool")
    )


def test_mh_is_accepted_out_of_turn_and_can_float_nyc_for_the_next_round():
    game = operating_round(
        Company("PRR", par=67), Company("NYC", {C: 50}), privates={"MH": B}, rounds=2, at="track"
    )
    assert not game.lists("exchange MH for 10% of NYC from the initial offering")
    game.play("exchange MH for 10% of NYC from the initial offering")
    assert (game[B]["shares"], game.cash("NYC"), game.to_act) == ({"NYC": 10}, 1000, A)
    assert (game.play("pass").operator, game.where) == ("NYC", "operating round 2.2, track")


def test_mh_is_not_exchanged_by_a_company_or_in_the_auction():
    assert "only a player" in owning("MH").refusal(
        "exchange MH for 10% of NYC from the initial offering"
    )
    game = new_game(3).play(
        "buy SV for $20", "buy CS for $40", "buy DH for $70", "buy MH for $110", "pass", "pass"
    )
    assert not game.allows("exchange MH for 10% of NYC from the initial offering")


def test_pitfall_4_mh_ignores_the_certificate_limit_and_can_take_the_presidency():
    game = stock_round(
        Company("NYC", {A: 20, B: 20}),
        Company("PRR", {B: 60}),
        Company("CPR", {B: 40}),
        players=6,
        priority=B,
        privates={"MH": B},
    )
    assert "certificate limit" in game.refusal("buy 10% of NYC from the initial offering")
    game.play("exchange MH for 10% of NYC from the initial offering")
    assert (game["NYC"]["president"], game[B]["privates"]) == (B, [])


@pytest.mark.parametrize(
    ("buyer", "seller", "left"),
    [("B&O", "the bank", []), ("B&O", "NYC", []), ("PRR", "the bank", ["BO"])],
)
def test_bo_closes_when_b_and_o_buys_a_train_from_anyone(buyer, seller, left):
    game = operating_round(
        Company(buyer, cash=500), Company("NYC", trains="2"), privates={"BO": B}, at="train"
    )
    assert game.play(f"buy a 2-train from {seller} for $80")[B]["privates"] == left
