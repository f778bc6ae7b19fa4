"""Compiles the engine with mypyc. Everything else about the package is in pyproject.toml."""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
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
C_FLAGS = ["-ffp-contract=off", "-fvisibility=hidden", "-w"]
OPT_LEVEL = os.environ.get("GYM18XX_OPT_LEVEL", "2")

# One of our functions, as mypyc writes it. All else in its C is for import and for Python's calls.
FUNCTION = re.compile(r"^[^\s#][^\n(]*\b(CPyDef_\w+)\([^\n;]*\) \{\n.*?^\}\n", re.M | re.S)
SELDOM_CALLED = re.compile(r"__top_level__|describe|snapshot|_setup$")
RUNTIME = re.compile(r"^#include <(.+)\.c>\n", re.M)
ITS_HEADER = r"#if __has_include(<\1.h>)\n#include <\1.h>\n#endif\n"
INCLUDE = re.compile(r"^#include .*\n", re.M)
INDEX_CHECK = re.compile(r"(= \(uint64_t\)\w+ < \(uint64_t\)\w+;\n    if )(\(\w+\))")
ONLY_INLINE = "extern inline __attribute__((gnu_inline)) "
MOST_LINES_INLINED = 130
PARTS = 4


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
        generated = next(source for source in engine.sources if "__native" in source)
        engine.sources.remove(generated)
        engine.depends.append(generated)
        glue, *parts = split(Path(generated))

        def compile_part(source):
            level = "0" if source == glue else OPT_LEVEL
            return self.compiler.compile(
                [str(source)],
                self.build_temp,
                include_dirs=engine.include_dirs,
                extra_postargs=[*engine.extra_compile_args, f"-O{level}"],
            )

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for objects in pool.map(compile_part, [*parts, glue]):
                engine.extra_objects += objects
        super().build_extensions()


def split(generated):
    """Write the C file as several: the glue, and then our functions, which are worth optimising.

    Each part also gets the other parts' small functions, only to inline them.
    """
    text, functions = generated.read_text(), []

    def take(function):
        if SELDOM_CALLED.search(function[1]):
            return function[0]
        functions.append(INDEX_CHECK.sub(r"\1(likely\2)", function[0]))
        return ""

    glue = RUNTIME.sub(ITS_HEADER, FUNCTION.sub(take, text))
    includes = "".join(INCLUDE.findall(text))
    parts = [includes, *[RUNTIME.sub(ITS_HEADER, includes)] * (PARTS - 1)]
    # Traceback entries make the smallest function too big to inline. An unoptimised build has them.
    parts = [[part, "#define CPy_AddTraceback(...)\n" * (OPT_LEVEL != "0")] for part in parts]
    size, written = sum(map(len, functions)), 0
    for function in functions:
        home = parts[written * PARTS // size]
        written += len(function)
        if "Stack____grow" in function.partition("(")[0]:  # inlined, it would bloat `Stack.add`
            home += ["__attribute__((noinline)) ", function]
        elif function.count("\n") > MOST_LINES_INLINED:
            home.append(function)
        else:
            for part in parts:
                part += ["inline " if part is home else ONLY_INLINE, function]
    paths = [generated.with_suffix(f".{number}.c") for number in range(PARTS + 1)]
    for path, content in zip(paths, [glue, *map("".join, parts)], strict=True):
        path.write_text(content)
    return paths


def extensions():
    metadata_only = not {"dist_info", "egg_info", "sdist"}.isdisjoint(sys.argv)
    if metadata_only or os.environ.get("GYM18XX_COMPILE") == "0":
        return []
    paths = {path for pattern in COMPILED for path in PACKAGE.glob(pattern)}
    engine, *shims = mypycify(
        MYPY_FLAGS + sorted(str(path) for path in paths if path.stem not in INTERPRETED),
        group_name="gym18xx._compiled",
        opt_level=OPT_LEVEL,
        debug_level="0",
    )
    engine.extra_compile_args = engine.extra_compile_args + C_FLAGS
    return [engine, *shims]


setup(ext_modules=extensions(), cmdclass={"build_ext": BuildOrInterpret})
