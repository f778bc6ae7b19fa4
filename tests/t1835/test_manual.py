"""The tables of docs/1835.md match the code. GYM18XX_REWRITE=1 brings them up to date."""

import os
import re

import pytest

from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.titles.t1835.variants import REFUSED, VARIANTS
from test_docs import ROOT, action_table, observation_table

PAGE = ROOT / "docs/1835.md"
ENCODING = find_encoding("1835")


@pytest.mark.parametrize("rows", [action_table, observation_table])
def test_the_generated_tables_are_up_to_date(rows):
    mark = "<!-- actions -->" if rows is action_table else "<!-- observation -->"
    table = "\n".join([mark, *rows(ENCODING), "<!-- end -->"])
    if os.environ.get("GYM18XX_REWRITE"):
        PAGE.write_text(re.sub(f"(?s){mark}.*?<!-- end -->", table, PAGE.read_text()))
    assert table in PAGE.read_text()


def test_the_page_has_every_variant_and_the_true_sizes():
    page = PAGE.read_text()
    assert [name for name in (*VARIANTS, *REFUSED) if f"`{name}`" not in page] == []
    assert f"| Actions | {ENCODING.action_count} |" in page
    assert f"| Observation | {ENCODING.observation_size:,} " in page
