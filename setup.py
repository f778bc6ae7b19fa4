"""Compiles the engine with mypyc. Everything else about the package is in pyproject.toml."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mypyc.build import mypycify
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError

PACKAGE = Path("src/gym18xx")
LINKS = ["agents", "configs", "envs", "training"]
COMPILED = [
    "envs/engine/*.py",
    "envs/engine/steps/*.py",
    "envs/titles/*/*.py",
    "envs/encoding/**/*.py",
    "envs/episode.py",
    "envs/rewards.py",
    "envs/episodes.py",
    "agents/bots/**/*.py",
    "agents/runner.py",
    "training/buffer.py",
]
KERNEL = PACKAGE / "agents/network/kernel"
# These are off the hot path, and lean on Python features that do not compile well.
INTERPRETED = {
    "__init__",
    "errors",
    "refusal",
    "registry",
    "runs",
    "schema",
    "structure",
    "weights_for",
}
INTERPRETED |= {"ledger", "notation", "picture", "site_actions", "town_map"}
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
C_FLAGS += ["-Wno-misleading-indentation"]  # GCC checks it even with -w, which takes a minute
OPT_LEVEL = os.environ.get("GYM18XX_OPT_LEVEL", "2")

# One of our functions, as mypyc writes it. All else in its C is for import and for Python's calls.
FUNCTION = re.compile(r"^[^\s#][^\n(]*\b(CPyDef_\w+)\([^\n;]*\) \{\n.*?^\}\n", re.M | re.S)
SELDOM_CALLED = ["__top_level__", "describe", "snapshot"]
NEVER_INLINED = ["Stack____grow"]  # it would bloat `Stack.add`
TRACEBACK = "CPy_AddTraceback"
RUNTIME = re.compile(r"^#include <(.+)\.c>\n", re.M)
ITS_HEADER = r"#if __has_include(<\1.h>)\n#include <\1.h>\n#endif\n"
INCLUDE = re.compile(r"^#include .*\n", re.M)
INDEX_CHECK = re.compile(r"(= \(uint64_t\)\w+ < \(uint64_t\)\w+;\n    if )(\(\w+\))")
ONLY_INLINE = "extern inline __attribute__((gnu_inline)) "
MOST_LINES_INLINED = 130
PARTS = 4


class Build(build_ext):
    """Compiles mypyc's C in parts, on all cores, and any other extension as usual."""

    def build_extension(self, extension: Extension) -> None:
        try:
            for generated in [source for source in extension.sources if "__native" in source]:
                extension.sources.remove(generated)
                extension.depends += [generated, "setup.py"]
                extension.extra_objects += self.compile_parts(extension, split(Path(generated)))
            super().build_extension(extension)
        except CCompilerError as error:
            sys.exit(
                f"error: {extension.name} did not compile: {error}\n"
                "GYM18XX_COMPILE=0 installs gym18xx uncompiled, and many times slower."
            )

    def compile_parts(self, extension: Extension, sources: list[Path]) -> list[str]:
        glue, *parts = sources

        def compile_part(source: Path) -> str:
            level = "0" if source == glue else OPT_LEVEL
            return self.compiler.compile(
                [str(source)],
                self.build_temp,
                include_dirs=extension.include_dirs,
                extra_postargs=[*extension.extra_compile_args, f"-O{level}"],
            )[0]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(compile_part, [*parts, glue]))


def check_rewrites(text: str) -> None:
    """A rewrite that matched nothing would cost speed without a word."""
    names = " ".join(FUNCTION.findall(text))
    matched = {
        "FUNCTION": names,
        "INCLUDE": INCLUDE.search(text),
        "INDEX_CHECK": INDEX_CHECK.search(text),
        "RUNTIME": RUNTIME.search(text),
        "TRACEBACK": f"{TRACEBACK}(" in text,
        **{repr(name): name in names for name in SELDOM_CALLED + NEVER_INLINED},
    }
    if missed := [rewrite for rewrite, match in matched.items() if not match]:
        sys.exit(
            f"error: nothing in mypyc's C matches {', '.join(missed)}. Use the mypy that "
            "pyproject.toml names, or bring that rewrite in setup.py up to date."
        )


