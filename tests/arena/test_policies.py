"""A `PolicyAgent` goes wherever our networks do, and its calls are batched there."""

from pathlib import Path

import numpy as np
import pytest

import gym18xx
from gym18xx import InputError
from gym18xx.agents.search import MOST_UNLIKELY
from gym18xx.training.config import TrainingConfig
from gym18xx.training.evaluation.study.config import StudyConfig
from gym18xx.training.evaluation.study.running import run_study
from gym18xx.training.train import train
from gym18xx.training.vec_env import seat_vec_env


@pytest.fixture(autouse=True)
def _policies(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    monkeypatch.chdir(tmp_path)


def largest_batch():
    sizes = Path("batches.txt").read_text().split()
    Path("batches.txt").unlink()
    return max(map(int, sizes))


def arena(name, **options):
    result = gym18xx.run_arena([name, "random", "random"], "mergers", games=18, **options)
    return [row | {"name": ""} for row in result["agents"]]


def test_the_arena_batches_it_and_plays_the_same_games():
    alone = arena("policies:Unbatched")
    assert (largest_batch(), alone[0]["forfeits"]) == (1, {})
    for name in ("policies:Wavy", "policies:agent"):
        assert arena(name) == alone
        assert largest_batch() == 16


def test_a_fault_in_a_batch_forfeits_only_the_games_that_it_lies_in():
    forfeits = arena("policies:afraid", max_moves=3)[0]["forfeits"]
    assert forfeits.keys() == {"raised"}
    assert 0 < forfeits["raised"] < 16


def test_a_study_batches_it(tmp_path):
    values = {"title": "mergers", "players": [3], "games": 6, "max_moves": 20}
    run_study(StudyConfig.model_validate(values | {"agents": ["policies:agent"]}), tmp_path / "out")
    assert largest_batch() > 1


@pytest.mark.parametrize("workers", [1, 2])
def test_the_league_and_its_evaluation_batch_it(tmp_path, workers):
    opponents = {"opponents": ["policies:agent"]}
    league = {"steps": 64, "games": 8, "rollout": 32, "gate_games": 0, "curve_games": 0}
    values = {"title": "mergers", "max_moves": 30, "network": {"kind": "residual", "width": 4}}
    values |= {"league": league | opponents, "evaluation": {"games": 2} | opponents}
    train(TrainingConfig.model_validate(values), tmp_path / "run", workers)
    assert largest_batch() > 2


def test_a_vector_environment_batches_it():
    import policies

    for opponents in (policies.agent, "policies:Wavy"):
        env = seat_vec_env("mergers", 8, opponents=opponents, seed=0)
        env.reset()
        env.step(env.action_masks().argmax(1))
        assert largest_batch() > 1


def test_search_tries_its_moves_and_reweighs_them_by_the_values_of_trained():
    game = gym18xx.Game("1830", 4)
    plain = gym18xx.load_agent("policies:agent").alternatives(game, 6)
    searched = gym18xx.load_agent("search[network=policies:agent,simulations=18]").chances(game)
    assert largest_batch() > 6
    assert len(plain) <= len(searched) <= len(plain) + MOST_UNLIKELY
    priors, after = np.array([(chance, dict(searched)[move]) for move, chance in plain]).T
    assert not np.allclose(priors / priors.sum(), after / after.sum(), atol=0.01)


def test_what_cannot_take_it_says_so(tmp_path):
    import policies

    with pytest.raises(InputError, match="list of names"):
        gym18xx.run_arena([policies.agent, "random"])
    with pytest.raises(InputError, match=r"no choose\(\) of its own"):
        seat_vec_env("mergers", 2, opponents="policies:Unbatched")
    values = {"start": "policies:agent", "league": {"steps": 1}}
    with pytest.raises(InputError, match="not a network"):
        train(TrainingConfig.model_validate(values), tmp_path / "run")
