from collections import Counter

import pytest

import gym18xx
from gym18xx.envs.game import checked_code, match_of
from gym18xx.training.evaluation.arena import run_arena
from positions import A, B, Company
from positions.t1830 import stock_round

VARIANTS = [[], ["bonds"], ["bonds", "deals", "multiple_brown_from_ipo"]]


def moves_of(names, variants, seed):
    """Yield the game and each move, before it is played."""
    game = gym18xx.Game("1830", len(names), variants)
    agents = [gym18xx.load_agent(name, 10 * seed + seat) for seat, name in enumerate(names)]
    while not game.finished:
        move = agents[game.to_act].choose(game)
        yield game, move
        game.play(move)
    assert game.end_reason in ("bank", "bankrupt")


@pytest.mark.parametrize("variants", VARIANTS, ids="+".join)
@pytest.mark.parametrize("players", range(2, 7))
def test_bots_finish_mixed_games_with_legal_moves_and_no_deals(players, variants):
    for seed in range(3):
        names = (["heuristic", "random", "greedy"] * 3)[seed : seed + players]
        for game, move in moves_of(names, variants, seed):
            assert not match_of(game).state.needs_consent(checked_code(game, move))


@pytest.mark.parametrize("name", ["random", "greedy", "heuristic"])
def test_bots_refuse_every_lowest_offer(name):
    kinds, agent = set(), gym18xx.load_agent(name)
    for game, _ in moves_of(["heuristic"] * 4, ["deals"], 0):
        for move in game.legal_moves():
            if move.price and match_of(game).state.needs_consent(checked_code(game, move)):
                trial = game.clone()
                trial.play(move)
                assert move.price >= 80 or agent.choose(trial).kind == "refuse"
                kinds.add(move.kind)
    assert kinds == {"buy_company", "buy_train"}


def test_greedy_always_pays_out_and_sells_only_when_it_cannot_pass():
    kinds = Counter()
    for seed in range(5):
        for game, move in moves_of(["greedy"] * 4, ["bonds"], seed):
            kinds[move.kind] += 1
            assert str(move) != "withhold"
            if move.kind == "sell_shares":
                assert "pass" not in {other.kind for other in game.legal_moves()}
    assert {"par", "buy_shares", "lay_tile", "buy_train", "sell_shares"} <= set(kinds)


def test_greedy_lays_the_tile_that_earns_most_now():
    def revenue_after(game, move):
        trial = game.clone()
        trial.play(move)
        return trial.best_routes().revenue

    gains = 0
    for game, move in moves_of(["greedy"] * 4, [], 1):
        lays = [other for other in game.legal_moves() if other.kind == "lay_tile"]
        if lays and game.best_routes().revenue:
            best = max(revenue_after(game, lay) for lay in lays)
            gains += best > game.best_routes().revenue
            assert revenue_after(game, move) >= best
    assert gains > 5


def test_heuristics_use_the_whole_game_and_its_bonds():
    kinds = {
        move.kind for seed in range(6) for _, move in moves_of(["heuristic"] * 4, ["bonds"], seed)
    }
    assert {"bid", "buy_company", "place_token", "sell_shares"} <= kinds
    assert {"issue_bonds", "redeem_bonds", "buy_bond"} <= kinds


@pytest.mark.parametrize(("opponent", "least"), [("random", 0.8), ("greedy", 0.45)])
def test_the_heuristic_beats_weaker_bots(opponent, least):
    result = run_arena(["heuristic", *[opponent] * 3], "1830", ["bonds"], 40, seed=3)
    assert result["agents"][0]["interval"][0] > least


def test_the_dumper_hands_on_a_company_without_a_train_only_if_that_passes_on_a_debt():
    def choice(**company):
        prr = Company("PRR", {A: 40, B: 20}, **company)
        game = stock_round(prr, phase="5", cash={A: 0})
        return str(gym18xx.load_agent("dumper-v1").choose(game))

    assert choice(cash=20) == "sell 40% of PRR"
    assert choice(cash=20, trains="5") == "pass"
