"""The formation of Prussia."""

import pytest

from gym18xx.envs.titles.t1835.parts import PR
from positions import A, B, C, Company, D
from positions.t1835 import operating_round, stock_round

# Berlin's west city to Magdeburg, for 50.
TRACK = "E17:9/1 E15:8/4 F14:5/3"


def first_4(*others, buyer=None, **setting):
    """The buyer has just bought the first 4-train."""
    buyer = buyer or Company("BY", cash=1500)
    game = operating_round(buyer, *others, phase="3+3", next_train="4", **setting)
    return game.to(buyer.name, "train").play("buy a 4-train")


def test_example_6_prussia_gets_par_for_its_sold_certificates_and_its_minors_cash():
    sold = Company("PR", {D: "10 10", A: "10"}, floated=False)
    game = first_4(Company("2", {B: 100}, 226, "3"), Company("4", {C: 100}, 50), sold)
    assert (game.to_act, game.moves()) == (B, ["pass", "form PR from minor 2"])
    game.play("form")
    assert (game.cash("PR"), game["PR"]["price"], game["PR"]["president"]) == (688, 154, B)
    game.play("exchange minor 4")
    assert (game.cash("PR"), game["PR"]["trains"], game["PR"]["tokens"]) == (
        738,
        ["3"],
        ["E19", "G5"],
    )
    assert (game["PR"]["president"], game.operator, game.step) == (D, "BY", "train")


def test_the_offer_is_repeated_at_the_start_of_every_round():
    game = first_4(Company("2", {B: 100}), privates={"HB": C}, rounds=2).play("pass", "pass")
    assert (game.pos.operating_round, game.step, game.cash(C)) == (2, "exchange", 530)
    assert game.play("pass").cash(C) == 560
    assert game.to_turn(3).moves() == ["pass", "form PR from minor 2"]


def test_the_first_lap_starts_with_the_founder_and_later_ones_with_the_priority_holder():
    game = first_4(
        Company("2", {C: 100}), Company("1", {B: 100}), Company("3", {D: 100}), privates={"BB": C}
    )
    seats = [game.play(move).to_act for move in ("form", "pass", "pass")]
    assert seats == [C, D, B]
    game.play("pass").to_turn(3)
    assert [game.to_act, game.play("pass").to_act, game.play("pass").to_act] == [B, C, D]
    assert game.play("pass").step == "stock"


def test_the_4_plus_4_forces_the_formation_but_no_other_exchange():
    game = operating_round(
        Company("BY", cash=440),
        Company("2", {B: 100}),
        Company("1", {B: 100}),
        phase="4",
        next_train="4+4",
    )
    game.to("BY", "train").play("buy a 4+4-train")
    assert (game["PR"]["floated"], game.moves()) == (True, ["pass", "exchange minor 1 for PR"])


def test_discards_come_before_the_offer():
    game = first_4(Company("2", {B: 100}, trains="3 3+3"))
    assert game.step == "discard"
    assert game.play("discard a 3-train").step == "exchange"


def test_prussia_discards_after_the_lap_by_its_new_presidents_choice():
    minors = [Company(name, {C: 100}, trains="3") for name in "1345"]
    game = first_4(Company("2", {B: 100}, trains="3+3"), *minors).play("form")
    game.play(*[f"exchange minor {name}" for name in "1345"])
    game.play("swap the president's 10% of PR for one 10%")
    assert (game.step, game.to_act) == ("discard", C)
    assert len(game.play("discard a 3-train")["PR"]["trains"]) == 4


def test_minor_5_frees_its_slot_in_berlin():
    game = first_4(Company("2", {B: 100}), Company("5", {B: 100})).play("form", "exchange minor 5")
    assert (game["PR"]["tokens"], game[B]["certificates"]["PR"]) == (["E19"], [10, 5])
    assert sum(map(bool, game.pos.tokens)) == 2  # PR's and BY's


def test_the_first_5_exchanges_everything_before_the_discards_and_closes_the_privates():
    minors = [Company("1", {C: 100}, 10, "3"), Company("4", {D: 100}, 20, "3")]
    prussia = Company("PR", {B: "P 10"}, trains="4 4", price=54)
    privates = {"BB": A, "HB": C, "NF": A}
    game = operating_round(
        Company("BY", cash=500), prussia, *minors, phase="4+4", privates=privates
    )
    game.to("BY", "train").play("buy a 5-train")
    assert [game[seat]["shares"]["PR"] for seat in range(4)] == [10, 20, 15, 10]
    assert (game.step, len(game["PR"]["trains"]), game[A]["privates"]) == ("discard", 4, [])


