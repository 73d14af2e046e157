"""What the kernels need and numba does not ship: bit counts, pointers, CPython calls, a stream."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, intrinsic, models, register_model, unbox

_compile: Any = partial(
    numba.njit, no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy"
)
# A function that only kernels call: compiled into them on demand, with no wrapper for Python.
helper = _compile()
# The same for a small one that neither makes nor returns an array, and so counts no references.
leaf = _compile(forceinline=True, _nrt=False)

Word = Any  # a uint64, since signed arithmetic must not overflow
Pointer = Any  # indexed like an array, and far cheaper to make and to compile
ZERO: Word = np.uint64(0)
ONE: Word = np.uint64(1)
ALL_BITS = ~ZERO


class _Address(types.Integer):
    """The type of an argument that may be any object: the kernel gets its address."""


OBJECT = _Address("object", np.iinfo(np.intp).bits, True)
register_model(_Address)(models.IntegerModel)


@unbox(_Address)
def _take_address(kind: Any, pointer: Any, state: Any) -> NativeValue:
    return NativeValue(state.builder.ptrtoint(pointer, state.context.get_value_type(kind)))


def _cpython(name: str, result: Any, *arguments: Any) -> Any:
    """A function of CPython's stable ABI. It takes objects by address; kernels hold the GIL."""
    return types.ExternalFunction(name, result(*arguments))


_size = _address = types.intp
length_of = _cpython("PyObject_Size", _size, _address)
list_size = _cpython("PyList_Size", _size, _address)
list_item = _cpython("PyList_GetItem", _address, _address, _size)
object_hash = _cpython("PyObject_Hash", _size, _address)
object_compare = _cpython("PyObject_RichCompareBool", types.intc, _address, _address, types.intc)
EQUAL = np.intc(2)  # Py_EQ
open_buffer = _cpython("PyObject_GetBuffer", types.intc, _address, _address, types.intc)
close_buffer = _cpython("PyBuffer_Release", types.none, _address)
_allocate = _cpython("PyMem_Malloc", _address, _size)
free = _cpython("PyMem_Free", types.none, _address)
_out_of_memory = _cpython("PyErr_NoMemory", _address)


def _instruction(signature: Any, build: Callable[..., Any]) -> Any:
    """A function of one argument, which `build(builder, argument, result_type)` turns into code."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return build(builder, arguments[0], context.get_value_type(signature.return_type))

    return intrinsic(lambda typing_context, value: (signature, generate))


def _pointer_to(kind: Any) -> Any:
    return _instruction(types.CPointer(kind)(_address), lambda ir, at, to: ir.inttoptr(at, to))


ints_at, words_at = _pointer_to(types.int64), _pointer_to(types.uint64)
floats_at, bytes_at = _pointer_to(types.float64), _pointer_to(types.uint8)
shorts_at, longs_at = _pointer_to(types.uint16), _pointer_to(types.uint32)
addresses_at = _pointer_to(_address)
count_bits = _instruction(types.int64(types.uint64), lambda ir, word, _: ir.ctpop(word))
highest_bit = _instruction(
    types.int64(types.uint64),
    lambda ir, word, to: ir.xor(ir.ctlz(word, cgutils.false_bit), to(63)),
)


def _return_exception(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    context.call_conv.return_exc(builder)
    builder.position_at_end(builder.append_basic_block())
    return context.get_dummy_value()


# Leave the kernel with the exception that a CPython call has set.
reraise: Any = intrinsic(lambda typing_context: (types.none(), _return_exception))


@leaf
def reserve(size: int) -> int:
    """The address of `size` bytes, or 0 with MemoryError set."""
    return _allocate(size) or _out_of_memory()


@leaf
def advance(state: Word) -> Word:
    """The next state of Knuth's 64-bit linear congruential generator."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@leaf
def fraction(state: Word) -> Any:
    """The number in [0, 1) that a state stands for."""
    return np.int64(state >> 11) * 2.0**-53


@leaf
def start_stream(seed: float) -> Word:
    """Spread a draw from [0, 1) over the 64 bits of a state."""
    state = advance(np.uint64(np.int64(seed * 2.0**53)))
    return advance(state ^ (state >> 32))
