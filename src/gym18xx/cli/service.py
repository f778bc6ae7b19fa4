"""The commands that lend our bots to other clients."""

import os
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gym18xx.agents.loading import agent_maker
from gym18xx.agents.service import suggestion
from gym18xx.agents.service.offer import usual_agent
from gym18xx.cli.options import Json, show
from gym18xx.envs.catalog import whole_number
from gym18xx.envs.engine.errors import printable
from gym18xx.envs.records.recorder import Playback
from gym18xx.envs.render.words import company_in_words

USUAL_WORKERS = min(os.cpu_count() or 1, 4)
LONGEST_LINE = 500


def suggest(
    file: Annotated[Path, Argument(help="A game record, or an 18xx.games transcript.")],
    agent: Annotated[
        str | None,
        Option(help="A name, a trained agent's path or module:Class. [default: trained]"),
    ] = None,
    upto: Annotated[int | None, Option(help="Stop after this many standing actions.")] = None,
    seed: Annotated[
        int | None, Option(help="Draw the move as the agent does in a game, and not take its best.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Suggest the next move, as actions to append to the record."""
    playback, seed = Playback(file), None if seed is None else whole_number("--seed", seed, 0)
    agent = usual_agent(playback.recorder.match.rules.title_id) if agent is None else agent
    with redirect_stdout(sys.stderr):  # a user's agent may print
        found = suggestion.suggest(playback, agent_maker(agent), seed, upto)
    who = printable(found.player)
    who += f", for {company_in_words(found.company)}" if found.company else ""
    lines = [f"{who}: {printable(found.move, LONGEST_LINE)}."]
    if found.alternatives:
        lines += ["", "The agent's chances:"]
        lines += [
            f"{other.chance:7.1%}  {printable(other.move, LONGEST_LINE)}"
            for other in found.alternatives
        ]
    lines += ["", "Actions to append:", ",\n".join(map(dumps, found.actions))]
    show(as_json, asdict(found), "\n".join(lines))


def serve(
    agents: Annotated[
        list[str] | None,
        Option("--agent", help="An agent to offer, or NAME=AGENT; repeat it. [default: our own]"),
    ] = None,
    host: Annotated[str, Option(help="Any but a loopback address needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(help="0 takes a free one.")] = 8018,
    token: Annotated[
        str | None, Option(envvar="GYM18XX_TOKEN", help="The bearer token that requests need.")
    ] = None,
    workers: Annotated[int, Option(help="Processes that answer requests.")] = USUAL_WORKERS,
    seconds: Annotated[float, Option(help="The limit on a request's thinking time.")] = 20,
) -> None:
    """Serve the bots over HTTP, and a board to watch and play on."""
    from gym18xx.agents.service import server

    server.serve(agents or [], host, port, token, workers, seconds)
