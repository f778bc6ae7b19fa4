"""The variants A, B, L, M and N, and which variants go together."""

from itertools import combinations, islice

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.engine.position import DEPOT
from gym18xx.envs.engine.runs import Claim, price_claims
from gym18xx.envs.titles.t1835.parts import TITLE
from t1835.games import play
from t1835.tabletop import A, B, C, Company, D, Table, operating_round, sold_out, stock_round

EQUAL = {"variants": ["equal_footing"]}
STROUP = {"variants": ["stroup"]}
OPENINGS = {"vander_pluym", "westerman", "maslen", "snake", "clemens", "forced_pass", "daybell"}
OPENINGS |= {"thompson", "indianapolis"}


@pytest.mark.parametrize(("variants", "paid"), [([], 80), (["ld_pays_30"], 120)])
def test_ld_pays_30s_example(variants, paid):
    table = Table(4, variants)
    table.buy("1", "LD")
    assert table.to_stock_round(5).cash(B) == 475 - 190 + paid


def test_early_bayerns_example():
    table = Table(4, ["early_bayern"])
    table.buy("NF", "1", "LD", "2", "BY_D")
    assert table.to("BY").cash("BY") == 276
    table.to("BY", "train").play("buy a 2-train").to_stock_round(2).buy("3", "4", "BB", "OBB")
    assert table.cash("BY") == 276 - 80 + 92


def test_early_bayern_waits_for_its_president():
    table = Table(4, ["early_bayern", "clemens"])
    table.buy("NF", "OBB", "PB")
    assert "BY" not in table.to_stock_round(2).game.snapshot()["companies"]


@pytest.mark.parametrize("opening", ["vander_pluym", "daybell"])
def test_early_bayern_changes_nothing_in_the_openings_that_float_bayern_early(opening):
    def first_rounds(*variants):
        moves = islice(play(["heuristic"] * 4, variants, seed=1), 90)
        return [(str(move), game.snapshot()["bank"]) for game, move in moves]

    assert first_rounds(opening, "early_bayern") == first_rounds(opening)


# Dortmund 30 between Essen-Duisburg's 40 and a yellow city's 20.
RUHR = "G5:14/1 G3:217/1 G7:9/1 G9:9/1 G11:57/1"


@pytest.mark.parametrize(("variants", "each"), [([], 60), (["dagger"], 35)])
def test_daggers_example_a_minor_runs_only_its_best_train(variants, each):
    table = operating_round(Company("4", B, trains="2 2"), tiles=RUHR, variants=variants)
    assert table.play("pass", "run").cash(B, "4") == [500 + each, each]


def test_under_dagger_majors_run_all_trains_and_a_record_cannot_run_two_for_a_minor():
    prussia = Company("PR", {A: "P"}, trains="2 2", tokens="G5")
    assert operating_round(prussia, tiles=RUHR, variants=["dagger"]).revenue == 120
    table = operating_round(Company("4", B, trains="2 2"), tiles=RUHR, variants=["dagger"])
    lines = [["G5", "G3"], ["G5", "G7", "G9", "G11"]]
    claims = [Claim(0, [[TITLE.board.hex_named[name] for name in line]], None) for line in lines]
    with pytest.raises(gym18xx.IllegalMoveError, match="only one train"):
        price_claims(table.pos, table.pos.operator, claims)


@pytest.mark.parametrize(("players", "cash"), [(3, 700), (4, 525), (5, 420), (6, 350), (7, 300)])
def test_equal_footing_shares_2100_and_has_six_2_plus_2_trains(players, cash):
    table = Table(players, **EQUAL)
    assert (table.cash(), table.game.snapshot()["bank"]) == ([cash] * players, 9900)
    assert table.pos.trains(DEPOT, 1) == 6


def four_rows(*free):
    """Buy all of equal_footing's first four rows but PB."""
    table = Table(3, **EQUAL)
    table.buy("KPR")
    table.play(f"take {free[0]}_10 free").buy("LD", "2", "1", "BY_D", "4", "3", "BB", "HB", "5")
    table.buy("6", "OBB")
    return table.play(f"take {free[1]}_10 free")


