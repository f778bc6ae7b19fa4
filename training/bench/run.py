"""Runs the workloads in turns, and turns their totals into figures."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from gym18xx.agents.names import TRAINED, TRAINED_V1
from gym18xx.agents.weights import is_shipped
from gym18xx.envs.catalog import LARGEST, whole_number
from gym18xx.envs.engine.errors import InputError
from gym18xx.envs.engine.state import Ruleset
from gym18xx.envs.engine.tables import is_compiled
from gym18xx.training.bench import learning, limits, routes, workloads
from gym18xx.training.bench.workloads import Workload
from gym18xx.training.runtime.monitor import progress, say

FORMAT = 1
TURNS = 20  # the workloads take turns, so that a change in the machine's speed hits them alike
MOST_SECONDS = 3_600
Totals = dict[str, Counter[str]]


def _workloads(rules: Ruleset, seed: int) -> dict[str, Workload]:
    found = {
        "chess": workloads.chess_steps(seed),
        "aec": workloads.aec_steps(rules, seed),
        "batch": workloads.batch_steps(rules, seed, workloads.BATCH_GAMES),
        "clone": workloads.clones(rules, seed),
        "decision": workloads.decisions(rules, seed),
        "routes": routes.route_searches(rules, seed) if routes.has_routes(rules) else None,
        "heuristic": workloads.heuristic_games(rules, seed),
        "record": workloads.record_loads(rules, seed),
    }
    if is_shipped(TRAINED, rules.title_id):
        found["training"] = learning.ppo_steps(rules, seed)
        found["league"] = learning.league_steps(rules, seed)
        found["choice"] = learning.choices(rules, seed, TRAINED)
        found["search"] = learning.searched_positions(rules, seed)
    if is_shipped(TRAINED_V1, rules.title_id):
        found["choice_v1"] = learning.choices(rules, seed, TRAINED_V1)
    return {name: workload for name, workload in found.items() if workload is not None}


def _take_turns(rules: Ruleset, seconds: float, route_games: int, seed: int) -> Totals:
    found = _workloads(rules, seed)
    goals = {name: {"seconds": seconds} for name in found}
    goals["batch"]["laps"] = min(seconds, 1.0)  # as many games end as the batch holds
    for name in goals.keys() & {"clone", "decision", "record", "choice", "choice_v1"}:
        goals[name]["seconds"] = seconds / 4
    goals.get("routes", {})["games"] = route_games
    totals: Totals = {name: Counter() for name in found}
    with progress(f"Timing {rules.title_id}", TURNS) as task:
        for turn in range(1, TURNS + 1):
            for name, workload in found.items():
                total = totals[name]
                while any(total[key] < goal * turn / TURNS for key, goal in goals[name].items()):
                    total.update(next(workload))
            task.update(turn)
    return totals


def _seconds_each(totals: Totals) -> dict[str, float]:
    """Return the CPU time of one of each thing."""
    parts = {
        "chess_step": ("chess", "seconds", "steps"),
        "aec_step": ("aec", "seconds", "steps"),
        "batch_action": ("batch", "seconds", "steps"),
        "batch_move": ("batch", "seconds", "moves"),
        "batch_drawing": ("batch", "drawing", "steps"),
        "training_step": ("training", "seconds", "steps"),
        "league_step": ("league", "seconds", "steps"),
        "choice": ("choice", "seconds", "moves"),
        "choice_v1": ("choice_v1", "seconds", "moves"),
        "search_position": ("search", "seconds", "positions"),
        "clone": ("clone", "seconds", "clones"),
        "key": ("clone", "keys", "clones"),
        "decision": ("decision", "seconds", "decisions"),
        "route_search": ("routes", "searching", "searches"),
        "heuristic_game": ("heuristic", "seconds", "games"),
        "record_load": ("record", "seconds", "records"),
    }
    each = {
        name: totals[workload][time] / totals[workload][unit]
        for name, (workload, time, unit) in parts.items()
        if workload in totals and totals[workload][unit]
    }
    if "routes" in totals:
        each["worst_route_search"] = totals["routes"]["worst"]
    return each


def _measure(rules: Ruleset, seconds: float, route_games: int, seed: int) -> dict[str, Any]:
    totals = _take_turns(rules, seconds, route_games, seed)
    each = _seconds_each(totals)
    chess = each.get("chess_step")
    return {
        "title": rules.title_id,
        "players": rules.players,
        "variants": list(rules.variants),
        "seconds": each,
        "chess_steps": {name: time / chess for name, time in each.items()} if chess else None,
        "key_in_clones": each["key"] / each["clone"],
        "decision_in_aec_steps": each["decision"] / each["aec_step"],
        "route_games": totals["routes"]["games"] if "routes" in totals else 0,
        "record_actions": round(totals["record"]["actions"] / totals["record"]["records"]),
        "bytes_per_game": round(limits.bytes_per_game(rules, seed)),
    }


def _measure_limits(rules: Ruleset, seed: int) -> dict[str, Any]:
    say(f"Timing large and long batches of {rules.title_id}. This takes some minutes.")
    peaks, gain = limits.process_figures(rules, seed)
    diesels = routes.two_diesel_seconds(seed)
    return {
        "two_diesel_seconds": {"mean": sum(diesels) / len(diesels), "worst": max(diesels)},
        "large_step_cost": limits.large_step_cost(rules, seed),
        "peak_bytes_by_million_steps": peaks,
        "two_processes": gain,
    }


def run_bench(
    rulesets: Sequence[Ruleset], seconds: float, route_games: int, long: bool, seed: int
) -> dict[str, Any]:
    seed = whole_number("seed", seed, 0, LARGEST)
    route_games = whole_number("games", route_games, 1, 1_000_000)
    if not 0 < seconds <= MOST_SECONDS:
        raise InputError(f"seconds must be above 0 and at most {MOST_SECONDS}, not {seconds}.")
    return {
        "format": FORMAT,
        "compiled": is_compiled(),
        "titles": [_measure(rules, seconds, route_games, seed) for rules in rulesets],
        "limits": _measure_limits(rulesets[0], seed) if long else None,
    }
