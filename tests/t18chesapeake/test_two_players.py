"""The rules for two players, and their certificates in records. CV's company is PLE."""

from functools import partial

import pytest

import gym18xx
from positions import POOL, A, B, Company, t18chesapeake
from positions.t18chesapeake import TO_NORFOLK, WHOLE_AUCTION

stock_round = partial(t18chesapeake.stock_round, players=2)
operating_round = partial(t18chesapeake.operating_round, players=2)
UNSOLD_SHARE, POOL_SHARE = (
    "buy 10% of PRR from the initial offering",
    "buy 10% of PRR from the pool",
)


def prr(shares, **details):
    return Company("PRR", shares, **details)


def held(game, name="PRR"):
    return game.holders(name), game[name]["pool"]


@pytest.mark.parametrize(("name", "percent", "cost"), [("PRR", 30, 240), ("PLE", 20, 160)])
def test_every_presidents_certificate_but_that_of_cvs_company_is_30_percent(name, percent, cost):
    start = f"start {name} at $80"
    assert "cash" in stock_round(Company("LV"), cash=cost - 1).refusal(start)
    game = stock_round(cash=cost).play(start)
    assert (game.holders(name), game.cash(A)) == ({A: percent}, 0)


def test_cv_brings_20_percent():
    game = t18chesapeake.new_game(2).play(*WHOLE_AUCTION, "start PLE at $70")
    assert game.holders("PLE") == {B: 20}


@pytest.mark.parametrize(("percent", "legal"), [(50, True), (60, False)])
def test_a_30_percent_certificate_counts_as_one_toward_the_limit_of_20(percent, legal):
    four_each = [Company(name) for name in ("SRR", "B&O", "C&O", "LV")]
    assert stock_round(*four_each, prr({A: percent})).allows("start N&W at $70") == legal


@pytest.mark.parametrize(("before", "president"), [(20, B), (30, A)])
def test_a_buyer_takes_over_with_more_than_30_percent(before, president):
    assert stock_round(prr({B: 30, A: before})).play(UNSOLD_SHARE)["PRR"]["president"] == president


def test_a_president_goes_below_30_percent_only_if_the_other_player_holds_30():
    game = stock_round(prr({A: 40, B: 20}))
    assert game.moves("sell") == ["sell 10% of PRR"]
    assert len(stock_round(prr({A: 40, B: 30})).moves("sell")) == 4
    assert len(stock_round(Company("PLE", {A: 40, B: 20})).moves("sell")) == 4


