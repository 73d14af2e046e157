"""Installed code is known by its version. All other code is the user's, and is looked into."""

import functools
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

from problems.studies._identity.labels import digest

_OUR_NAME = "deap-canonical-mhc"
_OUR_PACKAGES = ("deap_canonical", "deap_mhc", "problems")
_OUR_FOLDERS = [Path(__file__).parents[3] / package for package in _OUR_PACKAGES]
_LIBRARY_FOLDERS = tuple(
    f"{folder}{os.sep}" for folder in (sysconfig.get_path("stdlib"), *_OUR_FOLDERS)
)
_ALWAYS_USED = ("deap", "numba", "numpy", "scipy")


def is_library_file(path: str) -> bool:
    return path.startswith(_LIBRARY_FOLDERS) or "site-packages" in path or "dist-packages" in path


def is_library(name: Any) -> bool:
    """Whether the module of this name is installed code. It need not be imported yet."""
    if not isinstance(name, str) or name == "__main__":
        return False
    if name.partition(".")[0] in sys.builtin_module_names:
        return True
    return is_library_file(_place(name if name in sys.modules else name.partition(".")[0]))


def _place(name: str) -> str:
    """A module's file or folder, or "" if it has neither."""
    if name in sys.modules:
        attributes = getattr(sys.modules[name], "__dict__", {})
        return str(attributes.get("__file__") or next(iter(attributes.get("__path__", ())), ""))
    spec = importlib.util.find_spec(name) if name else None
    return (spec.origin or next(iter(spec.submodule_search_locations or ()), "")) if spec else ""


def users_module(name: Any) -> ModuleType | None:
    """The user's module of this name, if it is one that a worker would import for itself."""
    module = sys.modules.get(name)
    importable = name != "__main__" and getattr(module, "__spec__", None)
    return module if importable and not is_library(name) else None


def versions(modules: Iterable[str]) -> dict[str, str]:
    """The versions of Python, of this package, and of the packages that hold these modules."""
    packages = {module.partition(".")[0] for module in modules}.union(_ALWAYS_USED)
    others = sorted(packages - sys.stdlib_module_names - set(_OUR_PACKAGES))
    return {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        _OUR_NAME: f"{_installed_version(_OUR_NAME)} {_OUR_SOURCE}".strip(),
        **{package: _version(package) for package in others},
    }


@functools.cache
def _installed_version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return ""


@functools.cache
def _version(package: str) -> str:
    if version := _installed_version(package):
        return version
    place = Path(_place(package))  # such as sklearn, which is installed under another name
    if place.stem == "__init__":
        return _source_digest([place.parent])
    return digest(place.read_bytes()) if place.is_file() else ""


def _source_digest(folders: Iterable[Path]) -> str:
    files = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    return digest(b"".join(path.read_bytes() for path in files if path.is_file()))


# Taken on import: after an upgrade, a process that is still running has the old code.
_OUR_SOURCE = _source_digest(_OUR_FOLDERS)
