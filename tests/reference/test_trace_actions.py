"""Each move of each trace can be made with the environments' actions."""

import gzip
import json

import pytest

import gym18xx
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine import moves as m
from gym18xx.envs.engine.routes import best_revenue
from gym18xx.envs.game import match_of
from reference.test_traces import TRACES

pytestmark = pytest.mark.reference


@pytest.mark.parametrize("path", TRACES)
def test_each_move_maps_to_actions_and_back(path):
    record = json.loads(gzip.decompress(path.read_bytes()))["record"]
    whole = match_of(gym18xx.load_record(record))
    match = whole.restarted()
    chooser = Chooser(find_encoding(whole.rules.title_id), match)
    for number, move in enumerate(whole.history.to_list()):
        state = match.state
        if m.kind_of(move) == m.RUN and m.price_of(move) == best_revenue(state, state.operator):
            move = m.make(m.RUN, m.BEST)
        if not state.legal().has(move):
            words = whole.rules.describe(move)
            assert (
                words.startswith(("run routes for", "exchange", "use CS", "use MF"))
                or m.kind_of(move) == m.END_GAME
            )
            match.apply(move)
            chooser.begin_move()
            continue
        actions = chooser.actions_for(move)
        while match.history.count == number:
            forced = chooser.options.count == 1
            action = chooser.options.items[0] if forced else actions.pop(0)
            assert chooser.allows(action), f"move {number}"
            chooser.take(action)
        assert (match.history.items[number], actions) == (move, [])
    assert match.state.snapshot() == whole.state.snapshot()
