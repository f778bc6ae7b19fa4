"""The board in Chromium, used by clicking."""

import json
import re
from pathlib import Path

import httpx
import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

import gym18xx
from playing import played
from shared_files import shared_files

HOSTILE = "<script>alert(1)</script>"
STORED = Path(__file__).parents[1] / "stored/1a4f318/local-storage.json"


def step_through(page, path):
    game = gym18xx.load_record(path)
    count = len(list(gym18xx.replay(path)))
    page.open(path)
    page.settle()
    assert page.text("#advice-text").startswith("It would ")
    page.click("#forward")
    page.one("body").send_keys(Keys.ARROW_RIGHT)
    assert page.text("#count") == f"2 of {count}"
    page.one("body").send_keys(Keys.PAGE_DOWN * (len(page.all("#log .round")) + 1))
    page.settle()
    assert page.text("#count") == f"{count} of {count}"
    worths = "return [...document.querySelectorAll('#legend b')].map((own) => +own.textContent)"
    assert page.script(worths) == game.scores()
    assert len(page.all("#chart polyline")) == game.players
    assert page.text("#task").startswith("The game is over")


@pytest.mark.reference
@pytest.mark.parametrize("path", shared_files("records/18xx-games/real-1830-3p-bank.json"))
def test_stepping_through_a_real_game(page, path):
    step_through(page, path)


def test_stepping_through_a_game_whose_player_is_named_script(page, tmp_path):
    game = played("mergers", 3).to_record()
    game["players"][0]["name"] = HOSTILE
    game["actions"].insert(3, {"type": "message", "entity": 1, "message": "no standing action"})
    (tmp_path / "game.json").write_text(json.dumps(game), encoding="utf-16")
    step_through(page, tmp_path / "game.json")
    assert all(HOSTILE in page.text(part) for part in ("#log", "#sheets"))
    assert page.all("body script") == []

    (tmp_path / "bad.json").write_text("[")
    page.open(tmp_path / "bad.json")
    assert "is not JSON" in page.text("#problem span")
    assert page.text("#task").startswith("The game is over")


def test_playing_from_the_auction_through_an_operating_turn(page):
    page.browser.execute_script("Math.random = () => 0")  # fixes the game's seed
    page.one("#new").click()
    Select(page.one("#players")).select_by_value("2")
    page.one("#variants [value=bonds]").click()
    page.one("#seats input").clear()
    page.one("#seats input").send_keys(HOSTILE)
    page.one("#start").click()
    page.wait(page.labels)
    page.click("#hurry")

    price = page.all("#choices input")[0]
    price.clear()
    price.send_keys("47", Keys.ENTER)
    page.settle()
    assert f"{HOSTILE} bids $47 on CS" in page.text("#log")
    page.click("#undo")
    assert page.text("#count") == "0 of 0"

    # Float one company with shares of our own, whatever the bot does.
    company = None
    while not page.all(".spot"):
        started = [label for label in page.labels() if re.match(r"Start .* at \$67", label)]
        if company is None and started:
            company = started[-1].split()[1]
        wanted = rf"Start {company} at \$67|Buy 10% of {company} "
        assert page.choose(wanted) or page.choose("Pass")
        assert int(page.text("#count").split()[0]) < 200

    page.all(".spot")[0].click()
    page.click("#picker .tile")
    assert page.choose("Issue the class A bonds")
    while company in page.text("#task"):
        assert page.choose("Pass") or page.choose("Buy")
    assert f"{company} issues the class A bonds" in page.text("#log")

    before = page.text("main")
    page.browser.refresh()
    page.settle()
    assert page.text("main") == before

    game = page.download()
    own = [action["type"] for action in game["actions"] if action["entity"] == company]
    assert own[:2] == ["lay_tile", "issue_bonds"]
    assert gym18xx.load_record(game).snapshot()["companies"][company]["bonds"] == ["A"]
    assert page.all("body script") == []


def begin_game(page):
    page.browser.execute_script("Math.random = () => 0")  # fixes the game's seed
    page.start("1830")
    page.click("#hurry")
    assert page.choose("Pass")
    assert page.text("#count") == "4 of 4"


def test_a_second_tab_follows_the_game_and_destroys_no_move(page, board_url):
    begin_game(page)
    with page.another_tab(board_url) as (first, second):
        assert page.text("#count") == "4 of 4"
        page.browser.switch_to.window(first)
        assert page.choose("Pass")
        latest = page.text("#count")
        page.browser.close()
        page.browser.switch_to.window(second)
        page.wait(lambda: page.text("#count") == latest != "4 of 4")
        page.reload()
        assert page.text("#count") == latest
        assert page.kept() == [("In play", f"{latest.split()[0]} actions")]


def test_a_new_game_in_an_old_tab_replaces_none(page, board_url):
    with page.another_tab(board_url) as (old, _):
        begin_game(page)
        page.browser.switch_to.window(old)
        page.start("mergers")
        assert page.kept()[1:] == [("In play", "4 actions")]
        page.open_kept(1)
        assert (page.text("#count"), page.text("#name")[:4]) == ("4 of 4", "1830")


