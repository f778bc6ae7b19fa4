"""The command that exports a trained network."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gym18xx.agents.loading import load_policy
from gym18xx.cli.options import Json, show
from gym18xx.envs.engine.errors import InputError, printable, quote


def _check_replaceable(out: Path) -> None:
    """A slip of the hand must not put a model in place of a record, or of the weights."""
    if os.path.isfile(out) and os.path.getsize(out) and out.suffix.lower() != ".onnx":
        raise InputError(
            f"{quote(str(out), 300)} exists, and is no .onnx file. Choose another --out, or "
            "remove it."
        )


def export(
    agent: Annotated[str, Argument(help="`trained`, or a trained agent's path.")],
    out: Annotated[Path, Option(help="The file to write, such as agent.onnx.")],
    title: Annotated[str | None, Option(help="The title of `trained`. [default: 1830]")] = None,
    as_json: Json = False,
) -> None:
    """Export a trained network to ONNX, and compare the two."""
    from gym18xx.agents.export import export_onnx

    _check_replaceable(out)
    policy = load_policy(agent, title)
    agreement = export_onnx(policy, out)
    text = (
        f"Wrote {printable(str(out), 300)}, for {policy.network.title}. It chooses the same action "
        f"as torch at {agreement.same_action:,} of {agreement.positions:,} positions, and the "
        f"logits differ by at most {agreement.largest_difference:.1g}."
    )
    show(as_json, {"model": str(out), "title": policy.network.title, **asdict(agreement)}, text)
