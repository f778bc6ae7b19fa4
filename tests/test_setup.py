"""setup.py and the Makefile, on a checkout whose engine is a few lines."""

import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SETUP = runpy.run_path(str(ROOT / "setup.py"))
C_SOURCES = [c.relative_to(ROOT) for top in SETUP["LINKS"] for c in (ROOT / top).rglob("*.[ch]")]
ENGINE = """
from librt.vecs import vec
from mypy_extensions import i64

class Stack:
    def _grow(self, size: i64) -> vec[i64]:
        return vec[i64]([7] * size)

def describe(index: i64) -> str:
    return str(snapshot(index))

def snapshot(index: i64) -> i64:
    return last(Stack()._grow(3), index)

def last(items: vec[i64], index: i64) -> i64:
    return items[index]
"""
C = """#include <init.c>
char CPyDef___top_level__(void) {
    CPy_AddTraceback("a.py", "f", 1, globals);
}
char CPyDef_describe(void) {
}
char CPyDef_snapshot(void) {
}
char CPyDef_Stack____grow(void) {
    r1 = (uint64_t)index < (uint64_t)r0;
    if (r1) goto CPyL2;
}
"""
needs_compiler = pytest.mark.skipif(bool(SETUP["missing_tool"]()), reason="nothing can compile")


@pytest.fixture
def checkout(tmp_path):
    for name in ("setup.py", "pyproject.toml", "Makefile", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copy(ROOT / "requirements.lock", tmp_path)
    package = tmp_path / "src/gym18xx"
    package.mkdir(parents=True)
    for name in SETUP["LINKS"]:
        (tmp_path / name).mkdir()
        (package / name).symlink_to(f"../../{name}")
    for pattern in [*SETUP["COMPILED"], "envs/engine/tables.py"]:
        module = package / pattern.replace("**/", "").replace("*", "some")
        module.parent.mkdir(parents=True, exist_ok=True)
        module.touch()
        for folder in module.relative_to(package).parents:
            (package / folder / "__init__.py").touch()
    module.write_text(ENGINE)
    for source in C_SOURCES:
        (tmp_path / source).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / source, tmp_path / source)
    return tmp_path


def run(checkout, *command, **variables):
    inherited = {key: value for key, value in os.environ.items() if "GYM18XX" not in key}
    variables = {**inherited, "GYM18XX_OPT_LEVEL": "0", "PYTHONPATH": "src", **variables}
    return subprocess.run(command, cwd=checkout, env=variables, capture_output=True, text=True)


def build_wheel(checkout, **variables):
    """Calls the hook that pip calls."""
    code = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    return run(checkout, sys.executable, "-c", code, **variables)


def wheel_files(checkout):
    (wheel,) = checkout.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        return archive.namelist()


@needs_compiler
def test_a_compiler_gives_a_compiled_engine(checkout):
    built = run(checkout, sys.executable, "setup.py", "build_ext", "--inplace")
    assert built.returncode == 0, built.stderr
    code = "from gym18xx.envs.engine.tables import describe as f; print(f(2), f)"
    assert run(checkout, sys.executable, "-c", code).stdout == "7 <built-in function describe>\n"


@needs_compiler
def test_a_compile_error_fails_the_build(checkout):
    built = build_wheel(checkout, CFLAGS="-include no-such-header.h")
    assert built.returncode == 1
    assert "no-such-header.h" in built.stderr
    assert "did not compile" in built.stderr
    assert not list(checkout.glob("dist/*.whl"))


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false"])
def test_without_a_compiler_the_source_is_installed(checkout, compiler):
    built = build_wheel(checkout, CC=compiler)
    assert f"will run interpreted: there is no C compiler `{compiler}`" in built.stderr
    assert "gym18xx/envs/engine/tables.py" in wheel_files(checkout)
    assert not [name for name in wheel_files(checkout) if name.endswith(".so")]


def test_missing_headers_excuse_the_build_too(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CC", "true")
    monkeypatch.delenv("GYM18XX_COMPILE", raising=False)
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
    assert SETUP["extensions"]() == []
    assert "will run interpreted: Python's headers" in capsys.readouterr().err


def test_each_rewrite_is_made(tmp_path):
    (tmp_path / "native.c").write_text(C)
    glue, first, *_ = (path.read_text() for path in SETUP["split"](tmp_path / "native.c"))
    assert ["#include <init.h>" in text for text in (glue, first)] == [True, False]
    assert ["CPyDef_describe" in text for text in (glue, first)] == [True, False]
    assert "__attribute__((noinline)) char CPyDef_Stack____grow" in first
    assert "if (likely(r1))" in first


@pytest.mark.parametrize(
    ("old", "rewrite"),
    [
        ("CPyDef_", "FUNCTION"),
        ("#include", "INCLUDE"),
        ("uint64_t", "INDEX_CHECK"),
        ("init.c", "RUNTIME"),
        ("CPy_AddTraceback", "TRACEBACK"),
        *((name, name) for name in SETUP["SELDOM_CALLED"] + SETUP["NEVER_INLINED"]),
    ],
)
def test_a_rewrite_that_matches_nothing_fails_the_build(old, rewrite, tmp_path):
    (tmp_path / "native.c").write_text(C.replace(old, "other"))
    with pytest.raises(SystemExit, match=rewrite):
        SETUP["split"](tmp_path / "native.c")


def test_a_source_distribution_has_every_c_file(checkout):
    code = "from setuptools import build_meta; build_meta.build_sdist('dist')"
    assert run(checkout, sys.executable, "-c", code).returncode == 0
    with tarfile.open(next(checkout.glob("dist/*.tar.gz"))) as archive:
        packed = {name.partition("/src/gym18xx/")[2] for name in archive.getnames()}
    assert packed > {str(source) for source in C_SOURCES} > {"envs/scaling.c"}


def test_a_moved_module_is_not_left_uncompiled(checkout, monkeypatch):
    monkeypatch.chdir(checkout)
    shutil.rmtree("envs/engine")
    with pytest.raises(SystemExit, match="no module matches envs/engine"):
        SETUP["engine_extensions"]()


def test_pip_refuses_a_checkout_without_links_and_its_cure_works(checkout):
    (checkout / "src/gym18xx/envs").unlink()
    (checkout / "src/gym18xx/envs").write_text("../../envs")
    built = build_wheel(checkout, GYM18XX_COMPILE="0")
    assert built.returncode == 1
    assert "lacks its links to envs" in built.stderr
    run(checkout, "sh", "-c", built.stderr.splitlines()[-1])
    assert run(checkout, "make", "links").returncode == 0


@pytest.mark.parametrize("name", SETUP["LINKS"])
@pytest.mark.parametrize("replace", [Path.touch, Path.mkdir, lambda path: path.symlink_to(".")])
def test_make_refuses_anything_but_the_link(checkout, name, replace):
    (checkout / "src/gym18xx" / name).unlink()
    replace(checkout / "src/gym18xx" / name)
    made = run(checkout, "make", "PYTHON=false")
    assert made.returncode != 0
    assert f"ln -s ../../{name} src/gym18xx/{name}" in made.stderr
    assert "needs Python" not in made.stderr
