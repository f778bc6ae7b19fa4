"""The deal, the bands, and stock rounds with majors and privates."""

import pytest

from positions import BANK, POOL, A, B, C, Company
from positions.t1825 import new_game, operating_round, stock_round


def test_each_seat_must_buy_a_private_and_a_fifth_the_lnwr_directors_certificate():
    game = new_game(5)
    assert [game[seat]["privates"] for seat in range(5)] == [
        ["S&M"],
        ["C&HP"],
        ["C&W"],
        ["L&M"],
        [],
    ]
    assert [game[seat]["cash"] for seat in range(5)] == [474, 429, 374, 294, 304]
    assert (game["LNWR"]["president"], game["bank"], game.to_act) == (4, 3125, A)


def test_the_privates_left_over_go_cheapest_first_and_before_any_share():
    game = new_game(2)
    assert "cheapest first" in game.refusal("buy L&M for £210")
    game.play("buy C&W for £130")
    assert "privates must be sold first" in game.refusal("start LNWR at £100")
    assert game.play("buy L&M for £210").allows("start LNWR at £100")


def test_a_private_is_sold_for_30_under_face_value_and_others_may_buy_it():
    game = stock_round(privates={"L&M": A}).play("sell L&M to the bank")
    assert game[A]["cash"] == 1180
    assert "sold in this stock round" in game.refusal("buy L&M for £210")
    assert game.play("pass", "buy L&M for £210")[B] == {
        "cash": 790,
        "shares": {},
        "privates": ["L&M"],
    }


def test_a_private_is_sold_from_the_second_turn_and_before_the_purchase():
    lnwr, privates = Company("LNWR"), {"C&W": A}
    first = stock_round(lnwr, privates=privates, turn=1)
    assert "first stock round" in first.refusal("sell C&W to the bank")
    assert "first stock round" in first.refusal("sell 10% of LNWR")
    later = stock_round(lnwr, privates=privates).play("start GWR at £90")
    assert "before the turn's purchase" in later.refusal("sell C&W to the bank")


def test_privates_pay_in_each_operating_round_and_never_close():
    game = operating_round(
        Company("LNWR", cash=550), privates={"L&M": B}, phase="2", next_train="5"
    )
    game.play("pass", "buy a 5-train from the bank for £550").until("operating round 2.2")
    assert game[B] == {"cash": 1060, "shares": {}, "privates": ["L&M"]}
    assert game.scores()[B] == 1270


@pytest.mark.parametrize(
    ("company", "band", "released", "par", "later"),
    [("LNWR", 1, "GWR", 90, "GER"), ("GWR", 2, "LSWR", 76, "SECR"), ("GER", 3, "SECR", 71, "LBSC")],
)
def test_a_band_opens_when_one_company_of_the_last_is_sold_out(company, band, released, par, later):
    game = stock_round(Company(company, {A: 90}), band=band)
    assert "earlier band" in game.refusal(f"start {released} at £{par}")
    game.play(f"buy 10% of {company} from the initial offering")
    assert game.allows(f"start {released} at £{par}")
    assert "earlier band" in game.refusal(f"start {later} at £71")


def test_a_closed_company_opens_the_next_band():
    game = operating_round(Company("LNWR", price=5), band=1).until("stock round")
    assert game.allows("start GWR at £90")
    assert "has closed" in game.refusal("start LNWR at £100")


def test_a_major_starts_at_its_fixed_par_and_forms_at_60_percent():
    assert "fixed par" in stock_round().refusal("start GWR at £100")
    game = stock_round(Company("GWR", {C: 40}, floated=False)).play(
        "buy 10% of GWR from the initial offering"
    )
    assert game["GWR"]["cash"] == 0
    assert game.play("buy 10% of GWR from the initial offering")["GWR"]["cash"] == 900


