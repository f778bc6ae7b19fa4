"""The variant `bonds` in operating rounds: issues, interest and redemption."""

import pytest

from t1830.builder import SHORT_LINE, A, B, C, Company, operating_round
from t1830.moves import (
    PASS,
    PAY_INTEREST,
    PAY_OUT,
    RUN,
    WITHHOLD,
    buy_bond,
    buy_private,
    buy_train,
    issue,
    lay,
    redeem,
    token,
)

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


def issuable(table):
    return "".join(letter for letter in "ABCDE" if table.allows(issue(letter)))


def test_without_the_variant_there_are_no_bonds():
    table = operating_round(Company("PRR"))
    assert "issue_bonds" not in table.kinds()
    assert "bonds" not in table["PRR"]


@pytest.mark.parametrize("row", CLASSES, ids="ABCDE")
def test_each_class_raises_charges_and_repays_what_the_table_says(row):
    letter, raised, interest, cost, certificates, repaid = row
    table = turn(Company("PRR"), bank=1000).play(issue(letter))
    assert (table.cash("PRR"), table["bank"], table["PRR"]["bonds"]) == (
        raised,
        1000 - raised,
        [letter],
    )

    held = Company("PRR", cash=1000, bonds=letter, bondholders={B: letter * certificates})
    table = turn(held, LATER, at="interest")
    assert table.cash("PRR", B) == (1000 - interest, 500)
    table.play(redeem(letter))
    assert table.cash("PRR", B) == (1000 - interest - cost, 500 + certificates * repaid)
    assert (table["PRR"]["bonds"], table[B]["bonds"]) == ([], {})
    assert turn(held, at="interest").pass_until("2.2").cash(B) == 500 + interest


@pytest.mark.parametrize(
    ("phase", "classes"), [("2", "A"), ("3", "ABC"), ("4", "ABC"), ("5", "ABCDE"), ("D", "ABCDE")]
)
def test_classes_come_with_the_first_3_train_and_the_first_5_train(phase, classes):
    assert issuable(turn(Company("PRR"), phase=phase)) == classes


def test_a_company_issues_one_class_a_turn_and_none_that_is_outstanding():
    table = turn(Company("PRR", cash=100, bonds="B"), LATER)
    assert issuable(table) == "ACDE"
    assert issuable(table.play(issue("A"))) == ""
    while table.operator == "PRR":
        table.play(PASS)
    assert issuable(table) == "ABCDE"
    assert issuable(table.pass_until("2.2")) == "CDE"


def test_a_turn_is_track_token_run_dividend_interest_redemption_trains_with_an_issue_at_each():
    company = Company("B&O", cash=0, trains="3", bonds="AB")
    seller = Company("PRR", par=67, trains="2")
    table = turn(company, seller, phase="3", tiles={"J14": "57/0"})
    steps = []
    for move in (PASS, PASS, RUN, PAY_OUT, PAY_INTEREST, PASS, PASS):
        assert issuable(table) == "C"
        steps.append(table.step)
        table.play(move)
    assert steps == ["track", "token", "run", "dividend", "interest", "redemption", "train"]


def test_ruling_an_issue_is_offered_while_dhs_token_eries_city_or_a_discard_is_chosen():
    dh = turn(Company("PRR", cash=120), phase="3", privates={"DH": "PRR"}).play(
        lay("F16", "57/1", "DH")
    )
    erie = turn(Company("ERIE", tokens=[]), tiles={"E11": "59/0"})
    full = turn(Company("PRR", cash=450, trains="34"), phase="4", next_train="5", at="train").play(
        buy_train("5")
    )
    assert [table.step for table in (dh, erie, full)] == ["free token", "home token", "discard"]
    assert all(table.allows(issue("A")) for table in (dh, erie, full))


def test_a_rival_cannot_issue_while_it_discards():
    table = turn(
        Company("PRR", cash=450),
        Company("NYC", {B: 60}, trains="334"),
        phase="4",
        next_train="5",
        at="train",
    )
    assert table.play(buy_train("5")).kinds() == {"discard_train"}


@pytest.mark.parametrize(
    ("at", "expense"),
    [
        ("track", lay("I17", "9/1")),
        ("token", token("J14")),
        ("train", buy_train("2")),
        ("privates", buy_private("CA", 80)),
    ],
)
def test_ruling_a_step_is_not_skipped_while_an_issue_could_pay_for_it(at, expense):
    phase = "3" if at == "privates" else "2"
    table = turn(
        Company("B&O", trains="2"), at=at, phase=phase, tiles={"J14": "57/0"}, privates={"CA": A}
    )
    assert table.step == at
    assert not table.allows(expense)
    assert table.play(issue("A")).allows(expense)


