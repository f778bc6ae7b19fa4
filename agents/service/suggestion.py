"""An agent's next move in a recorded game, as actions to append to the record."""

from dataclasses import dataclass

from gym18xx.agents.advice import alternatives
from gym18xx.agents.loading import AgentMaker, load_agent
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.moves import PASS, REFUSE, kind_of, make
from gym18xx.envs.game import Game, checked_code, game_at
from gym18xx.envs.records.fields import Action
from gym18xx.envs.records.notation import Entity
from gym18xx.envs.records.recorder import Playback, Recorder
from gym18xx.envs.render.words import acting_company, in_words
from gym18xx.envs.single_seat import Agent

DEAL_TRIES = 20
SEED_STRIDE = 1_000_003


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
    company: str | None
    alternatives: list[Alternative]


def agent_for(maker: AgentMaker, recorder: Recorder, seed: int) -> Agent:
    """Build an agent for one position. With a fixed seed it would roll the same dice at each."""
    return maker((seed + SEED_STRIDE * recorder.match.history.count) % 2**63)


def view_of(recorder: Recorder) -> Game:
    """Return the game as the seat to act sees it."""
    game = game_at(recorder)
    if game.finished:
        raise InputError(
            f"The game is over ({game.end_reason}), so nobody is to move. "
            "Give a record that stops earlier, or set upto."
        )
    return game.view(game.to_act)


def choose(agent: Agent, recorder: Recorder) -> int:
    """Return the agent's move. One that insists on a deal gets the heuristic's move instead."""
    game = view_of(recorder)
    for _ in range(DEAL_TRIES):
        move = checked_code(game, agent.choose(game.clone()))
        if not recorder.match.state.needs_consent(move):
            return move
    return checked_code(game, load_agent("heuristic").choose(game))


def _weigh(agent: Agent, recorder: Recorder) -> dict[int, Alternative]:
    game, names = view_of(recorder), recorder.header.names
    return {
        code: Alternative(in_words(recorder.match, code, names), round(float(chance), 4))
        for move, chance in alternatives(agent, game.clone())
        if not recorder.match.state.needs_consent(code := checked_code(game, move))
    }


def pick(agent: Agent, recorder: Recorder, is_draw: bool = False) -> tuple[int, list[Alternative]]:
    """Return the agent's likeliest move or its own choice, with its chances if it has any."""
    if is_draw:
        return choose(agent, recorder), list(_weigh(agent, recorder).values())
    weighed = _weigh(agent, recorder)
    move = max(weighed, key=lambda own: weighed[own].chance) if weighed else choose(agent, recorder)
    return move, list(weighed.values())


def _turn(recorder: Recorder) -> tuple[int, Entity]:
    return recorder.match.state.to_act, recorder.notation.entity_of(make(PASS))


def suggest(
    playback: Playback, maker: AgentMaker, seed: int | None = None, upto: int | None = None
) -> Suggestion:
    """Without a seed it is the agent's best move. With one, the agent plays as in a game."""
    recorder = playback.run(upto)
    state, names, count = recorder.match.state, recorder.header.names, len(recorder.actions)
    agent, aside = agent_for(maker, recorder, seed or 0), ""
    move, others = pick(agent, recorder, seed is not None)
    if kind_of(move) == REFUSE:  # no action says that, so the buyer's next one must
        aside = f" (once {names[state.to_act]} has refused the offer)"
        recorder.play(move)
        move, others = pick(agent, recorder, seed is not None)
    turn, company = _turn(recorder), acting_company(state)
    words = in_words(recorder.match, move, names) + aside
    recorder.play(move)
    # The site waits for a pass even where nothing else is left of the turn.
    while state.legal().to_list() == [make(PASS)] and _turn(recorder) == turn:
        recorder.play(make(PASS))
    first = playback.next_id() if upto is None else count + 1
    actions = [action | {"id": id_} for id_, action in enumerate(recorder.actions[count:], first)]
    return Suggestion(actions, words, turn[0], names[turn[0]], company, others)
