"""A run's function and settings as JSON, by which a stored run is recognised."""

import dataclasses
import functools
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from problems.studies._code import digest

Inner = Callable[[Any], Any]  # describes a part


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


def in_outline(value: Any, inner: Inner) -> Any:
    """What a reader would want to see of an object. Different objects may look the same."""
    if isinstance(value, str | int | float):
        return value
    for kind, plain in (list | tuple, list), (set | frozenset, set), (Mapping, dict):
        if isinstance(value, kind):
            return inner(plain(value))
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return inner(np.asarray(value))
    if isinstance(value, functools.partial):
        return inner({"function": value.func, "args": value.args, "keywords": value.keywords})
    if hasattr(value, "reduce_args") and callable(value):  # from deap.creator
        return inner(value.reduce_args)
    if dataclasses.is_dataclass(value) and not inspect.isclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.init]
        return inner({name: getattr(value, name) for name in names})
    return by_name(value)


def describe(
    value: Any, other: Callable[[Any, Inner], Any] = in_outline, within: tuple[int, ...] = ()
) -> Any:
    """Plain data as it is, and anything else, even of a subclass, as ``other`` gives it."""
    if isinstance(value, np.generic):
        value = value.item()
    kind = type(value)
    if value is None or kind in (str, int, float, bool):
        return value
    if id(value) in within:
        return f"(itself, at depth {within.index(id(value))})"
    inner = functools.partial(describe, other=other, within=(*within, id(value)))
    if kind in (list, tuple, range):
        return [inner(item) for item in value]
    if kind in (set, frozenset):
        return sorted(map(inner, value), key=repr)
    if kind is dict:
        return {k if isinstance(k, str) else repr(inner(k)): inner(value[k]) for k in value}
    if kind is np.ndarray and not value.dtype.hasobject:
        return f"array {value.shape} {value.dtype} {digest(value.tobytes())}"
    return other(value, inner)
