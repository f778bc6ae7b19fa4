"""Companies buying privates, and each private's power."""

import pytest

from t1830.builder import ORANGE, A, B, C, Company, auction, operating_round, stock_round
from t1830.moves import (
    PASS,
    PAY_OUT,
    RUN,
    bid,
    buy,
    buy_private,
    buy_train,
    exchange_mh,
    lay,
    sell,
    token,
)


def owning(private, cash=500, **company):
    return operating_round(
        Company("PRR", cash=cash, **company),
        phase="3",
        privates={private: "PRR"},
        tiles={"H10": "57/1"},
    )


@pytest.mark.parametrize(("phase", "legal"), [("2", False), ("3", True), ("4", True)])
def test_companies_buy_privates_in_phases_3_and_4(phase, legal):
    table = operating_round(Company("PRR", cash=500), phase=phase, privates={"CA": A})
    assert table.allows(buy_private("CA", 160)) == legal


@pytest.mark.parametrize(("cash", "prices"), [(500, (80, 320)), (200, (80, 200))])
def test_a_company_pays_half_to_twice_face_value_from_its_treasury(cash, prices):
    table = operating_round(Company("PRR", cash=cash), phase="3", privates={"CA": A})
    assert table.prices(buy_private("CA", 0)) == prices
    table.play(buy_private("CA", 200))
    assert (table.cash(A, "PRR"), table["PRR"]["privates"], table.step) == (
        (700, cash - 200),
        ["CA"],
        "track",
    )


def test_a_company_can_buy_a_private_at_every_decision_of_its_turn():
    table = operating_round(
        Company("B&O", cash=500, trains="2"), phase="3", privates={"SV": A}, tiles={"J14": "57/0"}
    )
    steps = []
    for move in (PASS, PASS, RUN, PAY_OUT, PASS, PASS):
        assert table.allows(buy_private("SV", 40))
        steps.append(table.step)
        table.play(move)
    assert steps == ["track", "token", "run", "dividend", "train", "privates"]


def test_bo_and_a_companys_privates_are_never_sold():
    table = operating_round(
        Company("PRR", cash=500), Company("NYC"), phase="3", privates={"BO": A, "SV": "NYC"}
    )
    assert "buy_company" not in table.kinds()


def test_cs_lays_one_free_unconnected_town_on_b20_besides_the_turns_tile():
    table = owning("CS")
    assert all(table.allows(lay("B20", tile, "CS")) for tile in ("3/0", "4/1", "58/0"))
    assert not table.allows(lay("B22", "9/1", "CS"))
    table.play(lay("B20", "4/1", "CS"))
    assert not table.allows(lay("B20", "4/1", "CS"))
    assert (table.cash("PRR"), table["PRR"]["privates"]) == (500, ["CS"])
    assert table.allows(lay("H14", "9/1"))


def test_an_unused_cs_keeps_the_turn_open_after_the_trains():
    table = owning("CS", cash=0, trains="2").play(PASS, RUN, PAY_OUT)
    assert table.step == "privates"
    assert table.play(lay("B20", "4/1", "CS")).where == "operating round 2.2, track"


@pytest.mark.parametrize("move", [lay("B20", "4/1", "CS"), lay("F16", "57/1", "DH")])
@pytest.mark.parametrize("owner", [A, "NYC"])
def test_only_the_owning_company_uses_cs_or_dh(move, owner):
    table = operating_round(
        Company("PRR", cash=500), Company("NYC"), phase="3", privates={"CS": owner, "DH": owner}
    )
    assert not table.allows(move)


def test_the_powers_of_cs_and_dh_lapse_once_their_hex_has_a_tile():
    table = operating_round(
        Company("PRR", cash=500),
        phase="3",
        privates={"CS": "PRR", "DH": "PRR"},
        tiles={"B20": "4/1", "F16": "57/1"},
    )
    assert not table.allows(lay("B20", "58/0", "CS"))
    assert not table.allows(lay("F16", "14/0", "DH"))


def test_dh_lays_57_on_f16_for_120_as_the_turns_tile():
    move = lay("F16", "57/1", "DH")
    assert "terrain" in owning("DH", cash=119).refusal(move)
    assert not owning("DH").play(lay("H14", "9/1")).allows(move)
    table = owning("DH", cash=120).play(move)
    assert (table.cash("PRR"), table["PRR"]["privates"]) == (0, ["DH"])
    assert "lay_tile" not in table.kinds()


