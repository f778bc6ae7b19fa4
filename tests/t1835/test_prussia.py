"""The formation of Prussia."""

import pytest

from gym18xx.envs.titles.t1835.parts import PR
from t1835.tabletop import A, B, C, Company, D, operating_round, stock_round

# Berlin's west city to Magdeburg, for 50.
TRACK = "E17:9/1 E15:8/4 F14:5/3"


def first_4(*others, buyer=None, **setting):
    """The buyer has just bought the first 4-train."""
    buyer = buyer or Company("BY", cash=1500)
    table = operating_round(buyer, *others, sold="3+3!", **setting)
    return table.to(buyer.name, "train").play("buy a 4-train")


def test_example_6_prussia_gets_par_for_its_sold_certificates_and_its_minors_cash():
    sold = Company("PR", {D: "10 10", A: "10"}, floated=False)
    table = first_4(Company("2", B, 226, "3"), Company("4", C, 50), sold)
    assert (table.to_act, table.moves()) == (B, ["pass", "form PR from minor 2"])
    table.play("form")
    assert (table.cash("PR"), table["PR"]["price"], table["PR"]["president"]) == (688, 154, B)
    table.play("exchange minor 4")
    assert (table.cash("PR"), table["PR"]["trains"], table["PR"]["tokens"]) == (
        738,
        ["3"],
        ["E19", "G5"],
    )
    assert (table["PR"]["president"], table.operator, table.step) == (D, "BY", "train")


def test_the_offer_is_repeated_at_the_start_of_every_round():
    table = first_4(Company("2", B), privates={"HB": C}, rounds=2).play("pass", "pass")
    assert (table.pos.operating_round, table.step, table.cash(C)) == (2, "exchange", 530)
    assert table.play("pass").cash(C) == 560
    assert table.to_stock_round(3).moves() == ["pass", "form PR from minor 2"]


def test_the_first_lap_starts_with_the_founder_and_later_ones_with_the_priority_holder():
    table = first_4(Company("2", C), Company("1", B), Company("3", D), privates={"BB": C})
    seats = [table.play(move).to_act for move in ("form", "pass", "pass")]
    assert seats == [C, D, B]
    table.play("pass").to_stock_round(3)
    assert [table.to_act, table.play("pass").to_act, table.play("pass").to_act] == [B, C, D]
    assert table.play("pass").step == "stock"


def test_the_4_plus_4_forces_the_formation_but_no_other_exchange():
    table = operating_round(Company("BY", cash=440), Company("2", B), Company("1", B), sold="4!")
    table.to("BY", "train").play("buy a 4+4-train")
    assert (table["PR"]["floated"], table.moves()) == (True, ["pass", "exchange minor 1 for PR"])


def test_discards_come_before_the_offer():
    table = first_4(Company("2", B, trains="3 3+3"))
    assert table.step == "discard"
    assert table.play("discard a 3-train").step == "exchange"


def test_prussia_discards_after_the_lap_by_its_new_presidents_choice():
    minors = [Company(name, C, trains="3") for name in "1345"]
    table = first_4(Company("2", B, trains="3+3"), *minors).play("form")
    table.play(*[f"exchange minor {name}" for name in "1345"])
    table.play("swap the president's 10% of PR for one 10%")
    assert (table.step, table.to_act) == ("discard", C)
    assert len(table.play("discard a 3-train")["PR"]["trains"]) == 4


def test_minor_5_frees_its_slot_in_berlin():
    table = first_4(Company("2", B), Company("5", B)).play("form", "exchange minor 5")
    assert (table["PR"]["tokens"], table.certificates(B, "PR")) == (["E19"], [10, 5])
    assert sum(map(bool, table.pos.tokens)) == 2  # PR's and BY's


