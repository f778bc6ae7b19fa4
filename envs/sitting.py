"""One game with its arrays: what the AEC and the one-seat environments have in common."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gym18xx.envs.engine.errors import IllegalMoveError, InputError, one_of, quote
from gym18xx.envs.game import Game, checked_code, load_record, match_of, picture_of
from gym18xx.envs.move import Move
from gym18xx.envs.settings import (
    Described,
    Settings,
    action_number,
    illegal_action,
    raw_arrays,
    scales_of,
)
from gym18xx.envs.table import Buffers, Table

RENDER_MODES = ["human", "ansi", "rgb_array"]
ILLEGAL_MODES = ("raise", "first")
OPTIONS = ("record", "upto")
PROBE = "options"  # PettingZoo's `api_test` passes this key, and expects no complaint


class Sitting:
    def __init__(self, settings: Settings, game: Game, illegal: str) -> None:
        if illegal not in ILLEGAL_MODES:
            raise InputError(
                f"illegal must be one of {one_of(ILLEGAL_MODES)}, not {quote(illegal)}."
            )
        encoding = settings.encoding
        buffers = Buffers(encoding, 1)
        self.settings = settings
        self.game = game
        self.illegal = illegal
        self.table = Table(encoding, settings.rewards, match_of(game), buffers, 0)
        self.chooser = self.table.chooser
        values, masks = raw_arrays(buffers, 1)
        self._values, self._mask = values[0], masks[0]
        self._scales = scales_of(encoding)

    def begin(self, game: Game) -> None:
        self.game = game
        self.table.sit_down(match_of(game))

    def check_in_step(self) -> None:
        if not self.table.is_in_step():
            raise InputError(
                "A move was played on the environment's game directly. Play moves with step() and "
                "actions_for(move), or try them on game.clone(). Call reset() to start again."
            )

    def step(self, action: object) -> None:
        self.check_in_step()
        if self.game.finished:
            raise IllegalMoveError("The game is over. Call reset() to start another.")
        number = action_number(self.chooser, action)
        if number is None:
            if self.illegal == "raise":
                raise illegal_action(self.chooser, action)
            number = min(self.chooser.options.to_list())
        self.table.step(number)

    def observe(self, seat: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        self.check_in_step()
        self.table.observe(seat)
        on_turn = seat == self.chooser.match.state.to_act
        return self._values * self._scales, self._mask.copy() if on_turn else self._mask * 0

    def observe_public(self) -> NDArray[np.float32]:
        self.check_in_step()
        self.table.observe_public()
        observation: NDArray[np.float32] = self._values * self._scales
        return observation

    def __reduce__(self) -> tuple[Any, ...]:
        progress = (self.chooser.draft.actions.to_list(), self.table.standing)
        return Sitting, (self.settings, self.game, self.illegal), progress

    def __setstate__(self, progress: tuple[list[int], list[float]]) -> None:
        self.table.resume(match_of(self.game), *progress)


def opening_game(settings: Settings, seed: int, options: Mapping[str, Any] | None) -> Game:
    """Return a new game, or the position that `options` names."""
    if not isinstance(options, Mapping | None):
        raise InputError(
            f"options must be a dict such as {{'record': path}}, not {quote(options)}."
        )
    for key in options or ():
        if key not in (*OPTIONS, PROBE):
            raise InputError(f"Unknown option {quote(key)}. The options are: {one_of(OPTIONS)}.")
    if not options or options.get("record") is None:
        if options and options.get("upto") is not None:
            raise InputError("The option 'upto' counts a record's actions. Give 'record' too.")
        return Game(settings.title, settings.players, settings.variants, seed, settings.max_moves)
    game = load_record(options["record"], options.get("upto"))
    if (game.title, game.players) != (settings.title, settings.players):
        raise InputError(
            f"The record is of {game.title} for {game.players} players, and this environment of "
            f"{settings.title} for {settings.players}. Make one with players={game.players}."
        )
    if game.finished:
        raise InputError("The record's game is over there. Choose an earlier position with 'upto'.")
    if game.moves_played >= settings.max_moves:
        raise InputError(
            f"The record is at move {game.moves_played}, and max_moves is {settings.max_moves}. "
            "Raise max_moves, or choose an earlier position with 'upto'."
        )
    match_of(game).max_moves = settings.max_moves
    return game


class OneGame(Described):
    """The methods that both environments offer beside their library's."""

    render_mode: str | None
    _sitting: Sitting

    def _set_up(self, settings: Settings, render_mode: str | None, illegal: str) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            modes = one_of(RENDER_MODES)
            raise InputError(f"Unknown render_mode {quote(render_mode)}. The modes are: {modes}.")
        self.settings = settings
        self.render_mode = render_mode
        self._sitting = Sitting(settings, opening_game(settings, 0, None), illegal)

    @property
    def game(self) -> Game:
        return self._sitting.game

    def actions_for(self, move: Move) -> list[int]:
        """Return the actions to `step` for a legal move, after those of it already taken."""
        self._sitting.check_in_step()
        actions = self._sitting.chooser.actions_for(checked_code(self.game, move))
        if actions is None:
            raise IllegalMoveError(
                f"No actions lead to '{move}' now: another move is half made, "
                "or this one is another player's."
            )
        return actions

    def _render_for_a_person(self) -> None:
        """Print once for a whole secret move, as the number of its actions would tell of it."""
        chooser = self._sitting.chooser
        if self.render_mode == "human" and chooser.public_draft() is chooser.draft:
            self._render()

    def _render(self) -> str | NDArray[np.uint8] | None:
        if self.render_mode is None:
            return None
        if self.render_mode == "rgb_array":
            from gym18xx.envs.render.pixels import to_pixels  # loads Pillow

            return to_pixels(picture_of(self.game))
        names = self.settings.encoding.action_names
        taken = [names[a] for a in self._sitting.chooser.public_draft().actions.to_list()]
        text = str(self.game) + (f"\n\nMove so far: {', '.join(taken)}." if taken else "")
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None
