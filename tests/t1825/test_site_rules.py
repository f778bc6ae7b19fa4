"""Each point on which the kit or our rulings differ from 18xx.games, played both ways."""

import pytest

import gym18xx
from gym18xx.envs.titles.t1825.notation import Notation1825
from positions import POOL, A, B, C, Company
from positions.t1825 import BOARD, operating_round, stock_round

both_ways = pytest.mark.parametrize("site", [False, True], ids=["ours", "site"])
TO_R8 = "S11:8/2 R10:87/4"  # from Birmingham's west city


@both_ways
def test_the_site_has_one_more_tile_2_and_tile_66(site):
    supply = stock_round(site=site).pos.supply
    assert [supply[BOARD.tile_named[tile]] for tile in ("2", "66")] == [1 + site] * 2


@both_ways
def test_the_site_opens_r8_to_all_but_keeps_the_cambrians_slot(site):
    game = operating_round(
        Company("LNWR", tokens="S13", cash=100), Company("Cam"), tiles=TO_R8, site=site
    )
    assert game.allows("lay tile 5 on R8 at rotation 4") == site
    if site:
        assert "reserved" in game.play("lay tile 5 on R8 at rotation 4").refusal(
            "place a token on R8"
        )
        assert game.to("Cam")["Cam"]["tokens"] == ["R8"]


@both_ways
def test_the_cambrians_first_tile_is_optional_on_the_site(site):
    assert operating_round(Company("Cam"), site=site).allows("pass") == site


@both_ways
def test_the_site_puts_the_halt_only_on_a_new_curve(site):
    game = operating_round(
        Company("LNWR", trains="2", tokens="T16 S13.2"), tiles="T14:8/2", phase="2", site=site
    )
    assert game.rotations("T14", "11") == ([2, 4] if site else [0, 2, 4])


@both_ways
def test_the_site_needs_a_train_in_range_to_lay_the_halt(site):
    game = operating_round(Company("LNWR"), tiles="T14:8/2", phase="2", site=site)
    assert game.allows("lay tile 11 on T14 at rotation 2") != site


@both_ways
def test_on_the_site_the_u3_may_end_at_the_halt(site):
    game = operating_round(Company("LSWR", trains="U3"), tiles="W19:11/1", site=site)
    assert game.revenue == (50 if site else 0)


@both_ways
def test_on_the_site_half_of_a_double_header_cannot_pass_the_halt(site):
    game = operating_round(
        Company("LNWR", trains="2 2", tokens="S13"), tiles="S11:11/0 R10:87/4 R8:5/4", site=site
    )
    assert game.revenue == (0 if site else 70)


@both_ways
def test_on_the_site_a_double_header_may_treat_the_halt_as_a_town_worth_0(site):
    game = operating_round(Company("LNWR", trains="2 2"), tiles="T14:11/0", site=site)
    if site:
        assert game.price_routes("2: T16 T14", "2: T14 S13") == 50
    else:
        with pytest.raises(gym18xx.IllegalMoveError, match="ends at the halt"):
            game.price_routes("2: T16 T14", "2: T14 S13")


@both_ways
@pytest.mark.parametrize("train", ["2", "U3", "4T"])
def test_on_the_site_a_record_must_name_the_halt_that_a_train_passes(site, train):
    game = operating_round(Company("LNWR", trains=train), tiles="T14:11/0", site=site)
    if site:
        with pytest.raises(gym18xx.IllegalMoveError, match="no track runs"):
            game.price_routes(f"{train}: T16 T14 S13")
    else:
        assert game.price_routes(f"{train}: T16 T14 S13") == 50


