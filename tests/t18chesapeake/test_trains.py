"""Exports and the discards that follow one, diesels, and forced purchases."""

import pytest

import gym18xx
from gym18xx.envs.engine.position import DEPOT
from gym18xx.envs.engine.snapshot import train_names
from positions import POOL, A, B, C, Company
from positions.t18chesapeake import TO_NORFOLK, WHOLE_AUCTION, new_game, operating_round

LAP = ["pass"] * 3


def in_bank(game, train):
    return train_names(game.pos, DEPOT).count(train)


def after_a_set(*companies, **setting):
    return operating_round(*companies, rounds=1, **setting).until("stock round")


def test_a_lap_of_passes_exports_nothing_while_d_and_r_is_unsold():
    game = new_game().play(*LAP * 4)
    assert (game[A]["privates"], in_bank(game, "2")) == (["D&R"], 7)


def test_once_d_and_r_is_sold_each_lap_of_passes_pays_the_privates_and_exports_a_train():
    game = new_game().play("buy D&R", "pass", "pass")
    assert (game.cash(A), in_bank(game, "2")) == (780, 7)
    assert (game.play("pass").cash(A), in_bank(game, "2")) == (785, 6)
    assert (game.play(*LAP).cash(A), in_bank(game, "2"), game["bank"]) == (790, 5, 5610)


def test_exports_in_the_auction_start_phases_and_stop_at_the_5_train():
    game = new_game().play("buy D&R")
    assert [game.play(*LAP)["phase"] for _ in range(20)] == ["2"] * 7 + ["3"] * 6 + ["4"] * 7
    assert [in_bank(game, train) for train in "2345"] == [0, 0, 0, 3]


def test_a_train_is_exported_after_each_set_and_not_after_each_round_and_nobody_pays():
    game = operating_round(Company("PRR"), phase="3", bank=1000)
    assert in_bank(game.until("round 2.2"), "3") == 6
    assert (in_bank(game.until("stock round 3"), "3"), game["bank"]) == (5, 1000)
    assert in_bank(game.until("round 3.1"), "3") == 5


def test_a_train_is_exported_even_if_no_company_operates():
    game = new_game().play(*WHOLE_AUCTION, "start PLE at $70", *LAP)
    assert (game.where, in_bank(game, "2")) == ("stock round 2, stock", 6)


@pytest.mark.parametrize(("train", "left"), [("2", 6), ("3", 5), ("4", 4), ("5", 3), ("6", 2)])
def test_only_a_2_3_or_4_is_exported(train, left):
    assert in_bank(after_a_set(Company("PRR"), phase=train), train) == left


def test_the_first_5_is_not_exported_and_so_starts_no_phase():
    game = after_a_set(Company("PRR"), phase="4", next_train="5", privates={"CV": B})
    assert (game["phase"], in_bank(game, "5"), game[B]["privates"]) == ("4", 3, ["CV"])


def test_the_export_is_the_next_new_train_and_never_a_discarded_one():
    game = after_a_set(Company("PRR", cash=180), phase="4", discards="3")
    assert in_bank(game, "4") == 4
    assert game.to("PRR", "train").allows("buy a 3-train from the discards for $180")


def test_an_exported_3_starts_phase_3_in_time_to_lengthen_the_next_set():
    game = after_a_set(Company("PRR"), next_train="3")
    assert game["phase"] == "3"
    assert game.until("round 3.1").play("pass").where == "operating round 3.2, track"


def test_an_exported_4_rusts_the_2s():
    game = after_a_set(Company("PRR", trains="2 2 2 3"), phase="3", next_train="4")
    assert (game["phase"], game["PRR"]["trains"], game.step) == ("4", ["3"], "stock")


@pytest.mark.parametrize(("bank", "phase", "trains"), [(30, "4", []), (29, "3", ["2"])])
def test_nothing_is_exported_when_the_game_ends_there(bank, phase, trains):
    setting = {"phase": "3", "next_train": "4", "privates": {"CV": B}, "rounds": 1}
    game = operating_round(Company("PRR", trains="2"), bank=bank, **setting).play("pass")
    assert (game.finished, game["phase"], game["PRR"]["trains"]) == (bank < 30, phase, trains)


