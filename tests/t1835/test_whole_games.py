"""Whole games in every setting: conservation, the environments' API, records and text.

GYM18XX_GAMES sets the number of random games in each setting, and runs `api_test` in all.
"""

import copy
import random
import zlib

import numpy as np
import pytest
from pettingzoo.test import api_test

import gym18xx
from gym18xx.envs.encoding.chooser import Chooser
from gym18xx.envs.encoding.registry import find_encoding
from gym18xx.envs.engine.moves import NO_MOVE, at_price, price_of, top_price_of
from gym18xx.envs.engine.position import BANK, POOL, UNSOLD
from gym18xx.envs.game import match_of
from gym18xx.envs.titles.t1835.parts import COMPANIES, FIRST_MAJOR, PRESIDENCY, TITLE
from gym18xx.envs.titles.t1835.snapshot import percents_held
from playing import position_of, step_at_random
from t1835.games import GAMES, MIXES, SAMPLE, TABLES, in_each, play

OWN_ACTIONS = [(4, ("westerman",)), (7, ("indianapolis",)), (3, ("daybell",))]


def check_pieces(pos):
    cash = list(pos.cash)
    assert min(cash[:BANK] + cash[BANK + 1 :]) >= 0
    for major in range(FIRST_MAJOR, COMPANIES):
        holders = [*range(pos.players), POOL, UNSOLD]
        found = [percent for holder in holders for percent in percents_held(pos, holder, major)]
        assert sorted(found) == sorted(TITLE.companies[major].certificates)
        president = pos.president[major]
        if president >= 0 and pos.lap_seat < 0 and not pos.swapping:
            assert not pos.is_out(president)
            assert pos.held(president, major) == max(pos.held(s, major) for s in holders[:-2])
            keepers = [president, *[POOL] * bool(pos.out)]
            keepers += [UNSOLD] * ("game_acht" in pos.rules.variants)
            assert any(pos.count(keeper, major, PRESIDENCY) for keeper in keepers)


@in_each(TABLES + MIXES)
def test_random_games_end_by_the_rules_with_no_money_or_certificate_made_or_lost(players, variants):
    first, encoding = zlib.crc32(repr((players, variants)).encode()), find_encoding("1835")
    for seed in range(first, first + (GAMES or 1)):
        match = match_of(gym18xx.Game("1835", players, variants, seed))
        pos, chooser, draw = match.state, Chooser(encoding, match), random.Random(seed).random
        mask, actions = chooser.options, 0
        while not pos.finished:
            assert mask.count, f"seed {seed}"
            assert not pos.is_out(pos.to_act), f"seed {seed}"
            chooser.take(mask.items[int(draw() * mask.count)])
            assert sum(pos.cash) == TITLE.bank, f"seed {seed}"
            actions += 1
            if actions % 200 == 0:
                check_pieces(pos)
        check_pieces(pos)
        assert pos.end_reason in ("bank", "bankrupt", "stalled"), f"seed {seed}"


@pytest.mark.filterwarnings("error")
@in_each(TABLES if GAMES else SAMPLE)
def test_pettingzoos_api_test_passes(players, variants):
    env = gym18xx.env("1835", players, variants)
    for seed, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed)
    api_test(env, num_cycles=100_000 if GAMES else 60)


@in_each(TABLES + MIXES if GAMES else [*MIXES, *OWN_ACTIONS])
def test_a_saved_game_loads_to_the_same_position_and_saves_the_same_again(players, variants):
    positions = []
    for game, _ in play(["random"] * players, variants, seed=players):
        positions.append(position_of(game) if game.moves_played % 40 == 0 else None)
    record = game.to_record()
    for loaded in gym18xx.replay(record):
        expected = positions[loaded.moves_played] if not loaded.finished else position_of(game)
        assert expected is None or position_of(loaded) == expected
    assert loaded.finished
    assert loaded.to_record() == record


@in_each([*MIXES, *OWN_ACTIONS])
def test_every_legal_move_has_actions_of_its_own_at_its_lowest_and_highest_price(players, variants):
    encoding = find_encoding("1835")
    for game, _ in play(["random"] * players, variants, seed=1):
        match = match_of(game)
        if match.state.step.name == "track" and game.moves_played % 20:
            continue
        chooser = Chooser(encoding, match)
        for listed in match.state.legal().to_list():
            for price in {price_of(listed), top_price_of(listed)}:
                move, made = at_price(listed, price), NO_MOVE
                chooser.begin_move()
                while made == NO_MOVE:
                    assert chooser.allows(chooser.action_towards(move))
                    made = chooser.advance(chooser.action_towards(move))
                assert at_price(made, price_of(made)) == move


@in_each(SAMPLE)
def test_through_each_opening_an_observation_kept_up_to_date_equals_a_fresh_one(players, variants):
    env, dice = gym18xx.env("1835", players, variants), random.Random(0)
    for seed in range(2):
        env.reset(seed=seed)
        for _ in range(20):
            seat = dice.randrange(players)
            fresh = copy.deepcopy(env)._observe(seat)
            assert np.array_equal(env.observe(f"player_{seat}")["observation"], fresh)
            step_at_random(env, dice, dice.randint(1, 12))


def test_the_spaces_are_small_and_the_named_values_follow_the_order_of_turns():
    env = gym18xx.env("1835", 5, ["forced_pass"])
    *_, (game, _) = zip(play(["heuristic"] * 5, ["forced_pass"], 3), range(300), strict=False)
    env.reset(options={"record": game[0].to_record()})
    snapshot = env.game.snapshot()
    order = snapshot["order"]
    assert env.action_space("player_0").n < 600
    assert order != sorted(order)

    def value(seat, name, row, column):
        block = env.observation_blocks[name]
        table = env.observe(f"player_{seat}")["observation"][block.span].reshape(block.shape)
        return table[block.rows.index(row), block.columns.index(column)]

    for place, observer in enumerate(order):
        for offset in range(5):
            seat, row = order[(place + offset) % 5], f"+{offset}"
            player = snapshot["players"][seat]
            assert value(observer, "seats", row, "cash") == pytest.approx(player["cash"] / 500)
            for name, company in snapshot["companies"].items():
                shares = value(observer, "companies", name, f"shares {row}")
                assert shares == pytest.approx(player["shares"].get(name, 0) / 50)
                leads = value(observer, "companies", name, f"president {row}")
                assert leads == (company["president"] == seat)
        for name, company in snapshot["companies"].items():
            for train in set(company["trains"]):
                owned = value(observer, "companies", name, f"train {train}")
                assert owned == company["trains"].count(train)


@in_each([*MIXES, (4, ("maslen",)), (5, ("indianapolis",))])
def test_every_step_renders_as_text_that_names_who_is_to_act(players, variants):
    steps = set()
    for game, move in play(["random"] * players, variants, seed=2):
        if (match_of(game).state.step.name, move.kind) not in steps:
            steps.add((match_of(game).state.step.name, move.kind))
            assert f"player_{game.to_act} to act" in str(game)
    assert "Won by" in str(game)
