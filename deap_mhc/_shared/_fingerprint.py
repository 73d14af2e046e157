"""Tell whether a kernel would compile to the same code as before.

numba builds into a kernel the functions that it calls and the values of the globals that they
read. So those are what is compared, as they stand in memory: a file may have changed since it was
imported, and a constant may have been computed from any other.
"""

import enum
import hashlib
import pickle
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = {"numpy", "numba", "llvmlite", *sys.stdlib_module_names} - {"__main__"}


def ingredients(root: Any) -> Iterator[Any]:
    """Every function, class and constant that `root` can reach by name, in a fixed order."""
    waiting = [root]
    met: list[int] = []
    while waiting:
        value = waiting.pop()
        if callable(value):
            if id(value) in met:
                yield met.index(id(value))
                continue
            met.append(id(value))
        if isinstance(value, tuple):
            yield from (type(value), len(value))
            waiting += value
        elif _is_ours(value) and hasattr(value, "__wrapped__"):
            waiting += getattr(value, "signature", None), value.__wrapped__
        elif _is_ours(value) and isinstance(value, FunctionType):
            yield value
            waiting += getattr(value, "signature", None), value.__defaults__, *_read_by(value)
        else:
            yield value


def fingerprint(parts: Iterable[Any]) -> str:
    digest = hashlib.sha256(np.__version__.encode())
    for part in parts:
        digest.update(_as_bytes(part))
    return digest.hexdigest()[:16]


def _is_ours(value: Any) -> bool:
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return isinstance(module, str) and module.partition(".")[0] not in _LIBRARIES


def _read_by(function: FunctionType) -> list[Any]:
    """The enclosed and global values that a function names, and those of the modules among them."""
    names = _names(function.__code__)
    values = [cell.cell_contents for cell in function.__closure__ or ()]
    values += [function.__globals__[name] for name in names if name in function.__globals__]
    opened = set()
    for value in values:  # which grows, as one module may lead to another
        if isinstance(value, ModuleType) and _is_ours(value) and value not in opened:
            opened.add(value)
            values += [vars(value)[name] for name in names if name in vars(value)]
    return values


def _names(code: CodeType) -> list[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def _as_bytes(part: Any) -> bytes:
    if isinstance(part, FunctionType) and _is_ours(part):
        part = part.__code__
    if isinstance(part, CodeType):
        # Not marshal: its old formats refuse Python 3.14's code, and its new ones vary by run.
        constants = b",".join(map(_as_bytes, part.co_consts))
        return part.co_code + constants + repr((part.co_names, part.co_varnames)).encode()
    if isinstance(part, ModuleType):
        return part.__name__.encode()
    if isinstance(part, enum.EnumMeta):
        return repr(dict(part.__members__)).encode()
    if isinstance(part, type):
        return repr((part, getattr(part, "_fields", None))).encode()
    if isinstance(part, np.ndarray | np.generic):
        return pickle.dumps(part)  # its repr leaves out digits and items
    return f"{getattr(part, '__module__', '')} {getattr(part, '__qualname__', part)!r}".encode()
