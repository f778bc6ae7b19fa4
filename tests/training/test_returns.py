"""Each seat's return is its own."""

import numpy as np
import pytest

from gym18xx.envs.rewards import worth_shares
from gym18xx.envs.settings import check_settings
from gym18xx.training.config import ImitationConfig
from gym18xx.training.demonstrations import Demonstrator, seat_returns
from gym18xx.training.vec_env import BotBatch, SeatVecEnv


def settings(reward, shaping=0.0):
    return check_settings("1830", 3, ["bonds"], 0, reward, shaping, 150)


def test_a_return_is_discounted_over_the_seats_own_decisions():
    returns = seat_returns([0, 1, 1, 0, 1], [0.0] * 5, [1.0, -1.0], gamma=0.5)
    assert returns.tolist() == [0.5, -0.25, -0.5, 1.0, -1.0]


def test_shaping_already_earned_is_no_part_of_a_return():
    assert seat_returns([0, 0], [0.25, 0.75], [1.0], gamma=1.0).tolist() == [0.75, 0.25]


def test_demonstrations_give_winners_and_losers_their_own_returns():
    config = ImitationConfig(steps=1, slips=0)
    lessons = Demonstrator(settings("win"), config, 1.0, 0).play_game()
    assert sorted(set(lessons.returns.tolist())) == pytest.approx([-1 / 3, 2 / 3])
    assert lessons.masks[np.arange(len(lessons.actions)), lessons.actions].all()
    assert (lessons.masks.sum(axis=1) > 1).all()


@pytest.mark.parametrize("shaping", [0.0, 1.0])
def test_a_stream_holds_one_seat_for_a_whole_game_and_pays_that_seats_result(shaping):
    batch = BotBatch(settings("worth", shaping), 6, ["greedy", "random"], seed=1)
    env, random = SeatVecEnv(batch), np.random.default_rng(0)
    env.reset()
    seats, totals, seen = [batch.game(row).to_act for row in range(6)], np.zeros(6), set()
    for _ in range(200):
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
