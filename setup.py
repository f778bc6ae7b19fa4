"""Compiles the engine with mypyc. Everything else about the package is in pyproject.toml."""

import os
import re
import sys
import tempfile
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
# Fused multiply-add would make the bots' choices differ between processors.
C_FLAGS = ["-ffp-contract=off", "-fno-semantic-interposition"]
ALL_CORES = "-flto=auto"

# Import-time code and the wrappers for calls from Python are a third of the build's time.
COLD_FUNCTION = re.compile(
    r"^(?=[^\s#].*\b(CPyDef_\w+__top_level__|CPy(Py_|Init|Exec_|GlobalsInit)\w*)\([^;\n]*$)", re.M
)
COLD_MACRO = """#ifdef __clang__
#define COLD __attribute__((optnone, noinline))
#else
#define COLD __attribute__((optimize("O0")))
#endif
"""


class BuildOrInterpret(build_ext):
    """Without a C compiler the same source runs interpreted, and warns on import."""

    def run(self):
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError) as error:
            print(f"warning: gym18xx will run interpreted: {error}", file=sys.stderr)
            self.extensions = []

    def build_extensions(self):
        engine, *_ = self.extensions
        if self.accepts(ALL_CORES):
            engine.extra_compile_args.append(ALL_CORES)
            engine.extra_link_args += engine.extra_compile_args
        super().build_extensions()

    def accepts(self, flag):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "probe.c")
            source.write_text("int probe(void) { return 0; }\n")
            try:
                objects = self.compiler.compile([str(source)], folder, extra_postargs=[flag])
                self.compiler.link_shared_object(objects, "probe.so", folder, extra_postargs=[flag])
            except CCompilerError:
                return False
        return True


def with_cold_code_marked(source):
    """Return a marked copy of a C file. It keeps its date unless it changes."""
    marked = Path(source).with_suffix(".marked.c")
    text = COLD_MACRO + COLD_FUNCTION.sub("COLD ", Path(source).read_text())
    if not marked.exists() or marked.read_text() != text:
        marked.write_text(text)
    return str(marked)


def extensions():
    metadata_only = not {"dist_info", "egg_info", "sdist"}.isdisjoint(sys.argv)
    if metadata_only or os.environ.get("GYM18XX_COMPILE") == "0":
        return []
    paths = {path for pattern in COMPILED for path in PACKAGE.glob(pattern)}
    engine, *shims = mypycify(
        MYPY_FLAGS + sorted(str(path) for path in paths if path.stem not in INTERPRETED),
        group_name="gym18xx._compiled",
        opt_level=os.environ.get("GYM18XX_OPT_LEVEL", "2"),
        debug_level="0",
    )
    engine.extra_compile_args = engine.extra_compile_args + C_FLAGS
    engine.sources = [with_cold_code_marked(s) if "__native" in s else s for s in engine.sources]
    return [engine, *shims]


setup(ext_modules=extensions(), cmdclass={"build_ext": BuildOrInterpret})
