"""Whole games at each player count, with and without Wales.

GYM18XX_GAMES is the number of random games in each of those settings.
"""

import json
import os
import random

import pytest
from pettingzoo.test import api_test

import gym18xx
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine.position import BANK, UNSOLD
from gym18xx.envs.game import match_of
from playing import position_of, step_at_random
from positions import POOL, Company
from positions.t1825 import operating_round
from t1825.games import played

GAMES = int(os.environ.get("GYM18XX_GAMES") or 10)
every_setting = pytest.mark.parametrize(
    ("players", "variants"),
    [pytest.param(n, v, id=f"{n}p{''.join(v)}") for n in (2, 3, 4, 5) for v in ([], ["wales"])],
)


@every_setting
def test_random_games_end_with_no_empty_mask_and_no_money_or_share_made_or_lost(players, variants):
    """Uniform play sells all that it buys and seldom gets far, so every other game sells little."""
    encoding = find_encoding("1825")
    sales = {n for n, name in enumerate(encoding.action_names) if name.startswith("sell")}
    phases = set()
    for seed in range(GAMES):
        match = match_of(gym18xx.Game("1825", players, variants))
        chooser, draw = Chooser(encoding, match), random.Random(f"{seed} {players}").random
        pos, options = match.state, chooser.options
        cash, total = pos.cash, sum(pos.cash)
        while not pos.finished:
            assert options.count, f"seed {seed}"
            action = options.items[int(draw() * options.count)]
            if seed % 2 and action in sales and draw() > 0.02:
                continue
            chooser.take(action)
            assert sum(cash) == total, f"seed {seed}"
            assert min(cash) >= 0, f"seed {seed}"
        phases.add(pos.phase_number)
        assert pos.end_reason != "move_cap", f"seed {seed}"
        assert all(credits % 10 == 0 for credits in list(cash)[BANK + 1 :])
        for company in range(8):
            held = [pos.held(holder, company) for holder in range(UNSOLD + 1)]
            assert (sum(held), min(held)) == (100, 0)
    assert max(phases) == 2


@every_setting
def test_a_saved_game_loads_to_the_same_position(players, variants):
    for seed in range(max(GAMES // 50, 1)):
        more = [["deals"], [], ["site_rules", "deals"]][(seed + players) % 3]
        game = played(players, variants + more, seed, 20_000 if seed % 2 else 700)
        loaded = gym18xx.load_record(json.loads(json.dumps(game.to_record())))
        assert position_of(loaded) == position_of(game)
        assert loaded.variants == game.variants


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_pettingzoos_api_test_passes_with_wales(players):
    env = gym18xx.env("1825", players, ["wales"])
    for seed, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed)
    api_test(env, num_cycles=2_000)


def test_the_named_values_match_the_game_from_each_seat():
    env, dice = gym18xx.env("1825", 4, ["wales"]), random.Random(0)
    env.reset()
    halts = 0

    def value(agent, name, row, column):
        block = env.observation_blocks[name]
        table = env.observe(agent)["observation"][block.span].reshape(block.shape)
        return pytest.approx(table[block.rows.index(row), block.columns.index(column)], abs=1e-5)

    while not halts:
        step_at_random(env, dice, 150)
        shown, observer = env.game.snapshot(), dice.randrange(4)
        agent = f"player_{observer}"
        assert shown["bank"] / 5000 == value(agent, "game", "", "bank")
        for seat, player in enumerate(shown["players"]):
            row = f"+{(seat - observer) % 4}"
            assert player["cash"] / 500 == value(agent, "seats", row, "cash")
            for name, company in shown["companies"].items():
                held, director = player["shares"].get(name, 0), company["president"]
                assert held / 50 == value(agent, "companies", name, f"shares {row}")
                assert int(director == seat) == value(agent, "companies", name, f"director {row}")
                assert int(director is None) == value(agent, "companies", name, "receivership")
                assert company["cash"] / 500 == value(agent, "companies", name, "treasury")
        for hex_, (tile, _) in shown["tiles"].items():
            assert int(tile == "11") == value(agent, "marks", hex_, "halt")
            halts += tile == "11"
        if env.game.finished:
            env.reset()


def test_the_text_shows_what_only_1825_has():
    companies = Company("LNWR", {POOL: 60}), Company("Cam", {POOL: 40})
    game = operating_round(*companies, tiles="T14:11/0", band=4)
    game.play(game.legal_moves()[-1])
    text = " ".join(str(game).split())
    for words in [
        "Bank £4,000",
        "LNWR is in receivership",
        "Cam is moribund",
        "leased a 2-train",
        "owes £10",
        "V18 for GWR",
        "band 5, not yet open, must pay £480 for its 4T",
        "11/0 halt 10 (NW E)",
    ]:
        assert words in text
