"""What tells an object from others of its name: the state that pickle would send to a worker."""

import copyreg
import inspect
import os
import pickle
from typing import Any

from deap import creator, gp

from problems.studies._code import digest
from problems.studies._labels import Inner, by_name, describe
from problems.studies._running.packing import SEEDED_GENERATORS


def digest_of_rest(value: Any, is_run: bool) -> str:
    """Empty if ``describe`` tells all of the value. Raises if a part cannot be compared."""
    shown = describe(value)
    if is_run and inspect.isfunction(value):  # its name and its defaults are compared apart
        value, shown = _held_by(value), []
    known: dict[int, tuple[Any, str]] = {}  # it holds each object, so that no id is used twice

    def other(value: Any, inner: Inner) -> str:
        if id(value) not in known:
            state = _state(value)
            text = state if isinstance(state, str) else digest(repr(inner(state)).encode())
            known[id(value)] = value, text
        return known[id(value)][1]

    whole = repr(describe(value, other))
    return "" if whole == repr(shown) else digest(whole.encode())


def _held_by(function: Any) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def _state(value: Any) -> str | list[Any]:
    """A name, if there is no more to the value, or else its parts."""
    if type(value) is bytes:
        return f"bytes {digest(value)}"
    if isinstance(value, os.PathLike) or any(value is each for each in SEEDED_GENERATORS):
        return by_name(value)
    if inspect.ismodule(value):
        return f"module {value.__name__}"
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if inspect.isfunction(value):
        if value.__code__.co_name == "<lambda>":
            raise ValueError("a lambda has no name, so use def")
        parts = [_held_by(value), value.__defaults__, value.__kwdefaults__, vars(value)]
        return [by_name(value), *parts] if any(parts) else by_name(value)
    if isinstance(value, creator.MetaCreator):
        return list(value.reduce_args)
    if isinstance(value, gp.MetaEphemeral):  # whose pickle holds an address
        return [value.name, value.func, value.ret]
    if type(value).__module__.startswith("numba.") and hasattr(value, "py_func"):  # likewise
        return [value.py_func]
    if not inspect.isclass(value):
        reducer: Any = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        if not isinstance(reduced, str):
            return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]
    pickle.dumps(value)  # raises unless the name leads back to the value
    is_named = inspect.isclass(value) or inspect.isroutine(value)
    return by_name(value) if is_named else f"{by_name(value)} {reduced}"
