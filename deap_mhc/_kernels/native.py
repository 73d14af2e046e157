"""What the kernels need and numba does not ship: bit counts, CPython calls, a random stream."""

from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic

# A function that only kernels call: compiled into them on demand, with no wrapper for Python.
helper: Any = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy")
# The same for one that neither makes nor returns an array, and so need not count references.
leaf: Any = numba.njit(
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
    error_model="numpy",
    forceinline=True,
    _nrt=False,
)

ZERO, ONE = np.uint64(0), np.uint64(1)
ALL_BITS = ~ZERO

# Functions of CPython's stable ABI. An object is passed as its id, and kernels hold the GIL.
_object = types.intp
list_size = types.ExternalFunction("PyList_Size", types.intp(_object))
list_item = types.ExternalFunction("PyList_GetItem", _object(_object, types.intp))
object_hash = types.ExternalFunction("PyObject_Hash", types.intp(_object))
object_compare = types.ExternalFunction(
    "PyObject_RichCompareBool", types.intc(_object, _object, types.intc)
)
EQUAL = np.intc(2)  # Py_EQ


@intrinsic
def reraise(typing_context: Any) -> Any:
    """Leave the kernel with the exception that a CPython call has set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.call_conv.return_exc(builder)
        builder.position_at_end(builder.append_basic_block())
        return context.get_dummy_value()

    return types.none(), generate


@intrinsic
def count_bits(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic
def highest_bit(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = builder.ctlz(arguments[0], context.get_constant(types.boolean, False))
        return builder.xor(zeros, zeros.type(63))

    return types.uint64(types.uint64), generate


@leaf
def advance(state: np.uint64) -> np.uint64:
    """The next state of Knuth's 64-bit linear congruential generator."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@leaf
def fraction(state: np.uint64) -> float:
    """The number in [0, 1) that a state stands for."""
    return np.int64(state >> 11) * 2.0**-53  # type: ignore[return-value]


@leaf
def start_stream(seed: float) -> np.uint64:
    """Spread a draw from [0, 1) over the 64 bits of a state."""
    state = advance(np.uint64(np.int64(seed * 2.0**53)))
    return advance(state ^ (state >> 32))
