"""J C Lawrence's merger rules sentence by sentence, then our rulings and the worked examples."""

import pytest

from gym18xx import IllegalMoveError
from positions import A, B, C, Company, D
from positions.mergers import months, sell_to, turn

LANCASHIRE = ["Liverpool-Manchester", "Preston-Liverpool", "Preston-Manchester", "Carlisle-Preston"]
YORKSHIRE = ["York-Leeds", "York-Hull", "Darlington-Leeds", "Hull-Lincoln"]
CONNECT = "expand LMR along Leeds-Manchester"
LMR = Company("LMR", {A: 2, B: 1}, 17, links=[*LANCASHIRE, "Liverpool-Chester"])
LSR = Company("LSR", {C: 1}, 4, links=YORKSHIRE)
LMR_AT_CREWE = Company("LMR", {A: 2}, 3, links=[*LANCASHIRE, "Liverpool-Crewe"])
BGR = Company("BGR", {B: 1}, 8, links=["Crewe-Birmingham", "Birmingham-Oxford", "Oxford-London"])
LSR_IN_THE_NORTH = Company("LSR", links=["Darlington-Leeds", "Newcastle-Darlington"])


def neighbours(lmr=LMR, lsr=LSR, others=(), **setting):
    """LMR, with income 20, is one link worth 5 from the home of LSR, with income 14."""
    return turn(lmr, lsr, *others, **setting)


def connected(acquirer="LMR", **changes):
    acquired = "LSR" if acquirer == "LMR" else "LMR"
    return neighbours(**changes).play(CONNECT, f"have {acquirer} acquire {acquired}")


def at_crewe(lmr=LMR_AT_CREWE, bgr=BGR, lsr=LSR_IN_THE_NORTH, **setting):
    """LMR, with income 20, and BGR, with income 13, both have a link at LNWR's home."""
    return turn(lmr, bgr, lsr, **setting)


def floated(**changes):
    return sell_to(at_crewe(**changes).play("capitalise LNWR"), C, 6)


# When mergers occur.


def test_connecting_to_another_active_companys_home_causes_a_merger():
    (merger,) = connected().snapshot()["mergers"]
    assert (merger["kind"], merger["acquirer"], merger["acquired"]) == (
        "connection",
        "LMR",
        ["LSR"],
    )


@pytest.mark.parametrize(
    "link",
    ["Manchester-Crewe", "Carlisle-Darlington"],
    ids=["the home of an unfloated company", "another company's track"],
)
def test_no_merger_comes_of_connecting_to(link):
    game = neighbours().play(f"expand LMR along {link}")
    assert (game.snapshot()["mergers"], game.snapshot()["step"]) == ([], "turn")


def test_a_secondary_company_that_floats_with_track_at_its_home_causes_a_merger():
    assert [merger["kind"] for merger in floated().snapshot()["mergers"]] == ["flotation"]


def test_a_secondary_company_that_floats_with_no_track_at_its_home_causes_none():
    game = sell_to(at_crewe().play("capitalise GWR"), C)
    assert game["GWR"]["status"] == "operating"
    assert (game.snapshot()["mergers"], game.snapshot()["step"]) == ([], "turn")


def test_a_secondary_company_that_gets_no_bid_neither_floats_nor_merges():
    game = sell_to(at_crewe().play("capitalise LNWR"), None)
    assert (game["LNWR"]["status"], game.snapshot()["mergers"]) == ("unfloated", [])


# By connection.


def test_the_active_player_chooses_which_of_the_two_acquires():
    game = neighbours(months=(1, 0, 1, 1)).play(CONNECT)
    assert game.to_act == B  # B has the fewest shares of LMR, and none of LSR
    assert set(game.moves()) == {"have LMR acquire LSR", "have LSR acquire LMR"}
    for move in ("pass", "have LMR acquire BGR", "have LMR acquire LMR"):
        with pytest.raises(IllegalMoveError, match="which of the two"):
            game.play(move)


def test_only_the_acquired_company_pays_a_special_dividend_and_it_pays_before_merging():
    game = connected()
    assert game.cash() == [50, 50, 64, 50]
    assert game["LMR"]["cash"] == 11  # the bank paid


def test_the_acquired_route_markers_are_replaced_by_the_acquirers():
    links = {*LANCASHIRE, "Liverpool-Chester", "Leeds-Manchester", *YORKSHIRE}
    assert set(connected("LSR")["LSR"]["links"]) == links


def test_acquired_shares_are_replaced_one_for_one():
    game = connected("LSR", lsr=LSR.but(shares={A: 1, C: 1}))
    assert game.holders("LSR") == {A: 3, B: 1, C: 1}


def test_the_acquired_companys_shares_and_markers_leave_the_game():
    assert neighbours()["LSR"]["pool"] == 2
    game = sell_to(connected().play("capitalise GWR"), None)
    gone = game["LSR"]
    assert (gone["status"], gone["pool"], gone["links"]) == ("acquired", 0, [])
    assert game.holders("LSR") == {}
    with pytest.raises(IllegalMoveError, match="no share of that company"):
        game.play("capitalise LSR")


