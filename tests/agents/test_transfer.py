import numpy as np
import pytest

import gym18xx
from gym18xx.agents.loading import load_policy
from gym18xx.agents.network.checkpoint import load_checkpoint
from gym18xx.agents.network.transfer import transferred
from gym18xx.envs.catalog import TITLES
from gym18xx.training.config import TrainingConfig
from gym18xx.training.train import train


@pytest.mark.parametrize("title", [title for title in TITLES if title != "1830"])
def test_every_title_gets_weights_of_its_own_shape(title):
    policy = transferred(load_policy("trained", "1830"), title)
    shapes = {name: initial.shape for name, initial in policy.network.initial.items()}
    assert policy.network.title == title
    assert {name: array.shape for name, array in policy.weights.items()} == shapes


def test_actions_pair_off_by_name_and_else_in_order():
    old = load_policy("trained", "1830")
    new = transferred(old, "1889")

    def row(policy, name):
        actions = policy.network.encoding.action_names
        plain = [actions[action] for action in policy.network.plain_actions]
        return policy.weights["game_policy.weight"][plain.index(name)]

    for ours, theirs in [
        ("dividend pay",) * 2,
        ("bid on TR", "bid on SV"),
        ("bid on UTF", "bid on BO"),
    ]:
        assert np.array_equal(row(new, ours), row(old, theirs))


def test_a_run_starts_from_the_network_of_another_title(tmp_path):
    values = {"title": "1889", "start": "trained", "start_title": 1830, "max_moves": 20}
    values |= {"imitation": {"steps": 0}, "evaluation": {"games": 1}}
    train(TrainingConfig.model_validate(values), tmp_path)
    policy, source = load_checkpoint(tmp_path), load_policy("trained", "1830")
    assert policy.network.title == "1889"
    assert policy.training["start"] == source.training
    assert np.array_equal(policy.weights["advice.weight"], source.weights["advice.weight"])


def test_only_an_entity_network_carries_over():
    with pytest.raises(gym18xx.InputError, match=r"Only an entity network.*'shared'"):
        transferred(load_policy("trained-v1", "1830"), "1889")


def test_start_title_needs_a_start():
    with pytest.raises(ValueError, match="start_title needs a start"):
        TrainingConfig.model_validate({"start_title": "1830", "imitation": {"steps": 1}})
