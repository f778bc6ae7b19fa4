"""Our route search against a plain one, on positions from played games."""

from collections import Counter
from itertools import count, cycle

from gym18xx.envs.engine.position import train_holder
from gym18xx.envs.engine.snapshot import train_names
from gym18xx.envs.game import match_of
from t1835.exhaustive import Walker, best_revenue
from t1835.games import GAMES, play

POSITIONS = max(1000, 10 * GAMES)
MANY_ROUTES = 1000  # from about here, the search ranks the free routes afresh for a third train
TABLES = [
    (["random"] * 4, []),
    (["heuristic"] * 4, []),
    (["random"] * 3, ["equal_footing"]),
    (["heuristic", "random", "random"], ["dagger", "stroup"]),
]


def runs():
    """Yield each position at which a company is about to run, with its trains."""
    for seed, (names, variants) in zip(count(), cycle(TABLES)):
        for game, move in play(names, variants, seed):
            pos = match_of(game).state
            if move.kind == "run_routes":
                yield game, pos, train_names(pos, train_holder(pos.operator))


def test_the_search_agrees_with_a_plain_one_on_a_thousand_different_positions():
    seen, kinds = set(), Counter()
    for game, pos, trains in runs():
        run = game.best_routes()
        key = (pos.operator, tuple(trains), run.routes)
        if key in seen:
            continue
        walker = Walker(pos, pos.operator, trains)
        assert run.revenue == best_revenue(walker), str(game)
        seen.add(key)
        kinds["brown"] += pos.phase.name.startswith("3.")
        kinds["mixed trains"] += len({"+" in name for name in trains}) == 2
        kinds["three trains"] += len(trains) >= 3
        kinds["ranked afresh"] += len(trains) >= 3 and len(walker.routes) > MANY_ROUTES
        hamburg = game.snapshot()["tiles"].get("C11")
        kinds["through Hamburg"] += bool(hamburg) and any(
            ("C11", 0) in route.stops[1:-1] for route in run.routes
        )
        if len(seen) == POSITIONS:
            break
    print(dict(kinds))
    assert kinds.pop("ranked afresh") >= 2
    assert min(kinds.values()) >= 10, kinds
