"""The other forms of the variants A, E and J, and what all forms have in common."""

import pickle
from itertools import product

import pytest

import gym18xx

OPENINGS = ["maslen_kitty", "maslen_thomas", "thompson_plain", "thompson_opening"]
OPENINGS += ["butcher_opening", "indianapolis_secret"]
FORMS = ["game_acht", *OPENINGS]
DEMAND = "have the kitty shared out"


def new_game(*variants, players=4):
    return gym18xx.Game("1835", players, variants, seed=0)


def words(game):
    return [str(move) for move in game.legal_moves()]


def move_for(game, item):
    name = f"minor {item}" if item.isdigit() else item
    found = [move for move in game.legal_moves() if f" {name} " in f"{move} "]
    return found[0] if found else None


def play(game, *moves):
    """Each is a move's words, an item, or an item and a bid for it."""
    for wanted in moves:
        if isinstance(wanted, tuple):
            game.play(move_for(game, wanted[0]).at(wanted[1]))
        elif wanted in words(game):
            game.play(game.legal_moves()[words(game).index(wanted)])
        else:
            game.play(move_for(game, wanted))
    return game


def passes_until(game, where):
    while where not in repr(game):
        play(game, "pass")
    return game


def sell(game, item, price):
    """The player on turn gets the item, unopposed."""
    play(game, (item, price))
    while "auction" in game.snapshot():
        play(game, "pass")
    return game


def cash(game):
    return [player["cash"] for player in game.snapshot()["players"]]


def bayern(game):
    entry = game.snapshot()["companies"]["BY"]
    return entry["floated"], entry["cash"], entry["president"]


def test_game_acht_has_the_capital_of_the_sources_example():
    game = play(new_game("game_acht"), "NF", "1", "LD", "2", "3", "4", "BY_D")
    assert bayern(game) == (True, 276, 2)


def test_in_game_acht_a_shareholder_runs_bayern_until_its_presidency_is_sold():
    game = passes_until(play(new_game("game_acht"), "pass", "NF"), "short operating round")
    assert bayern(game) == (True, 92, 1)
    assert "player_1 to act for BY" in str(game)
    passes_until(game, "train")
    assert words(game) == ["buy a 2-train from the bank for M80"]
    passes_until(play(game, *words(game)), "stock round 2")
    play(game, "1", "LD", "2", "3", "4", "pass", "pass", "pass", "BB", "pass", "BY_D")
    assert bayern(game) == (True, 92 - 80 + 184, 0)
    held = [player["certificates"].get("BY") for player in game.snapshot()["players"]]
    assert held == [[20], [10], None, None]


def test_in_game_acht_the_largest_holder_stands_in_and_takes_no_certificate_for_it():
    game = play(new_game("game_acht", "thompson_opening"), "NF", "OBB", "pass", "pass", "pass")
    assert bayern(game) == (True, 184, 0)
    assert bayern(play(game, "PB")) == (True, 276, 1)
    assert game.snapshot()["players"][1]["certificates"] == {"BY": [10, 10]}
    assert bayern(play(game, "BY_D")) == (True, 460, 2)


def test_in_game_acht_a_bayern_that_nobody_holds_does_not_operate():
    game = passes_until(play(new_game("game_acht"), "1"), "stock round 2")
    assert bayern(game) == (True, 0, -1)
    assert game.snapshot()["companies"]["BY"]["price"] == 92


def test_in_game_acht_an_unsold_munchen_bahn_outlasts_bayerns_first_train():
    game = play(new_game("game_acht", "equal_footing"), "KPR", "BY_10")
    passes_until(game, "train")
    passes_until(play(game, *words(game)), "stock round 2")
    env = gym18xx.env("1835", 4, game.variants)
    env.reset(options={"record": game.to_record()})
    block = env.observation_blocks["game"]
    shown = dict(zip(block.columns, env.state()[block.span], strict=True))
    assert (shown["closed NF"], shown["closed MB"]) == (1, 0)


