import copy
import pickle
import sys

import gymnasium
import pytest

import gym18xx
from gym18xx.agents.bots.registry import BOT_NAMES, bots_of
from gym18xx.envs.catalog import TITLES

BOTS = [(title, name) for title in TITLES for name in bots_of(title)]
FIRST_MOVE = """
class Bot:
    def __init__(self, seed):
        self.seed = seed

    def choose(self, game):
        return game.legal_moves()[0]

class Tuned(Bot):
    def __init__(self, seed, depth=1, *, topK=None):
        self.built = seed, depth, topK

class Oout(Bot):
    def __init__(self, seed, needed, **others):
        self.others = others

class Seedless:
    def choose(self, game): ...
"""


def play(game, agent, moves):
    played = []
    while not game.finished and len(played) < moves:
        played.append(agent.choose(game))
        game.play(played[-1])
    return played


@pytest.mark.parametrize(("title", "name"), BOTS)
def test_a_seed_fixes_a_bots_game_and_another_seed_changes_it(title, name):
    games = [
        play(gym18xx.Game(title, seed=0), gym18xx.load_agent(name, seed), 300)
        for seed in (1, 1, 2, 3, 4)
    ]
    assert games[0] == games[1]
    assert any(other != games[0] for other in games[2:])


@pytest.mark.parametrize(("title", "name"), BOTS)
@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda pair: pickle.loads(pickle.dumps(pair))])
def test_a_copied_bot_plays_on_alike(title, name, twin_of):
    game, agent = gym18xx.Game(title), gym18xx.load_agent(name, 5)
    play(game, agent, 60)
    twin = twin_of((game, agent))
    assert play(*twin, 250) == play(game, agent, 250)


@pytest.mark.parametrize(("title", "name"), BOTS)
def test_choosing_leaves_the_game_unchanged(title, name):
    game, agent = gym18xx.Game(title), gym18xx.load_agent(name)
    for _ in range(400):
        if game.finished:
            break
        before = game.snapshot(), game.legal_moves()
        move = agent.choose(game)
        assert (game.snapshot(), game.legal_moves()) == before
        game.play(move)


def test_a_name_may_have_any_letter_case():
    game = gym18xx.Game("1830")
    assert gym18xx.load_agent(" Greedy").choose(game) == gym18xx.load_agent("greedy").choose(game)


def test_a_users_class_is_found_in_the_current_folder_and_given_the_seed(tmp_path, monkeypatch):
    (tmp_path / "first_move.py").write_text(FIRST_MOVE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [path for path in sys.path if path])
    assert gym18xx.load_agent("first_move:Bot", seed=7).seed == 7
    assert gym18xx.load_agent("first_move:Bot", seed=2**40 + 7).seed == 7
    with pytest.raises(gym18xx.InputError, match="no class 'Robot' with a method choose"):
        gym18xx.load_agent("first_move:Robot")
    with pytest.raises(gym18xx.InputError, match=r"Seedless\(seed=\.\.\.\)"):
        gym18xx.load_agent("first_move:Seedless")


def test_a_users_class_takes_settings(tmp_path, monkeypatch):
    (tmp_path / "with_settings.py").write_text(FIRST_MOVE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert gym18xx.load_agent("with_settings:Tuned[depth=3]", 5).built == (5, 3, None)
    assert gym18xx.load_agent("with_settings:Tuned[topK=A/b.pt]").built == (0, 1, "A/b.pt")
    assert gym18xx.load_agent("with_settings:Oout[needed=1, x=true]").others == {"x": True}
    for name, message in {
        "Tuned[deep=3]": "has no setting 'deep'. It has: depth, topK",
        "Bot[depth=3]": "has no setting 'depth'. It has none",
        "Tuned[seed=3]": "sets 'seed'",
        "Tuned[depth": "Cannot read the settings",
        "Oout": "'needed'",
    }.items():
        with pytest.raises(gym18xx.InputError, match=message):
            gym18xx.load_agent(f"with_settings:{name}")


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("heuristc", r"Unknown agent 'heuristc'.*random.*heuristic-v1"),
        ("no_such_module:Bot", "Cannot import 'no_such_module'"),
        (5, "name or its path, not 5"),
        ("", "Unknown agent ''"),
    ],
)
def test_an_unknown_agent_is_refused_with_what_would_work(agent, message):
    with pytest.raises(gym18xx.InputError, match=message):
        gym18xx.load_agent(agent)


def test_a_finished_game_has_no_move_to_choose():
    game, agent = gym18xx.Game("1830", max_moves=3), gym18xx.load_agent("random")
    play(game, agent, 3)
    with pytest.raises(gym18xx.IllegalMoveError, match="game is over"):
        agent.choose(game)


def test_each_other_seat_may_have_its_own_opponent():
    env = gymnasium.make("gym18xx/1830-v0", players=3, opponents=["greedy", "heuristic"], seat=2)
    env.reset(seed=0)
    assert env.unwrapped.game.to_act == 2
    assert env.action_masks().any()
    assert {seat: agent.name for seat, agent in env.unwrapped._agents.items()} == {
        0: "greedy",
        1: "heuristic",
    }
    with pytest.raises(gym18xx.InputError, match="one agent or a list of 2"):
        gymnasium.make("gym18xx/1830-v0", players=3, opponents=["greedy"])


@pytest.mark.parametrize("name", ["mine.py:Bot", "./mine:Bot", "mine.py", "mine"])
def test_a_bot_that_is_named_by_its_file_is_told_its_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").touch()
    with pytest.raises(
        gym18xx.InputError, match=f"Write 'mine:{'Bot' if ':' in name else 'Class'}'"
    ):
        gym18xx.load_agent(name)


def test_the_names_of_the_bots_are_those_of_all_titles():
    assert set(BOT_NAMES) == {name for title in TITLES for name in bots_of(title)}
