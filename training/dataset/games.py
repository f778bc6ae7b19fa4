"""Plays a game or reads one, and encodes its decisions. This is the workers' part."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gym18xx.envs.encoding.base import Encoding
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.match import Match, start_match
from gym18xx.envs.records.recorder import Playback
from gym18xx.envs.rewards import scores_of, win_shares
from gym18xx.envs.settings import Settings
from gym18xx.training.dataset.layout import ARRAYS, Encoded, GameFacts, LeftOut
from gym18xx.training.demonstrations import Observer, decider, maker_of

SEEDS = 2**53  # JavaScript would round a larger one


def _encode(
    match: Match,
    encoding: Encoding,
    next_move: Callable[[], int | None],
    players: list[str],
    source: str | None = None,
) -> Encoded:
    observer = Observer(encoding, match, deals=True)
    last = np.zeros(encoding.observation_size, np.int16)
    places: list[NDArray[np.intp]] = []
    amounts: list[NDArray[np.int16]] = []
    masks, actions, seats = bytearray(), [], []
    while (move := next_move()) is not None:
        for seen in observer.decisions(move):
            places.append(changed := (seen.raw != last).nonzero()[0])
            amounts.append(seen.raw[changed] - last[changed])  # it wraps round, as the sum will
            last = seen.raw
            masks += seen.mask
            actions.append(seen.action)
            seats.append(seen.seat)
        match.apply(move)
    scores = scores_of(match.state)
    arrays = {
        "actions": actions,
        "seats": seats,
        "outcomes": np.take(win_shares(scores), np.array(seats, np.intp)),
        "masks": np.packbits(np.frombuffer(masks, np.uint8).reshape(-1, encoding.action_count), 1),
        "change_counts": [*map(len, places)],
        "change_places": np.concatenate(places) if places else [],
        "change_amounts": np.concatenate(amounts) if amounts else [],
        "moves": match.history.to_list(),
    }
    facts = GameFacts(
        variants=list(match.rules.variants),
        seed=match.seed,
        max_moves=match.max_moves,
        players=players,
        source=source,
        scores=scores,
        end_reason=match.state.end_reason,
    )
    typed = {name: np.asarray(arrays[name], dtype) for name, (dtype, _) in ARRAYS.items()}
    return Encoded(match.rules.title_id, facts, typed)


@dataclass(frozen=True)
class BotGames:
    """Plays game n. The agents move one seat on from each game to the next."""

    settings: Settings
    agents: tuple[str, ...]
    seed: int

    def __call__(self, number: int) -> Encoded:
        settings, seed = self.settings, mix(self.seed, number) % SEEDS
        match = start_match(settings.rules, seed, settings.max_moves)
        seats, state = range(settings.players), match.state
        names = [self.agents[(seat - number) % len(self.agents)] for seat in seats]
        deciders = [decider(maker_of(names[n])(mix(seed, n) % 2**32), match) for n in seats]

        def next_move() -> int | None:
            return None if state.finished else deciders[state.to_act]()

        return _encode(match, settings.encoding, next_move, names)


def recorded_game(version: int, path: Path) -> Encoded | LeftOut:
    try:
        recorder = Playback(path).run()
    except InputError as error:
        return LeftOut(file=str(path), reason=str(error))
    played = recorder.match
    moves, encoding = iter(played.history.to_list()), find_encoding(played.rules.title_id, version)
    names = recorder.header.names
    return _encode(played.restarted(), encoding, lambda: next(moves, None), names, str(path))
