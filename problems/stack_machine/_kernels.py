"""Follow the stack once to see what feeds the result, then compute only that, for all cases.

A program's code has two words for each instruction: its opcode, and the bits of its constant.
"""

import numpy as np
from numpy.typing import NDArray

from deap_mhc._shared.jit import helper, kernel
from deap_mhc._shared.words import Pointer, floats_at
from problems.stack_machine import _instructions as op

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Words = NDArray[np.uint64]

_BLOCK = 256  # cases at a time, so that memory does not grow with their number


@kernel("i8[:, ::1](i8[::1])")
def link(code: Ints) -> Ints:
    """Return the steps that the result depends on, ending with its own.

    A step is a position in the program and the steps that are its two operands, or -1.
    """
    opcodes = code[::2]
    stack = np.empty(len(opcodes), np.int64)
    operands = np.full((len(opcodes), 2), -1)
    depth = 0
    for position, opcode in enumerate(opcodes):
        needed = 0 if opcode >= op.CONSTANT else 1 if op.FIRST_UNARY <= opcode <= op.DUP else 2
        if depth < needed:
            continue
        if opcode == op.DUP:
            stack[depth] = stack[depth - 1]
            depth += 1
        elif opcode == op.SWAP:
            stack[depth - 1], stack[depth - 2] = stack[depth - 2], stack[depth - 1]
        else:
            depth -= needed
            for side in range(needed):
                operands[position, side] = stack[depth + side]
            stack[depth] = position
            depth += 1

    live = np.zeros(len(opcodes) + 1, np.bool_)  # the extra place is for the operand -1
    if depth:
        live[stack[depth - 1]] = True
    for position in range(len(opcodes) - 1, -1, -1):
        if live[position]:
            live[operands[position, 0]] = live[operands[position, 1]] = True

    steps = np.empty((len(opcodes), 3), np.int64)
    step_at = np.full(len(opcodes) + 1, -1)
    count = 0
    for position in range(len(opcodes)):
        if live[position]:
            steps[count, 0] = position
            for side in range(2):
                steps[count, 1 + side] = step_at[operands[position, side]]
            step_at[position] = count
            count += 1
    return steps[:count]


@helper
def _check_inputs(code: Ints, inputs: int) -> None:
    for opcode in code[::2]:
        if opcode - op.FIRST_INPUT >= inputs:
            raise ValueError("columns must have a row for each input")


@helper
def _compute(opcode: int, a: Pointer, b: Pointer, out: Pointer, width: int) -> None:
    """A loop for each operation, so that the compiler can vectorise it."""
    if opcode == op.ADD:
        for i in range(width):
            out[i] = a[i] + b[i]
    elif opcode == op.SUB:
        for i in range(width):
            out[i] = a[i] - b[i]
    elif opcode == op.MUL:
        for i in range(width):
            out[i] = a[i] * b[i]
    elif opcode == op.DIV:
        for i in range(width):
            out[i] = a[i] / b[i] if b[i] != 0 else 1.0
    elif opcode == op.SQRT:
        for i in range(width):
            out[i] = np.sqrt(abs(a[i]))
    else:
        for i in range(width):
            if opcode == op.LOG:
                out[i] = np.log(abs(a[i])) if a[i] != 0 else 0.0
            elif opcode == op.EXP:
                out[i] = np.exp(a[i])
            else:
                out[i] = np.sin(a[i]) if opcode == op.SIN else np.cos(a[i])


@helper
def _run_blocks(code: Ints, steps: Ints, values: Floats, columns: Floats, output: Floats) -> None:
    """Inputs are read where they are. Only the other steps use their rows of `values`.

    Rows are passed by address, since counting references to slices costs more than the sums.
    """
    rows = np.empty(len(steps), np.int64)
    for start in range(0, len(output), _BLOCK):
        width = min(_BLOCK, len(output) - start)
        for step in range(len(steps)):
            opcode = code[2 * steps[step, 0]]
            if opcode >= op.FIRST_INPUT:
                offset = (opcode - op.FIRST_INPUT) * columns.strides[0] + 8 * start
                rows[step] = np.int64(columns.ctypes.data) + offset
            else:
                rows[step] = np.int64(values.ctypes.data) + step * values.strides[0]
            if steps[step, 1] >= 0:
                a, b = floats_at(rows[steps[step, 1]]), floats_at(rows[steps[step, 2]])
                _compute(opcode, a, b, floats_at(rows[step]), width)
        for i in range(width):
            output[start + i] = floats_at(rows[-1])[i]


@kernel("f8[::1](i8[::1], f8[:, ::1])")
def run_numbers(code: Ints, columns: Floats) -> Floats:
    _check_inputs(code, len(columns))
    steps, output = link(code), np.zeros(columns.shape[1])
    values, constants = np.empty((len(steps), min(len(output), _BLOCK))), code.view(np.float64)
    for step in range(len(steps)):
        if code[2 * steps[step, 0]] == op.CONSTANT:
            for i in range(values.shape[1]):
                values[step, i] = constants[2 * steps[step, 0] + 1]
    if len(steps):
        _run_blocks(code, steps, values, columns, output)
    return output


@helper
def _gate(opcode: int, a: int, b: int) -> int:
    if opcode == op.AND:
        return a & b
    if opcode == op.OR:
        return a | b
    if opcode == op.NAND:
        return ~(a & b)
    if opcode == op.NOR:
        return ~(a | b)
    return a ^ b if opcode == op.XOR else ~a


@kernel("u8[::1](i8[::1], u8[:, ::1])")
def run_bits(code: Ints, columns: Words) -> Words:
    opcodes = code[::2]
    _check_inputs(code, len(columns))
    steps, words = link(code), columns.shape[1]
    output = np.zeros(words, np.uint64)
    values = np.empty((len(steps), min(words, _BLOCK)), np.uint64)
    for start in range(0, words if len(steps) else 0, _BLOCK):
        width = min(_BLOCK, words - start)
        for step in range(len(steps)):
            opcode, a, b = opcodes[steps[step, 0]], steps[step, 1], steps[step, 2]
            if opcode >= op.FIRST_INPUT:
                for i in range(width):
                    values[step, i] = columns[opcode - op.FIRST_INPUT, start + i]
            else:
                for i in range(width):
                    values[step, i] = _gate(opcode, values[a, i], values[b, i])
        for i in range(width):
            output[start + i] = values[-1, i]
    return output