def test_dhs_free_token_uses_up_the_turns_token_and_the_40_dollar_one():
    table = owning("DH", trains="2").play(lay("F16", "57/1", "DH"))
    assert not table.allows(token("H10"))
    table.play(token("F16"))
    assert (table.cash("PRR"), table.step) == (380, "run")
    assert table.play(RUN, PAY_OUT, PASS, PASS, token("H10")).cash("PRR") == 380 + 15 - 100


def test_declining_dhs_token_is_final_and_leaves_the_usual_token_step():
    table = owning("DH").play(lay("F16", "57/1", "DH"), PASS)
    assert not table.allows(token("F16"))
    assert table.play(token("H10")).cash("PRR") == 340


def test_dh_offers_no_token_to_a_company_that_has_none_left():
    table = owning("DH", tokens=["H12", "H10", "D2", "D14"]).play(lay("F16", "57/1", "DH"))
    assert table.step == "train"


@pytest.mark.parametrize(("source", "pool"), [("unsold", 10), ("pool", 0)])
def test_mh_closes_for_an_nyc_share_and_is_not_the_turns_purchase(source, pool):
    table = stock_round(Company("NYC", {B: 20, "pool": 10}), privates={"MH": A}).play(
        exchange_mh(source)
    )
    assert table[A] == {"cash": 500, "shares": {"NYC": 10}, "privates": []}
    assert table["NYC"]["pool"] == pool
    assert table.allows(buy("NYC"))


def test_mh_needs_no_started_nyc_and_does_not_affect_passes_or_priority():
    table = stock_round(privates={"MH": B}, turn=1).play(PASS, exchange_mh(), PASS, PASS)
    assert (table[B]["shares"], table.where, table.to_act) == (
        {"NYC": 10},
        "stock round 2, stock",
        A,
    )


@pytest.mark.parametrize(
    ("held", "cell", "legal"), [(50, None, True), (60, None, False), (60, ORANGE, True)]
)
def test_mh_keeps_the_60_percent_limit(held, cell, legal):
    assert (
        stock_round(Company("NYC", {A: held}, cell=cell), privates={"MH": A}).allows(exchange_mh())
        == legal
    )


def test_mh_may_be_exchanged_after_selling_nyc():
    assert (
        stock_round(Company("NYC"), privates={"MH": A})
        .play(sell("NYC"))
        .allows(exchange_mh("pool"))
    )


def test_mh_is_accepted_out_of_turn_and_can_float_nyc_for_the_next_round():
    table = operating_round(
        Company("PRR", par=67), Company("NYC", {C: 50}), privates={"MH": B}, rounds=2
    )
    assert not table.lists(exchange_mh())
    table.play(exchange_mh())
    assert (table[B]["shares"], table.cash("NYC"), table.to_act) == ({"NYC": 10}, 1000, A)
    assert (table.play(PASS).operator, table.where) == ("NYC", "operating round 2.2, track")


def test_mh_is_not_exchanged_by_a_company_or_in_the_auction():
    assert "only a player" in owning("MH").refusal(exchange_mh())
    table = auction(3).play(bid("SV", 20), bid("CS", 40), bid("DH", 70), bid("MH", 110), PASS, PASS)
    assert not table.allows(exchange_mh())


def test_pitfall_4_mh_ignores_the_certificate_limit_and_can_take_the_presidency():
    table = stock_round(
        Company("NYC", {A: 20, B: 20}),
        Company("PRR", {B: 60}),
        Company("CPR", {B: 40}),
        players=6,
        priority=B,
        privates={"MH": B},
    )
    assert "certificate limit" in table.refusal(buy("NYC"))
    table.play(exchange_mh())
    assert (table["NYC"]["president"], table[B]["privates"]) == (B, [])


@pytest.mark.parametrize(
    ("buyer", "seller", "left"), [("B&O", "bank", []), ("B&O", "NYC", []), ("PRR", "bank", ["BO"])]
)
def test_bo_closes_when_b_and_o_buys_a_train_from_anyone(buyer, seller, left):
    table = operating_round(
        Company(buyer, cash=500), Company("NYC", trains="2"), privates={"BO": B}, at="train"
    )
    assert table.play(buy_train("2", seller))[B]["privates"] == left
