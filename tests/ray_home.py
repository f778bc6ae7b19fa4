"""A home folder in which Ray stays on this machine."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest

PAGE = (Path(__file__).parents[1] / "docs/training.md").read_text()
*PREPARE, START = re.search(r"## Many machines.*?```sh\n(.*?)```", PAGE, re.S)[1].splitlines()


@contextmanager
def ray_home():
    """Prepare a home as the docs say, and check first that Ray would ask no other host."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short,  # for sockets' paths
        pytest.MonkeyPatch.context() as patch,
    ):
        for name in [name for name in os.environ if name.startswith("RAY_")]:
            patch.delenv(name)
        patch.setenv("HOME", short)
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("RAY_TMPDIR", short)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv(*START.split()[0].split("="))
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on Linux too: loopback alone
        pytest.importorskip("ray")
        from ray._common.usage import usage_lib
        from ray._private import ray_constants

        patch.setattr(ray_constants, "ENABLE_RAY_CLUSTER", False)  # if Ray was loaded earlier
        os.mkdir(os.path.join(short, "ray"))
        subprocess.run(["sh", "-ec", "\n".join(PREPARE)], check=True)
        with patch.context() as offline:
            offline.setattr("requests.adapters.HTTPAdapter.send", send := Mock())
            usage_lib.get_cluster_config_to_report(f"{short}/ray_bootstrap_config.yaml")
            url, report = usage_lib._usage_stats_report_url(), usage_lib.ClusterConfigToReport()
            with pytest.raises(ValueError, match="Invalid URL"):
                usage_lib.UsageReportClient().report_usage_data(url, report)
            send.assert_not_called()
        yield Path(short)