@both_ways
@pytest.mark.parametrize("train", ["2", "3", "U3", "4T"])
def test_only_the_4t_stops_at_the_halt_but_a_record_for_the_site_names_it(site, train):
    game = operating_round(Company("LNWR", trains=train), tiles="T14:11/0", site=site)
    (route,) = game.best_routes().routes
    stops = 3 if train == "4T" else 2
    assert (len(route.stops), len(route.connections), "T14" in str(route)) == (
        stops,
        stops - 1,
        train == "4T",
    )
    assert {hex_ for hexes in route.connections for hex_ in hexes} == {"T16", "T14", "S13"}
    (written,) = Notation1825(game.pos).run_to_write().routes
    assert len(written.stops) == (3 if site else stops)
    stretches = ", ".join(" ".join(hexes) for hexes in written.connections)
    assert game.price_routes(f"{train}: {stretches}") == route.revenue


@both_ways
def test_on_the_site_a_double_header_may_return_to_its_start(site):
    game = operating_round(Company("LNWR", trains="2 2"), tiles="S15:3/4 S17:7/0", site=site)
    assert game.revenue == (20 if site else 0)


@both_ways
@pytest.mark.parametrize("train", ["2", "4T"])
def test_on_the_site_the_halt_counts_for_having_a_route_with_any_train(site, train):
    game = operating_round(Company("GWR", trains=train), tiles="V16:11/3", site=site).play("pass")
    assert (game.step == "run") == (site or train == "4T")


@both_ways
def test_the_sites_highest_par_is_320(site):
    game = stock_round(cash={A: 1360, B: 0, C: 0}, site=site)
    assert (game.allows("start TV at £320"), game.allows("start TV at £340")) == (True, not site)


def test_a_par_of_340_ends_the_game_only_by_a_dividend_that_would_move_it_right():
    assert not stock_round(cash={A: 1360, B: 0, C: 0}).play("start TV at £340").finished
    for tile, end in [(6, None), (12, "stock_market")]:  # for £170, and for £180
        tiles = f"V20:32/0 W19:55/0 X18:8/1 X16:66/1 X14:{tile}/4"
        tv = Company("TV", par=340, tokens="V20.0", trains="5")
        assert operating_round(tv, tiles=tiles).play("pass", "run", "pay out").end_reason == end


@both_ways
def test_the_sites_credits_are_exact(site):
    assert stock_round(site=site).play("start TV at £126")["TV"]["cash"] == (24 if site else 20)


@both_ways
def test_on_the_site_a_minors_own_train_may_be_discarded_and_bought(site):
    companies = Company("LNWR", cash=1000), Company("Cam", trains="3 3 4")
    game = operating_round(*companies, phase="2", next_train="5", site=site).play(
        "pass", "buy a 5-train from the bank for £550"
    )
    assert game.allows("discard a U3-train") == site
    if site:
        assert game.play("discard a U3-train", "buy a U3-train from the discards for £410")["LNWR"][
            "trains"
        ] == ["5", "U3"]


@both_ways
def test_the_site_does_not_promote_tile_10_to_38(site):
    game = operating_round(
        Company("GWR", trains="3", tokens="X16.0"), tiles="X16:10/0", phase="3", site=site
    )
    assert game.rotations("X16", "38") == ([] if site else [5])


def test_tile_38_merges_the_cities_of_tile_10_with_their_tokens():
    companies = Company("GWR", trains="3", tokens="R12.0"), Company("GER", tokens="R12.1")
    game = operating_round(*companies, tiles="R12:10/0", phase="3").play(
        "lay tile 38 on R12 at rotation 2"
    )
    assert game.pos.tokens[BOARD.first_stop[BOARD.hex_named["R12"]]].bit_count() == 2


def test_tile_38_cannot_take_the_taff_vales_home_as_it_does_not_fit_on_v8():
    game = operating_round(Company("GWR", trains="3", tokens="V8.0"), tiles="V8:10/2", phase="3")
    assert all(
        "off the map" in game.refusal(f"lay tile 38 on V8 at rotation {turn}") for turn in (1, 4)
    )


