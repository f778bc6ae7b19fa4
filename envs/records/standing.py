"""The actions that still stand once undo, redo, chat and programs are resolved."""

from bisect import bisect_right
from typing import Any, NamedTuple

from gym18xx.envs.engine.errors import RecordError, quote
from gym18xx.envs.records.fields import Action, as_list, as_object, as_text, required

MOST_ACTIONS = 100_000


class Entry(NamedTuple):
    """An action, with the number by which an error names it."""

    number: str
    type: str
    action: Action

    def fault(self, problem: object) -> RecordError:
        return RecordError(f"Action {self.number} ({quote(self.type, 40)}): {problem}")


def make_entry(action: object, number: str) -> Entry:
    try:
        fields = as_object(action, "an action")
        return Entry(number, as_text(required(fields, "type"), "'type'").lower(), fields)
    except RecordError as error:
        raise RecordError(f"Action {number}: {error}") from None


def standing_actions(actions: list[Any]) -> list[Entry]:
    entries: list[Entry] = []
    places: list[int] = []  # of the actions that stand or could be redone
    standing = 0  # how many of them stand
    redo: list[int] = []
    place_of: dict[str, int] = {"0": -1}
    for place, action in enumerate(actions):
        given = _id(action.get("id")) if isinstance(action, dict) else ""
        entry = make_entry(action, given or str(place + 1))
        entries.append(entry)
        if entry.type == "undo":
            redo.append(standing)
            standing = _undo(entry, places, standing, place_of)
        elif entry.type == "redo":
            if not redo:
                raise entry.fault("no undo comes before it, so there is nothing to redo")
            standing = redo.pop()
        elif entry.type != "message" or action.get("auto_actions"):
            places[standing:] = [place]
            standing += 1
            redo.clear()
        # An action without an id goes by its place, unless another has that number for its id.
        if given or entry.number not in place_of:
            place_of[entry.number] = place
    return _with_followers([entries[place] for place in places[:standing]])


def _id(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return quote(value, 24).strip("'") if isinstance(value, int | str) else ""


def _undo(entry: Entry, places: list[int], standing: int, place_of: dict[str, int]) -> int:
    target = entry.action.get("action_id")
    if target is None:
        if standing == 0:
            raise entry.fault("no action stands before it, so there is nothing to undo")
        return standing - 1
    if _id(target) not in place_of:
        raise entry.fault(f"action_id {quote(target)} is neither 0 nor an earlier action's id")
    return bisect_right(places, place_of[_id(target)], hi=standing)


def _with_followers(entries: list[Entry]) -> list[Entry]:
    result = []
    for entry in entries:
        result.append(entry)
        if not entry.action.get("auto_actions"):
            continue
        try:
            room = max(MOST_ACTIONS - len(result), 0)
            followers = as_list(entry.action["auto_actions"], "'auto_actions'", room)
        except RecordError as error:
            raise entry.fault(error) from None
        for index, follower in enumerate(followers, 1):
            result.append(make_entry(follower, f"{entry.number}, auto action {index}"))
    return [
        entry
        for entry in result
        if entry.type not in ("message", "log") and not entry.type.startswith("program_")
    ]
