"""Carries an `entity` network over to another title, by the names of its inputs and actions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gym18xx.agents.network.entity import Entity
from gym18xx.agents.network.kinds import find_architecture
from gym18xx.agents.network.policy import Policy
from gym18xx.envs.engine.errors import InputError, quote

# By weight: the axis that depends on the title, and the names along it.
Axes = dict[str, tuple[int, list[str]]]
SITES = "site"


def transferred(policy: Policy, title: str) -> Policy:
    old = policy.network
    if not isinstance(old, Entity):
        raise InputError(
            f"Only an entity network carries over to another title, and this is {quote(old.kind)}."
        )
    new = find_architecture(old.kind, title, old.version, old.width, old.depth)
    assert isinstance(new, Entity)
    weights, theirs = dict(policy.weights), _axes(old)
    for name, (axis, names) in _axes(new).items():
        mix = _mix(names, theirs[name][1], in_order=name != SITES)
        mixed = np.tensordot(mix, weights[name], (1, axis))
        weights[name] = np.ascontiguousarray(np.moveaxis(mixed, 0, axis))
    # What it knew of one company or hex says nothing of those here.
    for name in ("identity", "place", "place_for"):
        weights[name] = np.tile(weights[name].mean(0), (new.initial[name].shape[0], 1))
    return replace(policy, network=new, weights=weights)


def _axes(network: Entity) -> Axes:
    parts, actions = network.parts, network.encoding.action_names
    columns = [c for block in network.encoding.blocks for _ in block.rows for c in block.columns]
    game, seat, company, site = (
        [columns[place] for place in places]
        for places in (parts.game, parts.seats[0], parts.companies[0], parts.sites[0][1:])
    )
    plain = [actions[action] for action in network.plain_actions]
    verbs = [actions[parts.verb_of.index(verb)] for verb in range(network.verbs)]
    verbs += ["share's worth", "presidency's worth"]
    return {
        "setting.weight": (1, game + [f"rivals' {column}" for column in seat]),
        "seat_in.weight": (1, seat + ["holdings"] * 2 * network.small),
        "company_in.weight": (1, company),
        "site_in.weight": (1, site),
        "game_policy.weight": (0, plain),
        "game_policy.bias": (0, plain),
        "company_head.weight": (0, verbs),
        "company_head.bias": (0, verbs),
        SITES: (0, [actions[action] for action in parts.site_actions]),
    }


def _mix(ours: Sequence[str], theirs: Sequence[str], in_order: bool) -> NDArray[np.float32]:
    """Return how much each of our names takes from each of theirs.

    Names are alike if they differ only in words that one title lacks, as `bid on SV` and
    `bid on TR` do. Those pair off in order, from the cheapest private or par to the dearest.
    Hexes have no order, so each takes the mean. A name with no like starts from nothing.
    """
    common = set(" ".join(ours).split()) & set(" ".join(theirs).split())
    alike: dict[tuple[str, ...], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, names in enumerate((ours, theirs)):
        for index, name in enumerate(names):
            if any(words := tuple(word * (word in common) for word in name.split())):
                alike[words][side].append(index)
    mix = np.zeros((len(ours), len(theirs)), np.float32)
    for rows, columns in alike.values():
        if columns and in_order:
            steps = np.linspace(0, len(columns) - 1, len(rows)).round().astype(int)
            mix[rows, np.take(columns, steps)] = 1
        elif columns:
            mix[np.ix_(rows, columns)] = 1 / len(columns)
    return mix
