"""The league, and carrying on after a kill."""

import json

import numpy as np
import pytest
import torch

import gym18xx
from gym18xx.agents.network.checkpoint import load_checkpoint, save_checkpoint
from gym18xx.agents.weights import WEIGHTS
from gym18xx.envs.settings import check_settings
from gym18xx.training import league
from gym18xx.training.config import LEARNER, TrainingConfig
from gym18xx.training.evaluation.statistics.intervals import wilson_interval
from gym18xx.training.gate import try_gate
from gym18xx.training.optimiser import Soap
from gym18xx.training.run import Run
from gym18xx.training.runtime.folders import locked
from gym18xx.training.runtime.state import STATE, read_state
from gym18xx.training.schedule import Games, Schedule
from gym18xx.training.train import LOCK, train
from networks import new_policy

SMALL = {
    "title": "mergers",
    "max_moves": 30,
    "save_seconds": 0,
    "network": {"kind": "residual", "width": 8, "depth": 0},
    "evaluation": {"games": 4},
}
LEAGUE = {
    "steps": 600,
    "games": 4,
    "rollout": 25,
    "batch_size": 64,
    "opponents": ["self", "past", "exploiter", "random"],
    "gate_steps": 200,
    "gate_games": 4,
    "curve_games": 4,
    "exploiter_steps": 1,
}
STAGES = {
    "imitation": {"steps": 320, "batch_size": 32},
    "ppo": {"steps": 320, "games": 4, "rollout": 8, "batch_size": 32},
    "league": LEAGUE,
}


class KilledError(Exception):
    pass


def run(out, resume=False, **values):
    return train(TrainingConfig.model_validate(SMALL | values), out, resume=resume)


def weights(folder):
    return (folder / WEIGHTS).read_bytes()


def rig_the_gate(monkeypatch, *edges):
    """The learner has these edges in turn, and then the last again."""
    left = list(edges)

    def rigged(*given):
        return try_gate(*given) | {"edge": left.pop(0) if left[1:] else left[0]}

    monkeypatch.setattr(league, "try_gate", rigged)


def killed_run(out, monkeypatch, is_time, **values):
    save = Run.save

    def save_and_die(run):
        save(run)
        if is_time(run.state.model_dump()["stages"]):
            raise KilledError

    with monkeypatch.context() as patch:
        patch.setattr(Run, "save", save_and_die)
        with pytest.raises(KilledError):
            run(out, **values)
    state, arrays = read_state(out)
    return state.model_dump(), arrays


def test_self_play_learns_not_to_throw_money_away(tmp_path):
    values = {"steps": 8_000, "games": 64, "rollout": 16, "batch_size": 128, "learning_rate": 0.003}
    values |= {"opponents": ["self", "past"], "gate_games": 100, "curve_games": 100}
    result = run(tmp_path, network={"width": 16, "depth": 0}, league=values)
    first, last = result["curve"]
    assert last["promoted"]
    assert last["interval"][0] > first["interval"][1]


def test_only_an_edge_promotes_and_the_last_champion_is_the_agent(tmp_path, monkeypatch):
    rig_the_gate(monkeypatch, 0.01, 0)
    _, first, *rest = run(tmp_path, league=LEAGUE)["curve"]
    assert first["promoted"]
    assert {point["promoted"] for point in rest} == {False}
    champion, last = (tmp_path / f"checkpoints/league-{p['steps']:010}" for p in (first, rest[-1]))
    [exploiter] = (tmp_path / "checkpoints").glob("exploiter-*")
    assert weights(tmp_path / "agent") == weights(champion)
    assert weights(champion) not in (weights(last), weights(exploiter))


def test_a_finished_league_is_extended_and_a_card_counts_the_steps_behind_its_weights(
    tmp_path, monkeypatch
):
    rig_the_gate(monkeypatch, 0.01, 0)
    first = run(tmp_path, league=LEAGUE)
    promoted, last = first["curve"][1]["steps"], first["steps"]["league"]
    assert load_checkpoint(tmp_path).training["steps"] == {"league": promoted} != first["steps"]
    rig_the_gate(monkeypatch, 0.01)
    second = run(tmp_path, resume=True, league=LEAGUE | {"steps": last + 1, "learning_rate": 1e-12})
    assert second["curve"][:-1] == first["curve"]
    agent, learner = map(load_checkpoint, (tmp_path, tmp_path / f"checkpoints/league-{last:010}"))
    assert agent.training["steps"] == second["steps"]
    for name, weight in learner.weights.items():
        np.testing.assert_allclose(agent.weights[name], weight, atol=1e-7)


