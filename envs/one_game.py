"""One game with its arrays: what the AEC and the one-seat environments have in common."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gym18xx.envs.engine.errors import IllegalMoveError, InputError, one_of, quote
from gym18xx.envs.episode import Buffers, Episode
from gym18xx.envs.game import Game, checked_code, load_record, match_of, picture_of
from gym18xx.envs.move import Move
from gym18xx.envs.settings import (
    Described,
    Settings,
    action_number,
    actions_towards,
    illegal_action,
    raw_arrays,
    scales_of,
)

RENDER_MODES = ["human", "ansi", "rgb_array"]
ILLEGAL_MODES = ("raise", "first")
OPTIONS = ("record", "upto")
PROBE = "options"  # PettingZoo's `api_test` passes this key, and expects no complaint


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
    return starting_game(settings, load_record(options["record"], options.get("upto")), "record")


def starting_game(settings: Settings, game: Game, name: str) -> Game:
    """Check that an environment can go on from a game, and give that its cap on moves."""
    earlier = "an earlier position" + " with 'upto'" * (name == "record")
    if (game.title, game.players) != (settings.title, settings.players):
        raise InputError(
            f"The {name} is of {game.title} for {game.players} players, and this environment of "
            f"{settings.title} for {settings.players}. Make one with "
            + (f"players={game.players}." if game.title == settings.title else "its title.")
        )
    if game.finished:
        raise InputError(f"The {name}'s game is over there. Choose {earlier}.")
    if game.moves_played >= settings.max_moves:
        raise InputError(
            f"The {name} is at move {game.moves_played}, and max_moves is {settings.max_moves}. "
            f"Raise max_moves, or choose {earlier}."
        )
    match_of(game).max_moves = settings.max_moves
    return game


class OneGame(Described):
    """The methods that both environments offer beside their library's."""

    render_mode: str | None
    _game: Game

    def _set_up(self, settings: Settings, render_mode: str | None, illegal: str) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            modes = one_of(RENDER_MODES)
            raise InputError(f"Unknown render_mode {quote(render_mode)}. The modes are: {modes}.")
        if illegal not in ILLEGAL_MODES:
            raise InputError(
                f"illegal must be one of {one_of(ILLEGAL_MODES)}, not {quote(illegal)}."
            )
        self.settings = settings
        self.render_mode = render_mode
        self._illegal = illegal
        self._game = opening_game(settings, 0, None)
        self._make_arrays()

    def _make_arrays(self) -> None:
        encoding = self.settings.encoding
        buffers = Buffers(encoding, 1)
        self._episode = Episode(encoding, self.settings.rewards, match_of(self._game), buffers, 0)
        (self._values,), (self._mask,) = raw_arrays(buffers, 1)
        self._scales = scales_of(encoding)

    def __getstate__(self) -> dict[str, Any]:
        progress = (self._episode.draft.actions.to_list(), self._episode.standing)
        return vars(self) | dict.fromkeys(["_values", "_mask", "_scales"]) | {"_episode": progress}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._make_arrays()
        self._episode.resume(match_of(self._game), *state["_episode"])

    @property
    def game(self) -> Game:
        return self._game

    def actions_for(self, move: Move) -> list[int]:
        """Return the actions to `step` for a legal move, after those of it already taken."""
        self._check_in_step()
        return actions_towards(self._episode, checked_code(self.game, move), move)

    def _begin(self, game: Game) -> None:
        self._game = game
        self._episode.start(match_of(game))

    def _check_in_step(self) -> None:
        if not self._episode.is_in_step():
            raise InputError(
                "A move was played on the environment's game directly. Play moves with step() and "
                "actions_for(move), or try them on game.clone(). Call reset() to start again."
            )

    def _take(self, action: object) -> None:
        self._check_in_step()
        if self._game.finished:
            raise IllegalMoveError("The game is over. Call reset() to start another.")
        number = action_number(self._episode, action)
        if number is None:
            if self._illegal == "raise":
                raise illegal_action(self._episode, action)
            number = min(self._episode.options.to_list())
        self._episode.step(number)

    def _observe(self, seat: int) -> NDArray[np.float32]:
        self._check_in_step()
        self._episode.observe(seat)
        observation: NDArray[np.float32] = self._values * self._scales
        return observation

    def _render_for_a_person(self) -> None:
        """Print once for a whole secret move, as the number of its actions would tell of it."""
        if self.render_mode == "human" and self._episode.public_draft() is self._episode.draft:
            self._render()

    def _render(self) -> str | NDArray[np.uint8] | None:
        if self.render_mode is None:
            return None
        if self.render_mode == "rgb_array":
            from gym18xx.envs.render.pixels import to_pixels  # loads Pillow

            return to_pixels(picture_of(self.game))
        names = self.settings.encoding.action_names
        taken = [names[a] for a in self._episode.public_draft().actions.to_list()]
        text = str(self.game) + (f"\n\nMove so far: {', '.join(taken)}." if taken else "")
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None
