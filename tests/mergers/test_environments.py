"""The merger game through the environments, and its text view.

The checks that all titles share, such as PettingZoo's `api_test`, are in tests/envs.
"""

import random

import numpy as np
import pytest

import gym18xx
from mergers.games import games_to_play
from playing import step_at_random
from positions import A, B, C, Company
from positions.mergers import sell_to, turn

PLAYERS = [3, 4, 5]


def blocks(env, agent):
    """Return an observation as {block: {row: {column: value}}}."""
    values = env.observe(agent)["observation"]
    return {
        name: {
            row: dict(zip(block.columns, line.tolist(), strict=True))
            for row, line in zip(block.rows, values[block.span].reshape(block.shape), strict=True)
        }
        for name, block in env.observation_blocks.items()
    }


def random_steps(players, seed):
    env, dice = gym18xx.env("mergers", players), random.Random(seed)
    env.reset()
    while not env.game.finished:
        yield env
        step_at_random(env, dice, 1)


@pytest.mark.parametrize("players", PLAYERS)
def test_random_games_end_by_the_rules_with_no_empty_mask(players):
    batch, dice = gym18xx.BatchEnv("mergers", 20, players), np.random.default_rng(players)
    step, ended = batch.reset(), 0
    for _ in range(games_to_play(100) * 100):
        assert step.action_mask.sum(axis=1).min() >= 2
        assert np.abs(step.observation).max() < 30
        step = batch.step((dice.random(step.action_mask.shape) + step.action_mask).argmax(axis=1))
        assert np.allclose(step.rewards.sum(axis=1), 0, atol=1e-6)
        ended += step.terminated.sum()
        if ended >= games_to_play(100):
            break
    assert ended >= games_to_play(100)


def test_the_spaces_of_version_0_are_fixed():
    batch = gym18xx.BatchEnv("mergers", 1, 3)
    assert (batch.action_space.n, batch.observation_space.shape) == (156, (1123,))


@pytest.mark.parametrize("players", PLAYERS)
def test_the_actions_of_any_move_at_any_price_play_that_move(players):
    env, dice = gym18xx.env("mergers", players), random.Random(players)
    env.reset()
    while not env.game.finished:
        move, played = dice.choice(env.game.legal_moves()), env.game.moves_played
        move = move.at(dice.randint(*move.price_range)) if move.price_range else move
        expected = env.game.clone()
        expected.play(move)
        for action in env.actions_for(move):
            env.step(action)
        history = [game._match.history.to_list()[played] for game in (env.game, expected)]
        assert history[0] == history[1]


@pytest.mark.parametrize("players", PLAYERS)
def test_the_position_can_be_read_back_from_any_seats_observation(players):
    for count, env in enumerate(random_steps(players, 2)):
        observer = count % players
        seen, now = blocks(env, f"player_{observer}"), env.game.snapshot()
        game, auction = seen["game"][""], now["auction"] or {}
        assert game[f"round {now['dividends_paid'] + 1}"] == game[f"step {now['step']}"] == 1
        for seat, player in enumerate(now["players"]):
            offset = f"+{(seat - observer) % players}"
            row = seen["seats"][offset]
            numbers = [row["seat"] * 4, row["cash"] * 100, row["months"] * 6]
            assert np.round(numbers).tolist() == [seat, player["cash"], player["months"]]
            assert row["active"] == (seat == now["active_player"])
            assert row["to act"] == (seat == env.game.to_act)
            assert row["bidding"] == (seat in auction.get("bidders", []))
            assert row["leading"] == (seat == auction.get("leader"))
            assert row["selling"] == (seat == auction.get("seller"))
            for name, row in seen["companies"].items():
                assert round(row[f"shares {offset}"] * 3) == player["shares"].get(name, 0)
        for name, company in now["companies"].items():
            row = seen["companies"][name]
            numbers = [row["treasury"] * 30, row["income"] * 50, row["pool"] * 3]
            assert np.round(numbers).tolist() == [company[k] for k in ("cash", "income", "pool")]
            assert row["operating"] == (company["status"] == "operating")
            assert row["unfloated"] == (company["status"] == "unfloated")
            assert row["on auction"] == (name == auction.get("company"))
            assert sum(row[f"has home of {other}"] for other in now["companies"]) == len(
                company["homes"]
            )
            links = [link for link, owners in seen["links"].items() if owners[f"owner {name}"]]
            assert links == company["links"]
        assert {town: round(row["value"] * 4) for town, row in seen["towns"].items()} == now[
            "towns"
        ]
        if auction:
            assert round(seen["auction"][""]["lowest bid"] * 30) == max(auction["bid"] + 1, 5)
            assert seen["auction"][""][f"for {auction['occasion']}"] == 1


def seated(game):
    env = gym18xx.env("mergers", 4)
    env.reset()
    env._begin(game)
    return env


def cheshire():
    return turn(
        Company("LMR", {A: 2}, 13, links=["Liverpool-Crewe", "Liverpool-Manchester"]),
        Company("BGR", {B: 1}, links=["Birmingham-Oxford"]),
    )


def test_a_half_made_expansion_and_the_two_sides_of_a_connection_are_shown():
    env = seated(cheshire())
    env.step(env.action_names.index("expand LMR"))
    companies = blocks(env, "player_0")["companies"]
    assert [name for name, row in companies.items() if row["building"]] == ["LMR"]
    env.step(env.action_names.index("link Crewe-Birmingham"))
    companies = blocks(env, "player_0")["companies"]
    assert (companies["LMR"]["building"], companies["BGR"]["reached"]) == (1, 1)


def test_an_auction_shows_the_company_as_its_flotation_would_leave_it():
    env = seated(cheshire().play("capitalise LNWR"))
    lot = blocks(env, "player_0")["auction"][""]
    shown = [lot["special dividend"] * 10, lot["treasury"] * 30, lot["own shares"] * 3]
    assert shown == pytest.approx([10 // 3, 13, 2])
    for action in ("bid", "price usual"):
        env.step(env.action_names.index(action))
    assert env.game.snapshot()["auction"]["bid"] == 10


def test_the_text_view_shows_holdings_track_mergers_and_the_auction():
    game = sell_to(cheshire().play("develop Crewe", "capitalise LNWR"), C)
    lines = [
        " ".join(line.split()) for line in str(game.play("capitalise GWR", "bid £7")).splitlines()
    ]
    assert {
        "player_2 to act: Bid, or pass.",
        "player_0 £56 2 4 £6 LNWR 2",
        "LNWR £18 £11 £3 3 Liverpool, Crewe",
        "Crewe 2 (+1) Liverpool (LNWR), Manchester, Chester, Derby, Birmingham, Shrewsbury",
        "LNWR acquired LMR by flotation, with a Special Dividend of £3 a share.",
        "Auction of a share of GWR from the pool. player_1 leads at £7. "
        "Still in: player_0, player_1, player_2, player_3.",
    } <= set(lines)
