"""A game to play move by move, with no learning library in sight."""

from collections.abc import Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from gym18xx.envs.catalog import LARGEST, find_rules, seed_or_fresh, whole_number
from gym18xx.envs.engine.errors import IllegalMoveError, InputError, quote
from gym18xx.envs.engine.match import Match, start_match
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.refusal import check_move
from gym18xx.envs.engine.runs import Run, best_run
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES, NOBODY
from gym18xx.envs.files import StrPath, write_json
from gym18xx.envs.move import Move
from gym18xx.envs.records.header import new_header
from gym18xx.envs.records.recorder import Origin, Playback, Recorder, Source, write_record
from gym18xx.envs.render.picture import draw_picture, render_text
from gym18xx.envs.render.shapes import Drawing, to_svg

if TYPE_CHECKING:
    from gym18xx.envs.decision import Decision


class Game:
    """One game of a title. It stops wherever 18xx.games would ask for an action."""

    def __init__(
        self,
        title: str = "1830",
        players: int = 4,
        variants: Iterable[str] | None = (),
        seed: int | None = None,
        max_moves: int = DEFAULT_MAX_MOVES,
    ) -> None:
        rules = find_rules(title, players, variants)
        self._match = start_match(
            rules,
            seed_or_fresh(seed),
            whole_number("max_moves", max_moves, 1, LARGEST),
        )
        self._origin: Origin | None = None

    @property
    def title(self) -> str:
        return self._match.rules.title_id

    @property
    def players(self) -> int:
        return self._match.rules.players

    @property
    def variants(self) -> tuple[str, ...]:
        return self._match.rules.variants

    @property
    def to_act(self) -> int:
        """The seat that decides next. Once the game is over, the seat that decided last."""
        return self._match.state.to_act

    @property
    def finished(self) -> bool:
        return self._match.state.finished

    @property
    def end_reason(self) -> str | None:
        """None, "bank", "bankrupt", "move_cap", "turn_limit", "stopped", or a title's own."""
        return self._match.state.end_reason

    @property
    def moves_played(self) -> int:
        return self._match.history.count

    def legal_moves(self) -> list[Move]:
        """List every legal move. A priced move stands once, at its lowest price."""
        rules = self._match.rules
        return [Move(rules, listed) for listed in self._match.state.legal().to_list()]

    def play(self, move: Move) -> None:
        """Play a move, or raise `IllegalMoveError` and leave the game unchanged."""
        self._match.apply(checked_code(self, move))

    def scores(self) -> list[int]:
        """Return each seat's net worth now."""
        return [self._match.state.score(seat) for seat in range(self.players)]

    def best_routes(self) -> Run:
        """Return the best routes of the company on turn. With no company on turn, none."""
        pos = self._match.state
        if not isinstance(pos, Position) or pos.operator == NOBODY:
            return Run(())
        return best_run(pos, pos.operator)

    def snapshot(self) -> dict[str, Any]:
        """Return the public position as plain data."""
        return self._match.state.snapshot()

    def key(self) -> Hashable:
        """Return a value that is equal for positions from which play goes on alike.

        Like the record, it holds any sealed bids. That of `view(seat)` tells no secret.
        """
        rules = self._match.rules
        return rules.title_id, rules.players, rules.variants, self._match.state.key()

    def decision(self, version: int = 0) -> "Decision":
        """Return the coming move as an environment of that version shows it."""
        from gym18xx.envs.decision import Decision

        return Decision(self, version)

    def clone(self) -> "Game":
        return game_of(self._match.copy(), self._origin)

    def view(self, seat: int) -> "Game":
        """Return a clone with all that the seat cannot know drawn afresh."""
        match = self._match.view(whole_number("seat", seat, 0, self.players - 1))
        origin = self._origin
        if origin is not None and match.rules.has_secrets:
            origin = Origin(origin.header, [], 0)
        return game_of(match, origin)

    def to_record(self) -> dict[str, Any]:
        """Return the game as a record, ready for `json.dump`."""
        return write_record(self._match, self._origin or Origin(new_header(self.players), [], 0))

    def save(self, path: StrPath) -> None:
        """Write the record to a file, atomically."""
        write_json(path, self.to_record())

    def to_svg(self) -> str:
        """Draw the position. A notebook shows a game this way."""
        return to_svg(picture_of(self))

    _repr_svg_ = to_svg

    def __str__(self) -> str:
        return render_text(self._match, _names(self))

    def __repr__(self) -> str:
        where = self._match.state.whereabouts()
        return f"<Game: {self.title}, {self.players} players, move {self.moves_played}, {where}>"

    def __copy__(self) -> "Game":
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        match = self._match
        setup = (self.title, self.players, self.variants, match.seed, match.max_moves)
        return _restore, (setup, match.history.to_list(), self._origin)


def _restore(setup: tuple[Any, ...], history: list[int], origin: Origin | None) -> Game:
    game = Game(*setup)
    game._origin = origin
    for move in history:
        game._match.apply(move)
    return game


def _names(game: Game) -> list[str]:
    return (game._origin.header if game._origin else new_header(game.players)).names


def picture_of(game: Game) -> Drawing:
    return draw_picture(game._match, _names(game))


def game_of(match: Match, origin: Origin | None = None) -> Game:
    """Wrap a match without copying it."""
    game = Game.__new__(Game)
    game._match = match
    game._origin = origin
    return game


def match_of(game: Game) -> Match:
    return game._match


def origin_of(game: Game) -> Origin | None:
    return game._origin


def match_to_judge(game: Game) -> Match:
    """Return the match of a game that an agent is asked about."""
    if not isinstance(game, Game):
        raise InputError(f"An agent takes a Game, such as env.unwrapped.game, not {quote(game)}.")
    return game._match


def match_to_decide(game: Game) -> Match:
    if match_to_judge(game).state.finished:
        raise IllegalMoveError("The game is over, so there is no move to choose.")
    return game._match


def checked_code(game: Game, move: Move) -> int:
    """Return a move's packed form, if the game allows the move now."""
    if not isinstance(move, Move):
        raise IllegalMoveError(f"{quote(move)} is not a move. Take one from legal_moves().")
    if move._rules.title_id != game.title:
        raise IllegalMoveError(f"'{move}' is a move of {move._rules.title_id}, not {game.title}.")
    if game._match.state.why_not(move._code) is not None:
        check_move(game._match, move._code, str(move))
    return move._code


def game_at(recorder: Recorder) -> Game:
    return game_of(recorder.match.copy(), recorder.origin())


def load_record(source: Source, upto: int | None = None) -> Game:
    """Return the game after `upto` standing actions of a record or a transcript, or all."""
    return game_at(Playback(source).run(upto))


def replay(source: Source) -> Iterator[Game]:
    """Yield a separate game after each standing action of a record."""
    return map(game_at, Playback(source).steps())