def split(generated: Path) -> list[Path]:
    """Write the C file as several: the glue, and then our functions, which are worth optimising.

    Each part also gets the other parts' small functions, only to inline them.
    """
    text, functions = generated.read_text(), []
    check_rewrites(text)

    def take(function: re.Match[str]) -> str:
        if any(name in function[1] for name in SELDOM_CALLED):
            return function[0]
        functions.append(INDEX_CHECK.sub(r"\1(likely\2)", function[0]))
        return ""

    glue = RUNTIME.sub(ITS_HEADER, FUNCTION.sub(take, text))
    includes = "".join(INCLUDE.findall(text))
    parts = [includes, *[RUNTIME.sub(ITS_HEADER, includes)] * (PARTS - 1)]
    # Traceback entries make the smallest function too big to inline. An unoptimised build has them.
    parts = [[part, f"#define {TRACEBACK}(...)\n" * (OPT_LEVEL != "0")] for part in parts]
    size, written = sum(map(len, functions)), 0
    for function in functions:
        home = parts[written * PARTS // size]
        written += len(function)
        if any(name in function.partition("(")[0] for name in NEVER_INLINED):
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


def check_links() -> None:
    """A source distribution has folders in their place, which serve as well."""
    if broken := [name for name in LINKS if not (PACKAGE / name).is_dir()]:
        cures = [f"ln -sf ../../{name} {PACKAGE / name}" for name in broken]
        sys.exit(
            f"error: {PACKAGE} lacks its links to {', '.join(broken)}. Clone again with "
            "`git clone -c core.symlinks=true`, on a file system that has links, or run:\n  "
            + "\n  ".join(cures)
        )


def missing_tool() -> str | None:
    """Only a tool's absence excuses a build, so this compiles nothing that could fail."""
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc"
    try:
        # macOS has a `cc` that only fails, until its developer tools are installed.
        subprocess.run([*shlex.split(compiler), "--version"], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return f"there is no C compiler `{compiler}` (CC names another)"
    header = Path(sysconfig.get_path("include"), "Python.h")
    return None if header.exists() else f"Python's headers are not in {header.parent}"


def engine_extensions() -> list[Extension]:
    paths = set()
    for pattern in COMPILED:
        found = {str(path) for path in PACKAGE.glob(pattern) if path.stem not in INTERPRETED}
        if not found:
            sys.exit(f"error: no module matches {pattern}, which setup.py is to compile.")
        paths |= found
    engine, *shims = mypycify(
        MYPY_FLAGS + sorted(paths),
        group_name="gym18xx._compiled",
        opt_level=OPT_LEVEL,
        debug_level="0",
    )
    engine.extra_compile_args = engine.extra_compile_args + C_FLAGS
    return [engine, *shims]


def scaling_extension() -> Extension:
    return Extension(
        "gym18xx.envs._scaling",
        [str(PACKAGE / "envs/scaling.c")],
        extra_compile_args=["-O3", "-g0"],
    )


def kernel_extension() -> Extension:
    return Extension(
        "gym18xx.agents.network._kernel",
        [str(KERNEL / "kernel.c")],
        depends=[str(header) for header in KERNEL.glob("*.h")],
        extra_compile_args=["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-wrapv"],
    )


def extensions() -> list[Extension]:
    metadata_only = not {"dist_info", "egg_info", "sdist"}.isdisjoint(sys.argv)
    if metadata_only or os.environ.get("GYM18XX_COMPILE") == "0":
        return []
    if missing := missing_tool():
        print(f"warning: gym18xx will run interpreted: {missing}.", file=sys.stderr)
        return []
    return [*engine_extensions(), scaling_extension(), kernel_extension()]


if __name__ == "__main__":
    check_links()
    setup(ext_modules=extensions(), cmdclass={"build_ext": Build})
