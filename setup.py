"""Compiles the engine with mypyc. Everything else about the package is in pyproject.toml."""

import os
import sys
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

PACKAGE = Path("src/gym18xx")
COMPILED = [
    "envs/engine/**/*.py",
    "envs/titles/*/*.py",
    "envs/encoding/**/*.py",
    "envs/hall.py",
    "envs/rewards.py",
    "envs/table.py",
    "agents/bots/**/*.py",
]
# These are off the hot path, and lean on Python features that do not compile well.
INTERPRETED = {"__init__", "entry", "errors", "loader", "refusal", "registry", "runs"}
# The compiled modules import no installed library, so no library's types can break a build.
MYPY_FLAGS = [
    "--config-file=",
    "--cache-dir=build/mypy",
    "--follow-imports=silent",
    "--ignore-missing-imports",
    "--no-site-packages",
]


class BuildOrInterpret(build_ext):
    """Without a C compiler the same source runs interpreted, and warns on import."""

    def run(self):
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError) as error:
            print(f"warning: gym18xx will run interpreted: {error}", file=sys.stderr)
            self.extensions = []


def extensions():
    metadata_only = not {"dist_info", "egg_info", "sdist"}.isdisjoint(sys.argv)
    if metadata_only or os.environ.get("GYM18XX_COMPILE") == "0":
        return []
    paths = {path for pattern in COMPILED for path in PACKAGE.glob(pattern)}
    modules = mypycify(
        MYPY_FLAGS + sorted(str(path) for path in paths if path.stem not in INTERPRETED),
        group_name="gym18xx._compiled",
        opt_level=os.environ.get("GYM18XX_OPT_LEVEL", "2"),
        debug_level="0",
    )
    for module in modules:
        # Fused multiply-add would make the bots' choices differ between processors.
        module.extra_compile_args = [
            *module.extra_compile_args,
            "-ffp-contract=off",
            "-fno-semantic-interposition",
        ]
    return modules


setup(ext_modules=extensions(), cmdclass={"build_ext": BuildOrInterpret})
