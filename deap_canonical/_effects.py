"""Spot primitives that may change state, without calling them."""

import dis
import functools
import inspect
import numbers
import types
from typing import Any

import numpy as np

_INERT = (numbers.Number, str, bytes, tuple, frozenset, type, types.NoneType, np.generic, np.ufunc)
_ACTING_NAMES = {"random", "print"}


def may_have_effect(value: Any, seen: frozenset[int] = frozenset()) -> bool:
    """Whether a callable draws at random, assigns outside itself or holds mutable state.

    A wrong yes costs only a missed rewrite, so any doubt is a yes.
    """
    if id(value) in seen or isinstance(value, (*_INERT, types.ModuleType)):
        return False
    seen |= {id(value)}
    if isinstance(value, functools.partial):
        held = (value.func, *value.args, *value.keywords.values())
        return any(may_have_effect(item, seen) for item in held)
    if inspect.ismethod(value):
        return _uses_self(value.__func__) or may_have_effect(value.__func__, seen)
    if inspect.isfunction(value):
        return _function_acts(value, seen)
    if inspect.isbuiltin(value):
        return value is print or may_have_effect(value.__self__, seen)
    if callable(value):
        return inspect.ismethod(value.__call__) and may_have_effect(value.__call__, seen)
    return True


def _uses_self(function: Any) -> bool:
    code = function.__code__
    this = code.co_varnames[0]
    return this in code.co_cellvars or any(
        this in (step.argval if isinstance(step.argval, tuple) else (step.argval,))
        for step in dis.get_instructions(code)
    )


def _function_acts(function: types.FunctionType, seen: frozenset[int]) -> bool:
    code = function.__code__
    if _ACTING_NAMES.intersection(code.co_names):
        return True
    held = [cell.cell_contents for cell in function.__closure__ or ()]
    held += function.__defaults__ or ()
    for step in dis.get_instructions(code):
        if step.opname in ("STORE_GLOBAL", "STORE_ATTR"):
            return True
        if step.opname == "STORE_DEREF" and step.argval in code.co_freevars:
            return True
        if step.opname == "LOAD_GLOBAL":
            held.append(function.__globals__.get(step.argval))
    return any(may_have_effect(item, seen) for item in held)
