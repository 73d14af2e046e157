"""The error of a program on a set of points, and `register`."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from deap_mhc._shared.options import check_rate
from problems.regression._line import Floats, LineFitter
from problems.regression._points import as_table, checked
from problems.stack_machine import Gene, Machine

SOLVED = 1e-9  # an error this small is rounding
_TRAINING_POINTS, _HELD_OUT_POINTS = 64, 256


class Benchmark(NamedTuple):
    function: Callable[..., Floats]
    inputs: Sequence[str]
    low: float
    high: float


FUNCTIONS = {
    "quartic": Benchmark(lambda x: x**4 + x**3 + x**2 + x, ["x"], -1, 1),
    "sextic": Benchmark(lambda x: x**6 - 2 * x**4 + x**2, ["x"], -1, 1),
    "nguyen5": Benchmark(lambda x: np.sin(x**2) * np.cos(x) - 1, ["x"], -1, 1),
    "nguyen7": Benchmark(lambda x: np.log(x + 1) + np.log(x**2 + 1), ["x"], 0, 2),
    "keijzer11": Benchmark(lambda x, y: x * y + np.sin((x - 1) * (y - 1)), ["x", "y"], -3, 3),
    "pagie1": Benchmark(lambda x, y: 1 / (1 + x**-4) + 1 / (1 + y**-4), ["x", "y"], -5, 5),
}


class Regression:
    """Fitness is the RMS error over the targets' standard deviation, so their mean scores 1.

    A program's output first goes through a least-squares line, so the search need not find the
    targets' scale or offset.

    >>> problem = Regression(Machine(["x"]), [[0], [1], [2]], [1, 4, 13], [[3]], [28])
    >>> problem.formula(["x", "DUP", "MUL"])
    'x * x * 3.0 + 1.0'
    >>> problem.test_error(["x", "DUP", "MUL"])
    0.0
    """

    def __init__(
        self, machine: Machine, X: ArrayLike, y: ArrayLike, X_test: ArrayLike, y_test: ArrayLike
    ) -> None:
        self.machine = machine
        self.X, self.y = checked(X, y)
        self.X_test, self.y_test = checked(X_test, y_test)
        self._columns = machine.columns(self.X)
        self._fitter = LineFitter(self.X, self.y)

    def evaluate(self, individual: Sequence[Gene]) -> tuple[float]:
        """The training error, infinite after an overflow."""
        output = self.machine.run_columns(individual, self._columns)
        return (self._fitter.fit(output).error,)

    def test_error(self, individual: Sequence[Gene]) -> float:
        """The held-out error."""
        return self._fitter.error(self.predict(individual, self.X_test), self.y_test)

    def predict(self, individual: Sequence[Gene], X: ArrayLike) -> Floats:
        """The results for new points."""
        return self.machine.run(self._scaled(individual), as_table("X", X))

    def formula(self, individual: Sequence[Gene]) -> str:
        """What `predict` computes."""
        return self.machine.formula(self._scaled(individual))

    def _scaled(self, individual: Sequence[Gene]) -> list[Gene]:
        """The program, with the fitted line as further instructions."""
        line = self._fitter.fit_short(self.machine.run_columns(individual, self._columns))
        if not line.slope:
            return [line.intercept]
        scaling: list[Gene] = [] if line.slope == 1 else [line.slope, "MUL"]
        return [*individual, *_adding(-line.origin), *scaling, *_adding(line.intercept)]


def _adding(number: float) -> list[Gene]:
    return [abs(number), "ADD" if number > 0 else "SUB"] if number else []


def register(
    toolbox: Any,
    *,
    function: str | None = None,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    held_out: float = 0.25,
    seed: int = 0,
    inputs: Sequence[str] | None = None,
    operations: Sequence[str] | None = None,
    init_len: int = 50,
) -> Regression:
    """Register `gene`, `individual`, `population` and `evaluate`.

    :param function: One of `FUNCTIONS`, by default the quartic.
    :param X: Your own points, a row each, with targets `y` and column names `inputs`.
    :param held_out: The share of them kept for `test_error`. `seed` fixes the split.
    :param operations: Those that new genes use. With all of them, expect a close fit and not the
        exact formula.
    :param init_len: A new individual has from 1 to this many genes.
    """
    generator = np.random.default_rng(seed)
    if X is None and y is None:
        if (benchmark := FUNCTIONS.get("quartic" if function is None else function)) is None:
            raise ValueError(f"function must be one of {', '.join(FUNCTIONS)}, got {function!r}")
        shape = _TRAINING_POINTS + _HELD_OUT_POINTS, len(benchmark.inputs)
        points = generator.uniform(benchmark.low, benchmark.high, shape)
        targets, cut = benchmark.function(*points.T), _TRAINING_POINTS
        inputs = benchmark.inputs if inputs is None else inputs
    elif X is None or y is None or function is not None:
        raise ValueError("give either a function's name, or both X and y")
    else:
        points, targets = checked(X, y)
        check_rate("held_out", held_out)
        cut = len(targets) - math.ceil(held_out * len(targets)) if held_out else 0
        if cut < 2:
            raise ValueError(
                "held_out must be a share above 0 that leaves two points or more to train on, "
                f"got {held_out!r} of {len(targets)} points"
            )
        order = generator.permutation(len(targets))
        points, targets = points[order], targets[order]
    machine = Machine(points.shape[1] if inputs is None else inputs, operations=operations)
    problem = Regression(machine, points[:cut], targets[:cut], points[cut:], targets[cut:])
    machine.register(toolbox, init_len=init_len)
    toolbox.register("evaluate", problem.evaluate)
    return problem
