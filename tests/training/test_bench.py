"""The benchmark's instruments."""

import subprocess
import sys

import pytest

from gym18xx.training.bench.limits import peak_bytes

MEGABYTE = 1 << 20


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands its peak on to a child")
def test_a_fresh_process_reports_its_own_peak_memory_and_sees_it_grow():
    ballast = b"x" * (400 * MEGABYTE)
    script = (
        "from gym18xx.training.bench.limits import peak_bytes\n"
        f"print(peak_bytes()); held = b'x' * {50 * MEGABYTE}; print(peak_bytes())"
    )
    before, after = map(int, subprocess.check_output([sys.executable, "-c", script]).split())
    assert peak_bytes() > len(ballast) > before
    assert after - before > 40 * MEGABYTE
