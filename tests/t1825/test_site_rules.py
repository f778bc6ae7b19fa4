"""Each point on which the kit or our rulings differ from 18xx.games, played both ways."""

import pytest

import gym18xx
from gym18xx.envs.titles.t1825.notation import Notation1825
from t1825.table import (
    BOARD,
    PASS,
    PAY,
    RUN,
    A,
    B,
    Co,
    buy,
    buy_train,
    discard,
    lay,
    lease,
    operating_round,
    sell,
    start,
    stock_round,
    token,
)

both_ways = pytest.mark.parametrize("site", [False, True], ids=["ours", "site"])
TO_R8 = "S11:8/2 R10:87/4"  # from Birmingham's west city


@both_ways
def test_the_site_has_one_more_tile_2_and_tile_66(site):
    supply = stock_round(site=site).pos.supply
    assert [supply[BOARD.tile_named[tile]] for tile in ("2", "66")] == [1 + site] * 2


@both_ways
def test_the_site_opens_r8_to_all_but_keeps_the_cambrians_slot(site):
    t = operating_round(Co("LNWR", tokens="S13", cash=100), Co("Cam"), tiles=TO_R8, site=site)
    assert t.allows(lay("R8", "5/4")) == site
    if site:
        assert "reserved" in t.play(lay("R8", "5/4")).refusal(token("R8"))
        assert t.until("Cam")["Cam"]["tokens"] == ["R8"]


@both_ways
def test_the_cambrians_first_tile_is_optional_on_the_site(site):
    assert operating_round(Co("Cam"), site=site).allows(PASS) == site


@both_ways
def test_the_site_puts_the_halt_only_on_a_new_curve(site):
    t = operating_round(
        Co("LNWR", trains="2", tokens="T16 S13.2"), tiles="T14:8/2", phase=2, site=site
    )
    assert t.rotations("T14", "11") == ([2, 4] if site else [0, 2, 4])


@both_ways
def test_the_site_needs_a_train_in_range_to_lay_the_halt(site):
    t = operating_round(Co("LNWR"), tiles="T14:8/2", phase=2, site=site)
    assert t.allows(lay("T14", "11/2")) != site


@both_ways
def test_on_the_site_the_u3_may_end_at_the_halt(site):
    t = operating_round(Co("LSWR", trains="U3"), tiles="W19:11/1", site=site)
    assert t.revenue == (50 if site else 0)


@both_ways
def test_on_the_site_half_of_a_double_header_cannot_pass_the_halt(site):
    t = operating_round(
        Co("LNWR", trains="2 2", tokens="S13"), tiles="S11:11/0 R10:87/4 R8:5/4", site=site
    )
    assert t.revenue == (0 if site else 70)


@both_ways
def test_on_the_site_a_double_header_may_treat_the_halt_as_a_town_worth_0(site):
    t = operating_round(Co("LNWR", trains="2 2"), tiles="T14:11/0", site=site)
    if site:
        assert t.price_routes("2: T16 T14", "2: T14 S13") == 50
    else:
        with pytest.raises(gym18xx.IllegalMoveError, match="ends at the halt"):
            t.price_routes("2: T16 T14", "2: T14 S13")


@both_ways
@pytest.mark.parametrize("train", ["2", "U3", "4T"])
def test_on_the_site_a_record_must_name_the_halt_that_a_train_passes(site, train):
    t = operating_round(Co("LNWR", trains=train), tiles="T14:11/0", site=site)
    if site:
        with pytest.raises(gym18xx.IllegalMoveError, match="no track runs"):
            t.price_routes(f"{train}: T16 T14 S13")
    else:
        assert t.price_routes(f"{train}: T16 T14 S13") == 50


@both_ways
@pytest.mark.parametrize("train", ["2", "3", "U3", "4T"])
def test_only_the_4t_stops_at_the_halt_but_a_record_for_the_site_names_it(site, train):
    t = operating_round(Co("LNWR", trains=train), tiles="T14:11/0", site=site)
    (route,) = t.game.best_routes().routes
    stops = 3 if train == "4T" else 2
    assert (len(route.stops), len(route.connections), "T14" in str(route)) == (
        stops,
        stops - 1,
        train == "4T",
    )
    assert {hex_ for hexes in route.connections for hex_ in hexes} == {"T16", "T14", "S13"}
    (written,) = Notation1825(t.pos).run_to_write().routes
    assert len(written.stops) == (3 if site else stops)
    stretches = ", ".join(" ".join(hexes) for hexes in written.connections)
    assert t.price_routes(f"{train}: {stretches}") == route.revenue


@both_ways
def test_on_the_site_a_double_header_may_return_to_its_start(site):
    t = operating_round(Co("LNWR", trains="2 2"), tiles="S15:3/4 S17:7/0", site=site)
    assert t.revenue == (20 if site else 0)


@both_ways
@pytest.mark.parametrize("train", ["2", "4T"])
def test_on_the_site_the_halt_counts_for_having_a_route_with_any_train(site, train):
    t = operating_round(Co("GWR", trains=train), tiles="V16:11/3", site=site).play(PASS)
    assert (t.step == "run") == (site or train == "4T")


@both_ways
def test_the_sites_highest_par_is_320(site):
    t = stock_round(cash=(1360, 0, 0), site=site)
    assert (t.allows(start("TV", 320)), t.allows(start("TV", 340))) == (True, not site)


def test_a_par_of_340_ends_the_game_only_by_a_dividend_that_would_move_it_right():
    assert not stock_round(cash=(1360, 0, 0)).play(start("TV", 340)).game.finished
    for tiles, end in [("V20:32/0", None), ("V20:32/0 W19:55/0 X18:8/1 X16:66/1", "stock_market")]:
        tv = Co("TV", par=340, tokens="V20.0 V20.4", trains="2")
        assert operating_round(tv, tiles=tiles).play(PASS, RUN, PAY).game.end_reason == end


