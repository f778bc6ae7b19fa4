"""The encodings of each title, by version."""

from functools import cache

from gym18xx.envs.catalog import Entry, find_rules, find_title
from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.standard import StandardEncoding
from gym18xx.envs.engine.errors import InputError, one_of, quote

VERSIONS = (0, 1)  # a released one never changes. A new one is added beside it.


def find_encoding(title_id: str, version: object = 0) -> Encoding:
    if isinstance(version, bool) or not isinstance(version, int) or version not in VERSIONS:
        raise InputError(f"Unknown version {quote(version)}. {title_id} has: {one_of(VERSIONS)}.")
    return _build(find_title(title_id), version)


@cache
def _build(entry: Entry, version: int) -> Encoding:
    if version:
        return _build(entry, version - 1).extended()
    rules = find_rules(entry.id, entry.players[-1])
    encoding: Encoding = entry.part("encoding", "ENCODING", StandardEncoding)(rules)
    return encoding
