"""The deal, the bands, and stock rounds with majors and privates."""

import pytest

import gym18xx
from gym18xx.envs.engine.position import BANK
from t1825.table import (
    PASS,
    A,
    B,
    C,
    Co,
    Table,
    buy,
    buy_private,
    buy_train,
    operating_round,
    sell,
    sell_private,
    start,
    stock_round,
)


def test_each_seat_must_buy_a_private_and_a_fifth_the_lnwr_directors_certificate():
    t = Table(gym18xx.Game("1825", 5))
    assert [t[seat]["privates"] for seat in range(5)] == [["S&M"], ["C&HP"], ["C&W"], ["L&M"], []]
    assert [t[seat]["cash"] for seat in range(5)] == [474, 429, 374, 294, 304]
    assert (t["LNWR"]["president"], t["bank"], t.game.to_act) == (4, 3125, A)


def test_the_privates_left_over_go_cheapest_first_and_before_any_share():
    t = Table(gym18xx.Game("1825", 2))
    assert "cheapest first" in t.refusal(buy_private("L&M"))
    t.play(buy_private("C&W"))
    assert "privates must be sold first" in t.refusal(start("LNWR", 100))
    assert t.play(buy_private("L&M")).allows(start("LNWR", 100))


def test_a_private_is_sold_for_30_under_face_value_and_others_may_buy_it():
    t = stock_round(privates={"L&M": A}).play(sell_private("L&M"))
    assert t[A]["cash"] == 1180
    assert "sold in this stock round" in t.refusal(buy_private("L&M"))
    assert t.play(PASS, buy_private("L&M"))[B] == {"cash": 790, "shares": {}, "privates": ["L&M"]}


def test_a_private_is_sold_from_the_second_turn_and_before_the_purchase():
    lnwr, privates = Co("LNWR"), {"C&W": A}
    first = stock_round(lnwr, privates=privates, turn=1)
    assert "first stock round" in first.refusal(sell_private("C&W"))
    assert "first stock round" in first.refusal(sell("LNWR", 10))
    later = stock_round(lnwr, privates=privates).play(start("GWR", 90))
    assert "before the turn's purchase" in later.refusal(sell_private("C&W"))


def test_privates_pay_in_each_operating_round_and_never_close():
    t = operating_round(Co("LNWR", cash=550), privates={"L&M": B}, phase=2, on_sale="5")
    t.play(PASS, buy_train("5")).until("operating round 2.2")
    assert t[B] == {"cash": 1060, "shares": {}, "privates": ["L&M"]}
    assert t.game.scores()[B] == 1270


@pytest.mark.parametrize(
    ("company", "band", "released", "par", "later"),
    [("LNWR", 1, "GWR", 90, "GER"), ("GWR", 2, "LSWR", 76, "SECR"), ("GER", 3, "SECR", 71, "LBSC")],
)
def test_a_band_opens_when_one_company_of_the_last_is_sold_out(company, band, released, par, later):
    t = stock_round(Co(company, {A: 90}), band=band)
    assert "earlier band" in t.refusal(start(released, par))
    t.play(buy(company))
    assert t.allows(start(released, par))
    assert "earlier band" in t.refusal(start(later, 71))


def test_a_closed_company_opens_the_next_band():
    t = operating_round(Co("LNWR", price=5), band=1).until("stock round")
    assert t.allows(start("GWR", 90))
    assert "has closed" in t.refusal(start("LNWR", 100))


def test_a_major_starts_at_its_fixed_par_and_forms_at_60_percent():
    assert "fixed par" in stock_round().refusal(start("GWR", 100))
    t = stock_round(Co("GWR", {C: 40}, formed=False)).play(buy("GWR"))
    assert t["GWR"]["cash"] == 0
    assert t.play(buy("GWR"))["GWR"]["cash"] == 900


def test_a_player_or_the_pool_may_hold_a_whole_company_and_no_price_moves():
    t = stock_round(Co("LNWR", {A: 90}, price=126)).play(buy("LNWR"), PASS, PASS)
    assert (t[A]["shares"], t[A]["cash"]) == ({"LNWR": 100}, 900)
    assert Table(t.game.clone()).until("operating")["LNWR"]["price"] == 126
    t.play(sell("LNWR", 100))
    assert (t["LNWR"]["pool"], t["LNWR"]["price"], t[A]["cash"]) == (100, 126, 2160)


def test_a_company_is_not_sold_right_after_buying_it_but_another_sale_lifts_the_ban():
    t = stock_round(Co("LNWR"), Co("GWR")).play(buy("LNWR"))
    assert "very next move" in t.refusal(sell("LNWR", 10))
    assert t.play(sell("GWR", 10)).allows(sell("LNWR", 10))


def test_pitfall_15_selling_alone_counts_as_passing():
    t = stock_round(Co("LNWR", {B: 60})).play(buy("LNWR"), sell("LNWR", 10), PASS, PASS, PASS)
    assert (t.operator, t["priority"]) == ("LNWR", B)


def full_hand(**options):
    """A holds 18 certificates, the limit for three players with Wales."""
    others = options.pop("others", ())
    return stock_round(Co("LNWR", {A: 100}), Co("GWR", {A: 100}), *others, **options)


def test_the_certificate_limit_stops_shares_and_privates_but_not_yellow_shares():
    others = [Co("GER", {B: 60}, price=55), Co("LSWR", {B: 60}, price=49)]
    t = full_hand(others=others, privates={"S&M": BANK})
    for move in (buy("GER"), start("SECR", 71), buy_private("S&M")):
        assert "certificate limit" in t.refusal(move)
    assert t.allows(buy("LSWR"))


def test_a_player_over_the_limit_can_only_sell():
    t = full_hand(privates={"S&M": A})
    assert t.kinds() == {"sell_shares", "sell_company"}
    assert "pass" in t.play(sell_private("S&M")).kinds()


@pytest.mark.parametrize(("others", "director"), [({B: 10, C: 20}, C), ({B: 10}, None)])
def test_a_director_may_sell_out_to_an_heir_or_into_receivership(others, director):
    t = stock_round(Co("LNWR", {A: 40, **others})).play(sell("LNWR", 40))
    assert (t["LNWR"]["president"], t["LNWR"]["pool"]) == (director, 40)


@pytest.mark.parametrize(
    ("others", "allowed"), [({B: 10}, False), ({B: 20}, True), ({"pool": 10}, True)]
)
def test_half_a_directors_certificate_is_sold_only_with_an_heir_or_change(others, allowed):
    assert stock_round(Co("LNWR", {A: 20, **others})).allows(sell("LNWR", 10)) == allowed


@pytest.mark.parametrize("source", ["unsold", "pool", "half"])
def test_the_first_player_to_hold_two_shares_ends_a_receivership(source):
    t = stock_round(Co("LNWR", {"pool": 50, A: 10})).play(buy("LNWR", source))
    assert (t["LNWR"]["president"], t[A]["shares"], t[A]["cash"]) == (A, {"LNWR": 20}, 900)


def test_half_a_directors_certificate_needs_a_share_and_the_cash_for_the_whole():
    def refusal(holder, cash):
        t = stock_round(Co("LNWR", {"pool": 20, holder: 10}), cash=(cash, 0, 0))
        assert "no such share" in t.refusal(buy("LNWR", "pool"))
        return t.refusal(buy("LNWR", "half"))

    assert "hand in a share" in refusal(B, 200)
    assert "cash" in refusal(A, 199)
    assert not refusal(A, 200)
