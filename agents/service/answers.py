"""The answers that need a game. They run in a worker, and keep nothing of a request."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from gym18xx.agents.loading import AgentMaker, agent_maker
from gym18xx.agents.service import messages
from gym18xx.agents.service.hiding import with_secrets, without_secrets
from gym18xx.agents.service.narrator import Narrator
from gym18xx.agents.service.offer import check_plays, titles_of
from gym18xx.agents.service.suggestion import Suggestion, suggest
from gym18xx.agents.service.turns import awaits_person, new_record, play_for_bot, play_listed
from gym18xx.agents.service.view import View, view_for
from gym18xx.envs.catalog import known_title
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.moves import ACCEPT, REFUSE, at_price, kind_of, price_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.game import Game, game_at
from gym18xx.envs.move import Move
from gym18xx.envs.records.recorder import Playback, Recorder
from gym18xx.envs.render.picture import renderer_for
from gym18xx.envs.render.words import acting_company, in_words, round_name

BOTS_SECONDS = 0.5  # after which the board is brought up to date


class Answers:
    def __init__(self, agents: Mapping[str, str]) -> None:
        """`agents` maps the names that requests use to what `load_agent` takes."""
        self._makers = {name: agent_maker(agent) for name, agent in agents.items()}
        self.titles = {name: titles_of(agent) for name, agent in agents.items()}

    def _maker(self, name: str | None, playback: Playback) -> AgentMaker:
        title = playback.recorder.match.rules.title_id
        if name is None:
            name = min(self.titles, key=lambda own: title not in self.titles[own])
        alike = [own for own in self._makers if own.lower() == name.strip().lower()]
        if not alike:
            offered = one_of(self._makers)
            raise InputError(f"Unknown agent {quote(name)}. This service offers: {offered}.")
        name = name if name in alike else alike[0]
        check_plays(name, self.titles[name], title)
        return self._makers[name]

    def suggest(self, asked: messages.ForSuggestion) -> Suggestion:
        """Suggest the next move, as actions to append to the record."""
        playback = _playback(asked.record)
        return suggest(playback, self._maker(asked.agent, playback), asked.seed, asked.upto)

    def legal_moves(self, asked: messages.AboutPosition) -> messages.LegalMoves:
        """List the legal moves."""
        playback = _playback(asked.record)
        recorder = playback.run(asked.upto)
        state = recorder.match.state
        next_id = playback.next_id() if asked.upto is None else asked.upto + 1
        return messages.LegalMoves(
            None if state.finished else state.to_act,
            acting_company(state),
            state.finished,
            game_at(recorder).scores(),
            [_legal_move(recorder, listed, next_id) for listed in state.legal().to_list()],
        )

    def best_routes(self, asked: messages.AboutPosition) -> messages.BestRoutes:
        """Find the best routes of the company on turn."""
        recorder = _playback(asked.record).run(asked.upto)
        pos = recorder.match.state
        if not isinstance(pos, Position) or pos.finished or pos.operator == NOBODY:
            return messages.BestRoutes(None, 0, [])
        run = game_at(recorder).best_routes()
        routes = [
            messages.BestRoute(
                route.train,
                route.revenue,
                [hex_ for hex_, _ in route.stops],
                [list(hexes) for hexes in route.connections],
            )
            for route in run.routes
        ]
        return messages.BestRoutes(pos.title.company_names[pos.operator], run.revenue, routes)

    def start(self, asked: messages.ForGame) -> messages.OpenGame:
        """Start a game."""
        game = Game(known_title(asked.title).id, len(asked.names), asked.variants, asked.seed)
        return _opened(new_record(game, asked.names))

    def open(self, asked: messages.WholeRecord) -> messages.OpenGame:
        """Check a record, and write its log."""
        return _opened(asked.model_extra or {})

    def view(self, asked: messages.AboutPosition) -> View:
        """Draw a position."""
        playback = _playback(asked.record, Narrator)
        playback.run(asked.upto)
        return view_for(Narrator.of(playback))

    def turn(self, asked: messages.ForTurn) -> messages.Turn:
        """Play a person's move if there is one, and then the bots' for one turn."""
        playback = _playback(asked.record, Narrator)
        seats = [None if name is None else self._maker(name, playback) for name in asked.seats]
        narrator, match = Narrator.of(playback), playback.recorder.match
        if len(seats) != match.state.players:
            raise InputError(
                f"The game has {match.state.players} players, but 'seats' has {len(seats)}."
            )
        playback.run(asked.upto)
        if decided := with_secrets(narrator, seats):
            playback = _playback(decided, Narrator)
            narrator = Narrator.of(playback)
            playback.run()
        narrator.start_log()
        turn = _whose_turn(narrator)
        if asked.choice is not None:
            play_listed(narrator, asked.choice, asked.price)
        deadline = time.monotonic() + BOTS_SECONDS
        while (asked.hurry or _whose_turn(narrator) == turn) and play_for_bot(narrator, seats):
            if time.monotonic() > deadline:
                break
        waits = awaits_person(narrator, seats)
        record = without_secrets(narrator, seats, match.seed)
        return messages.Turn(record, narrator.log, view_for(narrator), waits)


@dataclass(frozen=True)
class Route:
    question: type[BaseModel]
    answer: Callable[[Answers, Any], object]


ROUTES = {
    "/v1/suggest": Route(messages.ForSuggestion, Answers.suggest),
    "/v1/legal-moves": Route(messages.AboutPosition, Answers.legal_moves),
    "/v1/best-routes": Route(messages.AboutPosition, Answers.best_routes),
    "/board/start": Route(messages.ForGame, Answers.start),
    "/board/open": Route(messages.WholeRecord, Answers.open),
    "/board/view": Route(messages.AboutPosition, Answers.view),
    "/board/turn": Route(messages.ForTurn, Answers.turn),
}


def _playback(record: dict[str, Any], recorder: type[Recorder] = Recorder) -> Playback:
    return Playback(record, recorder, messages.MOST_ACTIONS)


def _legal_move(recorder: Recorder, listed: int, next_id: int) -> messages.LegalMove:
    match, code = recorder.match, at_price(listed, price_of(listed))
    move, is_answer = Move(match.rules, listed), kind_of(code) in (ACCEPT, REFUSE)
    return messages.LegalMove(
        in_words(match, code, recorder.header.names),
        move.kind,
        move.price_range,
        move.price_step,
        match.state.needs_consent(code),
        None if is_answer else recorder.spell(code) | {"id": next_id},
    )


def _opened(record: dict[str, Any]) -> messages.OpenGame:
    playback = _playback(record, Narrator)
    narrator = Narrator.of(playback)
    worth = game_at(narrator).scores()
    narrator.start_log()
    playback.run()
    tiles = renderer_for(narrator.match, narrator.header.names).tiles()
    return messages.OpenGame(narrator.record(), len(narrator.actions), worth, narrator.log, tiles)


def _whose_turn(recorder: Recorder) -> tuple[object, ...]:
    state = recorder.match.state
    return round_name(state), state.to_act, acting_company(state)
