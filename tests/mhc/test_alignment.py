import random
import statistics
import subprocess
import sys
import tracemalloc
from collections import Counter

import pytest
from Bio.Align import PairwiseAligner
from scipy.stats import binom, hypergeom

from deap_mhc import align, cxMHC, distance

from .alignment_oracle import (
    DISTANCE,
    assert_drawn_from,
    best_alignments,
    column_chances,
    column_cost,
    edited,
    parents,
)

variants = pytest.mark.parametrize("variant", [1, 2])


def assert_best(a, b, variant, alignment):
    assert [i for i, _ in alignment.pairs if i is not None] == list(range(len(a)))
    assert [j for _, j in alignment.pairs if j is not None] == list(range(len(b)))
    assert (None, None) not in alignment.pairs
    cost = sum(column_cost(a, b, variant, i, j) for i, j in alignment.pairs)
    assert cost == alignment.distance == distance(a, b, variant=variant)
    assert cost == DISTANCE[variant](a, b, score_cutoff=cost)


@variants
def test_distances_and_alignments_agree_with_rapidfuzz(variant):
    rng = random.Random(variant)
    for _ in range(1500):
        a, b = parents(rng)
        assert_best(a, b, variant, align(a, b, variant=variant, rng=rng))


@variants
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("AAAA", "AA"),
        ("ABAB", "BABAA"),
        ("ABC", "XYZW"),
        ("A", "XYZ"),
        ("AXYB", "AZBB"),
        ("", "A"),
        ("AXYBC", "ZABWV"),
    ],
)
def test_every_best_alignment_is_equally_likely(a, b, variant):
    best = best_alignments(a, b, variant)
    if a:
        aligner = PairwiseAligner(match_score=0, mismatch_score=-variant, gap_score=-1)
        assert len(best) == len(aligner.align(a, b))
    rng = random.Random(0)
    draws = (tuple(align(a, b, variant=variant, rng=rng).pairs) for _ in range(5000))
    assert_drawn_from(dict.fromkeys(best, 1), draws)


def long_pairs():
    rng = random.Random(5)
    genes = rng.choices(range(3), k=200)
    yield genes, edited(genes, 40, 3, rng)
    yield rng.choices(range(16), k=140), rng.choices(range(16), k=128)
    yield [0] * 192, [0] * 100
    yield list(range(70)), list(range(100, 190))
    yield list(range(90)), [-1, -2, 7, 8, *range(100, 130), 60, 89]
    yield [*range(230), -1, -1], [*range(300, 520), -1]


@variants
@pytest.mark.parametrize(("a", "b"), list(long_pairs()))
def test_columns_of_long_alignments_come_at_their_exact_rates(a, b, variant):
    chances, seen, rng, draws = column_chances(a, b, variant), Counter(), random.Random(1), 600
    for _ in range(draws):
        i = j = 0
        for column in align(a, b, variant=variant, rng=rng).pairs:
            seen[(i, j), column] += 1
            i, j = i + (column[0] is not None), j + (column[1] is not None)
    assert set(seen) <= set(chances)
    counts, rates = [seen[step] for step in chances], list(chances.values())
    assert binom.cdf(counts, draws, rates).min() > 1e-7
    assert binom.sf([count - 1 for count in counts], draws, rates).min() > 1e-7


def test_counts_that_need_scales_give_the_exact_spread():
    # Any n places of b may be the matched ones, and 64 genes multiply a count by over 2 ** 500.
    rng, n, m = random.Random(6), 130, 12_000
    draws = [align([0] * n, [0] * m, rng=rng).pairs[m // 2 :] for _ in range(80)]
    matched = [sum(i is not None for i, _ in half) for half in draws]
    assert statistics.mean(matched) == pytest.approx(n / 2, abs=2)
    assert statistics.stdev(matched) == pytest.approx(hypergeom.std(m, n, m // 2), rel=0.25)


def test_counts_far_beyond_a_float_leave_the_draw_uniform():
    # The repeated last gene forces the table. Paths keep to the diagonal, give or take sqrt(n),
    # though the counts in a row are largest at its end, by hundreds of powers of ten.
    n, rng = 2500, random.Random(2)
    a, b = [*range(n), -1, -1], [*range(n, 2 * n), -1, -1]
    for _ in range(5):
        pairs = align(a, b, variant=2, rng=rng).pairs
        offsets = [i - j for i, j in pairs if i is not None and j is not None]
        assert len(offsets) == pytest.approx(n * (1 - 0.5**0.5), rel=0.1)
        assert statistics.mean(map(abs, offsets)) < 2 * n**0.5


@variants
def test_a_long_related_pair_needs_little_memory(variant):
    rng = random.Random(3)
    a = rng.choices(range(16), k=100_000)
    b = edited(a, 100, 16, rng)
    assert_best(a, b, variant, align(a, b, variant=variant, rng=rng))
    assert peak_bytes(a, b, variant) < 20e6


def peak_bytes(a, b, variant):
    cxMHC([0, 0, 1] * 200, [1, 0] * 200, variant=variant)  # so that nothing compiles below
    tracemalloc.start()  # the kernels allocate through Python
    try:
        cxMHC(a, b, variant=variant)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@variants
@pytest.mark.parametrize("alphabet", [2, 16, 10**7])
def test_10_000_unrelated_genes_need_little_memory(alphabet, variant):
    rng = random.Random(4)
    a, b = (rng.choices(range(alphabet), k=10_000) for _ in "ab")
    assert 5e5 < peak_bytes(a, b, variant) < 40e6


@pytest.mark.parametrize("alphabet", [16, 2**50])
def test_parents_past_the_limit_are_refused_untouched(alphabet):
    rng = random.Random(5)
    a, b = (rng.choices(range(alphabet), k=100_000) for _ in "ab")
    before = a[:], b[:]
    for call in (cxMHC, align):
        with pytest.raises(ValueError, match="at most 1,000,000,000 for cxMHC"):
            call(a, b)
    assert (a, b) == before


def test_the_limit_is_where_it_is_said_to_be():
    a = list(range(100_000))
    assert align(a, a + [0] * 10_000).distance == 10_000
    with pytest.raises(ValueError, match="too far apart"):
        align(a, [-1, *a[1:], *[0] * 10_000])
    assert distance(a, a + [0] * 20_000) == 20_000
    with pytest.raises(ValueError, match="too far apart"):
        distance(a, [0] * 200_001)


@pytest.mark.parametrize("call", [align, distance])
def test_bad_arguments_are_named(call):
    with pytest.raises(ValueError, match="variant must be 1 or 2"):
        call([1], [2], variant=3)
    with pytest.raises(TypeError, match="sequence of genes, got set"):
        call({1}, [2])


def test_importing_the_package_loads_no_numba():
    check = "import sys, deap_mhc; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
