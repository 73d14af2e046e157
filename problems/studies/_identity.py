"""What a stored run is recognised by: its function and all of its settings, as JSON."""

import ast
import dis
import functools
import hashlib
import inspect
import os
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

_SCALARS = (str, int, float, type(None))


def full_settings(run: Callable[..., Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings with the defaults filled in. Raises TypeError if ``run`` does not take them."""
    signature = inspect.signature(run)
    signature.bind(0, **settings)
    defaults = {
        parameter.name: parameter.default
        for parameter in list(signature.parameters.values())[1:]
        if parameter.default is not parameter.empty and parameter.name != "progress"
    }
    return {**defaults, **settings}


def describe(value: Any) -> Any:
    """A JSON value that changes when ``value`` does. Raises TypeError if there is none."""
    if isinstance(value, np.generic):
        return describe(value.item())
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, list | tuple | range):
        return [describe(item) for item in value]
    if isinstance(value, Mapping):
        return {k if isinstance(k, str) else repr(describe(k)): describe(value[k]) for k in value}
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"array {value.shape} {value.dtype} {_digest(value.tobytes())}"
    if isinstance(value, os.PathLike):
        path = Path(value)
        return f"file {path.name} {_digest(path.read_bytes())}" if path.is_file() else str(path)
    if isinstance(value, functools.partial):
        return describe({"function": value.func, "args": value.args, "keywords": value.keywords})
    if inspect.isfunction(value):
        return _describe_function(value)
    if inspect.isbuiltin(value) or inspect.isclass(value):
        return f"{value.__module__}.{value.__qualname__}"
    raise TypeError(
        f"a {type(value).__name__} cannot be recognised again in a stored run; "
        "pass a name for it, and build it inside the run function"
    )


def _describe_function(function: Any) -> str:
    """A library's function goes by its name; the user's own also by what it says and reads."""
    name = f"{function.__module__}.{function.__qualname__}"
    if name.split(".")[0] in ("problems", "deap", "deap_canonical", "deap_mhc"):
        return name
    return f"{name} {_digest(repr(_fingerprint(function, set())).encode())}"


def _fingerprint(function: Any, seen: set[Any]) -> list[Any]:
    """The code, less comments and layout, with the constants and neighbours that it names."""
    seen.add(function)
    code = function.__code__
    try:
        parts: list[Any] = [ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(code))))]
    except (OSError, SyntaxError):  # typed at a prompt, or a lambda in the middle of a line
        parts = []
    if not parts or code.co_name == "<lambda>":  # one line may hold several lambdas
        constants = [value for value in code.co_consts if isinstance(value, _SCALARS)]
        parts += [code.co_code, code.co_names, constants]
    named = {name: function.__globals__.get(name) for name in _names(code)}
    named.update(inspect.getclosurevars(function).nonlocals)
    for name, value in sorted(named.items()):
        if inspect.isfunction(value) and value.__module__ == function.__module__:
            parts += [] if value in seen else _fingerprint(value, seen)
        elif value is not None and isinstance(value, (*_SCALARS, tuple, list, dict, np.ndarray)):
            try:
                parts.append((name, describe(value)))
            except TypeError:  # holds objects, which have no lasting description
                continue
    return parts


def _names(code: Any) -> set[str]:
    nested = (_names(constant) for constant in code.co_consts if inspect.iscode(constant))
    own = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return own.union(*nested)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