def test_companies_that_an_export_puts_over_the_limit_discard_before_the_stock_rounds_first_move():
    full = [Company(name, {seat: 60}, trains="3 3 3 3") for name, seat in (("LV", B), ("SRR", C))]
    game = after_a_set(*full, Company("PRR", trains="3 3 3", cash=0), phase="3", next_train="4")
    assert (game.to_act, game.moves()) == (C, ["discard a 3-train"])
    assert game.play("discard a 3-train").to_act == B
    game.play("discard a 3-train")
    assert [len(game[name]["trains"]) for name in ("PRR", "SRR", "LV")] == [3, 3, 3]
    assert (game.where, game.to_act, game.cash("SRR", "LV")) == ("stock round 3, stock", A, [0, 0])


def test_a_discard_after_an_export_is_no_turn_and_the_train_is_on_sale():
    companies = Company("LV", {B: 60}, trains="3 3 3 3"), Company("PRR", cash=180)
    game = after_a_set(*companies, phase="3", next_train="4", priority=B).play("discard a 3-train")
    assert [game.to_act, game.play("pass").to_act, game.play("pass").to_act] == [B, C, A]
    assert game.play("pass").operator is not None
    assert game.to("PRR", "train").allows("buy a 3-train from the discards for $180")


def test_the_discard_is_asked_even_if_no_player_can_trade():
    game = operating_round(
        Company("LV", {B: 20, POOL: 50}, trains="3 3 3 3"), phase="3", next_train="4", cash=0
    )
    assert game.until("discard").where == "stock round 3, discard"
    assert game.play("discard a 3-train").where == "operating round 3.1, track"


def test_in_a_record_an_exported_train_uses_up_its_number_and_the_company_discards():
    game = new_game().play("buy D&R", *LAP * 9, *WHOLE_AUCTION[1:], "start PLE at $95")
    game.play(*["buy 10% of PLE"] * 4).to("PLE", "train")
    game.play(*["buy a 3-train from the bank"] * 4).until("discard").play("discard a 3-train")
    game.to("PLE")
    record = game.to_record()
    named = [action for action in record["actions"] if "train" in action]
    assert [action["train"] for action in named[:4]] == ["3-2", "3-3", "3-4", "3-5"]
    assert (named[4]["type"], named[4]["entity"]) == ("discard_train", "PLE")
    assert gym18xx.load_record(record).snapshot() == game.snapshot()
    named[0]["train"] = "3-1"
    with pytest.raises(gym18xx.RecordError, match="'3-1' was exported"):
        gym18xx.load_record(record)


@pytest.mark.parametrize("old", "456")
def test_a_diesel_costs_900_or_700_with_a_trade_in(old):
    def buying(cash, trains):
        return operating_round(Company("PRR", cash=cash, trains=trains), phase="6", at="train")

    assert buying(900, old).prices("buy a D-train from the bank") == (900, 900)
    assert buying(699, f"{old} 5").step != "train"
    game = buying(700, f"{old} 5").play(f"trade in a {old}-train for a D-train and pay $700")
    assert (game["PRR"]["trains"], game.cash("PRR"), game["phase"]) == (["5", "D"], 0, "D")


def emergency(*others, cash=100):
    """C&O has a route, $40 and no train. The cheapest costs $300."""
    company = Company("C&O", {A: 20, POOL: 40}, 40)
    return operating_round(company, *others, cash=cash, phase="4", tiles=TO_NORFOLK, at="train")


def test_as_in_1830_the_president_may_help_to_buy_another_companys_train():
    game = emergency(Company("PRR", trains="3", par=70), cash=500)
    assert game.prices("buy a 3-train from PRR") == (1, 180)


def test_as_in_1830_an_emergency_may_sell_a_company_twice_and_hand_it_on():
    game = emergency(Company("PRR", {A: 40, B: 30}, par=70))
    assert game.play("sell 10% of PRR", "sell 10% of PRR")["PRR"]["president"] == B
