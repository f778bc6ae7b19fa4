"""The `VecEnv` as Stable-Baselines3 uses it."""

import gymnasium
import numpy as np
import pytest
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.vec_env import VecFrameStack

import gym18xx
from gym18xx.agents.network.checkpoint import save_checkpoint
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.engine.moves import ACCEPT, REFUSE, kind_of
from gym18xx.envs.game import match_of
from gym18xx.envs.rewards import win_shares
from gym18xx.training.vec_env import seat_vec_env
from networks import new_policy
from playing import played


def games(env):
    """Reset, and return what the first steps show."""
    seen = [env.reset().tobytes()]
    for _ in range(3):
        seen.append(env.step(env.action_masks().argmax(1))[0].tobytes())
    return seen


@pytest.mark.parametrize("with_network", [False, True])
def test_the_seed_decides_the_games_and_a_reset_brings_new_ones(with_network, tmp_path):
    save_checkpoint(tmp_path / "rival", new_policy("mergers"))
    opponents = ["random", tmp_path / "rival"] if with_network else "random"
    env = seat_vec_env("mergers", 8, seed=1, opponents=opponents)
    first, second = games(env), games(env)
    assert first != second
    env.seed(2)
    assert games(env) not in (first, second)
    env.seed(1)
    assert (games(env), games(env)) == (first, second)


def test_an_ending_tells_the_seat_and_the_scores():
    env, ended = seat_vec_env("1830", 1, 3, seed=0, opponents="random", max_moves=40), [False]
    env.reset()
    while not ended[0]:
        seat = env.batch.game(0).to_act
        _, rewards, ended, (info,) = env.step(env.action_masks().argmax(1))
    assert info["seat"] == seat
    assert rewards[0] == pytest.approx(win_shares(info["scores"])[seat] - 1 / 3)


class First:
    def choose(self, game):
        return game.legal_moves()[0]


@pytest.mark.parametrize("reuse", [False, True])
@pytest.mark.parametrize("title", TITLES)
def test_a_game_equals_the_gymnasium_environments_to_its_final_position(title, reuse):
    env = seat_vec_env(title, 1, seed=0, opponents=First(), max_moves=50, reuse=reuse)
    seen = env.reset()
    for _ in range(3):
        seat, ended = env.batch.game(0).to_act, [False]
        single = gymnasium.make(f"gym18xx/{title}-v0", opponents=First(), seat=seat, max_moves=50)
        start = {"record": env.batch.game(0).to_record(), "upto": 0}  # with the same set-up
        expected = single.reset(seed=0, options=start)[0]
        while not ended[0]:
            assert np.array_equal(seen[0], expected)
            action = np.flatnonzero(env.action_masks()[0])[-1]
            seen, _, ended, (info,) = env.step(np.array([action]))
            expected = single.step(action)[0]
        assert single.game.finished
        assert np.array_equal(info["terminal_observation"], expected)


def test_the_final_position_is_the_learners_when_a_bot_moves_last():
    env, ended = seat_vec_env("mergers", 1, seed=0, opponents="random"), [False]
    env.reset()
    while not ended[0]:
        _, _, ended, (info,) = env.step(env.action_masks().argmax(1))
    block = env.batch.observation_blocks["seats"]
    rows = info["terminal_observation"][block.span].reshape(block.shape)[:4]
    cash, scores = rows[:, block.columns.index("cash")], np.roll(info["scores"], -info["seat"])
    assert cash / cash.sum() == pytest.approx(scores / scores.sum())


@pytest.mark.parametrize("games", [1, 32])
def test_observations_and_masks_are_the_callers_own(games):
    edited, keeper = (seat_vec_env("mergers", games, seed=0, opponents="random") for _ in range(2))
    seen, kept, copies = edited.reset(), [keeper.reset()], []
    for _ in range(10):
        copies.append(seen.copy())
        seen.fill(9)
        edited.action_masks().fill(0)
        seen = edited.step(edited.action_masks().argmax(1))[0]
        kept.append(keeper.step(keeper.action_masks().argmax(1))[0])
    np.testing.assert_equal(kept[:-1], copies)


def test_options_decide_the_next_reset_only():
    env, record = seat_vec_env("mergers", 3, opponents="random"), played("mergers").to_record()
    env.set_options([{"record": record, "upto": 40}, {}, {"record": record, "upto": 60}])
    seen = env.reset()
    begun = [env.batch.game(row).to_record() for row in range(3)]
    assert begun[0]["actions"][:40] == record["actions"][:40] != begun[1]["actions"][:40]
    assert begun[2]["actions"][:60] == record["actions"][:60]
    aec = gym18xx.env("mergers")
    aec.reset(options={"record": begun[2]})
    assert np.array_equal(seen[2], aec.last()[0]["observation"])
    env.reset()
    assert env.batch.game(0).moves_played < 40


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"record": "no-such-file.json"}, "no-such-file"),
        ({"recrod": "game.json"}, "Unknown option 'recrod'"),
        ([{}], "a list of 4"),
        ("game.json", "must be a dict"),
    ],
)
def test_bad_options_are_named(options, cause):
    def reset_with_options():
        env.set_options(options)
        env.reset()

    env = seat_vec_env("mergers", 4, opponents="random")
    with pytest.raises(gym18xx.InputError, match=cause):
        reset_with_options()


@pytest.mark.parametrize("opponents", ["random", First()])
def test_a_record_that_leaves_the_learner_no_choice_is_refused(opponents):
    env = seat_vec_env("1830", 4, opponents=opponents, max_moves=9)
    env.set_options({"record": played(moves=8).to_record()})
    with pytest.raises(gym18xx.InputError, match="before the learner's first choice"):
        env.reset()


def test_no_seed_means_a_fresh_one():
    assert games(seat_vec_env("mergers", 8, opponents="random")) != games(
        seat_vec_env("mergers", 8, opponents="random")
    )


@pytest.mark.filterwarnings("error::UserWarning")
def test_masks_and_endings_pass_through_a_wrapper():
    env, endings = VecFrameStack(seat_vec_env("mergers", 4, seed=0, max_moves=12), 2), 0
    env.reset()
    assert is_masking_supported(env)
    for _ in range(16):
        endings += env.step(get_action_masks(env).argmax(1))[2].sum()
    assert endings >= 4


@pytest.mark.parametrize(
    ("opponents", "cause"),
    [([], "a list of them"), ([3], "a list of them"), ("nobody", "Unknown agent 'nobody'")],
)
def test_bad_opponents_are_named(opponents, cause):
    with pytest.raises(gym18xx.InputError, match=cause):
        seat_vec_env(opponents=opponents)


def test_a_network_opponent_refuses_the_learners_deals():
    env = seat_vec_env("1830", 8, variants=["deals"], opponents="trained", seed=0)
    env.reset()
    dice = np.random.default_rng(0)
    for _ in range(150):
        env.step(np.array([dice.choice(mask.nonzero()[0]) for mask in env.action_masks()]))
    games = [env.batch.game(row) for row in range(8)]
    moves = {kind_of(move) for game in games for move in match_of(game).history.to_list()}
    assert REFUSE in moves
    assert ACCEPT not in moves
