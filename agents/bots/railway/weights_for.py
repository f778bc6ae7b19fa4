"""The club player's weights for one title: the usual ones, fitted to it, and then its own."""

from typing import Any

from gym18xx.envs.engine.data.folder import WEIGHTS, Folder, merged, read_data
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.engine.title import Title
from gym18xx.envs.toml_files import as_list

MOST = 1_000_000
PRIVATE_MARKUP = 1.15  # of a private's face value, where a title gives no ceiling
SHARE_WORTH = 60  # of each tenth that comes with a private, beyond that
DIVISORS = ("auction.par_shares", "earnings.lengths", "earnings.crowding", "outlook.least_drain")
Weights = dict[str, Any]


def _stretched(values: list[float], size: int) -> list[float]:
    last = len(values) - 1
    return [values[round(place * last / max(size - 1, 1))] for place in range(size)]


def _fitted(title: Title) -> Weights:
    """Return the usual weights, with each list as long as this title needs."""
    weights = read_data(str(__package__), WEIGHTS)
    phases, trains = len(title.phases), len(title.trains)
    for table, key, size in [
        ("outlook", "leads", phases),
        ("outlook", "boosts", phases),
        ("investor", "start_margins", phases),
        ("treasurer", "withhold_margins", phases - 1),
        ("treasurer", "train_margins", trains),
    ]:
        weights[table][key] = _stretched(weights[table][key], size)
    earnings = weights["earnings"]
    lengths = earnings["lengths"]  # for 2 to 6 stops, and then for any more
    earnings["lengths"] = [
        lengths[min(train.stops - 2, len(lengths) - 1)] for train in title.trains
    ]
    weights["auction"]["ceilings"] = {
        p.name: round(int(p.price) * PRIVATE_MARKUP) + SHARE_WORTH * (p.brings_percent == 10)
        for p in title.privates
    }
    for key in ("sites", "starts"):
        earnings[key] = dict.fromkeys(title.company_names, earnings[key])
    return weights


def _is_like(given: object, usual: object) -> bool:
    if isinstance(usual, list):
        is_list = isinstance(given, list) and len(given) == len(usual)
        return is_list and isinstance(given, list) and all(_is_like(value, 0) for value in given)
    return isinstance(given, int | float) and not isinstance(given, bool) and abs(given) <= MOST


def _that_fit(given: Weights, usual: Weights, is_own: bool, prefix: str = "") -> Weights:
    """A base title's weights may be for other pieces, and are then left out."""
    kept: Weights = {}
    for key, value in given.items():
        if isinstance(value, dict) and isinstance(usual.get(key), dict):
            kept[key] = _that_fit(value, usual[key], is_own, f"{prefix}{key}.")
        elif key in usual and not isinstance(usual[key], dict) and _is_like(value, usual[key]):
            kept[key] = value
        elif is_own and key in usual:
            raise InputError(f"{quote(prefix + key)} must be shaped like {quote(usual[key])}.")
        elif is_own:
            raise InputError(
                f"Unknown key {quote(prefix + key)}. The keys there are: {one_of(usual)}."
            )
    return kept


def check_divisors(weights: Weights) -> None:
    for path in DIVISORS:
        table, key = path.split(".")
        if min(as_list(weights[table][key])) <= 0:
            raise InputError(f"{quote(path)} must be above 0, since the player divides by it.")


def weights_for(folder: Folder) -> Weights:
    weights = _fitted(folder.load(is_standard=True))
    for own in filter(None, [folder.base, folder]):
        is_own = own is folder and (folder.path / WEIGHTS).exists()
        with own.blaming(WEIGHTS):
            weights = merged(weights, _that_fit(own.table(WEIGHTS) or {}, weights, is_own))
            check_divisors(weights)
    for table in weights.values():
        table |= {key: list(row.values()) for key, row in table.items() if isinstance(row, dict)}
    return weights
