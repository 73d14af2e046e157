import itertools
import pickle
import random
from array import array
from collections import Counter
from functools import partial

import numpy as np
import pytest
from deap import gp, tools
from rapidfuzz.distance import Levenshtein
from scipy import stats

from deap_mhc import mutEdit

OFF = dict.fromkeys(["inspb", "delpb", "subpb", "duppb", "cutpb"], 0)
HALF = dict.fromkeys(OFF, 0.5)


def outcomes(times, **options):
    rng = random.Random(0)
    mutate = partial(mutEdit, gene=lambda: "X", rng=rng, **{**OFF, **options})
    return Counter("".join(mutate(list("abc"))[0]) for _ in range(times))


@pytest.mark.parametrize(
    ("edit", "shares"),
    [
        ("inspb", {"Xabc": 1, "aXbc": 1, "abXc": 1, "abcX": 1}),
        ("delpb", {"bc": 1, "ac": 1, "ab": 1}),
        ("subpb", {"Xbc": 1, "aXc": 1, "abX": 1}),
        ("duppb", {"aabc": 2, "abbc": 2, "abcc": 2, "ababc": 3, "abcbc": 3}),
        ("cutpb", {"bc": 2, "ac": 2, "ab": 2, "c": 3, "a": 3}),
    ],
)
def test_each_edit_is_uniform_over_lengths_and_places(edit, shares):
    seen = outcomes(3000, segment=2, **{edit: 1})
    assert set(seen) == set(shares)
    expected = [3000 * share / sum(shares.values()) for share in shares.values()]
    assert stats.chisquare([seen[text] for text in shares], expected).pvalue > 1e-3


def test_edits_are_independent():
    seen = outcomes(5000, inspb=0.2, delpb=0.6)
    lengths = Counter(map(len, seen.elements()))
    assert [lengths[n] / 5000 for n in (2, 3, 4)] == pytest.approx([0.48, 0.44, 0.08], abs=0.025)


def test_a_nudge_moves_one_gene_at_its_own_rate():
    seen = outcomes(3000, nudge=str.upper, nudgepb=0.6)
    counts = [seen[text] for text in ("Abc", "aBc", "abC", "abc")]
    assert stats.chisquare(counts, [600, 600, 600, 1200]).pvalue > 1e-3
    assert set(outcomes(100, nudge=str.upper)) == {"Abc", "aBc", "abC"}
    assert set(outcomes(100, nudge=str.upper, nudgepb=0)) == {"abc"}


