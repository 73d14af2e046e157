"""Exports that load on first use, so that `deap-study --help` needs neither numpy nor numba."""

import importlib
import sys
from collections.abc import Callable
from typing import Any


def lazy_exports(
    package_name: str, *module_names: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, which find its `__all__` in these modules of it."""
    package = sys.modules[package_name]

    def get(name: str) -> Any:
        for module_name in module_names if name in package.__all__ else ():
            module = importlib.import_module(f"{package_name}.{module_name}")
            if hasattr(module, name):
                return getattr(module, name)
        raise AttributeError(f"module {package_name!r} has no attribute {name!r}")

    return get, lambda: sorted({*vars(package), *package.__all__})
