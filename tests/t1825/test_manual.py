"""docs/1825.md agrees with the code."""

from pathlib import Path

from gym18xx.envs.catalog import TITLES
from gym18xx.envs.encoding.registry import find_encoding

PAGE = Path(__file__).parents[2] / "docs/1825.md"


def test_the_page_has_every_variant_and_the_true_sizes():
    page, encoding = PAGE.read_text(encoding="utf-8"), find_encoding("1825")
    assert [name for name in TITLES["1825"].variants if f"| `{name}` |" not in page] == []
    assert f"| Actions | {encoding.action_count} |" in page
    assert f"| Observation | {encoding.observation_size:,} " in page
