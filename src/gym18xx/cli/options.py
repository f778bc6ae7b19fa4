"""The options that several commands take, and how they print."""

import json
from typing import Annotated

from typer import Option

Json = Annotated[bool, Option("--json", help="Print one JSON value instead of text.")]
Title = Annotated[str, Option(help="The title; `gym18xx titles` lists them.")]
Variants = Annotated[list[str] | None, Option("--variant", help="A variant; repeat it for more.")]
Seed = Annotated[int, Option(help="The same seed gives the same games.")]


def show(as_json: bool, value: object, text: str) -> None:
    print(json.dumps(value, indent=1) if as_json else text)
