"""The encodings of each title, by version."""

from collections.abc import Callable
from functools import cache

from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.titles.catalog import title_module


def versions_of(title_id: str) -> dict[int, Callable[[], Encoding]]:
    """A released version never changes. A new one is added beside it."""
    return dict(title_module("gym18xx.envs.encoding", title_id).VERSIONS)


def find_encoding(title_id: str, version: object = 0) -> Encoding:
    versions = versions_of(title_id)
    if isinstance(version, bool) or not isinstance(version, int) or version not in versions:
        raise InputError(f"Unknown version {quote(version)}. {title_id} has: {one_of(versions)}.")
    return _build(title_id, version)


@cache
def _build(title_id: str, version: int) -> Encoding:
    return versions_of(title_id)[version]()