@pytest.mark.parametrize(("cash", "asked"), [(224, False), (225, True)])
def test_ruling_the_train_step_is_skipped_if_even_the_largest_issue_falls_short(cash, asked):
    assert (turn(Company("PRR", cash=cash), at="train").step == "train") == asked


@pytest.mark.parametrize(("cash", "asked"), [(574, False), (575, True)])
def test_ruling_an_issue_can_pay_for_a_trade_in(cash, asked):
    assert (
        turn(Company("PRR", cash=cash, trains="55"), at="train", phase="6").step == "train"
    ) == asked


@pytest.mark.parametrize(
    ("phase", "train", "price", "classes"), [("2", "3", 180, "BC"), ("4", "5", 450, "BCDE")]
)
def test_ruling_a_class_unlocked_by_the_companys_own_train_is_available_at_once(
    phase, train, price, classes
):
    table = turn(
        Company("PRR", cash=price, bonds="A"), LATER, at="train", phase=phase, next_train=train
    )
    table.play(buy_train(train))
    assert (table.operator, issuable(table)) == ("PRR", classes)


def test_example_2_interest_starts_in_the_round_after_the_issue_and_is_collected_at_its_end():
    table = turn(Company("PRR", cash=30), LATER, phase="3", rounds=1).play(issue("C"))
    assert table.cash("PRR") == 190
    assert table.pass_until("stock round").cash("PRR") == 190
    table.play(PASS, buy_bond("PRR", "C")).pass_until("3.1, redemption")
    assert table.cash("PRR", B) == (150, 400)
    while table.operator == "PRR":
        table.play(PASS)
    assert table.cash(B) == 400
    assert table.pass_until("3.2").cash(B) == 420


def test_withheld_revenue_pays_the_interest():
    table = turn(Company("B&O", trains="4", bonds="C"), LATER, tiles=SHORT_LINE, at="run").play(
        RUN, WITHHOLD
    )
    assert table.cash("B&O", A) == (0, 500)
    assert table.step != "interest"


def test_ruling_interest_on_pool_certificates_is_paid_and_nobody_collects_it():
    table = turn(Company("PRR", cash=75, bonds="D", bondholders={B: "D"}), bank=1000).pass_until(
        "2.2"
    )
    assert (table.cash("PRR", A, B, C), table["bank"]) == ((0, 500, 525, 500), 1050)


def test_example_3_and_ruling_a_redeemed_class_pays_its_holders_twice_at_once_and_no_more():
    table = turn(Company("PRR", cash=320, bonds="E", bondholders={B: "EE"}), at="interest").play(
        redeem("E")
    )
    assert table.cash("PRR", B) == (0, 820)
    assert table.pass_until("2.2").cash(B) == 820


def test_the_president_may_not_finance_a_redemption():
    table = turn(Company("PRR", cash=319, bonds="E"), at="interest")
    assert "treasury alone" in table.refusal(redeem("E"))
    assert "not outstanding" in table.refusal(redeem("A"))


def test_any_or_all_classes_are_redeemed_and_only_between_interest_and_trains():
    table = turn(Company("PRR", cash=2000, bonds="ABC"))
    assert not table.allows(redeem("A"))
    table.play(PASS, redeem("A"), redeem("C"), PASS)
    assert (table["PRR"]["bonds"], table.step) == (["B"], "train")
    assert not table.allows(redeem("B"))


def test_ruling_a_class_may_be_issued_to_redeem_another():
    table = turn(Company("PRR", cash=10, bonds="A"), at="interest").play(issue("C"), redeem("A"))
    assert (table["PRR"]["bonds"], table.cash("PRR")) == (["C"], 50)


def test_ruling_a_redeemed_class_is_reissued_only_in_a_later_turn():
    table = turn(Company("PRR", cash=1000, bonds="A"), at="interest").play(redeem("A"))
    assert issuable(table) == "BCDE"
    assert issuable(table.pass_until("2.2")) == "ABCDE"


def test_ruling_a_class_issued_this_turn_is_redeemed_at_the_full_charge():
    table = turn(Company("PRR", cash=20), LATER).play(issue("A"), PASS, redeem("A"))
    assert (table["PRR"]["bonds"], table.cash("PRR")) == ([], 0)


def test_ruling_bond_payments_break_the_bank_and_the_last_rounds_interest_is_collected():
    table = turn(Company("PRR", cash=10, bonds="A", bondholders={B: "A"}), bank=84, rounds=1).play(
        issue("B")
    )
    assert table.pass_until("the end").game.end_reason == "bank"
    assert table.cash(B) == 510