@pytest.mark.parametrize("percent", [10, 20, 30])
def test_one_or_two_shares_worth_of_the_presidents_certificate_can_be_sold(percent):
    game = stock_round(prr({A: 30, B: 30})).play(f"sell {percent}% of PRR")
    assert (game["PRR"]["president"], game["PRR"]["pool"]) == (B, percent)
    assert (game.cash(A), game.cell("PRR")) == (500 + 95 * percent // 10, (2 + percent // 10, 4))


def emergency(other):
    """A lacks $1 for C&O's train."""
    company = Company("C&O", {A: 30, POOL: 50})
    return operating_round(company, other, cash=299, phase="4", tiles=TO_NORFOLK, at="train")


def test_in_an_emergency_a_lone_presidents_certificate_may_go_whole():
    sales = [f"sell {percent}% of PRR" for percent in (10, 20, 30)]
    assert emergency(prr({A: 30, B: 30}, par=70)).moves("sell") == sales
    assert emergency(prr({B: 30, A: 30}, par=70)).moves("sell") == sales[:1]
    assert emergency(prr({A: 40, B: 30}, par=70)).moves("sell") == sales[:1]


@pytest.mark.parametrize("name", ["PRR", "PLE"])
def test_when_a_company_floats_its_unsold_shares_move_to_the_pool_and_its_price_stays(name):
    purchase = f"buy 10% of {name} from the initial offering"
    game = stock_round(Company(name, {A: 40})).play(purchase, "pass")
    assert held(game, name) == ({A: 50}, 0)
    assert held(game.play(purchase), name) == ({A: 60}, 40)
    assert (game.cash(name), game.cell(name), game.allows(purchase)) == (950, (2, 4), False)


def test_they_move_even_beyond_50_percent_and_then_nobody_can_sell():
    game = stock_round(prr({A: 30, POOL: 20})).play(UNSOLD_SHARE, "pass")
    assert held(game) == ({A: 40}, 60)
    assert "pool" in game.refusal("sell 10% of PRR")


def test_the_presidents_purchase_takes_no_share_out_of_the_game():
    assert held(stock_round(prr({A: 50, POOL: 50})).play(POOL_SHARE)) == ({A: 60}, 40)


def test_the_other_players_purchase_first_takes_a_pool_share_out_of_the_game():
    game = stock_round(prr({B: 60, POOL: 40}, price=105), bank=1000).play(POOL_SHARE)
    assert (held(game), game.cash(A), game["bank"]) == (({A: 10, B: 60}, 20), 395, 1105)


@pytest.mark.parametrize("pool", [{}, {POOL: 10}])
def test_so_does_their_purchase_of_an_unsold_share_if_the_pool_has_any(pool):
    game = stock_round(prr({B: 30, **pool})).play(UNSOLD_SHARE)
    assert (held(game), game.cash(A, "PRR")) == (({A: 10, B: 30}, 0), [405, 0])


def test_the_share_leaves_before_the_purchase_floats_the_company():
    assert held(stock_round(prr({B: 50})).play(UNSOLD_SHARE)) == ({A: 10, B: 50}, 40)
    game = stock_round(prr({B: 40, POOL: 10})).play(UNSOLD_SHARE)
    assert (held(game), game.cash("PRR")) == (({A: 10, B: 40}, 40), 950)


def test_a_purchase_that_takes_the_presidency_is_still_the_other_players():
    game = stock_round(prr({B: 30, A: 30, POOL: 40})).play(POOL_SHARE)
    assert (held(game), game["PRR"]["president"]) == (({A: 40, B: 30}, 20), A)


def test_a_share_that_has_left_the_game_pays_nobody():
    company = Company("C&O", {B: 60, POOL: 40}, trains="2")
    game = stock_round(company, tiles=TO_NORFOLK, bank=1000).play("buy 10% of C&O from the pool")
    game.to("C&O", "dividend").play("pay out")
    assert (game.cash(A, B, "C&O"), game["bank"]) == ([405 + 5, 530, 10], 1095 - 45)


def test_buying_the_pools_only_share_gets_nothing_and_costs_nothing_but_is_the_turns_purchase():
    game = stock_round(prr({B: 60, A: 30, POOL: 10})).play(POOL_SHARE)
    assert (held(game), game.cash(A), game.to_act) == (({A: 30, B: 60}, 0), 500, B)
    assert game.play("pass").where == "stock round 2, stock"
    assert game.until("stock round 3").to_act == B


def test_that_purchase_needs_all_that_any_purchase_needs():
    company = prr({B: 60, A: 30, POOL: 10})
    assert "cash" in stock_round(company, cash=94).refusal(POOL_SHARE)
    assert stock_round(company, cash=95).allows(POOL_SHARE)
    game = stock_round(prr({B: 60, A: 40})).play("sell 10% of PRR")
    assert "sold in this stock round" in game.refusal(POOL_SHARE)


@pytest.mark.parametrize(("purchases", "price"), [(1, 95), (2, 100)])
def test_a_floated_company_is_sold_out_when_its_pool_is_empty(purchases, price):
    game = stock_round(prr({B: 60, POOL: 40})).play(*[POOL_SHARE, "pass"] * purchases)
    assert game.until("operating")["PRR"]["price"] == price


def test_an_unfloated_company_with_an_empty_pool_is_not_sold_out():
    assert stock_round(prr({A: 50})).until("stock round 3")["PRR"]["price"] == 95


# Records.


def prr_floated():
    """A has PRR_0 to PRR_3, the pool has PRR_4 to PRR_7, and B is to act."""
    game = t18chesapeake.new_game(2).play(*WHOLE_AUCTION, "start PLE at $70", "start PRR at $70")
    return game.play(*["pass", UNSOLD_SHARE] * 3)


def named(game):
    record = game.to_record()
    assert gym18xx.load_record(record).snapshot() == game.snapshot()
    return [action["shares"] for action in record["actions"] if action["type"] == "buy_shares"]


def renamed(game, *shares):
    """Load the game's record with other certificates in its last purchases."""
    record = game.to_record()
    purchases = [action for action in record["actions"] if action["type"] == "buy_shares"]
    for action, share in zip(purchases[-len(shares) :], shares, strict=True):
        action["shares"] = [share]
    return gym18xx.load_record(record)


def test_in_a_record_the_share_that_leaves_is_the_pools_last():
    game = prr_floated().play(POOL_SHARE, "pass", POOL_SHARE)
    assert named(game)[-2:] == [["PRR_4"], ["PRR_5"]]
    assert renamed(game, "PRR_6", "PRR_4").snapshot() == game.snapshot()
    with pytest.raises(gym18xx.RecordError, match="PRR_7"):
        renamed(game, "PRR_4", "PRR_7")


@pytest.mark.parametrize("shares", [("PRR_7", "PRR_4"), ("PRR_4", "PRR_6"), ("PRR_6", "PRR_5")])
def test_in_a_record_a_purchase_must_name_another_than_the_last(shares):
    with pytest.raises(gym18xx.RecordError, match="last certificate"):
        renamed(prr_floated().play(POOL_SHARE, "pass", POOL_SHARE), *shares)


def test_in_a_record_the_president_may_name_the_last_and_the_other_player_the_only_one():
    game = t18chesapeake.new_game(2).play(*WHOLE_AUCTION, "start PLE at $70", "start PRR at $70")
    game.play(UNSOLD_SHARE, UNSOLD_SHARE, "pass", UNSOLD_SHARE, "pass", POOL_SHARE)
    game.play(POOL_SHARE, "pass", POOL_SHARE)
    assert held(game) == ({A: 60, B: 20}, 0)
    assert named(game)[-3:] == [["PRR_4"], ["PRR_5"], ["PRR_6"]]
    assert renamed(game, "PRR_7", "PRR_4", "PRR_5").snapshot() == game.snapshot()


def test_in_a_record_a_sale_from_the_30_percent_certificate_names_it_with_the_percent():
    game = t18chesapeake.new_game(2).play(*WHOLE_AUCTION, "start PLE at $70", "start PRR at $70")
    game.play(*[UNSOLD_SHARE, "pass"] * 3, "pass").until("stock round 2")
    game.play("sell 10% of PRR")
    sale = game.to_record()["actions"][-1]
    assert (sale["shares"], sale["percent"]) == (["PRR_0"], 10)
    game.play("pass", POOL_SHARE, "pass", POOL_SHARE)
    assert (held(game)[0][B], len(named(game))) == (50, 5)
