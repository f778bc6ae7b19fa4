"""The rules of the kit, in the order of its text, and the worked examples."""

from collections import Counter

import pytest

import gym18xx
from t1825.table import (
    BOARD,
    PASS,
    PAY,
    PRICES,
    RUN,
    WITHHOLD,
    A,
    B,
    C,
    Co,
    Table,
    buy,
    buy_train,
    lay,
    operating_round,
    sell,
    start,
    stock_round,
    token,
)

# From Birmingham: the halt, Shrewsbury (a town), a city of 30 on R8, and Portmadoc (a town).
HALT_LINE = "S11:11/0 R10:87/4 R8:14/1 R6:8/2 Q5:3/4"
TO_CARDIFF = "V12:9/1 V10:38/4"  # from Swindon, to V8's east side


def supply(*variants):
    pos = Table(gym18xx.Game("1825", 3, variants)).pos
    return Counter(dict(zip(pos.board.tile_named, pos.supply, strict=True)))


def on_halt_line(trains, **options):
    return operating_round(Co("LNWR", trains=trains, tokens="S13"), tiles=HALT_LINE, **options)


def test_the_kit_adds_18_tiles():
    once = ["3", "4", "69", "10", "11", "13", "14", "23", "24", "35", "37", "38"]
    assert supply("wales") - supply() == Counter(once + ["6", "7", "8"] * 2)


def test_the_kit_adds_its_board_and_its_minors_to_unit_1():
    def earned(variants):
        cardiff = Co("LNWR", trains="2", tokens="V8")
        return operating_round(cardiff, tiles="V8:52/1", variants=variants).revenue

    assert (earned([]), earned(["wales"])) == (0, 60)
    assert stock_round().allows(start("Cam", 112))
    assert "needs the variant 'wales'" in stock_round(variants=[]).refusal(start("Cam", 112))


def test_no_other_company_lays_a_tile_on_r8():
    t = operating_round(Co("LNWR", tokens="S13"), tiles="S11:8/2 R10:87/4")
    assert "reserved" in t.refusal(lay("R8", "5/4"))


def test_anyone_may_lay_a_tile_on_v8():
    assert operating_round(Co("GWR"), tiles=TO_CARDIFF, phase=3).allows(lay("V8", "52/2"))


def test_no_second_token_goes_on_v8_in_advance_of_the_taff_vale():
    def table(*others):
        return operating_round(Co("GWR", cash=40), *others, tiles=f"{TO_CARDIFF} V8:52/2", phase=3)

    assert table().allows(token("V8.1"))
    assert "reserved" in table(Co("GER", tokens="V8.0")).refusal(token("V8.1"))


def test_a_halt_promotes_tile_8_and_no_other():
    assert operating_round(Co("LNWR"), tiles="T14:8/2", phase=2).rotations("T14", "11")
    assert not operating_round(Co("LNWR"), tiles="T14:9/1", phase=2).rotations("T14", "11")
    assert "phase" in operating_round(Co("LNWR"), tiles="T14:8/2").refusal(lay("T14", "11/2"))


def test_the_halt_lies_on_the_existing_or_a_new_alignment():
    assert operating_round(Co("LNWR"), tiles="T14:8/2", phase=2).rotations("T14", "11") == [0, 2, 4]


def test_a_halt_is_subject_to_the_rules_of_promotion():
    t = operating_round(Co("LNWR"), tiles="T14:8/2 U19:8/0", phase=2)
    assert "must add track" in t.refusal(lay("U19", "11/0"))
    assert "two lays or one upgrade" in t.play(lay("U17", "9/2")).refusal(lay("T14", "11/2"))


def test_a_halt_is_not_a_station_for_the_range_of_an_upgrade():
    t = operating_round(Co("LNWR", trains="2", tokens="S13"), tiles="S11:11/0 R10:4/2", phase=2)
    assert t.allows(lay("R10", "14/2"))


@pytest.mark.parametrize("tile", ["11", "35", "37", "69"])
def test_the_halt_and_tiles_35_37_and_69_do_not_promote(tile):
    assert len(BOARD.layouts[BOARD.tile_named[tile] * 6].upgrades) == 0


def test_tile_10_promotes_to_35_37_38_64_or_65():
    upgrades = BOARD.layouts[BOARD.tile_named["10"] * 6].upgrades
    assert {BOARD.tiles[new.tile].name for new in upgrades} == {"35", "37", "38", "64", "65"}


def test_halts_score_for_t_trains_and_are_ignored_by_all_others():
    tiles = "T14:11/0"  # the halt is on the line from Wolverton to Birmingham
    earned = [operating_round(Co("LNWR", trains=t), tiles=tiles).revenue for t in ("4T", "U3", "2")]
    assert earned == [60, 50, 50]


