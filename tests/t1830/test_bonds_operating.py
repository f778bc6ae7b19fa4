"""The variant `bonds` in operating rounds: issues, interest and redemption."""

import pytest

from positions import A, B, C, Company
from positions.t1830 import SHORT_LINE, operating_round

# Class, raised, interest, cost of redemption, certificates, and what each one gets on redemption.
CLASSES = [
    ("A", 90, 10, 110, 1, 120),
    ("B", 85, 15, 115, 1, 130),
    ("C", 160, 40, 240, 2, 140),
    ("D", 225, 75, 375, 3, 150),
    ("E", 140, 60, 260, 2, 160),
]
LATER = Company("NYC", {C: 60}, par=67)  # keeps the round open


def turn(*companies, phase="5", **setting):
    return operating_round(*companies, variants=["bonds"], phase=phase, **setting)


def issuable(game):
    return "".join(letter for letter in "ABCDE" if game.allows(f"issue the class {letter} bonds"))


def test_without_the_variant_there_are_no_bonds():
    game = operating_round(Company("PRR"))
    assert "issue_bonds" not in game.kinds()
    assert "bonds" not in game["PRR"]


@pytest.mark.parametrize("row", CLASSES, ids="ABCDE")
def test_each_class_raises_charges_and_repays_what_the_table_says(row):
    letter, raised, interest, cost, certificates, repaid = row
    game = turn(Company("PRR"), bank=1000).play(f"issue the class {letter} bonds")
    assert (game.cash("PRR"), game["bank"], game["PRR"]["bonds"]) == (
        raised,
        1000 - raised,
        [letter],
    )

    held = Company("PRR", cash=1000, bonds=letter, bondholders={B: letter * certificates})
    game = turn(held, LATER, at="interest")
    assert game.cash("PRR", B) == [1000 - interest, 500]
    game.play(f"redeem the class {letter} bonds")
    assert game.cash("PRR", B) == [1000 - interest - cost, 500 + certificates * repaid]
    assert (game["PRR"]["bonds"], game[B]["bonds"]) == ([], {})
    assert turn(held, at="interest").until("2.2").cash(B) == 500 + interest


@pytest.mark.parametrize(
    ("phase", "classes"), [("2", "A"), ("3", "ABC"), ("4", "ABC"), ("5", "ABCDE"), ("D", "ABCDE")]
)
def test_classes_come_with_the_first_3_train_and_the_first_5_train(phase, classes):
    assert issuable(turn(Company("PRR"), phase=phase)) == classes


def test_a_company_issues_one_class_a_turn_and_none_that_is_outstanding():
    game = turn(Company("PRR", cash=100, bonds="B"), LATER)
    assert issuable(game) == "ACDE"
    assert issuable(game.play("issue the class A bonds")) == ""
    while game.operator == "PRR":
        game.play("pass")
    assert issuable(game) == "ABCDE"
    assert issuable(game.until("2.2")) == "CDE"


def test_a_turn_is_track_token_run_dividend_interest_redemption_trains_with_an_issue_at_each():
    company = Company("B&O", cash=0, trains="3", bonds="AB")
    seller = Company("PRR", par=67, trains="2")
    game = turn(company, seller, phase="3", tiles="J14:57/0")
    steps = []
    for move in ("pass", "pass", "run", "pay out", "pay the interest", "pass", "pass"):
        assert issuable(game) == "C"
        steps.append(game.step)
        game.play(move)
    assert steps == ["track", "token", "run", "dividend", "interest", "redemption", "train"]


def test_ruling_an_issue_is_offered_while_dhs_token_eries_city_or_a_discard_is_chosen():
    dh = turn(Company("PRR", cash=120), phase="3", privates={"DH": "PRR"}, at="track").play(
        "use DH to lay tile 57 on F16 at rotation 1"
    )
    erie = turn(Company("ERIE", tokens=""), tiles="E11:59/0")
    full = turn(Company("PRR", cash=450, trains="3 4"), phase="4", next_train="5", at="train").play(
        "buy a 5-train from the bank for $450"
    )
    assert [game.step for game in (dh, erie, full)] == ["free token", "home token", "discard"]
    assert all(game.allows("issue the class A bonds") for game in (dh, erie, full))


def test_a_rival_cannot_issue_while_it_discards():
    game = turn(
        Company("PRR", cash=450),
        Company("NYC", {B: 60}, trains="3 3 4"),
        phase="4",
        next_train="5",
        at="train",
    )
    assert game.play("buy a 5-train from the bank for $450").kinds() == {"discard_train"}


@pytest.mark.parametrize(
    ("at", "expense"),
    [
        ("track", "lay tile 9 on I17 at rotation 1"),
        ("token", "place a token on J14"),
        ("train", "buy a 2-train from the bank for $80"),
        ("privates", "buy CA for $80"),
    ],
)
def test_ruling_a_step_is_not_skipped_while_an_issue_could_pay_for_it(at, expense):
    phase = "3" if at == "privates" else "2"
    game = turn(
        Company("B&O", trains="2"), at=at, phase=phase, tiles="J14:57/0", privates={"CA": A}
    )
    assert game.step == at
    assert not game.allows(expense)
    assert game.play("issue the class A bonds").allows(expense)