def test_moves_that_two_tabs_make_at_once_are_both_kept(page):
    begin_game(page)
    # The other tab saves while this one's move is on its way.
    page.browser.execute_script(
        """const send = fetch;
        window.fetch = async (...request) => {
          window.fetch = send;
          const games = await import("./games.js");
          const [kept] = games.listGames();
          const record = { ...kept.record, actions: kept.record.actions.slice(0, 2) };
          games.saveGame({ ...kept, record, actions: 2 });
          return send(...request);
        };"""
    )
    page.all("[data-choice]")[page.labels().index("Pass")].click()
    page.wait(lambda: "Both are kept" in page.text("#problem span"))
    page.wait(lambda: page.all("body[aria-busy=false]"))
    own = page.text("#count").split()[0]
    assert page.kept() == [("In play", f"{own} actions"), ("In play", "2 actions")]


@pytest.mark.parametrize("has_own_copy", [False, True])
def test_the_games_that_release_1a4f318_saved_open_whole(page, has_own_copy):
    stored = json.loads(STORED.read_text())
    game, review = (json.loads(stored[f"gym18xx-1-{slot}"]) for slot in ("played", "reviewed"))
    page.browser.execute_script("Object.assign(localStorage, arguments[0])", stored)
    count = len(game["record"]["actions"])
    rows = [("In play", f"{count} actions"), ("Under review", "14 actions")]
    if has_own_copy:  # a tab that had fallen behind
        behind = game | {"record": game["record"] | {"actions": game["record"]["actions"][:4]}}
        own = {"gym18xx-1-played": json.dumps(behind), "gym18xx-1-reviewed": json.dumps(review)}
        page.browser.execute_script("Object.assign(sessionStorage, arguments[0])", own)
        rows.append(("In play", "4 actions"))
    for _ in range(2):
        page.reload()
        assert page.text("#count") == f"{count} of {count}"
        assert sorted(page.kept()) == sorted(rows)
    assert page.one("#hurry").is_selected()
    assert page.download()["actions"] == game["record"]["actions"]
    assert page.choose("Pass")
    page.open_kept(page.kept().index(rows[1]))
    assert page.download()["actions"] == review["record"]["actions"]


def test_playing_on_from_a_review_keeps_both_and_a_game_can_be_deleted(page, tmp_path):
    game = played("1830", 3, moves=9).to_record()
    game["players"][0]["name"] = HOSTILE
    chat = {"type": "message", "entity": 1, "entity_type": "player", "message": "Hello"}
    actions = [action | {"id": id_} for id_, action in enumerate([chat, *game["actions"]], 1)]
    (tmp_path / "game.json").write_text(json.dumps(game | {"actions": actions}))
    for _ in range(2):
        page.open(tmp_path / "game.json")
        page.settle()
    page.click("#forward")
    assert page.text("#count") == "1 of 9"
    page.one("#take-over").click()
    page.one("#start").click()
    page.wait(page.labels)
    page.settle()
    assert page.kept() == [("In play", "1 action"), ("Under review", "9 actions")]
    page.one("#games").click()
    assert HOSTILE[:24] in page.text("#kept")
    assert gym18xx.load_record(page.download("#kept li:last-child .download")).moves_played == 9
    page.one("#kept .delete").click()
    page.browser.switch_to.alert.accept()
    page.one("#library footer button").click()
    assert page.kept() == [("Under review", "9 actions")]


def test_a_game_of_a_newer_format_is_listed_and_left_alone(page):
    kept = json.dumps({"format": 99, "record": {"title": "1830"}, "actions": 3, "savedAt": 0})
    page.browser.execute_script("localStorage['gym18xx-game-x'] = arguments[0]", kept)
    assert page.kept() == [("Saved by a newer gym18xx", "3 actions")]
    page.start("mergers")
    assert page.browser.execute_script("return localStorage['gym18xx-game-x']") == kept


def test_neither_a_download_nor_the_browsers_storage_holds_a_bots_sealed_bid(page):
    page.one("#new").click()
    Select(page.one("#title")).select_by_value("1835")
    page.one("#variants [value=westerman]").click()
    Select(page.all("#seats select")[0]).select_by_value("heuristic-v1")
    Select(page.all("#seats select")[3]).select_by_value("")
    page.one("#start").click()
    page.wait(lambda: page.text("#count") == "3 of 3" and page.labels())
    assert "price" not in json.dumps(page.download())
    assert "price" not in page.browser.execute_script("return JSON.stringify({ ...localStorage })")


def test_without_a_token_other_sites_are_kept_out(board_url):
    def status(**headers):
        return httpx.get(f"{board_url}/v1/agents", headers=headers, trust_env=False).status_code

    assert (status(), status(origin="http://localhost:3000")) == (200, 200)
    assert (status(host="rebound.example"), status(origin="https://site.example")) == (403, 403)


@pytest.mark.parametrize(
    ("origin", "may"), [("http://localhost:3000", True), ("https://site.example", False)]
)
def test_without_a_token_a_local_page_may_read_the_answers(board_url, origin, may):
    wish = {
        "access-control-request-method": "POST",
        "access-control-request-headers": "content-type",
    }
    with httpx.Client(base_url=board_url, headers={"origin": origin}, trust_env=False) as client:
        for reply in (client.options("/v1/suggest", headers=wish), client.get("/v1/titles")):
            assert reply.is_success == may
            assert reply.headers.get("access-control-allow-origin") == (origin if may else None)
