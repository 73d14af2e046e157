"""Tell the columns of numbers that only name a row.

In a table sorted by its label, thresholds on them would seem to predict it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# A shorter count is as likely one of ages or years.
_LEAST_COUNTED_ROWS = 100
# A measurement that should have this many ties, and has none, is no measurement.
_EXPECTED_TIES = 5


def counts_sorted_rows(values: NDArray[Any], labels: NDArray[np.intp]) -> bool:
    """Integers too close together to all differ by chance, along which each class is one run.

    The order of the rows does not matter, so a shuffled part of a sorted table is seen too.
    """
    is_known = ~np.isnan(values)
    numbers, labels = values[is_known], labels[is_known]
    if len(numbers) < _LEAST_COUNTED_ROWS:
        return False
    span = int(numbers.max()) - int(numbers.min()) + 1
    if not len(numbers) <= span <= len(numbers) ** 2 / (2 * _EXPECTED_TIES):
        return False
    if len(np.unique(numbers)) < len(numbers):
        return False
    runs = 1 + np.count_nonzero(np.diff(labels[numbers.argsort()]))
    return bool(1 < runs == len(np.unique(labels)))
