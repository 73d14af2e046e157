"""Mutation by the edits that the alignment counts, and by whole segments."""

import random
from array import array
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np
from deap.gp import PrimitiveTree

from ._cloning import IMMUTABLE
from ._options import check_lengths
from ._shared.options import UNLIMITED, check_rate, whole


def mutEdit(
    individual: Any,
    gene: Callable[[], Any],
    *,
    inspb: float = 0.3,
    delpb: float = 0.3,
    subpb: float = 0.3,
    duppb: float = 0.0,
    cutpb: float = 0.0,
    segment: int = 4,
    min_len: int = 1,
    max_len: int | None = None,
    rng: Any = random,
) -> tuple[Any]:
    """Edit a genome in place, and return it in a tuple.

    Each of the five edits happens at most once, with its own probability, at a uniform place.

    :param individual: A list, `array.array`, `bytearray` or numpy array.
    :param gene: Called with no argument for each new gene.
    :param inspb: The probability of inserting a new gene.
    :param delpb: The probability of deleting a gene.
    :param subpb: The probability of replacing a gene with a new one.
    :param duppb: The probability of repeating a segment right after itself.
    :param cutpb: The probability of deleting a segment.
    :param segment: A segment has from 1 to this many genes.
    :param min_len: With `max_len`, the lengths that the result may have. Growth and shrinkage
        that together would pass a limit are left out. A genome outside the limits goes no
        further out, and a numpy individual keeps its length.
    :param rng: Anything with a `random()` method.

    >>> mutEdit(list("abcdef"), lambda: "X", inspb=1, delpb=0, subpb=0, rng=random.Random(1))
    (['a', 'X', 'b', 'c', 'd', 'e', 'f'],)
    """
    shortest, longest, kind = _check(
        individual.__class__, inspb, delpb, subpb, duppb, cutpb, segment, min_len, max_len
    )
    if not callable(gene):
        raise TypeError(f"gene must be a function that returns a new gene, got {gene!r}")
    draw, length = rng.random, len(individual)

    inserted, deleted = draw() < inspb, draw() < delpb and length > 0
    repeated = 1 + int(draw() * min(segment, length)) if duppb and draw() < duppb and length else 0
    cut = 0
    if cutpb and draw() < cutpb and length > deleted:
        cut = 1 + int(draw() * min(segment, length - deleted))
    gain = inserted + repeated - deleted - cut
    if (gain > 0 and length + gain > longest) or (gain < 0 and length + gain < shortest):
        inserted = deleted = repeated = cut = 0
    substituted = draw() < subpb and length > 0

    # Nothing is changed until all that can fail is done: a list takes any gene, the others do not.
    insert = gene() if inserted else None
    substitute = gene() if substituted else None
    genes: Any = individual
    if kind is not list:
        genes = list(individual) if kind is np.ndarray else individual[:]
    if repeated:
        start = int(draw() * (length - repeated + 1))
        copies = genes[start : start + repeated]
        if kind is list and not IMMUTABLE.issuperset(map(type, copies)):
            copies = list(map(deepcopy, copies))
        elif kind is np.ndarray:
            copies = deepcopy(copies)
        genes[start + repeated : start + repeated] = copies
    if substituted:
        genes[int(draw() * len(genes))] = substitute
    if cut:
        start = int(draw() * (len(genes) - cut + 1))
        del genes[start : start + cut]
    if deleted:
        del genes[int(draw() * len(genes))]
    if inserted:
        genes.insert(int(draw() * (len(genes) + 1)), insert)
    if kind is np.ndarray:
        individual[:] = np.fromiter(genes, (individual.dtype, individual.shape[1:]), length)
    elif kind is not list:
        individual[:] = genes
    return (individual,)


@lru_cache(maxsize=256)
def _check(genome: type, *options: Any) -> tuple[int, int, type]:
    """Return the length limits and the kind of genome."""
    *rates, segment, min_len, max_len = options
    for name, rate in zip(("inspb", "delpb", "subpb", "duppb", "cutpb"), rates):
        check_rate(name, rate)
    whole("segment", segment, 1)
    shortest, longest = check_lengths(min_len, max_len)
    if issubclass(genome, PrimitiveTree):
        raise TypeError(
            "mutEdit would leave a PrimitiveTree malformed: "
            "mutate trees with gp.mutUniform, gp.mutInsert or gp.mutShrink"
        )
    if issubclass(genome, np.ndarray):
        return UNLIMITED, 0, np.ndarray  # outside both limits, a length cannot move
    for kind in (list, array, bytearray):
        if issubclass(genome, kind):
            return shortest, longest, kind
    raise TypeError(
        "mutEdit changes a genome in place, so it must be a list, array.array, bytearray or "
        f"numpy array, got {genome.__name__}"
    )
