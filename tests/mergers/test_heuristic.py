"""The heuristic's strength and habits, and the balance of the game in its hands."""

import hashlib
from collections import Counter
from pathlib import Path

import pytest

import gym18xx
from mergers.games import games_to_play, play_out
from mergers.trivial import STRATEGIES
from positions import A, B, C, Company
from positions.mergers import turn

GOLDEN = Path(__file__).with_name("heuristic-v1.txt")


def win_rate(agent, opponent, games):
    wins = 0.0
    for seed in range(games):
        seat = seed % 4
        scores = play_out([opponent] * seat + [agent] + [opponent] * (3 - seat), seed).scores()
        wins += (scores[seat] == max(scores)) / scores.count(max(scores))
    return wins / games


def playthrough():
    """Return one game with its actions and observations, and a line for each of a few more."""
    agents = [gym18xx.load_agent("heuristic-v1", seed) for seed in range(4)]
    env, lines, seen = gym18xx.env("mergers", 4, version=0), [], hashlib.sha256()
    env.reset()
    while not env.game.finished:
        move = agents[env.game.to_act].choose(env.game)
        actions = env.actions_for(move)
        lines.append(f"{env.game.to_act} {move} {actions}")
        for action in actions:
            seen.update(env.last()[0]["observation"].tobytes())
            env.step(action)
    lines += [str(env.game), f"observations {seen.hexdigest()}"]
    for seed in range(12):
        names = ["heuristic-v1"] * (3 + seed % 3 - seed // 6) + ["random"] * (seed // 6)
        game = play_out(names, seed)
        digest = hashlib.sha256(str(game.to_record()["actions"]).encode()).hexdigest()[:12]
        lines.append(f"seed {seed}: {game.moves_played} moves, {digest}, {game.scores()}")
    return "\n".join(lines) + "\n"


def test_the_rules_the_encoding_and_version_1_are_frozen():
    assert playthrough() == GOLDEN.read_text(encoding="utf-8")


def test_it_beats_three_random_players():
    assert win_rate("heuristic", "random", games_to_play(40)) >= 0.8


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_trivial_strategy_takes_its_share_of_wins_from_three_heuristics(strategy):
    assert win_rate(strategy, "heuristic", games_to_play(24)) < 0.25


def test_four_heuristics_merge_both_ways_and_reach_every_auction_case():
    games = [play_out(["heuristic"] * 4, seed) for seed in range(games_to_play(100))]
    mergers = [merger for game in games for merger in game.snapshot()["mergers"]]
    kinds = Counter(merger["kind"] for merger in mergers)
    assert min(kinds["connection"], kinds["flotation"]) >= 2 * len(games)
    assert {merger["case"] for merger in mergers} == {"must float", "may auction", "must sell"}
    # The seeds vary the play, and no seat owns the game.
    assert len({tuple(game.scores()) for game in games}) > 0.95 * len(games)
    winners = Counter(game.scores().index(max(game.scores())) for game in games)
    assert max(winners.values()) < 0.45 * len(games)


def test_it_remembers_nothing_but_its_dice():
    game, veteran = gym18xx.Game("mergers", 5), gym18xx.load_agent("heuristic", 1)
    while not game.finished:
        novice = gym18xx.load_agent("heuristic")
        novice.bot_for("mergers").dice.state = veteran.bot_for("mergers").dice.state
        before, move = game.snapshot(), veteran.choose(game)
        assert (novice.choose(game), game.snapshot()) == (move, before)
        game.play(move)


def choices(game):
    return {str(gym18xx.load_agent("heuristic", seed).choose(game)) for seed in range(10)}


def lancashire(**setting):
    links = ["Liverpool-Manchester", "Preston-Liverpool", "Liverpool-Crewe"]
    lsr = Company("LSR", {B: 1, C: 1}, links=["York-Leeds", "York-Hull", "Leeds-Sheffield"])
    return turn(Company("LMR", {A: 1}, 10, links=links), lsr, **setting)


def test_it_has_its_own_company_acquired_for_the_special_dividend():
    game = lancashire().play("expand LMR along Leeds-Manchester")
    assert choices(game) == {"have LSR acquire LMR"}


def test_it_bids_for_a_share_in_the_last_round_only_what_the_dividend_repays():
    last = {"paid": 6, "unfloated": (), "months": (5, 6, 5, 6), "cash": {C: 40}}
    rich = ["Liverpool", "Manchester", "Preston", "Crewe"] * 2
    game = lancashire(developed=rich, **last).play("capitalise LMR")  # it would pay £13 a share
    assert all(words.startswith("bid") for words in choices(game))
    assert choices(game.play("pass", "pass", "bid £40")) == {"pass"}