def test_equal_footings_example():
    table = four_rows("SX", "SX")
    table.buy("PB")
    table.play("take BY_10 free")
    assert table.game.snapshot()["packet"] == ["BY_10", "BY_10", "SX_10"]
    table.buy("BY_10", "BY_10", "SX_10")
    assert (sum(table.pos.paid) + 92, table.cash("BY", "SX", "2")) == (1952, [460, 440, 180])


def test_either_kind_of_the_fifth_row_is_leftmost_but_one_stays_for_each_private():
    table = four_rows("SX", "SX")
    for seat in range(3):
        table.pos.pay(7, seat, 300)
    table.pos.listed = False
    assert table.available == ["PB", "BY_10", "SX_10"]
    table.buy("SX_10", "BY_10", "BY_10")
    assert table.available == ["PB"]
    table.buy("PB")
    assert table.moves() == ["take BY_10 free"]


@pytest.mark.parametrize(("more", "income"), [([], 20), (["ld_pays_30"], 30)])
def test_mb_comes_with_bayerns_presidency_pays_like_ld_and_closes_with_its_first_train(
    more, income
):
    assert four_rows("BY", "BY")[B]["privates"] == ["BB", "LD", "MB"]
    variants = ["equal_footing", *more]
    table = operating_round(Company("BY", cash=80), privates={"MB": B}, variants=variants)
    assert table.cash(B) == 500 + income
    assert table.to("BY", "train").play("buy a 2-train")[B]["privates"] == []


def test_kpr_gives_a_tile_and_a_token_on_koln_and_closes_when_both_are_used():
    table = operating_round(Company("BY", trains="2"), privates={"KPR": A}, **EQUAL)
    assert (table.hexes("use"), table.moves("use a private to place")) == ({"I3"}, [])
    table.play("use a private to lay tile 201 on I3 at rotation 0")
    assert (table[A]["privates"], table.moves("use a private to lay")) == (["KPR"], [])
    assert table.play("use a private to place a token on I3")[A]["privates"] == []


def test_kprs_tile_may_be_an_upgrade_after_its_token():
    bayern = Company("BY", trains="2")
    table = operating_round(bayern, privates={"KPR": A}, tiles="I3:201/0", sold="3", **EQUAL)
    assert table.play("use a private to place a token")[A]["privates"] == ["KPR"]
    assert table.play("use a private to lay tile 207 on I3 at rotation 0")[A]["privates"] == []


@pytest.mark.parametrize(
    ("majors", "on_sale"),
    [
        ([], ["WT"]),
        ([Company("WT", {B: "P"}, floated=False)], ["WT", "PR"]),
        ([Company("WT", {B: "P 10 10 10"})], ["BA", "WT", "PR"]),
        ([sold_out("WT"), Company("BA", {B: "P 10 10 10"})], ["BA", "HE", "PR"]),
    ],
)
def test_equal_footing_releases_wurttemberg_before_baden(majors, on_sale):
    assert stock_round(sold_out("BY"), sold_out("SX"), *majors, **EQUAL).on_sale == on_sale


def lays_on(hex_, tiles="", sold="5", **setting):
    major = Company("BY", cash=100, trains="5", tokens=hex_)
    table = operating_round(major, tiles=tiles, sold=sold, **setting)
    return {" ".join(move.split()[2::5]) for move in table.moves("lay") if f"on {hex_} " in move}


@pytest.mark.parametrize(("hex_", "tiles"), [("F10", "F10:14/0"), ("F10", "F10:15/0"), ("F12", "")])
def test_equal_footing_upgrades_14_15_and_braunschweig_to_63(hex_, tiles):
    assert lays_on(hex_, tiles) == set()
    assert lays_on(hex_, tiles, **EQUAL) == {f"63 {rotation}" for rotation in range(6)}


def test_under_equal_footing_track_may_point_at_any_side_of_braunschweig():
    minor = Company("3", A)
    for variants, legal in (([], False), (["equal_footing"], True)):
        table = operating_round(minor, tiles="F14:5/1", variants=variants)
        assert bool(table.moves("lay tile 7 on E13 at rotation 5")) == legal


