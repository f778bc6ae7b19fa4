"""Plays many games of a network at once, since a call costs as much as dozens of rows."""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.bots.abstainer import narrow
from gym18xx.agents.checkpoint import Policy
from gym18xx.agents.drawing import consult
from gym18xx.agents.policy import plain_move
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import NO_MOVE
from gym18xx.envs.rewards import Rewards
from gym18xx.envs.settings import raw_arrays
from gym18xx.envs.table import Buffers, Table
from gym18xx.training.study.scripts import Result, Script

# It yields an observation with its mask, and is sent the logits.
Asker = Generator[tuple[NDArray[Any], NDArray[Any]], NDArray[np.float32], Result]


def _choose(
    policy: Policy, encoding: Encoding, view: Match, dice: np.random.Generator
) -> Asker[int]:
    """Choose as `PolicyAgent` does."""
    if (move := plain_move(view)) != NO_MOVE:
        return move
    buffers = Buffers(encoding, 1)
    table = Table(encoding, Rewards("win", 0), view, buffers, 0, deals=False)
    while move == NO_MOVE:
        options = table.chooser.options.to_list()
        logits: NDArray[np.float32] = np.zeros(1, np.float32)
        if len(options) > 1:
            table.observe(view.state.to_act)
            logits = (yield raw_arrays(buffers, 1))[options]
        noise = policy.temperature * dice.gumbel(size=len(options))
        move = table.chooser.advance(options[np.argmax(logits + noise)])
    return move


def _follow(policy: Policy, script: Script[Result]) -> Asker[Result]:
    encoding, seated = policy.network.encoding, None
    try:
        bout, allowed = next(script)
        while True:
            if bout is not seated:
                seated, dice = bout, [np.random.default_rng(seed) for seed in bout.seeds]
            seat = bout.match.state.to_act
            view = bout.match.view(seat)
            if allowed is not None:
                narrow(view.state, allowed)
            move = yield from _choose(policy, encoding, view, dice[seat])
            bout, allowed = script.send(bout.play(move, allowed))
    except StopIteration as end:
        result: Result = end.value
        return result


def play_together(policy: Policy, scripts: Sequence[Script[Result]]) -> list[Result]:
    askers = [_follow(policy, script) for script in scripts]
    results: dict[int, Result] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(askers)))
    while True:
        questions = {}
        for index, logits in answers.items():
            try:
                questions[index] = askers[index].send(logits)
            except StopIteration as end:
                results[index] = end.value
        if not questions:
            return [results[index] for index in range(len(askers))]
        raw, masks = (np.concatenate(arrays) for arrays in zip(*questions.values(), strict=True))
        answers = dict(zip(questions, consult(policy.network, raw, masks != 0)[0], strict=True))
