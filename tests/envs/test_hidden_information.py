"""What a seat sees does not depend on a rival's secret, however a game is shown.

Each test plays seeded twins: games that differ only in what that seat may not know.
"""

import copy
import json
import pickle
import random
import re
from itertools import islice

import gymnasium
import numpy as np
import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES, find_rules
from gym18xx.envs.game import match_of
from playing import go_together, position_of, random_moves, usual_players

ADVISERS = ["heuristic", "trained"]
SEALED = [(3, []), (4, ["stroup", "deals"]), (5, ["early_bayern", "dagger"]), (7, ["ld_pays_30"])]


def error_of(call, *arguments):
    with pytest.raises(gym18xx.InputError) as error:
        call(*arguments)
    return str(error.value)


def shown_to_all(env, pixels=False):
    game = env.game
    shown = {
        "text": str(game),
        "render": env.render(),
        "svg": game.to_svg(),
        "snapshot": game.snapshot(),
        "state": env.state().tobytes(),
        "repr": (repr(game), str(env)),
        "members": (position_of(game), game.best_routes()),
        "tables": (env.infos, env.rewards, env.terminations, env.agent_selection),
        "refusal": error_of(game.play, out_of_place()),
    }
    if pixels:
        painter = copy.deepcopy(env)
        painter.render_mode = "rgb_array"
        shown["pixels"] = painter.render().tobytes()
    return shown


def out_of_place():
    return gym18xx.Game("1835", 4, ["daybell"], seed=0).legal_moves()[0]


def shown_to(env, seat):
    view = env.game.view(seat)
    shown = {key: array.tobytes() for key, array in env.observe(f"player_{seat}").items()}
    shown |= {
        "view": (str(view), repr(view), view.snapshot(), view.key()),
        "view's record": view.to_record(),
        "view's pickle": pickle.dumps(view),
        "view's views": [view.view(other).to_record() for other in range(view.players)],
        "view's future": [str(move) for move in islice(random_moves(view, 0), 12)],
    }
    if env.game.to_act == seat and not env.game.finished:
        shown["illegal action"] = error_of(env.step, -1)
        decision, judge = env.game.decision(version=1), gym18xx.load_agent("trained")
        shown["decision"] = decision.observation.tobytes(), decision.action_mask.tobytes()
        shown["chances"] = judge.chances(env.game), judge.win_chances(env.game)
        shown["advice"] = [gym18xx.load_agent(name, 0).choose(env.game) for name in ADVISERS]
    return shown


def assert_alike(twins, seats, pixels=False):
    one, other = (shown_to_all(env, pixels) for env in twins)
    assert one == other
    for seat in seats:
        one, other = (shown_to(env, seat) for env in twins)
        assert one == other


def started(players, variants, seed=0, render_mode="ansi", shaping=0.0):
    """Version 1 shows all that version 0 does, and more."""
    env = gym18xx.env("1835", players, variants, render_mode, shaping=shaping, version=1)
    env.reset(seed=seed)
    return env


def bid_of(game, amount):
    no_bid, bid = game.legal_moves()
    return bid.at(amount) if amount else no_bid


def play(env, move):
    for action in env.actions_for(move):
        env.step(action)


def is_sealed(game):
    return not game.finished and match_of(game).state.step.name == "sealed bid"


def lot_of(game):
    return game.snapshot().get("auction")


def draw_bids(game, dice):
    """Return each bidder's amount for the lot, and the game after them. Ties are common."""
    after, bids = game.clone(), {}
    while is_sealed(after) and lot_of(after) == lot_of(game):
        lowest, highest = after.legal_moves()[1].price_range
        amount = min(lowest + dice.choice([0, 7, 7, 23, dice.randrange(60)]), highest)
        bids[after.to_act] = 0 if bids and dice.random() < 0.25 else amount
        after.play(bid_of(after, bids[after.to_act]))
    return bids, after


def other_bids(game, bids, sale, observer, dice):
    """Return bids with the same public outcome, in which the observer's losing rivals differ."""
    losers = [seat for seat in bids if seat not in (observer, sale["buyer"])]
    for _ in range(50):
        amounts = dice.sample([bids[seat] for seat in losers], len(losers))
        amounts = [dice.choice([amount, amount, 0, max(amount - 3, 0)]) for amount in amounts]
        others, after = bids | dict(zip(losers, amounts, strict=True)), game.clone()
        try:
            for amount in others.values():
                after.play(bid_of(after, amount))
        except gym18xx.IllegalMoveError:
            continue
        if others != bids and sale in after.snapshot().get("sealed_sales", []):
            return others
    return bids


def test_these_tests_cover_every_variant_with_secrets():
    secret = {
        (title, variant)
        for title, entry in TITLES.items()
        for variant in [None, *entry.variants]
        if go_together(title, usual_players(title), variants := [variant] if variant else [])
        and find_rules(title, usual_players(title), variants).has_secrets
    }
    names = ["westerman", "forced_pass", "indianapolis"]
    names += ["indianapolis_secret"]  # in tests/t1835/test_secret_places.py
    assert secret == {("1835", name) for name in names}


