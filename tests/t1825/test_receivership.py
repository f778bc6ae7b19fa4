"""A major with no director."""

import pytest

from gym18xx.envs.engine import moves as m
from t1825.table import (
    PASS,
    RUN,
    A,
    B,
    C,
    Co,
    buy_train,
    lay,
    lease,
    operating_round,
    token,
)


def lnwr(**details):
    return Co("LNWR", {"pool": 60}, **details)


@pytest.mark.parametrize(
    ("directors", "receiver"), [([], A), ([A], B), ([A, B], C), ([A, B, C], A)]
)
def test_the_first_player_who_directs_nothing_runs_it(directors, receiver):
    others = [
        Co(name, {seat: 60}) for name, seat in zip(("GWR", "GER", "LSWR"), directors, strict=False)
    ]
    assert operating_round(lnwr(), *others).game.to_act == receiver


def test_pitfall_22_it_leases_upgrades_withholds_and_must_buy_from_the_bank():
    t = operating_round(
        lnwr(cash=400), Co("GWR", trains="3"), tiles="S17:8/0 R16:5/5", phase=2, on_sale="4"
    )
    assert "needs a train" in t.refusal(lay("R16", "12/5"))
    assert "on sale" in t.refusal(lease("5"))
    t.play(lease("4"), lay("R16", "12/5"), PASS, RUN)
    assert (t.operator, t["LNWR"]["trains"], t["LNWR"]["cash"]) == ("GWR", ["4"], 0)
    assert (t["LNWR"]["price"], t[A]["cash"]) == (90, 1000)


def test_a_lease_starts_no_phase_and_the_train_runs_beside_its_own_for_one_turn():
    t = operating_round(lnwr(trains="2"), tiles="T14:8/2 S17:8/0 R16:5/5", on_sale="3")
    assert "one lease" in t.play(lease("3")).refusal(lease("3"))
    t.play(PASS, RUN)
    assert (t["phase"], t["LNWR"]["cash"], t["LNWR"]["trains"]) == ("1", 50 + 30 - 10, ["2"])
    assert t.until("operating round 3").revenue == 50


def test_after_leasing_only_that_train_counts_for_range():
    gwr = Co("GWR", {"pool": 60}, trains="3")
    t = operating_round(gwr, tiles="V16:4/1 V18:8/5 W19:55/2", phase=2, on_sale="2")
    assert t.allows(lay("W19", "14/2"))
    assert "range" in t.play(lease("2")).refusal(lay("W19", "14/2"))


def test_only_a_receiver_leases():
    assert "only a company in receivership" in operating_round(Co("LNWR")).refusal(lease("2"))


def run_for(revenue):
    return m.at_price(m.make(m.RUN, m.AS_RECORDED), revenue)


def test_what_the_treasury_lacks_is_a_debt_that_the_run_must_cover():
    t = operating_round(lnwr(cash=10, trains="2"), tiles="T14:8/2").play(token("S13.2"), PASS)
    assert "must cover its debt" in t.pos.why_not(run_for(0))
    assert t.play(RUN)["LNWR"]["cash"] == 50 - 30


@pytest.mark.parametrize("site", [False, True])
def test_a_debt_that_no_run_covers_is_forgiven(site):
    t = operating_round(lnwr(), tiles="T14:8/2", site=site).play(token("S13.2"), PASS, run_for(0))
    assert (t["LNWR"]["cash"], t.until("operating round 3").pos.debt) == (0, 0)


def test_without_a_route_it_buys_no_train():
    assert operating_round(lnwr(cash=900)).play(PASS)["LNWR"]["trains"] == []


def test_with_one_type_on_sale_it_buys_one_and_with_several_it_chooses():
    options = {"tiles": "T14:8/2", "phase": 3}
    assert operating_round(lnwr(cash=1200), **options).play(PASS, RUN)["LNWR"]["trains"] == ["5"]
    t = operating_round(lnwr(cash=900), Co("GWR", trains="4"), discards="3", **options).play(
        PASS, RUN
    )
    assert "must buy" in t.refusal(PASS)
    assert "only from the bank" in t.refusal(buy_train("4", "GWR", 10))
    assert t.play(buy_train("5"))["LNWR"]["trains"] == ["3", "5"]


def test_its_automatic_5_train_brings_discards_before_the_next_turn():
    gwr = Co("GWR", {B: 60}, trains="3 3 4 4")
    t = operating_round(lnwr(cash=550), gwr, tiles="T14:8/2", phase=2, on_sale="5").play(PASS, RUN)
    assert (t.operator, t.step, t.game.to_act) == ("LNWR", "discard", B)
