"""A key joins the positions from which play goes on alike, and no others."""

import pickle
import random
from functools import cache
from itertools import islice, permutations

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.game import match_of
from playing import go_together, random_moves, usual_players

# The fields that a key leaves out. Any other must change it, in some position of some variant.
FIXED = "rules rulebook title board parts players site_rules round_months"
CACHES = "listed moves reach entries survey run_keys run_revenues map_version"
DERIVED = "phase supply arrivals bank shares_held built"
PAST = "last_revenue last_trader end_reason buyer paid winning_bid place_bid mergers"
SECRET = "chance"
LEFT_OUT = set(f"{FIXED} {CACHES} {DERIVED} {PAST} {SECRET}".split())
# These only order other things, or name an object. Tests of their own are below.
INDIRECT = {"arrival", "formation", "round", "step", "laid"}
# No rule of 1825 or 1835 reads these.
UNREAD = {"has_moved", "lay_declined", "tiled"}


def settings_of(title):
    players = usual_players(title)
    alone = [(name,) for name in TITLES[title].variants if go_together(title, players, (name,))]
    return [(title, players, variants) for variants in [(), *alone]]


@cache
def positions(title):
    """Return some games' positions, a list for each: the opening of every variant, and more."""
    games = []
    for number, setting in enumerate(settings_of(title)):
        game = gym18xx.Game(*setting, seed=number)
        is_long = number == 0 or {"bonds", "wales", "equal_footing"} & set(setting[2])
        moves = islice(random_moves(game, number), 900 if is_long else 40)
        games.append([game.clone() for _ in moves])
    return games


def fields(holder):
    """Yield each field of a state and of its parts, with the object that has it."""
    names = getattr(holder, "__mypyc_attrs__", None) or list(vars(holder))
    for name in names:
        if hasattr(getattr(holder, name, None), "write_key"):
            yield from fields(getattr(holder, name))
        elif not name.startswith("__") and not is_empty(getattr(holder, name)):
            yield holder, name


def is_empty(value):
    return value is None or (hasattr(value, "__len__") and len(value) == 0)


def disturb(holder, name):
    value = getattr(holder, name)
    if isinstance(value, bool):
        setattr(holder, name, not value)
    elif isinstance(value, int):
        setattr(holder, name, 0 if value else 1)
    else:
        for place in range(len(value)):
            value[place] = 0 if value[place] else 1


@cache
def field_changes_key():
    found = {}
    for title in TITLES:
        for game in (game for games in positions(title) for game in games[::7]):
            for number, (holder, name) in enumerate(fields(match_of(game).state)):
                if name in LEFT_OUT | INDIRECT or found.get((type(holder).__name__, name)):
                    continue
                twin = game.clone()
                try:
                    disturb(*list(fields(match_of(twin).state))[number])
                except AttributeError:  # compiled, and final: it is set once, as its holder is made
                    found[type(holder).__name__, name] = None
                else:
                    found[type(holder).__name__, name] = twin.key() != game.key()
    return found


def test_every_field_of_a_position_is_in_its_key_or_is_listed_here():
    forgotten = [
        (kind, name)
        for (kind, name), changes in field_changes_key().items()
        if changes is False and not (name in UNREAD and kind != "Position")
    ]
    assert len(field_changes_key()) > 150
    assert forgotten == [], "Add these to `write_key`, or to this file's lists with their reason."


def future(game, seed, moves):
    return [
        (game.to_act, [(str(m), m.price_range) for m in game.legal_moves()], game.scores())
        for _ in islice(random_moves(game, seed), moves)
    ]


