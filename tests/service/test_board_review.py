"""A review on the board, in Chromium."""

import json

import pytest

from blundering import blunder_game
from playing import played

# Holds back the search for mistakes, until `go()`.
HOLD_BACK = """const send = fetch, held = new Promise((go) => (window.go = go));
window.fetch = async (...request) => {
  if (request[0].endsWith("mistakes")) await held;
  return send(...request);
};"""


def reviewed(page):
    page.wait(
        lambda: page.one("#review").is_displayed() and not page.one("#progress").is_displayed()
    )
    page.settle()


def test_a_mistake_is_marked_shown_and_tried(page, tmp_path):
    record, before = blunder_game()
    (tmp_path / "game.json").write_text(json.dumps(record))
    page.script(HOLD_BACK)
    page.open(tmp_path / "game.json")
    page.wait(lambda: page.all("#legend i"))
    assert sum(int(own.text.strip(" %")) for own in page.all("#legend i")) == pytest.approx(
        100, abs=2
    )
    assert page.one("#progress").is_displayed()
    page.script("go()")
    reviewed(page)

    marks = len(page.all(".mistake"))
    assert len(page.all("#chart .mark")) == len(page.all("#log .cost")) == marks
    for selector in (f"#chart .mark[data-line='{before}']", "#log li:has(.cost[title*='buy CA'])"):
        page.click("#first")
        page.click(selector)
        assert page.count() == before
    better = page.text(".move.advised b")
    assert page.text(".move.played b").endswith("buys CA for $80")
    assert better in page.text(".mistake.now")

    page.click("#try")
    assert better in page.text("#trial")
    assert better.replace("buy", "buys") in page.text("#log")
    assert "buys CA for $80" not in page.text("#log")
    page.click("#end-trial")
    reviewed(page)
    assert (page.count(), page.text(".move.advised b")) == (before, better)
    assert page.kept() == [("Under review", f"{len(record['actions'])} actions")]

    page.click("#try")
    assert page.choose("Pass") or page.choose("Buy")
    assert [status for status, _ in page.kept()] == ["In play", "Under review"]
    page.open_kept(1)
    page.reload()
    reviewed(page)
    assert len(page.all(".mistake")) == marks
    asked = page.script("return performance.getEntriesByType('resource').map((own) => own.name)")
    assert not any(name.endswith("mistakes") for name in asked)


def test_both_moves_show_on_the_map(page, tmp_path):
    record = played("1830", moves=260).to_record()
    lays = [n for n, action in enumerate(record["actions"]) if action["type"] == "lay_tile"]
    record["actions"] = record["actions"][: lays[3] + 1]
    (tmp_path / "game.json").write_text(json.dumps(record))
    page.script(HOLD_BACK)
    page.open(tmp_path / "game.json")
    differing = 0
    for number in lays[:4]:
        page.all("#log li:not(.round)")[number].click()
        page.settle()
        if page.all(".move.played") and page.text(".move.advised b").startswith("lay"):
            differing += 1
            assert len(page.all("#advised > svg")) == len(page.all(".move > svg")) == 2
            assert page.all("#advised .played") != [] != page.all("#advised .advised")
    assert differing


def test_a_game_in_play_is_reviewed_from_the_library_and_goes_on(page):
    page.resume(played("mergers", 3, moves=2))
    count = page.text("#count")
    page.one("#games").click()
    page.one("#kept .review").click()
    reviewed(page)
    assert (page.count(), page.labels(), len(page.all("#legend i"))) == (0, [], 3)
    page.click("#resume")
    assert page.labels()
    assert (page.text("#count"), len(page.kept())) == (count, 1)
    page.one("#games").click()
    page.one("#kept .delete").click()
    page.browser.switch_to.alert.accept()
    assert not [key for key in page.script("return Object.keys(localStorage)") if "-g" in key]


def test_a_title_without_a_network_says_so(page, tmp_path):
    played("18chesapeake", moves=5).save(tmp_path / "game.json")
    page.open(tmp_path / "game.json")
    reviewed(page)
    assert "offers none for 18chesapeake" in page.text("#review-state")
    assert page.text("#advice-text").startswith("It would ")
