"""All use of CPython's C API. It lets kernels read a list, which costs less than converting one.

Objects are passed by address. Three rules keep this safe for any input:

- No Python code runs. Only *plain* objects are hashed or compared: ints, floats, strings, objects
  that equal nothing but themselves, and flat tuples, named tuples and lists of these.
- So while a kernel holds the GIL, no list changes and no item is freed. The caller owns each list,
  the list owns its items, and nothing here takes a reference that it would have to give back.
- Every result is checked. A failure leaves no exception set, and comes back as FAILED.
"""

import sys
from types import BuiltinFunctionType
from typing import Any

import numpy as np

from .._shared.jit import helper, inlined, instruction
from .._shared.words import Pointer, bits_of, floats_at, ints_at, to_int

FAILED = -1  # which is no length, address or hash

# An object's header ends with its type. A list goes on with its size, its items and its capacity,
# a tuple with its size, and a float with its value.
_HEADER = object.__basicsize__ // 8
_TUPLE_ITEMS = tuple.__basicsize__  # in bytes
CAN_READ_ITEMS = list.__basicsize__ == 8 * (_HEADER + 3) and "free-threading" not in sys.version

# Compiled code is cached across processes, so it gets the addresses of types as an argument.
_TYPES = [object, tuple, list, float, int, str, bool, BuiltinFunctionType]
TYPES, _TYPE_COUNT = id(_TYPES), len(_TYPES)
_OBJECT, _TUPLE, _LIST, _FLOAT = range(4)  # from float on, scalars that compare by value
_PY_EQ, _PY_TP_COMPARE, _PY_TPFLAGS_TUPLE_SUBCLASS = 2, 67, 1 << 26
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
_flags_of = _function("PyType_GetFlags", "uint32(intp)")
_slot_of = _function("PyType_GetSlot", "intp(intp, intc)")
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
    return _failure() if size == FAILED else size


@helper
def list_item(items: int, place: int) -> int:
    """One item's address. Without a GIL, nobody else may have the list."""
    return _list_item(items, place) or _failure()


@helper
def list_items(items: int) -> Pointer:
    """The items of what `list_size` has shown to be a list. It needs `CAN_READ_ITEMS`."""
    return ints_at(ints_at(items)[_HEADER + 1])


@helper
def _type_of(item: int) -> int:
    return ints_at(item)[_HEADER - 1]


@helper
def _compares_as(kind: int, base: int) -> bool:
    return _slot_of(kind, _PY_TP_COMPARE) == _slot_of(base, _PY_TP_COMPARE)


@inlined
def _scalar_hash(item: int, types: Pointer) -> int:
    """Bits on which equal objects agree, or FAILED if this is no plain scalar."""
    if not item:  # a field of a record that is still being built
        return FAILED
    kind = _type_of(item)
    if kind == types[_FLOAT]:
        value = floats_at(item)[_HEADER]
        if value > np.floor(value):  # it equals no int, so its bits will do, and sooner
            return bits_of(value)
    for known in range(_FLOAT, _TYPE_COUNT):
        if kind == types[known]:
            return _hash(item)
    return item if _compares_as(kind, types[_OBJECT]) else FAILED


@inlined
def plain_hash(item: int, types: Pointer) -> int:
    """63 mixed bits on which equal objects agree, or FAILED if the object is not plain."""
    kind = _type_of(item)
    if kind == types[_LIST]:
        fields, size = list_items(item), ints_at(item)[_HEADER]
    elif kind == types[_TUPLE] or _is_named_tuple(kind, types):
        fields, size = ints_at(item + _TUPLE_ITEMS), ints_at(item)[_HEADER]
    else:
        scalar = _scalar_hash(item, types)
        return _failure() if scalar == FAILED else to_int(np.uint64(scalar) * _ODD >> 1)
    mixed = _ODD
    for place in range(size):
        scalar = _scalar_hash(fields[place], types)
        if scalar == FAILED:
            return _failure()
        mixed = (mixed ^ mixed >> 29) * _ODD + np.uint64(scalar)
    return to_int(mixed * _ODD >> 1)


@helper
def _is_named_tuple(kind: int, types: Pointer) -> bool:
    """Or any other subclass of tuple that keeps its `==`."""
    return _flags_of(kind) & _PY_TPFLAGS_TUPLE_SUBCLASS != 0 and _compares_as(kind, types[_TUPLE])


@helper
def _failure() -> int:
    _clear_error()
    return FAILED


@helper
def are_equal(first: int, second: int) -> int:
    """1, 0 or FAILED, for two objects that `plain_hash` has taken."""
    equal = _compare(first, second, _PY_EQ)
    return _failure() if equal == FAILED else equal
