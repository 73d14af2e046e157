"""Notes the files that a run depends on, while it runs.

Python's ways to reach a file are wrapped while the run lasts. An audit hook would be neater, but
it cannot be removed, and it also fires on each ``id()``, which slows DEAP's cloning.
"""

import contextlib
import functools
import glob
import os
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from problems.studies._identity.files import LARGE, MISSING, file_digest, is_data
from problems.studies._identity.libraries import users_module

_PATH = str | bytes | os.PathLike
_OPENERS = [
    ("builtins", "open"),
    ("io", "open"),
    ("_io", "open"),
    ("os", "open"),
    # These took their own reference to ``open`` on import.
    ("bz2", "_builtin_open"),
    ("numpy.lib._datasource", "open"),
    ("IPython.core.interactiveshell", "io_open"),
]


class FileWatch:
    """Notes the files that are read inside ``watching()``. Those also written are output."""

    def __init__(self, named: Iterable[str], imports_by_name: bool) -> None:
        self._known_modules = set() if imports_by_name else set(sys.modules)
        self._read: dict[str, str] = {}
        # These may be input or output. One that the run leaves as it was counts as input.
        self._touched = {path: file_digest(path) for path in named}
        self._written: set[str] = set()
        self._listed: set[str] = set()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        old_pathlib = getattr(sys.modules["pathlib"], "_normal_accessor", None)  # Python 3.10
        wrapped: list[tuple[Any, str, Callable[..., None]]] = [
            *((sys.modules.get(module), name, self._opened) for module, name in _OPENERS),
            (os, "listdir", self._looked_into),
            (os, "scandir", self._looked_into),
            (os, "stat", self._asked_about),
            (os, "system", self._ran),
            (subprocess.Popen, "__init__", self._started),
            (sys.modules.get("sqlite3"), "connect", self._touch),
            (old_pathlib, "open", self._opened),
            (old_pathlib, "stat", self._asked_about),
            (old_pathlib, "listdir", self._looked_into),
            (old_pathlib, "scandir", self._looked_into),
        ]
        globber = getattr(glob, "_StringGlobber", None)
        if getattr(globber, "scandir", None) is os.scandir:  # Path.glob's own, in Python 3.13
            wrapped.append((globber, "scandir", self._looked_into))
        with contextlib.ExitStack() as undo:
            for owner, name, note in wrapped:
                if original := getattr(owner, name, None):
                    undo.callback(setattr, owner, name, original)
                    noting = _Noting(original, note)
                    is_method = name == "__init__"
                    setattr(owner, name, functools.partialmethod(noting) if is_method else noting)
            yield

    def files(self) -> dict[str, str]:
        """Call this after the run. The digests are of what it found."""
        found = {path: was for path, was in self._touched.items() if file_digest(path) == was}
        for name in sys.modules.keys() - self._known_modules:
            if path := getattr(users_module(name), "__file__", None):
                found[path] = file_digest(path)
        for path, was in self._read.items():
            if was == MISSING or os.path.exists(path):  # or else it was a temporary file
                found[path] = was
        found = {k: v for k, v in found.items() if os.path.abspath(k) not in self._written}
        found |= {pattern: file_digest(pattern) for pattern in self._listings(found)}
        return dict(sorted(found.items()))

    def _listings(self, inputs: Iterable[str]) -> Iterator[str]:
        """A pattern such as ``data/*.csv`` for the names that matter in each listed folder.

        A new file of a sort that the run read would have been read too, but not a plot saved
        beside them. If the run read none, all names matter, unless it writes there.
        """
        endings: dict[str, set[str]] = {os.path.dirname(path): set() for path in self._written}
        for path in inputs:
            folder = os.path.dirname(os.path.abspath(path))
            endings.setdefault(folder, set()).add(os.path.splitext(path)[1])
        for folder in filter(os.path.isdir, self._listed):
            for ending in endings.get(os.path.abspath(folder), [""]):
                yield os.path.join(folder, f"*{ending}")

    def _opened(self, file: Any = None, mode: Any = "r", *_: Any, **options: Any) -> None:
        if not isinstance(file, _PATH) or options.get("dir_fd") is not None:
            return
        path, mode = os.fsdecode(file), options.get("flags", mode)
        if isinstance(mode, int):  # the flags of os.open
            mode = "w" if mode & (os.O_WRONLY | os.O_RDWR) else "r"
        if set(mode) & set("wax"):
            self._written.add(os.path.abspath(path))
        elif "+" in mode:
            self._touch(path)
        elif path not in self._read and is_data(path) and _is_file_or_missing(path):
            self._read[path] = file_digest(path)

    def _looked_into(self, path: Any = ".") -> None:
        caller = sys._getframe(2).f_globals.get("__name__", "")
        # importlib lists the script's folder whenever a library looks for its plug-ins.
        if not caller.startswith("importlib") and is_data(os.path.join(os.fsdecode(path), "")):
            self._listed.add(os.fsdecode(path))

    def _asked_about(self, path: Any, *, dir_fd: Any = None, **_: Any) -> None:
        """As by ``os.path.exists``. Tracebacks and numba ask about the script itself."""
        path = os.fsdecode(path)
        if dir_fd is None and not path.endswith(".py") and _size(path) < LARGE:
            self._touch(path)

    def _started(self, _popen: Any, args: Any, *_: Any, cwd: Any = None, **__: Any) -> None:
        self._ran(args, os.fsdecode(cwd or ""))

    def _ran(self, command: Any, folder: str = "") -> None:
        """Another program may read any file on its command line."""
        arguments = command if isinstance(command, list | tuple) else [command]
        for argument in map(os.fsdecode, arguments):
            words = [argument, argument.partition("=")[2]]
            with contextlib.suppress(ValueError):  # an unclosed quote
                words += shlex.split(argument, posix=os.name == "posix")
            for word in words:
                if os.path.isfile(path := os.path.join(folder, word)):
                    self._touch(path)

    def _touch(self, file: Any, *_: Any, **__: Any) -> None:
        path = os.fsdecode(file)
        if path not in self._touched and is_data(path) and _is_file_or_missing(path):
            self._touched[path] = file_digest(path)


def _is_file_or_missing(path: str) -> bool:
    """Not a folder, nor a pipe, which reading would empty."""
    return os.path.isfile(path) or not os.path.exists(path)


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


class _Noting:
    """Not a function, which would turn into a method if a class took it for an attribute."""

    _this_thread = threading.local()

    def __init__(self, original: Callable[..., Any], note: Callable[..., None]) -> None:
        self._original, self._note = original, note

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if not getattr(self._this_thread, "is_noting", False):  # a note looks at files itself
            self._this_thread.is_noting = True
            try:
                with contextlib.suppress(TypeError, ValueError, OSError):  # the original complains
                    self._note(*arguments, **options)
            finally:
                self._this_thread.is_noting = False
        return self._original(*arguments, **options)
