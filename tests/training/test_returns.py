"""Each seat's return is its own."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from gym18xx.agents.loading import load_agent, load_policy
from gym18xx.agents.network.architecture import WIN, WORTH
from gym18xx.agents.network.checkpoint import save_checkpoint
from gym18xx.agents.network.decisions import Decisions
from gym18xx.agents.network.module import Network
from gym18xx.envs.game import Game, match_to_decide
from gym18xx.envs.rewards import worth_shares
from gym18xx.envs.settings import check_settings, view_of
from gym18xx.training.advantages import (
    OVER,
    STAGE,
    Trajectories,
    advantages_and_targets,
    evened,
    lambda_returns,
)
from gym18xx.training.buffer import MOST_SEATS, Buffer
from gym18xx.training.config import LEARNER, LeagueConfig
from gym18xx.training.demonstrations import Demonstrator
from gym18xx.training.losses import log_chances, variety_loss
from gym18xx.training.outcomes import outcomes_of, stalled_outcomes
from gym18xx.training.rollout import ANCHOR, EARLY, decisions_of, play_rollout, shuttles_ahead
from gym18xx.training.schedule import OPENING_ROUNDS, Games, Result, Schedule, has_stalled
from gym18xx.training.shuttles import Shuttle
from gym18xx.training.vec_env import BotBatch, SeatVecEnv
from networks import new_policy


def settings(reward, shaping=0.0):
    return check_settings("1830", 3, ["bonds"], 0, reward, shaping, 150)


@pytest.mark.parametrize(
    ("mix", "expected"), [(0, [3, 4, 10, 10]), (0.5, [6.5, 7, 10, 10]), (1, [10] * 4)]
)
def test_a_return_follows_the_seats_own_decisions(mix, expected):
    values = np.arange(1, 5, dtype=np.float32).reshape(4, 1, 1)
    returns = lambda_returns(values, np.full_like(values, 10), np.array([2, 3, OVER, OVER]), mix)
    assert returns.ravel().tolist() == expected


def test_an_outcome_is_seen_from_each_seat():
    outcomes = outcomes_of([100, 300, 200], [0, 1, 2])
    assert outcomes[1, :4].tolist() == [[0.5, 1], [0, 0], [-0.5, 0], [0, 0]]
    assert outcomes[:, 0].tolist() == [[-0.5, 0], [0.5, 1], [0, 0]]
    reseated = outcomes_of([100, 300, 200], [0, 2, 1])
    assert reseated[1, :3].tolist() == [[0.5, 1], [-0.5, 0], [0, 0]]


def test_demonstrations_give_winners_and_losers_their_own_outcomes():
    network = new_policy("1830").network
    lessons = Demonstrator(network, (settings("win"),), "heuristic", (None,), 0, 0)(0)
    assert set(lessons.outcomes[:, 0, WIN].tolist()) == {0, 1}
    assert (lessons.picks < lessons.decisions.counts).all()
    assert (lessons.decisions.counts > 1).all()


def test_self_play_credits_each_decision_with_its_own_seats_result():
    setup = check_settings("mergers", 3, [], 0, "win", 0, 20_000)
    config, schedule = LeagueConfig(steps=1, value_lambda=1), Schedule((setup,), {LEARNER: 1}, 0)
    job = {LEARNER: new_policy("mergers")}, range(5, 6)
    experience, _, [ending], *_ = play_rollout(config, schedule, job)
    places = experience.decisions.values[:, setup.encoding.block("seats").places("seat")[0]]
    results = {(place, t[0, WORTH]) for place, t in zip(places, experience.targets, strict=True)}
    assert sorted(worth for _, worth in results) == pytest.approx(
        sorted(3 * share for share in worth_shares(ending.scores))
    )


@pytest.mark.parametrize("title", ["1830", "1835"])
def test_a_stalled_opening_is_given_up_and_every_seat_loses_it(title):
    policy, setup = new_policy(title), check_settings(title, 4, [], 0, "win", 0, 200)
    policy.weights["policy.bias"][setup.encoding.action_names.index("pass")] = 99
    schedule = Schedule((setup,), {LEARNER: 1}, 0, opening_moves=25)
    config, job = LeagueConfig(steps=1, value_lambda=1), ({LEARNER: policy}, range(12))
    experience, steps, results, *_ = play_rollout(config, schedule, job)
    assert all(result.is_stalled for result in results)
    assert steps <= 12 * (2 * 4 + 1)
    assert (experience.targets[:, 0] == stalled_outcomes(4)[0, 0]).all()
    assert stalled_outcomes(4)[:, 0].tolist() == [[pytest.approx(-3 / 7), 0]] * 4
    bots = replace(schedule, opponents={"heuristic": 1})
    played = Games(bots, {LEARNER: load_policy("trained-v1", title)}, range(4)).play()
    assert not any(result.is_stalled for result in played)


def test_raising_its_own_top_bid_does_not_keep_an_opening_from_stalling():
    def stalls(bidders):
        game = Game("1830", players=4, seed=0)
        for _ in range(12):
            bids = [move for move in game.legal_moves() if move.fields.get("company") == "CA"]
            passes = [move for move in game.legal_moves() if move.kind == "pass"]
            game.play(bids[0] if game.to_act in bidders else passes[0])
        return has_stalled(match_to_decide(game), 25)

    assert stalls({1})
    assert not stalls({1, 2})


def test_an_opening_stalls_though_minors_operate_between_its_stock_rounds():
    game, bot = Game("1835", players=3, seed=0), load_agent("heuristic")
    while not has_stalled(match_to_decide(game), 1_000):
        passes = [move for move in game.legal_moves() if move.kind == "pass"]
        is_waiting = game.moves_played >= 5 and match_to_decide(game).state.operating_round == 0
        game.play(passes[0] if is_waiting else bot.choose(game))
    assert game.snapshot()["turn"] == OPENING_ROUNDS + 1


@pytest.mark.parametrize(("alike", "expected"), [(0, 1 / 8), (0.5, 5 / 16), (1, 1 / 2)])
def test_the_learner_is_alone_among_copies_as_often_as_asked(alike, expected):
    setup = check_settings("1830", 4, [], 0, "win", 0, 9)
    schedule = Schedule((setup,), {LEARNER: 1, "random": 1}, 0, alike=alike)
    alone = [schedule.game(number)[2].count("random") == 3 for number in range(1_000)]
    assert np.mean(alone) == pytest.approx(expected, abs=0.04)


def test_the_buffer_keeps_what_the_network_was_shown():
    policy = new_policy("1830", kind="entity", version=1, width=16)
    games = Games(Schedule((settings("win"),), {LEARNER: 1}, 0), {LEARNER: policy}, range(3))
    buffer, shown = Buffer(policy.network, None, games.runner, games.numbers, 0), []
    raw = view_of(games.runner.buffers.values, np.int16, 3)
    for turn in games.turns():
        buffer.add(turn)
        shown.append(Decisions.read(policy.network, raw, turn.rows, turn.counts, turn.options))
    kept = decisions_of(buffer, policy.network)
    assert kept.facts.any()
    np.testing.assert_equal(vars(kept), vars(Decisions.join(shown).take(np.array(buffer.kept))))


def test_learning_finds_the_chances_of_play_and_the_sample_stands_for_all_steps():
    policy = new_policy("1830", kind="entity", version=1, width=16)
    policy.weights["game_policy.weight"] *= 60  # so that it is often sure
    schedule = Schedule((settings("win"),), {LEARNER: 1}, 0, style=1)
    job = {LEARNER: policy, ANCHOR: policy}, range(30)
    experience, steps, *_ = play_rollout(LeagueConfig(steps=1), schedule, job)
    assert len(experience.picks) < 0.9 * steps
    assert experience.weights.sum() == pytest.approx(steps, rel=0.08)
    with torch.no_grad():
        judged, inputs = Network(policy.network, policy.weights).judge(experience.decisions)
    np.testing.assert_allclose(experience.anchor_logits, judged.logits, atol=1e-3)
    assert experience.biases.std() > 0.5
    logits, counts = judged.logits + torch.tensor(experience.biases), experience.decisions.counts
    logs = log_chances(logits, inputs.rows, len(counts))[0]
    chances = logs[np.cumsum(counts) - counts + experience.picks].exp()
    np.testing.assert_allclose(experience.chances, chances, atol=1e-3)


@pytest.mark.parametrize(("shaping", "rival"), [(0.0, "random"), (1.0, "random"), (1.0, "network")])
def test_a_stream_holds_one_seat_for_a_whole_game_and_pays_that_seats_result(
    shaping, rival, tmp_path
):
    if rival == "network":
        save_checkpoint(tmp_path / rival, new_policy("1830", kind="entity", version=1))
        rival = str(tmp_path / rival)
    batch = BotBatch(settings("worth", shaping), 6, ["greedy", rival], seed=1)
    env, random = SeatVecEnv(batch), np.random.default_rng(0)
    env.reset()
    seats, totals, seen = [batch.game(row).to_act for row in range(6)], np.zeros(6), set()
    for _ in range(130):
        masks = env.env_method("action_masks")
        _, rewards, ended, _ = env.step(np.array([random.choice(m.nonzero()[0]) for m in masks]))
        totals += rewards
        for row in range(6):
            if ended[row]:
                shares = worth_shares(env._step.scores[row].tolist())
                assert totals[row] == pytest.approx(shares[seats[row]], abs=1e-5)
                seen.add(seats[row])
                seats[row], totals[row] = batch.game(row).to_act, 0
            assert batch.game(row).to_act == seats[row]
    assert seen == {0, 1, 2}


def test_a_bonus_goes_to_the_actions_that_fit_its_pattern():
    setup, policies = settings("win"), {LEARNER: load_policy("trained", "1830")}
    schedule, config = (
        Schedule((setup,), {LEARNER: 1}, 0),
        LeagueConfig(steps=1, bonus={"start *": 50}),
    )
    made = play_rollout(config, schedule, (policies, range(2))).experience
    firsts = np.cumsum(made.decisions.counts) - made.decisions.counts
    names = np.array(setup.encoding.action_names)[made.decisions.actions[firsts + made.picks]]
    starts = np.char.startswith(names, "start")
    assert starts.any()
    assert ((made.advantages > 40) == starts).all()


def test_a_cost_counts_against_the_step_that_pays_it_and_those_before():
    config, zeros = LeagueConfig(steps=1, gae_lambda=0.5, value_lambda=1), np.zeros((4, 1, 2))
    costs = zeros.copy()
    costs[:3, 0, WORTH] = 1  # the third decision pays
    path = Trajectories(np.zeros(4, int), zeros, np.ones(4), costs)
    advantages, targets = advantages_and_targets(config, path, zeros)
    assert advantages.tolist() == [-0.25, -0.5, -1, 0]
    assert targets[:, 0, WORTH].tolist() == [-1, -1, -1, 0]
    assert not advantages_and_targets(config, path, targets)[0].any()


def test_the_learners_shuttles_lie_ahead_until_they_are_played():
    shuttles = [Shuttle(10, 1), Shuttle(12, 0), Shuttle(20, 1)]
    result = Result(5, ["heuristic", LEARNER], [0, 0], 0, False, [0, 1], shuttles)
    seats = np.array([5, 5, 5, 6]) * MOST_SEATS + 1
    ahead = shuttles_ahead([result], seats, np.array([10, 11, 21, 0]))
    assert ahead[:, :2, WORTH].tolist() == [[1, -1], [0.5, -0.5], [0, 0], [0, 0]]


def test_a_rollout_charges_each_seat_for_its_own_shuttles():
    setup = check_settings("1830", 3, [], 0, "win", 0.0, 3_000)
    policies, numbers = {LEARNER: load_policy("trained-v1", "1830")}, range(4)
    config = LeagueConfig(steps=1, shuttle_cost=3, critic={})
    made = play_rollout(config, Schedule((setup,), {LEARNER: 1}, 0), (policies, numbers))
    assert any(result.shuttles for result in made.results)
    for result in made.results:
        for seat in range(3):
            first = made.tables.costs[made.tables.seats == result.number * MOST_SEATS + seat][0]
            own = sum(one.seat == seat for one in result.shuttles)
            assert first[0, WORTH] == pytest.approx(3 * own - len(result.shuttles), abs=1e-4)


def test_early_entropy_fades_along_each_seats_decisions():
    setup, policies = settings("win"), {LEARNER: new_policy("1830")}
    config = LeagueConfig(steps=1, entropy=0.01, early_entropy=1, critic={})
    made = play_rollout(config, Schedule((setup,), {LEARNER: 1}, 0), (policies, range(2)))
    for seat in set(made.tables.seats.tolist()):
        own = made.experience.entropy_weights[made.tables.seats == seat]
        assert own == pytest.approx(0.01 + np.exp(-np.arange(len(own)) / EARLY))


def test_variety_evens_out_the_actions_that_fit_and_leaves_the_others_alone():
    logits = torch.tensor([0.0, -30, 0, 1, 2], requires_grad=True)
    rows, fits = torch.tensor([0, 0, 0, 1, 1]), torch.tensor([1.0, 1, 0, 0, 0])
    variety_loss(log_chances(logits, rows, 2)[0], fits, rows, torch.ones(2)).backward()
    assert logits.grad.tolist() == pytest.approx([0.25, -0.25, 0, 0, 0], abs=1e-6)


def test_the_small_advantages_of_a_late_stage_are_brought_up_to_the_others():
    seats = np.tile([0, 1], 2 * STAGE)
    advantages = np.repeat([1, -0.01], 2 * STAGE).astype(np.float32)
    assert evened(advantages, seats, 0).tolist() == advantages.tolist()
    early, late = evened(advantages, seats, 1)[[0, -1]]
    assert late / early == pytest.approx(-0.01 * (0.95 / 0.05) ** 0.5, rel=0.01)
