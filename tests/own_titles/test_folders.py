"""A user's folder as a title."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest

import gym18xx
from gym18xx.envs import catalog
from gym18xx.envs.engine.data.schema import MapData, RailwayData, TilesData
from gym18xx.training.config import TrainingConfig
from gym18xx.training.evaluation.arena import run_arena

TITLE, MAP, TILES = (f"branchline/{name}.toml" for name in ("title", "map", "tiles"))
TOWN_ON_A5 = 'use = "extra", hexes = ["A5"], tiles = ["4"]'
OPEN_PHASE = 'train_limit = 2, colour = "green", operating_rounds = 2'
EIGHT_SHARES = "\n".join(
    f'P{n} = {{ name = "", price = 5, revenue = 5, brings = ["NR", 10] }}' for n in range(8)
)


def played(title, agent="heuristic", players=3, variants=(), moves=20_000):
    game, bot = gym18xx.Game(title, players, variants, 0, moves), gym18xx.load_agent(agent)
    while not game.finished:
        game.play(bot.choose(game))
    return game


def test_the_walkthrough_runs(walkthrough, capsys):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = ""
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", walkthrough, re.S):
        if language == "python":
            exec(code, {})
        else:
            run = subprocess.run(
                ["sh", "-ec", code], env=os.environ | {"PATH": path}, capture_output=True, text=True
            )
            assert run.returncode == 0, run.stderr
            printed += run.stdout
    assert "Ended by: bank" in capsys.readouterr().out
    assert "branchline with small_bank" in printed
    assert json.loads(Path("report/study.json").read_text())["title"] == "more-fives"


@pytest.mark.parametrize("base", ["1830", "1889", "18chesapeake"])
def test_a_copy_of_a_shipped_folder_plays_the_same_games(base):
    shutil.copytree(catalog.TITLES[base].folder.path, "Copy")
    variants = list(catalog.TITLES[base].variants)
    for agent in ("heuristic", "trained"):
        ours, theirs = (
            played(name, agent, 2, variants, 400).to_record() for name in (base, "Copy")
        )
        assert (theirs["title"], theirs["actions"]) == ("copy", ours["actions"])


def test_a_changed_roster_is_played_and_other_pieces_need_their_own_network(edit):
    assert "5 ($450) x4" in str(gym18xx.Game(Path("more-fives")))
    edit("more-fives/title.toml", "6 = {", '7 = { count = 1, price = 500, phase = "5" }\n6 = {')
    assert played("more-fives", variants=["bonds"]).end_reason in ("bank", "bankrupt")
    with pytest.raises(gym18xx.InputError, match="No trained is shipped for more-fives"):
        played("more-fives", "trained")


def test_it_has_environments_a_picture_and_a_config():
    env = gymnasium.make("gym18xx/1830-v1", title="branchline", players=3)
    assert env.reset(seed=0)[0].shape == env.observation_space.shape
    assert "The Capital" in env.unwrapped.game.to_svg()
    Path("branchline").rename("Branch")
    assert TrainingConfig(title="Branch", players=2, league={"steps": 1}).settings.title == "branch"


def test_a_pickle_finds_the_folder_in_another_process():
    game = played("branchline", moves=60)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).scores())"
    run = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(game), capture_output=True, cwd="/"
    )
    assert run.stdout.decode().strip() == str(game.scores())


def test_a_record_opens_no_folder():
    record = played("branchline", moves=30).to_record()
    catalog._OPENED.clear()
    for title in ("branchline", os.path.abspath("branchline")):
        with pytest.raises(gym18xx.RecordError, match="GYM18XX_TITLES"):
            gym18xx.load_record(record | {"title": title})


def test_an_edit_changes_new_games_only_and_no_results_mix(edit):
    old = gym18xx.Game("branchline", 3)
    record = played("branchline", moves=30).to_record()
    run_arena(["heuristic", "random"], "branchline", (), 2, 0, out="arena")
    edit(TITLE, "bank = 3500", "# a comment\nbank = 3500")
    assert gym18xx.Game("branchline", 3).title == old.title
    edit(TITLE, "cash = 380", "cash = 400")
    assert (gym18xx.Game("branchline", 3).scores(), old.clone().scores()) == ([400] * 3, [380] * 3)
    assert pickle.loads(pickle.dumps(old)).scores() == [380] * 3
    with pytest.raises(gym18xx.RecordError, match="played with other data"):
        gym18xx.load_record(record)
    with pytest.raises(gym18xx.InputError, match="title_digest"):
        run_arena(["heuristic", "random"], "branchline", (), 4, 0, out="arena")


def test_files_with_a_byte_order_mark_and_crlf_read_alike():
    digest = catalog.find_title("branchline").digest
    for path in Path("branchline").iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert catalog.find_title("branchline/title.toml").digest == digest


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (TITLE, "rusts =", "rust =", "Unknown key 'phases.5.rust'. Did you mean 'rusts'"),
        (TITLE, 'rusts = "2"', 'rusts = "9"', "'phases.5.rusts' names '9', which is no train"),
        (TITLE, 'rusts = "2"', 'rusts = "5"', "'phases.5.rusts' must be a train of an earlier"),
        (TITLE, "price = 80", 'price = "cheap"', "'trains.2.price' is 'cheap'"),
        (TITLE, "price = 400", "count = 2, price = 400", "'trains.5.count' must be left out"),
        (TITLE, "price = 180", "price = 70", "'trains.3.price' is under"),
        (TITLE, "bank = 3500\n", "", "The key 'bank' is needed"),
        (TITLE, "bank = 3500", "bank = 900", "'players.2.cash' is more than the bank has"),
        (TITLE, "bank = 3500", "bank = = 3", "not valid TOML"),
        (TITLE, "bank = 3500", "format = 2", "format 2, newer than 1"),
        (TITLE, "bank = 3500", 'base = "1835"', "'base' is '1835'. The choices are: 1830, 1889"),
        (TITLE, 'home = "A3"', 'home = "Z9"', "'companies.NR.home' names 'Z9', which is no hex"),
        (TITLE, 'home = "A3"', 'home = "B2"', "'companies.NR.city' is no city of B2"),
        (TITLE, 'home = "A3"', 'home = "C3"', "'companies.WR.home' is a city that is the home"),
        (TITLE, "80* 90", "80x 90", "'market' has '80x'"),
        (TITLE, '"mountain"', '"swamp"', "'privates.Tunnel.free_terrain' names 'swamp'"),
        (TITLE, "Mill Ferry", "Mill\\u001b[2J", "'privates.Ferry.name'"),
        (TITLE, "tokens = [0, 40]", "tokens = [20, 40]", "'companies.NR.tokens' must start with 0"),
        (TITLE, "revenue = 5", "revenue = 0", "'privates.Ferry.revenue' must be above 0"),
        (TITLE, "revenue = 5", "revenue = 5000", "'privates.Ferry' may pay no more than 1000"),
        (TITLE, "80* 90", "9000* 90", "'market' may have no par over 1000"),
        (TITLE, "revenue = 5", 'revenue = 5, free_terrain = "mountain"', "'mountain' a second"),
        (TITLE, "revenue = 5", 'revenue = 5, blocks = ["A5", "A5"]', "'A5' a second time"),
        (TITLE, "revenue = 5", f"revenue = 5, lay = {{ {TOWN_ON_A5} }}", "no tile that fits A5"),
        (TITLE, "[privates]", f"[privates]\n{EIGHT_SHARES}", "may bring 7 shares of one company"),
        (TITLE, "rounds = 1", 'rounds = 1, privates = "closed"', "'phases.2.privates' closes too"),
        (TITLE, "[privates]", f"6 = {{ {OPEN_PHASE} }}\n[privates]", "'phases.6.privates' must be"),
        (TITLE, "small_bank =", "tiles =", "'variants.tiles' is the name of a file"),
        (TITLE, "Mill Ferry", "Mill\\uFFFF", "'privates.Ferry.name'"),
        (
            TILES,
            "9 = {",
            '9 = { upgrades = ["9"],',
            "'yellow.9.upgrades' names '9', which is of no",
        ),
        (TILES, "23 = {", '23 = { upgrades = ["8"],', "names '8', which is of no later colour"),
        (TILES, "{ town = 10,", "{ town = 10, toll = 20,", "has a toll over its revenue"),
        (
            MAP,
            "A5 = {}",
            'A5 = { upgrades = ["57"] }',
            "'white.A5.upgrades' names '57', which does",
        ),
        (MAP, '"Norton",', '"Norton", upgrades = ["9"],', "does not keep its stops"),
        (MAP, '"The Port",', '"The Port", track = [[1, 2]],', "'offboard.D6' may have no other"),
        (MAP, "A5 = {}", 'A5 = { record_id = "57-0" }', "'A5' needs another 'record_id'"),
        (MAP, "A5 = {}", 'A5 = { record_id = "A3-0" }', "'A5' needs another 'record_id'"),
        (MAP, "A5 =", "A6 =", "do not lie on one grid"),
        (MAP, "A5 =", "5A =", "'white.5A'"),
        (MAP, "cost = 60", "price = 60", "Unknown key 'white.B4.price'"),
        (MAP, "[30, 50, 70]", "[35, 50, 70]", "'offboard.A7.stops.offboard'"),
        (TILES, "{ town = 10,", "{ town = 10, city = 20,", "'yellow.4.stops' needs one of"),
        (TILES, "[[0, 1]]", "[[0, 6]]", "'yellow.7.track'"),
        (TILES, "[green]", "[purple]", "Unknown key 'purple'"),
        ("branchline/small_bank.toml", "bank =", "banc =", "Unknown key 'banc'"),
    ],
)
def test_a_wrong_key_is_named_with_its_file(edit, file, old, new, words):
    edit(file, old, new)
    with pytest.raises(gym18xx.InputError) as raised:
        gym18xx.Game("branchline", 3, ["small_bank"])
    assert words in str(raised.value)
    assert file in str(raised.value)


def test_a_home_of_several_stops_must_say_where_its_token_goes(edit):
    edit(MAP, '"Norton", stops = [', '"Norton", stops = [{ city = 0 }, ')
    assert played("branchline", moves=60).moves_played == 60
    edit(TITLE, 'home = "C3", city = 0', 'home = "A3", city = 1')
    with pytest.raises(gym18xx.InputError, match=r"'companies\.NR\.home' has several stops"):
        gym18xx.Game("branchline", 3)


def test_a_folder_with_a_base_may_have_its_own_variants():
    Path("more-fives/title.toml").write_text('base = "1889"\nvariants = { beginner_game = "" }')
    Path("more-fives/beginner_game.toml").write_text("bank = 5000")
    assert gym18xx.Game("more-fives", 2, ["beginner_game"]).snapshot()["bank"] == 5000 - 2 * 420


def test_the_observation_shows_the_limits_that_only_a_variant_has():
    assert "limits" not in gym18xx.env("branchline", 3).observation_blocks
    Path("branchline/small_bank.toml").write_text("stock_round = { one_sale = true }")
    assert "limits" in gym18xx.env("branchline", 3).observation_blocks


def test_a_train_may_be_named_like_a_copy_of_another(edit):
    edit(TITLE, "\n3 = { count = 3,", '\n2-0 = { phase = "3", count = 3,')
    game = played("branchline")
    assert gym18xx.load_record(game.to_record()).snapshot() == game.snapshot()


def test_a_variant_may_not_add_a_piece():
    Path("branchline/small_bank.toml").write_text("[map.white]\nB8 = {}")
    with pytest.raises(
        gym18xx.InputError, match="small_bank of branchline would change its actions"
    ):
        gym18xx.Game("branchline", 3, ["small_bank"])


def test_a_variant_needs_its_file():
    Path("branchline/small_bank.toml").rename("branchline/small-bank.toml")
    with pytest.raises(gym18xx.InputError, match=r"no small_bank\.toml"):
        gym18xx.Game("branchline", 3, ["small_bank"])


def test_a_folder_may_not_hide_a_shipped_title():
    Path("branchline").rename("1889")
    assert gym18xx.Game("1889").snapshot()["bank"] == 7000 - 4 * 420
    with pytest.raises(gym18xx.InputError, match="Rename it"):
        gym18xx.Game("./1889")


def test_its_weights_steer_the_club_player():
    def first_bid():
        game = gym18xx.Game("branchline", 3)
        return str(gym18xx.load_agent("heuristic[auction.doubt=0]").choose(game))

    weights = Path("branchline/heuristic-v1.toml")
    weights.write_text("[auction]\nceilings = { Ferry = 0, Tunnel = 200 }")
    assert first_bid() == "bid $65 on Tunnel"
    weights.write_text("[auction]\nceilings = { Ferry = 200, Tunnel = 0 }")
    assert first_bid() == "buy Ferry for $20"
    weights.write_text("[auction]\nceilings = { Fery = 0 }")
    with pytest.raises(gym18xx.InputError, match=r"v1\.toml.*'auction\.ceilings\.Fery'"):
        first_bid()


def test_a_weight_that_the_club_player_divides_by_may_not_be_0():
    game = gym18xx.Game("branchline", 3)
    with pytest.raises(gym18xx.InputError, match=r"'auction\.par_shares' must be above 0"):
        gym18xx.load_agent("heuristic[auction.par_shares=0]").choose(game)
    Path("branchline/heuristic-v1.toml").write_text("[earnings]\nlengths = [0, 1, 2]")
    with pytest.raises(gym18xx.InputError, match=r"v1\.toml.*'earnings\.lengths' must be above 0"):
        played("branchline")


def test_the_reference_has_every_key():
    page = (Path(__file__).parents[2] / "docs/title-files.md").read_text()
    schemas = [model.model_json_schema() for model in (RailwayData, MapData, TilesData)]
    models = [model for schema in schemas for model in (schema, *schema["$defs"].values())]
    assert {key for m in models for key in m["properties"] if f"`{key}`" not in page} == set()