def test_the_first_5_exchanges_everything_before_the_discards_and_closes_the_privates():
    minors = [Company("1", C, 10, "3"), Company("4", D, 20, "3")]
    prussia = Company("PR", {B: "P 10"}, trains="4 4", price=54)
    privates = {"BB": A, "HB": C, "NF": A}
    table = operating_round(
        Company("BY", cash=500), prussia, *minors, sold="4+4", privates=privates
    )
    table.to("BY", "train").play("buy a 5-train")
    assert [table[seat]["shares"]["PR"] for seat in range(4)] == [10, 20, 15, 10]
    assert (table.step, len(table["PR"]["trains"]), table[A]["privates"]) == ("discard", 4, [])


def test_a_buyer_that_is_exchanged_does_not_continue_its_turn():
    table = first_4(Company("BY", trains="3"), buyer=Company("2", B, 1000)).play("form")
    assert (table.operator, table.step, table.waiting) == ("BY", "track", [])


def test_prussia_keeps_a_token_for_each_minor_in_a_hex_where_it_has_none():
    def free_token(*minors):
        prussia = Company("PR", {A: "P"}, trains="4", tokens="F12 H16 O15 M9")
        table = operating_round(prussia, *minors, sold="4", privates={"NF": A}).to("PR")
        return bool(table.moves("use a private"))

    assert free_token(Company("1", B), Company("5", B))
    assert not free_token(Company("1", B), Company("3", B))


def test_formed_at_the_start_of_a_round_prussia_operates_in_it():
    table = operating_round(Company("2", B, trains="3"), Company("BY"), sold="4").play("form")
    assert (table.operator, table.waiting) == ("PR", ["BY"])


def test_pitfall_17_formed_on_a_majors_purchase_prussia_waits_for_the_next_round():
    table = first_4(Company("2", B, trains="3"), Company("SX", trains="3"), rounds=2).play("form")
    assert table.waiting == ["SX"]
    assert table.to("PR").pos.operating_round == 2


@pytest.mark.parametrize(
    ("exchanged", "operates"), [("minor 4", True), ("minor 1", False), ("BB", False)]
)
def test_pitfall_17_on_minor_1s_purchase_prussia_operates_if_nobody_would_earn_twice(
    exchanged, operates
):
    others = [Company("2", B, trains="3"), Company("4", B), Company("3", C)]
    table = first_4(*others, buyer=Company("1", B, 360), privates={"BB": B, "HB": C})
    table.play("form", f"exchange {exchanged}", "pass", "pass")
    assert (table.operator, "PR" in table.waiting) == ("3", operates)


def test_pitfall_17_a_forced_exchange_of_what_has_paid_earns_no_dividend_in_this_round():
    minors = [Company("1", C, 0), Company("3", D, 500), Company("4", D)]
    prussia = Company("PR", {B: "P 10"}, trains="4")
    table = operating_round(
        prussia, *minors, sold="4+4", privates={"HB": A}, tiles=TRACK, rounds=2
    ).to("3", "train")
    table.play("buy a 5-train").to("PR", "dividend").play("pay out")
    assert table.cash() == [530, 510, 500, 505]  # only minor 4 had not operated
    table.until(lambda: table.pos.operating_round == 2).to("PR", "dividend").play("pay out")
    assert table.cash() == [535, 520, 503, 513]


def test_a_certificate_that_earns_nothing_in_this_round_is_the_first_to_be_sold():
    prussia = Company("PR", {B: "P 10 10", A: "10"}, trains="4", price=100)
    majors = [Company("SX", {C: "P"}, 500, price=120), Company("BY", {A: "P"}, price=110)]
    table = operating_round(*majors, prussia, sold="4+4", privates={"HB": A}, tiles=TRACK, cash=400)
    table.to("SX", "train").play("buy a 5-train").to("BY", "train")
    table.play("raise money", "sell a 10% of PR", "buy a 5-train").to("PR", "dividend")
    before = table.cash(A)
    assert table.play("pay out").cash(A) - before == table.pos.last_revenue[PR] // 10 > 0


def test_prussia_can_be_sold_as_soon_as_it_has_formed():
    sold = Company("PR", {A: "10"}, floated=False)
    assert stock_round(Company("2", B), sold, sold="4").play("pass").moves("sell") == []
    table = stock_round(Company("2", B), sold, sold="4").play("form")
    assert table.moves("sell") == ["sell a 10% of PR"]
