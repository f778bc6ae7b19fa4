"""Keeps the test run quick."""

import gc
import os

# The tests run on every core already, where a library's idle threads would only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_finish():
    """Each full collection would walk torch's objects and all the tests' again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
