"""1835 as 18xx.games spells it."""

from functools import cache
from itertools import groupby, islice

import pytest

import gym18xx
from gym18xx.envs.game import match_of
from gym18xx.envs.titles.t1835.parts import ITEM_NAMES, PR
from gym18xx.envs.titles.t1835.prussia import exchanger_of
from playing import position_of, random_moves

PLAYERS = [{"id": number, "name": f"P{number}"} for number in (1, 2, 3)]
PRICES = {"NF": 100, "1": 80, "LD": 190, "3": 80, "2": 170, "4": 160, "BY_D": 184, "BB": 130}
PRICES |= {"6": 80, "5": 80, "HB": 160, "OBB": 120, "PB": 150}
SEEDS = (0, 1, 2, 16, 23)
SITE_CITIES = {"C11-0-1": "C11-0-2", "C11-0-2": "C11-0-4", "L14-0-1": "L14-0-3"}


def act(type_, entity, **arguments):
    kinds = {"BY": "corporation", "NF": "company", "OBB": "company"}
    kind = "player" if isinstance(entity, int) else kinds.get(entity, "minor")
    return {"type": type_, "entity": entity, "entity_type": kind, **arguments}


def load(*actions):
    game = gym18xx.load_record({"title": "1835", "players": PLAYERS, "actions": list(actions)})
    assert position_of(gym18xx.load_record(game.to_record())) == position_of(game)
    return game


# Player 1 gets NF, BY_D and PB, and player 3 OBB. The minors do nothing.
PACKET = [act("bid", n % 3 + 1, company=item, price=PRICES[item]) for n, item in enumerate(PRICES)]
MINORS = [act("pass", minor) for minor in "112233445566"]
OPENING = [*PACKET, *MINORS]
LAYS = [
    act("lay_tile", "BY", hex="O15", tile="202-0", rotation=1),
    act("lay_tile", "BY", hex="O13", tile="8-0", rotation=2),
]
TRAIN = act("buy_train", "BY", train="2-0", price=80)
TOKEN = act("place_token", "NF", city="L14-0-3", slot=0, tokener="BY")
PASS = act("pass", "BY")
FIRST_ROUND = [*OPENING, *LAYS, PASS, TRAIN, PASS]


def sale(player, *shares):
    return act("sell_shares", player, shares=list(shares), percent=10 * len(shares))


@pytest.mark.parametrize("passes", [0, 1])
def test_a_private_places_its_token_on_the_sites_city_after_any_pass(passes):
    game = load(*OPENING, *LAYS, *[PASS] * passes, TOKEN, PASS, TRAIN)
    placed = next(a for a in game.to_record()["actions"] if a["type"] == "place_token")
    assert placed["city"] == "L14-0-1"
    assert game.snapshot()["companies"]["BY"]["trains"] == ["2"]


@pytest.mark.parametrize(("player", "share"), [(3, "BY_1"), (1, "BY_2"), (1, "BY_3")])
def test_a_free_share_has_the_number_of_its_private(player, share):
    before, after = load(*FIRST_ROUND), load(*FIRST_ROUND, sale(player, share))
    cash = [game.snapshot()["players"][player - 1]["cash"] for game in (before, after)]
    assert cash[1] - cash[0] == 86


def test_one_sale_may_name_several_certificates():
    together = load(*FIRST_ROUND, sale(1, "BY_3", "BY_2"))
    apart = load(*FIRST_ROUND, sale(1, "BY_3"), sale(1, "BY_2"))
    assert together.to_record() == apart.to_record()


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        ([sale(1, "BY_4")], "does not hold"),
        ([sale(1, "BY_2") | {"percent": 20}], "'percent' is 20"),
        ([sale(1, "BY_2"), sale(3, "BY_1")], "the player on turn does not hold"),
        ([act("choose", "2", choice="form")], "no move of the"),
        ([act("choose", "2", choice="maybe")], "unknown choice 'maybe'"),
    ],
)
def test_our_rules_still_judge_it(actions, reason):
    with pytest.raises(gym18xx.RecordError, match=reason):
        load(*FIRST_ROUND, *actions)


