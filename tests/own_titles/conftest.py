import re
from pathlib import Path

import pytest

from gym18xx.envs import catalog

PAGE = (Path(__file__).parents[2] / "docs/add-a-title.md").read_text()


@pytest.fixture(autouse=True)
def walkthrough(tmp_path, monkeypatch):
    """Write the page's folders in an empty directory, and keep them from other tests."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalog, "_OPENED", {})
    for name, text in re.findall(r"```toml\n# (\S+)\n(.*?)```", PAGE, re.S):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    return PAGE


@pytest.fixture
def edit():
    def edit(name, old, new):
        text = Path(name).read_text()
        assert old in text
        Path(name).write_text(text.replace(old, new, 1))

    return edit
