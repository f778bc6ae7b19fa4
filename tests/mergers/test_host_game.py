"""The rules of the host game."""

import json

import pytest

from gym18xx import Game, IllegalMoveError, InputError
from gym18xx.envs.engine.data.folder import read_data
from gym18xx.envs.titles.mergers.components import TITLE, Components
from gym18xx.envs.titles.mergers.schema import MergerData
from positions import A, B, C, Company, D
from positions.mergers import months, new_game, sell_to, turn
from shared_files import shared_files

LIVERPOOL = ["Liverpool-Manchester", "Preston-Liverpool", "Liverpool-Chester"]


def liverpool(treasury=10, paid=0, **setting):
    lmr = Company("LMR", {A: 1, B: 1}, treasury, links=LIVERPOOL)
    lsr = Company("LSR", cash=10, links=["Leeds-Sheffield", "Manchester-Sheffield"])
    return turn(lmr, lsr, paid=paid, **setting)


@pytest.mark.reference
@pytest.mark.parametrize("path", shared_files("facts/mergers.json"))
def test_the_components_match_the_facts(path):
    facts = json.loads(path.read_text())
    # Our one change, which docs/mergers.md explains.
    (ner,) = (entry for entry in facts["companies"] if entry["id"] == "NER")
    ner["home"] = "Newcastle"
    assert dict(zip(TITLE.town_names, TITLE.printed_value, strict=True)) == {
        town["name"]: town["value"] for town in facts["towns"]
    }
    assert sorted(TITLE.link_names) == sorted("-".join(link) for link in facts["links"])
    assert facts["companies"] == [
        {
            "id": name,
            "kind": "initial" if number < TITLE.initial_count else "secondary",
            "home": TITLE.town_names[TITLE.home[number]],
            "shares": TITLE.shares[number],
        }
        for number, name in enumerate(TITLE.company_names)
    ]
    assert TITLE.starting_cash == {int(n): v for n, v in facts["starting_cash"].items()}
    assert TITLE.round_months == {int(n): v for n, v in facts["months_per_round"].items()}


def test_no_free_link_can_touch_another_initial_home():
    homes = [TITLE.home_links[number] for number in range(TITLE.initial_count)]
    assert not any(one & other for i, one in enumerate(homes) for other in homes[:i])


def test_a_map_with_too_many_links_is_refused():
    data = read_data("gym18xx.envs.titles.mergers", "title.toml")
    data["towns"]["Exeter"]["links"] += ["Cardiff", "Dover"]
    with pytest.raises(ValueError, match="63 links"):
        Components(MergerData(**data))


@pytest.mark.parametrize("players", [2, 6])
def test_the_game_is_for_three_to_five(players):
    with pytest.raises(InputError, match="from 3 to 5"):
        Game("mergers", players)


@pytest.mark.parametrize(("players", "money"), [(3, 60), (4, 45), (5, 36)])
def test_set_up_auctions_start_with_each_seat_in_turn_and_unbid_shares_go_free(players, money):
    game = new_game(players)
    for number, name in enumerate(["LMR", "LSR", "BGR", "EUR", "LBSC"]):
        assert (game.to_act, game.snapshot()["auction"]["company"]) == (number % players, name)
        sell_to(game, None)
        assert game.holders(name) == {number % players: 1}
        game.play(game.legal_moves()[0])
    assert (game.cash(), months(game)) == ([money] * players, [0] * players)
    assert (game.snapshot()["step"], game.to_act) == ("turn", A)


def test_the_set_up_winner_builds_one_free_link_from_the_home():
    game = sell_to(new_game(4), C, 12)
    assert game.to_act == C
    assert set(game.moves()) == {
        f"expand LMR along {link}" for link in [*LIVERPOOL, "Liverpool-Crewe"]
    }
    with pytest.raises(IllegalMoveError, match="free link"):
        game.play("pass")
    game.play("expand LMR along Liverpool-Manchester")
    assert (game["LMR"]["cash"], game["LMR"]["income"]) == (12, 6)
    assert months(game) == [0, 0, 0, 0]


def test_bidding_goes_clockwise_from_the_starter_and_a_pass_is_final():
    game = liverpool(months=(1, 1, 0, 1)).play("capitalise LMR")
    speakers = []
    for word in ["bid £5", "pass", "bid £6", "bid £7", "bid £8", "pass", "bid £20", "pass"]:
        speakers.append(game.to_act)
        game.play(word)
    assert speakers == [C, D, A, B, C, A, B, C]
    assert (game.holders("LMR"), game.cash()) == ({A: 1, B: 2}, [50, 30, 50, 50])
    assert game["LMR"]["cash"] == 30


def test_a_bid_is_above_the_last_and_within_the_bidders_cash():
    game = liverpool(cash={A: 9, B: 20, C: 11}, months=(0, 1, 1, 1)).play(
        "capitalise LMR", "bid £9"
    )
    assert game.legal_moves()[1].price_range == (10, 20)
    for price, rule in [(9, "above the last: £10"), (21, "cash, £20")]:
        with pytest.raises(IllegalMoveError, match=rule):
            game.play(f"bid £{price}")
    assert set(game.play("bid £11").moves()) == {"pass"}


