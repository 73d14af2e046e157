"""Turn a program's genes into the code that the kernels run."""

import struct
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from problems.stack_machine._instructions import CONSTANT, FIRST_INPUT, OPERATIONS, Gene

_encode = struct.Struct("qd").pack  # an opcode and a constant


class Assembler(dict[Gene, bytes]):
    """The code of each named instruction. A constant is encoded when it is looked up."""

    def __init__(self, operations: Sequence[str], inputs: Sequence[str], constants: bool) -> None:
        self.update((name, _encode(OPERATIONS.index(name), 0)) for name in operations)
        self.update((name, _encode(opcode, 0)) for opcode, name in enumerate(inputs, FIRST_INPUT))
        self._has_constants = constants

    def __missing__(self, gene: Gene) -> bytes:
        if not self._has_constants:
            raise _no_instruction(gene)
        try:
            return _encode(CONSTANT, gene)
        except struct.error:
            raise _no_instruction(gene) from None

    def assemble(self, program: Sequence[Gene]) -> NDArray[np.int64]:
        try:
            code = bytearray().join(map(self.__getitem__, program))
        except TypeError:  # a gene that cannot be looked up, such as a list
            for gene in program:
                if not isinstance(gene, Hashable):
                    raise _no_instruction(gene) from None
            raise
        return np.frombuffer(code, np.int64)


def _no_instruction(gene: Any) -> ValueError:
    return ValueError(f"{gene!r} is not an instruction of this machine")
