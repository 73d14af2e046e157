"""Draw and move thresholds among the values that an input takes."""

import bisect
import math

import numpy as np

from .._logic.given import Column
from .chance import Rng

# A nudge passes between these shares of the levels, evenly on a log scale.
_LEAST_STEP, _MOST_STEP = 0.005, 0.5
# A threshold is rounded to about this share of the levels, so that it prints short.
_PRECISION = 1 / 500


class Scale:
    """A column's ``values``, and its ``levels``: the distinct finite numbers in it, in order.

    Thresholds go by rank among the levels, which suits skewed inputs as well as even ones.
    """

    def __init__(self, values: Column) -> None:
        self.values, self.is_whole = values, values.dtype.kind in "biu"
        numbers = values[np.isfinite(values)] if values.dtype.kind in "biuf" else np.zeros(0)
        self.levels = np.unique(numbers.astype(np.int64 if self.is_whole else float)).data

    def draw(self, whole: bool, rng: Rng) -> float:
        return self._at(rng.random() * (len(self.levels) - 1), whole)

    def rounded(self, value: float) -> float:
        return self._at(self._rank(value), whole=False)

    def nudge(self, value: float, whole: bool, rng: Rng) -> float:
        rank, last = self._rank(value), len(self.levels) - 1
        step = last * _LEAST_STEP * (_MOST_STEP / _LEAST_STEP) ** rng.random()
        step = max(step, 1) if whole else step
        return self._at(min(max(rank + (step if rng.random() < 0.5 else -step), 0), last), whole)

    def _rank(self, value: float) -> float:
        levels = self.levels
        above = min(max(bisect.bisect_left(levels, value), 1), len(levels) - 1)
        past = (value - levels[above - 1]) / (levels[above] - levels[above - 1])
        return above - 1 + max(0, min(1, past))

    def _at(self, rank: float, whole: bool) -> float:
        levels, last = self.levels, len(self.levels) - 1
        if whole:
            return round(levels[round(rank)])
        below = min(int(rank), last - 1)
        share = rank - below
        value = (1 - share) * levels[below] + share * levels[below + 1]
        low, high = max(below - 4, 0), min(below + 5, last)
        grain = (levels[high] - levels[low]) / (high - low) * last * _PRECISION
        return round(value, math.ceil(-math.log10(grain))) if 0 < grain < math.inf else value
