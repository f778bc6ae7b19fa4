"""Starts the service and a browser, for tests that use them as a user does."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

CHROMIUM_FLAGS = [
    "--headless",
    "--window-size=1500,1040",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
]


@contextmanager
def service(*options, folder=None):
    """Yield the address of `gym18xx serve`, and see that it stops cleanly."""
    command = [sys.executable, "-m", "gym18xx", "serve", "--port", "0", *options]
    environment = {key: value for key, value in os.environ.items() if key != "GYM18XX_TOKEN"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=folder, env=environment
    ) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Serving on "), "the service did not start"
            yield line.split()[-1].removesuffix("/")
        finally:
            process.send_signal(signal.SIGTERM)
            process.wait(60)
    assert process.returncode == 0


def start_chromium(downloads):
    from selenium import webdriver

    binary, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if binary is None or driver is None:
        pytest.skip("chromium and chromedriver are not on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    for flag in CHROMIUM_FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))