def test_a_player_or_the_pool_may_hold_a_whole_company_and_no_price_moves():
    game = stock_round(Company("LNWR", {A: 90}, price=126)).play(
        "buy 10% of LNWR from the initial offering", "pass", "pass"
    )
    assert (game[A]["shares"], game[A]["cash"]) == ({"LNWR": 100}, 900)
    assert game.clone().until("operating")["LNWR"]["price"] == 126
    game.play("sell 100% of LNWR")
    assert (game["LNWR"]["pool"], game["LNWR"]["price"], game[A]["cash"]) == (100, 126, 2160)


def test_a_company_is_not_sold_right_after_buying_it_but_another_sale_lifts_the_ban():
    game = stock_round(Company("LNWR"), Company("GWR")).play(
        "buy 10% of LNWR from the initial offering"
    )
    assert "very next move" in game.refusal("sell 10% of LNWR")
    assert game.play("sell 10% of GWR").allows("sell 10% of LNWR")


def test_pitfall_15_selling_alone_counts_as_passing():
    game = stock_round(Company("LNWR", {B: 60})).play(
        "buy 10% of LNWR from the initial offering", "sell 10% of LNWR", "pass", "pass", "pass"
    )
    assert (game.operator, game["priority"]) == ("LNWR", B)


def full_hand(**options):
    """A holds 18 certificates, the limit for three players with Wales."""
    others = options.pop("others", ())
    return stock_round(Company("LNWR", {A: 100}), Company("GWR", {A: 100}), *others, **options)


def test_the_certificate_limit_stops_shares_and_privates_but_not_yellow_shares():
    others = [Company("GER", {B: 60}, price=55), Company("LSWR", {B: 60}, price=49)]
    game = full_hand(others=others, privates={"S&M": BANK})
    for move in (
        "buy 10% of GER from the initial offering",
        "start SECR at £71",
        "buy S&M for £30",
    ):
        assert "certificate limit" in game.refusal(move)
    assert game.allows("buy 10% of LSWR from the initial offering")


def test_a_player_over_the_limit_can_only_sell():
    game = full_hand(privates={"S&M": A})
    assert game.kinds() == {"sell_shares", "sell_company"}
    assert "pass" in game.play("sell S&M to the bank").kinds()


@pytest.mark.parametrize(("others", "director"), [({B: 10, C: 20}, C), ({B: 10}, None)])
def test_a_director_may_sell_out_to_an_heir_or_into_receivership(others, director):
    game = stock_round(Company("LNWR", {A: 40, **others})).play("sell 40% of LNWR")
    assert (game["LNWR"]["president"], game["LNWR"]["pool"]) == (director, 40)


@pytest.mark.parametrize(
    ("others", "allowed"), [({B: 10}, False), ({B: 20}, True), ({POOL: 10}, True)]
)
def test_half_a_directors_certificate_is_sold_only_with_an_heir_or_change(others, allowed):
    assert stock_round(Company("LNWR", {A: 20, **others})).allows("sell 10% of LNWR") == allowed


@pytest.mark.parametrize(
    "purchase",
    [
        "buy 10% of LNWR from the initial offering",
        "buy 10% of LNWR from the pool",
        "buy half of the LNWR director's certificate from the pool",
    ],
)
def test_the_first_player_to_hold_two_shares_ends_a_receivership(purchase):
    game = stock_round(Company("LNWR", {POOL: 50, A: 10})).play(purchase)
    assert (game["LNWR"]["president"], game[A]["shares"], game[A]["cash"]) == (A, {"LNWR": 20}, 900)


def test_half_a_directors_certificate_needs_a_share_and_the_cash_for_the_whole():
    def refusal(holder, cash):
        game = stock_round(Company("LNWR", {POOL: 20, holder: 10}), cash={A: cash, B: 0, C: 0})
        assert "no such share" in game.refusal("buy 10% of LNWR from the pool")
        return game.refusal("buy half of the LNWR director's certificate from the pool")

    assert "hand in a share" in refusal(B, 200)
    assert "cash" in refusal(A, 199)
    assert not refusal(A, 200)
