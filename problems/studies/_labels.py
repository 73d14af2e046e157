"""A run's function and settings as JSON, by which a stored run is recognised."""

import contextlib
import dataclasses
import functools
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from problems.studies._code import digest, is_users_module


def full_settings(run: Callable[..., Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings with the defaults filled in. Raises TypeError if ``run`` does not take them."""
    inspect.signature(run).bind(0, **settings)
    return {**default_settings(run), **settings}


def default_settings(run: Callable[..., Any]) -> dict[str, Any]:
    return {
        parameter.name: parameter.default
        for parameter in list(inspect.signature(run).parameters.values())[1:]
        if parameter.default is not parameter.empty and parameter.name != "progress"
    }


def by_name(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    named = value if inspect.isroutine(value) or inspect.isclass(value) else type(value)
    return f"{getattr(named, '__module__', None)}.{getattr(named, '__qualname__', '')}"


def by_contents(value: Any) -> Any:
    """What tells an object from others of its class, as far as it shows that."""
    if inspect.isroutine(value) or inspect.isclass(value):
        return by_name(value)
    if hasattr(value, "shape"):  # the repr of a table or a tensor leaves out rows
        import joblib

        with contextlib.suppress(Exception):  # such as a data set in an open file
            return joblib.hash(value)
    if " at 0x" not in (text := repr(value)):
        return text
    # Not the attributes of a library's object, which keeps counts and caches among them.
    is_own = type(value).__module__ == "__main__" or is_users_module(type(value).__module__)
    return getattr(value, "__dict__", None) if is_own else None


def describe(
    value: Any, other: Callable[[Any], Any] = by_name, within: tuple[int, ...] = ()
) -> Any:
    """Plain data as it is, and anything else as ``other`` gives it."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int | float | None):
        return value
    if id(value) in within:
        return "(itself)"
    inner = functools.partial(describe, other=other, within=(*within, id(value)))
    if isinstance(value, list | tuple | range):
        return [inner(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(inner, value), key=repr)
    if isinstance(value, Mapping):
        return {k if isinstance(k, str) else repr(inner(k)): inner(value[k]) for k in value}
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"array {value.shape} {value.dtype} {digest(value.tobytes())}"
    if isinstance(value, functools.partial):
        return inner({"function": value.func, "args": value.args, "keywords": value.keywords})
    if hasattr(value, "reduce_args") and callable(value):  # from deap.creator
        return inner(value.reduce_args)
    if dataclasses.is_dataclass(value) and not inspect.isclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.init]
        return inner({name: getattr(value, name) for name in names})
    return inner(other(value))
