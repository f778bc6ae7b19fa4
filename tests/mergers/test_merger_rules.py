"""J C Lawrence's merger rules sentence by sentence, then our rulings and the worked examples."""

import pytest

from gym18xx import IllegalMoveError
from gym18xx.envs.engine.moves import PASS
from gym18xx.envs.titles.mergers.actions import CAPITALISE, MERGE, OFFER_SHARE
from mergers.tabletop import (
    ANN,
    BOB,
    CAT,
    DAN,
    any_move,
    cash,
    company,
    holders,
    months,
    options,
    play,
    position,
    sell_to,
)

LANCASHIRE = ["Liverpool-Manchester", "Preston-Liverpool", "Preston-Manchester", "Carlisle-Preston"]
YORKSHIRE = ["York-Leeds", "York-Hull", "Darlington-Leeds", "Hull-Lincoln"]
CONNECT = "expand LMR along Leeds-Manchester"


def neighbours(**changes):
    """LMR, with income 20, is one link worth 5 from the home of LSR, with income 14."""
    layout = {
        "shares": {"LMR": {ANN: 2, BOB: 1}, "LSR": {CAT: 1}},
        "track": {"LMR": [*LANCASHIRE, "Liverpool-Chester"], "LSR": YORKSHIRE},
        "treasury": {"LMR": 17, "LSR": 4},
    }
    return position(**layout | changes)


def connected(acquirer="LMR", **changes):
    acquired = "LSR" if acquirer == "LMR" else "LMR"
    return play(neighbours(**changes), CONNECT, f"have {acquirer} acquire {acquired}")


def at_crewe(**changes):
    """LMR, with income 20, and BGR, with income 13, both have a link at LNWR's home."""
    layout = {
        "shares": {"LMR": {ANN: 2}, "BGR": {BOB: 1}},
        "track": {
            "LMR": [*LANCASHIRE, "Liverpool-Crewe"],
            "BGR": ["Crewe-Birmingham", "Birmingham-Oxford", "Oxford-London"],
            "LSR": ["Darlington-Leeds", "Newcastle-Darlington"],
        },
        "treasury": {"LMR": 3, "BGR": 8},
    }
    return position(**layout | changes)


def floated(**changes):
    return sell_to(play(at_crewe(**changes), "capitalise LNWR"), CAT, 6)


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
    game = play(neighbours(), f"expand LMR along {link}")
    assert (game.snapshot()["mergers"], game.snapshot()["step"]) == ([], "turn")


def test_a_secondary_company_that_floats_with_track_at_its_home_causes_a_merger():
    assert [merger["kind"] for merger in floated().snapshot()["mergers"]] == ["flotation"]


def test_a_secondary_company_that_floats_with_no_track_at_its_home_causes_none():
    game = sell_to(play(at_crewe(), "capitalise GWR"), CAT)
    assert company(game, "GWR")["status"] == "operating"
    assert (game.snapshot()["mergers"], game.snapshot()["step"]) == ([], "turn")


def test_a_secondary_company_that_gets_no_bid_neither_floats_nor_merges():
    game = sell_to(play(at_crewe(), "capitalise LNWR"), None)
    assert (company(game, "LNWR")["status"], game.snapshot()["mergers"]) == ("unfloated", [])


# By connection.


def test_the_active_player_chooses_which_of_the_two_acquires():
    game = play(neighbours(months=(1, 0, 1, 1)), CONNECT)
    assert game.to_act == BOB  # he has the fewest shares of LMR, and none of LSR
    assert options(game) == {"have LMR acquire LSR", "have LSR acquire LMR"}
    for move in (any_move(PASS), any_move(MERGE, "LMR", "BGR"), any_move(MERGE, "LMR", "LMR")):
        with pytest.raises(IllegalMoveError, match="which of the two"):
            game.play(move)


def test_only_the_acquired_company_pays_a_special_dividend_and_it_pays_before_merging():
    game = connected()
    assert cash(game) == [50, 50, 64, 50]
    assert company(game, "LMR")["cash"] == 11  # the bank paid


def test_the_acquired_route_markers_are_replaced_by_the_acquirers():
    links = {*LANCASHIRE, "Liverpool-Chester", "Leeds-Manchester", *YORKSHIRE}
    assert set(company(connected("LSR"), "LSR")["links"]) == links


def test_acquired_shares_are_replaced_one_for_one():
    game = connected("LSR", shares={"LMR": {ANN: 2, BOB: 1}, "LSR": {ANN: 1, CAT: 1}})
    assert holders(game, "LSR") == {ANN: 3, BOB: 1, CAT: 1}


def test_the_acquired_companys_shares_and_markers_leave_the_game():
    assert company(neighbours(), "LSR")["pool"] == 2
    game = sell_to(play(connected(), "capitalise GWR"), None)
    gone = company(game, "LSR")
    assert (gone["status"], gone["pool"], gone["links"]) == ("acquired", 0, [])
    assert holders(game, "LSR") == {}
    with pytest.raises(IllegalMoveError, match="no share of that company"):
        game.play(any_move(CAPITALISE, "LSR"))


