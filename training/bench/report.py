"""The benchmark's figures as text."""

from typing import Any

from gym18xx.envs.render.tables import table
from gym18xx.training.bench.limits import LARGE
from gym18xx.training.bench.workloads import BATCH_GAMES

NO_CHESS = "PettingZoo's chess is not installed, so there are no ratios. Add the extra `bench`."
RATES = {
    "chess_step": ("PettingZoo's chess", "steps"),
    "aec_step": ("AEC environment", "steps"),
    "batch_action": (f"BatchEnv of {BATCH_GAMES}", "actions"),
    "batch_move": (f"BatchEnv of {BATCH_GAMES}", "moves"),
    "training_step": ("PPO against the heuristic", "steps"),
    "league_step": ("The league, all told", "steps"),
    "choice": ("trained.choose", "moves"),
    "choice_v1": ("trained-v1.choose", "moves"),
    "search_position": ("search", "positions"),
}
COSTS = {
    "clone": "Clone of a late position",
    "route_search": "Route search, mean",
    "worst_route_search": "Route search, worst in {route_games:,} games",
    "heuristic_game": "A game of heuristics",
    "record_load": "Loading {record_actions:,} actions of a record",
}


def _time(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:,.1f} us"


def _title(result: dict[str, Any]) -> str:
    seconds, ratios = result["seconds"], result["chess_steps"]
    variants = f" with {', '.join(result['variants'])}" if result["variants"] else ""
    rows = [[f"{result['title']}{variants}, {result['players']} players", "CPU", "Against chess"]]
    for key, (name, unit) in RATES.items():
        if key in seconds:
            ratio = f"{1 / ratios[key]:,.1f} times as many" if ratios else ""
            rows.append([name, f"{1 / seconds[key]:,.0f} {unit}/s", ratio])
    for key, name in COSTS.items():
        if key in seconds:
            ratio = f"{ratios[key]:,.3g} chess steps" if ratios else ""
            rows.append([name.format_map(result), _time(seconds[key]), ratio])
    rows.append(["Its key", _time(seconds["key"]), f"{result['key_in_clones']:.2f} clones"])
    steps = f"{result['decision_in_aec_steps']:.2f} AEC steps"
    rows.append(["A decision, with its arrays", _time(seconds["decision"]), steps])
    rows.append(["Memory of a game in a batch", f"{result['bytes_per_game'] / 1000:,.0f} KB", ""])
    return table(rows)


def _limits(limits: dict[str, Any]) -> str:
    peaks = ", ".join(f"{peak / 1e6:.1f}" for peak in limits["peak_bytes_by_million_steps"])
    diesels = limits["two_diesel_seconds"]
    return (
        f"Two diesels on a fully built 1830 map take {_time(diesels['mean'])} on average, "
        f"and {_time(diesels['worst'])} at worst.\n"
        f"In a batch of {LARGE * BATCH_GAMES:,}, a game's step costs "
        f"{limits['large_step_cost']:.2f} times as much.\n"
        f"Peak memory after each million steps, in MB: {peaks}.\n"
        f"Two processes do {limits['two_processes']:.2f} times the work of one."
    )


def report(result: dict[str, Any]) -> str:
    parts = [f"The engine is {'compiled' if result['compiled'] else 'NOT compiled'}."]
    parts += [_title(title) for title in result["titles"]]
    if result["limits"]:
        parts.append(_limits(result["limits"]))
    if result["titles"][0]["chess_steps"] is None:
        parts.append(NO_CHESS)
    return "\n\n".join(parts)
