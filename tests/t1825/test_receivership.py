"""A major with no director."""

import pytest

from positions import POOL, A, B, C, Company
from positions.t1825 import operating_round


def lnwr(**details):
    return Company("LNWR", {POOL: 60}, **details)


@pytest.mark.parametrize(
    ("directors", "receiver"), [([], A), ([A], B), ([A, B], C), ([A, B, C], A)]
)
def test_the_first_player_who_directs_nothing_runs_it(directors, receiver):
    others = [
        Company(name, {seat: 60})
        for name, seat in zip(("GWR", "GER", "LSWR"), directors, strict=False)
    ]
    assert operating_round(lnwr(), *others).to_act == receiver


def test_pitfall_22_it_leases_upgrades_withholds_and_must_buy_from_the_bank():
    game = operating_round(
        lnwr(cash=400),
        Company("GWR", trains="3"),
        tiles="S17:8/0 R16:5/5",
        phase="2",
        next_train="4",
    )
    assert "needs a train" in game.refusal("lay tile 12 on R16 at rotation 5")
    assert "on sale" in game.refusal("lease a 5-train")
    game.play("lease a 4-train", "lay tile 12 on R16 at rotation 5", "pass", "run")
    assert (game.operator, game["LNWR"]["trains"], game["LNWR"]["cash"]) == ("GWR", ["4"], 0)
    assert (game["LNWR"]["price"], game[A]["cash"]) == (90, 1000)


def test_a_lease_starts_no_phase_and_the_train_runs_beside_its_own_for_one_turn():
    game = operating_round(lnwr(trains="2"), tiles="T14:8/2 S17:8/0 R16:5/5", next_train="3")
    assert "one lease" in game.play("lease a 3-train").refusal("lease a 3-train")
    game.play("pass", "run")
    assert (game["phase"], game["LNWR"]["cash"], game["LNWR"]["trains"]) == (
        "1",
        50 + 30 - 10,
        ["2"],
    )
    assert game.until("operating round 3").revenue == 50


def test_after_leasing_only_that_train_counts_for_range():
    gwr = Company("GWR", {POOL: 60}, trains="3")
    game = operating_round(gwr, tiles="V16:4/1 V18:8/5 W19:55/2", phase="2", next_train="2")
    assert game.allows("lay tile 14 on W19 at rotation 2")
    assert "range" in game.play("lease a 2-train").refusal("lay tile 14 on W19 at rotation 2")


def test_only_a_receiver_leases():
    assert "only a company in receivership" in operating_round(Company("LNWR")).refusal(
        "lease a 2-train"
    )


def test_what_the_treasury_lacks_is_a_debt_that_the_run_must_cover():
    game = operating_round(lnwr(cash=10, trains="2"), tiles="T14:8/2").play(
        "place a token on S13 city 2", "pass"
    )
    assert "must cover its debt" in game.refusal("run routes for £0")
    assert game.play("run")["LNWR"]["cash"] == 50 - 30


@pytest.mark.parametrize("site", [False, True])
def test_a_debt_that_no_run_covers_is_forgiven(site):
    game = operating_round(lnwr(), tiles="T14:8/2", site=site).play(
        "place a token on S13 city 2", "pass", "run routes for £0"
    )
    assert (game["LNWR"]["cash"], game.until("operating round 3").pos.debt) == (0, 0)


def test_without_a_route_it_buys_no_train():
    assert operating_round(lnwr(cash=900)).play("pass")["LNWR"]["trains"] == []


def test_with_one_type_on_sale_it_buys_one_and_with_several_it_chooses():
    options = {"tiles": "T14:8/2", "phase": "3"}
    assert operating_round(lnwr(cash=1200), **options).play("pass", "run")["LNWR"]["trains"] == [
        "5"
    ]
    game = operating_round(
        lnwr(cash=900), Company("GWR", trains="4"), discards="3", **options
    ).play("pass", "run")
    assert "must buy" in game.refusal("pass")
    assert "only from the bank" in game.refusal("buy a 4-train from GWR for £10")
    assert game.play("buy a 5-train from the bank for £550")["LNWR"]["trains"] == ["3", "5"]


def test_its_automatic_5_train_brings_discards_before_the_next_turn():
    gwr = Company("GWR", {B: 60}, trains="3 3 4 4")
    game = operating_round(lnwr(cash=550), gwr, tiles="T14:8/2", phase="2", next_train="5").play(
        "pass", "run"
    )
    assert (game.operator, game.step, game.to_act) == ("LNWR", "discard", B)