def test_the_acquired_income_is_added_and_leaves_the_income_track():
    game = connected()
    assert (company(game, "LMR")["income"], company(game, "LSR")["income"]) == (25 + 14, 0)


# By flotation.


def test_the_new_company_acquires_all_the_connected_companies_and_no_other():
    game = floated()
    assert game.snapshot()["mergers"][0]["acquired"] == ["LMR", "BGR"]
    assert company(game, "LSR")["status"] == "operating"


def test_flotation_replaces_the_route_markers():
    before = company(at_crewe(), "LMR")["links"] + company(at_crewe(), "BGR")["links"]
    assert sorted(company(floated(), "LNWR")["links"]) == sorted(before)


@pytest.mark.parametrize("name", ["LMR", "BGR"])
def test_flotation_discards_the_acquired_shares_and_markers(name):
    assert company(at_crewe(), name)["pool"] > 0
    game = floated()
    assert (company(game, name)["pool"], company(game, name)["links"]) == (0, [])
    assert holders(game, name) == {}


def test_flotation_replaces_shares_one_for_one():
    game = floated(shares={"LMR": {ANN: 2, CAT: 1}, "BGR": {ANN: 1, BOB: 1}})
    assert holders(game, "LNWR") == {ANN: 3, BOB: 1, CAT: 2}


def test_the_merged_company_pays_one_special_dividend_after_merging():
    # Paid beforehand by each company, Ann would get 20, Bob 13 and Cat nothing.
    assert cash(floated()) == [50 + 16, 50 + 8, 50 - 6 + 8, 50]


# The auction that follows.


@pytest.mark.parametrize("merged", [connected, floated])
def test_the_active_player_must_capitalise_a_non_operating_company(merged):
    game = merged(unfloated=("LNWR", "MR", "GER"))
    left = {"MR", "GER"} | ({"LNWR"} if merged is connected else set())
    assert game.to_act == ANN
    assert options(game) == {f"capitalise {name}" for name in left}
    for move in (any_move(PASS), any_move(CAPITALISE, "EUR"), any_move(OFFER_SHARE, "LMR")):
        with pytest.raises(IllegalMoveError, match="has not floated must be auctioned"):
            game.play(move)


def test_that_auction_runs_in_the_normal_manner_with_a_minimum_bid_of_5():
    game = play(connected(), "capitalise GWR")
    assert (game.to_act, game.legal_moves()[1].price_range) == (ANN, (5, 50))
    with pytest.raises(IllegalMoveError, match="at least £5"):
        play(game, 4)
    play(game, 5, 9, "pass", "pass", "pass")
    assert (holders(game, "GWR"), company(game, "GWR")["cash"]) == ({BOB: 1}, 9)


@pytest.mark.parametrize("buyer", [BOB, None])
def test_that_auction_costs_no_months_and_is_the_only_one(buyer):
    game = sell_to(play(connected(), "capitalise GWR"), buyer)
    assert (months(game), game.snapshot()["step"]) == ([1, 0, 0, 0], "turn")


def test_with_all_operating_the_player_may_auction_a_pool_share_or_their_own_or_none():
    game = connected(unfloated=(), pool={"EUR": 1, "MR": 2})
    assert options(game) == {"capitalise EUR", "capitalise MR", "offer a share of LMR", "pass"}
    with pytest.raises(IllegalMoveError, match="holds no such share"):
        game.play(any_move(OFFER_SHARE, "EUR"))
    play(game, "pass")
    assert (months(game), game.snapshot()["step"]) == ([1, 0, 0, 0], "turn")


def test_with_all_floated_and_the_pool_empty_the_player_must_auction_their_own_share():
    shares = {"LMR": {ANN: 2, BOB: 1}, "LSR": {CAT: 1}, "EUR": {ANN: 1}}
    # The last pool shares are LSR's, which leave the game in this very merger.
    game = connected(shares=shares, unfloated=(), pool={"LSR": 2})
    assert options(game) == {"offer a share of LMR", "offer a share of EUR"}
    with pytest.raises(IllegalMoveError, match="must auction one of their shares"):
        game.play(any_move(PASS))


def test_a_player_with_no_share_to_auction_is_let_off():
    shares = {"LMR": {CAT: 2}, "BGR": {BOB: 1}}
    game = play(at_crewe(shares=shares, unfloated=("LNWR",), pool={}), "capitalise LNWR")
    # A new company brings its unsold shares, so only a one-share company could leave no pool.
    game._match.state.rail.pool[list(game.snapshot()["companies"]).index("LNWR")] = 1
    sell_to(game, BOB)
    assert game.snapshot()["mergers"][0]["case"] == "must sell"
    assert game.snapshot()["step"] == "turn"


