"""The rules of the kit, in the order of its text, and the worked examples."""

from collections import Counter

import pytest

from positions import POOL, A, B, C, Company
from positions.t1825 import BOARD, PRICES, new_game, operating_round, stock_round

# From Birmingham: the halt, Shrewsbury (a town), a city of 30 on R8, and Portmadoc (a town).
HALT_LINE = "S11:11/0 R10:87/4 R8:14/1 R6:8/2 Q5:3/4"
TO_CARDIFF = "V12:9/1 V10:38/4"  # from Swindon, to V8's east side


def supply(*variants):
    pos = new_game(3, variants).pos
    return Counter(dict(zip(pos.board.tile_named, pos.supply, strict=True)))


def on_halt_line(trains, **options):
    return operating_round(Company("LNWR", trains=trains, tokens="S13"), tiles=HALT_LINE, **options)


def test_the_kit_adds_18_tiles():
    once = ["3", "4", "69", "10", "11", "13", "14", "23", "24", "35", "37", "38"]
    assert supply("wales") - supply() == Counter(once + ["6", "7", "8"] * 2)


def test_the_kit_adds_its_board_and_its_minors_to_unit_1():
    def earned(variants):
        cardiff = Company("LNWR", trains="2", tokens="V8")
        return operating_round(cardiff, tiles="V8:52/1", variants=variants).revenue

    assert (earned([]), earned(["wales"])) == (0, 60)
    assert stock_round().allows("start Cam at £112")
    assert "needs the variant 'wales'" in stock_round(variants=[]).refusal("start Cam at £112")


def test_no_other_company_lays_a_tile_on_r8():
    game = operating_round(Company("LNWR", tokens="S13"), tiles="S11:8/2 R10:87/4")
    assert "reserved" in game.refusal("lay tile 5 on R8 at rotation 4")


def test_anyone_may_lay_a_tile_on_v8():
    assert operating_round(Company("GWR"), tiles=TO_CARDIFF, phase="3").allows(
        "lay tile 52 on V8 at rotation 2"
    )


def test_no_second_token_goes_on_v8_in_advance_of_the_taff_vale():
    def near_cardiff(*others):
        return operating_round(
            Company("GWR", cash=40), *others, tiles=f"{TO_CARDIFF} V8:52/2", phase="3"
        )

    assert near_cardiff().allows("place a token on V8 city 1")
    assert "reserved" in near_cardiff(Company("GER", tokens="V8.0")).refusal(
        "place a token on V8 city 1"
    )


def test_a_halt_promotes_tile_8_and_no_other():
    assert operating_round(Company("LNWR"), tiles="T14:8/2", phase="2").rotations("T14", "11")
    assert not operating_round(Company("LNWR"), tiles="T14:9/1", phase="2").rotations("T14", "11")
    assert "phase" in operating_round(Company("LNWR"), tiles="T14:8/2").refusal(
        "lay tile 11 on T14 at rotation 2"
    )


def test_the_halt_lies_on_the_existing_or_a_new_alignment():
    assert operating_round(Company("LNWR"), tiles="T14:8/2", phase="2").rotations("T14", "11") == [
        0,
        2,
        4,
    ]


def test_a_halt_is_subject_to_the_rules_of_promotion():
    game = operating_round(Company("LNWR"), tiles="T14:8/2 U19:8/0", phase="2")
    assert "must add track" in game.refusal("lay tile 11 on U19 at rotation 0")
    assert "two lays or one upgrade" in game.play("lay tile 9 on U17 at rotation 2").refusal(
        "lay tile 11 on T14 at rotation 2"
    )


def test_a_halt_is_not_a_station_for_the_range_of_an_upgrade():
    game = operating_round(
        Company("LNWR", trains="2", tokens="S13"), tiles="S11:11/0 R10:4/2", phase="2"
    )
    assert game.allows("lay tile 14 on R10 at rotation 2")