@pytest.mark.parametrize("stage", STAGES)
def test_a_killed_stage_resumes_with_its_steps_and_its_optimiser(tmp_path, monkeypatch, stage):
    rig_the_gate(monkeypatch, 0.3)
    values, half = {"max_moves": 8, stage: STAGES[stage]}, STAGES[stage]["steps"] // 2
    notes, before = killed_run(
        tmp_path, monkeypatch, lambda done: done.get(stage, {}).get("steps", 0) > half, **values
    )
    done = notes["stages"][stage]["steps"]
    later, after = killed_run(
        tmp_path, monkeypatch, lambda now: now[stage]["steps"] > done, resume=True, **values
    )
    key = f"{stage}/optimiser/0/step"
    assert before[key] < after[key] < 2 * before[key]
    for members in ("past", "exploiter") if stage == "league" else ():
        earlier = notes["stages"][stage][members]
        assert earlier == later["stages"][stage][members][: len(earlier)] != []
    result = run(tmp_path, resume=True, **values)
    assert 2 * half <= result["steps"][stage] < 3 * half
    assert result["before"] == notes["before"]


def test_a_resumed_run_skips_finished_stages_and_may_be_made_longer(tmp_path, monkeypatch):
    values = {"imitation": STAGES["imitation"], "ppo": STAGES["ppo"]}
    killed_run(tmp_path, monkeypatch, lambda done: "ppo" in done, **values)
    longer = {name: stage | {"steps": 640} for name, stage in values.items()}
    assert run(tmp_path, resume=True, **longer)["steps"] == {"imitation": 320, "ppo": 640}
    [earlier] = load_checkpoint(tmp_path).training["earlier"]
    assert earlier["config"]["ppo"]["steps"] == 320


@pytest.mark.parametrize("stage", ["imitation", "ppo"])
def test_an_extended_run_keeps_the_agent_that_it_had_finished_with(tmp_path, stage):
    steps = run(tmp_path, **{stage: STAGES[stage]})["steps"][stage]
    finished = weights(tmp_path / "agent")
    run(tmp_path, resume=True, **{stage: STAGES[stage] | {"steps": 2 * steps}})
    assert weights(tmp_path / f"checkpoints/finished-{steps:010}") == finished
    assert weights(tmp_path / "agent") != finished


@pytest.mark.parametrize(
    ("first", "more", "limit"),
    [
        ({"steps": 10**9, "minutes": 1e-3}, {"steps": 10**10}, "minutes"),
        ({"steps": 1, "minutes": 60}, {"minutes": 120}, "steps"),
    ],
)
@pytest.mark.parametrize("stage", STAGES)
def test_a_finished_run_names_the_limit_that_is_still_used_up(tmp_path, stage, first, more, limit):
    run(tmp_path, **{stage: STAGES[stage] | first})
    with pytest.raises(gym18xx.InputError, match=rf"further, raise {stage}\.{limit} above [^ ]*$"):
        run(tmp_path, resume=True, **{stage: STAGES[stage] | first | more})


def test_what_cannot_be_resumed_is_refused_with_the_reason(tmp_path, monkeypatch):
    values = {"imitation": STAGES["imitation"]}

    def refused(message, **more):
        with pytest.raises(gym18xx.InputError, match=message):
            run(tmp_path, resume=True, **values, **more)

    refused("no run to resume")
    killed_run(tmp_path, monkeypatch, bool, **values)
    refused("has title 'mergers', not '1830'", title="1830")
    whole = (tmp_path / STATE).read_bytes()
    for damaged in (
        whole[:-1],
        whole[:-9_999] + b"\x55" * 8 + whole[-9_991:],
        json.dumps({}).encode(),
    ):
        (tmp_path / STATE).write_bytes(damaged)
        refused("is damaged")
    (tmp_path / STATE).write_bytes(whole)
    run(tmp_path, resume=True, **values)
    refused("has finished")


