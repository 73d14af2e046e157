"""The two machines, for numbers and for truth values: their genes, running and printing."""

import math
import random
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from problems._genomes import register_population
from problems._individuals import GenomeMin
from problems._limits import MOST_COLUMNS, check_whole
from problems.stack_machine import _kernels
from problems.stack_machine._assembler import Assembler
from problems.stack_machine._formula import formula
from problems.stack_machine._instructions import (
    ARITHMETIC,
    GATES,
    OPERATIONS,
    STACK,
    Gene,
)

_PUSH_SHARE = 1 / 3  # of drawn genes. With more, values pile up and most code feeds nothing.
_CONSTANT_SHARE = 1 / 4  # of those


def _are_finite(values: Iterable[Any]) -> bool:
    return all(isinstance(value, Real) and math.isfinite(value) for value in values)


class _Machine:
    """What both machines share. An instruction that lacks an operand does nothing."""

    _OPERATIONS: ClassVar[tuple[str, ...]]
    _HAS_CONSTANTS: ClassVar[bool]

    def __init__(
        self, inputs: int | Sequence[str], *, operations: Sequence[str] | None = None
    ) -> None:
        if isinstance(inputs, str):
            raise TypeError(f"inputs must be a count or a list of names, got {inputs!r}")
        if isinstance(inputs, int | np.integer):
            check_whole("the number of inputs", inputs, 0, MOST_COLUMNS)
            inputs = [f"x{index}" for index in range(inputs)]
        self.inputs = tuple(map(str, inputs))
        self.operations = self._OPERATIONS if operations is None else tuple(operations)
        if not self.operations or not set(self.operations) <= set(self._OPERATIONS):
            raise ValueError(f"operations must be some of {self._OPERATIONS}, got {operations!r}")
        if not self.inputs or len(set(self.inputs) - set(OPERATIONS)) < len(self.inputs):
            raise ValueError(
                f"inputs must be one or more distinct names that no operation has, got {inputs!r}"
            )
        self._assemble = Assembler(self._OPERATIONS, self.inputs, self._HAS_CONSTANTS).assemble

    def gene(self, rng: Any = random) -> Gene:
        """Draw an instruction."""
        if rng.random() < _PUSH_SHARE:
            return self._operand(rng)
        return self.operations[int(rng.random() * len(self.operations))]

    def register(self, toolbox: Any, *, init_len: int = 50) -> None:
        """Register `gene`, `individual` and `population`."""
        register_population(toolbox, self._individual, init_len)
        toolbox.register("gene", self.gene)

    def formula(self, program: Sequence[Gene]) -> str:
        """What the program computes, without dead code."""
        genes = list(program)
        return formula(genes, _kernels.link(self._assemble(genes)).tolist(), self.inputs)

    def _individual(self, init_len: int) -> GenomeMin:
        return GenomeMin(self.gene() for _ in range(random.randint(1, init_len)))

    def _operand(self, rng: Any) -> Gene:
        return self.inputs[int(rng.random() * len(self.inputs))]

    def _transposed(self, cases: ArrayLike, dtype: type) -> NDArray[Any]:
        table: NDArray[Any] = np.asarray(cases, dtype)
        if table.ndim != 2 or table.shape[1] != len(self.inputs):
            raise ValueError(
                f"cases must have the shape (cases, {len(self.inputs)}), got {table.shape}"
            )
        return np.array(table.T, order="C")


class Machine(_Machine):
    """A machine for numbers, whose new constants come from the range `constants`.

    `DIV` by zero gives 1, `LOG` and `SQRT` take the absolute value, and `LOG` of zero gives 0.

    >>> machine = Machine(["x"])
    >>> program = ["ADD", "x", 0.5, "SUB", "DUP", "MUL"]
    >>> machine.formula(program)
    't1 = x - 0.5; t1 * t1'
    >>> machine.run(program, [[0.0], [2.0]]).tolist()
    [0.25, 2.25]
    """

    _OPERATIONS = ARITHMETIC + STACK
    _HAS_CONSTANTS = True

    def __init__(
        self,
        inputs: int | Sequence[str],
        *,
        operations: Sequence[str] | None = None,
        constants: tuple[float, float] | None = (-1.0, 1.0),
    ) -> None:
        super().__init__(inputs, operations=operations)
        if constants is not None and (np.shape(constants) != (2,) or not _are_finite(constants)):
            raise ValueError(f"constants must be two finite numbers or None, got {constants!r}")
        self.constants = constants

    def run(self, program: Sequence[Gene], cases: ArrayLike) -> NDArray[np.float64]:
        """The program's result for each row of `cases`."""
        return self.run_columns(program, self.columns(cases))

    def columns(self, cases: ArrayLike) -> NDArray[np.float64]:
        """Lay out cases once, for many calls of `run_columns`."""
        return self._transposed(cases, float)

    def run_columns(
        self, program: Sequence[Gene], columns: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """`run`, on cases so laid out."""
        return _kernels.run_numbers(self._assemble(program), columns)

    def _operand(self, rng: Any) -> Gene:
        if self.constants is None or rng.random() >= _CONSTANT_SHARE:
            return super()._operand(rng)
        return float(f"{rng.uniform(*self.constants):.3g}")  # few digits, for readable formulas


class BooleanMachine(_Machine):
    """A `Machine` for truth values, without constants.

    >>> machine = BooleanMachine(["a", "b"])
    >>> machine.formula(["a", "b", "XOR", "NOT"])
    '~(a ^ b)'
    >>> machine.run(["a", "b", "XOR", "NOT"], [[0, 0], [0, 1]]).tolist()
    [True, False]
    """

    _OPERATIONS = GATES + STACK
    _HAS_CONSTANTS = False

    def run(self, program: Sequence[Gene], cases: ArrayLike) -> NDArray[np.bool_]:
        """As `Machine.run`."""
        table = np.asarray(cases, bool)
        words = self.run_columns(program, self.columns(table))
        return np.unpackbits(words.view(np.uint8), count=len(table)).view(bool)

    def columns(self, cases: ArrayLike) -> NDArray[np.uint64]:
        """Pack cases into bits. False fills the last word."""
        packed = np.packbits(self._transposed(cases, bool), axis=1)
        return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)

    def run_columns(
        self, program: Sequence[Gene], columns: NDArray[np.uint64]
    ) -> NDArray[np.uint64]:
        """The result is packed as by `np.packbits`."""
        return _kernels.run_bits(self._assemble(program), columns)
