"""The facts that docs/1835.md states outside its generated tables match the code."""

from pathlib import Path

from gym18xx.envs.catalog import TITLES
from gym18xx.envs.encoding.registry import find_encoding


def test_the_page_has_every_variant_and_the_true_sizes():
    page = (Path(__file__).parents[2] / "docs/1835.md").read_text(encoding="utf-8")
    encoding = find_encoding("1835")
    assert [
        name
        for name in (*TITLES["1835"].variants, *TITLES["1835"].refused)
        if f"`{name}`" not in page
    ] == []
    assert f"| Actions | {encoding.action_count} |" in page
    assert f"| Observation | {encoding.observation_size:,} " in page
