"""Sealed bids and future chance stay hidden from the seats that may not know them."""

import copy
import pickle
from collections import defaultdict

import gymnasium
import numpy as np
import pytest

import gym18xx
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.game import match_of
from gym18xx.training.evaluation.arena import Tournament
from one_game import play_game
from playing import position_of
from positions import A, B, C, D
from positions.t1835 import new_game
from t1835.games import play
from t1835.test_openings import sealed


def all_that_is_shown(game, seat):
    view = game.view(seat)
    match = match_of(view)
    advice = None if game.to_act != seat else gym18xx.load_agent("heuristic", 1).choose(game)
    hidden = list(match.state.sealed), match.seed, match.history.to_list()
    return game.snapshot(), str(game), view.to_record(), pickle.dumps(view), hidden, advice


def observed(game, seat):
    env = gym18xx.env("1835", game.players, game.variants)
    env.reset(options={"record": game.to_record()})
    return env.observe(f"player_{seat}")["observation"].tolist()


@pytest.mark.parametrize(
    ("one", "other", "blind"),
    [
        ([120, 0], [0, 60], [C, D]),
        ([90, 120, 0], [90, 0, 475], [A, D]),
        ([200, 150, 100, 0, 50], [200, 0, 100, 150, 41], [C]),
        ([200, 150, 100, 70], [200, 60, 150, 70], [A, D]),
        ([200, 0, 0, 200], [200, 200, 0, 0], [A, C]),
        ([80, 50, 0, 0], [80, 0, 0, 0], [A, C, D]),
    ],
)
def test_games_that_differ_only_in_secret_bids_look_alike(one, other, blind):
    games = [sealed(new_game(4, ["westerman"]), *bids) for bids in (one, other)]
    for seat in range(4):
        shown = [(all_that_is_shown(game, seat), observed(game, seat)) for game in games]
        assert (shown[0] == shown[1]) == (seat in blind)


def test_the_winner_the_winning_bid_and_the_price_are_public():
    game = sealed(new_game(4, ["westerman"]), 70, 200, 150, 0)
    assert "sold for M150 to player_1, who bid M200" in str(game.view(D))
    higher = sealed(new_game(4, ["westerman"]), 70, 201, 150, 0)
    assert observed(game, D) != observed(higher, D)


def test_a_view_of_a_loaded_game_forgets_the_records_bids():
    record = sealed(new_game(4, ["westerman"]), 333, 444).to_record()
    for game in (gym18xx.load_record(record), gym18xx.load_record(record, upto=1)):
        assert b"333" not in repr(game.view(C).to_record()).encode()
        assert not game.view(C)._origin.actions
    assert gym18xx.load_record(record).view(B).to_record()["actions"][1]["price"] == 444


def test_a_half_made_sealed_bid_shows_only_to_its_maker():
    env = gym18xx.env("1835", 4, ["westerman"])
    env.reset()
    before = [env.observe(agent)["observation"] for agent in env.agents]
    for name in ("item NF", "spell price", "digit 3"):
        env.step(env.action_names.index(name))
    after = [env.observe(agent)["observation"] for agent in env.agents]
    assert [np.array_equal(*pair) for pair in zip(before, after, strict=True)] == [0, 1, 1, 1]


def test_a_batch_leaves_nothing_of_a_bid_in_the_next_seats_observation():
    batch = gym18xx.BatchEnv("1835", 2, 4, ["westerman"])
    batch.reset()
    for names in (["item NF", "item NF"], ["price lowest", "price highest"]):
        step = batch.step([batch.action_names.index(name) for name in names])
    assert [match_of(batch.game(row)).state.sealed[A] for row in (0, 1)] == [50, 475]
    assert np.array_equal(*step.observation)
    assert np.array_equal(*step.action_mask)


class Spy:
    """It bids its seat's amount for NF, and notes which amounts it finds in the game it gets."""

    AMOUNTS = (211, 233, 255, 277)  # the last two become public, as the price and the winning bid
    found = defaultdict(set)  # noqa: RUF012

    def __init__(self, seed):
        self.player = gym18xx.load_agent("heuristic", seed)

    def choose(self, game):
        if game.moves_played < 8:
            prices = [action.get("price") for action in game.to_record()["actions"]]
            prices += list(match_of(game).state.sealed)
            self.found[game.to_act] |= set(prices) & set(self.AMOUNTS)
        if game.moves_played < 4:
            return game.legal_moves()[-1].at(self.AMOUNTS[game.to_act])
        return self.player.choose(game)


def test_the_arena_hands_each_agent_only_its_own_view():
    Spy.found.clear()
    play_game(Tournament(("spy",) * 4, "1835", ("westerman",), 0), [Spy] * 4, 0)
    assert Spy.found == {A: {211, 255, 277}, B: {233, 255, 277}, C: {255, 277}, D: {255, 277}}


def test_the_gymnasium_environment_hands_each_opponent_only_its_own_view():
    Spy.found.clear()
    env = gymnasium.make(
        "gym18xx/1835-v0", variants=["westerman"], opponents=f"{__name__}:Spy", seat=D
    )
    env.reset(seed=0)
    env.step(find_encoding("1835").action_names.index("pass"))
    assert Spy.found == {A: {211, 233, 255}, B: {233, 255}, C: {233, 255}}


@pytest.mark.parametrize("variant", ["westerman", "forced_pass", "indianapolis"])
@pytest.mark.parametrize("names", [["random"] * 3, ["heuristic"] * 7, ["heuristic", "random"] * 2])
def test_every_view_is_a_real_game_at_the_same_position(variant, names):
    for game, _ in play(names, [variant], seed=len(names)):
        if game.moves_played > 100:
            break
        if game.moves_played % 4 and game.moves_played > 12:
            continue
        view = game.view(game.moves_played // 4 % len(names))
        assert position_of(view) == position_of(game)
        loaded = gym18xx.load_record(view.to_record())
        assert position_of(loaded) == position_of(game)
        assert list(match_of(loaded).state.sealed) == list(match_of(view).state.sealed)


def to_the_shuffle(game):
    """Play on in a fixed way until the table is reseated, and return the order."""
    game = copy.deepcopy(game)
    while "forced_pass" in game.variants and game.snapshot()["packet"]:
        game.play(
            game.legal_moves()[-1] if not match_of(game).state.operating_round else first(game)
        )
    while "indianapolis" in game.variants and match_of(game).state.step.name == "place":
        game.play(first(game))
    return tuple(game.snapshot()["order"])


def first(game):
    return game.legal_moves()[0]


@pytest.mark.parametrize("variant", ["forced_pass", "indianapolis"])
def test_a_view_tells_nothing_of_the_seed_or_the_coming_shuffle(variant):
    games = [gym18xx.Game("1835", 4, [variant], seed) for seed in range(40)]
    alike = [game for game in games if game.to_act == games[0].to_act]
    assert len({to_the_shuffle(game) for game in alike}) > 3
    assert len({to_the_shuffle(game.view(B)) for game in alike}) == 1
    assert all(all_that_is_shown(game, B) == all_that_is_shown(alike[0], B) for game in alike)
    assert all(observed(game, B) == observed(alike[0], B) for game in alike)
