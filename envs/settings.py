"""The arguments that all environments share, and the names of their actions and observations."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gym18xx.envs.catalog import LARGEST, as_integer, find_rules, whole_number
from gym18xx.envs.encoding.base import RUNG_COUNT, Encoding
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.encoding.writer import LARGEST_VALUE
from gym18xx.envs.engine.errors import IllegalMoveError, quote
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.episode import Buffers
from gym18xx.envs.move import Move
from gym18xx.envs.own_rewards import Reward, Shaping, check_reward, check_shaping, rewards_for
from gym18xx.envs.rewards import Rewards
from gym18xx.envs.structure import EncodingStructure, ObservationBlock, blocks_of

SHOWN_ACTIONS = 12


@dataclass(frozen=True)
class Settings:
    """Checked arguments, as plain values so that an environment can be copied and pickled."""

    title: str
    players: int
    variants: tuple[str, ...]
    version: int
    reward: Reward
    shaping: Shaping
    max_moves: int

    @property
    def rules(self) -> Ruleset:
        return find_rules(self.title, self.players, self.variants)

    @property
    def encoding(self) -> Encoding:
        return find_encoding(self.title, self.version)

    @property
    def rewards(self) -> Rewards:
        return rewards_for(self.reward, self.shaping)


def _plain(value: object) -> object:
    """Turn one of NumPy's numbers, such as a sweep hands out, into Python's."""
    is_scalar = isinstance(value, np.generic | np.ndarray) and value.ndim == 0
    return np.asarray(value).item() if is_scalar else value


def check_settings(
    title: str,
    players: int,
    variants: Iterable[str] | None,
    version: int,
    reward: Reward,
    shaping: Shaping,
    max_moves: int,
) -> Settings:
    rules = find_rules(title, players, variants)
    return Settings(
        rules.title_id,
        rules.players,
        rules.variants,
        find_encoding(rules.title_id, _plain(version)).version,
        check_reward(_plain(reward)),
        check_shaping(_plain(shaping)),
        whole_number("max_moves", max_moves, 1, LARGEST),
    )


class Described:
    """Gives an environment the names of its actions and observation blocks."""

    settings: Settings

    @property
    def action_names(self) -> tuple[str, ...]:
        return tuple(self.settings.encoding.action_names)

    @property
    def observation_blocks(self) -> dict[str, ObservationBlock]:
        return blocks_of(self.settings.encoding)

    @property
    def structure(self) -> EncodingStructure:
        return EncodingStructure(self.settings.title, self.settings.version)


@cache
def scales_of(encoding: Encoding) -> NDArray[np.float32]:
    """Return what each raw value is multiplied by."""
    return np.array(list(encoding.scales), np.float32)


def observation_box(encoding: Encoding) -> spaces.Space[Any]:
    bound = np.float32(LARGEST_VALUE) * scales_of(encoding)
    return spaces.Box(-bound, bound, dtype=np.float32)


def view_of(values: Any, dtype: type[np.generic], rows: int) -> NDArray[Any]:
    """Return a live, read-only array over one of the compiled loop's tables."""
    return np.frombuffer(values, dtype=dtype).reshape(rows, -1)


def raw_arrays(buffers: Buffers, games: int) -> tuple[NDArray[np.int16], NDArray[np.int8]]:
    return view_of(buffers.values, np.int16, games), view_of(buffers.masks, np.int8, games)


def action_number(chooser: Chooser, action: object) -> int | None:
    """Return an action as a plain integer, or None if it is not open now."""
    number = as_integer(action)
    if number is None or not 0 <= number < chooser.encoding.action_count:
        return None
    return number if chooser.allows(number) else None


def illegal_action(chooser: Chooser, action: object, game: str = "") -> IllegalMoveError:
    encoding, state = chooser.encoding, chooser.match.state
    action = _plain(action)
    if isinstance(action, Move):
        cause = f"{quote(action)} is a move, and actions_for(move) gives its actions"
    elif not isinstance(action, int) or isinstance(action, bool):
        cause = f"{quote(action)} is not an integer"
    elif 0 <= action < encoding.action_count:
        cause = f"{action} ({encoding.action_names[action]}) is masked out"
    else:
        cause = f"{quote(action)} is outside 0 to {encoding.action_count - 1}"
    legal = sorted(chooser.options.to_list())
    names = [f"{number} ({name_action(chooser, number)})" for number in legal[:SHOWN_ACTIONS]]
    more = f", and {len(legal) - SHOWN_ACTIONS} more" if len(legal) > SHOWN_ACTIONS else ""
    return IllegalMoveError(
        f"Illegal action{game}: {cause}. In {state.whereabouts()}, the action mask allows "
        f"player_{state.to_act}: {', '.join(names)}{more}."
    )


def name_action(chooser: Chooser, action: int) -> str:
    name, rung = chooser.encoding.action_names[action], action - chooser.encoding.first_rung
    return f"{name}: {chooser.price_on(rung)}" if 0 <= rung < RUNG_COUNT else name


def actions_towards(chooser: Chooser, code: int, move: Move) -> list[int]:
    actions = chooser.actions_for(code)
    if actions is None:
        raise IllegalMoveError(
            f"No actions lead to '{move}' now: another move is half made, "
            "or this one is another player's."
        )
    return actions
