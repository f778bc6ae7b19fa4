"""Settling disputes, which only hard positions need, finds what the plain search does."""

import pytest

import gym18xx
from gym18xx.agents.bots.registry import make_bot
from gym18xx.envs.catalog import find_rules
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.match import start_match
from gym18xx.envs.engine.routes import PATIENCE, RouteSearch
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES
from gym18xx.envs.game import match_of


def solved(pos, search, patience):
    search.patience = patience
    search.use_trains_of(pos, pos.operator)
    return search.solve(pos, pos.operator), search.best_lines(pos, pos.operator)


@pytest.mark.parametrize(("title", "variants"), [("1830", []), ("1835", []), ("1825", ["wales"])])
@pytest.mark.parametrize("player", ["random", "heuristic"])
def test_an_impatient_search_earns_the_same_on_separate_track(title, variants, player):
    shared_out = 0
    for seed in range(12):
        game = gym18xx.Game(title, 4, variants=variants, seed=seed)
        agent = gym18xx.load_agent(player, seed)
        pos = match_of(game).state
        search = pos.rules.new_search()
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


# Tangled maps with alike and unlike trains, and some with more gates than fit in a word.
# The revenues are those of a search that tries every free route for the later trains.
@pytest.mark.parametrize(
    ("stream", "game", "moves", "revenue"),
    [
        (7, 1059, 1308, 730),
        (7, 3602, 1218, 790),
        (7, 3841, 1274, 820),
        (7, 4309, 1175, 730),
        (2, 3575, 1156, 770),
        (0, 3838, 1269, 870),
    ],
)
def test_three_trains_on_a_tangled_map(stream, game, moves, revenue):
    seed = mix(stream, game)
    match = start_match(find_rules("1835", 4), seed, DEFAULT_MAX_MOVES)
    bot = make_bot("random", "1835", seed)
    for _ in range(moves):
        match.apply(bot.decide(match.state))
    earned, lines = solved(match.state, RouteSearch(match.state.board), PATIENCE)
    assert (earned, len(lines)) == (revenue, 3)
