"""Companies buying privates, and each private's power."""

import pytest

import gym18xx
from positions import POOL, A, B, C, Company
from positions.t1889 import TO_NARUTO, new_game, operating_round, stock_round

PORT = "use MF to lay tile 437 on B11 at rotation 2"
OHZU = "use ER to lay tile 12 on C4 at rotation 0"
EXCHANGE = "exchange DR for 10% of IR from the initial offering"
OWN_LAY = "lay tile 9 on I8 at rotation 1"
LATER = Company("KO", {C: 60}, par=65)  # keeps the round open


def turn(
    privates, *others, cash=500, trains="2", phase="3", tiles=TO_NARUTO, at="track", **setting
):
    """It is AR's turn, and A presides."""
    company = Company("AR", cash=cash, trains=trains)
    return operating_round(
        company, *others, LATER, privates=privates, phase=phase, tiles=tiles, at=at, **setting
    )


def accepts(game, move):
    """A player's power is accepted at other players' decisions, where it is not listed."""
    try:
        game.clone().play(move)
    except gym18xx.IllegalMoveError:
        return False
    return True


@pytest.mark.parametrize(
    ("private", "face"),
    [("TR", 20), ("MF", 30), ("ER", 40), ("SMR", 50), ("DR", 60), ("SIR", 80), ("UTF", 150)],
)
def test_a_company_may_buy_any_private_in_phases_3_and_4(private, face):
    assert not turn({private: A}, phase="2", players=4).allows(f"buy {private} for ¥{face}")
    for phase in "34":
        game = turn({private: A}, phase=phase, trains="3", players=4)
        assert game.prices(f"buy {private}") == (face // 2, 2 * face)


@pytest.mark.parametrize(("cash", "operator"), [(39, "KO"), (40, "AR")])
def test_the_last_step_is_asked_only_when_the_company_can_afford_a_private(cash, operator):
    assert turn({"SIR": A}, cash=cash, at="privates").operator == operator


def test_no_power_of_a_company_keeps_the_last_step_open():
    assert turn(dict.fromkeys(["MF", "ER", "SMR", "DR"], "AR"), at="privates").operator == "KO"


@pytest.mark.parametrize(
    ("private", "name", "lay"),
    [
        ("TR", "KO", "lay tile 440 on K4 at rotation 0"),
        ("ER", "UR", "lay tile 12 on C4 at rotation 0"),
    ],
)
def test_tr_and_er_block_their_hexes_while_a_player_owns_them(private, name, lay):
    def allowed(owner):
        setting = {"privates": {private: owner}, "phase": "3", "tiles": "B5:9/0"}
        return operating_round(Company(name), Company("AR", par=65), **setting).allows(lay)

    assert (allowed(A), allowed(name), allowed("AR")) == (False, True, True)


# MF.


def test_mf_lays_the_port_on_four_hexes_at_the_rotations_of_tile_58():
    game = stock_round(privates={"MF": A})
    ports = {hex_: game.rotations(hex_, 437, by="MF") for hex_ in game.hexes("use")}
    assert ports == {"B11": [2], "G10": [0, 2, 3, 4], "I12": [1, 2], "J9": [0, 2, 4]}
    assert not game.allows("use MF to lay tile 437 on J5 at rotation 2")
    assert not game.allows("use MF to lay tile 58 on B11 at rotation 2")


def test_the_port_is_laid_once_is_free_and_does_not_close_mf():
    game = stock_round(privates={"MF": A}).play(PORT)
    assert (game["tiles"], game.cash(A), game[A]["privates"]) == ({"B11": ["437", 2]}, 500, ["MF"])
    assert game.moves("use") == []


def test_the_port_needs_an_empty_hex():
    assert stock_round(privates={"MF": A}, tiles="B11:58/2").hexes("use") == {"G10", "I12", "J9"}


def test_nothing_else_lays_the_port_and_it_has_no_upgrade():
    game = turn({}, tiles="K8:5/1")
    assert game.allows("lay tile 58 on J9 at rotation 2")
    assert not game.allows("lay tile 437 on J9 at rotation 2")
    assert "J9" not in turn({}, tiles="K8:5/1 J9:437/2", phase="5", trains="5").hexes()


def test_the_port_pays_30():
    assert turn({}, tiles="K8:5/1 J9:437/2").revenue == 20 + 30


def test_a_company_that_owns_mf_cannot_lay_the_port():
    game = turn({"MF": A})
    assert game.allows(PORT)
    assert "player who owns" in game.play("buy MF for ¥30").refusal(PORT)


def test_the_port_is_accepted_at_anyones_stock_decision_and_listed_at_its_owners():
    game = stock_round(privates={"MF": B})
    assert (game.lists(PORT), accepts(game, PORT)) == (False, True)
    assert game.clone().play(PORT).to_act == A
    assert game.play("pass").allows(PORT)


def test_the_port_may_be_laid_in_a_forced_sale():
    game = stock_round(Company("AR", {A: 70}), privates={"MF": A})
    assert (game.step, game.allows(PORT)) == ("forced sale", True)


def test_the_port_has_no_effect_on_passes_or_priority():
    game = stock_round(privates={"MF": B}).play("pass", PORT)
    assert (game.to_act, game.allows("start AR at ¥65")) == (B, True)
    assert (game.play("pass", "pass").where, game.to_act) == ("stock round 3, stock", A)


@pytest.mark.parametrize("first", [OWN_LAY, "pass", "buy SIR for ¥40"])
def test_in_a_rivals_company_the_port_comes_only_before_the_first_move(first):
    game = turn({"MF": B, "SIR": A})
    assert accepts(game, PORT)
    assert not accepts(game.play(first), PORT)
    assert accepts(game.to("KO"), PORT)


def test_the_port_uses_no_companys_lay():
    game = turn({"MF": B}).play(PORT)
    assert (game.cash("AR"), game.allows(OWN_LAY)) == (500, True)


def test_its_owner_lays_the_port_throughout_the_track_step_of_their_company_and_not_later():
    game = turn({"MF": A, "SIR": A})
    for move in ("buy SIR for ¥40", OWN_LAY, "pass"):
        assert (game.step, game.allows(PORT)) == ("track", True)
        game.play(move)
    assert (game.step, game.allows(PORT)) == ("run", False)


@pytest.mark.parametrize(("owner", "step"), [(A, "track"), (B, "run"), ("AR", "run")])
def test_an_unused_mf_of_the_president_keeps_the_track_step_open(owner, step):
    game = turn({"MF": owner}).play(OWN_LAY)
    assert (game.step, game.moves("lay")) == (step, [])


@pytest.mark.parametrize("moves", [(PORT, OWN_LAY), (OWN_LAY, PORT)])
def test_the_track_step_ends_once_both_tiles_are_laid(moves):
    assert turn({"MF": A}).play(*moves).step == "run"


def test_the_track_step_stays_open_even_when_all_four_hexes_are_taken():
    game = turn({"MF": A}, tiles=f"{TO_NARUTO} B11:58/2 G10:58/0 I12:58/1 J9:3/0", phase="2")
    assert (game.play(OWN_LAY).step, game.moves()) == ("track", ["pass"])


# ER.


def test_the_seller_of_er_must_at_once_upgrade_ohzu_or_decline():
    game = turn({"ER": B}, variants=["deals"]).play("buy ER for ¥40", "accept")
    assert (game.to_act, game.kinds(), game.hexes("use")) == (B, {"lay_tile", "pass"}, {"C4"})
    assert {int(words.split()[5]) for words in game.moves("use")} == {12, 13, 14, 15, 205, 206}
    assert not game.allows("use ER to lay tile 12 on C4 at rotation 4")  # it loses Ohzu's track


def test_ers_tile_is_free_unconnected_and_extra_and_does_not_close_it():
    game = turn({"ER": A}, cash=40).play("buy ER for ¥40", OHZU)
    assert (game["tiles"]["C4"], game.cash(A, "AR")) == (["12", 0], [540, 0])
    assert (game["AR"]["privates"], game.moves("use"), game.allows(OWN_LAY)) == (["ER"], [], True)


@pytest.mark.parametrize("answer", [OHZU, "pass"])
@pytest.mark.parametrize("step", ["track", "run", "dividend", "train", "privates"])
def test_after_ers_decision_the_companys_turn_goes_on_where_it_was(step, answer):
    game = turn({"ER": B, "SIR": A}, variants=["deals"]).to("AR", step)
    game.play("buy ER for ¥40", "accept", answer)
    assert (game.operator, game.step, game.to_act) == ("AR", step, A)


def test_ers_tile_is_decided_even_if_its_purchase_ends_the_turn():
    game = turn({"ER": A}, at="privates").play("buy ER for ¥40")
    assert game.play(OHZU).operator == "KO"


def test_ers_tile_comes_neither_before_the_sale_nor_after_declining():
    game = turn({"ER": A}, rounds=2)
    assert not game.allows(OHZU)
    assert not game.play("buy ER for ¥40", "pass").allows(OHZU)
    assert not game.until("round 2.2").allows(OHZU)


def test_the_port_waits_while_ers_tile_is_decided():
    game = turn({"MF": A, "ER": A}).play("buy ER for ¥40")
    assert not game.allows(PORT)
    assert game.play(OHZU).allows(PORT)


def test_after_er_is_declined_the_port_waits_for_the_next_turn_but_the_step_stays_open():
    game = turn({"MF": A, "ER": A}).play("buy ER for ¥40", "pass")
    assert not game.allows(PORT)
    assert (game.play(OWN_LAY).step, game.moves("use")) == ("track", [])
    assert accepts(game.to("KO"), PORT)


# SMR.


@pytest.mark.parametrize(("owner", "cost"), [("AR", 0), (A, 80), ("KO", 80)])
def test_only_smrs_own_company_pays_nothing_for_a_mountain(owner, cost):
    game = turn({"SMR": owner}, cash=cost, tiles=f"{TO_NARUTO} I8:9/1")
    assert game.play("lay tile 9 on H9 at rotation 1").cash("AR") == 0
    assert game["AR"]["privates"] == ["SMR"] * (owner == "AR")


@pytest.mark.parametrize(
    ("city", "tiles", "lay"),
    [
        ("H7", "H7:57/0", "lay tile 9 on H5 at rotation 0"),
        ("H7", "H7:57/1", "lay tile 9 on I6 at rotation 1"),
        ("I4", "", "lay tile 438 on I4 at rotation 0"),
        ("K8", "K8:5/3", "lay tile 9 on K6 at rotation 0"),
    ],
)
def test_smr_does_not_pay_for_water_or_kotohira(city, tiles, lay):
    def with_cash(cash):
        company = Company("AR", cash=cash, tokens=city)
        return operating_round(company, privates={"SMR": "AR"}, tiles=tiles, at="track")

    assert not with_cash(79).allows(lay)
    assert with_cash(80).play(lay).cash("AR") == 0


# DR.


def test_dr_closes_for_an_unsold_ir_share_and_never_for_one_in_the_pool():
    game = stock_round(Company("IR", {B: 20, POOL: 10}), privates={"DR": A})
    assert "unsold" in game.refusal("exchange DR for 10% of IR from the pool")
    game.play(EXCHANGE)
    assert (game[A], game["IR"]["pool"]) == (
        {"cash": 500, "shares": {"IR": 10}, "privates": []},
        10,
    )
    assert game.allows("buy 10% of IR from the pool")


@pytest.mark.parametrize(("pool", "legal"), [(30, True), (40, False)])
def test_dr_needs_a_share_that_is_unsold(pool, legal):
    game = stock_round(Company("IR", {B: 60, POOL: pool}), privates={"DR": A})
    assert game.allows(EXCHANGE) == legal


@pytest.mark.parametrize(
    ("held", "price", "legal"), [(50, None, True), (60, None, False), (60, 30, True)]
)
def test_dr_keeps_the_60_percent_limit(held, price, legal):
    game = stock_round(Company("IR", {A: held}, price=price), privates={"DR": A})
    assert game.allows(EXCHANGE) == legal


def test_dr_needs_no_started_ir_and_does_not_affect_passes_or_priority():
    game = stock_round(privates={"DR": B}).play("pass", EXCHANGE, "pass", "pass")
    assert (game.holders("IR"), game.where, game.to_act) == ({B: 10}, "stock round 3, stock", A)


def test_dr_may_follow_a_sale_of_ir_and_can_take_the_presidency():
    game = stock_round(Company("IR", {A: 30, B: 30}), privates={"DR": A}).play("sell 10% of IR")
    assert game.play(EXCHANGE).holders("IR") == {A: 30, B: 30}
    game = stock_round(Company("IR", {B: 20, A: 20}), privates={"DR": A})
    assert game.play(EXCHANGE)["IR"]["president"] == A


def test_dr_is_accepted_in_a_rivals_turn_and_floats_ir_for_the_next_round():
    game = turn({"DR": B}, Company("IR", {C: 40}, par=90), rounds=2)
    assert not game.lists(EXCHANGE)
    game.play(EXCHANGE)
    assert (game.cash("IR"), game["IR"]["tokens"], game.waiting) == (900, [], ["KO"])
    assert game.until("round 2.2")["IR"]["tokens"] == ["E2"]


def test_a_company_does_not_exchange_dr():
    assert "only a player" in turn({"DR": "AR"}).refusal(EXCHANGE)


# UTF.


def first_5(owner):
    game = turn({"UTF": owner, "SIR": B}, phase="4", next_train="5", trains="3", players=4)
    return game.to("AR", "train").play("buy a 5-train from the bank")


def test_utf_pays_30_and_in_a_players_hands_outlasts_phase_5_to_pay_50():
    assert operating_round(Company("AR"), privates={"UTF": B}, players=4, phase="4").cash(B) == 530
    game = first_5(B)
    assert (game[B]["privates"], game.until("round 2.2").cash(B)) == (["UTF"], 550)
    assert game.scores()[B] == 550 + 150


def test_utf_closes_in_a_company():
    assert first_5("AR")["AR"]["privates"] == []


def test_utf_outlasts_the_later_phases_and_no_company_may_buy_it():
    game = turn({"UTF": A}, phase="5", next_train="6", cash=2000, trains="", players=4, at="train")
    assert not game.allows("buy UTF for ¥150")
    game.play("buy a 6-train from the bank", "buy a D-train from the bank")
    assert (game["phase"], game[A]["privates"]) == ("D", ["UTF"])


@pytest.mark.parametrize(("privates", "legal"), [({}, True), ({"UTF": A}, False)])
def test_utf_still_counts_as_a_certificate(privates, legal):
    game = stock_round(Company("AR"), Company("IR"), players=6, phase="5", privates=privates)
    assert game.allows("start KO at ¥65") == legal


# Records.


def actors(game, count):
    actions = game.to_record()["actions"][-count:]
    assert gym18xx.load_record(game.to_record()).snapshot() == game.snapshot()
    return [(action["type"], action["entity_type"], action["entity"]) for action in actions]


def test_in_a_record_mf_and_dr_are_the_actors_of_their_moves():
    game = new_game(2).play("buy TR", "buy MF", "buy ER", "buy SMR", "buy DR")
    game.play(PORT, EXCHANGE)
    assert actors(game, 2) == [("lay_tile", "company", "MF"), ("buy_shares", "company", "DR")]


def first_3():
    """B runs the company TR, which has just bought the first 3-train, and owns ER and TR."""
    game = new_game(3).play("pass", "buy TR", "buy MF", "pass", "buy ER", "buy SMR", "buy DR")
    game.play("pass", "buy SIR", "start AR at ¥65", "start TR at ¥65", "buy 10% of AR")
    game.play("buy 10% of AR", "buy 10% of TR", "buy 10% of TR", "buy 10% of AR", "buy 10% of TR")
    game.to("AR", "train").play(*["buy a 2-train from the bank"] * 4).to("TR", "train")
    return game.play(*["buy a 2-train from the bank"] * 2, "buy a 3-train from the bank")


@pytest.mark.parametrize(("answer", "kind"), [(OHZU, "lay_tile"), ("pass", "pass")])
def test_in_a_record_er_is_the_actor_of_its_tile_and_of_the_pass_that_declines_it(answer, kind):
    game = first_3().play("buy ER for ¥40", answer)
    assert actors(game, 2) == [("buy_company", "corporation", "TR"), (kind, "company", "ER")]


def test_in_a_record_the_company_tr_buys_the_private_tr():
    game = first_3().play("buy TR for ¥33")
    assert actors(game, 1) == [("buy_company", "corporation", "TR")]
    assert (game.to_record()["actions"][-1]["company"], game["TR"]["privates"]) == ("TR", ["TR"])
