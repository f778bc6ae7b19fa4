"""The variants A, B, L, M and N, and which variants go together."""

from itertools import combinations, islice

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.engine.position import DEPOT
from positions import A, B, C, Company, D
from positions.t1835 import (
    buy_items,
    items_on_sale,
    majors_on_sale,
    new_game,
    operating_round,
    sold_out,
    stock_round,
)
from t1835.games import play

EQUAL = {"variants": ["equal_footing"]}
STROUP = {"variants": ["stroup"]}
OPENINGS = {"vander_pluym", "westerman", "maslen", "snake", "clemens", "forced_pass", "daybell"}
OPENINGS |= {"thompson", "indianapolis", "maslen_kitty", "maslen_thomas", "thompson_plain"}
OPENINGS |= {"thompson_opening", "butcher_opening", "indianapolis_secret"}


@pytest.mark.parametrize(("variants", "paid"), [([], 80), (["ld_pays_30"], 120)])
def test_ld_pays_30s_example(variants, paid):
    game = new_game(4, variants)
    buy_items(game, "1", "LD")
    assert game.to_turn(5).cash(B) == 475 - 190 + paid


def test_early_bayerns_example():
    game = new_game(4, ["early_bayern"])
    buy_items(game, "NF", "1", "LD", "2", "BY_D")
    assert game.to("BY").cash("BY") == 276
    game.to("BY", "train").play("buy a 2-train").to_turn(2)
    buy_items(game, "3", "4", "BB", "OBB")
    assert game.cash("BY") == 276 - 80 + 92


def test_early_bayern_waits_for_its_president():
    game = new_game(4, ["early_bayern", "clemens"])
    buy_items(game, "NF", "OBB", "PB")
    assert "BY" not in game.to_turn(2).snapshot()["companies"]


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
    game = operating_round(Company("4", {B: 100}, trains="2 2"), tiles=RUHR, variants=variants)
    assert game.play("pass", "run").cash(B, "4") == [500 + each, each]


def test_under_dagger_majors_run_all_trains_and_a_record_cannot_run_two_for_a_minor():
    prussia = Company("PR", {A: "P"}, trains="2 2", tokens="E19 G5")
    assert operating_round(prussia, tiles=RUHR, variants=["dagger"]).revenue == 120
    game = operating_round(Company("4", {B: 100}, trains="2 2"), tiles=RUHR, variants=["dagger"])
    with pytest.raises(gym18xx.IllegalMoveError, match="only one train"):
        game.price_routes("2: G5 G3", "2: G5 G7 G9 G11")


@pytest.mark.parametrize(("players", "cash"), [(3, 700), (4, 525), (5, 420), (6, 350), (7, 300)])
def test_equal_footing_shares_2100_and_has_six_2_plus_2_trains(players, cash):
    game = new_game(players, **EQUAL)
    assert (game.cash(), game.snapshot()["bank"]) == ([cash] * players, 9900)
    assert game.pos.trains(DEPOT, 1) == 6


def four_rows(*free):
    """Buy all of equal_footing's first four rows but PB."""
    game = new_game(3, **EQUAL)
    buy_items(game, "KPR")
    game.play(f"take {free[0]}_10 free")
    buy_items(game, "LD", "2", "1", "BY_D", "4", "3", "BB", "HB", "5")
    buy_items(game, "6", "OBB")
    return game.play(f"take {free[1]}_10 free")


def test_equal_footings_example():
    game = four_rows("SX", "SX")
    buy_items(game, "PB")
    game.play("take BY_10 free")
    assert game.snapshot()["packet"] == ["BY_10", "BY_10", "SX_10"]
    buy_items(game, "BY_10", "BY_10", "SX_10")
    assert (sum(game.pos.paid) + 92, game.cash("BY", "SX", "2")) == (1952, [460, 440, 180])


def test_either_kind_of_the_fifth_row_is_leftmost_but_one_stays_for_each_private():
    game = four_rows("SX", "SX")
    for seat in range(3):
        game.pos.pay(7, seat, 300)
    game.pos.listed = False
    assert items_on_sale(game) == ["PB", "BY_10", "SX_10"]
    buy_items(game, "SX_10", "BY_10", "BY_10")
    assert items_on_sale(game) == ["PB"]
    buy_items(game, "PB")
    assert game.moves() == ["take BY_10 free"]


