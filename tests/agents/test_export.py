import json

import numpy as np
import pytest
import torch

import gym18xx
from gym18xx.agents import export
from gym18xx.agents.loading import load_policy
from gym18xx.agents.network.module import Network
from playing import random_action

onnx = pytest.importorskip("onnx", reason="the extra `onnx` is not installed")
onnxruntime = pytest.importorskip("onnxruntime", reason="the extra `onnx` is not installed")


@pytest.mark.parametrize("name", ["trained", "trained-v1"])
def test_the_model_chooses_as_torch_does(tmp_path, name):
    policy, path = load_policy(name, "1830"), tmp_path / "agent.onnx"
    agreement = export.export_onnx(policy, path)
    assert (agreement.positions, agreement.same_action) == (1000, 1000)
    assert b"site-packages" not in path.read_bytes()

    # One position at a time, and with a variant that the export's own check does not play.
    session = onnxruntime.InferenceSession(path)
    env, dice = (
        gym18xx.env("1830", 3, ["bonds"], version=policy.network.version),
        np.random.default_rng(0),
    )
    network = Network(policy.network, policy.weights).requires_grad_(False)
    env.reset(seed=0)
    for _ in range(60):
        seen = env.observe(env.agent_selection)
        inputs = {
            "observation": seen["observation"][None],
            "action_mask": seen["action_mask"][None] != 0,
        }
        ours = network(*map(torch.from_numpy, inputs.values()))
        for theirs, own in zip(session.run(["logits", "win_chance"], inputs), ours, strict=True):
            np.testing.assert_allclose(theirs, own.numpy(), atol=1e-3)
        env.step(random_action(seen["action_mask"], dice))
    about = session.get_modelmeta().custom_metadata_map
    assert (about["format"], about["title"]) == ("1", "1830")
    assert about["encoding_version"] == str(policy.network.version)
    assert [own.version for own in onnx.load(path).opset_import if not own.domain] == [18]
    assert len(json.loads(about["actions"])) == env.action_space("player_0").n


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "find_spec", lambda name: None)
    with pytest.raises(gym18xx.InputError, match="extra `onnx`"):
        export.export_onnx(load_policy("trained"), tmp_path / "agent.onnx")


@pytest.mark.parametrize("name", ["", "no/such/agent.onnx"])
def test_a_bad_path_is_named_before_the_work(tmp_path, name):
    with pytest.raises(gym18xx.InputError, match="a folder that exists"):
        export.export_onnx(load_policy("trained"), tmp_path / name)
