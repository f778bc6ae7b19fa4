"""Operating rounds of Unit 1: order, track, tokens, dividends, trains and the end."""

import pytest

from t1825.table import (
    ACCEPT,
    PASS,
    PAY,
    REFUSE,
    RUN,
    WITHHOLD,
    A,
    B,
    Co,
    Table,
    buy_train,
    discard,
    lay,
    operating_round,
    sell,
    start,
    stock_round,
    token,
)

TO_BIRMINGHAM = "T14:8/2"  # gives LNWR a route for £50
TO_LONDON = "V16:4/1 V18:9/1"  # from Swindon, through Reading


def test_majors_operate_by_par_then_formation_whatever_their_prices():
    t = operating_round(Co("LSWR", price=49), Co("GER", price=300), Co("LNWR", price=24))
    assert [t.operator, t.play(PASS).operator, t.play(PASS).operator] == ["LNWR", "LSWR", "GER"]


def test_every_new_majors_home_token_is_placed_before_the_first_turn():
    t = operating_round(Co("LNWR"), Co("SECR"))
    assert (t.operator, t["SECR"]["tokens"]) == ("LNWR", ["W23"])


def test_a_turn_has_two_lays_that_are_not_adjacent():
    t = operating_round(Co("LNWR")).play(lay("T14", "9/1"))
    assert "adjacent" in t.refusal(lay("S15", "4/2"))
    assert "operating round" not in t.play(lay("U17", "9/2")).pos.whereabouts()


def test_the_second_lay_may_rely_on_the_first():
    t = operating_round(Co("LNWR"), tiles="T12:9/1")
    assert "must touch" in t.refusal(lay("T10", "9/1"))
    assert t.play(lay("T14", "9/1")).allows(lay("T10", "9/1"))


def test_the_token_may_come_between_the_lays_and_open_the_second():
    t = operating_round(Co("LNWR", cash=40), tiles=TO_BIRMINGHAM).play(lay("U17", "9/2"))
    assert t.play(token("S13.2"))["LNWR"]["cash"] == 0
    assert t.allows(lay("S17", "9/0"))
    assert "one token" in t.refusal(token("T16"))


def test_an_upgrade_cannot_follow_a_lay():
    t = operating_round(Co("LNWR"), tiles=TO_BIRMINGHAM, phase=2)
    assert t.allows(lay("T14", "23/4"))
    assert "two lays or one upgrade" in t.play(lay("U17", "9/2")).refusal(lay("T14", "23/4"))


def test_pitfall_21_green_on_printed_yellow_is_a_lay_but_bristol_is_an_upgrade():
    t = operating_round(Co("LNWR", tokens="T16 S13.1"), tiles="R14:7/0", phase=2)
    assert t.play(lay("R12", "52/4")).allows(lay("U17", "9/2"))
    t = operating_round(Co("GWR"), Co("SECR"), tiles="V12:9/1", phase=3)
    assert t.play(lay("V10", "38/0")).operator == "SECR"


def test_a_plain_upgrade_must_add_track_that_the_company_reaches():
    t = operating_round(Co("LNWR"), tiles="U17:9/2", phase=2)
    assert t.allows(lay("U17", "23/2"))
    assert "must add track" in t.refusal(lay("U17", "23/5"))
    assert "must add track" in t.refusal(lay("U17", "20/2"))


@pytest.mark.parametrize(
    ("trains", "reading", "kingston"),
    [("", False, False), ("2", True, False), ("2 2", True, False), ("3", True, True)],
)
def test_an_upgraded_station_must_be_in_range_of_a_train(trains, reading, kingston):
    t = operating_round(Co("GWR", trains=trains), tiles="V16:4/1 V18:8/5 W19:55/2", phase=2)
    assert (t.allows(lay("V16", "14/1")), t.allows(lay("W19", "14/2"))) == (reading, kingston)


def test_terrain_is_paid_from_the_treasury():
    assert "terrain" in operating_round(Co("SECR", cash=39)).refusal(lay("W23", "5/0"))
    assert operating_round(Co("SECR", cash=40)).play(lay("W23", "5/0"))["SECR"]["cash"] == 0


def revenue(trains, tiles, tokens="", others=()):
    return operating_round(Co("GWR", trains=trains, tokens=tokens), *others, tiles=tiles).revenue


def test_a_numbered_train_runs_from_city_to_city_and_counts_towns():
    assert [revenue("3", "V16:4/1"), revenue("2", TO_LONDON), revenue("3", TO_LONDON)] == [0, 0, 70]


def test_pitfall_20_two_2_trains_run_as_one_3_train():
    t = operating_round(Co("GWR", trains="2 2"), tiles=TO_LONDON)
    assert [route.revenue for route in t.game.best_routes().routes] == [20, 50]
    assert t.price_routes("2: V14 V16", "2: V16 V18 V20") == 70
    assert revenue("2", TO_LONDON) == 0
    with pytest.raises(ValueError, match="ends at a town"):
        t.price_routes("2: V14 V16")


def test_double_heading_through_a_city_needs_it_open_and_may_end_at_a_town():
    line = "V16:14/1 V18:8/5 W19:55/2"
    assert revenue("2 2", line) == 10 + 30 + 10
    blockers = [Co("GER", tokens="V16"), Co("LSWR", tokens="V16")]
    assert revenue("2 2", line, others=blockers) == 10 + 30


def test_four_2_trains_form_two_pairs():
    tiles = f"{TO_LONDON} V12:8/4 W11:1/0"
    assert [revenue("2 " * count, tiles) for count in (2, 3, 4)] == [70, 70, 120]