@pytest.mark.parametrize(("buyer", "spent"), [(C, [0, 0, 3, 0]), (None, [3, 0, 0, 0])])
def test_the_winner_spends_the_months_of_capitalising_or_else_the_starter(buyer, spent):
    game = sell_to(liverpool().play("capitalise LMR"), buyer)
    assert (months(game), game["LMR"]["pool"]) == (spent, 1 if buyer is None else 0)


@pytest.mark.parametrize(
    ("spent", "money", "first"),
    [
        ((2, 2, 1, 2), (0, 0, 90, 0), C),
        ((1, 1, 2, 1), (9, 9, 0, 8), D),
        ((2, 1, 1, 1), (0, 7, 7, 7), B),
    ],
)
def test_the_turn_goes_by_fewest_months_then_least_cash_then_lowest_seat(spent, money, first):
    assert turn(months=spent, cash=dict(enumerate(money))).to_act == first


def test_expanding_takes_a_month_and_10_from_the_treasury():
    game = liverpool().play("expand LMR along Chester-Crewe")
    assert (game["LMR"]["cash"], game["LMR"]["income"]) == (0, 14 + 2)
    assert (game.cash(), months(game)) == ([50] * 4, [1, 0, 0, 0])


def test_developing_takes_two_months_and_raises_every_link_at_the_town():
    game = liverpool().play("develop Manchester", "develop Liverpool")
    assert (game["LMR"]["income"], game["LSR"]["income"]) == (14 + 1 + 3, 9 + 1)
    assert months(game) == [2, 2, 0, 0]


@pytest.mark.parametrize(
    ("changes", "move", "rule"),
    [
        ({}, "expand LSR along York-Leeds", "only a shareholder"),
        ({"treasury": 9}, "expand LMR along Chester-Crewe", "costs £10"),
        ({}, "expand LMR along Manchester-Sheffield", "is taken"),
        ({}, "expand LMR along Sheffield-Derby", "must touch"),
        ({}, "expand LMR along Liverpool-Crewe", "has 3 links"),
        ({"paid": 2}, "expand LMR along Leeds-Manchester", "until 3 General Dividends"),
        ({}, "develop Birmingham", "town with track"),
        ({"developed": ["Chester"] * 2}, "develop Chester", "at most 2 above"),
        ({"paid": 2}, "capitalise GWR", "until 3 General Dividends"),
        ({"pool": {"LSR": 1}}, "capitalise LMR", "pool has no share"),
        ({}, "offer a share of LMR", "must do one of them"),
        ({}, "pass", "must do one of them"),
    ],
)
def test_a_refused_action_names_its_rule_and_changes_nothing(changes, move, rule):
    game = liverpool(**changes)
    before = game.snapshot()
    assert game.move(move) not in game.legal_moves()
    with pytest.raises(IllegalMoveError, match=rule):
        game.play(move)
    assert game.snapshot() == before


def test_homes_and_secondary_companies_open_with_the_third_dividend():
    assert {"expand LMR along Leeds-Manchester", "capitalise GWR"} <= set(liverpool(paid=3).moves())


def test_a_company_with_no_track_builds_from_its_home():
    game = turn(Company("MR", {A: 1}, 10))
    links = ["Sheffield-Derby", "Crewe-Derby", "Derby-Nottingham", "Derby-Birmingham"]
    assert set(game.moves("expand")) == {f"expand MR along {link}" for link in links}


def test_a_player_with_no_legal_action_spends_a_month():
    game = turn(paid=0, pool={})
    assert set(game.moves()) == {"pass"}
    assert months(game.play("pass")) == [1, 0, 0, 0]


def test_a_round_ends_with_a_general_dividend_that_rounds_down():
    game = liverpool(months=(4, 6, 5, 8)).play("develop Chester")
    assert (game.snapshot()["dividends_paid"], game.to_act) == (0, C)
    game.play("develop Sheffield")
    assert game.snapshot()["dividends_paid"] == 1
    assert (game.cash(), months(game)) == ([57, 57, 50, 61], [0, 0, 0, 0])


@pytest.mark.parametrize(("paid", "reason"), [(5, None), (6, "last_round")])
def test_the_game_ends_after_the_seventh_dividend_and_only_cash_counts(paid, reason):
    game = liverpool(paid=paid, months=(5, 6, 6, 6)).play("develop Chester")
    assert (game.end_reason, game.scores()) == (reason, [57, 57, 50, 59])


@pytest.mark.parametrize(("visitors", "reason"), [(3, None), (4, "few_companies")])
def test_the_game_ends_after_a_dividend_with_at_most_two_companies_operating(visitors, reason):
    links = ["Liverpool-Crewe", "Manchester-Crewe", "Crewe-Birmingham", "Crewe-Derby"][:visitors]
    owners = zip(["LMR", "LSR", "BGR", "EUR"], links, strict=False)
    companies = [Company(name, links=[link]) for name, link in owners]
    game = sell_to(turn(*companies, months=(5, 6, 6, 6)).play("capitalise LNWR"), B)
    sell_to(game.play("capitalise GWR"), None)
    assert not game.finished
    game.play("develop Crewe")
    assert (game.snapshot()["dividends_paid"], game.end_reason) == (4, reason)