@pytest.mark.parametrize("tile", ["11", "35", "37", "69"])
def test_the_halt_and_tiles_35_37_and_69_do_not_promote(tile):
    assert len(BOARD.layouts[BOARD.tile_named[tile] * 6].upgrades) == 0


def test_tile_10_promotes_to_35_37_38_64_or_65():
    upgrades = BOARD.layouts[BOARD.tile_named["10"] * 6].upgrades
    assert {BOARD.tiles[new.tile].name for new in upgrades} == {"35", "37", "38", "64", "65"}


def test_halts_score_for_t_trains_and_are_ignored_by_all_others():
    tiles = "T14:11/0"  # the halt is on the line from Wolverton to Birmingham
    earned = [
        operating_round(Company("LNWR", trains=train), tiles=tiles).revenue
        for train in ("4T", "U3", "2")
    ]
    assert earned == [60, 50, 50]


def test_halts_are_optional_stops():
    game = operating_round(Company("LNWR", trains="4T"), tiles="T14:11/0")
    assert (game.price_routes("4T: T16 T14, T14 S13"), game.price_routes("4T: T16 T14 S13")) == (
        60,
        50,
    )


def test_a_halt_scores_only_on_its_own_alignment():
    game = operating_round(Company("LNWR", trains="4T"), tiles="T14:11/2")
    assert (game.price_routes("4T: T16 T14 S13"), game.price_routes("4T: T16 T14")) == (50, 20)


def test_the_directors_certificate_of_four_shares_is_sold_first_and_then_three_doubles():
    game = stock_round()
    assert "started first" in game.refusal("buy 20% of Cam from the initial offering")
    game.play(
        "start Cam at £100",
        "buy 20% of Cam from the initial offering",
        "buy 20% of Cam from the initial offering",
        "buy 20% of Cam from the initial offering",
    )
    assert [game[seat]["shares"]["Cam"] for seat in (A, B, C)] == [60, 20, 20]
    assert [game.pos.rules.certificates(game.pos, seat) for seat in (A, B, C)] == [2, 1, 1]
    assert "no such share" in game.refusal("buy 20% of Cam from the initial offering")
    assert "only certificates" in game.refusal("sell 10% of Cam")


@pytest.mark.parametrize(("held", "director"), [(20, B), (40, A)])
def test_a_player_with_all_three_double_shares_becomes_director(held, director):
    assert (
        stock_round(Company("Cam", {B: 40, A: held})).play(
            "buy 20% of Cam from the initial offering"
        )["Cam"]["president"]
        == director
    )


def order(*companies):
    game, names = operating_round(*companies, tiles="R8:5/0"), []
    while game.operator:
        names.append(game.operator)
        game.play("pass")
    return names


def test_minors_run_after_the_other_companies_in_initial_price_order():
    assert order(Company("Cam", par=126, price=300), Company("TV", par=142), Company("LBSC")) == [
        "LBSC",
        "TV",
        "Cam",
    ]


def test_formation_order_resolves_ties_between_minors():
    assert (order(Company("TV"), Company("Cam")), order(Company("Cam"), Company("TV"))) == (
        ["TV", "Cam"],
        ["Cam", "TV"],
    )


def test_the_minors_are_available_together_once_all_secr_shares_are_bought():
    game = stock_round(Company("SECR", {A: 90}), band=4)
    starts = "start Cam at £112", "start TV at £126"
    assert not any(map(game.allows, starts))
    assert all(map(game.play("buy 10% of SECR from the initial offering").allows, starts))


def test_the_director_fixes_any_initial_price_and_pays_four_times_it():
    game = stock_round(cash={A: 1360, B: 0, C: 0})
    assert all(game.allows(f"start Cam at £{price}") for price in PRICES[PRICES.index(42) :])
    assert game.play("start Cam at £205")[A]["cash"] == 1360 - 820


