"""The variant `bonds` when a company cannot pay: its president, and bankruptcy."""

import pytest

from t1830.builder import BROWN, SHORT_LINE, A, B, C, Company, operating_round
from t1830.moves import BANKRUPT, PASS, PAY_INTEREST, buy_train, issue, redeem, sell, sell_bond

STUCK = {A: 20, "pool": 40}  # A presides and can sell nothing


def owing_75(*others, treasury=20, cash=500, shares=STUCK, bondholders=None):
    company = Company(
        "PRR", shares, cell=(0, 8), cash=treasury, bonds="D", bondholders=bondholders or {}
    )
    return operating_round(
        company, *others, variants=["bonds"], phase="5", at="interest", cash={A: cash}
    )


def needing_300(*others, treasury=0, cash=0):
    company = Company("B&O", STUCK, cash=treasury)
    return operating_round(
        company,
        *others,
        variants=["bonds"],
        phase="4",
        at="train",
        cash={A: cash},
        tiles=SHORT_LINE,
    )


def nyc_bonds(**holders):
    bondholders = {"ABC".index(seat): letters for seat, letters in holders.items()}
    return Company("NYC", {C: 60}, cash=500, bonds="AC", bondholders=bondholders)


def test_example_4_the_president_pays_what_the_treasury_lacks():
    table = owing_75(nyc_bonds())
    assert not table.allows(PASS)
    assert table.play(PAY_INTEREST).cash("PRR", A) == (0, 445)


def test_example_4_an_issue_can_pay_the_interest_instead():
    assert owing_75(nyc_bonds()).play(issue("A")).cash("PRR", A) == (35, 500)


def test_ruling_a_company_need_not_borrow_before_its_president_pays_or_fails():
    assert needing_300(cash=300).allows(buy_train("4"))
    for table in (needing_300(cash=299), owing_75(cash=54)):
        assert table.kinds() == {"issue_bonds", "bankrupt"}


def test_an_issue_can_end_a_train_emergency():
    table = needing_300(treasury=140).play(issue("C"))
    assert not table.allows(BANKRUPT)
    assert table.play(buy_train("4")).cash("B&O", A) == (0, 0)


def test_ruling_the_president_sells_for_interest_as_for_a_train():
    table = owing_75(Company("NYC", cell=BROWN), cash=0, shares={A: 30, B: 30})
    assert "raise more" in table.refusal(PAY_INTEREST)
    assert "operating company's president" in table.refusal(sell("PRR"))
    assert "no more than" in table.refusal(sell("NYC", 30))
    assert "can raise" in table.refusal(BANKRUPT)
    assert table.play(sell("NYC", 20), PAY_INTEREST).cash("PRR", A) == (0, 5)


def test_a_sale_for_interest_sets_no_lowest_price_for_a_train():
    table = owing_75(Company("NYC", trains="5"), cash=0).play(sell("NYC"), PAY_INTEREST)
    assert table.play(issue("A")).prices(buy_train("5", "NYC")) == (1, 90)


@pytest.mark.parametrize(("cash", "legal"), [(54, True), (55, False)])
def test_ruling_a_president_who_cannot_raise_the_interest_is_bankrupt(cash, legal):
    table = owing_75(cash=cash)
    assert table.allows(BANKRUPT) == legal
    assert table.allows(PAY_INTEREST) != legal


def test_ruling_a_president_sells_bonds_at_100_only_while_money_is_lacking():
    table = needing_300(nyc_bonds(A="ACC"), cash=100)
    assert table.play(sell_bond("NYC", "C"), sell_bond("NYC", "C")).cash(A) == 300
    assert "lacking" in table.refusal(sell_bond("NYC", "A"))
    assert owing_75(nyc_bonds(A="A"), cash=54).allows(sell_bond("NYC", "A"))
    assert not owing_75(nyc_bonds(A="A"), cash=55).allows(sell_bond("NYC", "A"))


@pytest.mark.parametrize(("cash", "legal"), [(99, True), (100, False)])
def test_ruling_a_presidents_bonds_count_toward_what_could_be_raised(cash, legal):
    assert needing_300(nyc_bonds(A="CC"), cash=cash).allows(BANKRUPT) == legal


def test_ruling_in_a_bankruptcy_only_the_failed_companys_bonds_are_worthless():
    table = owing_75(nyc_bonds(B="A"), cash=0, bondholders={B: "D", C: "DD"}).play(BANKRUPT)
    assert (table.game.end_reason, table.cash("PRR", A, B, C)) == ("bankrupt", (0, 0, 500, 500))
    assert table.game.scores() == [2 * (126 - 30), 500 + 100, 500 + 6 * (100 - 30)]


def test_ruling_in_a_bankruptcy_only_bonds_already_redeemed_have_paid_interest():
    first = Company("NYC", {C: 60}, cell=(0, 10), cash=160, bonds="AC", bondholders={B: "AC"})
    table = owing_75(first, cash=0).play(redeem("A"))
    while table.step != "interest":
        table.play(PASS)
    assert table.play(BANKRUPT).cash(B) == 500 + 120
    assert table.game.scores()[B] == 620 + 100


def test_a_bankrupts_own_bonds_are_sold_and_lost_with_the_cash():
    table = needing_300(nyc_bonds(A="C")).play(BANKRUPT)
    assert (table[A]["bonds"], table.game.scores()[A]) == ({}, 2 * 100)