def test_under_equal_footing_nurnberg_is_yellow_and_alone_takes_218_after_14():
    assert lays_on("L14", **EQUAL) == {"14 2", "14 5"}
    browns = {f"63 {rotation}" for rotation in range(6)} | {"218 2", "218 5"}
    assert lays_on("L14", "L14:14/2", **EQUAL) == browns


def test_under_equal_footing_the_lay_that_bridges_the_elbe_costs_50_more():
    def after_lay(tiles, **setting):
        table = operating_round(Company("6", A, 80), tiles=tiles, **setting)
        lay = table.moves("lay tile 7 on B10 at rotation 5")
        return table.play(*lay).cash("6") if lay else None

    assert [after_lay(""), after_lay("", **EQUAL), after_lay("C9:9/0", **EQUAL)] == [None, 80, 30]


def test_under_equal_footing_one_of_two_yellow_tiles_must_be_reachable_from_home():
    def second_lays(first, **setting):
        major = Company("BY", trains="2", tokens="L14.0")
        return operating_round(major, **setting).play(first).hexes()

    far, home = "lay tile 9 on K13 at rotation 2", "lay tile 202 on O15 at rotation 0"
    assert second_lays(far) == {"O15", "J12"}
    assert second_lays(far, **EQUAL) == {"O15"}
    assert second_lays(home, **EQUAL) == {"N14", "O13", "K13"}


@pytest.mark.parametrize(("variants", "again"), [([], False), (["equal_footing"], True)])
def test_under_equal_footing_an_exchange_lap_repeats_until_all_pass(variants, again):
    companies = [Company("PR", {D: "P 10"}), Company("1", A), Company("3", C)]
    table = stock_round(*companies, sold="4", variants=variants).play("pass", "exchange minor 3")
    assert (table.step == "exchange") == again
    assert table.play("pass").step == "stock"


@pytest.mark.parametrize(("sold", "revenue"), [("2", 50), ("3", 60), ("5", 70)])
def test_under_equal_footing_schwerin_and_oldenburg_grow_with_the_phases(sold, revenue):
    mecklenburg = Company("MS", {A: "P 20 20"}, trains="2")
    assert operating_round(mecklenburg, sold=sold, **EQUAL).revenue == revenue
    oldenburg = Company("OL", {A: "P 20 20"}, trains="2")
    assert operating_round(oldenburg, sold=sold, tiles="D8:57/1", **EQUAL).revenue == revenue - 20


def test_under_stroup_every_major_is_on_sale_and_prussia_with_the_first_3_plus_3():
    majors = ["BY", "SX", "BA", "WT", "HE", "MS", "OL"]
    assert stock_round(sold="3!", **STROUP).on_sale == majors
    assert stock_round(sold="3+3", **STROUP).on_sale == [*majors[:5], "PR", *majors[5:]]
    assert stock_round(variants=["thompson", "stroup"]).on_sale == majors


def started(holds="P", name="WT"):
    return Company(name, {A: holds}, floated=False)


def test_under_stroup_a_major_gets_its_marker_at_once_and_floats_only_at_its_turn():
    table = stock_round(started("P 10 10"), Company("1", B), **STROUP).play("buy a 10% of WT")
    assert (table["WT"]["price"], table["WT"]["floated"], table.to("1")["WT"]["tokens"]) == (
        84,
        False,
        [],
    )
    assert (table.to("WT").cash("WT"), table["WT"]["tokens"]) == (420, ["M9"])


def test_stroups_example_a_major_that_can_pay_for_the_next_train_must_float():
    table = operating_round(started(), sold="2!", **STROUP)
    assert (table.step, table.cash("WT")) == ("track", 168)


def test_stroups_example_a_major_may_float_with_its_presidents_help():
    def wurttemberg():
        return operating_round(started(), sold="2+2!", tiles="M9:57/0", **STROUP)

    table = wurttemberg().play("float", "pass")
    assert table.moves() == ["buy a 3-train from the bank for M180"]
    assert table.play("buy").cash(A, "WT") == [488, 0]
    table = operating_round(started(name="HE"), sold="2+2!", **STROUP).play("float")
    table.play(next(move for move in table.moves("lay") if " K7 " in move)).to("HE", "train")
    assert table.play("buy").cash(A) == 500 - 62


