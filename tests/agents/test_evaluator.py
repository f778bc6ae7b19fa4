"""Play in C, play in NumPy and learning in torch give the same answers."""

import subprocess
import sys
from functools import cache

import numpy as np
import pytest
import torch

import gym18xx
from gym18xx.agents.network import evaluator
from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.network.kinds import find_architecture
from gym18xx.agents.network.module import Network
from gym18xx.envs.catalog import TITLES, find_title
from gym18xx.envs.settings import scales_of

NETWORKS = [
    ("entity", 1, 128, 1),
    ("entity", 1, 21, 0),
    ("shared", 0, 50, 2),
    ("residual", 1, 9, 1),
]
needs_kernel = pytest.mark.skipif(evaluator.Kernel is None, reason="the kernel is not compiled")


@cache
def positions(title):
    """Observations and masks from all through games at the least and the most players."""
    seen, counts = [], find_title(title).players
    for players in (counts[0], counts[-1]):
        env = gym18xx.env(
            title, players, {"bonds", "wales"} & set(TITLES[title].variants), version=1
        )
        env.reset(seed=0)
        bot = gym18xx.load_agent("heuristic")
        while not env.game.finished:
            for action in env.actions_for(bot.choose(env.game)):
                seen.append(env.last()[0])
                env.step(action)
    seen = seen[:: len(seen) // 150]
    return [np.stack([one[key] for one in seen]) for key in ("observation", "action_mask")]


def batch_of(network):
    observations, masks = positions(network.title)
    scales = scales_of(network.encoding)
    raw = np.rint(observations[:, : len(scales)] / scales).astype(np.int16)
    return raw, raw.shape[1], [*range(len(raw))], masks.sum(1).tolist(), masks.nonzero()[1].tolist()


def lively_weights(network):
    """A new network's heads are nearly zero, which would hide a fault in them."""
    random = np.random.default_rng(1)
    return {
        name: weight + random.normal(0, 0.05, weight.shape).astype(np.float32)
        for name, weight in network.new_weights(0).items()
    }


@pytest.mark.parametrize("in_c", [pytest.param(True, marks=needs_kernel), False])
@pytest.mark.parametrize(("kind", "version", "width", "depth"), NETWORKS)
@pytest.mark.parametrize("title", TITLES)
def test_the_evaluator_agrees_with_torch(title, kind, version, width, depth, in_c):
    network = find_architecture(kind, title, version, width, depth)
    weights, batch = lively_weights(network), batch_of(network)
    own, module = evaluator.Evaluator(network, weights, in_c), Network(network, weights)
    logits, judged = own.judge(*batch)
    observations, masks = map(torch.tensor, positions(title))
    with torch.no_grad():
        learned = module.judge(Decisions.read(network, batch[0], *batch[2:]))[0]
        observed = module.observe(observations[:, : batch[1]], masks != 0)[0]
    assert np.std(logits) > 0.01
    for theirs in (learned, observed):
        np.testing.assert_allclose(logits, theirs.logits, atol=2e-4, rtol=1e-4)
        np.testing.assert_allclose(own.values(judged), theirs.values, atol=2e-4)


@needs_kernel
@pytest.mark.parametrize(("kind", "version", "width", "depth"), NETWORKS)
def test_a_position_gets_exactly_the_same_logits_alone(kind, version, width, depth):
    network = find_architecture(kind, "1830", version, width, depth)
    own = evaluator.Evaluator(network, lively_weights(network))
    raw, size, rows, counts, actions = batch_of(network)
    options = np.split(actions, np.cumsum(counts)[:-1])
    alone = [own.judge(raw, size, [r], [counts[r]], options[r].tolist())[0] for r in rows[::-1]]
    assert sum(alone[::-1], []) == own.judge(raw, size, rows, counts, actions)[0]  # noqa: RUF017


@needs_kernel
@pytest.mark.parametrize(
    "wrong", [{2: [10**6]}, {2: [-1]}, {3: [3]}, {3: [10**6]}, {4: [0, 10**6]}, {1: 5}]
)
def test_the_kernel_reads_nothing_outside_its_arrays(wrong):
    network = find_architecture("entity", "mergers", 1, 16, 0)
    own, (raw, size, *_) = evaluator.Evaluator(network, network.new_weights(0)), batch_of(network)
    arguments = dict(enumerate([raw, size, [0], [2], [0, 1]]))
    assert len(own.judge(*arguments.values())[0]) == 2
    with pytest.raises((IndexError, ValueError)):
        own.judge(*(arguments | wrong).values())


def test_some_decisions_of_a_batch_are_the_batch_of_those_decisions():
    network = find_architecture("entity", "1830", 1, 16, 0)
    raw, _, rows, counts, actions = batch_of(network)
    some = np.random.default_rng(0).permutation(rows)[:40]
    options = np.split(actions, np.cumsum(counts)[:-1])
    read = [Decisions.read(network, raw, [row], [counts[row]], options[row]) for row in some]
    taken = Decisions.read(network, raw, rows, counts, actions).take(some)
    assert taken.facts.any()
    np.testing.assert_equal(vars(taken), vars(Decisions.join(read)))


@pytest.mark.parametrize("without", ["", "gym18xx.agents.network._kernel"])
def test_playing_imports_no_torch(without):
    script = (
        f"import sys; sys.modules[{without!r}] = None; import gym18xx\n"
        "for name in ('trained', 'trained-v1', 'search[simulations=2]'):\n"
        "    game = gym18xx.Game('1830'); game.play(gym18xx.load_agent(name).choose(game))\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
