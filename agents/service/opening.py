"""Opens a record for the board, as far as its actions are sound, and finds a place in it."""

from typing import Any

from gym18xx.agents.review.faults import readable_part
from gym18xx.agents.service.messages import MOST_ACTIONS, OpenGame
from gym18xx.agents.service.narrator import Narrator
from gym18xx.envs.engine.errors import RecordError
from gym18xx.envs.engine.moves import REFUSE, kind_of
from gym18xx.envs.game import game_at
from gym18xx.envs.records.recorder import Playback
from gym18xx.envs.render.picture import renderer_for


def open_game(record: dict[str, Any]) -> OpenGame:
    playback, fault = readable_part(record, Narrator, MOST_ACTIONS)
    narrator = Narrator.of(playback)
    worth = game_at(narrator).scores()
    narrator.start_log()
    try:
        playback.run()
    except RecordError as error:
        fault = str(error)
    match, actions = narrator.match, len(narrator.actions)
    tiles = renderer_for(match, narrator.header.names).tiles()
    title = str(match.rules.title_id)
    return OpenGame(narrator.record(), title, actions, worth, narrator.log, tiles, fault)


def narrator_at(record: dict[str, Any], upto: int | None, offers: int = 0) -> Narrator:
    """Play `upto` standing actions, and then so many offers and refusals, which are none."""
    playback = Playback(record, Narrator, MOST_ACTIONS)
    playback.run(upto)
    narrator = Narrator.of(playback)
    if offers:
        history = Playback(record).run().match.history.to_list()
        for move in history[narrator.match.history.count :][:offers]:
            if kind_of(move) != REFUSE and not narrator.match.state.needs_consent(move):
                break
            narrator.play(move)
    return narrator
