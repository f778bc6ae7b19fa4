"""Replays a record's actions, and writes a game's moves as actions."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from gym18xx.envs.catalog import find_title, whole_number
from gym18xx.envs.engine.errors import IllegalMoveError, InputError, RecordError, one_of, quote
from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import ACCEPT, END_GAME, PASS, REFUSE, kind_of, make
from gym18xx.envs.engine.refusal import check_move
from gym18xx.envs.files import StrPath
from gym18xx.envs.records.chat import Chat
from gym18xx.envs.records.fields import (
    Action,
    as_list,
    as_number,
    as_object,
    entity_name,
    index_of,
    other_keys,
    required,
)
from gym18xx.envs.records.header import (
    OURS,
    Header,
    is_from_site,
    notation_of,
    our_part,
    read_header,
    write_header,
)
from gym18xx.envs.records.notation import PLAYER, PRIVATE, Entity, Reading
from gym18xx.envs.records.standing import (
    MOST_ACTIONS,
    Entry,
    Standing,
    make_entry,
    standing_actions,
)

OFFER_STATUSES = ("refused", "pending")
STAMPS = ("created_at", "user")  # when an action was made on the site, and by whom

Source = StrPath | Mapping[str, Any]


@dataclass(frozen=True)
class Origin:
    """What a loaded game keeps of its record, so that it is saved with the same names."""

    header: Header
    actions: list[Action]  # the first `count` of them are this game's
    count: int
    chat: Chat = field(default_factory=Chat)


class Recorder:
    """Follows one game move by move, with the ledger that its record needs."""

    def __init__(self, header: Header, match: Match) -> None:
        self.header = header
        self.match = match
        self.notation = notation_of(find_title(match.rules.title_id))(match.state)
        self.actions: list[Action] = []
        self.offers: list[Action] = []
        self.chat = Chat()
        self.names = {PLAYER: [str(player.key) for player in header.players]}
        self.names |= self.notation.entity_names
        self._pending: Reading | None = None  # the deal that awaits an answer

    def origin(self) -> Origin:
        return Origin(self.header, self.actions, len(self.actions), self.chat)

    def enter(self, entry: Entry, status: str = "accepted") -> None:
        """Check and play an action. A deal among the standing actions has its seller's consent."""
        while self._leaves_out_a_pass(entry.action):
            self.play(make(PASS))
        try:
            reading, action = self._read(entry)
        except InputError as error:
            raise entry.fault(error) from None
        is_deal = self.match.state.needs_consent(reading.move)
        if status != "accepted" and not is_deal:
            raise entry.fault("it needs nobody's consent, so it cannot be among the offers")
        self.apply(reading.move, action)
        if not is_deal:
            self._note(reading, action)
            return
        self._pending = reading
        self.offers.append({"after": len(self.actions), "status": "pending", "action": action})
        if status != "pending":
            if self.match.state.finished:
                raise entry.fault("the game reaches its move cap before the seller answers")
            self.play(make(ACCEPT if status == "accepted" else REFUSE))

    def _leaves_out_a_pass(self, action: Action) -> bool:
        """A record from before a ruling was corrected lacks the turns that only it opens."""
        state, entity_type = self.match.state, action.get("entity_type")
        if entity_type == PRIVATE or not state.asks_by_correction():
            return False
        given = str(action.get("entity")).removesuffix(".0")
        return entity_type != PLAYER or given != self.names[PLAYER][state.to_act].removesuffix(".0")

    def play(self, move: int) -> None:
        """Play a legal move, and write it down."""
        deal, self._pending = self._pending, None
        if deal is None:
            status = "pending" if self.match.state.needs_consent(move) else "accepted"
            self.enter(make_entry(self.spell(move), str(len(self.actions) + 1)), status)
            return
        self.apply(move, self.offers[-1]["action"])
        if kind_of(move) == ACCEPT:
            self._note(deal, self.offers.pop()["action"])
        else:
            self.offers[-1]["status"] = "refused"

    def apply(self, move: int, action: Action) -> None:
        """Every move passes through here, so that a subclass can watch."""
        self.match.apply(move)

    def _note(self, reading: Reading, action: Action) -> None:
        if reading.follow is not None:
            reading.follow()
        self.notation.follow()
        self.actions.append({**action, "id": len(self.actions) + 1})

    def record(self) -> dict[str, Any]:
        record = write_header(self.header, self.match)
        record[OURS]["offers"] = self.offers
        return record | {"actions": self.chat.among(self.actions)}

    def spell(self, move: int) -> Action:
        """Write a legal move as an action."""
        writer = self.notation.writers.get(kind_of(move))
        return self._action(move, self.notation.entity_of(move), writer(move) if writer else {})

    def _action(self, move: int, entity: Entity, arguments: Action) -> Action:
        name = self._name(entity)
        kind = self.match.rules.kind_name(move)
        return {"type": kind, "entity": name, "entity_type": entity.type, **arguments}

    def _name(self, entity: Entity) -> int | str:
        if entity.type == PLAYER:
            return self.header.players[entity.number].key
        return self.names[entity.type][entity.number]

    def _read(self, entry: Entry) -> tuple[Reading, Action]:
        notation = self.notation
        if self.match.state.finished:
            raise RecordError("the game is over, so no action can follow")
        if entry.type not in notation.readers:
            known = one_of(notation.readers)
            raise RecordError(f"this game has no such action type; it has: {known}")
        reading = notation.readers[entry.type](entry.action)
        if kind_of(reading.move) == END_GAME:
            entity = notation.entity_of(reading.move)
        else:
            entity = self.entity(entry.action)
            if entity.type == PRIVATE:
                reading.move = notation.made_by_private(reading.move, entity.number)
            expected = notation.entity_of(reading.move)
            if entity != expected:
                raise RecordError(
                    f"its entity is {quote(self._name(entity))}, but {quote(self._name(expected))} "
                    f"is on turn in {self.match.state.whereabouts()}"
                )
        try:
            check_move(self.match, reading.move)
        except IllegalMoveError as error:
            given = {k: v for k, v in reading.arguments.items() if k != "routes"}
            raise RecordError(f"{error}" + (f" The action has {given}." if given else "")) from None
        stamps = other_keys({key: entry.action[key] for key in STAMPS if key in entry.action}, ())
        return reading, self._action(reading.move, entity, reading.arguments) | stamps

    def entity(self, action: Action) -> Entity:
        types = list(self.names)
        type_ = types[index_of(required(action, "entity_type"), "entity_type", types)]
        return Entity(type_, index_of(entity_name(action), "entity", self.names[type_]))