@pytest.mark.parametrize(("more", "income"), [([], 20), (["ld_pays_30"], 30)])
def test_mb_comes_with_bayerns_presidency_pays_like_ld_and_closes_with_its_first_train(
    more, income
):
    assert four_rows("BY", "BY")[B]["privates"] == ["BB", "LD", "MB"]
    variants = ["equal_footing", *more]
    game = operating_round(Company("BY", cash=80), privates={"MB": B}, variants=variants)
    assert game.cash(B) == 500 + income
    assert game.to("BY", "train").play("buy a 2-train")[B]["privates"] == []


def test_kpr_gives_a_tile_and_a_token_on_koln_and_closes_when_both_are_used():
    game = operating_round(Company("BY", trains="2"), privates={"KPR": A}, **EQUAL)
    assert (game.hexes("use"), game.moves("use a private to place")) == ({"I3"}, [])
    game.play("use a private to lay tile 201 on I3 at rotation 0")
    assert (game[A]["privates"], game.moves("use a private to lay")) == (["KPR"], [])
    assert game.play("use a private to place a token on I3")[A]["privates"] == []


def test_kprs_tile_may_be_an_upgrade_after_its_token():
    bayern = Company("BY", trains="2")
    game = operating_round(bayern, privates={"KPR": A}, tiles="I3:201/0", phase="3", **EQUAL)
    assert game.play("use a private to place a token")[A]["privates"] == ["KPR"]
    assert game.play("use a private to lay tile 207 on I3 at rotation 0")[A]["privates"] == []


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
    assert majors_on_sale(stock_round(sold_out("BY"), sold_out("SX"), *majors, **EQUAL)) == on_sale


def lays_on(hex_, tiles="", phase="5", **setting):
    major = Company("BY", cash=100, trains="5", tokens=f"O15 {hex_}")
    game = operating_round(major, tiles=tiles, phase=phase, **setting)
    return {" ".join(move.split()[2::5]) for move in game.moves("lay") if f"on {hex_} " in move}


@pytest.mark.parametrize(("hex_", "tiles"), [("F10", "F10:14/0"), ("F10", "F10:15/0"), ("F12", "")])
def test_equal_footing_upgrades_14_15_and_braunschweig_to_63(hex_, tiles):
    assert lays_on(hex_, tiles) == set()
    assert lays_on(hex_, tiles, **EQUAL) == {f"63 {rotation}" for rotation in range(6)}


def test_under_equal_footing_track_may_point_at_any_side_of_braunschweig():
    minor = Company("3", {A: 100})
    for variants, legal in (([], False), (["equal_footing"], True)):
        game = operating_round(minor, tiles="F14:5/1", variants=variants)
        assert bool(game.moves("lay tile 7 on E13 at rotation 5")) == legal


def test_under_equal_footing_nurnberg_is_yellow_and_alone_takes_218_after_14():
    assert lays_on("L14", **EQUAL) == {"14 2", "14 5"}
    browns = {f"63 {rotation}" for rotation in range(6)} | {"218 2", "218 5"}
    assert lays_on("L14", "L14:14/2", **EQUAL) == browns


def test_under_equal_footing_the_lay_that_bridges_the_elbe_costs_50_more():
    def after_lay(tiles, **setting):
        game = operating_round(Company("6", {A: 100}, 80), tiles=tiles, **setting)
        lay = game.moves("lay tile 7 on B10 at rotation 5")
        return game.play(*lay).cash("6") if lay else None

    assert [after_lay(""), after_lay("", **EQUAL), after_lay("C9:9/0", **EQUAL)] == [None, 80, 30]


def test_under_equal_footing_one_of_two_yellow_tiles_must_be_reachable_from_home():
    def second_lays(first, **setting):
        major = Company("BY", trains="2", tokens="O15 L14.0")
        return operating_round(major, **setting).play(first).hexes()

    far, home = "lay tile 9 on K13 at rotation 2", "lay tile 202 on O15 at rotation 0"
    assert second_lays(far) == {"O15", "J12"}
    assert second_lays(far, **EQUAL) == {"O15"}
    assert second_lays(home, **EQUAL) == {"N14", "O13", "K13"}


@pytest.mark.parametrize(("variants", "again"), [([], False), (["equal_footing"], True)])
def test_under_equal_footing_an_exchange_lap_repeats_until_all_pass(variants, again):
    companies = [Company("PR", {D: "P 10"}), Company("1", {A: 100}), Company("3", {C: 100})]
    game = stock_round(*companies, phase="4", variants=variants).play("pass", "exchange minor 3")
    assert (game.step == "exchange") == again
    assert game.play("pass").step == "stock"