def choices(pos, exchanges):
    """Answer for each minor and private of the player on turn."""
    items = [name for n, name in enumerate(ITEM_NAMES) if exchanger_of(pos, n) == pos.to_act]
    for item in items if pos.has_floated(PR) else ["2"]:
        choice = "decline" if item not in exchanges else "form" if item == "2" else "fold_in"
        kind = "minor" if item.isdigit() else "company"
        yield {"type": "choose", "entity": item, "entity_type": kind, "choice": choice}


@cache
def game_and_export(seed):
    """Play at random, and spell the game with `choose` and without our own types of action."""
    game = gym18xx.Game("1835", 4, ["deals"], seed=seed)
    for _ in islice(random_moves(game, seed), 900):  # an export has no place for `max_moves`
        pass
    written, actions = game.to_record(), []
    befores = [gym18xx.load_record(written, 0), *gym18xx.replay(written)]
    steps = [(match_of(g).state, a) for g, a in zip(befores, written["actions"], strict=False)]

    def turn(step):
        pos, action = step
        if pos.step.name == "exchange":
            return pos.turn, pos.operating_round, pos.to_act, pos.has_floated(PR), pos.phase_number
        return action["id"]

    for _, group in groupby(steps, turn):
        (pos, first), *rest = group
        run = [first, *(action for _, action in rest)]
        if pos.step.name == "exchange":
            actions += choices(pos, [action.get("company") for action in run])
        elif first["type"] == "swap_certificates":
            one = (first["corporation"] == "PR") == (first["percent"] == 10)
            actions.append(
                first | {"type": "choose", "choice": "keep_one" if one else "swap_for_two"}
            )
        elif first.get("city") in SITE_CITIES:
            actions.append(first | {"city": SITE_CITIES[first["city"]]})
        elif first["type"] != "choose_train":
            actions += run
    return befores[-1], {"title": "1835", "players": written["players"], "actions": actions}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_whole_game_reaches_the_same_position(seed):
    game, export = game_and_export(seed)
    assert gym18xx.load_record(export).snapshot() == game.snapshot()


def test_those_games_have_each_choice_and_an_emergency_sale():
    games = [game_and_export(seed) for seed in SEEDS]
    made = {action.get("choice") for _, export in games for action in export["actions"]}
    assert made >= {"form", "fold_in", "decline", "keep_one", "swap_for_two"}
    ours = [action for game, _ in games for action in game.to_record()["actions"]]
    assert any(action["type"] == "choose_train" for action in ours)


def rival_holding(percent):
    """Let player 3 save for some rounds, and then buy BY up to that much."""
    actions = [*FIRST_ROUND, *[*MINORS, PASS, PASS] * 4]
    for number in range(4, 3 + percent // 10):
        actions += [act("buy_shares", 3, shares=[f"BY_{number}"]), act("pass", 3)]
        actions += [act("pass", 1), act("pass", 2)] * (number < 2 + percent // 10)
    return actions


@pytest.mark.parametrize(("rival", "sold"), [(20, 40), (30, 40), (30, 30)])
def test_one_sale_may_take_in_all_or_half_of_the_presidents_certificate(rival, sold):
    dump = sale(1, "BY_2", "BY_3", "BY_0") | {"percent": sold}
    before, after = (load(*rival_holding(rival), *more).snapshot() for more in ([], [dump]))
    gain = after["players"][0]["cash"] - before["players"][0]["cash"]
    assert gain == before["companies"]["BY"]["price"] * sold // 10
    assert after["players"][0]["shares"].get("BY", 0) == 40 - sold
    assert after["companies"]["BY"]["president"] == 2


def test_a_president_who_is_not_overtaken_cannot_sell_half_of_it():
    with pytest.raises(gym18xx.RecordError, match="sold whole"):
        load(*rival_holding(20), sale(1, "BY_2", "BY_3", "BY_0") | {"percent": 30})
