"""Actions compared from one position."""

import numpy as np
import pytest

from gym18xx.agents.loading import load_policy
from gym18xx.agents.network.checkpoint import load_checkpoint
from gym18xx.agents.network.module import Network
from gym18xx.envs.catalog import TITLES
from gym18xx.envs.engine.bot import Bot
from gym18xx.envs.settings import check_settings
from gym18xx.training import branching
from gym18xx.training.branch_loss import branch_loss
from gym18xx.training.branching import NO_BRANCH
from gym18xx.training.config import LEARNER, LeagueConfig, TrainingConfig
from gym18xx.training.optimiser import Soap
from gym18xx.training.rollout import play_rollout
from gym18xx.training.schedule import Games, Schedule
from gym18xx.training.train import train


def rollout(title="1830", max_moves=150, rival=LEARNER, games=2, **values):
    setup = check_settings(title, 3, [], 1, "win", 0, max_moves)
    config = LeagueConfig(steps=1, **{"branches": 1, "branch_depth": 3} | values)
    job = {LEARNER: load_policy("trained", title)}, range(games)
    return play_rollout(config, Schedule((setup,), {rival: 1}, 5), job)


@pytest.mark.parametrize("title", TITLES)
def test_the_likeliest_action_is_set_against_others_and_the_games_go_on_as_before(title):
    branched = rollout(title, 100)
    assert branched.results == rollout(title, 100, branches=0).results
    decisions, logits, picks, gains, _ = branched.comparisons
    for own, tried in zip(np.split(logits, np.cumsum(decisions.counts)), picks, strict=False):
        tried = tried[tried != NO_BRANCH]
        assert tried[0] == own.argmax()
        assert 2 <= len(set(tried)) == len(tried) <= len(own)
    assert not gains[:, 0].any()
    assert not gains[picks == NO_BRANCH].any()
    assert gains[:, 1].any()


@pytest.mark.parametrize("rival", [LEARNER, "random", "heuristic[vary=true]"])
def test_two_branches_of_one_action_meet_the_same_luck(monkeypatch, rival):
    monkeypatch.setattr(branching.Brancher, "_picks_to_try", lambda *_: [1, 1, 0])
    gains = rollout(rival=rival).comparisons.gains
    assert not gains[:, 1].any()
    assert gains[:, 2].any()


def test_a_rival_network_keeps_its_seat_in_a_branch():
    policies = {LEARNER: load_policy("trained", "1830"), "rival": load_policy("trained-v1", "1830")}
    setup = check_settings("1830", 3, [], 1, "win", 0, 100)
    games = Games(Schedule((setup,), {"rival": 1}, 5), policies, range(1))
    config = LeagueConfig(steps=1, branches=1, branch_depth=2)
    brancher = branching.Brancher(config, games, 0)
    for turn in games.turns():
        if turn.evaluator is policies[LEARNER].evaluator:
            brancher.add(turn)
    seen = {tuple(own.evaluator for own in branch.players) for branch in brancher._waiting}
    assert seen == {tuple(policies[name].evaluator for name in (LEARNER, "rival", "rival"))}
    assert brancher.comparisons().gains.any()


def test_a_bot_keeps_its_seat_in_a_branch_and_its_dice_in_the_game(monkeypatch):
    tables, players = [], branching.Brancher._players
    monkeypatch.setattr(
        branching.Brancher, "_players", lambda *own: tables.append(players(*own)) or tables[-1]
    )
    assert rollout(rival="random").results == rollout(rival="random", branches=0).results
    assert {sum(isinstance(own, Bot) for own in table) for table in tables} == {2}


@pytest.fixture
def every_decision(monkeypatch):
    """However sure the shipped network is."""
    monkeypatch.setattr(branching, "LEAST_ODDS", 1)


@pytest.mark.usefixtures("every_decision")
def test_a_branch_that_ends_the_game_gets_its_true_result():
    # The one move is a pass, a bid or the purchase of SV for its worth, so all stay level.
    gains = rollout(max_moves=1, games=60, win_weight=0).comparisons.gains
    assert gains.size
    assert not gains.any()


