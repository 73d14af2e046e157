"""The error of a program on a set of points, and `register`."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deap_mhc._shared.jit import kernel
from problems.stack_machine import Gene, Machine

Floats = NDArray[np.float64]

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
    """Fitness is the RMS error over the standard deviation of the training targets, minimised.

    A program's output first goes through the least-squares line to the training targets, so
    the search need not find their scale or offset. Predicting their mean scores 1.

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
        self.X, self.y = _checked(X, y)
        self.X_test, self.y_test = _checked(X_test, y_test)
        self._columns = machine.columns(self.X)
        self._spread = float(self.y.std()) if np.ptp(self.y) else 1.0

    def evaluate(self, individual: Sequence[Gene]) -> tuple[float]:
        """The error on the training points, infinite if the program overflows on any."""
        output = self.machine.run_columns(individual, self._columns)
        return (_fit_line(output, self.y)[2] / self._spread,)

    def test_error(self, individual: Sequence[Gene]) -> float:
        """The same error on the held-out points."""
        error = _rms(self.predict(individual, self.X_test) - self.y_test) / self._spread
        return math.inf if math.isnan(error) else error

    def predict(self, individual: Sequence[Gene], X: ArrayLike) -> Floats:
        return self.machine.run(self._scaled(individual), _table(X))

    def formula(self, individual: Sequence[Gene]) -> str:
        """What `predict` computes."""
        return self.machine.formula(self._scaled(individual))

    def _scaled(self, individual: Sequence[Gene]) -> list[Gene]:
        """The program, with the fitted line as further instructions."""
        slope, intercept = self._short_line(self.machine.run_columns(individual, self._columns))
        if not slope:
            return [intercept]
        program = [*individual] if slope == 1 else [*individual, slope, "MUL"]
        if intercept:
            program += abs(intercept), "ADD" if intercept > 0 else "SUB"
        return program

    def _short_line(self, output: Floats) -> tuple[float, float]:
        """The fitted slope and intercept, in as few digits as leave the error what it is."""
        slope, intercept, error = _fit_line(output, self.y)
        allowed = error * (1 + 1e-6) + 1e-13 * self._spread
        for digits in range(1, 17) if math.isfinite(error) else ():
            short_slope = float(f"{slope:.{digits}g}")
            for short_intercept in (0.0, float(f"{intercept:.{digits}g}")):
                if _rms(short_slope * output + short_intercept - self.y) <= allowed:
                    return short_slope, short_intercept
        return slope, intercept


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

    :param function: One of `FUNCTIONS`, sampled uniformly. With no data either, the quartic.
    :param X: Your own points, a row each, with their targets in `y`.
    :param held_out: The share of your points that is kept for `test_error`.
    :param seed: Fixes the sample, or the split of your points.
    :param inputs: Names for the columns, by default x0, x1 and so on.
    :param operations: Those that new genes are drawn from, by default all.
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
        points, targets = _checked(X, y)
        cut = len(targets) - math.ceil(held_out * len(targets)) if 0 < held_out < 1 else 0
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


def _rms(values: Floats) -> float:
    return float(np.hypot.reduce(values, initial=0)) / math.sqrt(len(values))  # no overflow


def _table(X: ArrayLike) -> Floats:
    points = np.array(X, float)
    return points[:, None] if points.ndim == 1 else points


def _checked(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    points, targets = _table(X), _table(y)
    if points.ndim != 2 or not points.size or targets.shape != (len(points), 1):
        raise ValueError(
            "X must have a row, and y one value, for each point, "
            f"got the shapes {np.shape(X)} and {np.shape(y)}"
        )
    for name, values in ("X", points), ("y", targets):
        if len(rows := np.flatnonzero(~np.isfinite(values).all(axis=1))):
            raise ValueError(f"{name} must be finite, but {name}[{rows[0]}] is not")
    return points, targets.ravel()


@kernel("UniTuple(f8, 3)(f8[::1], f8[::1])")
def _fit_line(output: Floats, wanted: Floats) -> tuple[float, float, float]:
    """Return the least-squares slope and intercept from output to wanted, and their RMS error."""
    mean, wanted_mean = output.mean(), wanted.mean()
    spread = covariance = 0.0
    for i in range(len(output)):
        spread += (output[i] - mean) ** 2
        covariance += (output[i] - mean) * (wanted[i] - wanted_mean)
    if not np.isfinite(spread):
        return 1.0, 0.0, np.inf
    # An output that varies only in its last digits is a constant with rounding errors.
    slope = covariance / spread if spread > 1e-20 * mean**2 * len(output) else 0.0
    intercept = wanted_mean - slope * mean
    squares = 0.0
    for i in range(len(output)):
        squares += (slope * output[i] + intercept - wanted[i]) ** 2
    return slope, intercept, np.sqrt(squares / len(output))