def test_each_new_double_share_costs_twice_the_initial_price_wherever_the_marker_is():
    game = stock_round(Company("Cam", {B: 40, POOL: 20}, par=112, price=160))
    assert game.clone().play("buy 20% of Cam from the initial offering")[A]["cash"] == 1000 - 224
    game.play("buy 20% of Cam from the pool")
    assert (game[A]["cash"], game["Cam"]["cash"]) == (1000 - 320, 0)


def test_the_initial_price_is_at_least_a_tenth_of_the_cost_of_the_train():
    game = stock_round()
    assert "a tenth" in game.refusal("start TV at £42")
    assert game.allows("start TV at £49")
    assert game.allows("start Cam at £42")


def test_the_train_is_paid_for_before_all_else():
    game = stock_round(Company("LNWR")).play("start Cam at £100")
    assert (game["Cam"]["trains"], game["Cam"]["cash"]) == ([], 400)
    game.until("stock round 3")
    assert (game["Cam"]["price"], game["Cam"]["tokens"], game["tiles"]) == (100, [], {})


def test_the_directors_shares_alone_may_let_it_operate_and_its_train_starts_no_phase():
    game = stock_round().play("start TV at £126").until("operating")
    assert (game.operator, game["TV"]["trains"], game["phase"]) == ("TV", ["4T"], "1")


def test_credits_are_rounded_down_and_rectified_by_later_sales():
    game, credits = stock_round().play("start Cam at £126"), []
    for _ in range(3):
        credits.append(game["Cam"]["cash"])
        game.play("buy 20% of Cam from the initial offering")
    assert [*credits, game["Cam"]["cash"]] == [90, 340, 590, 850]


def test_a_formed_minors_price_moves_in_the_normal_way():
    game = operating_round(Company("Cam", price=55), tiles="R8:5/4 R10:4/1").play("pass", "run")
    assert game.clone().play("withhold")["Cam"]["price"] == 49
    assert game.play("pay out")["Cam"]["price"] == 61


def test_minors_are_not_allowed_additional_bases():
    game = operating_round(Company("Cam", cash=500), tiles="R8:5/4 R10:14/1")
    assert "no token left" in game.refusal("place a token on R10")


def test_its_own_train_may_not_be_sold_but_a_further_one_may():
    game = operating_round(Company("LNWR", cash=900), Company("Cam", trains="2")).play("pass")
    assert "never sold" in game.refusal("buy a U3-train from Cam for £410")
    assert game.allows("buy a 2-train from Cam for £180")


def test_additional_trains_are_bought_as_usual_and_its_own_counts_toward_the_limit():
    game = operating_round(Company("TV", cash=2000), phase="3").play(
        "pass", "buy a 5-train from the bank for £550", "buy a 5-train from the bank for £550"
    )
    assert (game["TV"]["trains"], game.step) == (["4T", "5", "5"], "track")


def test_a_minor_may_earn_in_its_first_turn():
    game = operating_round(Company("Cam"), tiles="R10:4/1").play(
        "lay tile 5 on R8 at rotation 4", "pass", "run", "pay out"
    )
    assert game[A]["cash"] == 1000 + 18


def test_a_minor_with_no_holder_of_four_shares_is_moribund_and_its_price_falls():
    cam = Company("Cam", {POOL: 40, A: 20}, cash=900)
    game = operating_round(Company("LNWR"), cam, tiles="R8:5/4 R10:4/1").play("pass")
    assert game.step == "stock"
    assert (game["Cam"]["price"], game["Cam"]["cash"], game["Cam"]["trains"]) == (100, 900, ["U3"])


def test_a_moribund_minor_can_close():
    assert "Cam" not in operating_round(Company("Cam", {POOL: 40}, price=5))["companies"]


def test_the_cambrian_places_tile_5_or_6_on_r8_and_lays_its_base_there():
    game = operating_round(Company("Cam"))
    assert game.rotations("R8", "5") == game.rotations("R8", "6") == list(range(6))
    assert len(game.legal_moves()) == 12
    game.play("lay tile 5 on R8 at rotation 4")
    assert game["Cam"]["tokens"] == ["R8"]
    assert "adjacent" in game.refusal("lay tile 4 on R10 at rotation 1")


