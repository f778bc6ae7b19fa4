"""The variant with a third 6-train."""

import numpy as np
import pytest

import gym18xx
from positions import Company
from positions.t1830 import operating_round

VARIANT = ["optional_6_train"]


@pytest.mark.parametrize(("variants", "on_sale"), [([], False), (VARIANT, True)])
def test_the_bank_has_a_third_6_train(variants, on_sale):
    companies = Company("PRR", cash=700), Company("NYC", trains="6 6")
    game = operating_round(*companies, at="train", phase="6", variants=variants)
    assert game.allows("buy a 6-train from the bank for $630") == on_sale


def test_it_is_loaded_from_a_record_and_saved_to_it():
    record = gym18xx.Game("1830", players=3).to_record()
    game = gym18xx.load_record({**record, "settings": {"optional_rules": VARIANT}})
    assert game.variants == ("optional_6_train",)
    assert game.to_record()["settings"]["optional_rules"] == VARIANT


def test_the_observation_differs_only_in_the_6_trains_for_sale():
    plain, varied = (gym18xx.env("1830", variants=variants) for variants in ([], VARIANT))
    for env in (plain, varied):
        env.reset(seed=0)
    one, other = (env.last()[0]["observation"] for env in (plain, varied))
    column = plain.observation_blocks["game"].columns.index("for sale 6")
    assert np.flatnonzero(one != other).tolist() == [column]
    assert other[column] == pytest.approx(3 / 6)


@pytest.mark.parametrize("name", ["heuristic-v1", "trained"])
def test_an_agent_plays_it_to_the_end(name):
    game, agent = gym18xx.Game("1830", 4, VARIANT, seed=0), gym18xx.load_agent(name, seed=0)
    while not game.finished:
        game.play(agent.choose(game))
    assert game.end_reason in ("bank", "bankrupt")
    assert gym18xx.load_record(game.to_record()).scores() == game.scores()
