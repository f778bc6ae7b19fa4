"""The docs' snippets run, their links lead somewhere, and their tables match the code."""

import os
import re
from inspect import get_annotations
from pathlib import Path

import gymnasium
import pettingzoo
import pytest

import gym18xx
from gym18xx.cli import COMMANDS
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.training.config import TrainingConfig
from playing import played

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# That page's snippet needs its files, so tests/own_titles runs it.
SNIPPETS = [
    pytest.param(code, id=f"{page.stem}-{number}")
    for page in PAGES
    if page.stem != "add-a-title"
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.S), 1)
]


@pytest.mark.parametrize("code", SNIPPETS)
def test_a_snippet_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {"__name__": "snippet"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / name if name else page).read_text(errors="replace")  # or an image
        headings = re.findall(r"^#+ (.*)", text, re.M)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_training_page_has_every_config_key():
    schema = TrainingConfig.model_json_schema()
    keys = {key for model in (schema, *schema["$defs"].values()) for key in model["properties"]}
    page = (ROOT / "docs/training.md").read_text()
    assert {key for key in keys if f"`{key}`" not in page and f"`[{key}]`" not in page} == set()


def members(thing, *inherited):
    names = {*dir(thing), *getattr(thing, "_fields", ())}
    theirs = {name for base in inherited for name in (*dir(base), *get_annotations(base))}
    return {name for name in names - theirs if not name.startswith("_")}


def named_in_reference():
    spans = re.findall(r"`([^`]+)`", (ROOT / "docs/reference.md").read_text())
    return {re.split(r"[(\[]", span)[0] for span in spans}


def test_the_reference_has_every_public_name():
    game, batch, env = gym18xx.Game(), gym18xx.BatchEnv(games=1), gym18xx.env()
    names = {*gym18xx.__all__, *(command.__name__ for command in COMMANDS)}
    for thing in (game, game.legal_moves()[0], game.decision(), batch, gym18xx.PolicyAgent(max)):
        names |= members(thing)
    for thing in (env.structure, env.structure.seats, env.observation_blocks["seats"]):
        names |= members(thing)
    names |= members(batch.reset(), tuple) | members(gym18xx.IllegalMoveError(""), ValueError)
    names |= members(env, pettingzoo.AECEnv) - {"state_space"}  # which PettingZoo leaves undeclared
    names |= members(gymnasium.make("gym18xx/1830-v0"), gymnasium.Env)
    for title in TITLES:
        names |= {*played(title, moves=0).snapshot(), *played(title, moves=150).snapshot()}
    assert names - named_in_reference() == set()


def actions(encoding):
    yield "| Actions | Group | First and last |\n|---|---|---|"
    for group, first, count in encoding.action_groups:
        ends = (encoding.action_names[first], encoding.action_names[first + count - 1])
        span = f"{first}-{first + count - 1}" if count > 1 else first
        names = " … ".join(name.removeprefix(group).strip() for name in ends) if count > 1 else ""
        yield f"| {span} | `{group}` | {names} |"


def observation(encoding):
    yield "| Block | Values | Rows by columns | Columns |\n|---|---|---|---|"
    for block in find_encoding(encoding.title_id, 1).blocks:
        version = "" if block.start < encoding.observation_size else ", in version 1"
        kinds = (re.sub(r"^[A-E] | (\+?\d[\d-]*|[A-Z][\w&]*)$", "", name) for name in block.columns)
        columns = ", ".join(dict.fromkeys(kinds))
        shape = f"{len(block.rows)} by {block.width}"
        yield f"| `{block.name}`{version} | {block.start}-{block.end - 1} | {shape} | {columns} |"


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("make", [actions, observation])
def test_a_titles_tables_match_its_encoding(title, make):
    page, start = ROOT / f"docs/{title}.md", f"<!-- {make.__name__} -->"
    table = "\n".join([start, *make(find_encoding(title)), "<!-- end -->"])
    if os.environ.get("GYM18XX_REWRITE"):
        page.write_text(re.sub(f"{start}.*?<!-- end -->", table, page.read_text(), flags=re.S))
    assert table in page.read_text()
