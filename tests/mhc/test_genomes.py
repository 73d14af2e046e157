"""Every kind of genome and gene crosses as the same pattern of small ints does."""

import copy
import enum
import random
import tracemalloc
from array import array
from collections import OrderedDict, UserList, namedtuple
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from deap import creator, gp

from deap_mhc import align, constants_alike, cxMHC, distance, merge

from .alignment_oracle import edited


@dataclass
class Layer:  # it has == and no hash
    units: int


@dataclass(frozen=True)
class Colliding:
    value: int

    def __hash__(self):
        return 7


Disc = namedtuple("Disc", "x radius")

GENES = {
    "negative ints": lambda x: -x,  # hash(-1) == hash(-2)
    "huge ints": lambda x: 1 + x * (2**61 - 1) * 2**64,  # all with one hash
    "floats": lambda x: x + 0.5,
    "characters": lambda x: chr(0x4E00 + x),
    "words": lambda x: f"op{x}",
    "tuples": lambda x: (-x, "relu"),
    "named tuples": lambda x: Disc(x % 2, x // 2 + 0.5),
    "flat lists": lambda x: [-(x % 3), 0.5, "a"][: 2 + x // 3],
    "lists": lambda x: [x % 2, [x // 2]],
    "dicts": lambda x: dict(random.sample([("kind", x % 2), ("shape", [x // 2])], 2)),
    "ordered dicts": lambda x: OrderedDict(units=x),
    "sets": lambda x: {x, "a"},
    "rows": lambda x: np.array([x % 2, x // 2]),
    "records with rows": lambda x: ("dense", {"weights": np.full((2, 2), x)}),
    "objects": Layer,
    "members of an enum": list(enum.Enum("Op", "A B C D E F")).__getitem__,
    "functions": [abs, len, distance, align, int, None].__getitem__,
    "tuples with functions": lambda x: ([abs, distance][x % 2], float(x // 2)),
    "nested tuples": lambda x: ((x % 2,), x // 2),
    "scalars of numpy": np.int64,
    "objects with one hash": Colliding,
    "a mixture": lambda x: [None, [1], (1,), {1: 1}, "1", 1][x],
}
GENOMES = {
    **{name: lambda xs, gene=gene: list(map(gene, xs)) for name, gene in GENES.items()},
    **{f"array {code}": lambda xs, code=code: array(code, xs) for code in "bHilQfd"},
    "array of high bytes": lambda xs: array("q", [x << 56 for x in xs]),
    "bytearray": bytearray,
    "UserList": UserList,
    **{f"numpy {t}": lambda xs, t=t: np.array(xs, t) for t in ("i1", ">i2", "i8", "f4", "U3", "O")},
    "numpy strided": lambda xs: np.repeat(np.array(xs, int), 2)[::2],
    "numpy rows": lambda xs: np.array([[x % 2, x // 2] for x in xs]),
    "numpy records": lambda xs: np.array([(x, 0.5) for x in xs], "i4,f8"),
}


@pytest.mark.parametrize("points", [1, 2, "uniform"])
@pytest.mark.parametrize("kind", GENOMES)
def test_it_crosses_as_small_ints_do(kind, points):
    build, rng = GENOMES[kind], random.Random(0)
    fixed = kind.startswith("numpy")
    for seed, length in enumerate([0, 0, 0, 1, 1, 1, 2, 9, 9, 70, 70]):
        a = rng.choices(range(6), k=length)
        b = edited(a, 4, 6, rng)
        if fixed:
            b = (b + a)[: len(a)]
        first, second = build(a), build(b)
        assert distance(first, second) == distance(a, b)
        expected = align(a, b, rng=random.Random(seed)).pairs
        assert align(first, second, rng=random.Random(seed)).pairs == expected
        cxMHC(first, second, points=points, rng=random.Random(seed))
        limits = {"min_len": length, "max_len": length} if fixed else {}
        cxMHC(a, b, points=points, rng=random.Random(seed), **limits)
        assert distance(first, build(a)) == distance(second, build(b)) == 0


@pytest.mark.parametrize("points", [1, 3, "uniform"])
def test_numpy_individuals_of_two_lengths_keep_them_and_every_gene(points):
    rng, changed = random.Random(1), 0
    for _ in range(100):
        a, b = np.arange(12), np.arange(20, 35)
        cxMHC(a, b, points=points, rng=rng)
        assert sorted([*a, *b]) == [*range(12), *range(20, 35)]
        changed += a.max() >= 20
    assert changed > 50
    empty, full = cxMHC(np.array([]), np.arange(3), points=points)
    assert (empty.tolist(), full.tolist()) == ([], [0, 1, 2])


@pytest.mark.parametrize("points", [1, 2])
@pytest.mark.parametrize(
    ("base", "attributes"), [(list, {}), (array, {"typecode": "b"}), (np.ndarray, {})]
)
def test_individuals_from_creator(base, attributes, points, monkeypatch):
    monkeypatch.setattr(creator, "Crossed", None, raising=False)
    with pytest.warns(RuntimeWarning):
        creator.create("Crossed", base, notes=dict, **attributes)
    a, b = creator.Crossed([0] * 9), creator.Crossed([1] * 9)
    a.notes["kept"] = True
    cxMHC(a, b, variant=1, points=points)
    assert 0 < sum(a) == 9 - sum(b) < 9 and a.notes == {"kept": True}


def test_genes_are_equal_as_in_a_comparison_of_lists():
    nan = float("nan")
    assert distance([1, 0.0, Fraction(1, 2), nan], [True, -0.0, 0.5, nan]) == 0
    assert distance([nan, [1], object()], [float("nan"), (1,), object()]) == 3
    assert distance([(1, 0.0), [2, 0.5], (nan,)], [Disc(1.0, False), [2.0, 0.5], (nan,)]) == 0
    assert distance([(1, 2), (3,), [], Disc(4, 5)], [[1, 2], 3, (), Disc(5, 4)]) == 4
    for code in "efd":
        assert distance(np.array([0.0, nan, 1], code), np.array([-0.0, nan, -1], code)) == 1
    assert distance(array("q", [0]), array("q", [-(2**63)])) == 1
    assert distance(array("b", [-1]), array("B", [255])) == 1
    assert distance(np.array([1, 2], "i1"), np.array([1, 2], "i8")) == 0
    assert distance(range(3), (0, 1, 2)) == distance(b"ab", bytearray(b"ab")) == 0


@pytest.mark.parametrize("points", [1, 3])
@pytest.mark.parametrize("build", [list, bytearray, np.array])
def test_genes_move_even_where_their_keys_are_the_same_objects(build, points):
    a, b = cxMHC(
        build([1, 2, 3, 4]), build([11, 12, 13, 14]), points=points, key=lambda x: int(x) % 10
    )
    assert [gene % 10 for gene in (*a, *b)] == [1, 2, 3, 4] * 2
    assert [a[0], a[-1], b[0], b[-1]] == [1, 14, 11, 4]


def test_constants_alike():
    constants = [1, 0.5, np.float32(2), Fraction(1, 3), gp.Terminal(7, False, object)]
    others = ["x", True, None, ("PUSH", 1), gp.Terminal("x", True, object)]
    assert distance(constants, [9.5] * 5, key=constants_alike) == 0
    assert distance(others[2:] + others[:2], [9.5] * 5, key=constants_alike) == 5
    assert distance([False], [0.5], key=constants_alike) == 1


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ((1, 2), (3, 4), "in place.*got tuple"),
        ([1, 2], "ab", "in place.*got str"),
        ([1, 300], bytearray(2), "one kind.*list and bytearray"),
        (array("b", [1, 2]), array("d", [0.5, 1]), "array b and array d"),
        (np.arange(3), np.ones(3), "int64.*float64"),
        (np.ones((2, 2)), np.ones((2, 3)), r"\(2,\).*\(3,\)"),
        ([1], gp.PrimitiveTree([gp.Terminal(1, False, object)]), "only with another"),
    ],
)
def test_parents_that_cannot_hold_each_other_s_genes_are_refused(a, b, message):
    with pytest.raises(TypeError, match=message):
        cxMHC(a, b)


@pytest.mark.parametrize("points", [1, "uniform"])
def test_a_parent_that_cannot_be_written_leaves_the_other_whole(points):
    a, b = np.zeros(30), np.ones(30)
    b.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        cxMHC(a, b, variant=1, points=points, rng=random.Random(0))
    assert not a.any()
    a, b = array("b", [0] * 2), array("b", [1] * 90)
    with memoryview(b), pytest.raises(BufferError):
        cxMHC(a, b, points=points, rng=random.Random(0))
    assert (list(a), list(b)) == ([0] * 2, [1] * 90)


class Faulty:
    def __init__(self, on_compare):
        self.on_compare = on_compare

    def __hash__(self):
        return 1

    def __eq__(self, other):
        return self.on_compare()


@pytest.mark.parametrize("call", [cxMHC, align, distance])
def test_an_error_in_a_gene_s_comparison_comes_through(call):
    a, b = ([0, Faulty(lambda: 1 / 0)] for _ in "ab")
    before = copy.copy(a)
    with pytest.raises(ZeroDivisionError):
        call(a, b)
    assert a == before


def test_a_genome_that_shrinks_while_it_is_read_is_read_as_it_was():
    a = []
    a.extend(Faulty(a.clear) for _ in range(5))
    assert distance(a, [1, 2]) == 5


def test_a_false_length_is_not_believed():
    for base, arguments in [(list, ()), (array, ("d",)), (bytearray, ())]:
        for claimed in (0, 1, 2_000_000):
            liar = type("Liar", (base,), {"__len__": lambda self, claimed=claimed: claimed})
            assert distance(liar(*arguments, [1, 2, 3]), base(*arguments, [1, 3])) == 1


@pytest.mark.parametrize("call", [cxMHC, align, distance])
@pytest.mark.parametrize("content", ["kitten", {1, 2}, 7, 0.5])
def test_a_0_d_array_is_refused(call, content):
    with pytest.raises(ValueError, match="0-d numpy array"):
        call(np.array(content), np.array(content))


@pytest.mark.parametrize(
    "build",
    [
        *(partial(np.array, dtype=kind) for kind in ("f2", "f4", ">f8", "g", "c16")),
        lambda xs: np.frombuffer(array("d", xs).tobytes()),  # which is read-only
        lambda xs: np.repeat(xs, 2)[::2],
        lambda xs: np.array([[x, 0] for x in xs]),
        lambda xs: np.array([(1, x, [x, x]) for x in xs], "i4,f8,2f4"),
        lambda xs: [np.array([x, 0]) for x in xs],
        partial(array, "f"),
    ],
)
def test_nan_matches_nan_in_every_array(build):
    assert distance(build([np.nan, 1, np.nan, 2]), build([-np.nan, 1, np.nan, 3])) == 1


def test_arrays_of_two_types_are_compared_by_value():
    assert distance(array("f", [np.nan, 1]), np.array([np.nan, 1.0])) == 0
    assert distance(np.ma.array([1, 2], mask=[0, 1]), np.ma.array([1, 3], mask=[0, 1])) == 0


@pytest.mark.parametrize("call", [cxMHC, align, distance])
def test_no_memory_is_left_behind(call):
    def work():
        for _ in range(100):
            call([[x % 7] for x in range(90)], [[x % 5] for x in range(80)])
            call(bytearray(range(90)), bytearray(range(9, 80)))

    work()
    tracemalloc.start()
    work()
    left = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert left < 50_000


@pytest.mark.parametrize("key", [None, vars])
def test_a_dataclass_that_holds_an_array_is_compared_by_its_fields(key):
    def discs(*places):
        return [Layer(np.array([place, 1])) for place in places]

    assert distance(discs(0, 1, 2), discs(1, 2), key=key) == 1
    merged = merge(discs(0, 1, 2), [discs(1, 2), discs(0, 1, 5)], key=key)
    assert [gene.units[0] for gene in merged] == [1, 5]


def test_another_gene_whose_equality_fails_on_an_array_is_told_the_fix():
    a, b = ([SimpleNamespace(centre=np.zeros(2))] for _ in "ab")
    with pytest.raises(ValueError, match=r"type SimpleNamespace\..*numpy\.array_equal"):
        cxMHC(a, b)
