"""`trained` and `search`."""

import pickle
import time
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

import gym18xx
from gym18xx.agents import search
from gym18xx.agents.advice import alternatives
from gym18xx.agents.gains import Gains
from gym18xx.agents.loading import load_policy
from gym18xx.agents.network_agent import NetworkAgent
from gym18xx.agents.simulation import Values
from gym18xx.agents.weights import WEIGHTS, shipped_folder
from gym18xx.envs.catalog import TITLES, find_title
from gym18xx.envs.game import match_of
from gym18xx.envs.move import listed_move
from gym18xx.envs.settings import check_settings
from gym18xx.training.config import LEARNER
from gym18xx.training.evaluation.matches import measure
from gym18xx.training.runtime.workers import Workers
from gym18xx.training.schedule import Games, Schedule
from networks import new_policy


def position(title, moves, players=4, variants=(), seed=0):
    game, bot = gym18xx.Game(title, players, variants), gym18xx.load_agent("heuristic", seed)
    while game.moves_played < moves and not game.finished:
        game.play(bot.choose(game))
    return game


def blank_searcher(title, **options):
    return search.SearchAgent(new_policy(title, 0), search.SearchOptions(**options), 0)


@pytest.mark.parametrize("title", TITLES)
def test_shipped_weights_are_small_and_their_card_tells_their_making(title):
    assert (shipped_folder("trained", title) / WEIGHTS).stat().st_size <= 5_000_000
    card = load_policy("trained", title).training
    assert (card["config"]["title"], "seed" in card["config"]) == (title, True)
    assert card["cpu_seconds"] > 0
    assert card["results"][0]["games"] >= 100


@pytest.mark.parametrize("title", TITLES)
def test_trained_still_beats_random_so_its_weights_fit_the_encoding(title):
    setup = check_settings(title, 4, [], 0, "win", 0, 600)
    row = measure(load_policy("trained", title), "random", [setup], 8, 0, Workers())
    assert row["interval"][0] > row["par"]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("name", ["trained", "search[simulations=2]"])
def test_it_plays_every_player_count_and_variant(title, name):
    entry, agent = find_title(title), gym18xx.load_agent(name)
    tables = [(players, []) for players in entry.players] + [(4, [v]) for v in entry.variants]
    for players, variants in tables:
        try:
            game = gym18xx.Game(title, players, variants, max_moves=3)
        except gym18xx.InputError:  # a variant that needs another
            continue
        while not game.finished:
            before, move = game.snapshot(), agent.choose(game)
            assert game.snapshot() == before
            game.play(move)


def test_a_price_between_two_steps_is_rounded_to_a_legal_one():
    game, policy = gym18xx.Game("1835", 4, ["maslen"]), new_policy("1835")
    moves = [NetworkAgent(policy, seed).choose(game) for seed in range(30)]
    assert len({move.price for move in moves}) > 10
    for move in moves:
        game.clone().play(move)


@pytest.mark.parametrize("name", ["trained", "trained-v1"])
def test_a_game_among_many_is_played_as_it_is_alone(name):
    policy, setup = load_policy(name, "1830"), check_settings("1830", 4, [], 0, "win", 0, 300)
    schedule = Schedule((setup,), {LEARNER: 2, "heuristic": 1}, 0)
    together, alone = (Games(schedule, {LEARNER: policy}, range(6), n).play() for n in (6, 1))
    assert together == alone
    assert len({result.fingerprint for result in together}) > 1


@pytest.mark.parametrize("name", ["trained[temperature=0]", "search[simulations=6]"])
def test_alternatives_are_legal_moves_with_falling_chances(name):
    game, agent = position("1830", 0), gym18xx.load_agent(name)
    moves, chances = zip(*alternatives(agent, game, 3), strict=True)
    assert list(chances) == sorted(chances, reverse=True)
    assert 0 < sum(chances) <= 1 + 1e-6
    assert len(set(moves)) == len(moves) <= 3
    for move in moves:
        game.clone().play(move)


@pytest.mark.parametrize("rivals", ["heuristic", "network"])
def test_a_budget_of_simulations_is_repeatable_whatever_was_asked_before(rivals):
    game, name = position("mergers", 40), f"search[simulations=8,rivals={rivals}]"
    fresh, used = gym18xx.load_agent(name, 3), gym18xx.load_agent(name, 3)
    used.choose(position("mergers", 30))
    used = pickle.loads(pickle.dumps(used))
    assert alternatives(fresh, game) == alternatives(used, game)


