"""Trains and phases, emergency money and bankruptcy."""

import pytest

from gym18xx.envs.engine.position import DISCARDS
from gym18xx.envs.engine.snapshot import train_names
from positions import POOL, A, B, C, Company, D
from positions.t1835 import operating_round

SOUTH = "O15:202/0 N14:8/3 M15:58/0"
OLDENBURG = {A: "P 20 20"}


def buying(*companies, **setting):
    return operating_round(*companies, **setting).to(companies[0].name, "train")


def test_trains_are_sold_strictly_in_order():
    game = buying(Company("BY", cash=1000), phase="2", next_train="2+2")
    assert game.moves("buy") == ["buy a 2+2-train from the bank for M120"]


@pytest.mark.parametrize(
    ("phase", "train", "left"),
    [
        ("3+3", "4", ["2+2", "3", "3+3"]),
        ("4", "4+4", ["2", "3", "3+3"]),
        ("5+5", "6", ["2", "2+2", "3+3"]),
        ("6", "6+6", ["2", "2+2", "3"]),
    ],
)
def test_the_first_train_of_a_type_rusts_an_old_one_even_in_the_pool(phase, train, left):
    game = buying(
        Company("BY", cash=720),
        Company("2", {B: 100}),
        phase=phase,
        next_train=train,
        discards="2 2+2 3 3+3",
    )
    assert train_names(game.play(f"buy a {train}-train from the bank").pos, DISCARDS) == left


@pytest.mark.parametrize(("phase", "prices"), [("2+2", []), ("3", [(1, 300)])])
def test_companies_trade_trains_from_the_first_3_at_any_price(phase, prices):
    game = buying(Company("BY", cash=300, trains="2"), Company("SX", trains="2"), phase=phase)
    moves = game.legal_moves()
    assert [move.price_range for move in moves if "from SX" in str(move)] == prices


def test_another_players_train_needs_the_variant_deals_and_consent():
    majors = [Company("BY", cash=300, trains="2"), Company("SX", {B: "P 10 10 10"}, trains="2")]
    assert buying(*majors, phase="3").moves("buy a 2-train") == []
    game = buying(*majors, phase="3", variants=["deals"]).play("buy a 2-train from SX for M77")
    assert game.to_act == B
    assert game.play("accept").cash("BY", "SX") == [223, 77]


def test_a_company_at_its_limit_cannot_buy_even_a_train_that_would_rust_its_own():
    game = operating_round(Company("BY", cash=1000, trains="2 2 2 2"), phase="3+3", next_train="4")
    assert game.play("pass").step == "stock"


def test_excess_trains_go_to_the_pool_unpaid_and_sell_there_at_the_printed_price():
    minor = Company("3", {B: 100}, trains="3 3+3")
    game = buying(
        Company("BY", cash=540), minor, Company("2", {C: 100}), phase="3+3", next_train="4"
    )
    game.play("buy a 4-train")
    assert (game.to_act, game.moves()) == (B, ["discard a 3-train", "discard a 3+3-train"])
    game.play("discard a 3-train", "pass", "buy a 3-train from the discards for M180")
    assert (game["BY"]["trains"], game.cash("3", "BY")) == (["3", "4"], [0, 0])


def test_a_minor_needs_no_train_and_gets_no_help():
    assert operating_round(Company("1", {A: 100}, 79), Company("BY")).play("pass").operator == "BY"


def test_a_major_must_own_a_train_even_without_a_route_unless_none_is_on_sale():
    assert buying(Company("BY", cash=80)).moves() == ["buy a 2-train from the bank for M80"]
    assert (
        operating_round(Company("BY"), phase="6+6", next_train="none").play("pass").step == "stock"
    )


def test_a_president_may_help_to_buy_any_train_of_the_bank_or_the_pool():
    game = buying(Company("BY", cash=200), phase="5", discards="3")
    assert len(game.moves("buy")) == 2
    assert game.play("buy a 5-train").cash(A, "BY") == [200, 0]


@pytest.mark.parametrize(("cash", "most"), [(500, 360), (60, 160)])
def test_for_another_companys_train_a_president_adds_cash_up_to_the_printed_price(cash, most):
    game = buying(Company("BY", cash=100), Company("SX", trains="4"), phase="5", cash=cash)
    assert game.prices("buy a 4-train from SX") == (1, most)


def test_example_7_a_president_sells_until_there_is_enough():
    wurttemberg = Company("WT", {B: "P 10", A: "10 10"}, trains="4", price=(4, 3))
    oldenburg = Company("OL", OLDENBURG, 41, price=100, operated=False)
    game = buying(oldenburg, wurttemberg, phase="5+5", cash=548)
    game.play("raise money for a 6-train", "sell a 10% of WT")
    assert game.moves() == ["buy a 6-train from the bank for M600"]
    assert game.play("buy").cash(A, "OL") == [79, 0]


def test_an_emergency_is_one_turn_for_prices_and_may_change_the_order_and_other_presidencies():
    saxony = Company("SX", {A: "P 10 10", B: "10 10 10"}, trains="4", price=(1, 4))
    hessen = Company("HE", {C: "P 10 10 10"}, trains="4", price=112)
    game = buying(Company("BY", price=150), saxony, hessen, phase="5", cash=260)
    assert game.waiting == ["SX", "HE"]
    game.play("raise money", "sell a 10% of SX", "sell a 10% of SX")
    assert (game.cash(A), game["SX"]["price"], game["SX"]["president"]) == (500, 110, B)
    assert game.waiting == ["HE", "SX"]


