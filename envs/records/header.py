"""What a record says before its actions: the title, the rules and the players."""

from dataclasses import dataclass, field
from typing import Any

from gym18xx.envs.catalog import LARGEST, Entry, find_rules, find_title, known_title
from gym18xx.envs.engine.errors import RecordError, one_of, quote
from gym18xx.envs.engine.match import Match, start_match
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.records.fields import (
    as_list,
    as_number,
    as_object,
    as_text,
    other_keys,
    required,
)
from gym18xx.envs.records.notation import Notation
from gym18xx.envs.records.standard import StandardNotation

FORMAT = 1
OURS = "gym18xx"  # the key for all that 18xx.games has no place for
MOST_EXACT = 2**53  # JavaScript rounds larger numbers, so they are written as text
_READ = ("id", "title", "players", "settings", "status", "result", "actions", OURS)
_IMPORTED = "mode"  # a key that 18xx.games adds to a record that it imports


@dataclass(frozen=True)
class Player:
    name: str
    id: int | str | None
    others: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def key(self) -> int | str:
        """How actions name the player."""
        return self.name if self.id is None else self.id


@dataclass(frozen=True)
class Header:
    id: int | str
    players: tuple[Player, ...]
    # The record's keys, and those of its settings, that we only save again.
    others: dict[str, Any] = field(default_factory=dict, compare=False)
    settings: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]


def notation_of(title: Entry) -> type[Notation]:
    notation: type[Notation] = title.part("notation", "NOTATION", StandardNotation)
    return notation


def new_header(players: int) -> Header:
    return Header(OURS, tuple(Player(f"player_{seat}", seat + 1) for seat in range(players)))


def our_part(record: dict[str, Any]) -> dict[str, Any]:
    if record.get(OURS) is None:
        return {}
    ours = as_object(record[OURS], f"'{OURS}'")
    version = as_number(required(ours, "format"), "'format'", LARGEST, 1)
    if version > FORMAT:
        raise RecordError(f"the record has format {version}, newer than {FORMAT}; update gym18xx")
    return ours


def is_from_site(record: dict[str, Any]) -> bool:
    """Say whether 18xx.games wrote the record last.

    It keeps our key in a record that it imports, but gives the game a new id.
    """
    ours = our_part(record)
    if not ours or _IMPORTED not in record:
        return not ours
    return "saved_as" not in ours or ours["saved_as"] != record.get("id")


def read_header(record: dict[str, Any]) -> tuple[Header, Match]:
    title = known_title(required(record, "title"))
    if record.get("status") == "archived" and not record.get("actions"):
        raise RecordError(
            "the game is archived, and 18xx.games deletes a game's actions when it archives it; "
            "only an export that was made before then can be replayed"
        )
    players = [_player(entry) for entry in as_list(required(record, "players"), "'players'", 100)]
    keys = [str(player.key) for player in players]
    if len(set(keys)) < len(keys):
        raise RecordError(f"each player needs an id or a name of their own, not {quote(keys)}")

    ours, from_site = our_part(record), is_from_site(record)
    settings = as_object(record.get("settings") or {}, "'settings'")
    given = as_list(settings.get("optional_rules") or [], "'optional_rules'", 100)
    variants = notation_of(title).read_rules(
        [as_text(rule, "an optional rule") for rule in given], len(players)
    )
    for rule in variants:
        if rule.lower() not in (*title.variants, *title.refused):
            known = one_of(name for name in title.variants if name not in title.implied)
            raise RecordError(f"unknown optional rule {quote(rule)}; {title.id} has: {known}")
    variants += [name for name in title.implied if from_site or ours.get(name)]
    rules = find_rules(title.id, len(players), variants)
    if ours.get("title_digest", title.digest) != title.digest:
        raise RecordError(
            f"it was played with other data than {title.id} has now; "
            "restore those files, or delete its 'title_digest' to replay it with these"
        )
    seed = as_number(ours["seed"], "'seed'", LARGEST) if "seed" in ours else None
    seed = notation_of(title).read_seed(record, rules, seed) or 0
    max_moves = as_number(ours.get("max_moves", DEFAULT_MAX_MOVES), "'max_moves'", LARGEST, 1)
    if from_site:  # it plays on past our cap
        max_moves = max(max_moves, DEFAULT_MAX_MOVES)
    game_id = record.get("id")
    header = Header(
        game_id if isinstance(game_id, int | str) else OURS,
        tuple(players),
        other_keys(record, _READ),
        other_keys(settings, ["optional_rules"]),
    )
    return header, start_match(rules, seed, max_moves)


def _player(entry: object) -> Player:
    player = as_object(entry, "a player")
    name, given_id = player.get("name"), player.get("id")
    if given_id is not None and not isinstance(given_id, str):
        given_id = as_number(given_id, "a player's 'id'", LARGEST, -LARGEST)
    if name is None and given_id is None:
        raise RecordError(f"a player needs a 'name' or an 'id', and {quote(player)} has neither")
    if not isinstance(name, str | None):
        raise RecordError(f"a player's 'name' must be text, not {quote(name)}")
    return Player(
        str(given_id) if name is None else name, given_id, other_keys(player, ("name", "id"))
    )


def write_header(header: Header, match: Match) -> dict[str, Any]:
    state, variants = match.state, match.rules.variants
    title = find_title(match.rules.title_id)
    implied = title.implied
    optional = notation_of(title).write_rules(
        [name for name in variants if name not in implied], state.players
    )
    result = {str(player.key): state.score(seat) for seat, player in enumerate(header.players)}
    others = other_keys(header.others, ())
    description = others.pop("description", None)
    return {
        "id": header.id,
        "title": title.record_name,
        # Without one, the site's list of games cannot show this one.
        "description": "" if description is None else str(description),
        "players": [
            {"name": player.name}
            | ({} if player.id is None else {"id": player.id})
            | other_keys(player.others, ())
            for player in header.players
        ],
        "settings": {"optional_rules": optional}
        | notation_of(title).write_seed(match.rules, match.seed)
        | other_keys(header.settings, ()),
        "status": "finished" if state.finished else "active",
        "result": result if state.finished else {},
        **others,
        OURS: {
            "format": FORMAT,
            **({"saved_as": header.id} if _IMPORTED in others else {}),
            **{name: name in variants for name in implied},
            "seed": match.seed if match.seed < MOST_EXACT else str(match.seed),
            "max_moves": match.max_moves,
            **({"title_digest": title.digest} if title.digest else {}),
        },
    }
