"""Times the route search with nothing cached, at each run of whole games."""

from collections.abc import Iterable, Iterator
from itertools import count

from gym18xx.agents.bots.registry import make_bot
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.match import start_match
from gym18xx.envs.engine.position import Position
from gym18xx.envs.engine.routes import return_search, search_for
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES, Ruleset, State
from gym18xx.training.bench.workloads import Workload, clock

PLAYERS = ("heuristic-v1", "random")  # one builds good networks, and the other tangled ones


def search_seconds(pos: Position) -> float:
    search = search_for(pos)
    started = clock()
    search.use_trains_of(pos, pos.operator)
    search.solve(pos, pos.operator)
    seconds = clock() - started
    return_search(search)
    return seconds


def time_runs(states: Iterable[State], worst_before: float = 0.0) -> dict[str, float]:
    """Time the search wherever a company is about to run."""
    seconds, searches, worst = 0.0, 0, worst_before
    for pos in states:
        if isinstance(pos, Position) and not pos.finished and pos.step.name == "run":
            taken = search_seconds(pos)
            seconds, searches = seconds + taken, searches + 1
            if taken > worst:  # a second try tells a hard position from a hiccup
                worst = max(worst, min(taken, search_seconds(pos)))
    return {"seconds": seconds, "searches": searches, "worst": worst}


def _states(rules: Ruleset, player: str, seed: int) -> Iterator[State]:
    match, bot = start_match(rules, seed, DEFAULT_MAX_MOVES), make_bot(player, rules.title_id, seed)
    while not match.state.finished:
        yield match.state
        match.apply(bot.decide(match.state))


def route_searches(rules: Ruleset, seed: int) -> Workload:
    """The time of a piece is that of its whole game, and `worst` adds up to the worst search."""
    worst = 0.0
    for number in count():
        started = clock()
        times = time_runs(_states(rules, PLAYERS[number % 2], mix(seed, number)), worst)
        yield {
            "seconds": clock() - started,
            "games": 1,
            "searching": times["seconds"],
            "searches": times["searches"],
            "worst": times["worst"] - worst,
        }
        worst = times["worst"]


def has_routes(rules: Ruleset) -> bool:
    return isinstance(rules.start(0), Position)
