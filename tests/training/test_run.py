import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import gym18xx
from gym18xx.agents.loading import load_policy
from gym18xx.agents.network.checkpoint import load_checkpoint
from gym18xx.agents.weights import WEIGHTS
from gym18xx.cli.train import train as train_command
from gym18xx.envs.catalog import TITLES
from gym18xx.training.config import TrainingConfig
from gym18xx.training.demonstrations import Demonstrator
from gym18xx.training.runtime import monitor
from gym18xx.training.train import train

SMALL = {"max_moves": 60, "network": {"width": 16, "depth": 1}, "evaluation": {"games": 4}}
IMITATION = {"steps": 512, "batch_size": 64}
PPO = {"steps": 256, "games": 4, "rollout": 16, "batch_size": 32, "checkpoint_steps": 128}


def run(out, **values):
    return train(TrainingConfig.model_validate(SMALL | values), out)


@pytest.mark.parametrize("title", TITLES)
def test_a_run_leaves_an_agent_checkpoints_logs_and_its_result(tmp_path, title):
    result = run(tmp_path, title=title, imitation=IMITATION, ppo=PPO)
    assert result == json.loads((tmp_path / "result.json").read_text())
    assert result["steps"] == {"imitation": 512, "ppo": 256}
    game = gym18xx.Game(title)
    game.play(gym18xx.load_agent(result["agent"]).choose(game))
    folders = [*sorted((tmp_path / "checkpoints").iterdir()), tmp_path / "agent"]
    assert [folder.name for folder in folders] == ["imitation", "ppo", "ppo-000000128", "agent"]
    first, *_, last = (load_checkpoint(folder).weights for folder in folders)
    assert not any((first[name] == last[name]).all() for name in first if "trunk" in name)
    assert 0 < result["environment_share"] < 1
    tags = set()
    for events in (tmp_path / "tensorboard").iterdir():
        tags.update(EventAccumulator(str(events)).Reload().Tags()["scalars"])
    assert {"imitation/agreement", "train/value_loss", "evaluation/random"} <= tags


def test_the_same_seed_trains_the_same_agent(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        limit = {"minutes": 60}
        run(
            tmp_path / name,
            title="mergers",
            max_moves=30,
            seed=seed,
            imitation=IMITATION | limit,
            ppo=PPO | limit,
        )
    a, b, c = ((tmp_path / name / "agent" / WEIGHTS).read_bytes() for name in "abc")
    assert a == b != c


def test_ppo_learns_not_to_throw_money_away(tmp_path):
    values = {"reward": "worth", "title": "mergers", "max_moves": 30, "evaluation": {"games": 100}}
    ppo = {"steps": 6_000, "games": 64, "rollout": 16, "batch_size": 128, "learning_rate": 0.003}
    result = run(tmp_path, network={"kind": "residual", "width": 64, "depth": 1}, ppo=ppo, **values)
    assert result["interval"][0] > result["before"]["interval"][1]


def test_imitation_learns_its_teachers_opening(tmp_path):
    imitation = {"steps": 2_560, "batch_size": 32, "teacher": "greedy", "opponents": "greedy"}
    run(tmp_path, max_moves=6, network={"width": 32, "temperature": 0}, imitation=imitation)
    game, pupil = gym18xx.Game("1830"), gym18xx.load_agent(tmp_path)
    for private in ("SV", "CS", "DH", "MH", "CA", "BO"):
        move = pupil.choose(game)
        assert str(move).startswith(f"buy {private} for")
        game.play(move)


def test_a_limit_in_minutes_ends_a_stage_and_still_saves(tmp_path):
    endless = {"steps": 10**12, "minutes": 1e-9}
    result = run(tmp_path, imitation=IMITATION | endless, ppo=PPO | endless)
    assert sum(result["steps"].values()) < 100
    assert load_checkpoint(tmp_path).network.width == 16


def test_a_slow_teacher_leaves_time_to_learn_and_ends_on_time(tmp_path, monkeypatch):
    played, play = [], Demonstrator.__call__
    monkeypatch.setattr(Demonstrator, "__call__", lambda *job: played.append(job) or play(*job))
    monkeypatch.setattr(monitor, "time", SimpleNamespace(monotonic=lambda: 60.0 * len(played)))
    result = run(tmp_path, imitation=IMITATION | {"steps": 10**9, "minutes": 10})
    assert 10 <= len(played) <= 11
    assert result["steps"]["imitation"] > IMITATION["batch_size"]


def test_an_earlier_run_is_not_overwritten(tmp_path):
    (tmp_path / "result.json").write_text("{}")
    with pytest.raises(
        gym18xx.InputError, match=r"earlier run\. Choose another --out, or add --resume"
    ):
        run(tmp_path, ppo=PPO)
    assert [path.name for path in tmp_path.iterdir()] == ["result.json"]


def test_ctrl_c_saves_the_agent_so_far(tmp_path, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("gym18xx.training.imitation.Memory.draw", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, imitation=IMITATION)
    assert load_checkpoint(tmp_path / "checkpoints/interrupted").network.width == 16
    assert "checkpoints/interrupted" in capsys.readouterr().err


def test_imitation_learns_from_a_folder_of_records(tmp_path, capsys):
    game, moves = gym18xx.Game("mergers", 3), []
    for index in (-1, -1, 0, -1, 0, -1, 0, 0):
        moves.append(game.legal_moves()[index])
        game.play(moves[-1])
    game.save(tmp_path / "game.JSON")
    gym18xx.Game("1830").save(tmp_path / "other.json")
    imitation = {"steps": 4_800, "batch_size": 32, "records": str(tmp_path), "learning_rate": 0.01}
    network = {"kind": "residual", "width": 32, "temperature": 0}
    run(tmp_path / "run", title="mergers", network=network, imitation=imitation)
    assert "other.json': it is a game of 1830" in capsys.readouterr().err
    game, pupil = gym18xx.Game("mergers", 3), gym18xx.load_agent(tmp_path / "run")
    for move in moves:
        assert pupil.choose(game) == move
        game.play(move)


def test_a_folder_without_records_is_refused(tmp_path):
    with pytest.raises(gym18xx.InputError, match="has no record of 1830"):
        run(tmp_path / "run", imitation=IMITATION | {"records": str(tmp_path / "none")})
    assert not (tmp_path / "run").exists()


def test_any_agent_can_teach_and_any_checkpoint_can_start_a_run(tmp_path):
    imitation = IMITATION | {"teacher": "mergers.trivial:Trivial", "opponents": "random"}
    run(tmp_path, title="mergers", start="trained", imitation=imitation)
    policy, shipped = load_checkpoint(tmp_path), load_policy("trained", "mergers")
    assert policy.network.width == shipped.network.width
    assert policy.training["start"] == shipped.training


def test_what_a_teacher_prints_stays_out_of_the_json(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "arena")
    config = "max_moves = 4\nnetwork.width = 8\nevaluation.games = 1\n[imitation]\nsteps = 1\n"
    (tmp_path / "run.toml").write_text(config + 'batch_size = 2\nteacher = "rogues:GlobalDice"')
    train_command(str(tmp_path / "run.toml"), tmp_path / "run", as_json=True)
    out, err = capsys.readouterr()
    assert json.loads(out)["steps"] == {"imitation": 2}
    assert "thinking" in err