def test_a_records_routes_are_judged_by_the_rules():
    t = operating_round(Co("GWR", trains="2 3 3"), tiles="V16:14/1 V18:9/1")
    assert t.price_routes("3: V14 V16, V16 V18 V20") == 90
    for routes, fault in [
        (["2: V14 V16, V16 V18 V20"], "3 stops, too many"),
        (["3: V16 V18 V20"], "token"),
        (["3: V14 V16", "3: V14 V16"], "same hex edge"),
        (["3: V14 V12 V10"], "no track"),
    ]:
        with pytest.raises(ValueError, match=fault):
            t.price_routes(*routes)


@pytest.mark.parametrize(
    ("price", "after"),
    [(100, 100), (90, 100), (34, 42), (24, 42), (16, 42), (10, 42), (5, 34)],
)
def test_a_payout_moves_the_price_by_its_size(price, after):
    t = operating_round(Co("LNWR", trains="2", price=price), tiles=TO_BIRMINGHAM)
    assert t.play(PASS, RUN, PAY)["LNWR"]["price"] == after


def test_pool_and_unsold_shares_pay_nobody_and_credits_spare_the_bank():
    lnwr = Co("LNWR", {A: 40, B: 10, "pool": 30}, trains="2")
    paid = operating_round(lnwr, tiles=TO_BIRMINGHAM).play(PASS, RUN, PAY)
    assert [paid[key]["cash"] for key in (A, B, "LNWR")] == [1020, 1005, 0]
    kept = operating_round(lnwr, tiles=TO_BIRMINGHAM).play(PASS, RUN, WITHHOLD)
    assert (paid["bank"], kept["bank"]) == (3975, 4000)
    assert (kept["LNWR"]["cash"], kept["LNWR"]["price"]) == (50, 90)


def test_a_company_that_falls_to_0_closes_with_all_that_it_has():
    t = operating_round(Co("LNWR", price=5, cash=500, trains="2"), Co("GWR")).play(PASS)
    assert (t.operator, list(t["companies"]), t.game.scores()) == (
        "GWR",
        ["GWR"],
        [1540, 1000, 1000],
    )
    assert sum(t.pos.tokens) == 1 << 1


def test_no_company_must_own_a_train_and_no_director_helps():
    t = operating_round(Co("LNWR", cash=170), Co("GWR", trains="2"), tiles=TO_BIRMINGHAM)
    t.until("train")
    assert "never helps" in t.refusal(buy_train("2"))
    assert t.allows(PASS)


def test_a_companys_train_costs_a_multiple_of_10_up_to_the_treasury():
    t = operating_round(Co("LNWR", cash=255), Co("GWR", trains="2")).play(PASS)
    allowed = [
        price for price in (0, 5, 10, 15, 250, 255, 260) if t.allows(buy_train("2", "GWR", price))
    ]
    assert allowed == [10, 250]


def test_another_players_train_needs_deals_and_consent():
    companies = Co("LNWR", cash=100), Co("GWR", {B: 60}, trains="2")
    offer = buy_train("2", "GWR", 50)
    assert "'deals'" in operating_round(*companies).play(PASS).refusal(offer)
    t = operating_round(*companies, variants=["deals"]).play(PASS, offer)
    assert t.game.to_act == B
    assert "refused" in Table(t.game.clone()).play(REFUSE).refusal(offer)
    assert t.play(ACCEPT)["GWR"]["cash"] == 50


@pytest.mark.parametrize(
    ("train", "before", "after"), [("3", 1, "2"), ("4", 2, "2"), ("5", 2, "3")]
)
def test_the_first_3_and_5_start_phases_and_the_5_removes_the_2s(train, before, after):
    t = operating_round(Co("LNWR", cash=550, trains="2"), phase=before, on_sale=train)
    t.play(PASS, buy_train(train))
    assert (t["phase"], "2" in t["LNWR"]["trains"]) == (after, train != "5")


def test_a_company_over_the_new_limit_discards_at_once():
    others = Co("GWR", {B: 60}, trains="3 3 4 4")
    t = operating_round(Co("LNWR", cash=850), others, phase=2, on_sale="5").play(
        PASS, buy_train("5")
    )
    assert (t.step, t.game.to_act) == ("discard", B)
    assert t.play(discard("3")).allows(buy_train("3", "discards"))


def test_a_dividend_that_reaches_340_ends_the_game_at_once():
    lnwr = Co("LNWR", price=320, trains="2 2 2", tokens="T16 V20.1 V20.4", cash=900)
    t = operating_round(lnwr, Co("GWR"), tiles=f"{TO_BIRMINGHAM} V18:8/2 U17:9/2", phase=2)
    t.play(PASS, RUN, PAY)
    assert (t.game.end_reason, t[A]["cash"], t["GWR"]["price"]) == ("stock_market", 1108, 90)


@pytest.mark.parametrize(("cash", "end"), [(6970, None), (6971, "bank")])
def test_a_bank_below_0_ends_the_game_after_the_operating_round_not_the_set(cash, end):
    t = operating_round(
        Co("LNWR", trains="2"), Co("GWR"), tiles=TO_BIRMINGHAM, phase=2, cash=(cash, 0, 0)
    )
    assert not t.play(PASS, RUN, PAY).game.finished
    assert t.play(PASS).game.end_reason == end


def test_a_sale_that_breaks_the_bank_leaves_one_operating_round_though_it_recovers():
    t = stock_round(Co("LNWR"), cash=(6950, 0, 0), phase=3).play(sell("LNWR", 10), start("GWR", 90))
    assert t["bank"] > 0
    assert t.until("operating").play(PASS).game.end_reason == "bank"
