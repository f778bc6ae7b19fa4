"""The command that plays a game against bots in the terminal."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gym18xx.agents.loading import agent_maker
from gym18xx.agents.names import base_of
from gym18xx.agents.service.offer import check_plays, titles_of, usual_agent
from gym18xx.agents.service.turns import new_record
from gym18xx.cli.options import Variants, printing
from gym18xx.cli.terminal import Terminal
from gym18xx.envs.catalog import find_title, whole_number
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.game import Game
from gym18xx.envs.records.recorder import Playback, Source

USUAL_PLAYERS = 4


def play(
    file: Annotated[Path | None, Argument(help="A record to play on from.")] = None,
    title: Annotated[str | None, Option(help="The title. [default: 1830]")] = None,
    players: Annotated[int | None, Option(help="How many seats. [default: 4]")] = None,
    variants: Variants = None,
    agents: Annotated[
        list[str] | None,
        Option("--agent", help="The bots, or repeat it for each one. [default: trained]"),
    ] = None,
    seats: Annotated[
        list[int] | None,
        Option(
            "--seat", help="Your seat, from 0; repeat it for more. [default: 0, or who is on turn]"
        ),
    ] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same bots.")] = None,
) -> None:
    """Play a game against bots in the terminal."""
    record: Source
    if file is None:
        entry = find_title("1830" if title is None else title)
        usual = min(USUAL_PLAYERS, entry.players[-1])
        game = Game(entry.id, usual if players is None else players, variants, seed)
        chosen = _seat(game.title, game.players, seats or [0], agents or [])
        record = new_record(game, _names(chosen))
    elif variants or (title, players, seed) != (None, None, None):
        raise InputError("A record has its own title, players, variants and seed. Leave them out.")
    else:
        recorder = Playback(file).run()
        rules, record = recorder.match.rules, recorder.record()
        people = seats or [recorder.match.state.to_act]
        chosen = _seat(rules.title_id, rules.players, people, agents or [])
    makers = [None if agent is None else agent_maker(agent) for agent in chosen]
    with printing():
        Terminal(record, makers, file, is_seeded=seed is not None).run()


def _seat(title: str, players: int, people: list[int], agents: list[str]) -> list[str | None]:
    """Return each seat's agent, or None for a person."""
    taken = {whole_number("--seat", seat, 0, players - 1) for seat in people}
    count = players - len(taken)
    if len(agents) not in (0, 1, count):
        raise InputError(f"Bots have {count} seats, so give --agent once or {count} times.")
    bots = agents if len(agents) > 1 else (agents or [usual_agent(title)]) * count
    for agent in set(bots):
        check_plays(agent, titles_of(agent), title)
    return [None if seat in taken else bots.pop(0) for seat in range(players)]


def _names(agents: Sequence[str | None]) -> list[str]:
    names = ["Person" if agent is None else Path(base_of(agent)).name or "bot" for agent in agents]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name}_{seat}" for seat, name in enumerate(names)]
