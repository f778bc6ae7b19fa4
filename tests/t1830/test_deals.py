"""The variant `deals`: sales between sides that different players run."""

import pytest

from t1830.builder import SHORT_LINE, A, B, C, Company, operating_round, stock_round
from t1830.moves import ACCEPT, PASS, REFUSE, buy_private, buy_train, start

TRAIN, PRIVATE = buy_train("3", "NYC", 50), buy_private("CA", 100)


def company_turn(variants=("deals",), **setting):
    return operating_round(
        Company("PRR", cash=200),
        Company("NYC", {B: 60}, trains="23"),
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
    table = company_turn()
    before = table.game.snapshot()
    table.play(offer)
    assert (table.to_act, table.kinds()) == (seller, {"accept", "refuse"})
    assert table.game.snapshot() == before
    assert (table.play(REFUSE).game.snapshot(), table.to_act) == (before, A)


def test_consent_completes_the_sale_at_the_offered_price():
    table = company_turn().play(TRAIN, ACCEPT, PRIVATE, ACCEPT)
    assert table.cash("PRR", "NYC", B, C) == (50, 50, 500, 600)
    assert (table["PRR"]["trains"], table["PRR"]["privates"], table.to_act) == (["3"], ["CA"], A)


def test_a_refused_item_cannot_be_asked_for_again_in_that_turn_at_any_price():
    table = company_turn().play(TRAIN, REFUSE, PRIVATE, REFUSE)
    assert "refused" in table.refusal(buy_train("3", "NYC", 200))
    assert "refused" in table.refusal(buy_private("CA", 200))
    assert table.allows(buy_train("2", "NYC", 1))
    assert table.allows(buy_private("SV", 20))
    table.pass_until("2.2, train")
    assert table.allows(TRAIN)
    assert table.allows(PRIVATE)


def test_a_player_needs_no_consent_from_themselves():
    table = operating_round(
        Company("PRR", cash=200),
        Company("NYC", trains="3"),
        phase="3",
        at="train",
        variants=["deals"],
    )
    assert table.play(TRAIN)["PRR"]["trains"] == ["3"]


def test_a_player_buys_anothers_private_from_turn_2_at_any_price_except_bo():
    assert "first stock round" in player_turn(turn=1).refusal(PRIVATE)
    table = player_turn()
    assert table.prices(PRIVATE) == (1, 500)
    assert not table.allows(buy_private("BO", 220))
    assert not table.allows(buy_private("SV", 20))


def test_ca_sold_between_players_brings_no_share_and_is_the_turns_purchase():
    table = player_turn().play(PRIVATE, ACCEPT)
    assert table[A] == {"cash": 400, "shares": {"PRR": 60}, "privates": ["CA", "SV"]}
    assert table.cash(C) == 600
    assert "one purchase" in table.refusal(start("NYC", 67))


def test_buying_a_private_counts_as_acting_and_a_refused_offer_does_not():
    assert player_turn().play(PRIVATE, ACCEPT, PASS, PASS, PASS).operator is None
    refused = player_turn().play(PRIVATE, REFUSE)
    assert refused.allows(start("NYC", 67))
    assert refused.play(PASS, PASS, PASS).operator == "PRR"


def test_buying_a_private_is_not_checked_against_the_certificate_limit():
    table = stock_round(
        Company("PRR"), Company("NYC"), players=6, variants=["deals"], privates={"SV": A, "CA": C}
    )
    assert table.play(PRIVATE, ACCEPT).kinds() == {"sell_shares"}


def test_a_refusal_in_an_emergency_leaves_a_way_on():
    table = operating_round(
        Company("B&O", {A: 20, "pool": 40}, cash=50),
        Company("NYC", {B: 60}, trains="3"),
        phase="4",
        at="train",
        variants=["deals"],
        cash={A: 0},
        tiles=SHORT_LINE,
    )
    assert table.play(TRAIN, REFUSE).kinds() == {"bankrupt"}
