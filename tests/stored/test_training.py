"""Checkpoints, configs and run folders, as release 1a4f318 wrote them, and how its networks played.

The runs were killed just after a save. Their one absolute path, in result.json, was made relative.
"""

import hashlib
import json
import shutil
import sys
import tarfile
import tomllib
from pathlib import Path

import numpy as np
import pytest
import torch

import gym18xx
from gym18xx.agents.loading import load_policy
from gym18xx.agents.network.module import Network
from gym18xx.cli import main

STORED = Path(__file__).parent / "1a4f318/training"
SHIPPED = "trained-v1"  # today's name for the release's `trained`
CHECKPOINTS = ["shared-1830", "shared-mergers", "residual-mergers"]
STAGES = ["imitation", "ppo", "league"]
PLAYED, JUDGED, SAVED = (
    json.loads((STORED / f"{name}.json").read_text()) for name in ("played", "judged", "saved")
)


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def train(monkeypatch, capsys):
    def run(config, out, *options):
        arguments = ["gym18xx", "train", config, "--out", out, "--json", *options]
        monkeypatch.setattr(sys, "argv", arguments)
        with pytest.raises(SystemExit) as exit_:
            main()
        printed, errors = capsys.readouterr()
        assert exit_.value.code == 0, errors
        return json.loads(printed)

    return run