def test_a_buyer_that_is_exchanged_does_not_continue_its_turn():
    game = first_4(Company("BY", trains="3"), buyer=Company("2", {B: 100}, 1000)).play("form")
    assert (game.operator, game.step, game.waiting) == ("BY", "track", [])


def test_prussia_keeps_a_token_for_each_minor_in_a_hex_where_it_has_none():
    def free_token(*minors):
        prussia = Company("PR", {A: "P"}, trains="4", tokens="E19 F12 H16 O15 M9")
        game = operating_round(prussia, *minors, phase="4", privates={"NF": A}).to("PR")
        return bool(game.moves("use a private"))

    assert free_token(Company("1", {B: 100}), Company("5", {B: 100}))
    assert not free_token(Company("1", {B: 100}), Company("3", {B: 100}))


def test_formed_at_the_start_of_a_round_prussia_operates_in_it():
    game = operating_round(Company("2", {B: 100}, trains="3"), Company("BY"), phase="4").play(
        "form"
    )
    assert (game.operator, game.waiting) == ("PR", ["BY"])


def test_pitfall_17_formed_on_a_majors_purchase_prussia_waits_for_the_next_round():
    game = first_4(Company("2", {B: 100}, trains="3"), Company("SX", trains="3"), rounds=2).play(
        "form"
    )
    assert game.waiting == ["SX"]
    assert game.to("PR").pos.operating_round == 2


@pytest.mark.parametrize(
    ("exchanged", "operates"), [("minor 4", True), ("minor 1", False), ("BB", False)]
)
def test_pitfall_17_on_minor_1s_purchase_prussia_operates_if_nobody_would_earn_twice(
    exchanged, operates
):
    others = [Company("2", {B: 100}, trains="3"), Company("4", {B: 100}), Company("3", {C: 100})]
    game = first_4(*others, buyer=Company("1", {B: 100}, 360), privates={"BB": B, "HB": C})
    game.play("form", f"exchange {exchanged}", "pass", "pass")
    assert (game.operator, "PR" in game.waiting) == ("3", operates)


def test_pitfall_17_a_forced_exchange_of_what_has_paid_earns_no_dividend_in_this_round():
    minors = [Company("1", {C: 100}, 0), Company("3", {D: 100}, 500), Company("4", {D: 100})]
    prussia = Company("PR", {B: "P 10"}, trains="4")
    game = operating_round(
        prussia, *minors, phase="4+4", privates={"HB": A}, tiles=TRACK, rounds=2
    ).to("3", "train")
    game.play("buy a 5-train").to("PR", "dividend").play("pay out")
    assert game.cash() == [530, 510, 500, 505]  # only minor 4 had not operated
    game.until(lambda: game.pos.operating_round == 2).to("PR", "dividend").play("pay out")
    assert game.cash() == [535, 520, 503, 513]


def test_a_certificate_that_earns_nothing_in_this_round_is_the_first_to_be_sold():
    prussia = Company("PR", {B: "P 10 10", A: "10"}, trains="4", price=100)
    majors = [Company("SX", {C: "P"}, 500, price=120), Company("BY", {A: "P"}, price=110)]
    game = operating_round(*majors, prussia, phase="4+4", privates={"HB": A}, tiles=TRACK, cash=400)
    game.to("SX", "train").play("buy a 5-train").to("BY", "train")
    game.play("raise money", "sell a 10% of PR", "buy a 5-train").to("PR", "dividend")
    before = game.cash(A)
    assert game.play("pay out").cash(A) - before == game.pos.last_revenue[PR] // 10 > 0


def test_prussia_can_be_sold_as_soon_as_it_has_formed():
    sold = Company("PR", {A: "10"}, floated=False)
    assert stock_round(Company("2", {B: 100}), sold, phase="4").play("pass").moves("sell") == []
    game = stock_round(Company("2", {B: 100}), sold, phase="4").play("form")
    assert game.moves("sell") == ["sell a 10% of PR"]
