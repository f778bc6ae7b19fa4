"""Buying trains, phases, rust, discards and trade-ins."""

import pytest

from positions import A, B, C, Company
from positions.t1830 import operating_round

PRICES = {"2": 80, "3": 180, "4": 300, "5": 450, "6": 630, "D": 1100}


def from_bank(train, source="bank"):
    return f"buy a {train}-train from the {source} for ${PRICES[train]}"


def buying(*companies, **setting):
    return operating_round(*companies, at="train", **setting)


def test_the_bank_sells_in_order_at_face_value():
    game = buying(Company("PRR", cash=500), Company("NYC", trains="2 2 2 2"))
    assert game.prices("buy a 2-train from the bank") == (80, 80)
    assert "in order" in game.play("buy a 2-train from the bank for $80").refusal(
        "buy a 3-train from the bank for $180"
    )
    assert (
        game.play(
            "buy a 2-train from the bank for $80", "buy a 3-train from the bank for $180"
        ).cash("PRR")
        == 160
    )


@pytest.mark.parametrize(("cash", "asked"), [(79, False), (80, True)])
def test_a_company_is_asked_only_if_it_can_buy_some_train(cash, asked):
    assert (buying(Company("PRR", cash=cash)).step == "train") == asked


def test_the_president_does_not_help_with_a_voluntary_purchase():
    game = buying(Company("PRR", cash=79), Company("NYC", trains="2"))
    assert "forced purchase" in game.refusal("buy a 2-train from the bank for $80")


def test_another_companys_train_even_its_last_costs_from_1_to_the_whole_treasury():
    game = buying(Company("PRR", cash=700), Company("NYC", trains="2"))
    assert game.prices("buy a 2-train from NYC") == (1, 700)
    game.play("buy a 2-train from NYC for $699")
    assert game.cash("PRR", "NYC") == [1, 699]
    assert (game["PRR"]["trains"], game["NYC"]["trains"]) == (["2"], [])


def test_a_discarded_train_is_bought_from_the_bank_at_face_value():
    game = buying(Company("PRR", cash=500), phase="5", discards="3", bank=1000)
    assert game.prices("buy a 3-train from the discards") == (180, 180)
    assert game.play("buy a 3-train from the discards for $180")["bank"] == 1180


@pytest.mark.parametrize(
    ("phase", "limit"), [("2", 4), ("3", 4), ("4", 3), ("5", 2), ("6", 2), ("D", 2)]
)
def test_the_train_limit_falls_from_four_to_two(phase, limit):
    game = buying(Company("PRR", cash=5000), phase=phase)
    while game.allows(from_bank(phase)):
        game.play(from_bank(phase))
    assert game["PRR"]["trains"] == [phase] * limit


def test_a_company_at_the_limit_cannot_buy_the_train_that_would_rust_its_own():
    game = buying(Company("PRR", cash=500, trains="2 2 2 2"), phase="3", next_train="4")
    assert "buy_train" not in game.kinds()


@pytest.mark.parametrize(
    ("phase", "new", "rusted"), [("3", "4", "2"), ("5", "6", "3"), ("6", "D", "4")]
)
def test_the_first_4_6_and_d_rust_trains_at_once_in_the_discards_too(phase, new, rusted):
    game = buying(
        Company("PRR", cash=3000, trains=rusted),
        Company("NYC", trains=rusted),
        phase=phase,
        next_train=new,
        discards=rusted,
    )
    assert game.allows(from_bank(rusted, "discards"))
    game.play(from_bank(new))
    assert (game["phase"], game["PRR"]["trains"], game["NYC"]["trains"]) == (new, [new], [])
    assert "no such train" in game.refusal(from_bank(rusted, "discards"))


def test_the_first_5_closes_all_privates():
    game = buying(
        Company("PRR", cash=450), phase="4", next_train="5", privates={"SV": "PRR", "BO": B}
    )
    game.play("buy a 5-train from the bank for $450")
    assert game["PRR"]["privates"] == game[B]["privates"] == []


def test_companies_over_the_new_limit_discard_unpaid_in_list_order_before_the_buyer_goes_on():
    game = buying(
        Company("B&M", cash=1000),
        Company("CPR", {C: 60}, trains="3 3 4"),
        Company("NYC", {B: 60}, par=67, trains="3 4 4"),
        phase="4",
        next_train="5",
    ).play("buy a 5-train from the bank for $450")
    assert (game.to_act, game.kinds()) == (B, {"discard_train"})
    assert not game.allows("discard a 5-train")
    assert game.play("discard a 4-train").to_act == C
    game.play("discard a 3-train")
    assert (game["NYC"]["trains"], game.cash("NYC"), game.to_act) == (["3", "4"], 0, A)
    assert game.allows("buy a 4-train from the discards for $300")


def test_the_buyer_of_the_first_5_may_have_to_discard_too():
    game = buying(Company("PRR", cash=450, trains="3 4"), phase="4", next_train="5").play(
        "buy a 5-train from the bank for $450"
    )
    assert game.play("discard a 3-train")["PRR"]["trains"] == ["4", "5"]


def test_diesels_go_on_sale_with_the_first_6():
    game = buying(Company("PRR", cash=2000), phase="5", next_train="6")
    assert not game.allows("buy a D-train from the bank for $1100")
    game.play("buy a 6-train from the bank for $630")
    assert game.allows("buy a 6-train from the bank for $630")
    assert game.prices("buy a D-train from the bank") == (1100, 1100)


@pytest.mark.parametrize("old", "456")
def test_a_4_5_or_6_and_800_buy_a_diesel_even_at_the_limit(old):
    assert buying(Company("PRR", cash=799, trains=f"{old} 5"), phase="6").step != "train"
    game = buying(Company("PRR", cash=800, trains=f"{old} 5"), phase="6").play(
        f"trade in a {old}-train for a D-train and pay $800"
    )
    assert (game["PRR"]["trains"], game.cash("PRR"), game["phase"]) == (["5", "D"], 0, "D")


def test_a_traded_train_joins_the_discards():
    game = buying(Company("PRR", cash=1250, trains="5"), phase="6").play(
        "trade in a 5-train for a D-train and pay $800"
    )
    assert game.play("buy a 5-train from the discards for $450")["PRR"]["trains"] == ["5", "D"]


def test_there_is_no_trade_in_before_the_first_6():
    assert not buying(Company("PRR", cash=900, trains="5"), phase="5", next_train="6").allows(
        "trade in a 5-train for a D-train and pay $800"
    )