def test_search_finds_the_last_move_that_is_best_for_its_own_seat():
    """The network knows nothing, and the game ends at once, so only looking ahead can tell."""
    seats = set()
    whole = position("1830", 420, 3)
    for upto, before in enumerate(gym18xx.replay(whole.to_record())):
        moves = before.legal_moves()
        if (
            upto < 150
            or [move.kind for move in moves] != ["dividend"] * 2
            or before.to_act in seats
        ):
            continue
        match_of(before).max_moves = before.moves_played + 1
        shares = {}
        for move in moves:
            after = before.clone()
            after.play(move)
            shares[move] = after.scores()[before.to_act] / sum(after.scores())
        if max(shares.values()) - min(shares.values()) > 0.002:
            assert blank_searcher("1830", simulations=2).choose(before) == max(
                shares, key=shares.get
            )
            seats.add(before.to_act)
    assert len(seats) > 1


def dividends_of(game):
    """Yield the positions of a game in which a company that earned something pays or withholds."""
    for before in gym18xx.replay(game.to_record()):
        if [move.kind for move in before.legal_moves()] == ["dividend"] * 2:
            yield before.clone()


def stubborn_searcher(action, **options):
    """Its network is all but sure of one action, and knows nothing else."""
    policy = new_policy("1830", 0)
    policy.weights["policy.bias"][policy.network.encoding.action_names.index(action)] = 30
    return search.SearchAgent(policy, search.SearchOptions(**options), 0)


def test_search_tries_a_move_that_its_network_rules_out():
    def gain_by_paying(game):
        shares = []
        for move in sorted(game.legal_moves(), key=lambda move: move.fields["kind"]):
            after = game.clone()
            after.play(move)
            shares.append(after.scores()[game.to_act] / sum(after.scores()))
        return shares[0] - shares[1]

    game = max(dividends_of(position("1830", 400)), key=gain_by_paying)
    match_of(game).max_moves = game.moves_played + 1
    assert not match_of(game).state.is_closing()
    agent = stubborn_searcher("dividend withhold", simulations=18)
    assert NetworkAgent(agent.policy, 0).choose(game).fields["kind"] == "withhold"
    assert agent.choose(game).fields["kind"] == "payout"


def test_in_the_last_rounds_search_plays_to_the_true_scores():
    """The seat's choice comes long before the end, and the network's values tell nothing."""
    whole = position("1830", 10_000, 2, seed=5)
    game = next(g for g in dividends_of(whole) if match_of(g).state.is_closing())
    assert whole.moves_played - game.moves_played > 3 * search.DEPTH
    agent, shares = stubborn_searcher("dividend withhold", simulations=2), {}
    for move in game.legal_moves():
        after, player = game.clone(), NetworkAgent(replace(agent.policy, temperature=0), 0)
        after.play(move)
        while not after.finished:
            after.play(player.choose(after))
        shares[move] = after.scores()[game.to_act] / sum(after.scores())
    assert agent.choose(game) == max(shares, key=shares.get)
    assert agent.choose(game).fields["kind"] == "payout"


def takes_the_second_move(monkeypatch, gains, is_final=False):
    """The network likes its first move ten times as much. `gains` is [copies, choices]."""

    def values(_, match, moves, depth, temperature, seed, deadline, copies=1):
        table = np.zeros((copies, len(moves), depth))
        if depth == search.DEPTH:
            table[:, 1] = gains
        return Values(table, np.full(table.shape, is_final))

    game = position("1830", 0)
    first, second = match_of(game).state.legal().to_list()[:2]
    monkeypatch.setattr(search, "likeliest_moves", lambda *_: [(first, 0.9), (second, 0.09)])
    monkeypatch.setattr(search.Simulator, "values", values)
    move = blank_searcher("1830", simulations=8).choose(game)
    return move == listed_move(match_of(game), second)