def test_the_acquired_income_is_added_and_leaves_the_income_track():
    game = connected()
    assert (game["LMR"]["income"], game["LSR"]["income"]) == (25 + 14, 0)


# By flotation.


def test_the_new_company_acquires_all_the_connected_companies_and_no_other():
    game = floated()
    assert game.snapshot()["mergers"][0]["acquired"] == ["LMR", "BGR"]
    assert game["LSR"]["status"] == "operating"


def test_flotation_replaces_the_route_markers():
    before = at_crewe()["LMR"]["links"] + at_crewe()["BGR"]["links"]
    assert sorted(floated()["LNWR"]["links"]) == sorted(before)


@pytest.mark.parametrize("name", ["LMR", "BGR"])
def test_flotation_discards_the_acquired_shares_and_markers(name):
    assert at_crewe()[name]["pool"] > 0
    game = floated()
    assert (game[name]["pool"], game[name]["links"]) == (0, [])
    assert game.holders(name) == {}


def test_flotation_replaces_shares_one_for_one():
    game = floated(lmr=LMR_AT_CREWE.but(shares={A: 2, C: 1}), bgr=BGR.but(shares={A: 1, B: 1}))
    assert game.holders("LNWR") == {A: 3, B: 1, C: 2}


def test_the_merged_company_pays_one_special_dividend_after_merging():
    # Paid beforehand by each company, A would get 20, B 13 and C nothing.
    assert floated().cash() == [50 + 16, 50 + 8, 50 - 6 + 8, 50]


# The auction that follows.


@pytest.mark.parametrize("merged", [connected, floated])
def test_the_active_player_must_capitalise_a_non_operating_company(merged):
    game = merged(unfloated=("LNWR", "MR", "GER"))
    left = {"MR", "GER"} | ({"LNWR"} if merged is connected else set())
    assert game.to_act == A
    assert set(game.moves()) == {f"capitalise {name}" for name in left}
    for move in ("pass", "capitalise EUR", "offer a share of LMR"):
        with pytest.raises(IllegalMoveError, match="has not floated must be auctioned"):
            game.play(move)


def test_that_auction_runs_in_the_normal_manner_with_a_minimum_bid_of_5():
    game = connected().play("capitalise GWR")
    assert (game.to_act, game.legal_moves()[1].price_range) == (A, (5, 50))
    with pytest.raises(IllegalMoveError, match="at least £5"):
        game.play("bid £4")
    game.play("bid £5", "bid £9", "pass", "pass", "pass")
    assert (game.holders("GWR"), game["GWR"]["cash"]) == ({B: 1}, 9)


@pytest.mark.parametrize("buyer", [B, None])
def test_that_auction_costs_no_months_and_is_the_only_one(buyer):
    game = sell_to(connected().play("capitalise GWR"), buyer)
    assert (months(game), game.snapshot()["step"]) == ([1, 0, 0, 0], "turn")


def test_with_all_operating_the_player_may_auction_a_pool_share_or_their_own_or_none():
    game = connected(unfloated=(), pool={"EUR": 1, "MR": 2})
    assert set(game.moves()) == {"capitalise EUR", "capitalise MR", "offer a share of LMR", "pass"}
    with pytest.raises(IllegalMoveError, match="holds no such share"):
        game.play("offer a share of EUR")
    game.play("pass")
    assert (months(game), game.snapshot()["step"]) == ([1, 0, 0, 0], "turn")


def test_with_all_floated_and_the_pool_empty_the_player_must_auction_their_own_share():
    # The last pool shares are LSR's, which leave the game in this very merger.
    game = connected(others=[Company("EUR", {A: 1})], unfloated=(), pool={"LSR": 2})
    assert set(game.moves()) == {"offer a share of LMR", "offer a share of EUR"}
    with pytest.raises(IllegalMoveError, match="must auction one of their shares"):
        game.play("pass")


def test_a_player_with_no_share_to_auction_is_let_off():
    lmr = LMR_AT_CREWE.but(shares={C: 2})
    game = at_crewe(lmr, unfloated=("LNWR",), pool={}).play("capitalise LNWR")
    # A new company brings its unsold shares, so only a one-share company could leave no pool.
    game.pos.rail.pool[list(game.snapshot()["companies"]).index("LNWR")] = 1
    sell_to(game, B)
    assert game.snapshot()["mergers"][0]["case"] == "must sell"
    assert game.snapshot()["step"] == "turn"


@pytest.mark.parametrize(
    ("buyer", "owners", "money"),
    [(D, {A: 1, B: 1, C: 1, D: 1}, [62, 50, 64, 38]), (None, {A: 2, B: 1, C: 1}, [50, 50, 64, 50])],
)
def test_only_the_others_bid_for_a_players_share_and_the_seller_is_paid(buyer, owners, money):
    game = connected(unfloated=(), pool={}).play("offer a share of LMR")
    assert (game.to_act, game.snapshot()["auction"]["bidders"]) == (B, [B, C, D])
    sell_to(game, buyer, 12)
    assert (game.holders("LMR"), game.cash(), game["LMR"]["cash"]) == (owners, money, 11)


