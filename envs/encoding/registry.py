"""The encodings of each title, by version."""

from collections.abc import Callable
from functools import cache

from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.t1830 import Encoding1830
from gym18xx.envs.engine.errors import InputError, one_of, quote

# A released version never changes. A new one is added beside it.
ENCODINGS: dict[str, dict[int, Callable[[], Encoding]]] = {"1830": {0: Encoding1830}}


def find_encoding(title_id: str, version: object = 0) -> Encoding:
    versions = ENCODINGS[title_id]
    if isinstance(version, bool) or not isinstance(version, int) or version not in versions:
        raise InputError(f"Unknown version {quote(version)}. {title_id} has: {one_of(versions)}.")
    return _build(title_id, version)


@cache
def _build(title_id: str, version: int) -> Encoding:
    return ENCODINGS[title_id][version]()
