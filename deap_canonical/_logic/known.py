"""The library functions and the kinds of value that are known to be harmless."""

import builtins
import collections
import datetime
import enum
import functools
import math
import operator
import sys
import types
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

Function = Callable[..., Any]


class Known(NamedTuple):
    """A library function that changes nothing, and depends on nothing but its arguments."""

    most_arguments: int = sys.maxsize  # a further one would be numpy's `out`
    elementwise: bool = False  # it cannot tell a constant column from a scalar
    walks: bool = False  # it would use up an iterator
    fresh: bool = False  # its result shares no memory with its arguments
    on_columns: bool = False


def _named(module: types.ModuleType, names: str, known: Known) -> dict[int, Known]:
    return {id(getattr(module, name)): known for name in names.split() if hasattr(module, name)}


_NUMPY = Known(on_columns=True)
_FUNCTIONS = (
    _named(math, " ".join(dir(math)), Known(elementwise=True, fresh=True))
    | _named(math, "fsum prod dist sumprod", Known(walks=True))
    | _named(operator, "add sub mul neg pos abs and_ or_ xor not_ truth", Known(elementwise=True))
    | _named(operator, "lt le gt ge eq ne", Known(elementwise=True))
    | _named(operator, "truediv floordiv mod pow invert inv lshift rshift is_ is_not", Known())
    | _named(builtins, "abs bool int float min max", Known(elementwise=True))
    | _named(builtins, "pow round divmod complex len range isinstance type callable", Known())
    | _named(builtins, "all any sum sorted tuple list zip enumerate reversed", Known(walks=True))
    # Building a closure runs nothing. Whatever calls it is judged by that call.
    | _named(functools, "partial", Known(elementwise=True))
    | _named(np, "errstate float32 float64 int64 bool_ isscalar", Known())
    | _named(np, "where clip", Known(3, elementwise=True, fresh=True, on_columns=True))
    | _named(np, "zeros ones full zeros_like ones_like full_like", _NUMPY._replace(fresh=True))
    | _named(np, "array asarray roll diff sort select isclose isin size shape ndim", _NUMPY)
    | _named(np, "sum mean std var prod min max amin amax any all", Known(2, on_columns=True))
    | _named(np, "cumsum cumprod median argmin argmax round dot", Known(2, on_columns=True))
    | _named(np, "nan_to_num concatenate", Known(1, on_columns=True))
)

# Of numbers, strings, arrays and pandas' columns: attributes that only read, and methods that do,
# with how many arguments they take before `out`.
ATTRIBUTES = frozenset(
    "shape size ndim dtype real imag T values index iloc iat loc at str dt "  # noqa: SIM905
    "year month day hour minute".split()
)
METHODS = dict.fromkeys(
    "abs all any argmax argmin astype bfill copy count cummax cummin cumprod cumsum diff "  # noqa: SIM905
    "endswith eq ewm expanding ffill fillna ge gt is_integer isalpha isdigit isin isna isnull "
    "item le lower lt max mean median min ne notna notnull pct_change prod quantile rank rolling "
    "round shift startswith std strip sum to_numpy upper var".split(),
    1,
) | dict.fromkeys(["between", "clip", "get", "mask", "where"], 2)

_SCALARS = (bool, int, float, complex, str, bytes, range, datetime.date, datetime.datetime)
_CONTAINERS = (list, tuple, set, frozenset, dict, collections.deque)
_DEEPEST = 4
CACHED = type(functools.cache(abs))


def known_function(function: Any) -> Known | None:
    if isinstance(function, np.ufunc):
        # np.frompyfunc makes a ufunc of any Python code, so it must be one of the library's own.
        homes = np, sys.modules.get("scipy.special")
        if any(getattr(home, function.__name__, None) is function for home in homes):
            return Known(function.nin, function.signature is None, fresh=True, on_columns=True)
    pandas = sys.modules.get("pandas")
    if pandas and (function is pandas.isna or function is pandas.notna):
        return Known(elementwise=True)
    return _FUNCTIONS.get(id(function))


def is_column_type(type_: type) -> bool:
    pandas = sys.modules.get("pandas")
    return type_ is np.ndarray or bool(pandas and type_ in (pandas.Series, pandas.DataFrame))


def is_pandas_type(type_: type) -> bool:
    return is_column_type(type_) and type_ is not np.ndarray


def is_narrow(dtype: Any) -> bool:
    """Whether a type or a dtype holds numbers in fewer than 64 bits."""
    if isinstance(dtype, type):
        return issubclass(dtype, np.number) and dtype not in (np.float64, np.int64)
    return getattr(dtype, "kind", "O") in "iuf" and getattr(dtype, "itemsize", 8) < 8


def has_own_comparisons(type_: type) -> bool:
    """Whether ``<`` and its like may mean anything on a type, as on an interval."""
    methods = [getattr(type_, f"__{name}__") for name in ("lt", "le", "gt", "ge", "eq", "ne")]
    inherited = [getattr(method, "__objclass__", None) for method in methods]
    is_plain = all(owner and (owner is object or is_data_type(owner)) for owner in inherited)
    return not is_plain and not is_column_type(type_)


def is_data_type(type_: type) -> bool:
    return type_ in _SCALARS or issubclass(type_, np.generic | enum.Enum) or is_column_type(type_)


def is_data(value: Any, depth: int = _DEEPEST) -> bool:
    """Whether reading a value runs none of the user's code. None may yet become anything."""
    kind = type(value)
    if kind not in _CONTAINERS:
        return is_data_type(kind) and not (kind is np.ndarray and value.dtype == object)
    items = value.values() if kind is dict else value
    return depth > 0 and all(item is None or is_data(item, depth - 1) for item in items)


def is_constant(value: Any) -> bool:
    """Whether a value can never change."""
    if type(value) in (tuple, frozenset):
        return all(map(is_constant, value))
    return value is None or (is_data_type(type(value)) and not is_column_type(type(value)))


def has_constants(module: Any) -> bool:
    """Whether a module's values, such as ``pi``, stay as they are."""
    return module is math or module is np


def as_bit(value: Any) -> bool | None:
    """The truth value that ``value`` is, or None if it is not 0 or 1."""
    if isinstance(value, int | float | np.bool_ | np.number) and value in (0, 1):
        return bool(value)
    return None


def unwrapped(function: Any) -> Any:
    """The Python function that runs when a compiled, cached or wrapped one is called."""
    kind = type(function)
    if kind.__module__.startswith("numba.") and hasattr(function, "py_func"):
        return function.py_func
    if kind is CACHED:
        return function.__wrapped__
    call = next((vars(base)["__call__"] for base in kind.__mro__ if "__call__" in vars(base)), None)
    if isinstance(call, types.FunctionType) and not isinstance(function, type):
        return types.MethodType(call, function)
    return function
