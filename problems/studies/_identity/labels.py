"""A function and its settings as JSON, for people to read. ``reach`` is what tells runs apart."""

import dataclasses
import functools
import hashlib
import inspect
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np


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


def describe(value: Any, path: Callable[[Path], str] = str, within: tuple[int, ...] = ()) -> Any:
    """Plain data as it is, and anything else by name."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int | float | None):
        return value
    if id(value) in within:
        return "(itself)"
    inner = functools.partial(describe, path=path, within=(*within, id(value)))
    if isinstance(value, list | tuple | range):
        return [inner(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(inner, value), key=repr)
    if isinstance(value, Mapping):
        return {k if isinstance(k, str) else repr(inner(k)): inner(value[k]) for k in value}
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"array {value.shape} {value.dtype} {digest(value.tobytes())}"
    if isinstance(value, os.PathLike):
        return path(Path(value))
    if isinstance(value, functools.partial):
        return inner({"function": value.func, "args": value.args, "keywords": value.keywords})
    if hasattr(value, "reduce_args") and callable(value):  # from deap.creator
        return inner(value.reduce_args)
    if dataclasses.is_dataclass(value) and not inspect.isclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.init]
        return inner({name: getattr(value, name) for name in names})
    named = value if inspect.isroutine(value) or inspect.isclass(value) else type(value)
    return f"{getattr(named, '__module__', None)}.{getattr(named, '__qualname__', '')}"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
