"""Notes what a user's agent depends on besides the game, so that a change to it is noticed.

A *source* is a file, a folder's listing, an environment variable or an installed package.
"""

import ast
import hashlib
import os
import re
import sys
import sysconfig
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path
from types import FrameType
from typing import Any

import gym18xx

# Each source's fingerprint. One that the agent itself writes is its memory, and has None.
Sources = dict[str, str | None]
VARIABLE, PACKAGE, ABSENT = "variable:", "package:", "absent"
_FILE_NAME = re.compile(r"[\w./-]*\w\.[A-Za-z]\w{0,11}")
_INSTALLED = re.compile(r"/(?:site|dist)-packages/([^/.]*)")
_CACHED = re.compile(r"/__pycache__(/|$)|\.(egg|dist)-info(/|$)|\.pyc/$")
_SYSTEM = ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share")


def fingerprint(source: str) -> str:
    if source.startswith(PACKAGE):
        try:
            return metadata.version(source.removeprefix(PACKAGE))
        except metadata.PackageNotFoundError:
            return ABSENT
    if source.startswith(VARIABLE):
        value = os.environb.get(os.fsencode(source.removeprefix(VARIABLE)))
        return ABSENT if value is None else _hash(value)
    with suppress(OSError, ValueError):
        if os.path.isdir(source):
            return _hash(repr(sorted(set(os.listdir(source)) - {"__pycache__"})).encode())
        if os.path.isfile(source):
            status = os.stat(source)
            return _hash_file(source, (status.st_ino, status.st_size, status.st_ctime_ns))
    return ABSENT


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


@lru_cache(maxsize=4_096)
def _hash_file(path: str, _status: tuple[int, ...]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


@cache
def _not_the_users() -> tuple[str, ...]:
    ours = Path(gym18xx.__file__).parent
    folders: list[str | Path] = [*_SYSTEM, sysconfig.get_path("stdlib"), ours, *ours.iterdir()]
    return tuple(os.path.realpath(folder) + os.sep for folder in folders)


_distributions = cache(metadata.packages_distributions)


class SourceWatcher:
    """It cannot be stopped, so it is only for a process that holds nothing but the agent."""

    def __init__(self, module: str) -> None:
        self._package = module.partition(".")[0]
        self._folder = os.getcwd()
        self._known: Sources = {}
        self._new: Sources = {}
        self._modules: set[str] = set()
        self._has_children = False
        self._lock = threading.RLock()
        self._is_busy = False  # the watcher opens files too

    def start(self) -> None:
        watcher, plain = self, type(os.environ)

        def read_variable(environ: Any, name: str) -> str:
            watcher._see_variable(name, sys._getframe(1))
            return str(plain.__getitem__(environ, name))

        os.environ.__class__ = type("Environ", (plain,), {"__getitem__": read_variable})
        sys.addaudithook(self._audit)

    def _is_users(self, path: str) -> bool:
        real = os.path.realpath(path) + os.sep
        if _CACHED.search(real):
            return False
        if installed := _INSTALLED.search(real):
            return installed[1] == self._package
        return not real.startswith(_not_the_users())

    def _see_variable(self, name: str, frame: FrameType | None) -> None:
        while frame and frame.f_globals.get("__name__") in ("os", "collections.abc"):
            if frame.f_code.co_name not in ("get", "getenv", "__contains__"):
                return  # a copy of the whole environment
            frame = frame.f_back
        if frame and self._is_users(frame.f_globals.get("__file__") or __file__):
            with self._lock:
                if VARIABLE + name not in self._known:
                    self._note(VARIABLE + name, fingerprint(VARIABLE + name))

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in ("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn"):
            self._has_children = True
        elif event == "os.putenv":
            with self._lock:
                self._note(VARIABLE + os.fsdecode(args[0]), None)
        elif event in ("open", "os.rename", "os.listdir", "os.scandir", "sqlite3.connect"):
            path, caller = args[event == "os.rename"], sys._getframe().f_back
            is_import = caller and caller.f_code.co_filename.startswith(
                ("<frozen importlib", "<frozen zipimport")
            )
            if isinstance(path, str | bytes | os.PathLike) and not is_import:
                writes = event == "os.rename" or (event == "open" and args[2] & os.O_ACCMODE)
                self._see_file(os.fsdecode(path), bool(writes))

    def _see_file(self, path: str, is_written: bool = False) -> None:
        with self._lock, suppress(OSError, ValueError):
            if self._is_busy:
                return
            self._is_busy = True
            try:
                path = os.path.abspath(path)
                # The folders that modules are sought in also hold all manner of other things.
                if self._is_users(path) and path not in (*sys.path, self._folder):
                    self._note(self._key(path), None if is_written else fingerprint(path))
                    if is_written and os.path.dirname(path) != self._folder:
                        self._note(self._key(os.path.dirname(path)), None)
            finally:
                self._is_busy = False

    def _key(self, path: str) -> str:
        """A relative path lets the agent's folder be moved."""
        return path.removeprefix(self._folder + os.sep)

    def _note(self, source: str, value: str | None) -> None:
        known = self._known.get(source, ABSENT)
        if known is None or self._known.get(source, "") == value:
            return
        if self._has_children and source in self._known:
            value = None  # a process of the agent's has written it
        self._known[source] = self._new[source] = value

    def see_names(self, values: Iterable[object], folder: str = "") -> None:
        """Compiled libraries, such as onnxruntime, open files unseen. So note those named."""
        for value in list(values):
            if isinstance(value, str | Path):
                for path in {os.path.abspath(value), os.path.abspath(os.path.join(folder, value))}:
                    may_appear = _FILE_NAME.fullmatch(str(value)) and not os.path.exists(path)
                    if (may_appear or os.path.isfile(path)) and self._key(path) not in self._known:
                        self._see_file(path)

    def _see_modules(self) -> None:
        for name in sys.modules.keys() - self._modules:
            self._modules.add(name)
            contents = getattr(sys.modules.get(name), "__dict__", {})
            file = contents.get("__file__")
            if isinstance(file, str) and os.path.isabs(file) and self._is_users(file):
                self._see_file(file)
                self.see_names(contents.values(), os.path.dirname(file))
                with suppress(OSError, SyntaxError, ValueError):  # it may be an extension
                    self._see_code(ast.parse(Path(file).read_bytes()), os.path.dirname(file))

    def _see_code(self, tree: ast.AST, folder: str) -> None:
        imported: list[str] = []
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant):
                self.see_names([node.value], folder)
            elif isinstance(node, ast.Import):
                imported += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                imported.append(node.module)
        for top in {name.partition(".")[0] for name in imported} - sys.stdlib_module_names:
            for package in [top] if top == "gym18xx" else _distributions().get(top, []):
                self._note(PACKAGE + package, fingerprint(PACKAGE + package))

    def take(self) -> Sources:
        """Return what is new since the last call, but for temporary files."""
        with self._lock:
            if len(sys.modules) != len(self._modules):
                self._see_modules()
                self._modules &= sys.modules.keys()
            new, self._new = self._new, {}
            for source, value in list(new.items()):
                is_file = not source.startswith((VARIABLE, PACKAGE)) and value != ABSENT
                if is_file and not os.path.exists(os.path.join(self._folder, source)):
                    del new[source], self._known[source]
            return new
