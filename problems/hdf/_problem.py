"""The distance to a target, and `register`."""

import random
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from deap_mhc import distance
from problems._genomes import register_genomes
from problems._limits import MOST_GENES, check_whole


class HDF:
    """Fitness is the Levenshtein distance to `target`.

    >>> HDF([1, 2, 3]).evaluate([1, 3, 3, 0])
    (2,)
    """

    def __init__(self, target: Iterable[Any]) -> None:
        self.target = list(target)

    def evaluate(self, individual: Sequence[Any]) -> tuple[int]:
        return (distance(individual, self.target),)


def register(
    toolbox: Any,
    *,
    n: int | None = None,
    size: int = 80,
    seed: int = 0,
    target: Iterable[Any] | None = None,
    init_len: int = 50,
) -> HDF:
    """Register `gene`, `individual`, `population` and `evaluate`.

    :param n: Genes are the ints 0 to n - 1. By default n is 16, or the genes are the target's.
    :param target: Your own, in place of `size` random genes that `seed` fixes.
    :param init_len: A new individual has from 1 to this many genes.
    """
    letters: Sequence[Any] = range(16 if n is None else check_whole("n", n))
    if target is None:
        # Not Random(seed): a run with the same seed would start by drawing the target.
        size = check_whole("size", size, most=MOST_GENES)
        target = random.Random(f"hdf {seed}").choices(letters, k=size)
    else:
        target = _checked(target)
        letters = list(dict.fromkeys(target)) if n is None else letters
    problem = HDF(target)
    if strays := set(problem.target).difference(letters):
        stray = min(strays, key=repr)
        raise ValueError(f"the target's gene {stray!r} is not among 0 to {len(letters) - 1}")
    register_genomes(toolbox, letters, init_len)
    toolbox.register("evaluate", problem.evaluate)
    return problem


def _checked(target: Iterable[Any]) -> list[Any]:
    try:
        genes = list(islice(target, MOST_GENES + 1))
        set(genes)
    except TypeError as error:
        raise TypeError(f"target must be a sequence of hashable genes: {error}") from None
    if not 0 < len(genes) <= MOST_GENES:
        raise ValueError(f"target must have at least one gene, and at most {MOST_GENES:,}")
    return genes
