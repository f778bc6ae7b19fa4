"""Frozen players never make a move that a corrected ruling added, and old records lack none."""

from itertools import compress

import pytest

import gym18xx
from gym18xx.agents.network_agent import NetworkAgent
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.game import match_of
from gym18xx.envs.records.header import new_header
from gym18xx.envs.records.recorder import Recorder
from gym18xx.envs.records.standing import make_entry
from networks import new_policy
from positions import A, B, C, Company, t1835
from positions.t1830 import stock_round


def after_an_idle_round():
    return t1835.new_game().play(*["pass"] * 4)


def after_a_bond_sale():
    prr = Company("PRR", {A: 40, B: 20}, bonds="ACD", bondholders={C: "A"})
    game = stock_round(prr, variants=["bonds"], phase="5", priority=C, cash={C: 0})
    return game.play("sell a class A bond of PRR")


def with_only_other_classes_to_buy():
    prr = Company("PRR", {A: 60, B: 40}, bonds="ACD", bondholders={C: "A"})
    game = stock_round(prr, variants=["bonds"], phase="5", priority=C, cash={C: 0})
    return game.play("sell a class A bond of PRR")


OTHER_CLASSES = ["buy a class C bond of PRR", "buy a class D bond of PRR"]
POSITIONS = [
    (after_an_idle_round, ["pass"]),
    (after_a_bond_sale, OTHER_CLASSES),
    (with_only_other_classes_to_buy, OTHER_CLASSES),
]


def added_moves(game):
    state = match_of(game).state
    return [move for move in game.legal_moves() if state.added_by_correction(move._code)]


@pytest.mark.parametrize(("position", "added"), POSITIONS)
def test_a_chooser_can_leave_out_just_the_added_moves(position, added):
    game = position()
    assert list(map(str, added_moves(game))) == added
    match, encoding = match_of(game), find_encoding(game.title)
    for corrections in (True, False):
        chooser = Chooser(encoding, match, corrections=corrections)
        missing = [str(m) for m in game.legal_moves() if chooser.actions_for(m._code) is None]
        assert missing == ([] if corrections else added)


@pytest.mark.parametrize(("position", "added"), POSITIONS)
@pytest.mark.parametrize("name", ["random", "heuristic-v1", "trained-v1[temperature=100]"])
def test_a_frozen_bot_makes_none(position, added, name):
    game = position()
    chosen = {str(gym18xx.load_agent(name, seed).choose(game)) for seed in range(30)}
    assert chosen.isdisjoint(added)
    assert list(map(str, added_moves(game))) == added


@pytest.mark.parametrize(("position", "added"), POSITIONS)
def test_a_new_network_may_make_them(position, added):
    game = position()
    policy = new_policy(game.title, 100)
    assert {str(NetworkAgent(policy, seed).choose(game)) for seed in range(200)} >= set(added)


def test_the_1835_heuristic_buys_after_an_idle_round_even_what_it_dislikes():
    agent = gym18xx.load_agent("heuristic-v1[opening.bar=1000]")
    assert agent.choose(gym18xx.Game("1835")).kind == "pass"
    assert agent.choose(after_an_idle_round()).kind == "bid"


def test_a_turn_that_only_a_correction_opens_costs_the_random_bot_no_draw():
    bot = gym18xx.load_agent("random", 3).bot_for("1830")
    dice = bot.dice.state
    bot.decide(match_of(with_only_other_classes_to_buy()).state)
    assert bot.dice.state == dice


@pytest.mark.parametrize(("passer", "passes"), [(C, [C]), (A, [C, A])])
def test_a_record_may_leave_out_the_pass_of_such_a_turn(passer, passes):
    recorder = Recorder(new_header(3), match_of(with_only_other_classes_to_buy()))
    recorder.enter(make_entry({"type": "pass", "entity": passer + 1, "entity_type": "player"}, "1"))
    assert [action["entity"] - 1 for action in recorder.actions] == passes


def test_a_record_may_leave_out_no_other_pass():
    recorder = Recorder(new_header(3), match_of(after_a_bond_sale()))
    with pytest.raises(gym18xx.RecordError, match="is on turn"):
        recorder.enter(make_entry({"type": "pass", "entity": A + 1, "entity_type": "player"}, "1"))


@pytest.mark.parametrize(
    ("players", "seed", "actions", "scores"),
    [(3, 4, 1414, [150, 19, 37]), (5, 38, 1031, [228, 0, 166, 239, 227])],
)
def test_a_random_game_and_its_record_from_before_the_corrections(players, seed, actions, scores):
    game, kept = gym18xx.Game("1830", players, ["bonds"], seed), []
    agents = [gym18xx.load_agent("random", seed * 7 + seat) for seat in range(players)]
    while not game.finished:
        kept.append(not match_of(game).state.asks_by_correction())
        game.play(agents[game.to_act].choose(game))
    assert (sum(kept), game.scores()) == (actions, scores)
    record = game.to_record()
    older = record | {"actions": list(compress(record["actions"], kept))}
    assert gym18xx.load_record(older).to_record() == record
