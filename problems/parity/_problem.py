"""The count of wrong cases, and `register`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from problems._limits import check_whole
from problems.stack_machine import STACK, BooleanMachine, Gene

MAX_BITS = 20
_KOZA_GATES = ("AND", "OR", "NAND", "NOR")
_DEAP_GATES = ("AND", "OR", "XOR", "NOT")


class Parity:
    """Fitness is the number of cases wrong.

    The gates are AND, OR, XOR and NOT, or without `xor` the far harder AND, OR, NAND and NOR.

    >>> Parity(2).evaluate(["x0", "x1", "XOR", "NOT"])
    (0,)
    """

    def __init__(self, bits: int, *, xor: bool = True) -> None:
        bits = check_whole("bits", bits, most=MAX_BITS)
        gates = _DEAP_GATES if xor else _KOZA_GATES
        self.machine = BooleanMachine(bits, operations=gates + STACK)
        self.cases = 2**bits
        numbers = np.arange(self.cases)
        inputs = np.array([(numbers >> bit & 1).astype(bool) for bit in range(bits)])
        self._columns = self.machine.columns(inputs.T)
        # The last word may be filled up with copies of the first case, which must not count.
        wanted, counted = ~np.logical_xor.reduce(inputs), np.ones(self.cases, bool)
        self._wanted, self._counted = (
            int.from_bytes(np.packbits(row).data, "little") for row in (wanted, counted)
        )

    def evaluate(self, individual: Sequence[Gene]) -> tuple[int]:
        output = int.from_bytes(self.machine.run_columns(individual, self._columns).data, "little")
        return (((output ^ self._wanted) & self._counted).bit_count(),)

    def formula(self, individual: Sequence[Gene]) -> str:
        return self.machine.formula(individual)


def register(toolbox: Any, *, bits: int = 6, xor: bool = True, init_len: int = 50) -> Parity:
    """Register `gene`, `individual`, `population` and `evaluate`.

    :param init_len: A new individual has from 1 to this many genes.
    """
    problem = Parity(bits, xor=xor)
    problem.machine.register(toolbox, init_len=init_len)
    toolbox.register("evaluate", problem.evaluate)
    return problem
