"""Each seat's return is its own."""

import pickle
from itertools import islice

import numpy as np
import pytest

from gym18xx.agents.checkpoint import Policy, new_network, save_checkpoint
from gym18xx.agents.network import WIN, WORTH
from gym18xx.envs.rewards import worth_shares
from gym18xx.envs.settings import check_settings
from gym18xx.training.config import LeagueConfig
from gym18xx.training.demonstrations import Demonstrator
from gym18xx.training.experience import OPEN, OVER, lambda_returns, play_rollout
from gym18xx.training.losses import outcomes_of
from gym18xx.training.room import LEARNER, Room, Schedule
from gym18xx.training.vec_env import BotBatch, SeatVecEnv


def settings(reward, shaping=0.0):
    return check_settings("1830", 3, ["bonds"], 0, reward, shaping, 150)


@pytest.mark.parametrize(
    ("mix", "expected"), [(0, [3, 4, 10, 4]), (0.5, [6.5, 4, 10, 4]), (1, [10, 4, 10, 4])]
)
def test_a_return_follows_the_seats_own_decisions(mix, expected):
    values = np.arange(1, 5, dtype=np.float32).reshape(4, 1, 1)
    returns = lambda_returns(values, np.full_like(values, 10), np.array([2, 3, OVER, OPEN]), mix)
    assert returns.ravel().tolist() == expected


def test_an_outcome_is_seen_from_each_seat():
    outcomes = outcomes_of([100, 300, 200])
    assert outcomes[1, :4].tolist() == [[0.5, 1], [0, 0], [-0.5, 0], [0, 0]]
    assert outcomes[:, 0].tolist() == [[-0.5, 0], [0.5, 1], [0, 0]]


def test_demonstrations_give_winners_and_losers_their_own_outcomes():
    lessons = Demonstrator((settings("win"),), "heuristic", (None,), 0, 0)(0)
    assert set(lessons.outcomes[:, 0, WIN].tolist()) == {0, 1}
    assert lessons.masks[np.arange(len(lessons.actions)), lessons.actions].all()
    assert (lessons.masks.sum(axis=1) > 1).all()


def test_self_play_credits_each_decision_with_its_own_seats_result():
    setup = check_settings("mergers", 3, [], 0, "win", 0, 20_000)
    room = Room(Schedule((setup,), {LEARNER: 1}, 0), 1, range(1))
    config = LeagueConfig(steps=1, games=1, rollout=5_000, value_lambda=1)
    policy = Policy(new_network("residual", setup.encoding, 8, 0), 1)
    _, experience, _, [ending] = play_rollout(config, {LEARNER: policy}, 1, room)
    seats = next(block for block in setup.encoding.blocks if block.name == "seats")
    places = experience.raw[:, seats.start + seats.columns.index("seat")]
    results = {(place, t[0, WORTH]) for place, t in zip(places, experience.targets, strict=True)}
    assert sorted(worth for _, worth in results) == pytest.approx(
        sorted(3 * share for share in worth_shares(ending.scores))
    )


def test_a_room_plays_on_alike_after_its_journey_to_a_worker():
    setup = settings("win")
    policies = {LEARNER: Policy(new_network("residual", setup.encoding, 8, 0), 1)}
    room = Room(Schedule((setup,), {LEARNER: 1}, 0), 4, range(6))
    list(islice(room.turns(policies), 70))
    room.endings = []
    twin = pickle.loads(pickle.dumps(room))
    for one, other in zip(room.turns(policies), twin.turns(policies), strict=True):
        assert (one.raw == other.raw).all()
    assert room.endings == twin.endings != []


@pytest.mark.parametrize(("shaping", "rival"), [(0.0, "random"), (1.0, "random"), (1.0, "network")])
def test_a_stream_holds_one_seat_for_a_whole_game_and_pays_that_seats_result(
    shaping, rival, tmp_path
):
    if rival == "network":
        network = new_network("residual", settings("win").encoding, 8, 0)
        save_checkpoint(tmp_path / rival, Policy(network, 1))
        rival = str(tmp_path / rival)
    batch = BotBatch(settings("worth", shaping), 6, ["greedy", rival], seed=1)
    env, random = SeatVecEnv(batch), np.random.default_rng(0)
    env.reset()
    seats, totals, seen = [batch.game(row).to_act for row in range(6)], np.zeros(6), set()
    for _ in range(130):
        masks = env.env_method("action_masks")
        _, rewards, ended, _ = env.step(np.array([random.choice(m.nonzero()[0]) for m in masks]))
        totals += rewards
        for row in range(6):
            if ended[row]:
                shares = worth_shares(env._step.scores[row].tolist())
                assert totals[row] == pytest.approx(shares[seats[row]], abs=1e-5)
                seen.add(seats[row])
                seats[row], totals[row] = batch.game(row).to_act, 0
            assert batch.game(row).to_act == seats[row]
    assert seen == {0, 1, 2}
