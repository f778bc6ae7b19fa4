"""Whole games of the frozen bot. A change of the rules, the bot or the encoding shows as a diff."""

import hashlib
from pathlib import Path

import pytest

import gym18xx
from gym18xx.envs.game import match_of

GAMES = {
    "1830-4p-bonds": ("1830", 4, ["bonds"]),
    "1830-3p": ("1830", 3, []),
    "1830-6p-bonds-brown": ("1830", 6, ["bonds", "multiple_brown_from_ipo"]),
    "1889-4p": ("1889", 4, []),
    "18chesapeake-2p": ("18chesapeake", 2, []),
    "18chesapeake-4p": ("18chesapeake", 4, []),
}


def first_actions_of_added_moves(env):
    state = match_of(env.game).state
    added = filter(state.added_by_correction, state.legal().to_list())
    return [env.settings.encoding.action_of(move, 0) for move in added]


def playthrough(title, players, variants):
    """Yield a line for each move with its actions, then a digest of all that the seats saw."""
    env = gym18xx.env(title, players, variants, version=0)
    env.reset(seed=0)
    agents = [gym18xx.load_agent("heuristic-v1", seat) for seat in range(players)]
    digest = hashlib.sha256()
    while not env.game.finished:
        seat = env.game.to_act
        move = agents[seat].choose(env.game)
        actions = env.actions_for(move)
        yield f"{seat} {move} {actions}"
        for action in actions:
            seen = env.last()[0]
            # The digests are older than the corrected rulings, so they pin all but those moves.
            seen["action_mask"][first_actions_of_added_moves(env)] = 0
            for array in seen.values():
                digest.update(array.tobytes())
            env.step(action)
    yield f"{env.game.end_reason} {env.game.scores()}"
    yield f"observations {digest.hexdigest()}"


@pytest.mark.parametrize("name", GAMES)
def test_a_golden_game_is_unchanged(name, golden_lines):
    path, lines = Path(__file__).with_name(f"{name}.txt"), list(playthrough(*GAMES[name]))
    assert lines == golden_lines(path, lines)
