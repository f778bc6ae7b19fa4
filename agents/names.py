"""An agent's name may carry settings, as in `search[ms=200]` or `heuristic[bonds=false]`."""

import math
import re

from gym18xx.envs.engine.errors import InputError, quote

Setting = bool | int | float | str
SEARCH = "search"
TRAINED, TRAINED_V1 = "trained", "trained-v1"
NETWORKS = (TRAINED, TRAINED_V1, "rusher-v1")
LEARNED = (*NETWORKS, SEARCH)  # the agents that use a network
MOST_LENGTH = 2_000
_SETTING = re.compile(r"\s*([\w.-]+)\s*=\s*([^\s=\[\]](?:[^=\[\]]*[^\s=\[\]])?)\s*")


def base_of(name: str) -> str:
    return name.partition("[")[0].strip().lower()


def split_name(name: str, *, keep_case: bool = False) -> tuple[str, dict[str, Setting]]:
    """Return the name without its settings, and those."""
    if len(name) > MOST_LENGTH:
        raise InputError(f"An agent's name may have {MOST_LENGTH:,} characters, not {len(name):,}.")
    _, bracket, rest = name.strip().partition("[")
    settings: dict[str, Setting] = {}
    for part in rest.removesuffix("]").split(",") if bracket and rest != "]" else ():
        found = _SETTING.fullmatch(part)
        if found is None or not rest.endswith("]"):
            raise InputError(
                f"Cannot read the settings of {quote(name, 300)}. "
                "Write them as name[key=value,key=value], in quotes if a shell reads them."
            )
        key = found[1] if keep_case else found[1].lower()
        if key in settings:
            raise InputError(f"{quote(name, 300)} sets {quote(key)} twice. Keep one.")
        settings[key] = _typed(found[2])
    return base_of(name), settings


def searched_network(name: str) -> str:
    """Return the name of the network that a `search` uses."""
    settings = split_name(name)[1]
    network = str(settings.get("network", TRAINED))
    return f"{network}[module={settings['module']}]" if "module" in settings else network


def _typed(text: str) -> Setting:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return int(text)
    except ValueError:
        pass
    try:
        return float(text) if math.isfinite(float(text)) else text
    except ValueError:
        return text
