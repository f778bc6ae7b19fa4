"""The board's controls, prompts and layout, in Chromium."""

import gzip
import json
import re
import time

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.keys import Keys

import gym18xx
from playing import played, random_moves

BOT = "heuristic-v1"
FAIL = """const [path, status] = arguments, send = fetch;
window.mend = () => (window.fetch = send);
window.fetch = (...request) => {
  if (!request[0].endsWith(path)) return send(...request);
  if (!status) return Promise.reject(new TypeError());
  return Promise.resolve(new Response('{"detail": "It failed."}', { status }));
};"""


def bots_game(is_wanted, title="1830", variants=(), agent=BOT):
    game, bot = gym18xx.Game(title, 4, variants, seed=0), gym18xx.load_agent(agent, seed=0)
    while not is_wanted(game):
        game.play(bot.choose(game))
    return game


def offers(words):
    return lambda game: any(re.match(words, str(move)) for move in game.legal_moves())


def random_game(is_wanted, title, variants=()):
    games = (gym18xx.Game(title, 4, variants, seed, max_moves=400) for seed in range(60))
    return next(g for seed, g in enumerate(games) for _ in random_moves(g, seed) if is_wanted(g))


def at_an_offer():
    return random_game(offers("accept the offer"), "1830", ["deals"])


def test_a_share_that_comes_with_a_private_has_its_row(page):
    game = gym18xx.Game("1830", 4, seed=0)
    for _ in range(5):
        game.play(next(move for move in game.legal_moves() if str(move).startswith("buy")))
    page.resume(game)
    rows = [row.text for row in page.all("#sheets tr")]
    assert "PRR 10% 90%" in rows


def test_a_double_click_makes_one_move(page):
    game = bots_game(offers("buy a 2-train from the bank"))
    page.resume(game)
    bought = page.text("#log").count("buys a 2-train")
    button = page.all("[data-choice]")[page.labels().index("Buy a 2-train from the bank for $80")]
    box = page.script("return arguments[0].getBoundingClientRect().toJSON()", button)
    for count in (1, 2):  # the first is answered before the second comes
        for kind in ("mousePressed", "mouseReleased"):
            click = {"x": box["x"] + 9, "y": box["y"] + 9, "button": "left", "clickCount": count}
            page.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, **click})
        page.settle()
    assert page.text("#log").count("buys a 2-train") == bought + 1
    assert "Buy a 2-train from the bank for $80" in page.labels()


@pytest.mark.parametrize(("limit", "price"), [(0, "$45"), (1, "$600")])
def test_a_click_on_a_limit_and_enter_make_the_bid(page, limit, price):
    page.resume(gym18xx.Game("1830", 4))
    page.all("#choices .limit")[limit].click()
    page.press(Keys.ENTER)
    page.settle()
    assert f"bids {price} on CS" in page.text("#log")


@pytest.mark.parametrize("key", [Keys.ENTER, Keys.SPACE], ids=["enter", "space"])
def test_a_key_on_a_hex_opens_the_choice_of_tiles(page, key):
    page.resume(bots_game(offers("lay tile")))
    count = page.count()
    page.script("document.querySelector('.spot').focus()")
    page.press(key)
    page.settle()
    assert (page.count(), page.one("#picker").is_displayed()) == (count, True)
    page.press(key)
    page.settle()
    assert "lays tile" in page.text("#log")


def test_a_click_on_a_line_of_a_review_advises_on_that_move(page, tmp_path):
    game = at_an_offer()
    for _ in range(2):  # a refusal, and the buyer's next move
        game.play(game.legal_moves()[0])
    game.save(tmp_path / "game.json")
    page.open(tmp_path / "game.json")
    lines = page.all("#log li:not(.round)")
    for line in (lines[3], *lines[-3:]):
        line.click()
        page.settle()
        said = page.script("return [...arguments[0].childNodes].map((n) => n.textContent)", line)
        assert f"In the game: {said[0]}{said[1]}" in page.text("#advice-text")
        assert "now" in line.get_attribute("class")
        is_answer = "refuses" in line.text
        assert ("the offer" in page.text(".move.advised")) == is_answer


@pytest.mark.parametrize("control", ["#slider", "#adviser"])
def test_the_arrow_keys_step_whatever_has_the_focus(page, tmp_path, control):
    played("1830", moves=60).save(tmp_path / "game.json")
    page.open(tmp_path / "game.json")
    page.settle()
    page.script("document.querySelector(arguments[0]).focus()", control)
    page.press(Keys.ARROW_RIGHT * 3 + Keys.ARROW_LEFT)
    page.settle()
    assert (page.count(), page.one("#adviser").get_property("value")) == (2, BOT)
    page.press(Keys.PAGE_DOWN)
    page.settle()
    assert page.text("#facts :first-child") == "Stock round 1"


