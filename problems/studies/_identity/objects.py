"""What an object consists of. Mostly that is what pickle would save of it."""

import array
import ctypes
import functools
import gc
import inspect
import io
import itertools
import operator
import os
import random
import re
import sys
import threading
import weakref
from collections.abc import Mapping
from types import CodeType, FunctionType
from typing import Any

import cloudpickle
import numpy as np

from problems.studies._identity.libraries import is_library

# The generators behind ``random`` and ``numpy.random``, which are seeded before each run.
SEEDED_GENERATORS = (vars(random)["_inst"], vars(np.random.mtrand)["_rand"])

CACHED_FUNCTION = type(functools.cache(int))

# These carry work or messages about, and hold nothing that a result uses.
_PLUMBING = re.compile(
    r"(_abc|filelock|ipykernel|IPython|logging|rich|threading|tqdm)\.|_thread\.R?[Ll]ock"
    r"|concurrent\..*Executor|multiprocessing\.(context|pool|synchronize)\.|distributed\..*Client"
)


class Opaque(Exception):
    """An object does not show what it holds."""


def pieces(value: Any) -> list[Any]:
    """The values that, with its type, decide how an object behaves."""
    if any(value is shared for shared in (*SEEDED_GENERATORS, os.environ, sys.modules)):
        return []
    kind = f"{type(value).__module__}.{type(value).__name__}"
    if _PLUMBING.match(kind) or value is sys.stdout or value is sys.stderr:
        return []
    if isinstance(value, io.IOBase) and not isinstance(value, io.StringIO | io.BytesIO):
        return [getattr(value, "name", None)] if not value.closed and value.readable() else []
    if isinstance(value, np.ndarray):
        return _array_pieces(value)
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, itertools.repeat):
        return repeat_arguments(value)
    if isinstance(value, itertools.count):
        return [repr(value)]
    if isinstance(value, threading.local):
        return [vars(value)]
    if isinstance(value, weakref.ref):
        return [value()]
    if isinstance(value, ctypes.CDLL):
        return [value._name]
    if isinstance(value, np.vectorize):  # less what it keeps from earlier calls
        return [value.pyfunc, value.otypes, value.excluded, value.signature]
    if isinstance(value, np.ufunc):  # one from frompyfunc hides its function
        return [value.__name__, *filter(inspect.isfunction, gc.get_referents(value))]
    if kind.startswith("deap_canonical.") and kind.endswith(".Logic"):  # less its counts of use
        return [{k: v for k, v in value.__getstate__().items() if k not in ("calls", "fallbacks")}]
    if kind.startswith("numba."):
        return _numba_pieces(value)
    return _pickled_pieces(value)


def repeat_arguments(repeat: Any) -> list[Any]:
    """Python 3.14 no longer pickles one, and DEAP keeps them in penalties and primitive sets."""
    times = operator.length_hint(repeat, -1)
    return [gc.get_referents(repeat)[-1], *([times] if times >= 0 else [])]


def _array_pieces(value: Any) -> list[Any]:
    plain = np.asarray(value)
    cells = plain.tolist() if plain.dtype.hasobject else plain.tobytes()
    attributes = None if isinstance(value, np.memmap) else getattr(value, "__dict__", None)
    return [str(plain.dtype), plain.shape, cells, attributes]


def _numba_pieces(value: Any) -> list[Any]:
    """The Python behind compiled code. Its pickle holds a random id and what was compiled."""
    compiled = getattr(value, "_dispatcher", value)
    if function := getattr(compiled, "py_func", None) or getattr(value, "_pyfunc", None):
        is_fixed = not getattr(compiled, "_can_compile", True) or getattr(value, "_frozen", False)
        signatures = list(compiled.overloads) if is_fixed else getattr(value, "_sig", None)
        options = getattr(compiled, "targetoptions", None), getattr(compiled, "locals", None)
        return [function, str(signatures), *options]
    if hasattr(value, "jit_methods"):  # what stands behind a jitclass
        return [value.jit_methods, value.jit_props, value.jit_static_methods, str(value.struct)]
    if isinstance(value, sys.modules["numba"].types.Type):
        return [str(value)]
    if hasattr(value, "__iter__"):  # a typed list or dict
        return list(value.items() if hasattr(value, "items") else value)
    raise Opaque


def _pickled_pieces(value: Any) -> list[Any]:
    attributes = getattr(value, "__dict__", None)
    reducer = cloudpickle.Pickler.dispatch_table.get(type(value))
    try:
        recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:  # each class refuses in its own way
        if isinstance(value, functools.cached_property) or _is_plain_python(type(value)):
            return [attributes]
        raise Opaque from None
    if isinstance(recipe, str):  # saved by name, as a function under functools.cache is
        return [recipe, getattr(value, "__wrapped__", None)]
    maker, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
    # The user's own __getstate__ may leave out something that matters, and so does an array's.
    is_whole = is_library(type(value).__module__) and not isinstance(value, array.array)
    return [maker, arguments, state, [*(items or ())], [*(pairs or ())], is_whole or attributes]


def _is_plain_python(kind: type) -> bool:
    """Whether an instance has no state besides its ``__dict__``."""
    return all(
        not is_library(base.__module__) and "__slots__" not in vars(base)
        for base in kind.__mro__[:-1]
    )


def remembers(value: Any) -> bool:
    """Whether this is a function of the user's that keeps results, or machine code, for later."""
    if type(value) is CACHED_FUNCTION:
        return is_users_function(value.__wrapped__)
    return type(value).__name__ == "CPUDispatcher" and is_users_function(value.py_func)


def code_pieces(code: CodeType) -> list[Any]:
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
    variables = code.co_names, code.co_varnames, code.co_freevars
    handlers = getattr(code, "co_exceptiontable", None)
    return [code.co_code, code.co_consts, code.co_flags, arguments, variables, handlers]


def is_made_to_order(kind: type) -> bool:
    """Whether a library built this class from the user's values, as ``creator.create`` does."""
    if type(kind).__name__ in ("MetaCreator", "MetaEphemeral", "JitClassType"):
        return True
    if kind.__module__ in ("abc", "types"):  # where make_dataclass and new_class put theirs
        return getattr(sys.modules[kind.__module__], kind.__name__, None) is not kind
    return "<locals>" in kind.__qualname__


def users_patches(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The user's functions, methods and properties in a library's class or module."""
    return {name: value for name, value in namespace.items() if is_users_function(_bare(value))}


def _bare(value: Any) -> Any:
    kind = type(value)  # isinstance would wake a lazy module
    if kind in (staticmethod, classmethod):
        return value.__func__
    if kind in (functools.partial, functools.partialmethod):
        return value.func
    return value.fget if kind is property else value


def is_users_function(value: Any) -> bool:
    """Not one that a library generates, as for a dataclass: its globals may be no module's."""
    module = value.__globals__.get("__name__") if type(value) is FunctionType else None
    return module in sys.modules and not is_library(module)
