"""Operating rounds of Unit 1: order, track, tokens, dividends, trains and the end."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1825 import operating_round, stock_round

TO_BIRMINGHAM = "T14:8/2"  # gives LNWR a route for £50
TO_LONDON = "V16:4/1 V18:9/1"  # from Swindon, through Reading


def test_majors_operate_by_par_then_formation_whatever_their_prices():
    game = operating_round(
        Company("LSWR", price=49), Company("GER", price=300), Company("LNWR", price=24)
    )
    assert [game.operator, game.play("pass").operator, game.play("pass").operator] == [
        "LNWR",
        "LSWR",
        "GER",
    ]


def test_every_new_majors_home_token_is_placed_before_the_first_turn():
    game = operating_round(Company("LNWR"), Company("SECR"))
    assert (game.operator, game["SECR"]["tokens"]) == ("LNWR", ["W23"])


def test_a_turn_has_two_lays_that_are_not_adjacent():
    game = operating_round(Company("LNWR")).play("lay tile 9 on T14 at rotation 1")
    assert "adjacent" in game.refusal("lay tile 4 on S15 at rotation 2")
    assert "operating round" not in game.play("lay tile 9 on U17 at rotation 2").where


def test_the_second_lay_may_rely_on_the_first():
    game = operating_round(Company("LNWR"), tiles="T12:9/1")
    assert "must touch" in game.refusal("lay tile 9 on T10 at rotation 1")
    assert game.play("lay tile 9 on T14 at rotation 1").allows("lay tile 9 on T10 at rotation 1")


def test_the_token_may_come_between_the_lays_and_open_the_second():
    game = operating_round(Company("LNWR", cash=40), tiles=TO_BIRMINGHAM).play(
        "lay tile 9 on U17 at rotation 2"
    )
    assert game.play("place a token on S13 city 2")["LNWR"]["cash"] == 0
    assert game.allows("lay tile 9 on S17 at rotation 0")
    assert "one token" in game.refusal("place a token on T16")


def test_an_upgrade_cannot_follow_a_lay():
    game = operating_round(Company("LNWR"), tiles=TO_BIRMINGHAM, phase="2")
    assert game.allows("lay tile 23 on T14 at rotation 4")
    assert "two lays or one upgrade" in game.play("lay tile 9 on U17 at rotation 2").refusal(
        "lay tile 23 on T14 at rotation 4"
    )


def test_pitfall_21_green_on_printed_yellow_is_a_lay_but_bristol_is_an_upgrade():
    game = operating_round(Company("LNWR", tokens="T16 S13.1"), tiles="R14:7/0", phase="2")
    assert game.play("lay tile 52 on R12 at rotation 4").allows("lay tile 9 on U17 at rotation 2")
    game = operating_round(Company("GWR"), Company("SECR"), tiles="V12:9/1", phase="3")
    assert game.play("lay tile 38 on V10 at rotation 0").operator == "SECR"


def test_a_plain_upgrade_must_add_track_that_the_company_reaches():
    game = operating_round(Company("LNWR"), tiles="U17:9/2", phase="2")
    assert game.allows("lay tile 23 on U17 at rotation 2")
    assert "must add track" in game.refusal("lay tile 23 on U17 at rotation 5")
    assert "must add track" in game.refusal("lay tile 20 on U17 at rotation 2")


@pytest.mark.parametrize(
    ("trains", "reading", "kingston"),
    [("", False, False), ("2", True, False), ("2 2", True, False), ("3", True, True)],
)
def test_an_upgraded_station_must_be_in_range_of_a_train(trains, reading, kingston):
    game = operating_round(
        Company("GWR", trains=trains), tiles="V16:4/1 V18:8/5 W19:55/2", phase="2"
    )
    assert (
        game.allows("lay tile 14 on V16 at rotation 1"),
        game.allows("lay tile 14 on W19 at rotation 2"),
    ) == (reading, kingston)


def test_terrain_is_paid_from_the_treasury():
    assert "terrain" in operating_round(Company("SECR", cash=39)).refusal(
        "lay tile 5 on W23 at rotation 0"
    )
    assert (
        operating_round(Company("SECR", cash=40)).play("lay tile 5 on W23 at rotation 0")["SECR"][
            "cash"
        ]
        == 0
    )


def revenue(trains, tiles, tokens=None, others=()):
    return operating_round(
        Company("GWR", trains=trains, tokens=tokens), *others, tiles=tiles
    ).revenue


def test_a_numbered_train_runs_from_city_to_city_and_counts_towns():
    assert [revenue("3", "V16:4/1"), revenue("2", TO_LONDON), revenue("3", TO_LONDON)] == [0, 0, 70]


def test_pitfall_20_two_2_trains_run_as_one_3_train():
    game = operating_round(Company("GWR", trains="2 2"), tiles=TO_LONDON)
    assert [route.revenue for route in game.best_routes().routes] == [20, 50]
    assert game.price_routes("2: V14 V16", "2: V16 V18 V20") == 70
    assert revenue("2", TO_LONDON) == 0
    with pytest.raises(ValueError, match="ends at a town"):
        game.price_routes("2: V14 V16")


def test_double_heading_through_a_city_needs_it_open_and_may_end_at_a_town():
    line = "V16:14/1 V18:8/5 W19:55/2"
    assert revenue("2 2", line) == 10 + 30 + 10
    blockers = [Company("GER", tokens="V16"), Company("LSWR", tokens="V16")]
    assert revenue("2 2", line, others=blockers) == 10 + 30


def test_four_2_trains_form_two_pairs():
    tiles = f"{TO_LONDON} V12:8/4 W11:1/0"
    assert [revenue("2 " * count, tiles) for count in (2, 3, 4)] == [70, 70, 120]


def test_a_records_routes_are_judged_by_the_rules():
    game = operating_round(Company("GWR", trains="2 3 3"), tiles="V16:14/1 V18:9/1")
    assert game.price_routes("3: V14 V16, V16 V18 V20") == 90
    for routes, fault in [
        (["2: V14 V16, V16 V18 V20"], "3 stops, too many"),
        (["3: V16 V18 V20"], "token"),
        (["3: V14 V16", "3: V14 V16"], "same hex edge"),
        (["3: V14 V12 V10"], "no track"),
    ]:
        with pytest.raises(ValueError, match=fault):
            game.price_routes(*routes)


@pytest.mark.parametrize(
    ("price", "after"), [(100, 100), (90, 100), (34, 42), (24, 42), (16, 42), (10, 42), (5, 34)]
)
def test_a_payout_moves_the_price_by_its_size(price, after):
    game = operating_round(Company("LNWR", trains="2", price=price), tiles=TO_BIRMINGHAM)
    assert game.play("pass", "run", "pay out")["LNWR"]["price"] == after


def test_pool_and_unsold_shares_pay_nobody_and_credits_spare_the_bank():
    lnwr = Company("LNWR", {A: 40, B: 10, POOL: 30}, trains="2")
    paid = operating_round(lnwr, tiles=TO_BIRMINGHAM).play("pass", "run", "pay out")
    assert [paid[key]["cash"] for key in (A, B, "LNWR")] == [1020, 1005, 0]
    kept = operating_round(lnwr, tiles=TO_BIRMINGHAM).play("pass", "run", "withhold")
    assert (paid["bank"], kept["bank"]) == (3975, 4000)
    assert (kept["LNWR"]["cash"], kept["LNWR"]["price"]) == (50, 90)


def test_a_company_that_falls_to_0_closes_with_all_that_it_has():
    game = operating_round(Company("LNWR", price=5, cash=500, trains="2"), Company("GWR")).play(
        "pass"
    )
    assert (game.operator, list(game["companies"]), game.scores()) == (
        "GWR",
        ["GWR"],
        [1540, 1000, 1000],
    )
    assert sum(game.pos.tokens) == 1 << 1


def test_no_company_must_own_a_train_and_no_director_helps():
    game = operating_round(
        Company("LNWR", cash=170), Company("GWR", trains="2"), tiles=TO_BIRMINGHAM
    )
    game.until("train")
    assert "never helps" in game.refusal("buy a 2-train from the bank for £180")
    assert game.allows("pass")


def test_a_companys_train_costs_a_multiple_of_10_up_to_the_treasury():
    game = operating_round(Company("LNWR", cash=255), Company("GWR", trains="2")).play("pass")
    allowed = [
        price
        for price in (0, 5, 10, 15, 250, 255, 260)
        if game.allows(f"buy a 2-train from GWR for £{price}")
    ]
    assert allowed == [10, 250]


def test_another_players_train_needs_deals_and_consent():
    companies = Company("LNWR", cash=100), Company("GWR", {B: 60}, trains="2")
    offer = "buy a 2-train from GWR for £50"
    assert "'deals'" in operating_round(*companies).play("pass").refusal(offer)
    game = operating_round(*companies, variants=["deals"]).play("pass", offer)
    assert game.to_act == B
    assert "refused" in game.clone().play("refuse the offer").refusal(offer)
    assert game.play("accept the offer")["GWR"]["cash"] == 50


@pytest.mark.parametrize(
    ("train", "price", "before", "after"),
    [("3", 300, "1", "2"), ("4", 430, "2", "2"), ("5", 550, "2", "3")],
)
def test_the_first_3_and_5_start_phases_and_the_5_removes_the_2s(train, price, before, after):
    game = operating_round(Company("LNWR", cash=550, trains="2"), phase=before, next_train=train)
    game.play("pass", f"buy a {train}-train from the bank for £{price}")
    assert (game["phase"], "2" in game["LNWR"]["trains"]) == (after, train != "5")


def test_a_company_over_the_new_limit_discards_at_once():
    others = Company("GWR", {B: 60}, trains="3 3 4 4")
    game = operating_round(Company("LNWR", cash=850), others, phase="2", next_train="5").play(
        "pass", "buy a 5-train from the bank for £550"
    )
    assert (game.step, game.to_act) == ("discard", B)
    assert game.play("discard a 3-train").allows("buy a 3-train from the discards for £300")


def test_a_dividend_that_reaches_340_ends_the_game_at_once():
    lnwr = Company("LNWR", price=320, trains="2 2 2", tokens="T16 V20.1 V20.4", cash=900)
    game = operating_round(
        lnwr, Company("GWR"), tiles=f"{TO_BIRMINGHAM} V18:8/2 U17:9/2", phase="2"
    )
    game.play("pass", "run", "pay out")
    assert (game.end_reason, game[A]["cash"], game["GWR"]["price"]) == ("stock_market", 1108, 90)


@pytest.mark.parametrize(("cash", "end"), [(6970, None), (6971, "bank")])
def test_a_bank_below_0_ends_the_game_after_the_operating_round_not_the_set(cash, end):
    game = operating_round(
        Company("LNWR", trains="2"),
        Company("GWR"),
        tiles=TO_BIRMINGHAM,
        phase="2",
        cash={A: cash, B: 0, C: 0},
    )
    assert not game.play("pass", "run", "pay out").finished
    assert game.play("pass").end_reason == end


def test_a_sale_that_breaks_the_bank_leaves_one_operating_round_though_it_recovers():
    game = stock_round(Company("LNWR"), cash={A: 6950, B: 0, C: 0}, phase="3").play(
        "sell 10% of LNWR", "start GWR at £90"
    )
    assert game["bank"] > 0
    assert game.until("operating").play("pass").end_reason == "bank"