def test_under_stroup_a_waiting_major_keeps_its_price_and_cannot_be_sold():
    table = operating_round(started("P 10"), sold="3!", **STROUP).play("pass")
    assert (table.step, table["WT"]["price"], table.moves("sell")) == ("stock", 84, [])


@pytest.mark.parametrize(
    ("cash", "other", "asked"),
    [
        (102, None, True),
        (101, None, False),
        (10, Company("BY", {B: "P 10 10", A: "10"}, trains="2", price=(3, 0)), False),
        (24, Company("BY", {B: "P 10 10", A: "10"}, trains="2", price=(3, 0)), True),
        (0, Company("BY", {A: "P"}, trains="2", price=54), True),
    ],
    ids=["cash", "too little", "too few shares", "shares to sell", "a sister's train"],
)
def test_under_stroup_a_major_may_float_only_with_a_sure_purchase(cash, other, asked):
    majors = [started(), *[other] * bool(other)]
    table = operating_round(
        *majors, sold="3!", cash=[cash, 500, 500, 500], variants=["stroup", "deals"]
    )
    assert bool(table.moves("float")) == asked


def short_of_a_train(*variants):
    """HE has 168 and its president nothing. The bank asks 270, and B's BY has a 3-train."""
    bayern = Company("BY", {B: "P"}, trains="3", price=54)
    return operating_round(
        started(name="HE"), bayern, sold="3!", cash=0, variants=["stroup", *variants]
    )


def test_under_stroup_another_presidents_train_is_never_counted_on():
    assert short_of_a_train().operator == "BY"
    table = short_of_a_train("deals")
    assert [move.price_range for move in table.game.legal_moves()[1:]] == [(1, 168)]
    table.pay("buy a 3-train from BY", 100).play("refuse")
    assert (table.operator, table["HE"]["floated"], table["HE"]["price"]) == ("BY", False, 84)


@pytest.mark.parametrize(("price", "affords_terrain"), [(118, True), (119, False)])
def test_under_stroup_a_major_floats_on_an_agreed_train_and_gets_it_after_the_run(
    price, affords_terrain
):
    table = short_of_a_train("deals").pay("buy a 3-train from BY", price).play("accept")
    assert (table.step, table.cash("HE"), table["HE"]["trains"]) == ("track", 168, [])
    assert ("K7" in table.hexes()) == affords_terrain
    assert f"will buy a 3-train from BY for M{price}" in str(table.game)
    table.play("pass")
    assert (table["HE"]["trains"], table.cash("HE", "BY")) == (["3"], [168 - price, price])
    assert table["HE"]["price"] == 78


def test_under_stroup_the_pools_newest_train_counts_once_the_bank_has_none():
    for pool, step in (("3+3", "track"), ("3+3 4", "float")):  # WT has 336
        assert operating_round(started("P 10 10"), sold="6+6!", pool=pool, **STROUP).step == step


@pytest.mark.parametrize(("sold", "cash", "legal"), [("2", 0, True), ("2!", 500, False)])
def test_under_stroup_a_major_that_had_to_float_keeps_its_train_money(sold, cash, legal):
    table = operating_round(started(name="HE"), sold=sold, cash=cash, **STROUP)
    assert ("K7" in table.hexes()) == legal


@pytest.mark.parametrize(("cash", "legal"), [(62, True), (61, False)])
def test_under_stroup_terrain_must_leave_a_sure_purchase(cash, legal):
    table = operating_round(started(name="HE"), sold="2+2!", cash=cash, **STROUP).play("float")
    assert ("K7" in table.hexes()) == legal