@pytest.mark.parametrize(("cash", "asked"), [(224, False), (225, True)])
def test_ruling_the_train_step_is_skipped_if_even_the_largest_issue_falls_short(cash, asked):
    assert (turn(Company("PRR", cash=cash), at="train").step == "train") == asked


@pytest.mark.parametrize(("cash", "asked"), [(574, False), (575, True)])
def test_ruling_an_issue_can_pay_for_a_trade_in(cash, asked):
    assert (
        turn(Company("PRR", cash=cash, trains="5 5"), at="train", phase="6").step == "train"
    ) == asked


@pytest.mark.parametrize(
    ("phase", "train", "price", "classes"), [("2", "3", 180, "BC"), ("4", "5", 450, "BCDE")]
)
def test_ruling_a_class_unlocked_by_the_companys_own_train_is_available_at_once(
    phase, train, price, classes
):
    game = turn(
        Company("PRR", cash=price, bonds="A"), LATER, at="train", phase=phase, next_train=train
    )
    game.play(f"buy a {train}-train from the bank for ${price}")
    assert (game.operator, issuable(game)) == ("PRR", classes)


def test_example_2_interest_starts_in_the_round_after_the_issue_and_is_collected_at_its_end():
    game = turn(Company("PRR", cash=30), LATER, phase="3", rounds=1).play("issue the class C bonds")
    assert game.cash("PRR") == 190
    assert game.until("stock round").cash("PRR") == 190
    game.play("pass", "buy a class C bond of PRR").until("3.1, redemption")
    assert game.cash("PRR", B) == [150, 400]
    while game.operator == "PRR":
        game.play("pass")
    assert game.cash(B) == 400
    assert game.until("3.2").cash(B) == 420


def test_withheld_revenue_pays_the_interest():
    game = turn(Company("B&O", trains="4", bonds="C"), LATER, tiles=SHORT_LINE, at="run").play(
        "run", "withhold"
    )
    assert game.cash("B&O", A) == [0, 500]
    assert game.step != "interest"


def test_ruling_interest_on_pool_certificates_is_paid_and_nobody_collects_it():
    game = turn(Company("PRR", cash=75, bonds="D", bondholders={B: "D"}), bank=1000).until("2.2")
    assert (game.cash("PRR", A, B, C), game["bank"]) == ([0, 500, 525, 500], 1050)


def test_example_3_and_ruling_a_redeemed_class_pays_its_holders_twice_at_once_and_no_more():
    game = turn(Company("PRR", cash=320, bonds="E", bondholders={B: "EE"}), at="interest").play(
        "redeem the class E bonds"
    )
    assert game.cash("PRR", B) == [0, 820]
    assert game.until("2.2").cash(B) == 820


def test_the_president_may_not_finance_a_redemption():
    game = turn(Company("PRR", cash=319, bonds="E"), at="interest")
    assert "treasury alone" in game.refusal("redeem the class E bonds")
    assert "not outstanding" in game.refusal("redeem the class A bonds")


def test_any_or_all_classes_are_redeemed_and_only_between_interest_and_trains():
    game = turn(Company("PRR", cash=2000, bonds="ABC"))
    assert not game.allows("redeem the class A bonds")
    game.play("pass", "redeem the class A bonds", "redeem the class C bonds", "pass")
    assert (game["PRR"]["bonds"], game.step) == (["B"], "train")
    assert not game.allows("redeem the class B bonds")


def test_ruling_a_class_may_be_issued_to_redeem_another():
    game = turn(Company("PRR", cash=10, bonds="A"), at="interest").play(
        "issue the class C bonds", "redeem the class A bonds"
    )
    assert (game["PRR"]["bonds"], game.cash("PRR")) == (["C"], 50)


def test_ruling_a_redeemed_class_is_reissued_only_in_a_later_turn():
    game = turn(Company("PRR", cash=1000, bonds="A"), at="interest").play(
        "redeem the class A bonds"
    )
    assert issuable(game) == "BCDE"
    assert issuable(game.until("2.2")) == "ABCDE"


def test_ruling_a_class_issued_this_turn_is_redeemed_at_the_full_charge():
    game = turn(Company("PRR", cash=20), LATER).play(
        "issue the class A bonds", "pass", "redeem the class A bonds"
    )
    assert (game["PRR"]["bonds"], game.cash("PRR")) == ([], 0)


def test_ruling_bond_payments_break_the_bank_and_the_last_rounds_interest_is_collected():
    game = turn(Company("PRR", cash=10, bonds="A", bondholders={B: "A"}), bank=84, rounds=1).play(
        "issue the class B bonds"
    )
    assert game.until("the end").end_reason == "bank"
    assert game.cash(B) == 510
