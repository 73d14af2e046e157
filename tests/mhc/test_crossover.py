import itertools
import multiprocessing
import random
from collections import Counter
from functools import partial

import numpy as np
import pytest

from deap_mhc import cxMHC

from .alignment_oracle import DISTANCE, assert_drawn_from, best_alignments, children, parents

all_points = pytest.mark.parametrize("points", [1, 2, 5, "uniform"])


def crossed(a, b, **options):
    return tuple(map(tuple, cxMHC(list(a), list(b), **options)))


@all_points
@pytest.mark.parametrize("variant", [1, 2])
def test_children_lie_between_their_parents_and_keep_every_gene(variant, points):
    rng, measure = random.Random(0), DISTANCE[variant]
    for _ in range(300):
        a, b = parents(rng)
        low = rng.choice([0, 1, len(a), len(b), rng.randrange(200)])
        high = low + rng.choice([0, 3, 50, 10_000])
        pair = crossed(a, b, variant=variant, points=points, min_len=low, max_len=high, rng=rng)
        assert Counter(pair[0] + pair[1]) == Counter(a + b)
        for child, parent in zip(pair, (a, b)):
            assert measure(a, child) + measure(child, b) == measure(a, b)
            assert min(low, len(parent)) <= len(child) <= max(high, len(parent))


def swaps(columns, points):
    if points == "uniform":
        coins = itertools.product([0, 1], repeat=columns)
        return [set(itertools.compress(range(columns), tosses)) for tosses in coins]
    return [
        {column for column in range(columns) if sum(cut <= column for cut in cuts) % 2}
        for cuts in itertools.combinations(range(1, columns), min(points, columns - 1))
    ]


@pytest.mark.parametrize("variant", [1, 2])
@pytest.mark.parametrize(
    ("points", "low", "high"),
    [(1, 0, 99), (1, 4, 5), (2, 0, 99), (3, 0, 99), (20, 0, 99), ("uniform", 0, 99)],
)
@pytest.mark.parametrize(
    ("a", "b", "keep_ends"),
    [("ABCXD", "YBZD", True), ("AABDD", "ACAD", True), ("AABDD", "ACAD", False)],
)
def test_children_come_at_the_rates_of_the_definition(a, b, keep_ends, variant, points, low, high):
    chances, ends = Counter(), {(0, 0), (len(a) - 1, len(b) - 1)}
    for pairs in best_alignments(a, b, variant):
        if keep_ends and any(a[i] == b[j] and (i, j) not in pairs for i, j in ends):
            continue
        outcomes = [children(a, b, pairs, swapped) for swapped in swaps(len(pairs), points)]
        legal = [pair for pair in outcomes if all(low <= len(child) <= high for child in pair)]
        for pair in legal:
            chances[pair] += 1 / len(legal)
    options = {"variant": variant, "points": points, "min_len": low, "max_len": high}
    options["keep_ends"], rng = keep_ends, random.Random(1)
    assert_drawn_from(chances, (crossed(a, b, rng=rng, **options) for _ in range(10_000)))


@all_points
@pytest.mark.parametrize("variant", [1, 2])
@pytest.mark.parametrize("build", [list, bytearray])
def test_shared_ends_stay_at_the_ends(build, variant, points):
    rng, changed = random.Random(6), 0
    for _ in range(2000):
        a, b = (rng.choices(range(3), k=rng.choice([1, 2, 3, 8, 200])) for _ in "ab")
        key = rng.choice([None, lambda gene: gene % 2])
        pair = cxMHC(build(a), build(b), variant=variant, points=points, key=key, rng=rng)
        alike = key or int
        for end in (0, -1):
            if alike(a[end]) == alike(b[end]):
                assert [alike(child[end]) for child in pair] == [alike(a[end])] * 2
        changed += list(pair[0]) not in (a, b)
    assert changed > 700


@all_points
def test_fixed_lengths_still_mix(points):
    rng, changed = random.Random(2), 0
    for _ in range(200):
        a, b = (rng.choices(range(4), k=40) for _ in "ab")
        first, second = crossed(a, b, points=points, min_len=40, max_len=40, rng=rng)
        assert len(first) == len(second) == 40
        changed += list(first) not in (a, b)
    assert changed > 130


@all_points
def test_tiny_parents_and_one_object_twice(points):
    for _ in range(20):
        assert crossed("", "", points=points) == ((), ())
        assert set(crossed("A", "B", points=points)) == {("A",), ("B",)}
        assert crossed("", "A", points=points) == ((), ("A",))
    genes = [1, float("nan"), 3]
    same = genes[:]
    assert cxMHC(same, same, points=points, key=lambda gene: object()) == (genes, genes)


@all_points
def test_it_works_in_place_and_leaves_attributes_alone(points):
    class Individual(list):
        pass

    a, b = Individual(range(30)), Individual(range(50, 80))
    a.fitness = "kept"
    result = cxMHC(ind1=a, ind2=b, points=points, rng=random.Random(3))
    assert result[0] is a and result[1] is b
    assert min(a) < 30 < max(a) and a.fitness == "kept"


def test_equal_genes_that_are_not_the_same_are_still_swapped():
    first, second = crossed([1, 2], [1.0, 2.0])
    assert list(map(type, first + second)) == [int, float, float, int]


@all_points
@pytest.mark.parametrize("generator", [random.Random, np.random.default_rng])
def test_rng_alone_decides(points, generator):
    a, b, state = range(50), range(25, 90), random.getstate()
    results = [crossed(a, b, points=points, rng=generator(seed)) for seed in (1, 1, 2)]
    assert results[0] == results[1] != results[2]
    assert random.getstate() == state


def test_random_seed_repeats_a_run():
    random.seed(4)
    assert crossed(range(50), range(9, 70)) == crossed(
        range(50), range(9, 70), rng=random.Random(4)
    )


def test_a_spawned_worker_with_other_hashes_gives_the_same_children(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "12345")
    rng = random.Random(5)
    a, b = (rng.choices(["ADD", "SUB", ("x", 1), 0.5, {"k": "v"}], k=90) for _ in "ab")
    mate = partial(cxMHC, points=2, rng=rng)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(mate, (a, b)) == mate(a, b)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"variant": 0}, ValueError, "variant must be 1 or 2"),
        ({"points": 0}, ValueError, "points must be an integer of at least 1"),
        ({"points": "two"}, ValueError, 'or "uniform"'),
        ({"points": 1.5}, TypeError, "points must be an integer"),
        ({"min_len": -1}, ValueError, "min_len must be an integer of at least 0"),
        ({"min_len": 5, "max_len": 4}, ValueError, r"max_len \(4\) must be at least min_len \(5\)"),
        ({"max_height": -1}, ValueError, "max_height must be"),
        ({"max_height": 17}, ValueError, "max_height is for trees, got list"),
        ({"key": lambda gene: 1 / (gene - 5)}, ZeroDivisionError, "division"),
    ],
)
def test_bad_options_are_named_and_change_nothing(options, error, message):
    a, b = [1, 2, 3], [4, 5]
    with pytest.raises(error, match=message):
        cxMHC(a, b, **options)
    assert (a, b) == ([1, 2, 3], [4, 5])