def test_halts_are_optional_stops():
    t = operating_round(Co("LNWR", trains="4T"), tiles="T14:11/0")
    assert (t.price_routes("4T: T16 T14, T14 S13"), t.price_routes("4T: T16 T14 S13")) == (60, 50)


def test_a_halt_scores_only_on_its_own_alignment():
    t = operating_round(Co("LNWR", trains="4T"), tiles="T14:11/2")
    assert (t.price_routes("4T: T16 T14 S13"), t.price_routes("4T: T16 T14")) == (50, 20)


def test_the_directors_certificate_of_four_shares_is_sold_first_and_then_three_doubles():
    t = stock_round()
    assert "started first" in t.refusal(buy("Cam"))
    t.play(start("Cam", 100), buy("Cam"), buy("Cam"), buy("Cam"))
    assert [t[seat]["shares"]["Cam"] for seat in (A, B, C)] == [60, 20, 20]
    assert [t.pos.rules.certificates(t.pos, seat) for seat in (A, B, C)] == [2, 1, 1]
    assert "no such share" in t.refusal(buy("Cam"))
    assert "only certificates" in t.refusal(sell("Cam", 10))


@pytest.mark.parametrize(("held", "director"), [(20, B), (40, A)])
def test_a_player_with_all_three_double_shares_becomes_director(held, director):
    assert stock_round(Co("Cam", {B: 40, A: held})).play(buy("Cam"))["Cam"]["president"] == director


def order(*companies):
    t, names = operating_round(*companies, tiles="R8:5/0"), []
    while t.operator:
        names.append(t.operator)
        t.play(PASS)
    return names


def test_minors_run_after_the_other_companies_in_initial_price_order():
    assert order(Co("Cam", par=126, price=300), Co("TV", par=142), Co("LBSC")) == [
        "LBSC",
        "TV",
        "Cam",
    ]


def test_formation_order_resolves_ties_between_minors():
    assert (order(Co("TV"), Co("Cam")), order(Co("Cam"), Co("TV"))) == (
        ["TV", "Cam"],
        ["Cam", "TV"],
    )


def test_the_minors_are_available_together_once_all_secr_shares_are_bought():
    t = stock_round(Co("SECR", {A: 90}), band=4)
    starts = start("Cam", 112), start("TV", 126)
    assert not any(map(t.allows, starts))
    assert all(map(t.play(buy("SECR")).allows, starts))


def test_the_director_fixes_any_initial_price_and_pays_four_times_it():
    t = stock_round(cash=(1360, 0, 0))
    assert all(t.allows(start("Cam", price)) for price in PRICES[PRICES.index(42) :])
    assert t.play(start("Cam", 205))[A]["cash"] == 1360 - 820


def test_each_new_double_share_costs_twice_the_initial_price_wherever_the_marker_is():
    t = stock_round(Co("Cam", {B: 40, "pool": 20}, par=112, price=160))
    assert Table(t.game.clone()).play(buy("Cam"))[A]["cash"] == 1000 - 224
    t.play(buy("Cam", "pool"))
    assert (t[A]["cash"], t["Cam"]["cash"]) == (1000 - 320, 0)


def test_the_initial_price_is_at_least_a_tenth_of_the_cost_of_the_train():
    t = stock_round()
    assert "a tenth" in t.refusal(start("TV", 42))
    assert t.allows(start("TV", 49))
    assert t.allows(start("Cam", 42))


def test_the_train_is_paid_for_before_all_else():
    t = stock_round(Co("LNWR")).play(start("Cam", 100))
    assert (t["Cam"]["trains"], t["Cam"]["cash"]) == ([], 400)
    t.until("stock round 3")
    assert (t["Cam"]["price"], t["Cam"]["tokens"], t["tiles"]) == (100, [], {})


def test_the_directors_shares_alone_may_let_it_operate_and_its_train_starts_no_phase():
    t = stock_round().play(start("TV", 126)).until("operating")
    assert (t.operator, t["TV"]["trains"], t["phase"]) == ("TV", ["4T"], "1")


def test_credits_are_rounded_down_and_rectified_by_later_sales():
    t, credits = stock_round().play(start("Cam", 126)), []
    for _ in range(3):
        credits.append(t["Cam"]["cash"])
        t.play(buy("Cam"))
    assert [*credits, t["Cam"]["cash"]] == [90, 340, 590, 850]


def test_a_formed_minors_price_moves_in_the_normal_way():
    t = operating_round(Co("Cam", price=55), tiles="R8:5/4 R10:4/1").play(PASS, RUN)
    assert Table(t.game.clone()).play(WITHHOLD)["Cam"]["price"] == 49
    assert t.play(PAY)["Cam"]["price"] == 61


