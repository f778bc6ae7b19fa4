"""Station tokens, and the homes of NYC and ERIE."""

import pytest

from t1830.builder import A, B, Company, operating_round
from t1830.moves import PASS, lay, token

LINE = {"H10": "57/1", "H14": "9/1", "H16": "57/1"}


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
    table = operating_round(Company(name, cash=670, tokens=[]))
    assert (table[name]["tokens"], table.cash(name), table.step) == ([home], 670, "track")


def test_one_more_token_may_follow_the_home_token_in_a_turn():
    table = operating_round(Company("PRR", cash=500, tokens=[]), tiles=LINE).play(
        PASS, token("H10")
    )
    assert (table["PRR"]["tokens"], table.step) == (["H10", "H12"], "train")


@pytest.mark.parametrize(("tokens", "cost"), [(["H12"], 40), (["H12", "H16"], 100)])
def test_a_token_costs_40_and_then_100_and_is_skipped_without_the_cash(tokens, cost):
    poor, rich = (
        operating_round(Company("PRR", cash=cash, tokens=tokens), tiles=LINE, at="token")
        for cash in (cost - 1, cost)
    )
    assert poor.step == "train"
    assert rich.play(token("H10")).cash("PRR") == 0


def test_a_company_has_only_its_own_number_of_tokens():
    def step(name):
        return operating_round(
            Company(name, cash=500, tokens=["H12", "H16"]), tiles=LINE, at="token"
        ).step

    assert (step("B&O"), step("B&M")) == ("token", "train")


def test_a_token_needs_a_reached_city_with_an_empty_slot():
    table = operating_round(
        Company("PRR", cash=500), Company("B&O", tokens=["I15", "H16"]), tiles=LINE, at="token"
    )
    assert table.allows(token("H10"))
    assert "no empty slot" in table.refusal(token("H16"))
    assert "does not reach" in table.refusal(token("D14"))


def test_a_company_has_one_token_in_a_hex_and_none_in_a_town():
    tiles = {"J14": "14/0", "I17": "9/1"}
    table = operating_round(
        Company("B&O", cash=500, tokens=["I15"]), tiles=tiles, phase="3", at="token"
    )
    assert "cities" in table.refusal(token("I19"))
    table = operating_round(
        Company("PRR", cash=500, tokens=["H12", "H10"]), tiles=LINE | {"H10": "14/0"}, at="token"
    )
    assert "one token in a hex" in table.refusal(token("H10"))


@pytest.mark.parametrize(("albany", "legal"), [("57/1", False), ("14/0", True)])
def test_a_home_slot_is_reserved_but_does_not_block(albany, legal):
    table = operating_round(
        Company("B&M", cash=200, tokens=["F16"]), tiles={"F16": "57/0", "E17": "8/4", "E19": albany}
    )
    assert table.allows(lay("E21", "9/1"))
    assert table.play(PASS).allows(token("E19")) == legal


def test_erie_picks_its_city_before_laying_track_when_e11_has_a_tile():
    table = operating_round(Company("ERIE", tokens=[]), tiles={"E11": "59/0"}, phase="3")
    assert table.kinds() == {"place_token"}
    assert table.allows(token("E11-0"))
    table.play(token("E11-1"))
    assert (table.cities("ERIE"), table.step) == ({("E11", 1)}, "track")


def nyc_near_buffalo(*others):
    nyc = Company("NYC", cash=500, tokens=["E19", "D14"])
    return operating_round(nyc, *others, tiles={"E13": "8/1"}, phase="3").play(lay("E11", "59/2"))


def test_pitfall_8_nobody_places_a_token_on_e11_before_erie():
    table = nyc_near_buffalo()
    assert table.step == "train"
    assert not any(table.allows(token(city)) for city in ("E11-0", "E11-1"))


def test_pitfall_8_the_company_that_lays_e11_picks_eries_city():
    table = nyc_near_buffalo(Company("ERIE", {B: 60}))
    assert (table.to_act, table.kinds()) == (A, {"place_token"})
    table.play(token("E11-0"))
    assert (table.cities("ERIE"), table.cash("NYC")) == ({("E11", 0)}, 500)
    assert table.allows(token("E11-1"))
