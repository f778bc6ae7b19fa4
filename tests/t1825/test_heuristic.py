"""The heuristic's habits and strength. GYM18XX_REWRITE=1 writes its golden game afresh."""

import hashlib
from pathlib import Path

import pytest

import gym18xx
from gym18xx.training.evaluation.arena import run_arena
from positions import POOL, A, B, C, Company
from positions.t1825 import operating_round, stock_round

GOLDEN = Path(__file__).with_name("heuristic-v1.txt")


def choice(game, seed=0):
    return str(gym18xx.load_agent("heuristic", seed).choose(game))


def play_out(names, variants, seed):
    game, words = gym18xx.Game("1825", len(names), variants), []
    agents = [gym18xx.load_agent(name, 5 * seed + seat) for seat, name in enumerate(names)]
    while not game.finished:
        move = agents[game.to_act].choose(game)
        game.play(move)
        words.append(str(move))
    return game, words


def played_lines():
    env, seen = gym18xx.env("1825", 3, ["wales"], version=0), hashlib.sha256()
    env.reset()
    agents = [gym18xx.load_agent("heuristic-v1", seat) for seat in range(3)]
    while not env.game.finished:
        move = agents[env.game.to_act].choose(env.game)
        actions = env.actions_for(move)
        yield " ".join(map(str, [env.game.to_act, move, actions]))
        for action in actions:
            seen.update(env.last()[0]["observation"].tobytes())
            env.step(action)
    yield f"{env.game.end_reason} {env.game.scores()}, observations {seen.hexdigest()}"
    for seed, variants in enumerate([[], ["wales"], ["wales", "site_rules"], ["wales"]]):
        game, words = play_out(["heuristic-v1"] * (1 + seed) + ["random"], variants, seed)
        yield f"{game.scores()}, moves {hashlib.sha256(str(words).encode()).hexdigest()[:16]}"


def test_version_1_its_rules_and_its_encoding_are_frozen(golden_lines):
    lines = list(played_lines())
    assert lines == golden_lines(GOLDEN, lines)


def test_it_beats_two_random_players_with_wales():
    result = run_arena(["heuristic", "random", "random"], "1825", ["wales"], 30, seed=3)
    assert result["agents"][0]["win_rate"] >= 0.9


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_it_finishes_games_in_every_variant_and_makes_no_deals(players):
    for seed, variants in enumerate([["deals"], ["wales", "strict_bank", "site_rules", "deals"]]):
        game, words = play_out(["heuristic"] * players, variants, seed)
        assert game.end_reason in ("bank", "stock_market")
        assert not any("the offer" in move for move in words)


def test_its_seed_varies_its_games_and_it_remembers_only_its_dice():
    games = [play_out(["heuristic"] * 3, ["wales"], seed)[1] for seed in (0, 0, 1)]
    assert games[0] == games[1] != games[2]
    game, busy = stock_round(Company("LNWR", {B: 60})), gym18xx.load_agent("heuristic", 0)
    busy.choose(operating_round(Company("LNWR", trains="2"), tiles="T14:8/2").play("pass", "run"))
    assert str(busy.choose(game)) == choice(game)


def sold_out_majors():
    names = ["LNWR", "GWR", "GER", "LSWR", "SECR", "LBSC"]
    return [Company(name, {B: 50, C: 50}, trains="3") for name in names]


def test_it_starts_a_minor_that_has_time_to_pay_and_not_one_that_cannot_run_before_the_end():
    early = stock_round(*sold_out_majors(), cash={B: 0, C: 0}, phase="2")
    assert choice(early).startswith(("start TV", "start Cam"))
    late = stock_round(*sold_out_majors(), cash={A: 7100, B: 0, C: 0})
    late.pos.check_bank()
    assert choice(late) == "pass"


def test_it_buys_at_par_below_the_market_before_a_like_share_from_the_pool():
    lnwr = Company("LNWR", {B: 60, POOL: 20}, price=160, trains="3")
    game = stock_round(lnwr, band=1, tiles="T14:8/2")
    assert choice(game) == "buy 10% of LNWR from the initial offering"


@pytest.mark.parametrize(("rival", "words"), [(0, "pay out"), (5000, "withhold")])
def test_it_ends_the_game_at_340_only_when_it_wins(rival, words):
    lnwr = Company("LNWR", {A: 60}, price=320, trains="2 2 2", tokens="T16 V20.1 V20.4")
    game = operating_round(lnwr, tiles="T14:8/2 V18:8/2 U17:9/2", cash={A: 0, B: rival, C: 0})
    assert choice(game.play("pass", "run")) == words


def test_it_withholds_to_replace_2_trains_that_are_about_to_rust():
    def dividend(train):
        lnwr = Company("LNWR", trains="2", cash=520)
        game = operating_round(lnwr, tiles="T14:8/2", phase="2", next_train=train, cash=0)
        return choice(game.play("pass", "run"))

    assert (dividend("3"), dividend("5")) == ("pay out", "withhold")


def test_it_refuses_10_pounds_for_its_train():
    companies = Company("LNWR", cash=100), Company("GWR", {B: 60}, trains="3")
    game = operating_round(*companies, variants=["deals"]).play(
        "pass", "buy a 3-train from GWR for £10"
    )
    assert choice(game) == "refuse the offer"


def test_it_buys_no_share_of_a_company_that_will_close_before_its_first_run():
    game = stock_round(Company("LNWR", {B: 60, POOL: 40}, 600, price=5))
    assert any("LNWR" in str(move) for move in game.legal_moves())
    assert "LNWR" not in choice(game)
