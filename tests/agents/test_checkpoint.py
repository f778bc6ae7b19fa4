import hashlib
import json
import pickle

import numpy as np
import pytest
import safetensors.numpy
import torch

import gym18xx
from gym18xx.agents.loading import load_policy, weights_stamp
from gym18xx.agents.network.checkpoint import load_checkpoint, save_checkpoint
from gym18xx.agents.network.module import Network
from gym18xx.agents.weights import CARD, WEIGHTS
from gym18xx.envs.game import checked_code, match_of
from networks import new_policy


@pytest.fixture
def policy():
    return new_policy("1830", version=1, depth=1)


@pytest.fixture
def folder(tmp_path, policy):
    save_checkpoint(tmp_path / "agent", policy)
    return tmp_path / "agent"


def edit_card(folder, **values):
    card = json.loads((folder / CARD).read_text())
    (folder / CARD).write_text(json.dumps(card | values))


def replace_weights(folder, data):
    (folder / WEIGHTS).write_bytes(data)
    edit_card(folder, sha256=hashlib.sha256(data).hexdigest())


@pytest.mark.parametrize("part", [".", "..", CARD, WEIGHTS])
def test_a_checkpoint_loads_from_its_folder_its_run_or_either_file(folder, policy, part):
    np.testing.assert_equal(load_checkpoint(folder / part).weights, policy.weights)


def test_the_card_is_stamped(folder):
    card = json.loads((folder / CARD).read_text())
    assert (card["format"], card["title"], card["encoding_version"]) == (2, "1830", 1)


@pytest.mark.parametrize("players", [2, 6])
def test_a_trained_agent_plays_any_player_count_and_proposes_no_deal(folder, players):
    game, agent = (
        gym18xx.Game("1830", players, ["deals"], max_moves=400),
        gym18xx.load_agent(folder),
    )
    chances = 0
    while not game.finished:
        state, move = match_of(game).state, agent.choose(game)
        chances += any(state.needs_consent(code) for code in state.legal().to_list())
        assert not state.needs_consent(checked_code(game, move))
        game.play(move)
    assert chances > 0


def test_a_trained_agent_sees_what_the_environment_shows(folder):
    edit_card(folder, temperature=0)
    agent, env = gym18xx.load_agent(folder), gym18xx.env("1830", 4, ["bonds"], version=1)
    network = Network(agent.policy.network, agent.policy.weights)
    teacher = gym18xx.load_agent("heuristic")
    env.reset()
    for _ in range(150):
        seen = env.last()[0]
        mask = torch.from_numpy(seen["action_mask"] != 0)[None]
        logits, _ = network(torch.tensor(seen["observation"])[None], mask)
        assert env.actions_for(agent.choose(env.game))[0] == logits.argmax()
        for action in env.actions_for(teacher.choose(env.game)):
            env.step(action)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"format": 3}, "format 3, newer than 2"),
        ({"title": "1829"}, "Unknown title '1829'"),
        ({"encoding_version": 9}, "Unknown version 9"),
        ({"width": 9}, "weights do not fit"),
        ({"width": 10**9}, r"damaged \(width"),
        ({"sha256": "0"}, "weights.safetensors is damaged"),
    ],
)
def test_a_wrong_card_is_refused_with_the_reason(folder, values, message):
    edit_card(folder, **values)
    with pytest.raises(gym18xx.InputError, match=message):
        gym18xx.load_agent(folder)


def test_weights_that_are_not_finite_are_refused(folder, policy):
    policy.weights["policy.bias"][3] = float("nan")
    replace_weights(folder, safetensors.numpy.save(policy.weights))
    with pytest.raises(gym18xx.InputError, match="not finite"):
        gym18xx.load_agent(folder)


def test_a_pickle_is_never_run(folder, tmp_path):
    marker = tmp_path / "ran"

    class Touch:
        def __reduce__(self):
            return marker.touch, ()

    (tmp_path / "model.pkl").write_bytes(pickle.dumps(Touch()))
    replace_weights(folder, pickle.dumps(Touch()))
    with pytest.raises(gym18xx.InputError, match=r"Pickles .* are never opened"):
        gym18xx.load_agent(tmp_path / "model.pkl")
    with pytest.raises(gym18xx.InputError, match=r"not a safetensors file\. Pickles"):
        gym18xx.load_agent(folder)
    assert not marker.exists()


def test_a_cut_off_file_is_refused(folder):
    replace_weights(folder, (folder / WEIGHTS).read_bytes()[:-9])
    with pytest.raises(gym18xx.InputError, match="weights do not fit"):
        gym18xx.load_agent(folder)


def test_an_agent_refuses_another_title(folder):
    for ask in (
        lambda: gym18xx.load_agent(folder).choose(gym18xx.Game("1835")),
        lambda: gym18xx.load_agent(f"search[network={folder}]").choose(gym18xx.Game("1835")),
        lambda: load_policy(folder, "1835"),
    ):
        with pytest.raises(gym18xx.InputError, match="trained on 1830, so it cannot play 1835"):
            ask()


def test_a_stamp_follows_the_weights(folder):
    stamp = weights_stamp(str(folder), "1830")
    assert stamp == weights_stamp(f"search[network={folder}]", "1830")
    assert weights_stamp("search", "1830") == weights_stamp("trained", "1830") != stamp
    assert weights_stamp("heuristic", "1830") == weights_stamp("mybot:Bot", "1830") == ""


def test_a_checkpoint_is_never_overwritten(folder):
    before = (folder / CARD).read_bytes()
    with pytest.raises(gym18xx.InputError, match="Cannot write"):
        save_checkpoint(folder, new_policy("1830", 0.5))
    assert (folder / CARD).read_bytes() == before
    assert [path.name for path in folder.parent.iterdir()] == ["agent"]
