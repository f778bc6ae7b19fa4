"""Keeps the test run quick, and compares with golden files."""

import gc
import os

import pytest

# The tests run on every core already, where a library's idle threads would only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_finish():
    """Each full collection would walk torch's objects and all the tests' again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def golden_lines():
    """Return a file's lines. With GYM18XX_REWRITE set, it is first written afresh."""

    def read(path, fresh):
        if os.environ.get("GYM18XX_REWRITE"):
            path.write_text("\n".join(fresh) + "\n", encoding="utf-8")
        return path.read_text(encoding="utf-8").splitlines()

    return read