@pytest.mark.parametrize(("phase", "revenue"), [("2", 50), ("3", 60), ("5", 70)])
def test_under_equal_footing_schwerin_and_oldenburg_grow_with_the_phases(phase, revenue):
    mecklenburg = Company("MS", {A: "P 20 20"}, trains="2")
    assert operating_round(mecklenburg, phase=phase, **EQUAL).revenue == revenue
    oldenburg = Company("OL", {A: "P 20 20"}, trains="2")
    assert operating_round(oldenburg, phase=phase, tiles="D8:57/1", **EQUAL).revenue == revenue - 20


def test_under_stroup_every_major_is_on_sale_and_prussia_with_the_first_3_plus_3():
    majors = ["BY", "SX", "BA", "WT", "HE", "MS", "OL"]
    assert majors_on_sale(stock_round(phase="3", next_train="3+3", **STROUP)) == majors
    assert majors_on_sale(stock_round(phase="3+3", **STROUP)) == [*majors[:5], "PR", *majors[5:]]
    assert majors_on_sale(stock_round(variants=["thompson", "stroup"])) == majors


def started(holds="P", name="WT"):
    return Company(name, {A: holds}, floated=False)


def test_under_stroup_a_major_gets_its_marker_at_once_and_floats_only_at_its_turn():
    game = stock_round(started("P 10 10"), Company("1", {B: 100}), **STROUP).play("buy a 10% of WT")
    assert (game["WT"]["price"], game["WT"]["floated"], game.to("1")["WT"]["tokens"]) == (
        84,
        False,
        [],
    )
    assert (game.to("WT").cash("WT"), game["WT"]["tokens"]) == (420, ["M9"])


def test_stroups_example_a_major_that_can_pay_for_the_next_train_must_float():
    game = operating_round(started(), phase="2", next_train="2+2", **STROUP)
    assert (game.step, game.cash("WT")) == ("track", 168)


def test_stroups_example_a_major_may_float_with_its_presidents_help():
    def wurttemberg():
        return operating_round(started(), phase="2+2", next_train="3", tiles="M9:57/0", **STROUP)

    game = wurttemberg().play("float", "pass")
    assert game.moves() == ["buy a 3-train from the bank for M180"]
    assert game.play("buy").cash(A, "WT") == [488, 0]
    game = operating_round(started(name="HE"), phase="2+2", next_train="3", **STROUP).play("float")
    game.play(next(move for move in game.moves("lay") if " K7 " in move)).to("HE", "train")
    assert game.play("buy").cash(A) == 500 - 62


def test_under_stroup_a_waiting_major_keeps_its_price_and_cannot_be_sold():
    game = operating_round(started("P 10"), phase="3", next_train="3+3", **STROUP).play("pass")
    assert (game.step, game["WT"]["price"], game.moves("sell")) == ("stock", 84, [])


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
    game = operating_round(
        *majors, phase="3", next_train="3+3", cash={A: cash}, variants=["stroup", "deals"]
    )
    assert bool(game.moves("float")) == asked


def short_of_a_train(*variants):
    """HE has 168 and its president nothing. The bank asks 270, and B's BY has a 3-train."""
    bayern = Company("BY", {B: "P"}, trains="3", price=54)
    return operating_round(
        started(name="HE"),
        bayern,
        phase="3",
        next_train="3+3",
        cash=0,
        variants=["stroup", *variants],
    )


def test_under_stroup_another_presidents_train_is_never_counted_on():
    assert short_of_a_train().operator == "BY"
    game = short_of_a_train("deals")
    assert [move.price_range for move in game.legal_moves()[1:]] == [(1, 168)]
    game.play("buy a 3-train from BY for M100").play("refuse")
    assert (game.operator, game["HE"]["floated"], game["HE"]["price"]) == ("BY", False, 84)


@pytest.mark.parametrize(("price", "affords_terrain"), [(118, True), (119, False)])
def test_under_stroup_a_major_floats_on_an_agreed_train_and_gets_it_after_the_run(
    price, affords_terrain
):
    game = short_of_a_train("deals").play(f"buy a 3-train from BY for M{price}").play("accept")
    assert (game.step, game.cash("HE"), game["HE"]["trains"]) == ("track", 168, [])
    assert ("K7" in game.hexes()) == affords_terrain
    assert f"will buy a 3-train from BY for M{price}" in str(game)
    game.play("pass")
    assert (game["HE"]["trains"], game.cash("HE", "BY")) == (["3"], [168 - price, price])
    assert game["HE"]["price"] == 78


