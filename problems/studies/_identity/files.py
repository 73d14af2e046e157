"""A digest of a file's contents, or of the names in a folder."""

import functools
import glob
import hashlib
import os
from collections.abc import Iterable

from problems.studies._identity.labels import digest
from problems.studies._identity.libraries import is_library_file

_NOT_DATA = ("/dev/", "/proc/", "/sys/")
LARGE = 2**20
MISSING = "missing"


def named_files(texts: Iterable[str]) -> list[str]:
    """The files among these texts. Compiled code or another program may read them unseen."""
    paths = (text for text in texts if ("." in text or os.sep in text) and is_data(text))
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
        if status.st_size < LARGE:  # a quick edit may leave its times as they were
            return _read_digest(path)
        return _large_digest(os.path.abspath(path), status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return MISSING


def _read_digest(path: str) -> str:
    total = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(LARGE):
            total.update(block)
    return total.hexdigest()[:16]


@functools.lru_cache(maxsize=4096)
def _large_digest(path: str, *times: int) -> str:
    return _read_digest(path)


def is_data(path: str) -> bool:
    return not (path.startswith(_NOT_DATA) or "__pycache__" in path or is_library_file(path))
