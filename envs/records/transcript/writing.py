"""A transcript's game, as the record that 18xx.games would export."""

from itertools import count
from typing import Any

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.position import Position, train_holder
from gym18xx.envs.engine.runs import stops_along
from gym18xx.envs.engine.steps.trains import discarder
from gym18xx.envs.records.fields import Action
from gym18xx.envs.records.header import OURS, read_header
from gym18xx.envs.records.notation import COMPANY, PLAYER
from gym18xx.envs.records.railway import RailwayNotation
from gym18xx.envs.records.recorder import Recorder
from gym18xx.envs.records.standing import make_entry
from gym18xx.envs.records.transcript.lines import OPTIONAL_RULES, Transcript, parse
from gym18xx.envs.records.transcript.reading import Played, read_moves
from gym18xx.envs.records.transcript.routes import TracedRoute


def read_transcript(text: str) -> dict[str, Any]:
    transcript = parse(text)
    record = _header(transcript)
    recorder = Recorder(*read_header(record))
    start = recorder.match.state.copy()
    assert isinstance(start, Position)
    actions = [
        (line.number, _message(transcript.names.index(line["actor"]), line["message"]))
        for line in transcript.lines
        if line.kind == "chat"
    ]
    for played in read_moves(transcript, start):
        try:
            action = _spell(recorder, played)
            recorder.enter(make_entry(action, str(len(recorder.actions) + 1)))
        except InputError as error:
            raise played.line.fault(error) from None
        actions.append((played.line.number, action))
    actions.sort(key=lambda pair: pair[0])
    return record | {
        "actions": [action | {"id": id_} for id_, (_, action) in enumerate(actions, 1)]
    }


def _header(transcript: Transcript) -> dict[str, Any]:
    rules = [line["rule"] for line in transcript.lines if line.kind == "rule"]
    settings = {"seed": 0, "optional_rules": [OPTIONAL_RULES.get(rule, rule) for rule in rules]}
    record = {
        "id": OURS,
        "title": transcript.title.record_name,
        "players": [{"id": id_, "name": name} for id_, name in enumerate(transcript.names, 1)],
        "settings": settings,
    }
    # The log tells what was drawn, but not from which seed. Any that draws the same will do.
    for line in transcript.lines:
        if line.kind == "draw":
            ruleset = read_header(record)[1].rules
            for seed in count():
                pos = ruleset.start(seed)
                assert isinstance(pos, Position)
                if not pos.title.has_draw:
                    raise line.fault(f"nothing is drawn in {transcript.title.id}")
                if pos.title.company_names[pos.drawn] == line["company"]:
                    settings["seed"] = seed
                    return record
    return record


def _message(seat: int, text: str) -> Action:
    return {"type": "message", "entity": seat + 1, "entity_type": PLAYER, "message": text}


def _spell(recorder: Recorder, played: Played) -> Action:
    notation, move = recorder.notation, played.move
    assert isinstance(notation, RailwayNotation)
    pos = notation.pos
    if moves.kind_of(move) == moves.RUN:
        company, trains = pos.operator, notation.runners()
        arguments: Action = {"routes": [_route(pos, route, trains) for route in played.routes]}
    elif moves.kind_of(move) == moves.DISCARD:
        company = discarder(pos, move)
        arguments = {"train": notation.train_id(moves.subject_of(move), train_holder(company))}
    else:
        return recorder.spell(move)
    entity = {"entity": pos.title.company_names[company], "entity_type": COMPANY}
    return {"type": pos.rules.kind_name(move), **entity, **arguments}


def _route(pos: Position, route: TracedRoute, unused: list[str]) -> Action:
    board, prefix = pos.board, f"{pos.title.train_names[route.train]}-"
    train = next(train for train in unused if train.startswith(prefix))
    unused.remove(train)
    stops = stops_along(route.legs)
    hexes = [board.hexes[board.stop_hex[stop]].name for stop in stops]
    return {
        "train": train,
        "connections": [[board.hexes[hex_].name for hex_ in leg.hexes] for leg in route.legs],
        "revenue": route.revenue,
        "hexes": hexes,
        "nodes": [f"{h}-{board.stop_index[stop]}" for h, stop in zip(hexes, stops, strict=True)],
        "revenue_str": "-".join(hexes),
    }
