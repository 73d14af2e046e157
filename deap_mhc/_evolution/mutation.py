"""Mutation by the edits that the alignment counts, and by whole segments."""

import cmath
import random
import warnings
from array import array
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np

from .._genomes import are_flat_lists, check_changeable, is_tree, overwrite
from .._options import check_lengths
from .._shared.options import UNLIMITED, check_rate, whole
from .cloning import IMMUTABLE


def mutEdit(
    individual: Any,
    gene: Callable[[], Any],
    *,
    nudge: Callable[[Any], Any] | None = None,
    nudgepb: float | None = None,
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
    """Edit a sequence in place, and return it in a tuple.

    Each of six edits happens at most once, with its own probability, at a random place. Insertions
    and deletions that together would pass a limit are left out. A numpy individual keeps its
    length, so raise `subpb` for one.

    :param gene: Returns a new gene. One that an array would change, such as 0.7 among ints, is an
        error.
    :param nudge: Takes a copy of a gene, and returns a nearby one to put in its place.
    :param nudgepb: The probability of that. It needs `nudge`, and is then 1 unless you set it.
    :param inspb: The probability of inserting a gene. `delpb` deletes one, and `subpb` replaces
        one.
    :param duppb: The probability of repeating a segment right after itself. `cutpb` deletes one.
    :param segment: The most genes in a segment.
    :param min_len: With `max_len`, the lengths that the result may have.
    :param rng: Anything with a `random()` method.

    >>> mutEdit(list("abcdef"), lambda: "X", inspb=1, delpb=0, subpb=0, rng=random.Random(1))
    (['a', 'X', 'b', 'c', 'd', 'e', 'f'],)
    >>> mutEdit([10, 20, 30], int, nudge=lambda x: x + 1, rng=random.Random(0))
    ([10, 21, 30],)
    """
    shortest, longest = _check(inspb, delpb, subpb, duppb, cutpb, segment, min_len, max_len)
    kind = list if are_flat_lists(individual.__class__, list) else _kind_of(individual)
    if kind is np.ndarray:
        shortest, longest = UNLIMITED, 0  # outside both limits, a length cannot move
    if not callable(gene):
        raise TypeError(f"gene must be a function that returns a new gene, got {gene!r}")
    if nudge is not None or nudgepb is not None:
        nudgepb = _check_nudge(nudge, nudgepb)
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
    nudged = nudgepb and draw() < nudgepb and length > 0

    # Nothing is changed until all that can fail is done: a list takes any gene, the others do not.
    insert = gene() if inserted else None
    substitute = gene() if substituted else None
    genes: Any = individual
    if kind is not list:
        genes = list(individual) if kind is np.ndarray else individual[:]
        insert = _stored(insert, individual) if inserted else None
        substitute = _stored(substitute, individual) if substituted else None
    if nudge is not None and nudged:
        place = int(draw() * length)
        nearby = _nearby(genes[place], nudge)
        genes[place] = nearby if kind is list else _stored(nearby, individual)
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
        overwrite(individual, genes)
    elif kind is not list:
        individual[:] = genes
    return (individual,)


@lru_cache(maxsize=256)
def _check(*options: Any) -> tuple[int, int]:
    """Return the length limits."""
    *rates, segment, min_len, max_len = options
    for name, rate in zip(("inspb", "delpb", "subpb", "duppb", "cutpb"), rates):
        check_rate(name, rate)
    whole("segment", segment, 1)
    return check_lengths(min_len, max_len)


def _check_nudge(nudge: Any, nudgepb: Any) -> float:
    """Return the probability."""
    if nudge is None:
        raise ValueError("nudgepb needs nudge, a function from a gene to a nearby one")
    if not callable(nudge):
        raise TypeError(f"nudge must be a function from a gene to a nearby one, got {nudge!r}")
    if nudgepb is None:
        return 1.0
    check_rate("nudgepb", nudgepb)
    return nudgepb


def _kind_of(genome: Any) -> type:
    if is_tree(genome):
        raise TypeError(
            "mutEdit would leave a PrimitiveTree malformed: "
            "mutate trees with gp.mutUniform, gp.mutInsert or gp.mutShrink"
        )
    check_changeable(genome, "mutEdit")
    return next((kind for kind in (np.ndarray, array, bytearray) if isinstance(genome, kind)), list)


def _nearby(gene: Any, nudge: Callable[[Any], Any]) -> Any:
    copy = deepcopy(gene)  # relatives may share the gene, and `nudge` may work in place
    nearby = nudge(copy)
    if nearby is None and gene is not None:
        raise TypeError("nudge must return the new gene, got None")
    if type(nearby) is tuple and len(nearby) == 1 and nearby[0] is copy:
        raise TypeError(
            "nudge must return the new gene, got it in a tuple, as DEAP's mutations return it: "
            "take [0] of their result"
        )
    return nearby


def _stored(gene: Any, genome: Any) -> Any:
    """The gene as this array would hold it, or an error where storing it would not raise one."""
    if isinstance(genome, np.ndarray):
        return _stored_by_numpy(gene, genome)
    is_single = isinstance(genome, array) and genome.typecode == "f"
    if is_single and cmath.isfinite(gene) and cmath.isinf(array("f", [gene])[0]):
        raise OverflowError(f"an array of typecode 'f' cannot hold the gene {gene!r}: use 'd'")
    return gene


def _stored_by_numpy(gene: Any, genome: np.ndarray) -> Any:
    """numpy would cut, truncate or repeat a gene to make it fit."""
    if genome.dtype == object and genome.ndim == 1:
        return gene
    problem = (
        f"a numpy array of {genome.dtype} and shape {genome.shape} cannot hold the gene {gene!r}: "
        "give the individuals a dtype that holds every gene, or make them lists"
    )
    cell = np.zeros((1, *genome.shape[1:]), genome.dtype)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of overflow and lost parts, which are refused below
            cell[0] = gene
        kept = _is_kept(gene, cell[0], cell.dtype)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(problem) from error
    if not kept:
        raise ValueError(problem)
    return cell[0]


def _is_kept(gene: Any, stored: Any, dtype: np.dtype) -> bool:
    """Whether storing changed nothing, but for rounding a number to the precision of floats."""
    if np.ndim(stored):
        return all(_is_kept(*pair, dtype) for pair in zip(gene, stored, strict=True))
    if dtype.names:
        fields = zip(gene, stored, dtype.names, strict=True)
        return all(_is_kept(old, new, dtype[name].base) for old, new, name in fields)
    if dtype.kind in "fc":
        old, new = complex(gene + 0), complex(stored)  # adding refuses a string or None
        return cmath.isfinite(old) == cmath.isfinite(new) and bool(old.imag) <= (dtype.kind == "c")
    if dtype.kind in "mM" and gene != gene:  # not a time
        return True
    return dtype.kind == "O" or (not np.ndim(gene) and bool(stored == gene))
