"""A user's torch module goes through every stage, checkpoint and command."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gym18xx
from gym18xx import InputError
from gym18xx.agents.export import export_onnx
from gym18xx.agents.loading import load_policy
from gym18xx.agents.service.answers import Answers
from gym18xx.agents.service.messages import ForSuggestion
from gym18xx.agents.service.offer import name_agents
from gym18xx.training.config import TrainingConfig
from gym18xx.training.train import train

KIND = "own_code:Net"
LEAGUE = {"games": 4, "rollout": 16, "batch_size": 32, "gate_games": 0, "curve_games": 0}
CONFIG = {
    "title": "mergers",
    "max_moves": 40,
    "network": {"kind": KIND},
    "imitation": {"steps": 128, "batch_size": 64},
    "ppo": {"steps": 64, "games": 4, "rollout": 16, "batch_size": 32},
    "league": LEAGUE | {"steps": 128, "anchor_weight": 0.1},
    "evaluation": {"games": 4},
}


@pytest.fixture(scope="module", autouse=True)
def _own_code():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        yield


def run(out, resume=False, workers=1, **values):
    return train(TrainingConfig.model_validate(CONFIG | values), out, workers, resume=resume)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    run(out := tmp_path_factory.mktemp("own"))
    return out


def named(path):
    return f"{path}[module={KIND}]"


def test_every_stage_trains_it(folder):
    stages = ("imitation", "ppo", "league")
    one, two, three = (load_policy(named(folder / "checkpoints" / s)).weights for s in stages)
    assert {"own.body.0.weight", "own.head.weight"} <= one.keys()
    assert "own.head.bias" not in one
    for name in ("own.body.0.weight", "own.head.weight"):
        assert (one[name] != two[name]).any()
        assert (two[name] != three[name]).any()
    assert json.loads((folder / "result.json").read_text())["agent"] == named(folder / "agent")


def test_it_resumes_on_workers_and_starts_another_run(folder, tmp_path):
    shutil.copytree(folder, out := tmp_path / "run")
    league = LEAGUE | {"steps": 600, "opponents": ["self", "past", named(folder)]}
    assert run(out, resume=True, workers=2, league=league)["steps"]["league"] >= 600
    result = run(tmp_path / "next", start=named(out), network={}, ppo=None, league=None)
    assert load_policy(result["agent"]).network.kind == KIND


def test_it_plays_is_served_searches_and_exports(folder, tmp_path):
    game, agent = gym18xx.Game("mergers", 4), gym18xx.load_agent(named(folder))
    assert agent.chances(game) == agent.chances(game)  # with no dropout
    assert sum(agent.win_chances(game)) == pytest.approx(1)
    service = Answers(name_agents([f"mine={named(folder)}"]))
    assert service.suggest(ForSuggestion(record=game.to_record(), agent="mine")).actions
    search = f"search[network={folder},module={KIND},simulations=4]"
    result = gym18xx.run_arena([named(folder), search, "random"], "mergers", games=1, max_moves=20)
    assert result["games"] == 1
    pytest.importorskip("onnxscript")
    agreement = export_onnx(load_policy(named(folder)), tmp_path / "own.onnx")
    assert agreement.largest_difference < 1e-4


def test_no_code_is_imported_on_a_files_word(folder, tmp_path):
    script = f"""
import sys, gym18xx
sys.path.append({str(Path(__file__).parent)!r})
for name in [{str(folder)!r}, "search[network={folder}]"]:
    try:
        gym18xx.load_agent(name)
    except gym18xx.InputError as error:
        print(error)
assert not {{"own_code", "torch"}} & sys.modules.keys()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).count(KIND) == 4
    shutil.copytree(folder, out := tmp_path / "run")
    with pytest.raises(InputError, match=r"set network\.kind"):
        run(out, resume=True, network={}, league=LEAGUE | {"steps": 999})
    with pytest.raises(InputError, match=re.escape(named(folder))):
        run(tmp_path / "next", start=str(folder))


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("nowhere:Net", "Cannot import 'nowhere'"),
        ("own_code:Absent", "subclass of torch.nn.Module"),
        ("own_code:NoArguments", r"Class\(structure, width, depth\)"),
        ("own_code:NoFeatures", r"into a pair.*shapes \[\[3, 156\]\]"),
    ],
)
def test_a_network_that_does_not_fit_is_refused_before_the_run_begins(tmp_path, kind, message):
    with pytest.raises(InputError, match=message):
        run(tmp_path / "run", network={"kind": kind})
    assert not (tmp_path / "run").exists()
