"""Follows a game for a person: its log, and the routes that were last run."""

from dataclasses import dataclass

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import (
    ACCEPT,
    BANKRUPT,
    DISCARD,
    PASS,
    REFUSE,
    RUN,
    kind_of,
    price_of,
    top_price_of,
    unpriced,
)
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.state import NOBODY, State
from gym18xx.envs.engine.steps.trains import discarder
from gym18xx.envs.records.fields import Action
from gym18xx.envs.records.header import Header
from gym18xx.envs.records.recorder import Playback, Recorder
from gym18xx.envs.render.picture import renderer_for
from gym18xx.envs.render.renderer import Connections
from gym18xx.envs.render.words import (
    TRADES,
    acting_company,
    ending,
    in_words,
    pass_in_words,
    ranking,
    round_name,
    route_in_words,
    third_person,
)


@dataclass(frozen=True)
class Line:
    """One move in the log. `before` and `after` count the standing actions around it.

    `choice` is its place among the legal moves, unless it is secret or was not listed.
    """

    before: int
    after: int
    round: str
    seat: int
    company: str | None
    text: str
    notes: list[str]
    forced: bool
    worth: list[int]
    choice: int | None


@dataclass(frozen=True)
class RouteRun:
    text: str
    connections: Connections


def only_move(state: State) -> int | None:
    """Return the move, if there is no choice."""
    legal = state.legal()
    if legal.count != 1 or top_price_of(legal.items[0]) > price_of(legal.items[0]):
        return None
    return legal.items[0]


def choice_of(state: State, move: int) -> int | None:
    """Return a move's place among the legal ones, whatever its price."""
    listed = [unpriced(own) for own in state.legal().to_list()]
    return listed.index(unpriced(move)) if unpriced(move) in listed else None


class Narrator(Recorder):
    def __init__(self, header: Header, match: Match) -> None:
        super().__init__(header, match)
        self.log: list[Line] = []
        self.runner: str | None = None
        self.routes: list[RouteRun] = []  # the runner's, until another company or a player moves
        self._ledger: dict[object, str] | None = None

    @staticmethod
    def of(playback: Playback) -> "Narrator":
        assert isinstance(playback.recorder, Narrator)
        return playback.recorder

    def start_log(self) -> None:
        """Log the moves from here on. That costs more than playing them."""
        self._ledger = renderer_for(self.match, self.header.names).ledger()

    def apply(self, move: int, action: Action) -> None:
        state = self.match.state
        operator = state.operator if isinstance(state, Position) else NOBODY
        if isinstance(state, Position) and kind_of(move) == RUN:
            self.runner = state.title.company_names[operator]
            self.routes = [_route(route, state) for route in action["routes"]]
        elif self.routes and (operator == NOBODY or self.runner != _name(state, operator)):
            self.runner, self.routes = None, []
        if self._ledger is None:
            super().apply(move, action)
        else:
            self.log.append(self._tell(move, action, self._ledger))

    def _tell(self, move: int, action: Action, old: dict[object, str]) -> Line:
        state, names, before = self.match.state, self.header.names, len(self.actions)
        seat, company, round_ = state.to_act, acting_company(state), round_name(state)
        forced, is_answer = only_move(state) is not None, kind_of(move) in (ACCEPT, REFUSE)
        is_deal = not is_answer and state.needs_consent(move)
        words, renderer = in_words(self.match, move, names), renderer_for(self.match, names)
        choice = choice_of(state, move)
        if self.match.rules.is_secret(move):
            words, choice = renderer.secret_in_words(), None
        elif kind_of(move) == PASS:
            words = pass_in_words(state)
        elif kind_of(move) == RUN:
            words = words.partition(" (")[0]  # the routes are in the notes
        elif is_deal:
            words = f"offer to {words}"
        if is_answer or action["entity_type"] == "player" or kind_of(move) == BANKRUPT:
            company = None
        elif action["entity_type"] == "company" and (company is None or action["type"] in TRADES):
            seat, company = self._owner(action["entity"], seat), None
        elif kind_of(move) == DISCARD and isinstance(state, Position):  # in any company's order
            company, president = action["entity"], state.president[discarder(state, move)]
            seat = seat if president == NOBODY else president
        paid = renderer.payments(move, words)
        super().apply(move, action)
        renderer = renderer_for(self.match, names)
        self._ledger = renderer.ledger()
        news = {subject: text for subject, text in self._ledger.items() if old.get(subject) != text}
        notes = [text for text in (paid | news | paid).values() if text]
        if kind_of(move) == RUN:
            notes = [f"{route.text}." for route in self.routes] + notes
        if state.finished:
            notes.append(ending(state, names))
            places = (
                f"({place}) {names[own]} {renderer.money(state.score(own))}"
                for place, own in ranking(state)
            )
            notes.append(f"Ranking: {', '.join(places)}.")
        after = before + (not is_deal and kind_of(move) != REFUSE)
        worth = [state.score(other) for other in range(state.players)]
        text = third_person(words)
        return Line(before, after, round_, seat, company, text, notes, forced, worth, choice)

    def _owner(self, private: str, otherwise: int) -> int:
        """A private's power may be used in another player's turn."""
        pos = self.match.state
        assert isinstance(pos, Position)
        owner = pos.private_owner[pos.title.private_names.index(private)]
        return owner if 0 <= owner < pos.players else otherwise


def _name(state: State, company: int) -> str:
    assert isinstance(state, Position)
    return state.title.company_names[company]


def _route(route: Action, pos: Position) -> RouteRun:
    train, connections = route["train"].rpartition("-")[0], route["connections"]
    return RouteRun(route_in_words(pos, train, connections, route.get("revenue")), connections)