@pytest.mark.parametrize("site", [False, True])
def test_a_minors_home_tile_is_one_of_its_two_lays(site):
    game = operating_round(Company("Cam"), tiles="R10:4/1", phase="2", site=site)
    assert game.play("lay tile 5 on R8 at rotation 4").step == "track"
    assert game.play("lay tile 52 on R12 at rotation 1").step == "run"


def test_the_cambrian_waits_for_a_tile_5_or_6_if_none_is_left():
    cities = "R16:5/0 R24:5/0 X14:6/0 X20:6/0 W23:6/0 T2:6/4"
    assert operating_round(Company("Cam"), tiles=cities).kinds() == {"pass"}


def test_the_u3_calls_at_any_number_of_towns_but_at_most_three_cities():
    def earned(reading):
        tiles = f"V12:8/4 W11:1/0 V16:{reading}/1 V18:8/5 W19:55/2 X20:6/2 X22:4/1 X24:8/1"
        return operating_round(Company("GWR", trains="U3"), tiles=tiles).revenue

    assert earned("4") == 30 + 10 + 10 + 10 + 10 + 20 + 10  # Bristol to Hastings, short of Dover
    assert earned("14") == 30 + 10 + 10 + 30 + 10  # Reading is the third city


def test_a_town_may_end_the_u3s_route():
    assert operating_round(Company("GWR", trains="U3"), tiles="V16:4/1").revenue == 20


@pytest.mark.parametrize(("city", "allowed"), [("4/1", True), ("14/1", False)])
def test_the_u3s_range_counts_only_cities(city, allowed):
    tiles = f"V16:{city} V18:8/5 W19:55/2 X20:6/2 X22:4/1"
    game = operating_round(Company("GWR", trains="U3"), tiles=tiles, phase="2")
    assert game.allows("lay tile 87 on X22 at rotation 1") == allowed


@pytest.mark.parametrize("tiles", ["V16:4/1", "V16:11/3"])
def test_a_town_or_a_halt_may_end_a_t_trains_route(tiles):
    assert operating_round(Company("GWR", trains="4T"), tiles=tiles).revenue == 20


def test_pitfall_19_only_a_t_train_calls_at_two_towns_of_one_hex_and_none_at_two_cities():
    def earned(train, tiles):
        return operating_round(Company("LSWR", trains=train), tiles=tiles).revenue

    assert [earned(train, "W19:56/1 W17:7/3 V18:7/5") for train in ("4T", "U3", "5")] == [70, 60, 0]
    assert [earned(train, "W19:2/1 V18:7/4") for train in ("4T", "U3", "5")] == [60, 60, 0]


def test_a_t_train_adds_the_halt_to_its_usual_number_of_stations():
    (route,) = on_halt_line("4T").best_routes().routes
    assert [hex_ for hex_, _ in route.stops] == ["S13", "S11", "R10", "R8", "Q5"]


@pytest.mark.parametrize(
    ("players", "limit", "extra"), [(2, 24, 2), (3, 16, 2), (4, 12, 1), (5, 10, 1)]
)
def test_the_kit_raises_the_certificate_limits(players, limit, extra):
    rules = [new_game(players, names).pos.rules for names in ([], ["wales"])]
    assert [each.cert_limit for each in rules] == [limit, limit + extra]


def test_the_taff_vale_picks_its_city_as_soon_as_a_round_starts_with_track_on_v8():
    game = operating_round(Company("LNWR"), Company("TV", {B: 40}), tiles="V8:52/1")
    assert (game.operator, game.step, game.to_act) == ("LNWR", "home token", B)
    assert game.play("place a token on V8 city 1")["TV"]["tokens"] == ["V8"]


