"""What a stored run is recognised by: its function and all of its settings, as JSON."""

import ast
import dis
import functools
import hashlib
import inspect
import os
import sys
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

_SCALARS = (str, int, float, type(None))
_OURS = {"problems", "deap_canonical", "deap_mhc", *sys.stdlib_module_names} - {"__main__"}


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


def describe(value: Any, within: tuple[Any, ...] = ()) -> Any:
    """A JSON value that changes when ``value`` does. Raises TypeError if there is none."""
    if isinstance(value, np.generic):
        return describe(value.item())
    if isinstance(value, _SCALARS):
        return value
    if any(value is outer for outer in within):
        return "(itself)"
    inner = functools.partial(describe, within=(*within, value))
    if isinstance(value, list | tuple | range):
        return [inner(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(inner, value), key=repr)
    if isinstance(value, Mapping):
        return {k if isinstance(k, str) else repr(inner(k)): inner(value[k]) for k in value}
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"array {value.shape} {value.dtype} {_digest(value.tobytes())}"
    if isinstance(value, os.PathLike):
        path = Path(value)
        return f"file {path.name} {_digest(path.read_bytes())}" if path.is_file() else str(path)
    if isinstance(value, functools.partial):
        return inner({"function": value.func, "args": value.args, "keywords": value.keywords})
    if inspect.isfunction(value) and _is_the_users(value):
        fingerprint = repr(_fingerprint(value, (*within, value))).encode()
        return f"{value.__module__}.{value.__qualname__} {_digest(fingerprint)}"
    if hasattr(value, "reduce_args"):  # a class from deap.creator
        return inner(value.reduce_args)
    if inspect.isfunction(value) or inspect.isbuiltin(value) or inspect.isclass(value):
        return f"{value.__module__}.{value.__qualname__}"
    if any(map(inspect.isfunction, within)):  # what a function names is followed as far as it goes
        if type(value).__module__ in ("deap.base", "deap.gp"):  # a toolbox or a primitive set
            return inner(getattr(value, "__dict__", None))
        return value.__qualname__ if inspect.ismethod(value) else type(value).__qualname__
    raise TypeError(
        f"a {type(value).__name__} cannot be recognised again in a stored run; "
        "pass a name for it, and build it inside the run function"
    )


def _is_the_users(function: Any) -> bool:
    """A library's functions go by name alone, so that stored runs outlast an upgrade."""
    package = (function.__module__ or "").split(".")[0]
    return package not in _OURS and "site-packages" not in function.__code__.co_filename


def _fingerprint(function: Any, within: tuple[Any, ...]) -> list[Any]:
    """The code, less comments and layout, with the data and functions that it names."""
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
    named["(defaults)"] = function.__defaults__, function.__kwdefaults__
    return [*parts, describe(sorted(named.items()), within)]


def _names(code: Any) -> set[str]:
    nested = (_names(constant) for constant in code.co_consts if inspect.iscode(constant))
    own = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return own.union(*nested)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
