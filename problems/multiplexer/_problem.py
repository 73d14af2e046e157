"""The rows, the primitive set and the fitness, and `register`."""

import math
import re
from typing import Any

import numpy as np
from deap import gp
from numpy.typing import NDArray

from deap_canonical import Logic, count_errors
from problems._genomes import population
from problems._individuals import TreeMin
from problems._limits import check_whole
from problems.multiplexer import MOST_ROWS, PRICE, ROWS

UNSEEN_ROWS = 100_000
_TRAINING, _UNSEEN = 0, 1


class Multiplexer:
    """Fitness is the square root of the training rows that are wrong, plus `price` for each test.

    A test is one use of an input. Without a price, trees would learn the rows by heart. The square
    root makes a test earn more while many rows are wrong, when chance could explain its gain.

    :ivar pset: AND, OR, NOT and IF on numpy columns, with the inputs a0, a1, ... and d0, d1, ...
    :ivar logic: The `Logic` of that set, with the training rows and their wanted outcomes.

    >>> problem = Multiplexer(3)
    >>> tree = problem.parse("IF(a0, d1, d0)")
    >>> problem.errors(tree), problem.tests(tree), problem.unseen_accuracy(tree)
    (0, 3, 1.0)
    """

    def __init__(
        self, bits: int, *, rows: int | None = None, price: float = PRICE, seed: int = 0
    ) -> None:
        if bits not in ROWS:
            raise ValueError(f"bits must be one of {', '.join(map(str, ROWS))}, got {bits!r}")
        if not 0 <= price < math.inf:
            raise ValueError(f"price must be a number of at least 0, got {price!r}")
        self.bits, self.price, self._seed = bits, price, seed
        self.rows = ROWS[bits] if rows is None else check_whole("rows", rows, most=MOST_ROWS)
        self._address_bits = bits.bit_length() - 1
        self.pset = _primitive_set(self._address_bits)
        X, y = self.training()
        self.logic = Logic(self.pset, boolean=True, samples=X, wanted=y)

    def training(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The inputs, one row each, and the outputs."""
        return self._draw(self.rows, _TRAINING)

    def unseen(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The same for 100,000 other random rows."""
        return self._draw(UNSEEN_ROWS, _UNSEEN)

    def _draw(self, count: int, stream: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        lines = np.random.default_rng([self._seed, stream]).integers(0, 2, (self.bits, count), bool)
        address = 2 ** np.arange(self._address_bits) @ lines[: self._address_bits]
        return lines.T, lines[self._address_bits + address, np.arange(count)]

    def parse(self, text: str) -> gp.PrimitiveTree:
        """The tree that prints as `text`. Unlike DEAP's `from_string`, it never calls `eval`."""
        try:
            return gp.PrimitiveTree(self.pset.mapping[word] for word in re.findall(r"\w+", text))
        except KeyError as error:
            raise ValueError(f"{error} is not in the multiplexer's set") from None

    def errors(self, tree: gp.PrimitiveTree) -> int:
        return count_errors(tree, logic=self.logic)

    def tests(self, tree: gp.PrimitiveTree) -> int:
        return [node.name[:3] for node in tree].count("ARG")  # renaming leaves these names

    def evaluate(self, tree: gp.PrimitiveTree) -> tuple[float]:
        return (math.sqrt(self.errors(tree)) + self.price * self.tests(tree),)

    def unseen_accuracy(self, tree: gp.PrimitiveTree) -> float:
        """The share of the unseen rows that the tree gets right, as `gp.compile` runs it."""
        X, y = self.unseen()
        return float(np.mean(gp.compile(tree, self.pset)(*X.T) == y))


def _primitive_set(address_bits: int) -> gp.PrimitiveSet:
    names = [f"a{line}" for line in range(address_bits)]
    names += [f"d{line}" for line in range(2**address_bits)]
    pset = gp.PrimitiveSet("MULTIPLEXER", len(names))
    pset.renameArguments(**dict(zip(pset.arguments, names)))
    pset.addPrimitive(np.logical_and, 2, "AND")
    pset.addPrimitive(np.logical_or, 2, "OR")
    pset.addPrimitive(np.logical_not, 1, "NOT")
    pset.addPrimitive(np.where, 3, "IF")
    pset.addTerminal(True)
    pset.addTerminal(False)
    return pset


def register(
    toolbox: Any, *, bits: int = 20, rows: int | None = None, price: float = PRICE, seed: int = 0
) -> Multiplexer:
    """Register `individual`, `population` and `evaluate`. `seed` decides the rows."""
    problem = Multiplexer(bits, rows=rows, price=price, seed=seed)
    toolbox.register("individual", _individual, problem.pset)
    toolbox.register("population", population, toolbox.individual)
    toolbox.register("evaluate", problem.evaluate)
    return problem


def _individual(pset: gp.PrimitiveSet) -> TreeMin:
    return TreeMin(gp.genHalfAndHalf(pset, 2, 4))