def test_the_kitty_waits_for_a_demand_which_costs_no_turn():
    game = sell(new_game("maslen_kitty"), "2", 213)
    assert (cash(game), game.snapshot()["kitty"]) == ([262, 475, 475, 475], 43)
    demand = game.legal_moves()[-1]
    assert (demand.kind, demand.fields) == ("share_kitty", {})
    assert game.to_act == play(game, DEMAND).to_act == 1
    assert (cash(game), game.snapshot()["kitty"]) == ([272, 485, 485, 485], 3)
    assert DEMAND not in words(game)
    assert gym18xx.load_record(game.to_record()).snapshot() == game.snapshot()


@pytest.mark.parametrize(("bid", "is_asked"), [(149, True), (150, False)])
def test_a_bidder_is_asked_if_the_kitty_would_let_them_raise(bid, is_asked):
    game = play(sell(new_game("maslen_kitty"), "1", 406), ("3", bid), "pass", "pass")  # 69 + 81
    assert ("auction" in game.snapshot()) == is_asked
    if is_asked:
        assert words(game) == ["pass", DEMAND]
        assert move_for(play(game, DEMAND), "3").price_range == (150, 150)


def test_the_kitty_is_shared_unasked_when_the_sale_stops():
    game = passes_until(sell(new_game("maslen_kitty"), "2", 213), "short operating round")
    assert (cash(game), game.snapshot()["kitty"]) == ([272, 485, 485, 485], 3)


def test_thomass_example_and_its_odd_marks():
    game = sell(new_game("maslen_thomas"), "BY_D", 144)
    assert cash(game) == [475 - 154, 465, 465, 465]
    sell(game, "1", 75)
    assert (cash(game), game.snapshot()["kitty"]) == ([319, 388, 463, 463], 3)
    assert game.snapshot()["companies"]["1"]["cash"] == 80


def test_a_bid_below_the_price_leaves_every_player_able_to_pay_their_part():
    game = new_game("maslen_thomas")
    assert move_for(game, "LD").price_range == (1, 475)
    sell(sell(game, "2", 474), "BY_D", 184)
    play(game, "pass", "pass")
    assert (game.to_act, cash(game)) == (0, [77, 367, 551, 551])
    assert move_for(game, "LD").price_range == (1, 39)  # 39, and 38 of the 151 that it lacks
    sell(game, "LD", 39)
    assert (cash(game)[0], game.snapshot()["kitty"]) == (0, 1)
    assert move_for(game, "HB").price_range[0] == 159
    assert "M160 (from M159)" in str(game)


@pytest.mark.parametrize("variant", ["maslen_kitty", "maslen_thomas"])
@pytest.mark.parametrize(("players", "name"), [(3, "random"), (4, "heuristic-v1"), (7, "random")])
def test_the_bank_gets_the_printed_prices_and_nobody_owes_it(variant, players, name):
    prices = {"NF": 100, "1": 80, "LD": 190, "2": 170, "3": 80, "4": 160, "BY_D": 184}
    prices |= {"BB": 130, "HB": 160, "5": 80, "6": 80, "OBB": 120, "PB": 150}
    game, agent = new_game(variant, players=players), gym18xx.load_agent(name, 0)
    start = sum(cash(game))
    while "stock round 1, the start packet" in repr(game):
        now = game.snapshot()
        sold = sum(price for item, price in prices.items() if item not in now["packet"])
        assert sum(cash(game)) + now.get("kitty", 0) == start - sold
        assert min(cash(game)) >= 0
        game.play(agent.choose(game))
    assert sold > 1_000
    assert game.snapshot().get("kitty", 0) < (players if game.snapshot()["packet"] else 1)