def test_under_stroup_the_pools_newest_train_counts_once_the_bank_has_none():
    for pool, step in (("3+3", "track"), ("3+3 4", "float")):  # WT has 336
        assert (
            operating_round(
                started("P 10 10"), phase="6+6", next_train="none", discards=pool, **STROUP
            ).step
            == step
        )


@pytest.mark.parametrize(("train", "cash", "legal"), [("2", 0, True), ("2+2", 500, False)])
def test_under_stroup_a_major_that_had_to_float_keeps_its_train_money(train, cash, legal):
    game = operating_round(started(name="HE"), next_train=train, cash=cash, **STROUP)
    assert ("K7" in game.hexes()) == legal


@pytest.mark.parametrize(("cash", "legal"), [(62, True), (61, False)])
def test_under_stroup_terrain_must_leave_a_sure_purchase(cash, legal):
    game = operating_round(
        started(name="HE"), phase="2+2", next_train="3", cash=cash, **STROUP
    ).play("float")
    assert ("K7" in game.hexes()) == legal


def test_under_stroup_the_president_never_pays_towards_another_companys_first_train():
    sister = Company("BY", {A: "P"}, trains="3+3", price=54)
    game = operating_round(started(), sister, phase="3+3", cash=0, **STROUP).play("float", "pass")
    assert [move.price_range for move in game.legal_moves()] == [(1, 168)]
    game = operating_round(started(), sister, phase="3+3", **STROUP).play("float", "pass")
    assert game.prices("buy a 3+3-train from BY") == (1, 168)


def test_under_stroup_a_major_that_had_to_float_buys_from_its_treasury_alone():
    sister = Company("BY", {A: "P"}, trains="3+3", price=54)
    game = operating_round(started("P 10 10"), sister, phase="3+3", **STROUP).to("WT", "train")
    assert [move.price_range for move in game.legal_moves()] == [(270, 270), (1, 336)]


def test_under_stroup_only_the_first_turn_has_rules_of_its_own():
    sister = Company("BY", {A: "P"}, 1, price=54)
    game = operating_round(started(), sister, phase="2+2", next_train="3", rounds=2, **STROUP).play(
        "float"
    )
    game.to("WT", "train").play("buy a 3-train").to("BY", "train").play(
        "buy a 3-train from WT for M1"
    )
    game.to("WT", "train")
    assert game.prices("buy a 3-train from BY") == (1, 180)


def test_under_stroup_a_major_floats_in_a_short_round_too():
    game = new_game(4, ["stroup"])
    buy_items(game, "1", "LD")
    assert (game.to("SX").cash("SX"), game.pos.items_left) == (176, 11)


def test_under_stroup_an_unfloated_major_can_be_nationalised_and_rises_when_sold_out():
    wurttemberg = Company("WT", {A: "P 10 10 10 10 20", B: "10 10"}, floated=False)
    game = stock_round(wurttemberg, Company("1", {B: 100}), **STROUP).play("nationalise").to("1")
    assert (game["WT"]["price"], game.cash(B)) == (86, 626)


def test_stroup_overrides_the_early_float_and_starts_clemens_minors_at_half_of_bayern():
    game = new_game(4, ["vander_pluym", "stroup"])
    for lot, price in [("NF", 80), ("minor 1", 80), ("minor 2", 170), ("LD", 155), ("BY_D", 150)]:
        game.play(f"bid M{price} for {lot}").play("pass", "pass", "pass")
    assert not game["BY"]["floated"]
    game = new_game(4, ["clemens", "stroup"])
    buy_items(game, "1", "NF", "OBB", "PB", "BY_D", *["pass"] * 4)
    assert (game.operator, game["BY"]["floated"]) == ("1", False)


def test_under_stroup_a_major_with_no_president_waits():
    game = new_game(4, ["stroup"])
    buy_items(game, "NF", *["pass"] * 4)
    assert (game.pos.turn, game["BY"]["price"], game["BY"]["floated"]) == (2, 92, False)


def test_exactly_the_published_pairs_of_variants_clash():
    for pair in combinations(TITLES["1835"].variants, 2):
        clash = set(pair) <= OPENINGS | {"equal_footing"}
        clash |= set(pair) <= {"stroup", "early_bayern", "game_acht"}
        clash |= set(pair) == {"stroup", "equal_footing"}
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
