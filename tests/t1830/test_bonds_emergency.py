"""The variant `bonds` when a company cannot pay: its president, and bankruptcy."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1830 import BROWN, SHORT_LINE, operating_round

PAY_INTEREST = "pay the interest with the president's help"
STUCK = {A: 20, POOL: 40}  # A presides and can sell nothing


def owing_75(*others, treasury=20, cash=500, shares=STUCK, bondholders=None):
    company = Company(
        "PRR", shares, price=(0, 8), cash=treasury, bonds="D", bondholders=bondholders or {}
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
    game = owing_75(nyc_bonds())
    assert not game.allows("pass")
    assert game.play(PAY_INTEREST).cash("PRR", A) == [0, 445]


def test_example_4_an_issue_can_pay_the_interest_instead():
    assert owing_75(nyc_bonds()).play("issue the class A bonds").cash("PRR", A) == [35, 500]


def test_ruling_a_company_need_not_borrow_before_its_president_pays_or_fails():
    assert needing_300(cash=300).allows("buy a 4-train from the bank for $300")
    for game in (needing_300(cash=299), owing_75(cash=54)):
        assert game.kinds() == {"issue_bonds", "bankrupt"}


def test_an_issue_can_end_a_train_emergency():
    game = needing_300(treasury=140).play("issue the class C bonds")
    assert not game.allows("go bankrupt")
    assert game.play("buy a 4-train from the bank for $300").cash("B&O", A) == [0, 0]


def test_ruling_the_president_sells_for_interest_as_for_a_train():
    game = owing_75(Company("NYC", price=BROWN), cash=0, shares={A: 30, B: 30})
    assert "raise more" in game.refusal(PAY_INTEREST)
    assert "operating company's president" in game.refusal("sell 10% of PRR")
    assert "no more than" in game.refusal("sell 30% of NYC")
    assert "can raise" in game.refusal("go bankrupt")
    assert game.play("sell 20% of NYC", PAY_INTEREST).cash("PRR", A) == [0, 5]


def test_a_sale_for_interest_sets_no_lowest_price_for_a_train():
    game = owing_75(Company("NYC", trains="5"), cash=0).play("sell 10% of NYC", PAY_INTEREST)
    assert game.play("issue the class A bonds").prices("buy a 5-train from NYC") == (1, 90)


@pytest.mark.parametrize(("cash", "legal"), [(54, True), (55, False)])
def test_ruling_a_president_who_cannot_raise_the_interest_is_bankrupt(cash, legal):
    game = owing_75(cash=cash)
    assert game.allows("go bankrupt") == legal
    assert game.allows(PAY_INTEREST) != legal


def test_ruling_a_president_sells_bonds_at_100_only_while_money_is_lacking():
    game = needing_300(nyc_bonds(A="ACC"), cash=100)
    assert game.play("sell a class C bond of NYC", "sell a class C bond of NYC").cash(A) == 300
    assert "lacking" in game.refusal("sell a class A bond of NYC")
    assert owing_75(nyc_bonds(A="A"), cash=54).allows("sell a class A bond of NYC")
    assert not owing_75(nyc_bonds(A="A"), cash=55).allows("sell a class A bond of NYC")


@pytest.mark.parametrize(("cash", "legal"), [(99, True), (100, False)])
def test_ruling_a_presidents_bonds_count_toward_what_could_be_raised(cash, legal):
    assert needing_300(nyc_bonds(A="CC"), cash=cash).allows("go bankrupt") == legal


def test_ruling_in_a_bankruptcy_only_the_failed_companys_bonds_are_worthless():
    game = owing_75(nyc_bonds(B="A"), cash=0, bondholders={B: "D", C: "DD"}).play("go bankrupt")
    assert (game.end_reason, game.cash("PRR", A, B, C)) == ("bankrupt", [0, 0, 500, 500])
    assert game.scores() == [2 * (126 - 30), 500 + 100, 500 + 6 * (100 - 30)]


def test_ruling_in_a_bankruptcy_only_bonds_already_redeemed_have_paid_interest():
    first = Company("NYC", {C: 60}, price=(0, 10), cash=160, bonds="AC", bondholders={B: "AC"})
    game = owing_75(first, cash=0).play("redeem the class A bonds")
    while game.step != "interest":
        game.play("pass")
    assert game.play("go bankrupt").cash(B) == 500 + 120
    assert game.scores()[B] == 620 + 100


def test_a_bankrupts_own_bonds_are_sold_and_lost_with_the_cash():
    game = needing_300(nyc_bonds(A="C")).play("go bankrupt")
    assert (game[A]["bonds"], game.scores()[A]) == ({}, 2 * 100)
