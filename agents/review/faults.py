"""Opens a record as far as its actions can be read."""

import re
from bisect import bisect_left
from typing import Any

from gym18xx.envs.engine.errors import RecordError
from gym18xx.envs.records.header import OURS, our_part
from gym18xx.envs.records.recorder import Playback, Recorder
from gym18xx.envs.records.standing import MOST_ACTIONS, standing_actions
from gym18xx.envs.records.transcript.writing import read_transcript

OF_AN_ACTION = "Bad record: Action "
BAD_LINE = "gym18xx_bad_line"  # what is wrong with the rest of a transcript
MOST_CUTS = 8


def sound_transcript(text: str) -> dict[str, Any]:
    """Return the record up to the first bad line, for `readable_part`."""
    rows, faults = re.split(r"\r\n?|\n", text), list[RecordError]()
    for _ in range(MOST_CUTS):
        try:
            record = read_transcript("\n".join(rows))
        except RecordError as error:
            faults.append(error)
        else:
            if not faults:
                return record
            if record["actions"] and record["actions"][-1]["type"] == "run_routes":
                record["actions"].pop()  # the bad line may be one of its routes
            return record | {BAD_LINE: str(faults[-1])}
        if not (line := re.match(r"Line (\d+) ", str(faults[-1]))):
            break
        del rows[int(line[1]) - 1 :]
    raise faults[0]


def readable_part(
    record: dict[str, Any], recorder: type[Recorder], most_actions: int = MOST_ACTIONS
) -> tuple[Playback, str | None]:
    """An action with no type, or an undo to nowhere, is refused before any is played.

    Return the actions before it, and what is wrong. An illegal one shows only once it is played.
    """
    record = dict(record)
    bad_line = record.pop(BAD_LINE, None)
    try:
        return Playback(record, recorder, most_actions), str(bad_line) if bad_line else None
    except RecordError as error:
        if not str(error).startswith(OF_AN_ACTION):
            raise
        fault = str(error).removeprefix("Bad record: ")
    actions = record["actions"]
    sound = bisect_left(range(len(actions)), True, key=lambda last: _fails(actions[: last + 1]))
    part = record | {"actions": actions[:sound]}
    if isinstance(offers := our_part(record).get("offers"), list):
        count = len(standing_actions(part["actions"]).entries)
        earlier = [offer for offer in offers if not _is_later(offer, count)]
        part[OURS] = record[OURS] | {"offers": earlier}
    return Playback(part, recorder, most_actions), fault


def _fails(actions: list[Any]) -> bool:
    try:
        standing_actions(actions)
    except RecordError:
        return True
    return False


def _is_later(offer: object, count: int) -> bool:
    after = offer.get("after") if isinstance(offer, dict) else None
    return isinstance(after, int) and after > count
