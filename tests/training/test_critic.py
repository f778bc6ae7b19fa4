"""The league's separate critic, and the advantages from a sample of decisions."""

import numpy as np
import pytest
import torch

from gym18xx.agents.loading import load_policy
from gym18xx.agents.network.module import Network
from gym18xx.agents.network.widening import widened
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.settings import check_settings
from gym18xx.training.advantages import Trajectories, advantages_and_targets
from gym18xx.training.config import LEARNER, LeagueConfig, TrainingConfig
from gym18xx.training.critic import Critic, Replay
from gym18xx.training.rollout import NOBODY, play_rollout, players_of
from gym18xx.training.runtime.state import read_state
from gym18xx.training.schedule import Schedule
from gym18xx.training.train import train
from networks import new_policy

LEAGUE = {"steps": 200, "games": 4, "rollout": 25, "gate_games": 0, "curve_games": 0}
SMALL = {"title": "mergers", "max_moves": 30, "network": {"width": 8}, "evaluation": {"games": 2}}


def rollout_of(policy, config, games, max_moves=60, alike=0.0):
    setup = check_settings(policy.network.title, 3, [], 1, "win", 0.0, max_moves)
    schedule = Schedule((setup,), dict.fromkeys(config.opponents, 1), 7, alike=alike)
    return play_rollout(config, schedule, ({LEARNER: policy}, games)), schedule


@pytest.mark.parametrize("title", ["1830", "mergers"])
def test_a_widened_network_has_the_same_outputs_from_units_that_differ(title):
    policy = load_policy("trained", title)
    decisions = rollout_of(policy, LeagueConfig(steps=1, opponents="self"), range(1), 250)
    decisions = decisions[0].experience.decisions
    wide = Network(*widened(policy.network, policy.weights, 3, 0))
    was, now = (n.judge(decisions)[0] for n in (Network(policy.network, policy.weights), wide))
    assert wide.architecture.width == 3 * policy.network.width
    torch.testing.assert_close(now.logits, was.logits, atol=2e-3, rtol=1e-4)
    torch.testing.assert_close(now.values, was.values, atol=1e-4, rtol=1e-4)
    now.values.square().sum().backward()
    copies = wide.company_in.weight.grad
    assert not torch.allclose(copies[0::3], copies[1::3])


def test_a_sample_of_decisions_gives_the_same_advantage_on_average():
    config, random = LeagueConfig(steps=1, gae_lambda=0.8), np.random.default_rng(0)
    values = np.arange(12, dtype=np.float32).repeat(2).reshape(12, 1, 2)
    odds, games = np.tile(np.float32([1, 0.25, 0.5]), 4), 4_000

    def first_advantages(kept, weights):
        seats, steps = np.nonzero(kept)
        sample = Trajectories(seats, np.full_like(values[steps], 12), weights[steps])
        return advantages_and_targets(config, sample, values[steps])[0][steps == 0]

    [exact] = first_advantages(np.ones((1, 12)), np.ones(12))
    kept = random.random((games, 12)) < odds
    assert first_advantages(kept, 1 / odds).mean() == pytest.approx(exact, rel=0.02)
    assert first_advantages(kept, np.ones(12)).mean() != pytest.approx(exact, rel=0.05)


def test_the_critic_is_told_the_players_from_the_observers_seat_on():
    config = LeagueConfig(steps=1, opponents=["self", "random", "heuristic"], critic={})
    rollout, schedule = rollout_of(new_policy("mergers", 1, "entity", 1), config, range(3, 9))
    seats, *_, players = rollout.tables
    assert len({tuple(row) for row in players}) > 2
    for seat, row in zip(seats.tolist(), players, strict=True):
        names = schedule.game(seat // 8)[2]
        told = [players_of(config)[player - 1] for player in row if player != NOBODY]
        assert told == names[seat % 8 :] + names[: seat % 8]


def test_the_critic_learns_who_is_weak_and_the_policy_is_taught_values_among_its_copies():
    policy = load_policy("trained", "mergers")
    config = LeagueConfig(
        steps=1, opponents=["self", "random"], value_lambda=1, batch_size=64, critic={"reuse": 4}
    )
    critic = Critic(Network(policy.network, policy.weights), config, config.critic, 0)
    old, new = (rollout_of(policy, config, range(n, n + 16), 3_000, 1)[0] for n in (0, 16))
    _, before = critic.judge(old.experience, old.tables)
    assert before["critic_error"] == pytest.approx(before["network_error"], rel=1e-3)
    critic.learn(len(old.experience.picks), 1.0)
    judged, after = critic.judge(new.experience, new.tables)
    assert after["critic_error"] < 0.8 * after["network_error"]
    against_random = new.tables.players[:, 1] == players_of(config).index("random") + 1
    early = against_random & (np.diff(new.tables.seats, prepend=-1) != 0)
    assert judged.targets[early, 0, 0].mean() < new.tables.outcomes[early, 0, 0].mean() - 0.1


def test_a_replay_keeps_the_latest_rows_together():
    replay, random = Replay(5), np.random.default_rng(0)
    for first, last, kept in [(0, 3, range(3)), (3, 7, range(2, 7)), (7, 20, range(15, 20))]:
        rows = torch.arange(first, last)
        replay.add([rows, -rows])
        drawn, negated = replay.draw(100, random)
        assert set(drawn.tolist()) == set(kept)
        assert drawn.equal(-negated)


def test_a_critic_resumes_unless_its_players_have_changed(tmp_path):
    def updates_after(**changes):
        config = TrainingConfig(**SMALL, league=LEAGUE | {"critic": {"times": 2}} | changes)
        train(config, tmp_path, resume=bool(changes))
        arrays = read_state(tmp_path)[1]
        [steps] = [v for k, v in arrays.items() if "critic" in k and k.endswith("/0/step")]
        return steps

    first, resumed = updates_after(), updates_after(steps=400)
    assert first < resumed > updates_after(steps=600, opponents="self")


@pytest.mark.parametrize(
    ("network", "critic", "message"),
    [
        ({"kind": "residual"}, {}, "needs an entity network, and this is 'residual'"),
        ({"width": 1_024}, {"times": 3}, "Lower league.critic.times"),
        ({}, {"memory": 10**9}, "league.critic.memory needs over 16 GB"),
    ],
)
def test_a_critic_that_cannot_be_made_is_refused_before_the_run(tmp_path, network, critic, message):
    config = TrainingConfig(**SMALL | {"network": network}, league=LEAGUE | {"critic": critic})
    with pytest.raises(InputError, match=message):
        train(config, tmp_path / "run")
    assert not (tmp_path / "run").exists()