def test_a_resumed_run_says_what_changed_and_cannot_go_back(tmp_path, monkeypatch, capsys):
    values = {"max_moves": 8, "imitation": {"steps": 0}, "league": LEAGUE | {"steps": 0}}
    killed_run(tmp_path, monkeypatch, lambda done: "league" in done, **values)
    with pytest.raises(
        gym18xx.InputError, match=r"reached \[league\], and cannot go back to \[ppo"
    ):
        run(tmp_path, resume=True, ppo=STAGES["ppo"], **values)
    with locked(tmp_path / LOCK), pytest.raises(gym18xx.InputError, match="Another run"):
        run(tmp_path, resume=True, **values)
    values |= {"imitation": {"steps": 9}, "players": 3, "evaluation": {"games": 2}}
    run(tmp_path, resume=True, **values)
    said = capsys.readouterr().err
    assert "players was 4, and is now 3." in said
    assert "evaluation.games was 4, and is now 2." in said
    assert "[imitation] has finished, so its change has no effect." in said


def test_a_gate_counts_repeats_once_and_the_run_names_the_learner_that_it_drops(tmp_path, capsys):
    values = {"steps": 1, "opponents": "self", "games": 1, "rollout": 2, "curve_games": 0}
    values |= {"gate_games": 80, "learning_rate": 1e-12}
    network = SMALL["network"] | {"temperature": 0}
    last = run(tmp_path, title="1830", max_moves=8, network=network, league=values)["curve"][-1]
    assert last["gate"]["effective_games"] == 1
    assert last["gate"]["interval"] == pytest.approx(wilson_interval(last["gate"]["win_rate"], 1))
    assert "the last champion, league-start. The learner" in capsys.readouterr().err


def test_the_optimiser_learns_from_correlated_inputs_sooner_than_adam(monkeypatch):
    def final_loss():
        torch.manual_seed(0)
        layer = torch.nn.Linear(12, 12)
        optimiser = Soap(layer.parameters())
        for step in range(400):
            inputs = torch.randn(32, 1) + 0.1 * torch.randn(32, 12)
            loss = (layer(inputs) - (inputs - inputs.roll(1, 1)) / 2).square().mean()
            optimiser.descend(loss, 0.05 * (1 - step / 400))
        return loss.item()

    turned = final_loss()
    monkeypatch.setattr("gym18xx.training.optimiser.MOST_SIDE", 0)  # which leaves plain Adam
    assert turned < final_loss() / 2


def test_a_limit_on_the_opening_cures_a_network_that_passes_all_through_the_opening(tmp_path):
    policy = new_policy("1830", 0)
    policy.weights["policy.bias"][policy.network.encoding.action_names.index("pass")] = 4
    save_checkpoint(tmp_path / "start", policy)
    values = {"steps": 20_000, "games": 16, "rollout": 32, "batch_size": 64, "learning_rate": 0.02}
    values |= {"opponents": "self", "gate_games": 1, "curve_games": 0}
    run(tmp_path, title="1830", max_moves=24, start=str(tmp_path / "start"), league=values)
    [learner] = (tmp_path / "checkpoints").glob("league-0*")
    setup = check_settings("1830", 4, [], 0, "win", 0, 24)
    schedule = Schedule((setup,), {LEARNER: 1}, 0, opening_moves=60)
    before, after = (
        sum(game.is_stalled for game in Games(schedule, {LEARNER: own}, range(20)).play())
        for own in (load_checkpoint(tmp_path / "start"), load_checkpoint(learner))
    )
    assert (before, after) == (20, 0)


def test_early_entropy_spreads_the_first_move(tmp_path):
    def top_chance(weight):
        own = {"opponents": "self", "gate_games": 0, "curve_games": 0, "early_entropy": weight}
        own |= {"steps": 4_000, "learning_rate": 0.004}  # the optimiser starts slowly
        settings = SMALL | {"network": {}, "start": "trained", "league": LEAGUE | own}
        train(TrainingConfig(**settings), tmp_path / str(weight))
        agent = gym18xx.load_agent(str(tmp_path / str(weight) / "agent"))
        return agent.alternatives(gym18xx.Game("mergers", 4), 1)[0][1]

    assert top_chance(10) < 0.7 * top_chance(0)
