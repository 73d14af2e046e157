"""The largest sizes that the problems take, so that a slip of the keyboard is refused at once.

The commands read them, so nothing heavy loads.
"""

import operator
from typing import Any

MOST_GENES = 1_000_000  # of one genome
MOST_INDIVIDUALS = 2_000_000
MOST_GENES_IN_ALL = 200_000_000  # of a population
MOST_GENERATIONS = 10_000_000
MOST_DRAWS = 10_000  # for one child: a tournament's size, or redraws
MOST_COLUMNS = 10_000
MOST_DATA_BYTES = 4 * 10**9


def check_whole(name: str, value: Any, least: int = 1, most: int = 10**7) -> int:
    problem = f"{name} must be an integer from {least} to {most:,}, got {value!r}"
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(problem) from None
    if not least <= number <= most:
        raise ValueError(problem)
    return number


def check_population(count: Any, genes: int = 1) -> int:
    """`genes` is the length that each individual may have."""
    count = check_whole("population", count, 0, MOST_INDIVIDUALS)
    if count * genes > MOST_GENES_IN_ALL:
        raise ValueError(
            f"a population holds at most {MOST_GENES_IN_ALL:,} genes, "
            f"got {count:,} individuals of up to {genes:,}"
        )
    return count
