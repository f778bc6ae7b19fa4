import pickle

import pytest

import gym18xx
from gym18xx.envs.catalog import TITLES


def moves_of(name, title="1830", variants=(), seed=1, moves=350):
    game, agent = gym18xx.Game(title, 3, variants, 0, moves), gym18xx.load_agent(name, seed)
    played = []
    while not game.finished:
        played.append(agent.choose(game))
        game.play(played[-1])
    return [str(move) for move in played]


@pytest.mark.parametrize(
    ("switch", "title", "variant", "words"),
    [
        ("bonds", "1830", "bonds", ("issue",)),
        ("minors", "1825", "wales", ("start Cam", "start TV")),
    ],
)
def test_a_switch_bans_its_moves_and_changes_nothing_before_the_first(
    switch, title, variant, words
):
    usual = moves_of(f"heuristic[{switch}=true]", title, [variant], moves=600)
    banned = moves_of(f"heuristic[{switch}=false]", title, [variant], moves=600)
    assert any(move.startswith(words) for move in usual)
    assert not any(move.startswith(words) for move in banned)
    assert usual[:20] == banned[:20]


@pytest.mark.parametrize("title", TITLES)
def test_a_variation_is_fixed_by_its_number_and_leaves_the_frozen_weights_alone(title):
    frozen = moves_of("heuristic-v1", title, moves=150)
    varied = moves_of("heuristic[vary=7]", title, moves=150)
    assert varied == moves_of("Heuristic[Vary=7]", title, moves=150) != frozen
    assert moves_of("heuristic[vary=false]", title, moves=150) == frozen


def test_a_weight_changes_play_and_survives_a_pickle():
    agent = pickle.loads(pickle.dumps(gym18xx.load_agent("heuristic[opening.worth.LD=900]")))
    game = gym18xx.Game("1835", 4, ["clemens"])
    assert str(agent.choose(game)).startswith("buy LD")
    assert not str(gym18xx.load_agent("heuristic").choose(game)).startswith("buy LD")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("random[vary=1]", "'random' has no settings"),
        ("heuristic[minors=false]", "of 1830 has no setting 'minors'"),
        ("heuristic[ruin=1]", "Did you mean 'forecast.ruin'"),
        ("heuristic[bonds=0]", "must be true or false"),
        ("heuristic[forecast.ruin=much]", "must be a number"),
        ("heuristic[forecast.ruin=1e9]", "must be a number"),
        ("heuristic[vary=-1]", "whole number"),
    ],
)
def test_bad_settings_are_refused(name, message):
    with pytest.raises(gym18xx.InputError, match=message):
        moves_of(name)
