"""Imports what a user has named as module:Name."""

import importlib
import os
import re
import sys
from typing import Any

from gym18xx.envs.engine.errors import InputError, quote

CLASS = r"[\w.]+:\w+"
_WITH_SETTINGS = re.compile(rf"{CLASS}(\[.*)?", re.S)
_WITH_MODULE = re.compile(rf"(.+)\[\s*module\s*=\s*({CLASS})\s*\]\s*", re.S | re.I)


def is_class_name(name: str) -> bool:
    return _WITH_SETTINGS.fullmatch(name) is not None and not os.path.exists(name)


def split_module(name: str) -> tuple[str, str | None]:
    """Split a name such as runs/7[module=mine:Net] into the checkpoint's path and its class."""
    found = None if os.path.exists(name) else _WITH_MODULE.fullmatch(name)
    return (name, None) if found is None else (found[1], found[2])


def import_named(name: str, what: str) -> Any:
    """Return what module:Name stands for, or None if the module lacks it."""
    module_name, _, own_name = name.partition("[")[0].partition(":")
    # An installed command does not look in the current folder, where a user's code usually is.
    if "" not in sys.path and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise InputError(
            f"Cannot import {quote(module_name)} for the {what} {quote(name)}: "
            f"{quote(error, 300)}. The module must be installed, or lie in the current folder."
        ) from error
    return getattr(module, own_name, None)