def unpack(run):
    with tarfile.open(f"{run}.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall()
    return run


def position(case):
    game = gym18xx.Game(case["title"], case["players"], case["variants"], seed=case["seed"])
    bot = gym18xx.load_agent("heuristic-v1", case["seed"])
    for _ in range(case["after"]):
        game.play(bot.choose(game))
    return game


def agent_name(agent, temperature=None):
    if agent == "trained":
        return SHIPPED if temperature is None else f"{SHIPPED}[temperature={temperature}]"
    if temperature is not None:
        card = Path(agent, "agent.json")
        card.write_text(json.dumps(json.loads(card.read_text()) | {"temperature": temperature}))
    return agent


def digest(move):
    return hashlib.sha256(str(move).encode()).hexdigest()[:2]


def judge(agent, case):
    """Return the logits of the open actions, and then the seats' values."""
    env = gym18xx.env(case["title"], case["players"], case["variants"])
    env.reset(options={"record": position(case).to_record()})
    seen = env.last()[0]
    observation, mask = torch.tensor(seen["observation"]), torch.tensor(seen["action_mask"]) != 0
    policy = load_policy(agent, case["title"])
    judged, _ = Network(policy.network, policy.weights).observe(observation[None], mask[None])
    return judged.logits.tolist() + judged.values.flatten().tolist()


def judges_as(agent, case):
    return judge(agent, case) == pytest.approx(case["logits"] + case["values"], rel=1e-4, abs=2e-5)


def card_of(agent):
    return json.loads(Path(agent, "agent.json").read_text())


def case_id(case):
    keys = ("agent", "title", "temperature", "after", "moves")
    return "-".join(str(case[key]) for key in keys if key in case)


@pytest.mark.parametrize("case", PLAYED, ids=case_id)
def test_an_agent_plays_the_same_moves(case):
    game = position(case)
    agent = gym18xx.load_agent(agent_name(case["agent"], case["temperature"]), case["seed"])
    for number in range(case["moves"]):
        move = agent.choose(game)
        assert digest(move) == case["digests"][2 * number : 2 * number + 2], f"{number}: {move}"
        game.play(move)
    assert (game.finished, game.scores()) == (case["finished"], case["scores"])


@pytest.mark.parametrize("case", JUDGED, ids=case_id)
def test_a_network_gives_the_same_logits_and_values(case):
    found = judge(agent_name(case["agent"]), case)
    assert found == pytest.approx(case["logits"] + case["values"], rel=1e-4, abs=2e-4)


@pytest.mark.parametrize("agent", CHECKPOINTS)
def test_a_checkpoint_is_a_start(agent, train):
    case = next(case for case in JUDGED if case["agent"] == agent)
    Path("new.toml").write_text(
        f'title = "{case["title"]}"\nstart = "{agent}"\nmax_moves = 20\n'
        "imitation = { steps = 0 }\nevaluation = { games = 4 }"
    )
    made = train("new.toml", "new")["agent"]
    assert judges_as(made, case)
    assert card_of(made)["training"]["start"] == card_of(agent)["training"]


@pytest.mark.parametrize("agent", CHECKPOINTS)
def test_a_checkpoint_is_a_teacher(agent, train):
    Path("new.toml").write_text(
        f'title = "{card_of(agent)["title"]}"\nmax_moves = 20\nnetwork = {{ width = 8 }}\n'
        f'imitation = {{ steps = 32, batch_size = 16, teacher = "{agent}" }}\n'
        "evaluation = { games = 4 }"
    )
    assert train("new.toml", "new")["steps"] == {"imitation": 32}


def test_a_config_with_every_key_trains_by_its_values(train):
    Path("records").mkdir()
    table = {"title": "mergers", "players": 4, "variants": [], "seed": 0}
    game, bot = position(table | {"after": 0}), gym18xx.load_agent("heuristic-v1", 0)
    while not game.finished:
        game.play(bot.choose(game))
    game.save("records/game.json")
    result = train("every-key.toml", "new")
    assert [result["steps"][stage] >= 64 for stage in ("imitation", "ppo", "league")] == [True] * 3
    used = card_of(result["agent"])["training"]["config"]
    for key, value in tomllib.loads(Path("every-key.toml").read_text()).items():
        if isinstance(value, dict):
            value.pop("stall_weight", None)  # stalled games are now given up
            assert {own: used[key][own] for own in value} == value
        elif key != "format":
            assert used[key] == value


def test_a_config_with_distillation_trains_its_other_stages(train):
    assert train("distillation.toml", "new")["steps"] == {"imitation": 32}


def test_a_run_killed_in_distillation_ends_with_the_network_from_before_it(train):
    run = unpack("killed-distillation")
    before = load_policy(f"{run}/checkpoints/distillation-start").weights
    result = train(f"{run}.toml", run, "--resume")
    np.testing.assert_equal(load_policy(result["agent"]).weights, before)
    assert result["before"] == SAVED[run]["before"]


@pytest.mark.parametrize("stage", STAGES)
def test_a_killed_run_resumes_to_its_end(stage, train):
    run = unpack(f"killed-{stage}")
    saved, steps = SAVED[run], tomllib.loads(Path(f"{run}.toml").read_text())[stage]["steps"]
    result = train(f"{run}.toml", run, "--resume")
    assert saved["steps"][stage] < steps <= result["steps"][stage] < steps + saved["steps"][stage]
    assert result["steps"] == saved["steps"] | {stage: result["steps"][stage]}
    assert result["before"] == saved["before"]
    assert result["curve"][: len(saved["curve"])] == saved["curve"]
    assert result["cpu_seconds"] > saved["cpu_seconds"]


@pytest.mark.parametrize("stage", STAGES)
def test_a_killed_run_keeps_its_learner(stage, train):
    """With no steps left to take, the run ends with the very network that was saved."""
    run = unpack(f"killed-{stage}")
    saved, config = SAVED[run], Path(f"{run}.toml")
    steps = tomllib.loads(config.read_text())[stage]["steps"]
    config.write_text(config.read_text().replace(f"= {steps}\n", f"= {saved['steps'][stage]}\n"))
    assert not any(judges_as(folder, saved) for folder in Path(run).glob("checkpoints/*"))
    assert train(config.name, run, "--resume")["steps"] == saved["steps"]
    assert any(judges_as(folder, saved) for folder in Path(run).glob("checkpoints/*"))


def test_a_finished_run_has_its_champion_and_its_unpromoted_learner():
    run = unpack("finished")
    assert judges_as(run, SAVED["finished/agent"])
    assert judges_as(f"{run}/checkpoints/league-start", SAVED["finished/agent"])
    assert judges_as(f"{run}/checkpoints/league-{SAVED[run]['steps']['league']:010}", SAVED[run])
    game = position(SAVED[run])
    assert gym18xx.load_agent(run).choose(game) in game.legal_moves()


def test_a_finished_league_is_extended_from_its_learner(train):
    run = unpack("finished")
    config, done = Path(f"{run}.toml"), SAVED[run]["steps"]["league"]
    steps = tomllib.loads(config.read_text())["league"]["steps"]
    longer = f"= {done + 1}\nlearning_rate = 1e-12\n"
    config.write_text(config.read_text().replace(f"= {steps}\n", longer))
    now = train(config.name, run, "--resume")["steps"]["league"]
    assert now > done
    assert judges_as(f"{run}/checkpoints/league-{now:010}", SAVED[run])


def test_a_finished_run_is_a_start(train):
    config = Path(f"{unpack('finished')}.toml")
    config.write_text(f'start = "finished"\n{config.read_text()}')
    result = train(config.name, "new")
    assert result["steps"]["league"] >= tomllib.loads(config.read_text())["league"]["steps"]
    start = card_of(result["agent"])["training"]["start"]
    assert start["config"] == card_of("finished/agent")["training"]["config"]
