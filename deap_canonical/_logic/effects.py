"""Spot primitives that may change state or act on whole columns, without calling them."""

import dis
import enum
import functools
import inspect
import numbers
import operator
import types
from collections.abc import Iterator
from typing import Any

import numpy as np

_INERT = (numbers.Number, str, bytes, tuple, frozenset, enum.Enum, types.NoneType, np.generic)
_NAMESPACES = (types.ModuleType, type)
_ACTING_NAMES = {"random", "print"}
_ELEMENTWISE = [
    getattr(operator, name)
    for name in ("add", "sub", "mul", "neg", "lt", "le", "gt", "ge", "eq", "ne")
]


def may_have_effect(value: Any, seen: frozenset[int] = frozenset()) -> bool:
    """Whether a callable draws at random, assigns outside itself or holds mutable state.

    A wrong yes costs only a missed rewrite, so any doubt is a yes.
    """
    if id(value) in seen or isinstance(value, _INERT + _NAMESPACES):
        return False
    if inspect.isfunction(value) and _assigns_or_draws(value):
        return True
    if inspect.ismethod(value) and _uses_self(value.__func__):
        return True
    if value is print or not callable(value):
        return True
    return any(may_have_effect(item, seen | {id(value)}) for item in _held(value))


def uses_numpy(value: Any, seen: frozenset[int] = frozenset()) -> bool:
    module = value.__name__ if inspect.ismodule(value) else type(value).__module__
    if str(getattr(value, "__module__", module)).split(".")[0] == "numpy":
        return True
    return id(value) not in seen and any(
        uses_numpy(item, seen | {id(value)}) for item in _held(value)
    )


def is_elementwise(function: Any) -> bool:
    """Whether it treats a constant column as it does the scalar."""
    is_plain_ufunc = isinstance(function, np.ufunc) and function.signature is None
    return is_plain_ufunc or any(function is known for known in _ELEMENTWISE)


def _held(value: Any) -> list[Any]:
    """What a callable can reach, besides its arguments."""
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.values()]
    if inspect.ismethod(value):
        return [value.__func__]
    if inspect.isbuiltin(value):
        return [value.__self__]
    if not inspect.isfunction(value):
        call = None if isinstance(value, type) or not callable(value) else value.__call__
        return [call] if inspect.ismethod(call) else []
    codes = list(_codes(value.__code__))
    names = [name for code in codes for name in code.co_names]
    steps = [step for code in codes for step in dis.get_instructions(code)]
    held = [cell.cell_contents for cell in value.__closure__ or ()]
    held += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
    held += [value.__globals__.get(s.argval) for s in steps if s.opname == "LOAD_GLOBAL"]
    for namespace in [item for item in held if isinstance(item, _NAMESPACES)]:
        members = [vars(namespace)[name] for name in names if name in vars(namespace)]
        members = [getattr(m, "__func__", m) if isinstance(namespace, type) else m for m in members]
        # A library's own functions keep caches, which are no concern of the program's.
        held += [m for m in members if isinstance(namespace, type) or not inspect.isfunction(m)]
    return held


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from _codes(constant)


def _uses_self(function: Any) -> bool:
    if not inspect.isfunction(function):
        return True
    code = function.__code__
    this = code.co_varnames[0]
    return this in code.co_cellvars or any(
        this in (step.argval if isinstance(step.argval, tuple) else (step.argval,))
        for step in dis.get_instructions(code)
    )


def _assigns_or_draws(function: types.FunctionType) -> bool:
    outer = function.__code__.co_freevars
    return any(
        step.opname in ("STORE_GLOBAL", "STORE_ATTR")
        or (step.opname == "STORE_DEREF" and step.argval in outer)
        or not _ACTING_NAMES.isdisjoint(code.co_names)
        for code in _codes(function.__code__)
        for step in dis.get_instructions(code)
    )
