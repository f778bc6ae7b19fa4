"""The kinds of network, by the name that a config and a card give them."""

import re
from functools import lru_cache

from gym18xx.agents.network.architecture import KINDS, Architecture, Kind
from gym18xx.agents.network.entity import Entity
from gym18xx.agents.network.residual import Residual
from gym18xx.agents.network.shared.model import Shared
from gym18xx.agents.user_code import CLASS
from gym18xx.envs.encoding.extension import Extension
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine.errors import InputError, one_of, quote

MOST_WIDTH = 2_048
MOST_DEPTH = 16


def check_kind(kind: Kind) -> Kind:
    """A class keeps its letter case. Nothing is imported."""
    if re.fullmatch(CLASS, kind.strip()):
        return kind.strip()
    if kind.strip().lower() not in KINDS:
        raise InputError(
            f"Unknown kind of network {quote(kind)}. Give {one_of(KINDS)}, or module:Class."
        )
    return kind.strip().lower()


@lru_cache(maxsize=32)
def find_architecture(kind: Kind, title: str, version: int, width: int, depth: int) -> Architecture:
    """A kind that names a class is imported, so it must come from the user, and not from a file."""
    encoding = find_encoding(title, version)
    if kind not in KINDS:
        from gym18xx.agents.network.own import Own  # loads torch

        return Own(kind, encoding, width, depth)
    if kind == "residual":
        return Residual(encoding, width, depth)
    if kind == "entity" and isinstance(encoding, Extension):
        return Entity(encoding, width, depth)
    if (
        kind == "shared"
        and version == 0
        and {"seats", "companies"} <= {b.name for b in encoding.blocks}
    ):
        return Shared(encoding, width, depth)
    raise InputError(
        f"The {kind} network cannot read version {version} of {title}. `entity` reads version 1, "
        "`shared` reads version 0 of the shipped titles, and `residual` reads any."
    )