def test_an_upgrade_of_v8_that_leaves_one_free_city_settles_the_taff_vales_base():
    game = operating_round(
        Company("GWR", trains="3", tokens="V8.0"),
        Company("TV", floated=False, cash=400),
        tiles="V8:52/1",
        phase="3",
    )
    game.play("lay tile 66 on V8 at rotation 1").until("stock").play(
        "buy 20% of TV from the initial offering"
    ).until("operating")
    assert (game.step, game["TV"]["tokens"]) == ("track", ["V8"])


@both_ways
@pytest.mark.parametrize(("players", "limit"), [(2, 26), (3, 18)])
def test_the_extra_certificates_are_the_sites(site, players, limit):
    assert stock_round(players=players, cash=500, site=site).pos.rules.cert_limit == limit


@both_ways
def test_the_site_opens_unit_1s_reserved_hexes_to_all(site):
    game = operating_round(Company("GWR", tokens="V20.1 V20.0"), site=site, variants=[])
    assert (
        game.allows("lay tile 9 on V18 at rotation 1"),
        game.allows("lay tile 55 on W19 at rotation 0"),
    ) == (True, site)


def test_a_reserved_hex_opens_once_its_company_has_built_there_or_closed():
    gwr = Company("GWR", tokens="V20.1")
    assert operating_round(gwr, tiles="V18:8/2 U17:9/2", phase="2").allows(
        "lay tile 23 on U17 at rotation 5"
    )
    game = operating_round(Company("LNWR", price=5), gwr, tiles="V18:8/2")
    assert game.play("pass").allows("lay tile 9 on U17 at rotation 2")


@both_ways
def test_the_site_lets_anyone_buy_a_train_from_a_company_with_no_director(site):
    game = operating_round(
        Company("LNWR", cash=10), Company("GWR", {POOL: 60}, trains="2"), site=site
    )
    assert game.play("pass").allows("buy a 2-train from GWR for £10") == site


@both_ways
def test_half_of_a_minors_directors_certificate_needs_a_holder_of_40_percent(site):
    def allowed(held):
        return stock_round(Company("Cam", {A: 40, B: held}), site=site).allows("sell 20% of Cam")

    assert (allowed(20), allowed(40)) == (False, True)


@both_ways
def test_the_site_plays_automatic_steps_after_the_dividend_that_ends_the_game(site):
    lnwr = Company("LNWR", price=320, trains="2 2 2", tokens="T16 V20.1 V20.4")
    game = operating_round(
        lnwr, Company("Cam", {POOL: 40}), tiles="T14:8/2 V18:8/2 U17:9/2", site=site
    )
    game.play("pass", "run", "pay out")
    assert (game.end_reason, game["Cam"]["price"]) == ("stock_market", 100 if site else 112)


@both_ways
def test_a_receiver_that_closes_with_a_leased_train_leaves_the_next_company_its_dividend(site):
    companies = Company("LNWR", {POOL: 60}, price=5), Company("GWR", trains="3")
    game = operating_round(*companies, tiles="T14:8/2 V16:4/1 V18:9/1", site=site)
    game.play("lease a 2-train", "pass", "run", "pass", "run", "pay out")
    assert (list(game["companies"]), game[A]["cash"]) == (["GWR"], 1042)


@pytest.mark.parametrize(
    ("variants", "bank"), [([], 5000), (["wales"], 7000), (["wales", "strict_bank"], 5000)]
)
def test_wales_adds_2000_to_the_bank_unless_it_is_strict(variants, bank):
    assert stock_round(variants=variants, cash={A: 500, B: 0, C: 0})["bank"] == bank - 500


def test_a_strict_bank_without_wales_is_refused():
    with pytest.raises(gym18xx.InputError, match="Add 'wales'"):
        gym18xx.Game("1825", 3, ["strict_bank"])


@both_ways
def test_an_unformed_minor_at_49_is_yellow(site):
    game = stock_round(site=site).play("start TV at £49")
    assert game.pos.rules.certificates(game.pos, A) == 0