class Playback:
    """A record that is ready to replay."""

    def __init__(
        self, source: Source, recorder: type[Recorder] = Recorder, most_actions: int = MOST_ACTIONS
    ) -> None:
        try:
            record = _open(source)
            self.recorder = recorder(*read_header(record))
            self.given = as_list(required(record, "actions"), "'actions'", most_actions)
            standing = standing_actions(self.given)
            self.entries = standing.entries
            as_list(self.entries, "'actions', with its 'auto_actions',", most_actions)
            from_site, notation = is_from_site(record), self.recorder.notation
            self._translate = (
                notation.site_reader(self.entries, self.recorder.entity) if from_site else None
            )
            # The site knows nothing of offers, so its players were not bound by them.
            self.offers = {} if from_site else _offers(our_part(record), standing)
            self._chat_counts = Counter(after for after, _ in standing.chat)
            lines = (
                other_keys(e.action, ["auto_actions"]) | {"type": e.type} for _, e in standing.chat
            )
            self.recorder.chat = Chat(tuple(lines))
        except InputError as error:
            raise RecordError(f"Bad record: {str(error).removesuffix('.')}.") from None

    def steps(self) -> Iterator[Recorder]:
        """Play one standing action at a time. Offers after the last one are played at the end."""
        self._place_chat(0)
        for count in range(len(self.entries)):
            self._enter_offers(count)
            for entry in self._as_ours(count):
                self.recorder.enter(entry)
            self._place_chat(count + 1)
            yield self.recorder
        self._enter_offers(len(self.entries))

    def run(self, upto: int | None = None) -> Recorder:
        """Play the first `upto` standing actions, or all."""
        if upto is not None:
            count = len(self.entries)
            name = f"The record has {count} standing actions, so upto"
            try:
                upto = whole_number(name, upto, 0, count)
            except InputError as error:
                raise RecordError(str(error)) from None
        for _ in islice(self.steps(), upto):
            pass
        return self.recorder

    def next_id(self) -> int:
        """Return the id of an action that is appended to the record as it was given."""
        ids = (str(action.get("id")).removesuffix(".0") for action in self.given)
        numbers = [int(text) for text in ids if text.isdecimal() and len(text) < 16]
        return max([len(self.given), *numbers]) + 1

    def _as_ours(self, place: int) -> Iterator[Entry]:
        entry = self.entries[place]
        if self._translate is None or self.recorder.match.state.finished:
            yield entry
            return
        try:
            for action in self._translate(place):
                spelled = self.recorder.spell(action) if isinstance(action, int) else action
                yield make_entry(spelled, entry.number)
        except InputError as error:
            raise entry.fault(error) from None

    def _place_chat(self, count: int) -> None:
        recorder = self.recorder
        recorder.chat = recorder.chat.placed(self._chat_counts[count], len(recorder.actions))

    def _enter_offers(self, count: int) -> None:
        for entry, status in self.offers.get(count, []):
            self.recorder.enter(entry, status)


def _open(source: Source) -> dict[str, Any]:
    from gym18xx.envs.records.opening import open_record  # a transcript needs a `Recorder`

    return open_record(source)


def _offers(ours: dict[str, Any], standing: Standing) -> dict[int, list[tuple[Entry, str]]]:
    count, before_undo = len(standing.entries), standing.before_undo
    offers: dict[int, list[tuple[Entry, str]]] = {}
    for number, given in enumerate(as_list(ours.get("offers", []), "'offers'", MOST_ACTIONS), 1):
        offer = as_object(given, "an offer")
        most = count if before_undo is None else MOST_ACTIONS
        after = as_number(required(offer, "after"), "an offer's 'after'", most)
        # We write no undo, so one that goes back past an offer came later, and cancels it.
        if before_undo is not None and after > before_undo:
            continue
        status = OFFER_STATUSES[index_of(offer.get("status"), "offer status", OFFER_STATUSES)]
        # A client that appends actions after a pending offer has settled it.
        if status != "pending" or after == count:
            entry = make_entry(offer.get("action"), f"of offer {number}")
            offers.setdefault(after, []).append((entry, status))
    return offers


def write_record(match: Match, origin: Origin) -> dict[str, Any]:
    recorder = Recorder(origin.header, match.restarted())
    recorder.chat = origin.chat
    history = match.history.to_list()
    while (played := recorder.match.history.count) < len(history):
        status = "accepted"
        if recorder.match.state.needs_consent(history[played]):
            answer = history[played + 1 : played + 2]
            status = "pending" if not answer else "refused" if answer[0] == REFUSE else status
        recorded = status == "accepted" and len(recorder.actions) < origin.count
        action = (
            origin.actions[len(recorder.actions)] if recorded else recorder.spell(history[played])
        )
        recorder.enter(make_entry(action, str(len(recorder.actions) + 1)), status)
    return recorder.record()
