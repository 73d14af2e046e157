"""cxMHC on sequences, beside the same crossover built on rapidfuzz and on Biopython."""

import random
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from itertools import accumulate
from operator import attrgetter
from typing import Any

import numpy as np
from Bio.Align import PairwiseAligner
from deap import tools
from rapidfuzz.distance import Indel, Levenshtein

from deap_mhc import CrossoverEvents, align, constants_alike, cxMHC, distance, merge
from problems._individuals import FitnessMax

from ._harness import Pair, Row, Scaling

ALPHABET = 16
SIZES = (10, 100, 1000, 10_000)
WORDS = np.array([f"op{number}" for number in range(ALPHABET)], dtype=object)
ALIGNER = PairwiseAligner(match_score=0, mismatch_score=-2, gap_score=-1)
_SOURCE = attrgetter("src_pos")


class Genome(list):
    """A list subclass, as DEAP's individuals are."""

    fitness = FitnessMax((0.0,))


def genome(genes: np.ndarray) -> Genome:
    return Genome(genes.tolist())


def records(values: np.ndarray) -> Genome:
    """Tuples of three floats, such as a disc's place and radius."""
    return Genome(zip(*(genome(values / 2**53 / scale) for scale in (1, 3, 7))))


# For each kind, the values that its genes are made from, and how. No two floats are alike, and
# equal floats and tuples are separate objects, as after a trip to a worker. "Cloned" ones are not.
KINDS: dict[str, tuple[int, Callable[[np.ndarray], Any]]] = {
    "ints": (ALPHABET, genome),
    "strings": (ALPHABET, lambda values: genome(WORDS[values])),
    "floats": (2**53, lambda values: genome(values / 2**53)),
    "tuples": (ALPHABET**2, lambda values: Genome(zip(*map(genome, divmod(values, ALPHABET))))),
    "records": (2**53, records),
    "cloned records": (2**53, records),
    "array.array": (ALPHABET, lambda values: array("i", values.tolist())),
}
RARER_KINDS: dict[str, tuple[int, Callable[[np.ndarray], Any]]] = {
    "doubles in an array.array": (2**53, lambda values: array("d", (values / 2**53).tolist())),
    "numpy ints": (ALPHABET, np.array),
    "numpy rows": (ALPHABET**2, lambda values: np.stack(divmod(values, ALPHABET), axis=1)),
    "lists": (2**53, lambda values: Genome(map(list, records(values)))),
    "dicts": (ALPHABET, lambda values: Genome({"units": value} for value in values.tolist())),
}