@pytest.mark.parametrize("title", TITLES)
def test_a_field_that_leaves_the_key_alone_leaves_play_alone(title):
    """Take each field's value from another position of the game, wherever the key ignores that."""
    dice, tried = random.Random(0), 0
    untouched = set(f"{FIXED} {CACHES} {DERIVED} {SECRET} mergers round step laid".split())
    for games in positions(title):
        for game in dice.sample(games, len(games) // 20):
            twin, changed = game.clone(), []
            donor = {
                name: getattr(h, name) for h, name in fields(match_of(dice.choice(games)).state)
            }
            if donor.get("passes") == game.players:  # no player is asked after a lap of them
                del donor["passes"]
            for holder, name in fields(match_of(twin).state):
                if name in untouched or name not in donor:
                    continue
                value = getattr(holder, name)
                before = value if isinstance(value, int) else list(value)
                try:
                    assign(holder, name, donor[name])
                except AttributeError:
                    continue
                if twin.key() != game.key():
                    assign(holder, name, before)
                elif before != (donor[name] if isinstance(value, int) else list(donor[name])):
                    changed.append(name)
            if changed:
                tried += 1
                if "arrival" in changed:
                    match_of(twin).state.arrivals += 1_000
                assert future(twin, 1, 25) == future(game.clone(), 1, 25), (game, changed)
    assert tried or title == "mergers"


def assign(holder, name, value):
    if isinstance(value, int):
        setattr(holder, name, value)
    else:
        for place, number in enumerate(value):
            getattr(holder, name)[place] = number


@pytest.mark.parametrize("title", TITLES)
def test_each_move_changes_the_key_and_caches_do_not(title):
    games = positions(title)[0][:300]
    assert len({game.key() for game in games}) == len(games)
    for game in games[::30]:
        key = game.key()
        game.legal_moves(), game.best_routes(), game.decision(1).observation
        assert game.key() == game.clone().key() == pickle.loads(pickle.dumps(game)).key() == key
        assert gym18xx.load_record(game.to_record()).key() == key


def after(game, *texts):
    game = game.clone()
    for text in texts:
        game.play(next(move for move in game.legal_moves() if str(move) == text))
    return game


def test_the_rules_are_part_of_the_key():
    tables = [("1830", 4), ("1830", 4, ["deals"]), ("1830", 3), ("1889", 4)]
    assert len({gym18xx.Game(*table, seed=0).key() for table in tables}) == len(tables)
    assert gym18xx.Game(seed=1).key() == gym18xx.Game(seed=2).key()


def test_bids_in_either_order_give_one_key():
    game, passes = gym18xx.Game("1830", 2), "pass"
    one = after(game, "bid $165 on CA", passes, "bid $115 on MH", passes)
    other = after(game, "bid $115 on MH", passes, "bid $165 on CA", passes)
    assert one.key() == other.key() != after(game, "bid $165 on CA", passes).key()


@pytest.mark.parametrize("variant", ["westerman", "indianapolis_secret"])
def test_a_search_can_tell_its_own_sealed_bids_apart(variant):
    game = gym18xx.Game("1835", 4, [variant], seed=0)
    game.play(game.legal_moves()[1])
    view = game.view(game.to_act)
    no_bid, bid = view.legal_moves()
    children = [view.clone() for _ in range(3)]
    for child, move in zip(children, (no_bid, bid, bid.at(bid.price + 5)), strict=True):
        child.play(move)
        assert pickle.loads(pickle.dumps(child)).key() == child.key()
    assert len({child.key() for child in children}) == 3


def orders_of_two(game, kind):
    """Yield the games after two moves of a kind, made in either order."""
    for one, other in permutations([m for m in game.legal_moves() if m.kind == kind][:8], 2):
        ends = []
        for first, second in ((one, other), (other, one)):
            ends.append(end := game.clone())
            end.play(first)
            if end.to_act != game.to_act or second not in end.legal_moves():
                break
            end.play(second)
        else:
            yield one, other, *ends


@pytest.mark.parametrize("title", ["1830", "1835", "1825", "1889"])
def test_sales_in_either_order_give_one_key_unless_they_stack_the_markers_differently(title):
    joined = 0
    for game in positions(title)[0][::3]:
        for first, second, one, other in orders_of_two(game, "sell_shares"):
            if first.fields["corporation"] == second.fields["corporation"]:
                continue
            if game.snapshot()["round_kind"] == "stock":
                shown = one.snapshot(), other.snapshot()
                for charter in (c for own in shown for c in own["charters"].values()):
                    charter["market_rank"] = title != "1825" and charter["market_rank"]
                assert (one.key() == other.key()) == (shown[0] == shown[1])
                joined += one.key() == other.key()
    assert joined


def test_rotations_that_look_alike_give_one_key():
    game = next(
        game
        for game in positions("1830")[0]
        if any(move.fields.get("tile") == "9" for move in game.legal_moves())
    )
    lays = [move for move in game.legal_moves() if move.fields.get("tile") == "9"]
    keys = {(m.fields["hex"], m.fields["rotation"] % 3, after(game, str(m)).key()) for m in lays}
    assert len({key for *_, key in keys}) == len(keys) == len(lays) // 2