@pytest.mark.parametrize(
    ("buyer", "owners", "money"),
    [
        (DAN, {ANN: 1, BOB: 1, CAT: 1, DAN: 1}, [62, 50, 64, 38]),
        (None, {ANN: 2, BOB: 1, CAT: 1}, [50, 50, 64, 50]),
    ],
)
def test_only_the_others_bid_for_a_players_share_and_the_seller_is_paid(buyer, owners, money):
    game = play(connected(unfloated=(), pool={}), "offer a share of LMR")
    assert (game.to_act, game.snapshot()["auction"]["bidders"]) == (BOB, [BOB, CAT, DAN])
    sell_to(game, buyer, 12)
    assert (holders(game, "LMR"), cash(game), company(game, "LMR")["cash"]) == (owners, money, 11)


def test_an_auctioned_share_that_floats_a_company_brings_its_own_merger_and_auction():
    game = sell_to(play(floated(), "capitalise NER"), BOB)
    now = game.snapshot()
    assert [(m["acquirer"], m["acquired"]) for m in now["mergers"]] == [
        ("LNWR", ["LMR", "BGR"]),
        ("NER", ["LSR"]),
    ]
    assert cash(game) == [66, 58 - 5 + 3, 52, 50 + 3]
    assert game.to_act == ANN  # though Cat and Bob won the shares
    assert options(game) == {"capitalise GWR", "capitalise MR", "capitalise GER"}
    assert months(game) == [0, 0, 3, 0]


def test_the_round_waits_for_the_chain_to_end():
    game = connected(track={"LMR": [*LANCASHIRE, "Carlisle-Newcastle"]}, months=(5, 6, 6, 6))
    sell_to(play(game, "capitalise NER"), BOB)
    assert (len(game.snapshot()["mergers"]), game.snapshot()["dividends_paid"]) == (2, 3)
    sell_to(play(game, "capitalise GWR"), BOB)
    assert game.snapshot()["dividends_paid"] == 4


# Our rulings.


def test_the_acquired_treasury_and_homes_pass_to_the_acquirer():
    lsr, lnwr = company(connected("LSR"), "LSR"), company(floated(), "LNWR")
    assert (lsr["cash"], lsr["homes"]) == (17 - 10 + 4, ["Liverpool", "Leeds"])
    assert (lnwr["cash"], lnwr["homes"]) == (3 + 8 + 6, ["Liverpool", "Birmingham", "Crewe"])


def test_connecting_to_an_inherited_home_merges_with_its_heir():
    shares = {"LMR": {ANN: 2}, "BGR": {BOB: 1}, "LSR": {DAN: 1}}
    track = {"LMR": ["Liverpool-Crewe"], "LSR": ["Preston-Leeds"]}
    game = floated(shares=shares, track=track, treasury={"LSR": 10}, months=(2, 3, 3, 2))
    sell_to(play(game, "capitalise GWR"), None)
    play(game, "expand LSR along Preston-Liverpool")
    assert options(game) == {"have LSR acquire LNWR", "have LNWR acquire LSR"}


def test_the_connecting_link_counts_in_its_builders_income_before_the_special_dividend():
    assert connected("LSR").snapshot()["mergers"][0]["dividend"] == (20 + 5) // 3
    assert connected("LMR").snapshot()["mergers"][0]["dividend"] == 14


def test_incomes_are_added_together_in_a_flotation():
    assert company(floated(), "LNWR")["income"] == 20 + 13


def test_merger_shares_are_unlimited_equal_and_not_from_the_pool():
    game = connected("LSR", cash=(0, 0, 0, 0), months=(5, 6, 6, 6))
    assert (sum(holders(game, "LSR").values()), company(game, "LSR")["pool"]) == (4, 2)
    sell_to(play(game, "capitalise GWR"), None)
    assert cash(game) == [16 + 2 * 9, 8 + 9, 9, 0]


def test_a_merger_may_exceed_the_three_link_limit():
    track = {"LMR": LANCASHIRE, "LSR": [*YORKSHIRE, "Leeds-Sheffield"]}
    game = connected(track=track, treasury={"LMR": 20}, months=(0, 2, 2, 2))
    assert sum("Leeds" in link for link in company(game, "LMR")["links"]) == 4
    sell_to(play(game, "capitalise GWR"), None)
    assert "expand LMR along Sheffield-Derby" in options(game)
    assert "expand LMR along Preston-Leeds" not in options(game)


# The worked examples.


@pytest.mark.parametrize(("acquirer", "paid"), [("LSR", [16, 8, 0, 0]), ("LMR", [0, 0, 14, 0])])
def test_example_of_a_connection(acquirer, paid):
    before = neighbours()
    assert (company(before, "LMR")["income"], company(before, "LSR")["income"]) == (20, 14)
    game = connected(acquirer, cash=(0, 0, 0, 0))
    assert cash(game) == paid
    assert company(game, acquirer)["income"] == 39
    assert holders(game, acquirer) == {ANN: 2, BOB: 1, CAT: 1}


def test_example_of_a_flotation():
    before = at_crewe()
    assert (company(before, "LMR")["income"], company(before, "BGR")["income"]) == (20, 13)
    game = floated(cash=(0, 0, 6, 0))
    assert (company(game, "LNWR")["income"], company(game, "LNWR")["dividend"]) == (33, 8)
    assert holders(game, "LNWR") == {ANN: 2, BOB: 1, CAT: 1}
    assert cash(game) == [16, 8, 8, 0]
