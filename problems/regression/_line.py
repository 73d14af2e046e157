"""The least-squares line from a program's output to the targets, at any scale and offset."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deap_mhc._shared.jit import kernel

Floats = NDArray[np.float64]

_NARROW = 1e-5  # values whose range is a smaller share of their size are far from zero
_SAFE_SIZES = (1e-30, 1e30)  # products of a few such values can be squared


class Line(NamedTuple):
    """`(output - origin) * slope + intercept`, and its RMS error over the targets' spread."""

    origin: float
    slope: float
    intercept: float
    error: float


_OVERFLOW = Line(0.0, 1.0, 0.0, math.inf)


class LineFitter:
    """Fits lines to the targets `y` of the points `X`.

    :ivar spread: The targets' standard deviation, or 1 if they are all equal.
    """

    def __init__(self, X: Floats, y: Floats) -> None:
        self._y = y
        self._y_origin, self._y_unit = _origin_and_unit(y)
        self._wanted = (y - self._y_origin) / self._y_unit
        self._wanted_spread = float(self._wanted.std()) or 1.0
        self.spread = self._wanted_spread * self._y_unit
        # On ordinary inputs, an output that is huge or varies only in its last digits is an
        # accident of the program. On timestamps and the like, it is what the inputs are like.
        self._rescales = any(map(_is_extreme, X.T))

    def fit(self, output: Floats) -> Line:
        origin, unit = 0.0, 1.0
        if self._rescales:
            if not np.isfinite(output).all():
                return _OVERFLOW
            origin, unit = _origin_and_unit(output)
            output = (output - origin) / unit
        slope, intercept, error = _least_squares(output, self._wanted)
        slope, intercept = slope * self._y_unit / unit, intercept * self._y_unit + self._y_origin
        if not math.isfinite(slope + intercept + error):
            return _OVERFLOW
        return Line(origin, slope, intercept, error / self._wanted_spread)

    def fit_short(self, output: Floats) -> Line:
        """The same line, in as few digits as leave the error what it is."""
        line = self.fit(output)
        allowed = line.error * (1 + 1e-6) + 1e-13
        for digits in range(1, 17) if math.isfinite(line.error) else ():
            slope = float(f"{line.slope:.{digits}g}")
            for intercept in (0.0, float(f"{line.intercept:.{digits}g}")):
                if self.error((output - line.origin) * slope + intercept, self._y) <= allowed:
                    return line._replace(slope=slope, intercept=intercept)
        return line

    def error(self, predicted: Floats, y: Floats) -> float:
        """The RMS error over the spread, infinite if a prediction is not finite."""
        with np.errstate(over="ignore"):
            length = float(np.hypot.reduce((predicted - y) / self._y_unit, initial=0))
        error = length / math.sqrt(len(y)) / self._wanted_spread
        return math.inf if math.isnan(error) else error


def _origin_and_unit(values: Floats) -> tuple[float, float]:
    """What to subtract and then divide by, both without rounding, to bring values near 1."""
    low, high = float(values.min()), float(values.max())
    if low == high:
        return low, 1.0
    origin = 0.0
    if high - low < _NARROW * abs(low):
        origin = round(low, -math.ceil(math.log10(high - low)))  # few digits, for the formula
    _, exponent = math.frexp(max(abs(low - origin), abs(high - origin)))
    return origin, math.ldexp(0.5, exponent)


def _is_extreme(column: Floats) -> bool:
    origin, unit = _origin_and_unit(column)
    varies = column.min() < column.max()
    return bool(varies and (origin or not _SAFE_SIZES[0] < unit < _SAFE_SIZES[1]))


@kernel("UniTuple(f8, 3)(f8[::1], f8[::1])")
def _least_squares(output: Floats, wanted: Floats) -> tuple[float, float, float]:
    """Return the slope and intercept from output to wanted, and their RMS error."""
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
