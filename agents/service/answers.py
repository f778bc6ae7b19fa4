"""The answers that need a game. They run in a worker, and keep nothing of a request."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from gym18xx.agents.loading import AgentMaker, agent_maker, weights_stamp
from gym18xx.agents.review.decisions import follow
from gym18xx.agents.review.networks import reviewing_policy
from gym18xx.agents.review.reviewer import Progress, Review, Reviewer, Suspect
from gym18xx.agents.service import messages
from gym18xx.agents.service.hiding import with_secrets, without_secrets
from gym18xx.agents.service.hints import Advice, advise
from gym18xx.agents.service.offer import check_plays, is_network, titles_of
from gym18xx.agents.service.opening import narrator_at, open_game
from gym18xx.agents.service.reviewing import Slice, next_slice
from gym18xx.agents.service.suggestion import Suggestion, suggest
from gym18xx.agents.service.turns import (
    awaits_person,
    check_names,
    new_record,
    play_for_bot,
    play_listed,
)
from gym18xx.agents.service.view import View, view_for
from gym18xx.envs.catalog import known_title
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.moves import ACCEPT, REFUSE, at_price, kind_of, price_of
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.state import NOBODY
from gym18xx.envs.game import Game, game_at
from gym18xx.envs.move import Move
from gym18xx.envs.records.recorder import Playback, Recorder
from gym18xx.envs.render.words import acting_company, in_words, turn_of

BOTS_SECONDS = 0.5  # after which the board is brought up to date
REVIEW_TIMES = 5  # a whole review may take this many times the limit on thinking time


class Answers:
    def __init__(self, agents: Mapping[str, str]) -> None:
        """`agents` maps the names that requests use to what `load_agent` takes."""
        self._agents = dict(agents)
        self._makers = {name: agent_maker(agent) for name, agent in agents.items()}
        self.titles = {name: titles_of(agent) for name, agent in agents.items()}

    def _maker(self, name: str | None, recorder: Recorder) -> AgentMaker:
        return self._makers[self._offered(name, recorder.match.rules.title_id)]

    def _offered(self, name: str | None, title: str) -> str:
        if name is None:
            name = min(self.titles, key=lambda own: title not in self.titles[own])
        alike = [own for own in self._makers if own.lower() == name.strip().lower()]
        if not alike:
            offered = one_of(self._makers)
            raise InputError(f"Unknown agent {quote(name)}. This service offers: {offered}.")
        name = name if name in alike else alike[0]
        check_plays(name, self.titles[name], title)
        return name

    def _network(self, name: str | None, title: str) -> str:
        """Return the agent that is to review a game."""
        able = [own for own, agent in self._agents.items() if is_network(agent)]
        able = [own for own in able if title in self.titles[own]]
        if not able:
            raise InputError(
                f"A review needs a network, and this service offers none for {title}. Start it "
                "with one as an --agent. `gym18xx train` makes one for any title."
            )
        if (name := able[0] if name is None else self._offered(name, title)) not in able:
            raise InputError(f"{quote(name)} has no network to review with. Ask {one_of(able)}.")
        return self._agents[name]

    def _reviewer(
        self,
        record: dict[str, Any],
        agent: str | None = None,
        seed: int = 0,
        upto: int | None = None,
    ) -> Reviewer:
        course = follow(record, upto, messages.MOST_ACTIONS)
        policy = reviewing_policy(self._network(agent, course.rules.title_id), course.rules)
        return Reviewer(course, policy, seed)

    def suggest(self, asked: messages.ForSuggestion) -> Suggestion:
        """Suggest the next move, as actions to append to the record."""
        playback = _playback(asked.record)
        return suggest(
            playback, self._maker(asked.agent, playback.recorder), asked.seed, asked.upto
        )

    def review(self, asked: messages.ForReview) -> Review:
        """Give each player's chance to win along the game, and their dearest mistakes."""
        return self._reviewer(asked.record, asked.agent, asked.seed, asked.upto).review()

    def chances(self, asked: messages.AboutGame) -> messages.Chances:
        """Give the quick part of a review, which is each player's chance to win."""
        reviewer = self._reviewer(asked.record)
        title = reviewer.course.rules.title_id
        return messages.Chances(
            weights_stamp(self._network(None, title), title), reviewer.chances()
        )

    def mistakes(self, asked: messages.ForMistakes) -> Slice:
        """Look for mistakes a little further."""
        suspects = [Suspect(*suspect) for suspect in asked.suspects]
        reviewer = self._reviewer(asked.record)
        return next_slice(reviewer, Progress(asked.screened, suspects, asked.judged))

    def advice(self, asked: messages.ForAdvice) -> Advice:
        """Give an agent's best move."""
        narrator = narrator_at(asked.record, asked.upto, asked.offers)
        rules, network = narrator.match.rules, None
        name = self._offered(asked.agent, rules.title_id)
        with suppress(InputError):  # it has none
            network = reviewing_policy(self._network(name, rules.title_id), rules)
        return advise(narrator, self._makers[name], network)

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
        check_names(asked.names)
        return open_game(new_record(game, [name.strip() for name in asked.names]))

    def open(self, asked: messages.WholeRecord) -> messages.OpenGame:
        """Check a record, and write its log up to any bad action."""
        return open_game(asked.model_extra or {})

    def view(self, asked: messages.AboutLine) -> View:
        """Draw a position."""
        return view_for(narrator_at(asked.record, asked.upto, asked.offers))

    def turn(self, asked: messages.ForTurn) -> messages.Turn:
        """Play a person's move if there is one, and then the bots' for one turn."""
        narrator = narrator_at(asked.record, asked.upto, asked.offers)
        seats = [None if name is None else self._maker(name, narrator) for name in asked.seats]
        match = narrator.match
        if len(seats) != match.state.players:
            raise InputError(
                f"The game has {match.state.players} players, but 'seats' has {len(seats)}."
            )
        if decided := with_secrets(narrator, seats):
            narrator = narrator_at(decided, None)
        narrator.start_log()
        turn = turn_of(narrator.match.state)
        if asked.choice is not None:
            play_listed(narrator, asked.choice, asked.price)
        deadline = time.monotonic() + BOTS_SECONDS
        while asked.hurry or turn_of(narrator.match.state) == turn:
            if not play_for_bot(narrator, seats) or time.monotonic() > deadline:
                break
        waits = awaits_person(narrator, seats)
        record = without_secrets(narrator, seats, match.seed)
        return messages.Turn(record, narrator.log, view_for(narrator), waits)


@dataclass(frozen=True)
class Route:
    question: type[BaseModel]
    answer: Callable[[Answers, Any], object]
    times: int = 1  # the limit on thinking time that it may take


ROUTES = {
    "/v1/suggest": Route(messages.ForSuggestion, Answers.suggest),
    "/v1/review": Route(messages.ForReview, Answers.review, REVIEW_TIMES),
    "/v1/legal-moves": Route(messages.AboutPosition, Answers.legal_moves),
    "/v1/best-routes": Route(messages.AboutPosition, Answers.best_routes),
    "/board/start": Route(messages.ForGame, Answers.start),
    "/board/open": Route(messages.WholeRecord, Answers.open),
    "/board/view": Route(messages.AboutLine, Answers.view),
    "/board/advice": Route(messages.ForAdvice, Answers.advice),
    "/board/chances": Route(messages.AboutGame, Answers.chances),
    "/board/mistakes": Route(messages.ForMistakes, Answers.mistakes),
    "/board/turn": Route(messages.ForTurn, Answers.turn),
}


def _playback(record: dict[str, Any]) -> Playback:
    return Playback(record, Recorder, messages.MOST_ACTIONS)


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