@pytest.mark.parametrize(
    ("variant", "order"),
    [
        ("thompson_plain", "0123012301"),
        ("thompson_opening", "0123012301"),
        ("butcher_opening", "0123321001"),
    ],
)
def test_any_item_may_be_bought_in_each_order_of_thompsons_opening(variant, order):
    game, seats = new_game(variant), ""
    assert len(game.legal_moves()) == 1 + 13
    for item in ["PB", "6", "5", "3", "1", "NF", "OBB", "BB", "HB", "4"]:
        seats += str(game.to_act)
        play(game, item)
    assert seats == order


@pytest.mark.parametrize(
    ("variant", "majors"),
    [
        ("thompson_plain", {"BA", "WT", "HE", "MS", "OL"}),
        ("thompson_opening", {"BA"}),
        ("butcher_opening", {"BA"}),
    ],
)
def test_only_the_full_variant_releases_the_majors_in_groups(variant, majors):
    game, agent = new_game(variant), gym18xx.load_agent("heuristic-v1", 0)
    while any(
        game.snapshot()["companies"].get(name, {"unsold": 1})["unsold"] for name in ("BY", "SX")
    ):
        game.play(agent.choose(game))
    assert {line.split()[0] for line in str(game).splitlines() if "%, next" in line} == majors


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("early_bayern", "game_acht", "both decide when BY floats"),
        ("stroup", "game_acht", "both decide when BY floats"),
        ("maslen", "maslen_kitty", "each is an opening"),
        ("maslen_thomas", "indianapolis_secret", "each is an opening"),
        ("equal_footing", "butcher_opening", "equal_footing has its own start packet"),
    ],
)
def test_a_form_clashes_as_its_variant_does(one, other, reason):
    with pytest.raises(gym18xx.InputError, match=f"'{one}' and '{other}' clash: {reason}"):
        new_game(other, one)


def test_the_observation_tells_every_form_from_every_other_setting():
    openings = ["", "vander_pluym", "westerman", "maslen", "snake", "clemens", "thompson"]
    settings = list(
        product([*openings, "indianapolis", *OPENINGS], ["", "early_bayern", "stroup", "game_acht"])
    )
    seen = set()
    for variants in settings:
        env = gym18xx.env("1835", 4, [name for name in variants if name])
        env.reset(seed=0)
        seen.add(tuple(env.state()[env.observation_blocks["variants"].span]))
    assert len(seen) == len(settings)
    assert len(seen.pop()) == 15


@pytest.mark.parametrize("variant", FORMS)
def test_each_move_of_a_forms_opening_is_reached_by_actions_and_drawn(variant):
    env, agent = gym18xx.env("1835", 4, [variant]), gym18xx.load_agent("random", 1)
    env.reset(seed=1)
    for number in range(24):
        for move in env.game.legal_moves()[:16]:
            for price in set(move.price_range or []):
                assert env.actions_for(move.at(price))
        expected, move = env.game.clone(), agent.choose(env.game)
        expected.play(move)
        for action in env.actions_for(move):
            env.step(action)
        while expected.moves_played < env.game.moves_played:  # forced moves are played unasked
            expected.play(*expected.legal_moves())
        assert env.game.snapshot() == expected.snapshot()
        if number == 17:
            assert variant in str(env.game)
            assert env.game.to_svg().startswith("<svg")


@pytest.mark.parametrize(
    ("players", "variant"), list(zip([4, 3, 5, 6, 7, 4, 5], FORMS, strict=True))
)
def test_the_bots_play_a_form_to_its_end_and_the_game_is_kept_whole(players, variant):
    game = new_game(variant, players=players)
    names = ["heuristic-v1", "trained-v1", "random"] + ["heuristic-v1"] * 4
    agents = [gym18xx.load_agent(name, seat) for seat, name in enumerate(names[:players])]
    while not game.finished:
        game.play(agents[game.to_act].choose(game))
    assert game.end_reason == "bank"
    for twin in (gym18xx.load_record(game.to_record()), pickle.loads(pickle.dumps(game))):
        assert (twin.variants, twin.snapshot()) == ((variant,), game.snapshot())
