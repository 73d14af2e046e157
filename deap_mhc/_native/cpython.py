"""All use of CPython's C API. It lets kernels read a list, which costs less than converting one.

Objects are passed by address. Three rules keep this safe for any input:

- No Python code runs. Only *plain* objects are hashed or compared: ints, floats, strings, objects
  that equal nothing but themselves, and flat tuples of these.
- So while a kernel holds the GIL, no list changes and no item is freed. The caller owns each list,
  the list owns its items, and nothing here takes a reference that it would have to give back.
- Every result is checked. A failure leaves no exception set, and comes back as FAILED.
"""

import sys
from types import BuiltinFunctionType
from typing import Any

import numpy as np

from .._shared.jit import helper, instruction
from .._shared.words import Pointer, bits_of, ints_at, to_int

FAILED = -1  # which is no length, address or hash

# An object's header ends with its type. A list goes on with its size, its items and its capacity.
_HEADER = object.__basicsize__ // 8
CAN_READ_ITEMS = list.__basicsize__ == 8 * (_HEADER + 3) and "free-threading" not in sys.version

# Compiled code is cached across processes, so it gets the addresses of types as an argument.
_TYPES = [object, tuple, float, int, str, bool, BuiltinFunctionType]
TYPES, _TYPE_COUNT = id(_TYPES), len(_TYPES)
_OBJECT, _TUPLE, _FLOAT = range(3)  # from float on, they compare by value
_PY_EQ, _PY_TP_COMPARE = 2, 67
_ODD = np.uint64(0x2545F4914F6CDD1D)


def _function(name: str, signature: str) -> Any:
    returns_nothing = signature.startswith("void")

    @instruction(signature)
    def call(builder: Any, result: Any, *arguments: Any) -> Any:
        from llvmlite import ir

        kind = ir.FunctionType(
            ir.VoidType() if returns_nothing else result, [each.type for each in arguments]
        )
        function = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
        value = builder.call(function, arguments)
        return None if returns_nothing else value

    return call


_list_size = _function("PyList_Size", "intp(intp)")
_list_item = _function("PyList_GetItem", "intp(intp, intp)")
_tuple_size = _function("PyTuple_Size", "intp(intp)")
_tuple_item = _function("PyTuple_GetItem", "intp(intp, intp)")
_slot_of = _function("PyType_GetSlot", "intp(intp, intc)")
# These three cannot fail on a float, or on `bytes`.
_float_value = _function("PyFloat_AsDouble", "float64(intp)")
bytes_size = _function("PyBytes_Size", "intp(intp)")
bytes_start = _function("PyBytes_AsString", "intp(intp)")
_hash = _function("PyObject_Hash", "intp(intp)")
_compare = _function("PyObject_RichCompareBool", "intc(intp, intp, intc)")
_clear_error = _function("PyErr_Clear", "void()")
# The address of that many bytes, or 0. It sets no exception.
allocate = _function("PyMem_Malloc", "intp(intp)")
free = _function("PyMem_Free", "void(intp)")


@helper
def list_size(items: int) -> int:
    """The true length of a list, whatever its `__len__` says."""
    size = _list_size(items)
    if size == FAILED:
        _clear_error()
    return size


@helper
def list_item(items: int, place: int) -> int:
    """One item's address. Without a GIL, nobody else may have the list."""
    item = _list_item(items, place)
    if not item:
        _clear_error()
    return item or FAILED


@helper
def list_items(items: int) -> Pointer:
    """The items of what `list_size` has shown to be a list. It needs `CAN_READ_ITEMS`."""
    return ints_at(ints_at(items)[_HEADER + 1])


@helper
def plain_hash(item: int, types: Pointer) -> int:
    """63 mixed bits on which equal objects agree, or FAILED if the object is not plain."""
    is_tuple = ints_at(item)[_HEADER - 1] == types[_TUPLE]
    mixed, place, size = _ODD, 0, _tuple_size(item) if is_tuple else 1
    while place < size:
        part = _tuple_item(item, place) if is_tuple else item
        kind, known = ints_at(part)[_HEADER - 1] if part else 0, _FLOAT
        while known < _TYPE_COUNT and kind != types[known]:
            known += 1
        value = _float_value(part) if known == _FLOAT else 0.0
        if value > np.floor(value):  # it equals no int, so its bits will do, and sooner
            part = bits_of(value)
        elif known < _TYPE_COUNT:
            part = _hash(part)
        elif not kind or _slot_of(kind, _PY_TP_COMPARE) != _slot_of(types[_OBJECT], _PY_TP_COMPARE):
            part = FAILED
        if part == FAILED:
            _clear_error()
            return FAILED
        mixed, place = (mixed ^ mixed >> 29) * _ODD + np.uint64(part), place + 1
    return to_int(mixed * _ODD >> 1)


@helper
def are_equal(first: int, second: int) -> int:
    """1, 0 or FAILED, for two objects that `plain_hash` has taken."""
    equal = _compare(first, second, _PY_EQ)
    if equal == FAILED:
        _clear_error()
    return equal