@both_ways
def test_the_sites_credits_are_exact(site):
    assert stock_round(site=site).play(start("TV", 126))["TV"]["cash"] == (24 if site else 20)


@both_ways
def test_on_the_site_a_minors_own_train_may_be_discarded_and_bought(site):
    companies = Co("LNWR", cash=1000), Co("Cam", trains="3 3 4")
    t = operating_round(*companies, phase=2, on_sale="5", site=site).play(PASS, buy_train("5"))
    assert t.allows(discard("U3")) == site
    if site:
        assert t.play(discard("U3"), buy_train("U3", "discards"))["LNWR"]["trains"] == ["5", "U3"]


@both_ways
def test_the_site_does_not_promote_tile_10_to_38(site):
    t = operating_round(Co("GWR", trains="3", tokens="X16.0"), tiles="X16:10/0", phase=3, site=site)
    assert t.rotations("X16", "38") == ([] if site else [5])


def test_tile_38_merges_the_cities_of_tile_10_with_their_tokens():
    companies = Co("GWR", trains="3", tokens="R12.0"), Co("GER", tokens="R12.1")
    t = operating_round(*companies, tiles="R12:10/0", phase=3).play(lay("R12", "38/2"))
    assert t.pos.tokens[BOARD.first_stop[BOARD.hex_named["R12"]]].bit_count() == 2


def test_tile_38_cannot_take_the_taff_vales_home_as_it_does_not_fit_on_v8():
    t = operating_round(Co("GWR", trains="3", tokens="V8.0"), tiles="V8:10/2", phase=3)
    assert all("off the map" in t.refusal(lay("V8", layout)) for layout in ("38/1", "38/4"))


def test_an_upgrade_of_v8_that_leaves_one_free_city_settles_the_taff_vales_base():
    t = operating_round(
        Co("GWR", trains="3", tokens="V8.0"),
        Co("TV", formed=False, cash=400),
        tiles="V8:52/1",
        phase=3,
    )
    t.play(lay("V8", "66/1")).until("stock").play(buy("TV")).until("operating")
    assert (t.step, t["TV"]["tokens"]) == ("track", ["V8"])


@both_ways
@pytest.mark.parametrize(("players", "limit"), [(2, 26), (3, 18)])
def test_the_extra_certificates_are_the_sites(site, players, limit):
    assert stock_round(cash=(500,) * players, site=site).pos.rules.cert_limit == limit


@both_ways
def test_the_site_opens_unit_1s_reserved_hexes_to_all(site):
    t = operating_round(Co("GWR", tokens="V20.1 V20.0"), site=site, variants=[])
    assert (t.allows(lay("V18", "9/1")), t.allows(lay("W19", "55/0"))) == (True, site)


def test_a_reserved_hex_opens_once_its_company_has_built_there_or_closed():
    gwr = Co("GWR", tokens="V20.1")
    assert operating_round(gwr, tiles="V18:8/2 U17:9/2", phase=2).allows(lay("U17", "23/5"))
    t = operating_round(Co("LNWR", price=5), gwr, tiles="V18:8/2")
    assert t.play(PASS).allows(lay("U17", "9/2"))


@both_ways
def test_the_site_lets_anyone_buy_a_train_from_a_company_with_no_director(site):
    t = operating_round(Co("LNWR", cash=10), Co("GWR", {"pool": 60}, trains="2"), site=site)
    assert t.play(PASS).allows(buy_train("2", "GWR", 10)) == site


@both_ways
def test_half_of_a_minors_directors_certificate_needs_a_holder_of_40_percent(site):
    def allowed(held):
        return stock_round(Co("Cam", {A: 40, B: held}), site=site).allows(sell("Cam", 20))

    assert (allowed(20), allowed(40)) == (False, True)


@both_ways
def test_the_site_plays_automatic_steps_after_the_dividend_that_ends_the_game(site):
    lnwr = Co("LNWR", price=320, trains="2 2 2", tokens="T16 V20.1 V20.4")
    t = operating_round(lnwr, Co("Cam", {"pool": 40}), tiles="T14:8/2 V18:8/2 U17:9/2", site=site)
    t.play(PASS, RUN, PAY)
    assert (t.game.end_reason, t["Cam"]["price"]) == ("stock_market", 100 if site else 112)


@both_ways
def test_a_receiver_that_closes_with_a_leased_train_leaves_the_next_company_its_dividend(site):
    companies = Co("LNWR", {"pool": 60}, price=5), Co("GWR", trains="3")
    t = operating_round(*companies, tiles="T14:8/2 V16:4/1 V18:9/1", site=site)
    t.play(lease("2"), PASS, RUN, PASS, RUN, PAY)
    assert (list(t["companies"]), t[A]["cash"]) == (["GWR"], 1042)


@pytest.mark.parametrize(
    ("variants", "bank"), [([], 5000), (["wales"], 7000), (["wales", "strict_bank"], 5000)]
)
def test_wales_adds_2000_to_the_bank_unless_it_is_strict(variants, bank):
    assert stock_round(variants=variants, cash=(500, 0, 0))["bank"] == bank - 500


def test_a_strict_bank_without_wales_is_refused():
    with pytest.raises(gym18xx.InputError, match="Add 'wales'"):
        gym18xx.Game("1825", 3, ["strict_bank"])


@both_ways
def test_an_unformed_minor_at_49_is_yellow(site):
    t = stock_round(site=site).play(start("TV", 49))
    assert t.pos.rules.certificates(t.pos, A) == 0
