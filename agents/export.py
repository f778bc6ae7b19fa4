"""A trained network as an ONNX model, for programs that have no torch."""

import json
import logging
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from gym18xx.agents.network.architecture import Architecture
from gym18xx.agents.network.module import Network
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.scripted import ScriptedAgent
from gym18xx.envs.aec import RailwayEnv
from gym18xx.envs.catalog import find_title
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.envs.files import write_atomically

FORMAT = 1
OPSET = 18
INPUTS = ("observation", "action_mask")
OUTPUTS = ("logits", "win_chance")
PACKAGES = ("onnx", "onnxscript", "onnxruntime")
POSITIONS = 1_000
POSITIONS_PER_GAME = 250
TOLERANCE = 1e-2  # of a logit. Rounding makes about 1e-5.


@dataclass(frozen=True)
class Agreement:
    positions: int
    same_action: int
    largest_difference: float


def export_onnx(policy: Policy, path: Path) -> Agreement:
    """Write the model, once it has been compared with torch."""
    if missing := [name for name in PACKAGES if find_spec(name) is None]:
        raise InputError(
            f"Exporting needs {', '.join(missing)}. Install gym18xx with its extra `onnx`: "
            "in a checkout, pip install '.[onnx]'."
        )
    if os.path.isdir(path) or not os.path.isdir(path.parent):  # rather than after the slow part
        raise InputError(
            f"Cannot write {quote(str(path), 300)}. Give a file in a folder that exists."
        )
    network = policy.network
    observations, masks = map(np.stack, zip(*islice(_positions(network), POSITIONS), strict=True))
    model = _convert(policy, observations[:2], masks[:2])
    agreement = compare(policy, model, observations, masks)
    if not agreement.largest_difference <= TOLERANCE:
        raise InputError(
            f"The exported model's logits differ from torch's by {agreement.largest_difference:g}, "
            f"so it was not written. Try other versions of {', '.join(PACKAGES)}."
        )
    write_atomically(path, model)
    return agreement


def _positions(network: Architecture) -> Iterator[tuple[NDArray[np.float32], NDArray[np.bool_]]]:
    """Yield decisions from all through the heuristic's games, at each player count in turn."""
    counts, dice = find_title(network.title).players, np.random.default_rng(0)
    for seed in count():
        env = RailwayEnv(network.title, counts[seed % len(counts)], version=network.version)
        env.reset(seed=seed)
        agent, seen = ScriptedAgent("heuristic", seed), []
        while not env.game.finished:
            for action in env.actions_for(agent.choose(env.game)):
                seen.append(env.observe(env.agent_selection))
                env.step(action)
        for place in dice.permutation(len(seen))[:POSITIONS_PER_GAME]:
            yield seen[place]["observation"], seen[place]["action_mask"] != 0


def _convert(policy: Policy, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> bytes:
    network, games = policy.network, {0: torch.export.Dim.DYNAMIC}
    for name in ("torch.onnx", "onnx_ir"):  # their warnings are about their own workings
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            Network(network, policy.weights).eval().requires_grad_(False),
            (torch.from_numpy(observations), torch.from_numpy(masks)),
            input_names=INPUTS,
            output_names=OUTPUTS,
            dynamic_shapes=(games, games),
            opset_version=OPSET,
            dynamo=True,
            optimize=False,  # a runtime does that as it loads the model
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with the paths of this machine
    program.model.metadata_props.update(
        format=str(FORMAT),
        title=network.title,
        encoding_version=str(network.version),
        temperature=str(policy.temperature),
        actions=json.dumps(list(network.encoding.action_names)),
    )
    model: bytes = program.model_proto.SerializeToString()
    return model


def compare(
    policy: Policy, model: bytes, observations: NDArray[np.float32], masks: NDArray[np.bool_]
) -> Agreement:
    import onnxruntime  # type: ignore[import-untyped]

    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    theirs = session.run(OUTPUTS[:1], dict(zip(INPUTS, (observations, masks), strict=True)))[0]
    network = Network(policy.network, policy.weights)
    with torch.inference_mode():
        ours = network(torch.from_numpy(observations), torch.from_numpy(masks))[0].numpy()
    same = int((theirs.argmax(1) == ours.argmax(1)).sum())
    return Agreement(len(ours), same, float(np.abs(theirs - ours)[masks].max()))
