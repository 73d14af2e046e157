"""Pickles of DEAP scripts: cloudpickle's, mended where they would change a run."""

import contextlib
import functools
import gc
import io
import itertools
import operator
import random
import sys
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from problems.studies._code import is_users_module

# The generators behind ``random`` and ``numpy.random``, which are seeded before each run.
SEEDED_GENERATORS = (vars(random)["_inst"], vars(np.random.mtrand)["_rand"])

_CACHED_FUNCTION = type(functools.cache(int))
_FUNCTION_STATE = ("__name__", "__qualname__", "__defaults__", "__kwdefaults__", "__dict__")


class Packer(cloudpickle.Pickler):
    """Makes one pickle, and notes the user's ``modules`` and the ``script``'s definitions in it."""

    def __init__(self) -> None:
        self._content = io.BytesIO()
        super().__init__(self._content)
        self.modules: set[str] = set()
        self.script: dict[str, Any] = {}

    def pack(self, value: Any) -> bytes:
        self.dump(value)
        return self._content.getvalue()

    def reducer_override(self, value: Any) -> Any:
        # ``toolbox.register("gene", random.randint, 0, 1)`` holds the generator behind the
        # module. A copy of it would ignore the seed and give every run the same draws.
        for index, generator in enumerate(SEEDED_GENERATORS):
            if value is generator:
                return _generator, (index,)
        if type(value).__name__ == "MetaCreator":
            return _creator_recipe(value)
        if type(value) is itertools.repeat:  # DEAP keeps these, and Python 3.14 cannot pickle one
            times = operator.length_hint(value, -1)
            return itertools.repeat, (gc.get_referents(value)[-1], *([times] if times >= 0 else []))
        if isinstance(value, ModuleType) and is_users_module(value.__name__):
            self.modules.add(value.__name__)
        home = home_of(value)
        if home == "__main__":
            self.script[value.__qualname__] = value
        elif home and is_users_module(home):
            self.modules.add(home)
            return value.__qualname__
        if type(value) is _CACHED_FUNCTION and home in (None, "__main__"):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


class ModulePacker(Packer):
    """For a module's values. Its lambdas go on sharing its globals, which cloudpickle copies."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is FunctionType and not home_of(value):
            name = value.__globals__.get("__name__", "")
            if is_users_module(name) and vars(sys.modules[name]) is value.__globals__:
                state = {key: getattr(value, key) for key in _FUNCTION_STATE}, value.__closure__
                parts = value.__code__, sys.modules[name]
                return _empty_function, parts, state, None, None, _fill_function
        return super().reducer_override(value)


def home_of(value: Any) -> str | None:
    """The module in which a function or class is found under its own name, if it is."""
    is_wrapper = callable(value) and "__wrapped__" in getattr(value, "__dict__", ())
    if not (is_wrapper or isinstance(value, FunctionType | type)):
        return None
    module = value.__module__
    found = sys.modules.get(module)
    for part in getattr(value, "__qualname__", "").split("."):
        found = getattr(found, part, None)
    return module if found is value else None


def creator_classes() -> list[type]:
    """Unpickling these defines them in the worker's ``deap.creator``."""
    creator = sys.modules.get("deap.creator")
    if creator is None:
        return []
    return [kind for kind in vars(creator).values() if isinstance(kind, creator.MetaCreator)]


def _creator_recipe(kind: Any) -> tuple[Any, ...]:
    """DEAP's own loses attributes that were set later, and a class whose name was used again."""
    creator = sys.modules["deap.creator"]
    is_current = getattr(creator, kind.__name__, None) is kind
    made_anew = ("__init__", "__dict__", "__weakref__")
    attributes = {name: value for name, value in vars(kind).items() if name not in made_anew}
    maker = creator.meta_create if is_current else creator.MetaCreator
    return maker, kind.reduce_args, attributes, None, None, _set_attributes


def _empty_function(code: CodeType, module: ModuleType) -> FunctionType:
    return FunctionType(code, vars(module), closure=tuple(CellType() for _ in code.co_freevars))


def _fill_function(function: Any, state: tuple[dict[str, Any], Any]) -> None:
    attributes, cells = state
    _set_attributes(function, attributes)
    for cell, original in zip(function.__closure__ or (), cells or ()):
        with contextlib.suppress(ValueError):  # not assigned yet
            cell.cell_contents = original.cell_contents


def _set_attributes(owner: Any, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(owner, name, value)


def _generator(index: int) -> Any:
    return SEEDED_GENERATORS[index]


def _cached(function: Any, options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)
