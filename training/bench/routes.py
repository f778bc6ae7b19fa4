"""Times the route search with nothing cached, at each run of whole games."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count

from gym18xx.agents.bots.registry import make_bot
from gym18xx.envs.catalog import find_rules
from gym18xx.envs.engine.board import EDGES, Layout
from gym18xx.envs.engine.bot import mix
from gym18xx.envs.engine.match import start_match
from gym18xx.envs.engine.position import Position, train_holder
from gym18xx.envs.engine.routes import return_search, search_for
from gym18xx.envs.engine.state import DEFAULT_MAX_MOVES, Ruleset, State
from gym18xx.envs.engine.steps.track import lay_tile, why_not_upgrade
from gym18xx.envs.engine.tables import has_bit
from gym18xx.training.bench.workloads import Workload, clock

# The heuristic builds good networks, and random players the tangled ones that are hardest.
PLAYERS = ("heuristic-v1", "random", "random", "random")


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
        times = time_runs(_states(rules, PLAYERS[number % len(PLAYERS)], mix(seed, number)), worst)
        yield {
            "seconds": clock() - started,
            "games": 1,
            "searching": times["seconds"],
            "searches": times["searches"],
            "worst": times["worst"] - worst,
        }
        worst = times["worst"]


def _joins(pos: Position, hex_: int, new: Layout) -> int:
    """Score a tile by its exits, and most by those that meet track."""
    sides = [pos.board.across[hex_ * EDGES + e] for e in range(EDGES) if has_bit(new.exits, e)]
    met = [has_bit(pos.layout(side // EDGES).exits, side % EDGES) for side in sides]
    return len(sides) + 2 * sum(met)


def _build_up(pos: Position) -> None:
    """Lay tiles until no hex can take another."""
    version = -1
    while version != pos.map_version:
        version = pos.map_version
        for hex_ in range(pos.board.hex_count):
            upgrades = pos.layout(hex_).upgrades
            if legal := [new for new in upgrades if why_not_upgrade(pos, hex_, new) is None]:
                lay_tile(pos, hex_, max(legal, key=partial(_joins, pos, hex_)))


def two_diesel_seconds(seed: int, games: int = 20) -> list[float]:
    """Build up the last map of some games of 1830, and give each company two diesels in turn."""
    times = []
    for number in range(games):
        *_, pos = _states(find_rules("1830", 4), PLAYERS[0], mix(seed, number))
        assert isinstance(pos, Position)
        pos.phase, diesel = pos.title.phases[-1], pos.title.train_count - 1
        _build_up(pos)
        for company in filter(pos.has_floated, range(pos.title.company_count)):
            pos.operator = company
            for train in range(diesel + 1):
                count = 2 if train == diesel else 0
                pos.add_trains(
                    train_holder(company), train, count - pos.trains(train_holder(company), train)
                )
            times.append(min(search_seconds(pos), search_seconds(pos)))
    return times


def has_routes(rules: Ruleset) -> bool:
    return isinstance(rules.start(0), Position)
