"""Which code is the user's, and which version ours is."""

import functools
import hashlib
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

_OUR_PACKAGES = ("deap_canonical", "deap_mhc", "problems")
_OUR_FOLDERS = [Path(__file__).parents[2] / package for package in _OUR_PACKAGES]
_LIBRARIES = ("deap", "numba", "numpy", "pandas", "scipy")


def is_users_module(name: Any) -> bool:
    """Whether this names a loaded module that is neither the script nor installed."""
    path = getattr(sys.modules.get(name), "__file__", None)
    if not path or name == "__main__":
        return False
    package = name.partition(".")[0]
    if package in sys.stdlib_module_names or package in _OUR_PACKAGES:
        return False
    return not _is_installed(package, Path(path).parent)


@functools.cache
def _is_installed(package: str, folder: Path) -> bool:
    """In the usual place, or wherever ``pip install --target`` has left a record of it."""
    if {"site-packages", "dist-packages"}.intersection(folder.parts):
        return True
    roots = [each.parent for each in (folder, *folder.parents) if each.name == package]
    records = (record for root in roots for record in root.glob("*.dist-info/RECORD"))
    return any(f"\n{package}/".encode() in record.read_bytes() for record in records)


def code_version(*folders: Path) -> str:
    """A digest of our source, that in ``folders``, and the versions of Python and our libraries."""
    files = [path for folder in (*_OUR_FOLDERS, *folders) for path in sorted(folder.rglob("*.py"))]
    versions = [sys.version_info[:2], *map(metadata.version, _LIBRARIES)]
    source = b"".join(path.read_bytes() for path in files if path.is_file())
    return digest(repr(versions).encode() + source)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