def parents(kind: str, related: bool, rng: random.Random, size: int, edits: int = 0) -> tuple:
    """Two random genomes, or one and a copy with `edits` edits, by default one gene in 20."""
    alphabet, build = (KINDS | RARER_KINDS)[kind]
    generator = np.random.default_rng(rng.getrandbits(64))
    a, b = generator.integers(alphabet, size=(2, size))
    if related:
        places = generator.choice(size, edits or max(1, size // 20), replace=False)
        copies = np.ones(size, int)
        copies[places] = generator.integers(3, size=len(places))  # delete, substitute, insert
        fresh, b = b[places], np.repeat(a, copies)
        kept = copies[places] > 0
        b[np.cumsum(copies)[places[kept]] - 1] = fresh[kept]
    a, b = build(a), build(b)
    if kind == "cloned records":  # DEAP's clone keeps a tuple of numbers, so relatives share it
        clones = dict(zip(a, deepcopy(a)))
        b = Genome(clones.get(gene, gene) for gene in b)
    return a, b


def cut_blocks(a: Any, b: Any, blocks: list[tuple[Any, int, int, int, int]]) -> None:
    """Swap tails at a random site between the columns of an alignment given as blocks."""
    ends = list(accumulate([i2 - i1 or j2 - j1 for _, i1, i2, j1, j2 in blocks]))
    site = 1 + int(random.random() * (ends[-1] - 1))
    block = bisect_right(ends, site)
    _, i1, i2, j1, j2 = blocks[block]
    i, j = max(i1, i2 + site - ends[block]), max(j1, j2 + site - ends[block])
    a[i:], b[j:] = b[j:], a[i:]


def as_slice(genes: Any) -> Any:
    """rapidfuzz reads a plain list much faster than a subclass."""
    return genes[:]


def as_bytes(genes: Any) -> bytes:
    """For ints under 256. Going through a bytearray is the quickest way there."""
    return bytes(bytearray(genes[:]))


def on_opcodes(metric: Any, read: Callable[[Any], Any]) -> Callable[[Any, Any], None]:
    """As in cxMHC, the site is uniform among the columns."""
    return lambda a, b: cut_blocks(a, b, metric.opcodes(read(a), read(b)).as_list())


def on_editops(metric: Any, read: Callable[[Any], Any]) -> Callable[[Any, Any], None]:
    """The least work that cuts along an alignment: choose a place in a, and look up b's."""

    def cross(a: Any, b: Any) -> None:
        edits = metric.editops(read(a), read(b))
        i = 1 + int(random.random() * (len(a) - 1))
        at = bisect_left(edits, i, key=_SOURCE)
        _, next_i, next_j = edits[at] if at < len(edits) else (None, len(a), len(b))
        j = next_j - (next_i - i)
        a[i:], b[j:] = b[j:], a[i:]

    return cross


def on_biopython(a: Any, b: Any) -> None:
    rows, columns = ALIGNER.align(bytes(a), bytes(b))[0].coordinates.tolist()
    cut_blocks(a, b, list(zip(rows, rows, rows[1:], columns, columns[1:])))


def crossover_rows(
    kind: str, sizes: tuple[int, ...], label: str = "cxMHC", **row: Any
) -> Iterator[Row]:
    for size in sizes:
        for related in (True, False):
            name = f"{label}, {size:,} {kind}, {'related' if related else 'unrelated'}"
            yield Pair(name, make=partial(parents, kind, related, size=size), seconds=0.5, **row)


def rapidfuzz_rows(kind: str, sizes: tuple[int, ...], variant: int, call: str) -> Iterator[Row]:
    """rapidfuzz gets its fastest input: from 100 ints up, bytes."""
    metric = Levenshtein if variant == 1 else Indel
    build = on_opcodes if call == "opcodes" else on_editops
    is_hard = call == "editops" or kind in ("tuples", "records")
    for size in sizes:
        yield from crossover_rows(
            kind,
            (size,),
            "cxMHC(variant=1)" if variant == 1 else "cxMHC",
            ours=partial(cxMHC, variant=1) if variant == 1 else cxMHC,
            beside=f"one point on rapidfuzz's {metric.__name__.rpartition('.')[2]}.{call}",
            theirs=build(metric, as_bytes if kind == "ints" and size >= 100 else as_slice),
            target=1 if is_hard or size < 100 else 2,
        )


def rows() -> Iterator[Row]:
    for kind in KINDS:
        yield from rapidfuzz_rows(kind, SIZES, 2, "opcodes")
    yield from rapidfuzz_rows("ints", SIZES, 1, "opcodes")
    yield from rapidfuzz_rows("ints", SIZES, 2, "editops")
    yield from crossover_rows(
        "ints",
        (100, 1000),
        ours=cxMHC,
        beside="one point on Biopython's PairwiseAligner",
        theirs=on_biopython,
        target=10,
    )

    yield from rapidfuzz_rows("doubles in an array.array", (100,), 2, "opcodes")
    yield from crossover_rows(
        "ints",
        (100,),
        "distance",
        ours=distance,
        beside="rapidfuzz's Levenshtein.distance",
        theirs=lambda a, b: Levenshtein.distance(as_bytes(a), as_bytes(b)),
        target=None,
    )
    yield from scaling_rows()


def scaling_rows() -> Iterator[Row]:
    related, unrelated = (partial(parents, "ints", kinship) for kinship in (True, False))
    events = partial(CrossoverEvents, lambda genes: (sum(genes),))
    for name, call in {
        "align": align,
        "align, printed": lambda a, b: str(align(a, b)),
        "distance": distance,
        "merge, one variant": lambda a, b: merge(a, [b]),
        "cxMHC(points=2)": partial(cxMHC, points=2),
        'cxMHC(points="uniform")': partial(cxMHC, points="uniform"),
        "cxMHC(key=constants_alike)": partial(cxMHC, key=constants_alike),
        "CrossoverEvents on cxOnePoint": events()(tools.cxOnePoint),
        "the same, generators=()": events(generators=())(tools.cxOnePoint),
    }.items():
        yield Scaling(name, size=100, make=related, call=call, seconds=0.5)
    for kind in ("numpy ints", "numpy rows", "lists", "dicts"):
        make = partial(parents, kind, True)
        yield Scaling(f"cxMHC, {kind}", size=100, make=make, call=cxMHC, seconds=0.5)
    yield Scaling("distance, unrelated", size=100, make=unrelated, call=distance, seconds=0.5)
    yield Scaling("cxMHC, unrelated", size=1000, make=unrelated, call=cxMHC, seconds=0.5)
    yield Scaling("cxMHC, 100 edits", size=10_000, make=partial(related, edits=100), call=cxMHC)