def test_without_its_base_the_taff_vale_builds_only_on_v8_and_from_phase_2():
    assert operating_round(Company("TV")).kinds() == {"pass"}
    lays = [str(move) for move in operating_round(Company("TV"), phase="2").legal_moves()[1:]]
    assert len(lays) == 4
    assert all(" on V8 " in words for words in lays)


@pytest.mark.parametrize(("site", "credits"), [(False, [30, 260, 710]), (True, [38, 262, 710])])
def test_example_1_the_cambrian_starts_at_112(site, credits):
    game = stock_round(site=site).play("start Cam at £112")
    assert (game[A]["cash"], game["Cam"]["trains"], game["Cam"]["cash"]) == (
        552,
        ["U3"],
        credits[0],
    )
    assert (
        game.play("buy 20% of Cam from the initial offering")["Cam"]["cash"],
        game[B]["cash"],
    ) == (credits[1], 776)
    assert (
        game.play(
            "buy 20% of Cam from the initial offering", "buy 20% of Cam from the initial offering"
        )["Cam"]["cash"]
        == credits[2]
    )


@pytest.mark.parametrize(("site", "credits"), [(False, 50), (True, 56)])
def test_example_2_the_taff_vale_forms_with_its_third_certificate(site, credits):
    cam = Company("Cam", {C: 40}, par=112, price=55)
    game = stock_round(cam, Company("LBSC", {C: 60}), site=site, tiles="R8:5/0").play(
        "start TV at £67"
    )
    assert (
        game[A]["cash"],
        game.play("buy 20% of TV from the initial offering")["TV"]["trains"],
    ) == (1000 - 268, [])
    assert (
        game.play("buy 20% of TV from the initial offering")["TV"]["cash"],
        game["TV"]["trains"],
    ) == (credits, ["4T"])
    game.until("operating")
    assert [game.operator, game.play("pass").operator, game.play("pass").operator] == [
        "LBSC",
        "Cam",
        "TV",
    ]


def test_example_3_the_taff_vales_first_turn():
    game = operating_round(Company("TV", {A: 40, B: 20, C: 20}, par=67), phase="2")
    game.play(
        "lay tile 52 on V8 at rotation 1", "place a token on V8 city 0", "pass", "run", "pay out"
    )
    assert ([game[seat]["cash"] for seat in (A, B, C)], game["TV"]["price"]) == (
        [1024, 1012, 1012],
        71,
    )


@pytest.mark.parametrize(("site", "pair"), [(False, 80), (True, 0)])
def test_example_4_each_train_on_a_line_with_the_halt(site, pair):
    fleets = ["4T", "U3", "3", "4", "5", "2", "2 2"]
    assert [on_halt_line(f, site=site).revenue for f in fleets] == [100, 90, 80, 80, 80, 0, pair]


def test_example_5_the_cambrian_is_moribund_and_revives():
    game = stock_round(
        Company("LNWR", {C: 60}), Company("Cam", {A: 40, B: 20}, cash=260), phase="2"
    )
    assert game.play("sell 40% of Cam")[A]["cash"] == 1448
    assert game.until("stock round 3")["Cam"]["price"] == 90
    game.play("pass", "buy 20% of Cam from the initial offering")
    assert (game[B]["cash"], game["Cam"]["cash"], game["Cam"]["president"]) == (776, 260 + 220, B)
    assert game.until(lambda: game.operator == "Cam").step == "track"


def test_example_6_the_cambrian_jumps_out_of_the_yellow_zone():
    cam = Company("Cam", {A: 100}, par=42, price=49, tokens="V20.0")
    game = operating_round(cam, tiles="V20:32/0 W19:55/0 X18:8/1 X16:66/1 X14:6/4")
    assert (game.revenue, game.pos.rules.certificates(game.pos, A)) == (150, 0)
    game.play("pass", "run", "pay out")
    assert (game["Cam"]["price"], game.pos.rules.certificates(game.pos, A)) == (67, 4)
