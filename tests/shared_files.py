"""Finds the reference material, which is not part of the project."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("GYM18XX_SHARED") or Path(__file__).resolve().parents[2] / "shared")
ABSENT = pytest.mark.skip(reason="no reference material in ../shared or $GYM18XX_SHARED")


def shared_files(pattern):
    """Return one test case named after each matching file, or one skipped case."""
    cases = [pytest.param(path, id=path.name) for path in sorted(SHARED.glob(pattern))]
    return cases or [pytest.param(None, id="absent", marks=ABSENT)]
