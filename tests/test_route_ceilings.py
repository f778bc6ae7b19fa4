"""The search under ceilings, which only hard positions reach, finds what the plain search does."""

import pytest

import gym18xx
from gym18xx.envs.engine.routes import RouteSearch
from gym18xx.envs.game import match_of


def solved(pos, search, patience):
    search.patience = patience
    search.use_trains_of(pos, pos.operator)
    return search.solve(pos, pos.operator), search.best_lines(pos, pos.operator)


@pytest.mark.parametrize("title", ["1830", "1835"])
@pytest.mark.parametrize("player", ["random", "heuristic"])
def test_an_impatient_search_earns_the_same_on_separate_track(title, player):
    shared_out = 0
    for seed in range(12):
        game, agent = gym18xx.Game(title, 4, seed=seed), gym18xx.load_agent(player, seed)
        pos = match_of(game).state
        search = RouteSearch(pos.board)
        while not game.finished:
            if pos.step.name == "run" and pos.train_total(pos.operator) > 1:
                best = solved(pos, search, 2**60)[0]
                revenue, lines = solved(pos, search, -1)
                assert revenue == best == sum(earned for _, earned, _ in lines)
                sides = [s for *_, legs in lines for leg in legs for s in search.legs.sides_of(leg)]
                assert len({min(side, pos.board.across[side]) for side in sides}) == len(sides)
                shared_out += len(lines) > 1
            game.play(agent.choose(game))
    assert shared_out >= 20