def test_search_goes_by_what_a_move_leads_to_and_not_by_the_values_next_to_it(monkeypatch):
    gains = np.where(np.arange(search.DEPTH) < search.DEPTH // 4, -1, 0.01)
    assert takes_the_second_move(monkeypatch, gains)


@pytest.mark.parametrize(
    ("gains", "is_final", "is_taken"),
    [
        ([0.006] * 4, False, True),
        ([0.001] * 4, False, False),
        ([0.2, -0.1, 0.15, -0.05], False, False),
        ([0.2, -0.1, 0.15, -0.05], True, False),
        ([0.3] * 4, False, False),
        ([0.3] * 4, True, True),
    ],
)
def test_search_believes_a_gain_if_the_copies_stay_close_or_agree_at_the_end(
    monkeypatch, gains, is_final, is_taken
):
    assert takes_the_second_move(monkeypatch, np.array(gains)[:, None], is_final) == is_taken


def log_odds_of(gains):
    """Of a move with that gain in each copy, where no copy reaches the end."""
    table = np.zeros((len(gains), 2, search.DEPTH))
    table[:, 1] = np.array(gains)[:, None]
    found = Gains(2, search.DEPTH)
    found.add(np.arange(2), Values(table, np.zeros(table.shape, bool)))
    return found.log_odds()[1]


@pytest.mark.parametrize(
    ("gains", "is_enough"),
    [
        ([0.3] * 8, True),
        ([1.0] * 6, True),
        ([0.3, 0.0] * 15, True),
        ([0.3, 0.0] * 3, False),
        ([0.3, -0.25] * 15, False),
        ([1.0] + [0.0] * 7, False),
    ],
)
def test_a_large_gain_outweighs_the_network_once_luck_cannot_explain_it(gains, is_enough):
    assert (log_odds_of(gains) > -np.log(search.LEAST_ODDS)) == is_enough
    assert log_odds_of(np.negative(gains)) == pytest.approx(-log_odds_of(gains))


def test_among_scattered_copies_a_greater_gain_and_more_copies_both_count():
    by_gain = [log_odds_of([gain - 0.1, gain + 0.1] * 15) for gain in np.linspace(0, 1, 51)]
    by_copies = [log_odds_of([0.0, 0.2] * pairs) for pairs in range(1, 50)]
    assert (np.diff(by_gain) > 0).all()
    assert (np.diff(by_copies) > 0).all()


def test_a_low_level_strays_more_but_only_to_moves_that_the_network_takes_seriously():
    full, strays = gym18xx.load_agent("trained[temperature=0]"), []
    games = [g.clone() for g in gym18xx.replay(position("1830", 400).to_record())][:-1:2]
    for level in range(1, 6):
        agent = gym18xx.load_agent(f"trained[level={level}]")
        strays.append(sum(1 - dict(agent.chances(g)).get(full.choose(g), 0) for g in games))
    assert strays == sorted(strays, reverse=True)
    agent, free = map(gym18xx.load_agent, ["trained[level=1]", "trained[temperature=1]"])
    ruled_out = kinds_ruled_out = 0
    for game in games:
        possible, usual = dict(agent.chances(game)), dict(free.chances(game))
        assert agent.choose(game) in possible
        kinds_ruled_out += len({m.kind for m in game.legal_moves()} - {m.kind for m in possible})
        # Each of these kinds takes one action, so the move's chance is that action's.
        for move in game.legal_moves():
            if move.kind in ("pass", "buy_shares", "dividend"):
                is_rare = usual.get(move, 0) < max(usual.values()) / 1_000
                assert not (is_rare and move in possible)
                ruled_out += is_rare
    assert ruled_out > 50
    assert kinds_ruled_out > 10


def test_search_stops_when_its_time_is_up(monkeypatch):
    ticks = count()
    monkeypatch.setattr(time, "perf_counter", lambda: next(ticks) / 1000)
    chances = blank_searcher("mergers", ms=200).chances(position("mergers", 0))
    assert 200 <= next(ticks) <= 200 + 2 * search.BATCH
    assert sum(chance for _, chance in chances) == pytest.approx(1)


def test_search_does_not_see_a_sealed_bid():
    advice = []
    for raised in (0, 40):
        game = gym18xx.Game("1835", 4, ["westerman"])
        bid = next(move for move in game.legal_moves() if move.price_range)
        game.play(bid.at(bid.price + raised))
        advice.append(alternatives(blank_searcher("1835", simulations=4), game))
    assert len(advice[0]) > 1
    assert advice[0] == advice[1]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("search[depth=3]", "no setting 'depth'. It has: ms, simulations"),
        ("trained[level=6]", "less than or equal to 5"),
        ("trained[level=2,temperature=1]", "not both"),
        ("trained-v1[level=2]", "frozen, and has no levels"),
        ("search[ms=0]", "greater than 0"),
        ("search[ms=true]", "valid number"),
        ("search[ms=5,simulations=5]", "one budget"),
        ("search[network=nowhere]", "Cannot load the agent 'nowhere'"),
        ("search[network=trained-v1]", "a checkpoint's path, and not a name such as trained-v1"),
        ("trained[ms=5]", "It has: temperature"),
    ],
)
def test_a_bad_setting_is_refused_at_loading(name, message):
    with pytest.raises(gym18xx.InputError, match=message):
        gym18xx.load_agent(name)


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize("title", ["1830", "1835", "1889", "18chesapeake"])
def test_a_table_of_trained_agents_gets_through_the_opening(title, players):
    for seed in range(12):
        game, agent = gym18xx.Game(title, players, seed=seed), gym18xx.load_agent("trained", seed)
        state = match_of(game).state
        while state.is_opening():
            assert game.moves_played < 120
            assert state.turn <= 5
            game.play(agent.choose(game))


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize("title", ["1830", "1835", "1889", "18chesapeake"])
def test_trained_finishes_the_opening_beside_a_seat_that_always_passes(title, players):
    for seed in range(2 * players):
        game, agent = gym18xx.Game(title, players, seed=seed), gym18xx.load_agent("trained", seed)
        state = match_of(game).state
        while state.is_opening():
            assert not game.finished
            assert state.turn <= 6
            passes = [move for move in game.legal_moves() if move.kind == "pass"]
            is_idle = passes and game.to_act == seed % players
            game.play(passes[0] if is_idle else agent.choose(game))