def test_an_auctioned_share_that_floats_a_company_brings_its_own_merger_and_auction():
    game = sell_to(floated().play("capitalise NER"), B)
    now = game.snapshot()
    assert [(m["acquirer"], m["acquired"]) for m in now["mergers"]] == [
        ("LNWR", ["LMR", "BGR"]),
        ("NER", ["LSR"]),
    ]
    assert game.cash() == [66, 58 - 5 + 3, 52, 50 + 3]
    assert game.to_act == A  # though C and B won the shares
    assert set(game.moves()) == {"capitalise GWR", "capitalise MR", "capitalise GER"}
    assert months(game) == [0, 0, 3, 0]


def test_the_round_waits_for_the_chain_to_end():
    lmr = LMR.but(links=[*LANCASHIRE, "Carlisle-Newcastle"])
    game = connected(lmr=lmr, lsr=LSR.but(links=[]), months=(5, 6, 6, 6))
    sell_to(game.play("capitalise NER"), B)
    assert (len(game.snapshot()["mergers"]), game.snapshot()["dividends_paid"]) == (2, 3)
    sell_to(game.play("capitalise GWR"), B)
    assert game.snapshot()["dividends_paid"] == 4


# Our rulings.


def test_the_acquired_treasury_and_homes_pass_to_the_acquirer():
    lsr, lnwr = connected("LSR")["LSR"], floated()["LNWR"]
    assert (lsr["cash"], lsr["homes"]) == (17 - 10 + 4, ["Liverpool", "Leeds"])
    assert (lnwr["cash"], lnwr["homes"]) == (3 + 8 + 6, ["Liverpool", "Birmingham", "Crewe"])


def test_connecting_to_an_inherited_home_merges_with_its_heir():
    lmr = Company("LMR", {A: 2}, links=["Liverpool-Crewe"])
    lsr = Company("LSR", {D: 1}, 10, links=["Preston-Leeds"])
    game = floated(lmr=lmr, bgr=Company("BGR", {B: 1}), lsr=lsr, months=(2, 3, 3, 2))
    sell_to(game.play("capitalise GWR"), None)
    game.play("expand LSR along Preston-Liverpool")
    assert set(game.moves()) == {"have LSR acquire LNWR", "have LNWR acquire LSR"}


def test_the_connecting_link_counts_in_its_builders_income_before_the_special_dividend():
    assert connected("LSR").snapshot()["mergers"][0]["dividend"] == (20 + 5) // 3
    assert connected("LMR").snapshot()["mergers"][0]["dividend"] == 14


def test_incomes_are_added_together_in_a_flotation():
    assert floated()["LNWR"]["income"] == 20 + 13


def test_merger_shares_are_unlimited_equal_and_not_from_the_pool():
    game = connected("LSR", cash=0, months=(5, 6, 6, 6))
    assert (sum(game.holders("LSR").values()), game["LSR"]["pool"]) == (4, 2)
    sell_to(game.play("capitalise GWR"), None)
    assert game.cash() == [16 + 2 * 9, 8 + 9, 9, 0]


def test_a_merger_may_exceed_the_three_link_limit():
    lsr = LSR.but(cash=0, links=[*YORKSHIRE, "Leeds-Sheffield"])
    game = connected(lmr=LMR.but(cash=20, links=LANCASHIRE), lsr=lsr, months=(0, 2, 2, 2))
    assert sum("Leeds" in link for link in game["LMR"]["links"]) == 4
    sell_to(game.play("capitalise GWR"), None)
    assert "expand LMR along Sheffield-Derby" in set(game.moves())
    assert "expand LMR along Preston-Leeds" not in set(game.moves())


# The worked examples.


@pytest.mark.parametrize(("acquirer", "paid"), [("LSR", [16, 8, 0, 0]), ("LMR", [0, 0, 14, 0])])
def test_example_of_a_connection(acquirer, paid):
    before = neighbours()
    assert (before["LMR"]["income"], before["LSR"]["income"]) == (20, 14)
    game = connected(acquirer, cash=0)
    assert game.cash() == paid
    assert game[acquirer]["income"] == 39
    assert game.holders(acquirer) == {A: 2, B: 1, C: 1}


def test_example_of_a_flotation():
    before = at_crewe()
    assert (before["LMR"]["income"], before["BGR"]["income"]) == (20, 13)
    game = floated(cash={A: 0, B: 0, C: 6, D: 0})
    assert (game["LNWR"]["income"], game["LNWR"]["dividend"]) == (33, 8)
    assert game.holders("LNWR") == {A: 2, B: 1, C: 1}
    assert game.cash() == [16, 8, 8, 0]
