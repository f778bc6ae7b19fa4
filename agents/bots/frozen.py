"""Keeps a frozen bot's play the same when a corrected ruling adds moves."""

from gym18xx.agents.bots.abstainer import narrow
from gym18xx.envs.engine.state import State


def without_corrections(state: State) -> State:
    """Return the state, or a copy that lists none of the moves that corrected rulings added."""
    legal = state.legal()
    for index in range(legal.count):
        if state.added_by_correction(legal.items[index]):
            allowed = [move for move in legal.to_list() if not state.added_by_correction(move)]
            return narrow(state.copy(), allowed)
    return state
