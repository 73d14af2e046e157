"""Machine words: their bits, and pointers to them."""

from typing import Any

import numpy as np

from .jit import instruction

Word = Any  # a uint64, since signed arithmetic must not overflow
Pointer = Any  # indexed like an array, and far cheaper to make and to compile
ZERO: Word = np.uint64(0)
ONE: Word = np.uint64(1)
ALL_BITS = ~ZERO
to_int: Any = np.int64  # `int`, which numba would compile anew for each type


def _pointer_to(kind: str) -> Any:
    @instruction(f"CPointer({kind})(intp)")
    def at(builder: Any, result: Any, address: Any) -> Any:
        return builder.inttoptr(address, result)

    return at


ints_at, floats_at = _pointer_to("int64"), _pointer_to("float64")
shorts_at = _pointer_to("uint16")


@instruction("int64(float64)")
def bits_of(builder: Any, result: Any, value: Any) -> Any:
    return builder.bitcast(value, result)


@instruction("int64(uint64)")
def count_bits(builder: Any, result: Any, word: Any) -> Any:
    return builder.ctpop(word)


@instruction("int64(uint64)")
def highest_bit(builder: Any, result: Any, word: Any) -> Any:
    """The place of the highest set bit. There must be one."""
    from llvmlite.ir import IntType

    return builder.xor(builder.ctlz(word, IntType(1)(1)), result(63))


# numba compiles `min` and `max` anew for each mix of types and constants, which adds up.
@instruction("int64(int64, int64)")
def smaller(builder: Any, result: Any, x: Any, y: Any) -> Any:
    return builder.select(builder.icmp_signed("<", x, y), x, y)


@instruction("int64(int64, int64)")
def larger(builder: Any, result: Any, x: Any, y: Any) -> Any:
    return builder.select(builder.icmp_signed(">", x, y), x, y)