@pytest.mark.parametrize(("players", "variants"), SEALED)
def test_losing_bids_never_show(players, variants):
    dice, differed = random.Random(players), 0
    observer = dice.randrange(players)
    twins = [started(players, ["westerman", *variants], shaping=1.0) for _ in range(2)]
    while is_sealed(game := twins[0].game):
        bids, after = draw_bids(game, dice)
        others = other_bids(game, bids, after.snapshot()["sealed_sales"][-1], observer, dice)
        differed += others != bids
        for seat in bids:
            for env, amounts in zip(twins, (bids, others), strict=True):
                play(env, bid_of(env.game, amounts[seat]))
        assert_alike(twins, [observer])
    assert differed >= 2
    for _ in range(40):
        action = dice.choice(np.flatnonzero(twins[0].last()[0]["action_mask"]))
        for env in twins:
            env.step(action)
    assert_alike(twins, [observer], pixels=True)
    for env in twins:  # a loaded game also keeps its record's actions
        env.reset(options={"record": env.game.to_record()})
    assert_alike(twins, [observer])


@pytest.mark.parametrize(("players", "variants"), SEALED)
def test_a_bid_on_the_open_lot_never_shows_whether_whole_or_half_made(players, variants):
    dice, env = random.Random(players), started(players, ["westerman", *variants])
    for lot in range(2):
        for seat, amount in draw_bids(env.game, dice)[0].items():
            rivals = [dice.choice([other for other in range(players) if other != seat])]
            twin, abstainer = copy.deepcopy(env), copy.deepcopy(env)
            *actions, last = twin.actions_for(bid_of(twin.game, 137))
            for action in actions:
                twin.step(action)
                assert_alike([env, twin], rivals)
            twin.step(last)
            play(abstainer, bid_of(env.game, 0))
            if lot_of(twin.game) == lot_of(env.game):
                assert_alike([abstainer, twin], rivals, pixels=(lot, seat) == (1, 0))
            play(env, bid_of(env.game, amount))


def test_a_game_that_is_cut_short_keeps_its_open_bids_secret():
    twins = [gym18xx.env("1835", 4, ["westerman"], "ansi", max_moves=2) for _ in range(2)]
    for env, amounts in zip(twins, ([137, 0], [0, 99]), strict=True):
        env.reset(seed=0)
        for amount in amounts:
            play(env, bid_of(env.game, amount))
    assert_alike(twins, [2, 3])


@pytest.mark.parametrize("players", [3, 5, 7])
@pytest.mark.parametrize("variant", ["forced_pass", "indianapolis"])
def test_the_coming_draws_never_show(variant, players):
    dice, first = random.Random(players), started(players, [variant])
    others = (started(players, [variant], seed) for seed in range(1, 99))
    twins = [first, next(env for env in others if env.game.to_act == first.game.to_act)]
    chance, steps = match_of(first.game).state.chance, 0
    while match_of(first.game).state.chance is chance and not first.game.finished:
        if steps % 3 == 0:
            assert_alike(twins, [dice.randrange(players)], pixels=steps == 3)
        action = dice.choice(np.flatnonzero(first.last()[0]["action_mask"]))
        for env in twins:
            env.step(action)
        steps += 1
    assert steps > 3


def test_the_human_mode_prints_the_same_however_many_actions_a_bid_takes(capsys):
    printed = []
    for amount in (0, 50, 137):
        env = started(4, ["westerman"], render_mode="human")
        play(env, bid_of(env.game, amount))
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] == printed[2] != ""


def test_an_open_bid_still_shows_while_it_is_made():
    env = started(4, ["maslen"])
    before = env.state()
    env.step(env.action_names.index("item NF"))
    assert env.render().endswith("Move so far: item NF.")
    assert not np.array_equal(env.state(), before)


def test_state_leaves_the_bidders_own_observation_whole():
    env = started(4, ["westerman"])
    play(env, bid_of(env.game, 137))
    block = env.observation_blocks["opening"]
    place = block.span.start + block.columns.index("own bid")
    assert env.state()[place] == 0
    assert env.observe("player_0")["observation"][place] == pytest.approx(137 / 200)


class Bidder:
    def __init__(self, amount):
        self.amount = amount

    def choose(self, game):
        return bid_of(game, self.amount)


def test_the_gymnasium_environment_and_the_batch_show_no_rivals_bid():
    seen = []
    for amount in (0, 137):
        env = gymnasium.make(
            "gym18xx/1835-v0",
            variants=["westerman"],
            opponents=Bidder(amount),
            seat=2,
            render_mode="ansi",
        )
        batch = gym18xx.BatchEnv("1835", 1, 4, ["westerman"], seed=0)
        batch.reset()
        aec = started(4, ["westerman"])
        for action in aec.actions_for(bid_of(aec.game, amount)):
            step = batch.step([action])
        errors = error_of(batch.step, [-1])
        seen.append((env.reset(seed=0), env.render(), error_of(env.step, -1), tuple(step), errors))
    np.testing.assert_equal(*seen)


def test_the_snapshot_and_the_text_have_every_winning_bid_and_no_other():
    game = gym18xx.Game("1835", 4, ["westerman"], seed=0)
    for amount in (71, 203, 157, 61, 49):
        game.play(bid_of(game, amount))
    snapshot = game.snapshot()
    assert snapshot["sealed_sales"] == [{"item": "NF", "buyer": 1, "bid": 203, "price": 157}]
    assert not {"71", "61", "49"} & set(re.findall(r"\d+", json.dumps(snapshot)))
    while is_sealed(game):
        game.play(game.legal_moves()[1])
    *others, last = game.snapshot()["sealed_sales"]
    assert (len(others), last["item"]) == (12, "PB")
    assert f"PB was sold for M75 to player_{last['buyer']}, who bid M75." in str(game)