def test_minors_are_not_allowed_additional_bases():
    t = operating_round(Co("Cam", cash=500), tiles="R8:5/4 R10:14/1")
    assert "no token left" in t.refusal(token("R10"))


def test_its_own_train_may_not_be_sold_but_a_further_one_may():
    t = operating_round(Co("LNWR", cash=900), Co("Cam", trains="2")).play(PASS)
    assert "never sold" in t.refusal(buy_train("U3", "Cam"))
    assert t.allows(buy_train("2", "Cam"))


def test_additional_trains_are_bought_as_usual_and_its_own_counts_toward_the_limit():
    t = operating_round(Co("TV", cash=2000), phase=3).play(PASS, buy_train("5"), buy_train("5"))
    assert (t["TV"]["trains"], t.step) == (["4T", "5", "5"], "track")


def test_a_minor_may_earn_in_its_first_turn():
    t = operating_round(Co("Cam"), tiles="R10:4/1").play(lay("R8", "5/4"), PASS, RUN, PAY)
    assert t[A]["cash"] == 1000 + 18


def test_a_minor_with_no_holder_of_four_shares_is_moribund_and_its_price_falls():
    cam = Co("Cam", {"pool": 40, A: 20}, cash=900)
    t = operating_round(Co("LNWR"), cam, tiles="R8:5/4 R10:4/1").play(PASS)
    assert t.step == "stock"
    assert (t["Cam"]["price"], t["Cam"]["cash"], t["Cam"]["trains"]) == (100, 900, ["U3"])


def test_a_moribund_minor_can_close():
    assert "Cam" not in operating_round(Co("Cam", {"pool": 40}, price=5))["companies"]


def test_the_cambrian_places_tile_5_or_6_on_r8_and_lays_its_base_there():
    t = operating_round(Co("Cam"))
    assert t.rotations("R8", "5") == t.rotations("R8", "6") == list(range(6))
    assert len(t.game.legal_moves()) == 12
    t.play(lay("R8", "5/4"))
    assert t["Cam"]["tokens"] == ["R8"]
    assert "adjacent" in t.refusal(lay("R10", "4/1"))


@pytest.mark.parametrize("site", [False, True])
def test_a_minors_home_tile_is_one_of_its_two_lays(site):
    t = operating_round(Co("Cam"), tiles="R10:4/1", phase=2, site=site)
    assert t.play(lay("R8", "5/4")).step == "track"
    assert t.play(lay("R12", "52/1")).step == "run"


def test_the_cambrian_waits_for_a_tile_5_or_6_if_none_is_left():
    cities = "R16:5/0 R24:5/0 X14:6/0 X20:6/0 W23:6/0 T2:6/4"
    assert operating_round(Co("Cam"), tiles=cities).kinds() == {"pass"}


def test_the_u3_calls_at_any_number_of_towns_but_at_most_three_cities():
    def earned(reading):
        tiles = f"V12:8/4 W11:1/0 V16:{reading}/1 V18:8/5 W19:55/2 X20:6/2 X22:4/1 X24:8/1"
        return operating_round(Co("GWR", trains="U3"), tiles=tiles).revenue

    assert earned("4") == 30 + 10 + 10 + 10 + 10 + 20 + 10  # Bristol to Hastings, short of Dover
    assert earned("14") == 30 + 10 + 10 + 30 + 10  # Reading is the third city


def test_a_town_may_end_the_u3s_route():
    assert operating_round(Co("GWR", trains="U3"), tiles="V16:4/1").revenue == 20


@pytest.mark.parametrize(("city", "allowed"), [("4/1", True), ("14/1", False)])
def test_the_u3s_range_counts_only_cities(city, allowed):
    tiles = f"V16:{city} V18:8/5 W19:55/2 X20:6/2 X22:4/1"
    t = operating_round(Co("GWR", trains="U3"), tiles=tiles, phase=2)
    assert t.allows(lay("X22", "87/1")) == allowed


@pytest.mark.parametrize("tiles", ["V16:4/1", "V16:11/3"])
def test_a_town_or_a_halt_may_end_a_t_trains_route(tiles):
    assert operating_round(Co("GWR", trains="4T"), tiles=tiles).revenue == 20


def test_pitfall_19_only_a_t_train_calls_at_two_towns_of_one_hex_and_none_at_two_cities():
    def earned(train, tiles):
        return operating_round(Co("LSWR", trains=train), tiles=tiles).revenue

    assert [earned(t, "W19:56/1 W17:7/3 V18:7/5") for t in ("4T", "U3", "5")] == [70, 60, 0]
    assert [earned(t, "W19:2/1 V18:7/4") for t in ("4T", "U3", "5")] == [60, 60, 0]


