"""The variant `deals`: sales between sides that different players run."""

import pytest

from playing import site_state
from positions import POOL, A, B, C, Company
from positions.t1830 import SHORT_LINE, operating_round, stock_round

TRAIN, PRIVATE = "buy a 3-train from NYC for $50", "buy CA for $100"


def company_turn(variants=("deals",), **setting):
    return operating_round(
        Company("PRR", cash=200),
        Company("NYC", {B: 60}, trains="2 3"),
        phase="3",
        at="train",
        variants=variants,
        privates={"CA": C, "SV": C},
        **setting,
    )


def player_turn(variants=("deals",), **setting):
    return stock_round(
        Company("PRR"), variants=variants, privates={"CA": C, "BO": C, "SV": A}, **setting
    )


def test_without_the_variant_there_are_no_deals():
    assert "'deals'" in company_turn(()).refusal(TRAIN)
    assert "'deals'" in company_turn(()).refusal(PRIVATE)
    assert "'deals'" in player_turn(()).refusal(PRIVATE)


@pytest.mark.parametrize(("offer", "seller"), [(TRAIN, B), (PRIVATE, C)])
def test_nothing_changes_hands_until_the_seller_answers(offer, seller):
    game = company_turn()
    before = site_state(game)
    game.play(offer)
    assert (game.to_act, game.kinds()) == (seller, {"accept", "refuse"})
    assert (site_state(game), game.snapshot()["offer"]) == (before, offer)
    assert (site_state(game.play("refuse the offer")), game.to_act) == (before, A)


def test_consent_completes_the_sale_at_the_offered_price():
    game = company_turn().play(TRAIN, "accept the offer", PRIVATE, "accept the offer")
    assert game.cash("PRR", "NYC", B, C) == [50, 50, 500, 600]
    assert (game["PRR"]["trains"], game["PRR"]["privates"], game.to_act) == (["3"], ["CA"], A)


def test_a_refused_item_cannot_be_asked_for_again_in_that_turn_at_any_price():
    game = company_turn().play(TRAIN, "refuse the offer", PRIVATE, "refuse the offer")
    assert "refused" in game.refusal("buy a 3-train from NYC for $200")
    assert "refused" in game.refusal("buy CA for $200")
    assert game.allows("buy a 2-train from NYC for $1")
    assert game.allows("buy SV for $20")
    game.until("2.2, train")
    assert game.allows(TRAIN)
    assert game.allows(PRIVATE)


def test_a_player_needs_no_consent_from_themselves():
    game = operating_round(
        Company("PRR", cash=200),
        Company("NYC", trains="3"),
        phase="3",
        at="train",
        variants=["deals"],
    )
    assert game.play(TRAIN)["PRR"]["trains"] == ["3"]


def test_a_player_buys_anothers_private_from_turn_2_at_any_price_except_bo():
    assert "first stock round" in player_turn(turn=1).refusal(PRIVATE)
    game = player_turn()
    assert game.prices(PRIVATE) == (1, 500)
    assert not game.allows("buy BO for $220")
    assert not game.allows("buy SV for $20")


def test_ca_sold_between_players_brings_no_share_and_is_the_turns_purchase():
    game = player_turn().play(PRIVATE, "accept the offer")
    assert game[A] == {"cash": 400, "shares": {"PRR": 60}, "privates": ["CA", "SV"]}
    assert game.cash(C) == 600
    assert "one purchase" in game.refusal("start NYC at $67")


def test_buying_a_private_counts_as_acting_and_a_refused_offer_does_not():
    assert player_turn().play(PRIVATE, "accept the offer", "pass", "pass", "pass").operator is None
    refused = player_turn().play(PRIVATE, "refuse the offer")
    assert refused.allows("start NYC at $67")
    assert refused.play("pass", "pass", "pass").operator == "PRR"


def test_buying_a_private_is_not_checked_against_the_certificate_limit():
    game = stock_round(
        Company("PRR"), Company("NYC"), players=6, variants=["deals"], privates={"SV": A, "CA": C}
    )
    assert game.play(PRIVATE, "accept the offer").kinds() == {"sell_shares"}


def test_a_refusal_in_an_emergency_leaves_a_way_on():
    game = operating_round(
        Company("B&O", {A: 20, POOL: 40}, cash=50),
        Company("NYC", {B: 60}, trains="3"),
        phase="4",
        at="train",
        variants=["deals"],
        cash={A: 0},
        tiles=SHORT_LINE,
    )
    assert game.play(TRAIN, "refuse the offer").kinds() == {"bankrupt"}
