"""The commands that show titles and games."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gym18xx.cli.options import Json, show
from gym18xx.envs.catalog import known_titles
from gym18xx.envs.game import load_record
from gym18xx.envs.render.tables import table


def titles(as_json: Json = False) -> None:
    """List the titles, with their player counts and variants."""
    rows, texts = [], []
    for entry in known_titles().values():
        variants = list(entry.variants)
        rows.append(
            {"id": entry.id, "name": entry.name, "players": entry.players, "variants": variants}
        )
        text = f"{entry.id}  {entry.name}, for {entry.players[0]} to {entry.players[-1]} players"
        if variants:
            lines = table([("Variant", "What it changes"), *entry.variants.items()]).splitlines()
            text += "".join(f"\n    {line}" for line in lines[1:])
        texts.append(text)
    show(as_json, rows, "\n\n".join(texts))


def replay(
    file: Annotated[Path, Argument(help="A game record, or an 18xx.games transcript.")],
    upto: Annotated[int | None, Option(help="Stop after this many standing actions.")] = None,
    as_json: Json = False,
) -> None:
    """Check every action of a record, and show the position."""
    game = load_record(file, upto)
    result = {
        "title": game.title,
        "variants": game.variants,
        "finished": game.finished,
        "end_reason": game.end_reason,
        "to_act": None if game.finished else game.to_act,
        "scores": game.scores(),
        "state": game.snapshot(),
    }
    show(as_json, result, str(game))
