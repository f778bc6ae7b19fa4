"""The actions that still stand once undo, redo, chat and programs are resolved."""

from bisect import bisect_right
from typing import Any, NamedTuple

from gym18xx.envs.engine.errors import RecordError, quote
from gym18xx.envs.records.fields import Action, as_list, as_object, as_text, required

MOST_ACTIONS = 100_000
CHAT = ("message", "log")


class Entry(NamedTuple):
    """An action, with the number by which an error names it."""

    number: str
    type: str
    action: Action

    def fault(self, problem: object) -> RecordError:
        return RecordError(f"Action {self.number} ({quote(self.type, 40)}): {problem}")


class Standing(NamedTuple):
    entries: list[Entry]
    chat: list[tuple[int, Entry]]  # each line, after so many of the entries
    before_undo: int | None  # how many of the entries came before the first undo, if there is one


def make_entry(action: object, number: str) -> Entry:
    try:
        fields = as_object(action, "an action")
        return Entry(number, as_text(required(fields, "type"), "'type'").lower(), fields)
    except RecordError as error:
        raise RecordError(f"Action {number}: {error}") from None


def standing_actions(actions: list[Any]) -> Standing:
    entries: list[Entry] = []
    messages: list[int] = []  # their places. No undo cancels them, or their auto actions.
    places: list[int] = []  # of the other actions that stand or could be redone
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
        elif entry.type == "message":
            messages.append(place)
        else:
            places[standing:] = [place]
            standing += 1
            redo.clear()
        # An action without an id goes by its place, unless another has that number for its id.
        if given or entry.number not in place_of:
            place_of[entry.number] = place
    return _flatten(entries, sorted(places[:standing] + messages))


def _id(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return quote(value, 24).strip("'") if isinstance(value, int | str) else ""


def _undo(entry: Entry, places: list[int], standing: int, place_of: dict[str, int]) -> int:
    target = entry.action.get("action_id")
    if target is None:
        return max(standing - 1, 0)
    if _id(target) not in place_of:
        raise entry.fault(f"action_id {quote(target)} is neither 0 nor an earlier action's id")
    return bisect_right(places, place_of[_id(target)], hi=standing)


def _flatten(entries: list[Entry], places: list[int]) -> Standing:
    moves: list[Entry] = []
    chat: list[tuple[int, Entry]] = []
    undo = next((place for place, entry in enumerate(entries) if entry.type == "undo"), None)
    before_undo = seen = 0
    for place in places:
        room = max(MOST_ACTIONS - seen - 1, 0)
        for entry in [entries[place], *_followers(entries[place], room)]:
            seen += 1
            if entry.type in CHAT:
                chat.append((len(moves), entry))
            elif not entry.type.startswith("program_"):
                moves.append(entry)
        if undo is not None and place < undo:
            before_undo = len(moves)
    return Standing(moves, chat, None if undo is None else before_undo)


def _followers(entry: Entry, room: int) -> list[Entry]:
    try:
        followers = as_list(entry.action.get("auto_actions") or [], "'auto_actions'", room)
    except RecordError as error:
        raise entry.fault(error) from None
    return [
        make_entry(follower, f"{entry.number}, auto action {index}")
        for index, follower in enumerate(followers, 1)
    ]
