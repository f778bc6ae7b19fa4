"""One service and one browser serve all the tests of the board."""

import pytest

from browsing import Page
from serving import service, start_chromium


@pytest.fixture(scope="session")
def board_url():
    with service("--workers=1", "--agent=heuristic-v1", "--agent=trained-v1") as url:
        yield url


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with start_chromium(downloads) as browser:
        yield Page(browser, downloads)


@pytest.fixture
def page(chromium, board_url):
    browser, url = chromium.browser, board_url
    chromium.resize(1500, 950)
    browser.get(f"{url}/v1/health")
    browser.execute_script("sessionStorage.clear(); localStorage.clear()")
    browser.get(url)
    chromium.settle()
    yield chromium
    faults = [entry for entry in browser.get_log("browser") if entry["source"] != "network"]
    assert faults == []
    script = "return performance.getEntriesByType('resource').map((entry) => entry.name)"
    assert all(name.startswith(url) for name in browser.execute_script(script))