def test_under_stroup_the_president_never_pays_towards_another_companys_first_train():
    sister = Company("BY", {A: "P"}, trains="3+3", price=54)
    table = operating_round(started(), sister, sold="3+3", cash=0, **STROUP).play("float", "pass")
    assert [move.price_range for move in table.game.legal_moves()] == [(1, 168)]
    table = operating_round(started(), sister, sold="3+3", **STROUP).play("float", "pass")
    assert table.find("buy a 3+3-train from BY").price_range == (1, 168)


def test_under_stroup_a_major_that_had_to_float_buys_from_its_treasury_alone():
    sister = Company("BY", {A: "P"}, trains="3+3", price=54)
    table = operating_round(started("P 10 10"), sister, sold="3+3", **STROUP).to("WT", "train")
    assert [move.price_range for move in table.game.legal_moves()] == [(270, 270), (1, 336)]


def test_under_stroup_only_the_first_turn_has_rules_of_its_own():
    sister = Company("BY", {A: "P"}, 1, price=54)
    table = operating_round(started(), sister, sold="2+2!", rounds=2, **STROUP).play("float")
    table.to("WT", "train").play("buy a 3-train").to("BY", "train").pay("buy a 3-train from WT", 1)
    table.to("WT", "train")
    assert table.find("buy a 3-train from BY").price_range == (1, 180)


def test_under_stroup_a_major_floats_in_a_short_round_too():
    table = Table(4, ["stroup"])
    table.buy("1", "LD")
    assert (table.to("SX").cash("SX"), table.pos.items_left) == (176, 11)


def test_under_stroup_an_unfloated_major_can_be_nationalised_and_rises_when_sold_out():
    wurttemberg = Company("WT", {A: "P 10 10 10 10 20", B: "10 10"}, floated=False)
    table = stock_round(wurttemberg, Company("1", B), **STROUP).play("nationalise").to("1")
    assert (table["WT"]["price"], table.cash(B)) == (86, 626)


def test_stroup_overrides_the_early_float_and_starts_clemens_minors_at_half_of_bayern():
    table = Table(4, ["vander_pluym", "stroup"])
    for lot, price in [("NF", 80), ("minor 1", 80), ("minor 2", 170), ("LD", 155), ("BY_D", 150)]:
        table.bid(lot, price).play("pass", "pass", "pass")
    assert not table["BY"]["floated"]
    table = Table(4, ["clemens", "stroup"])
    table.buy("1", "NF", "OBB", "PB", "BY_D", *["pass"] * 4)
    assert (table.operator, table["BY"]["floated"]) == ("1", False)


def test_under_stroup_a_major_with_no_president_waits():
    table = Table(4, ["stroup"])
    table.buy("NF", *["pass"] * 4)
    assert (table.pos.turn, table["BY"]["price"], table["BY"]["floated"]) == (2, 92, False)


def test_exactly_the_published_pairs_of_variants_clash():
    for pair in combinations(TITLES["1835"].variants, 2):
        clash = set(pair) <= OPENINGS | {"equal_footing"}
        clash |= set(pair) in ({"stroup", "early_bayern"}, {"stroup", "equal_footing"})
        if clash:
            with pytest.raises(gym18xx.InputError, match=f"'{pair[0]}' and '{pair[1]}' clash"):
                gym18xx.Game("1835", 4, pair[::-1])
        else:
            assert gym18xx.Game("1835", 4, pair).variants == pair


def test_a_variant_without_rules_is_refused_by_name_in_a_game_and_in_a_record():
    reason = "'norton_minors' cannot be played: .* rules for starting majors are not available"
    with pytest.raises(gym18xx.InputError, match=reason):
        gym18xx.Game("1835", 4, ["norton_minors"])
    record = gym18xx.Game("1835").to_record() | {"settings": {"optional_rules": ["norton_minors"]}}
    with pytest.raises(gym18xx.RecordError, match=reason):
        gym18xx.load_record(record)


@pytest.mark.parametrize(
    ("players", "variants", "reason"),
    [(7, ["daybell"], "'daybell' has no starting positions for 7"), (2, [], "from 3 to 7")],
)
def test_a_wrong_number_of_players_is_refused(players, variants, reason):
    with pytest.raises(gym18xx.InputError, match=reason):
        gym18xx.Game("1835", players, variants)