def test_a_finished_game_stays_in_the_library(page, tmp_path):
    game = played("mergers", 3)
    page.resume(game)
    best = max(game.scores())
    assert page.all("#ranking tr")[1].text == f"1 player_{game.scores().index(best)} £{best}"
    assert len(page.all("#ranking tbody tr")) == 3
    played("1830", moves=4).save(tmp_path / "game.json")
    page.open(tmp_path / "game.json")
    page.settle()
    assert [status for status, _ in page.kept()] == ["Under review", "Finished"]
    page.open_kept(1)
    assert page.text("#task").startswith("The game is over")


def test_paused_bots_stay_paused(page):
    page.resume(gym18xx.Game("1830", 4, seed=0), [BOT] * 4, settle=False)
    page.wait(lambda: page.one("#pause").is_displayed())
    page.click("#pause")
    count = page.text("#count")
    for act in (page.reload, lambda: (page.click("#back"), page.click("#forward"))):
        act()  # were the bots playing, the page would not settle before the game's end
        assert (page.text("#count"), page.text("#pause")) == (count, "Go on")
    page.one("#pause").click()
    page.wait(lambda: page.text("#count") != count)


def test_the_log_stays_where_it_is_scrolled_to_while_bots_play(page):
    game = bots_game(lambda game: game.moves_played == 80)
    page.resume(game, [BOT] * 4, settle=False)
    page.wait(lambda: page.one("#pause").is_displayed())
    at_end = """const log = document.querySelector('#log');
    return log.scrollHeight - log.scrollTop < log.clientHeight + 30"""
    for top in (100, 10**6):
        page.script("document.querySelector('#log').scrollTop = arguments[0]", top)
        count = page.count()
        page.wait(lambda count=count: page.count() > count)
        assert page.script(at_end) or page.one("#log").get_property("scrollTop") == top
        assert page.script(at_end) == (top > 100)


@pytest.mark.parametrize("status", [0, 503])
def test_a_failed_request_in_the_bots_turn_is_sent_again(page, status):
    page.resume(gym18xx.Game("1830", 2, seed=0), [None, BOT])
    page.script(FAIL, "turn", status)
    page.all("[data-choice]")[page.labels().index("Pass")].click()
    page.wait(lambda: "Trying again" in page.text("#problem span"))
    page.script("mend()")
    page.settle()
    assert page.text("#count") == "2 of 2"


def test_a_failed_hint_is_asked_again_and_fills_in_its_price(page):
    game = bots_game(lambda game: game.moves_played == 0)
    page.resume(game)
    page.script(FAIL, "advice", 422)
    page.one("#hint").click()
    page.wait(lambda: page.text("#problem span") == "It failed.")
    page.script("mend()")
    page.click("#retry")
    price, lot = re.fullmatch(r"bid \$(\d+) on (\w+)", page.text(".move.advised b")).groups()
    assert page.one(".suggested").get_attribute("title").endswith(lot)
    assert page.one("form:has(.suggested) input").get_property("value") == price


def test_a_hint_on_an_offer_answers_it(page):
    page.resume(at_an_offer())
    page.click("#hint")
    assert page.text(".move.advised b") in ("accept the offer", "refuse the offer")
    assert page.text(".suggested").lower() == page.text(".move.advised b")


def test_westerman_names_its_lots_and_prices(page):
    page.resume(bots_game(lambda game: game.moves_played == 25, "1835", ["westerman"]))
    assert re.search(r"sealed bid for NF ?NF goes to player_\d for M\d+", page.text("#log"))
    assert "Up for auction is the BY president's share" in page.text("#notes")
    page.one("#new").click()
    shown = page.text("body") + "".join(page.labels())
    assert set(re.findall(r"[A-Za-z]+_[A-Za-z]", shown)) == set()


@pytest.mark.parametrize(
    ("name", "reason"), [(" ", "Seat 1 has no name"), ("hudson ", "Seats 1 and 4 are both named")]
)
def test_a_blank_or_a_repeated_name_is_refused(page, name, reason):
    page.one("#new").click()
    page.one("#seats input").clear()
    page.one("#seats input").send_keys(name)
    page.one("#start").click()
    page.wait(lambda: page.text("#setup-problem"))
    assert page.text("#setup-problem").startswith(reason)


def test_months_beyond_the_rounds_leave_none(page):
    def is_over(game):
        return max(player["months"] for player in game.snapshot()["players"]) > 6

    game = bots_game(is_over, "mergers")
    page.resume(game)
    heads, *rows = (
        [c.text for c in r.find_elements("xpath", "*")] for r in page.all("#sheets tr")[:5]
    )
    months = [player["months"] for player in game.snapshot()["players"]]
    assert heads[2:4] == ["Months spent", "Left"]
    assert [row[2:4] for row in rows] == [[str(own), str(max(6 - own, 0))] for own in months]