def test_a_t_train_adds_the_halt_to_its_usual_number_of_stations():
    (route,) = on_halt_line("4T").game.best_routes().routes
    assert [hex_ for hex_, _ in route.stops] == ["S13", "S11", "R10", "R8", "Q5"]


@pytest.mark.parametrize(
    ("players", "limit", "extra"), [(2, 24, 2), (3, 16, 2), (4, 12, 1), (5, 10, 1)]
)
def test_the_kit_raises_the_certificate_limits(players, limit, extra):
    rules = [Table(gym18xx.Game("1825", players, names)).pos.rules for names in ([], ["wales"])]
    assert [each.cert_limit for each in rules] == [limit, limit + extra]


def test_the_taff_vale_picks_its_city_as_soon_as_a_round_starts_with_track_on_v8():
    t = operating_round(Co("LNWR"), Co("TV", {B: 40}), tiles="V8:52/1")
    assert (t.operator, t.step, t.game.to_act) == ("LNWR", "home token", B)
    assert t.play(token("V8.1"))["TV"]["tokens"] == ["V8"]


def test_without_its_base_the_taff_vale_builds_only_on_v8_and_from_phase_2():
    assert operating_round(Co("TV")).kinds() == {"pass"}
    lays = [str(move) for move in operating_round(Co("TV"), phase=2).game.legal_moves()[1:]]
    assert len(lays) == 4
    assert all(" on V8 " in words for words in lays)


@pytest.mark.parametrize(("site", "credits"), [(False, [30, 260, 710]), (True, [38, 262, 710])])
def test_example_1_the_cambrian_starts_at_112(site, credits):
    t = stock_round(site=site).play(start("Cam", 112))
    assert (t[A]["cash"], t["Cam"]["trains"], t["Cam"]["cash"]) == (552, ["U3"], credits[0])
    assert (t.play(buy("Cam"))["Cam"]["cash"], t[B]["cash"]) == (credits[1], 776)
    assert t.play(buy("Cam"), buy("Cam"))["Cam"]["cash"] == credits[2]


@pytest.mark.parametrize(("site", "credits"), [(False, 50), (True, 56)])
def test_example_2_the_taff_vale_forms_with_its_third_certificate(site, credits):
    cam = Co("Cam", {C: 40}, par=112, price=55)
    t = stock_round(cam, Co("LBSC", {C: 60}), site=site, tiles="R8:5/0").play(start("TV", 67))
    assert (t[A]["cash"], t.play(buy("TV"))["TV"]["trains"]) == (1000 - 268, [])
    assert (t.play(buy("TV"))["TV"]["cash"], t["TV"]["trains"]) == (credits, ["4T"])
    t.until("operating")
    assert [t.operator, t.play(PASS).operator, t.play(PASS).operator] == ["LBSC", "Cam", "TV"]


def test_example_3_the_taff_vales_first_turn():
    t = operating_round(Co("TV", {A: 40, B: 20, C: 20}, par=67), phase=2)
    t.play(lay("V8", "52/1"), token("V8.0"), PASS, RUN, PAY)
    assert ([t[seat]["cash"] for seat in (A, B, C)], t["TV"]["price"]) == ([1024, 1012, 1012], 71)


@pytest.mark.parametrize(("site", "pair"), [(False, 80), (True, 0)])
def test_example_4_each_train_on_a_line_with_the_halt(site, pair):
    fleets = ["4T", "U3", "3", "4", "5", "2", "2 2"]
    assert [on_halt_line(f, site=site).revenue for f in fleets] == [100, 90, 80, 80, 80, 0, pair]


def test_example_5_the_cambrian_is_moribund_and_revives():
    t = stock_round(Co("LNWR", {C: 60}), Co("Cam", {A: 40, B: 20}, cash=260), phase=2)
    assert t.play(sell("Cam", 40))[A]["cash"] == 1448
    assert t.until("stock round 3")["Cam"]["price"] == 90
    t.play(PASS, buy("Cam"))
    assert (t[B]["cash"], t["Cam"]["cash"], t["Cam"]["president"]) == (776, 260 + 220, B)
    assert t.until("Cam").step == "track"


def test_example_6_the_cambrian_jumps_out_of_the_yellow_zone():
    cam = Co("Cam", {A: 100}, par=42, price=49, tokens="V20.0")
    t = operating_round(cam, tiles="V20:32/0 W19:55/0 X18:8/1 X16:66/1 X14:6/4")
    assert (t.revenue, t.pos.rules.certificates(t.pos, A)) == (150, 0)
    t.play(PASS, RUN, PAY)
    assert (t["Cam"]["price"], t.pos.rules.certificates(t.pos, A)) == (67, 4)
