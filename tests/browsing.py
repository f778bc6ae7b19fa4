"""The board in Chromium, as a person uses it."""

import json
import re
from contextlib import contextmanager

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 180


class Page:
    def __init__(self, browser, downloads):
        self.browser, self.downloads = browser, downloads

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.one(selector).get_property("textContent")

    def wait(self, condition):
        return WebDriverWait(self.browser, PATIENCE, 0.05).until(lambda _: condition())

    def settle(self):
        self.wait(lambda: self.all("body[aria-busy=false]"))
        assert self.text("#problem span") == ""

    def click(self, selector):
        self.one(selector).click()
        self.settle()

    def labels(self):
        script = "return [...document.querySelectorAll('[data-choice]')].map((b) => b.title)"
        return self.browser.execute_script(script)

    def choose(self, pattern):
        """Click the first move whose words match, and say whether there was one."""
        for label, button in zip(self.labels(), self.all("[data-choice]"), strict=True):
            if re.match(pattern, label):
                button.click()
                self.settle()
                return True
        return False

    def open(self, path):
        self.one("#file").send_keys(str(path))
        self.wait(lambda: not self.one("#file").get_property("value"))  # the page empties it last

    def start(self, title):
        self.one("#new").click()
        Select(self.one("#title")).select_by_value(title)
        self.one("#start").click()
        self.wait(lambda: not self.all("dialog[open]"))
        self.settle()

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def count(self):
        return int(self.text("#count").split()[0])

    def press(self, key):
        ActionChains(self.browser).send_keys(key).perform()

    def resume(self, game, seats=None, settle=True):
        """Make a game the browser's current one. By default people have all the seats."""
        record = game if isinstance(game, dict) else game.to_record()
        seats = seats or [None] * len(record["players"])
        kept = {"format": 2, "revision": "r", "savedAt": 0, "record": record, "seats": seats}
        stored = {
            "gym18xx-game-g": json.dumps(kept | {"actions": len(record["actions"])}),
            "gym18xx-2-place": json.dumps({"id": "g", "cursor": None}),
        }
        self.script("sessionStorage.clear(); Object.assign(localStorage, arguments[0])", stored)
        self.browser.refresh()
        if settle:
            self.settle()

    def resize(self, width, height, is_touch=False):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_touch}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": is_touch})

    def reload(self):
        self.browser.refresh()
        self.settle()

    def kept(self):
        """Return each kept game's status and actions, the latest first."""
        self.one("#games").click()
        rows = [tuple(row.text.split(" · ")[:2]) for row in self.all("#kept small")]
        self.one("#library footer button").click()
        return rows

    def open_kept(self, place):
        self.one("#games").click()
        self.all("#kept .open")[place].click()
        self.settle()

    @contextmanager
    def another_tab(self, url):
        """Yield the first tab's handle and the new one's, and end in the one that is left."""
        first = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        try:
            self.browser.get(url)
            self.settle()
            yield first, self.browser.current_window_handle
        finally:
            for handle in self.browser.window_handles[1:]:
                self.browser.switch_to.window(handle)
                self.browser.close()
            self.browser.switch_to.window(self.browser.window_handles[0])

    def download(self, button="#download"):
        self.one(button).click()
        path = self.wait(
            lambda: next((p for p in self.downloads.glob("*.json") if p.stat().st_size), None)
        )
        game = json.loads(path.read_text())
        path.unlink()
        return game