def test_a_nudge_in_place_leaves_relatives_and_a_failed_one_the_genome_alone():
    def widen(layer):
        layer[0] += 1
        return layer

    parent = [[8]]
    assert mutEdit(parent[:], list, nudge=widen, **OFF) == ([[9]],) and parent == [[8]]
    rows = np.array([[8, 1]])
    assert mutEdit(rows, list, nudge=widen, **OFF)[0].tolist() == [[9, 1]]
    for genome in (parent, rows):
        with pytest.raises(ZeroDivisionError):
            mutEdit(genome, lambda: [0, 0], nudge=lambda x: widen(x) + 1 // 0, inspb=1, subpb=1)
    assert parent == [[8]] and rows.tolist() == [[9, 1]]


@pytest.mark.parametrize(
    ("genome", "nudge", "message"),
    [
        ([[1, 2]], list.reverse, "got None"),
        ([[1, 2]], partial(tools.mutGaussian, mu=0, sigma=1, indpb=1), r"take \[0\]"),
        (np.array([1, 2]), lambda x: x + 0.5, "cannot hold the gene"),
        (array("f", [1, 2]), lambda x: x * 1e300, "cannot hold the gene"),
        (bytearray([1, 2]), lambda x: -x, "range"),
    ],
)
def test_a_bad_nudge_is_named_and_changes_nothing(genome, nudge, message):
    before = repr(genome)
    with pytest.raises((TypeError, ValueError, OverflowError), match=message):
        mutEdit(genome, int, nudge=nudge, inspb=1, subpb=1)
    assert repr(genome) == before


def test_the_default_is_at_most_three_edits():
    rng = random.Random(1)
    genome = list(range(30))
    children = [mutEdit(genome[:], lambda: -1, rng=rng)[0] for _ in range(500)]
    assert {Levenshtein.distance(genome, child) for child in children} == {0, 1, 2, 3}


@pytest.mark.parametrize(("shortest", "longest"), [(0, 0), (0, 3), (1, 9), (4, 4), (3, 6)])
def test_lengths_stay_within_the_limits_or_move_no_further_out(shortest, longest):
    rng = random.Random(2)
    for length, _ in itertools.product(range(9), range(150)):
        genome = list(range(length))
        mutEdit(genome, lambda: -1, min_len=shortest, max_len=longest, rng=rng, **HALF)
        assert min(shortest, length) <= len(genome) <= max(longest, length)


def test_a_fixed_length_still_shifts_genes():
    assert "bcX" in outcomes(200, inspb=1, delpb=1, min_len=3, max_len=3)


def test_an_empty_genome_grows():
    assert mutEdit([], lambda: 7, nudge=abs, **dict.fromkeys(OFF, 1)) == ([7],)


@pytest.mark.parametrize("kind", [partial(array, "b"), partial(array, "d"), bytearray, np.array])
def test_every_kind_changes_in_place_as_a_list_does(kind):
    limits = {"min_len": 8, "max_len": 8} if kind is np.array else {}
    for seed in range(200):
        expected, genome = list(range(8)), kind(range(8))
        mutate = partial(mutEdit, gene=lambda: 99, nudge=lambda x: x + 10, nudgepb=0.5, **HALF)
        mutate(expected, rng=random.Random(seed), **limits)
        (result,) = mutate(individual=genome, rng=random.Random(seed))
        assert result is genome
        assert list(genome) == expected


@pytest.mark.parametrize(
    ("make", "gene"),
    [
        (lambda: np.arange(12).reshape(6, 2), (-1, -2)),
        (lambda: np.array([(i, i / 2) for i in range(6)], dtype="i4,f8"), (-1, -2.0)),
        (lambda: np.fromiter(([i, i] for i in range(6)), object), [-1, -2]),
        (lambda: np.array(list("abcdef")), "X"),
    ],
)
def test_numpy_rows_records_and_objects_move_whole(make, gene):
    for seed in range(100):
        genome, expected = make(), make().tolist()
        new = list(gene) if genome.ndim == 2 else gene
        mutEdit(
            expected,
            partial(next, itertools.repeat(new)),
            rng=random.Random(seed),
            **HALF,
            min_len=6,
            max_len=6,
        )
        mutEdit(genome, lambda: gene, rng=random.Random(seed), **HALF)
        assert genome.tolist() == expected


def test_a_duplicated_mutable_gene_is_a_copy():
    (genome,) = mutEdit([{"units": [8]}], dict, **{**OFF, "duppb": 1})
    genome[0]["units"].append(16)
    assert genome[1] == {"units": [8]}


@pytest.mark.parametrize(
    ("genome", "gene"),
    [
        ([1, 2, 3], lambda: 1 // 0),
        (bytearray([1, 2, 3]), lambda: 256),
        (array("b", [1, 2, 3]), lambda: "x"),
        (np.array([1, 2, 3]), lambda: "x"),
    ],
)
def test_a_bad_gene_leaves_the_genome_as_it_was(genome, gene):
    with pytest.raises((ZeroDivisionError, ValueError, TypeError)):
        mutEdit(genome, gene, inspb=1, delpb=1, subpb=0)
    assert list(genome) == [1, 2, 3]


@pytest.mark.parametrize(
    ("genome", "gene"),
    [
        (np.array(["ADD", "MUL"]), "SWAP"),
        (np.array(["ADD", "MUL"]), 7),
        (np.array([b"ADD", b"MUL"]), b"SWAP"),
        *((np.array([5, 5]), gene) for gene in (0.7, "3", np.nan, 2**70, [1], None)),
        *((np.array([5, 5], "u1"), gene) for gene in (300, -1, np.int64(300))),
        *((np.array([5, 5], "f4"), gene) for gene in (1e300, "0.5", None, np.complex64(1j))),
        (np.array([True, False]), 2),
        *((np.zeros((2, 2), int), gene) for gene in (1, [1], [1, 0.5], [1, 2, 3])),
        *((np.zeros(2, "i4,U2"), gene) for gene in ((1, "abc"), (0.5, "a"), 1)),
        (np.array(["2020-01-01"] * 2, "M8[D]"), np.datetime64("2020-01-01T12")),
    ],
)
@pytest.mark.parametrize("edit", [{"subpb": 1}, {"inspb": 1, "delpb": 1}])
def test_a_gene_that_numpy_would_change_is_refused(genome, gene, edit):
    before = genome.tolist()
    with pytest.raises(ValueError, match="cannot hold the gene"):
        mutEdit(genome, lambda: gene, **{**OFF, **edit})
    assert genome.tolist() == before


@pytest.mark.parametrize(
    ("kind", "gene"), [("f4", 0.1), ("f8", 3), ("f8", np.inf), ("i1", 3.0), ("?", 1), ("c8", 1j)]
)
def test_a_number_may_change_its_type_or_be_rounded_to_a_float(kind, gene):
    (genome,) = mutEdit(np.zeros(1, kind), lambda: gene, **{**OFF, "subpb": 1})
    assert genome.tolist() == pytest.approx([gene])


@pytest.mark.parametrize(
    ("genome", "options", "error", "message"),
    [
        (gp.PrimitiveTree([]), {}, TypeError, "PrimitiveTree.*mutUniform"),
        ((1, 2), {}, TypeError, "in place.*tuple"),
        (np.array("ab"), {}, ValueError, "0-d"),
        ([1], {"gene": 3}, TypeError, "gene must be a function"),
        ([1], {"nudge": 0.1}, TypeError, "nudge must be a function"),
        ([1], {"nudgepb": 0.5}, ValueError, "nudgepb needs nudge"),
        ([1], {"nudge": abs, "nudgepb": 2}, ValueError, "nudgepb must be a probability"),
        ([1], {"inspb": 1.5}, ValueError, "inspb"),
        ([1], {"cutpb": float("nan")}, ValueError, "cutpb"),
        ([1], {"subpb": "0.3"}, TypeError, "subpb"),
        ([1], {"segment": 0}, ValueError, "segment"),
        ([1], {"min_len": 5, "max_len": 4}, ValueError, "max_len"),
    ],
)
def test_bad_input_is_named(genome, options, error, message):
    with pytest.raises(error, match=message):
        mutEdit(genome, **{"gene": int, **options})


def test_a_pickled_operator_repeats_under_random_seed():
    mutate = partial(mutEdit, gene=partial(int, 9), **HALF)
    results = []
    for operator in (mutate, pickle.loads(pickle.dumps(mutate))):
        random.seed(3)
        results.append([operator([1, 2, 3, 4]) for _ in range(20)])
    assert results[0] == results[1]


def test_single_precision_rounds_a_gene_and_refuses_one_that_it_would_make_infinite():
    genes = array("f", [1])
    with pytest.raises(OverflowError, match="cannot hold the gene 1e"):
        mutEdit(genes, lambda: 1e300, subpb=1)
    assert genes == array("f", [1])
    assert mutEdit(genes, lambda: 0.1, inspb=0, delpb=0, subpb=1) == (array("f", [0.1]),)
