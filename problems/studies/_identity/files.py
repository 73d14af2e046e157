"""The files that a run reads, with a digest of each.

Python's ways to open a file are wrapped while the run lasts. An audit hook would be neater, but
it cannot be removed, and it also fires on each ``id()``, which slows DEAP's cloning.
"""

import contextlib
import functools
import glob
import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from problems.studies._identity.labels import digest
from problems.studies._identity.libraries import is_library_file, users_module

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
_LISTERS = [("os", "listdir"), ("os", "scandir")]
_NOT_DATA = ("/dev/", "/proc/", "/sys/")
_LARGE = 2**20


def named_files(texts: Iterable[str]) -> list[str]:
    """The files among these texts. Compiled code or another program may read them unseen."""
    paths = (text for text in texts if ("." in text or os.sep in text) and _is_data(text))
    return sorted(
        path
        for path in paths
        if not path.endswith((".py", "runs.jsonl"))  # such as __file__, and the store itself
        and os.path.isfile(path)
        and os.path.getsize(path)
    )


def file_digest(path: str) -> str:
    """Of a file's contents or, for ``folder/*.csv``, of the names that match."""
    folder, name = os.path.split(path)
    if name.startswith("*"):
        return digest(ascii(sorted(glob.glob(name, root_dir=folder or "."))).encode())
    try:
        status = os.stat(path)
        if status.st_size < _LARGE:  # a quick edit may leave its times as they were
            return _read_digest(path)
        return _large_digest(os.path.abspath(path), status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return "missing"


def _read_digest(path: str, opener: Any = open) -> str:  # the real one, even during a run
    total = hashlib.sha256()
    with opener(path, "rb") as file:
        while block := file.read(_LARGE):
            total.update(block)
    return total.hexdigest()[:16]


@functools.lru_cache(maxsize=4096)
def _large_digest(path: str, *times: int) -> str:
    return _read_digest(path)


def _is_data(path: str) -> bool:
    return not (path.startswith(_NOT_DATA) or "__pycache__" in path or is_library_file(path))


class FileWatch:
    """Notes the files that are read inside ``watching()``. Those also written are output."""

    def __init__(self, named: Iterable[str], imports_by_name: bool) -> None:
        self._named = {path: file_digest(path) for path in named}
        self._known_modules = set() if imports_by_name else set(sys.modules)
        self._read: dict[str, str] = {}
        self._written: set[str] = set()
        self._listed: set[str] = set()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        openers: list[Any] = [
            (sys.modules.get(module), name, self._opened) for module, name in _OPENERS
        ]
        listers = [(sys.modules[module], name, self._looked_into) for module, name in _LISTERS]
        path_opener = getattr(sys.modules["pathlib"], "_normal_accessor", None)  # Python 3.10
        with contextlib.ExitStack() as undo:
            for owner, name, note in [*openers, *listers, (path_opener, "open", self._opened)]:
                if original := getattr(owner, name, None):
                    undo.callback(setattr, owner, name, original)
                    setattr(owner, name, _Noting(original, note))
            yield

    def files(self) -> dict[str, str]:
        found = {path: was for path, was in self._named.items() if file_digest(path) == was}
        for name in sys.modules.keys() - self._known_modules:
            if path := getattr(users_module(name), "__file__", None):
                found[path] = file_digest(path)
        for path, was in self._read.items():
            if was == "missing" or os.path.exists(path):  # or else it was a temporary file
                found[path] = was
        found = {k: v for k, v in found.items() if os.path.abspath(k) not in self._written}
        # A new file of the same sort would have been read too. A plot saved beside them would not.
        folders = {(os.path.dirname(path), os.path.splitext(path)[1]) for path in found}
        for folder, suffix in folders:
            if os.path.abspath(folder) in self._listed:
                pattern = os.path.join(folder, f"*{suffix}")
                found[pattern] = file_digest(pattern)
        return dict(sorted(found.items()))

    def _opened(self, file: Any = None, mode: Any = "r", *_: Any, **options: Any) -> None:
        if not isinstance(file, str | bytes | os.PathLike) or options.get("dir_fd") is not None:
            return
        path, mode = os.fsdecode(file), options.get("flags", mode)
        if mode & (os.O_WRONLY | os.O_RDWR) if isinstance(mode, int) else set(mode) & set("wax+"):
            self._written.add(os.path.abspath(path))
        elif path not in self._read and _is_data(path):
            is_special = os.path.exists(path) and not os.path.isfile(path)  # such as a pipe
            if not is_special:
                self._read[path] = file_digest(path)

    def _looked_into(self, path: Any = ".") -> None:
        if isinstance(path, str | bytes | os.PathLike):
            self._listed.add(os.path.abspath(os.fsdecode(path)))


class _Noting:
    """Not a function, which would turn into a method if a class took it for an attribute."""

    def __init__(self, original: Callable[..., Any], note: Callable[..., None]) -> None:
        self._original, self._note = original, note

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        with contextlib.suppress(TypeError, ValueError):  # the original words the complaint
            self._note(*arguments, **options)
        return self._original(*arguments, **options)
