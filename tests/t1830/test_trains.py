"""Buying trains, phases, rust, discards and trade-ins."""

import pytest

from t1830.builder import A, B, C, Company, operating_round
from t1830.moves import buy_train, discard, trade_in


def buying(*companies, **setting):
    return operating_round(*companies, at="train", **setting)


def test_the_bank_sells_in_order_at_face_value():
    table = buying(Company("PRR", cash=500), Company("NYC", trains="2222"))
    assert table.prices(buy_train("2")) == (80, 80)
    assert "in order" in table.play(buy_train("2")).refusal(buy_train("3"))
    assert table.play(buy_train("2"), buy_train("3")).cash("PRR") == 160


@pytest.mark.parametrize(("cash", "asked"), [(79, False), (80, True)])
def test_a_company_is_asked_only_if_it_can_buy_some_train(cash, asked):
    assert (buying(Company("PRR", cash=cash)).step == "train") == asked


def test_the_president_does_not_help_with_a_voluntary_purchase():
    table = buying(Company("PRR", cash=79), Company("NYC", trains="2"))
    assert "forced purchase" in table.refusal(buy_train("2"))


def test_another_companys_train_even_its_last_costs_from_1_to_the_whole_treasury():
    table = buying(Company("PRR", cash=700), Company("NYC", trains="2"))
    assert table.prices(buy_train("2", "NYC")) == (1, 700)
    table.play(buy_train("2", "NYC", 699))
    assert table.cash("PRR", "NYC") == (1, 699)
    assert (table["PRR"]["trains"], table["NYC"]["trains"]) == (["2"], [])


def test_a_discarded_train_is_bought_from_the_bank_at_face_value():
    table = buying(Company("PRR", cash=500), phase="5", discards="3", bank=1000)
    assert table.prices(buy_train("3", "discards")) == (180, 180)
    assert table.play(buy_train("3", "discards"))["bank"] == 1180


@pytest.mark.parametrize(
    ("phase", "limit"), [("2", 4), ("3", 4), ("4", 3), ("5", 2), ("6", 2), ("D", 2)]
)
def test_the_train_limit_falls_from_four_to_two(phase, limit):
    table = buying(Company("PRR", cash=5000), phase=phase)
    while table.allows(buy_train(phase)):
        table.play(buy_train(phase))
    assert table["PRR"]["trains"] == [phase] * limit


def test_a_company_at_the_limit_cannot_buy_the_train_that_would_rust_its_own():
    table = buying(Company("PRR", cash=500, trains="2222"), phase="3", next_train="4")
    assert "buy_train" not in table.kinds()


@pytest.mark.parametrize(
    ("phase", "new", "rusted"), [("3", "4", "2"), ("5", "6", "3"), ("6", "D", "4")]
)
def test_the_first_4_6_and_d_rust_trains_at_once_in_the_discards_too(phase, new, rusted):
    table = buying(
        Company("PRR", cash=3000, trains=rusted),
        Company("NYC", trains=rusted),
        phase=phase,
        next_train=new,
        discards=rusted,
    )
    assert table.allows(buy_train(rusted, "discards"))
    table.play(buy_train(new))
    assert (table["phase"], table["PRR"]["trains"], table["NYC"]["trains"]) == (new, [new], [])
    assert "no such train" in table.refusal(buy_train(rusted, "discards"))


def test_the_first_5_closes_all_privates():
    table = buying(
        Company("PRR", cash=450), phase="4", next_train="5", privates={"SV": "PRR", "BO": B}
    )
    table.play(buy_train("5"))
    assert table["PRR"]["privates"] == table[B]["privates"] == []


def test_companies_over_the_new_limit_discard_unpaid_in_list_order_before_the_buyer_goes_on():
    table = buying(
        Company("B&M", cash=1000),
        Company("CPR", {C: 60}, trains="334"),
        Company("NYC", {B: 60}, par=67, trains="344"),
        phase="4",
        next_train="5",
    ).play(buy_train("5"))
    assert (table.to_act, table.kinds()) == (B, {"discard_train"})
    assert not table.allows(discard("5"))
    assert table.play(discard("4")).to_act == C
    table.play(discard("3"))
    assert (table["NYC"]["trains"], table.cash("NYC"), table.to_act) == (["3", "4"], 0, A)
    assert table.allows(buy_train("4", "discards"))


def test_the_buyer_of_the_first_5_may_have_to_discard_too():
    table = buying(Company("PRR", cash=450, trains="34"), phase="4", next_train="5").play(
        buy_train("5")
    )
    assert table.play(discard("3"))["PRR"]["trains"] == ["4", "5"]


def test_diesels_go_on_sale_with_the_first_6():
    table = buying(Company("PRR", cash=2000), phase="5", next_train="6")
    assert not table.allows(buy_train("D"))
    table.play(buy_train("6"))
    assert table.allows(buy_train("6"))
    assert table.prices(buy_train("D")) == (1100, 1100)


@pytest.mark.parametrize("old", "456")
def test_a_4_5_or_6_and_800_buy_a_diesel_even_at_the_limit(old):
    assert buying(Company("PRR", cash=799, trains=old + "5"), phase="6").step != "train"
    table = buying(Company("PRR", cash=800, trains=old + "5"), phase="6").play(trade_in(old))
    assert (table["PRR"]["trains"], table.cash("PRR"), table["phase"]) == (["5", "D"], 0, "D")


def test_a_traded_train_joins_the_discards():
    table = buying(Company("PRR", cash=1250, trains="5"), phase="6").play(trade_in("5"))
    assert table.play(buy_train("5", "discards"))["PRR"]["trains"] == ["5", "D"]


def test_there_is_no_trade_in_before_the_first_6():
    assert not buying(Company("PRR", cash=900, trains="5"), phase="5", next_train="6").allows(
        trade_in("5")
    )
