"""Bad input gets an error that names the cause and what would work."""

import gymnasium
import numpy as np
import pytest

import gym18xx
from gym18xx import IllegalMoveError, InputError
from playing import played, position_of


def single_seat(**arguments):
    return gymnasium.make("gym18xx/1830-v0", **{"opponents": "random"} | arguments)


ENVIRONMENTS = [gym18xx.env, gym18xx.BatchEnv, single_seat]


@pytest.fixture
def env():
    env = gym18xx.env("1830", 4)
    env.reset()
    return env


@pytest.mark.parametrize("make", [gym18xx.Game, *ENVIRONMENTS])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"title": "1846"}, "title '1846'.*1830"),
        ({"variants": ["bond"]}, "variant 'bond'.*bonds"),
        ({"variants": 5}, "list of names, not 5"),
        ({"players": 1}, "2 to 6, not 1"),
        ({"players": 7}, "2 to 6, not 7"),
        ({"players": "4"}, "2 to 6, not '4'"),
        ({"max_moves": 0}, "max_moves.*not 0"),
    ],
)
def test_bad_settings(make, arguments, message):
    with pytest.raises(InputError, match=message):
        make(**arguments)


@pytest.mark.parametrize("make", ENVIRONMENTS)
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"reward": "money"}, "'money'.*win, rank, worth"),
        ({"shaping": -1}, "shaping.*-1"),
        ({"shaping": float("nan")}, "shaping.*nan"),
        ({"version": 99}, "version 99.*0"),
    ],
)
def test_bad_settings_of_an_environment(make, arguments, message):
    with pytest.raises(InputError, match=message):
        make(**arguments)


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (gym18xx.env, {"render_mode": "video"}, "'video'.*ansi"),
        (gym18xx.env, {"illegal": "ignore"}, "raise, first, not 'ignore'"),
        (gym18xx.BatchEnv, {"games": 0}, "games.*not 0"),
        (single_seat, {"seat": 4}, "0 to 3, not 4"),
        (single_seat, {"opponents": ["random"] * 2}, "list of 3"),
        (single_seat, {"opponents": "nobody"}, "'nobody'.*random"),
    ],
)
def test_bad_settings_of_one_environment(make, arguments, message):
    with pytest.raises(InputError, match=message):
        make(**arguments)


def test_numbers_from_numpy_and_loosely_written_names_are_accepted():
    env = gym18xx.env(1830, np.int64(3), " Bonds", version=np.int64(0), shaping=np.float32(0.5))
    env.reset(seed=np.uint32(7))
    assert (env.game.title, env.game.players, env.game.variants) == ("1830", 3, ("bonds",))


def test_variants_may_come_from_a_generator():
    env = gym18xx.env(variants=iter(["bonds"]), max_cycles=10)
    assert env.game.variants == ("bonds",)


def test_an_illegal_move_names_the_rule_and_the_legal_moves_and_changes_nothing():
    game = gym18xx.Game("1830", 4)
    before = position_of(game)
    with pytest.raises(
        IllegalMoveError, match=r"player_0 cannot bid \$601 on BO.*\$225 to \$600.*buy SV"
    ) as caught:
        game.play(game.legal_moves()[-1].at(601))
    assert caught.value.rule in str(caught.value)
    assert position_of(game) == before


@pytest.mark.parametrize("thing", [0, "pass", None])
def test_only_a_move_can_be_played(thing):
    with pytest.raises(IllegalMoveError, match=r"not a move.*legal_moves"):
        gym18xx.Game().play(thing)


def test_a_price_is_a_whole_number_on_a_priced_move():
    passing, *_, bid = gym18xx.Game("1830", 4).legal_moves()
    with pytest.raises(IllegalMoveError, match="no price"):
        passing.at(5)
    for price in (-1, 230.5, "230", 10**20):
        with pytest.raises(IllegalMoveError, match="225 to 600"):
            bid.at(price)


def test_no_move_is_played_or_chosen_after_the_end():
    game = played(max_moves=3)
    with pytest.raises(IllegalMoveError, match="over"):
        game.play(gym18xx.Game().legal_moves()[0])
    with pytest.raises(IllegalMoveError, match="over"):
        gym18xx.load_agent("random").choose(game)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (0, r"0 \(price lowest\) is masked out"),
        (np.array(0), r"0 \(price lowest\) is masked out"),
        (-1, "-1 is outside"),
        (10**30, "is outside"),
        (21.0, "21.0 is not an integer"),
        (None, "None is not an integer"),
        (True, "True is not an integer"),
        (np.array([21, 22]), "not an integer"),
    ],
)
def test_an_illegal_action_is_named_with_the_legal_ones_and_changes_nothing(env, action, cause):
    before = env.last()
    with pytest.raises(IllegalMoveError, match=rf"{cause}.*player_0: 21 \(pass\)"):
        env.step(action)
    np.testing.assert_equal(env.last(), before)


def test_a_move_given_as_an_action_points_to_actions_for(env):
    with pytest.raises(IllegalMoveError, match="actions_for"):
        env.step(env.game.legal_moves()[0])


def test_an_unknown_agent_is_named_with_the_known_ones(env):
    for ask in (env.observe, env.action_space, env.observation_space):
        with pytest.raises(InputError, match=r"'player_4'.*player_0"):
            ask("player_4")


@pytest.mark.parametrize(
    "use",
    [
        lambda: gym18xx.env().step(0),
        lambda: gym18xx.env().last(),
        lambda: list(gym18xx.env().agent_iter()),
        lambda: gym18xx.BatchEnv(games=1).step([0]),
        lambda: single_seat().unwrapped.step(0),
    ],
    ids=["step", "last", "agent_iter", "batch", "single seat"],
)
def test_an_environment_must_be_reset_first(use):
    with pytest.raises(InputError, match=r"reset\(\)"):
        use()


def test_playing_on_an_environments_game_directly_is_caught(env):
    env.game.play(env.game.legal_moves()[0])
    with pytest.raises(InputError, match="actions_for"):
        env.step(21)
    env.reset()
    assert env.observe("player_0")["action_mask"].any()