def test_an_emergency_sale_may_not_cost_this_presidency():
    saxony = Company("SX", {B: "P 10 10", A: "10 10"}, trains="4")
    game = buying(Company("BY", {A: "P 10 10", B: "10 10 10"}), saxony, phase="5", cash=300)
    assert game.play("raise money", "sell a 10% of BY").moves() == ["sell a 10% of SX"]


def test_only_a_train_that_can_be_financed_may_be_picked():
    game = buying(Company("BY", {A: "P 10", B: "10 10"}), phase="5", discards="3", cash=100)
    assert game.moves() == ["raise money for a 3-train from the discards"]


def test_a_sale_that_would_leave_the_train_unpaid_is_refused():
    baden = Company("BA", {A: "20 10", B: "P 10 10", POOL: "10 10 10"}, trains="4", price=80)
    game = buying(Company("BY", {A: "P", B: "10 10"}), baden, phase="5", cash=340)
    assert game.play("raise money").moves() == ["sell a 20% of BA"]


def test_pitfall_16_five_percent_of_prussia_fetches_half_its_price_in_an_emergency():
    prussia = Company("PR", {B: "P 10", A: "5 5"}, trains="4", price=212)
    game = buying(Company("BY", {A: "P", B: "10 10"}, price=262), prussia, phase="5", cash=300)
    assert game.play("raise money", "sell a 5%", "sell a 5%").cash(A) == 300 + 212


def ruined(*others, shares=None, **setting):
    """A leads BY, which has 30 and must buy a train."""
    bayern = Company("BY", shares or {A: "P 10", B: "10 10"}, 30, price=(1, 5))
    setting = {"phase": "5", "cash": {A: 50}, "tiles": SOUTH, **setting}
    return buying(bayern, *others, **setting)


@pytest.mark.parametrize(("cash", "legal"), [(349, True), (350, False)])
def test_bankruptcy_needs_the_cheapest_train_to_be_out_of_reach(cash, legal):
    assert bool(ruined(cash=cash).moves("go bankrupt")) == legal


def test_a_bankrupt_leaves_with_nothing_and_the_game_goes_on():
    saxony = Company("SX", {C: "P 10 10", A: "10 10 10", POOL: "10 10 10"}, trains="4")
    game = ruined(saxony).play("go bankrupt")
    # One BY fetches 120 and two SX 88 each. The rest goes to the pool with no further drop.
    assert (game["BY"]["trains"], game["BY"]["debt"]) == (["5"], 500 - 30 - 50 - 120 - 176)
    assert (game["SX"]["pool"], game["SX"]["price"], game["BY"]["price"]) == (60, 86, 110)
    assert (game["BY"]["president"], game[B]["certificates"]["BY"]) == (B, [20])
    assert (game.scores()[A], game.pos.priority, game.finished) == (0, B, False)
    assert game.to_turn(3).to_act == B


def test_a_major_in_debt_withholds_and_repays_first():
    game = ruined(cash={A: 280}, rounds=3).play("go bankrupt")
    assert game["BY"]["debt"] == 70
    game.play("pass", "run")
    assert (game["BY"]["debt"], game.cash(B, "BY"), game["BY"]["price"]) == (0, [500, 0], 100)
    assert game.play("pass", "run").step == "dividend"


def test_a_caretaker_leads_until_someone_holds_more_and_swaps_as_soon_as_possible():
    game = ruined(shares={A: "P", POOL: "10 10"}).play("go bankrupt")
    assert (game["BY"]["president"], game["BY"]["pool_certificates"]) == (B, [20, 10, 10])
    assert game.moves("buy the president's 20% of BY from the pool")
    game.play("pass", "buy a 10% of BY from the pool", "pass")
    assert (game["BY"]["president"], game["BY"]["pool_certificates"]) == (C, [20, 10])
    game.play("pass", "pass", "buy a 10% of BY from the pool")
    assert (game[C]["certificates"]["BY"], game["BY"]["pool_certificates"]) == ([20], [10, 10])


def test_a_bankrupts_major_passes_to_the_first_of_its_largest_holders_from_the_priority():
    def heir(priority):
        game = ruined(shares={A: "P", B: "10", D: "10"})
        game.pos.priority = priority
        return game.play("go bankrupt")["BY"]["president"]

    assert [heir(seat) for seat in (A, B, C, D)] == [B, B, D, D]


def test_a_bankrupts_minors_stop_and_go_to_the_pool_at_the_first_chance():
    minors = [
        Company("2", {A: 100}, 40, "3 3+3"),
        Company("3", {A: 100}, 25),
        Company("4", {D: 100}),
    ]
    game = ruined(*minors, phase="3+3", next_train="4", privates={"BB": A, "NF": A}, cash={A: 0})
    game.play("go bankrupt")
    # Its purchase is the first 4: minor 2 discards its oldest train, and PR forms at once.
    assert (game.step, game.to_act, game[A]["privates"]) == ("exchange", D, [])
    game.play("pass")
    assert (game["PR"]["pool_certificates"], game["PR"]["president"]) == ([10, 5, 10], B)
    assert (game["PR"]["trains"], game.cash("PR")) == (["3+3"], 65)


def test_a_bankrupts_minors_and_privates_pay_nobody():
    game = ruined(
        Company("3", {A: 100}, 25, "2"), phase="3+3", privates={"BB": A}, cash=0, rounds=2
    )
    game.play("go bankrupt")
    assert (game.operator, game.cash(A), game["3"]["tokens"]) == ("BY", 0, ["F14"])


def test_the_game_ends_when_one_player_is_left():
    saxony = Company("SX", {B: "P"})
    game = ruined(saxony, shares={A: "P"}, players=3, cash=10).play("go bankrupt")
    game.to("SX", "train").play("go bankrupt")
    assert (game.end_reason, game.scores()) == ("bankrupt", [0, 0, 10])
