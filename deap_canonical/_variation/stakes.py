"""What each row stands to gain or lose by a rule."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._logic.inputs import unpack


class Stakes(NamedTuple):
    """A rule should keep the ``good`` rows and shed the ``bad`` ones.

    A row's stake is ``unit`` times a whole number, whose binary digits are in ``digits``: a mask
    for each, lowest first. So any stakes are summed by counting bits. Without digits, it is 1.
    """

    good: int
    bad: int
    digits: Sequence[int] = ()
    unit: float = 1

    def among(self, rows: int) -> "Stakes":
        return Stakes(self.good & rows, self.bad & rows, self.digits, self.unit)

    def sum(self, rows: int) -> float:
        if not self.digits:
            return self.unit * rows.bit_count()
        counts = [(rows & digit).bit_count() << place for place, digit in enumerate(self.digits)]
        return self.unit * sum(counts)

    def gain(self, rows: int, caution: float = 1) -> float:
        """What the rule wins if it takes these rows, where a loss counts ``caution`` times."""
        return self.sum(self.good & rows) - caution * self.sum(self.bad & rows)

    def column(self, count: int) -> NDArray[np.int_]:
        """Each row's gain, in units."""
        signs = unpack(self.good, count).astype(int) - unpack(self.bad, count)
        sizes = [unpack(digit, count) * 2**place for place, digit in enumerate(self.digits)]
        return signs * sum(sizes) if sizes else signs
