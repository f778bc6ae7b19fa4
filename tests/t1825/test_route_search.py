"""The route search against a plain one. GYM18XX_GAMES is the number of games, up to 30."""

import os
import random
from collections import Counter

import gym18xx
from gym18xx.envs.engine.board import HALT as HALT_KIND
from gym18xx.envs.engine.position import train_holder
from gym18xx.envs.engine.runs import Claim, best_run
from gym18xx.envs.game import match_of
from gym18xx.envs.titles.t1825.parts import HALT_TILE, TITLE
from gym18xx.envs.titles.t1825.runs import price_claims
from t1825 import exhaustive

GAMES = min(int(os.environ.get("GYM18XX_GAMES") or 4), 30)
NAMES = TITLE.train_names
HALT = "lay tile 11 "
ODD_FLEETS = ["2 2", "2 2 2 2", "4T", "U3", "4T 2 2", "U3 2 2 3", "4T U3", "5 4T 3"]


def is_wanted(game, move):
    """Say whether a move starts a minor, or puts the halt on one of the best routes."""
    words = str(move)
    if words.startswith(HALT):
        after = game.clone()
        after.play(move)
        routes = after.best_routes().routes if after.to_act == game.to_act else ()
        return any(f" on {hex_} " in words for route in routes for hex_, _ in route.stops)
    return words in ("start Cam at £112", "start TV at £126")


def positions(seed):
    """Yield the position before each run in a game of heuristics with some random tiles."""
    game = gym18xx.Game("1825", 3, ["wales", "site_rules"][: 1 + seed % 2])
    agent, dice = gym18xx.load_agent("heuristic-v1", seed), random.Random(seed)
    while not game.finished:
        move, legal = agent.choose(game), game.legal_moves()
        if move.kind == "run_routes":
            yield match_of(game).state.copy()
        elif move.kind == "lay_tile" and dice.random() < 0.2:
            move = dice.choice(legal)
        if str(move).startswith(HALT):
            move = legal[0]  # there is only one, so keep it for a line that is run
        game.play(next((other for other in legal if is_wanted(game, other)), move))


def check(pos, seen):
    company = pos.operator
    trains = [
        name for n, name in enumerate(NAMES) for _ in range(pos.trains(train_holder(company), n))
    ]
    trains += [NAMES[pos.leased]] if pos.leased >= 0 else []
    run = best_run(pos, company)
    assert run.revenue == exhaustive.best_revenue(pos, company, trains), trains

    number = pos.board.hex_named
    written = best_run(pos, company, every_stop=pos.site_rules)
    claims = [
        Claim(NAMES.index(r.train), [[number[h] for h in leg] for leg in r.connections], r.revenue)
        for r in written.routes
    ]
    assert price_claims(pos, claims) == run.revenue
    assert not Counter(route.train for route in run.routes) - Counter(trains)

    seen["positions"] += 1
    for route in run.routes:
        stops = [pos.board.first_stop[number[hex_]] + index for hex_, index in route.stops]
        is_alone = pos.stop(stops[-1]).slots and any(pos.tokens[s] >> company & 1 for s in stops)
        seen[route.train if route.train != "2" or is_alone else "double-headed"] += 1
        assert route.train == "4T" or HALT_KIND not in [pos.stop(s).kind for s in stops[1:-1]]
    for route in best_run(pos, company, every_stop=True).routes:
        if any(pos.layout(number[hex_]).tile == HALT_TILE for hex_, _ in route.stops):
            seen["4T at the halt" if route.train == "4T" else "halt"] += 1


def test_the_search_agrees_with_a_plain_one_and_its_routes_are_legal():
    as_played, with_odd_fleets, dice = Counter(), Counter(), random.Random(0)
    for seed in range(GAMES):
        for pos in positions(seed):
            halts = as_played["halt"]
            check(pos, as_played)
            if dice.random() < 0.15 or as_played["halt"] > halts:
                fleet, holder = dice.choice(ODD_FLEETS).split(), train_holder(pos.operator)
                for train, name in enumerate(NAMES):
                    pos.add_trains(holder, train, fleet.count(name) - pos.trains(holder, train))
                check(pos, with_odd_fleets)
    print(as_played, with_odd_fleets)
    assert as_played["positions"] >= 30 * GAMES
    for seen in (as_played, with_odd_fleets):
        assert all(seen[kind] for kind in ("U3", "4T", "halt", "double-headed"))
    assert with_odd_fleets["4T at the halt"]