@pytest.mark.parametrize("width", [390, 1280])
def test_all_is_in_sight_in_a_narrow_window(page, width):
    cut_off = """return [...document.querySelectorAll(arguments[0])].filter((part) =>
      part.scrollWidth > part.clientWidth + 1 || part.getBoundingClientRect().right > innerWidth + 1
    ).map((part) => part.textContent.slice(0, 40))"""
    page.resize(width, 720, is_touch=width < 600)
    games = [played("1830", 6, ["bonds"], moves=500), played("1835", 5, moves=400)]
    for game in [*games, gym18xx.Game("1835", 7)]:
        page.resume(game)
        assert page.script(cut_off, "html, .sheet, .sheet th, #choices") == []
        heads = [head for head in page.all(".sheet th") if head.text in ("Pool", "Treasury")]
        assert {head.value_of_css_property("overflow-wrap") for head in heads} <= {"normal"}
    page.one("#new").click()
    assert page.script(cut_off, "dialog[open], dialog[open] :is(label, select, input)") == []
    assert (
        page.script("return document.querySelector('#start').getBoundingClientRect().bottom") < 720
    )


def test_the_map_zooms_by_a_pinch_and_lets_the_page_scroll(page):
    def touch(*strokes):
        for step in range(9):
            points = [{"x": x + dx * step, "y": y + dy * step} for x, y, dx, dy in strokes]
            kind = "touchMove" if step else "touchStart"
            page.browser.execute_cdp_cmd(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
            )
            time.sleep(0.02)
        page.browser.execute_cdp_cmd(
            "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []}
        )

    def width():
        return page.script("return document.querySelector('#map > svg').viewBox.baseVal.width")

    def middle():
        return (
            page.script("return document.querySelector('#map').getBoundingClientRect().top") + 150
        )

    page.resize(390, 800, is_touch=True)
    page.resume(bots_game(offers("lay tile")))
    whole = width()
    touch((170, middle(), -8, 0), (220, middle(), 8, 0))
    page.wait(lambda: width() < whole / 2)
    page.click("#zoom-fit")
    assert page.script("return scrollY") == 0
    wheel = ScrollOrigin.from_element(page.one("#map"))
    ActionChains(page.browser).scroll_from_origin(wheel, 0, 40).perform()
    page.wait(lambda: page.script("return scrollY") == 40)
    touch((195, middle(), 0, -12))
    page.wait(lambda: page.script("return scrollY") > 80)
    assert width() == whole


def test_a_prompt_says_how_much_of_the_presidents_cash_it_takes(page):
    def is_short(game):
        moves = [str(move) for move in game.legal_moves()]
        has_choice = len(moves) > 1 and "pass" not in moves
        return has_choice and any("train from the bank" in own for own in moves) and cost(game)

    def cost(game):
        before, twin = game.snapshot()["players"][game.to_act]["cash"], game.clone()
        twin.play(next(move for move in game.legal_moves() if "from the bank" in str(move)))
        return before - twin.snapshot()["players"][game.to_act]["cash"]

    game = random_game(is_short, "1830")
    page.resume(game)
    assert f"it takes ${cost(game):,} of your own cash" in page.text("#task")
    assert f"${cost(game):,} of your own cash" in page.text("#choices")


def test_a_record_with_a_bad_action_opens_up_to_it(page, tmp_path):
    record = played("1830", moves=30).to_record()
    record["actions"][20]["entity"] = 99
    (tmp_path / "game.json.gz").write_bytes(gzip.compress(json.dumps(record).encode()))
    page.one("#file").send_keys(str(tmp_path / "game.json.gz"))
    page.wait(lambda: page.one("#fault").is_displayed())
    for _ in range(2):
        page.settle()
        assert page.text("#count") == "20 of 20"
        assert re.search("Action 21 .*entity.*99", page.text("#fault"))
        page.reload()


@pytest.mark.parametrize(
    ("title", "lay"),
    [("1889", "use MF to lay"), ("1889", "use ER to lay"), ("18chesapeake", "use C-P")],
)
def test_a_privates_tile_and_a_whole_turn_of_the_newer_titles(page, title, lay):
    page.start(title)
    assert page.labels()
    game = random_game(offers(lay), title)
    page.resume(game)
    hex_ = next(str(move) for move in game.legal_moves() if str(move).startswith(lay)).split()[7]
    page.script("document.querySelector(`.hex[data-name='${arguments[0]}']`).focus()", hex_)
    page.press(Keys.ENTER)
    page.click(f"#picker .tile[title^='{lay.capitalize()[:4]}{lay[4:]}']")
    assert lay.replace("use", "uses") in page.text("#log")

    game = bots_game(offers("run the best"), title)
    bot = gym18xx.load_agent(BOT, seed=0)
    game.play(bot.choose(game))
    while not (offers("lay tile")(game) and game.best_routes().revenue):
        game.play(bot.choose(game))
    page.resume(game)
    company, first = page.text("#task .chip"), page.count()
    page.one(".spot.hex").click()
    page.click("#picker .tile")
    while page.text("#task").startswith(company):
        assert page.choose("Pay out") or page.choose("Pass") or page.choose("Buy")
    kinds = [action["type"] for action in page.download()["actions"][first:]]
    assert kinds[0] == "lay_tile"
    assert {"run_routes", "dividend"} <= set(kinds)
    assert page.all("#adviser option")
