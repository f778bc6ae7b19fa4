"""Station tokens, and the homes of NYC and ERIE."""

import pytest

from positions import A, B, Company
from positions.t1830 import operating_round

LINE = "H10:57/1 H14:9/1 H16:57/1"


@pytest.mark.parametrize(
    ("name", "home"),
    [
        ("PRR", "H12"),
        ("NYC", "E19"),
        ("CPR", "A19"),
        ("B&O", "I15"),
        ("C&O", "F6"),
        ("ERIE", "E11"),
        ("NYNH", "G19"),
        ("B&M", "E23"),
    ],
)
def test_the_home_token_is_placed_free_at_the_first_turn(name, home):
    game = operating_round(Company(name, cash=670, tokens=""))
    assert (game[name]["tokens"], game.cash(name), game.step) == ([home], 670, "track")


def test_one_more_token_may_follow_the_home_token_in_a_turn():
    game = operating_round(Company("PRR", cash=500, tokens=""), tiles=LINE).play(
        "pass", "place a token on H10"
    )
    assert (game["PRR"]["tokens"], game.step) == (["H10", "H12"], "train")


@pytest.mark.parametrize(("tokens", "cost"), [("H12", 40), ("H12 H16", 100)])
def test_a_token_costs_40_and_then_100_and_is_skipped_without_the_cash(tokens, cost):
    poor, rich = (
        operating_round(Company("PRR", cash=cash, tokens=tokens), tiles=LINE, at="token")
        for cash in (cost - 1, cost)
    )
    assert poor.step == "train"
    assert rich.play("place a token on H10").cash("PRR") == 0


def test_a_company_has_only_its_own_number_of_tokens():
    def step(name):
        return operating_round(
            Company(name, cash=500, tokens="H12 H16"), tiles=LINE, at="token"
        ).step

    assert (step("B&O"), step("B&M")) == ("token", "train")


def test_a_token_needs_a_reached_city_with_an_empty_slot():
    game = operating_round(
        Company("PRR", cash=500), Company("B&O", tokens="I15 H16"), tiles=LINE, at="token"
    )
    assert game.allows("place a token on H10")
    assert "no empty slot" in game.refusal("place a token on H16")
    assert "does not reach" in game.refusal("place a token on D14")


def test_a_company_has_one_token_in_a_hex_and_none_in_a_town():
    tiles = "J14:14/0 I17:9/1"
    game = operating_round(
        Company("B&O", cash=500, tokens="I15"), tiles=tiles, phase="3", at="token"
    )
    assert "cities" in game.refusal("place a token on I19")
    game = operating_round(
        Company("PRR", cash=500, tokens="H12 H10"), tiles="H10:14/0 H14:9/1 H16:57/1", at="token"
    )
    assert "one token in a hex" in game.refusal("place a token on H10")


@pytest.mark.parametrize(("albany", "legal"), [("57/1", False), ("14/0", True)])
def test_a_home_slot_is_reserved_but_does_not_block(albany, legal):
    game = operating_round(
        Company("B&M", cash=200, tokens="F16"), tiles=f"F16:57/0 E17:8/4 E19:{albany}"
    )
    assert game.allows("lay tile 9 on E21 at rotation 1")
    assert game.play("pass").allows("place a token on E19") == legal


def test_erie_picks_its_city_before_laying_track_when_e11_has_a_tile():
    game = operating_round(Company("ERIE", tokens=""), tiles="E11:59/0", phase="3")
    assert game.kinds() == {"place_token"}
    assert game.allows("place a token on E11 city 0")
    game.play("place a token on E11 city 1")
    assert (game.cities("ERIE"), game.step) == (["E11.1"], "track")


def nyc_near_buffalo(*others):
    nyc = Company("NYC", cash=500, tokens="E19 D14")
    return operating_round(nyc, *others, tiles="E13:8/1", phase="3").play(
        "lay tile 59 on E11 at rotation 2"
    )


def test_pitfall_8_nobody_places_a_token_on_e11_before_erie():
    game = nyc_near_buffalo()
    assert game.step == "train"
    assert not any(game.allows(f"place a token on {city}") for city in ("E11 city 0", "E11 city 1"))


def test_pitfall_8_the_company_that_lays_e11_picks_eries_city():
    game = nyc_near_buffalo(Company("ERIE", {B: 60}))
    assert (game.to_act, game.kinds()) == (A, {"place_token"})
    game.play("place a token on E11 city 0")
    assert (game.cities("ERIE"), game.cash("NYC")) == (["E11.0"], 500)
    assert game.allows("place a token on E11 city 1")