@pytest.mark.usefixtures("every_decision")
def test_selling_a_private_dear_to_ones_company_gains_over_selling_it_cheap(monkeypatch):
    monkeypatch.setattr(
        branching.Brancher, "_picks_to_try", lambda *_: [0, 1]
    )  # of a price, those are the lowest and the highest
    decisions, _, _, gains, _ = rollout(max_moves=260).comparisons
    network = load_policy("trained", "1830").network
    step = network.encoding.block("turn").places("step privates")[0]
    is_price = decisions.actions[np.cumsum(decisions.counts) - decisions.counts] == 0
    sales = gains[is_price & (decisions.values[:, list(network.places).index(step)] > 0), 1]
    assert sales.size
    assert sales.mean() > 0


def leads(batch, logits):
    """Return the second branch's logit less the first's."""
    first, second = np.cumsum(batch.decisions.counts) - batch.decisions.counts + batch.picks.T[:2]
    return logits[second] - logits[first]


def leads_after_learning(batch, gain, steps):
    """Teach the shipped network that each second branch gains so much."""
    batch = batch._replace(gains=np.zeros_like(batch.gains) + np.float32([0, gain, 0]))
    policy = load_policy("trained", "1830")
    network = Network(policy.network, policy.weights)
    optimiser = Soap(network.parameters())
    for _ in range(steps):
        optimiser.descend(branch_loss(network, batch)[0], 0.002)
    return leads(batch, network.judge(batch.decisions)[0].logits.detach().numpy())


def test_the_policy_moves_towards_the_branch_that_gains():
    batch = rollout().comparisons
    assert (leads(batch, batch.logits) <= 0).all()
    assert (leads_after_learning(batch, 0.04, 30) > 0).mean() > 0.6


def test_a_league_with_branches_trains_the_policy_and_the_values(tmp_path):
    league = {"steps": 200, "games": 2, "rollout": 50, "branches": 0.5, "branch_depth": 2}
    league |= {"opponents": ["self", "random"], "gate_games": 0, "curve_games": 0}
    values = {"max_moves": 60, "start": "trained", "league": league, "evaluation": {"games": 1}}
    train(TrainingConfig.model_validate(values), tmp_path)
    before, after = load_policy("trained", "1830").weights, load_checkpoint(tmp_path).weights
    for name in ("game_policy.weight", "seat_value.weight"):
        assert not np.array_equal(before[name], after[name])


def test_the_last_rounds_try_the_lay_that_earns_most_and_go_by_true_results(monkeypatch):
    # Nothing else is branched.
    for name in ("LEAST_ODDS", "CLOSING_ODDS"):
        monkeypatch.setattr(branching, name, 0)
    monkeypatch.setattr(branching, "DOUBT", np.inf)
    decisions, _, picks, gains, is_exact = rollout(max_moves=3_000, games=12).comparisons
    assert is_exact.all()
    marks = np.split(decisions.facts[:, -1], np.cumsum(decisions.fact_counts))
    actions = np.split(decisions.actions, np.cumsum(decisions.counts))
    site_of, richer = load_policy("trained", "1830").network.site_of, []
    for own, options, tried, gained in zip(marks, actions, picks, gains, strict=False):
        is_richest = np.zeros(len(options), bool)
        is_richest[site_of[options] >= 0] = own
        first, second = is_richest[tried[:2]]
        assert first or second
        richer.append(gained[1] * (int(second) - int(first)))
    assert np.sign(richer).sum() > 0


@pytest.mark.parametrize(("is_exact", "learns"), [(True, True), (False, False)])
def test_a_small_gain_overturns_a_sure_choice_only_if_it_is_exact(is_exact, learns):
    batch = rollout(games=1).comparisons
    batch = batch.take(np.argsort(leads(batch, batch.logits))[:8])
    batch = batch._replace(is_exact=np.full(8, is_exact))
    assert ((leads_after_learning(batch, 0.001, 40) > 0).mean() > 0.5) == learns
