"""An agent's next move in a recorded game, as actions to append to the record."""

from dataclasses import dataclass

from gym18xx.agents.advice import alternatives

from gym18xx.agents.loading import load_agent
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.moves import PASS, REFUSE, kind_of, make
from gym18xx.envs.game import Game, checked_code, game_at
from gym18xx.envs.move import Move
from gym18xx.envs.records.fields import Action
from gym18xx.envs.records.scribe import Playback, Scribe
from gym18xx.envs.render.words import in_words
from gym18xx.envs.single_seat import Agent

DEAL_TRIES = 20


@dataclass(frozen=True)
class Alternative:
    move: str
    chance: float


@dataclass(frozen=True)
class Suggestion:
    """`actions` are to be appended to the record. The rest says the same for a reader."""

    actions: list[Action]
    move: str
    seat: int
    player: str
    alternatives: list[Alternative]


def view_of(scribe: Scribe) -> Game:
    """Return the game as the seat to act sees it."""
    game = game_at(scribe)
    if game.finished:
        raise InputError(
            f"The game is over ({game.end_reason}), so nobody is to move. "
            "Give a record that stops earlier."
        )
    return game.view(game.to_act)


def choose(agent: Agent, scribe: Scribe) -> int:
    """Return the agent's move. One that insists on a deal gets the heuristic's move instead."""
    game = view_of(scribe)
    for _ in range(DEAL_TRIES):
        move = checked_code(game, agent.choose(game.clone()))
        if not scribe.match.state.needs_consent(move):
            return move
    return checked_code(game, load_agent("heuristic").choose(game))


def weigh(agent: Agent, scribe: Scribe) -> list[Alternative]:
    game = view_of(scribe)
    chances: list[tuple[Move, float]] = alternatives(agent, game)
    return [
        Alternative(in_words(scribe.match, code, scribe.header.names), round(chance, 4))
        for move, chance in chances
        if not scribe.match.state.needs_consent(code := checked_code(game, move))
    ]


def suggest(playback: Playback, agent: Agent, upto: int | None = None) -> Suggestion:
    scribe = playback.run(upto)
    state, names, count = scribe.match.state, scribe.header.names, len(scribe.actions)
    move, preface = choose(agent, scribe), ""
    if kind_of(move) == REFUSE:  # no action says that, so the buyer's next one must
        preface = f" (once {names[state.to_act]} has refused the offer)"
        scribe.play(move)
        move = choose(agent, scribe)
    seat, words = state.to_act, in_words(scribe.match, move, names) + preface
    others = weigh(agent, scribe)
    actor = scribe.notation.entity_of(make(PASS))
    scribe.play(move)
    # The site waits for a pass even where nothing else is left of the turn.
    while state.legal().to_list() == [make(PASS)] and (seat, actor) == (
        state.to_act,
        scribe.notation.entity_of(make(PASS)),
    ):
        scribe.play(make(PASS))
    first = playback.next_id() if upto is None else count + 1
    actions = [action | {"id": id_} for id_, action in enumerate(scribe.actions[count:], first)]
    return Suggestion(actions, words, seat, names[seat], others)
